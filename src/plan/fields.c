/*
 * fields.c
 *	  The builder's steps that change which fields a relation has.
 */
#include "postgres.h"

#include "plan/rel.h"

PplField *
ppl_field(const char *name, PplExpr *value)
{
	PplField *field = palloc0(sizeof(PplField));

	field->name = name;
	field->value = value;
	return field;
}

PplField *
ppl_copy_field(const PplField *field)
{
	PplField *copy = palloc(sizeof(PplField));

	*copy = *field;
	return copy;
}

/* The field with exactly this name, a visible one for preference, or NULL. */
PplField *
ppl_field_named(List *fields, const char *name)
{
	PplField *hidden = NULL;

	foreach_ptr(PplField, field, fields)
	{
		if (strcmp(field->name, name) != 0)
			continue;
		if (!field->hidden)
			return field;
		hidden = hidden ? hidden : field;
	}
	return hidden;
}

PplField *
ppl_first_field(const PplRel *rel)
{
	return linitial(rel->fields);
}

PplField *
ppl_last_field(const PplRel *rel)
{
	return llast(rel->fields);
}

List *
ppl_visible_fields(const PplRel *rel)
{
	List *visible = NIL;

	foreach_ptr(PplField, field, rel->fields)
		if (!field->hidden)
			visible = lappend(visible, field);
	return visible;
}

List *
ppl_field_values(List *fields)
{
	List *values = NIL;

	foreach_ptr(PplField, field, fields)
		values = lappend(values, field->value);
	return values;
}

/* Exactly these fields.  Their values may be any expressions over the input. */
PplRel *
ppl_project(PplRel *in, List *fields)
{
	PplRel *rel = ppl_copy_rel(in);
	List *projected = NIL;

	foreach_ptr(PplField, field, fields)
	{
		PplField *own = ppl_copy_field(field);

		own->value = ppl_compute(&rel, field->name, field->value);
		projected = lappend(projected, own);
	}
	rel->fields = projected;
	return rel;
}

PplRel *
ppl_drop_field(PplRel *in, const char *name)
{
	PplRel *rel = ppl_copy_rel(in);

	rel->fields = NIL;
	foreach_ptr(PplField, field, in->fields)
		if (strcmp(field->name, name) != 0)
			rel->fields = lappend(rel->fields, field);
	return rel;
}

/* As eval does: the field goes last, in place of any other with its name. */
PplRel *
ppl_set_field(PplRel *in, const char *name, PplExpr *value)
{
	PplExpr *column = ppl_compute(&in, name, value);
	PplRel *rel = ppl_drop_field(in, name);
	const PplField *old = ppl_field_named(in->fields, name);
	PplField *field = ppl_field(name, column);

	field->assigned = true;
	/* What a comment says of a column holds for what replaces it. */
	if (old != NULL)
	{
		field->table = old->table;
		field->column = old->column;
	}
	rel->fields = lappend(rel->fields, field);
	return rel;
}

/* As ppl_set_field(), but a field that exists keeps its place and its qualifier. */
PplRel *
ppl_replace_field(PplRel *in, const char *name, PplExpr *value)
{
	PplField *old = ppl_field_named(in->fields, name);
	PplField *new;
	PplRel *rel;

	if (old == NULL || old->hidden)
		return ppl_set_field(in, name, value);
	new = ppl_copy_field(old);
	new->value = ppl_compute(&in, name, value);
	rel = ppl_copy_rel(in);
	rel->fields = NIL;
	foreach_ptr(PplField, field, in->fields)
		rel->fields = lappend(rel->fields, field == old ? new : field);
	return rel;
}

/* Let every field be named as "qualifier.field". */
PplRel *
ppl_qualify(PplRel *in, const char *qualifier)
{
	PplRel *rel = ppl_copy_rel(in);

	rel->fields = NIL;
	foreach_ptr(PplField, field, in->fields)
	{
		PplField *own = ppl_copy_field(field);

		if (own->qualifier != NULL)
			own->former_qualifiers = lcons(unconstify(char *, own->qualifier), list_copy(own->former_qualifiers));
		own->qualifier = qualifier;
		rel->fields = lappend(rel->fields, own);
	}
	return rel;
}
