/*
 * datetime.c
 *	  Functions of dates and times.
 *
 * The calendar and the clock are those of ppl.timezone.  A time of day that is
 * asked for its date is on today's.
 */
#include "postgres.h"

#include "emit/emit.h"
#include "functions/datetime.h"
#include "plan/temporal.h"
#include "runtime/time_text.h"
#include "runtime/time_unit.h"

static PplExpr *
date_of(PplExpr *value)
{
	return ppl_cast(value, ppl_type(PPL_DATE));
}

/* A string may be a bare date here, which is at midnight. */
static PplExpr *
time_of(PplExpr *value)
{
	if (value->type.kind != PPL_STRING)
		return ppl_cast(value, ppl_type(PPL_TIME));
	return ppl_fold(
		ppl_sql(ppl_type(PPL_TIME), "ppl.to_time($1, $2, true)", ppl_cast(value, ppl_type(PPL_STRING)), ppl_zone()));
}

/* A wall-clock timestamp of which only the time of day matters. */
static PplExpr *
clock_of(PplExpr *value)
{
	if (value->type.kind == PPL_STRING || value->type.kind == PPL_TIME)
		return ppl_sql(PPL_WALL_CLOCK, "make_date(1970, 1, 1) + $1", time_of(value));
	return ppl_wall_clock(value);
}

static PplExpr *
in_utc(PplExpr *instant)
{
	return ppl_sql(PPL_WALL_CLOCK, "ppl.wall_clock($1, 'UTC')", instant);
}

/* The row's template, over its arguments with the first replaced. */
static PplExpr *
fill_in(const PplCall *call, PplExpr *first)
{
	return ppl_sql_list(call->result, call->def->lowering.detail, lcons(first, list_copy_tail(call->args, 1)));
}

static PplExpr *
lower_on_calendar(const PplCall *call)
{
	return fill_in(call, ppl_wall_clock(ppl_arg(call, 0)));
}

static PplExpr *
lower_on_date(const PplCall *call)
{
	return fill_in(call, date_of(ppl_arg(call, 0)));
}

static PplExpr *
lower_on_clock(const PplCall *call)
{
	return fill_in(call, clock_of(ppl_arg(call, 0)));
}

/* hour() and the like refuse a string that is only a date. */
static PplExpr *
lower_clock_part(const PplCall *call)
{
	PplExpr *value = ppl_arg(call, 0);

	return fill_in(call, clock_of(value->type.kind == PPL_STRING ? ppl_cast(value, ppl_type(PPL_TIME)) : value));
}

static PplExpr *
lower_conversion(const PplCall *call)
{
	return ppl_cast(ppl_arg(call, 0), call->result);
}

static PplExpr *
whole_seconds(PplExpr *instant, int digits)
{
	Interval step = {.time = USECS_PER_SEC};

	while (digits-- > 0)
		step.time /= 10;
	return ppl_sql(instant->type, "date_bin($1, $2, to_timestamp(0))", ppl_interval(step), instant);
}

static PplExpr *
lower_now(const PplCall *call)
{
	return ppl_cast(whole_seconds(ppl_statement_start(), 0), call->result);
}

static PplExpr *
lower_utc_now(const PplCall *call)
{
	PplExpr *wall = in_utc(whole_seconds(ppl_statement_start(), 0));

	return call->result.kind == PPL_TIMESTAMP ? wall : ppl_cast(wall, call->result);
}

static PplExpr *
lower_sysdate(const PplCall *call)
{
	PplExpr *digits = call->args ? ppl_arg(call, 0) : ppl_int(0);

	if (!ppl_is_constant(digits) || strlen(digits->text) != 1 || *digits->text > '6')
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, digits->location,
				  "the digits of sysdate must be a number from 0 to 6");
	return whole_seconds(ppl_sql_list(call->result, "clock_timestamp()", NIL), *digits->text - '0');
}

static PplExpr *
times_unit(PplExpr *count, const PplExpr *name)
{
	const Interval *unit = ppl_is_constant(name) ? ppl_find_time_unit(name->text) : NULL;

	if (unit == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("an interval must have a single unit"),
				errhint("Use one of %s.", PPL_TIME_UNITS), ppl_errposition(name->location));
	if (ppl_is_constant(count) && ppl_is_integer(count->type))
		return ppl_interval(ppl_units(unit, strtoi64(count->text, NULL, 10)));
	return ppl_sql(ppl_type(PPL_INTERVAL), "$1 * $2", ppl_interval(*unit), ppl_cast(count, ppl_type(PPL_DOUBLE)));
}

static PplExpr *
lower_interval(const PplCall *call)
{
	return times_unit(ppl_arg(call, 0), ppl_arg(call, 1));
}

/* The row's template gives the amount its sign. */
static PplExpr *
signed_amount(const PplCall *call, PplExpr *amount)
{
	return ppl_sql(amount->type, call->def->lowering.detail, amount);
}

static PplExpr *
lower_date_add(const PplCall *call)
{
	PplExpr *value = ppl_arg(call, 0);
	PplExpr *amount = signed_amount(call, ppl_arg(call, 1));

	if (amount->type.kind == PPL_INTERVAL)
		return ppl_time_plus(value, amount);
	if (value->type.kind == PPL_DATE)
		return ppl_sql(value->type, "$1 + $2::int4", value, amount);
	return ppl_time_plus(value, times_unit(amount, ppl_string("day")));
}

static PplExpr *
since_midnight(PplExpr *value)
{
	return ppl_sql(ppl_type(PPL_INTERVAL), "$1", time_of(value));
}

static bool
is_time_of_day(const PplExpr *value)
{
	PplWrittenTime written;

	if (value->type.kind == PPL_STRING && ppl_is_constant(value))
		return ppl_scan_time(value->text, strlen(value->text), &written) && !written.has_date;
	return value->type.kind == PPL_TIME;
}

static PplExpr *
lower_addtime(const PplCall *call)
{
	PplExpr *value = ppl_arg(call, 0);
	PplExpr *amount = signed_amount(call, since_midnight(ppl_arg(call, 1)));

	if (is_time_of_day(value))
		return ppl_sql(ppl_type(PPL_TIME), "$1 + $2", time_of(value), amount);
	return ppl_time_plus(value, amount);
}

static PplExpr *
lower_timestamp(const PplCall *call)
{
	PplExpr *value = ppl_as_timestamp(ppl_arg(call, 0));

	return ppl_arg(call, 1) ? ppl_time_plus(value, since_midnight(ppl_arg(call, 1))) : value;
}

static PplExpr *
lower_datediff(const PplCall *call)
{
	return ppl_sql(call->result, "$1 - $2", date_of(ppl_arg(call, 0)), date_of(ppl_arg(call, 1)));
}

static PplExpr *
lower_timediff(const PplCall *call)
{
	return ppl_sql(call->result, "$1 - $2", time_of(ppl_arg(call, 0)), since_midnight(ppl_arg(call, 1)));
}

/* unit "," expression "," expression */
static void
parse_unit_call(PplParser *p, PplSyntax *call)
{
	ppl_add(call, NULL, ppl_parse_keyword(p, PPL_TIME_UNITS));
	ppl_expect(p, ",");
	ppl_parse_list(p, call, NULL, ppl_parse_expression);
}

static PplExpr *
lower_timestampadd(const PplCall *call)
{
	return ppl_time_plus(ppl_arg(call, 2), times_unit(ppl_arg(call, 1), ppl_arg(call, 0)));
}

/* Hours and less are elapsed time, which differs from the clock's across a change of the clocks. */
static PplExpr *
lower_timestampdiff(const PplCall *call)
{
	PplExpr *unit = ppl_arg(call, 0);
	PplExpr *from = ppl_arg(call, 1);
	PplExpr *to = ppl_arg(call, 2);
	PplType common;

	if (ppl_time_unit(unit->text)->time != 0 &&
		!(ppl_common_type(from->type, to->type, &common) && common.oid == TIMESTAMPOID))
	{
		from = in_utc(ppl_coerce(from, PPL_TIMESTAMP));
		to = in_utc(ppl_coerce(to, PPL_TIMESTAMP));
	}
	return ppl_sql(call->result, "ppl.timestampdiff($1, $2, $3)", unit, ppl_wall_clock(from), ppl_wall_clock(to));
}

/* part "from" expression */
static void
parse_extract(PplParser *p, PplSyntax *call)
{
	ppl_add(call, NULL, ppl_parse_keyword(p, PPL_TIME_PARTS));
	ppl_expect(p, "from");
	ppl_add(call, NULL, ppl_parse_expression(p));
}

static PplExpr *
lower_extract(const PplCall *call)
{
	PplExpr *value = ppl_arg(call, 1);

	return ppl_sql(call->result, "ppl.time_part($1, $2)", ppl_arg(call, 0),
				   ppl_wall_clock(is_time_of_day(value) ? time_of(value) : value));
}

static PplExpr *
lower_week(const PplCall *call)
{
	return ppl_sql(call->result, call->def->lowering.detail, ppl_wall_clock(ppl_arg(call, 0)),
				   ppl_arg(call, 1) ? ppl_arg(call, 1) : ppl_int(0));
}

/* type "," expression */
static void
parse_get_format(PplParser *p, PplSyntax *call)
{
	ppl_add(call, NULL, ppl_parse_keyword(p, "date|time|datetime|timestamp"));
	ppl_expect(p, ",");
	ppl_add(call, NULL, ppl_parse_expression(p));
}

static PplExpr *
lower_get_format(const PplCall *call)
{
	const char *type = ppl_arg(call, 0)->text;
	const char *formats =
		strcmp(type, "date") == 0 ? "{%m.%d.%Y,%Y-%m-%d,%Y-%m-%d,%d.%m.%Y,%Y%m%d}"
		: strcmp(type, "time") == 0
			? "{%h:%i:%s %p,%H:%i:%s,%H:%i:%s,%H.%i.%s,%H%i%s}"
			: "{%Y-%m-%d %H.%i.%s,%Y-%m-%d %H:%i:%s,%Y-%m-%d %H:%i:%s,%Y-%m-%d %H.%i.%s,%Y%m%d%H%i%s}";

	return ppl_fold(ppl_sql(call->result,
							"($1)[array_position('{usa,jis,iso,eur,internal}'::text[], lower($2 COLLATE \"C\"))]",
							ppl_constant(ppl_type(PPL_ARRAY), formats), ppl_arg(call, 1)));
}

/* A format with a year never needs today's date, so the call can be folded. */
static PplExpr *
lower_str_to_date(const PplCall *call)
{
	PplExpr *format = ppl_arg(call, 1);
	PplExpr *today = ppl_is_constant(format) && strstr(format->text, "%Y")
						 ? ppl_constant(ppl_type(PPL_DATE), "1970-01-01")
						 : date_of(ppl_statement_start());

	return ppl_cast(ppl_sql(PPL_WALL_CLOCK, "ppl.str_to_date($1, $2, $3)", ppl_arg(call, 0), format, today),
					call->result);
}

PplExpr *
ppl_from_epoch(PplExpr *seconds)
{
	return ppl_sql(ppl_type(PPL_TIMESTAMP), "CASE WHEN abs($1) < 32536771200 THEN to_timestamp($1) END",
				   ppl_coerce(seconds, PPL_DOUBLE));
}

PplExpr *
ppl_to_epoch(PplExpr *time)
{
	return ppl_sql(ppl_type(PPL_DOUBLE), "date_part('epoch', $1)", ppl_coerce(time, PPL_TIMESTAMP));
}

PplExpr *
ppl_strftime(PplExpr *time, PplExpr *format)
{
	return ppl_sql(ppl_type(PPL_STRING), "ppl.strftime($1, $2, $3)", ppl_coerce(time, PPL_TIMESTAMP), format,
				   ppl_zone());
}

PplExpr *
ppl_strptime(PplExpr *text, PplExpr *format)
{
	return ppl_sql(ppl_type(PPL_TIMESTAMP), "ppl.strptime($1, $2, $3)", ppl_cast(text, ppl_type(PPL_STRING)), format,
				   ppl_zone());
}

/* A number too large to be seconds is milliseconds. */
static PplExpr *
from_either_epoch(PplExpr *number)
{
	return ppl_from_epoch(ppl_sql(ppl_type(PPL_DOUBLE), "CASE WHEN abs($1) >= 1e11 THEN $1 / 1000 ELSE $1 END",
								  ppl_coerce(number, PPL_DOUBLE)));
}

/* A string is a date if it has a hyphen after four characters, and otherwise a number. */
static PplExpr *
lower_strftime(const PplCall *call)
{
	PplExpr *value = ppl_arg(call, 0);

	if (value->type.kind == PPL_STRING)
	{
		PplExpr *dated = ppl_fold(ppl_test("substr(ltrim($1), 5, 1) = '-'", ppl_cast(value, ppl_type(PPL_STRING))));

		if (dated->kind != PPL_EXPR_CONSTANT)
			value = ppl_if(dated, ppl_as_timestamp(value), from_either_epoch(value));
		else if (ppl_is_constant(dated) && strcmp(dated->text, "false") == 0)
			value = from_either_epoch(value);
	}
	return ppl_strftime(ppl_is_number(value->type) ? from_either_epoch(value) : value, ppl_arg(call, 1));
}

static PplExpr *
lower_from_unixtime(const PplCall *call)
{
	PplExpr *instant = ppl_sql(ppl_type(PPL_TIMESTAMP),
							   "CASE WHEN $1 >= 0 AND $1 < 32536771200 THEN to_timestamp($1) END", ppl_arg(call, 0));

	if (ppl_arg(call, 1) == NULL)
		return instant;
	return ppl_sql(call->result, "ppl.date_format($1, $2)", ppl_wall_clock(instant), ppl_arg(call, 1));
}

static PplExpr *
lower_unix_timestamp(const PplCall *call)
{
	PplExpr *value = call->args ? ppl_arg(call, 0) : whole_seconds(ppl_statement_start(), 0);

	if (ppl_is_number(value->type))
		value = ppl_sql(PPL_WALL_CLOCK, "ppl.unpack_time($1)", value);
	return ppl_sql(call->result, "ppl.unix_timestamp($1)", ppl_coerce(value, PPL_TIMESTAMP));
}

/* The result is what another zone's clock shows, so it has no zone. */
static PplExpr *
lower_convert_tz(const PplCall *call)
{
	PplExpr *value = ppl_arg(call, 0);

	return ppl_sql(PPL_WALL_CLOCK, "ppl.convert_tz($1, $2, $3)",
				   ppl_cast(value, value->type.kind == PPL_STRING ? ppl_type(PPL_STRING) : PPL_WALL_CLOCK),
				   ppl_arg(call, 1), ppl_arg(call, 2));
}

static PplExpr *
lower_datetime(const PplCall *call)
{
	PplExpr *value = ppl_arg(call, 0);
	PplExpr *zone = ppl_arg(call, 1);

	if (value->type.kind != PPL_STRING)
		return zone ? ppl_sql(PPL_WALL_CLOCK, "ppl.convert_tz($1, 'UTC', $2)", in_utc(ppl_coerce(value, PPL_TIMESTAMP)),
							  zone)
					: ppl_as_timestamp(value);
	value = ppl_cast(value, ppl_type(PPL_STRING));
	return zone ? ppl_sql(PPL_WALL_CLOCK, "ppl.datetime($1, $2, $3)", value, ppl_zone(), zone)
				: ppl_cast(ppl_sql(PPL_WALL_CLOCK, "ppl.datetime($1)", value), call->result);
}

/* string | "now" ["(" ")"] | a run of letters, digits, ".", "+", "-" and "@" */
PplSyntax *
ppl_parse_time_modifier(PplParser *p)
{
	int start = p->token.start;
	int end = ppl_run_end(p, start, ".+-@");

	if (p->token.kind == PPL_TOKEN_STRING)
		return ppl_parse_string(p);
	if (end == start)
		ppl_expected(p, "a time such as now, -1d@d or '2025-01-31 14:30:00'");
	ppl_scan_from(p, pg_strncasecmp(p->text + start, "now()", 5) == 0 ? start + 5 : end);
	return ppl_syntax(PPL_SYNTAX_STRING, pnstrdup(p->text + start, end - start), start);
}

/* A literal is tried now, so that a bad one is reported with its place; an absolute one needs no more than that. */
PplExpr *
ppl_time_modifier(PplExpr *text, PplExpr *base)
{
	const char *template = "ppl.relative_time($1, $2, $3)";
	PplType instant = ppl_type(PPL_TIMESTAMP);
	PplExpr *any_base = ppl_constant(instant, "1970-01-01 00:00:00+00");

	if (ppl_is_constant(text))
	{
		ppl_fold(ppl_sql(instant, template, text, any_base, ppl_string("UTC")));
		if (isdigit((unsigned char) *text->text))
			base = any_base;
	}
	return ppl_sql(instant, template, text, base ? ppl_coerce(base, PPL_TIMESTAMP) : ppl_statement_start(), ppl_zone());
}

static PplExpr *
lower_time_bound(const PplCall *call)
{
	return ppl_compare(call->def->lowering.detail, ppl_arg(call, 1), ppl_time_modifier(ppl_arg(call, 0), NULL));
}

#define WITH(function, text)                                                                                           \
	{                                                                                                                  \
		.lower = (function), .detail = (text)                                                                          \
	}
#define DATE_PART(part) WITH(lower_on_calendar, "ppl.time_part('" part "', $1)")
#define CLOCK_PART(part) WITH(lower_clock_part, "ppl.time_part('" part "', $1)")
#define PERIOD(n) "ppl.unpack_time($" #n "::float8 * 100 + 1)"

const PplFunctionDef ppl_datetime_functions[] = {
	{"now current_timestamp localtimestamp localtime",
	 "() timestamp",
	 {.lower = lower_now},
	 "When the statement started, to the second.",
	 "now() > '2025-01-01'"},
	{"curdate current_date", "() date", {.lower = lower_now}, "Today's date.", "curdate() = date(now())"},
	{"curtime current_time", "() time", {.lower = lower_now}, "The time of day of now().", "curtime() = time(now())"},
	{"sysdate",
	 "(digits integer?) timestamp",
	 {.lower = lower_sysdate, .is_volatile = true},
	 "The time at which it is called, with up to 6 digits after the second.",
	 "sysdate(6) >= now()"},
	{"utc_timestamp",
	 "() timestamp",
	 {.lower = lower_utc_now},
	 "What a clock in UTC shows at now().",
	 "year(utc_timestamp()) > 2024"},
	{"utc_date", "() date", {.lower = lower_utc_now}, "Today's date in UTC.", "utc_date() = date(utc_timestamp())"},
	{"utc_time", "() time", {.lower = lower_utc_now}, "The time of day in UTC.", "utc_time() = time(utc_timestamp())"},
	{"earliest", "(time string, value datetime) boolean", WITH(lower_time_bound, ">="),
	 "Is value at or after the time? That is now, a timestamp, or steps from now: -1d@d goes back a day and then to "
	 "its start.",
	 "earliest('-1d@d', now())"},
	{"latest", "(time string, value datetime) boolean", WITH(lower_time_bound, "<="),
	 "Is value at or before the time, written as for earliest?", "latest('@w1-1h', now())"},

	{"date", "(value datetime) date", {.lower = lower_conversion}, "The date of a value.", "date('2025-03-01 09:05')"},
	{"time",
	 "(value datetime) time",
	 {.lower = lower_conversion},
	 "The time of day of a value.",
	 "time('2025-03-01 09:05')"},
	{"timestamp",
	 "(value datetime, plus datetime?) timestamp",
	 {.lower = lower_timestamp},
	 "A value as a timestamp, with the time of day of plus added.",
	 "timestamp('2025-03-01T09:05:00+01:00')"},
	{"datetime",
	 "(value datetime, zone string?) timestamp",
	 {.lower = lower_datetime},
	 "What a clock in the zone shows at that time; null for a bad time or zone.",
	 "datetime('2025-03-01 09:05:00+01:00', 'Asia/Tokyo')"},
	{"convert_tz",
	 "(value datetime, from string, to string) timestamp",
	 {.lower = lower_convert_tz},
	 "Converts clock time between zones or offsets; null for a bad time or zone.",
	 "convert_tz('2025-03-01 09:05:00', '+00:00', '-08:00')"},
	{"makedate",
	 "(year double, day double) date",
	 {"ppl.makedate($1, $2)"},
	 "That day of the year, counting from 1 and running on into later years.",
	 "makedate(2025, 60)"},
	{"maketime",
	 "(hour double, minute double, second double) time",
	 {"ppl.maketime($1, $2, $3)"},
	 "A time of day; null if a part is negative.",
	 "maketime(9, 5, 1.5)"},
	{"from_days",
	 "(days integer) date",
	 {"make_date(1970, 1, 1) + ($1::int4 - 719528)"},
	 "The date so many days after the start of year 0.",
	 "from_days(739676)"},
	{"to_days", "(value datetime) bigint", WITH(lower_on_date, "$1 - make_date(1970, 1, 1) + 719528"),
	 "Days since the start of year 0.", "to_days('2025-03-01')"},
	{"to_seconds", "(value datetime) bigint", DATE_PART("second_of_era"),
	 "Seconds since the start of year 0. A number is read as YYMMDD or YYYYMMDD.", "to_seconds('2025-03-01')"},
	{"to_seconds", "(digits double) bigint", {"ppl.time_part('second_of_era', ppl.unpack_time($1))"}},
	{"from_unixtime",
	 "(seconds double) timestamp",
	 {.lower = lower_from_unixtime},
	 "The time so many seconds after 1970, written as by date_format if there is a format; null if negative.",
	 "from_unixtime(1740819900)"},
	{"from_unixtime", "(seconds double, format string) string", {.lower = lower_from_unixtime}},
	{"unix_timestamp",
	 "(value datetime?) double",
	 {.lower = lower_unix_timestamp},
	 "Seconds since 1970, or 0 before then. A number is read as [YY]YYMMDD[hhmmss].",
	 "unix_timestamp('2025-03-01 09:05:00')"},
	{"unix_timestamp", "(digits double) double", {.lower = lower_unix_timestamp}},
	{"sec_to_time",
	 "(seconds double) time",
	 {"make_time(0, 0, 0) + $1 * make_interval(0, 0, 0, 0, 0, 0, 1)"},
	 "The time of day so many seconds after midnight.",
	 "sec_to_time(3601.5)"},
	{"time_to_sec", "(value datetime) bigint", WITH(lower_on_clock, "ppl.time_part('second_of_day', $1)"),
	 "Whole seconds since midnight.", "time_to_sec('01:00:01')"},

	{"year", "(value datetime) int", DATE_PART("year"), "The year.", "year('2025-03-01')"},
	{"quarter", "(value datetime) int", DATE_PART("quarter"), "The quarter, from 1 to 4.", "quarter('2025-03-01')"},
	{"month month_of_year", "(value datetime) int", DATE_PART("month"), "The month, from 1 to 12.",
	 "month('2025-03-01')"},
	{"monthname", "(value datetime) string", WITH(lower_on_calendar, "ppl.date_format($1, '%M')"),
	 "The month's English name.", "monthname('2025-03-01')"},
	{"week week_of_year weekofyear", "(value datetime, mode integer?) int", WITH(lower_week, "ppl.week($1, $2::int4)"),
	 "The week of the year. Odd modes start it on Monday, even ones on Sunday; modes 0, 1, 4 and 5 have a week 0. "
	 "Week 1 is the first with 7 days in the year, or 5 in modes 1 and 3, or 4 in modes 4 and 6.",
	 "week('2025-03-01', 1)"},
	{"yearweek", "(value datetime, mode integer?) int", WITH(lower_week, "ppl.yearweek($1, $2::int4)"),
	 "The year and week as YYYYWW, with the modes of week.", "yearweek('2025-01-01')"},
	{"day dayofmonth day_of_month", "(value datetime) int", DATE_PART("day"), "The day of the month.",
	 "day('2025-03-01')"},
	{"dayofyear day_of_year", "(value datetime) int", DATE_PART("day_of_year"), "The day of the year, from 1.",
	 "dayofyear('2025-03-01')"},
	{"dayofweek day_of_week", "(value datetime) int",
	 WITH(lower_on_calendar, "ppl.time_part('days_since_sunday', $1) + 1"), "The day of the week, from 1 for Sunday.",
	 "dayofweek('2025-03-01')"},
	{"weekday", "(value datetime) int", DATE_PART("days_since_monday"), "The day of the week, from 0 for Monday.",
	 "weekday('2025-03-01')"},
	{"dayname", "(value datetime) string", WITH(lower_on_calendar, "ppl.date_format($1, '%W')"),
	 "The weekday's English name.", "dayname('2025-03-01')"},
	{"last_day", "(value datetime) date",
	 WITH(lower_on_calendar, "date_trunc('month', $1) + make_interval(0, 1, 0, -1)"), "The last day of the month.",
	 "last_day('2024-02-10')"},
	{"hour hour_of_day", "(value datetime) int", CLOCK_PART("hour"), "The hour, from 0 to 23.", "hour('09:05:30')"},
	{"minute minute_of_hour", "(value datetime) int", CLOCK_PART("minute"), "The minute.", "minute('09:05:30')"},
	{"minute_of_day", "(value datetime) int", WITH(lower_on_clock, "ppl.time_part('minute_of_day', $1)"),
	 "Whole minutes since midnight.", "minute_of_day('09:05:30')"},
	{"second second_of_minute", "(value datetime) int", CLOCK_PART("second"), "The second.", "second('09:05:30')"},
	{"microsecond", "(value datetime) int", CLOCK_PART("microsecond"), "Microseconds past the second.",
	 "microsecond('09:05:30.25')"},
	{"extract",
	 "(part string, value datetime) bigint",
	 {.lower = lower_extract, .parse = parse_extract},
	 "Written extract(part from value). A part is a unit from microsecond to year, or a run of them such as day_minute "
	 "or year_month. Weeks are ISO 8601's.",
	 "extract(year_month from '2025-03-01')"},

	{"interval",
	 "(count number, unit string) interval",
	 {.lower = lower_interval},
	 "Written interval count unit, with a unit from microsecond to year.",
	 "date_add('2025-03-01', interval 90 minute)"},
	{"date_add adddate", "(value datetime, amount interval) timestamp", WITH(lower_date_add, "$1"),
	 "Adds an interval, or a number of days. A date plus days is a date.", "date_add('2025-01-31', interval 1 month)"},
	{"date_add adddate", "(value datetime, days integer) timestamp", WITH(lower_date_add, "$1")},
	{"date_sub subdate", "(value datetime, amount interval) timestamp", WITH(lower_date_add, "- $1"),
	 "Subtracts an interval, or a number of days.", "subdate(date('2025-03-01'), 1)"},
	{"date_sub subdate", "(value datetime, days integer) timestamp", WITH(lower_date_add, "- $1")},
	{"addtime", "(value datetime, plus datetime) timestamp", WITH(lower_addtime, "$1"),
	 "Adds the time of day of plus. A time stays a time.", "addtime('2025-03-01 23:00:00', '01:30:00')"},
	{"subtime", "(value datetime, minus datetime) timestamp", WITH(lower_addtime, "- $1"),
	 "Subtracts the time of day of minus. A time stays a time.", "subtime(time('09:05:00'), '00:10:00')"},
	{"timestampadd",
	 "(unit string, count integer, value datetime) timestamp",
	 {.lower = lower_timestampadd, .parse = parse_unit_call},
	 "Adds so many of a unit, from microsecond to year.",
	 "timestampadd(week, 2, '2025-03-01')"},
	{"timestampdiff",
	 "(unit string, from datetime, to datetime) bigint",
	 {.lower = lower_timestampdiff, .parse = parse_unit_call},
	 "The whole units from one time to another.",
	 "timestampdiff(month, '2024-12-31', '2025-03-01')"},
	{"datediff",
	 "(a datetime, b datetime) bigint",
	 {.lower = lower_datediff},
	 "The date of a less that of b, in days.",
	 "datediff('2025-03-01 00:00:00', '2025-02-28 23:59:59')"},
	{"timediff",
	 "(a datetime, b datetime) time",
	 {.lower = lower_timediff},
	 "The time of day of a less that of b, around the clock.",
	 "timediff('09:05:00', '08:00:00')"},
	{"period_add",
	 "(period integer, months integer) int",
	 {"ppl.time_part('year_month', " PERIOD(1) " + make_interval(0, $2::int4))"},
	 "Adds months to a period written YYMM or YYYYMM.",
	 "period_add(202511, 3)"},
	{"period_diff",
	 "(a integer, b integer) int",
	 {"ppl.timestampdiff('month', " PERIOD(2) ", " PERIOD(1) ")"},
	 "Period a less period b, in months.",
	 "period_diff(202602, 2511)"},

	{"date_format", "(value datetime, format string) string", WITH(lower_on_calendar, "ppl.date_format($1, $2)"),
	 "Writes a time with MySQL's specifiers, such as %Y-%m-%d %H:%i:%s, or Java's, such as yyyy-MM-dd HH:mm:ss.",
	 "date_format('2025-03-01 21:05:00', '%W %D %M, %l:%i %p')"},
	{"time_format", "(value datetime, format string) string", WITH(lower_on_clock, "ppl.time_format($1, $2)"),
	 "Writes a time of day with MySQL's specifiers; those of a date give zeros or null.",
	 "time_format('21:05:00', '%r')"},
	{"get_format",
	 "(type string, standard string) string",
	 {.lower = lower_get_format, .parse = parse_get_format},
	 "The format of a date, time or timestamp in the standard usa, jis, iso, eur or internal.",
	 "get_format(date, 'eur')"},
	{"str_to_date",
	 "(s string, format string) timestamp",
	 {.lower = lower_str_to_date},
	 "Reads a time by a format of date_format, to the second; null if it does not fit.",
	 "str_to_date('March 1, 2025', '%M %d, %Y')"},
	{"strftime",
	 "(value datetime, format string) string",
	 {.lower = lower_strftime},
	 "Writes a time, or seconds or milliseconds since 1970, with C's specifiers; %3N and %6N give fractions of a second.",
	 "strftime(1740819900.25, '%F %T.%3N %Z')"},
	{"strftime", "(seconds double, format string) string", {.lower = lower_strftime}},
	{NULL}};
