/*
 * distinct.c
 *	  count(DISTINCT), by hashing.
 *
 * One group is counted at a time, so its set usually stays in the processor's
 * cache.  Integers have a set of their own, of eight bytes a slot.  Other values,
 * and integers that outgrow that set, go through a PplTable, which is split by
 * hash onto disk when it is full.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "port/pg_bitutils.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/memutils.h"

#include "reduce/bag.h"

#define LOOKAHEAD 16
#define ENTRY_OVERHEAD 96  /* bytes, in a PplTable */
#define LEAST_COMPACTED 32 /* values */

typedef struct Counter
{
	PplCollector collector;
	bool integers;
	PplTable *table;
	PplSpill *spill;
	MemoryContext probing;
	StringInfoData record;
	int64 credit; /* bytes that compaction may yet go through without profit */
} Counter;

typedef struct IntegerSet
{
	uint64 *slots; /* 0 is an empty one */
	int bits;
	int width; /* of the integers */
	bool has_zero;
	int64 count;
} IntegerSet;

/* As large as this many values could need, within the budget. */
static IntegerSet
make_set(Counter *self, int64 count)
{
	PplStore *store = self->collector.store;
	int bits = Min((int) pg_ceil_log2_64(2 * count), pg_leftmost_one_pos64(store->budget / sizeof(uint64)));
	Size size = sizeof(uint64) << bits;

	return (IntegerSet){memset(ppl_store_room(store, size), 0, size), bits, self->collector.length};
}

static inline uint64
slot_of(const IntegerSet *set, uint64 word)
{
	word *= UINT64CONST(0x9E3779B97F4A7C15);
	return (word ^ word >> 32) * UINT64CONST(0xD6E8FEB86659FD93) >> (64 - set->bits);
}

/* Moves the values that are new to the front of the piece, if "compacting".  False if the set is too full to go on. */
static pg_attribute_always_inline bool
add_integers(IntegerSet *into, const PplPiece *piece, bool compacting)
{
	IntegerSet set = *into;
	Datum *values = (Datum *) piece->data;
	uint64 mask = (UINT64CONST(1) << set.bits) - 1;
	int64 most = (int64) (mask - mask / 4);

	for (uint32 i = 0; i < piece->count; i++)
	{
		uint64 word = ppl_datum_integer(values[i], set.width);
		uint64 at = slot_of(&set, word);

		if (i + LOOKAHEAD < piece->count)
			ppl_prefetch(&set.slots[slot_of(&set, ppl_datum_integer(values[i + LOOKAHEAD], set.width))]);
		while (set.slots[at] != 0 && set.slots[at] != word)
			at = (at + 1) & mask;
		if (word == 0 ? set.has_zero : set.slots[at] == word)
			continue;
		if (set.count == most)
			return false;
		set.slots[at] = word;
		set.has_zero |= word == 0;
		if (compacting)
			values[set.count] = values[i];
		set.count++;
	}
	*into = set;
	return true;
}

/* Adds up to a batch of values to the table, and advances "data".  Each follows "gap" bytes. */
static void
add_values(Counter *self, const char **data, const char *end, Size gap)
{
	MemoryContext caller = MemoryContextSwitchTo(self->probing);
	const char *stop = Min(end, *data + self->collector.store->budget / 8);
	PplVector column;
	const PplVector *keys = &column;
	char *entries[PPL_BATCH_ROWS];
	PplRows rows;

	CHECK_FOR_INTERRUPTS();
	for (rows.count = 0; rows.count < PPL_BATCH_ROWS && *data < stop; rows.count++)
	{
		*data += gap;
		rows.at[rows.count] = rows.count;
		column.values[rows.count] = ppl_load_datum(data, self->collector.byval, self->collector.length);
		column.nulls[rows.count] = false;
	}
	ppl_table_add(self->table, &keys, &rows, entries);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(self->probing);
}

static void
save_entry(Counter *self, int number, StringInfo into)
{
	bool isnull;

	ppl_save_datum(into, ppl_table_key(self->table, ppl_table_payload(self->table, number), 0, &isnull),
				   self->collector.byval, self->collector.length);
}

static void
drop_repeats(Counter *self, PplPiece *piece)
{
	const char *data = piece->data;

	if (self->integers)
	{
		IntegerSet set = make_set(self, piece->count);

		add_integers(&set, piece, true);
		*piece = (PplPiece){piece->data, set.count * sizeof(Datum), set.count};
		return;
	}
	while (data < piece->data + piece->size)
		add_values(self, &data, piece->data + piece->size, 0);
	piece->count = ppl_table_count(self->table);
	piece->size = 0;
	for (uint32 i = 0; i < piece->count; i++)
	{
		resetStringInfo(&self->record);
		save_entry(self, (int) i, &self->record);
		memcpy(piece->data + piece->size, self->record.data, self->record.len);
		piece->size += self->record.len;
	}
	ppl_table_reset(self->table);
}

/* Dropping repeats early pays if a quarter of the values go.  While it does not, it is tried on an eighth of them. */
static void
compact(PplCollector *collector, PplPiece *piece)
{
	Counter *self = (Counter *) collector;
	int64 size = piece->size;
	Size needed = self->integers ? 4 * size : size + (Size) piece->count * ENTRY_OVERHEAD;

	if (piece->count < LEAST_COMPACTED || needed > collector->store->budget)
		return;
	if (self->credit < 0)
	{
		self->credit += size / 8;
		return;
	}
	drop_repeats(self, piece);
	self->credit = Min(self->credit + 4 * (size - piece->size) - size, (int64) collector->store->bag_limit);
}

/* A record is its size and a value. */
static void
spill_table(Counter *self)
{
	for (int i = 0; i < ppl_table_count(self->table); i++)
	{
		resetStringInfo(&self->record);
		ppl_save_datum(&self->record, 0, true, sizeof(Datum));
		save_entry(self, i, &self->record);
		*(uint32 *) self->record.data = self->record.len;
		ppl_spill_write(self->spill, ppl_table_hash(ppl_table_payload(self->table, i)), &self->record);
	}
	ppl_table_reset(self->table);
}

static void
add_spilling(Counter *self, const char *data, Size size, Size gap)
{
	for (const char *end = data + size; data < end;)
	{
		add_values(self, &data, end, gap);
		if (MemoryContextMemAllocated(ppl_table_memory(self->table), true) > self->collector.store->budget &&
			ppl_table_count(self->table) > 1 && ppl_spill_is_possible(self->spill))
			spill_table(self);
	}
}

/* Empties the table, and returns how many of its values are not on disk to be counted later. */
static int64
drain_table(Counter *self)
{
	int64 count = ppl_table_count(self->table);

	if (ppl_spill_has_begun(self->spill))
	{
		spill_table(self);
		return 0;
	}
	ppl_table_reset(self->table);
	return count;
}

static int64
count_in_table(Counter *self, const PplBag *bag)
{
	StringInfoData parcel;
	int64 count;

	foreach_piece(reader, self->collector.store, bag) add_spilling(self, reader.piece.data, reader.piece.size, 0);
	count = drain_table(self);
	if (!ppl_spill_has_begun(self->spill))
		return count;

	initStringInfo(&parcel);
	while (ppl_spill_next_partition(self->spill))
	{
		while (ppl_spill_read(self->spill, &parcel))
			add_spilling(self, parcel.data, parcel.len, sizeof(Datum));
		count += drain_table(self);
	}
	ppl_spill_reset(self->spill);
	return count;
}

/* Negative if there are too many. */
static int64
count_in_set(Counter *self, const PplBag *bag)
{
	IntegerSet set = make_set(self, bag->count);

	foreach_piece(reader, self->collector.store, bag)
	{
		if (!add_integers(&set, &reader.piece, false))
			return -1;
	}
	return set.count;
}

static Datum
result(PplAccumulator *base, void *state, bool *isnull)
{
	Counter *self = (Counter *) base;
	const PplBag *bag = state;
	int64 count = bag->count < 2 ? bag->count : self->integers ? count_in_set(self, bag) : -1;

	*isnull = false;
	return Int64GetDatum(count >= 0 ? count : count_in_table(self, bag));
}

bool
ppl_is_distinct_count(const Aggref *aggregate)
{
	return aggregate->aggfnoid == F_COUNT_ANY && aggregate->aggdistinct &&
		   linitial_node(SortGroupClause, aggregate->aggdistinct)->hashable;
}

PplAccumulator *
ppl_distinct_accumulator(const Aggref *aggregate, PplStore *store)
{
	Counter *self = palloc0(sizeof(Counter));
	PplKey key = {exprType((Node *) linitial_node(TargetEntry, aggregate->args)->expr),
				  linitial_node(SortGroupClause, aggregate->aggdistinct)->eqop, aggregate->inputcollid};

	ppl_collector_init(&self->collector, store, key.type);
	self->collector.base.result = result;
	self->collector.compact = compact;
	self->integers = ppl_table_compares_integers(key.equality);
	self->table = ppl_table_create(&key, 1, NULL, 0);
	self->spill = ppl_spill_create();
	self->probing = AllocSetContextCreate(CurrentMemoryContext, "ppl distinct", ALLOCSET_DEFAULT_SIZES);
	initStringInfo(&self->record);
	return &self->collector.base;
}
