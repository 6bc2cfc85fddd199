/*
 * postgresql.c
 *	  Built-in equivalents of our run-time functions, so that the text runs without the extension.
 *	  A call that has no row here is written as it is.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "dialect/adapt.h"
#include "dialect/dialect.h"
#include "dialect/formulas.h"

#define AS_PRINTED(number) number "::text::numeric"
#define IN_UTC(time) "(" time " AT TIME ZONE 'UTC')"
#define UNICODE(string) string " COLLATE \"und-x-icu\""
#define PRESENT(order) "(array_agg($1" order ") FILTER (WHERE $1 IS NOT NULL)$w)"
#define DIGITS "btrim(regexp_replace(abs($1)::text, '[.]|e.*', '', 'g'), '0')"
#define MONTH_SPAN(clock) "$3 + make_interval(months => (" SPAN_MONTHS(clock) ")::int)"
#define BIN_EDGE(edge) "round((" edge ")::numeric, (CASE WHEN $2 = floor($2) THEN 0 ELSE " BIN_DECIMALS " END)::int)"

static const PplSpelling spellings[] = {
	{"~~(text, text)", "$1 LIKE $2"},
	{"ppl.sinh", "CASE WHEN abs($1) < 710.4758600739439 THEN sinh($1) END"},
	PPL_COMMON_SPELLINGS,
	{"ppl.round", "round(" AS_PRINTED("$1") ", $2)::float8"},
	{"ppl.truncate", "trunc(" AS_PRINTED("$1") ", $2)::float8"},
	{"ppl.mod", "(" AS_PRINTED("$1") " % nullif(" AS_PRINTED("$2") ", 0))::float8"},
	{"ppl.span(numeric, numeric)", "$1 - ($1 % $2 + $2) % $2"},
	{"ppl.as_printed", "$1::text::float8"},
	{"ppl.to_string(float)",
	 "CASE WHEN $1 = 0 OR abs($1) >= 1e-3 AND abs($1) < 1e7 THEN " AS_PRINTED(
		 "$1") " || CASE WHEN $1 = floor($1) "
			   "THEN '.0' ELSE '' END WHEN abs($1) < 'Infinity' THEN CASE WHEN $1 < 0 THEN '-' ELSE '' END || left(" DIGITS
			   ", 1) || '.' || coalesce(nullif(substr(" DIGITS
			   ", 2), ''), '0') || 'E' || floor(log10(abs(" AS_PRINTED("$1") "))) "
																			 "ELSE $1::text END"},
	{"ppl.to_double", "CASE WHEN $1 ~ " DOUBLE_PATTERN " THEN rtrim($1, 'dDfF ')::float8 END"},
	{"ppl.to_bigint(float8)", "CASE WHEN abs($1) < 9223372036854775808 THEN trunc($1)::bigint END"},
	{"ppl.to_bigint(text)", "CASE WHEN $1 ~ " INTEGER_PATTERN
							" THEN CASE WHEN abs($1::numeric + 0.5) < 9223372036854775808 THEN $1::bigint END END"},
	{"ppl.bin_label", BIN_EDGE(BIN_START) " || '-' || " BIN_EDGE(BIN_START " + $2")},

	{"ppl.upper|ppl.lower", "$f(" UNICODE("$1") ") COLLATE \"C\"", ppl_if_icu},
	{"ppl.ilike", UNICODE("$1") " ILIKE " UNICODE("$2"), ppl_if_icu},
	{"ppl.regexp_like(any, const)", "$1 COLLATE \"C\" ~ $2", ppl_for_posix_regex},
	{"ppl.md5", "md5(convert_to($1, 'UTF8'))"},
	{"ppl.sha2(any, '256')", "encode(sha256(convert_to($1, 'UTF8')), 'hex')"},
	{"ppl.sha2(any, '512')", "encode(sha512(convert_to($1, 'UTF8')), 'hex')"},

	{"ppl.session_zone", "current_setting('TimeZone')"},
	{"ppl.wall_clock", "$1 AT TIME ZONE $2", ppl_if_second_is_zone_name},
	{"ppl.instant(any, 'UTC')", "$1 AT TIME ZONE 'UTC'"},
	{"ppl.date_add(any, any, 'UTC')", "(" IN_UTC("$1") " + $2) AT TIME ZONE 'UTC'"},
	{"ppl.span(any, const, " EPOCH ")", MONTH_SPAN("$1"), ppl_for_months},
	{"ppl.span(any, const, " EPOCH ", 'UTC')", "(" MONTH_SPAN(IN_UTC("$1")) ") AT TIME ZONE 'UTC'", ppl_for_months},
	{"ppl.time_text(date|timestamp)", "replace(to_json($1) #>> '{}', 'T', ' ')"},
	{"ppl.time_part('year'|'quarter'|'month'|'week'|'day'|'hour'|'minute', any)", "date_part($1, $2)::bigint"},
	{"ppl.time_part('second', any)", "floor(extract(SECOND FROM $2))::bigint"},
	{"ppl.time_part('microsecond', any)", "extract(MICROSECOND FROM $2)::bigint % 1000000"},
	{"ppl.time_part('day_of_year', any)", "extract(DOY FROM $2)::bigint"},
	{"ppl.time_part('days_since_sunday', any)", "extract(DOW FROM $2)::bigint"},
	{"ppl.time_part('days_since_monday', any)", "extract(ISODOW FROM $2)::bigint - 1"},
	{"ppl.time_part('minute_of_day', any)", "floor(extract(EPOCH FROM $2::time) / 60)::bigint"},
	{"ppl.time_part('second_of_day', any)", "floor(extract(EPOCH FROM $2::time))::bigint"},
	{"ppl.week(any, '0')", "(extract(DOY FROM $1) + 6 - extract(DOW FROM $1))::int / 7"},
	{"ppl.date_format(any, const)", "to_char($1, $2)", ppl_for_to_char},
	{"ppl.member", "($1)[array_lower($1, 1) + CASE WHEN $2 < 0 THEN cardinality($1) + $2 ELSE $2 END]"},
	{"ppl.unforeseen", "($2 || ' has no column for ' || $1)::boolean"},

	{"ppl.min(bool)", "bool_and($1)"},
	{"ppl.max(bool)", "bool_or($1)"},
	{"ppl.min(plain)", PRESENT(" ORDER BY $1") "[1]$g"},
	{"ppl.max(plain)", PRESENT(" ORDER BY $1 DESC") "[1]$g"},
	{"ppl.first(plain)", PRESENT("$o") "[1]"},
	{"ppl.last(plain)", PRESENT("$o") "[count($1)$w]"},
	{"ppl.take(plain, any)", PRESENT("$o") "[1:$2]"},
	{"ppl.arg_min(plain, any)", "(array_agg($1 ORDER BY $2) FILTER (WHERE $1 IS NOT NULL AND $2 IS NOT NULL))[1]$g"},
	{"ppl.arg_max(plain, any)",
	 "(array_agg($1 ORDER BY $2 DESC) FILTER (WHERE $1 IS NOT NULL AND $2 IS NOT NULL))[1]$g"},
	{"ppl.percentile", PRESENT(" ORDER BY $1") "[" PERCENTILE_PLACE("$2", "count($1)") "]$g"},
	{"sum|avg|var_samp|var_pop|min|max(number|text|date|time|timestamp|timestamptz)", "$f($1)"},
	{NULL}};

static const PplTypeSpelling types[] = {
	{INT4OID, "int"},    {FLOAT8OID, "float8"}, {TIMESTAMPOID, "timestamp"}, {TIMESTAMPTZOID, "timestamptz"},
	{TIMEOID, "time"},   {TEXTOID, "text"},     {DATEOID, "date"},           {INETOID, "inet"},
	{JSONBOID, "jsonb"}, {JSONOID, "json"},     {TEXTARRAYOID, "text[]"},    {InvalidOid},
};

static const char *
quote_string(const char *text)
{
	return quote_literal_cstr(text);
}

const PplDialect ppl_postgresql = {
	.name = "postgresql",
	.spellings = spellings,
	.types = types,
	.quote_name = quote_identifier,
	.quote_string = quote_string,
	.values_row = "",
	.is_postgresql = true,
	.has_filter_clause = true,
	.has_nulls_clause = true,
	.has_full_join = true,
	.has_structs = true,
	.has_ordered_aggregates = true,
	.finds_group_keys = true,
};
