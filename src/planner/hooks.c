/*
 * hooks.c
 *	  Where the planner calls us.
 *
 * Each hook passes the call on, then offers our paths if the query level came
 * from ppl().  A new kind of path is a row in one of the two tables.
 */
#include "postgres.h"

#include "optimizer/paths.h"
#include "optimizer/plancat.h"
#include "optimizer/planner.h"
#include "utils/guc.h"

#include "batch/aggregate.h"
#include "planner/planner.h"
#include "reduce/reduce.h"

/* Called for each table, subquery or other source, once PostgreSQL has made its paths. */
static void (*const scan_providers[])(PlannerInfo *root, RelOptInfo *rel, RangeTblEntry *rte) = {
	ppl_add_filtering_paths,
	ppl_add_null_order_paths,
	ppl_add_counted_scan_paths,
	ppl_register_keys,
};

/* Called for a step after scans and joins.  "extra" is as for create_upper_paths_hook. */
static const struct
{
	UpperRelationKind stage;
	void (*add_paths)(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output, void *extra);
} upper_providers[] = {
	{UPPERREL_WINDOW, ppl_add_counted_window_paths},
	{UPPERREL_WINDOW, ppl_add_window_paths},
	{UPPERREL_GROUP_AGG, ppl_add_grouping_paths},
	{UPPERREL_GROUP_AGG, ppl_group_on_shards}, /* last, since it drops the others' paths */
};

static bool enable_batch = true;

static get_relation_info_hook_type next_table_hook;
static set_rel_pathlist_hook_type next_scan_hook;
static create_upper_paths_hook_type next_upper_hook;
static get_relation_stats_hook_type next_relation_stats_hook;
static get_index_stats_hook_type next_index_stats_hook;

/* Batches keep 64-bit values in Datums. */
static bool
is_ours(PlannerInfo *root)
{
	return FLOAT8PASSBYVAL && enable_batch && ppl_is_marked(root);
}

static void
prepare_table(PlannerInfo *root, Oid table, bool is_parent, RelOptInfo *rel)
{
	if (next_table_hook)
		next_table_hook(root, table, is_parent, rel);
	if (!is_ours(root))
		return;
	ppl_prepare_shard(rel);
	ppl_keep_early_paths(root, rel);
}

static void
add_scan_paths(PlannerInfo *root, RelOptInfo *rel, Index rti, RangeTblEntry *rte)
{
	if (next_scan_hook)
		next_scan_hook(root, rel, rti, rte);
	if (!is_ours(root) || IS_DUMMY_REL(rel))
		return;
	for (int i = 0; i < (int) lengthof(scan_providers); i++)
		scan_providers[i](root, rel, rte);
}

static void
add_upper_paths(PlannerInfo *root, UpperRelationKind stage, RelOptInfo *input, RelOptInfo *output, void *extra)
{
	if (next_upper_hook)
		next_upper_hook(root, stage, input, output, extra);
	if (!is_ours(root))
		return;
	for (int i = 0; i < (int) lengthof(upper_providers); i++)
	{
		if (upper_providers[i].stage == stage)
			upper_providers[i].add_paths(root, input, output, extra);
	}
}

static bool
relation_stats(PlannerInfo *root, RangeTblEntry *rte, AttrNumber column, VariableStatData *result)
{
	return (next_relation_stats_hook && next_relation_stats_hook(root, rte, column, result)) ||
		   (is_ours(root) && ppl_estimate_group_key(root, rte, column, result));
}

static bool
index_stats(PlannerInfo *root, Oid index, AttrNumber column, VariableStatData *result)
{
	return ppl_estimate_key(root, index, result) ||
		   (next_index_stats_hook && next_index_stats_hook(root, index, column, result));
}

void
ppl_planner_init(void)
{
	DefineCustomBoolVariable("ppl.enable_batch", "Enables the planner's use of PPL's own plans and estimates.", NULL,
							 &enable_batch, true, PGC_USERSET, GUC_EXPLAIN, NULL, NULL, NULL);
	ppl_mark_init();
	ppl_scan_register();
	RegisterCustomScanMethods(&ppl_aggregate_methods);
	RegisterCustomScanMethods(&ppl_window_methods);

	next_table_hook = get_relation_info_hook;
	get_relation_info_hook = prepare_table;
	next_scan_hook = set_rel_pathlist_hook;
	set_rel_pathlist_hook = add_scan_paths;
	next_upper_hook = create_upper_paths_hook;
	create_upper_paths_hook = add_upper_paths;
	next_relation_stats_hook = get_relation_stats_hook;
	get_relation_stats_hook = relation_stats;
	next_index_stats_hook = get_index_stats_hook;
	get_index_stats_hook = index_stats;
}
