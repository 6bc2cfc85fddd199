/*
 * names.c
 *	  What a field name or pattern refers to.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "plan/bind.h"

static PplField *
qualified_field(const PplRel *rel, const char *name)
{
	foreach_ptr(PplField, field, rel->fields)
	{
		size_t length = field->qualifier ? strlen(field->qualifier) : 0;

		if (length > 0 && strncmp(name, field->qualifier, length) == 0 && name[length] == '.' &&
			strcmp(name + length + 1, field->name) == 0)
			return field;
	}
	return NULL;
}

static PplField *
caseless_field(const PplRel *rel, const char *name)
{
	PplField *match = NULL;

	foreach_ptr(PplField, field, rel->fields)
	{
		if (field->hidden || pg_strcasecmp(field->name, name) != 0)
			continue;
		if (match != NULL)
			return NULL;
		match = field;
	}
	return match;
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
	{
		field = ppl_field_named(rel->fields, name);
		field = field ? field : qualified_field(rel, name);
		field = field ? field : caseless_field(rel, name);
	}
	return field;
}

pg_noreturn static void
report_unknown(PplRel *in, const PplSyntax *name)
{
	const char *hyphen = strchr(name->text, '-');
	bool subtraction = hyphen && ppl_lookup_field(in, pnstrdup(name->text, hyphen - name->text));
	List *names = NIL;

	foreach_ptr(PplField, field, ppl_visible_fields(in))
		names = lappend(names, unconstify(char *, field->name));
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_COLUMN), errmsg("field \"%s\" does not exist", name->text),
			subtraction ? errhint("A name may hold hyphens. To subtract, put spaces around the minus sign.")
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

/* The field for a command that needs a time and was not told which. */
PplField *
ppl_time_field(PplRel *in, int location)
{
	return ppl_bind_field(in, ppl_syntax(PPL_SYNTAX_NAME, "@timestamp", location));
}

/* Each "*" matches as much as it can, and what it matched is added to "captures" if that is given. */
bool
ppl_match_pattern(const char *pattern, const char *name, List **captures)
{
	const char *star = strchr(pattern, '*');
	const char *end = name + strlen(name);
	const char *stop = pattern + strlen(pattern);
	const char *capture_end = NULL;

	if (star == NULL)
		return strcmp(pattern, name) == 0;
	if (strncmp(pattern, name, star - pattern) != 0)
		return false;
	name += star - pattern;

	/* From the right, put each literal part as late as it goes; the last is anchored. */
	while (stop > star)
	{
		const char *part = stop;

		while (part[-1] != '*')
			part--;
		for (end -= stop - part; end >= name && memcmp(end, part, stop - part) != 0; end--)
			if (capture_end == NULL)
				return false;
		if (end < name)
			return false;
		if (captures != NULL && capture_end != NULL)
			*captures = lcons(pnstrdup(end + (stop - part), capture_end - end - (stop - part)), *captures);
		capture_end = end;
		stop = part - 1;
	}
	if (captures != NULL)
		*captures = lcons(pnstrdup(name, end - name), *captures);
	return true;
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
