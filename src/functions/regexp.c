/*
 * regexp.c
 *	  Functions that take a regular expression.
 */
#include "postgres.h"

#include "functions/regexp.h"
#include "runtime/regex.h"

List *
ppl_check_pattern(const PplExpr *pattern)
{
	ErrorContextCallback frame;
	List *names;

	if (!ppl_is_constant(pattern))
		return NIL;
	ppl_begin_pointing(&frame, pattern->location);
	names = ppl_check_regex(pattern->text);
	ppl_end_pointing(&frame);
	return names;
}

PplExpr *
ppl_matches(PplExpr *subject, PplExpr *pattern)
{
	ppl_check_pattern(pattern);
	return ppl_test("ppl.regexp_like($1, $2)", subject, pattern);
}

PplExpr *
ppl_replace_matches(PplExpr *subject, PplExpr *pattern, PplExpr *replacement, int occurrence)
{
	List *names = ppl_check_pattern(pattern);

	if (ppl_is_constant(pattern) && ppl_is_constant(replacement))
	{
		ErrorContextCallback frame;

		ppl_begin_pointing(&frame, replacement->location);
		ppl_check_replacement(replacement->text, names);
		ppl_end_pointing(&frame);
	}
	return ppl_sql(ppl_type(PPL_STRING), "ppl.regexp_replace($1, $2, $3, $4)", subject, pattern, replacement,
				   ppl_int(occurrence));
}

static PplExpr *
lower_match(const PplCall *call)
{
	return ppl_matches(ppl_arg(call, 0), ppl_arg(call, 1));
}

static PplExpr *
lower_replace(const PplCall *call)
{
	return ppl_replace_matches(ppl_arg(call, 0), ppl_arg(call, 1), ppl_arg(call, 2), 0);
}

const PplFunctionDef ppl_regexp_functions[] = {
	{"regexp_match regex_match regexp",
	 "(s string, pattern string) boolean",
	 {.lower = lower_match},
	 "Whether a Java regular expression matches any part of s. Also written \"s regexp pattern\".",
	 "regexp_match('GET /cart', '^(GET|HEAD) ')"},
	{"replace regexp_replace",
	 "(s string, pattern string, replacement string) string",
	 {.lower = lower_replace},
	 "Replaces every match of a Java regular expression. In the replacement, $1, \\1 and ${name} stand for groups.",
	 "replace('2025-03-01', '([0-9]+)-([0-9]+)-([0-9]+)', '$3/$2/$1')"},
	{NULL}};
