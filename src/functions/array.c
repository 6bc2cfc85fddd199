/*
 * array.c
 *	  Functions that make arrays and take them apart.
 */
#include "postgres.h"

#include "functions/array.h"
#include "functions/regexp.h"

/* "what" names the function or command for the error. */
PplExpr *
ppl_as_array(PplExpr *value, const char *what)
{
	if (value->type.kind == PPL_ARRAY)
		return value;
	if (value->type.kind != PPL_NULL && !ppl_may_be_array(value->type))
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("\"%s\" needs an array, but this is %s", what, ppl_type_name(value->type)),
				errhint("array(value) makes an array of one value."), ppl_errposition(value->location));
	return ppl_cast(value, ppl_array_type(ppl_type(PPL_VARIANT)));
}

/* A row for each member.  If "position" is given, it is left a column that counts them from 0. */
PplExpr *
ppl_expand_array(PplRel **rel, PplExpr *array, PplExpr **position)
{
	List *sets = list_make1(ppl_sql(ppl_element_type(array->type), "unnest($1)", array));
	List *columns;

	if (position != NULL)
		sets = lappend(sets, ppl_sql(ppl_type(PPL_INT), "generate_series(0, cardinality($1) - 1)", array));
	columns = ppl_expand(rel, sets);
	if (position != NULL)
		*position = lsecond(columns);
	return linitial(columns);
}

/* The type of members that may be of either type, and keep their kind. */
PplType
ppl_mixed_member_type(PplType a, PplType b)
{
	if (a.kind == PPL_NULL || b.kind == PPL_NULL || ppl_same_type(a, b) || (ppl_is_number(a) && ppl_is_number(b)) ||
		(a.kind == b.kind && a.kind < PPL_ARRAY))
		return ppl_result_type(a, b);
	return ppl_type(PPL_VARIANT);
}

static PplExpr *
make_array(PplType member, List *values)
{
	List *members = NIL;

	foreach_ptr(PplExpr, value, values)
		members = lappend(members, ppl_cast(value, member));
	return ppl_sql_list(ppl_array_type(member), "ARRAY[$0]", members);
}

static PplExpr *
lower_array(const PplCall *call)
{
	PplType member = ppl_type(PPL_NULL);

	foreach_ptr(PplExpr, value, call->args)
	{
		PplType type = ppl_may_be_array(value->type) ? ppl_type(PPL_VARIANT) : value->type;
		PplType common;

		if (member.kind >= PPL_ARRAY || type.kind >= PPL_ARRAY)
			member = ppl_mixed_member_type(member, type);
		else if (member.kind == PPL_STRING || type.kind == PPL_STRING || ppl_common_type(member, type, &common))
			member = ppl_result_type(member, type);
		else
			ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
					errmsg("\"array\" cannot mix %s and %s", ppl_type_name(member), ppl_type_name(type)),
					errhint("mvappend() takes values of any types."), ppl_errposition(value->location));
	}
	return make_array(member.kind == PPL_NULL ? ppl_type(PPL_STRING) : member, call->args);
}

static PplExpr *
lower_mvappend(const PplCall *call)
{
	PplType member = ppl_type(PPL_NULL);
	List *singles = NIL;
	List *parts = NIL;
	PplExpr *all;

	foreach_ptr(PplExpr, value, call->args)
	{
		PplType type = value->type;

		if (ppl_may_be_array(type))
			type = ppl_element_type(ppl_as_array(value, "mvappend")->type);
		member = ppl_mixed_member_type(member, type);
	}
	if (member.kind == PPL_NULL)
		member = ppl_type(PPL_STRING);

	/* Each run of single values makes one part. */
	for (int i = 0; i < list_length(call->args); i++)
	{
		PplExpr *value = ppl_arg(call, i);
		const PplExpr *next = ppl_arg(call, i + 1);

		if (ppl_may_be_array(value->type))
		{
			parts = lappend(parts, ppl_cast(value, ppl_array_type(member)));
			continue;
		}
		singles = lappend(singles, value);
		if (next == NULL || ppl_may_be_array(next->type))
		{
			parts = lappend(parts, make_array(member, singles));
			singles = NIL;
		}
	}
	all = linitial(parts);
	foreach_ptr(PplExpr, part, list_length(parts) > 1 ? list_copy_tail(parts, 1) : list_make1(ppl_null(all->type)))
		all = ppl_sql(part->type, "ppl.mvappend($1, $2)", all, part);
	return all;
}

static PplExpr *
lower_member(const PplCall *call)
{
	return ppl_sql_list(ppl_element_type(ppl_arg(call, 0)->type), "ppl.member($1, $2)", call->args);
}

/* A template whose array arguments are to hold strings. */
static PplExpr *
lower_over_strings(const PplCall *call)
{
	List *args = NIL;

	foreach_ptr(PplExpr, arg, call->args)
		args = lappend(args, arg->type.kind == PPL_ARRAY ? ppl_cast(arg, ppl_type(PPL_ARRAY)) : arg);
	return ppl_sql_list(call->result, call->def->lowering.detail, args);
}

static PplExpr *
lower_mvfind(const PplCall *call)
{
	ppl_check_pattern(ppl_arg(call, 1));
	return lower_over_strings(call);
}

const PplFunctionDef ppl_array_functions[] = {
	{"array",
	 "(value any...?) array",
	 {.lower = lower_array},
	 "An array of the values, in one type; beside a string, numbers become strings.",
	 "array(1, 2.5)"},
	{"array_length", "(values array) int", {"cardinality($1)"}, "The number of members.", "array_length(array(7, 8))"},
	{"mvappend",
	 "(value any...) array",
	 {.lower = lower_mvappend},
	 "One array of the values and of the members of those that are arrays, less the nulls; null if none is left.",
	 "mvappend(1, array(2, 3))"},
	{"mvjoin",
	 "(values array, delimiter string) string",
	 {.lower = lower_over_strings, .detail = "array_to_string($1, $2)"},
	 "Joins the members that are not null.",
	 "mvjoin(array('a', 'b'), ', ')"},
	{"mvindex",
	 "(values array, index bigint) any",
	 {.lower = lower_member},
	 "The member at an index, or the members from start to end, inclusive. 0 is the first and -1 the last. Out of "
	 "range, the member is null and the array empty.",
	 "mvindex(array('a', 'b', 'c'), -1)"},
	{"mvindex", "(values array, start bigint, end bigint) array", {"ppl.slice($1, $2, $3)"}},
	{"mvfind",
	 "(values array, regex string) int",
	 {.lower = lower_mvfind, .detail = "ppl.mvfind($1, $2)"},
	 "The index, from 0, of the first member that holds a match; null if none does.",
	 "mvfind(array('cat', 'dog'), 'o+')"},
	{"mvdedup",
	 "(values array) array",
	 {"ppl.mvdedup($1)"},
	 "Keeps the first of equal members, in order.",
	 "mvdedup(array(2, 1, 2))"},
	{"mvzip",
	 "(left array, right array, delimiter string?) string[]",
	 {.lower = lower_over_strings, .detail = "ppl.mvzip($0)"},
	 "Joins members pair by pair, by default with a comma, up to the end of the shorter array.",
	 "mvzip(array('a', 'b'), array(80, 443), ':')"},
	{"split",
	 "(s string, delimiter string) string[]",
	 {"CASE WHEN $2 IS NOT NULL THEN string_to_array($1, NULLIF($2, '')) END"},
	 "The parts between delimiters; with an empty delimiter, the characters.",
	 "split('a;b;c', ';')"},
	{NULL}};
