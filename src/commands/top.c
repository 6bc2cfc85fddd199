/*
 * top.c
 *	  The top and rare commands.
 */
#include "postgres.h"

#include "functions/aggregate.h"

/* ("top" | "rare") [count] {option} field {[","] field} ["by" field {[","] field}] {option} */
static void
parse_top(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"limit", ppl_parse_count},
										{"countfield", ppl_parse_label},
										{"showcount", ppl_parse_boolean},
										{"percentfield", ppl_parse_label},
										{"showperc", ppl_parse_boolean},
										{"usenull", ppl_parse_boolean},
										{NULL}};

	ppl_add(command, "limit", ppl_accept_count(p));
	ppl_parse_options(p, command, options);
	ppl_parse_loose_list(p, command, "field", ppl_parse_name, "by");
	ppl_parse_options(p, command, options);
	if (ppl_accept(p, "by"))
		ppl_parse_loose_list(p, command, "by", ppl_parse_name, NULL);
	ppl_parse_options(p, command, options);
}

static List *
add_keys(List *keys, PplRel *in, List *names)
{
	foreach_ptr(PplField, field, ppl_bind_fields(in, names))
		if (ppl_field_named(keys, field->name) == NULL)
			keys = lappend(keys, field);
	return keys;
}

/* The relation with a new last field, whose name an option gives. */
static PplRel *
add_measure(PplRel *rel, const PplSyntax *command, const char *option, const char *otherwise, PplExpr *value)
{
	const char *name = ppl_child_text(command, option, otherwise);

	if (ppl_field_named(rel->fields, name))
		ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
				errmsg("%s would make two fields named \"%s\"", command->text, name),
				errhint("Choose another name with %s=\"...\".", option), ppl_errposition(command->location));
	return ppl_set_field(rel, name, value);
}

static PplRel *
lower_top(PplRel *in, const PplSyntax *command)
{
	List *keys = add_keys(NIL, in, ppl_children(command, "by"));
	int nby = list_length(keys);
	int64 limit = ppl_child_int(command, "limit", 10);
	PplExpr *count = ppl_sql_list(ppl_type(PPL_BIGINT), PPL_AGG_ROWS, NIL);
	PplExpr *total;
	List *groups;
	List *order;
	PplRel *rel;

	keys = add_keys(keys, in, ppl_children(command, "field"));
	if (!ppl_child_bool(command, "usenull", true))
		in = ppl_filter(in, ppl_all_present(ppl_field_values(keys)));
	rel = ppl_aggregate(in, keys, list_make1(ppl_field("count", count)));
	count = ppl_last_field(rel)->value;
	groups = ppl_field_values(list_copy_head(rel->fields, nby));
	order = ppl_order_by_keys(rel, nby, true)->order;

	/* Within a group, by count and then by value. */
	rel = ppl_order_by_keys(rel, list_length(keys), false);
	rel->order = list_copy_tail(rel->order, list_length(order));
	rel = ppl_sort(rel, list_make1(ppl_sort_key(count, strcmp(command->text, "top") == 0)));
	rel->fields = list_copy_head(rel->fields, list_length(keys));
	total = ppl_window(&rel, "total", ppl_sql(ppl_type(PPL_DOUBLE), PPL_AGG_SUM, count),
					   (PplWindow){groups, NIL, PPL_FIRST_ROW, PPL_LAST_ROW});
	if (groups == NIL)
		rel = ppl_limit(rel, limit, 0);
	else
	{
		PplExpr *place = ppl_row_number(&rel, groups);

		rel = ppl_sort(ppl_filter(rel, ppl_compare("<=", place, ppl_int(limit))), order);
	}

	if (ppl_child_bool(command, "showcount", true))
		rel = add_measure(rel, command, "countfield", "count", count);
	if (ppl_child_bool(command, "showperc", ppl_child(command, "percentfield") != NULL))
		rel = add_measure(rel, command, "percentfield", "percent", ppl_sql(total->type, "100 * $1 / $2", count, total));
	return rel;
}

#define TOP_SYNTAX                                                                                                     \
	"[[limit=]count] [countfield=name] [showcount=bool] [percentfield=name] [showperc=bool] [usenull=bool] field, "    \
	"... [by field, ...]"

const PplCommandDef ppl_top_commands[] = {
	{"top", TOP_SYNTAX, parse_top, lower_top,
	 "The most frequent values of the fields in each group, 10 by default, in order of count and then of value. "
	 "usenull=false leaves out rows with a null. showperc and percentfield add each value's share of its group: "
	 "Not in OpenSearch.",
	 "source=logs | top 1 url by host"},
	{"rare", TOP_SYNTAX, parse_top, lower_top, "As top, but the least frequent values.", "source=logs | rare status"},
	{NULL}};
