/*
 * totals.c
 *	  Giving each row the aggregates of its whole partition, as eventstats does.
 *
 * The input is read once.  Each row is counted in its group and spooled, with
 * the group's address and just the columns that will be read.  Then the spool
 * is played back, in the input's order.
 *
 * In parallel, each process spools its own rows.  In between they exchange their
 * groups through files, and each merges all the files in the same order, so that
 * sums of floats agree to the last bit.  They wait for each other only before any
 * has returned a row, which is what keeps a full queue from deadlocking them.
 *
 * If the groups outgrow memory, one process runs PostgreSQL's own plan.
 */
#include "postgres.h"

#include <fcntl.h>

#include "executor/executor.h"
#include "miscadmin.h"
#include "storage/barrier.h"
#include "storage/buffile.h"
#include "storage/sharedfileset.h"
#include "utils/memutils.h"
#include "utils/tuplestore.h"
#include "utils/wait_event.h"

#include "reduce/window.h"

#define FIRST_PHASE 0

typedef struct Shared
{
	Barrier barrier;
	pg_atomic_uint32 processes; /* those that came in time to read some input */
	pg_atomic_uint32 overflowed;
	dsm_handle segment;
	SharedFileSet files;
} Shared;

/*
 * The spool's tuples hold one value: a header, and batches.  A batch is its number
 * of rows, their groups, and for each column its null flags and other values.
 */
typedef struct TotaledState
{
	PplWindowState base;
	PplGroups *groups; /* a payload starts with the results, as NullableDatums */
	PplTable *table;
	StringInfoData parcel;
	Tuplestorestate *spool; /* NULL if there are no rows to return */
	TupleTableSlot *spooled;
	const char *next; /* batch in that tuple */
	const char *end;
} TotaledState;

static void
begin_totaled(PplWindowState *base)
{
	TotaledState *state = (TotaledState *) base;
	TupleDesc desc = CreateTemplateTupleDesc(1);

	/* Only the type's storage matters: it is never given a short header, which would spoil the alignment. */
	TupleDescInitEntry(desc, 1, NULL, OIDVECTOROID, -1, 0);
	state->spooled = ExecInitExtraTupleSlot(base->css.ss.ps.state, desc, &TTSOpsMinimalTuple);
	base->spec.grouping->spare = base->nfunctions * sizeof(NullableDatum);
	state->groups = ppl_groups_create(base->spec.grouping, &base->css.ss.ps);
	state->table = ppl_groups_table(state->groups);
	initStringInfo(&state->parcel);
}

static void
reset_totaled(PplWindowState *base)
{
	TotaledState *state = (TotaledState *) base;

	ExecClearTuple(state->spooled);
	if (state->spool)
		tuplestore_end(state->spool);
	state->spool = NULL;
	state->next = state->end = NULL;
	ppl_groups_reset(state->groups);
}

static void
flush_parcel(TotaledState *state)
{
	Datum value = PointerGetDatum(state->parcel.data);
	bool isnull = false;

	if (state->parcel.len == 0)
		return;
	SET_VARSIZE(state->parcel.data, state->parcel.len);
	tuplestore_putvalues(state->spool, state->spooled->tts_tupleDescriptor, &value, &isnull);
	resetStringInfo(&state->parcel);
}

static void *
reserve(StringInfo parcel, Size size)
{
	enlargeStringInfo(parcel, MAXALIGN(size));
	parcel->len += MAXALIGN(size);
	return memset(parcel->data + parcel->len - MAXALIGN(size), 0, MAXALIGN(size));
}

static void
spool_batch(TotaledState *state, const PplBatch *batch, char **groups)
{
	StringInfo parcel = &state->parcel;
	const PplRows *rows = &batch->rows;
	char **addresses;
	ListCell *lc;

	if (parcel->len == 0)
		reserve(parcel, VARHDRSZ);
	*(int *) reserve(parcel, sizeof(int)) = rows->count;
	addresses = reserve(parcel, rows->count * sizeof(char *));
	foreach_row(row, rows)
		*addresses++ = groups[row];
	foreach(lc, state->base.spec.kept)
	{
		Form_pg_attribute attribute = TupleDescAttr(state->base.desc, lfirst_int(lc));
		const PplVector *column = batch->columns[lfirst_int(lc)];
		bool *nulls = reserve(parcel, rows->count);

		foreach_row(row, rows)
			*nulls++ = column->nulls[row];
		foreach_row(row, rows)
		{
			if (!column->nulls[row])
				ppl_save_column(parcel, column->values[row], attribute->attbyval, attribute->attlen);
		}
	}
	if (parcel->len >= PPL_PARCEL_SIZE)
		flush_parcel(state);
}

static bool
next_totaled(PplWindowState *base)
{
	TotaledState *state = (TotaledState *) base;
	char *const *groups;
	ListCell *lc;
	int count;

	if (state->next == state->end)
	{
		bool isnull;
		const char *parcel;

		if (!state->spool || !tuplestore_gettupleslot(state->spool, true, false, state->spooled))
			return false;
		parcel = DatumGetPointer(slot_getattr(state->spooled, 1, &isnull));
		state->next = parcel + MAXALIGN(VARHDRSZ);
		state->end = parcel + VARSIZE(parcel);
	}
	count = *(const int *) state->next;
	groups = (char *const *) (state->next + MAXALIGN(sizeof(int)));
	state->next = (const char *) (groups + count);
	foreach(lc, base->spec.kept)
	{
		Form_pg_attribute attribute = TupleDescAttr(base->desc, lfirst_int(lc));
		PplVector *column = &base->kept[foreach_current_index(lc)];
		const char *cursor = state->next + MAXALIGN(count);

		memcpy(column->nulls, state->next, count);
		for (int row = 0; row < count; row++)
			column->values[row] =
				column->nulls[row] ? 0 : ppl_load_datum(&cursor, attribute->attbyval, attribute->attlen);
		state->next = cursor;
	}
	for (int i = 0; i < base->nfunctions; i++)
	{
		for (int row = 0; row < count; row++)
		{
			base->functions[i].values[row] = ((NullableDatum *) groups[row])[i].value;
			base->functions[i].nulls[row] = ((NullableDatum *) groups[row])[i].isnull;
		}
	}
	ppl_batch_select_all(base->batch, count);
	return true;
}

/* Has any process run out of memory?  A single partition cannot, and has no plan to fall back on. */
static bool
has_overflowed(TotaledState *state)
{
	Shared *shared = state->base.shared;
	bool full = state->base.spec.grouping->nkeys > 0 && ppl_groups_memory(state->groups) > get_hash_memory_limit();

	if (shared && full)
		pg_atomic_write_u32(&shared->overflowed, true);
	return shared ? pg_atomic_read_u32(&shared->overflowed) : full;
}

static void
read_input(TotaledState *state)
{
	PplBatch *batch;

	state->spool = tuplestore_begin_heap(false, false, work_mem);
	tuplestore_set_eflags(state->spool, 0);
	resetStringInfo(&state->parcel);
	while (!has_overflowed(state) && (batch = ppl_input_next(state->base.input)) != NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(batch->memory);
		char *groups[PPL_BATCH_ROWS];

		ppl_window_find_partitions(&state->base, state->table, batch, groups);
		ppl_groups_update(state->groups, batch, &batch->rows, groups);
		spool_batch(state, batch, groups);
		MemoryContextSwitchTo(caller);
	}
	flush_parcel(state);
}

/* A file is a run of parcels, each after its length. */
static void
export_groups(TotaledState *state, Shared *shared)
{
	uint32 number = pg_atomic_fetch_add_u32(&shared->processes, 1);
	BufFile *file = BufFileCreateFileSet(&shared->files.fs, psprintf("totals%u", number));
	StringInfo parcel = &state->parcel;

	for (int i = 0; i < ppl_table_count(state->table);)
	{
		CHECK_FOR_INTERRUPTS();
		resetStringInfo(parcel);
		while (i < ppl_table_count(state->table) && parcel->len < PPL_PARCEL_SIZE)
			ppl_groups_save(state->groups, ppl_table_payload(state->table, i++), parcel);
		BufFileWrite(file, &parcel->len, sizeof(int));
		BufFileWrite(file, parcel->data, parcel->len);
	}
	BufFileClose(file);
}

static void
import_groups(TotaledState *state, Shared *shared, uint32 number)
{
	BufFile *file = BufFileOpenFileSet(&shared->files.fs, psprintf("totals%u", number), O_RDONLY, false);
	StringInfo parcel = &state->parcel;
	int size;

	while (!has_overflowed(state) && BufFileRead(file, &size, sizeof(int)) == sizeof(int))
	{
		CHECK_FOR_INTERRUPTS();
		resetStringInfo(parcel);
		if (BufFileRead(file, reserve(parcel, size), size) != (Size) size)
			elog(ERROR, "unexpected end of shared groups");
		while (parcel->cursor < parcel->len)
			ppl_groups_merge(state->groups, parcel, PPL_BATCH_ROWS);
	}
	BufFileClose(file);
}

static void
finish_groups(TotaledState *state, int count)
{
	PplWindowState *base = &state->base;
	TupleTableSlot *slot = base->css.ss.ss_ScanTupleSlot;
	int first = list_length(base->spec.grouping->inputs);
	MemoryContext caller = CurrentMemoryContext;

	for (int group = 0; group < count; group++)
	{
		char *payload = ppl_table_payload(state->table, group);

		CHECK_FOR_INTERRUPTS();
		MemoryContextSwitchTo(base->batch->memory);
		ppl_groups_finish(state->groups, payload, slot);
		MemoryContextSwitchTo(ppl_table_memory(state->table));
		for (int i = 0; i < base->nfunctions; i++)
		{
			Form_pg_attribute attribute = TupleDescAttr(base->desc, first + i);
			NullableDatum *result = (NullableDatum *) payload + i;

			result->isnull = slot->tts_isnull[first + i];
			if (!result->isnull)
				result->value = datumCopy(slot->tts_values[first + i], attribute->attbyval, attribute->attlen);
		}
		MemoryContextReset(base->batch->memory);
	}
	MemoryContextSwitchTo(caller);
}

/* Returns true in just one process. */
static bool
exchange_groups(TotaledState *state, Shared *shared)
{
	bool elected;

	if (!has_overflowed(state))
		export_groups(state, shared);
	BarrierArriveAndWait(&shared->barrier, PG_WAIT_EXTENSION);
	ppl_groups_restart_states(state->groups);
	for (uint32 i = 0; i < pg_atomic_read_u32(&shared->processes); i++)
		import_groups(state, shared, i);
	has_overflowed(state);
	elected = BarrierArriveAndWait(&shared->barrier, PG_WAIT_EXTENSION);
	BarrierDetach(&shared->barrier);
	return elected;
}

static bool
prepare_totaled(PplWindowState *base)
{
	TotaledState *state = (TotaledState *) base;
	Shared *shared = base->shared;
	bool elected;
	int own;

	/* For a process that comes late, no input is left. */
	if (shared && BarrierAttach(&shared->barrier) != FIRST_PHASE)
	{
		BarrierDetach(&shared->barrier);
		return true;
	}
	read_input(state);
	own = ppl_table_count(state->table);
	elected = !shared || exchange_groups(state, shared);
	if (!has_overflowed(state))
	{
		finish_groups(state, own);
		return true;
	}
	reset_totaled(base);
	if (!base->css.custom_ps)
		ppl_input_rescan(base->input);
	return !elected;
}

const PplWindowMethods ppl_totaled_window = {"Totaled",       sizeof(TotaledState), begin_totaled,
											 prepare_totaled, next_totaled,         reset_totaled};

Size
ppl_totals_estimate_shared(CustomScanState *node, ParallelContext *context)
{
	return sizeof(Shared);
}

static void
start_over(Shared *shared)
{
	BarrierInit(&shared->barrier, 0);
	pg_atomic_init_u32(&shared->processes, 0);
	pg_atomic_init_u32(&shared->overflowed, false);
}

/* With no segment there are no workers. */
void
ppl_totals_initialize_shared(CustomScanState *node, ParallelContext *context, void *memory)
{
	Shared *shared = ((PplWindowState *) node)->shared = context->seg ? memory : NULL;

	if (!shared)
		return;
	start_over(shared);
	shared->segment = dsm_segment_handle(context->seg);
	SharedFileSetInit(&shared->files, context->seg);
}

void
ppl_totals_reinitialize_shared(CustomScanState *node, ParallelContext *context, void *memory)
{
	if (!context->seg)
		return;
	start_over(memory);
	SharedFileSetDeleteAll(&((Shared *) memory)->files);
}

void
ppl_totals_join_shared(CustomScanState *node, shm_toc *toc, void *memory)
{
	Shared *shared = ((PplWindowState *) node)->shared = memory;

	SharedFileSetAttach(&shared->files, dsm_find_mapping(shared->segment));
}
