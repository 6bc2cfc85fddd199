/*
 * operator.c
 *	  Arithmetic, comparison and logic.
 */
#include "postgres.h"

#include "functions/operator.h"
#include "plan/bind.h"

PplExpr *
ppl_as_printed(PplExpr *number)
{
	PplType type = ppl_type(PPL_DOUBLE);

	return number->type.kind == PPL_FLOAT ? ppl_sql(type, "ppl.as_printed($1)", number) : ppl_cast(number, type);
}

/* The wider of the operands' types; a float and a decimal meet in a double. */
static PplType
operand_type(const PplCall *call)
{
	PplKind a = ppl_arg(call, 0)->type.kind;
	PplKind b = ppl_arg(call, 1)->type.kind;

	return ppl_type(Min(a, b) == PPL_DECIMAL && Max(a, b) == PPL_FLOAT ? PPL_DOUBLE : Max(a, b));
}

/* "detail" names the function that gives null on overflow.  Rounding its result to a float is exact. */
static PplExpr *
floating_arithmetic(const PplCall *call, PplType type)
{
	const char *template = psprintf("ppl.%s($1, $2)", call->def->lowering.detail);
	PplExpr *result =
		ppl_sql(ppl_type(PPL_DOUBLE), template, ppl_cast(ppl_arg(call, 0), type), ppl_cast(ppl_arg(call, 1), type));

	return type.kind == PPL_FLOAT ? ppl_sql(type, "ppl.float_or_null($1)", result) : result;
}

/* Integers are added and multiplied in the next wider type, so only bigint overflows. */
static PplExpr *
lower_arithmetic(const PplCall *call)
{
	PplType type = operand_type(call);

	if (type.kind >= PPL_FLOAT)
		return floating_arithmetic(call, type);
	if (ppl_is_integer(type))
		type = ppl_type(type.kind == PPL_SMALLINT ? PPL_INT : PPL_BIGINT);
	return ppl_sql(type, psprintf("$1 %c $2", *call->def->name), ppl_cast(ppl_arg(call, 0), type),
				   ppl_cast(ppl_arg(call, 1), type));
}

/* Two JSON values are joined in the rows where both are strings. */
static PplExpr *
lower_variant_sum(const PplCall *call)
{
	PplExpr *a = ppl_arg(call, 0);
	PplExpr *b = ppl_arg(call, 1);
	PplType string = ppl_type(PPL_STRING);
	PplType number = ppl_type(PPL_DECIMAL);
	PplExpr *joined = ppl_sql(string, "$1 || $2", ppl_cast(a, string), ppl_cast(b, string));
	PplExpr *sum = ppl_sql(number, "$1 + $2", ppl_cast(a, number), ppl_cast(b, number));

	return ppl_if(ppl_test("jsonb_typeof($1) = 'string' AND jsonb_typeof($2) = 'string'", a, b),
				  ppl_cast(joined, call->result), ppl_cast(sum, call->result));
}

/* Dividing by zero gives null. */
static PplExpr *
divide(const PplCall *call, PplType type, const char *template)
{
	PplExpr *divisor = ppl_cast(ppl_arg(call, 1), type);

	if (!ppl_is_constant(divisor) || strtod(divisor->text, NULL) == 0)
		divisor = ppl_sql(type, "NULLIF($1, $2)", divisor, ppl_constant(type, "0"));
	return ppl_sql(type, template, ppl_cast(ppl_arg(call, 0), type), divisor);
}

static PplExpr *
lower_quotient(const PplCall *call)
{
	PplType type = operand_type(call);

	if (type.kind >= PPL_FLOAT)
		return floating_arithmetic(call, type);
	return divide(call, type, type.kind == PPL_DECIMAL ? "trim_scale($1 / $2)" : "$1 / $2");
}

static PplExpr *
lower_remainder(const PplCall *call)
{
	PplType type = operand_type(call);

	if (type.kind < PPL_FLOAT)
		return divide(call, type, "$1 % $2");
	return ppl_sql(type, "ppl.mod($1, $2)", ppl_as_printed(ppl_arg(call, 0)), ppl_as_printed(ppl_arg(call, 1)));
}

/* "detail" names the function that moves a time. */
static PplExpr *
lower_shift(const PplCall *call)
{
	return ppl_call(PPL_SCALAR, call->def->lowering.detail, call->args, call->location);
}

static PplExpr *
lower_comparison(const PplCall *call)
{
	return ppl_compare(call->def->lowering.detail, ppl_arg(call, 0), ppl_arg(call, 1));
}

/* A boolean field that is null counts as differing from both true and false.  NULL for any other operands. */
static PplExpr *
flag_differs(PplExpr *a, PplExpr *b)
{
	PplExpr *field = ppl_is_constant(a) ? b : a;
	PplExpr *literal = ppl_is_constant(a) ? a : b;

	if (field->kind == PPL_EXPR_CONSTANT || !ppl_is_constant(literal) || literal->type.kind != PPL_BOOLEAN ||
		(field->type.kind != PPL_VARIANT && (field->kind != PPL_EXPR_COLUMN || field->type.kind != PPL_BOOLEAN)))
		return NULL;
	return ppl_test(strcmp(literal->text, "true") == 0 ? "$1 IS NOT TRUE" : "$1 IS NOT FALSE",
					ppl_cast(field, literal->type));
}

static PplExpr *
lower_inequality(const PplCall *call)
{
	PplExpr *differs = flag_differs(ppl_arg(call, 0), ppl_arg(call, 1));

	return differs ? differs : ppl_compare("<>", ppl_arg(call, 0), ppl_arg(call, 1));
}

/* "not flag = true" means "flag != true". */
static PplExpr *
bind_not(PplRel *in, const PplSyntax *call)
{
	const PplSyntax *test = list_length(call->children) == 1 ? linitial(call->children) : NULL;
	List *operands;
	PplExpr *differs;

	if (test == NULL || test->kind != PPL_SYNTAX_CALL ||
		(strcmp(test->text, "=") != 0 && strcmp(test->text, "==") != 0))
		return ppl_call(PPL_SCALAR, "not", ppl_bind_list(in, call->children), call->location);
	operands = ppl_bind_list(in, test->children);
	differs = flag_differs(linitial(operands), lsecond(operands));
	return differs ? differs : ppl_not(ppl_call(PPL_SCALAR, "=", operands, test->location));
}

void
ppl_refuse_strings_with_numbers(List *values, const char *what, int location)
{
	const PplExpr *number = NULL;
	const PplExpr *string = NULL;

	foreach_ptr(PplExpr, value, values)
	{
		number = ppl_is_number(value->type) ? value : number;
		string = value->type.kind == PPL_STRING ? value : string;
	}
	if (number != NULL && string != NULL)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("\"%s\" cannot mix %s and string", what, ppl_type_name(number->type)),
				errhint("Convert one of them with cast()."), ppl_errposition(location));
}

static PplExpr *
lower_in(const PplCall *call)
{
	ppl_refuse_strings_with_numbers(call->args, "in", call->location);
	return ppl_in(ppl_arg(call, 0), list_copy_tail(call->args, 1));
}

static PplExpr *
lower_between(const PplCall *call)
{
	ppl_refuse_strings_with_numbers(call->args, "between", call->location);
	return ppl_and(ppl_compare(">=", ppl_arg(call, 0), ppl_arg(call, 1)),
				   ppl_compare("<=", ppl_arg(call, 0), ppl_arg(call, 2)));
}

#define ARITHMETIC(function)                                                                                           \
	{                                                                                                                  \
		.lower = lower_arithmetic, .detail = (function)                                                                \
	}
#define COMPARISON(op)                                                                                                 \
	{                                                                                                                  \
		.lower = lower_comparison, .detail = (op)                                                                      \
	}

const PplFunctionDef ppl_operators[] = {
	{"+ add", "(a number, b number) number", ARITHMETIC("add"),
	 "Adds numbers, joins strings, or moves a time on by an interval; the last is not in OpenSearch.", "1 + 2"},
	{"+ add", "(a string, b string) string", {"$1 || $2"}},
	{"+ add", "(a variant, b variant) variant", {.lower = lower_variant_sum}},
	{"+ add", "(a datetime, b interval) timestamp", {.lower = lower_shift, .detail = "date_add"}},
	{"+ add", "(a number) number", {"$1"}},
	{"- subtract", "(a number, b number) number", ARITHMETIC("subtract"),
	 "Subtracts, negates, or moves a time back by an interval; the last is not in OpenSearch.", "1 - 2"},
	{"- subtract", "(a datetime, b interval) timestamp", {.lower = lower_shift, .detail = "date_sub"}},
	{"- subtract", "(a number) number", {"- $1"}},
	{"* multiply", "(a number, b number) number", ARITHMETIC("multiply"), "Multiplies.", "2 * 3"},
	{"/ divide",
	 "(a number, b number) number",
	 {.lower = lower_quotient, .detail = "divide"},
	 "Divides; two integers give an integer, and a zero divisor gives null.",
	 "7 / 2"},
	{"% mod modulus",
	 "(a number, b number) number",
	 {.lower = lower_remainder},
	 "The remainder, with the sign of a; a zero divisor gives null.",
	 "7 % 2"},
	{"= ==", "(a any, b any) boolean", COMPARISON("="), "Is equal to.", "1 = 1.0"},
	{"!= <>",
	 "(a any, b any) boolean",
	 {.lower = lower_inequality},
	 "Is not equal to. A null boolean field differs from both true and false.",
	 "'a' != 'A'"},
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
	{"not", "(a boolean) boolean", {"NOT $1", .bind = bind_not}, "The opposite.", "not true"},
	{NULL}};
