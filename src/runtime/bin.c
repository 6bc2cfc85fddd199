/*
 * bin.c
 *	  The widths and labels of the bin command.
 */
#include "postgres.h"

#include <math.h>

#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "runtime/time_unit.h"
#include "runtime/zone.h"

/* Up to here a double holds every integer. */
#define EXACT_INTEGERS 9e15

/* Values that are all the same, or not all finite, have no range to go by. */
static double
range_of_args(FunctionCallInfo fcinfo)
{
	double range = PG_GETARG_FLOAT8(1) - PG_GETARG_FLOAT8(0);

	return isfinite(range) && range > 0 ? range : 0;
}

/* The greatest power of ten within the range; if the third argument says so, strictly within. */
PG_FUNCTION_INFO_V1(ppl_bin_width);
Datum
ppl_bin_width(PG_FUNCTION_ARGS)
{
	double range = range_of_args(fcinfo);

	if (range == 0)
		PG_RETURN_FLOAT8(1);
	PG_RETURN_FLOAT8(pow(10, PG_GETARG_BOOL(2) ? ceil(log10(range) - 1e-10) - 1 : floor(log10(range))));
}

PG_FUNCTION_INFO_V1(ppl_bin_width_at_least);
Datum
ppl_bin_width_at_least(PG_FUNCTION_ARGS)
{
	double range = range_of_args(fcinfo);
	double exponent = ceil(log10(PG_GETARG_FLOAT8(2)));

	PG_RETURN_FLOAT8(pow(10, range > 0 ? fmax(exponent, floor(log10(range))) : exponent));
}

PG_FUNCTION_INFO_V1(ppl_bin_width_for_count);
Datum
ppl_bin_width_for_count(PG_FUNCTION_ARGS)
{
	double range = range_of_args(fcinfo);
	int bins = PG_GETARG_INT32(2);
	double exponent = range > 0 ? ceil(log10(range / bins)) : 0;
	double width = pow(10, exponent);

	/* A greatest value on an edge starts one more bin. */
	if (ceil(range / width) + (fmod(PG_GETARG_FLOAT8(1), width) == 0) > bins)
		width = pow(10, exponent + 1);
	PG_RETURN_FLOAT8(width);
}

/* The greatest n for which coefficient * base ^ n is not above the value; null if there is none. */
PG_FUNCTION_INFO_V1(ppl_bin_exponent);
Datum
ppl_bin_exponent(PG_FUNCTION_ARGS)
{
	double value = PG_GETARG_FLOAT8(0);
	double coefficient = PG_GETARG_FLOAT8(1);
	double base = PG_GETARG_FLOAT8(2);
	double nearest = rint(log(value / coefficient) / log(base));

	if (!isfinite(nearest))
		PG_RETURN_NULL();
	/* Logarithms are inexact: rounding them down would put 1000 below 10 ^ 3. */
	PG_RETURN_FLOAT8(nearest - (coefficient * pow(base, nearest) > value));
}

/* Halves round away from zero, as in Java. */
static char *
edge_text(double edge, int decimals)
{
	double scale = pow(10, decimals);

	if (fabs(edge * scale) < EXACT_INTEGERS)
		edge = round(edge * scale) / scale;
	return psprintf("%.*f", decimals, edge + 0.0);
}

PG_FUNCTION_INFO_V1(ppl_bin_label);
Datum
ppl_bin_label(PG_FUNCTION_ARGS)
{
	double width = PG_GETARG_FLOAT8(1);
	double start = floor(PG_GETARG_FLOAT8(0) / width) * width;
	char label[2 * (MAXINT8LEN + 1)];
	int decimals;

	if (!(width > 0) || !isfinite(start + width))
		PG_RETURN_NULL();
	if (width == floor(width) && fabs(start) + width < EXACT_INTEGERS)
	{
		int length = pg_lltoa((int64) start, label);

		label[length++] = '-';
		length += pg_lltoa((int64) (start + width), label + length);
		PG_RETURN_TEXT_P(cstring_to_text_with_len(label, length));
	}
	decimals = width == floor(width) ? 0 : 1 - (int) fmin(floor(log10(width)), 0);
	PG_RETURN_TEXT_P(
		cstring_to_text(psprintf("%s-%s", edge_text(start, decimals), edge_text(start + width, decimals))));
}

/* The widths among which OpenSearch's auto_date_histogram chooses. */
static const struct
{
	Interval unit;
	int counts[7];
} ladder[] = {
	{{.time = USECS_PER_SEC}, {1, 5, 10, 30}},
	{{.time = USECS_PER_MINUTE}, {1, 5, 10, 30}},
	{{.time = USECS_PER_HOUR}, {1, 3, 12}},
	{{.day = 1}, {1, 7}},
	{{.month = 1}, {1, 3}},
	{{.month = MONTHS_PER_YEAR}, {1, 5, 10, 20, 50, 100}},
};

typedef struct TimeBins
{
	Timestamp first; /* what they were chosen for */
	Timestamp last;
	int bins;
	Interval width;
	Timestamp origin;
} TimeBins;

/* The narrowest width that needs no more bins, counting from the whole unit in which the first time is. */
static void
choose_time_bins(TimeBins *choice)
{
	for (int i = 0; i < lengthof(ladder); i++)
	{
		const Interval *unit = &ladder[i].unit;
		double units;

		choice->origin = ppl_period_start(choice->first, unit, 0);
		units = unit->month ? (double) (ppl_month_number(choice->last) - ppl_month_number(choice->origin)) / unit->month
							: ((double) choice->last - (double) choice->origin) /
								  (double) (unit->day * USECS_PER_DAY + unit->time);
		for (const int *count = ladder[i].counts; *count != 0; count++)
		{
			choice->width = ppl_units(unit, *count);
			if (units / *count < choice->bins)
				return;
		}
	}
}

/* Every row asks with the same arguments. */
static const TimeBins *
time_bins_for_args(FunctionCallInfo fcinfo)
{
	TimeBins wanted = {PG_GETARG_TIMESTAMP(0), PG_GETARG_TIMESTAMP(1), PG_GETARG_INT32(2)};
	TimeBins *kept = fcinfo->flinfo->fn_extra;

	if (kept != NULL && kept->first == wanted.first && kept->last == wanted.last && kept->bins == wanted.bins)
		return kept;
	if (TIMESTAMP_NOT_FINITE(wanted.first) || TIMESTAMP_NOT_FINITE(wanted.last))
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("cannot divide an infinite time into bins"));
	choose_time_bins(&wanted);
	if (kept == NULL)
		kept = fcinfo->flinfo->fn_extra = MemoryContextAlloc(fcinfo->flinfo->fn_mcxt, sizeof(TimeBins));
	*kept = wanted;
	return kept;
}

PG_FUNCTION_INFO_V1(ppl_bin_interval);
Datum
ppl_bin_interval(PG_FUNCTION_ARGS)
{
	Interval *width = palloc(sizeof(Interval));

	*width = time_bins_for_args(fcinfo)->width;
	PG_RETURN_INTERVAL_P(width);
}

PG_FUNCTION_INFO_V1(ppl_bin_origin);
Datum
ppl_bin_origin(PG_FUNCTION_ARGS)
{
	PG_RETURN_TIMESTAMP(time_bins_for_args(fcinfo)->origin);
}
