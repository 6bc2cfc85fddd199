/*
 * aggregate.h
 *	  What a bound aggregate is, for commands that compute it in another way.
 *
 * An aggregate lowers to one template over its converted arguments, the value
 * first, so the template says which it is.  Conversions of its result may be
 * wrapped around that core.
 */
#ifndef PPL_AGGREGATE_H
#define PPL_AGGREGATE_H

#include "plan/bind.h"

#define PPL_AGG_ROWS "count(*) OVER ()"
#define PPL_AGG_COUNT "count($1) OVER ()"
#define PPL_AGG_COUNT_IF "count(*) FILTER (WHERE $1) OVER ()"
#define PPL_AGG_COUNT_SUM "COALESCE(sum($1) OVER (), 0)" /* $1 is each row's own count */
#define PPL_AGG_DISTINCT "count(DISTINCT $1) OVER ()"
#define PPL_AGG_SUM "sum($1) OVER ()"
#define PPL_AGG_AVG "avg($1) OVER ()"
#define PPL_AGG_MIN "min($1) OVER ()"
#define PPL_AGG_MAX "max($1) OVER ()"
#define PPL_AGG_ANY_MIN "ppl.min($1) OVER ()"
#define PPL_AGG_ANY_MAX "ppl.max($1) OVER ()"
#define PPL_AGG_RANGE "max($1) OVER () - min($1) OVER ()"
#define PPL_AGG_VAR_SAMP "var_samp($1) OVER ()"
#define PPL_AGG_VAR_POP "var_pop($1) OVER ()"
#define PPL_AGG_STDDEV_SAMP "stddev_samp($1) OVER ()"
#define PPL_AGG_STDDEV_POP "stddev_pop($1) OVER ()"
#define PPL_AGG_PERCENTILE "ppl.percentile($2) WITHIN GROUP (ORDER BY $1) OVER ()"
#define PPL_AGG_MODE "mode() WITHIN GROUP (ORDER BY $1) OVER ()"
#define PPL_AGG_FIRST "ppl.first($1) OVER ordered"
#define PPL_AGG_LAST "ppl.last($1) OVER ordered"
#define PPL_AGG_TAKE "ppl.take($1, $2) OVER ordered"
#define PPL_AGG_ARG_MIN "ppl.arg_min($1, $2) OVER ()"
#define PPL_AGG_ARG_MAX "ppl.arg_max($1, $2) OVER ()"
#define PPL_AGG_VALUES "array_agg(DISTINCT $1 ORDER BY $1) FILTER (WHERE $1 IS NOT NULL) OVER ()"

static inline bool
ppl_aggregate_is(const PplExpr *call, const char *template)
{
	return strcmp(call->text, template) == 0;
}

/* The aggregate without the conversions of its result, and those conversions applied to something else. */
extern PplExpr *ppl_aggregate_core(PplExpr *call);
extern PplExpr *ppl_replace_core(PplExpr *call, PplExpr *core);

/* Is it 0 over no rows, where the others are null? */
extern bool ppl_aggregate_counts(const PplExpr *call);

/* The value, with 0 for null if the aggregate counts. */
extern PplExpr *ppl_zero_if_counts(PplExpr *value, const PplExpr *call);

/* Is the argument the same for every row? */
static inline bool
ppl_is_invariant(const PplExpr *value)
{
	return bms_is_empty(value->uses) && value->flags == 0;
}

/* The value as a bigint, decimal or double, for sums and differences; a time in seconds. */
extern PplExpr *ppl_quantity(PplExpr *value);

/* For per_second() and its like, the seconds in their unit of time; 0 for any other call. */
extern int ppl_rate_unit(const PplSyntax *call);

#endif
