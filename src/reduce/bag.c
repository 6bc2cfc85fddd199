/*
 * bag.c
 *	  Collecting each group's values.
 *
 * Values are only appended, which touches little memory however many there are.
 * The real work waits for the group's result, when its values are together.
 *
 * BatchAggregate spills whole groups, which is no help when one group is too
 * large.  So a bag that reaches its limit moves its values to a temporary file
 * and remembers where they are.  In a partial node it has the groups sent to
 * the leader instead.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "reduce/bag.h"

#define FIRST_CAPACITY 32
#define LEAST_LIMIT 1024
#define PARTIAL_LIMIT (1024 * 1024) /* so that the leader merges while the workers scan */
#define GREATEST_LIMIT (64 * 1024 * 1024)

typedef struct PplExtent
{
	int file;
	off_t offset;
	uint32 size;
	uint32 count;
} Extent;

/* The extents and the held values follow. */
typedef struct SavedBag
{
	uint32 count;
	uint32 size;
	uint32 nextents;
} SavedBag;

/* "nstates" is how many aggregates a group has. */
PplStore *
ppl_store_create(ExprContext *states, ExprContext *scratch, bool partial, int nstates)
{
	PplStore *store = palloc(sizeof(PplStore));
	Size budget = Min(get_hash_memory_limit() / 2, MaxAllocSize / 2);
	Size share = Min(budget / 2 / Max(nstates, 1), partial ? PARTIAL_LIMIT : GREATEST_LIMIT);

	*store = (PplStore){states,          scratch, CurrentMemoryContext, partial, .bag_limit = Max(share, LEAST_LIMIT),
						.budget = budget};
	return store;
}

/* If so, the node must save all its groups and start again. */
bool
ppl_store_is_crowded(const PplStore *store)
{
	return store->crowded;
}

void
ppl_store_emptied(PplStore *store)
{
	store->crowded = false;
}

/* Working memory, at most the budget, which lasts until the next call. */
void *
ppl_store_room(PplStore *store, Size size)
{
	if (size > store->room_size)
	{
		if (store->room)
			pfree(store->room);
		store->room = MemoryContextAlloc(store->memory, size);
		store->room_size = size;
	}
	return store->room;
}

static void
close_file(Datum argument)
{
	PplStore *store = (PplStore *) DatumGetPointer(argument);

	BufFileClose(store->file);
	store->file = NULL;
}

static void *
reallocate(PplStore *store, void *old, Size size)
{
	return old ? repalloc(old, size) : MemoryContextAlloc(store->states->ecxt_per_tuple_memory, size);
}

static void
add_extent(PplStore *store, PplBag *bag, const Extent *extent)
{
	/* The array is full whenever its length is a power of two. */
	if ((bag->nextents & (bag->nextents - 1)) == 0)
		bag->extents = reallocate(store, bag->extents, Max(1, 2 * (Size) bag->nextents) * sizeof(Extent));
	bag->extents[bag->nextents++] = *extent;
}

static void
seek(PplStore *store, const Extent *extent)
{
	if (BufFileSeek(store->file, extent->file, extent->offset, SEEK_SET) != 0)
		ereport(ERROR, errcode_for_file_access(), errmsg("could not seek in temporary file of an aggregate"));
}

static void
move_to_file(PplStore *store, PplBag *bag)
{
	MemoryContext caller = MemoryContextSwitchTo(store->memory);
	Extent extent = {.size = bag->held.size, .count = bag->held.count};

	if (!store->file)
	{
		store->file = BufFileCreateTemp(false);
		store->end_file = 0;
		store->end_offset = 0;
		RegisterExprContextCallback(store->scratch, close_file, PointerGetDatum(store));
	}
	extent.file = store->end_file;
	extent.offset = store->end_offset;
	seek(store, &extent);
	BufFileWrite(store->file, bag->held.data, bag->held.size);
	BufFileTell(store->file, &store->end_file, &store->end_offset);
	add_extent(store, bag, &extent);
	bag->held.size = bag->held.count = 0;
	MemoryContextSwitchTo(caller);
}

static void
compact(PplCollector *self, PplBag *bag)
{
	if (!self->compact)
		return;
	bag->count -= bag->held.count;
	self->compact(self, &bag->held);
	bag->count += bag->held.count;
}

/* Leaves the bag at most half full, or emptied, so that the work is not soon repeated. */
static pg_noinline void
make_room(PplCollector *self, PplBag *bag, Size size)
{
	PplStore *store = self->store;
	Size capacity = Max(bag->capacity, FIRST_CAPACITY);

	compact(self, bag);
	if (2 * (Size) bag->held.size > store->bag_limit && store->partial)
		store->crowded = true;
	else if (2 * (Size) bag->held.size > store->bag_limit)
		move_to_file(store, bag);
	while (capacity < bag->held.size + Max(size, bag->held.size))
		capacity *= 2;
	capacity = Min(capacity, Max(MaxAllocSize, bag->held.size + size));
	if (capacity > bag->capacity)
		bag->held.data = reallocate(store, bag->held.data, capacity);
	bag->capacity = capacity;
}

static inline char *
extend(PplCollector *self, PplBag *bag, Size size, uint32 count)
{
	if (unlikely(bag->held.size + size > bag->capacity))
		make_room(self, bag, size);
	bag->count += count;
	bag->held.count += count;
	bag->held.size += size;
	return bag->held.data + bag->held.size - size;
}

void
ppl_collect(PplAccumulator *base, char **bases, Size offset, const PplVector **args, const PplRows *rows)
{
	PplCollector *self = (PplCollector *) base;

	foreach_row(row, rows)
	{
		PplBag *bag = (PplBag *) (bases[row] + offset);
		Datum value = args[0]->values[row];
		Size size;
		char *place;

		if (self->byval)
		{
			*(Datum *) extend(self, bag, sizeof(Datum), 1) = value;
			continue;
		}
		if (self->length == -1)
			value = PointerGetDatum(ppl_datum_bytes(value));
		size = self->length == -1 ? VARSIZE_ANY(DatumGetPointer(value)) : datumGetSize(value, false, self->length);
		place = extend(self, bag, MAXALIGN(size), 1);
		memset(place + MAXALIGN(size) - MAXIMUM_ALIGNOF, 0, MAXIMUM_ALIGNOF);
		memcpy(place, DatumGetPointer(value), size);
	}
}

static void
save(PplAccumulator *base, void *state, StringInfo record)
{
	PplBag *bag = state;

	compact((PplCollector *) base, bag);
	ppl_save_datum(record, PointerGetDatum(&((SavedBag){bag->held.count, bag->held.size, bag->nextents})), false,
				   sizeof(SavedBag));
	for (uint32 i = 0; i < bag->nextents; i++)
		ppl_save_datum(record, PointerGetDatum(&bag->extents[i]), false, sizeof(Extent));
	appendBinaryStringInfoNT(record, bag->held.data, (int) bag->held.size);
}

static const char *
merge(PplAccumulator *base, void *state, const char *saved)
{
	PplCollector *self = (PplCollector *) base;
	const SavedBag *other = (SavedBag *) DatumGetPointer(ppl_load_datum(&saved, false, sizeof(SavedBag)));
	PplBag *bag = state;

	for (uint32 i = 0; i < other->nextents; i++)
	{
		const Extent *extent = (Extent *) DatumGetPointer(ppl_load_datum(&saved, false, sizeof(Extent)));

		add_extent(self->store, bag, extent);
		bag->count += extent->count;
	}
	memcpy(extend(self, bag, other->size, other->count), saved, other->size);
	return saved + other->size;
}

/* Sets all but the accumulator's result function. */
void
ppl_collector_init(PplCollector *self, PplStore *store, Oid type)
{
	static const PplBag empty;

	*self = (PplCollector){{sizeof(PplBag), &empty, true, ppl_collect, save, merge}, store};
	get_typlenbyval(type, &self->length, &self->byval);
}

/* Sets reader->piece to the next piece of the bag, or returns false. */
bool
ppl_bag_read(PplBagReader *reader)
{
	const PplBag *bag = reader->bag;
	uint32 number = reader->next++;
	const Extent *extent;

	CHECK_FOR_INTERRUPTS();
	if (reader->buffer)
		pfree(reader->buffer);
	reader->buffer = NULL;
	reader->piece = bag->held;
	if (number >= bag->nextents)
		return number == bag->nextents;

	extent = &bag->extents[number];
	reader->buffer = palloc(extent->size);
	seek(reader->store, extent);
	if (BufFileRead(reader->store->file, reader->buffer, extent->size) != extent->size)
		elog(ERROR, "unexpected end of an aggregate's temporary file");
	reader->piece = (PplPiece){reader->buffer, extent->size, extent->count};
	return true;
}
