/*
 * sources.c
 *	  Getting a page's worth of visible tuples from PostgreSQL's own scans.
 *
 * A sequential or bitmap scan reads each page, shares the pages out among
 * workers, takes predicate locks and lists the visible tuples.  We ask it for
 * the first tuple of a page, take the list, and tell it that the page is
 * finished.  From an index scan we take only the entries, and visit the heap
 * once for each run of entries on the same page.
 *
 * A table that is in shared buffers is read directly instead.  There a third of
 * the time would go in looking each page up, and a table that was written or
 * read in order mostly sits in consecutive buffers, so we try the next one first.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/heapam.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "storage/bufmgr.h"
#include "utils/snapmgr.h"

#include "batch/pages.h"

#define SAMPLED_BLOCKS 16 /* to judge whether a table is in shared buffers */

static inline bool
is_shared_buffer(Buffer buffer)
{
	return buffer > 0 && buffer <= NBuffers;
}

/* Buffers are handed out upward when they are new, and downward when they have been freed. */
static void
pin_block(PplSource *source, BlockNumber block, BufferAccessStrategy strategy)
{
	Relation table = source->scan->ss_currentRelation;
	Buffer previous = source->buffer;
	int step = source->downward ? -1 : 1;

	source->buffer += step;
	if (previous <= 0 || !is_shared_buffer(source->buffer) ||
		!ReadRecentBuffer(ppl_relation_locator(table), MAIN_FORKNUM, block, source->buffer))
	{
		source->buffer = ReadBufferExtended(table, MAIN_FORKNUM, block, RBM_NORMAL, strategy);
		source->downward ^= source->buffer == previous - step;
		return;
	}
	pgstat_count_buffer_read(table);
	pgstat_count_buffer_hit(table);
	if (is_shared_buffer(source->buffer + step))
	{
		/* probably the next page's header and line pointers */
		ppl_prefetch(BufferGetBlock(source->buffer + step));
		ppl_prefetch((char *) BufferGetBlock(source->buffer + step) + CACHE_LINE);
	}
}

/* Locks the pinned page, and tells whether the snapshot sees all of its tuples. */
static bool
lock_page(PplSource *source, Snapshot snapshot)
{
	heap_page_prune_opt(source->scan->ss_currentRelation, source->buffer);
	LockBuffer(source->buffer, BUFFER_LOCK_SHARE);
	ppl_check_snapshot_age(snapshot, source->scan->ss_currentRelation, BufferGetPage(source->buffer));
	return PageIsAllVisible(BufferGetPage(source->buffer)) && !snapshot->takenDuringRecovery;
}

/* Serializable transactions are left to PostgreSQL's scan, which checks for conflicts. */
static bool
can_read_from_cache(HeapScanDesc scan)
{
	Relation table = scan->rs_base.rs_rd;

	if (IsolationIsSerializable() || RelationUsesLocalBuffers(table) || scan->rs_nblocks < SAMPLED_BLOCKS)
		return false;
	for (int i = 0; i < SAMPLED_BLOCKS; i++)
	{
		if (!BufferIsValid(PrefetchBuffer(table, MAIN_FORKNUM, scan->rs_nblocks / SAMPLED_BLOCKS * i).recent_buffer))
			return false;
	}
	return true;
}

/* The usual case in a table that is only appended to: known to have been committed before the snapshot, and not
 * deleted. */
static inline bool
is_plainly_visible(HeapTupleHeader tuple, Snapshot snapshot)
{
	uint16 hints = HEAP_XMIN_COMMITTED | HEAP_XMAX_INVALID;

	return (tuple->t_infomask & hints) == hints && (int32) (HeapTupleHeaderGetRawXmin(tuple) - snapshot->xmin) < 0;
}

static void
drop_invisible(PplSource *source, Snapshot snapshot, BlockNumber block)
{
	Page page = BufferGetPage(source->buffer);
	HeapTupleData tuple = {.t_tableOid = RelationGetRelid(source->scan->ss_currentRelation)};
	int count = source->count, visible = 0;

	for (int i = 0; i < count; i++)
	{
		unsigned start = ItemIdGetOffset(PageGetItemId(page, source->found[i]));

		ppl_prefetch(page + start);
		ppl_prefetch(page + (start + CACHE_LINE) % BLCKSZ);
	}
	for (int i = 0; i < count; i++)
	{
		ItemId item = PageGetItemId(page, source->found[i]);

		tuple.t_data = (HeapTupleHeader) PageGetItem(page, item);
		tuple.t_len = ItemIdGetLength(item);
		ItemPointerSet(&tuple.t_self, block, source->found[i]);
		if (is_plainly_visible(tuple.t_data, snapshot) ||
			HeapTupleSatisfiesVisibility(&tuple, snapshot, source->buffer))
			source->found[visible++] = source->found[i];
	}
	source->count = visible;
}

static bool
next_cached_page(PplSource *source, HeapScanDesc scan)
{
	ParallelBlockTableScanDesc shared = (ParallelBlockTableScanDesc) scan->rs_base.rs_parallel;
	BlockNumber block =
		shared ? table_block_parallelscan_nextpage(scan->rs_base.rs_rd, scan->rs_parallelworkerdata, shared)
			   : source->next_block++;
	bool all_visible;
	Page page;
	int count = 0;

	CHECK_FOR_INTERRUPTS();
	if (block >= scan->rs_nblocks)
		return false;
	pin_block(source, block, scan->rs_strategy);
	all_visible = lock_page(source, scan->rs_base.rs_snapshot);
	page = BufferGetPage(source->buffer);
	for (int offset = FirstOffsetNumber, last = PageGetMaxOffsetNumber(page); offset <= last; offset++)
	{
		if (ItemIdIsNormal(PageGetItemId(page, offset)))
			source->found[count++] = offset;
	}
	source->count = count;
	source->offsets = source->found;
	if (!all_visible)
		drop_invisible(source, scan->rs_base.rs_snapshot, block);
	LockBuffer(source->buffer, BUFFER_LOCK_UNLOCK);
	for (int i = 0; i < source->count; i++)
		pgstat_count_heap_getnext(scan->rs_base.rs_rd);
	return true;
}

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

	if (!(scan->rs_base.rs_flags & SO_ALLOW_PAGEMODE))
		elog(ERROR, "batch scans need an MVCC snapshot");
	if (source->route == SOURCE_FRESH)
	{
		source->route = can_read_from_cache(scan) ? SOURCE_FROM_CACHE : SOURCE_THROUGH_SCAN;
		if (source->route == SOURCE_FROM_CACHE && scan->rs_base.rs_parallel)
			table_block_parallelscan_startblock_init(scan->rs_base.rs_rd, scan->rs_parallelworkerdata,
													 (ParallelBlockTableScanDesc) scan->rs_base.rs_parallel);
	}
	if (source->route == SOURCE_FROM_CACHE)
		return next_cached_page(source, scan);

	if (!heap_getnext(&scan->rs_base, ForwardScanDirection))
		return false;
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

	/* A serializable transaction must lock each tuple that it reads. */
	bool all_visible = lock_page(source, snapshot) && !IsolationIsSerializable();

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
	pin_block(source, block, NULL);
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

/* Call this when the scan starts again. */
void
ppl_source_reset(PplSource *source)
{
	*source = (PplSource){.scan = source->scan};
}
