/*
 * zone.c
 *	  Between instants and wall-clock time.
 *
 * PostgreSQL's timezone() looks the zone up for each row, and reads its name
 * through timezone_abbreviations.  These do neither.
 */
#include "postgres.h"

#include "common/int.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "runtime/zone.h"

#define MAX_OFFSET (18 * SECS_PER_HOUR)

typedef struct PreparedArg
{
	MemoryContext context;
	char *text;
	size_t length;
	void *value;
} PreparedArg;

void *
ppl_prepared_arg(FunctionCallInfo fcinfo, int n, void *(*prepare)(const char *text))
{
	FmgrInfo *flinfo = fcinfo->flinfo;
	text *given = PG_GETARG_TEXT_PP(n);
	size_t length = VARSIZE_ANY_EXHDR(given);
	PreparedArg *arg;
	MemoryContext caller;
	char *copy;

	if (flinfo->fn_extra == NULL)
		flinfo->fn_extra = MemoryContextAllocZero(flinfo->fn_mcxt, PG_NARGS() * sizeof(PreparedArg));
	arg = (PreparedArg *) flinfo->fn_extra + n;
	if (arg->text != NULL && arg->length == length && memcmp(arg->text, VARDATA_ANY(given), length) == 0)
		return arg->value;

	if (arg->context == NULL)
		arg->context = AllocSetContextCreate(flinfo->fn_mcxt, "PPL prepared argument", ALLOCSET_SMALL_SIZES);
	arg->text = NULL;
	MemoryContextReset(arg->context);
	caller = MemoryContextSwitchTo(arg->context);
	copy = text_to_cstring(given);
	*arg = (PreparedArg){arg->context, copy, length, prepare(copy)};
	MemoryContextSwitchTo(caller);
	return arg->value;
}

PplZone *
ppl_make_zone(pg_tz *rules)
{
	PplZone *zone = palloc0(sizeof(PplZone));

	zone->rules = rules;
	zone->is_fixed = pg_get_timezone_offset(rules, &zone->offset);
	return zone;
}

static void *
prepare_zone(const char *name)
{
	pg_tz *rules = pg_tzset(name);

	if (rules == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("time zone \"%s\" not recognized", name));
	return ppl_make_zone(rules);
}

const PplZone *
ppl_zone_arg(FunctionCallInfo fcinfo, int n)
{
	return ppl_prepared_arg(fcinfo, n, prepare_zone);
}

/* ("+" | "-") h[h] [[":"] mm [[":"] ss]]; returns where it ends, or NULL */
const char *
ppl_scan_offset(const char *s, const char *end, int *seconds)
{
	int sign = s < end && *s == '-' ? -1 : 1;
	int total;

	if (end - s < 2 || (*s != '+' && *s != '-') || !isdigit((unsigned char) s[1]))
		return NULL;
	total = s[1] - '0';
	s += 2;
	if (s < end && isdigit((unsigned char) *s))
		total = total * 10 + *s++ - '0';
	total *= SECS_PER_HOUR;
	for (int unit = SECS_PER_MINUTE; unit > 0; unit /= SECS_PER_MINUTE)
	{
		const char *digits = s + (s < end && *s == ':');

		if (end - digits < 2 || digits[0] < '0' || digits[0] > '5' || !isdigit((unsigned char) digits[1]))
			break;
		total += ((digits[0] - '0') * 10 + digits[1] - '0') * unit;
		s = digits + 2;
	}
	*seconds = sign * total;
	return total <= MAX_OFFSET ? s : NULL;
}

/* A zone as users name it, or NULL.  In +02:00 and UTC+2 plus is east, whereas PostgreSQL would read it as west. */
pg_tz *
ppl_find_zone(const char *name)
{
	const char *end = name + strlen(name);
	const char *offset = name + (pg_strncasecmp(name, "UTC", 3) == 0 || pg_strncasecmp(name, "GMT", 3) == 0 ? 3 : 0);
	int seconds;

	if (*offset == '+' || *offset == '-')
		return ppl_scan_offset(offset, end, &seconds) == end ? pg_tzset_offset(-seconds) : NULL;
	if (!isalpha((unsigned char) *name))
		return NULL;
	return pg_tzset(pg_strcasecmp(name, "Z") == 0 ? "UTC" : name);
}

void
ppl_timestamp_out_of_range(void)
{
	ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE), errmsg("timestamp out of range"));
}

/* Infinity stays as it is. */
Timestamp
ppl_shift(Timestamp value, int64 microseconds)
{
	if (!TIMESTAMP_NOT_FINITE(value) &&
		(pg_add_s64_overflow(value, microseconds, &value) || !IS_VALID_TIMESTAMP(value)))
		ppl_timestamp_out_of_range();
	return value;
}

/* The offsets on either side of a change of the clocks. */
typedef struct Transition
{
	TimestampTz at; /* DT_NOEND if there is none to come */
	long before;
	long after;
} Transition;

static Transition
next_transition(const PplZone *zone, TimestampTz instant)
{
	const int64 epoch = PPL_UNIX_EPOCH / USECS_PER_SEC;
	pg_time_t from = ppl_floor_div(instant, USECS_PER_SEC) - epoch;
	Transition next = {DT_NOEND};
	pg_time_t at;
	int is_dst;

	if (pg_next_dst_boundary(&from, &next.before, &is_dst, &at, &next.after, &is_dst, zone->rules) > 0 &&
		at + epoch < END_TIMESTAMP / USECS_PER_SEC)
		next.at = (at + epoch) * USECS_PER_SEC;
	return next;
}

/* In seconds east. */
long
ppl_offset_at(const PplZone *zone, TimestampTz instant)
{
	return zone->is_fixed ? zone->offset : next_transition(zone, instant).before;
}

Timestamp
ppl_to_wall(const PplZone *zone, TimestampTz instant)
{
	return ppl_shift(instant, ppl_offset_at(zone, instant) * USECS_PER_SEC);
}

/* As in Java, a time that comes twice is the first, and one that is skipped moves on by the length of the gap. */
TimestampTz
ppl_to_instant(const PplZone *zone, Timestamp wall)
{
	Transition next;

	if (zone->is_fixed || TIMESTAMP_NOT_FINITE(wall))
		return ppl_shift(wall, -zone->offset * USECS_PER_SEC);
	next = next_transition(zone, wall - USECS_PER_DAY);
	if (wall - Max(next.before, next.after) * USECS_PER_SEC >= next.at)
		return ppl_shift(wall, -next.after * USECS_PER_SEC);
	return ppl_shift(wall, -next.before * USECS_PER_SEC);
}

/*
 * When the period that holds "instant" began, given that it began at "wall" on
 * the clock.  A repeated hour is a period of its own, but starts no new day.
 */
TimestampTz
ppl_round_down(const PplZone *zone, TimestampTz instant, Timestamp wall, bool whole_days)
{
	long offset = ppl_offset_at(zone, instant);
	TimestampTz start = ppl_shift(wall, -offset * USECS_PER_SEC);

	if (zone->is_fixed || (!whole_days && ppl_offset_at(zone, start) == offset))
		return start;
	start = ppl_to_instant(zone, wall);
	return ppl_to_wall(zone, start) == wall ? start : next_transition(zone, wall - USECS_PER_DAY).at;
}

/* Months and days are counted on the calendar, the rest in elapsed time. */
TimestampTz
ppl_add_interval(const PplZone *zone, TimestampTz instant, const Interval *interval)
{
	Timestamp wall;

	if (interval->month == 0 && interval->day == 0)
		return ppl_shift(instant, interval->time);
	wall = DatumGetTimestamp(DirectFunctionCall2(timestamp_pl_interval, TimestampGetDatum(ppl_to_wall(zone, instant)),
												 PointerGetDatum((&(Interval){0, interval->day, interval->month}))));
	return ppl_shift(ppl_to_instant(zone, wall), interval->time);
}

PG_FUNCTION_INFO_V1(ppl_session_zone);
Datum
ppl_session_zone(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(cstring_to_text(pg_get_timezone_name(session_timezone)));
}

PG_FUNCTION_INFO_V1(ppl_instant_to_wall);
Datum
ppl_instant_to_wall(PG_FUNCTION_ARGS)
{
	PG_RETURN_TIMESTAMP(ppl_to_wall(ppl_zone_arg(fcinfo, 1), PG_GETARG_TIMESTAMPTZ(0)));
}

PG_FUNCTION_INFO_V1(ppl_wall_to_instant);
Datum
ppl_wall_to_instant(PG_FUNCTION_ARGS)
{
	PG_RETURN_TIMESTAMPTZ(ppl_to_instant(ppl_zone_arg(fcinfo, 1), PG_GETARG_TIMESTAMP(0)));
}

PG_FUNCTION_INFO_V1(ppl_date_add);
Datum
ppl_date_add(PG_FUNCTION_ARGS)
{
	PG_RETURN_TIMESTAMPTZ(ppl_add_interval(ppl_zone_arg(fcinfo, 2), PG_GETARG_TIMESTAMPTZ(0), PG_GETARG_INTERVAL_P(1)));
}
