/*
 * batching.c
 *	  Preparing PostgreSQL's own paths to be read in batches.
 *
 * A batch node takes any path as its input, so indexes, partition pruning and
 * joins are chosen as always.  Sequential scans in it become BatchScans when
 * the plan is made, and the path is charged less for them.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/table.h"
#include "access/tableam.h"
#include "miscadmin.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/restrictinfo.h"
#include "parser/parsetree.h"
#include "utils/rel.h"
#include "utils/spccache.h"

#include "batch/batch.h"
#include "planner/planner.h"

/* The part of the cost of handling a row that a batch saves. */
#define SAVED_PER_ROW 0.75

static bool
can_scan(PlannerInfo *root, Index relid, List *exprs)
{
	Relation table = table_open(planner_rt_fetch(relid, root)->relid, NoLock);
	bool is_heap = table->rd_tableam == GetHeapamTableAmRoutine();
	Bitmapset *columns = NULL;
	int first;

	table_close(table, NoLock);
	pull_varattnos((Node *) exprs, relid, &columns);
	first = bms_next_member(columns, -1);
	return is_heap && (first < 0 || first + FirstLowInvalidHeapAttributeNumber > 0) &&
		   !contain_volatile_functions((Node *) exprs);
}

/* Pages cost what they did, and so do the conditions. */
static Cost
saving_in_scan(PlannerInfo *root, Path *path)
{
	RelOptInfo *rel = path->parent;
	double page_cost;

	if (cpu_tuple_cost <= 0 ||
		!can_scan(root, rel->relid,
				  list_concat(extract_actual_clauses(rel->baserestrictinfo, false), path->pathtarget->exprs)))
		return 0;
	get_tablespace_page_costs(rel->reltablespace, NULL, &page_cost);
	return Max(0, path->total_cost - path->startup_cost - page_cost * rel->pages) * SAVED_PER_ROW * cpu_tuple_cost /
		   (cpu_tuple_cost + rel->baserestrictcost.per_tuple);
}

static Cost
saving(PlannerInfo *root, Path *path)
{
	check_stack_depth();
	if (IsA(path, ProjectionPath))
		return saving(root, ((ProjectionPath *) path)->subpath);
	if (IsA(path, AppendPath))
	{
		Cost saved = 0, total = 0;

		foreach_ptr(Path, child, ((AppendPath *) path)->subpaths)
		{
			saved += saving(root, child);
			total += child->total_cost;
		}
		return total > 0 ? saved / total * path->total_cost : 0;
	}
	if (IsA(path, HashPath) && !path->parallel_aware && ((HashPath *) path)->num_batches == 1)
	{
		JoinPath *join = (JoinPath *) path;

		if (join->jointype == JOIN_LEFT || join->jointype == JOIN_INNER)
			return saving(root, join->outerjoinpath) +
				   SAVED_PER_ROW * cpu_tuple_cost * Min(path->rows, join->outerjoinpath->rows);
	}
	return path->pathtype == T_SeqScan ? saving_in_scan(root, path) : 0;
}

/* The path's total cost when it is read in batches. */
Cost
ppl_batched_cost(PlannerInfo *root, Path *path)
{
	return Max(path->startup_cost, path->total_cost - saving(root, path));
}

/* Call this on the child plan in PlanCustomPath, and use the result instead. */
Plan *
ppl_batched_plan(PlannerInfo *root, Plan *plan)
{
	ListCell *lc;

	check_stack_depth();
	if (IsA(plan, SeqScan) && can_scan(root, ((Scan *) plan)->scanrelid, list_make2(plan->targetlist, plan->qual)))
		return ppl_scan_plan((Scan *) plan);
	if (IsA(plan, Append))
	{
		foreach(lc, ((Append *) plan)->appendplans)
			lfirst(lc) = ppl_batched_plan(root, lfirst(lc));
	}
	else if (ppl_lookup_can_replace(plan))
		plan->lefttree = ppl_batched_plan(root, plan->lefttree);
	return plan;
}
