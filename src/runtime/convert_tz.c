/*
 * convert_tz.c
 *	  Wall-clock time in zones that a query names.  A bad time or zone gives null.
 */
#include "postgres.h"

#include "utils/timestamp.h"

#include "runtime/time_text.h"

/* MySQL takes offsets from -13:59 to +14:00. */
static bool
offset_in_range(long offset)
{
	return labs(offset) < 14L * SECS_PER_HOUR || offset == 14L * SECS_PER_HOUR;
}

static void *
prepare_named_zone(const char *name)
{
	pg_tz *rules = ppl_find_zone(name);
	PplZone *zone = rules ? ppl_make_zone(rules) : NULL;

	return zone != NULL && offset_in_range(ppl_offset_at(zone, 0)) ? zone : NULL;
}

static const PplZone *
named_zone_arg(FunctionCallInfo fcinfo, int n)
{
	return ppl_prepared_arg(fcinfo, n, prepare_named_zone);
}

static bool
scan_first_arg(FunctionCallInfo fcinfo, PplWrittenTime *written)
{
	text *input = PG_GETARG_TEXT_PP(0);

	return ppl_scan_time(VARDATA_ANY(input), VARSIZE_ANY_EXHDR(input), written) && written->has_date &&
		   written->has_time;
}

/* The third argument names the zone to go to. */
static Datum
convert(FunctionCallInfo fcinfo, const PplWrittenTime *written, const PplZone *from)
{
	const PplZone *to = named_zone_arg(fcinfo, 2);

	if (from == NULL || to == NULL || !offset_in_range(written->offset))
		PG_RETURN_NULL();
	PG_RETURN_TIMESTAMP(ppl_to_wall(to, ppl_written_instant(written, from)));
}

PG_FUNCTION_INFO_V1(ppl_convert_tz);
Datum
ppl_convert_tz(PG_FUNCTION_ARGS)
{
	return convert(fcinfo, &(PplWrittenTime){PG_GETARG_TIMESTAMP(0)}, named_zone_arg(fcinfo, 1));
}

PG_FUNCTION_INFO_V1(ppl_convert_tz_text);
Datum
ppl_convert_tz_text(PG_FUNCTION_ARGS)
{
	PplWrittenTime written;

	if (!scan_first_arg(fcinfo, &written))
		PG_RETURN_NULL();
	return convert(fcinfo, &written, named_zone_arg(fcinfo, 1));
}

/* With only the text, the time as it is written there, whatever offset follows. */
PG_FUNCTION_INFO_V1(ppl_datetime);
Datum
ppl_datetime(PG_FUNCTION_ARGS)
{
	PplWrittenTime written;

	if (!scan_first_arg(fcinfo, &written))
		PG_RETURN_NULL();
	return PG_NARGS() == 1 ? TimestampGetDatum(written.wall) : convert(fcinfo, &written, ppl_zone_arg(fcinfo, 1));
}
