/*
 * conversion.c
 *	  Functions that change or tell a value's type.
 */
#include "postgres.h"

#include "utils/formatting.h"

#include "plan/bind.h"

/* expression "as" type */
static void
parse_cast(PplParser *p, PplSyntax *call)
{
	ppl_add(call, NULL, ppl_parse_expression(p));
	ppl_expect(p, "as");
	ppl_add(call, NULL,
			ppl_parse_keyword(p, "string|int|integer|long|float|double|boolean|date|time|timestamp|ip|json"));
}

static PplExpr *
lower_cast(const PplCall *call)
{
	const char *name = ppl_arg(call, 1)->text;
	PplType type;

	if (strcmp(name, "json") == 0)
		return ppl_call(PPL_SCALAR, "json", list_make1(ppl_arg(call, 0)), call->location);
	if (!ppl_type_named(name, &type))
		elog(ERROR, "unknown type \"%s\" in a cast", name);
	return ppl_cast(ppl_arg(call, 0), type);
}

static PplExpr *
lower_tostring(const PplCall *call)
{
	PplExpr *value = ppl_arg(call, 0);
	PplExpr *format = ppl_arg(call, 1);

	if (format == NULL || value->type.kind == PPL_BOOLEAN)
		return ppl_cast(value, call->result);
	if (ppl_is_integer(value->type) || value->type.kind == PPL_FLOAT)
		value = ppl_cast(value, ppl_type(ppl_is_integer(value->type) ? PPL_BIGINT : PPL_DOUBLE));
	return ppl_sql(call->result, "ppl.format_number($1, $2)", value, format);
}

/* To a client a decimal is a double.  A JSON value has a type of its own in each row. */
static PplExpr *
lower_typeof(const PplCall *call)
{
	PplExpr *value = ppl_arg(call, 0);
	const char *name = ppl_type_name(value->type.kind == PPL_DECIMAL ? ppl_type(PPL_DOUBLE) : value->type);

	if (value->type.kind == PPL_VARIANT)
		return ppl_sql(call->result,
					   "CASE WHEN jsonb_typeof($1) = 'object' THEN 'STRUCT'"
					   " WHEN jsonb_typeof($1) <> 'number' THEN ppl.upper(jsonb_typeof($1))"
					   " WHEN scale($1::numeric) = 0 THEN 'BIGINT'"
					   " WHEN $1 IS NOT NULL THEN 'DOUBLE' ELSE 'UNDEFINED' END",
					   value);
	return ppl_string(value->type.kind == PPL_NULL ? "UNDEFINED" : asc_toupper(name, strlen(name)));
}

const PplFunctionDef ppl_conversion_functions[] = {
	{"cast",
	 "(value any, type string) any",
	 {.lower = lower_cast, .parse = parse_cast},
	 "Written cast(value as type). Converts to string, int, long, float, double, boolean, date, time, timestamp, ip or json. A value that is no such number or boolean gives null.",
	 "cast(2.7 as int)"},
	{"tonumber",
	 "(s string) double",
	 {"ppl.tonumber($1, 10)"},
	 "Reads a number, in a base from 2 to 36; null if it is none.",
	 "tonumber('ff', 16)"},
	{"tonumber", "(s string, base int) double", {"ppl.tonumber($1, $2)"}},
	{"tostring",
	 "(value any) string",
	 {.lower = lower_tostring},
	 "Converts to a string. A number can have the format binary, hex, commas, duration (seconds as HH:MM:SS) or duration_millis.",
	 "tostring(1234567.891, 'commas')"},
	{"tostring", "(value string, format string) string", {.lower = lower_tostring}},
	{"tostring", "(value number, format string) string", {.lower = lower_tostring}},
	{"tostring", "(value boolean, format string) string", {.lower = lower_tostring}},
	{"typeof", "(value any) string", {.lower = lower_typeof}, "The name of the value's type.", "typeof(1 + 1)"},
	{NULL}};
