/*
 * batching.c
 *	  Preparing PostgreSQL's own paths to be read in batches.
 *
 * A batch node takes any path as its input, so indexes, partition pruning and
 * joins are chosen as always.  Scans of tables in it become BatchScans when
 * the plan is made, and the path is charged less for them.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/table.h"
#include "access/tableam.h"
#include "catalog/pg_am_d.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/restrictinfo.h"
#include "parser/parsetree.h"
#include "utils/rel.h"
#include "utils/spccache.h"

#include "batch/batch.h"
#include "planner/planner.h"
#include "reduce/reduce.h"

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

static bool
is_btree(RelOptInfo *rel, Oid index)
{
	foreach_node(IndexOptInfo, candidate, rel->indexlist)
	{
		if (candidate->indexoid == index)
			return candidate->relam == BTREE_AM_OID;
	}
	return false;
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
	if (path->pathtype != T_SeqScan)
		return SAVED_PER_ROW * cpu_tuple_cost * path->rows;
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
	if (IsA(path, SubqueryScanPath) && ppl_is_window_path(((SubqueryScanPath *) path)->subpath))
		return SAVED_PER_ROW * (path->total_cost - ((SubqueryScanPath *) path)->subpath->total_cost);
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
				   SAVED_PER_ROW * Max(0, path->total_cost - path->startup_cost - join->outerjoinpath->total_cost);
	}
	if (path->pathtype == T_SeqScan || path->pathtype == T_BitmapHeapScan ||
		(path->pathtype == T_IndexScan && ((IndexPath *) path)->indexinfo->relam == BTREE_AM_OID))
		return saving_in_scan(root, path);
	return 0;
}

/* The path's total cost when it is read in batches. */
Cost
ppl_batched_cost(PlannerInfo *root, Path *path)
{
	return Max(path->startup_cost, path->total_cost - saving(root, path));
}

static bool
can_replace_scan(PlannerInfo *root, Plan *plan)
{
	Index relid = ((Scan *) plan)->scanrelid;
	List *exprs = list_make2(plan->targetlist, plan->qual);

	/* A BatchScan rechecks a bitmap's conditions even on exact pages, which suits only plain comparisons. */
	if (IsA(plan, BitmapHeapScan))
	{
		if (contain_leaked_vars((Node *) ((BitmapHeapScan *) plan)->bitmapqualorig))
			return false;
		exprs = lappend(exprs, ((BitmapHeapScan *) plan)->bitmapqualorig);
	}
	if (IsA(plan, IndexScan) && !is_btree(find_base_rel(root, (int) relid), ((IndexScan *) plan)->indexid))
		return false;
	return can_scan(root, relid, exprs);
}

static bool
is_table_scan(Plan *plan)
{
	return IsA(plan, SeqScan) || IsA(plan, BitmapHeapScan) || IsA(plan, IndexScan);
}

/* Below a join, a scan returns all of its table's columns, which a batch would have to deform. */
static void
drop_unused_columns(Plan *scan, HashJoin *join)
{
	List *used =
		pull_var_clause((Node *) list_make3(join->join.plan.targetlist, join->join.plan.qual, join->hashclauses),
						PVC_RECURSE_PLACEHOLDERS);
	List *kept = NIL;

	foreach_node(TargetEntry, entry, scan->targetlist)
	{
		bool is_used = !IsA(entry->expr, Var);

		foreach_node(Var, var, is_used ? NIL : used)
			is_used |= var->varno == ((Var *) entry->expr)->varno && var->varattno == ((Var *) entry->expr)->varattno;
		if (is_used)
			kept = lappend(kept, makeTargetEntry(entry->expr, (AttrNumber) (list_length(kept) + 1), NULL, false));
	}
	scan->targetlist = kept;
}

/* Call this on the child plan in PlanCustomPath, and use the result instead. */
Plan *
ppl_batched_plan(PlannerInfo *root, Plan *plan)
{
	ListCell *lc;

	check_stack_depth();
	if (is_table_scan(plan) && can_replace_scan(root, plan))
		return ppl_scan_plan((Scan *) plan);
	if (IsA(plan, Append))
	{
		foreach(lc, ((Append *) plan)->appendplans)
			lfirst(lc) = ppl_batched_plan(root, lfirst(lc));
	}
	else if (ppl_lookup_can_replace(plan))
	{
		if (is_table_scan(plan->lefttree))
			drop_unused_columns(plan->lefttree, (HashJoin *) plan);
		plan->lefttree = ppl_batched_plan(root, plan->lefttree);
	}
	return plan;
}
