/*
 * calendar.c
 *	  The numbered parts of a wall-clock time, and distances between times.
 */
#include "postgres.h"

#include <math.h>

#include "common/int.h"
#include "utils/date.h"
#include "utils/datetime.h"
#include "utils/timestamp.h"

#include "runtime/calendar.h"
#include "runtime/time_text.h"
#include "runtime/time_unit.h"

#define WEEK_DAYS 7

/* MySQL's Unix times end with 18 January 3001. */
#define END_OF_UNIX_TIME 32536771200.0

static int
julian_day(Timestamp wall)
{
	return (int) ppl_floor_div(wall, USECS_PER_DAY) + POSTGRES_EPOCH_JDATE;
}

static int64
date_part(int julian, PplTimePart part)
{
	int year, month, day;

	j2date(julian, &year, &month, &day);
	switch (part)
	{
		case PPL_PART_DAY:
			return day;
		case PPL_PART_MONTH:
			return month;
		case PPL_PART_QUARTER:
			return (month + 2) / 3;
		case PPL_PART_CENTURY:
			return year / 100;
		case PPL_PART_DAY_OF_YEAR:
			return julian - date2j(year, 1, 1) + 1;
		case PPL_PART_SUNDAYS_PASSED:
			return (julian - date2j(year, 1, 1) + j2day(date2j(year, 1, 1))) / WEEK_DAYS;
		case PPL_PART_ISO_WEEK:
			return date2isoweek(year, month, day);
		case PPL_PART_ISO_YEAR:
			return date2isoyear(year, month, day);
		default:
			return year;
	}
}

int64
ppl_time_part(Timestamp wall, PplTimePart part)
{
	int64 clock = ppl_floor_mod(wall, USECS_PER_DAY);

	switch (part)
	{
		case PPL_PART_MICROSECOND:
			return clock % USECS_PER_SEC;
		case PPL_PART_MILLISECOND:
			return clock % USECS_PER_SEC / 1000;
		case PPL_PART_SECOND:
			return clock / USECS_PER_SEC % SECS_PER_MINUTE;
		case PPL_PART_MINUTE:
			return clock / USECS_PER_MINUTE % MINS_PER_HOUR;
		case PPL_PART_HOUR:
			return clock / USECS_PER_HOUR;
		case PPL_PART_HOUR_OF_12:
			return (clock / USECS_PER_HOUR + 11) % 12 + 1;
		case PPL_PART_MINUTE_OF_DAY:
			return clock / USECS_PER_MINUTE;
		case PPL_PART_SECOND_OF_DAY:
			return clock / USECS_PER_SEC;
		case PPL_PART_SECOND_OF_ERA:
			return (int64) (julian_day(wall) - date2j(0, 1, 1)) * SECS_PER_DAY + clock / USECS_PER_SEC;
		case PPL_PART_DAYS_SINCE_SUNDAY:
			return j2day(julian_day(wall));
		case PPL_PART_DAYS_SINCE_MONDAY:
			return j2day(julian_day(wall) - 1);
		default:
			return date_part(julian_day(wall), part);
	}
}

/* A part, or a run of them written side by side as one number. */
typedef struct NamedPart
{
	const char *name;
	PplTimePart part;
	int smaller; /* how many of the parts below it follow */
} NamedPart;

static const NamedPart named_parts[] = {
	{"microsecond", PPL_PART_MICROSECOND},
	{"millisecond", PPL_PART_MILLISECOND},
	{"second", PPL_PART_SECOND},
	{"minute", PPL_PART_MINUTE},
	{"hour", PPL_PART_HOUR},
	{"day", PPL_PART_DAY},
	{"week", PPL_PART_ISO_WEEK},
	{"month", PPL_PART_MONTH},
	{"quarter", PPL_PART_QUARTER},
	{"year", PPL_PART_YEAR},
	{"second_microsecond", PPL_PART_SECOND, 1},
	{"minute_second", PPL_PART_MINUTE, 1},
	{"minute_microsecond", PPL_PART_MINUTE, 2},
	{"hour_minute", PPL_PART_HOUR, 1},
	{"hour_second", PPL_PART_HOUR, 2},
	{"hour_microsecond", PPL_PART_HOUR, 3},
	{"day_hour", PPL_PART_DAY, 1},
	{"day_minute", PPL_PART_DAY, 2},
	{"day_second", PPL_PART_DAY, 3},
	{"day_microsecond", PPL_PART_DAY, 4},
	{"year_month", PPL_PART_YEAR, 1},
	{"minute_of_day", PPL_PART_MINUTE_OF_DAY},
	{"second_of_day", PPL_PART_SECOND_OF_DAY},
	{"second_of_era", PPL_PART_SECOND_OF_ERA},
	{"day_of_year", PPL_PART_DAY_OF_YEAR},
	{"days_since_sunday", PPL_PART_DAYS_SINCE_SUNDAY},
	{"days_since_monday", PPL_PART_DAYS_SINCE_MONDAY},
};

static void *
find_part(const char *name)
{
	for (int i = 0; i < lengthof(named_parts); i++)
		if (strcmp(named_parts[i].name, name) == 0)
			return unconstify(NamedPart *, &named_parts[i]);
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("a time has no part \"%s\"", name));
}

PG_FUNCTION_INFO_V1(ppl_extract);
Datum
ppl_extract(PG_FUNCTION_ARGS)
{
	const NamedPart *named = ppl_prepared_arg(fcinfo, 0, find_part);
	Timestamp wall = PG_GETARG_TIMESTAMP(1);
	int64 number = 0;

	if (TIMESTAMP_NOT_FINITE(wall))
		PG_RETURN_NULL();
	for (int i = 0; i <= named->smaller; i++)
	{
		PplTimePart part = named->part - i;

		number = number * (part == PPL_PART_MICROSECOND ? USECS_PER_SEC : 100) + ppl_time_part(wall, part);
	}
	PG_RETURN_INT64(number);
}

/* Odd modes start the week on Monday.  Week 1 is the first with enough days in the year; MySQL asks for 4, not 5. */
static int
first_week_start(int year, int mode)
{
	static const int days_needed[] = {7, 5, 7, 5, 4, 7, 4, 7};
	int new_year = date2j(year, 1, 1);
	int days_before = j2day(new_year - mode % 2);

	return new_year - days_before + (WEEK_DAYS - days_before >= days_needed[mode] ? 0 : WEEK_DAYS);
}

int
ppl_week(Timestamp wall, int mode, int *year)
{
	int julian = julian_day(wall);

	if (mode < 0 || mode > 7)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("week mode %d is not from 0 to 7", mode));
	*year = (int) date_part(julian, PPL_PART_YEAR);
	if (julian >= first_week_start(*year + 1, mode))
		++*year;
	else if (julian < first_week_start(*year, mode))
	{
		/* Modes 2, 3, 6 and 7 have no week 0. */
		if ((mode & 2) == 0)
			return 0;
		--*year;
	}
	return (julian - first_week_start(*year, mode)) / WEEK_DAYS + 1;
}

PG_FUNCTION_INFO_V1(ppl_week_of_year);
Datum
ppl_week_of_year(PG_FUNCTION_ARGS)
{
	int year;

	if (TIMESTAMP_NOT_FINITE(PG_GETARG_TIMESTAMP(0)))
		PG_RETURN_NULL();
	PG_RETURN_INT32(ppl_week(PG_GETARG_TIMESTAMP(0), PG_GETARG_INT32(1), &year));
}

PG_FUNCTION_INFO_V1(ppl_yearweek);
Datum
ppl_yearweek(PG_FUNCTION_ARGS)
{
	Timestamp wall = PG_GETARG_TIMESTAMP(0);
	int mode = PG_GETARG_INT32(1);
	int year, week;

	if (TIMESTAMP_NOT_FINITE(wall))
		PG_RETURN_NULL();
	week = ppl_week(wall, mode, &year);
	if (week == 0)
		week = ppl_week(wall, mode <= 4 ? 2 : 7, &year);
	PG_RETURN_INT32(year * 100 + week);
}

static int64
time_into_month(Timestamp wall)
{
	return ppl_time_part(wall, PPL_PART_DAY) * USECS_PER_DAY + ppl_floor_mod(wall, USECS_PER_DAY);
}

static int64
whole_months(Timestamp from, Timestamp to)
{
	if (from > to)
		return -whole_months(to, from);
	return ppl_month_number(to) - ppl_month_number(from) - (time_into_month(to) < time_into_month(from));
}

static void *
find_unit(const char *name)
{
	return unconstify(Interval *, ppl_time_unit(name));
}

/* Whole units, rounded towards zero. */
PG_FUNCTION_INFO_V1(ppl_timestampdiff);
Datum
ppl_timestampdiff(PG_FUNCTION_ARGS)
{
	const Interval *unit = ppl_prepared_arg(fcinfo, 0, find_unit);
	Timestamp from = PG_GETARG_TIMESTAMP(1);
	Timestamp to = PG_GETARG_TIMESTAMP(2);
	int64 elapsed;

	if (TIMESTAMP_NOT_FINITE(from) || TIMESTAMP_NOT_FINITE(to))
		PG_RETURN_NULL();
	if (unit->month != 0)
		PG_RETURN_INT64(whole_months(from, to) / unit->month);
	if (pg_sub_s64_overflow(to, from, &elapsed))
		ppl_timestamp_out_of_range();
	PG_RETURN_INT64(elapsed / (unit->day * USECS_PER_DAY + unit->time));
}

/* A number that reads [YY]YYMMDD[hhmmss], or null.  Two-digit years are from 1970 to 2069. */
PG_FUNCTION_INFO_V1(ppl_unpack_time);
Datum
ppl_unpack_time(PG_FUNCTION_ARGS)
{
	double packed = PG_GETARG_FLOAT8(0);
	int64 date;
	int clock = 0;
	int year;
	Timestamp wall;

	if (!(packed >= 0 && packed < 1e14))
		PG_RETURN_NULL();
	date = (int64) packed;
	if (packed >= 1e11)
	{
		clock = (int) (date % 1000000);
		date /= 1000000;
	}
	year = (int) (date / 10000);
	if (year < 100)
		year += year < 70 ? 2000 : 1900;
	if (year < 1000 || !ppl_make_day(year, (int) (date / 100 % 100), (int) (date % 100), &wall) ||
		!ppl_add_clock(clock / 10000, clock / 100 % 100, clock % 100, &wall))
		PG_RETURN_NULL();
	PG_RETURN_TIMESTAMP(wall + (packed >= 1e11 ? (int64) rint(fmod(packed, 1) * USECS_PER_SEC) : 0));
}

/* The arguments are rounded.  Year 0 is 2000. */
PG_FUNCTION_INFO_V1(ppl_makedate);
Datum
ppl_makedate(PG_FUNCTION_ARGS)
{
	double year = floor(PG_GETARG_FLOAT8(0) + 0.5);
	double day = floor(PG_GETARG_FLOAT8(1) + 0.5);

	if (!(year >= 0 && day >= 1))
		PG_RETURN_NULL();
	if (year + day / 365 >= JULIAN_MAXYEAR - 1)
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("day %g of year %g is out of range", day, year));
	PG_RETURN_DATEADT(date2j(year == 0 ? 2000 : (int) year, 1, 1) - POSTGRES_EPOCH_JDATE + (int) day - 1);
}

/* The hour and minute are rounded. */
PG_FUNCTION_INFO_V1(ppl_maketime);
Datum
ppl_maketime(PG_FUNCTION_ARGS)
{
	double hour = floor(PG_GETARG_FLOAT8(0) + 0.5);
	double minute = floor(PG_GETARG_FLOAT8(1) + 0.5);
	double second = PG_GETARG_FLOAT8(2);

	if (!(hour >= 0 && minute >= 0 && second >= 0))
		PG_RETURN_NULL();
	if (hour >= HOURS_PER_DAY || minute >= MINS_PER_HOUR || second >= SECS_PER_MINUTE)
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("%02g:%02g:%02g is not a valid time", hour, minute, second));
	PG_RETURN_TIMEADT((int) hour * USECS_PER_HOUR + (int) minute * USECS_PER_MINUTE +
					  (int64) rint(second * USECS_PER_SEC));
}

/* As in MySQL, a time outside the range of Unix times is 0. */
PG_FUNCTION_INFO_V1(ppl_unix_timestamp);
Datum
ppl_unix_timestamp(PG_FUNCTION_ARGS)
{
	double seconds = ((double) PG_GETARG_TIMESTAMPTZ(0) - (double) PPL_UNIX_EPOCH) / USECS_PER_SEC;

	PG_RETURN_FLOAT8(seconds >= 0 && seconds < END_OF_UNIX_TIME ? seconds : 0);
}
