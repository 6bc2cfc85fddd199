/*
 * stages.c
 *	  Taking text through the compiler and the planner, for callers that want to see the results.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "parser/parse_param.h"
#include "tcop/tcopprot.h"
#include "utils/snapmgr.h"

#include "api/api.h"
#include "compile.h"
#include "entry/entry.h"

/* Leaves the query as it is. */
PlannedStmt *
ppl_optimize(const Query *query, const char *text)
{
	Query *rewritten = linitial_node(Query, pg_rewrite_query(copyObject(unconstify(Query *, query))));

	return pg_plan_query(rewritten, text, CURSOR_OPT_PARALLEL_OK, NULL);
}

/* It is the executor that checks privileges, those behind views included. */
static void
check_privileges(PlannedStmt *plan, const char *text)
{
	QueryDesc *execution =
		CreateQueryDesc(plan, text, GetActiveSnapshot(), InvalidSnapshot, None_Receiver, NULL, NULL, 0);

	ExecutorStart(execution, EXEC_FLAG_EXPLAIN_ONLY);
	ExecutorEnd(execution);
	FreeQueryDesc(execution);
}

/* Fails wherever ppl() would fail to start. */
PplInspection
ppl_inspect(const char *text)
{
	ParseState *scope = make_parsestate(NULL);
	PplCaret caret = {text};
	PplInspection result;
	Oid *types = NULL;
	int count = 0;

	setup_parse_variable_parameters(scope, &types, &count);
	ppl_push_caret(&caret);
	result.logical = ppl_plan(text, scope);
	result.query = ppl_analyse(result.logical, text);
	ppl_pop_caret(&caret);
	result.physical = ppl_optimize(result.query, text);
	check_privileges(result.physical, text);
	return result;
}
