/*
 * names.c
 *	  What a field name or pattern refers to.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "plan/access.h"
#include "plan/bind.h"
#include "plan/shape.h"

#define TIME_FIELD "@timestamp"

typedef int (*Compare)(const char *a, const char *b, size_t length);

/* What follows "prefix." in the name, or NULL. */
static const char *
after_prefix(const char *name, const char *prefix, Compare compare)
{
	size_t length = prefix ? strlen(prefix) : 0;

	return length > 0 && compare(name, prefix, length) == 0 && name[length] == '.' ? name + length + 1 : NULL;
}

static bool
names_field(const char *name, const char *qualifier, const PplField *field)
{
	const char *rest = after_prefix(name, qualifier, strncmp);

	return rest != NULL && strcmp(rest, field->name) == 0;
}

static PplField *
qualified_field(const PplRel *rel, const char *name)
{
	foreach_ptr(PplField, field, rel->fields)
		if (names_field(name, field->qualifier, field))
			return field;
	return NULL;
}

/* By a table name or alias that a later alias replaced. */
static PplField *
formerly_qualified_field(const PplRel *rel, const char *name)
{
	foreach_ptr(PplField, field, rel->fields)
		foreach_ptr(char, qualifier, field->former_qualifiers)
			if (names_field(name, qualifier, field))
				return field;
	return NULL;
}

/* A path into the field with the longest name that starts this one, after its qualifier if "qualified". */
static PplField *
path_field(const PplRel *rel, const char *name, bool qualified, Compare compare)
{
	PplField *best = NULL;
	size_t longest = 0;

	foreach_ptr(PplField, field, rel->fields)
	{
		const char *own = qualified ? after_prefix(name, field->qualifier, compare) : name;
		const char *path = own ? after_prefix(own, field->name, compare) : NULL;
		PplExpr *value = path && strlen(field->name) > longest ? ppl_path(field->value, path) : NULL;

		if (value != NULL)
		{
			best = ppl_field(psprintf("%s.%s", field->name, path), value);
			longest = strlen(field->name);
		}
	}
	return best;
}

static PplField *
caseless_field(const PplRel *rel, const char *name)
{
	PplField *match = NULL;

	foreach_ptr(PplField, field, rel->fields)
	{
		const char *rest = after_prefix(name, field->qualifier, pg_strncasecmp);

		if (field->hidden ||
			(pg_strcasecmp(field->name, name) != 0 && (rest == NULL || pg_strcasecmp(field->name, rest) != 0)))
			continue;
		if (match != NULL)
			return NULL;
		match = field;
	}
	return match;
}

static PplField *
marked_time_field(const PplRel *rel)
{
	PplField *field = ppl_marked_time(rel);

	if (field != NULL)
	{
		field = ppl_copy_field(field);
		field->name = TIME_FIELD;
	}
	return field;
}

/* PostgreSQL cut a long name when the table was made. */
static PplField *
truncated_field(const PplRel *rel, const char *name)
{
	PplField *field = ppl_field_named(rel->fields, pnstrdup(name, pg_mbcliplen(name, strlen(name), NAMEDATALEN - 1)));

	return field && field->table ? field : NULL;
}

/* A field whose existence the schema vouches for, or a path that starts with one. */
static PplField *
declared_field(const PplRel *rel, const char *name)
{
	PplField *field = ppl_field_named(rel->fields, name);

	field = field ? field : qualified_field(rel, name);
	field = field ? field : path_field(rel, name, true, strncmp);
	field = field ? field : path_field(rel, name, false, strncmp);
	field = field ? field : formerly_qualified_field(rel, name);
	field = field ? field : truncated_field(rel, name);
	field = field ? field : caseless_field(rel, name);
	field = field ? field : path_field(rel, name, false, pg_strncasecmp);
	if (field == NULL && pg_strcasecmp(name, TIME_FIELD) == 0)
		return marked_time_field(rel);
	return field;
}

/* The name as a path into the fields marked "@ppl fields": the first that has it, or the one with its qualifier. */
static PplField *
record_field(const PplRel *rel, const char *name)
{
	List *found = NIL;

	foreach_ptr(PplField, record, ppl_records(rel))
	{
		const char *rest = after_prefix(name, record->qualifier, strncmp);
		PplExpr *value = ppl_path(record->value, rest ? rest : name);

		if (value != NULL && rest != NULL)
			return ppl_field(rest, value);
		if (value != NULL)
			found = lappend(found, value);
	}
	if (list_length(found) > 1)
		return ppl_field(
			name, ppl_sql_list(ppl_type(PPL_VARIANT), "COALESCE($0)", ppl_cast_each(found, ppl_type(PPL_VARIANT))));
	return found ? ppl_field(name, linitial(found)) : NULL;
}

/*
 * The field that a name means, here or in an enclosing query, or NULL.  Its
 * value need not be a column, and its name is what "fields" would call it.
 */
PplField *
ppl_lookup_field(PplRel *in, const char *name)
{
	PplField *field = NULL;

	for (const PplRel *rel = in; rel != NULL && field == NULL; rel = rel->scope->outer)
		field = declared_field(rel, name);
	/* A record answers to any name, so it must not hide an enclosing query's fields, or the word null. */
	for (const PplRel *rel = in; rel != NULL && field == NULL && pg_strcasecmp(name, "null") != 0;
		 rel = rel->scope->outer)
		field = record_field(rel, name);
	return field;
}

/* The name as a path alone, into a field or a record. */
PplField *
ppl_lookup_path(const PplRel *in, const char *name)
{
	PplField *field = path_field(in, name, false, strncmp);

	return field ? field : record_field(in, name);
}

static int
hint_at_time_comment(void)
{
	return errhint(
		"Mark the time column with COMMENT ON COLUMN ... IS '@ppl timestamp', or rename a field as " TIME_FIELD ".");
}

/* The names of the readable fields, and of the members of the composite that the misspelt name starts with. */
static List *
candidate_names(const PplRel *rel, const char *name)
{
	List *readable = ppl_readable_fields(rel);
	List *names = NIL;

	foreach_ptr(PplField, field, readable)
		names = lappend(names, unconstify(char *, field->name));
	for (const char *dot = strchr(name, '.'); dot != NULL; dot = strchr(dot + 1, '.'))
	{
		const PplField *parent = declared_field(&(PplRel){.fields = readable}, pnstrdup(name, dot - name));

		CHECK_FOR_INTERRUPTS();
		foreach_ptr(char, member, parent ? ppl_member_names(parent->value->type) : NIL)
			names = lappend(names, psprintf("%s.%s", parent->name, member));
	}
	return names;
}

pg_noreturn static void
report_unknown(PplRel *in, const PplSyntax *name)
{
	const char *hyphen = strchr(name->text, '-');
	bool subtraction = hyphen && ppl_lookup_field(in, pnstrdup(name->text, hyphen - name->text));
	List *names = candidate_names(in, name->text);

	ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN), errmsg("field \"%s\" does not exist", name->text),
			subtraction ? errhint("A name may hold hyphens. To subtract, put spaces around the minus sign.")
			: strcmp(name->text, TIME_FIELD) == 0 ? hint_at_time_comment()
												  : ppl_errsuggest(name->text, names),
			ppl_errposition(name->location));
}

/* As ppl_lookup_field(), but it must exist.  The result is a visible copy. */
PplField *
ppl_bind_field(PplRel *in, const PplSyntax *name)
{
	PplField *field = ppl_lookup_field(in, name->text);

	if (field == NULL)
		report_unknown(in, name);
	field = ppl_copy_field(field);
	field->value = ppl_located(field->value, name->location);
	field->hidden = false;
	return field;
}

List *
ppl_bind_fields(PplRel *in, List *names)
{
	List *fields = NIL;

	foreach_ptr(PplSyntax, name, names)
		fields = lappend(fields, ppl_bind_field(in, name));
	return fields;
}

/* The field that holds the time of each row, by name, by comment or for want of another; or NULL. */
PplField *
ppl_find_time_field(const PplRel *in)
{
	PplField *field = declared_field(in, TIME_FIELD);

	return field ? field : ppl_implied_time(in);
}

/* The field for a command that needs a time and was not told which. */
PplField *
ppl_time_field(PplRel *in, int location)
{
	const PplField *found = ppl_find_time_field(in);
	PplField *field = ppl_bind_field(in, ppl_syntax(PPL_SYNTAX_NAME, found ? found->name : TIME_FIELD, location));

	if (found != NULL)
		field->value = ppl_located(found->value, location);
	if (ppl_is_json(field->value->type))
		field->value = ppl_cast(field->value, ppl_type(PPL_TIMESTAMP));
	return field;
}

/* The fields that a pattern matches, perhaps none.  A name with no "*" must exist. */
List *
ppl_bind_pattern(PplRel *in, const PplSyntax *pattern)
{
	List *fields = NIL;

	CHECK_FOR_INTERRUPTS();
	if (strchr(pattern->text, '*') == NULL)
		return list_make1(ppl_bind_field(in, pattern));
	foreach_ptr(PplField, field, in->fields)
		if (!field->hidden && ppl_match_pattern(pattern->text, field->name, NULL))
			fields = lappend(fields, field);
	return fields;
}
