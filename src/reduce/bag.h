/*
 * bag.h
 *	  The state of an aggregate that needs all of a group's values.
 */
#ifndef PPL_REDUCE_BAG_H
#define PPL_REDUCE_BAG_H

#include "storage/buffile.h"

#include "reduce/reduce.h"

struct PplStore
{
	ExprContext *states;  /* bags are in its per-tuple memory */
	ExprContext *scratch; /* the file is closed when it is rescanned or freed */
	MemoryContext memory;
	bool partial;   /* bags are sent away rather than written to the file */
	bool crowded;   /* one of them is due for that */
	Size bag_limit; /* the most that one keeps in memory */
	Size budget;    /* for working on one */
	BufFile *file;
	int end_file; /* where the next piece goes */
	off_t end_offset;
	char *room;
	Size room_size;
};

/* Values as ppl_save_datum() writes them. */
typedef struct PplPiece
{
	char *data;
	uint32 size;
	uint32 count;
} PplPiece;

typedef struct PplBag
{
	int64 count;
	PplPiece held;
	uint32 capacity; /* of held.data */
	uint32 nextents;
	struct PplExtent *extents; /* the pieces in the file */
} PplBag;

typedef struct PplCollector PplCollector;

/* The part of an accumulator that fills bags.  The rest of it gives the result. */
struct PplCollector
{
	PplAccumulator base;
	PplStore *store;
	int16 length; /* of the values' type */
	bool byval;
	void (*compact)(PplCollector *self, PplPiece *piece); /* drops values that do not matter; may be NULL */
};

typedef struct PplBagReader
{
	PplStore *store;
	const PplBag *bag;
	uint32 next;
	char *buffer;
	PplPiece piece;
} PplBagReader;

#define foreach_piece(reader, from_store, of_bag)                                                                      \
	for (PplBagReader reader = {from_store, of_bag}; ppl_bag_read(&reader);)

/* bag.c */
extern void ppl_collector_init(PplCollector *self, PplStore *store, Oid type);
extern void ppl_collect(PplAccumulator *base, char **bases, Size offset, const PplVector **args, const PplRows *rows);
extern bool ppl_bag_read(PplBagReader *reader);
extern void *ppl_store_room(PplStore *store, Size size);

/* distinct.c */
extern bool ppl_is_distinct_count(const Aggref *aggregate);
extern PplAccumulator *ppl_distinct_accumulator(const Aggref *aggregate, PplStore *store);

/* selection.c */
extern bool ppl_is_percentile(const Aggref *aggregate);
extern PplAccumulator *ppl_percentile_accumulator(const Aggref *aggregate, PplStore *store);

#endif
