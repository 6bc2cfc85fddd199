/*
 * operator.c
 *	  Arithmetic, comparison and logic.
 */
#include "postgres.h"

#include "plan/bind.h"

/* Integers are added and multiplied as bigint, so only a result that fits no integer type overflows. */
static PplExpr *
lower_arithmetic(const PplCall *call)
{
	List *args = ppl_unify(call->args, call->def->name, call->location);
	PplType type = ((PplExpr *) linitial(args))->type;

	if (ppl_is_integer(type))
		type = ppl_type(PPL_BIGINT);
	return ppl_sql(type, call->def->lowering.detail, ppl_cast(linitial(args), type), ppl_cast(lsecond(args), type));
}

/* Dividing by zero gives null. */
static PplExpr *
lower_division(const PplCall *call)
{
	List *args = ppl_unify(call->args, call->def->name, call->location);
	PplExpr *divisor = lsecond(args);
	PplType type = divisor->type;
	bool remainder = *call->def->name == '%';

	if (!ppl_is_constant(divisor) || strtod(divisor->text, NULL) == 0)
		divisor = ppl_sql(type, "NULLIF($1, $2)", divisor, ppl_constant(type, "0"));
	if (remainder && type.kind >= PPL_FLOAT)
		return ppl_sql(type, "$1 - trunc($1 / $2) * $2", linitial(args), divisor);
	return ppl_sql(type, remainder ? "$1 % $2" : "$1 / $2", linitial(args), divisor);
}

static PplExpr *
lower_comparison(const PplCall *call)
{
	return ppl_compare(call->def->lowering.detail, ppl_arg(call, 0), ppl_arg(call, 1));
}

static PplExpr *
lower_in(const PplCall *call)
{
	return ppl_in(ppl_arg(call, 0), list_copy_tail(call->args, 1));
}

static PplExpr *
lower_between(const PplCall *call)
{
	return ppl_and(ppl_compare(">=", ppl_arg(call, 0), ppl_arg(call, 1)),
				   ppl_compare("<=", ppl_arg(call, 0), ppl_arg(call, 2)));
}

#define ARITHMETIC(sql)                                                                                                \
	{                                                                                                                  \
		.lower = lower_arithmetic, .detail = (sql)                                                                     \
	}
#define COMPARISON(op)                                                                                                 \
	{                                                                                                                  \
		.lower = lower_comparison, .detail = (op)                                                                      \
	}

const PplFunctionDef ppl_operators[] = {
	{"+", "(a number, b number) number", ARITHMETIC("$1 + $2"), "Adds numbers, or joins strings.", "1 + 2"},
	{"+", "(a string, b string) string", {"$1 || $2"}},
	{"+", "(a number) number", {"$1"}},
	{"-", "(a number, b number) number", ARITHMETIC("$1 - $2"), "Subtracts, or negates.", "1 - 2"},
	{"-", "(a number) number", {"- $1"}},
	{"*", "(a number, b number) number", ARITHMETIC("$1 * $2"), "Multiplies.", "2 * 3"},
	{"/",
	 "(a number, b number) number",
	 {.lower = lower_division},
	 "Divides; two integers give an integer, and a zero divisor gives null.",
	 "7 / 2"},
	{"%",
	 "(a number, b number) number",
	 {.lower = lower_division},
	 "The remainder, with the sign of a; a zero divisor gives null.",
	 "7 % 2"},
	{"= ==", "(a any, b any) boolean", COMPARISON("="), "Is equal to.", "1 = 1.0"},
	{"!= <>", "(a any, b any) boolean", COMPARISON("<>"), "Is not equal to.", "'a' != 'A'"},
	{"<", "(a any, b any) boolean", COMPARISON("<"), "Is less than. Strings compare by code point.", "'Z' < 'a'"},
	{"<=", "(a any, b any) boolean", COMPARISON("<="), "Is at most.", "1 <= 1"},
	{">", "(a any, b any) boolean", COMPARISON(">"), "Is greater than.", "'10' > 9"},
	{">=", "(a any, b any) boolean", COMPARISON(">="), "Is at least.", "1 >= 2"},
	{"in",
	 "(value any, candidate any...) boolean",
	 {.lower = lower_in},
	 "Is equal to one of the candidates.",
	 "2 in (1, 2, 3)"},
	{"between",
	 "(value any, low any, high any) boolean",
	 {.lower = lower_between},
	 "Is in the range, ends included.",
	 "2 between 1 and 3"},
	{"and", "(a boolean, b boolean) boolean", {"$1 AND $2"}, "Both are true.", "true and false"},
	{"or", "(a boolean, b boolean) boolean", {"$1 OR $2"}, "Either is true.", "true or false"},
	{"xor", "(a boolean, b boolean) boolean", {"$1 <> $2"}, "Exactly one is true.", "true xor true"},
	{"not", "(a boolean) boolean", {"NOT $1"}, "The opposite.", "not true"},
	{NULL}};
