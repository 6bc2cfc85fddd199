/*
 * values.c
 *	  The SQL-callable functions that only the conversions of convert.c need.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "pgtime.h"
#include "utils/builtins.h"
#include "utils/bytea.h"
#include "utils/float.h"
#include "utils/lsyscache.h"
#include "utils/numeric.h"
#include "utils/timestamp.h"

#include "runtime/zone.h"

/* The settings that output functions consult. */
typedef struct Formats
{
	pg_tz *zone;
	int date_style;
	int interval_style;
	int float_digits;
	int bytea_output;
} Formats;

static Formats
swap_formats(Formats formats)
{
	Formats previous = {session_timezone, DateStyle, IntervalStyle, extra_float_digits, bytea_output};

	session_timezone = formats.zone;
	DateStyle = formats.date_style;
	IntervalStyle = formats.interval_style;
	extra_float_digits = formats.float_digits;
	bytea_output = formats.bytea_output;
	return previous;
}

/*
 * Call a function under fixed formats, in the zone named by its second argument.
 * Setting them for the whole query would change what the views beneath it mean.
 */
static Datum
call_with_fixed_formats(PGFunction function, FunctionCallInfo fcinfo)
{
	pg_tz *zone = ppl_zone_arg(fcinfo, 1)->rules;
	Formats session;
	Datum result;

	session = swap_formats((Formats){zone, USE_ISO_DATES, INTSTYLE_POSTGRES, 1, BYTEA_OUTPUT_HEX});
	PG_TRY();
	{
		result = function(fcinfo);
	}
	PG_FINALLY();
	{
		swap_formats(session);
	}
	PG_END_TRY();
	return result;
}

static Datum
write_text(PG_FUNCTION_ARGS)
{
	Oid output;
	bool is_varlena;

	getTypeOutputInfo(get_fn_expr_argtype(fcinfo->flinfo, 0), &output, &is_varlena);
	PG_RETURN_TEXT_P(cstring_to_text(OidOutputFunctionCall(output, PG_GETARG_DATUM(0))));
}

PG_FUNCTION_INFO_V1(ppl_value_as_text);
Datum
ppl_value_as_text(PG_FUNCTION_ARGS)
{
	return call_with_fixed_formats(write_text, fcinfo);
}

PG_FUNCTION_INFO_V1(ppl_value_as_json);
Datum
ppl_value_as_json(PG_FUNCTION_ARGS)
{
	return call_with_fixed_formats(to_json, fcinfo);
}

static void
refuse_loss(PGFunction output, Datum value, const char *wanted)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("%s is not %s", DatumGetCString(DirectFunctionCall1(output, value)), wanted),
			errdetail("Converting it would change its value."));
}

PG_FUNCTION_INFO_V1(ppl_whole_day);
Datum
ppl_whole_day(PG_FUNCTION_ARGS)
{
	Timestamp value = PG_GETARG_TIMESTAMP(0);

	if (!TIMESTAMP_NOT_FINITE(value) && value % USECS_PER_DAY != 0)
		refuse_loss(timestamp_out, PG_GETARG_DATUM(0), "a date");
	return DirectFunctionCall1(timestamp_date, PG_GETARG_DATUM(0));
}

PG_FUNCTION_INFO_V1(ppl_whole_numeric);
Datum
ppl_whole_numeric(PG_FUNCTION_ARGS)
{
	Datum value = PG_GETARG_DATUM(0);

	if (!DatumGetBool(DirectFunctionCall2(numeric_eq, value, DirectFunctionCall1(numeric_floor, value))))
		refuse_loss(numeric_out, value, "an integer");
	return DirectFunctionCall1(numeric_int8, value);
}

PG_FUNCTION_INFO_V1(ppl_whole_double);
Datum
ppl_whole_double(PG_FUNCTION_ARGS)
{
	if (PG_GETARG_FLOAT8(0) != floor(PG_GETARG_FLOAT8(0)))
		refuse_loss(float8out, PG_GETARG_DATUM(0), "an integer");
	return DirectFunctionCall1(dtoi8, PG_GETARG_DATUM(0));
}
