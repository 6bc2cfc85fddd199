/*
 * simplify.c
 *	  Readying a Query for printing: constants are folded, and our own marks taken out.
 *
 * The planner's folding will not do: it rewrites what is left into forms that
 * have no SQL, and stops at subqueries over constants, which lambdas lower to.
 */
#include "postgres.h"

#include "catalog/pg_namespace.h"
#include "catalog/pg_proc.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "tcop/tcopprot.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "dialect/printer.h"

/* With its schema, unless that is pg_catalog. */
char *
ppl_function_name(Oid function)
{
	Oid schema = get_func_namespace(function);

	return schema == PG_CATALOG_NAMESPACE ? get_func_name(function)
										  : psprintf("%s.%s", get_namespace_name(schema), get_func_name(function));
}

static bool
is_call(const Node *node, const char *name)
{
	return IsA(node, FuncExpr) && strcmp(ppl_function_name(((const FuncExpr *) node)->funcid), name) == 0;
}

/*
 * Can this differ between rows or runs?  "depth" counts the subqueries entered.
 * Of the stable functions that we emit, only those without arguments can.
 */
static bool
varies(Node *node, void *context)
{
	int depth = *(int *) context;

	if (node == NULL)
		return false;
	if (IsA(node, Var))
		return (int) ((Var *) node)->varlevelsup >= depth;
	if (IsA(node, RangeTblEntry))
		return ((RangeTblEntry *) node)->rtekind == RTE_RELATION ||
			   (((RangeTblEntry *) node)->rtekind == RTE_CTE && (int) ((RangeTblEntry *) node)->ctelevelsup >= depth);
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, varies, &(int){depth + 1}, QTW_EXAMINE_RTES_BEFORE);
	if (IsA(node, FuncExpr) && !is_call(node, "ppl.mark"))
	{
		const FuncExpr *call = (FuncExpr *) node;
		char volatility = func_volatile(call->funcid);

		if (volatility == PROVOLATILE_VOLATILE || (volatility == PROVOLATILE_STABLE && call->args == NIL) ||
			(call->funcretset && depth == 0))
			return true;
	}
	if (IsA(node, Param) && (depth == 0 || ((Param *) node)->paramkind == PARAM_EXTERN))
		return true;
	if (depth == 0 && (IsA(node, Aggref) || IsA(node, WindowFunc) || IsA(node, CaseTestExpr)))
		return true;
	return expression_tree_walker(node, varies, context);
}

static bool
can_fold(const Node *node)
{
	switch (nodeTag(node))
	{
		case T_ArrayCoerceExpr:
		case T_ArrayExpr:
		case T_BoolExpr:
		case T_BooleanTest:
		case T_CaseExpr:
		case T_CoalesceExpr:
		case T_CoerceViaIO:
		case T_DistinctExpr:
		case T_FuncExpr:
		case T_MinMaxExpr:
		case T_NullIfExpr:
		case T_NullTest:
		case T_OpExpr:
		case T_RelabelType:
		case T_ScalarArrayOpExpr:
		case T_SubLink:
		case T_SubscriptingRef:
			return exprType(node) != RECORDOID && !varies(unconstify(Node *, node), &(int){0});
		default:
			return false;
	}
}

static Node *
evaluate(Node *node)
{
	Const *result = makeNullConst(exprType(node), exprTypmod(node), exprCollation(node));
	Query *query = makeNode(Query);
	QueryDesc *execution;
	Datum value;

	query->commandType = CMD_SELECT;
	query->jointree = makeFromExpr(NIL, NULL);
	query->targetList = list_make1(makeTargetEntry((Expr *) copyObject(node), 1, NULL, false));
	query->hasSubLinks = checkExprHasSubLink(node);
	execution = CreateQueryDesc(pg_plan_query(query, "", 0, NULL), "", GetActiveSnapshot(), InvalidSnapshot,
								None_Receiver, NULL, NULL, 0);
	ExecutorStart(execution, 0);
	value = slot_getattr(ExecProcNode(execution->planstate), 1, &result->constisnull);
	if (!result->constisnull)
		result->constvalue = datumCopy(value, result->constbyval, result->constlen);
	ExecutorFinish(execution);
	ExecutorEnd(execution);
	FreeQueryDesc(execution);
	return (Node *) result;
}

static bool
is_truth(const Node *node, bool truth)
{
	return IsA(node, Const) && !((const Const *) node)->constisnull &&
		   DatumGetBool(((const Const *) node)->constvalue) == truth;
}

static Node *simplify(Node *node, void *query);

/* A branch that cannot be taken is not evaluated, since it might fail. */
static Node *
simplify_case(const CaseExpr *choice, Query *query)
{
	CaseExpr *result = makeNode(CaseExpr);

	*result = *choice;
	result->args = NIL;
	foreach_node(CaseWhen, branch, choice->args)
	{
		CaseWhen *kept = makeNode(CaseWhen);

		kept->expr = (Expr *) simplify((Node *) branch->expr, query);
		if (is_truth((Node *) kept->expr, true))
		{
			result->defresult = branch->result;
			break;
		}
		if (IsA(kept->expr, Const))
			continue;
		kept->result = (Expr *) simplify((Node *) branch->result, query);
		result->args = lappend(result->args, kept);
	}
	result->defresult = (Expr *) simplify((Node *) result->defresult, query);
	return result->args ? (Node *) result : (Node *) result->defresult;
}

static Node *
simplify_logic(BoolExpr *logic)
{
	bool neutral = logic->boolop == AND_EXPR;
	List *args = NIL;

	foreach_ptr(Node, arg, logic->args)
	{
		if (is_truth(arg, !neutral))
			return arg;
		if (!is_truth(arg, neutral))
			args = lappend(args, arg);
	}
	logic->args = args;
	return args == NIL ? makeBoolConst(neutral, false) : list_length(args) == 1 ? linitial(args) : (Node *) logic;
}

/* A subquery's column that is a constant, where no join could make it null. */
static Node *
simplify_column(Var *column, const Query *query)
{
	const RangeTblEntry *from = column->varlevelsup == 0 ? rt_fetch(column->varno, query->rtable) : NULL;
	const TargetEntry *target;

	if (from == NULL || from->rtekind != RTE_SUBQUERY || query->hasSubLinks || query->setOperations ||
		!IsA(linitial(query->jointree->fromlist), RangeTblRef))
		return (Node *) column;
	target = get_tle_by_resno(from->subquery->targetList, column->varattno);
	return target != NULL && IsA(target->expr, Const) ? (Node *) target->expr : (Node *) column;
}

/* In UTC, the wall-clock time of the instant of a wall-clock time is itself, and so the other way round. */
static Node *
simplify_round_trip(Node *node)
{
	const FuncExpr *outer = (FuncExpr *) node;
	const FuncExpr *inner = linitial(outer->args);
	const Const *zone = lsecond(outer->args);

	if (is_call((const Node *) inner, is_call(node, "ppl.instant") ? "ppl.wall_clock" : "ppl.instant") &&
		equal(zone, lsecond(inner->args)) && IsA(zone, Const) && !zone->constisnull &&
		strcmp(ppl_constant_text(zone), "UTC") == 0)
		return linitial(inner->args);
	return node;
}

static Node *
simplify(Node *node, void *query)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (node == NULL)
		return NULL;
	if (IsA(node, Query))
		return (Node *) ppl_simplify((Query *) node);
	if (IsA(node, Var))
		return simplify_column((Var *) node, query);
	if (can_fold(node))
		return evaluate(node);
	if (IsA(node, CaseExpr))
		return simplify_case((CaseExpr *) node, query);
	node = expression_tree_mutator(node, simplify, query);
	if (can_fold(node))
		return evaluate(node);
	if (is_andclause(node) || is_orclause(node))
		return simplify_logic((BoolExpr *) node);
	if (is_call(node, "ppl.wall_clock") || is_call(node, "ppl.instant"))
		return simplify_round_trip(node);
	return node;
}

/* Changes the query in place.  Its subqueries go first, so that their constants are known. */
Query *
ppl_simplify(Query *query)
{
	query->targetList = (List *) ppl_flatten_group_exprs(query, (Node *) query->targetList);
	query->havingQual = ppl_flatten_group_exprs(query, query->havingQual);
	foreach_node(RangeTblEntry, from, query->rtable)
		if (from->rtekind == RTE_SUBQUERY)
			ppl_simplify(from->subquery);
	query = query_tree_mutator(query, simplify, query, QTW_DONT_COPY_QUERY | QTW_IGNORE_RT_SUBQUERIES);
	if (query->jointree->quals != NULL && is_truth(query->jointree->quals, true))
		query->jointree->quals = NULL;
	return query;
}
