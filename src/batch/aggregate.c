/*
 * aggregate.c
 *	  The BatchAggregate node.
 *
 * Every strategy alternates between filling the table of groups and returning
 * what it holds:
 *
 *	Hashed	 reads all its input, spilling if it must, then a partition at a time.
 *	Final	 does the same with the parcels that Partial nodes send it.
 *	Partial	 returns its groups whenever the table is full, and never spills.
 *	Sorted	 returns its groups as soon as a row of a later one arrives.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/extensible.h"
#include "utils/ruleutils.h"

#include "batch/aggregate.h"

typedef struct BatchAggregateState
{
	CustomScanState css;
	PplAggregateSpec *spec;
	PplGroups *groups;
	PplTable *table; /* the groups' */
	PplSpill *spill;
	PplCutoff *cutoff; /* or NULL */
	StringInfoData parcel;
	StringInfoData record;
	Size memory_limit;
	Size memory_peak;
	int slice; /* how many rows may add groups before memory is checked again */

	PplInput *input;
	PplBatch *batch;
	int consumed; /* of its rows */
	bool input_ended;

	int noted; /* groups that the cutoff has seen */
	int ready; /* groups that can be returned */
	int returned;
} BatchAggregateState;

static bool
is_full(BatchAggregateState *state)
{
	Size used = ppl_groups_memory(state->groups);

	state->memory_peak = Max(state->memory_peak, used);
	return (used > state->memory_limit && ppl_table_count(state->table) > 1) || ppl_groups_are_crowded(state->groups);
}

static void
forget_groups(BatchAggregateState *state)
{
	ppl_groups_reset(state->groups);
	state->noted = state->ready = state->returned = 0;
}

static void
note_new_groups(BatchAggregateState *state)
{
	for (; state->cutoff && state->noted < ppl_table_count(state->table); state->noted++)
	{
		bool isnull;
		Datum key =
			ppl_table_key(state->table, ppl_table_payload(state->table, state->noted), state->spec->bound.key, &isnull);

		ppl_cutoff_note(state->cutoff, key, isnull);
	}
}

static bool
is_wanted(BatchAggregateState *state, const char *group)
{
	bool isnull;
	Datum key;

	if (!state->cutoff)
		return true;
	key = ppl_table_key(state->table, group, state->spec->bound.key, &isnull);
	return ppl_cutoff_admits(state->cutoff, key, isnull);
}

static void
apply_cutoff(BatchAggregateState *state, PplRows *rows)
{
	const PplVector *keys = state->batch->columns[state->spec->key_columns[state->spec->bound.key]];
	int before = rows->count;

	ppl_cutoff_filter(state->cutoff, keys, rows);
	if (rows->count < before && state->spec->bound.presorted)
		state->input_ended = true;
}

/* Takes the next slice of the input.  False at its end. */
static bool
take_rows(BatchAggregateState *state, PplRows *rows)
{
	CHECK_FOR_INTERRUPTS();
	if (!state->input_ended && (!state->batch || state->consumed == state->batch->rows.count))
	{
		state->batch = ppl_input_next(state->input);
		state->consumed = 0;
		state->input_ended = !state->batch;
	}
	if (state->input_ended)
		return false;
	rows->count = Min(state->slice, state->batch->rows.count - state->consumed);
	memcpy(rows->at, state->batch->rows.at + state->consumed, rows->count * sizeof(uint16));
	state->consumed += rows->count;
	return true;
}

/*
 * In sorted input, a new group ends all before it.  Its own rows are put back,
 * to start the next table, and the others can be returned.
 */
static void
hold_back_last_group(BatchAggregateState *state, PplRows *rows, char **groups)
{
	int count = ppl_table_count(state->table);

	if (count < 2)
		return;
	while (rows->count > 0 && groups[rows->at[rows->count - 1]] == ppl_table_payload(state->table, count - 1))
	{
		rows->count--;
		state->consumed--;
	}
	state->ready = count - 1;
}

/* Aggregates the next slice of the input.  False at its end. */
static bool
absorb_rows(BatchAggregateState *state)
{
	const PplVector *keys[PPL_TABLE_MAX_KEYS];
	char *groups[PPL_BATCH_ROWS];
	MemoryContext caller;
	PplRows rows;

	if (!take_rows(state, &rows))
		return false;
	caller = MemoryContextSwitchTo(state->batch->memory);
	if (state->cutoff)
		apply_cutoff(state, &rows);
	for (int k = 0; k < state->spec->nkeys; k++)
		keys[k] = state->batch->columns[state->spec->key_columns[k]];
	ppl_table_add(state->table, keys, &rows, groups);
	if (state->spec->strategy == PPL_AGG_SORTED)
		hold_back_last_group(state, &rows, groups);
	ppl_groups_update(state->groups, state->batch, &rows, groups);
	note_new_groups(state);
	MemoryContextSwitchTo(caller);
	return true;
}

/* Fetches a parcel from a Partial node into aligned memory. */
static bool
receive_parcel(BatchAggregateState *state)
{
	TupleTableSlot *slot = ExecProcNode(outerPlanState(state));
	bool isnull;
	struct varlena *bytes;

	if (TupIsNull(slot))
	{
		state->input_ended = true;
		return false;
	}
	bytes = ppl_datum_bytes(slot_getattr(slot, 1, &isnull));
	resetStringInfo(&state->parcel);
	appendBinaryStringInfoNT(&state->parcel, VARDATA_ANY(bytes) + MAXALIGN(VARHDRSZ) - VARHDRSZ,
							 (int) (VARSIZE_ANY_EXHDR(bytes) + VARHDRSZ - MAXALIGN(VARHDRSZ)));
	return true;
}

/* Merges some saved groups: the input's, or after its end the current partition's.  False when there are no more. */
static bool
absorb_records(BatchAggregateState *state)
{
	CHECK_FOR_INTERRUPTS();
	if (state->parcel.cursor == state->parcel.len &&
		!(state->input_ended ? ppl_spill_read(state->spill, &state->parcel) : receive_parcel(state)))
		return false;
	ppl_groups_merge(state->groups, &state->parcel, state->slice);
	note_new_groups(state);
	return true;
}

static void
spill_groups(BatchAggregateState *state)
{
	for (int i = 0; i < ppl_table_count(state->table); i++)
	{
		char *group = ppl_table_payload(state->table, i);

		CHECK_FOR_INTERRUPTS();
		if (!is_wanted(state, group))
			continue;
		resetStringInfo(&state->record);
		ppl_groups_save(state->groups, group, &state->record);
		ppl_spill_write(state->spill, ppl_table_hash(group), &state->record);
	}
	forget_groups(state);
}

/* Absorbs the input or the next partition.  The table is left empty if that had to be split. */
static bool
fill_spilling(BatchAggregateState *state)
{
	bool rows = !state->input_ended && state->spec->strategy == PPL_AGG_HASHED;

	if (state->input_ended && !ppl_spill_next_partition(state->spill))
		return false;
	while (rows ? absorb_rows(state) : absorb_records(state))
	{
		if (is_full(state) && ppl_spill_is_possible(state->spill))
			spill_groups(state);
	}
	if (ppl_spill_has_begun(state->spill))
		spill_groups(state);
	return true;
}

/* Absorbs input until some groups are finished or, if they need not be, until the table is full. */
static bool
fill_streaming(BatchAggregateState *state)
{
	if (state->input_ended)
		return false;
	while (absorb_rows(state))
	{
		if (is_full(state) || state->ready > 0)
			break;
	}
	return true;
}

/* Replaces the groups in the table with the next to be returned, which may be none.  False at the end. */
static bool
refill(BatchAggregateState *state)
{
	PplStrategy strategy = state->spec->strategy;

	forget_groups(state);
	if (!(strategy == PPL_AGG_HASHED || strategy == PPL_AGG_FINAL ? fill_spilling(state) : fill_streaming(state)))
		return false;
	if (!state->spec->grouped)
		ppl_table_add_value(state->table, 0);
	if (state->ready == 0)
		state->ready = ppl_table_count(state->table);
	if (state->cutoff)
		ppl_cutoff_tighten(state->cutoff);
	return true;
}

static char *
next_group(BatchAggregateState *state)
{
	for (;;)
	{
		CHECK_FOR_INTERRUPTS();
		if (state->returned < state->ready)
		{
			char *group = ppl_table_payload(state->table, state->returned++);

			if (is_wanted(state, group))
				return group;
		}
		else if (!refill(state))
			return NULL;
	}
}

/* A Partial node's next row: a bytea that holds a parcel at its first aligned byte. */
static TupleTableSlot *
next_parcel(BatchAggregateState *state)
{
	TupleTableSlot *slot = ExecClearTuple(state->css.ss.ps.ps_ResultTupleSlot);
	StringInfo parcel = &state->parcel;
	char *group;

	resetStringInfo(parcel);
	appendStringInfoSpaces(parcel, MAXALIGN(VARHDRSZ));
	while (parcel->len < PPL_PARCEL_SIZE && (group = next_group(state)) != NULL)
		ppl_groups_save(state->groups, group, parcel);
	if (parcel->len == MAXALIGN(VARHDRSZ))
		return slot;
	SET_VARSIZE(parcel->data, parcel->len);
	slot->tts_values[0] = PointerGetDatum(parcel->data);
	slot->tts_isnull[0] = false;
	return ExecStoreVirtualTuple(slot);
}

static TupleTableSlot *
exec_aggregate(CustomScanState *node)
{
	BatchAggregateState *state = (BatchAggregateState *) node;
	ExprContext *context = node->ss.ps.ps_ExprContext;
	TupleTableSlot *slot = node->ss.ss_ScanTupleSlot;
	char *group;

	if (state->spec->strategy == PPL_AGG_PARTIAL)
		return next_parcel(state);
	while ((group = next_group(state)) != NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(context->ecxt_per_tuple_memory);

		ResetExprContext(context);
		ExecClearTuple(slot);
		memset(slot->tts_isnull, true, list_length(state->spec->inputs));
		ppl_groups_finish(state->groups, group, slot);
		context->ecxt_scantuple = ExecStoreVirtualTuple(slot);
		MemoryContextSwitchTo(caller);

		if (ExecQual(node->ss.ps.qual, context))
			return node->ss.ps.ps_ProjInfo ? ExecProject(node->ss.ps.ps_ProjInfo) : slot;
		InstrCountFiltered1(node, 1);
	}
	return NULL;
}

static void
begin_aggregate(CustomScanState *node, EState *estate, int eflags)
{
	BatchAggregateState *state = (BatchAggregateState *) node;
	PplAggregateSpec *spec = state->spec = ppl_aggregate_spec((CustomScan *) node->ss.ps.plan);

	outerPlanState(node) = ExecInitNode(outerPlan(node->ss.ps.plan), estate, eflags & ~EXEC_FLAG_REWIND);
	if (spec->strategy != PPL_AGG_FINAL)
		state->input = ppl_input_begin(outerPlanState(node), &node->ss.ps);
	state->groups = ppl_groups_create(spec, &node->ss.ps);
	state->table = ppl_groups_table(state->groups);
	state->spill = ppl_spill_create();
	if (spec->bound.count > 0)
		state->cutoff = ppl_cutoff_create(&spec->bound, spec->keys[spec->bound.key].type);
	initStringInfo(&state->parcel);
	initStringInfo(&state->record);
	state->memory_limit = get_hash_memory_limit();
	state->slice = (int) Min(PPL_BATCH_ROWS, 1 + state->memory_limit / 4 / (ppl_groups_width(state->groups) + 1));
}

static void
rescan_aggregate(CustomScanState *node)
{
	BatchAggregateState *state = (BatchAggregateState *) node;

	forget_groups(state);
	ppl_groups_rescan(state->groups);
	ppl_spill_reset(state->spill);
	resetStringInfo(&state->parcel);
	if (state->cutoff)
		ppl_cutoff_reset(state->cutoff);
	state->batch = NULL;
	state->input_ended = false;
	if (state->input)
		ppl_input_rescan(state->input);
	else if (!outerPlanState(node)->chgParam)
		ExecReScan(outerPlanState(node));
}

static void
end_aggregate(CustomScanState *node)
{
	BatchAggregateState *state = (BatchAggregateState *) node;

	forget_groups(state);
	ppl_spill_reset(state->spill);
	ExecEndNode(outerPlanState(node));
}

static void
explain_aggregate(CustomScanState *node, List *ancestors, ExplainState *es)
{
	static const char *const strategies[] = {"Hashed", "Sorted", "Partial", "Final"};
	BatchAggregateState *state = (BatchAggregateState *) node;
	PplAggregateSpec *spec = state->spec;
	List *context = set_deparse_context_plan(es->deparse_cxt, node->ss.ps.plan, ancestors);
	List *keys = NIL;
	int cells = 0;
	ListCell *lc;

	for (int k = 0; k < spec->nkeys; k++)
	{
		if (OidIsValid(spec->keys[k].equality))
			keys = lappend(
				keys, deparse_expression(list_nth(spec->inputs, spec->key_columns[k]), context, es->verbose, false));
	}
	foreach(lc, spec->series)
		cells += list_length(((PplSeries *) lfirst(lc))->values);

	ExplainPropertyText("Strategy", strategies[spec->strategy], es);
	if (keys)
		ExplainPropertyList("Group Key", keys, es);
	if (cells > 0)
		ExplainPropertyInteger("Pivot Cells", NULL, cells, es);
	if (state->cutoff)
		ExplainPropertyInteger("First Values", NULL, spec->bound.count, es);
	if (es->analyze && state->memory_peak > 0)
	{
		ExplainPropertyInteger("Peak Memory Usage", "kB", (int64) (state->memory_peak + 1023) / 1024, es);
		if (ppl_spill_size(state->spill) > 0)
			ExplainPropertyInteger("Disk Usage", "kB", ppl_spill_size(state->spill) / 1024, es);
	}
}

static const CustomExecMethods exec_methods = {
	.CustomName = "BatchAggregate",
	.BeginCustomScan = begin_aggregate,
	.ExecCustomScan = exec_aggregate,
	.EndCustomScan = end_aggregate,
	.ReScanCustomScan = rescan_aggregate,
	.ExplainCustomScan = explain_aggregate,
};

static Node *
create_state(CustomScan *plan)
{
	BatchAggregateState *state = (BatchAggregateState *) newNode(sizeof(BatchAggregateState), T_CustomScanState);

	state->css.methods = &exec_methods;
	return (Node *) state;
}

const CustomScanMethods ppl_aggregate_methods = {.CustomName = "BatchAggregate", .CreateCustomScanState = create_state};
