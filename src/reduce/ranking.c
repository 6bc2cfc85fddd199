/*
 * ranking.c
 *	  The first rows of each partition, as dedup, top and rare want them.
 *
 * An aggregate keeps each group's best rows so far, so BatchAggregate does the
 * hashing, the parallel work and the spilling.  A BatchWindow above it unpacks
 * the rows and numbers them.
 *
 * A packed row is a header and its values that are not null, sort keys first.
 * Rows are kept worst first, since that is the one to beat.  Of rows that tie,
 * the one that came first is better.
 */
#include "postgres.h"

#include "catalog/pg_aggregate.h"
#include "executor/executor.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/sortsupport.h"

#include "reduce/window.h"

typedef struct Row
{
	uint32 size;
	bits8 nulls[FLEXIBLE_ARRAY_MEMBER];
} Row;

typedef struct Layout
{
	int ncolumns;
	int header_size;
	int16 lengths[FUNC_MAX_ARGS];
	bool byvals[FUNC_MAX_ARGS];
} Layout;

/* The rows are here if they fit the room that the planner asked for. */
typedef struct State
{
	uint32 count;
	uint32 size;
	char *elsewhere;
} State;

typedef struct Ranker
{
	PplAccumulator base;
	Layout layout;
	uint32 wanted;
	uint32 room;
	int nkeys;
	SortSupportData *keys;
	ExprContext *states;
	StringInfoData packed;
	StringInfoData merged;
} Ranker;

/* The aggregate's result. */
typedef struct Ranking
{
	int32 vl_len_;
	uint32 count;
	Datum rows[FLEXIBLE_ARRAY_MEMBER]; /* a type that aligns them */
} Ranking;

typedef struct RankedState
{
	PplWindowState base;
	Layout layout;
	PplBatch *rankings;
	int taken;        /* of them */
	const char *next; /* row of the last */
	uint32 left;
} RankedState;

static void
add_column(Layout *layout, Oid type)
{
	get_typlenbyval(type, &layout->lengths[layout->ncolumns], &layout->byvals[layout->ncolumns]);
	layout->ncolumns++;
	layout->header_size = MAXALIGN(offsetof(Row, nulls) + (layout->ncolumns + 7) / 8);
}

static inline uint32
size_of(const char *row)
{
	return ((const Row *) row)->size;
}

/* Reads the columns one after another.  "cursor" starts after the header. */
static inline Datum
unpack(const Layout *layout, const char *row, int column, const char **cursor, bool *isnull)
{
	*isnull = ((const Row *) row)->nulls[column / 8] >> column % 8 & 1;
	return *isnull ? 0 : ppl_load_datum(cursor, layout->byvals[column], layout->lengths[column]);
}

static const char *
pack(Ranker *self, const PplVector **columns, int row)
{
	const Layout *layout = &self->layout;
	StringInfo packed = &self->packed;

	memset(packed->data, 0, layout->header_size);
	packed->len = layout->header_size;
	for (int i = 0; i < layout->ncolumns; i++)
	{
		if (columns[i]->nulls[row])
			((Row *) packed->data)->nulls[i / 8] |= 1 << i % 8;
		else
			ppl_save_column(packed, columns[i]->values[row], layout->byvals[i], layout->lengths[i]);
	}
	((Row *) packed->data)->size = packed->len;
	return packed->data;
}

/* Does a row, either packed or at a position in these columns, sort strictly before the other? */
static pg_attribute_always_inline bool
beats(Ranker *self, const char *packed, const PplVector **columns, int row, const char *other)
{
	const char *cursor = packed ? packed + self->layout.header_size : NULL;
	const char *other_cursor = other + self->layout.header_size;

	for (int k = 0; k < self->nkeys; k++)
	{
		bool isnull = !packed && columns[k]->nulls[row], other_isnull;
		Datum value = packed ? unpack(&self->layout, packed, k, &cursor, &isnull) : columns[k]->values[row];
		Datum other_value = unpack(&self->layout, other, k, &other_cursor, &other_isnull);
		int order = ApplySortComparator(value, isnull, other_value, other_isnull, &self->keys[k]);

		if (order != 0)
			return order < 0;
	}
	return false;
}

static inline char *
rows_of(const Ranker *self, State *state)
{
	return state->size > self->room ? state->elsewhere : (char *) &state->elsewhere;
}

static inline void
replace_rows(Ranker *self, State *state, const char *rows, uint32 size, uint32 count)
{
	if (state->size <= self->room && size > self->room)
		state->elsewhere = MemoryContextAlloc(self->states->ecxt_per_tuple_memory, size);
	else if (size > self->room)
		state->elsewhere = repalloc(state->elsewhere, size);
	else if (state->size > self->room)
		pfree(state->elsewhere);
	state->size = size;
	state->count = count;
	memcpy(rows_of(self, state), rows, size);
}

/* Keeps the best of the state's rows and these, which came later. */
static void
merge_rows(Ranker *self, State *state, const char *new, uint32 size, uint32 count)
{
	const char *old = rows_of(self, state);
	const char *old_end = old + state->size, *new_end = new + size;
	uint32 kept = Min(state->count + count, self->wanted);

	resetStringInfo(&self->merged);
	for (count += state->count; count > 0; count--)
	{
		const char **worst = new == new_end || (old < old_end && beats(self, new, NULL, 0, old)) ? &old : &new;

		if (count <= kept)
			appendBinaryStringInfoNT(&self->merged, *worst, (int) size_of(*worst));
		*worst += size_of(*worst);
	}
	replace_rows(self, state, self->merged.data, self->merged.len, kept);
}

static void
update(PplAccumulator *base, char **bases, Size offset, const PplVector **args, const PplRows *rows)
{
	Ranker *self = (Ranker *) base;

	foreach_row(row, rows)
	{
		State *state = (State *) (bases[row] + offset);
		const char *packed;

		if (state->count == self->wanted && !beats(self, NULL, args, row, rows_of(self, state)))
			continue;
		packed = pack(self, args, row);
		if (self->wanted == 1)
			replace_rows(self, state, packed, size_of(packed), 1);
		else
			merge_rows(self, state, packed, size_of(packed), 1);
	}
}

static void
save(PplAccumulator *base, void *kept, StringInfo record)
{
	State *state = kept;

	ppl_save_datum(record, PointerGetDatum(state), false, offsetof(State, elsewhere));
	ppl_save_datum(record, PointerGetDatum(rows_of((Ranker *) base, state)), false, (int) state->size);
}

static const char *
merge(PplAccumulator *base, void *kept, const char *saved)
{
	const State *other = (const State *) saved;
	State *state = kept;

	saved += offsetof(State, elsewhere);
	if (state->count == 0)
		replace_rows((Ranker *) base, state, saved, other->size, other->count);
	else
		merge_rows((Ranker *) base, state, saved, other->size, other->count);
	return saved + other->size;
}

static Datum
result(PplAccumulator *base, void *kept, bool *isnull)
{
	State *state = kept;
	Ranking *ranking = palloc(offsetof(Ranking, rows) + state->size);

	SET_VARSIZE(ranking, offsetof(Ranking, rows) + state->size);
	ranking->count = state->count;
	memcpy(ranking->rows, rows_of((Ranker *) base, state), state->size);
	*isnull = false;
	return PointerGetDatum(ranking);
}

static Const *
make_integer(int value)
{
	return makeConst(INT4OID, -1, InvalidOid, sizeof(int32), Int32GetDatum(value), false, true);
}

/*
 * The aggregate exists only in plans, where it reads as array_agg(columns ORDER BY ...).
 * "columns" is a target list that starts with the sort keys.  "room" is the bytes
 * to set aside in each group.
 */
Aggref *
ppl_ranking_aggregate(List *columns, List *order, int count, int room)
{
	Aggref *aggregate = makeNode(Aggref);

	aggregate->aggfnoid = F_ARRAY_AGG_ANYNONARRAY;
	aggregate->aggtype = BYTEAOID;
	aggregate->aggkind = AGGKIND_NORMAL;
	aggregate->aggdirectargs = list_make2(make_integer(count), make_integer(room));
	aggregate->args = columns;
	aggregate->aggorder = order;
	aggregate->location = -1;
	foreach_node(TargetEntry, column, columns)
		aggregate->aggargtypes = lappend_oid(aggregate->aggargtypes, exprType((Node *) column->expr));
	return aggregate;
}

bool
ppl_is_ranking(const Aggref *aggregate)
{
	return aggregate->aggfnoid == F_ARRAY_AGG_ANYNONARRAY && aggregate->aggdirectargs != NIL;
}

PplAccumulator *
ppl_ranking_accumulator(const Aggref *aggregate, ExprContext *states)
{
	Ranker *self = palloc0(sizeof(Ranker));
	int room = DatumGetInt32(lsecond_node(Const, aggregate->aggdirectargs)->constvalue);
	Size size;

	self->wanted = DatumGetInt32(linitial_node(Const, aggregate->aggdirectargs)->constvalue);
	self->room = Max(MAXALIGN(room), sizeof(char *));
	self->states = states;
	self->keys = palloc0(list_length(aggregate->aggorder) * sizeof(SortSupportData));
	foreach_node(TargetEntry, column, aggregate->args)
		add_column(&self->layout, exprType((Node *) column->expr));
	foreach_node(SortGroupClause, order, aggregate->aggorder)
	{
		SortSupport key = &self->keys[self->nkeys];

		key->ssup_cxt = CurrentMemoryContext;
		key->ssup_collation = exprCollation((Node *) list_nth_node(TargetEntry, aggregate->args, self->nkeys++)->expr);
		key->ssup_nulls_first = order->nulls_first;
		PrepareSortSupportFromOrderingOp(order->sortop, key);
	}
	initStringInfo(&self->packed);
	initStringInfo(&self->merged);
	size = offsetof(State, elsewhere) + self->room;
	self->base = (PplAccumulator){size, palloc0(size), false, update, save, merge, result};
	return &self->base;
}

static void
begin_ranked(PplWindowState *base)
{
	ListCell *lc;

	foreach(lc, base->spec.kept)
		add_column(&((RankedState *) base)->layout, TupleDescAttr(base->desc, lfirst_int(lc))->atttypid);
}

/* Moves on to the next partition.  A new batch of them is fetched only if the old one is no longer needed. */
static bool
next_ranking(RankedState *state, bool may_fetch)
{
	const Ranking *ranking;

	if (!state->rankings || state->taken == state->rankings->rows.count)
	{
		if (!may_fetch)
			return false;
		state->taken = 0;
		if (!(state->rankings = ppl_input_next(state->base.input)))
			return false;
	}
	ranking =
		(Ranking *) DatumGetPointer(state->rankings->columns[0]->values[state->rankings->rows.at[state->taken++]]);
	state->next = (const char *) ranking->rows;
	state->left = ranking->count;
	return true;
}

static bool
next_ranked(PplWindowState *base)
{
	RankedState *state = (RankedState *) base;
	int row;

	for (row = 0; row < PPL_BATCH_ROWS && (state->left > 0 || next_ranking(state, row == 0)); row++)
	{
		const char *cursor = state->next + state->layout.header_size;

		for (int i = 0; i < state->layout.ncolumns; i++)
			base->kept[i].values[row] = unpack(&state->layout, state->next, i, &cursor, &base->kept[i].nulls[row]);
		base->functions->values[row] = Int64GetDatum(state->left--);
		state->next = cursor;
	}
	ppl_batch_select_all(base->batch, row);
	return row > 0;
}

static void
reset_ranked(PplWindowState *base)
{
	((RankedState *) base)->rankings = NULL;
	((RankedState *) base)->left = 0;
}

const PplWindowMethods ppl_ranked_window = {"Ranked", sizeof(RankedState), begin_ranked,
											NULL,     next_ranked,         reset_ranked};
