/*
 * moving.c
 *	  Sums, means and variances of doubles over a sliding window, in constant time
 *	  and space for each row.
 *
 * PostgreSQL's own start again for every row, because subtracting a double does
 * not undo adding it.  These keep their sums to twice the precision, and start
 * again only when values have left that were so large that their rounding could
 * show in what remains.
 */
#include "postgres.h"

#include <math.h>

#include "utils/float.h"

#include "runtime/slide.h"

/* Start again when the values have shrunk by this much. */
#define MAX_SHRINKAGE 0x1p20

/* A spread below this share of the peak's square is only rounding. */
#define NOISE 0x1p-98

/* The unrounded sum of two doubles. */
typedef struct Wide
{
	double high;
	double low;
} Wide;

typedef struct Sums
{
	int64 count;
	int64 above; /* values that are +Infinity or NaN, and count as 0 in the sums */
	int64 below; /* -Infinity or NaN */
	Wide values;
	Wide squares;
	Wide weighted;    /* the oldest value once, the next twice, and so on */
	double magnitude; /* the sum of the absolute values */
	double peak;      /* its greatest so far */
} Sums;

static Wide
exact_sum(double a, double b)
{
	double sum = a + b;
	double part = sum - a;

	return (Wide){sum, (a - (sum - part)) + (b - part)};
}

static Wide
plus(Wide a, Wide b)
{
	Wide sum = exact_sum(a.high, b.high);

	return exact_sum(sum.high, sum.low + a.low + b.low);
}

static Wide
times(Wide a, double b)
{
	double product = a.high * b;

	return (Wide){product, fma(a.high, b, -product) + a.low * b};
}

/* "sign" is 1 for a value that enters and -1 for one that leaves. */
static void
account(Sums *sums, double value, int sign)
{
	sums->count += sign;
	if (!isfinite(value))
	{
		sums->above += value < 0 ? 0 : sign;
		sums->below += value > 0 ? 0 : sign;
		value = 0;
	}
	sums->weighted =
		plus(sums->weighted, sign > 0 ? times((Wide){value}, (double) sums->count) : times(sums->values, -1));
	sums->values = plus(sums->values, (Wide){sign * value});
	sums->squares = plus(sums->squares, times((Wide){value}, sign * value));
	sums->magnitude += sign * fabs(value);
	sums->peak = Max(sums->peak, sums->magnitude);
}

static Datum
enter(PG_FUNCTION_ARGS)
{
	Sums *sums = PG_ARGISNULL(0) ? MemoryContextAllocZero(ppl_state_context(fcinfo), sizeof(Sums))
								 : (Sums *) PG_GETARG_POINTER(0);

	if (!PG_ARGISNULL(1))
		account(sums, PG_GETARG_FLOAT8(1), 1);
	PG_RETURN_POINTER(sums);
}

/* A null result asks for a fresh start. */
static Datum
leave(PG_FUNCTION_ARGS)
{
	Sums *sums = (Sums *) PG_GETARG_POINTER(0);

	if (!PG_ARGISNULL(1))
		account(sums, PG_GETARG_FLOAT8(1), -1);
	if (sums->magnitude * MAX_SHRINKAGE < sums->peak)
		PG_RETURN_NULL();
	PG_RETURN_POINTER(sums);
}

/* The state, if it has at least this many values. */
static const Sums *
sums_of(FunctionCallInfo fcinfo, int64 needed)
{
	const Sums *sums = PG_ARGISNULL(0) ? NULL : (const Sums *) PG_GETARG_POINTER(0);

	fcinfo->isnull = sums == NULL || sums->count < needed;
	return fcinfo->isnull ? NULL : sums;
}

static Datum
quotient(const Sums *sums, Wide total, double divisor)
{
	if (sums->above > 0 && sums->below > 0)
		return Float8GetDatum(get_float8_nan());
	if (sums->above > 0 || sums->below > 0)
		return Float8GetDatum(sums->above > 0 ? get_float8_infinity() : -get_float8_infinity());
	if (!isfinite(total.high))
		float_overflow_error();
	return Float8GetDatum(total.high / divisor);
}

static Datum
variance(FunctionCallInfo fcinfo, int lost_degrees)
{
	const Sums *sums = sums_of(fcinfo, 1 + lost_degrees);
	double count;
	Wide spread;

	if (sums == NULL)
		PG_RETURN_NULL();
	if (sums->above > 0 || sums->below > 0)
		PG_RETURN_FLOAT8(get_float8_nan());
	count = (double) sums->count;
	spread = plus(plus(times(sums->squares, count), times(sums->values, -sums->values.high)),
				  times(sums->values, -sums->values.low));
	if (spread.high < NOISE * sums->peak * sums->peak)
		PG_RETURN_FLOAT8(0);
	return quotient(sums, spread, count * (count - lost_degrees));
}

static Datum
sum_final(PG_FUNCTION_ARGS)
{
	const Sums *sums = sums_of(fcinfo, 1);

	return sums ? quotient(sums, sums->values, 1) : 0;
}

static Datum
avg_final(PG_FUNCTION_ARGS)
{
	const Sums *sums = sums_of(fcinfo, 1);

	return sums ? quotient(sums, sums->values, (double) sums->count) : 0;
}

static Datum
weighted_avg_final(PG_FUNCTION_ARGS)
{
	const Sums *sums = sums_of(fcinfo, 1);

	return sums ? quotient(sums, sums->weighted, (double) sums->count * (double) (sums->count + 1) / 2) : 0;
}

static Datum
var_samp_final(PG_FUNCTION_ARGS)
{
	return variance(fcinfo, 1);
}

static Datum
var_pop_final(PG_FUNCTION_ARGS)
{
	return variance(fcinfo, 0);
}

PPL_SLIDING_FUNCTION(ppl_moving_sum, enter, leave, sum_final);
PPL_SLIDING_FUNCTION(ppl_moving_avg, enter, leave, avg_final);
PPL_SLIDING_FUNCTION(ppl_moving_weighted_avg, enter, leave, weighted_avg_final);
PPL_SLIDING_FUNCTION(ppl_moving_var_samp, enter, leave, var_samp_final);
PPL_SLIDING_FUNCTION(ppl_moving_var_pop, enter, leave, var_pop_final);
