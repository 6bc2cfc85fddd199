/*
 * estimate.c
 *	  Counts of distinct values that PostgreSQL would guess badly.
 *
 * It takes span(x, width), or a field extracted from the text x, to have as many
 * values as x.  And it knows nothing of a key of a subquery that is grouped by
 * several, which is what xyseries groups by after stats.  All are answered
 * through the statistics hooks, so every path is costed with the same numbers.
 *
 * The planner asks about an expression only if an index has it.  So such a key
 * gets an index that exists in name only, after the relation's paths are made.
 */
#include "postgres.h"

#include <math.h>

#include "access/htup_details.h"
#include "catalog/pg_statistic.h"
#include "catalog/pg_type_d.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "optimizer/tlist.h"
#include "parser/parsetree.h"
#include "utils/date.h"
#include "utils/float.h"
#include "utils/fmgroids.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"

#include "compat.h"
#include "planner/planner.h"

/* The object id of those indexes.  It is a type's, so no real index has it. */
#define PRETENDED_INDEX INTERVALOID

/* People group by a field that has few values; and if it has more, the groups spill. */
#define EXTRACTED_VALUES 30

typedef struct Span
{
	Var *value;
	double width;
} Span;

/* A number, time or interval on one scale for its kind, or NaN. */
static double
magnitude(Datum value, Oid type)
{
	switch (type)
	{
		case INT2OID:
			return DatumGetInt16(value);
		case INT4OID:
			return DatumGetInt32(value);
		case INT8OID:
			return (double) DatumGetInt64(value);
		case FLOAT4OID:
			return DatumGetFloat4(value);
		case FLOAT8OID:
			return DatumGetFloat8(value);
		case NUMERICOID:
			return strtod(DatumGetCString(DirectFunctionCall1(numeric_out, value)), NULL);
		case DATEOID:
			return date2timestamp_no_overflow(DatumGetDateADT(value));
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return (double) DatumGetTimestamp(value);
		case INTERVALOID:
		{
			Interval *length = DatumGetIntervalP(value);

			return ((double) length->month * DAYS_PER_MONTH + length->day) * USECS_PER_DAY + (double) length->time;
		}
		default:
			return get_float8_nan();
	}
}

/* Looks through functions of one column that keep the distances between its values. */
static Node *
without_casts(Node *expr)
{
	while (IsA(expr, FuncExpr) && ((FuncExpr *) expr)->funcformat != COERCE_EXPLICIT_CALL && ((FuncExpr *) expr)->args)
		expr = linitial(((FuncExpr *) expr)->args);
	return expr;
}

bool
ppl_is_own_function(Oid function, const char *prefix)
{
	return strncmp(get_func_name(function), prefix, strlen(prefix)) == 0 &&
		   strcmp(get_namespace_name(get_func_namespace(function)), "ppl") == 0;
}

static bool
extracts_field(Node *node, void *context)
{
	if (node && IsA(node, FuncExpr) &&
		(ppl_is_own_function(((FuncExpr *) node)->funcid, "regexp_") ||
		 ppl_is_own_function(((FuncExpr *) node)->funcid, "json_extract")))
		return true;
	return expression_tree_walker(node, extracts_field, context);
}

/* Recognises date_bin(width, column, ...) and ppl.span(column, width, ...). */
static bool
parse_span(Node *expr, Span *span)
{
	FuncExpr *call = (FuncExpr *) without_casts(expr);
	bool is_date_bin;
	Const *width;

	if (!IsA(call, FuncExpr) || list_length(call->args) < 2)
		return false;
	is_date_bin = call->funcid == F_DATE_BIN_INTERVAL_TIMESTAMP_TIMESTAMP ||
				  call->funcid == F_DATE_BIN_INTERVAL_TIMESTAMPTZ_TIMESTAMPTZ;
	span->value = (Var *) without_casts(list_nth(call->args, is_date_bin ? 1 : 0));
	width = list_nth(call->args, is_date_bin ? 0 : 1);
	if (!IsA(span->value, Var) || !IsA(width, Const) || width->constisnull ||
		!(is_date_bin || ppl_is_own_function(call->funcid, "span")))
		return false;
	span->width = magnitude(width->constvalue, width->consttype);
	return span->width > 0;
}

void
ppl_register_keys(PlannerInfo *root, RelOptInfo *rel, RangeTblEntry *rte)
{
	if (rel->reloptkind != RELOPT_BASEREL)
		return;
	foreach_node(TargetEntry, entry, root->processed_tlist)
	{
		IndexOptInfo *index;
		Span span;

		if (!get_sortgroupref_clause_noerr(entry->ressortgroupref, root->parse->groupClause) ||
			!(parse_span((Node *) entry->expr, &span) || extracts_field((Node *) entry->expr, NULL)) ||
			!bms_equal(pull_varnos(root, (Node *) entry->expr), rel->relids))
			continue;
		index = makeNode(IndexOptInfo);
		index->indexoid = PRETENDED_INDEX;
		index->rel = rel;
		index->ncolumns = 1;
		index->indexkeys = palloc0(sizeof(int));
		index->indexprs = list_make1(entry->expr);
		rel->indexlist = lappend(rel->indexlist, index);
	}
}

/* Statistics that say nothing but the number of distinct values. */
static void
report_distinct(VariableStatData *result, double distinct)
{
	Size header = MAXALIGN(SizeofHeapTupleHeader);
	HeapTuple tuple = palloc0(HEAPTUPLESIZE + header + sizeof(FormData_pg_statistic));

	tuple->t_len = header + sizeof(FormData_pg_statistic);
	tuple->t_data = (HeapTupleHeader) ((char *) tuple + HEAPTUPLESIZE);
	tuple->t_data->t_hoff = header;
	((Form_pg_statistic) GETSTRUCT(tuple))->stadistinct = (float4) clamp_row_est(distinct);
	result->statsTuple = tuple;
	result->freefunc = heap_freetuple;
}

/* The distance from a column's least sampled value to its greatest; negative if unknown. */
static double
sampled_range(VariableStatData *column)
{
	static const int kinds[] = {STATISTIC_KIND_HISTOGRAM, STATISTIC_KIND_MCV};
	double least = get_float8_infinity(), greatest = -least;

	for (int k = 0; k < (int) lengthof(kinds) && HeapTupleIsValid(column->statsTuple); k++)
	{
		AttStatsSlot sample;

		if (!get_attstatsslot(&sample, column->statsTuple, kinds[k], InvalidOid, ATTSTATSSLOT_VALUES))
			continue;
		for (int i = 0; i < sample.nvalues; i++)
		{
			least = fmin(least, magnitude(sample.values[i], sample.valuetype));
			greatest = fmax(greatest, magnitude(sample.values[i], sample.valuetype));
		}
		free_attstatsslot(&sample);
	}
	return greatest - least;
}

static bool
holds_span(Node *node, void *context)
{
	Span span;

	return node && (parse_span(node, &span) || expression_tree_walker(node, holds_span, context));
}

/*
 * A condition on the column alone, such as a time range, leaves about that
 * fraction of its range.  Estimating one on a span would lead back here.
 */
static Selectivity
fraction_of_range(PlannerInfo *root, RelOptInfo *rel, Var *column)
{
	List *own = NIL;

	foreach_node(RestrictInfo, condition, rel->baserestrictinfo)
	{
		List *vars = pull_var_clause((Node *) condition->clause, PVC_RECURSE_PLACEHOLDERS);

		if (list_length(vars) == 1 && equal(linitial(vars), column) && !holds_span((Node *) condition->clause, NULL))
			own = lappend(own, condition);
	}
	return clauselist_selectivity(root, own, (int) rel->relid, JOIN_INNER, NULL);
}

/* Returns false if the index is not one of ours. */
bool
ppl_estimate_key(PlannerInfo *root, Oid index, VariableStatData *result)
{
	VariableStatData column;
	Span span;
	double range;
	bool is_guess;

	if (index != PRETENDED_INDEX)
		return false;
	if (!parse_span(result->var, &span))
	{
		report_distinct(result, EXTRACTED_VALUES);
		return true;
	}
	examine_variable(root, (Node *) span.value, 0, &column);
	range = column.acl_ok ? sampled_range(&column) : -1; /* the sample may hold hidden rows */
	if (range >= 0)
		report_distinct(result, fmin(get_variable_numdistinct(&column, &is_guess),
									 1 + range * fraction_of_range(root, result->rel, span.value) / span.width));
	ReleaseVariableStats(column);
	return true;
}

/* Returns false unless the column is one of several group keys of a subquery that has been planned. */
bool
ppl_estimate_group_key(PlannerInfo *root, RangeTblEntry *rte, AttrNumber column, VariableStatData *result)
{
	RelOptInfo *rel = rte->rtekind == RTE_SUBQUERY ? result->rel : NULL; /* for a table, it may be unset */
	PlannerInfo *below = rel ? rel->subroot : NULL;
	TargetEntry *entry;

	/* For a subquery within a subquery, PostgreSQL passes on the outer one's relation. */
	if (!below || rte->security_barrier || below->parent_root != root || list_length(below->parse->groupClause) < 2 ||
		below->parse->groupingSets)
		return false;
	entry = get_tle_by_resno(below->parse->targetList, column);
	if (!entry || !get_sortgroupref_clause_noerr(entry->ressortgroupref, below->parse->groupClause))
		return false;
	report_distinct(result, estimate_num_groups(below, list_make1(entry->expr), rel->tuples, NULL, NULL));
	return true;
}
