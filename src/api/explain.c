/*
 * explain.c
 *	  ppl.explain(text, mode): the logical plan, then PostgreSQL's.
 */
#include "postgres.h"

#include "commands/explain.h"
#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"

#include "api/api.h"

static void
put_line(FunctionCallInfo fcinfo, const char *line)
{
	const ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;

	tuplestore_putvalues(set->setResult, set->setDesc, &(Datum){CStringGetTextDatum(line)}, &(bool){false});
}

static void
put_section(FunctionCallInfo fcinfo, const char *title, const char *text)
{
	put_line(fcinfo, title);
	while (*text != '\0')
	{
		int length = (int) strcspn(text, "\n");

		put_line(fcinfo, psprintf("  %.*s", length, text));
		text += length + (text[length] != '\0');
	}
}

static char *
physical_plan(PlannedStmt *plan, const char *text, bool costs, bool verbose)
{
	QueryDesc *execution =
		CreateQueryDesc(plan, text, GetActiveSnapshot(), InvalidSnapshot, None_Receiver, NULL, NULL, 0);
	ExplainState *explain = NewExplainState();

	explain->costs = costs;
	explain->verbose = verbose;
	ExecutorStart(execution, EXEC_FLAG_EXPLAIN_ONLY);
	ExplainPrintPlan(explain, execution);
	ExecutorEnd(execution);
	FreeQueryDesc(execution);
	return explain->str->data;
}

PG_FUNCTION_INFO_V1(ppl_explain);
Datum
ppl_explain(PG_FUNCTION_ARGS)
{
	const char *query = text_to_cstring(PG_GETARG_TEXT_PP(0));
	const char *mode = text_to_cstring(PG_GETARG_TEXT_PP(1));
	bool simple = pg_strcasecmp(mode, "simple") == 0;
	bool cost = pg_strcasecmp(mode, "cost") == 0;
	bool extended = pg_strcasecmp(mode, "extended") == 0;
	PplInspection inspection;

	if (!simple && !cost && !extended && pg_strcasecmp(mode, "standard") != 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("unknown explain mode \"%s\"", mode),
				errhint("Use simple, standard, cost or extended."));
	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	inspection = ppl_inspect(query);

	put_line(fcinfo, "Logical plan");
	foreach_ptr(char, line, ppl_describe_plan(inspection.logical, !simple))
		put_line(fcinfo, line);
	if (!simple)
		put_section(fcinfo, "PostgreSQL plan", physical_plan(inspection.physical, query, cost, extended));
	return (Datum) 0;
}
