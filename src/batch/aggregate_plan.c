/*
 * aggregate_plan.c
 *	  A PplAggregateSpec as a CustomScan, which can be copied and sent to
 *	  workers, and back.
 *
 * The node's scan tuple has the input's columns, then the aggregates series by
 * series, then the parcel if the node is partial.  PostgreSQL rewrites the
 * target list, HAVING and the aggregates' arguments to refer to that tuple.  So
 * arguments come out as expressions over the input, and a finished group is a
 * scan tuple whose keys and aggregates are filled in.
 */
#include "postgres.h"

#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/tlist.h"
#include "utils/fmgroids.h"

#include "batch/aggregate.h"

/* The items of custom_private. */
enum
{
	PRIVATE_SHAPE,
	PRIVATE_BOUND,
	PRIVATE_KEYS,
	PRIVATE_SERIES
};

/*
 * Stands for a partial node's output, and is never evaluated.  It reads as
 * record_send(ROW(keys)) in EXPLAIN.
 */
Expr *
ppl_aggregate_parcel(const PplAggregateSpec *spec)
{
	RowExpr *row = makeNode(RowExpr);

	row->row_typeid = RECORDOID;
	row->location = -1;
	for (int k = 0; k < spec->nkeys; k++)
	{
		row->args = lappend(row->args, list_nth(spec->inputs, spec->key_columns[k]));
		row->colnames = lappend(row->colnames, makeString(psprintf("f%d", k + 1)));
	}
	return (Expr *) makeFuncExpr(F_RECORD_SEND, BYTEAOID, list_make1(row), InvalidOid, InvalidOid,
								 COERCE_EXPLICIT_CALL);
}

Plan *
ppl_aggregate_plan(const PplAggregateSpec *spec, List *tlist, List *having, Plan *child)
{
	CustomScan *plan = makeNode(CustomScan);
	PathTarget *scanned = create_empty_pathtarget();
	List *keys = NIL, *all_series = NIL;
	ListCell *lc;

	scanned->exprs = list_copy(spec->inputs);
	for (int k = 0; k < spec->nkeys; k++)
		keys = lappend(keys, list_make4_oid(spec->key_columns[k], spec->keys[k].type, spec->keys[k].equality,
											spec->keys[k].collation));
	foreach(lc, spec->series)
	{
		PplSeries *series = lfirst(lc);

		scanned->exprs = list_concat(scanned->exprs, series->aggregates);
		plan->custom_exprs = lappend(plan->custom_exprs, list_make2(series->args, series->filter));
		all_series =
			lappend(all_series, list_make2(series->values, list_make2_oid(series->equality, series->collation)));
	}
	if (spec->strategy == PPL_AGG_PARTIAL)
		scanned->exprs = lappend(scanned->exprs, ppl_aggregate_parcel(spec));

	plan->custom_private = list_make4(list_make3_int(spec->strategy, spec->grouped, list_length(spec->inputs)),
									  ppl_bound_as_list(&spec->bound), keys, all_series);
	plan->custom_scan_tlist = make_tlist_from_pathtarget(scanned);
	plan->scan.plan.targetlist = tlist;
	plan->scan.plan.qual = having;
	plan->scan.plan.lefttree = child;
	plan->methods = &ppl_aggregate_methods;
	return &plan->scan.plan;
}

PplAggregateSpec *
ppl_aggregate_spec(const CustomScan *plan)
{
	PplAggregateSpec *spec = palloc0(sizeof(PplAggregateSpec));
	List *shape = list_nth(plan->custom_private, PRIVATE_SHAPE);
	List *scanned = get_tlist_exprs(plan->custom_scan_tlist, true);
	int column = lthird_int(shape);
	ListCell *lc, *exprs;

	spec->strategy = linitial_int(shape);
	spec->grouped = lsecond_int(shape);
	spec->inputs = list_truncate(list_copy(scanned), column);
	spec->bound = ppl_bound_from_list(list_nth(plan->custom_private, PRIVATE_BOUND));
	foreach(lc, list_nth(plan->custom_private, PRIVATE_KEYS))
	{
		List *key = lfirst(lc);

		spec->key_columns[spec->nkeys] = (int) linitial_oid(key);
		spec->keys[spec->nkeys++] = (PplKey){lsecond_oid(key), lthird_oid(key), lfourth_oid(key)};
	}
	forboth(lc, list_nth(plan->custom_private, PRIVATE_SERIES), exprs, plan->custom_exprs)
	{
		PplSeries *series = palloc0(sizeof(PplSeries));
		List *comparison = lsecond(lfirst(lc));

		series->args = linitial(lfirst(exprs));
		series->filter = lsecond(lfirst(exprs));
		series->values = linitial(lfirst(lc));
		series->equality = linitial_oid(comparison);
		series->collation = lsecond_oid(comparison);
		do
			series->aggregates = lappend(series->aggregates, list_nth(scanned, column++));
		while (list_length(series->aggregates) < list_length(series->values));
		spec->series = lappend(spec->series, series);
	}
	return spec;
}
