/*
 * parse.c
 *	  ppl.parse(text): the syntax tree as jsonb.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "api/api.h"
#include "entry/entry.h"
#include "parse/parser.h"

static const char *const kind_names[] = {
	[PPL_SYNTAX_PIPELINE] = "pipeline", [PPL_SYNTAX_COMMAND] = "command", [PPL_SYNTAX_CLAUSE] = "clause",
	[PPL_SYNTAX_NAME] = "name",         [PPL_SYNTAX_STRING] = "string",   [PPL_SYNTAX_BOOLEAN] = "boolean",
	[PPL_SYNTAX_INTEGER] = "integer",   [PPL_SYNTAX_DECIMAL] = "decimal", [PPL_SYNTAX_FLOAT] = "float",
	[PPL_SYNTAX_DOUBLE] = "double",     [PPL_SYNTAX_SPAN] = "span",       [PPL_SYNTAX_PARAMETER] = "parameter",
	[PPL_SYNTAX_CALL] = "call",         [PPL_SYNTAX_LAMBDA] = "lambda",   [PPL_SYNTAX_SUBQUERY] = "subquery",
};

/* For each byte offset that starts a character, its position as errors count them: in characters, from 1. */
static int *
count_characters(const char *text)
{
	int length = (int) strlen(text);
	int *positions = palloc_extended((length + 1) * sizeof(int), MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO);
	int position = 1;

	for (int i = 0; i < length; i += pg_encoding_mblen(GetDatabaseEncoding(), text + i))
		positions[i] = position++;
	positions[length] = position;
	return positions;
}

static JsonbValue *
push_node(JsonbParseState **state, const PplSyntax *node, const int *positions)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	pushJsonbValue(state, WJB_BEGIN_OBJECT, NULL);
	ppl_push_text(state, "kind", kind_names[node->kind]);
	ppl_push_text(state, "text", node->text);
	ppl_push_text(state, "role", node->role);
	if (node->location >= 0)
		ppl_push_number(state, "position", positions[node->location]);
	if (node->children != NIL)
	{
		ppl_push_key(state, "children");
		pushJsonbValue(state, WJB_BEGIN_ARRAY, NULL);
		foreach_ptr(PplSyntax, child, node->children)
			push_node(state, child, positions);
		pushJsonbValue(state, WJB_END_ARRAY, NULL);
	}
	return pushJsonbValue(state, WJB_END_OBJECT, NULL);
}

PG_FUNCTION_INFO_V1(ppl_parse_to_jsonb);
Datum
ppl_parse_to_jsonb(PG_FUNCTION_ARGS)
{
	PplCaret caret = {text_to_cstring(PG_GETARG_TEXT_PP(0))};
	JsonbParseState *state = NULL;
	ErrorContextCallback source;
	PplSyntax *tree;

	ppl_push_caret(&caret);
	ppl_begin_source(&source, caret.text);
	tree = ppl_parse(caret.text);
	ppl_end_source(&source);
	ppl_pop_caret(&caret);
	PG_RETURN_JSONB_P(JsonbValueToJsonb(push_node(&state, tree, count_characters(caret.text))));
}
