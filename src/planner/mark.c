/*
 * mark.c
 *	  Knowing which query levels came from ppl().
 *
 * A view made from ppl() is plain SQL and would not even load this library, so
 * the compiler ANDs ppl.mark() into its SELECTs.  The planner calls the
 * function's support routine while it simplifies the WHERE clause, before it
 * builds any path.  That loads the library, notes the level and folds the call
 * away, so the mark costs nothing when the query runs and blocks no pushdown.
 *
 * Both notes live in the planner's own structures, and so need no cleanup.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "jit/jit.h"
#include "nodes/makefuncs.h"
#include "nodes/supportnodes.h"
#include "optimizer/pathnode.h"

#include "planner/planner.h"

/* The "cache" of a dependency that no invalidation matches; it tags the finished plan. */
#define MARKED_PLAN_CACHE_ID (-0x50504c)

static ExecutorStart_hook_type next_executor_start;

PG_FUNCTION_INFO_V1(ppl_mark);
PG_FUNCTION_INFO_V1(ppl_mark_support);

/* A marked level owns a spare upper relation, for range table index 0, which no real relation has. */
bool
ppl_is_marked(PlannerInfo *root)
{
	ListCell *lc;

	foreach(lc, root->upper_rels[UPPERREL_FINAL])
	{
		if (bms_is_member(0, lfirst_node(RelOptInfo, lc)->relids))
			return true;
	}
	return false;
}

static bool
has_plan_tag(List *dependencies)
{
	ListCell *lc;

	foreach(lc, dependencies)
	{
		if (lfirst_node(PlanInvalItem, lc)->cacheId == MARKED_PLAN_CACHE_ID)
			return true;
	}
	return false;
}

static void
mark_level(PlannerInfo *root)
{
	fetch_upper_rel(root, UPPERREL_FINAL, bms_make_singleton(0));
	if (!has_plan_tag(root->glob->invalItems))
	{
		PlanInvalItem *tag = makeNode(PlanInvalItem);

		tag->cacheId = MARKED_PLAN_CACHE_ID;
		root->glob->invalItems = lappend(root->glob->invalItems, tag);
	}
}

Datum
ppl_mark(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(true);
}

Datum
ppl_mark_support(PG_FUNCTION_ARGS)
{
	Node *request = (Node *) PG_GETARG_POINTER(0);
	PlannerInfo *root;

	if (!IsA(request, SupportRequestSimplify))
		PG_RETURN_POINTER(NULL);
	root = ((SupportRequestSimplify *) request)->root;
	if (root && root->glob)
		mark_level(root);
	PG_RETURN_POINTER(makeBoolConst(true, false));
}

/*
 * JIT compilation cannot be interrupted and takes time and memory for every
 * expression: half a minute for a pivot of 1,000 columns.  It has nothing to
 * offer the batch nodes either.  It is turned off here because planner_hook is
 * missed when the library loads during planning.  Workers follow the leader.
 */
static void
start_without_jit(QueryDesc *query, int eflags)
{
	PlannedStmt *plan = query->plannedstmt;

	if (plan->jitFlags != PGJIT_NONE && has_plan_tag(plan->invalItems))
		plan->jitFlags = PGJIT_NONE;
	next_executor_start(query, eflags);
}

void
ppl_mark_init(void)
{
	next_executor_start = ExecutorStart_hook ? ExecutorStart_hook : standard_ExecutorStart;
	ExecutorStart_hook = start_without_jit;
}
