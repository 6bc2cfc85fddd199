/*
 * relative_time.c
 *	  Times written as steps from another time, such as -1d@d, or outright.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "nodes/pg_list.h"
#include "utils/formatting.h"
#include "utils/timestamp.h"

#include "runtime/calendar.h"
#include "runtime/time_text.h"
#include "runtime/time_unit.h"

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyz"

typedef struct Step
{
	bool snaps; /* back to the start of a period, rather than moving by it */
	Interval length;
	Timestamp origin; /* the start of one such period */
} Step;

typedef struct RelativeTime
{
	bool is_absolute;
	PplWrittenTime written;
	List *steps;

	/* A filter asks the same for every row. */
	pg_tz *last_zone;
	TimestampTz last_base;
	TimestampTz last_result;
} RelativeTime;

static char *
take(const char **s, const char *characters)
{
	char *run = pnstrdup(*s, strspn(*s, characters));

	*s += strlen(run);
	return run;
}

/* ("+" | "-") [digits] unit | "@" (unit | "w" digit); weeks start on Sunday, or on the day given */
static Step *
scan_step(const char **s)
{
	Step *step = palloc0(sizeof(Step));
	char sign = *(*s)++;
	const char *count = take(s, DIGITS);
	const char *spelling = take(s, LETTERS);
	const Interval *unit = ppl_find_time_unit(spelling);

	step->snaps = sign == '@';
	if (unit == NULL || !strchr("+-@", sign) || strlen(count) > (step->snaps ? 0 : 9))
		return NULL;
	step->length = ppl_units(unit, (sign == '-' ? -1 : 1) * (*count ? strtol(count, NULL, 10) : 1));
	if (step->snaps && unit->day > 1)
	{
		int weekday = strcmp(spelling, "w") == 0 && **s >= '0' && **s <= '7' ? *(*s)++ - '0' : 0;

		step->origin = (weekday - ppl_time_part(0, PPL_PART_DAYS_SINCE_SUNDAY)) * USECS_PER_DAY;
	}
	return step;
}

/* ISO 8601 | MM "/" dd "/" yyyy ":" HH ":" mm ":" ss | seconds since 1970 */
static bool
scan_absolute(const char *s, PplWrittenTime *written)
{
	char *end;
	double seconds = strtod(s, &end);

	if (*end == '\0' && s[strspn(s, DIGITS ".")] == '\0' && seconds < 1e12)
	{
		*written = (PplWrittenTime){PPL_UNIX_EPOCH + (int64) rint(seconds * USECS_PER_SEC), .has_offset = true};
		return true;
	}
	if (strlen(s) > strlen("MM/dd/yyyy:") && s[2] == '/' && s[5] == '/' && s[10] == ':')
		s = psprintf("%.4s-%.2s-%.2s %s", s + 6, s, s + 3, s + 11);
	return ppl_scan_time(s, strlen(s), written) && written->has_date;
}

static void *
prepare_relative_time(const char *text)
{
	RelativeTime *time = palloc0(sizeof(RelativeTime));
	const char *s = asc_tolower(text, strlen(text));
	bool valid = *s != '\0';

	if (strcmp(s, "now") == 0 || strcmp(s, "now()") == 0)
		return time;
	time->is_absolute = isdigit((unsigned char) *s);
	if (time->is_absolute)
		valid = scan_absolute(s, &time->written);
	while (valid && !time->is_absolute && *s != '\0')
	{
		CHECK_FOR_INTERRUPTS();
		time->steps = lappend(time->steps, scan_step(&s));
		valid = llast(time->steps) != NULL;
	}
	if (!valid)
		ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT), errmsg("\"%s\" is not a valid time", text),
				errhint("Write it as now, -15m, -1d@d, @w1+9h, 2025-01-31 14:30:00 or seconds since 1970."));
	return time;
}

static TimestampTz
take_steps(List *steps, TimestampTz instant, const PplZone *zone)
{
	foreach_ptr(Step, step, steps)
	{
		CHECK_FOR_INTERRUPTS();
		if (!step->snaps)
			instant = ppl_add_interval(zone, instant, &step->length);
		else if (!TIMESTAMP_NOT_FINITE(instant))
			instant =
				ppl_round_down(zone, instant, ppl_period_start(ppl_to_wall(zone, instant), &step->length, step->origin),
							   step->length.time == 0);
	}
	return instant;
}

PG_FUNCTION_INFO_V1(ppl_relative_time);
Datum
ppl_relative_time(PG_FUNCTION_ARGS)
{
	RelativeTime *time = ppl_prepared_arg(fcinfo, 0, prepare_relative_time);
	TimestampTz base = PG_GETARG_TIMESTAMPTZ(1);
	const PplZone *zone = ppl_zone_arg(fcinfo, 2);

	if (time->last_zone != zone->rules || time->last_base != base)
	{
		time->last_result =
			time->is_absolute ? ppl_written_instant(&time->written, zone) : take_steps(time->steps, base, zone);
		time->last_zone = zone->rules;
		time->last_base = base;
	}
	PG_RETURN_TIMESTAMPTZ(time->last_result);
}
