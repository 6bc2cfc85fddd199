/*
 * settle.c
 *	  Replacing a call's range table entry with its query.
 *
 * That happens before the next column reference or at the end of analysis,
 * whichever comes first, so the parser's own checks may never see the query.
 */
#include "postgres.h"

#include "catalog/pg_proc.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "parser/analyze.h"
#include "parser/parse_param.h"
#include "parser/parse_relation.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"

#include "compat.h"
#include "entry/entry.h"

static post_parse_analyze_hook_type next_post_parse_analyze;

static bool settle_walker(Node *node, void *pstate);

/* The executor would check this, but it never sees the function. */
static void
check_execute_privilege(Oid function)
{
	AclResult result = object_aclcheck(ProcedureRelationId, function, GetUserId(), ACL_EXECUTE);

	if (result != ACLCHECK_OK)
		aclcheck_error(result, OBJECT_FUNCTION, get_func_name(function));
}

static PplCall *
call_made_by(ParseState *pstate, FuncExpr *function)
{
	Node *first;

	if (!IsA(function, FuncExpr) || function->args == NIL || function->funcvariadic)
		return NULL;
	first = linitial(function->args);
	return ppl_call_of_literal(pstate, IsA(first, NamedArgExpr) ? (Node *) ((NamedArgExpr *) first)->arg : first);
}

/* The parser copies some expressions, so one call can have several entries. */
static Query *
take_query(ParseState *pstate, PplCall *call, List *arguments)
{
	bool taken = call->query_taken;

	if (!call->has_placeholders)
	{
		call->query_taken = true;
		return taken ? copyObject(call->query) : call->query;
	}
	/* Calls inside the arguments go first, while their query levels are still the ones they were compiled for. */
	settle_walker((Node *) arguments, pstate);
	return ppl_bind_arguments(pstate, copyObject(call->query), arguments,
							  (PplCaret){call->text, pstate->p_sourcetext, call->location});
}

static bool
returns_result(RangeTblEntry *rte)
{
	ListCell *cell;

	foreach(cell, rte->functions)
		if (exprType(lfirst_node(RangeTblFunction, cell)->funcexpr) == ppl_entry_types.result)
			return true;
	return false;
}

/* Turn the entry into a subquery, in place. */
static void
settle_entry(ParseState *pstate, RangeTblEntry *rte)
{
	RangeTblFunction *entry = linitial(rte->functions);
	FuncExpr *function = (FuncExpr *) entry->funcexpr;
	PplCall *call = call_made_by(pstate, function);

	if (call == NULL || list_length(rte->functions) > 1 || rte->funcordinality ||
		entry->funccolcount != ExecCleanTargetListLength(call->query->targetList))
		ppl_refuse_position();
	check_execute_privilege(function->funcid);

	rte->subquery = take_query(pstate, call, list_copy_tail(function->args, 1));
	rte->rtekind = RTE_SUBQUERY;
	rte->functions = NIL;
	if (rte->alias == NULL)
		rte->alias = copyObject(rte->eref);
}

/* Would this node outlive the loan with a layout that came from it? */
static bool
relies_on_shape(Node *node)
{
	if (IsA(node, FieldSelect))
		node = (Node *) ((FieldSelect *) node)->arg;
	else if (!IsA(node, RowExpr) && !IsA(node, Const))
		return false;
	return exprType(node) == ppl_entry_types.result || exprType(node) == ppl_entry_types.result_array;
}

/* The parser has already checked and copied the view's query, calls unsettled. */
static void
recheck_materialized_view(CreateTableAsStmt *create)
{
	Query *query = castNode(Query, create->query);

	if (isQueryUsingTempRelation(query) || query_contains_extern_params(query))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("materialized views must not use temporary tables or bound parameters"));
	create->into->viewQuery = (void *) copyObject(query);
}

/* These statements hold a query that is analysed along with them. */
static void
settle_utility(ParseState *pstate, Node *statement)
{
	if (IsA(statement, ExplainStmt))
		settle_walker(((ExplainStmt *) statement)->query, pstate);
	else if (IsA(statement, DeclareCursorStmt))
		settle_walker(((DeclareCursorStmt *) statement)->query, pstate);
	else if (IsA(statement, CreateTableAsStmt))
	{
		CreateTableAsStmt *create = (CreateTableAsStmt *) statement;

		settle_walker(create->query, pstate);
		if (create->into->viewQuery != NULL)
			recheck_materialized_view(create);
	}
}

static bool
settle_walker(Node *node, void *pstate)
{
	if (node == NULL)
		return false;
	if (IsA(node, RangeTblEntry))
	{
		if (returns_result((RangeTblEntry *) node))
			settle_entry(pstate, (RangeTblEntry *) node);
		return false;
	}
	if (relies_on_shape(node))
		ppl_refuse_position();
	if (!IsA(node, Query))
		return expression_tree_walker(node, settle_walker, pstate);
	if (((Query *) node)->commandType != CMD_UTILITY)
		return query_tree_walker((Query *) node, settle_walker, pstate, QTW_EXAMINE_RTES_BEFORE);
	settle_utility(pstate, ((Query *) node)->utilityStmt);
	return false;
}

/* Settling before any column reference gives whole-row references type record. */
Node *
ppl_settle_before_column(ParseState *pstate, ColumnRef *column)
{
	PplCall *call = ppl_newest_call(pstate);
	ListCell *cell;

	ppl_recall_shape();
	for (ParseState *level = pstate; level != NULL; level = level->parentParseState)
		foreach(cell, level->p_rtable)
		{
			RangeTblEntry *rte = lfirst(cell);

			if (returns_result(rte))
			{
				settle_entry(level, rte);
				ppl_refuse_locking(level, rte->eref->aliasname);
			}
		}
	return call && call->displaced_hook ? call->displaced_hook(pstate, column) : NULL;
}

static void
settle_after_analysis(ParseState *pstate, Query *query, JumbleState *jumble)
{
	PplCall *call = ppl_newest_call(pstate);

	if (call != NULL)
	{
		ppl_recall_shape();
		settle_walker((Node *) query, pstate);
		/* In place, because the hook that reads it may be our caller. */
		if (jumble != NULL)
			*jumble = *JumbleQuery(query);
	}
	for (; call != NULL; call = ppl_newest_call(pstate))
	{
		ppl_mix_query_id(query, call->text);
		ppl_forget_call(call);
	}
	if (next_post_parse_analyze)
		next_post_parse_analyze(pstate, query, jumble);
}

void
ppl_settle_init(void)
{
	next_post_parse_analyze = post_parse_analyze_hook;
	post_parse_analyze_hook = settle_after_analysis;
}
