/*
 * string.c
 *	  Functions of strings, and their digests.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "plan/bind.h"
#include "plan/shape.h"

/* Null if any part is, unlike PostgreSQL's concat(). */
static PplExpr *
lower_concat(const PplCall *call)
{
	PplExpr *joined = linitial(call->args);

	for (int i = 1; i < list_length(call->args); i++)
		joined = ppl_sql(call->result, "$1 || $2", joined, ppl_arg(call, i));
	return joined;
}

/* value "in" value */
static void
parse_position(PplParser *p, PplSyntax *call)
{
	ppl_add(call, NULL, ppl_parse_value(p));
	if (!ppl_accept(p, ","))
		ppl_expect(p, "in");
	ppl_add(call, NULL, ppl_parse_value(p));
}

static bool
may_have_letters(const PplExpr *pattern)
{
	if (!ppl_is_constant(pattern))
		return true;
	for (const char *s = pattern->text; *s != '\0'; s++)
		if (IS_HIGHBIT_SET(*s) || pg_ascii_tolower(*s) != pg_ascii_toupper(*s))
			return true;
	return false;
}

/* Where case cannot matter, PostgreSQL's LIKE serves, and a btree index with it. */
static PplExpr *
match_like(PplExpr *value, PplExpr *pattern, bool case_sensitive)
{
	if (value->type.kind == PPL_VARIANT || value->path != NULL)
		return ppl_test("ppl.variant_like($1, $2, $3)", ppl_every_value(value), pattern, ppl_bool(case_sensitive));
	return ppl_test(case_sensitive || !may_have_letters(pattern) ? "$1 ~~ $2" : "ppl.ilike($1, $2)", value, pattern);
}

static PplExpr *
lower_like(const PplCall *call)
{
	PplExpr *value = ppl_arg(call, 0);
	PplExpr *pattern = ppl_arg(call, 1);
	PplExpr *sensitive = ppl_arg(call, 2) ? ppl_arg(call, 2) : ppl_bool(false);

	if (ppl_is_constant(sensitive))
		return match_like(value, pattern, strcmp(sensitive->text, "true") == 0);
	return ppl_if(sensitive, match_like(value, pattern, true), match_like(value, pattern, false));
}

static PplExpr *
lower_contains(const PplCall *call)
{
	PplExpr *part = ppl_arg(call, 1);
	StringInfoData pattern;

	if (part->kind == PPL_EXPR_PARAMETER)
		return ppl_test("strpos(ppl.lower($1) COLLATE \"C\", ppl.lower($2)) > 0", ppl_arg(call, 0), part);
	if (!ppl_is_constant(part))
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, part->location, "\"contains\" must be followed by a quoted string");
	initStringInfo(&pattern);
	appendStringInfoChar(&pattern, '%');
	for (const char *s = part->text; *s != '\0'; s++)
		appendStringInfo(&pattern, "%s%c", strchr("\\%_", *s) ? "\\" : "", *s);
	appendStringInfoChar(&pattern, '%');
	return match_like(ppl_arg(call, 0), ppl_string(pattern.data), false);
}

const PplFunctionDef ppl_string_functions[] = {
	{"ascii",
	 "(s string) int",
	 {"ppl.code_point($1)"},
	 "The code point of the first character; 0 if there is none.",
	 "ascii('A')"},
	{"concat",
	 "(s string...) string",
	 {.lower = lower_concat},
	 "Joins strings; null if one is.",
	 "concat('web', '-', '1')"},
	{"concat_ws",
	 "(separator string, s string...) string",
	 {"concat_ws($1, $0)"},
	 "Joins the strings that are not null, with a separator.",
	 "concat_ws('/', 'a', 'b')"},
	{"contains",
	 "(s string, part string) boolean",
	 {.lower = lower_contains},
	 "Written s contains 'part'. Holds the part, ignoring case.",
	 "'Timed out' contains 'TIMED'"},
	{"contains", "(s variant, part string) boolean", {.lower = lower_contains}},
	{"ilike",
	 "(s string, pattern string) boolean",
	 {.lower = lower_like},
	 "Matches as like does, always ignoring case. Also an operator.",
	 "'Error' ilike 'err%'"},
	{"ilike", "(s variant, pattern string) boolean", {.lower = lower_like}},
	{"left",
	 "(s string, length int) string",
	 {"left($1, int4larger($2, 0))"},
	 "The first characters.",
	 "left('hello', 2)"},
	{"length", "(s string) int", {"length($1)"}, "The number of characters.", "length('hello')"},
	{"like",
	 "(s string, pattern string, case_sensitive boolean?) boolean",
	 {.lower = lower_like},
	 "Matches a pattern in which % is any text and _ any character, ignoring case by default. Also an operator.",
	 "like('Error', 'e_r%')"},
	{"like", "(s variant, pattern string, case_sensitive boolean?) boolean", {.lower = lower_like}},
	{"locate",
	 "(part string, s string) int",
	 {"strpos($2, $1)"},
	 "Finds the part, counting from 1; 0 if absent. A negative start searches backwards from the end.",
	 "locate('l', 'hello', 4)"},
	{"locate", "(part string, s string, start int) int", {"ppl.locate($1, $2, $3)"}},
	{"lower", "(s string) string", {"ppl.lower($1)"}, "Converts to lower case.", "lower('Hello')"},
	{"ltrim", "(s string) string", {"ltrim($1)"}, "Removes leading spaces.", "ltrim('  hello')"},
	{"position",
	 "(part string, s string) int",
	 {"strpos($2, $1)", .parse = parse_position},
	 "Written position(part in s). Finds the part, counting from 1; 0 if absent.",
	 "position('l' in 'hello')"},
	{"reverse", "(s string) string", {"reverse($1)"}, "The characters in the opposite order.", "reverse('hello')"},
	{"right",
	 "(s string, length int) string",
	 {"right($1, int4larger($2, 0))"},
	 "The last characters.",
	 "right('hello', 2)"},
	{"rtrim", "(s string) string", {"rtrim($1)"}, "Removes trailing spaces.", "rtrim('hello  ')"},
	{"strcmp",
	 "(a string, b string) int",
	 {"sign(bttextcmp($1 COLLATE \"C\", $2))"},
	 "-1, 0 or 1 as a is before, equal to or after b.",
	 "strcmp('a', 'b')"},
	{"substring substr",
	 "(s string, from int) string",
	 {"substr($1, $2)"},
	 "The characters from a position, counting from 1.",
	 "substring('hello', 2, 3)"},
	{"substring substr", "(s string, from int, length int) string", {"substr($1, $2, $3)"}},
	{"trim", "(s string) string", {"btrim($1)"}, "Removes spaces at both ends.", "trim(' hello ')"},
	{"upper", "(s string) string", {"ppl.upper($1)"}, "Converts to upper case.", "upper('Hello')"},
	{NULL}};

const PplFunctionDef ppl_digest_functions[] = {
	{"crc32", "(s string) bigint", {"ppl.crc32($1)"}, "The CRC-32 checksum.", "crc32('hello')"},
	{"md5", "(s string) string", {"ppl.md5($1)"}, "The MD5 digest, in hexadecimal.", "md5('hello')"},
	{"sha1", "(s string) string", {"ppl.sha1($1)"}, "The SHA-1 digest, in hexadecimal.", "sha1('hello')"},
	{"sha2",
	 "(s string, bits int) string",
	 {"ppl.sha2($1, $2)"},
	 "The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal.",
	 "sha2('hello', 224)"},
	{NULL}};
