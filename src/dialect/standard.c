/*
 * standard.c
 *	  What Spark and MySQL write alike.
 *
 * An interval that is not a constant is a number of microseconds there.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "dialect/adapt.h"
#include "dialect/dialect.h"
#include "dialect/formulas.h"

/* The words that either engine reserves or gives a meaning by itself, and that hold only letters. */
static const char reserved[] =
	" accessible add all alter analyze and anti any array as asc asensitive authorization before between bigint binary"
	" blob both by call cascade case cast change char character check cluster collate collation column condition"
	" constraint continue convert create cross cube cursor database databases dec decimal declare default delayed"
	" delete desc describe deterministic distinct distinctrow distribute div double drop dual each else elseif empty"
	" enclosed end escape escaped except execute exists exit explain external false fetch filter float for force"
	" foreign from full fulltext function generated get grant group grouping groups having if ignore in index infile"
	" inner inout insensitive insert int integer intersect interval into is iterate join key keys kill lag lateral"
	" lead leading leave left library like limit linear lines load localtime localtimestamp lock long longblob"
	" longtext loop manual match maxvalue mediumblob mediumint mediumtext middleint minus mod modifies natural not"
	" ntile null numeric of offset on only optimize option optionally or order out outer outfile over overlaps"
	" parallel partition pivot precision primary procedure purge qualify range rank read reads real recursive"
	" references regexp release rename repeat replace require resignal restrict return revoke right rlike row rows"
	" schema schemas select semi sensitive separator set sets show signal smallint some sort spatial specific sql"
	" sqlexception sqlstate sqlwarning ssl starting stored system table tablesample terminated then time tinyblob"
	" tinyint tinytext to trailing trigger true undo union unique unknown unlock unpivot unsigned update usage use"
	" user using values varbinary varchar varcharacter varying virtual when where while window with write xor"
	" zerofill ";

/* Only a name of lower-case letters goes bare: many words with a digit or an underscore are reserved too. */
const char *
ppl_backquote(const char *name)
{
	StringInfoData quoted;

	if (name[strspn(name, "abcdefghijklmnopqrstuvwxyz")] == '\0' && !strstr(reserved, psprintf(" %s ", name)))
		return name;
	initStringInfo(&quoted);
	for (const char *c = name; *c != '\0'; c++)
		appendBinaryStringInfo(&quoted, *c == '`' ? "``" : c, *c == '`' ? 2 : 1);
	return psprintf("`%s`", quoted.data);
}

const PplSpelling ppl_standard_spellings[] = {
	PPL_COMMON_SPELLINGS,

	{"=|<>|<|<=|>|>=(number, number)", "$1 $f $2"},
	{"=|<>|<|<=|>|>=(date|timestamp, date|timestamp)", "$1 $f $2"},
	{"=|<>|<|<=|>|>=(timestamptz, timestamptz)", "$1 $f $2"},
	{"=|<>|<|<=|>|>=(text|bool|time|uuid|bytea, plain)", "@1 $f $2"},
	{"=|<>(inet, inet)", "$1 $f $2"},
	{"in", "@1 IN ($0)"},
	{"distinct(plain, plain)", "NOT (@1 <=> $2)"},
	{"nullif(plain, plain)", "nullif(@1, $2)"},
	{"coalesce", "coalesce($0)"},

	{"+|-|*(number, number)", "$1 $f $2"},
	{"-(number)", "0 - $1"},
	{"/(integer, integer)", "$1 DIV $2"},
	{"/(float, float)", "$1 / $2"},
	{"%(number, number)", "$1 % $2"},
	{"^(float8, float8)", "power($1, $2)"},
	{"abs|atan|atan2|cos|sin|tan|degrees|radians|sqrt|sign|ceil|floor", "$f($0)"},
	{"round(numeric)", "round($1)"},
	{"round(numeric, const)", "round($1, $2)"},
	{"trim_scale", "$1"},
	{"int4larger(any, const)", "CASE WHEN $1 < $2 THEN $2 ELSE $1 END"},
	{"random", "rand()"},
	{"ppl.to_double", "CASE WHEN regexp_like($1, " DOUBLE_PATTERN ") THEN CAST($1 AS DOUBLE) END"},

	{"int8(numeric)", "$1", ppl_if_sum_of_integers},
	{"int2|int4|int8(numeric)", "CAST(round($1) AS $t)"},
	{"int2|int4|int8(integer|bool)", "CAST($1 AS $t)"},
	{"float4|float8(number)", "CAST($1 AS $t)"},
	{"numeric(integer)", "CAST($1 AS DECIMAL(20, 0))"},
	{"text|varchar(text|varchar|uuid)", "$1"},
	{"text(integer)", "CAST($1 AS $t)"},
	{"text(bool)", "CASE WHEN $1 THEN 'true' WHEN NOT $1 THEN 'false' END"},
	{"date|timestamp(date|timestamp)", "CAST($1 AS $t)"},

	{"||(text, text)", "concat($1, $2)"},
	{"length(text)", "char_length($1)"},
	{"btrim(text)", "trim($1)"},
	{"ltrim|rtrim|reverse|octet_length(text)", "$f($1)"},
	{"left|right(text, int4)", "$f($1, $2)"},
	{"replace|concat_ws", "$f($0)"},
	{"substr", "substr($0)", ppl_if_second_is_counting_number},
	{"substr(text, int4)", "substr($1, CASE WHEN $2 < 1 THEN 1 ELSE $2 END)"},
	{"substr(text, int4, int4)", "substr($1, CASE WHEN $2 < 1 THEN 1 ELSE $2 END, $3 + least($2 - 1, 0))"},
	{"strpos", "instr(@1, $2)"},
	{"bttextcmp", "CASE WHEN @1 < $2 THEN -1 WHEN @1 > $2 THEN 1 WHEN @1 = $2 THEN 0 END"},
	{"ppl.upper|ppl.lower|ppl.crc32", "$f($1)"},
	{"ppl.sha2(any, '224'|'256'|'384'|'512')", "sha2($1, $2)"},

	{"+|-(timestamp, const)", "$1 $f $2", ppl_if_second_is_interval},
	{"*(interval, float8)", "round(#1 * $2)"},
	{"-(date, date)", "datediff($1, $2)"},
	{"date_part('epoch', interval)", "$2 / 1e6"},
	{"ppl.time_text(date)", "CAST($1 AS $t)"},
	{"ppl.time_part('year', any)", "year($2)"},
	{"ppl.time_part('quarter', any)", "quarter($2)"},
	{"ppl.time_part('month', any)", "month($2)"},
	{"ppl.time_part('week', any)", "weekofyear($2)"},
	{"ppl.time_part('day', any)", "day($2)"},
	{"ppl.time_part('hour', any)", "hour($2)"},
	{"ppl.time_part('minute', any)", "minute($2)"},
	{"ppl.time_part('second', any)", "second($2)"},
	{"ppl.time_part('day_of_year', any)", "dayofyear($2)"},
	{"ppl.time_part('days_since_sunday', any)", "dayofweek($2) - 1"},
	{"ppl.time_part('days_since_monday', any)", "weekday($2)"},
	{"ppl.time_part('minute_of_day', any)", "hour($2) * 60 + minute($2)"},
	{"ppl.time_part('second_of_day', any)", "hour($2) * 3600 + minute($2) * 60 + second($2)"},
	{"ppl.week(any, '0')", "(dayofyear($1) + 7 - dayofweek($1)) DIV 7"},

	{"count()", "count(*)"},
	{"count(any)", "count($1)"},
	{"count_distinct(any)", "count(DISTINCT @1)"},
	{"sum(number)", "sum($1)"},
	{"avg|var_samp|var_pop|stddev_samp|stddev_pop(float8)", "$f($1)"},
	{"min|max|ppl.min|ppl.max(plain)", "$f(@1)"},
	{"lag|lead", "$f($0)"},
	{NULL}};
