/*
 * frame.c
 *	  Aggregates over windows.
 *
 * PostgreSQL takes neither DISTINCT nor an ordered-set aggregate over a window,
 * and over a sliding one its time can grow with the window's length.  This puts
 * other things in their place.  Where a few sorts can do the work they are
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

/* $1 to $3 describe the window, as runtime/slide.h says; the aggregate's arguments follow. */
#define MOVING(name, args) "ppl.moving_" name "($1, " args ", $2, $3) OVER ()"

static const Substitute moving[] = {
	{PPL_AGG_SUM, MOVING("sum", "$4")},
	{PPL_AGG_AVG, MOVING("avg", "$4")},
	{PPL_AGG_WEIGHTED_AVG, MOVING("weighted_avg", "$4")},
	{PPL_AGG_VAR_SAMP, MOVING("var_samp", "$4")},
	{PPL_AGG_VAR_POP, MOVING("var_pop", "$4")},
	{PPL_AGG_STDDEV_SAMP, "sqrt(" MOVING("var_samp", "$4") ")"},
	{PPL_AGG_STDDEV_POP, "sqrt(" MOVING("var_pop", "$4") ")"},
	{PPL_AGG_MIN, MOVING("arg_min", "$4, $4")},
	{PPL_AGG_MAX, MOVING("arg_max", "$4, $4")},
	{PPL_AGG_ANY_MIN, MOVING("arg_min", "$4, $4")},
	{PPL_AGG_ANY_MAX, MOVING("arg_max", "$4, $4")},
	{PPL_AGG_RANGE, MOVING("arg_max", "$4, $4") " - " MOVING("arg_min", "$4, $4")},
	{PPL_AGG_ARG_MIN, MOVING("arg_min", "$4, $5")},
	{PPL_AGG_ARG_MAX, MOVING("arg_max", "$4, $5")},
	{PPL_AGG_FIRST, MOVING("first", "$4")},
	{PPL_AGG_LAST, MOVING("last", "$4")},
	{PPL_AGG_TAKE, MOVING("take", "$4, $5")},
	{PPL_AGG_PERCENTILE, MOVING("percentile", "$4, $5")},
	{PPL_AGG_MODE, MOVING("mode", "$4")},
	{PPL_AGG_VALUES, MOVING("values", "$4")},
};

static bool
slides(PplWindow window)
{
	return window.from != PPL_FIRST_ROW;
}

static PplExpr *
length_of(PplWindow window)
{
	return slides(window) ? ppl_int(window.to - window.from + 1) : ppl_null(ppl_type(PPL_BIGINT));
}

/* The column in which the length of a window "by_value" is measured. */
static PplExpr *
measure_of(PplWindow window)
{
	return ((PplSortKey *) linitial(window.order))->value;
}

/* The rows up to the window's end. */
static PplWindow
through(PplWindow window)
{
	window.from = PPL_FIRST_ROW;
	return window;
}

/* The rows before the window's start. */
static PplWindow
before(PplWindow window)
{
	window.to = window.from - 1;
	return through(window);
}

/* An aggregate with no moving form is left to PostgreSQL. */
static PplExpr *
moving_aggregate(PplRel **rel, const char *name, PplExpr *call, PplWindow window)
{
	PplExpr *place = window.by_value ? measure_of(window) : ppl_null(ppl_type(PPL_BIGINT));
	List *args = list_concat(list_make3(place, length_of(window), ppl_bool(window.to == 0)), call->args);

	for (int i = 0; i < lengthof(moving); i++)
		if (ppl_aggregate_is(call, moving[i].aggregate))
			return ppl_window(rel, name, ppl_sql_list(call->type, moving[i].substitute, args),
							  (PplWindow){window.partition, window.order, PPL_FIRST_ROW, 0});
	return ppl_window(rel, name, call, window);
}

/* An exact total over a sliding window is the difference of two running ones. */
static PplExpr *
total_between(PplRel **rel, PplExpr *entered, PplExpr *left, PplWindow window)
{
	entered = ppl_window(rel, "entered", entered, through(window));
	left = ppl_window(rel, "left", left, before(window));
	return ppl_sql(entered->type, "$1 - coalesce($2, 0)", entered, left);
}

/* The running totals need not fit a bigint, and a decimal that is not finite would stay in them. */
static PplExpr *
sliding_exact_sum(PplRel **rel, PplExpr *call, PplWindow window)
{
	PplExpr *value = linitial(call->args);
	PplExpr *sum = ppl_sql(ppl_type(PPL_DECIMAL), PPL_AGG_SUM, value);
	PplExpr *count = ppl_sql(ppl_type(PPL_BIGINT), PPL_AGG_COUNT, value);
	PplExpr *finite = ppl_test("abs($1) < 'Infinity'", value);
	PplExpr *rest;

	count = total_between(rel, count, count, window);
	if (ppl_is_integer(value->type))
		return ppl_sql(call->type, "CASE WHEN $1 > 0 THEN $2 END", count, total_between(rel, sum, sum, window));
	sum = ppl_only_where(sum, finite);
	sum = total_between(rel, sum, sum, window);
	rest = ppl_sql(ppl_type(PPL_DOUBLE), PPL_AGG_SUM,
				   ppl_if(ppl_not(finite), ppl_cast(value, ppl_type(PPL_DOUBLE)), NULL));
	rest = moving_aggregate(rel, "infinite", rest, window);
	return ppl_sql(call->type, "CASE WHEN $1 > 0 THEN coalesce($3::numeric, $2) END", count, sum, rest);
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
count_where(PplExpr *value, PplExpr *condition)
{
	return ppl_only_where(ppl_sql(ppl_type(PPL_BIGINT), PPL_AGG_COUNT, value), condition);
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
	PplExpr *length = length_of(window);
	PplExpr *place = window.by_value ? measure_of(window) : row_number(rel, through(window));
	PplExpr *begins;
	PplExpr *ends;

	begins = ppl_window(rel, "begins", ppl_test("($1 - lag($1) OVER () <= $2) IS NOT TRUE", place, length), equals);
	ends = ppl_window(rel, "ends", ppl_test("(lead($1) OVER () - $1 <= $2) IS NOT TRUE", place, length), equals);
	return total_between(rel, count_where(value, begins), count_where(value, ends), window);
}

static PplExpr *
window_distinct(PplRel **rel, PplExpr *value, PplWindow window)
{
	PplExpr *first;

	if (slides(window))
		return sliding_distinct(rel, value, window);
	first = ppl_test("$1 = 1", row_number(rel, among_equals(window, value)));
	return ppl_window(rel, "distinct", count_where(value, first), window);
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
	return ppl_window(rel, "mode", ppl_sql(value->type, PPL_AGG_ARG_MAX, value, count), window);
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

static PplExpr *
over_partition(PplRel **rel, const char *name, PplExpr *call, PplWindow window)
{
	if (ppl_aggregate_is(call, PPL_AGG_PERCENTILE))
		return partition_percentile(rel, linitial(call->args), lsecond(call->args), window);
	if (ppl_aggregate_is(call, PPL_AGG_MODE))
		return partition_mode(rel, linitial(call->args), window);
	if (ppl_aggregate_is(call, PPL_AGG_VALUES))
		call = ppl_sql_list(call->type, "ppl.distinct_values($1) OVER ()", call->args);
	return ppl_window(rel, name, call, window);
}

static PplExpr *
over_rows_so_far(PplRel **rel, const char *name, PplExpr *call, PplWindow window)
{
	if (ppl_aggregate_is(call, PPL_AGG_PERCENTILE) || ppl_aggregate_is(call, PPL_AGG_MODE) ||
		ppl_aggregate_is(call, PPL_AGG_VALUES))
		return moving_aggregate(rel, name, call, window);
	return ppl_window(rel, name, call, window);
}

static PplExpr *
over_last_rows(PplRel **rel, const char *name, PplExpr *call, PplWindow window)
{
	if (ppl_aggregate_counts(call))
		return total_between(rel, call, call, window);
	if (ppl_aggregate_is(call, PPL_AGG_SUM) && ((PplExpr *) linitial(call->args))->type.kind != PPL_DOUBLE)
		return sliding_exact_sum(rel, call, window);
	return moving_aggregate(rel, name, call, window);
}

PplExpr *
ppl_window_aggregate(PplRel **rel, const char *name, PplExpr *call, PplWindow window)
{
	bool whole = window.to == PPL_LAST_ROW;

	if (call != ppl_aggregate_core(call))
		return ppl_replace_core(call, ppl_window_aggregate(rel, name, ppl_aggregate_core(call), window));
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
	if (whole)
		return over_partition(rel, name, call, window);
	return slides(window) ? over_last_rows(rel, name, call, window) : over_rows_so_far(rel, name, call, window);
}
