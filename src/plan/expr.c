/*
 * expr.c
 *	  Making expressions.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "common/shortest_dec.h"
#include "miscadmin.h"

#include "error.h"
#include "plan/expr.h"

/* An argument larger than this is not written out more than once. */
#define MAX_REPEATED_SIZE 32

#define MAX_EXPRESSION_SIZE 1000000

PplExpr *
ppl_make_expr(PplExprKind kind, PplType type, const char *text, List *args)
{
	PplExpr *expr = palloc0(sizeof(PplExpr));

	CHECK_FOR_INTERRUPTS();
	expr->kind = kind;
	expr->type = type;
	expr->text = text;
	expr->args = args;
	expr->location = -1;
	expr->size = 1;
	foreach_ptr(PplExpr, arg, args)
	{
		expr->flags |= arg->flags;
		expr->size += arg->size;
		expr->uses = bms_add_members(expr->uses, arg->uses);
		if (expr->location < 0)
			expr->location = arg->location;
		/* As in SQL, a column's collation wins over the default. */
		if (expr->type.collation == DEFAULT_COLLATION_OID && OidIsValid(arg->type.collation))
			expr->type.collation = arg->type.collation;
		if (expr->size > MAX_EXPRESSION_SIZE)
			ppl_error(ERRCODE_STATEMENT_TOO_COMPLEX, expr->location, "expression is too large");
	}
	return expr;
}

/* A copy whose errors point at "location". */
PplExpr *
ppl_located(const PplExpr *expr, int location)
{
	PplExpr *copy = palloc(sizeof(PplExpr));

	*copy = *expr;
	copy->location = location;
	return copy;
}

PplExpr *
ppl_constant(PplType type, const char *text)
{
	return ppl_make_expr(PPL_EXPR_CONSTANT, type, text, NIL);
}

PplExpr *
ppl_null(PplType type)
{
	return ppl_constant(type, NULL);
}

PplExpr *
ppl_bool(bool value)
{
	return ppl_constant(ppl_type(PPL_BOOLEAN), value ? "true" : "false");
}

/* An int if the value fits, or else a bigint. */
PplExpr *
ppl_int(int64 value)
{
	return ppl_constant(ppl_type(value == (int32) value ? PPL_INT : PPL_BIGINT), psprintf(INT64_FORMAT, value));
}

PplExpr *
ppl_double(double value)
{
	return ppl_constant(ppl_type(PPL_DOUBLE), double_to_shortest_decimal(value));
}

PplExpr *
ppl_string(const char *value)
{
	return ppl_constant(ppl_type(PPL_STRING), value);
}

/* Is its value known, and not null?  Then it is in expr->text. */
bool
ppl_is_constant(const PplExpr *expr)
{
	return expr->kind == PPL_EXPR_CONSTANT && expr->text != NULL;
}

/* Count how often the template holds each argument, into a zeroed array.  Returns the highest $n. */
int
ppl_template_uses(const PplExpr *expr, int *uses)
{
	int highest = 0;
	int rest = 0;

	for (const char *s = strpbrk(expr->text, "$\""); s != NULL; s = strpbrk(s + 1, "$\""))
	{
		int n = (int) strtol(s + 1, NULL, 10);

		/* A quoted name from the catalog may hold anything. */
		if (*s == '"')
		{
			s = strchr(s + 1, '"') ? strchr(s + 1, '"') : s;
			continue;
		}
		if (n > list_length(expr->args))
			elog(ERROR, "too few arguments for template \"%s\"", expr->text);
		if (n > 0)
			uses[n - 1]++;
		rest += s[1] == '0';
		highest = Max(highest, n);
	}
	for (int i = highest; i < list_length(expr->args); i++)
		uses[i] = rest;
	return highest;
}

PplExpr *
ppl_sql_list(PplType type, const char *template, List *args)
{
	PplExpr *expr = ppl_make_expr(PPL_EXPR_SQL, type, template, args);
	int *uses = palloc0(list_length(args) * sizeof(int));
	int repeats = 0;

	if (strstr(template, ") OVER "))
		expr->flags |= PPL_HAS_AGGREGATE | (strstr(template, ") OVER ordered") ? PPL_NEEDS_ORDER : 0);
	if (strstr(template, "(DISTINCT "))
		expr->flags |= PPL_SORTS_INPUT;
	if (strstr(template, ") FILTER ("))
		expr->flags |= PPL_HAS_FILTER;
	ppl_template_uses(expr, uses);
	foreach_ptr(PplExpr, arg, args)
	{
		int extra = Max(*uses - 1, 0);

		uses++;
		repeats += extra * arg->size;
		if (extra > 0 && arg->size > MAX_REPEATED_SIZE)
			expr->binds_args = !(expr->flags & PPL_HAS_AGGREGATE);
	}
	if (expr->binds_args)
		expr->flags |= PPL_HAS_SUBQUERY;
	else
		expr->size += repeats;
	return expr;
}

PplExpr *
ppl_sql_array(PplType type, const char *template, PplExpr *const *args)
{
	List *list = NIL;

	while (*args != NULL)
		list = lappend(list, *args++);
	return ppl_sql_list(type, template, list);
}

PplExpr *
ppl_and(PplExpr *a, PplExpr *b)
{
	return a && b ? ppl_test("$1 AND $2", a, b) : a ? a : b;
}

PplExpr *
ppl_or(PplExpr *a, PplExpr *b)
{
	return a && b ? ppl_test("$1 OR $2", a, b) : a ? a : b;
}

PplExpr *
ppl_not(PplExpr *a)
{
	return ppl_test("NOT $1", a);
}

/* That none of the values is null; NULL if there are none. */
PplExpr *
ppl_all_present(List *values)
{
	PplExpr *all = NULL;

	/* IS NOT NULL would look inside a composite. */
	foreach_ptr(PplExpr, value, values)
		all = ppl_and(all, ppl_test("$1 IS DISTINCT FROM NULL", value));
	return all;
}

/* The branches have one type.  With no "otherwise", the result is null there. */
PplExpr *
ppl_if(PplExpr *condition, PplExpr *then, PplExpr *otherwise)
{
	if (otherwise == NULL)
		return ppl_sql(then->type, "CASE WHEN $1 THEN $2 END", condition, then);
	return ppl_sql(then->type, "CASE WHEN $1 THEN $2 ELSE $3 END", condition, then, otherwise);
}

/* SQL's FILTER, on every aggregate in the expression. */
PplExpr *
ppl_only_where(PplExpr *aggregate, PplExpr *condition)
{
	PplExpr *expr = ppl_make_expr(PPL_EXPR_FILTERED, aggregate->type, NULL, list_make2(aggregate, condition));

	expr->type = aggregate->type;
	expr->flags |= PPL_HAS_FILTER;
	return expr;
}
