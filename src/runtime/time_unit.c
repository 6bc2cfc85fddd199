/*
 * time_unit.c
 *	  The units of spans, intervals and relative times.
 */
#include "postgres.h"

#include "common/int.h"
#include "utils/datetime.h"

#include "runtime/time_unit.h"
#include "runtime/zone.h"

static const struct
{
	const char *spellings; /* between spaces */
	Interval length;
} units[] = {
	{" us microsecond microseconds ", {.time = 1}},
	{" ms millisecond milliseconds ", {.time = 1000}},
	{" cs ", {.time = 10000}},
	{" ds ", {.time = 100000}},
	{" s sec secs second seconds ", {.time = USECS_PER_SEC}},
	{" m min mins minute minutes ", {.time = USECS_PER_MINUTE}},
	{" h hr hrs hour hours ", {.time = USECS_PER_HOUR}},
	{" d day days ", {.day = 1}},
	{" w wk wks week weeks ", {.day = 7}},
	{" M mon month months ", {.month = 1}},
	{" q qtr qtrs quarter quarters ", {.month = 3}},
	{" y yr yrs year years ", {.month = MONTHS_PER_YEAR}},
};

const Interval *
ppl_find_time_unit(const char *spelling)
{
	char *word = psprintf(" %s ", spelling);

	for (char *c = word; *c != '\0' && strcmp(spelling, "M") != 0; c++)
		*c = (char) pg_ascii_tolower(*c);
	for (int i = 0; i < lengthof(units) && !strchr(spelling, ' '); i++)
		if (strstr(units[i].spellings, word))
			return &units[i].length;
	return NULL;
}

const Interval *
ppl_time_unit(const char *spelling)
{
	const Interval *unit = ppl_find_time_unit(spelling);

	if (unit == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("unknown time unit \"%s\"", spelling));
	return unit;
}

Interval
ppl_units(const Interval *unit, int64 count)
{
	Interval total;

	if ((unit->time == 0 && count != (int32) count) || pg_mul_s64_overflow(unit->time, count, &total.time) ||
		pg_mul_s32_overflow(unit->day, (int32) count, &total.day) ||
		pg_mul_s32_overflow(unit->month, (int32) count, &total.month))
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE), errmsg("interval out of range"));
	return total;
}

int64
ppl_month_number(Timestamp wall)
{
	int year, month, day;

	j2date((int) ppl_floor_div(wall, USECS_PER_DAY) + POSTGRES_EPOCH_JDATE, &year, &month, &day);
	return (int64) year * MONTHS_PER_YEAR + month - 1;
}

/* Periods of months start on the first of a month.  Both times are finite. */
Timestamp
ppl_period_start(Timestamp wall, const Interval *width, Timestamp origin)
{
	int64 length;

	if (width->month > 0 && width->day == 0 && width->time == 0)
	{
		int64 number = ppl_month_number(wall);
		int year, month;

		number -= ppl_floor_mod(number - ppl_month_number(origin), width->month);
		year = (int) ppl_floor_div(number, MONTHS_PER_YEAR);
		month = (int) ppl_floor_mod(number, MONTHS_PER_YEAR) + 1;
		if (year <= JULIAN_MINYEAR)
			ppl_timestamp_out_of_range();
		return (date2j(year, month, 1) - POSTGRES_EPOCH_JDATE) * USECS_PER_DAY;
	}
	if (width->month != 0 || pg_mul_s64_overflow(width->day, USECS_PER_DAY, &length) ||
		pg_add_s64_overflow(length, width->time, &length) || length <= 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a span must be a number of months or a fixed length, and greater than zero"));
	return ppl_shift(wall, -ppl_floor_mod(ppl_floor_mod(wall, length) - ppl_floor_mod(origin, length), length));
}
