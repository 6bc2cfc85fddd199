/*
 * aggregate.c
 *	  The aggregates of stats and its relatives.
 */
#include "postgres.h"

#include "plan/bind.h"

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

const PplFunctionDef ppl_aggregate_functions[] = {
	{"count c", "() bigint", {"count(*) OVER ()"}, "Counts the rows, or the values that are not null.", "count()"},
	{"count c", "(value any) bigint", {"count($1) OVER ()"}},
	{"sum", "(x integer) bigint", {"sum($1) OVER ()"}, "Adds up the values.", "sum(bytes)"},
	{"sum", "(x decimal) decimal", {"sum($1) OVER ()"}},
	{"sum", "(x double) double", {"sum($1) OVER ()"}},
	{"avg", "(x double) double", {"avg($1) OVER ()"}, "The arithmetic mean.", "avg(bytes)"},
	{"min", "(value any) any", {.lower = lower_extreme}, "The smallest value.", "min(url)"},
	{"max", "(value any) any", {.lower = lower_extreme}, "The greatest value.", "max(bytes)"},
	{NULL}};
