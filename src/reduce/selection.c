/*
 * selection.c
 *	  Percentiles, without sorting.
 *
 * Integers and floats are collected as unsigned words in the same order.  A
 * histogram of the words shows which narrow range holds the wanted one, and the
 * search goes on in that range.  That takes a few passes whatever the data, and
 * works as well on a bag that is on disk.  Other types are sorted.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "port/pg_bitutils.h"
#include "utils/float.h"
#include "utils/lsyscache.h"
#include "utils/tuplesort.h"
#include "utils/typcache.h"

#include "planner/planner.h"
#include "reduce/bag.h"
#include "runtime/percentile.h"

#define SIGN (UINT64CONST(1) << 63)
#define LEAST_BITS 3 /* of a histogram */
#define MOST_BITS 11

typedef struct Selector
{
	PplCollector collector;
	Oid type;
	Oid order; /* a sort operator */
	Oid collation;
	double percent;
} Selector;

/* The words from "least" to "least + span" hold the wanted one. */
typedef struct Search
{
	PplStore *store;
	PplBag bag; /* these words, and perhaps others */
	uint64 least;
	uint64 span;
	int64 count; /* of words in the range */
	int64 index; /* of the wanted one among them */
} Search;

static inline bool
is_float(Oid type)
{
	return type == FLOAT4OID || type == FLOAT8OID;
}

/* Every NaN sorts above all numbers. */
static inline uint64
word_of(Datum value, Oid type, int length)
{
	float8 real;
	uint64 bits;

	if (!is_float(type))
		return (uint64) ppl_datum_integer(value, length) ^ SIGN;
	real = type == FLOAT4OID ? DatumGetFloat4(value) : DatumGetFloat8(value);
	bits = Float8GetDatum(real);
	return isnan(real) ? PG_UINT64_MAX : bits & SIGN ? ~bits : bits | SIGN;
}

static Datum
value_of(uint64 word, Oid type)
{
	float8 real = word == PG_UINT64_MAX ? get_float8_nan() : DatumGetFloat8(word & SIGN ? word ^ SIGN : ~word);

	if (!is_float(type))
		return Int64GetDatum((int64) (word ^ SIGN));
	return type == FLOAT4OID ? Float4GetDatum((float4) real) : Float8GetDatum(real);
}

static void
collect_words(PplAccumulator *base, char **bases, Size offset, const PplVector **args, const PplRows *rows)
{
	Selector *self = (Selector *) base;
	PplVector words;
	const PplVector *collected = &words;

	foreach_row(row, rows)
		words.values[row] = word_of(args[0]->values[row], self->type, self->collector.length);
	ppl_collect(base, bases, offset, &collected, rows);
}

/* Shrinks the range to the words that it holds, and leaves the other words behind if these fit in memory. */
static void
tighten(Search *search)
{
	Size size = search->count * sizeof(uint64);
	bool copying = search->count < search->bag.count && size <= search->store->budget;
	uint64 *kept = copying ? ppl_store_room(search->store, size) : NULL;
	uint64 start = search->least, span = search->span;
	uint64 least = PG_UINT64_MAX, greatest = 0;
	uint32 nkept = 0;

	foreach_piece(reader, search->store, &search->bag)
	{
		for (uint32 i = 0; i < reader.piece.count; i++)
		{
			uint64 word = ((uint64 *) reader.piece.data)[i];

			if (word - start > span)
				continue;
			least = Min(least, word);
			greatest = Max(greatest, word);
			if (copying)
				kept[nkept++] = word;
		}
	}
	search->least = least;
	search->span = greatest - least;
	if (copying)
		search->bag = (PplBag){nkept, {(char *) kept, size, nkept}};
}

/* Narrows the range to one bucket of a histogram. */
static void
narrow(Search *search)
{
	int bits = Min(MOST_BITS, Max(LEAST_BITS, pg_leftmost_one_pos64(search->count)));
	int shift = Max(0, pg_leftmost_one_pos64(search->span) + 1 - bits);
	uint64 start = search->least, span = search->span;
	int64 counts[1 << MOST_BITS];
	uint64 bucket;

	memset(counts, 0, sizeof(int64) << bits);
	foreach_piece(reader, search->store, &search->bag)
	{
		for (uint32 i = 0; i < reader.piece.count; i++)
		{
			uint64 distance = ((uint64 *) reader.piece.data)[i] - start;

			if (distance <= span)
				counts[distance >> shift]++;
		}
	}
	for (bucket = 0; search->index >= counts[bucket]; bucket++)
		search->index -= counts[bucket];
	search->count = counts[bucket];
	search->least += bucket << shift;
	search->span = Min(span - (bucket << shift), (UINT64CONST(1) << shift) - 1);
}

static Datum
select_word(Selector *self, const PplBag *bag, int64 index)
{
	Search search = {self->collector.store, *bag, 0, PG_UINT64_MAX, bag->count, index};

	for (tighten(&search); search.span > 0; tighten(&search))
		narrow(&search);
	return value_of(search.least, self->type);
}

static Datum
select_by_sorting(Selector *self, const PplBag *bag, int64 index)
{
	Tuplesortstate *sort =
		tuplesort_begin_datum(self->type, self->order, self->collation, false, work_mem, NULL, TUPLESORT_NONE);
	Datum value;
	bool isnull;

	foreach_piece(reader, self->collector.store, bag)
	{
		for (const char *data = reader.piece.data; data < reader.piece.data + reader.piece.size;)
			tuplesort_putdatum(sort, ppl_load_datum(&data, self->collector.byval, self->collector.length), false);
	}
	tuplesort_performsort(sort);
	if (!tuplesort_skiptuples(sort, index, true) || !tuplesort_getdatum(sort, true, true, &value, &isnull, NULL))
		elog(ERROR, "missing value in a percentile's bag");
	tuplesort_end(sort);
	return value;
}

static Datum
result(PplAccumulator *base, void *state, bool *isnull)
{
	Selector *self = (Selector *) base;
	const PplBag *bag = state;
	int64 index;

	*isnull = bag->count == 0;
	if (*isnull)
		return 0;
	index = ppl_percentile_index(self->percent, bag->count);
	return base->update == collect_words ? select_word(self, bag, index) : select_by_sorting(self, bag, index);
}

bool
ppl_is_percentile(const Aggref *aggregate)
{
	const Const *percent = aggregate->aggdirectargs ? linitial(aggregate->aggdirectargs) : NULL;

	return percent && IsA(percent, Const) && !percent->constisnull &&
		   ppl_is_own_function(aggregate->aggfnoid, "percentile");
}

PplAccumulator *
ppl_percentile_accumulator(const Aggref *aggregate, PplStore *store)
{
	Selector *self = palloc(sizeof(Selector));
	const Node *value = (Node *) linitial_node(TargetEntry, aggregate->args)->expr;

	self->type = exprType(value);
	self->order = linitial_node(SortGroupClause, aggregate->aggorder)->sortop;
	self->collation = exprCollation(value);
	self->percent = DatumGetFloat8(linitial_node(Const, aggregate->aggdirectargs)->constvalue);
	ppl_collector_init(&self->collector, store, self->type);
	self->collector.base.result = result;
	if ((ppl_is_integer_type(self->type) || is_float(self->type)) &&
		self->order == lookup_type_cache(self->type, TYPECACHE_LT_OPR)->lt_opr)
		self->collector.base.update = collect_words;
	return &self->collector.base;
}
