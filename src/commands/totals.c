/*
 * totals.c
 *	  Commands that lay rows out as a report: addtotals, addcoltotals and transpose.
 */
#include "postgres.h"

#include "access/htup_details.h"

#include "functions/aggregate.h"

/* {option} {field [","]} {option} */
static void
parse_fields_and_options(PplParser *p, PplSyntax *command, const PplOption *options)
{
	ppl_parse_options(p, command, options);
	if (!ppl_at_command_end(p))
		ppl_parse_loose_list(p, command, "field", ppl_parse_pattern, NULL);
	ppl_parse_options(p, command, options);
}

static void
parse_addtotals(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"row", ppl_parse_boolean},  {"fieldname", ppl_parse_label},
										{"col", ppl_parse_boolean},  {"labelfield", ppl_parse_label},
										{"label", ppl_parse_string}, {NULL}};

	parse_fields_and_options(p, command, options);
}

static void
parse_addcoltotals(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"labelfield", ppl_parse_label}, {"label", ppl_parse_string}, {NULL}};

	parse_fields_and_options(p, command, options);
}

/* The numeric fields among those listed, or among all, in the types of their sums.  A listed JSON value is a number. */
static List *
summed_fields(PplRel *in, const PplSyntax *command)
{
	List *patterns = ppl_children(command, "field");
	List *listed = patterns ? NIL : ppl_visible_fields(in);
	List *summed = NIL;

	foreach_ptr(PplSyntax, pattern, patterns)
		listed = list_concat(listed, ppl_bind_pattern(in, pattern));
	foreach_ptr(PplField, field, listed)
	{
		PplType type = field->value->type;

		if ((ppl_is_number(type) || (patterns && type.kind == PPL_VARIANT)) && !ppl_field_named(summed, field->name))
			summed = lappend(summed, ppl_field(field->name, ppl_quantity(field->value)));
	}
	return summed;
}

/* As with "+", a null makes the total null. */
static PplRel *
add_row_totals(PplRel *in, const PplSyntax *command, List *summed)
{
	PplExpr *total = NULL;

	foreach_ptr(PplField, field, summed)
		total = total ? ppl_call(PPL_SCALAR, "+", list_make2(total, field->value), command->location) : field->value;
	return total ? ppl_set_field(in, ppl_child_text(command, "fieldname", "Total"), total) : in;
}

static PplRel *
add_column_totals(PplRel *in, const PplSyntax *command, List *summed)
{
	const char *labelfield = ppl_child_text(command, "labelfield", NULL);
	const PplField *labelled = labelfield ? ppl_lookup_field(in, labelfield) : NULL;
	List *sums = NIL;
	PplRel *shared;
	PplRel *totals;

	foreach_ptr(PplField, field, summed)
		in = ppl_replace_field(in, field->name, field->value);
	shared = ppl_share(in);
	totals = ppl_read(shared);
	foreach_ptr(PplField, field, summed)
	{
		PplExpr *value = ppl_field_named(totals->fields, field->name)->value;

		sums = lappend(sums, ppl_field(field->name, ppl_sql(value->type, PPL_AGG_SUM, value)));
	}
	totals = ppl_aggregate(totals, NIL, sums);
	/* A field of another type has no room for the label. */
	if (labelfield != NULL &&
		(labelled == NULL || labelled->value->type.kind == PPL_STRING || labelled->value->type.kind == PPL_VARIANT))
		totals = ppl_set_field(totals, labelled ? labelled->name : labelfield,
							   ppl_string(ppl_child_text(command, "label", "Total")));
	return ppl_concatenate(list_make2(ppl_read(shared), totals));
}

static PplRel *
lower_addtotals(PplRel *in, const PplSyntax *command)
{
	List *summed = summed_fields(in, command);

	if (ppl_child_bool(command, "row", true))
		in = add_row_totals(in, command, summed);
	if (ppl_child_bool(command, "col", false))
	{
		/* The row totals may have taken a field's place. */
		if (ppl_child_bool(command, "row", true))
			summed = list_delete_ptr(summed, ppl_field_named(summed, ppl_child_text(command, "fieldname", "Total")));
		in = add_column_totals(in, command, summed);
	}
	return in;
}

static PplRel *
lower_addcoltotals(PplRel *in, const PplSyntax *command)
{
	return add_column_totals(in, command, summed_fields(in, command));
}

/* transpose {option} [count] {option} */
static void
parse_transpose(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"column_name", ppl_parse_label}, {NULL}};
	const PplSyntax *count;

	ppl_parse_options(p, command, options);
	count = ppl_add(command, "count", ppl_accept_count(p));
	ppl_parse_options(p, command, options);
	if (count &&
		(ppl_child_int(command, "count", 0) < 1 || ppl_child_int(command, "count", 0) > MaxHeapAttributeNumber - 1))
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, count->location, "transpose takes from 1 to %d rows",
				  MaxHeapAttributeNumber - 1);
}

static PplExpr *
array_of(PplKind kind, List *values)
{
	return ppl_sql_list(ppl_array_type(ppl_type(kind)), "ARRAY[$0]", values);
}

/* A row for each field of each row.  Gives the columns of the field's number, its name and its value as text. */
static List *
unpivot(PplRel **rel)
{
	List *fields = ppl_visible_fields(*rel);
	List *names = NIL;
	List *texts = NIL;

	foreach_ptr(PplField, field, fields)
	{
		names = lappend(names, ppl_string(field->name));
		texts = lappend(texts, ppl_cast(field->value, ppl_type(PPL_STRING)));
	}
	return ppl_expand(rel,
					  list_make3(ppl_sql(ppl_type(PPL_INT), "generate_series(1, $1)", ppl_int(list_length(fields))),
								 ppl_sql(ppl_type(PPL_STRING), "unnest($1)", array_of(PPL_STRING, names)),
								 ppl_sql(ppl_type(PPL_STRING), "unnest($1)", array_of(PPL_STRING, texts))));
}

/* Has the field with this number a value in any row? */
static PplExpr *
ever_present(PplRel *rows, PplExpr *number)
{
	List *counts = NIL;

	foreach_ptr(PplField, field, ppl_visible_fields(rows))
		counts = lappend(counts, ppl_sql(ppl_type(PPL_BIGINT), PPL_AGG_COUNT, field->value));
	rows = ppl_aggregate(rows, NIL, list_make1(ppl_field("counts", array_of(PPL_BIGINT, counts))));
	return ppl_test("($1)[$2] > 0", ppl_subquery("scalar", rows, NIL), number);
}

/* A field that is always null gets no row.  The later rows are read only to settle that. */
static PplRel *
lower_transpose(PplRel *in, const PplSyntax *command)
{
	int64 count = ppl_child_int(command, "count", 5);
	PplRel *shared = ppl_share(in);
	PplRel *rel = ppl_limit(ppl_read(shared), count, 0);
	PplExpr *row = ppl_row_number(&rel, NIL);
	List *members = unpivot(&rel);
	PplExpr *value = lthird(members);
	List *cells = list_make1(ppl_field("seen", ppl_test("count($1) OVER () > 0", value)));
	List *columns;

	for (int i = 1; i <= count; i++)
		cells = lappend(cells, ppl_field(psprintf("row %d", i), ppl_only_where(ppl_sql(value->type, PPL_AGG_MAX, value),
																			   ppl_compare("=", row, ppl_int(i)))));
	rel = ppl_aggregate(rel,
						list_make2(ppl_field("number", linitial(members)),
								   ppl_field(ppl_child_text(command, "column_name", "column"), lsecond(members))),
						cells);
	columns = ppl_field_values(rel->fields);
	rel = ppl_filter(ppl_order_by_keys(rel, 1, false),
					 ppl_or(lthird(columns), ever_present(ppl_read(shared), linitial(columns))));
	return ppl_project(rel, lcons(lsecond(rel->fields), list_copy_tail(rel->fields, 3)));
}

const PplCommandDef ppl_totals_commands[] = {
	{"addtotals", "[field, ...] [row=bool] [fieldname=name] [col=bool] [labelfield=name] [label=string]",
	 parse_addtotals, lower_addtotals,
	 "Adds a field, Total by default, with the sum of the listed numeric fields, or of all; it is null if any of them "
	 "is. col=true adds a row as addcoltotals does.",
	 "source=logs | stats count(eval(status < 400)) as good, count(eval(status >= 400)) as bad by host | addtotals"},
	{"addcoltotals", "[field, ...] [labelfield=name] [label=string]", parse_addcoltotals, lower_addcoltotals,
	 "Adds a last row with the sum of each listed numeric field, or of each. Its label, Total by default, goes in "
	 "labelfield, which is a string field or a new one.",
	 "source=logs | stats count() as hits by host | addcoltotals labelfield=\"host\""},
	{"transpose", "[count] [column_name=name]", parse_transpose, lower_transpose,
	 "Turns the first rows, 5 by default, into columns of strings. Each field that has any value becomes a row.",
	 "source=hosts | sort host | transpose 2"},
	{NULL}};
