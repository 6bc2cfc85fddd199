/*
 * accumulators.c
 *	  The aggregates that this directory adds to BatchAggregate.
 */
#include "postgres.h"

#include "reduce/bag.h"
#include "reduce/window.h"

bool
ppl_is_reducible(const Aggref *aggregate)
{
	return ppl_is_distinct_count(aggregate) || ppl_is_percentile(aggregate) || ppl_is_ranking(aggregate);
}

/* NULL if the aggregate is not one of these. */
PplAccumulator *
ppl_reduce_accumulator(const Aggref *aggregate, PplStore *store)
{
	if (ppl_is_distinct_count(aggregate))
		return ppl_distinct_accumulator(aggregate, store);
	if (ppl_is_percentile(aggregate))
		return ppl_percentile_accumulator(aggregate, store);
	return ppl_is_ranking(aggregate) ? ppl_ranking_accumulator(aggregate, store->states) : NULL;
}

/* Percentiles of one expression collect its values once.  PostgreSQL gives them one number. */
bool
ppl_same_state(const Aggref *a, const Aggref *b)
{
	return a->aggtransno == b->aggtransno && ppl_is_percentile(a) && ppl_is_percentile(b);
}
