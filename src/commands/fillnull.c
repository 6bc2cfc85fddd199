/*
 * fillnull.c
 *	  The fillnull command.
 */
#include "postgres.h"

#include "plan/bind.h"

/* field "=" value */
static PplSyntax *
parse_filling(PplParser *p)
{
	PplSyntax *field = ppl_parse_name(p);

	ppl_expect(p, "=");
	ppl_add(field, "value", ppl_parse_value(p));
	return field;
}

/* fillnull ("using" filling {"," filling} | "with" value ["in" fields] | ["value" "=" value] [fields]) */
static void
parse_fillnull(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"value", ppl_parse_value}, {NULL}};

	if (ppl_accept(p, "using"))
	{
		ppl_parse_list(p, command, "field", parse_filling);
		return;
	}
	if (ppl_accept(p, "with"))
	{
		ppl_add(command, "value", ppl_parse_value(p));
		if (!ppl_accept(p, "in"))
			return;
	}
	else
	{
		ppl_parse_options(p, command, options);
		if (ppl_at_command_end(p))
			return;
	}
	ppl_parse_loose_list(p, command, "field", ppl_parse_name, NULL);
}

/* A string does not fill a number, nor a number a string.  A time or an address can only be written as a string. */
static bool
can_fill(PplType field, PplType value)
{
	if (field.kind == PPL_NULL || value.kind == PPL_NULL || field.kind == PPL_VARIANT || value.kind == PPL_VARIANT)
		return true;
	if (value.kind == PPL_STRING && (ppl_is_temporal(field) || field.kind == PPL_IP))
		return true;
	return field.kind == value.kind || (ppl_is_number(field) && ppl_is_number(value));
}

/* With no value, as in Splunk, whatever can hold a zero gets one. */
static PplRel *
fill_field(PplRel *rel, PplRel *in, const PplField *field, const PplSyntax *syntax)
{
	PplType type = field->value->type;
	PplExpr *value = syntax ? ppl_bind(in, syntax) : type.kind == PPL_STRING ? ppl_string("0") : ppl_int(0);

	if (can_fill(type, value->type))
		return ppl_replace_field(rel, field->name,
								 ppl_call(PPL_SCALAR, "ifnull", list_make2(field->value, value), value->location));
	if (syntax != NULL)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("cannot fill %s field \"%s\" with a value of type %s", ppl_type_name(type), field->name,
					   ppl_type_name(value->type)),
				errhint("List the fields to fill, as in fillnull with 0 in a, b."), ppl_errposition(syntax->location));
	return rel;
}

static PplRel *
lower_fillnull(PplRel *in, const PplSyntax *command)
{
	const PplSyntax *value = ppl_child(command, "value");
	List *names = ppl_children(command, "field");
	List *seen = NIL;
	PplRel *rel = in;

	foreach_ptr(PplField, field, names ? NIL : ppl_visible_fields(in))
		rel = fill_field(rel, in, field, value);
	foreach_ptr(PplSyntax, name, names)
	{
		PplField *field = ppl_bind_field(in, name);

		if (ppl_field_named(seen, field->name))
			ppl_error(ERRCODE_DUPLICATE_COLUMN, name->location, "field \"%s\" is listed twice", field->name);
		seen = lappend(seen, field);
		rel = fill_field(rel, in, field, value ? value : ppl_child(name, "value"));
	}
	return rel;
}

const PplCommandDef ppl_fillnull_commands[] = {
	{"fillnull", "with value [in field, ...] | using field=value, ... | [value=value] [field ...]", parse_fillnull,
	 lower_fillnull,
	 "Replaces nulls in the listed fields, or in all. With no value, numbers and strings get a zero; that form is "
	 "not in OpenSearch.",
	 "source=logs | fillnull with 0 in bytes | where status = 404 | fields url, bytes"},
	{NULL}};
