/*
 * span.c
 *	  ppl.span(value, width): the start of the bucket that a number or a time is in.
 */
#include "postgres.h"

#include <math.h>

#include "common/int.h"
#include "fmgr.h"
#include "utils/fmgrprotos.h"
#include "utils/timestamp.h"

#include "runtime/time_unit.h"
#include "runtime/zone.h"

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

static Timestamp
bucket_on_clock(FunctionCallInfo fcinfo, Timestamp wall)
{
	if (TIMESTAMP_NOT_FINITE(PG_GETARG_TIMESTAMP(2)))
		ppl_timestamp_out_of_range();
	return TIMESTAMP_NOT_FINITE(wall) ? wall : ppl_period_start(wall, PG_GETARG_INTERVAL_P(1), PG_GETARG_TIMESTAMP(2));
}

PG_FUNCTION_INFO_V1(ppl_span_timestamp);
Datum
ppl_span_timestamp(PG_FUNCTION_ARGS)
{
	PG_RETURN_TIMESTAMP(bucket_on_clock(fcinfo, PG_GETARG_TIMESTAMP(0)));
}

/* Buckets follow the zone's clock, so a day may last 23 or 25 hours. */
PG_FUNCTION_INFO_V1(ppl_span_timestamptz);
Datum
ppl_span_timestamptz(PG_FUNCTION_ARGS)
{
	TimestampTz value = PG_GETARG_TIMESTAMPTZ(0);
	const PplZone *zone = ppl_zone_arg(fcinfo, 3);

	PG_RETURN_TIMESTAMPTZ(ppl_round_down(zone, value, bucket_on_clock(fcinfo, ppl_to_wall(zone, value)),
										 PG_GETARG_INTERVAL_P(1)->time == 0));
}
