/*
 * profile.c
 *	  ppl.profile(text): where a query's time goes.
 *
 * The rows are converted to text, as they would be for a client, and dropped.
 * The plan's figures are those of EXPLAIN ANALYZE.
 */
#include "postgres.h"

#include <math.h>

#include "commands/explain.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "api/api.h"
#include "compile.h"
#include "entry/entry.h"

typedef struct Formatter
{
	DestReceiver receiver;
	FmgrInfo *outputs;
	MemoryContext row_memory;
	double milliseconds;
} Formatter;

/* The milliseconds since *clock, which is set to now. */
static double
lap(instr_time *clock)
{
	instr_time start = *clock;
	instr_time elapsed;

	INSTR_TIME_SET_CURRENT(*clock);
	elapsed = *clock;
	INSTR_TIME_SUBTRACT(elapsed, start);
	return INSTR_TIME_GET_MILLISEC(elapsed);
}

static void
find_outputs(DestReceiver *self, int operation, TupleDesc columns)
{
	Formatter *formatter = (Formatter *) self;

	formatter->outputs = palloc(columns->natts * sizeof(FmgrInfo));
	for (int i = 0; i < columns->natts; i++)
	{
		Oid output;
		bool varlena;

		getTypeOutputInfo(TupleDescAttr(columns, i)->atttypid, &output, &varlena);
		fmgr_info(output, &formatter->outputs[i]);
	}
}

static bool
format_row(TupleTableSlot *row, DestReceiver *self)
{
	Formatter *formatter = (Formatter *) self;
	MemoryContext caller;
	instr_time clock;

	INSTR_TIME_SET_CURRENT(clock);
	slot_getallattrs(row);
	caller = MemoryContextSwitchTo(formatter->row_memory);
	for (int i = 0; i < row->tts_tupleDescriptor->natts; i++)
		if (!row->tts_isnull[i])
			OutputFunctionCall(&formatter->outputs[i], row->tts_values[i]);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(formatter->row_memory);
	formatter->milliseconds += lap(&clock);
	return true;
}

static JsonbValue *
member(const JsonbValue *object, const char *key)
{
	return getKeyJsonValueFromContainer(object->val.binary.data, key, (int) strlen(key), NULL);
}

static double
number_member(const JsonbValue *object, const char *key)
{
	return DatumGetFloat8(DirectFunctionCall1(numeric_float8, NumericGetDatum(member(object, key)->val.numeric)));
}

static const char *
text_member(const JsonbValue *object, const char *key, const char *before)
{
	const JsonbValue *value = member(object, key);

	return value ? psprintf("%s%.*s", before, value->val.string.len, value->val.string.val) : "";
}

static void
push_time(JsonbParseState **state, const char *key, double milliseconds)
{
	ppl_push_number(state, key, rint(milliseconds * 1000) / 1000);
}

/* An object under "key" whose one member is a time. */
static void
push_timing(JsonbParseState **state, const char *key, const char *name, double milliseconds)
{
	ppl_push_key(state, key);
	pushJsonbValue(state, WJB_BEGIN_OBJECT, NULL);
	push_time(state, name, milliseconds);
	pushJsonbValue(state, WJB_END_OBJECT, NULL);
}

/* EXPLAIN gives the mean of a node's loops, and this their sum. */
static void
push_plan(JsonbParseState **state, const JsonbValue *plan)
{
	const JsonbValue *children = member(plan, "Plans");
	double loops = number_member(plan, "Actual Loops");

	check_stack_depth();
	pushJsonbValue(state, WJB_BEGIN_OBJECT, NULL);
	ppl_push_text(state, "node",
				  psprintf("%s%s%s", text_member(plan, "Node Type", ""), text_member(plan, "Custom Plan Provider", " "),
						   text_member(plan, "Relation Name", " on ")));
	push_time(state, "time_ms", number_member(plan, "Actual Total Time") * loops);
	ppl_push_number(state, "rows", rint(number_member(plan, "Actual Rows") * loops));
	ppl_push_key(state, "children");
	pushJsonbValue(state, WJB_BEGIN_ARRAY, NULL);
	for (uint32 i = 0; children != NULL && i < JsonContainerSize(children->val.binary.data); i++)
		push_plan(state, getIthJsonbValueFromContainer(children->val.binary.data, i));
	pushJsonbValue(state, WJB_END_ARRAY, NULL);
	pushJsonbValue(state, WJB_END_OBJECT, NULL);
}

static JsonbValue *
measured_plan(QueryDesc *execution)
{
	ExplainState *explain = NewExplainState();
	Jsonb *document;

	explain->format = EXPLAIN_FORMAT_JSON;
	explain->analyze = explain->timing = true;
	ExplainBeginOutput(explain);
	ExplainOpenGroup("Query", NULL, true, explain);
	ExplainPrintPlan(explain, execution);
	ExplainCloseGroup("Query", NULL, true, explain);
	ExplainEndOutput(explain);
	document = DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(explain->str->data)));
	return member(getIthJsonbValueFromContainer(&document->root, 0), "Plan");
}

PG_FUNCTION_INFO_V1(ppl_profile);
Datum
ppl_profile(PG_FUNCTION_ARGS)
{
	PplCaret caret = {text_to_cstring(PG_GETARG_TEXT_PP(0))};
	Formatter formatter = {*None_Receiver};
	JsonbParseState *state = NULL;
	double analyze, optimize, run;
	instr_time clock;
	Query *query;
	PlannedStmt *plan;
	QueryDesc *execution;

	formatter.receiver.rStartup = find_outputs;
	formatter.receiver.receiveSlot = format_row;
	formatter.row_memory = AllocSetContextCreate(CurrentMemoryContext, "ppl.profile row", ALLOCSET_DEFAULT_SIZES);

	INSTR_TIME_SET_CURRENT(clock);
	ppl_push_caret(&caret);
	query = ppl_compile(caret.text, make_parsestate(NULL), NULL);
	ppl_pop_caret(&caret);
	analyze = lap(&clock);
	plan = ppl_optimize(query, caret.text);
	optimize = lap(&clock);
	execution = CreateQueryDesc(plan, caret.text, GetActiveSnapshot(), InvalidSnapshot, &formatter.receiver, NULL, NULL,
								INSTRUMENT_TIMER);
	ExecutorStart(execution, 0);
	ExecutorRun(execution, ForwardScanDirection, 0);
	ExecutorFinish(execution);
	run = lap(&clock);

	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	push_timing(&state, "summary", "total_time_ms", analyze + optimize + run);
	ppl_push_key(&state, "phases");
	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	push_timing(&state, "analyze", "time_ms", analyze);
	push_timing(&state, "optimize", "time_ms", optimize);
	push_timing(&state, "execute", "time_ms", run - formatter.milliseconds);
	push_timing(&state, "format", "time_ms", formatter.milliseconds);
	pushJsonbValue(&state, WJB_END_OBJECT, NULL);
	ppl_push_key(&state, "plan");
	push_plan(&state, measured_plan(execution));
	ExecutorEnd(execution);
	FreeQueryDesc(execution);
	PG_RETURN_JSONB_P(JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL)));
}
