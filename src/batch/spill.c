/*
 * spill.c
 *	  Saved groups on disk.
 *
 * When the groups outgrow memory they are all written out, each to the
 * partition that its hash chooses, and the table starts again empty.  Once the
 * input has ended, one partition at a time is read back and merged.  One that
 * does not fit is split again in the same way.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "utils/logtape.h"
#include "utils/memutils.h"

#include "batch/aggregate.h"

#define MAX_DEPTH (32 / PPL_SPILL_BITS)

typedef struct Partition
{
	LogicalTape *tape;
	int depth; /* how often its groups have been split */
} Partition;

struct PplSpill
{
	MemoryContext memory;
	LogicalTapeSet *tapes;
	Partition reading;
	LogicalTape *writing[PPL_SPILL_PARTITIONS];
	bool begun;    /* the groups now being read have been written to */
	List *waiting; /* a stack of Partition */
	int64 size;
};

PplSpill *
ppl_spill_create(void)
{
	PplSpill *spill = palloc0(sizeof(PplSpill));

	spill->memory = AllocSetContextCreate(CurrentMemoryContext, "ppl spill", ALLOCSET_DEFAULT_SIZES);
	return spill;
}

/* False once the hash has no bits left to split by. */
bool
ppl_spill_is_possible(const PplSpill *spill)
{
	return spill->reading.depth < MAX_DEPTH;
}

/* If so, the groups still in memory are incomplete, and must be written too. */
bool
ppl_spill_has_begun(const PplSpill *spill)
{
	return spill->begun;
}

void
ppl_spill_write(PplSpill *spill, uint32 hash, StringInfo record)
{
	MemoryContext caller = MemoryContextSwitchTo(spill->memory);

	/* Hashed again, or a partition's groups would crowd into few of the table's slots. */
	LogicalTape **tape =
		&spill->writing[(murmurhash32(hash) >> spill->reading.depth * PPL_SPILL_BITS) % PPL_SPILL_PARTITIONS];

	if (!spill->tapes)
		spill->tapes = LogicalTapeSetCreate(true, NULL, -1);
	if (!*tape)
		*tape = LogicalTapeCreate(spill->tapes);
	LogicalTapeWrite(*tape, record->data, record->len);
	spill->begun = true;
	MemoryContextSwitchTo(caller);
}

/* Moves on to the next partition, or returns false. */
bool
ppl_spill_next_partition(PplSpill *spill)
{
	MemoryContext caller = MemoryContextSwitchTo(spill->memory);

	for (int i = 0; i < PPL_SPILL_PARTITIONS; i++)
	{
		Partition *partition;

		if (!spill->writing[i])
			continue;
		partition = palloc(sizeof(Partition));
		*partition = (Partition){spill->writing[i], spill->reading.depth + 1};
		LogicalTapeRewindForRead(partition->tape, BLCKSZ);
		spill->waiting = lappend(spill->waiting, partition);
		spill->writing[i] = NULL;
	}
	spill->begun = false;
	if (spill->tapes)
		spill->size = Max(spill->size, (int64) LogicalTapeSetBlocks(spill->tapes) * BLCKSZ);
	if (spill->reading.tape)
		LogicalTapeClose(spill->reading.tape);
	spill->reading.tape = NULL;
	if (spill->waiting)
	{
		spill->reading = *(Partition *) llast(spill->waiting);
		pfree(llast(spill->waiting));
		spill->waiting = list_delete_last(spill->waiting);
	}
	MemoryContextSwitchTo(caller);
	return spill->reading.tape != NULL;
}

/* Refills the parcel with records of the current partition.  False at its end. */
bool
ppl_spill_read(PplSpill *spill, StringInfo parcel)
{
	MemoryContext caller = MemoryContextSwitchTo(spill->memory);
	uint32 size;

	resetStringInfo(parcel);
	while (parcel->len < PPL_PARCEL_SIZE && LogicalTapeRead(spill->reading.tape, &size, sizeof(size)) == sizeof(size))
	{
		appendBinaryStringInfoNT(parcel, (char *) &size, sizeof(size));
		size -= sizeof(size);
		enlargeStringInfo(parcel, (int) size);
		if (LogicalTapeRead(spill->reading.tape, parcel->data + parcel->len, size) != size)
			elog(ERROR, "unexpected end of spilled groups");
		parcel->len += (int) size;
	}
	MemoryContextSwitchTo(caller);
	return parcel->len > 0;
}

/* The most bytes that have been on disk. */
int64
ppl_spill_size(const PplSpill *spill)
{
	return spill->size;
}

void
ppl_spill_reset(PplSpill *spill)
{
	if (spill->tapes)
		LogicalTapeSetClose(spill->tapes);
	MemoryContextReset(spill->memory);
	*spill = (PplSpill){.memory = spill->memory, .size = spill->size};
}
