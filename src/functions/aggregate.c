/*
 * aggregate.c
 *	  The aggregates of stats and its relatives.
 */
#include "postgres.h"

#include "functions/aggregate.h"

/* How many values list() keeps, and take() unless told. */
#define LIST_LENGTH 100
#define TAKE_LENGTH 10

static bool
is_core(const PplExpr *call)
{
	return call->args == NIL || !(((PplExpr *) linitial(call->args))->flags & PPL_HAS_AGGREGATE);
}

PplExpr *
ppl_aggregate_core(PplExpr *call)
{
	while (!is_core(call))
		call = linitial(call->args);
	return call;
}

PplExpr *
ppl_replace_core(PplExpr *call, PplExpr *core)
{
	if (is_core(call))
		return core;
	return ppl_sql_list(call->type, call->text,
						lcons(ppl_replace_core(linitial(call->args), core), list_copy_tail(call->args, 1)));
}

bool
ppl_aggregate_counts(const PplExpr *call)
{
	return ppl_aggregate_is(call, PPL_AGG_ROWS) || ppl_aggregate_is(call, PPL_AGG_COUNT) ||
		   ppl_aggregate_is(call, PPL_AGG_COUNT_IF) || ppl_aggregate_is(call, PPL_AGG_COUNT_SUM) ||
		   ppl_aggregate_is(call, PPL_AGG_DISTINCT);
}

PplExpr *
ppl_zero_if_counts(PplExpr *value, const PplExpr *call)
{
	return ppl_aggregate_counts(call) ? ppl_sql(value->type, "coalesce($1, 0)", value) : value;
}

/* count(eval(condition)) counts the rows where it holds; count(condition) those where it is not null. */
static PplExpr *
bind_count(PplRel *in, const PplSyntax *call)
{
	const PplSyntax *condition = ppl_child(call, "eval");

	if (condition != NULL && list_length(call->children) == 1)
		return ppl_sql(ppl_type(PPL_BIGINT), PPL_AGG_COUNT_IF, ppl_bind_condition(in, condition));
	return ppl_call(PPL_AGGREGATE, call->text, ppl_bind_list(in, call->children), call->location);
}

static PplExpr *
lower_distinct(const PplCall *call)
{
	return ppl_sql(call->result, PPL_AGG_DISTINCT, ppl_groupable(ppl_arg(call, 0)));
}

static bool
has_builtin_extremes(PplType type)
{
	return ppl_is_number(type) || ppl_is_temporal(type) || type.kind == PPL_INTERVAL || type.kind == PPL_IP ||
		   type.kind == PPL_ARRAY || type.oid == TEXTOID || type.oid == VARCHAROID;
}

static PplExpr *
lower_extreme(const PplCall *call)
{
	PplExpr *value = ppl_sortable(ppl_arg(call, 0));
	const char *schema = has_builtin_extremes(value->type) ? "" : "ppl.";

	return ppl_sql(value->type, psprintf("%s%s($1) OVER ()", schema, call->def->name), value);
}

static PplExpr *
lower_mode(const PplCall *call)
{
	PplExpr *value = ppl_sortable(ppl_arg(call, 0));

	return ppl_sql(value->type, PPL_AGG_MODE, value);
}

PplExpr *
ppl_quantity(PplExpr *value)
{
	if (ppl_is_temporal(value->type))
		return ppl_sql(ppl_type(PPL_DOUBLE), "date_part('epoch', $1)", value);
	return ppl_coerce(value, ppl_is_integer(value->type)       ? PPL_BIGINT
							 : value->type.kind == PPL_DECIMAL ? PPL_DECIMAL
															   : PPL_DOUBLE);
}

static PplExpr *
lower_range(const PplCall *call)
{
	PplExpr *value = ppl_quantity(ppl_arg(call, 0));

	return ppl_sql(value->type, PPL_AGG_RANGE, value);
}

static PplExpr *
require_constant(PplExpr *value, const char *what)
{
	if (!ppl_is_invariant(value))
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, value->location, "%s must be a constant", what);
	return value;
}

/* The result is exact, which is as accurate as any compression asks for. */
static PplExpr *
lower_percentile(const PplCall *call)
{
	PplExpr *percent = ppl_arg(call, 1) ? require_constant(ppl_arg(call, 1), "the percentage") : ppl_double(50);
	PplExpr *compression = ppl_arg(call, 2);

	if (ppl_is_constant(percent) && !(strtod(percent->text, NULL) >= 0 && strtod(percent->text, NULL) <= 100))
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, percent->location, "percentage %s is not between 0 and 100",
				  percent->text);
	if (compression != NULL && !(ppl_is_constant(compression) && strtod(compression->text, NULL) > 0))
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, compression->location,
				  "the compression must be a number greater than zero");
	return ppl_sql(call->result, PPL_AGG_PERCENTILE, ppl_arg(call, 0), percent);
}

static PplExpr *
bind_by_time(PplRel *in, const PplSyntax *call)
{
	List *args = ppl_bind_list(in, call->children);

	if (list_length(args) == 1)
		args = lappend(args, ppl_time_field(in, call->location)->value);
	return ppl_call(PPL_AGGREGATE, call->text, args, call->location);
}

/* A time that orders properly as it is stays so: wall-clock time repeats an hour each autumn. */
static PplExpr *
lower_by_time(const PplCall *call)
{
	PplExpr *time = ppl_arg(call, 1);

	if (!ppl_is_temporal(time->type) && !ppl_is_number(time->type))
		time = ppl_coerce(time, PPL_TIMESTAMP);
	return ppl_sql(call->result, call->def->lowering.detail, ppl_arg(call, 0), time);
}

/* Unlike cast(), list() and values() write a boolean in lower case. */
static PplExpr *
as_listed(PplExpr *value)
{
	if (value->type.kind == PPL_BOOLEAN)
		return ppl_sql(ppl_type(PPL_STRING), "$1::text", value);
	return ppl_cast(value, ppl_type(PPL_STRING));
}

/* PostgreSQL has no arrays of arrays, so those are taken as text. */
static PplExpr *
take(PplExpr *value, PplExpr *count)
{
	if (value->type.kind == PPL_ARRAY || value->type.kind == PPL_NULL)
		value = as_listed(value);
	return ppl_sql(ppl_array_type(value->type), PPL_AGG_TAKE, value, count);
}

static PplExpr *
lower_take(const PplCall *call)
{
	return take(ppl_arg(call, 0),
				ppl_arg(call, 1) ? require_constant(ppl_arg(call, 1), "the count") : ppl_int(TAKE_LENGTH));
}

static PplExpr *
lower_list(const PplCall *call)
{
	return take(as_listed(ppl_arg(call, 0)), ppl_int(LIST_LENGTH));
}

static PplExpr *
lower_values(const PplCall *call)
{
	return ppl_sql(call->result, PPL_AGG_VALUES, ppl_sortable(as_listed(ppl_arg(call, 0))));
}

/* The commands that can compute these take them out before they come here. */
static PplExpr *
lower_rate(const PplCall *call)
{
	ppl_error(ERRCODE_SYNTAX_ERROR, call->location, "\"%s\" can be used only in timechart", call->def->name);
}

static PplExpr *
lower_row_number(const PplCall *call)
{
	ppl_error(ERRCODE_SYNTAX_ERROR, call->location, "\"row_number\" can be used only in eventstats and streamstats");
}

int
ppl_rate_unit(const PplSyntax *call)
{
	const PplFunctionDef *def = ppl_find_function(call->text, PPL_AGGREGATE);

	return def != NULL && def->lowering.lower == lower_rate ? atoi(def->lowering.detail) : 0;
}

const PplFunctionDef ppl_aggregate_functions[] = {
	{"count c",
	 "() bigint",
	 {PPL_AGG_ROWS, .bind = bind_count},
	 "Counts the rows, or the values that are not null. count(eval(condition)) counts the rows that meet a condition.",
	 "count(eval(status >= 400))"},
	{"count c", "(value any) bigint", {PPL_AGG_COUNT}},
	{"distinct_count dc distinct_count_approx",
	 "(value any) bigint",
	 {.lower = lower_distinct},
	 "Counts the different values, exactly.",
	 "dc(clientip)"},
	{"sum", "(x integer) bigint", {PPL_AGG_SUM}, "Adds up the values.", "sum(bytes)"},
	{"sum", "(x decimal) decimal", {PPL_AGG_SUM}},
	{"sum", "(x double) double", {PPL_AGG_SUM}},
	{"avg", "(x double) double", {PPL_AGG_AVG}, "The arithmetic mean.", "avg(bytes)"},
	{"min", "(value any) any", {.lower = lower_extreme}, "The smallest value.", "min(url)"},
	{"max", "(value any) any", {.lower = lower_extreme}, "The greatest value.", "max(bytes)"},
	{"range",
	 "(x any) number",
	 {.lower = lower_range},
	 "The greatest value less the smallest; for times, in seconds. Not in OpenSearch.",
	 "range(bytes)"},
	{"var_samp", "(x double) double", {PPL_AGG_VAR_SAMP}, "The variance of a sample.", "var_samp(status)"},
	{"var_pop", "(x double) double", {PPL_AGG_VAR_POP}, "The variance of a population.", "var_pop(status)"},
	{"stddev_samp",
	 "(x double) double",
	 {PPL_AGG_STDDEV_SAMP},
	 "The standard deviation of a sample.",
	 "stddev_samp(bytes)"},
	{"stddev_pop",
	 "(x double) double",
	 {PPL_AGG_STDDEV_POP},
	 "The standard deviation of a population.",
	 "stddev_pop(bytes)"},
	{"stdev",
	 "(x double) double",
	 {PPL_AGG_STDDEV_SAMP},
	 "The same as stddev_samp. Not in OpenSearch.",
	 "stdev(bytes)"},
	{"percentile percentile_approx",
	 "(x number, percent double, compression double?) number",
	 {.lower = lower_percentile},
	 "Of n values in order, the one at index floor(n * percent / 100), counting from 0, or the last. It is exact at any "
	 "compression. p95(x) and perc99.5(x) are short for it.",
	 "percentile(latency, 75)"},
	{"median", "(x number) number", {.lower = lower_percentile}, "The 50th percentile.", "median(latency)"},
	{"mode",
	 "(value any) any",
	 {.lower = lower_mode},
	 "The most frequent value, and of several the smallest. Not in OpenSearch.",
	 "mode(status)"},
	{"first",
	 "(value any) any",
	 {PPL_AGG_FIRST},
	 "The first value that is not null, in the order of the rows.",
	 "first(url)"},
	{"last",
	 "(value any) any",
	 {PPL_AGG_LAST},
	 "The last value that is not null, in the order of the rows.",
	 "last(url)"},
	{"earliest",
	 "(value any, time any?) any",
	 {.bind = bind_by_time, .lower = lower_by_time, .detail = PPL_AGG_ARG_MIN},
	 "Of the values that are not null, the one with the earliest time, which is @timestamp by default.",
	 "earliest(url)"},
	{"latest",
	 "(value any, time any?) any",
	 {.bind = bind_by_time, .lower = lower_by_time, .detail = PPL_AGG_ARG_MAX},
	 "Of the values that are not null, the one with the latest time, which is @timestamp by default.",
	 "latest(url)"},
	{"take",
	 "(value any, count int?) array",
	 {.lower = lower_take},
	 "The first values that are not null, 10 by default, as an array.",
	 "take(bytes, 3)"},
	{"list",
	 "(value any) string[]",
	 {.lower = lower_list},
	 "The first 100 values that are not null, as strings.",
	 "list(status)"},
	{"values",
	 "(value any) string[]",
	 {.lower = lower_values},
	 "The different values, as strings, in order.",
	 "values(status)"},
	{"per_second",
	 "(x number) double",
	 {.lower = lower_rate, .detail = "1"},
	 "In timechart, the sum divided by the seconds in the span.",
	 "source=logs | timechart span=1h per_second(bytes)"},
	{"per_minute",
	 "(x number) double",
	 {.lower = lower_rate, .detail = "60"},
	 "In timechart, the sum divided by the minutes in the span.",
	 "source=logs | timechart span=1h per_minute(bytes)"},
	{"per_hour",
	 "(x number) double",
	 {.lower = lower_rate, .detail = "3600"},
	 "In timechart, the sum divided by the hours in the span.",
	 "source=logs | timechart span=30m per_hour(bytes)"},
	{"per_day",
	 "(x number) double",
	 {.lower = lower_rate, .detail = "86400"},
	 "In timechart, the sum divided by the days in the span.",
	 "source=logs | timechart span=1h per_day(bytes)"},
	{"row_number",
	 "() bigint",
	 {.lower = lower_row_number},
	 "In eventstats and streamstats, the row's place in its group, from 1.",
	 "source=logs | streamstats row_number() as n by host | fields host, url, n"},
	{NULL}};
