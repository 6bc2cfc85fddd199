/*
 * shards.c
 *	  Letting postgres_fdw send more of a pipeline to the other server.
 *
 * postgres_fdw decides what can run remotely and writes the SQL.  This file only
 * rewords conditions that it would keep local for reasons that do not hold here,
 * and makes the planner take a remote aggregation whenever there is one.
 */
#include "postgres.h"

#include "catalog/pg_collation_d.h"
#include "foreign/fdwapi.h"
#include "foreign/foreign.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/subselect.h"
#include "utils/lsyscache.h"

#include "compat.h"
#include "planner/planner.h"

static bool
is_on_shard(const RelOptInfo *rel)
{
	return rel->fdwroutine &&
		   strcmp(GetForeignDataWrapper(GetForeignServer(rel->serverid)->fdwid)->fdwname, "postgres_fdw") == 0;
}

static bool
holds_executor_value(Node *node, void *context)
{
	if (!node)
		return false;
	if (IsA(node, Param))
		return ((Param *) node)->paramkind != PARAM_EXTERN;
	return expression_tree_walker(node, holds_executor_value, context);
}

/* Is it a computation, such as "an hour ago", with one result for the whole statement? */
static bool
is_computed_once(Node *expr)
{
	return !IsA(expr, Const) && !IsA(expr, Param) && !contain_var_clause(expr) && !contain_volatile_functions(expr) &&
		   !contain_subplans(expr) && !holds_executor_value(expr, NULL);
}

/*
 * To read min() or max() in order, PostgreSQL plans a shallow copy of the level,
 * which can use its parent's subqueries but cannot have any of its own.
 */
static PlannerInfo *
level_for_subqueries(PlannerInfo *root)
{
	PlannerInfo *parent = root->parent_root;

	return parent && parent->upper_rels[UPPERREL_FINAL] == root->upper_rels[UPPERREL_FINAL] ? parent : root;
}

/* (SELECT expr), which is computed here and sent as a parameter. */
static Node *
as_parameter(PlannerInfo *root, Node *expr)
{
	Query *query = makeNode(Query);
	SubLink *link = makeNode(SubLink);

	query->commandType = CMD_SELECT;
	query->jointree = makeFromExpr(NIL, NULL);
	query->targetList = list_make1(makeTargetEntry((Expr *) expr, 1, NULL, false));
	link->subLinkType = EXPR_SUBLINK;
	link->subselect = (Node *) query;
	link->location = -1;
	return SS_process_sublinks(level_for_subqueries(root), (Node *) link, false);
}

/* Only operands of comparisons are taken, so that nothing under a CASE is computed early. */
static void
compute_operands_here(PlannerInfo *root, Node *condition)
{
	ListCell *lc;

	check_stack_depth();
	if (IsA(condition, BoolExpr))
	{
		foreach(lc, ((BoolExpr *) condition)->args)
			compute_operands_here(root, lfirst(lc));
	}
	else if (IsA(condition, OpExpr))
	{
		foreach(lc, ((OpExpr *) condition)->args)
		{
			if (is_computed_once(lfirst(lc)))
				lfirst(lc) = as_parameter(root, lfirst(lc));
		}
	}
}

static void
drop_collation_if_ours(Oid function, Oid *collation)
{
	if (*collation == DEFAULT_COLLATION_OID && strcmp(get_namespace_name(get_func_namespace(function)), "ppl") == 0)
		*collation = InvalidOid;
}

/*
 * A call on strings that are not columns, such as a JSON key or the name of a
 * zone, stays local in case the servers' collations differ.  Ours use none.
 */
static bool
drop_unused_collations(Node *node, void *context)
{
	if (!node)
		return false;
	if (IsA(node, FuncExpr))
		drop_collation_if_ours(((FuncExpr *) node)->funcid, &((FuncExpr *) node)->inputcollid);
	else if (IsA(node, OpExpr))
		drop_collation_if_ours(get_opcode(((OpExpr *) node)->opno), &((OpExpr *) node)->inputcollid);
	return expression_tree_walker(node, drop_unused_collations, context);
}

static void
size_with_reworded_conditions(PlannerInfo *root, RelOptInfo *rel, Oid table)
{
	foreach_node(RestrictInfo, condition, rel->baserestrictinfo)
	{
		if (condition->pseudoconstant)
			continue;
		/* The estimate is cached, and is better while the values can be seen. */
		clause_selectivity(root, (Node *) condition, 0, JOIN_INNER, NULL);
		condition->clause = copyObject(condition->clause);
		compute_operands_here(root, (Node *) condition->clause);
		drop_unused_collations((Node *) condition->clause, NULL);
	}
	GetFdwRoutineByServerId(rel->serverid)->GetForeignRelSize(root, rel, table);
}

/* No hook is called between a table getting its conditions and postgres_fdw sorting them into remote and local. */
void
ppl_prepare_shard(RelOptInfo *rel)
{
	if (is_on_shard(rel))
		rel->fdwroutine->GetForeignRelSize = size_with_reworded_conditions; /* in this relation's own copy */
}

static bool
groups_remotely(const Path *path)
{
	check_stack_depth();
	if (IsA(path, AppendPath))
	{
		foreach_ptr(Path, part, ((AppendPath *) path)->subpaths)
		{
			if (groups_remotely(part))
				return true;
		}
	}
	return IsA(path, ForeignPath) && IS_UPPER_REL(path->parent);
}

/* Each partition's own groups, if it has them all and some are made remotely; else NIL. */
static List *
grouped_partitions(PlannerInfo *root, RelOptInfo *input)
{
	List *parts = NIL;
	bool any_remote = false;

	for (int i = bms_next_member(input->live_parts, -1); i >= 0; i = bms_next_member(input->live_parts, i))
	{
		RelOptInfo *part;

		if (IS_DUMMY_REL(input->part_rels[i]))
			continue;
		part = fetch_upper_rel(root, UPPERREL_GROUP_AGG, input->part_rels[i]->relids);
		if (!part->cheapest_total_path)
			return NIL;
		any_remote |= groups_remotely(part->cheapest_total_path);
		parts = lappend(parts, part);
	}
	return any_remote ? parts : NIL;
}

/*
 * There are never more groups than rows, and PostgreSQL expects as many when a
 * key is computed, as a span is.  So costs are no guide: drop the local paths,
 * and have the remote ones made again in case they have already lost.
 */
void
ppl_group_on_shards(PlannerInfo *root, RelOptInfo *input, RelOptInfo *grouped, void *extra)
{
	List *local = grouped->pathlist;
	List *parts;

	if (is_on_shard(grouped))
	{
		if (list_length(local) == 1 && groups_remotely(linitial(local)))
			return;
		grouped->pathlist = NIL;
		grouped->fdw_private = NULL;
		grouped->fdwroutine->GetForeignUpperPaths(root, UPPERREL_GROUP_AGG, input, grouped, extra);
		if (grouped->pathlist == NIL)
			grouped->pathlist = local;
	}
	else if (IS_PARTITIONED_REL(input) && (parts = grouped_partitions(root, input)) != NIL)
	{
		grouped->pathlist = grouped->partial_pathlist = NIL;
		add_paths_to_append_rel(root, grouped, parts);
	}
}
