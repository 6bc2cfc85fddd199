/*
 * frame.c
 *	  Aggregates over windows.
 *
 * PostgreSQL takes neither DISTINCT nor an ordered-set aggregate over a window,
 * and over a sliding one it computes most aggregates afresh for every row.  This
 * puts others in their place.  Where a few sorts can do the work they are
 * preferred, since they spill to disk.
 */
#include "postgres.h"

#include "commands/frame.h"
#include "functions/aggregate.h"

typedef struct Substitute
{
	const char *aggregate;
	const char *substitute;
} Substitute;

/* These can take a row out again. */
static const Substitute sliding[] = {{PPL_AGG_AVG, "ppl.moving_avg($1) OVER ()"},
									 {PPL_AGG_VAR_SAMP, "ppl.moving_var_samp($1) OVER ()"},
									 {PPL_AGG_VAR_POP, "ppl.moving_var_pop($1) OVER ()"},
									 {PPL_AGG_STDDEV_SAMP, "sqrt(ppl.moving_var_samp($1) OVER ())"},
									 {PPL_AGG_STDDEV_POP, "sqrt(ppl.moving_var_pop($1) OVER ())"},
									 {PPL_AGG_MIN, "ppl.arg_min($1, $1) OVER ()"},
									 {PPL_AGG_MAX, "ppl.arg_max($1, $1) OVER ()"},
									 {PPL_AGG_ANY_MIN, "ppl.arg_min($1, $1) OVER ()"},
									 {PPL_AGG_ANY_MAX, "ppl.arg_max($1, $1) OVER ()"},
									 {PPL_AGG_RANGE, "ppl.arg_max($1, $1) OVER () - ppl.arg_min($1, $1) OVER ()"},
									 {NULL}};

/* These keep their values in order as they come and go. */
static const Substitute tallied[] = {{PPL_AGG_PERCENTILE, "ppl.running_percentile($1, $2) OVER ()"},
									 {PPL_AGG_MODE, "ppl.running_mode($1) OVER ()"},
									 {PPL_AGG_VALUES, "ppl.running_values($1) OVER ()"},
									 {NULL}};

static PplExpr *
substitute(PplExpr *call, const Substitute *table)
{
	for (; table->aggregate != NULL; table++)
		if (ppl_aggregate_is(call, table->aggregate))
			return ppl_sql_list(call->type, table->substitute, call->args);
	return call;
}

/* The whole of each group of rows that share a value within the window's partition. */
static PplWindow
among_equals(PplWindow window, PplExpr *value)
{
	return (PplWindow){lappend(list_copy(window.partition), value), window.order, PPL_FIRST_ROW, PPL_LAST_ROW};
}

static PplExpr *
row_number(PplRel **rel, PplWindow window)
{
	window.to = 0;
	return ppl_window(rel, "position", ppl_sql_list(ppl_type(PPL_BIGINT), "row_number() OVER ()", NIL), window);
}

static PplExpr *
count_where(PplRel **rel, PplExpr *value, PplExpr *condition, PplWindow window)
{
	PplExpr *count = ppl_only_where(ppl_sql(ppl_type(PPL_BIGINT), PPL_AGG_COUNT, value), condition);

	return ppl_window(rel, "distinct", count, window);
}

/*
 * Equal values that come within a window's length of each other form a chain,
 * and a window holds a value just if it meets one of its chains.  So the answer
 * is the chains that have begun, less those that ended before the window.
 */
static PplExpr *
sliding_distinct(PplRel **rel, PplExpr *value, PplWindow window)
{
	PplWindow equals = among_equals(window, value);
	PplExpr *length = ppl_int(window.to - window.from + 1);
	PplWindow so_far = window;
	PplWindow before = window;
	PplExpr *place;
	PplExpr *begins;
	PplExpr *ends;

	so_far.from = before.from = PPL_FIRST_ROW;
	before.to = window.from - 1;
	place = window.by_value ? ((PplSortKey *) linitial(window.order))->value
							: row_number(rel, (PplWindow){window.partition, window.order, PPL_FIRST_ROW});
	begins = ppl_window(rel, "begins", ppl_test("($1 - lag($1) OVER () <= $2) IS NOT TRUE", place, length), equals);
	ends = ppl_window(rel, "ends", ppl_test("(lead($1) OVER () - $1 <= $2) IS NOT TRUE", place, length), equals);
	begins = count_where(rel, value, begins, so_far);
	return ppl_sql(begins->type, "$1 - $2", begins, count_where(rel, value, ends, before));
}

static PplExpr *
window_distinct(PplRel **rel, PplExpr *value, PplWindow window)
{
	if (window.from != PPL_FIRST_ROW)
		return sliding_distinct(rel, value, window);
	return count_where(rel, value, ppl_test("$1 = 1", row_number(rel, among_equals(window, value))), window);
}

/* Nulls come first, so the values are numbered by counting them. */
static PplExpr *
partition_percentile(PplRel **rel, PplExpr *value, PplExpr *percent, PplWindow window)
{
	PplExpr *count = ppl_sql(ppl_type(PPL_BIGINT), PPL_AGG_COUNT, value);
	PplWindow so_far = {window.partition, list_make1(ppl_sort_key(value, false)), PPL_FIRST_ROW, 0};
	PplExpr *place = ppl_window(rel, "position", count, so_far);
	PplExpr *chosen;

	chosen = ppl_test("$1 = ppl.percentile_position($2, $3)", place, percent, ppl_window(rel, "count", count, window));
	return ppl_window(rel, "percentile", ppl_only_where(ppl_sql(value->type, PPL_AGG_MAX, value), chosen), window);
}

static PplExpr *
partition_mode(PplRel **rel, PplExpr *value, PplWindow window)
{
	PplExpr *count = ppl_sql(ppl_type(PPL_BIGINT), PPL_AGG_COUNT, value);

	count = ppl_window(rel, "count", count, among_equals(window, value));
	window.order = list_make1(ppl_sort_key(value, false));
	return ppl_window(rel, "mode", ppl_sql(value->type, "ppl.arg_max($1, $2) OVER ()", value, count), window);
}

/* An argument that is volatile or holds a subquery would be computed again as its row leaves the window. */
static PplExpr *
settle_arguments(PplRel **rel, PplExpr *call)
{
	List *args = NIL;

	foreach_ptr(PplExpr, arg, call->args)
		args = lappend(args, arg->flags != 0 ? ppl_compute(rel, "value", arg) : arg);
	return ppl_located(ppl_sql_list(call->type, call->text, args), call->location);
}

PplExpr *
ppl_window_aggregate(PplRel **rel, const char *name, PplExpr *call, PplWindow window)
{
	bool whole = window.to == PPL_LAST_ROW;

	call = settle_arguments(rel, call);
	if (window.order == NIL && (!whole || (call->flags & PPL_NEEDS_ORDER)))
	{
		/* Windows must agree on the order of ties.  The scan's order has none, as long as nothing sorts. */
		if ((*rel)->order != NIL || window.partition != NIL || ppl_aggregate_is(call, PPL_AGG_DISTINCT))
			*rel = ppl_numbered(*rel);
		window.order = (*rel)->order;
	}
	if (ppl_aggregate_is(call, PPL_AGG_DISTINCT))
		return window_distinct(rel, linitial(call->args), window);
	if (whole && ppl_aggregate_is(call, PPL_AGG_PERCENTILE))
		return partition_percentile(rel, linitial(call->args), lsecond(call->args), window);
	if (whole && ppl_aggregate_is(call, PPL_AGG_MODE))
		return partition_mode(rel, linitial(call->args), window);

	if (window.from != PPL_FIRST_ROW && ppl_aggregate_is(call, PPL_AGG_SUM) && call->type.kind == PPL_DOUBLE)
		call = ppl_sql_list(call->type, "ppl.moving_sum($1) OVER ()", call->args);
	else if (window.from != PPL_FIRST_ROW)
		call = substitute(call, sliding);
	return ppl_window(rel, name, substitute(call, tallied), window);
}
