/*
 * limit.c
 *	  Finding a LIMIT that can be pushed into an aggregation or a scan.
 *
 * The first N rows in some order hold at most N values of the leading sort key.
 * If that key is a group key further down, and nothing in between drops rows or
 * looks across groups, then only the groups with its first N values matter.
 * That holds through further grouping by the key, as in stats | xyseries | head.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "utils/lsyscache.h"

#include "compat.h"
#include "planner/planner.h"

#define LARGEST_LIMIT 100000

/* Looks through COLLATE.  NULL if a collation would change which values are equal. */
static Expr *
bare(Expr *expr)
{
	Oid collation = exprCollation((Node *) expr);

	if (OidIsValid(collation) && !get_collation_isdeterministic(collation))
		return NULL;
	if (IsA(expr, RelabelType) && exprType((Node *) ((RelabelType *) expr)->arg) == exprType((Node *) expr))
		return bare(((RelabelType *) expr)->arg);
	return expr;
}

/* Adds a constant LIMIT or OFFSET to the total. */
static bool
add_count(Node *clause, int *total)
{
	Const *count = (Const *) clause;

	if (!IsA(clause, Const) || count->constisnull || (uint64) DatumGetInt64(count->constvalue) > LARGEST_LIMIT)
		return false;
	*total += (int) DatumGetInt64(count->constvalue);
	return true;
}

static bool
own_limit(Query *query, Expr *key, PplLimit *limit)
{
	SortGroupClause *sort;
	Expr *sorted;
	int count = 0;

	if (!query->sortClause || !query->limitCount || !add_count(query->limitCount, &count) ||
		(query->limitOffset && !add_count(query->limitOffset, &count)))
		return false;
	sort = linitial_node(SortGroupClause, query->sortClause);
	sorted = (Expr *) get_sortgroupclause_expr(sort, query->targetList);
	if (count == 0 || !equal(bare(sorted), key))
		return false;
	*limit = (PplLimit){count, sort, exprCollation((Node *) sorted)};
	return true;
}

/* The range table index of this level in its parent, if it is the parent's only source and is not filtered there. */
static int
place_in_parent(PlannerInfo *root)
{
	PlannerInfo *parent = root->parent_root;
	RelOptInfo *rel;
	int relid;

	if (!parent || !parent->simple_rel_array || !bms_get_singleton_member(parent->all_baserels, &relid))
		return 0;
	rel = parent->simple_rel_array[relid];

	/* A subquery gets its subroot once it has been planned. */
	if (rel->rtekind != RTE_SUBQUERY || rel->subroot || rel->baserestrictinfo || planner_rt_fetch(relid, parent)->inh)
		return 0;
	return relid;
}

/* "key" is an expression in this level's target list. */
bool
ppl_find_limit(PlannerInfo *root, Expr *key, PplLimit *limit)
{
	Query *query = root->parse;
	int relid;

	check_stack_depth();
	key = bare(key);
	if (!key || query->havingQual || query->hasWindowFuncs || query->hasTargetSRFs || query->distinctClause ||
		query->groupingSets || query->rowMarks)
		return false;
	if (query->limitCount || query->limitOffset)
		return own_limit(query, key, limit);
	if ((relid = place_in_parent(root)) == 0)
		return false;

	foreach_node(TargetEntry, above, root->parent_root->parse->targetList)
	{
		Var *var = (Var *) bare(above->expr);

		if (var && IsA(var, Var) && var->varno == relid && var->varlevelsup == 0 && var->varattno > 0 &&
			equal(bare(get_tle_by_resno(query->targetList, var->varattno)->expr), key))
			return ppl_find_limit(root->parent_root, above->expr, limit);
	}
	return false;
}

/* Does the parent's sort key order rows as this level's does? */
static bool
sorts_alike(PlannerInfo *root, SortGroupClause *own, int relid, SortGroupClause *parents)
{
	Node *below = get_sortgroupclause_expr(own, root->parse->targetList);
	Node *above = get_sortgroupclause_expr(parents, root->parent_root->parse->targetList);
	Var *var = (Var *) bare((Expr *) above);

	return own->sortop == parents->sortop && own->nulls_first == parents->nulls_first &&
		   exprCollation(below) == exprCollation(above) && var && IsA(var, Var) && var->varno == relid &&
		   var->varlevelsup == 0 && var->varattno > 0 &&
		   equal(bare(get_tle_by_resno(root->parse->targetList, var->varattno)->expr), bare((Expr *) below));
}

static bool
returns_its_rows(const Query *query)
{
	return !query->hasAggs && !query->groupClause && !query->groupingSets && !query->havingQual &&
		   !query->hasTargetSRFs && !query->distinctClause && !query->rowMarks;
}

/* How many of this level's first rows in "order", a list of SortGroupClause, its parent reads; 0 if that is not known.
 */
int
ppl_parent_limit(PlannerInfo *root, List *order)
{
	int relid = place_in_parent(root);
	Query *parent = relid ? root->parent_root->parse : NULL;
	int count = 0;

	if (!parent || root->parse->limitCount || root->parse->limitOffset || root->parse->distinctClause ||
		!returns_its_rows(parent) || parent->hasWindowFuncs || parent->limitOption == LIMIT_OPTION_WITH_TIES ||
		!parent->limitCount || !add_count(parent->limitCount, &count) ||
		(parent->limitOffset && !add_count(parent->limitOffset, &count)) || !parent->sortClause ||
		list_length(parent->sortClause) > list_length(order))
		return 0;
	for (int i = 0; i < list_length(parent->sortClause); i++)
	{
		if (!sorts_alike(root, list_nth(order, i), relid, list_nth(parent->sortClause, i)))
			return 0;
	}
	return count;
}
