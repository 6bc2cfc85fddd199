/*
 * pages.c
 *	  Reading a heap's tuples into the columns of a batch.
 *
 * PostgreSQL's own heap scan reads each page, shares the pages out among
 * workers, takes predicate locks and decides which tuples are visible.  We ask
 * it for the first tuple of a page, take the rest from its list of visible
 * ones, and tell it that the page is finished.  A pin keeps those tuples in
 * place, so nothing is copied.
 *
 * Tuples are deformed a column at a time and only as far as asked, so that the
 * later columns are never touched in rows that a filter has dropped.
 */
#include "postgres.h"

#include "access/heapam.h"
#include "access/htup_details.h"
#include "pgstat.h"
#include "storage/bufmgr.h"

#include "batch/pages.h"

/* The buffer manager keeps track of its first eight pins most cheaply. */
#define MAX_PINS 7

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

	Buffer pinned[MAX_PINS];
	int npinned;
	bool finished;
	HeapTupleHeader tuples[PPL_BATCH_ROWS + MaxHeapTuplesPerPage];
	int ntuples;
	int taken; /* how many of them have been in a batch */

	/* the current batch */
	HeapTupleHeader *current;
	int deformed;    /* columns done */
	int least_natts; /* columns that every tuple has */
	const char *cursors[PPL_BATCH_ROWS];
	const bits8 *present[PPL_BATCH_ROWS];

	bits8 all_present[MaxHeapAttributeNumber / BITS_PER_BYTE + 1];
};

/* "wanted" holds attribute numbers.  The batch's columns become the table's. */
PplPages *
ppl_pages_create(TupleDesc desc, Bitmapset *wanted, PplBatch *batch)
{
	PplPages *pages = palloc0(sizeof(PplPages));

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
	pages->ntuples = pages->taken = 0;
}

void
ppl_pages_reset(PplPages *pages)
{
	release_pages(pages);
	pages->finished = false;
}

/* Adds the next page's visible tuples, and has them fetched into the cache meanwhile. */
static bool
read_page(PplPages *pages, HeapScanDesc scan)
{
	HeapTupleHeader *tuples = pages->tuples + pages->ntuples;
	Page page;
	int count;

	if (!heap_getnext(&scan->rs_base, ForwardScanDirection))
		return false;
	if (!(scan->rs_base.rs_flags & SO_ALLOW_PAGEMODE))
		elog(ERROR, "batch scans need an MVCC snapshot");

	IncrBufferRefCount(scan->rs_cbuf);
	pages->pinned[pages->npinned++] = scan->rs_cbuf;
	page = BufferGetPage(scan->rs_cbuf);
	count = (int) scan->rs_ntuples;
	for (int i = 0; i < count; i++)
	{
		tuples[i] = (HeapTupleHeader) PageGetItem(page, PageGetItemId(page, scan->rs_vistuples[i]));
		ppl_prefetch((char *) tuples[i] + offsetof(HeapTupleHeaderData, t_infomask2));
		ppl_prefetch((char *) tuples[i] + offsetof(HeapTupleHeaderData, t_infomask2) + 64);
	}
	for (int i = 1; i < count; i++)
		pgstat_count_heap_getnext(scan->rs_base.rs_rd);
	pages->ntuples += count;
	scan->rs_cindex = count - 1;
	return true;
}

/* Selects the next tuples in the batch, with no column deformed yet.  False at the end. */
bool
ppl_pages_next(PplPages *pages, TableScanDesc scan)
{
	PplBatch *batch = pages->batch;
	int least_natts = MaxHeapAttributeNumber;
	int count;

	if (pages->taken == pages->ntuples)
	{
		release_pages(pages);
		while (!pages->finished && pages->npinned < MAX_PINS && pages->ntuples < batch->capacity)
			pages->finished = !read_page(pages, (HeapScanDesc) scan);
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
