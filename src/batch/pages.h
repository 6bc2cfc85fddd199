/*
 * pages.h
 *	  Reading a heap's tuples into the columns of a batch.
 */
#ifndef PPL_BATCH_PAGES_H
#define PPL_BATCH_PAGES_H

#include "access/htup_details.h"

#include "batch/batch.h"

#define CACHE_LINE 64

/* sources.c: the visible tuples that a scan finds, a page at a time */
typedef struct PplSource
{
	ScanState *scan; /* a BatchScan for a whole table, else an index or bitmap scan */
	bool finished;
	enum
	{
		SOURCE_FRESH,
		SOURCE_THROUGH_SCAN,
		SOURCE_FROM_CACHE
	} route;                /* to a whole table's pages */
	BlockNumber next_block; /* from the cache, unless in parallel */
	ItemPointerData ahead;  /* an index's next entry, if valid */

	Buffer buffer; /* pinned for the caller, who releases it */
	bool downward; /* the next page is expected in the buffer before it */
	int count;
	const OffsetNumber *offsets;
	OffsetNumber found[MaxHeapTuplesPerPage];
} PplSource;

extern bool ppl_source_next(PplSource *source);
extern void ppl_source_reset(PplSource *source);

/* pages.c */
typedef struct PplPages PplPages;

extern PplPages *ppl_pages_create(ScanState *scan, Bitmapset *wanted, PplBatch *batch);
extern bool ppl_pages_next(PplPages *pages);
extern void ppl_pages_deform(PplPages *pages, int natts);
extern void ppl_pages_reset(PplPages *pages);

#endif
