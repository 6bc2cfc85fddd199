/*
 * time_text.c
 *	  Dates and times as ISO 8601 text, whatever DateStyle says.
 *
 * PostgreSQL's input functions guess at the order of fields and take words such
 * as "now", so text is read here instead.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/datetime.h"

#include "runtime/slice.h"
#include "runtime/time_text.h"

static bool
skip_one_of(PplSlice *c, const char *choices)
{
	for (; c->start < c->end && *choices != '\0'; choices++)
		if (*c->start == *choices)
		{
			c->start++;
			return true;
		}
	return false;
}

static bool
scan_digits(PplSlice *c, int count, int *value)
{
	for (*value = 0; count > 0 && ppl_at_digit(*c); count--)
		*value = *value * 10 + *c->start++ - '0';
	return count == 0;
}

bool
ppl_make_day(int year, int month, int day, Timestamp *midnight)
{
	if (year < 0 || year > 9999 || month < 1 || month > MONTHS_PER_YEAR || day < 1 ||
		day > day_tab[isleap(year)][month - 1])
		return false;
	*midnight = (date2j(year, month, day) - POSTGRES_EPOCH_JDATE) * USECS_PER_DAY;
	return true;
}

bool
ppl_add_clock(int hour, int minute, int second, Timestamp *wall)
{
	*wall = ppl_shift(*wall, hour * USECS_PER_HOUR + minute * USECS_PER_MINUTE + second * USECS_PER_SEC);
	return hour < HOURS_PER_DAY && minute < MINS_PER_HOUR && second < SECS_PER_MINUTE;
}

/* yyyy "-" MM "-" dd */
static bool
scan_date(PplSlice *c, Timestamp *wall)
{
	int year, month, day;

	return scan_digits(c, 4, &year) && skip_one_of(c, "-") && scan_digits(c, 2, &month) && skip_one_of(c, "-") &&
		   scan_digits(c, 2, &day) && ppl_make_day(year, month, day, wall);
}

/* HH ":" mm [":" ss [("." | ",") digits]]; digits past the microsecond are dropped */
static bool
scan_clock(PplSlice *c, Timestamp *wall)
{
	int hour, minute, second = 0;

	if (!scan_digits(c, 2, &hour) || !skip_one_of(c, ":") || !scan_digits(c, 2, &minute))
		return false;
	if (skip_one_of(c, ":"))
	{
		if (!scan_digits(c, 2, &second))
			return false;
		if (skip_one_of(c, ".,"))
			for (int place = USECS_PER_SEC / 10; ppl_at_digit(*c); place /= 10)
				*wall += (*c->start++ - '0') * place;
	}
	return ppl_add_clock(hour, minute, second, wall);
}

/* [" "] ("Z" | "UTC" | "GMT" | offset) ["[" zone "]"], up to the end; Java adds the zone, but the offset decides */
static bool
scan_zone(PplSlice *c, int *offset)
{
	skip_one_of(c, " ");
	if (c->end - c->start == 3 && (pg_strncasecmp(c->start, "UTC", 3) == 0 || pg_strncasecmp(c->start, "GMT", 3) == 0))
		return true;
	if (!skip_one_of(c, "Zz") && (c->start = ppl_scan_offset(c->start, c->end, offset)) == NULL)
		return false;
	return c->start == c->end || (*c->start == '[' && c->end[-1] == ']');
}

/* date | [date ("T" | " ")] clock [zone] */
bool
ppl_scan_time(const char *s, size_t length, PplWrittenTime *written)
{
	PplSlice c = {s, s + length};

	while (c.start < c.end && scanner_isspace(*c.start))
		c.start++;
	while (c.start < c.end && scanner_isspace(c.end[-1]))
		c.end--;
	*written = (PplWrittenTime){.has_date = c.end - c.start > 4 && c.start[4] == '-'};
	if (written->has_date)
	{
		if (!scan_date(&c, &written->wall))
			return false;
		if (!skip_one_of(&c, "Tt "))
			return c.start == c.end;
	}
	if (!scan_clock(&c, &written->wall))
		return false;
	written->has_time = true;
	written->has_offset = c.start < c.end;
	return !written->has_offset || scan_zone(&c, &written->offset);
}

TimestampTz
ppl_written_instant(const PplWrittenTime *written, const PplZone *zone)
{
	return written->has_offset ? written->wall - written->offset * USECS_PER_SEC : ppl_to_instant(zone, written->wall);
}

Timestamp
ppl_written_wall(const PplWrittenTime *written, const PplZone *zone)
{
	return written->has_offset ? ppl_to_wall(zone, ppl_written_instant(written, zone)) : written->wall;
}

pg_noreturn static void
refuse_text(const text *input, const char *type, const char *forms)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_DATETIME_FORMAT),
			errmsg("\"%s\" is not a valid %s", text_to_cstring(input), type), errhint("Write it as %s.", forms));
}

static PplWrittenTime
read_dated(const text *input, const char *type)
{
	PplWrittenTime written;

	if (!ppl_scan_time(VARDATA_ANY(input), VARSIZE_ANY_EXHDR(input), &written) || !written.has_date)
		refuse_text(input, type, "2025-01-31, 2025-01-31 14:30:00 or 2025-01-31T14:30:00+01:00");
	return written;
}

PG_FUNCTION_INFO_V1(ppl_text_to_instant);
Datum
ppl_text_to_instant(PG_FUNCTION_ARGS)
{
	PplWrittenTime written = read_dated(PG_GETARG_TEXT_PP(0), "timestamp");

	PG_RETURN_TIMESTAMPTZ(ppl_written_instant(&written, ppl_zone_arg(fcinfo, 1)));
}

PG_FUNCTION_INFO_V1(ppl_text_to_wall);
Datum
ppl_text_to_wall(PG_FUNCTION_ARGS)
{
	PplWrittenTime written = read_dated(PG_GETARG_TEXT_PP(0), "timestamp");

	PG_RETURN_TIMESTAMP(ppl_written_wall(&written, ppl_zone_arg(fcinfo, 1)));
}

PG_FUNCTION_INFO_V1(ppl_text_to_date);
Datum
ppl_text_to_date(PG_FUNCTION_ARGS)
{
	PplWrittenTime written = read_dated(PG_GETARG_TEXT_PP(0), "date");

	PG_RETURN_DATEADT(ppl_floor_div(ppl_written_wall(&written, ppl_zone_arg(fcinfo, 1)), USECS_PER_DAY));
}

PG_FUNCTION_INFO_V1(ppl_text_to_time);
Datum
ppl_text_to_time(PG_FUNCTION_ARGS)
{
	text *input = PG_GETARG_TEXT_PP(0);
	PplWrittenTime written;

	if (!ppl_scan_time(VARDATA_ANY(input), VARSIZE_ANY_EXHDR(input), &written) ||
		!(written.has_time || PG_GETARG_BOOL(2)))
		refuse_text(input, "time", "14:30, 14:30:00.5 or 2025-01-31 14:30:00");
	PG_RETURN_TIMEADT(ppl_floor_mod(ppl_written_wall(&written, ppl_zone_arg(fcinfo, 1)), USECS_PER_DAY));
}

PG_FUNCTION_INFO_V1(ppl_wall_to_text);
Datum
ppl_wall_to_text(PG_FUNCTION_ARGS)
{
	Timestamp wall = PG_GETARG_TIMESTAMP(0);
	char buffer[MAXDATELEN + 1];
	struct pg_tm tm;
	fsec_t fraction;

	if (TIMESTAMP_NOT_FINITE(wall))
		EncodeSpecialTimestamp(wall, buffer);
	else if (timestamp2tm(wall, NULL, &tm, &fraction, NULL, NULL) == 0)
		EncodeDateTime(&tm, fraction, false, 0, NULL, USE_ISO_DATES, buffer);
	else
		ppl_timestamp_out_of_range();
	PG_RETURN_TEXT_P(cstring_to_text(buffer));
}

PG_FUNCTION_INFO_V1(ppl_date_to_text);
Datum
ppl_date_to_text(PG_FUNCTION_ARGS)
{
	DateADT date = PG_GETARG_DATEADT(0);
	char buffer[MAXDATELEN + 1];
	struct pg_tm tm;

	if (DATE_NOT_FINITE(date))
		EncodeSpecialDate(date, buffer);
	else
	{
		j2date(date + POSTGRES_EPOCH_JDATE, &tm.tm_year, &tm.tm_mon, &tm.tm_mday);
		EncodeDateOnly(&tm, USE_ISO_DATES, buffer);
	}
	PG_RETURN_TEXT_P(cstring_to_text(buffer));
}

PG_FUNCTION_INFO_V1(ppl_interval_to_text);
Datum
ppl_interval_to_text(PG_FUNCTION_ARGS)
{
	char buffer[MAXDATELEN + 1];
	struct pg_itm parts;

	interval2itm(*PG_GETARG_INTERVAL_P(0), &parts);
	EncodeInterval(&parts, INTSTYLE_POSTGRES, buffer);
	PG_RETURN_TEXT_P(cstring_to_text(buffer));
}
