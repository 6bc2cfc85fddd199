/*
 * planner.h
 *	  What the extension adds to PostgreSQL's planner.
 */
#ifndef PPL_PLANNER_H
#define PPL_PLANNER_H

#include "nodes/pathnodes.h"
#include "nodes/plannodes.h"
#include "utils/selfuncs.h"

/* A LIMIT, and the leading key of its order. */
typedef struct PplLimit
{
	int count; /* with the OFFSET */
	SortGroupClause *order;
	Oid collation;
} PplLimit;

/* hooks.c */
extern void ppl_planner_init(void);

/* mark.c */
extern void ppl_mark_init(void);
extern bool ppl_is_marked(PlannerInfo *root);

/* batching.c: for a node that reads its child with ppl_input_begin() */
extern Cost ppl_batched_cost(PlannerInfo *root, Path *path);
extern Plan *ppl_batched_plan(PlannerInfo *root, Plan *plan);

/* filtering.c */
extern void ppl_add_filtering_paths(PlannerInfo *root, RelOptInfo *rel, RangeTblEntry *rte);

/* grouping.c */
extern bool ppl_can_combine(const Aggref *aggregate);
extern void ppl_add_hashed_paths(PlannerInfo *root, RelOptInfo *input, RelOptInfo *grouped, List *clauses);
extern void ppl_add_grouping_paths(PlannerInfo *root, RelOptInfo *input, RelOptInfo *grouped, void *extra);

/* limit.c */
extern int ppl_parent_limit(PlannerInfo *root, List *order);
extern bool ppl_find_limit(PlannerInfo *root, Expr *key, PplLimit *limit);

/* nulls.c */
extern void ppl_add_null_order_paths(PlannerInfo *root, RelOptInfo *rel, RangeTblEntry *rte);

/* counters.c */
extern List *ppl_counted_keys(Path *path, List *wanted);
extern void ppl_add_counted_scan_paths(PlannerInfo *root, RelOptInfo *rel, RangeTblEntry *rte);
extern void ppl_add_counted_window_paths(PlannerInfo *root, RelOptInfo *input, RelOptInfo *windowed, void *extra);
extern void ppl_keep_early_paths(PlannerInfo *root, RelOptInfo *table);

/* shards.c */
extern void ppl_prepare_shard(RelOptInfo *rel);
extern void ppl_group_on_shards(PlannerInfo *root, RelOptInfo *input, RelOptInfo *grouped, void *extra);

/* estimate.c */
extern bool ppl_is_own_function(Oid function, const char *prefix);
extern void ppl_register_keys(PlannerInfo *root, RelOptInfo *rel, RangeTblEntry *rte);
extern bool ppl_estimate_key(PlannerInfo *root, Oid index, VariableStatData *result);
extern bool ppl_estimate_group_key(PlannerInfo *root, RangeTblEntry *rte, AttrNumber column, VariableStatData *result);

#endif
