/*
 * spark.c
 *	  Spark SQL 4, in ANSI mode.  A time of day, an address and JSON are strings there.
 *
 * Casts between its two kinds of timestamp go through the session's time zone, so they are not used.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "lib/stringinfo.h"

#include "dialect/adapt.h"
#include "dialect/dialect.h"
#include "dialect/formulas.h"

#define UTC_CLOCK(instant) "(TIMESTAMP_NTZ " EPOCH " + unix_micros(" instant ") * INTERVAL 1 MICROSECOND)"
#define UTC_INSTANT(clock) "to_timestamp(concat(" clock ", 'Z'))"
#define MICROS(clock) "unix_micros(" UTC_INSTANT(clock) ")"
#define MONTH_SPAN(clock) "$3 + make_ym_interval(0, CAST(" SPAN_MONTHS(clock) " AS INT))"
#define BIN_EDGE(edge)                                                                                                 \
	"replace(format_number(round((" edge ") * power(10, " BIN_DECIMALS ")) / power(10, " BIN_DECIMALS                  \
	"), CAST(" BIN_DECIMALS " AS INT)), ',', '')"
#define FINITE(number) "nullif(nullif(" number ", double('inf')), double('-inf'))"
#define IF_PRESENT(key) "CASE WHEN $1 IS NOT NULL THEN " key " END"
#define NULL_IF_EMPTY(array) "CASE WHEN count($1)$w > 0 THEN " array " END"
#define TAKE(ascending)                                                                                                \
	NULL_IF_EMPTY("slice(sort_array(collect_list(" IF_PRESENT(                                                         \
		"struct(struct($0), $1 AS taken)") "), " ascending ").taken, 1, greatest($2, 0))")

static const PplSpelling spellings[] = {
	PPL_ARITHMETIC_THAT_FITS,
	{"ppl.add", FINITE("$1 + $2")},
	{"ppl.subtract", FINITE("$1 - $2")},
	{"ppl.multiply", FINITE("$1 * $2")},
	{"ppl.divide", FINITE("$1 / nullif($2, 0)")},
	{"ppl.pow", FINITE("nanvl(power($1, $2), NULL)")},
	{"ppl.float_or_null", FINITE("CAST($1 AS FLOAT)")},
	{"greatest|least", "$f(@0)"},
	{"/(numeric, numeric)", "CAST($1 AS DECIMAL(38, 18)) / $2"},
	{"ceil|floor(float8)", "CASE WHEN abs($1) < 1e18 THEN $f($1) ELSE $1 END"},
	{"cbrt|ppl.expm1|ppl.log2", "$f($1)"},
	{"ppl.sinh", "CASE WHEN abs($1) < 710.4758600739439 THEN sinh($1) END"},
	{"ppl.round(any, const)", "round($1, $2)"},
	{"ppl.mod", "CAST(CAST($1 AS DECIMAL(38, 18)) % nullif(CAST($2 AS DECIMAL(38, 18)), 0) AS DOUBLE)"},
	{"ppl.as_printed", "CAST(CAST($1 AS STRING) AS DOUBLE)"},
	{"ppl.to_string(float)", "CAST($1 AS STRING)"},
	{"ppl.to_bigint(float8)", "try_cast($1 AS BIGINT)"},
	{"ppl.to_bigint(text)", "CASE WHEN regexp_like($1, " INTEGER_PATTERN ") THEN try_cast($1 AS BIGINT) END"},
	{"int2|int4|int8(float)", "CAST(rint($1) AS $t)"},
	{"ppl.bin_label(any, const)", "CASE WHEN $1 IS NOT NULL THEN " BIN_WHOLE_LABEL("BIGINT") " END",
	 ppl_if_second_is_counting_number},
	{"ppl.bin_label", "CASE WHEN $2 = floor($2) THEN " BIN_WHOLE_LABEL("BIGINT") " ELSE concat(" BIN_EDGE(
						  BIN_START) ", '-', " BIN_EDGE(BIN_START " + $2") ") END"},

	{"~~(text, const)", "$1 LIKE $2", ppl_for_strict_like},
	{"ppl.ilike(text, const)", "$1 ILIKE $2", ppl_for_strict_like},
	{"translate", "translate($0)"},
	{"ppl.md5|ppl.sha1", "$f($1)"},
	{"ppl.code_point", "ascii($1)"},
	{"ppl.regexp_like(any, const)", "$1 RLIKE $2", ppl_for_java_regex},
	{"ppl.regexp_replace(any, const, const, '0')", "regexp_replace($1, $2, $3)", ppl_for_java_regex},
	{"ppl.regexp_extract(any, const, const)", "CASE WHEN $1 RLIKE $2 THEN regexp_extract($1, $2, $3) END",
	 ppl_for_java_group},
	{"ppl.regexp_parse(any, const, const)", "regexp_extract($1, concat('\\\\A(?:', $2, ')\\\\z'), $3)",
	 ppl_for_java_regex},
	{"ppl.unquote", "CASE WHEN $1 RLIKE '\\\\A(\"([^\"]*\")?|\\\\x27([^\\\\x27]*\\\\x27)?)\\\\z' "
					"THEN substr($1, 2, length($1) - 2) ELSE $1 END"},

	{"statement_timestamp", "current_timestamp()"},
	{"ppl.wall_clock(any, 'UTC')", UTC_CLOCK("$1")},
	{"ppl.instant(any, 'UTC')", UTC_INSTANT("$1")},
	{"ppl.date_add(any, const, 'UTC')", UTC_INSTANT(UTC_CLOCK("$1") " + $2")},
	{"ppl.date_add(any, any, 'UTC')", "timestamp_micros(unix_micros($1) + CAST($2 AS BIGINT))", ppl_if_second_varies},
	{"+|-(timestamp, interval)", "$1 $f $2 * INTERVAL 1 MICROSECOND", ppl_if_second_varies},
	{"-(timestamp, timestamp)", MICROS("$1") " - " MICROS("$2")},
	{"time(timestamp)", "substr(CAST($1 AS STRING), 12)"},
	{"text(time)", "$1"},
	{"ppl.time_text(timestamp)", "CAST($1 AS STRING)"},
	{"+(date, time)", "CAST(concat($1, ' ', $2) AS TIMESTAMP_NTZ)"},
	{"+(date, int4)", "date_add($1, $2)"},
	{"-(timestamptz, timestamptz)", "unix_micros($1) - unix_micros($2)"},
	{"date_part('epoch', timestamptz)", "unix_micros($2) / 1e6"},
	{"date_part('epoch', timestamp)", MICROS("$2") " / 1e6"},
	{"to_timestamp(float8)", "timestamp_micros(CAST(round($1 * 1e6) AS BIGINT))"},
	{"date_bin(any, timestamptz, any)",
	 "timestamp_micros(unix_micros($2) - pmod(unix_micros($2) - unix_micros($3), #1))"},
	{"date_bin(any, timestamp, any)", "$2 - pmod(" MICROS("$2") " - " MICROS("$3") ", #1) * INTERVAL 1 MICROSECOND"},
	{"ppl.span(any, const, " EPOCH ")", MONTH_SPAN("$1"), ppl_for_months},
	{"ppl.span(any, const, " EPOCH ", 'UTC')", UTC_INSTANT(MONTH_SPAN(UTC_CLOCK("$1"))), ppl_for_months},
	{"ppl.time_part('microsecond', any)", "CAST(extract(SECOND FROM $2) % 1 * 1000000 AS BIGINT)"},
	{"ppl.date_format(any, const)", "date_format($1, $2)", ppl_for_java_format},

	{"array", "array($0)"},
	{"cardinality", "cardinality($1)"},
	{"subscript(array, int4)", "get($1, $2 - 1)"},
	{"ppl.indexed", "$1"},
	{"ppl.member", "get($1, CAST(CASE WHEN $2 < 0 THEN cardinality($1) + $2 ELSE $2 END AS INT))"},
	{"array_to_string(_text, text)", "array_join($1, $2)"},
	{"= ANY(plain, array)", "exists($2, ppl_member -> ppl_member = $1)"},
	{"unnest(array)", "$1"},
	{"generate_series(integer, integer)", "CASE WHEN $1 <= $2 THEN sequence($1, $2) ELSE array() END"},
	{"ppl.unforeseen", "raise_error(concat($2, ' has no column for ', $1)) IS NULL"},

	{"row_number", "row_number()"},
	{"ppl.first|ppl.last", "$f($1, TRUE)"},
	{"ppl.first_asc|ppl.last_desc", "min_by($1, " IF_PRESENT("struct($0)") ")"},
	{"ppl.first_desc|ppl.last_asc", "max_by($1, " IF_PRESENT("struct($0)") ")"},
	{"ppl.arg_min(any, plain)", "min_by($1, " IF_PRESENT("$2") ")"},
	{"ppl.arg_max(any, plain)", "max_by($1, " IF_PRESENT("$2") ")"},
	{"ppl.percentile",
	 "get(array_sort(collect_list($1)$w), CAST(" PERCENTILE_PLACE("$2", "count($1)$w") " AS INT) - 1)"},
	{"ppl.take", NULL_IF_EMPTY("slice(collect_list($1)$w, 1, greatest($2, 0))")},
	{"ppl.take_asc", TAKE("TRUE")},
	{"ppl.take_desc", TAKE("FALSE")},
	{"array_agg_distinct|ppl.distinct_values(text)", NULL_IF_EMPTY("array_sort(collect_set($1)$w)")},
	{NULL}};

static const PplTypeSpelling types[] = {
	{BOOLOID, "BOOLEAN", "%s"},
	{INT2OID, "SMALLINT", "%sS"},
	{INT4OID, "INT", "%s"},
	{INT8OID, "BIGINT", "%sL"},
	{NUMERICOID, "DECIMAL(38, 18)", "%s"},
	{FLOAT4OID, "FLOAT", "%sF"},
	{FLOAT8OID, "DOUBLE", "%s"},
	{TEXTOID, "STRING", "%q"},
	{VARCHAROID, "STRING", "%q"},
	{UUIDOID, "STRING", "%q"},
	{INETOID, "STRING", "%q"},
	{JSONBOID, "STRING", "%q"},
	{TIMEOID, "STRING", "%q"},
	{DATEOID, "DATE", "DATE %q"},
	{TIMESTAMPOID, "TIMESTAMP_NTZ", "TIMESTAMP_NTZ %q"},
	{TIMESTAMPTZOID, "TIMESTAMP", "TIMESTAMP '%sZ'"},
	{BYTEAOID, "BINARY", "X%q"},
	{ANYARRAYOID, "ARRAY<%s>"},
	{InvalidOid},
};

/* Spark replaces ${variable} before it parses, inside quotes too. */
static const char *
quote_name(const char *name)
{
	return strstr(name, "${") ? NULL : ppl_backquote(name);
}

static const char *
quote_string(const char *text)
{
	StringInfoData quoted;

	initStringInfo(&quoted);
	for (const char *c = text; *c != '\0'; c++)
	{
		if (*c == '\'' || *c == '\\' || (*c == '{' && c > text && c[-1] == '$'))
			appendStringInfoChar(&quoted, '\\');
		appendStringInfoChar(&quoted, *c);
	}
	return psprintf("'%s'", quoted.data);
}

const PplDialect ppl_spark = {
	.name = "spark",
	.spellings = spellings,
	.types = types,
	.quote_name = quote_name,
	.quote_string = quote_string,
	.array = "array",
	.scan_order = "monotonically_increasing_id()",
	.values_row = "",
	.zip_sets = "inline(arrays_zip",
	.has_filter_clause = true,
	.has_nulls_clause = true,
	.has_full_join = true,
	.has_structs = true,
	.finds_group_keys = true,
};
