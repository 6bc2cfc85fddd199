/*
 * percentile.c
 *	  Exact percentiles, as an ordered-set aggregate.
 *
 * PostgreSQL's percentile_disc takes the value before ours wherever the
 * percentile falls exactly between two.
 */
#include "postgres.h"

#include <float.h>
#include <math.h>

#include "fmgr.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "utils/tuplesort.h"

#include "compat.h"
#include "runtime/percentile.h"

typedef struct Sample
{
	Tuplesortstate *sort;
	int64 count;
	bool sorted;
} Sample;

int64
ppl_percentile_index(double percent, int64 count)
{
	/* Binary fractions can leave 4.35% of 2,000 just short of 87. */
	double index = floor(percent * (double) count / 100 * (1 + 4 * DBL_EPSILON));

	if (!(percent >= 0 && percent <= 100))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("percentage %g is not between 0 and 100", percent));
	return count <= 0 ? 0 : index < (double) count ? (int64) index : count - 1;
}

PG_FUNCTION_INFO_V1(ppl_percentile_position);
Datum
ppl_percentile_position(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64(ppl_percentile_index(PG_GETARG_FLOAT8(0), PG_GETARG_INT64(1)) + 1);
}

static void
end_sample(Datum sample)
{
	tuplesort_end(((Sample *) DatumGetPointer(sample))->sort);
}

/* Several percentiles of one expression share a sample, and each reads it from the start. */
static Sample *
begin_sample(FunctionCallInfo fcinfo)
{
	const Aggref *call = AggGetAggref(fcinfo);
	const SortGroupClause *order = linitial(call->aggorder);
	const Node *value = (Node *) linitial_node(TargetEntry, call->args)->expr;
	MemoryContext group;
	MemoryContext caller;
	Sample *sample;

	AggCheckCallContext(fcinfo, &group);
	caller = MemoryContextSwitchTo(group);
	sample = palloc0(sizeof(Sample));
	sample->sort = tuplesort_begin_datum(exprType(value), order->sortop, exprCollation(value), false, work_mem, NULL,
										 AggStateIsShared(fcinfo) ? TUPLESORT_RANDOMACCESS : TUPLESORT_NONE);
	AggRegisterCallback(fcinfo, end_sample, PointerGetDatum(sample));
	MemoryContextSwitchTo(caller);
	return sample;
}

PG_FUNCTION_INFO_V1(ppl_percentile_add);
Datum
ppl_percentile_add(PG_FUNCTION_ARGS)
{
	Sample *sample = PG_ARGISNULL(0) ? begin_sample(fcinfo) : (Sample *) PG_GETARG_POINTER(0);

	if (!PG_ARGISNULL(1))
	{
		tuplesort_putdatum(sample->sort, PG_GETARG_DATUM(1), false);
		sample->count++;
	}
	PG_RETURN_POINTER(sample);
}

PG_FUNCTION_INFO_V1(ppl_percentile_final);
Datum
ppl_percentile_final(PG_FUNCTION_ARGS)
{
	Sample *sample = PG_ARGISNULL(0) ? NULL : (Sample *) PG_GETARG_POINTER(0);
	Datum value;
	bool isnull;

	if (sample == NULL || sample->count == 0 || PG_ARGISNULL(1))
		PG_RETURN_NULL();
	if (sample->sorted)
		tuplesort_rescan(sample->sort);
	else
		tuplesort_performsort(sample->sort);
	sample->sorted = true;
	if (!tuplesort_skiptuples(sample->sort, ppl_percentile_index(PG_GETARG_FLOAT8(1), sample->count), true) ||
		!tuplesort_getdatum(sample->sort, true, true, &value, &isnull, NULL))
		elog(ERROR, "missing row in a percentile's sample");
	return value;
}
