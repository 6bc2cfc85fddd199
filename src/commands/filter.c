/*
 * filter.c
 *	  Commands that keep some of the rows.
 */
#include "postgres.h"

#include "plan/bind.h"

/* where expression */
static void
parse_where(PplParser *p, PplSyntax *command)
{
	ppl_add(command, "condition", ppl_parse_expression(p));
}

static PplRel *
lower_where(PplRel *in, const PplSyntax *command)
{
	return ppl_filter(in, ppl_bind_condition(in, ppl_child(command, "condition")));
}

/* head [["limit" "="] count] ["from" offset] */
static void
parse_head(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"limit", ppl_parse_count}, {NULL}};

	if (!ppl_add(command, "limit", ppl_accept_count(p)))
		ppl_parse_options(p, command, options);
	if (ppl_accept(p, "from"))
		ppl_add(command, "from", ppl_parse_count(p));
}

static PplRel *
lower_head(PplRel *in, const PplSyntax *command)
{
	return ppl_limit(in, ppl_child_int(command, "limit", 10), ppl_child_int(command, "from", 0));
}

/* dedup [count] field {[","] field} {option} */
static void
parse_dedup(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"keepempty", ppl_parse_boolean}, {"consecutive", ppl_parse_boolean}, {NULL}};

	ppl_add(command, "count", ppl_accept_count(p));
	ppl_parse_loose_list(p, command, "field", ppl_parse_name, NULL);
	ppl_parse_options(p, command, options);
}

/* A column that is the same along each run of rows with equal keys.  Rows with a null key do not break a run. */
static PplExpr *
number_runs(PplRel **rel, List *keys, PplExpr *present)
{
	PplExpr *overall = ppl_row_number(rel, list_make1(present));
	PplExpr *within_key = ppl_row_number(rel, keys);

	return ppl_sql(overall->type, "$1 - $2", overall, within_key);
}

static PplRel *
lower_dedup(PplRel *in, const PplSyntax *command)
{
	List *keys = ppl_field_values(ppl_bind_fields(in, ppl_children(command, "field")));
	int64 count = ppl_child_int(command, "count", 1);
	bool keepempty = ppl_child_bool(command, "keepempty", false);
	PplExpr *present = ppl_all_present(keys);
	PplExpr *early;

	if (count == 0)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, ppl_child(command, "count")->location,
				  "dedup must keep at least one row of each key");
	if (!keepempty)
		in = ppl_filter(in, present);
	if (ppl_child_bool(command, "consecutive", false))
		keys = lcons(number_runs(&in, keys, present), list_copy(keys));
	early = ppl_compare("<=", ppl_row_number(&in, keys), ppl_int(count));
	return ppl_filter(in, keepempty ? ppl_or(ppl_not(present), early) : early);
}

const PplCommandDef ppl_filter_commands[] = {
	{"where", "condition", parse_where, lower_where, "Keeps the rows for which the condition is true.",
	 "source=logs | where status >= 500 | fields host, url, status"},
	{"head", "[[limit=]count] [from offset]", parse_head, lower_head, "Keeps the first rows, 10 by default.",
	 "source=logs | sort - bytes | head 2 | fields url, bytes"},
	{"dedup", "[count] field, ... [keepempty=bool] [consecutive=bool]", parse_dedup, lower_dedup,
	 "Keeps the first rows of each key, one by default. Rows with a null key are dropped unless keepempty is true; "
	 "consecutive=true removes only repeats that follow each other.",
	 "source=logs | sort - @timestamp | dedup host | fields host, url"},
	{NULL}};
