/*
 * search.c
 *	  The command that starts a pipeline, and its search terms.
 *
 * Terms are no expressions: a bare word is text rather than a field, OR binds
 * tighter than AND, and NOT keeps the rows that lack the field.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "commands/source.h"
#include "functions/datetime.h"
#include "search/match.h"

/* What a value may hold without quotes, besides the characters of a name. */
#define IN_BARE_VALUE "*?.:/+-"

static const char *const comparisons[] = {"=", "==", "!=", "<", "<=", ">", ">="};

static PplSyntax *parse_terms(PplParser *p, PplSyntax *command);

/* string | parameter | number | word; a comment ends a word, but the slashes of a URL do not */
static PplSyntax *
parse_value(PplParser *p)
{
	int start = p->token.start;
	char *word = pnstrdup(p->text + start, ppl_run_end(p, start, IN_BARE_VALUE) - start);
	char *comment = strstr(word, "//");
	PplParser ahead = *p;
	PplSyntax *number;

	if (p->token.kind == PPL_TOKEN_STRING)
		return ppl_parse_string(p);
	if (p->token.kind == PPL_TOKEN_PARAMETER)
		return ppl_parse_value(p);
	if (comment != NULL && comment > word && comment[-1] != ':')
		*comment = '\0';
	if (*word == '\0')
		ppl_expected(p, "a search term");
	number = ppl_accept_number(&ahead);
	ppl_scan_from(p, start + strlen(word));
	return ppl_syntax(PPL_SYNTAX_STRING, number && ahead.consumed == p->consumed ? number->text : word, start);
}

/* The operator after the field that is next; NULL if this is free text. */
static const char *
comparison_ahead(PplParser ahead)
{
	if (!ppl_at_name(&ahead) && ahead.token.kind != PPL_TOKEN_NUMBER && !ppl_at(&ahead, "*"))
		return NULL;
	if (ppl_run_end(&ahead, ahead.token.start, "*") == ahead.token.start && !ppl_at_name(&ahead))
		return NULL;
	ppl_parse_pattern(&ahead);
	for (int i = 0; i < lengthof(comparisons); i++)
		if (ppl_at(&ahead, comparisons[i]))
			return comparisons[i];
	return ppl_at(&ahead, "in") && ppl_next_is(&ahead, "(") ? "in" : NULL;
}

/* "not" term | "(" terms ")" | ("earliest" | "latest") "=" time | field op value | field "in" "(" values ")" | value */
static PplSyntax *
parse_term(PplParser *p)
{
	const char *op = ppl_at(p, "not") && !ppl_next_is(p, "=") ? NULL : comparison_ahead(*p);
	PplSyntax *term = ppl_syntax(PPL_SYNTAX_CLAUSE, op ? op : "=", p->token.start);

	if (op == NULL && ppl_accept(p, "not"))
	{
		term->text = "not";
		ppl_add(term, NULL, ppl_parse_nested(p, parse_term));
	}
	else if (ppl_accept(p, "("))
	{
		if ((term = parse_terms(p, NULL)) == NULL)
			ppl_expected(p, "a search term");
		ppl_expect(p, ")");
	}
	else if (ppl_at_keyword(p, "earliest|latest") && ppl_next_is(p, "="))
	{
		term->text = ppl_parse_keyword(p, "earliest|latest")->text;
		ppl_advance(p);
		ppl_add(term, "value", p->token.kind == PPL_TOKEN_PARAMETER ? ppl_parse_value(p) : ppl_parse_time_modifier(p));
	}
	else if (op != NULL)
	{
		ppl_add(term, "field", ppl_parse_pattern(p));
		ppl_advance(p);
		if (strcmp(op, "in") != 0)
			ppl_add(term, "value", parse_value(p));
		else
		{
			ppl_expect(p, "(");
			ppl_parse_list(p, term, "value", parse_value);
			ppl_expect(p, ")");
		}
	}
	else if (ppl_at_keyword(p, "and|or"))
		ppl_expected(p, "a search term");
	else
		ppl_add(term, "value", parse_value(p));
	return term;
}

/* term {"or" term} */
static PplSyntax *
parse_alternatives(PplParser *p)
{
	PplSyntax *any = ppl_syntax(PPL_SYNTAX_CLAUSE, "or", p->token.start);

	do
		ppl_add(any, NULL, ppl_parse_nested(p, parse_term));
	while (ppl_accept(p, "or"));
	return list_length(any->children) == 1 ? linitial(any->children) : any;
}

/* {["and"] alternatives}, or NULL for none.  Given a command, the first "source=" or "index=" among them is its source.
 */
static PplSyntax *
parse_terms(PplParser *p, PplSyntax *command)
{
	PplSyntax *all = ppl_syntax(PPL_SYNTAX_CLAUSE, "and", p->token.start);

	while (!ppl_at_command_end(p) && !ppl_at(p, ")"))
	{
		if (all->children != NIL || (command != NULL && command->children != NIL))
			ppl_accept(p, "and");
		if (command != NULL && command->children == NIL && ppl_at_keyword(p, "source|index") && ppl_next_is(p, "="))
		{
			ppl_advance(p);
			ppl_advance(p);
			ppl_add(command, "source", ppl_parse_source(p));
		}
		else
			ppl_add(all, NULL, parse_alternatives(p));
	}
	return all->children ? all : NULL;
}

/* terms ("source" | "index") "=" source terms; after a pipe, only terms */
static void
parse_search(PplParser *p, PplSyntax *command)
{
	PplParser start = *p;
	PplSyntax *terms = parse_terms(p, start.starts_pipeline ? command : NULL);

	if (start.starts_pipeline ? command->children == NIL : terms == NULL)
		ppl_expected(&start, start.starts_pipeline ? "\"source\"" : "a search term");
	ppl_add(command, "terms", terms);
}

/* A backslash escapes a wildcard or another backslash; before anything else, as in C:\Users, it is itself. */
static char *
with_lone_backslashes_doubled(const char *text)
{
	StringInfoData out;

	initStringInfo(&out);
	for (const char *s = text; *s != '\0'; s++)
	{
		if (*s == '\\')
		{
			appendStringInfoChar(&out, '\\');
			s += s[1] != '\0' && strchr("*?\\", s[1]);
		}
		appendStringInfoChar(&out, *s);
	}
	return out.data;
}

static PplClause *
value_clause(const char *field, const char *op, const char *value)
{
	const char *text = with_lone_backslashes_doubled(value);
	bool phrase = strchr(text, ' ') != NULL;

	if (*op == '<' || *op == '>')
		return ppl_comparison_clause(field, op, ppl_unescape(text));
	if (strcmp(text, "*") == 0)
		return ppl_clause(PPL_CLAUSE_EXISTS, field, NULL);
	if (ppl_has_wildcard(text))
		return ppl_clause(PPL_CLAUSE_WILDCARD, field, text);
	return ppl_clause(phrase ? PPL_CLAUSE_PHRASE : PPL_CLAUSE_WORDS, field, ppl_unescape(text));
}

/* That the field, or any field, matches one of the term's values. */
static PplExpr *
bind_values(PplSearch search, const PplSyntax *term)
{
	const char *field = ppl_child_text(term, "field", NULL);
	List *clauses = NIL;
	PplExpr *test = NULL;
	ErrorContextCallback frame;

	ppl_begin_pointing(&frame, search.location = term->location);
	foreach_ptr(PplSyntax, value, ppl_children(term, "value"))
		if (value->kind == PPL_SYNTAX_PARAMETER)
			test = ppl_or(test, ppl_match_parameter(search, field, term->text, ppl_bind(search.in, value)));
		else
			clauses = lappend(clauses, value_clause(field, term->text, value->text));
	test = ppl_or(test, clauses ? ppl_match_any(&search, clauses) : NULL);
	ppl_end_pointing(&frame);
	return test ? test : ppl_bool(false);
}

/* A latest time that is written to the second takes in all of that second. */
static PplExpr *
bind_time_modifier(PplRel *in, const PplSyntax *term)
{
	const PplSyntax *value = ppl_child(term, "value");
	PplExpr *field = ppl_time_field(in, term->location)->value;
	PplExpr *time = ppl_time_modifier(ppl_coerce(ppl_bind(in, value), PPL_STRING), NULL);

	if (strcmp(term->text, "earliest") == 0)
		return ppl_compare(">=", field, time);
	if (strchr(value->text, ':') == NULL || strchr(value->text, '.') != NULL)
		return ppl_compare("<=", field, time);
	return ppl_compare("<", field, ppl_sql(time->type, "$1 + interval '1 second'", time));
}

static PplExpr *
bind_term(const PplSearch *search, const PplSyntax *term)
{
	const char *op = term->text;
	List *operands = NIL;

	check_stack_depth();
	if (strcmp(op, "earliest") == 0 || strcmp(op, "latest") == 0)
		return bind_time_modifier(search->in, term);
	if (strcmp(op, "!=") == 0)
		return ppl_and(
			ppl_match_clause(search, ppl_clause(PPL_CLAUSE_EXISTS, ppl_child(term, "field")->text, NULL), NULL),
			ppl_unless(bind_values(*search, term)));
	if (ppl_child(term, "value"))
		return bind_values(*search, term);
	foreach_ptr(PplSyntax, operand, term->children)
		operands = lappend(operands, bind_term(search, operand));
	if (strcmp(op, "not") == 0)
		return ppl_unless(linitial(operands));
	return ppl_join_conditions(operands, strcmp(op, "or") == 0 ? ppl_or : ppl_and);
}

static PplRel *
lower_search(PplRel *in, const PplSyntax *command)
{
	const PplSyntax *source = ppl_child(command, "source");
	const PplSyntax *terms = ppl_child(command, "terms");
	PplSearch search = {source ? ppl_lower_source(in, source) : in, command};

	return ppl_filter(search.in, terms ? bind_term(&search, terms) : NULL);
}

const PplCommandDef ppl_search_commands[] = {
	{"search", "[term ...] source=table, ... [as alias] [term ...]", parse_search, lower_search,
	 "Reads tables and keeps the rows that match the terms. The keyword is optional. After a pipe, which OpenSearch does "
	 "not allow, it takes only terms.",
	 "source=logs status>=400 \"timed out\" OR url=/login | fields host, message", PPL_ANYWHERE},
	{NULL}};
