/*
 * time_format.c
 *	  Writing and reading times by a format: MySQL's, strftime's or Java's.
 *
 * A format is compiled to a list of items, and the same items serve both
 * directions.  Names are English.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "nodes/pg_list.h"
#include "parser/scansup.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/datetime.h"

#include "runtime/calendar.h"
#include "runtime/time_text.h"

typedef enum ItemKind
{
	LITERAL,   /* text */
	SHORTHAND, /* for the format in text */
	NO_VALUE,  /* the whole result is null */
	NUMBER,    /* a part, padded with zeros to width */
	SPACED,    /* the same with spaces */
	LAST_TWO,  /* digits of a part */
	FROM_ONE,  /* a part that counts from 0, plus 1 */
	ORDINAL,   /* 1st */
	FRACTION,  /* width digits of the second */
	MERIDIEM,
	MONTH_NAME, /* width letters of it, or all */
	DAY_NAME,
	WEEK_NUMBER, /* width is the mode */
	WEEK_YEAR,
	UNIX_TIME,
	ZONE_NAME,
	OFFSET, /* width fields, with text between */
	OFFSET_MINUTES,
} ItemKind;

typedef struct FormatItem
{
	const char *spelling;
	ItemKind kind;
	int width;
	PplTimePart part;
	const char *text;
} FormatItem;

/* In each table, the first spelling that fits applies. */
static const FormatItem mysql_clock_items[] = {{"%f", FRACTION, 6},
											   {"%H", NUMBER, 2, PPL_PART_HOUR},
											   {"%h", NUMBER, 2, PPL_PART_HOUR_OF_12},
											   {"%I", NUMBER, 2, PPL_PART_HOUR_OF_12},
											   {"%i", NUMBER, 2, PPL_PART_MINUTE},
											   {"%k", NUMBER, 1, PPL_PART_HOUR},
											   {"%l", NUMBER, 1, PPL_PART_HOUR_OF_12},
											   {"%p", MERIDIEM},
											   {"%r", SHORTHAND, .text = "%h:%i:%s %p"},
											   {"%S", NUMBER, 2, PPL_PART_SECOND},
											   {"%s", NUMBER, 2, PPL_PART_SECOND},
											   {"%T", SHORTHAND, .text = "%H:%i:%s"},
											   {"%%", LITERAL, .text = "%"},
											   {"%", LITERAL, .text = ""},
											   {NULL}};

static const FormatItem mysql_date_items[] = {{"%a", DAY_NAME, 3},
											  {"%b", MONTH_NAME, 3},
											  {"%c", NUMBER, 2, PPL_PART_MONTH},
											  {"%D", ORDINAL, 1, PPL_PART_DAY},
											  {"%d", NUMBER, 2, PPL_PART_DAY},
											  {"%e", NUMBER, 1, PPL_PART_DAY},
											  {"%j", NUMBER, 3, PPL_PART_DAY_OF_YEAR},
											  {"%M", MONTH_NAME},
											  {"%m", NUMBER, 2, PPL_PART_MONTH},
											  {"%U", WEEK_NUMBER, 0},
											  {"%u", WEEK_NUMBER, 1},
											  {"%V", WEEK_NUMBER, 2},
											  {"%v", WEEK_NUMBER, 3},
											  {"%W", DAY_NAME},
											  {"%w", FROM_ONE, 1, PPL_PART_DAYS_SINCE_MONDAY},
											  {"%X", WEEK_YEAR, 2},
											  {"%x", WEEK_YEAR, 3},
											  {"%Y", NUMBER, 4, PPL_PART_YEAR},
											  {"%y", LAST_TWO, 2, PPL_PART_YEAR},
											  {NULL}};

/* What time_format() makes of the items of a date. */
static const FormatItem mysql_no_date_items[] = {{"%c", LITERAL, .text = "0"},
												 {"%d", LITERAL, .text = "00"},
												 {"%e", LITERAL, .text = "0"},
												 {"%m", LITERAL, .text = "00"},
												 {"%Y", LITERAL, .text = "0000"},
												 {"%y", LITERAL, .text = "00"},
												 {"%a", NO_VALUE},
												 {"%b", NO_VALUE},
												 {"%D", NO_VALUE},
												 {"%j", NO_VALUE},
												 {"%M", NO_VALUE},
												 {"%U", NO_VALUE},
												 {"%u", NO_VALUE},
												 {"%V", NO_VALUE},
												 {"%v", NO_VALUE},
												 {"%W", NO_VALUE},
												 {"%w", NO_VALUE},
												 {"%X", NO_VALUE},
												 {"%x", NO_VALUE},
												 {NULL}};

/* OpenSearch shortens the names in %A and %B too.  "#" stands for a digit, which is the width. */
static const FormatItem strftime_items[] = {{"%A", DAY_NAME, 3},
											{"%a", DAY_NAME, 3},
											{"%B", MONTH_NAME, 3},
											{"%b", MONTH_NAME, 3},
											{"%C", NUMBER, 2, PPL_PART_CENTURY},
											{"%c", SHORTHAND, .text = "%a %b %d %T %Y"},
											{"%d", NUMBER, 2, PPL_PART_DAY},
											{"%Ez", OFFSET_MINUTES},
											{"%e", SPACED, 2, PPL_PART_DAY},
											{"%F", SHORTHAND, .text = "%Y-%m-%d"},
											{"%f", FRACTION, 6},
											{"%G", NUMBER, 4, PPL_PART_ISO_YEAR},
											{"%g", LAST_TWO, 2, PPL_PART_ISO_YEAR},
											{"%H", NUMBER, 2, PPL_PART_HOUR},
											{"%I", NUMBER, 2, PPL_PART_HOUR_OF_12},
											{"%j", NUMBER, 3, PPL_PART_DAY_OF_YEAR},
											{"%k", SPACED, 2, PPL_PART_HOUR},
											{"%M", NUMBER, 2, PPL_PART_MINUTE},
											{"%m", NUMBER, 2, PPL_PART_MONTH},
											{"%N", FRACTION, 9},
											{"%#N", FRACTION},
											{"%p", MERIDIEM},
											{"%Q", FRACTION, 3},
											{"%#Q", FRACTION},
											{"%S", NUMBER, 2, PPL_PART_SECOND},
											{"%s", UNIX_TIME},
											{"%T", SHORTHAND, .text = "%H:%M:%S"},
											{"%U", NUMBER, 2, PPL_PART_SUNDAYS_PASSED},
											{"%V", NUMBER, 2, PPL_PART_ISO_WEEK},
											{"%w", NUMBER, 1, PPL_PART_DAYS_SINCE_SUNDAY},
											{"%X", SHORTHAND, .text = "%T"},
											{"%x", SHORTHAND, .text = "%m/%d/%Y"},
											{"%Y", NUMBER, 4, PPL_PART_YEAR},
											{"%y", LAST_TWO, 2, PPL_PART_YEAR},
											{"%Z", ZONE_NAME},
											{"%z", OFFSET, 2, .text = ""},
											{"%:z", OFFSET, 2, .text = ":"},
											{"%::z", OFFSET, 3, .text = ":"},
											{"%:::z", OFFSET, 1, .text = ""},
											{"%+", SHORTHAND, .text = "%a %b %d %T %Z %Y"},
											{"%%", LITERAL, .text = "%"},
											{NULL}};

/* OpenSearch hands these letters on to Java, so yyyy-MM-dd works as a format. */
static const FormatItem java_items[] = {{"yyyy", NUMBER, 4, PPL_PART_YEAR},
										{"YYYY", NUMBER, 4, PPL_PART_YEAR},
										{"yy", LAST_TWO, 2, PPL_PART_YEAR},
										{"y", NUMBER, 1, PPL_PART_YEAR},
										{"MMMM", MONTH_NAME},
										{"MMM", MONTH_NAME, 3},
										{"MM", NUMBER, 2, PPL_PART_MONTH},
										{"M", NUMBER, 1, PPL_PART_MONTH},
										{"dd", NUMBER, 2, PPL_PART_DAY},
										{"d", NUMBER, 1, PPL_PART_DAY},
										{"DDD", NUMBER, 3, PPL_PART_DAY_OF_YEAR},
										{"DD", NUMBER, 2, PPL_PART_DAY_OF_YEAR},
										{"D", NUMBER, 1, PPL_PART_DAY_OF_YEAR},
										{"EEEE", DAY_NAME},
										{"EEE", DAY_NAME, 3},
										{"E", DAY_NAME, 3},
										{"HH", NUMBER, 2, PPL_PART_HOUR},
										{"H", NUMBER, 1, PPL_PART_HOUR},
										{"hh", NUMBER, 2, PPL_PART_HOUR_OF_12},
										{"h", NUMBER, 1, PPL_PART_HOUR_OF_12},
										{"mm", NUMBER, 2, PPL_PART_MINUTE},
										{"m", NUMBER, 1, PPL_PART_MINUTE},
										{"ss", NUMBER, 2, PPL_PART_SECOND},
										{"s", NUMBER, 1, PPL_PART_SECOND},
										{"SSSSSS", FRACTION, 6},
										{"SSS", FRACTION, 3},
										{"SS", FRACTION, 2},
										{"S", FRACTION, 1},
										{"a", MERIDIEM},
										{"'", LITERAL, .text = ""},
										{NULL}};

static const char *const month_names[] = {"January", "February",  "March",   "April",    "May",      "June", "July",
										  "August",  "September", "October", "November", "December", NULL};

static bool
spells(const char *s, const char *spelling)
{
	for (; *spelling != '\0'; s++, spelling++)
		if (*spelling == '#' ? *s < '1' || *s > '9' : *s != *spelling)
			return false;
	return true;
}

static const FormatItem *
find_item(const char *s, const FormatItem *table)
{
	while (table != NULL && table->spelling != NULL && !spells(s, table->spelling))
		table++;
	return table != NULL && table->spelling != NULL ? table : NULL;
}

/* What is in neither table stands for itself. */
static List *
compile(const char *s, const FormatItem *table, const FormatItem *also)
{
	List *items = NIL;
	bool quoted = false;

	while (*s != '\0')
	{
		const FormatItem *found = quoted && *s != '\'' ? NULL : find_item(s, table);
		FormatItem *item = palloc(sizeof(FormatItem));

		CHECK_FOR_INTERRUPTS();
		if (found == NULL)
			found = find_item(s, also);
		*item = found ? *found : (FormatItem){" ", LITERAL, .text = pnstrdup(s, 1)};
		quoted ^= found != NULL && *s == '\'';
		if (strchr(item->spelling, '#'))
			item->width = s[1] - '0';
		items = item->kind == SHORTHAND ? list_concat(items, compile(item->text, table, also)) : lappend(items, item);
		s += strlen(item->spelling);
	}
	return items;
}

static void *
compile_date_format(const char *format)
{
	return strchr(format, '%') ? compile(format, mysql_date_items, mysql_clock_items)
							   : compile(format, java_items, NULL);
}

static void *
compile_time_format(const char *format)
{
	return strchr(format, '%') ? compile(format, mysql_no_date_items, mysql_clock_items)
							   : compile(format, java_items, NULL);
}

static void *
compile_strftime(const char *format)
{
	return compile(format, strftime_items, NULL);
}

/* The caller has made room.  Only a width of 2 is padded with anything but zeros. */
static void
append_number(StringInfo out, int64 number, int width, char pad)
{
	char *start = out->data + out->len;

	if (number >= 0 && number < 100 && width == 2)
	{
		start[0] = (char) (number < 10 ? pad : '0' + number / 10);
		start[1] = (char) ('0' + number % 10);
		out->len += 2;
	}
	else if (number >= 0 && number <= PG_INT32_MAX)
		out->len += (int) (pg_ultostr_zeropad(start, (uint32) number, width) - start);
	else
		out->len += pg_lltoa(number, start);
}

static void
append_name(StringInfo out, const char *name, int width)
{
	appendBinaryStringInfo(out, name, width > 0 ? width : (int) strlen(name));
}

static const char *
ordinal_suffix(int64 day)
{
	static const char *const suffixes[] = {"th", "st", "nd", "rd"};

	return suffixes[day / 10 == 1 || day % 10 > 3 ? 0 : day % 10];
}

static void
write_wall_item(StringInfo out, const FormatItem *item, Timestamp wall)
{
	int64 part = item->kind >= NUMBER && item->kind <= FRACTION ? ppl_time_part(wall, item->part) : 0;
	int year, week;

	switch (item->kind)
	{
		case NUMBER:
		case SPACED:
		case FROM_ONE:
			append_number(out, part + (item->kind == FROM_ONE), item->width, item->kind == SPACED ? ' ' : '0');
			break;
		case LAST_TWO:
			append_number(out, ppl_floor_mod(part, 100), 2, '0');
			break;
		case ORDINAL:
			append_number(out, part, 1, '0');
			appendStringInfoString(out, ordinal_suffix(part));
			break;
		case FRACTION:
			append_number(out, part * 1000, 9, '0');
			out->len -= 9 - item->width;
			break;
		case MERIDIEM:
			appendStringInfoString(out, ppl_time_part(wall, PPL_PART_HOUR) < 12 ? "AM" : "PM");
			break;
		case MONTH_NAME:
			append_name(out, month_names[ppl_time_part(wall, PPL_PART_MONTH) - 1], item->width);
			break;
		case DAY_NAME:
			append_name(out, days[ppl_time_part(wall, PPL_PART_DAYS_SINCE_SUNDAY)], item->width);
			break;
		case WEEK_NUMBER:
		case WEEK_YEAR:
			week = ppl_week(wall, item->width, &year);
			append_number(out, item->kind == WEEK_NUMBER ? week : year, 1, '0');
			break;
		default:
			elog(ERROR, "format item %s needs a zone", item->spelling);
	}
}

static void
write_instant_item(StringInfo out, const FormatItem *item, TimestampTz instant, const PplZone *zone)
{
	pg_time_t unix_time = ppl_floor_div(instant, USECS_PER_SEC) - PPL_UNIX_EPOCH / USECS_PER_SEC;
	long offset = ppl_offset_at(zone, instant);
	long rest = labs(offset);

	if (item->kind == UNIX_TIME)
		append_number(out, unix_time, 1, '0');
	else if (item->kind == ZONE_NAME)
		appendStringInfoString(out, pg_localtime(&unix_time, zone->rules)->tm_zone);
	else if (item->kind == OFFSET_MINUTES)
		appendStringInfo(out, "%+ld", offset / SECS_PER_MINUTE);
	else
		for (int i = 0, unit = SECS_PER_HOUR; unit > 0 && (i < item->width || (i == 1 && rest > 0));
			 i++, unit /= SECS_PER_MINUTE)
		{
			appendStringInfo(out, "%s%02ld", i > 0 ? item->text : offset < 0 ? "-" : "+", rest / unit);
			rest %= unit;
		}
}

/* The first argument is an instant if there is a zone, and wall-clock time if not. */
static Datum
write_time(FunctionCallInfo fcinfo, void *(*compiler)(const char *), const PplZone *zone)
{
	Timestamp value = PG_GETARG_TIMESTAMP(0);
	Timestamp wall = zone ? ppl_to_wall(zone, value) : value;
	List *items = ppl_prepared_arg(fcinfo, 1, compiler);
	StringInfoData out;

	if (TIMESTAMP_NOT_FINITE(value))
		PG_RETURN_NULL();
	initStringInfo(&out);
	foreach_ptr(FormatItem, item, items)
	{
		CHECK_FOR_INTERRUPTS();
		if (item->kind == NO_VALUE)
			PG_RETURN_NULL();
		if (out.maxlen - out.len <= MAXINT8LEN)
			enlargeStringInfo(&out, MAXINT8LEN);
		if (item->kind == LITERAL)
			for (const char *c = item->text; *c != '\0'; c++)
				appendStringInfoCharMacro(&out, *c);
		else if (zone != NULL && item->kind >= UNIX_TIME)
			write_instant_item(&out, item, value, zone);
		else
			write_wall_item(&out, item, wall);
	}
	PG_RETURN_TEXT_P(cstring_to_text_with_len(out.data, out.len));
}

PG_FUNCTION_INFO_V1(ppl_write_date_format);
Datum
ppl_write_date_format(PG_FUNCTION_ARGS)
{
	return write_time(fcinfo, compile_date_format, NULL);
}

PG_FUNCTION_INFO_V1(ppl_write_time_format);
Datum
ppl_write_time_format(PG_FUNCTION_ARGS)
{
	return write_time(fcinfo, compile_time_format, NULL);
}

PG_FUNCTION_INFO_V1(ppl_write_strftime);
Datum
ppl_write_strftime(PG_FUNCTION_ARGS)
{
	return write_time(fcinfo, compile_strftime, ppl_zone_arg(fcinfo, 2));
}

/* What has been read of a text. */
typedef struct Reading
{
	const char *s;
	int parts[PPL_PART_ISO_YEAR + 1];
	uint32 given; /* a bit for each part */
	bool has_meridiem;
	bool afternoon;
	bool has_offset;
	int offset;
} Reading;

#define GIVEN(reading, part) (((reading)->given & (1U << (part))) != 0)

static bool
keep(Reading *reading, PplTimePart part, int value)
{
	reading->parts[part] = value;
	reading->given |= 1U << part;
	return true;
}

static bool
read_digits(Reading *reading, int most, int *value)
{
	const char *start = reading->s;

	for (*value = 0; reading->s - start < most && isdigit((unsigned char) *reading->s); reading->s++)
		*value = *value * 10 + *reading->s - '0';
	return reading->s > start;
}

static bool
read_word(Reading *reading, const char *word, size_t length)
{
	if (pg_strncasecmp(reading->s, word, length) != 0)
		return false;
	reading->s += length;
	return true;
}

/* A name in full or its first three letters; "number" counts from 1. */
static bool
read_name(Reading *reading, const char *const *names, int *number)
{
	for (*number = 1; *names != NULL; names++, ++*number)
		if (read_word(reading, *names, strlen(*names)) || read_word(reading, *names, 3))
			return true;
	return false;
}

static bool
read_fraction(Reading *reading)
{
	const char *start = reading->s;
	int microseconds = 0;

	for (int place = USECS_PER_SEC / 10; isdigit((unsigned char) *reading->s); place /= 10)
		microseconds += (*reading->s++ - '0') * place;
	return reading->s > start && keep(reading, PPL_PART_MICROSECOND, microseconds);
}

static bool
read_offset(Reading *reading)
{
	reading->has_offset = true;
	return read_word(reading, "UTC", 3) || read_word(reading, "GMT", 3) || read_word(reading, "Z", 1) ||
		   (reading->s = ppl_scan_offset(reading->s, reading->s + strlen(reading->s), &reading->offset)) != NULL;
}

static bool
read_item(Reading *reading, const FormatItem *item)
{
	int value;

	if (item->kind == SPACED && *reading->s == ' ')
		reading->s++;
	switch (item->kind)
	{
		case LITERAL:
			return read_word(reading, item->text, strlen(item->text));
		case NUMBER:
		case SPACED:
		case FROM_ONE:
			return read_digits(reading, item->part == PPL_PART_YEAR ? 4 : Max(item->width, 2), &value) &&
				   keep(reading, item->part, value);
		case LAST_TWO:
			return read_digits(reading, 2, &value) && keep(reading, item->part, 2000 + value);
		case ORDINAL:
			if (!read_digits(reading, 2, &value))
				return false;
			read_word(reading, ordinal_suffix(value), 2);
			return keep(reading, item->part, value);
		case FRACTION:
			return read_fraction(reading);
		case MERIDIEM:
			reading->has_meridiem = true;
			reading->afternoon = read_word(reading, "PM", 2);
			return reading->afternoon || read_word(reading, "AM", 2);
		case MONTH_NAME:
			return read_name(reading, month_names, &value) && keep(reading, PPL_PART_MONTH, value);
		case DAY_NAME:
			return read_name(reading, days, &value);
		case WEEK_NUMBER:
			return read_digits(reading, 2, &value);
		case WEEK_YEAR:
			return read_digits(reading, 4, &value) && keep(reading, PPL_PART_YEAR, value);
		case ZONE_NAME:
		case OFFSET:
			return read_offset(reading);
		default:
			return false;
	}
}

/* Read the first argument by the format in the second. */
static bool
read_time(FunctionCallInfo fcinfo, void *(*compiler)(const char *), Reading *reading)
{
	List *items = ppl_prepared_arg(fcinfo, 1, compiler);

	*reading = (Reading){text_to_cstring(PG_GETARG_TEXT_PP(0)), .parts = {[PPL_PART_DAY] = 1, [PPL_PART_MONTH] = 1}};
	while (scanner_isspace(*reading->s) && !(items != NIL && ((FormatItem *) linitial(items))->kind == LITERAL &&
											 *((FormatItem *) linitial(items))->text == ' '))
		reading->s++;
	foreach_ptr(FormatItem, item, items)
	{
		CHECK_FOR_INTERRUPTS();
		if (!read_item(reading, item))
			return false;
	}
	if (GIVEN(reading, PPL_PART_HOUR_OF_12))
	{
		int hour = reading->parts[PPL_PART_HOUR_OF_12];

		keep(reading, PPL_PART_HOUR, reading->has_meridiem && hour <= 12 ? hour % 12 + 12 * reading->afternoon : hour);
	}
	return true;
}

static bool
has_date(const Reading *reading)
{
	return GIVEN(reading, PPL_PART_YEAR) &&
		   (GIVEN(reading, PPL_PART_DAY_OF_YEAR) || (GIVEN(reading, PPL_PART_MONTH) && GIVEN(reading, PPL_PART_DAY)));
}

/* With no year, "wall" already holds the day.  False if there is no such time. */
static bool
assemble(const Reading *reading, Timestamp *wall)
{
	const int *parts = reading->parts;
	int year = parts[PPL_PART_YEAR];

	if (GIVEN(reading, PPL_PART_YEAR) && !ppl_make_day(year, parts[PPL_PART_MONTH], parts[PPL_PART_DAY], wall))
		return false;
	if (GIVEN(reading, PPL_PART_YEAR) && GIVEN(reading, PPL_PART_DAY_OF_YEAR) && !GIVEN(reading, PPL_PART_MONTH))
	{
		*wall += (parts[PPL_PART_DAY_OF_YEAR] - parts[PPL_PART_DAY]) * USECS_PER_DAY;
		if (ppl_time_part(*wall, PPL_PART_YEAR) != year)
			return false;
	}
	return ppl_add_clock(parts[PPL_PART_HOUR], parts[PPL_PART_MINUTE], parts[PPL_PART_SECOND], wall);
}

/* Null unless the text holds a whole date or a whole time.  What follows it is ignored, as are fractions of a second.
 */
PG_FUNCTION_INFO_V1(ppl_read_str_to_date);
Datum
ppl_read_str_to_date(PG_FUNCTION_ARGS)
{
	Timestamp wall = date2timestamp_opt_overflow(PG_GETARG_DATEADT(2), NULL);
	Reading reading;

	if (!read_time(fcinfo, compile_date_format, &reading) ||
		!(has_date(&reading) ||
		  (GIVEN(&reading, PPL_PART_HOUR) && GIVEN(&reading, PPL_PART_MINUTE) && GIVEN(&reading, PPL_PART_SECOND))))
		PG_RETURN_NULL();
	if (!assemble(&reading, &wall))
		ereport(ERROR, errcode(ERRCODE_DATETIME_VALUE_OUT_OF_RANGE),
				errmsg("\"%s\" is not a valid timestamp", text_to_cstring(PG_GETARG_TEXT_PP(0))));
	PG_RETURN_TIMESTAMP(wall);
}

/* Null unless all of the text fits the format, and it holds a date. */
PG_FUNCTION_INFO_V1(ppl_read_strptime);
Datum
ppl_read_strptime(PG_FUNCTION_ARGS)
{
	PplWrittenTime written = {0};
	Reading reading;

	if (!read_time(fcinfo, compile_strftime, &reading) || reading.s[strspn(reading.s, " \t\r\n")] != '\0' ||
		!has_date(&reading) || !assemble(&reading, &written.wall))
		PG_RETURN_NULL();
	written.wall += reading.parts[PPL_PART_MICROSECOND];
	written.has_offset = reading.has_offset;
	written.offset = reading.offset;
	PG_RETURN_TIMESTAMPTZ(ppl_written_instant(&written, ppl_zone_arg(fcinfo, 2)));
}
