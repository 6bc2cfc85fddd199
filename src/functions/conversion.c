/*
 * conversion.c
 *	  Functions that change a value's type.
 */
#include "postgres.h"

#include "plan/bind.h"

/* expression "as" type */
static void
parse_cast(PplParser *p, PplSyntax *call)
{
	ppl_add(call, NULL, ppl_parse_expression(p));
	ppl_expect(p, "as");
	ppl_add(call, NULL, ppl_parse_keyword(p, "string|int|integer|long|float|double|boolean|date|time|timestamp|ip"));
}

static PplExpr *
lower_cast(const PplCall *call)
{
	const char *name = ppl_arg(call, 1)->text;
	PplType type;

	if (!ppl_type_named(name, &type))
		type = ppl_type(strcmp(name, "long") == 0 ? PPL_BIGINT : PPL_INT);
	return ppl_cast(ppl_arg(call, 0), type);
}

const PplFunctionDef ppl_conversion_functions[] = {
	{"cast",
	 "(value any, type string) any",
	 {.lower = lower_cast, .parse = parse_cast},
	 "Written cast(value as type). Converts to string, int, long, float, double, boolean, date, time, timestamp or ip.",
	 "cast(2.7 as int)"},
	{NULL}};
