/*
 * filtering.c
 *	  Offering BatchScan where nothing above reads batches.
 *
 * It then saves work only on the rows that it drops: those that fail its
 * conditions and, below a sort with a LIMIT, those that cannot come first.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/extensible.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"

#include "batch/cutoff.h"
#include "planner/planner.h"

/* A smaller saving is lost in starting the node. */
#define LEAST_SAVING (2000 * cpu_operator_cost)

static Plan *
make_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *tlist, List *clauses, List *children)
{
	CustomScan *plan = (CustomScan *) ppl_scan_plan(linitial(children));

	plan->scan.plan.targetlist = tlist;
	plan->custom_private = path->custom_private;
	return &plan->scan.plan;
}

/* The table that the relation is, or is a partition of, if that is the level's only source; else NULL. */
static RelOptInfo *
only_source(PlannerInfo *root, RelOptInfo *rel)
{
	int relid;

	if (!bms_get_singleton_member(root->all_baserels, &relid) ||
		!bms_is_member(relid, IS_OTHER_REL(rel) ? rel->top_parent_relids : rel->relids))
		return NULL;
	return find_base_rel(root, relid);
}

/* A partition's target lists the same columns as its table's. */
static PplBound
find_bound(PlannerInfo *root, RelOptInfo *table)
{
	ListCell *lc;

	foreach(lc, table->reltarget->exprs)
	{
		PplLimit limit;

		if (IsA(lfirst(lc), Var) && ppl_find_limit(root, lfirst(lc), &limit) &&
			2.0 * limit.count * (double) (sizeof(NullableDatum) + table->reltarget->width) < work_mem * 1024.0)
			return (PplBound){limit.count, foreach_current_index(lc), limit.order->sortop, limit.collation,
							  limit.order->nulls_first};
	}
	return (PplBound){0};
}

/* NULL if it would save too little. */
static Path *
make_path(PlannerInfo *root, Path *scan, const PplBound *bound)
{
	static const CustomPathMethods methods = {.CustomName = "BatchScan", .PlanCustomPath = make_plan};
	RelOptInfo *rel = scan->parent;

	/* In random order, a cutoff lets about count * ln(rows / count) through. */
	double returned = bound->count > 0 ? Min(rel->rows, 10.0 * bound->count) : rel->rows;
	Cost saving = (scan->total_cost - ppl_batched_cost(root, scan)) * (1 - 2 * returned / Max(rel->tuples, 1));
	CustomPath *path;

	if (saving < LEAST_SAVING)
		return NULL;
	path = makeNode(CustomPath);
	path->path = *scan;
	NodeSetTag(path, T_CustomPath);
	path->path.pathtype = T_CustomScan;
	path->path.total_cost -= saving;
	path->custom_paths = list_make1(scan);
	path->custom_private = bound->count > 0 ? ppl_bound_as_list(bound) : NIL;
	path->methods = &methods;
	return &path->path;
}

/* Batch nodes make their own BatchScans.  A cursor may go backward, or be named by CURRENT OF. */
static bool
suits_level(PlannerInfo *root)
{
	Query *query = root->parse;

	return query->commandType == CMD_SELECT && !query->hasAggs && !query->groupClause && !query->groupingSets &&
		   !query->hasWindowFuncs && !query->rowMarks && !root->hasPseudoConstantQuals &&
		   (root->tuple_fraction <= 0 || query->limitCount || query->sortClause);
}

void
ppl_add_filtering_paths(PlannerInfo *root, RelOptInfo *rel, RangeTblEntry *rte)
{
	RelOptInfo *table = only_source(root, rel);
	PplBound bound;
	Path *path;
	int workers;

	if (rte->rtekind != RTE_RELATION || rte->inh || rte->tablesample || rel->fdwroutine || !table ||
		rel->lateral_relids || rel->tuples * cpu_tuple_cost < LEAST_SAVING || !suits_level(root))
		return;

	bound = find_bound(root, table);
	if ((path = make_path(root, create_seqscan_path(root, rel, NULL, 0), &bound)) != NULL)
		add_path(rel, path);
	workers =
		rel->consider_parallel ? compute_parallel_worker(rel, rel->pages, -1, max_parallel_workers_per_gather) : 0;
	if (workers > 0 && (path = make_path(root, create_seqscan_path(root, rel, NULL, workers), &bound)) != NULL)
		add_partial_path(rel, path);
}
