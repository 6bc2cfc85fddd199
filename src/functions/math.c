/*
 * math.c
 *	  Mathematical functions, and statistics over a call's arguments.
 */
#include "postgres.h"

#include "functions/operator.h"
#include "plan/bind.h"

/* round() and truncate(), which keep the type. */
static PplExpr *
lower_rounding(const PplCall *call)
{
	bool cut = strcmp(call->def->lowering.detail, "trunc") == 0;
	PplExpr *value = ppl_arg(call, 0);
	PplExpr *places = ppl_arg(call, 1) ? ppl_arg(call, 1) : ppl_int(0);

	if (ppl_is_integer(value->type) && ppl_is_constant(places) && *places->text != '-')
		return value;
	if (value->type.kind >= PPL_FLOAT)
		return ppl_sql(value->type, cut ? "ppl.truncate($1, $2)" : "ppl.round($1, $2)", ppl_as_printed(value), places);
	return ppl_sql(value->type, cut ? "trunc($1::numeric, $2)" : "round($1::numeric, $2)", value, places);
}

/* PostgreSQL would take an integer through a double. */
static PplExpr *
lower_whole(const PplCall *call)
{
	PplExpr *value = ppl_arg(call, 0);

	return ppl_is_integer(value->type) ? value : ppl_sql(value->type, call->def->lowering.detail, value);
}

/* Balanced, so that many terms make no deep tree. */
static PplExpr *
add_up(List *terms, int from, int count, int location)
{
	if (count == 1)
		return list_nth(terms, from);
	return ppl_call(PPL_SCALAR, "+",
					list_make2(add_up(terms, from, count / 2, location),
							   add_up(terms, from + count / 2, count - count / 2, location)),
					location);
}

static PplExpr *
lower_sum(const PplCall *call)
{
	return add_up(call->args, 0, list_length(call->args), call->location);
}

static PplExpr *
lower_avg(const PplCall *call)
{
	return ppl_call(PPL_SCALAR, "/", list_make2(lower_sum(call), ppl_double(list_length(call->args))), call->location);
}

/* The greatest or least of values that have a common type; NULL if there are none. */
static PplExpr *
extreme_of(const PplCall *call, List *values)
{
	List *sortable = NIL;
	PplType type;

	if (values == NIL)
		return NULL;
	values = ppl_unify(values, call->def->name, call->location);
	foreach_ptr(PplExpr, value, values)
		sortable = lappend(sortable, ppl_sortable(value));
	type = ((PplExpr *) linitial(sortable))->type;
	return ppl_cast(ppl_sql_list(type, call->def->lowering.detail, sortable), ((PplExpr *) linitial(values))->type);
}

/* Every string is greater than every number.  A mixed result is a string, unless it is sure to be a number. */
static PplExpr *
lower_extreme(const PplCall *call)
{
	bool greatest = strcmp(call->def->name, "max") == 0;
	bool always_a_number = false;
	List *numbers = NIL;
	List *others = NIL;
	PplExpr *number;
	PplExpr *other;

	foreach_ptr(PplExpr, value, call->args)
	{
		if (ppl_is_number(value->type))
			numbers = lappend(numbers, value);
		else
			others = lappend(others, value);
		always_a_number |= ppl_is_number(value->type) && ppl_is_constant(value);
	}
	other = extreme_of(call, others);
	if (numbers == NIL || other == NULL || other->type.kind != PPL_STRING)
		return extreme_of(call, call->args);
	number = extreme_of(call, numbers);
	if (always_a_number && !greatest)
		return number;
	return ppl_call(PPL_SCALAR, "coalesce", greatest ? list_make2(other, number) : list_make2(number, other),
					call->location);
}

const PplFunctionDef ppl_math_functions[] = {
	{"abs", "(x number) number", {"abs($1)"}, "The absolute value.", "abs(-2)"},
	{"acos", "(x double) double", {"ppl.acos($1)"}, "The arc cosine; null outside -1 to 1.", "acos(1)"},
	{"asin", "(x double) double", {"ppl.asin($1)"}, "The arc sine; null outside -1 to 1.", "asin(0)"},
	{"atan", "(x double) double", {"atan($1)"}, "The arc tangent. With two arguments it is atan2.", "atan(0)"},
	{"atan", "(y double, x double) double", {"atan2($1, $2)"}},
	{"atan2", "(y double, x double) double", {"atan2($1, $2)"}, "The angle of the point (x, y).", "atan2(0, -1)"},
	{"cbrt", "(x double) double", {"cbrt($1)"}, "The cube root.", "cbrt(-8)"},
	{"ceil ceiling", "(x number) number", {.lower = lower_whole, .detail = "ceil($1)"}, "Rounds up.", "ceil(1.2)"},
	{"conv",
	 "(digits string, from int, to int) string",
	 {"ppl.conv($1, $2, $3)"},
	 "Rewrites a whole number from one base to another, both from 2 to 36.",
	 "conv('ff', 16, 2)"},
	{"conv", "(digits integer, from int, to int) string", {"ppl.conv($1::text, $2, $3)"}},
	{"cos", "(x double) double", {"cos($1)"}, "The cosine of x radians.", "cos(0)"},
	{"cosh", "(x double) double", {"ppl.cosh($1)"}, "The hyperbolic cosine.", "cosh(0)"},
	{"cot", "(x double) double", {"ppl.cot($1)"}, "The cotangent of x radians; null at 0.", "round(cot(1), 4)"},
	{"degrees", "(x double) double", {"degrees($1)"}, "Converts radians to degrees.", "degrees(pi())"},
	{"e", "() double", {"exp(1::float8)"}, "The base of natural logarithms.", "e()"},
	{"exp", "(x double) double", {"ppl.exp($1)"}, "e to the power x.", "exp(0)"},
	{"expm1", "(x double) double", {"ppl.expm1($1)"}, "exp(x) - 1, accurate for small x.", "expm1(1e-20)"},
	{"floor", "(x number) number", {.lower = lower_whole, .detail = "floor($1)"}, "Rounds down.", "floor(-1.2)"},
	{"ln", "(x double) double", {"ppl.ln($1)"}, "The natural logarithm; an error unless x is positive.", "ln(e())"},
	{"log",
	 "(x double) double",
	 {"ppl.ln($1)"},
	 "The logarithm, natural by default; an error unless x is positive.",
	 "log(2, 8)"},
	{"log", "(base double, x double) double", {"ppl.log($1, $2)"}},
	{"log10",
	 "(x double) double",
	 {"ppl.log10($1)"},
	 "The logarithm to base 10; an error unless x is positive.",
	 "log10(1000)"},
	{"log2",
	 "(x double) double",
	 {"ppl.log2($1)"},
	 "The logarithm to base 2; null unless x is positive.",
	 "log2(1024)"},
	{"pi", "() double", {"pi()"}, "The ratio of a circle's circumference to its diameter.", "pi()"},
	{"pow power",
	 "(x double, y double) double",
	 {"ppl.pow($1, $2)"},
	 "x to the power y; null if that is no finite real number.",
	 "pow(2, 10)"},
	{"radians", "(x double) double", {"radians($1)"}, "Converts degrees to radians.", "radians(180)"},
	{"rand",
	 "() double",
	 {"random()", .is_volatile = true},
	 "A random number from 0 up to 1. A seed gives the same sequence each time.",
	 "rand(7)"},
	{"rand", "(seed int) double", {"ppl.rand($1)", .is_volatile = true}},
	{"rint", "(x double) double", {"round($1)"}, "The nearest whole number; a half goes to the even one.", "rint(2.5)"},
	{"round",
	 "(x number, places int?) number",
	 {.lower = lower_rounding, .detail = "round"},
	 "Rounds to decimal places, 0 by default; a half goes away from zero.",
	 "round(12.345, 2)"},
	{"sign signum", "(x number) number", {"sign($1)"}, "-1, 0 or 1.", "sign(-7)"},
	{"sin", "(x double) double", {"sin($1)"}, "The sine of x radians.", "sin(0)"},
	{"sinh", "(x double) double", {"ppl.sinh($1)"}, "The hyperbolic sine.", "sinh(0)"},
	{"sqrt", "(x double) double", {"ppl.sqrt($1)"}, "The square root; null if x is negative.", "sqrt(16)"},
	{"tan", "(x double) double", {"tan($1)"}, "The tangent of x radians.", "tan(0)"},
	{"truncate",
	 "(x number, places int?) number",
	 {.lower = lower_rounding, .detail = "trunc"},
	 "Cuts to decimal places, 0 by default.",
	 "truncate(12.345, 2)"},
	{NULL}};

const PplFunctionDef ppl_statistical_functions[] = {
	{"avg", "(x number...) double", {.lower = lower_avg}, "The mean of the arguments; null if one is.", "avg(1, 2, 6)"},
	{"max",
	 "(x any...) any",
	 {.lower = lower_extreme, .detail = "GREATEST($0)"},
	 "The greatest argument that is not null. Strings are greater than numbers.",
	 "max(3, 10, 7)"},
	{"min",
	 "(x any...) any",
	 {.lower = lower_extreme, .detail = "LEAST($0)"},
	 "The least argument that is not null. Numbers are less than strings.",
	 "min(3, 'a', 7)"},
	{"sum", "(x number...) number", {.lower = lower_sum}, "The sum of the arguments; null if one is.", "sum(1, 2, 6)"},
	{NULL}};
