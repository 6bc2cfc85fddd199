/*
 * span.c
 *	  ppl.span(value, width): the greatest multiple of width that is not above value.
 */
#include "postgres.h"

#include <math.h>

#include "common/int.h"
#include "fmgr.h"
#include "utils/fmgrprotos.h"

static void
check_width(bool positive)
{
	if (!positive)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("a span must be greater than zero"));
}

PG_FUNCTION_INFO_V1(ppl_span_int8);
Datum
ppl_span_int8(PG_FUNCTION_ARGS)
{
	int64 value = PG_GETARG_INT64(0);
	int64 width = PG_GETARG_INT64(1);
	int64 excess;

	check_width(width > 0);
	excess = value % width;
	if (pg_sub_s64_overflow(value, excess < 0 ? excess + width : excess, &value))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE), errmsg("bigint out of range"));
	PG_RETURN_INT64(value);
}

PG_FUNCTION_INFO_V1(ppl_span_float8);
Datum
ppl_span_float8(PG_FUNCTION_ARGS)
{
	double width = PG_GETARG_FLOAT8(1);

	check_width(width > 0);
	PG_RETURN_FLOAT8(floor(PG_GETARG_FLOAT8(0) / width) * width);
}

PG_FUNCTION_INFO_V1(ppl_span_numeric);
Datum
ppl_span_numeric(PG_FUNCTION_ARGS)
{
	Datum value = PG_GETARG_DATUM(0);
	Datum width = PG_GETARG_DATUM(1);
	Datum start = DirectFunctionCall2(numeric_mul, DirectFunctionCall2(numeric_div_trunc, value, width), width);

	return DatumGetBool(DirectFunctionCall2(numeric_gt, start, value)) ? DirectFunctionCall2(numeric_sub, start, width)
																	   : start;
}
