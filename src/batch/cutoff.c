/*
 * cutoff.c
 *	  A LIMIT pushed into an aggregation or a scan.
 *
 * When only the rows with the first N values of a key are wanted, the Nth
 * best value seen so far is a cutoff: no row beyond it can matter.  The cutoff
 * only ever tightens, so every wanted group gets all of its rows, whichever
 * process reads them.  Other groups may be left incomplete, but they sort after
 * the wanted ones, where the LIMIT above drops them.
 */
#include "postgres.h"

#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/sortsupport.h"

#include "batch/cutoff.h"

struct PplCutoff
{
	SortSupportData order;
	int16 length;
	bool byval;
	MemoryContext memory;

	int wanted;
	NullableDatum *values; /* room for twice as many */
	int count;
	int settled; /* this many at the front are sorted and distinct */
};

/* For a plan's private data. */
List *
ppl_bound_as_list(const PplBound *bound)
{
	return lappend_oid(list_make5_oid(bound->count, bound->key, bound->order, bound->collation, bound->nulls_first),
					   bound->presorted);
}

PplBound
ppl_bound_from_list(const List *list)
{
	return (PplBound){(int) list_nth_oid(list, 0), (int) list_nth_oid(list, 1), list_nth_oid(list, 2),
					  list_nth_oid(list, 3),       list_nth_oid(list, 4),       list_nth_oid(list, 5)};
}

PplCutoff *
ppl_cutoff_create(const PplBound *bound, Oid type)
{
	PplCutoff *cutoff = palloc0(sizeof(PplCutoff));

	cutoff->order.ssup_cxt = CurrentMemoryContext;
	cutoff->order.ssup_collation = bound->collation;
	cutoff->order.ssup_nulls_first = bound->nulls_first;
	PrepareSortSupportFromOrderingOp(bound->order, &cutoff->order);
	get_typlenbyval(type, &cutoff->length, &cutoff->byval);
	cutoff->memory = AllocSetContextCreate(CurrentMemoryContext, "ppl cutoff", ALLOCSET_DEFAULT_SIZES);
	cutoff->wanted = bound->count;
	cutoff->values = palloc(2 * sizeof(NullableDatum) * bound->count);
	return cutoff;
}

static int
compare(const void *left, const void *right, void *order)
{
	const NullableDatum *a = left, *b = right;

	return ApplySortComparator(a->value, a->isnull, b->value, b->isnull, order);
}

/* Keeps the best values noted, once each. */
void
ppl_cutoff_tighten(PplCutoff *cutoff)
{
	int kept = 0;

	if (cutoff->settled == cutoff->count)
		return;
	qsort_arg(cutoff->values, cutoff->count, sizeof(NullableDatum), compare, &cutoff->order);
	for (int i = 0; i < cutoff->count; i++)
	{
		NullableDatum *value = &cutoff->values[i];

		if (kept < cutoff->wanted && (kept == 0 || compare(&cutoff->values[kept - 1], value, &cutoff->order) != 0))
			cutoff->values[kept++] = *value;
		else if (!cutoff->byval && !value->isnull)
			pfree(DatumGetPointer(value->value));
	}
	cutoff->count = cutoff->settled = kept;
}

/* Takes note of a key that is in the output. */
void
ppl_cutoff_note(PplCutoff *cutoff, Datum value, bool isnull)
{
	MemoryContext caller = MemoryContextSwitchTo(cutoff->memory);

	cutoff->values[cutoff->count++] =
		(NullableDatum){isnull ? 0 : datumCopy(value, cutoff->byval, cutoff->length), isnull};
	MemoryContextSwitchTo(caller);
	if (cutoff->count == 2 * cutoff->wanted)
		ppl_cutoff_tighten(cutoff);
}

bool
ppl_cutoff_admits(PplCutoff *cutoff, Datum value, bool isnull)
{
	NullableDatum candidate = {value, isnull};

	return cutoff->settled < cutoff->wanted ||
		   compare(&candidate, &cutoff->values[cutoff->wanted - 1], &cutoff->order) <= 0;
}

void
ppl_cutoff_filter(PplCutoff *cutoff, const PplVector *keys, PplRows *rows)
{
	int kept = 0;

	foreach_row(row, rows)
		keep_row_if(rows, kept, row, ppl_cutoff_admits(cutoff, keys->values[row], keys->nulls[row]));
	rows->count = kept;
}

void
ppl_cutoff_reset(PplCutoff *cutoff)
{
	MemoryContextReset(cutoff->memory);
	cutoff->count = cutoff->settled = 0;
}
