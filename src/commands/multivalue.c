/*
 * multivalue.c
 *	  Commands that turn arrays into rows, and rows into arrays.
 */
#include "postgres.h"

#include "functions/array.h"

static void
parse_field(PplParser *p, PplSyntax *command)
{
	ppl_add(command, "field", ppl_parse_name(p));
}

/* expand field ["as" name] */
static void
parse_expand(PplParser *p, PplSyntax *command)
{
	parse_field(p, command);
	ppl_add(command, "alias", ppl_accept_alias(p));
}

/* mvexpand field ["limit" "=" count] */
static void
parse_mvexpand(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"limit", ppl_parse_count}, {NULL}};

	parse_field(p, command);
	ppl_parse_options(p, command, options);
}

/* Rows in the order of the scan give their members in order unasked.  Any other order needs the position as a key. */
static PplRel *
lower_expand(PplRel *in, const PplSyntax *command)
{
	PplField *field = ppl_bind_field(in, ppl_child(command, "field"));
	PplExpr *array = ppl_as_array(field->value, command->text);
	int64 limit = ppl_child_int(command, "limit", 0);
	bool ordered = in->order != NIL;
	PplExpr *position;
	PplExpr *member;

	if (limit > 0)
		array = ppl_sql(array->type, "ppl.slice($1, 0, LEAST($2, cardinality($1)) - 1)", array, ppl_int(limit));
	if (ordered)
		in = ppl_numbered(in);
	member = ppl_expand_array(&in, array, ordered ? &position : NULL);
	if (ordered)
	{
		in->order = lappend(list_copy(in->order), ppl_sort_key(position, false));
		in->order_is_total = true;
	}
	return ppl_set_field(ppl_drop_field(in, field->name), ppl_child_text(command, "alias", field->name), member);
}

static PplRel *
lower_mvexpand(PplRel *in, const PplSyntax *command)
{
	if (ppl_child_int(command, "limit", 1) == 0)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, ppl_child(command, "limit")->location, "limit must be at least 1");
	if (!ppl_may_be_array(ppl_bind_field(in, ppl_child(command, "field"))->value->type))
		return in;
	return lower_expand(in, command);
}

/* mvcombine [delim] field [delim]; as in OpenSearch, the delimiter leaves no trace in an array */
static void
parse_mvcombine(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"delim", ppl_parse_string}, {NULL}};

	ppl_parse_options(p, command, options);
	parse_field(p, command);
	ppl_parse_options(p, command, options);
}

static PplRel *
lower_mvcombine(PplRel *in, const PplSyntax *command)
{
	PplField *target = ppl_bind_field(in, ppl_child(command, "field"));
	PplExpr *value = target->value;
	List *keys = ppl_visible_fields(ppl_drop_field(in, target->name));
	List *aggregates;
	List *fields = NIL;
	PplExpr *first = NULL;
	PplRel *rel;

	if (ppl_may_be_array(value->type))
		value = ppl_cast(value, ppl_type(PPL_VARIANT));
	value = ppl_only_where(ppl_sql(ppl_array_type(value->type), "array_agg($1) OVER ordered", value),
						   ppl_all_present(list_make1(value)));
	aggregates = list_make1(ppl_field(target->name, value));

	/* A group stands where its first row stood. */
	if (keys != NIL)
	{
		first = ppl_row_number(&in, NIL);
		aggregates = lappend(aggregates, ppl_field("position", ppl_sql(first->type, "min($1) OVER ()", first)));
	}
	rel = ppl_aggregate(in, keys, aggregates);
	if (first != NULL)
	{
		rel->order = list_make1(ppl_sort_key(ppl_last_field(rel)->value, false));
		rel->order_is_total = true;
		rel->sorted = in->sorted;
		rel->fields = list_delete_last(rel->fields);
	}

	/* The fields keep their places.  A target that was a path is new, and goes last. */
	foreach_ptr(PplField, field, list_concat_copy(ppl_visible_fields(in), list_make1(target)))
		fields = list_append_unique_ptr(fields, ppl_field_named(rel->fields, field->name));
	return ppl_project(rel, fields);
}

static PplRel *
lower_nomv(PplRel *in, const PplSyntax *command)
{
	PplField *field = ppl_bind_field(in, ppl_child(command, "field"));
	List *args = list_make2(ppl_as_array(field->value, "nomv"), ppl_string("\n"));
	PplExpr *joined = ppl_call(PPL_SCALAR, "mvjoin", args, command->location);

	return ppl_set_field(in, field->name, ppl_sql(joined->type, "COALESCE($1, '')", joined));
}

const PplCommandDef ppl_multivalue_commands[] = {
	{"expand", "field [as name]", parse_expand, lower_expand,
	 "Makes a row for each member of an array, in order. A row whose array is empty or null is dropped.",
	 "source=logs | where status >= 400 | expand tags as tag | fields url, tag"},
	{"mvexpand", "field [limit=count]", parse_mvexpand, lower_mvexpand,
	 "As expand, for at most limit members of each array. A field that is no array is left as it is.",
	 "source=logs | mvexpand tags limit=1 | fields url, tags"},
	{"mvcombine", "field [delim=string]", parse_mvcombine, lower_mvcombine,
	 "Merges rows that are equal in every other field, and collects the field's values, less the nulls, in an array. "
	 "delim is accepted as in OpenSearch, and does not change the array.",
	 "source=hosts | fields datacenter, host | mvcombine host"},
	{"nomv", "field", parse_field, lower_nomv, "Joins the members of an array with newlines.",
	 "source=logs | where status = 500 | nomv tags | fields url, tags"},
	{NULL}};
