/*
 * scan.c
 *	  The BatchScan node: a scan that filters and projects a batch at a time.
 *
 * It takes the place of a finished scan plan, and so inherits its conditions in
 * the order that row security requires.  An index or bitmap scan stays on as its
 * child, only to find the tuples.  A BatchScan returns rows like any
 * node until a reader of batches asks for those instead.  Then each slot that it
 * returns is a ticket for a whole batch, which an Append passes on unopened, so
 * partitions are pruned and shared among workers as usual.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/tableam.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/extensible.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"

#include "batch/cutoff.h"
#include "batch/pages.h"

typedef struct Ticket
{
	TupleTableSlot slot;
	PplBatch *batch;
} Ticket;

typedef struct BatchScanState
{
	CustomScanState css;
	PplPages *pages;
	PplBatch *tuples; /* the table's columns; NULL until the first fetch */
	PplBatch output;  /* the target list */
	List *filters;
	List *filter_reach; /* the last column that each reads */
	List *targets;
	int target_reach;
	PplBound bound;
	PplCutoff *cutoff; /* or NULL */
	int key_reach;

	int returned; /* rows of the output, when returning rows */
	Ticket ticket;
	List *counted; /* nodes whose instrumentation sees a batch as one row */
} BatchScanState;

/* Only its address matters: it tells tickets from rows. */
static const TupleTableSlotOps ticket_ops = {.base_slot_size = sizeof(Ticket)};

/* Adds the columns that an expression reads, and returns the last. */
static int
note_columns(Node *expr, Bitmapset **wanted)
{
	int last = 0;
	ListCell *lc;

	foreach(lc, pull_var_clause(expr, 0))
	{
		*wanted = bms_add_member(*wanted, lfirst_node(Var, lc)->varattno);
		last = Max(last, lfirst_node(Var, lc)->varattno);
	}
	return last;
}

/* This waits for the first fetch, since most of a table's partitions may never be read. */
static void
prepare(BatchScanState *state)
{
	PlanState *node = &state->css.ss.ps;
	MemoryContext caller = MemoryContextSwitchTo(node->state->es_query_cxt);
	TupleDesc desc = RelationGetDescr(state->css.ss.ss_currentRelation);
	Bitmapset *wanted = NULL;
	ListCell *lc;

	state->filters = ppl_batch_compile_list(node->plan->qual, node);
	foreach(lc, node->plan->qual)
		state->filter_reach = lappend_int(state->filter_reach, note_columns(lfirst(lc), &wanted));
	state->targets = ppl_batch_compile_list(node->plan->targetlist, node);
	state->target_reach = note_columns((Node *) node->plan->targetlist, &wanted);
	if (state->bound.count > 0)
	{
		Node *key = (Node *) list_nth_node(TargetEntry, node->plan->targetlist, state->bound.key)->expr;

		state->cutoff = ppl_cutoff_create(&state->bound, exprType(key));
		state->key_reach = note_columns(key, &wanted);
	}

	state->tuples = ppl_batch_create(desc->natts);
	state->pages = ppl_pages_create(outerPlanState(node) ? (ScanState *) outerPlanState(node) : &state->css.ss, wanted,
									state->tuples);
	state->output.columns = palloc(list_length(state->targets) * sizeof(PplVector *));
	state->output.memory = state->tuples->memory;
	if (!outerPlanState(node) && !state->css.ss.ss_currentScanDesc)
		state->css.ss.ss_currentScanDesc =
			table_beginscan(state->css.ss.ss_currentRelation, node->state->es_snapshot, 0, NULL);
	MemoryContextSwitchTo(caller);
}

/* The rows that pass may tighten the cutoff, so they face it again. */
static void
apply_cutoff(BatchScanState *state, PplBatch *tuples)
{
	MemoryContext caller = MemoryContextSwitchTo(tuples->memory);
	const PplVector *keys;

	ppl_pages_deform(state->pages, state->key_reach);
	keys = ppl_batch_eval(list_nth(state->targets, state->bound.key), tuples, &tuples->rows);
	ppl_cutoff_filter(state->cutoff, keys, &tuples->rows);
	foreach_row(row, &tuples->rows)
		ppl_cutoff_note(state->cutoff, keys->values[row], keys->nulls[row]);
	ppl_cutoff_filter(state->cutoff, keys, &tuples->rows);
	MemoryContextSwitchTo(caller);
}

/* Fills the output with at least one row, or returns false. */
static bool
next_batch(BatchScanState *state)
{
	PplBatch *tuples;

	if (!state->tuples)
		prepare(state);
	tuples = state->tuples;
	do
	{
		ListCell *filter, *reach;
		int read;

		CHECK_FOR_INTERRUPTS();
		ppl_batch_recycle(tuples);
		if (!ppl_pages_next(state->pages))
		{
			ppl_batch_forget(state->filters);
			ppl_batch_forget(state->targets);
			return false;
		}
		read = tuples->rows.count;
		forboth(filter, state->filters, reach, state->filter_reach)
		{
			ppl_pages_deform(state->pages, lfirst_int(reach));
			ppl_batch_filter(lfirst(filter), tuples, &tuples->rows);
		}
		InstrCountFiltered1(state, read - tuples->rows.count);
		if (state->cutoff)
			apply_cutoff(state, tuples);
	} while (tuples->rows.count == 0);

	ppl_pages_deform(state->pages, state->target_reach);
	ppl_batch_eval_list(state->targets, tuples, &tuples->rows, state->output.columns);
	state->output.rows = tuples->rows;
	state->returned = 0;
	return true;
}

static TupleTableSlot *
next_row(BatchScanState *state)
{
	TupleTableSlot *slot = ExecClearTuple(state->css.ss.ps.ps_ResultTupleSlot);
	int row;

	if (state->returned == state->output.rows.count && !next_batch(state))
		return slot;
	row = state->output.rows.at[state->returned++];
	for (int i = 0; i < list_length(state->targets); i++)
	{
		slot->tts_values[i] = state->output.columns[i]->values[row];
		slot->tts_isnull[i] = state->output.columns[i]->nulls[row];
	}
	return ExecStoreVirtualTuple(slot);
}

static TupleTableSlot *
exec_scan(CustomScanState *node)
{
	BatchScanState *state = (BatchScanState *) node;
	ListCell *lc;

	if (!state->ticket.batch)
		return next_row(state);
	if (!next_batch(state))
		return NULL;
	foreach(lc, state->counted)
		InstrUpdateTupleCount(((PlanState *) lfirst(lc))->instrument, state->output.rows.count - 1);
	return &state->ticket.slot;
}

static void
begin_scan(CustomScanState *node, EState *estate, int eflags)
{
	const TupleTableSlot ticket = {.type = T_TupleTableSlot, .tts_ops = &ticket_ops};

	memcpy(&((BatchScanState *) node)->ticket.slot, &ticket, sizeof(ticket));
	outerPlanState(node) = ExecInitNode(outerPlan(node->ss.ps.plan), estate, eflags);
}

static void
rescan(CustomScanState *node)
{
	BatchScanState *state = (BatchScanState *) node;

	state->returned = state->output.rows.count = 0;
	if (state->cutoff)
		ppl_cutoff_reset(state->cutoff);
	if (state->pages)
		ppl_pages_reset(state->pages);
	if (node->ss.ss_currentScanDesc)
		table_rescan(node->ss.ss_currentScanDesc, NULL);
	if (outerPlanState(node) && !outerPlanState(node)->chgParam)
		ExecReScan(outerPlanState(node));
}

static void
end_scan(CustomScanState *node)
{
	BatchScanState *state = (BatchScanState *) node;

	if (state->pages)
		ppl_pages_reset(state->pages);
	if (node->ss.ss_currentScanDesc)
		table_endscan(node->ss.ss_currentScanDesc);
	ExecEndNode(outerPlanState(node));
}

static Size
estimate_shared(CustomScanState *node, ParallelContext *context)
{
	return table_parallelscan_estimate(node->ss.ss_currentRelation, node->ss.ps.state->es_snapshot);
}

static void
join_shared(CustomScanState *node, shm_toc *toc, void *shared)
{
	node->ss.ss_currentScanDesc = table_beginscan_parallel(node->ss.ss_currentRelation, shared);
}

static void
initialize_shared(CustomScanState *node, ParallelContext *context, void *shared)
{
	table_parallelscan_initialize(node->ss.ss_currentRelation, shared, node->ss.ps.state->es_snapshot);
	join_shared(node, NULL, shared);
}

static void
reinitialize_shared(CustomScanState *node, ParallelContext *context, void *shared)
{
	table_parallelscan_reinitialize(node->ss.ss_currentRelation, shared);
}

static void
explain_scan(CustomScanState *node, List *ancestors, ExplainState *es)
{
	if (((BatchScanState *) node)->bound.count > 0)
		ExplainPropertyInteger("First Values", NULL, ((BatchScanState *) node)->bound.count, es);
}

static const CustomExecMethods exec_methods = {
	.CustomName = "BatchScan",
	.BeginCustomScan = begin_scan,
	.ExecCustomScan = exec_scan,
	.EndCustomScan = end_scan,
	.ReScanCustomScan = rescan,
	.EstimateDSMCustomScan = estimate_shared,
	.InitializeDSMCustomScan = initialize_shared,
	.ReInitializeDSMCustomScan = reinitialize_shared,
	.InitializeWorkerCustomScan = join_shared,
	.ExplainCustomScan = explain_scan,
};

static Node *
create_state(CustomScan *plan)
{
	BatchScanState *state = (BatchScanState *) newNode(sizeof(BatchScanState), T_CustomScanState);

	state->css.methods = &exec_methods;
	if (plan->custom_private)
		state->bound = ppl_bound_from_list(plan->custom_private);
	return (Node *) state;
}

static const CustomScanMethods plan_methods = {.CustomName = "BatchScan", .CreateCustomScanState = create_state};

void
ppl_scan_register(void)
{
	RegisterCustomScanMethods(&plan_methods);
}

/*
 * Takes a sequential, bitmap or btree index scan of a heap.  It must read only
 * ordinary columns, and call nothing volatile.  The result's custom_private
 * may be set to a PplBound as a list.
 */
Plan *
ppl_scan_plan(Scan *scan)
{
	CustomScan *plan = makeNode(CustomScan);
	Var *ctid;

	plan->scan = *scan;
	NodeSetTag(plan, T_CustomScan);
	plan->methods = &plan_methods;
	if (IsA(scan, SeqScan))
		return &plan->scan.plan;

	plan->scan.plan.lefttree = &scan->plan;
	plan->scan.plan.parallel_aware = false;
	if (IsA(scan, BitmapHeapScan))
	{
		/* The bitmap may be lossy. */
		plan->scan.plan.qual = list_concat(((BitmapHeapScan *) scan)->bitmapqualorig, scan->plan.qual);
		((BitmapHeapScan *) scan)->bitmapqualorig = NIL;
	}
	ctid = makeVar((int) scan->scanrelid, SelfItemPointerAttributeNumber, TIDOID, -1, InvalidOid, 0);
	scan->plan.targetlist = list_make1(makeTargetEntry(&ctid->xpr, 1, NULL, false));
	scan->plan.qual = NIL;
	return &plan->scan.plan;
}

/* If the node is a BatchScan, makes it return tickets, which will pass through "relays", or rows again. */
bool
ppl_scan_send_batches(PlanState *node, bool enable, List *relays)
{
	BatchScanState *state = (BatchScanState *) node;

	if (!IsA(node, CustomScanState) || state->css.methods != &exec_methods)
		return false;
	state->ticket.batch = enable ? &state->output : NULL;
	if (node->instrument && !state->counted)
	{
		MemoryContext caller = MemoryContextSwitchTo(node->state->es_query_cxt);

		state->counted = lappend(list_copy(relays), node);
		MemoryContextSwitchTo(caller);
	}
	return true;
}

/* The batch that a slot is a ticket for, or NULL if it holds a row. */
PplBatch *
ppl_scan_batch_of(TupleTableSlot *slot)
{
	return slot->tts_ops == &ticket_ops ? ((Ticket *) slot)->batch : NULL;
}
