/*
 * filter.c
 *	  Commands that keep some of the rows.
 */
#include "postgres.h"

#include "commands/frame.h"
#include "functions/aggregate.h"
#include "functions/array.h"
#include "plan/bind.h"

/* where expression */
static void
parse_where(PplParser *p, PplSyntax *command)
{
	ppl_add(command, "condition", ppl_parse_expression(p));
}

static PplRel *
lower_where(PplRel *in, const PplSyntax *command)
{
	return ppl_filter(in, ppl_bind_condition(in, ppl_child(command, "condition")));
}

/* head [["limit" "="] count] ["from" offset] */
static void
parse_head(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"limit", ppl_parse_count}, {NULL}};

	if (!ppl_add(command, "limit", ppl_accept_count(p)))
		ppl_parse_options(p, command, options);
	if (ppl_accept(p, "from"))
		ppl_add(command, "from", ppl_parse_count(p));
}

static PplRel *
lower_head(PplRel *in, const PplSyntax *command)
{
	return ppl_limit(in, ppl_child_int(command, "limit", 10), ppl_child_int(command, "from", 0));
}

/* dedup [count] field {[","] field} {option} */
static void
parse_dedup(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"keepempty", ppl_parse_boolean}, {"consecutive", ppl_parse_boolean}, {NULL}};

	ppl_add(command, "count", ppl_accept_count(p));
	ppl_parse_loose_list(p, command, "field", ppl_parse_name, NULL);
	ppl_parse_options(p, command, options);
}

/* Is the row among the first of a run with equal keys?  Runs are found in each partition by itself. */
static PplExpr *
starts_run(PplRel **rel, List *keys, int64 count, List *partition)
{
	PplWindow window = {partition, NIL, PPL_FIRST_ROW, 0};
	PplExpr *same = NULL;
	PplExpr *first;

	foreach_ptr(PplExpr, field, keys)
	{
		PplExpr *key = ppl_groupable(field);
		PplExpr *before = ppl_window_aggregate(rel, "before", ppl_sql(key->type, "lag($1) OVER ()", key), window);

		/* Arrays are compared whole. */
		same = ppl_and(same,
					   ppl_may_be_array(key->type) ? ppl_test("$1 = $2", key, before) : ppl_compare("=", key, before));
	}
	first = ppl_test("$1 IS NOT TRUE", same);
	if (count == 1)
		return first;
	window.from = 1 - count;
	first = ppl_window_aggregate(rel, "runs", ppl_sql(ppl_type(PPL_BIGINT), PPL_AGG_COUNT_IF, first), window);
	return ppl_compare(">", first, ppl_int(0));
}

static PplRel *
lower_dedup(PplRel *in, const PplSyntax *command)
{
	List *keys = ppl_field_values(ppl_bind_fields(in, ppl_children(command, "field")));
	int64 count = ppl_child_int(command, "count", 1);
	bool keepempty = ppl_child_bool(command, "keepempty", false);
	PplExpr *present = ppl_all_present(keys);
	PplExpr *early;

	if (count == 0)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, ppl_child(command, "count")->location,
				  "dedup must keep at least one row of each key");
	if (!keepempty)
		in = ppl_filter(in, present);
	if (ppl_child_bool(command, "consecutive", false))
		early = starts_run(&in, keys, count, keepempty ? list_make1(present) : NIL);
	else
		early = ppl_compare("<=", ppl_rank(&in, keys), ppl_int(count));
	return ppl_filter(in, keepempty ? ppl_or(ppl_not(present), early) : early);
}

const PplCommandDef ppl_filter_commands[] = {
	{"where", "condition", parse_where, lower_where, "Keeps the rows for which the condition is true.",
	 "source=logs | where status >= 500 | fields host, url, status"},
	{"head", "[[limit=]count] [from offset]", parse_head, lower_head, "Keeps the first rows, 10 by default.",
	 "source=logs | sort - bytes | head 2 | fields url, bytes"},
	{"dedup", "[count] field, ... [keepempty=bool] [consecutive=bool]", parse_dedup, lower_dedup,
	 "Keeps the first rows of each key, one by default. Rows with a null key are dropped unless keepempty is true; "
	 "consecutive=true removes only repeats that follow each other.",
	 "source=logs | sort - @timestamp | dedup host | fields host, url"},
	{NULL}};
