/*
 * condition.c
 *	  Functions that test values and choose between them.
 */
#include "postgres.h"

#include "plan/bind.h"

const PplFunctionDef ppl_condition_functions[] = {
	{"isnull", "(value any) boolean", {"$1 IS NOT DISTINCT FROM NULL"}, "Is null.", "isnull(1 / 0)"},
	{"isnotnull ispresent", "(value any) boolean", {"$1 IS DISTINCT FROM NULL"}, "Is not null.", "isnotnull('')"},
	{"ifnull",
	 "(value same, fallback same) same",
	 {"COALESCE($1, $2)"},
	 "The value, or the fallback if it is null.",
	 "ifnull(1 / 0, -1)"},
	{"if",
	 "(condition boolean, then same, else same) same",
	 {"CASE WHEN $1 THEN $2 ELSE $3 END"},
	 "Chooses one of two values.",
	 "if(1 > 2, 'yes', 'no')"},
	{NULL}};
