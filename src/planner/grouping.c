/*
 * grouping.c
 *	  Offering BatchAggregate for a query level's GROUP BY and aggregates.
 *
 * There are three shapes: one hashed node; a final node over a Gather over
 * partial nodes; and for a pivot, one node over sorted input.  They compete with
 * PostgreSQL's own paths on cost.
 */
#include "postgres.h"

#include <math.h>

#include "access/htup_details.h"
#include "catalog/pg_aggregate.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/tlist.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "batch/aggregate.h"
#include "planner/planner.h"
#include "reduce/reduce.h"

/* Measured against PostgreSQL's own nodes, in its units. */
#define SETUP_COST (500 * cpu_operator_cost)
#define STEP_COST (cpu_operator_cost / 4)   /* hashing a key or updating a built-in state, for one row */
#define STATE_COST (cpu_operator_cost / 20) /* making or passing over one state of a group */
#define RECORD_COST (cpu_tuple_cost / 2)    /* saving a group and merging it */

#define STATE_BYTES 24
#define GROUP_OVERHEAD 56 /* bytes for its header, slots and number */

/* What is known of the aggregation before an input path is chosen. */
typedef struct Grouping
{
	PlannerInfo *root;
	RelOptInfo *rel;
	PplAggregateSpec spec;
	List *having;
	List *clauses;   /* the SortGroupClause of each key that is not just carried */
	List *key_exprs; /* and its expression */
	Bitmapset *seen; /* aggregates, by number */
	bool combinable; /* PostgreSQL has found that they all are */
	bool declined;
	bool pivots;

	Cost row_cost;
	QualCost finish_cost; /* for a group */
	int nstates;
	double group_bytes;
	double record_bytes;
	List *bound_order; /* as pathkeys, or NIL */
	double wanted;     /* the fraction of groups within the bound */
	double having_selectivity;
} Grouping;

static void
add_key(Grouping *grouping, int column, Oid equality)
{
	PplAggregateSpec *spec = &grouping->spec;
	Node *expr = list_nth(spec->inputs, column);

	for (int k = 0; k < spec->nkeys; k++)
	{
		if (spec->key_columns[k] == column && !OidIsValid(equality))
			return;
	}
	if (spec->nkeys == PPL_TABLE_MAX_KEYS)
	{
		grouping->declined = true;
		return;
	}
	spec->key_columns[spec->nkeys] = column;
	spec->keys[spec->nkeys++] = (PplKey){exprType(expr), equality, exprCollation(expr)};
}

/* The aggregate's FILTER, if that has the form name = constant. */
static OpExpr *
pivot_filter(const Aggref *aggregate)
{
	OpExpr *filter = (OpExpr *) aggregate->aggfilter;

	if (filter && IsA(filter, OpExpr) && list_length(filter->args) == 2 && IsA(lsecond(filter->args), Const) &&
		!lsecond_node(Const, filter->args)->constisnull &&
		ppl_table_supports(filter->opno, exprType(linitial(filter->args))))
		return filter;
	return NULL;
}

static bool
belongs_to_pivot(const PplSeries *series, const Aggref *aggregate, const OpExpr *filter)
{
	const Aggref *first = linitial(series->aggregates);

	return series->equality == filter->opno && series->collation == filter->inputcollid &&
		   first->aggfnoid == aggregate->aggfnoid && first->inputcollid == aggregate->inputcollid &&
		   equal(first->args, aggregate->args) && equal(first->aggdistinct, aggregate->aggdistinct) &&
		   equal(first->aggorder, aggregate->aggorder) && equal(first->aggdirectargs, aggregate->aggdirectargs) &&
		   equal(series->filter, linitial(filter->args));
}

/* Can its states be saved and merged?  Those of an array need more than the catalog tells here. */
bool
ppl_can_combine(const Aggref *aggregate)
{
	HeapTuple tuple = SearchSysCacheCopy1(AGGFNOID, ObjectIdGetDatum(aggregate->aggfnoid));
	Form_pg_aggregate form = tuple ? (Form_pg_aggregate) GETSTRUCT(tuple) : NULL;

	return form && !aggregate->aggdistinct && !aggregate->aggorder && OidIsValid(form->aggcombinefn) &&
		   (form->aggtranstype != INTERNALOID || (OidIsValid(form->aggserialfn) && !type_is_array(aggregate->aggtype)));
}

static void
add_aggregate(Grouping *grouping, Aggref *aggregate)
{
	OpExpr *filter = pivot_filter(aggregate);
	PplSeries *series = NULL;

	if (bms_is_member(aggregate->aggno, grouping->seen))
		return;
	grouping->seen = bms_add_member(grouping->seen, aggregate->aggno);
	grouping->declined |= !grouping->combinable && !ppl_is_reducible(aggregate) && !ppl_can_combine(aggregate);

	foreach_ptr(PplSeries, candidate, filter ? grouping->spec.series : NIL)
	{
		if (belongs_to_pivot(candidate, aggregate, filter))
			series = candidate;
	}
	if (!series)
	{
		series = palloc0(sizeof(PplSeries));
		series->args = get_tlist_exprs(aggregate->args, false);
		series->filter = filter ? linitial(filter->args) : aggregate->aggfilter;
		series->equality = filter ? filter->opno : InvalidOid;
		series->collation = filter ? filter->inputcollid : InvalidOid;
		grouping->spec.series = lappend(grouping->spec.series, series);
	}
	series->aggregates = lappend(series->aggregates, aggregate);
	if (filter)
		series->values = lappend(series->values, lsecond(filter->args));
	grouping->pivots |= list_length(series->values) > 1;
}

/* Finds what the output needs: aggregates, and input columns that depend on the keys without being keys. */
static bool
collect_needs(Node *node, void *context)
{
	Grouping *grouping = context;
	ListCell *lc;

	if (!node)
		return false;
	CHECK_FOR_INTERRUPTS();
	if (IsA(node, Aggref))
	{
		add_aggregate(grouping, (Aggref *) node);
		return false;
	}
	foreach(lc, grouping->spec.inputs)
	{
		if (equal(node, lfirst(lc)))
		{
			add_key(grouping, foreach_current_index(lc), InvalidOid);
			return false;
		}
	}
	grouping->declined |= IsA(node, GroupingFunc);
	return expression_tree_walker(node, collect_needs, context);
}

static bool
needs_own_evaluation(List *exprs)
{
	return contain_volatile_functions((Node *) exprs) || contain_subplans((Node *) exprs);
}

/* EXPLAIN finds the field names of an anonymous record only through a subquery's own scan node. */
static bool
reads_record(Node *node, void *context)
{
	if (node && IsA(node, Var))
		return ((Var *) node)->vartype == RECORDOID;
	return expression_tree_walker(node, reads_record, context);
}

/* Fills in the spec, or returns false. */
static bool
describe(Grouping *grouping, PathTarget *input, List *clauses)
{
	PplAggregateSpec *spec = &grouping->spec;

	spec->inputs = input->exprs;
	for (int column = 0; column < list_length(input->exprs); column++)
	{
		Index ref = get_pathtarget_sortgroupref(input, column);
		SortGroupClause *clause = get_sortgroupref_clause_noerr(ref, clauses);

		if (!clause)
			continue;
		add_key(grouping, column, clause->eqop);
		grouping->clauses = lappend(grouping->clauses, clause);
		grouping->key_exprs = lappend(grouping->key_exprs, list_nth(input->exprs, column));
	}
	collect_needs((Node *) list_make2(grouping->rel->reltarget->exprs, grouping->having), grouping);

	foreach_ptr(PplSeries, series, spec->series)
		grouping->declined |= needs_own_evaluation(list_make1(linitial(series->aggregates)));
	return !grouping->declined && grouping_is_hashable(grouping->clauses) && !needs_own_evaluation(spec->inputs) &&
		   !reads_record((Node *) spec->inputs, NULL) &&
		   list_length(spec->inputs) + bms_num_members(grouping->seen) < MaxTupleAttributeNumber * 2;
}

static void
weigh(Grouping *grouping)
{
	PlannerInfo *root = grouping->root;
	PathTarget *target = grouping->rel->reltarget;
	QualCost cost;

	for (int k = 0; k < grouping->spec.nkeys; k++)
	{
		grouping->row_cost += STEP_COST;
		grouping->record_bytes += MAXALIGN(get_typavgwidth(grouping->spec.keys[k].type, -1));
	}
	grouping->group_bytes = GROUP_OVERHEAD + grouping->record_bytes + grouping->spec.nkeys * 2.0 * sizeof(Datum);
	foreach_ptr(PplSeries, series, grouping->spec.series)
	{
		cost_qual_eval_node(&cost, (Node *) list_make2(series->args, series->filter), root);
		grouping->row_cost +=
			cost.per_tuple +
			(ppl_builtin_accumulator(linitial(series->aggregates)) ? STEP_COST : cpu_operator_cost * 0.9);
		grouping->nstates += list_length(series->aggregates);
		grouping->record_bytes += STATE_BYTES;
	}
	grouping->group_bytes += (double) grouping->nstates * STATE_BYTES;

	cost_qual_eval(&cost, grouping->having, root);
	grouping->finish_cost.startup = cost.startup + target->cost.startup;
	grouping->finish_cost.per_tuple =
		cpu_tuple_cost + grouping->nstates * STATE_COST + cost.per_tuple + target->cost.per_tuple;
	grouping->having_selectivity = clauselist_selectivity(root, grouping->having, 0, JOIN_INNER, NULL);
}

/* The pathkeys of input that is sorted by key number k as the limit wants it. */
static List *
order_of_limit(Grouping *grouping, int k, const PplLimit *limit)
{
	SortGroupClause *order = copyObject(list_nth_node(SortGroupClause, grouping->clauses, k));

	if (limit->collation != grouping->spec.keys[k].collation)
		return NIL;
	order->sortop = limit->order->sortop;
	order->nulls_first = limit->order->nulls_first;
	ppl_copy_sort_direction(order, limit->order);
	return make_pathkeys_for_sortclauses(grouping->root, list_make1(order), grouping->root->processed_tlist);
}

static void
find_bound(Grouping *grouping, double rows)
{
	grouping->wanted = 1;
	for (int k = 0; k < list_length(grouping->key_exprs); k++)
	{
		Expr *key = list_nth(grouping->key_exprs, k);
		PplLimit limit;

		if (!ppl_find_limit(grouping->root, key, &limit) ||
			2 * limit.count * grouping->record_bytes > (double) get_hash_memory_limit())
			continue;
		grouping->spec.bound =
			(PplBound){limit.count, k, limit.order->sortop, limit.collation, limit.order->nulls_first};
		grouping->bound_order = order_of_limit(grouping, k, &limit);
		grouping->wanted = Min(1, limit.count / estimate_num_groups(grouping->root, list_make1(key), rows, NULL, NULL));
		return;
	}
}

static bool
is_presorted(Grouping *grouping, Path *input)
{
	return grouping->bound_order && pathkeys_contained_in(grouping->bound_order, input->pathkeys);
}

static double
count_groups(Grouping *grouping, double rows)
{
	return clamp_row_est(estimate_num_groups(grouping->root, grouping->key_exprs, rows, NULL, NULL) * grouping->wanted);
}

/* How many groups a table makes of this many rows or records, counting those that it makes again after it was full. */
static double
count_entries(Grouping *grouping, double groups, double arrivals)
{
	double fitting = (double) get_hash_memory_limit() / grouping->group_bytes;

	return groups <= fitting ? groups : Max(groups, arrivals * (1 - fitting / groups));
}

static Cost
cost_of_records(Grouping *grouping, double records)
{
	return records * (RECORD_COST + 2 * grouping->nstates * STATE_COST);
}

static Cost
cost_of_spilling(Grouping *grouping, double groups, double arrivals)
{
	double excess = groups * grouping->group_bytes / (double) get_hash_memory_limit();
	double records;

	if (excess <= 1)
		return 0;
	records = count_entries(grouping, groups, arrivals) * ceil(log(excess) / log(PPL_SPILL_PARTITIONS));
	return cost_of_records(grouping, records) +
		   records * grouping->record_bytes / BLCKSZ * (seq_page_cost + random_page_cost);
}

static Plan *
make_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *tlist, List *clauses, List *children)
{
	PplAggregateSpec *spec = linitial(path->custom_private);

	return ppl_aggregate_plan(spec, tlist, lsecond(path->custom_private), ppl_batched_plan(root, linitial(children)));
}

/* The path's costs are left to the caller. */
static Path *
make_path(Grouping *grouping, PplStrategy strategy, Path *input, double groups)
{
	static const CustomPathMethods methods = {.CustomName = "BatchAggregate", .PlanCustomPath = make_plan};
	CustomPath *path = makeNode(CustomPath);
	PplAggregateSpec *spec = palloc(sizeof(PplAggregateSpec));
	bool partial = strategy == PPL_AGG_PARTIAL;

	*spec = grouping->spec;
	spec->strategy = strategy;
	if (strategy == PPL_AGG_SORTED)
		spec->bound.count = 0;
	else
		spec->bound.presorted = is_presorted(grouping, input);

	path->path.pathtype = T_CustomScan;
	path->path.parent = grouping->rel;
	path->path.pathtarget = grouping->rel->reltarget;
	path->path.parallel_safe = grouping->rel->consider_parallel && input->parallel_safe;
	path->path.parallel_workers = input->parallel_workers;
	path->path.rows = clamp_row_est(groups * grouping->having_selectivity);
	ppl_inherit_disabled_nodes(&path->path, input);
	path->flags = partial ? 0 : CUSTOMPATH_SUPPORT_PROJECTION;
	path->custom_paths = list_make1(input);
	path->custom_private = list_make2(spec, partial ? NIL : grouping->having);
	path->methods = &methods;
	return &path->path;
}

/* The cost of reading the input and counting its rows in groups. */
static Cost
cost_of_rows(Grouping *grouping, Path *input)
{
	Cost run = ppl_batched_cost(grouping->root, input) - input->startup_cost + input->rows * grouping->row_cost;

	/* The cutoff is first set on seeing twice as many groups as are wanted. */
	if (is_presorted(grouping, input))
		run *= Min(1, 2 * grouping->wanted);
	return SETUP_COST + input->startup_cost + run;
}

static void
add_finished_path(Grouping *grouping, Path *path, Cost startup, Cost run, double groups)
{
	path->startup_cost = startup + grouping->finish_cost.startup;
	path->total_cost = path->startup_cost + run + groups * grouping->finish_cost.per_tuple;
	add_path(grouping->rel, path);
}

static void
add_hashed_path(Grouping *grouping, Path *input, double groups)
{
	add_finished_path(grouping, make_path(grouping, PPL_AGG_HASHED, input, groups),
					  cost_of_rows(grouping, input) + cost_of_spilling(grouping, groups, input->rows), 0, groups);
}

static void
add_parallel_path(Grouping *grouping, Path *input, double groups)
{
	double records = count_entries(grouping, count_groups(grouping, input->rows), input->rows);
	double processes = input->parallel_workers + (parallel_leader_participation ? 1 : 0);
	Path *partial = make_path(grouping, PPL_AGG_PARTIAL, input, records);
	Path *gather;
	double parcels;

	partial->pathtarget = create_empty_pathtarget();
	partial->pathtarget->exprs = list_make1(ppl_aggregate_parcel(&grouping->spec));
	partial->pathtarget->width = (int) Min(records * grouping->record_bytes, PPL_PARCEL_SIZE);
	partial->rows = clamp_row_est(records * grouping->record_bytes / PPL_PARCEL_SIZE);
	partial->startup_cost = partial->total_cost = cost_of_rows(grouping, input);

	records *= processes;
	parcels = partial->rows * processes;
	gather = (Path *) create_gather_path(grouping->root, grouping->rel, partial, partial->pathtarget, NULL, &parcels);
	add_finished_path(grouping, make_path(grouping, PPL_AGG_FINAL, gather, groups),
					  gather->total_cost + cost_of_records(grouping, records) +
						  cost_of_spilling(grouping, groups, records),
					  0, groups);
}

static void
add_sorted_path(Grouping *grouping, Path *input, double groups)
{
	Path *path = make_path(grouping, PPL_AGG_SORTED, input, groups);

	path->pathkeys = grouping->root->group_pathkeys;
	add_finished_path(grouping, path, SETUP_COST + input->startup_cost,
					  input->total_cost - input->startup_cost + input->rows * grouping->row_cost, groups);
}

static void
add_sorted_paths(Grouping *grouping, RelOptInfo *input, double groups)
{
	PlannerInfo *root = grouping->root;

	foreach_ptr(Path, path, input->pathlist)
	{
		if (pathkeys_contained_in(root->group_pathkeys, path->pathkeys))
			add_sorted_path(grouping, path, groups);
		else if (path == input->cheapest_total_path)
			add_sorted_path(grouping, (Path *) create_sort_path(root, grouping->rel, path, root->group_pathkeys, -1),
							groups);
	}
}

static void
add_hashed_paths(Grouping *grouping, RelOptInfo *input, double groups)
{
	if (!enable_hashagg && grouping->spec.grouped)
		return;
	foreach_ptr(Path, path, input->pathlist)
		add_hashed_path(grouping, path, groups);
	foreach_ptr(Path, path, grouping->rel->consider_parallel ? input->partial_pathlist : NIL)
		add_parallel_path(grouping, path, groups);
}

/* For a grouping that is not the query's own.  The width of grouped->reltarget is that of its states. */
void
ppl_add_hashed_paths(PlannerInfo *root, RelOptInfo *input, RelOptInfo *grouped, List *clauses)
{
	Grouping grouping = {.root = root, .rel = grouped, .spec.grouped = true, .wanted = 1};

	if (!describe(&grouping, input->reltarget, clauses))
		return;
	weigh(&grouping);
	grouping.group_bytes += grouped->reltarget->width - STATE_BYTES;
	grouping.record_bytes += grouped->reltarget->width - STATE_BYTES;
	add_hashed_paths(&grouping, input, count_groups(&grouping, input->cheapest_total_path->rows));
}

/* Even weighing our paths would take longer than they could save. */
static bool
is_tiny(Path *cheapest, double rows)
{
	return cheapest->total_cost < (rows < 100 ? 20 : 1) * SETUP_COST;
}

void
ppl_add_grouping_paths(PlannerInfo *root, RelOptInfo *input, RelOptInfo *grouped, void *extra)
{
	GroupPathExtraData *details = extra;
	Grouping grouping = {.root = root, .rel = grouped, .having = (List *) details->havingQual};
	double rows = input->cheapest_total_path->rows;
	double groups;

	grouping.spec.grouped = root->parse->groupClause != NIL;
	grouping.combinable = (details->flags & GROUPING_CAN_PARTIAL_AGG) != 0;
	if (root->parse->groupingSets || !(root->parse->hasAggs || root->parse->groupClause) || IS_OTHER_REL(input) ||
		IS_DUMMY_REL(input) || input->fdwroutine || grouped->pathlist == NIL ||
		is_tiny(linitial(grouped->pathlist), rows) || !describe(&grouping, input->reltarget, ppl_group_clause(root)))
		return;
	weigh(&grouping);
	find_bound(&grouping, rows);
	groups = count_groups(&grouping, rows);

	add_hashed_paths(&grouping, input, groups);
	if (grouping.pivots && grouping.clauses && (details->flags & GROUPING_CAN_USE_SORT))
		add_sorted_paths(&grouping, input, estimate_num_groups(root, grouping.key_exprs, rows, NULL, NULL));
}
