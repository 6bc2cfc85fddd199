/*
 * foreach.c
 *	  The foreach command: assignments repeated for each of some fields, or for
 *	  each member of an array.
 *
 * Placeholders are replaced in the syntax tree, never in the text of the query.
 * One that varies by member becomes the name of a field that holds its value.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "parser/scansup.h"

#include "functions/array.h"
#include "functions/json.h"
#include "runtime/json_tree.h"

/* Without limits, each foreach could double the number of fields or the length of their names. */
#define MAX_ASSIGNMENTS MaxTupleAttributeNumber
#define MAX_NAME_BYTES 1024

#define ITEM_FIELD "<<ITEM>>"
#define ITER_FIELD "<<ITER>>"

typedef enum Meaning
{
	MEANS_FIELD,  /* the field with this name; in a string, the name */
	MEANS_STRING, /* this text */
	MEANS_MEMBER, /* the field with this name; in a string, its value */
} Meaning;

typedef struct Placeholder
{
	const char *name;  /* in angle brackets */
	const char *alias; /* what an option calls it, with or without them; or NULL */
	Meaning meaning;
	const char *text;
} Placeholder;

/* name | "<<" name ">>" */
static PplSyntax *
parse_alias(PplParser *p)
{
	PplSyntax *alias = ppl_at(p, "<") ? ppl_parse_template_name(p) : ppl_parse_label(p);
	int length = strlen(alias->text);

	if (length > 4 && strncmp(alias->text, "<<", 2) == 0 && strcmp(alias->text + length - 2, ">>") == 0)
		alias->text = pnstrdup(alias->text + 2, length - 4);
	return alias;
}

/* option | call | string | pattern */
static void
parse_argument(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"mode", .choices = "multifield|multivalue|json_array|auto_collections"},
										{"fieldstr", parse_alias},
										{"matchstr", parse_alias},
										{"itemstr", parse_alias},
										{"iterstr", parse_alias},
										{NULL}};
	const char *word = ppl_token_text(p);
	const char *lower = downcase_identifier(word, strlen(word), false, false);
	const char *number = strncmp(lower, "matchseg", strlen("matchseg")) == 0 ? lower + strlen("matchseg") : "";

	if (p->token.kind == PPL_TOKEN_WORD && ppl_next_is(p, "="))
	{
		if (*number != '\0' && number[strspn(number, "0123456789")] == '\0')
			ppl_accept_option(p, command, (const PplOption[]){{lower, parse_alias}, {NULL}});
		else if (!ppl_accept_option(p, command, options))
			ppl_parse_options(p, command, options); /* refuses it */
	}
	else if (p->token.kind == PPL_TOKEN_STRING)
		ppl_add(command, "target", ppl_parse_string(p));
	else
		ppl_add(command, "target", ppl_next_is(p, "(") ? ppl_parse_call(p) : ppl_parse_pattern(p));
}

/* template "=" expression */
static PplSyntax *
parse_assignment(PplParser *p)
{
	PplSyntax *assignment = ppl_syntax(PPL_SYNTAX_CLAUSE, NULL, p->token.start);

	assignment->text = (p->token.kind == PPL_TOKEN_BACKQUOTED ? ppl_parse_name(p) : ppl_parse_template_name(p))->text;
	ppl_expect(p, "=");
	ppl_add(assignment, "value", ppl_parse_expression(p));
	return assignment;
}

/* foreach {argument [","]} "[" "eval" assignment {"," assignment} "]" */
static void
parse_foreach(PplParser *p, PplSyntax *command)
{
	while (!ppl_at(p, "[") && !ppl_at_command_end(p))
	{
		parse_argument(p, command);
		ppl_accept(p, ",");
	}
	ppl_expect(p, "[");
	ppl_expect(p, "eval");
	ppl_parse_list(p, command, "assignment", parse_assignment);
	ppl_expect(p, "]");
}

static Placeholder *
placeholder(const PplSyntax *command, const char *name, const char *option, Meaning meaning, const char *text)
{
	Placeholder *result = palloc(sizeof(Placeholder));

	*result = (Placeholder){name, ppl_child_text(command, option, NULL), meaning, text};
	return result;
}

/* The length of "<<name>>" if s starts with it in any letter case, or else 0. */
static int
bracketed_length(const char *s, const char *name)
{
	int length = name ? strlen(name) : 0;

	if (length == 0 || strncmp(s, "<<", 2) != 0 || pg_strncasecmp(s + 2, name, length) != 0)
		return 0;
	return strncmp(s + 2 + length, ">>", 2) == 0 ? length + 4 : 0;
}

/* The placeholder that *s starts with, if any.  Steps past it. */
static const Placeholder *
accept_placeholder(const char **s, List *placeholders)
{
	CHECK_FOR_INTERRUPTS();
	foreach_ptr(Placeholder, candidate, placeholders)
	{
		int length = Max(bracketed_length(*s, candidate->name), bracketed_length(*s, candidate->alias));

		*s += length;
		if (length > 0)
			return candidate;
	}
	return NULL;
}

static const char *
fill_name(const char *s, List *placeholders, int location)
{
	StringInfoData name = ppl_small_buffer(strlen(s));

	while (*s != '\0')
	{
		const Placeholder *found = accept_placeholder(&s, placeholders);

		if (found == NULL)
			appendStringInfoChar(&name, *s++);
		else if (name.len + strlen(found->text) <= MAX_NAME_BYTES)
			appendStringInfoString(&name, found->text);
		else
			ppl_error(ERRCODE_NAME_TOO_LONG, location, "foreach cannot make a name of over %d bytes", MAX_NAME_BYTES);
	}
	return name.data;
}

/* A string, or the sum of strings and of members' values. */
static PplSyntax *
fill_string(const char *s, List *placeholders, int location)
{
	StringInfoData literal = ppl_small_buffer(strlen(s));

	check_stack_depth();
	while (*s != '\0')
	{
		const Placeholder *found = accept_placeholder(&s, placeholders);

		if (found == NULL)
			appendStringInfoChar(&literal, *s++);
		else if (found->meaning != MEANS_MEMBER)
			appendStringInfoString(&literal, found->text);
		else
		{
			PplSyntax *value = ppl_syntax_call("cast", location, ppl_syntax(PPL_SYNTAX_NAME, found->text, location),
											   ppl_syntax(PPL_SYNTAX_STRING, "string", location));

			value = ppl_syntax_call("+", location, ppl_syntax(PPL_SYNTAX_STRING, literal.data, location), value);
			return ppl_syntax_call("+", location, value, fill_string(s, placeholders, location));
		}
	}
	return ppl_syntax(PPL_SYNTAX_STRING, literal.data, location);
}

/* The placeholder that is the whole of a name, if any. */
static const Placeholder *
find_placeholder(const char *name, List *placeholders)
{
	const Placeholder *found;

	foreach_ptr(Placeholder, candidate, placeholders)
		if (candidate->alias != NULL && pg_strcasecmp(name, candidate->alias) == 0)
			return candidate;
	found = accept_placeholder(&name, placeholders);
	return *name == '\0' ? found : NULL;
}

/* A copy of the syntax with its placeholders replaced. */
static PplSyntax *
fill(const PplSyntax *syntax, List *placeholders)
{
	PplSyntax *copy = ppl_syntax(syntax->kind, syntax->text, syntax->location);

	check_stack_depth();
	if (syntax->kind == PPL_SYNTAX_STRING)
		return fill_string(syntax->text, placeholders, syntax->location);
	if (syntax->kind == PPL_SYNTAX_NAME)
	{
		const Placeholder *whole = find_placeholder(syntax->text, placeholders);

		copy->text = whole ? whole->text : fill_name(syntax->text, placeholders, syntax->location);
		if (whole != NULL && whole->meaning == MEANS_STRING)
			copy->kind = PPL_SYNTAX_STRING;
	}
	foreach_ptr(PplSyntax, child, syntax->children)
		ppl_add(copy, child->role, fill(child, placeholders));
	return copy;
}

static PplRel *
assign(PplRel *rel, const PplSyntax *command, List *placeholders)
{
	foreach_ptr(PplSyntax, assignment, ppl_children(command, "assignment"))
		rel = ppl_set_field(rel, fill_name(assignment->text, placeholders, assignment->location),
							ppl_bind(rel, fill(ppl_child(assignment, "value"), placeholders)));
	return rel;
}

/* What the wildcards matched: nothing if the field is named in full, or else by the first pattern that fits. */
static List *
matched_segments(List *patterns, const char *name)
{
	List *segments = NIL;

	foreach_ptr(PplSyntax, pattern, patterns)
		if (strcmp(pattern->text, name) == 0)
			return NIL;
	foreach_ptr(PplSyntax, pattern, patterns)
		if (ppl_match_pattern(pattern->text, name, NULL) && ppl_match_pattern(pattern->text, name, &segments))
			break;
	return segments;
}

static List *
field_placeholders(const PplSyntax *command, const char *name)
{
	List *placeholders = list_make1(placeholder(command, "FIELD", "fieldstr", MEANS_FIELD, name));
	StringInfoData matched;

	initStringInfo(&matched);
	foreach_ptr(char, segment, matched_segments(ppl_children(command, "target"), name))
	{
		const char *option = psprintf("matchseg%d", list_length(placeholders));

		placeholders = lappend(placeholders, placeholder(command, option, option, MEANS_STRING, segment));
		appendStringInfoString(&matched, segment);
	}
	return lappend(placeholders, placeholder(command, "MATCHSTR", "matchstr", MEANS_STRING, matched.data));
}

/* As in OpenSearch, a name that matches no field is no error. */
static PplRel *
lower_multifield(PplRel *in, const PplSyntax *command)
{
	List *fields = NIL;

	foreach_ptr(PplSyntax, pattern, ppl_children(command, "target"))
	{
		if (pattern->kind == PPL_SYNTAX_CALL)
			ppl_error(ERRCODE_SYNTAX_ERROR, pattern->location, "foreach needs a collection mode to go over a call");
		if (strchr(pattern->text, '*') || ppl_lookup_field(in, pattern->text))
			foreach_ptr(PplField, field, ppl_bind_pattern(in, pattern))
				if (ppl_field_named(fields, field->name) == NULL)
					fields = lappend(fields, field);
	}
	if ((int64) list_length(fields) * list_length(ppl_children(command, "assignment")) > MAX_ASSIGNMENTS)
		ppl_error(ERRCODE_STATEMENT_TOO_COMPLEX, command->location, "foreach cannot make more than %d assignments",
				  MAX_ASSIGNMENTS);
	foreach_ptr(PplField, field, fields)
		in = assign(in, command, field_placeholders(command, field->name));
	return in;
}

/* The names that the assignments set, once each. */
static List *
accumulators(const PplSyntax *command)
{
	List *names = NIL;
	List *fields = NIL;

	foreach_ptr(PplSyntax, assignment, ppl_children(command, "assignment"))
		if (ppl_field_named(fields, assignment->text) == NULL)
		{
			fields = lappend(fields, ppl_field(assignment->text, NULL));
			names = lappend(names, ppl_syntax(PPL_SYNTAX_NAME, assignment->text, assignment->location));
		}
	return names;
}

static PplRel *
set_accumulators(PplRel *rel, List *names, List *values)
{
	for (int i = 0; i < list_length(names); i++)
		rel = ppl_set_field(rel, ((PplSyntax *) list_nth(names, i))->text, list_nth(values, i));
	return rel;
}

static List *
assign_step(PplRel **rel, List *state, PplExpr *member, PplExpr *position, const void *command)
{
	List *names = accumulators(command);

	*rel = ppl_set_field(ppl_set_field(set_accumulators(*rel, names, state), ITEM_FIELD, member), ITER_FIELD, position);
	*rel = assign(*rel, command,
				  list_make2(placeholder(command, "ITEM", "itemstr", MEANS_MEMBER, ITEM_FIELD),
							 placeholder(command, "ITER", "iterstr", MEANS_MEMBER, ITER_FIELD)));
	return ppl_bind_list(*rel, names);
}

static bool
is_json_array_call(const PplSyntax *syntax)
{
	return syntax->kind == PPL_SYNTAX_CALL && strcmp(syntax->text, "json_array") == 0;
}

/* Members that the query spells out are all doubles or all strings.  Others are known only by row. */
static PplKind
json_member_kind(PplRel *in, const PplSyntax *target)
{
	PplJson *literal = target->kind == PPL_SYNTAX_STRING ? ppl_json_parse(ppl_cstring_slice(target->text)) : NULL;
	bool numbers = false;
	bool strings = false;

	foreach_ptr(PplExpr, value, is_json_array_call(target) ? ppl_bind_list(in, target->children) : NIL)
	{
		numbers |= ppl_is_number(value->type);
		strings |= value->type.kind == PPL_STRING;
	}
	foreach_ptr(PplJson, member, literal && literal->kind == PPL_JSON_ARRAY ? literal->members : NIL)
	{
		numbers |= member->kind == PPL_JSON_NUMBER;
		strings |= member->kind == PPL_JSON_STRING;
	}
	if (numbers && strings)
		ppl_error(ERRCODE_DATATYPE_MISMATCH, target->location,
				  "foreach cannot mix numbers and strings in a JSON array");
	return numbers ? PPL_DOUBLE : strings ? PPL_STRING : PPL_VARIANT;
}

/* Text that is not a JSON array has no members. */
static PplExpr *
json_members(PplRel *in, const PplSyntax *target, PplExpr *value)
{
	PplExpr *json = ppl_sql(ppl_type(PPL_VARIANT),
							"CASE WHEN ppl.json_array_length($1) IS NOT NULL THEN ppl.json_extract($1, '') "
							"WHEN $1 IS NOT NULL THEN '[]' END",
							ppl_json_text(value));

	return ppl_cast(ppl_as_array(json, "foreach"), ppl_array_type(ppl_type(json_member_kind(in, target))));
}

static PplExpr *
first_array(PplRel *in, const PplSyntax *command)
{
	foreach_ptr(PplField, field, ppl_visible_fields(in))
		if (field->value->type.kind == PPL_ARRAY)
			return field->value;
	ppl_error(ERRCODE_UNDEFINED_COLUMN, command->location, "foreach finds no field that is an array");
}

/* The array to go over, or NULL if the mode does not apply to the target. */
static PplExpr *
bind_collection(PplRel *in, const PplSyntax *command, const char *mode)
{
	List *targets = ppl_children(command, "target");
	bool multivalue = strcmp(mode, "multivalue") == 0;
	bool json = strcmp(mode, "json_array") == 0;
	PplExpr *value;

	if (targets == NIL && !multivalue && !json)
		return first_array(in, command);
	if (list_length(targets) != 1)
		ppl_error(ERRCODE_SYNTAX_ERROR, command->location, "foreach needs exactly one target in mode %s", mode);
	value = ppl_bind(in, linitial(targets));
	if (value->type.kind == PPL_ARRAY)
		return json ? NULL : value;
	if (multivalue)
		return ppl_may_be_array(value->type) ? ppl_as_array(value, "foreach") : NULL;
	return json_members(in, linitial(targets), value);
}

static PplRel *
lower_foreach(PplRel *in, const PplSyntax *command)
{
	List *targets = ppl_children(command, "target");
	bool json = list_length(targets) == 1 && is_json_array_call(linitial(targets));
	const char *mode = ppl_child_text(command, "mode", json ? "json_array" : "multifield");
	List *names = accumulators(command);
	PplExpr *array;
	PplRel *last;
	PplRel *rel;

	if (strcmp(mode, "multifield") == 0)
		return lower_multifield(in, command);
	if ((array = bind_collection(in, command, mode)) == NULL)
		return in;
	last = ppl_reduce(in, array, ppl_bind_list(in, names), assign_step, command);
	rel = ppl_join(in, last, JOIN_LEFT, NULL, true);
	rel->fields = in->fields;
	rel->order_is_total = in->order_is_total;
	return set_accumulators(rel, names, ppl_field_values(last->fields));
}

const PplCommandDef ppl_foreach_commands[] = {
	{"foreach",
	 "[mode=multifield|multivalue|json_array|auto_collections] [fieldstr|matchstr|matchsegN|itemstr|iterstr=name]... "
	 "target... [eval field=expression, ...]",
	 parse_foreach, lower_foreach,
	 "Repeats assignments for each field that the targets match: <<FIELD>> is the field, <<MATCHSTR>> what the "
	 "wildcards matched, and <<MATCHSEG1>> what the first one did. The other modes repeat them for each member of an "
	 "array or of JSON text, accumulating in existing fields: <<ITEM>> is the member and <<ITER>> its index. The options "
	 "give placeholders other names.",
	 "source=logs | foreach bytes latency [eval double_<<FIELD>> = <<FIELD>> * 2] | fields double_*"},
	{NULL}};
