/*
 * compare.c
 *	  Comparing, ordering and grouping values.
 *
 * Wherever it can, a comparison leaves a column as it is and converts the other
 * side, so that indexes, statistics and partition pruning apply.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "utils/pg_locale.h"
#include "utils/typcache.h"

#include "error.h"
#include "plan/temporal.h"

bool
ppl_can_sort(PplType type)
{
	return type.kind < PPL_ARRAY || OidIsValid(lookup_type_cache(type.oid, TYPECACHE_LT_OPR)->lt_opr);
}

/* The value in a form that PostgreSQL can group. */
PplExpr *
ppl_groupable(PplExpr *value)
{
	if (value->type.oid == JSONOID)
		return ppl_cast(value, ppl_type(PPL_STRUCT));
	if (value->type.kind >= PPL_ARRAY && !OidIsValid(lookup_type_cache(value->type.oid, TYPECACHE_EQ_OPR)->eq_opr))
		ppl_error(ERRCODE_DATATYPE_MISMATCH, value->location, "values of type %s cannot be compared",
				  ppl_type_name(value->type));
	return value;
}

/* The value in a form that PostgreSQL orders as PPL does: strings by code point. */
PplExpr *
ppl_sortable(PplExpr *value)
{
	PplType type;

	value = ppl_groupable(value);
	if (!ppl_can_sort(value->type))
		ppl_error(ERRCODE_DATATYPE_MISMATCH, value->location, "values of type %s have no order",
				  ppl_type_name(value->type));
	if (value->type.kind == PPL_STRING && value->type.oid != VARCHAROID && value->type.oid != UUIDOID)
		value = ppl_cast(value, ppl_type(PPL_STRING));
	type = value->type;
	if (!OidIsValid(type.collation) || ppl_collation_is_c(type.collation))
		return value;
	type.collation = C_COLLATION_OID;
	return ppl_sql(type, "$1 COLLATE \"C\"", value);
}

/* As ppl_sortable(), where only the value's place matters: IPv4 addresses come among IPv6 ones, as mapped. */
PplExpr *
ppl_order_key(PplExpr *value)
{
	return value->type.kind == PPL_IP ? ppl_sql(ppl_type(PPL_IP), "ppl.to_ipv6($1)", value) : ppl_sortable(value);
}

/* Convert values so that the first can be compared with each of the others. */
static List *
make_comparable(List *values, const char *op)
{
	PplExpr *first = linitial(values);
	List *converted = ppl_comparable_on_clock(values);
	bool integers = true;

	if (converted != NIL)
		return converted;
	foreach_ptr(PplExpr, value, values)
	{
		integers &= ppl_is_integer(value->type);
		/* 1.1 is not the float nearest to it, but that is what it means beside a float. */
		if (first->type.kind == PPL_FLOAT && value->kind == PPL_EXPR_CONSTANT && ppl_is_number(value->type))
			value = ppl_cast(value, first->type);
		converted = lappend(converted, value);
	}
	/* PostgreSQL compares integers of any widths. */
	return integers ? values : ppl_unify(converted, op, first->location);
}

/* "op" is one of = <> < <= > >=. */
PplExpr *
ppl_compare(const char *op, PplExpr *a, PplExpr *b)
{
	List *pair = make_comparable(list_make2(a, b), op);
	PplExpr *(*prepare)(PplExpr *) = strcmp(op, "=") == 0 || strcmp(op, "<>") == 0 ? ppl_groupable : ppl_order_key;

	if (prepare == ppl_groupable && a->type.kind == PPL_IP && bms_is_empty(b->uses))
		return *op == '=' ? ppl_in(a, list_make1(b)) : ppl_not(ppl_in(a, list_make1(b)));
	return ppl_test(psprintf("$1 %s $2", op), prepare(linitial(pair)), prepare(lsecond(pair)));
}

PplExpr *
ppl_in(PplExpr *value, List *candidates)
{
	List *values = make_comparable(lcons(value, list_copy(candidates)), "in");

	/* A column may hold an IPv4 address in its mapped form. */
	if (value->type.kind == PPL_IP)
		foreach_ptr(PplExpr, candidate, list_copy_tail(values, 1))
			values = lappend(values, ppl_order_key(candidate));
	linitial(values) = ppl_groupable(linitial(values));
	return ppl_sql_list(ppl_type(PPL_BOOLEAN), "$1 IN ($0)", values);
}
