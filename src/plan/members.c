/*
 * members.c
 *	  The builder's steps that make fields of an object's members.
 *
 * A composite's members are in the catalog.  Those of JSON are found by a probe.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "plan/bind.h"
#include "plan/probe.h"
#include "plan/shape.h"

#define NO_PROBE_HINT "Name the members that you need, as in fields object.member."

static bool
holds_objects(PplType type)
{
	return ppl_holds_json(type) || ppl_member_names(type) != NIL;
}

/* As fields named by their paths after "prefix".  A JSON member of a composite is not entered. */
static List *
declared_members(PplExpr *value, const char *prefix, const char *pattern)
{
	List *fields = NIL;

	check_stack_depth();
	foreach_ptr(char, name, ppl_member_names(value->type))
	{
		PplField *member = ppl_field(psprintf("%s%s", prefix, name), ppl_path(value, name));

		if (pattern == NULL || ppl_match_pattern(pattern, member->name, NULL))
			fields = lappend(fields, member);
		if (pattern != NULL)
			fields = list_concat(fields, declared_members(member->value, psprintf("%s.", member->name), pattern));
	}
	return fields;
}

/* The value's own members or, given a pattern, those at any depth whose paths match; as fields named by path. */
List *
ppl_members(PplRel **rel, PplExpr *value, const char *pattern, const PplSyntax *command)
{
	PplExpr *paths;
	List *fields = NIL;

	if (!ppl_holds_json(value->type))
		return declared_members(value, "", pattern);
	paths = ppl_sql(ppl_type(PPL_ARRAY), pattern ? "ppl.path_names($1, $2)" : "ppl.path_names($1)",
					ppl_cast(value, ppl_type(PPL_STRUCT)), pattern ? ppl_string(pattern) : NULL);
	foreach_ptr(char, path, ppl_probe(rel, paths, NULL, command, NO_PROBE_HINT))
		fields = lappend(fields, ppl_field(path, ppl_path(value, path)));
	return fields;
}

/* The rest of a name or pattern that starts with the field's name and a dot, or NULL. */
static const char *
path_into(const PplField *field, const char *name)
{
	size_t length = strlen(field->name);

	if (field->hidden || strncmp(name, field->name, length) != 0 || name[length] != '.')
		return NULL;
	return holds_objects(field->value->type) ? name + length + 1 : NULL;
}

static List *
prefixed(List *fields, const char *prefix)
{
	foreach_ptr(PplField, field, fields)
		field->name = psprintf("%s.%s", prefix, field->name);
	return fields;
}

/* As ppl_bind_pattern(), but a pattern such as object.* also matches the members of the object that it names. */
List *
ppl_bind_member_pattern(PplRel **rel, const PplSyntax *pattern, const PplSyntax *command)
{
	List *fields = ppl_bind_pattern(*rel, pattern);
	const char *star = strchr(pattern->text, '*');
	bool named = fields != NIL;

	foreach_ptr(PplField, field, star ? (*rel)->fields : NIL)
	{
		const char *rest = path_into(field, pattern->text);

		if (rest != NULL)
			fields = list_concat(fields, prefixed(ppl_members(rel, field->value, rest, command), field->name));
		named |= rest != NULL;
	}
	foreach_ptr(PplField, record, star && !named ? ppl_records(*rel) : NIL)
		fields = list_concat(fields, ppl_members(rel, record->value, pattern->text, command));
	return fields;
}

/* Take what a name or pattern matches out of the objects that hold it, which become JSON.  NULL if none does. */
PplRel *
ppl_drop_members(PplRel *in, const char *pattern, bool in_records)
{
	List *records = in_records ? ppl_records(in) : NIL;
	PplRel *rel = in;

	foreach_ptr(PplField, field, in->fields)
	{
		const char *rest = path_into(field, pattern);

		rest = rest == NULL && list_member_ptr(records, field) ? pattern : rest;
		if (rest != NULL)
			rel = ppl_replace_field(rel, field->name, ppl_without_path(field->value, rest));
	}
	return rel == in ? NULL : rel;
}

/* The field, less the members that have been given other values.  A composite has to be taken apart for that. */
static List *
without_assigned(PplField *field, List *assigned)
{
	List *parts = NIL;

	check_stack_depth();
	foreach_ptr(PplField, other, assigned)
	{
		const char *rest = path_into(field, other->name);

		if (rest == NULL || ppl_path(field->value, rest) == NULL)
			continue;
		if (field->value->type.kind != PPL_STRUCT || ppl_is_json(field->value->type))
		{
			field = ppl_field(field->name, ppl_without_path(field->value, rest));
			continue;
		}
		foreach_ptr(PplField, member, prefixed(declared_members(field->value, "", NULL), field->name))
			if (ppl_field_named(assigned, member->name) == NULL)
				parts = list_concat(parts, without_assigned(member, assigned));
		return parts;
	}
	return list_make1(field);
}

/*
 * The visible fields as the client is to see them.  After "eval object.member = ...",
 * a table's object does not show the old value, unless the query asked for the object.
 */
List *
ppl_output_fields(const PplRel *rel)
{
	List *assigned = NIL;
	List *fields = NIL;

	foreach_ptr(PplField, field, rel->fields)
		if (field->assigned && !field->hidden && strchr(field->name, '.'))
			assigned = lappend(assigned, field);
	foreach_ptr(PplField, field, ppl_visible_fields(rel))
		fields = assigned && field->table && !field->listed ? list_concat(fields, without_assigned(field, assigned))
															: lappend(fields, field);
	return fields;
}
