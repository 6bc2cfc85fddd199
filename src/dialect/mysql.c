/*
 * mysql.c
 *	  MySQL 9, in the default sql_mode and with utf8mb4 text.
 *
 * It has one kind of timestamp, which for an instant holds UTC.  Arrays are JSON.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"

#include "dialect/adapt.h"
#include "dialect/dialect.h"
#include "dialect/formulas.h"

#define CODE_POINT_ORDER "utf8mb4_0900_bin" /* which also counts trailing blanks */
#define NULL_STRING "nullif('', '')"        /* a cast's collation would not give way to a column's */
#define EXACT(number) "CAST(" number " AS DECIMAL(65, 30))"
#define MICROS(from, to) "timestampdiff(MICROSECOND, " from ", " to ")"
#define NO_TRAILING_ZEROS(time) "trim(TRAILING '.' FROM trim(TRAILING '0' FROM " time "))"
#define DIGITS "trim(BOTH '0' FROM regexp_replace(CAST(abs($1) AS CHAR), '[.]|e.*', ''))"
#define BIN_EDGE(edge) "replace(format(" EXACT(edge) ", " BIN_DECIMALS "), ',', '')"
#define REPLACE_WHOLE(before, after)                                                                                   \
	"regexp_replace($1, concat('\\\\A" before "(?:', $2, ')" after "'), concat('$', $3), 1, 1, 'c')"

/* The value that goes with the least or greatest time, found by putting the time before it as text. */
#define BY_TIME(extreme)                                                                                               \
	"CAST(substr(" extreme "(concat(date_format($2, '%Y%m%d%H%i%s%f'), $1) COLLATE " CODE_POINT_ORDER ")$w, 21) AS $t)"

/* The one ordered aggregate is group_concat, whose length is limited unless the statement says otherwise. */
#define JSON_LIST "concat('[', group_concat(json_quote($1)$o), ']')$g"
#define NTH(list, n) "substring_index(substring_index(" list ", ',', " n "), ',', -1)"

static const PplSpelling spellings[] = {
	{"greatest|least(plain, plain)", "coalesce($f(@1, @2), $1, $2)"},
	{"greatest|least(plain, plain, plain)", "$f(coalesce(@1, @2, @3), coalesce(@2, @3, @1), coalesce(@3, @1, @2))"},
	{"/(numeric, numeric)", EXACT("$1") " / $2"},
	{"cbrt", "sign($1) * power(abs($1), 1e0 / 3)"},
	{"ppl.log2", "log2($1)"},
	{"ppl.round|ppl.truncate", "if(abs($1) < 1e30, CAST($f(" EXACT("$1") ", $2) AS DOUBLE), $1)"},
	{"trunc(numeric, int4)", "truncate($1, $2)"},
	{"ppl.mod", "CAST(" EXACT("$1") " % " EXACT("$2") " AS DOUBLE)"},
	{"ppl.to_string(float8)",
	 "CASE WHEN $1 = 0 OR abs($1) >= 1e-3 AND abs($1) < 1e7 THEN concat($1, if($1 = floor($1), '.0', '')) "
	 "ELSE concat(if($1 < 0, '-', ''), left(" DIGITS ", 1), '.', coalesce(nullif(substr(" DIGITS ", 2), ''), '0'), "
	 "'E', floor(log10(abs($1)))) END"},
	{"ppl.to_bigint(float8)", "CASE WHEN abs($1) < 9223372036854775808 THEN CAST(truncate($1, 0) AS SIGNED) END"},
	{"ppl.to_bigint(text)",
	 "CASE WHEN regexp_like($1, " INTEGER_PATTERN
	 ") AND abs(CAST($1 AS DECIMAL(65)) + 0.5) < 9223372036854775808 THEN CAST($1 AS SIGNED) END"},
	{"text|ppl.time_text(integer|date)", "concat($1)"},
	{"int8(integer)", "$1"},
	{"int2|int4|int8(float)", "CAST($1 AS SIGNED)"},
	{"ppl.bin_label(any, const)", BIN_WHOLE_LABEL("SIGNED"), ppl_if_second_is_counting_number},
	{"ppl.bin_label", "CASE WHEN $2 = floor($2) THEN " BIN_WHOLE_LABEL("SIGNED") " ELSE concat(" BIN_EDGE(
						  BIN_START) ", '-', " BIN_EDGE(BIN_START " + $2") ") END"},

	{"~~(text, text)", "@1 LIKE $2"},
	{"ppl.ilike", "lower(@1) LIKE lower($2)"},
	{"ppl.regexp_like(any, const)", "regexp_like($1, $2, 'c')", ppl_for_icu_regex},
	{"ppl.regexp_replace(any, const, const, const)", "regexp_replace($1, $2, $3, 1, $4, 'c')", ppl_for_icu_regex},
	{"ppl.regexp_extract(any, const, const)",
	 "CASE WHEN regexp_like($1, $2, 'c') THEN " REPLACE_WHOLE("(?s:.*?)", "(?s:.*)") " END", ppl_for_icu_group},
	{"ppl.regexp_parse(any, const, const)",
	 "CASE WHEN regexp_like($1, concat('\\\\A(?:', $2, ')\\\\z'), 'c') THEN " REPLACE_WHOLE("", "\\\\z") " END",
	 ppl_for_icu_regex},
	{"ppl.unquote", "if(regexp_like($1, '\\\\A(\"([^\"]*\")?|\\\\x27([^\\\\x27]*\\\\x27)?)\\\\z'), "
					"substr($1, 2, char_length($1) - 2), $1)"},

	{"statement_timestamp", "utc_timestamp(6)"},
	{"ppl.wall_clock|ppl.instant(any, 'UTC')", "$1"},
	{"ppl.date_add(any, const, 'UTC')", "$1 + $2"},
	{"ppl.date_add(any, any, 'UTC')", "$1 + INTERVAL $2 MICROSECOND", ppl_if_second_varies},
	{"+|-(timestamp, interval)", "$1 $f INTERVAL $2 MICROSECOND", ppl_if_second_varies},
	{"time(timestamp)", "CAST($1 AS $t)"},
	{"text(time)", NO_TRAILING_ZEROS("time_format($1, '%T.%f')")},
	{"ppl.time_text(timestamp)", NO_TRAILING_ZEROS("date_format($1, '%Y-%m-%d %T.%f')")},
	{"+(date, time)", "timestamp($1, $2)"},
	{"+(date, int4)", "$1 + INTERVAL $2 DAY"},
	{"-(timestamptz, timestamptz)", MICROS("$2", "$1")},
	{"-(timestamp, timestamp)", MICROS("$2", "$1")},
	{"date_part('epoch', timestamp|timestamptz)", MICROS(EPOCH, "$2") " / 1e6"},
	{"to_timestamp(float8)", "TIMESTAMP " EPOCH " + INTERVAL CAST($1 * 1e6 AS SIGNED) MICROSECOND"},
	{"date_bin", "$2 - INTERVAL (" MICROS("$3", "$2") " % #1 + #1) % #1 MICROSECOND"},
	{"ppl.span(any, const, " EPOCH ")", "$3 + INTERVAL " SPAN_MONTHS("$1") " MONTH", ppl_for_months},
	{"ppl.span(any, const, " EPOCH ", 'UTC')", "$3 + INTERVAL " SPAN_MONTHS("$1") " MONTH", ppl_for_months},
	{"ppl.time_part('microsecond', any)", "microsecond($2)"},
	{"ppl.date_format(any, const)", "date_format($1, $2)", ppl_for_mysql_format},

	{"array(text|integer, text|integer)", "json_array($0)"},
	{"cardinality", "json_length($1)"},
	{"ppl.unforeseen", "CAST(concat($2, ' has no column for ', $1) AS JSON) IS NULL"},

	{"row_number", "CAST(row_number()$w AS SIGNED)"},
	{"ppl.first(text)", "json_unquote(json_extract(" JSON_LIST ", '$[0]'))"},
	{"ppl.last(text)", "json_unquote(json_extract(" JSON_LIST ", '$[last]'))"},
	{"ppl.first(integer|float8|bool|date|time|timestamp|timestamptz)",
	 "CAST(substring_index(group_concat($1$o), ',', 1) AS $t)$g"},
	{"ppl.last(integer|float8|bool|date|time|timestamp|timestamptz)",
	 "CAST(substring_index(group_concat($1$o), ',', -1) AS $t)$g"},
	{"ppl.arg_min(text|integer|float8|bool|date|time|timestamp|timestamptz, date|timestamp|timestamptz)",
	 BY_TIME("min")},
	{"ppl.arg_max(text|integer|float8|bool|date|time|timestamp|timestamptz, date|timestamp|timestamptz)",
	 BY_TIME("max")},
	{"ppl.percentile(integer|float8, any)",
	 "CAST(" NTH("group_concat($1 ORDER BY $1)", PERCENTILE_PLACE("$2", "count($1)")) " AS $t)$g"},
	{"ppl.take(text, any)", "json_extract(" JSON_LIST ", concat('$[0 to ', $2 - 1, ']'))",
	 ppl_if_second_is_counting_number},
	{"array_agg_distinct(text)", "CAST(concat('[', group_concat(DISTINCT json_quote(@1) ORDER BY @1), ']') AS JSON)$g"},
	{NULL}};

static const PplTypeSpelling types[] = {
	{BOOLOID, "SIGNED", "%s"},
	{INT2OID, "SIGNED", "%s"},
	{INT4OID, "SIGNED", "%s"},
	{INT8OID, "SIGNED", "%s"},
	{NUMERICOID, "DECIMAL(65, 30)", "%s"},
	{FLOAT4OID, "FLOAT", "CAST(%s AS FLOAT)"},
	{FLOAT8OID, "DOUBLE", "%s"},
	{TEXTOID, "CHAR", "%q", NULL_STRING},
	{VARCHAROID, "CHAR", "%q", NULL_STRING},
	{UUIDOID, "CHAR", "%q", NULL_STRING},
	{INETOID, "CHAR", "%q", NULL_STRING},
	{JSONBOID, "JSON", "CAST(%q AS JSON)"},
	{TIMEOID, "TIME(6)", "TIME %q"},
	{DATEOID, "DATE", "DATE %q"},
	{TIMESTAMPOID, "DATETIME(6)", "TIMESTAMP %q"},
	{TIMESTAMPTZOID, "DATETIME(6)", "TIMESTAMP %q"},
	{BYTEAOID, "BINARY", "X%q"},
	{ANYARRAYOID, "JSON"},
	{InvalidOid},
};

/* MySQL drops the blanks that start a name, and keeps names in three-byte UTF-8. */
static const char *
quote_name(const char *name)
{
	const char *utf8 = pg_server_to_any(name, (int) strlen(name), PG_UTF8);

	return (unsigned char) name[0] <= ' ' || strpbrk(utf8, "\xf0\xf1\xf2\xf3\xf4") ? NULL : ppl_backquote(name);
}

/* Doubling the quote keeps the text a string under NO_BACKSLASH_ESCAPES too. */
static const char *
quote_string(const char *text)
{
	StringInfoData quoted;

	initStringInfo(&quoted);
	for (const char *c = text; *c != '\0'; c++)
	{
		if (*c == '\'' || *c == '\\')
			appendStringInfoChar(&quoted, *c);
		appendStringInfoChar(&quoted, *c);
	}
	return psprintf("'%s'", quoted.data);
}

const PplDialect ppl_mysql = {
	.name = "mysql",
	.spellings = spellings,
	.types = types,
	.quote_name = quote_name,
	.quote_string = quote_string,
	.array = "json_array",
	.code_point_order = CODE_POINT_ORDER,
	.no_limit = "18446744073709551615",
	.values_row = "ROW",
	.unlimited_concat = "/*+ SET_VAR(group_concat_max_len = 4294967295) */",
	.has_ordered_aggregates = true,
};
