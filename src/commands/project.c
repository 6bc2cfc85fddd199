/*
 * project.c
 *	  Commands that choose, name and compute fields.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "plan/bind.h"
#include "plan/shape.h"

/* fields ["+" | "-"] pattern {[","] pattern} */
static void
parse_fields(PplParser *p, PplSyntax *command)
{
	bool exclude = !ppl_accept(p, "+") && ppl_accept(p, "-");

	ppl_parse_loose_list(p, command, exclude ? "exclude" : "include", ppl_parse_pattern, NULL);
}

pg_noreturn static void
report_no_match(const PplSyntax *command)
{
	const PplSyntax *first = linitial(command->children);

	ppl_error(ERRCODE_UNDEFINED_COLUMN, first->location, "no field matches \"%s\"", first->text);
}

static PplRel *
include_fields(PplRel *in, const PplSyntax *command)
{
	List *fields = NIL;

	foreach_ptr(PplSyntax, pattern, command->children)
		foreach_ptr(PplField, field, ppl_bind_member_pattern(&in, pattern, command))
			if (ppl_field_named(fields, field->name) == NULL)
			{
				field = ppl_copy_field(field);
				field->listed |= strcmp(pattern->text, "*") != 0;
				fields = lappend(fields, field);
			}
	if (fields == NIL)
		report_no_match(command);
	return ppl_project(in, fields);
}

/* The visible field that a bound one is, under the name it has in the relation; NULL for a path. */
static PplField *
own_field(PplRel *in, const PplField *bound)
{
	PplField *own = ppl_field_named(in->fields, bound->name);

	if (own == NULL && strcmp(bound->name, "@timestamp") == 0)
		own = ppl_marked_time(in);
	return own && !own->hidden ? own : NULL;
}

static PplRel *
exclude_fields(PplRel *in, const PplSyntax *command)
{
	PplRel *rel = in;

	foreach_ptr(PplSyntax, pattern, command->children)
	{
		List *fields = ppl_bind_pattern(in, pattern);
		bool wild = strchr(pattern->text, '*') != NULL;
		PplRel *reduced = ppl_drop_members(rel, wild ? pattern->text : ((PplField *) linitial(fields))->name,
										   wild || own_field(in, linitial(fields)) == NULL);

		rel = reduced ? reduced : rel;
		foreach_ptr(PplField, field, fields)
			rel = ppl_drop_field(rel, own_field(in, field) ? own_field(in, field)->name : field->name);
	}
	if (rel == in)
		report_no_match(command);
	if (ppl_visible_fields(rel) == NIL)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, command->location, "%s would remove every field", command->text);
	return rel;
}

static PplRel *
lower_fields(PplRel *in, const PplSyntax *command)
{
	return ppl_child(command, "exclude") ? exclude_fields(in, command) : include_fields(in, command);
}

/* field "=" value */
static PplSyntax *
parse_assignment_of(PplParser *p, PplRule value)
{
	PplSyntax *assignment = ppl_syntax(PPL_SYNTAX_CLAUSE, NULL, p->token.start);

	assignment->text = ppl_parse_name(p)->text;
	ppl_expect(p, "=");
	ppl_add(assignment, "value", value(p));
	return assignment;
}

static PplSyntax *
parse_assignment(PplParser *p)
{
	return parse_assignment_of(p, ppl_parse_expression);
}

/* eval assignment {"," assignment} */
static void
parse_eval(PplParser *p, PplSyntax *command)
{
	ppl_parse_list(p, command, "assignment", parse_assignment);
}

/* [string "."] expression ["." string] */
static PplSyntax *
parse_affixed(PplParser *p)
{
	PplSyntax *joined = ppl_syntax(PPL_SYNTAX_CALL, "concat", p->token.start);
	PplSyntax *text = ppl_syntax(PPL_SYNTAX_CALL, "tostring", p->token.start);
	PplSyntax *value;

	if (p->token.kind == PPL_TOKEN_STRING && ppl_next_is(p, "."))
	{
		ppl_add(joined, NULL, ppl_parse_string(p));
		ppl_advance(p);
	}
	value = ppl_add(ppl_add(joined, NULL, text), NULL, ppl_parse_expression(p));
	if (ppl_accept(p, "."))
		ppl_add(joined, NULL, ppl_parse_string(p));
	return list_length(joined->children) > 1 ? joined : value;
}

static PplSyntax *
parse_formatting(PplParser *p)
{
	return parse_assignment_of(p, parse_affixed);
}

/* fieldformat formatting {"," formatting} */
static void
parse_fieldformat(PplParser *p, PplSyntax *command)
{
	ppl_parse_list(p, command, "assignment", parse_formatting);
}

static PplRel *
lower_eval(PplRel *in, const PplSyntax *command)
{
	foreach_ptr(PplSyntax, assignment, command->children)
		in = ppl_set_field(in, assignment->text, ppl_bind(in, ppl_child(assignment, "value")));
	return in;
}

static int
count_stars(const char *pattern)
{
	int stars = 0;

	for (; *pattern != '\0'; pattern++)
		stars += *pattern == '*';
	return stars;
}

/* pattern "as" pattern */
static PplSyntax *
parse_renaming(PplParser *p)
{
	PplSyntax *renaming = ppl_syntax(PPL_SYNTAX_CLAUSE, NULL, p->token.start);
	int stars = count_stars(ppl_add(renaming, "from", ppl_parse_pattern(p))->text);

	ppl_expect(p, "as");
	if (count_stars(ppl_add(renaming, "to", ppl_parse_pattern(p))->text) != stars && stars > 0)
		ppl_error(ERRCODE_SYNTAX_ERROR, renaming->location, "the old and the new name need the same number of \"*\"");
	return renaming;
}

/* rename renaming {[","] renaming} */
static void
parse_rename(PplParser *p, PplSyntax *command)
{
	ppl_parse_loose_list(p, command, "renaming", parse_renaming, NULL);
}

/* The new name, with each "*" replaced by what the one in the old name matched. */
static const char *
new_name(const char *from, const char *to, const char *name)
{
	List *captures = NIL;
	StringInfoData result;

	ppl_match_pattern(from, name, &captures);
	initStringInfo(&result);
	foreach_ptr(char, capture, captures)
	{
		size_t length = strcspn(to, "*");

		appendStringInfo(&result, "%.*s%s", (int) length, to, capture);
		to += length + 1;
	}
	appendStringInfoString(&result, to);
	return result.data;
}

/* The field keeps its place, and displaces any other with the new name.  A path becomes a new field. */
static PplRel *
rename_field(PplRel *in, const PplField *old, const char *name)
{
	PplField *own = own_field(in, old);
	List *fields = NIL;

	if (own == NULL)
		return ppl_set_field(in, name, old->value);
	foreach_ptr(PplField, field, in->fields)
	{
		if (field == own)
		{
			field = ppl_copy_field(own);
			field->name = name;
		}
		else if (strcmp(field->name, name) == 0)
			continue;
		fields = lappend(fields, field);
	}
	in = ppl_copy_rel(in);
	in->fields = fields;
	return in;
}

static PplRel *
lower_rename(PplRel *in, const PplSyntax *command)
{
	foreach_ptr(PplSyntax, renaming, command->children)
	{
		const PplSyntax *from = ppl_child(renaming, "from");
		const char *to = ppl_child(renaming, "to")->text;
		bool known = strchr(from->text, '*') || ppl_lookup_field(in, from->text);

		/* As in OpenSearch, a missing field is no error, and leaves nothing under the new name. */
		if (!known)
			in = ppl_drop_field(in, to);
		foreach_ptr(PplField, field, known ? ppl_bind_member_pattern(&in, from, command) : NIL)
			in = rename_field(in, field, new_name(from->text, to, field->name));
	}
	return in;
}

const PplCommandDef ppl_project_commands[] = {
	{"fields", "[+|-] field, ...", parse_fields, lower_fields,
	 "Keeps the listed fields, or with - removes them. A name may hold * wildcards.", "source=hosts | fields host, d*"},
	{"table", "[+|-] field, ...", parse_fields, lower_fields, "Another name for fields.",
	 "source=hosts | table - cores"},
	{"eval", "field=expression, ...", parse_eval, lower_eval,
	 "Adds or replaces fields. Each expression can use the ones before it.",
	 "source=hosts | eval threads = cores * 2 | fields host, threads"},
	{"fieldformat", "field=[string.]expression[.string], ...", parse_fieldformat, lower_eval,
	 "As eval, but a dot joins a string to the start or the end of the value.",
	 "source=hosts | fieldformat cores = 'up to '.cores.' cores' | fields host, cores"},
	{"rename", "field as name, ...", parse_rename, lower_rename,
	 "Renames fields. What each * in the old name matches takes the place of a * in the new one.",
	 "source=hosts | rename host as name, data* as *"},
	{NULL}};
