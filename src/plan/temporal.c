/*
 * temporal.c
 *	  Converting dates and times.  type.h tells how the two kinds of timestamp relate.
 */
#include "postgres.h"

#include "utils/json.h"
#include "utils/timestamp.h"

#include "plan/temporal.h"
#include "runtime/time_text.h"
#include "settings.h"

/* What has no row here goes by way of a wall-clock timestamp.  $2 is the zone. */
static const struct
{
	Oid from;
	Oid to;
	const char *sql;
} steps[] = {
	{TEXTOID, TIMESTAMPTZOID, "ppl.to_instant($1, $2)"},
	{TEXTOID, TIMESTAMPOID, "ppl.to_wall_clock($1, $2)"},
	{TEXTOID, DATEOID, "ppl.to_date($1, $2)"},
	{TEXTOID, TIMEOID, "ppl.to_time($1, $2, false)"},

	{TIMESTAMPOID, TEXTOID, "ppl.time_text($1)"},
	{DATEOID, TEXTOID, "ppl.time_text($1)"},
	{INTERVALOID, TEXTOID, "ppl.time_text($1)"},
	{TIMEOID, TEXTOID, "$1"},

	{TIMESTAMPTZOID, TIMESTAMPOID, "ppl.wall_clock($1, $2)"},
	{DATEOID, TIMESTAMPOID, "$1"},
	{TIMEOID, TIMESTAMPOID, "ppl.wall_clock(statement_timestamp(), $2)::date + $1"},

	{TIMESTAMPOID, TIMESTAMPTZOID, "ppl.instant($1, $2)"},
	{TIMESTAMPOID, DATEOID, "$1"},
	{TIMESTAMPOID, TIMEOID, "$1"},
};

/* The name of the zone in ppl.timezone. */
PplExpr *
ppl_zone(void)
{
	const char *zone = ppl_timezone();

	return zone ? ppl_string(zone) : ppl_sql_list(ppl_type(PPL_STRING), "ppl.session_zone()", NIL);
}

/* The time that "now" means.  It is read at execution, and is the same for every row. */
PplExpr *
ppl_statement_start(void)
{
	return ppl_sql_list(ppl_type(PPL_TIMESTAMP), "statement_timestamp()", NIL);
}

/* A timestamp of either kind as it is, and anything else as an instant. */
PplExpr *
ppl_as_timestamp(PplExpr *value)
{
	return value->type.kind == PPL_TIMESTAMP ? value : ppl_coerce(value, PPL_TIMESTAMP);
}

/* Every field has its sign, so that it reads the same under any IntervalStyle. */
PplExpr *
ppl_interval(Interval length)
{
	return ppl_constant(ppl_type(PPL_INTERVAL), psprintf("%+d months %+d days %+lld microseconds", length.month,
														 length.day, (long long) length.time));
}

/* Months and days are counted on the calendar of ppl.timezone, the rest in elapsed time. */
PplExpr *
ppl_time_plus(PplExpr *value, PplExpr *interval)
{
	value = ppl_as_timestamp(value);
	if (value->type.oid == TIMESTAMPOID)
		return ppl_sql(value->type, "$1 + $2", value, interval);
	return ppl_sql(value->type, "ppl.date_add($1, $2, $3)", value, interval, ppl_zone());
}

/* Most queries have such a literal, and reading it here is far cheaper than folding a call.  NULL if it is not one. */
static PplExpr *
read_instant(const PplExpr *literal, PplType to)
{
	PplWrittenTime written;
	TimestampTz instant;

	if (!ppl_is_constant(literal) || literal->type.oid != TEXTOID || to.oid != TIMESTAMPTZOID ||
		ppl_timezone() == NULL || !ppl_scan_time(literal->text, strlen(literal->text), &written) || !written.has_date)
		return NULL;
	instant = ppl_written_instant(&written, ppl_make_zone(pg_tzset(ppl_timezone())));
	return ppl_located(ppl_constant(to, JsonEncodeDateTime(NULL, TimestampTzGetDatum(instant), to.oid, &(int){0})),
					   literal->location);
}

/* Between any two of text, date, time and the timestamps, or from an interval to text. */
PplExpr *
ppl_convert_temporal(PplExpr *value, PplType to)
{
	PplExpr *instant = read_instant(value, to);

	if (instant != NULL)
		return instant;
	for (int i = 0; i < lengthof(steps); i++)
		if (steps[i].from == value->type.oid && steps[i].to == to.oid)
			return ppl_sql(to, steps[i].sql, value, strstr(steps[i].sql, "$2") ? ppl_zone() : NULL);
	return ppl_convert_temporal(ppl_convert_temporal(value, PPL_WALL_CLOCK), to);
}

/*
 * Where the only values that vary by row are dates and zoneless timestamps, and
 * they meet a timestamp, convert the others to wall-clock time and leave those
 * to their indexes.  NIL in any other case.
 */
List *
ppl_comparable_on_clock(List *values)
{
	bool any_timestamp = false;
	bool any_varies = false;
	List *converted = NIL;

	foreach_ptr(PplExpr, value, values)
	{
		bool varies = !bms_is_empty(value->uses);

		if (varies ? value->type.oid != DATEOID && value->type.oid != TIMESTAMPOID
				   : ppl_conversion_cost(value->type, PPL_WALL_CLOCK) == PPL_NO_CONVERSION)
			return NIL;
		any_timestamp |= value->type.kind == PPL_TIMESTAMP;
		any_varies |= varies;
	}
	if (!any_timestamp || !any_varies)
		return NIL;
	/* PostgreSQL compares a date with a timestamp. */
	foreach_ptr(PplExpr, value, values)
		converted = lappend(converted, value->type.oid == DATEOID ? value : ppl_wall_clock(value));
	return converted;
}
