/*
 * math.c
 *	  Mathematical functions whose meaning in PPL is not PostgreSQL's.
 *
 * A result that is no finite number is null.  Rounding and remainders work on
 * the digits that a double prints as, so 1.005 rounds to 1.01.
 */
#include "postgres.h"

#include <float.h>
#include <math.h>

#include "common/shortest_dec.h"
#include "utils/builtins.h"

#include "runtime/numeral.h"

/* Below this, a double holds every integer and every half. */
#define EXACT_LIMIT 1e15

static inline Datum
finite_or_null(FunctionCallInfo fcinfo, double result)
{
	fcinfo->isnull = !isfinite(result);
	return Float8GetDatum(result);
}

#define UNARY_FUNCTION(name, result)                                                                                   \
	PG_FUNCTION_INFO_V1(name);                                                                                         \
	Datum name(PG_FUNCTION_ARGS)                                                                                       \
	{                                                                                                                  \
		double x = PG_GETARG_FLOAT8(0);                                                                                \
                                                                                                                       \
		return finite_or_null(fcinfo, result);                                                                         \
	}                                                                                                                  \
	extern int no_such_variable

/* PostgreSQL's operators fail where these give null, and also where they give zero by underflow. */
#define OPERATOR_FUNCTION(name, op)                                                                                    \
	PG_FUNCTION_INFO_V1(name);                                                                                         \
	Datum name(PG_FUNCTION_ARGS)                                                                                       \
	{                                                                                                                  \
		return finite_or_null(fcinfo, PG_GETARG_FLOAT8(0) op PG_GETARG_FLOAT8(1));                                     \
	}                                                                                                                  \
	extern int no_such_variable

OPERATOR_FUNCTION(ppl_float8_add, +);
OPERATOR_FUNCTION(ppl_float8_subtract, -);
OPERATOR_FUNCTION(ppl_float8_multiply, *);
OPERATOR_FUNCTION(ppl_float8_divide, /);

static inline double
logarithm_argument(double x)
{
	if (x <= 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_ARGUMENT_FOR_LOG),
				errmsg("cannot take the logarithm of %s", ppl_double_text(x)));
	return x;
}

UNARY_FUNCTION(ppl_acos, acos(x));
UNARY_FUNCTION(ppl_asin, asin(x));
UNARY_FUNCTION(ppl_cosh, cosh(x));
UNARY_FUNCTION(ppl_cot, 1 / tan(x));
UNARY_FUNCTION(ppl_exp, exp(x));
UNARY_FUNCTION(ppl_expm1, expm1(x));
UNARY_FUNCTION(ppl_ln, log(logarithm_argument(x)));
UNARY_FUNCTION(ppl_log10, log10(logarithm_argument(x)));
UNARY_FUNCTION(ppl_log2, log2(x));
UNARY_FUNCTION(ppl_sinh, sinh(x));
UNARY_FUNCTION(ppl_sqrt, sqrt(x));

PG_FUNCTION_INFO_V1(ppl_log);
Datum
ppl_log(PG_FUNCTION_ARGS)
{
	return finite_or_null(fcinfo,
						  log(logarithm_argument(PG_GETARG_FLOAT8(1))) / log(logarithm_argument(PG_GETARG_FLOAT8(0))));
}

PG_FUNCTION_INFO_V1(ppl_pow);
Datum
ppl_pow(PG_FUNCTION_ARGS)
{
	return finite_or_null(fcinfo, pow(PG_GETARG_FLOAT8(0), PG_GETARG_FLOAT8(1)));
}

static double
numeric_double(Datum value)
{
	return DatumGetFloat8(DirectFunctionCall1(numeric_float8_no_overflow, value));
}

/* Round halves away from zero, or cut, to a number of decimal places. */
static Datum
keep_places(FunctionCallInfo fcinfo, bool cut)
{
	double x = PG_GETARG_FLOAT8(0);
	int places = PG_GETARG_INT32(1);
	Datum kept;

	if (places == 0)
		return finite_or_null(fcinfo, (cut ? trunc(x) : round(x)) + 0.0); /* adding 0 turns -0 into 0 */
	if (places > 0 && places <= PPL_MAX_EXACT_POWER)
	{
		double scale = ppl_powers_of_ten[places];
		double scaled = fabs(x) * scale;

		/* Compare with the doubles nearest to the decimal boundaries: multiplying may have crossed one. */
		if (scaled < EXACT_LIMIT / 10)
		{
			double whole = (double) (int64) (scaled + (cut ? 0.5 : 0));

			whole += cut ? -(fabs(x) < whole / scale) : fabs(x) >= (whole + 0.5) / scale;
			PG_RETURN_FLOAT8(whole == 0 ? 0 : copysign(whole / scale, x));
		}
	}
	kept = DirectFunctionCall2(cut ? numeric_trunc : numeric_round, ppl_double_numeric(x), Int32GetDatum(places));
	return finite_or_null(fcinfo, numeric_double(kept));
}

PG_FUNCTION_INFO_V1(ppl_round);
Datum
ppl_round(PG_FUNCTION_ARGS)
{
	return keep_places(fcinfo, false);
}

PG_FUNCTION_INFO_V1(ppl_truncate);
Datum
ppl_truncate(PG_FUNCTION_ARGS)
{
	return keep_places(fcinfo, true);
}

PG_FUNCTION_INFO_V1(ppl_mod);
Datum
ppl_mod(PG_FUNCTION_ARGS)
{
	double a = PG_GETARG_FLOAT8(0);
	double b = PG_GETARG_FLOAT8(1);

	if (b == 0)
		PG_RETURN_NULL();

	/* Short decimals are integers at some scale. */
	for (int places = 0; places <= DBL_DIG; places++)
	{
		double scale = ppl_powers_of_ten[places];
		double whole_a = rint(a * scale);
		double whole_b = rint(b * scale);

		if (whole_a / scale == a && whole_b / scale == b && Max(fabs(whole_a), fabs(whole_b)) < EXACT_LIMIT)
			PG_RETURN_FLOAT8((double) ((int64) whole_a % (int64) whole_b) / scale);
	}
	return finite_or_null(
		fcinfo, numeric_double(DirectFunctionCall2(numeric_mod, ppl_double_numeric(a), ppl_double_numeric(b))));
}

PG_FUNCTION_INFO_V1(ppl_float_or_null);
Datum
ppl_float_or_null(PG_FUNCTION_ARGS)
{
	float4 result = (float4) PG_GETARG_FLOAT8(0);

	fcinfo->isnull = !isfinite(result);
	PG_RETURN_FLOAT4(result);
}

/* The double that prints as the float does: 6.2 rather than 6.199999809265137. */
PG_FUNCTION_INFO_V1(ppl_float4_as_printed);
Datum
ppl_float4_as_printed(PG_FUNCTION_ARGS)
{
	char digits[FLOAT_SHORTEST_DECIMAL_LEN];
	int length = float_to_shortest_decimal_buf(PG_GETARG_FLOAT4(0), digits);
	double value = 0;

	fcinfo->isnull = !ppl_read_double((PplSlice){digits, digits + length}, &value);
	PG_RETURN_FLOAT8(value);
}

/* The generator that java.util.Random is specified to be, so that a seed gives OpenSearch's numbers. */
#define RANDOM_MULTIPLIER UINT64CONST(0x5DEECE66D)
#define RANDOM_BITS 48

static uint64
random_bits(uint64 *state, int bits)
{
	*state = (*state * RANDOM_MULTIPLIER + 11) & ((UINT64CONST(1) << RANDOM_BITS) - 1);
	return *state >> (RANDOM_BITS - bits);
}

/* The first row's seed starts the sequence. */
PG_FUNCTION_INFO_V1(ppl_rand);
Datum
ppl_rand(PG_FUNCTION_ARGS)
{
	uint64 *state = fcinfo->flinfo->fn_extra;
	uint64 high;

	if (state == NULL)
	{
		uint32 seed = PG_GETARG_INT32(0);

		state = fcinfo->flinfo->fn_extra = MemoryContextAlloc(fcinfo->flinfo->fn_mcxt, sizeof(uint64));
		*state = (int32) (seed ^ (seed << 16)) ^ RANDOM_MULTIPLIER;
	}
	high = random_bits(state, 26);
	PG_RETURN_FLOAT8(ldexp((double) (high << 27 | random_bits(state, 27)), -53));
}
