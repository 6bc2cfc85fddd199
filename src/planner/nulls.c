/*
 * nulls.c
 *	  Serving PPL's order of nulls from an ordinary btree index.
 *
 * PPL sorts nulls below every value and a default index above, so neither
 * direction of the index gives PPL's order.  But the rows with a null and the
 * rows with a value are each in order, so two index scans, one after the other,
 * do.  PostgreSQL plans each of them for a copy of the relation that has one
 * more condition, and whose index claims the other order of nulls.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "catalog/pg_am_d.h"
#include "nodes/makefuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/restrictinfo.h"
#include "optimizer/tlist.h"

#include "compat.h"
#include "planner/planner.h"

static RelOptInfo *
copy_rel(RelOptInfo *rel)
{
	return memcpy(palloc(sizeof(RelOptInfo)), rel, sizeof(RelOptInfo));
}

/* The position of the sort key in the index, if its nulls are at the wrong end there; else -1. */
static int
misplaced_column(IndexOptInfo *index, PathKey *key)
{
	if (index->relam != BTREE_AM_OID || !index->sortopfamily || (index->indpred && !index->predOK))
		return -1;
	for (int column = 0; column < index->nkeycolumns; column++)
	{
		bool backward = index->reverse_sort[column] != ppl_pathkey_descends(key);
		Expr *indexed = list_nth_node(TargetEntry, index->indextlist, column)->expr;

		if ((index->nulls_first[column] != backward) != key->pk_nulls_first &&
			find_ec_member_matching_expr(key->pk_eclass, indexed, index->rel->relids))
			return column;
	}
	return -1;
}

static NullTest *
make_null_test(IndexOptInfo *index, int column, NullTestType type)
{
	NullTest *test = makeNode(NullTest);

	test->arg = list_nth_node(TargetEntry, index->indextlist, column)->expr;
	test->nulltesttype = type;
	test->location = -1;
	return test;
}

/* An ordered scan of the rows that pass the test, if there is one.  NULL if the index cannot give it. */
static Path *
scan_part(PlannerInfo *root, IndexOptInfo *index, int column, NullTest *test)
{
	RelOptInfo *part = copy_rel(index->rel);
	IndexOptInfo *flipped = memcpy(palloc(sizeof(IndexOptInfo)), index, sizeof(IndexOptInfo));
	Size flags = index->nkeycolumns * sizeof(bool);

	flipped->rel = part;
	flipped->nulls_first = memcpy(palloc(flags), index->nulls_first, flags);
	flipped->nulls_first[column] = !index->nulls_first[column];
	flipped->amhasgetbitmap = false;
	if (test)
	{
		RestrictInfo *condition = make_simple_restrictinfo(root, &test->xpr);

		flipped->indrestrictinfo = lappend(list_copy(index->indrestrictinfo), condition);
		part->baserestrictinfo = lappend(list_copy(part->baserestrictinfo), condition);
		part->rows = clamp_row_est(part->rows * clause_selectivity(root, (Node *) condition, 0, JOIN_INNER, NULL));
	}
	part->indexlist = list_make1(flipped);
	part->pathlist = part->partial_pathlist = part->joininfo = NIL;
	part->has_eclass_joins = false;
	create_index_paths(root, part);
	return get_cheapest_path_for_pathkeys(part->pathlist, list_make1(linitial(root->query_pathkeys)), NULL, TOTAL_COST,
										  false);
}

static void
add_paths_for_index(PlannerInfo *root, RelOptInfo *rel, IndexOptInfo *index, int column)
{
	PathKey *key = linitial(root->query_pathkeys);
	NullTest *present = make_null_test(index, column, IS_NOT_NULL);
	bool has_nulls = !predicate_implied_by(list_make1(present), rel->baserestrictinfo, false);
	Path *values = scan_part(root, index, column, has_nulls ? present : NULL);
	Path *nulls;
	RelOptInfo *whole;
	AppendPath *both;

	if (!values)
		return;
	if (!has_nulls)
	{
		add_path(rel, values);
		return;
	}
	nulls = scan_part(root, index, column, make_null_test(index, column, IS_NULL));
	if (!nulls || compare_pathkeys(nulls->pathkeys, values->pathkeys) != PATHKEYS_EQUAL)
		return;

	/* An Append whose relation has conditions would take its children for partitions to prune. */
	whole = copy_rel(rel);
	whole->baserestrictinfo = NIL;
	both = create_append_path(root, whole, key->pk_nulls_first ? list_make2(nulls, values) : list_make2(values, nulls),
							  NIL, values->pathkeys, NULL, 0, false, rel->rows);

	/* A partition must stay one child of its table's Append, which would absorb a bare Append. */
	add_path(rel, (Path *) create_projection_path(root, rel, &both->path, rel->reltarget));
}

void
ppl_add_null_order_paths(PlannerInfo *root, RelOptInfo *rel, RangeTblEntry *rte)
{
	if (!root->query_pathkeys || rte->inh || rte->tablesample || rel->lateral_relids || root->parse->rowMarks ||
		root->parse->commandType != CMD_SELECT)
		return;
	foreach_node(IndexOptInfo, index, rel->indexlist)
	{
		int column = misplaced_column(index, linitial(root->query_pathkeys));

		if (column >= 0)
			add_paths_for_index(root, rel, index, column);
	}
}
