/*
 * condition.c
 *	  Functions that test values and choose between them.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "miscadmin.h"

#include "functions/operator.h"
#include "plan/bind.h"

/* The values in a type that holds any of them. */
static List *
widen_all(List *values)
{
	PplType type = ppl_type(PPL_NULL);
	List *widened = NIL;

	foreach_ptr(PplExpr, value, values)
		type = ppl_result_type(type, value->type);
	foreach_ptr(PplExpr, value, values)
		widened = lappend(widened, ppl_cast(value, type));
	return widened;
}

static PplExpr *
lower_coalesce(const PplCall *call)
{
	List *values = widen_all(call->args);

	return ppl_sql_list(((PplExpr *) linitial(values))->type, "COALESCE($0)", values);
}

/* The expression with null in place of each field that does not exist. */
static PplSyntax *
without_unknown_fields(PplRel *in, const PplSyntax *syntax)
{
	PplSyntax *copy;

	check_stack_depth();
	if (syntax->kind == PPL_SYNTAX_NAME && ppl_lookup_field(in, syntax->text) == NULL)
		return ppl_syntax(PPL_SYNTAX_NAME, "null", syntax->location);
	if (syntax->kind != PPL_SYNTAX_CALL)
		return unconstify(PplSyntax *, syntax);
	copy = ppl_syntax(syntax->kind, syntax->text, syntax->location);
	foreach_ptr(PplSyntax, child, syntax->children)
		ppl_add(copy, child->role, without_unknown_fields(in, child));
	return copy;
}

static PplExpr *
bind_coalesce(PplRel *in, const PplSyntax *call)
{
	return ppl_call(PPL_SCALAR, "coalesce", ppl_bind_list(in, without_unknown_fields(in, call)->children),
					call->location);
}

static PplExpr *
lower_if(const PplCall *call)
{
	List *branches = widen_all(list_copy_tail(call->args, 1));

	return ppl_if(ppl_arg(call, 0), linitial(branches), lsecond(branches));
}

/* condition "," value {"," condition "," value} ["else" value] */
static void
parse_case(PplParser *p, PplSyntax *call)
{
	do
	{
		ppl_add(call, NULL, ppl_parse_expression(p));
		ppl_expect(p, ",");
		ppl_add(call, NULL, ppl_parse_expression(p));
	} while (ppl_accept(p, ","));
	if (ppl_accept(p, "else"))
		ppl_add(call, NULL, ppl_parse_expression(p));
}

/* Conditions and values alternate; an odd argument at the end is the "else". */
static PplExpr *
lower_case(const PplCall *call)
{
	int branches = list_length(call->args) / 2;
	List *values = NIL;
	List *args = NIL;
	StringInfoData sql;

	for (int i = 0; i < branches; i++)
		values = lappend(values, ppl_arg(call, 2 * i + 1));
	values = lappend(values, ppl_arg(call, 2 * branches) ? llast(call->args) : ppl_null(ppl_type(PPL_NULL)));
	ppl_refuse_strings_with_numbers(values, "case", call->location);
	values = widen_all(values);

	initStringInfo(&sql);
	appendStringInfoString(&sql, "CASE");
	for (int i = 0; i < branches; i++)
	{
		args = lappend(args, ppl_coerce(ppl_arg(call, 2 * i), PPL_BOOLEAN));
		args = lappend(args, list_nth(values, i));
		appendStringInfo(&sql, " WHEN $%d THEN $%d", 2 * i + 1, 2 * i + 2);
	}
	appendStringInfo(&sql, " ELSE $%d END", 2 * branches + 1);
	return ppl_sql_list(((PplExpr *) llast(values))->type, sql.data, lappend(args, llast(values)));
}

static PplExpr *
lower_nullif(const PplCall *call)
{
	PplExpr *value = ppl_arg(call, 0);

	ppl_refuse_strings_with_numbers(call->args, "nullif", call->location);
	return ppl_if(ppl_compare("=", value, ppl_arg(call, 1)), ppl_null(value->type), value);
}

/* "detail" tests a string. */
static PplExpr *
lower_emptiness(const PplCall *call)
{
	PplExpr *value = ppl_arg(call, 0);

	if (value->type.kind == PPL_ARRAY)
		return ppl_test("COALESCE(cardinality($1) = 0, true)", value);
	return ppl_test(call->def->lowering.detail, ppl_cast(value, ppl_type(PPL_STRING)));
}

const PplFunctionDef ppl_condition_functions[] = {
	{"isnull", "(value any) boolean", {"$1 IS NOT DISTINCT FROM NULL"}, "Is null.", "isnull(1 / 0)"},
	{"isnotnull ispresent", "(value any) boolean", {"$1 IS DISTINCT FROM NULL"}, "Is not null.", "isnotnull('')"},
	{"isempty",
	 "(value any) boolean",
	 {.lower = lower_emptiness, .detail = "$1 IS NULL OR $1 = ''"},
	 "Is null or empty.",
	 "isempty('')"},
	{"isblank",
	 "(value any) boolean",
	 {.lower = lower_emptiness, .detail = "COALESCE(ltrim($1) = '', true)"},
	 "Is null, empty or all spaces.",
	 "isblank('  ')"},
	{"ifnull",
	 "(value any, fallback any) any",
	 {.lower = lower_coalesce},
	 "The value, or the fallback if it is null.",
	 "ifnull(1 / 0, -1)"},
	{"coalesce",
	 "(value any...) any",
	 {.lower = lower_coalesce, .bind = bind_coalesce},
	 "The first value that is not null. A field that does not exist counts as null; values of mixed types become strings.",
	 "coalesce(nickname, 'anonymous')"},
	{"nullif",
	 "(value any, unwanted any) any",
	 {.lower = lower_nullif},
	 "The value, or null if it equals the unwanted one.",
	 "nullif('-', '-')"},
	{"if",
	 "(condition boolean, then any, else any) any",
	 {.lower = lower_if},
	 "Chooses one of two values.",
	 "if(1 > 2, 'yes', 'no')"},
	{"case",
	 "(condition boolean, value any...) any",
	 {.lower = lower_case, .parse = parse_case},
	 "Written case(condition, value, ... [else value]). The value after the first condition that is true.",
	 "case(404 < 400, 'ok', 404 < 500, 'client' else 'server')"},
	{NULL}};
