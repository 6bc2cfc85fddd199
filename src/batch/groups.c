/*
 * groups.c
 *	  Groups in memory: a table whose payload is the states of all aggregates.
 *
 * A group can be saved as a record and merged into another table, which is how
 * it gets from a worker to the leader, and to disk and back.  A record is its
 * size, its keys, and those states that have seen a row, each part aligned.  A
 * parcel is a run of records.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "batch/aggregate.h"
#include "reduce/reduce.h"

typedef struct Series
{
	PplAccumulator *accumulator;
	List *args;
	PplBatchExpr *filter;
	PplTable *names; /* a pivot's values, each with the offset of its state */
	Size offset;     /* of the first state */
	int nstates;     /* 0 if it reads an earlier series' state */
	int naggregates;
	Size *offsets; /* of each aggregate's state; equal values share one */
} Series;

typedef struct RecordHeader
{
	uint32 size;
	uint32 nulls; /* a bit for each key */
} RecordHeader;

typedef struct StateHeader
{
	uint32 series;
	uint32 offset;
} StateHeader;

struct PplGroups
{
	const PplAggregateSpec *spec;
	PplTable *table;
	Series *series;
	int nseries;
	Size width; /* of the payload */
	const char *initial;
	PplStore *store;
	ExprContext *states;
	ExprContext *scratch;

	int16 key_lengths[PPL_TABLE_MAX_KEYS];
	bool key_byvals[PPL_TABLE_MAX_KEYS];
	PplVector *keys; /* of the records being merged */
};

static void
lay_out_pivot(Series *series, const PplSeries *spec)
{
	PplKey key = {linitial_node(Const, spec->values)->consttype, spec->equality, spec->collation};
	ListCell *lc;

	ppl_check_execute(get_opcode(spec->equality), GetUserId(), OBJECT_FUNCTION);
	series->names = ppl_table_create(&key, 1, NULL, sizeof(Size));
	series->nstates = 0;
	foreach(lc, spec->values)
	{
		Size *offset = (Size *) ppl_table_add_value(series->names, lfirst_node(Const, lc)->constvalue);

		if (ppl_table_count(series->names) > series->nstates)
			*offset = series->offset + series->nstates++ * series->accumulator->size;
		series->offsets[foreach_current_index(lc)] = *offset;
	}
}

/* The earlier series whose state this one can read, or NULL. */
static const Series *
find_same_state(const PplGroups *groups, const PplSeries *spec)
{
	for (int i = 0; !spec->values && list_nth(groups->spec->series, i) != spec; i++)
	{
		const PplSeries *earlier = list_nth(groups->spec->series, i);

		if (!earlier->values && ppl_same_state(linitial(earlier->aggregates), linitial(spec->aggregates)))
			return &groups->series[i];
	}
	return NULL;
}

/* Appends the series' initial states to "payload". */
static void
prepare_series(PplGroups *groups, Series *series, const PplSeries *spec, PlanState *parent, StringInfo payload)
{
	Aggref *aggregate = linitial_node(Aggref, spec->aggregates);
	const Series *same = find_same_state(groups, spec);

	ppl_check_execute(aggregate->aggfnoid, GetUserId(), OBJECT_AGGREGATE);
	series->accumulator = ppl_reduce_accumulator(aggregate, groups->store);
	if (!series->accumulator)
		series->accumulator = ppl_builtin_accumulator(aggregate);
	if (!series->accumulator)
		series->accumulator = ppl_transition_accumulator(aggregate, groups->states, groups->scratch);
	if (groups->spec->strategy != PPL_AGG_FINAL)
	{
		series->args = ppl_batch_compile_list(spec->args, parent);
		series->filter = spec->filter ? ppl_batch_compile(spec->filter, parent) : NULL;
	}

	series->naggregates = list_length(spec->aggregates);
	series->offsets = palloc(series->naggregates * sizeof(Size));
	series->offset = series->offsets[0] = same ? same->offset : payload->len;
	series->nstates = same ? 0 : 1;
	if (spec->values)
		lay_out_pivot(series, spec);
	for (int i = 0; i < series->nstates; i++)
		appendBinaryStringInfoNT(payload, series->accumulator->initial, (int) series->accumulator->size);
}

PplGroups *
ppl_groups_create(const PplAggregateSpec *spec, PlanState *parent)
{
	PplGroups *groups = palloc0(sizeof(PplGroups));
	StringInfo payload = makeStringInfo();
	int naggregates = 0;

	foreach_ptr(PplSeries, series, spec->series)
		naggregates += list_length(series->aggregates);
	while (payload->len < (int) spec->spare)
		appendStringInfoChar(payload, 0);
	groups->spec = spec;
	groups->states = CreateWorkExprContext(parent->state);
	groups->scratch = CreateExprContext(parent->state);
	groups->store = ppl_store_create(groups->states, groups->scratch, spec->strategy == PPL_AGG_PARTIAL, naggregates);
	groups->nseries = list_length(spec->series);
	groups->series = palloc0(groups->nseries * sizeof(Series));
	for (int i = 0; i < groups->nseries; i++)
		prepare_series(groups, &groups->series[i], list_nth(spec->series, i), parent, payload);
	groups->width = payload->len;
	groups->initial = payload->data;
	groups->table = ppl_table_create(spec->keys, spec->nkeys, payload->data, payload->len);

	for (int k = 0; k < spec->nkeys; k++)
		get_typlenbyval(spec->keys[k].type, &groups->key_lengths[k], &groups->key_byvals[k]);
	groups->keys = palloc(spec->nkeys * sizeof(PplVector));
	return groups;
}

PplTable *
ppl_groups_table(const PplGroups *groups)
{
	return groups->table;
}

Size
ppl_groups_width(const PplGroups *groups)
{
	return groups->width;
}

Size
ppl_groups_memory(const PplGroups *groups)
{
	return MemoryContextMemAllocated(ppl_table_memory(groups->table), true) +
		   MemoryContextMemAllocated(groups->states->ecxt_per_tuple_memory, true);
}

/* Must a partial node send its groups on, however little memory they take? */
bool
ppl_groups_are_crowded(const PplGroups *groups)
{
	return ppl_store_is_crowded(groups->store);
}

void
ppl_groups_reset(PplGroups *groups)
{
	ReScanExprContext(groups->states);
	ppl_table_reset(groups->table);
	ppl_store_emptied(groups->store);
}

/* Keeps the groups where they are, as if they had seen no row. */
void
ppl_groups_restart_states(PplGroups *groups)
{
	ReScanExprContext(groups->states);
	for (int i = 0; i < ppl_table_count(groups->table); i++)
		memcpy(ppl_table_payload(groups->table, i), groups->initial, groups->width);
}

/* Releases what spilled groups refer to. */
void
ppl_groups_rescan(PplGroups *groups)
{
	ReScanExprContext(groups->scratch);
}

/* Keeps the rows whose name is one of the pivot's values, and points each at that value's state. */
static void
choose_cells(Series *series, PplBatch *batch, PplRows *rows, char **payloads, char **cells)
{
	const PplVector *names = ppl_batch_eval(series->filter, batch, rows);
	int kept = 0;

	ppl_table_find(series->names, &names, rows, cells);
	foreach_row(row, rows)
		keep_row_if(rows, kept, row, cells[row] != NULL);
	rows->count = kept;
	foreach_row(row, rows)
		cells[row] = payloads[row] + *(Size *) cells[row];
}

/* Counts each row in its group, payloads[row].  Call this in the batch's memory. */
void
ppl_groups_update(PplGroups *groups, PplBatch *batch, const PplRows *rows, char **payloads)
{
	for (Series *series = groups->series; series < groups->series + groups->nseries; series++)
	{
		PplAccumulator *accumulator = series->accumulator;
		const PplVector *args[FUNC_MAX_ARGS];
		char *cells[PPL_BATCH_ROWS];
		PplRows counted = *rows;

		CHECK_FOR_INTERRUPTS();
		if (series->nstates == 0)
			continue;
		if (series->names)
			choose_cells(series, batch, &counted, payloads, cells);
		else if (series->filter)
			ppl_batch_filter(series->filter, batch, &counted);
		ppl_batch_eval_list(series->args, batch, &counted, args);
		for (int i = 0; accumulator->strict && i < list_length(series->args); i++)
			ppl_rows_without_nulls(&counted, args[i], &counted);
		if (series->names)
			accumulator->update(accumulator, cells, 0, args, &counted);
		else
			accumulator->update(accumulator, payloads, series->offset, args, &counted);
	}
	ResetExprContext(groups->scratch);
}

/* Makes room at the end of a record, and clears the padding. */
static inline void *
extend(StringInfo record, Size size)
{
	char *start;

	size = MAXALIGN(size);
	if (record->len + size >= (Size) record->maxlen)
		enlargeStringInfo(record, (int) size);
	start = record->data + record->len;
	memset(start + size - MAXIMUM_ALIGNOF, 0, MAXIMUM_ALIGNOF);
	record->len += (int) size;
	return start;
}

void
ppl_save_datum(StringInfo record, Datum value, bool byval, int length)
{
	Size size;

	if (byval)
	{
		*(Datum *) extend(record, sizeof(Datum)) = value;
		return;
	}
	if (length == -1 && VARATT_IS_EXTERNAL(DatumGetPointer(value)))
		value = PointerGetDatum(PG_DETOAST_DATUM_PACKED(value));
	size = datumGetSize(value, false, length);
	memcpy(extend(record, size), DatumGetPointer(value), size);
}

/* Advances "saved".  The value may point into the record. */
Datum
ppl_load_datum(const char **saved, bool byval, int length)
{
	Datum value = byval ? *(const Datum *) *saved : PointerGetDatum(*saved);

	*saved += byval ? sizeof(Datum) : MAXALIGN(datumGetSize(value, false, length));
	return value;
}

/* Appends a group's record. */
void
ppl_groups_save(PplGroups *groups, char *payload, StringInfo parcel)
{
	MemoryContext caller = MemoryContextSwitchTo(groups->scratch->ecxt_per_tuple_memory);
	int start = parcel->len;
	uint32 nulls = 0;

	extend(parcel, sizeof(RecordHeader));
	for (int k = 0; k < groups->spec->nkeys; k++)
	{
		bool isnull;
		Datum key = ppl_table_key(groups->table, payload, k, &isnull);

		if (isnull)
			nulls |= (uint32) 1 << k;
		else
			ppl_save_datum(parcel, key, groups->key_byvals[k], groups->key_lengths[k]);
	}
	for (int s = 0; s < groups->nseries; s++)
	{
		PplAccumulator *accumulator = groups->series[s].accumulator;
		Size offset = groups->series[s].offset;

		for (int i = 0; i < groups->series[s].nstates; i++, offset += accumulator->size)
		{
			if (*(int64 *) (payload + offset) == 0)
				continue;
			*(StateHeader *) extend(parcel, sizeof(StateHeader)) = (StateHeader){s, offset};
			accumulator->save(accumulator, payload + offset, parcel);
		}
	}
	*(RecordHeader *) (parcel->data + start) = (RecordHeader){parcel->len - start, nulls};
	MemoryContextSwitchTo(caller);
	ResetExprContext(groups->scratch);
}

/* Reads a record's keys into a row of groups->keys, and returns where its states begin. */
static const char *
load_keys(PplGroups *groups, const RecordHeader *record, int row)
{
	const char *saved = (const char *) (record + 1);

	for (int k = 0; k < groups->spec->nkeys; k++)
	{
		groups->keys[k].nulls[row] = record->nulls >> k & 1;
		groups->keys[k].values[row] =
			groups->keys[k].nulls[row] ? 0 : ppl_load_datum(&saved, groups->key_byvals[k], groups->key_lengths[k]);
	}
	return saved;
}

/* Merges up to "limit" records from the parcel's cursor, and advances it. */
void
ppl_groups_merge(PplGroups *groups, StringInfo parcel, int limit)
{
	MemoryContext caller = MemoryContextSwitchTo(groups->scratch->ecxt_per_tuple_memory);
	const PplVector *keys[PPL_TABLE_MAX_KEYS];
	const char *starts[PPL_BATCH_ROWS], *ends[PPL_BATCH_ROWS];
	char *payloads[PPL_BATCH_ROWS];
	PplRows rows;

	for (rows.count = 0; rows.count < limit && parcel->cursor < parcel->len; rows.count++)
	{
		const RecordHeader *record = (const RecordHeader *) (parcel->data + parcel->cursor);

		rows.at[rows.count] = rows.count;
		starts[rows.count] = load_keys(groups, record, rows.count);
		ends[rows.count] = (const char *) record + record->size;
		parcel->cursor += (int) record->size;
	}
	for (int k = 0; k < groups->spec->nkeys; k++)
		keys[k] = &groups->keys[k];
	ppl_table_add(groups->table, keys, &rows, payloads);

	foreach_row(row, &rows)
	{
		for (const char *saved = starts[row]; saved < ends[row];)
		{
			const StateHeader *header = (const StateHeader *) saved;
			PplAccumulator *accumulator = groups->series[header->series].accumulator;

			saved = accumulator->merge(accumulator, payloads[row] + header->offset, (const char *) (header + 1));
		}
	}
	MemoryContextSwitchTo(caller);
	ResetExprContext(groups->scratch);
}

/* Fills in the scan tuple's keys and aggregates, in the current memory context. */
void
ppl_groups_finish(PplGroups *groups, char *payload, TupleTableSlot *slot)
{
	const PplAggregateSpec *spec = groups->spec;
	int column = list_length(spec->inputs);

	for (int k = 0; k < spec->nkeys; k++)
		slot->tts_values[spec->key_columns[k]] =
			ppl_table_key(groups->table, payload, k, &slot->tts_isnull[spec->key_columns[k]]);
	for (Series *series = groups->series; series < groups->series + groups->nseries; series++)
	{
		for (int i = 0; i < series->naggregates; i++, column++)
			slot->tts_values[column] = series->accumulator->result(series->accumulator, payload + series->offsets[i],
																   &slot->tts_isnull[column]);
	}
}
