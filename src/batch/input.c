/*
 * input.c
 *	  Reading any plan node in batches.
 *
 * BatchScans hand theirs over as they are, and a hash join with a small table is
 * done by lookup.c.  The rows of any other node are copied into batches.  An
 * Append may deliver both kinds.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/memutils.h"

#include "batch/batch.h"
#include "reduce/reduce.h"

#define FIRST_CAPACITY 4
#define BATCH_MEMORY (512 * 1024)

struct PplInput
{
	PlanState *child;
	PplLookup *lookup; /* if the child is a suitable join */
	PplRelay *relay;   /* if it is a BatchWindow, or scans one */
	enum
	{
		INPUT_FRESH,
		INPUT_LOOKING_UP,
		INPUT_RELAYING,
		INPUT_FETCHING,
		INPUT_FINISHED
	} phase;

	TupleDesc desc;
	PplBatch *copies;
	PplVector *vectors; /* its columns */
	PplBatch *waiting;  /* arrived while rows were being copied */
};

PplBatch *
ppl_batch_create(int ncolumns)
{
	PplBatch *batch = palloc0(sizeof(PplBatch));

	batch->columns = palloc0(ncolumns * sizeof(PplVector *));
	batch->memory = AllocSetContextCreate(CurrentMemoryContext, "ppl batch", 0, ALLOCSET_DEFAULT_INITSIZE, 64 * 1024);
	batch->capacity = FIRST_CAPACITY / 2;
	return batch;
}

/*
 * Frees the last rows' memory.  Batches start small, so that little is read
 * under a LIMIT, and grow only while their values prove small too.
 */
void
ppl_batch_recycle(PplBatch *batch)
{
	Size used = MemoryContextMemAllocated(batch->memory, true);

	if (used > BATCH_MEMORY)
		batch->capacity = Max(1, batch->capacity / (int) (1 + used / BATCH_MEMORY));
	else if (used < BATCH_MEMORY / 2)
		batch->capacity = Min(2 * batch->capacity, PPL_BATCH_ROWS);
	MemoryContextReset(batch->memory);
}

void
ppl_batch_select_all(PplBatch *batch, int count)
{
	for (int row = 0; row < count; row++)
		batch->rows.at[row] = row;
	batch->rows.count = count;
}

static void
ask_for_batches(PlanState *node, bool enable, List *relays)
{
	check_stack_depth();
	if (!ppl_scan_send_batches(node, enable, relays) && IsA(node, AppendState))
	{
		AppendState *append = (AppendState *) node;

		relays = lappend(list_copy(relays), node);
		for (int i = 0; i < append->as_nplans; i++)
			ask_for_batches(append->appendplans[i], enable, relays);
		list_free(relays);
	}
}

/* "parent" is the custom scan that reads the child. */
PplInput *
ppl_input_begin(PlanState *child, PlanState *parent)
{
	PplInput *input = palloc0(sizeof(PplInput));

	input->child = child;
	input->desc = ExecGetResultType(child);
	input->copies = ppl_batch_create(input->desc->natts);
	input->vectors = palloc0(input->desc->natts * sizeof(PplVector));
	for (int i = 0; i < input->desc->natts; i++)
		input->copies->columns[i] = &input->vectors[i];
	if (ppl_lookup_can_replace(child->plan))
		input->lookup = ppl_lookup_begin(castNode(HashJoinState, child), parent);
	input->relay = ppl_relay_begin(child, parent);
	return input;
}

static void
copy_row(PplInput *input, TupleTableSlot *slot, int row)
{
	MemoryContext caller;

	slot_getallattrs(slot);
	caller = MemoryContextSwitchTo(input->copies->memory);
	for (int i = 0; i < input->desc->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(input->desc, i);
		Datum value = slot->tts_values[i];
		bool isnull = slot->tts_isnull[i];

		input->vectors[i].values[row] =
			isnull || attribute->attbyval ? value : datumCopy(value, false, attribute->attlen);
		input->vectors[i].nulls[row] = isnull;
	}
	MemoryContextSwitchTo(caller);
}

static PplBatch *
fetch(PplInput *input)
{
	PplBatch *batch = input->waiting;
	int count = 0;

	input->waiting = NULL;
	if (batch)
		return batch;

	ppl_batch_recycle(input->copies);
	while (count < input->copies->capacity)
	{
		TupleTableSlot *slot = ExecProcNode(input->child);

		if (TupIsNull(slot))
		{
			input->phase = INPUT_FINISHED;
			break;
		}
		if ((batch = ppl_scan_batch_of(slot)) != NULL)
			break;
		copy_row(input, slot, count++);
	}
	if (count == 0)
		return batch;
	input->waiting = batch;
	ppl_batch_select_all(input->copies, count);
	return input->copies;
}

/* The next batch, never empty, or NULL.  The caller may narrow its rows; it lasts until the next call. */
PplBatch *
ppl_input_next(PplInput *input)
{
	if (input->phase == INPUT_FRESH)
	{
		ask_for_batches(input->child, true, NIL);
		input->phase = input->lookup && ppl_lookup_build(input->lookup) ? INPUT_LOOKING_UP : INPUT_FETCHING;
		if (input->relay && ppl_relay_prepare(input->relay))
			input->phase = INPUT_RELAYING;
	}
	if (input->phase == INPUT_RELAYING)
		return ppl_relay_next(input->relay);
	if (input->phase == INPUT_LOOKING_UP)
		return ppl_lookup_next(input->lookup);
	return input->phase == INPUT_FETCHING ? fetch(input) : NULL;
}

/* Rescans the child, and leaves it fit to be read by rows until the next fetch. */
void
ppl_input_rescan(PplInput *input)
{
	ask_for_batches(input->child, false, NIL);
	ExecReScan(input->child);
	if (input->lookup)
		ppl_lookup_rescan(input->lookup);
	input->phase = INPUT_FRESH;
	input->waiting = NULL;
}
