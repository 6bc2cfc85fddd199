/*
 * tally.c
 *	  Percentiles, modes and distinct values over a window that grows or slides.
 *
 * The state is a treap of the window's different values, with how often each
 * occurs, so a row costs logarithmic time.  It cannot spill.  Where the result is
 * one value, a tally that outgrows the memory allowed to a hash table is refused.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "executor/nodeHash.h"
#include "miscadmin.h"

#include "runtime/held.h"
#include "runtime/percentile.h"
#include "runtime/slide.h"

typedef struct Entry
{
	struct Entry *below[2]; /* smaller values, and greater */
	Datum value;
	int64 count;
	int64 total;   /* of the counts here and below */
	int64 highest; /* of those counts */
	uint32 priority;
} Entry;

typedef struct Tally
{
	PplHeldType *type;
	Entry *root;
	double percent;
	uint32 made; /* entries, ever */
	int entries;
	Size bytes;
} Tally;

static int64
total_of(const Entry *entry)
{
	return entry ? entry->total : 0;
}

static int64
highest_of(const Entry *entry)
{
	return entry ? entry->highest : 0;
}

static Entry *
summarize(Entry *entry)
{
	int64 highest = Max(highest_of(entry->below[0]), highest_of(entry->below[1]));

	entry->total = total_of(entry->below[0]) + entry->count + total_of(entry->below[1]);
	entry->highest = Max(entry->count, highest);
	return entry;
}

/* One tree from two, where all of the first are smaller. */
static Entry *
merge(Entry *smaller, Entry *greater)
{
	if (smaller == NULL || greater == NULL)
		return smaller ? smaller : greater;
	check_stack_depth();
	if (smaller->priority > greater->priority)
	{
		smaller->below[1] = merge(smaller->below[1], greater);
		return summarize(smaller);
	}
	greater->below[0] = merge(smaller, greater->below[0]);
	return summarize(greater);
}

static Entry *
new_entry(Tally *tally, Datum value)
{
	Entry *entry = palloc0(sizeof(Entry));

	entry->value = ppl_hold(tally->type, value, &tally->bytes);
	entry->count = 1;
	entry->priority = murmurhash32(tally->made++);
	tally->entries++;
	tally->bytes += sizeof(Entry);
	return summarize(entry);
}

static Entry *
drop_entry(Tally *tally, Entry *entry)
{
	Entry *rest = merge(entry->below[0], entry->below[1]);

	ppl_release(tally->type, entry->value, &tally->bytes);
	pfree(entry);
	tally->entries--;
	tally->bytes -= sizeof(Entry);
	return rest;
}

/* Add 1 or -1 to a value's count, and return the tree's new root. */
static Entry *
adjust(Tally *tally, Entry *entry, Datum value, int change)
{
	int order;
	Entry *child;

	if (entry == NULL)
		return change > 0 ? new_entry(tally, value) : NULL;
	check_stack_depth();
	order = ppl_held_compare(tally->type, value, entry->value);
	if (order == 0)
		return (entry->count += change) > 0 ? summarize(entry) : drop_entry(tally, entry);
	child = entry->below[order > 0] = adjust(tally, entry->below[order > 0], value, change);
	if (child == NULL || child->priority <= entry->priority)
		return summarize(entry);
	entry->below[order > 0] = child->below[order < 0];
	child->below[order < 0] = summarize(entry);
	return summarize(child);
}

static Tally *
account(FunctionCallInfo fcinfo, int change)
{
	MemoryContext caller = MemoryContextSwitchTo(ppl_state_context(fcinfo));
	Tally *tally = PG_ARGISNULL(0) ? NULL : (Tally *) PG_GETARG_POINTER(0);

	if (tally == NULL)
	{
		if (fcinfo->flinfo->fn_extra == NULL)
		{
			fcinfo->flinfo->fn_extra = MemoryContextAlloc(fcinfo->flinfo->fn_mcxt, sizeof(PplHeldType));
			ppl_held_type(fcinfo->flinfo->fn_extra, fcinfo, 1, true);
		}
		tally = palloc0(sizeof(Tally));
		tally->type = fcinfo->flinfo->fn_extra;
	}
	if (!PG_ARGISNULL(1) && !(PG_NARGS() > 2 && PG_ARGISNULL(2)))
	{
		tally->root = adjust(tally, tally->root, PG_GETARG_DATUM(1), change);
		tally->percent = PG_NARGS() > 2 ? PG_GETARG_FLOAT8(2) : 0;
	}
	MemoryContextSwitchTo(caller);
	return tally;
}

PG_FUNCTION_INFO_V1(ppl_tally_add);
Datum
ppl_tally_add(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(account(fcinfo, 1));
}

static Datum
tally_add_bounded(PG_FUNCTION_ARGS)
{
	Tally *tally = account(fcinfo, 1);

	if (tally->bytes > get_hash_memory_limit())
		ereport(ERROR, errcode(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED),
				errmsg("a running percentile or mode has too many different values to hold in memory"),
				errhint("Use a shorter window, round the values, or raise work_mem."));
	PG_RETURN_POINTER(tally);
}

static Datum
tally_remove(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(account(fcinfo, -1));
}

/* The state, if it holds any value. */
static const Tally *
tally_of(FunctionCallInfo fcinfo)
{
	const Tally *tally = PG_ARGISNULL(0) ? NULL : (const Tally *) PG_GETARG_POINTER(0);

	return tally && tally->root ? tally : NULL;
}

static Datum
percentile_final(PG_FUNCTION_ARGS)
{
	const Tally *tally = tally_of(fcinfo);
	const Entry *entry;
	int64 index;

	if (tally == NULL)
		PG_RETURN_NULL();
	entry = tally->root;
	index = ppl_percentile_index(tally->percent, entry->total);
	for (;;)
	{
		int64 through = total_of(entry->below[0]) + entry->count;

		if (index < total_of(entry->below[0]))
			entry = entry->below[0];
		else if (index < through)
			return ppl_held_copy(tally->type, entry->value);
		else
		{
			index -= through;
			entry = entry->below[1];
		}
	}
}

static Datum
mode_final(PG_FUNCTION_ARGS)
{
	const Tally *tally = tally_of(fcinfo);
	const Entry *entry;

	if (tally == NULL)
		PG_RETURN_NULL();
	for (entry = tally->root;;)
	{
		if (highest_of(entry->below[0]) == entry->highest)
			entry = entry->below[0];
		else if (entry->count == entry->highest)
			return ppl_held_copy(tally->type, entry->value);
		else
			entry = entry->below[1];
	}
}

/* Write the tree's values in order, and return the place after them. */
static Datum *
list_values(const Entry *entry, Datum *next)
{
	check_stack_depth();
	for (; entry != NULL; entry = entry->below[1])
	{
		next = list_values(entry->below[0], next);
		*next++ = entry->value;
	}
	return next;
}

PG_FUNCTION_INFO_V1(ppl_values_final);
Datum
ppl_values_final(PG_FUNCTION_ARGS)
{
	const Tally *tally = tally_of(fcinfo);
	Datum *values;

	if (tally == NULL)
		PG_RETURN_NULL();
	values = MemoryContextAllocHuge(CurrentMemoryContext, tally->entries * sizeof(Datum));
	list_values(tally->root, values);
	return ppl_held_array(tally->type, values, tally->entries);
}

PPL_SLIDING_FUNCTION(ppl_moving_percentile, tally_add_bounded, tally_remove, percentile_final);
PPL_SLIDING_FUNCTION(ppl_moving_mode, tally_add_bounded, tally_remove, mode_final);
PPL_SLIDING_FUNCTION(ppl_moving_values, ppl_tally_add, tally_remove, ppl_values_final);
