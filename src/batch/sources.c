/*
 * sources.c
 *	  Getting a page's worth of visible tuples from PostgreSQL's own scans.
 *
 * A sequential or bitmap scan reads each page, shares the pages out among
 * workers, takes predicate locks and lists the visible tuples.  We ask it for
 * the first tuple of a page, take the list, and tell it that the page is
 * finished.  From an index scan we take only the entries, and visit the heap
 * once for each run of entries on the same page.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/heapam.h"
#include "access/xact.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "storage/bufmgr.h"

#include "batch/pages.h"

static void
take_page(PplSource *source, HeapScanDesc scan)
{
	IncrBufferRefCount(scan->rs_cbuf);
	source->buffer = scan->rs_cbuf;
	source->count = (int) scan->rs_ntuples;
	source->offsets = scan->rs_vistuples;
}

static bool
next_sequential_page(PplSource *source)
{
	HeapScanDesc scan = (HeapScanDesc) source->scan->ss_currentScanDesc;

	if (!heap_getnext(&scan->rs_base, ForwardScanDirection))
		return false;
	if (!(scan->rs_base.rs_flags & SO_ALLOW_PAGEMODE))
		elog(ERROR, "batch scans need an MVCC snapshot");
	take_page(source, scan);
	scan->rs_cindex = source->count - 1; /* the last one returned */
	for (int i = 1; i < source->count; i++)
		pgstat_count_heap_getnext(source->scan->ss_currentRelation);
	return true;
}

/* The scan has been relieved of its conditions, so it returns each page's first tuple. */
static bool
next_bitmap_page(PplSource *source)
{
	TupleTableSlot *first = ExecProcNode(&source->scan->ps);
	HeapScanDesc scan = (HeapScanDesc) source->scan->ss_currentScanDesc;

	if (TupIsNull(first))
		return false;
	take_page(source, scan);
	scan->rs_cindex = source->count; /* the next one to return */
	for (int i = 1; i < source->count; i++)
		pgstat_count_heap_fetch(source->scan->ss_currentRelation);
	if (source->scan->ps.instrument)
		InstrUpdateTupleCount(source->scan->ps.instrument, source->count - 1);
	return true;
}

/* What an index scan does on its first fetch. */
static void
start_index_scan(IndexScanState *scan)
{
	if (scan->ss.ps.chgParam || (scan->iss_NumRuntimeKeys > 0 && !scan->iss_RuntimeKeysReady))
		ExecReScan(&scan->ss.ps);
	if (scan->iss_ScanDesc)
		return;
	scan->iss_ScanDesc =
		index_beginscan(scan->ss.ss_currentRelation, scan->iss_RelationDesc, scan->ss.ps.state->es_snapshot,
						ppl_index_instrument(scan) scan->iss_NumScanKeys, 0);
	index_rescan(scan->iss_ScanDesc, scan->iss_ScanKeys, scan->iss_NumScanKeys, NULL, 0);
}

static void
advance_index(PplSource *source, IndexScanState *scan)
{
	ItemPointer entry = index_getnext_tid(scan->iss_ScanDesc, ((IndexScan *) scan->ss.ps.plan)->indexorderdir);

	if (entry)
		source->ahead = *entry;
	else
	{
		ItemPointerSetInvalid(&source->ahead);
		source->finished = true;
	}
}

/* Replaces each entry found with its visible version, if it has one. */
static void
keep_visible(PplSource *source, Relation table, Snapshot snapshot, BlockNumber block)
{
	Page page = BufferGetPage(source->buffer);
	int entries = source->count;
	bool all_visible;

	heap_page_prune_opt(table, source->buffer);
	LockBuffer(source->buffer, BUFFER_LOCK_SHARE);

	/* A serializable transaction must lock each tuple that it reads. */
	all_visible = PageIsAllVisible(page) && !snapshot->takenDuringRecovery && !IsolationIsSerializable();
	source->count = 0;
	for (int i = 0; i < entries; i++)
	{
		OffsetNumber offset = source->found[i];
		ItemPointerData version;
		HeapTupleData tuple;

		ItemPointerSet(&version, block, offset);
		if ((all_visible && offset <= PageGetMaxOffsetNumber(page) && ItemIdIsNormal(PageGetItemId(page, offset))) ||
			heap_hot_search_buffer(&version, table, source->buffer, snapshot, &tuple, NULL, true))
		{
			source->found[source->count++] = ItemPointerGetOffsetNumber(&version);
			pgstat_count_heap_fetch(((IndexScanState *) source->scan)->iss_RelationDesc);
		}
	}
	LockBuffer(source->buffer, BUFFER_LOCK_UNLOCK);
}

static bool
next_index_page(PplSource *source)
{
	IndexScanState *scan = (IndexScanState *) source->scan;
	BlockNumber block;

	CHECK_FOR_INTERRUPTS();
	if (!ItemPointerIsValid(&source->ahead))
	{
		start_index_scan(scan);
		advance_index(source, scan);
	}
	source->count = 0;
	if (source->finished)
		return false;

	block = ItemPointerGetBlockNumber(&source->ahead);
	do
	{
		source->found[source->count++] = ItemPointerGetOffsetNumber(&source->ahead);
		advance_index(source, scan);
	} while (!source->finished && ItemPointerGetBlockNumber(&source->ahead) == block &&
			 source->count < MaxHeapTuplesPerPage);
	source->buffer = ReadBuffer(scan->ss.ss_currentRelation, block);
	source->offsets = source->found;
	keep_visible(source, scan->ss.ss_currentRelation, scan->ss.ps.state->es_snapshot, block);
	return true;
}

/* Moves to the next page, which may have no tuples, or returns false.  Call it in the query's memory. */
bool
ppl_source_next(PplSource *source)
{
	Instrumentation *instrument = source->scan->ps.instrument;
	bool found;

	if (source->finished)
		return false;
	if (IsA(source->scan, IndexScanState))
	{
		if (instrument)
			InstrStartNode(instrument);
		found = next_index_page(source);
		if (instrument)
			InstrStopNode(instrument, source->count);
	}
	else
		found = IsA(source->scan, BitmapHeapScanState) ? next_bitmap_page(source) : next_sequential_page(source);
	source->finished |= !found;
	return found;
}
