/*
 * pages.c
 *	  Reading a heap's tuples into the columns of a batch.
 *
 * A pin on each page keeps its tuples in place, so nothing is copied.  The
 * tuples are prefetched while the next pages are looked up: most of a scan's
 * time goes in waiting for memory.
 *
 * Tuples are deformed a column at a time and only as far as asked, so that the
 * later columns are never touched in rows that a filter has dropped.
 */
#include "postgres.h"

#include "storage/bufmgr.h"
#include "utils/rel.h"

#include "batch/pages.h"

/* The buffer manager keeps track of its first eight pins most cheaply. */
#define MAX_PINS 7

#define FIRST_NEEDED offsetof(HeapTupleHeaderData, t_infomask2)
#define MAX_REACH (4 * CACHE_LINE)

typedef struct Column
{
	PplVector *values; /* NULL if the column is only stepped over */
	int16 length;
	bool byval;
	uintptr_t alignment;
	NullableDatum missing; /* in tuples older than the column */
} Column;

struct PplPages
{
	PplBatch *batch;
	Column *columns;

	PplSource source;
	Buffer pinned[MAX_PINS];
	int npinned;
	HeapTupleHeader tuples[PPL_BATCH_ROWS + MaxHeapTuplesPerPage];
	int ntuples;
	int reach; /* how far into a tuple the last batch was read, on average */
	int taken; /* how many of them have been in a batch */

	/* the current batch */
	HeapTupleHeader *current;
	int count;
	int deformed;    /* columns done */
	int least_natts; /* columns that every tuple has */
	const char *cursors[PPL_BATCH_ROWS];
	const bits8 *present[PPL_BATCH_ROWS];

	bits8 all_present[MaxHeapAttributeNumber / BITS_PER_BYTE + 1];
};

/* "wanted" holds attribute numbers.  The batch's columns become the table's. */
PplPages *
ppl_pages_create(ScanState *scan, Bitmapset *wanted, PplBatch *batch)
{
	PplPages *pages = palloc0(sizeof(PplPages));
	TupleDesc desc = RelationGetDescr(scan->ss_currentRelation);

	pages->source.scan = scan;
	pages->batch = batch;
	pages->columns = palloc0(desc->natts * sizeof(Column));
	memset(pages->all_present, 0xFF, sizeof(pages->all_present));
	for (int i = 0; i < desc->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(desc, i);
		Column *column = &pages->columns[i];

		column->length = attribute->attlen;
		column->byval = attribute->attbyval;
		column->alignment = att_align_nominal(1, attribute->attalign);
		column->missing.value = getmissingattr(desc, i + 1, &column->missing.isnull);
		if (bms_is_member(i + 1, wanted))
			batch->columns[i] = column->values = palloc0(sizeof(PplVector));
	}
	return pages;
}

static void
release_pages(PplPages *pages)
{
	while (pages->npinned > 0)
		ReleaseBuffer(pages->pinned[--pages->npinned]);
	pages->ntuples = pages->taken = pages->count = 0;
}

void
ppl_pages_reset(PplPages *pages)
{
	release_pages(pages);
	ppl_source_reset(&pages->source);
}

/*
 * Adds the tuples of the source's page, and fetches each from the middle of its
 * header to its reach.  The fewer instructions there are between the loads, the
 * more of them the processor has under way at once.
 */
static void
add_page(PplPages *pages)
{
	PplSource *source = &pages->source;
	HeapTupleHeader *tuples = pages->tuples + pages->ntuples;
	const OffsetNumber *offsets = source->offsets;
	Page page = BufferGetPage(source->buffer);
	int count = source->count;
	unsigned reach = pages->reach;

	for (int i = 0; i < count; i++)
		tuples[i] = (HeapTupleHeader) PageGetItem(page, PageGetItemId(page, offsets[i]));
	for (int i = 0; i < count; i++)
	{
		ppl_prefetch((char *) tuples[i] + FIRST_NEEDED);
		ppl_prefetch(page + ((Size) ((char *) tuples[i] - page) + reach) % BLCKSZ);
	}
	for (unsigned at = FIRST_NEEDED + CACHE_LINE; at < reach; at += CACHE_LINE)
	{
		for (int i = 0; i < count; i++)
			ppl_prefetch(page + ((Size) ((char *) tuples[i] - page) + at) % BLCKSZ);
	}
	pages->ntuples += source->count;
	if (source->count > 0)
		pages->pinned[pages->npinned++] = source->buffer;
	else
		ReleaseBuffer(source->buffer);
}

static void
measure_reach(PplPages *pages)
{
	int samples = Min(pages->count, 8);
	ptrdiff_t sum = 0;

	for (int row = 0; row < samples; row++)
		sum += pages->cursors[row] - (char *) pages->current[row];
	if (samples > 0)
		pages->reach = (int) Min(sum / samples, MAX_REACH);
}

/* Selects the next tuples in the batch, with no column deformed yet.  False at the end. */
bool
ppl_pages_next(PplPages *pages)
{
	PplBatch *batch = pages->batch;
	int least_natts = MaxHeapAttributeNumber;
	int count;

	if (pages->taken == pages->ntuples)
	{
		measure_reach(pages);
		release_pages(pages);
		while (pages->npinned < MAX_PINS && pages->ntuples < batch->capacity && ppl_source_next(&pages->source))
			add_page(pages);
	}
	count = Min(pages->ntuples - pages->taken, batch->capacity);
	pages->current = pages->tuples + pages->taken;
	pages->taken += count;

	for (int row = 0; row < count; row++)
	{
		HeapTupleHeader tuple = pages->current[row];
		const bits8 *bitmaps[] = {pages->all_present, tuple->t_bits};

		pages->cursors[row] = (char *) tuple + tuple->t_hoff;
		pages->present[row] = bitmaps[(tuple->t_infomask & HEAP_HASNULL) != 0];
		least_natts = Min(least_natts, (int) HeapTupleHeaderGetNatts(tuple));
	}
	pages->least_natts = least_natts;
	pages->deformed = 0;
	pages->count = count;
	ppl_batch_select_all(batch, count);
	return count > 0;
}

/* Inlined with constant arguments, this becomes a loop for one layout. */
static pg_attribute_always_inline void
deform_rows(PplPages *pages, int attribute, int length, bool byval, bool stored, bool may_be_missing)
{
	Column column = pages->columns[attribute];

	foreach_row(row, &pages->batch->rows)
	{
		const char *cursor = pages->cursors[row];
		NullableDatum datum = {0, true};

		if (may_be_missing && attribute >= (int) HeapTupleHeaderGetNatts(pages->current[row]))
			datum = column.missing;
		else if (likely(!att_isnull(attribute, pages->present[row])))
		{
			/* A varlena with a one-byte header is not aligned. */
			if (length != -1 || !VARATT_NOT_PAD_BYTE(cursor))
				cursor = (const char *) TYPEALIGN(column.alignment, cursor);
			datum = (NullableDatum){fetch_att(cursor, byval, length), false};
			pages->cursors[row] = att_addlength_pointer(cursor, length, cursor);
		}
		if (stored)
		{
			column.values->values[row] = datum.value;
			column.values->nulls[row] = datum.isnull;
		}
	}
}

static pg_attribute_always_inline void
deform_column(PplPages *pages, int attribute, bool stored)
{
	Column *column = &pages->columns[attribute];

	if (attribute >= pages->least_natts)
		deform_rows(pages, attribute, column->length, column->byval, stored, true);
	else if (column->length == -1)
		deform_rows(pages, attribute, -1, false, stored, false);
	else if (column->length == 8 && column->byval)
		deform_rows(pages, attribute, 8, true, stored, false);
	else if (column->length == 4 && column->byval)
		deform_rows(pages, attribute, 4, true, stored, false);
	else
		deform_rows(pages, attribute, column->length, column->byval, stored, false);
}

/* Makes the first "natts" columns available.  The batch's selection may only have shrunk since the last call. */
void
ppl_pages_deform(PplPages *pages, int natts)
{
	for (; pages->deformed < natts; pages->deformed++)
	{
		if (pages->columns[pages->deformed].values)
			deform_column(pages, pages->deformed, true);
		else
			deform_column(pages, pages->deformed, false);
	}
}
