/*
 * window.c
 *	  The BatchWindow node, which computes window functions without sorting.
 *
 * Its scan tuple has the input's columns, the aggregates that it computes, the
 * window functions, and a stand-in for each of those that EXPLAIN can print.
 * PostgreSQL rewrites the target list and the run conditions to refer to that
 * tuple.  A strategy makes batches of such tuples, which are returned as rows or,
 * through a PplRelay, as they are.
 *
 * A strategy that finds memory too small gives up before it has returned a row,
 * and PostgreSQL's own plan runs instead.  That plan is the node's child, and we
 * usually read our input from underneath it.  A parallel node cannot, so it has
 * its partial input as a second child.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "optimizer/optimizer.h"
#include "utils/fmgroids.h"
#include "utils/memutils.h"

#include "reduce/window.h"

typedef struct NumberedState
{
	PplWindowState base;
	PplTable *counts; /* it has keys only under a limit, which bounds how many there are */
} NumberedState;

/* One node between the window and the reader of its batches, or the window's own projection. */
typedef struct Stage
{
	PlanState *node;
	List *filters;
	List *targets;
	PplBatch output;
} Stage;

struct PplRelay
{
	PplWindowState *window;
	List *stages; /* from the window up */
};

/* Sets payloads[row] to the entry for each row's partition. */
void
ppl_window_find_partitions(PplWindowState *state, PplTable *table, PplBatch *input, char **payloads)
{
	const PplAggregateSpec *spec = state->spec.grouping;
	MemoryContext caller = MemoryContextSwitchTo(input->memory);
	const PplVector *keys[PPL_TABLE_MAX_KEYS];

	for (int k = 0; k < spec->nkeys; k++)
		keys[k] = input->columns[spec->key_columns[k]];
	ppl_table_add(table, keys, &input->rows, payloads);
	MemoryContextSwitchTo(caller);
}

static void
begin_numbered(PplWindowState *base)
{
	const PplAggregateSpec *spec = base->spec.grouping;

	((NumberedState *) base)->counts = ppl_table_create(spec->keys, spec->nkeys, NULL, sizeof(int64));
}

static bool
next_numbered(PplWindowState *base)
{
	PplBatch *input = ppl_input_next(base->input);
	char *counts[PPL_BATCH_ROWS];
	ListCell *lc;

	if (!input)
		return false;
	base->batch->rows = input->rows;
	foreach(lc, base->spec.kept)
		base->batch->columns[lfirst_int(lc)] = input->columns[lfirst_int(lc)];
	ppl_window_find_partitions(base, ((NumberedState *) base)->counts, input, counts);
	foreach_row(row, &input->rows)
		base->functions->values[row] = Int64GetDatum(++*(int64 *) counts[row]);
	return true;
}

static void
reset_numbered(PplWindowState *base)
{
	ppl_table_reset(((NumberedState *) base)->counts);
}

static const PplWindowMethods numbered_window = {"Numbered", sizeof(NumberedState), begin_numbered,
												 NULL,       next_numbered,         reset_numbered};

static const PplWindowMethods *const strategies[] = {&numbered_window, &ppl_ranked_window, &ppl_totaled_window};

/* False if PostgreSQL's plan is to be run instead. */
static bool
prepare(PplWindowState *state)
{
	if (state->phase == PPL_WINDOW_FRESH)
		state->phase =
			!state->methods->prepare || state->methods->prepare(state) ? PPL_WINDOW_RUNNING : PPL_WINDOW_FALLEN_BACK;
	return state->phase == PPL_WINDOW_RUNNING;
}

static void
filter(PlanState *node, List *filters, PplBatch *batch)
{
	int count = batch->rows.count;
	ListCell *lc;

	foreach(lc, filters)
		ppl_batch_filter(lfirst(lc), batch, &batch->rows);
	InstrCountFiltered1(node, count - batch->rows.count);
}

/* Fills the batch with at least one row, or returns false. */
static bool
next_batch(PplWindowState *state)
{
	state->returned = 0;
	do
	{
		CHECK_FOR_INTERRUPTS();
		MemoryContextReset(state->batch->memory);
		state->batch->rows.count = 0;
		if ((state->spec.limit > 0 && state->produced >= state->spec.limit) || !state->methods->next(state))
			return false;
		filter(&state->css.ss.ps, state->filters, state->batch);
	} while (state->batch->rows.count == 0);
	state->produced += state->batch->rows.count;
	return true;
}

static TupleTableSlot *
next_fallback_row(PplWindowState *state)
{
	TupleTableSlot *row = ExecProcNode(state->fallback);
	TupleTableSlot *slot = ExecClearTuple(state->css.ss.ps.ps_ResultTupleSlot);
	int natts = slot->tts_tupleDescriptor->natts;

	if (TupIsNull(row))
		return NULL;
	slot_getallattrs(row);
	memcpy(slot->tts_values, row->tts_values, natts * sizeof(Datum));
	memcpy(slot->tts_isnull, row->tts_isnull, natts * sizeof(bool));
	return ExecStoreVirtualTuple(slot);
}

static TupleTableSlot *
exec_window(CustomScanState *node)
{
	PplWindowState *state = (PplWindowState *) node;
	ExprContext *context = node->ss.ps.ps_ExprContext;
	TupleTableSlot *slot = ExecClearTuple(node->ss.ss_ScanTupleSlot);
	int row;

	if (!prepare(state))
		return next_fallback_row(state);
	if (state->returned == state->batch->rows.count && !next_batch(state))
		return NULL;
	row = state->batch->rows.at[state->returned++];
	for (int i = 0; i < state->desc->natts; i++)
	{
		slot->tts_values[i] = state->batch->columns[i]->values[row];
		slot->tts_isnull[i] = state->batch->columns[i]->nulls[row];
	}
	ResetExprContext(context);
	context->ecxt_scantuple = ExecStoreVirtualTuple(slot);
	return node->ss.ps.ps_ProjInfo ? ExecProject(node->ss.ps.ps_ProjInfo) : slot;
}

/* Columns that nothing reads are null. */
static void
lay_out_batch(PplWindowState *state)
{
	PplVector *nulls = palloc0(sizeof(PplVector));
	int first = state->desc->natts - 2 * state->nfunctions;
	ListCell *lc;

	memset(nulls->nulls, true, sizeof(nulls->nulls));
	state->batch = ppl_batch_create(state->desc->natts);
	state->kept = palloc0(list_length(state->spec.kept) * sizeof(PplVector));
	state->functions = palloc0(state->nfunctions * sizeof(PplVector));
	for (int i = 0; i < state->desc->natts; i++)
		state->batch->columns[i] = nulls;
	foreach(lc, state->spec.kept)
		state->batch->columns[lfirst_int(lc)] = &state->kept[foreach_current_index(lc)];
	for (int i = 0; i < state->nfunctions; i++)
		state->batch->columns[first + i] = &state->functions[i];
}

static void
begin_window(CustomScanState *node, EState *estate, int eflags)
{
	PplWindowState *state = (PplWindowState *) node;
	CustomScan *plan = (CustomScan *) node->ss.ps.plan;
	PlanState *source;

	if (state->spec.strategy != PPL_WINDOW_TOTALED)
		ppl_check_execute(F_ROW_NUMBER, GetUserId(), OBJECT_FUNCTION);
	eflags &= ~EXEC_FLAG_REWIND;
	source = state->fallback = outerPlanState(node) = ExecInitNode(outerPlan(plan), estate, eflags);
	for (int i = 0; i < state->spec.depth; i++)
		source = outerPlanState(source);
	if (plan->custom_plans)
		node->custom_ps = list_make1(source = ExecInitNode(linitial(plan->custom_plans), estate, eflags));
	state->input = ppl_input_begin(source, &node->ss.ps);
	state->desc = node->ss.ss_ScanTupleSlot->tts_tupleDescriptor;
	state->filters = ppl_batch_compile_list(plan->scan.plan.qual, &node->ss.ps);
	lay_out_batch(state);
	state->methods->begin(state);
}

static void
rescan_window(CustomScanState *node)
{
	PplWindowState *state = (PplWindowState *) node;
	PlanState *above = state->fallback;

	state->methods->reset(state);
	state->phase = PPL_WINDOW_FRESH;
	state->produced = 0;
	state->returned = state->batch->rows.count = 0;

	/* Each node tells only its child which parameters have changed. */
	for (int i = 0; i < state->spec.depth; i++, above = outerPlanState(above))
		ExecReScan(above);
	if (node->custom_ps && node->ss.ps.chgParam)
		UpdateChangedParamSet(linitial(node->custom_ps), node->ss.ps.chgParam);
	ppl_input_rescan(state->input);
}

static void
end_window(CustomScanState *node)
{
	PplWindowState *state = (PplWindowState *) node;

	state->methods->reset(state);
	ExecEndNode(outerPlanState(node));
	if (node->custom_ps)
		ExecEndNode(linitial(node->custom_ps));
}

static void
explain_window(CustomScanState *node, List *ancestors, ExplainState *es)
{
	PplWindowState *state = (PplWindowState *) node;

	ExplainPropertyText("Strategy", state->methods->name, es);
	if (state->spec.limit > 0)
		ExplainPropertyInteger("First Rows", NULL, state->spec.limit, es);
}

static const CustomExecMethods exec_methods = {
	.CustomName = "BatchWindow",
	.BeginCustomScan = begin_window,
	.ExecCustomScan = exec_window,
	.EndCustomScan = end_window,
	.ReScanCustomScan = rescan_window,
	.EstimateDSMCustomScan = ppl_totals_estimate_shared,
	.InitializeDSMCustomScan = ppl_totals_initialize_shared,
	.ReInitializeDSMCustomScan = ppl_totals_reinitialize_shared,
	.InitializeWorkerCustomScan = ppl_totals_join_shared,
	.ExplainCustomScan = explain_window,
};

static Node *
create_state(CustomScan *plan)
{
	List *shape = linitial(llast(plan->custom_private));
	const PplWindowMethods *methods = strategies[linitial_int(shape)];
	PplWindowState *state = (PplWindowState *) newNode(methods->size, T_CustomScanState);
	List *columns = plan->custom_scan_tlist;

	state->css.methods = &exec_methods;
	state->methods = methods;
	state->spec = (PplWindowSpec){linitial_int(shape), ppl_aggregate_spec(plan), lsecond(llast(plan->custom_private)),
								  lsecond_int(shape), lfourth_int(shape)};
	state->nfunctions = lthird_int(shape);

	/* The window functions were there to be referred to.  EXPLAIN cannot print one outside a WindowAgg. */
	for (int i = list_length(columns) - state->nfunctions; i < list_length(columns); i++)
		list_nth_node(TargetEntry, columns, i - state->nfunctions)->expr = list_nth_node(TargetEntry, columns, i)->expr;
	return (Node *) state;
}

const CustomScanMethods ppl_window_methods = {.CustomName = "BatchWindow", .CreateCustomScanState = create_state};

static void
add_scan_column(CustomScan *plan, Expr *expr)
{
	plan->custom_scan_tlist =
		lappend(plan->custom_scan_tlist, makeTargetEntry(expr, list_length(plan->custom_scan_tlist) + 1, NULL, false));
}

/* "children" is the child, and for a parallel node its partial input. */
Plan *
ppl_window_plan(const PplWindowSpec *spec, List *functions, List *tlist, List *conditions, List *children)
{
	CustomScan *plan = (CustomScan *) ppl_aggregate_plan(spec->grouping, tlist, conditions, linitial(children));

	foreach_ptr(Expr, function, functions)
		add_scan_column(plan, function);
	if (spec->strategy != PPL_WINDOW_TOTALED)
		add_scan_column(
			plan, (Expr *) makeFuncExpr(F_ROW_NUMBER, INT8OID, NIL, InvalidOid, InvalidOid, COERCE_EXPLICIT_CALL));
	foreach_ptr(PplSeries, series, spec->grouping->series)
		add_scan_column(plan, linitial(series->aggregates));
	plan->custom_private = lappend(
		plan->custom_private,
		list_make2(list_make4_int(spec->strategy, spec->depth, list_length(functions), spec->limit), spec->kept));
	plan->custom_plans = list_copy_tail(children, 1);
	plan->methods = &ppl_window_methods;
	return &plan->scan.plan;
}

static bool
can_relay(const Plan *plan)
{
	Node *exprs = (Node *) list_make2(plan->targetlist, plan->qual);

	foreach_node(Var, var, pull_var_clause(exprs, 0))
	{
		if (var->varattno <= 0)
			return false;
	}
	return !contain_volatile_functions(exprs);
}

/* NULL unless the child is a BatchWindow, perhaps under a subquery scan. */
PplRelay *
ppl_relay_begin(PlanState *child, PlanState *parent)
{
	PlanState *window = IsA(child, SubqueryScanState) ? ((SubqueryScanState *) child)->subplan : child;
	PplRelay *relay;

	if (!IsA(window, CustomScanState) || ((CustomScanState *) window)->methods != &exec_methods ||
		!can_relay(window->plan) || !can_relay(child->plan))
		return NULL;
	relay = palloc0(sizeof(PplRelay));
	relay->window = (PplWindowState *) window;
	foreach_ptr(PlanState, node, window == child ? list_make1(window) : list_make2(window, child))
	{
		Stage *stage = palloc0(sizeof(Stage));

		stage->node = node;
		stage->filters = node == window ? NIL : ppl_batch_compile_list(node->plan->qual, parent);
		stage->targets = ppl_batch_compile_list(node->plan->targetlist, parent);
		stage->output.columns = palloc(list_length(stage->targets) * sizeof(PplVector *));
		stage->output.memory = relay->window->batch->memory;
		relay->stages = lappend(relay->stages, stage);
	}
	return relay;
}

/* False if the child must be read by rows after all. */
bool
ppl_relay_prepare(PplRelay *relay)
{
	PlanState *window = &relay->window->css.ss.ps;
	bool prepared;

	if (window->chgParam)
		ExecReScan(window);
	if (window->instrument)
		InstrStartNode(window->instrument);
	prepared = prepare(relay->window);
	if (window->instrument)
		InstrStopNode(window->instrument, 0);
	return prepared;
}

static PplBatch *
run_stage(PplRelay *relay, int number)
{
	Stage *stage = list_nth(relay->stages, number);
	Instrumentation *instrument = stage->node->instrument;
	PplBatch *batch;

	if (instrument)
		InstrStartNode(instrument);
	do
	{
		batch = number > 0 ? run_stage(relay, number - 1) : next_batch(relay->window) ? relay->window->batch : NULL;
		if (batch)
			filter(stage->node, stage->filters, batch);
	} while (batch && batch->rows.count == 0);
	if (batch)
	{
		ppl_batch_eval_list(stage->targets, batch, &batch->rows, stage->output.columns);
		stage->output.rows = batch->rows;
	}
	if (instrument)
		InstrStopNode(instrument, batch ? batch->rows.count : 0);
	return batch ? &stage->output : NULL;
}

PplBatch *
ppl_relay_next(PplRelay *relay)
{
	check_stack_depth();
	return run_stage(relay, list_length(relay->stages) - 1);
}
