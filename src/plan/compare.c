/*
 * compare.c
 *	  Comparing, ordering and grouping values.
 *
 * Wherever it can, a comparison leaves a column as it is and converts the other
 * side, so that indexes, statistics and partition pruning apply.
 */
#include "postgres.h"

#include <ctype.h>

#include "access/htup_details.h"
#include "access/stratnum.h"
#include "access/transam.h"
#include "catalog/pg_operator.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/typcache.h"
#include "utils/uuid.h"

#include "error.h"
#include "plan/shape.h"
#include "plan/temporal.h"
#include "runtime/time_text.h"

/* By btree strategy, so the mirror image of the n-th is the n-th from the end. */
static const char *const operators[] = {NULL, "<", "<=", "=", ">=", ">"};

static int
strategy_of(const char *op)
{
	int strategy = BTLessStrategyNumber;

	while (strcmp(operators[strategy], op) != 0)
		strategy++;
	return strategy;
}

static const char *
mirrored(const char *op)
{
	return strcmp(op, "<>") == 0 ? op : operators[lengthof(operators) - strategy_of(op)];
}

bool
ppl_can_sort(PplType type)
{
	return type.kind < PPL_ARRAY || ppl_holds_json(type) ||
		   OidIsValid(lookup_type_cache(type.oid, TYPECACHE_LT_OPR)->lt_opr);
}

/* The value in a form that PostgreSQL can group. */
PplExpr *
ppl_groupable(PplExpr *value)
{
	value = ppl_plain_json(value);
	if (value->type.oid == JSONOID)
		return ppl_cast(value, ppl_type(PPL_STRUCT));
	if (value->type.oid == JSONARRAYOID)
		return ppl_cast(value, ppl_array_type(ppl_type(PPL_VARIANT)));
	if (value->type.kind >= PPL_ARRAY && !OidIsValid(lookup_type_cache(value->type.oid, TYPECACHE_EQ_OPR)->eq_opr))
		ppl_error(ERRCODE_DATATYPE_MISMATCH, value->location, "values of type %s cannot be compared",
				  format_type_be(value->type.oid));
	return value;
}

/* Does the type order its values as their text would be ordered? */
static bool
orders_as_text(PplType type)
{
	return type.kind != PPL_STRING || type.oid == TEXTOID || type.oid == VARCHAROID || type.oid == UUIDOID;
}

/* The value in a form that PostgreSQL orders as PPL does: strings by code point. */
PplExpr *
ppl_sortable(PplExpr *value)
{
	value = ppl_groupable(value);
	if (!ppl_can_sort(value->type))
		ppl_error(ERRCODE_DATATYPE_MISMATCH, value->location, "values of type %s have no order",
				  format_type_be(value->type.oid));
	if (ppl_holds_json(value->type))
		return ppl_ordered_json(value);
	if (!orders_as_text(value->type))
		value = ppl_cast(value, ppl_type(PPL_STRING));
	else if (value->type.kind == PPL_ARRAY && !orders_as_text(ppl_element_type(value->type)))
		value = ppl_cast(value, ppl_array_type(ppl_type(PPL_STRING)));
	return ppl_in_code_point_order(value);
}

/* As ppl_sortable(), where only the value's place matters: IPv4 addresses come among IPv6 ones, as mapped. */
PplExpr *
ppl_order_key(PplExpr *value)
{
	return value->type.kind == PPL_IP ? ppl_sql(ppl_type(PPL_IP), "ppl.to_ipv6($1)", value) : ppl_sortable(value);
}

/* Thirty-two hexadecimal digits, with or without the usual hyphens. */
static bool
is_uuid(const char *s)
{
	for (int digits = 0; digits < 2 * UUID_LEN; digits++)
	{
		if (*s == '-' && digits > 0 && digits % 4 == 0)
			s++;
		if (!isxdigit((unsigned char) *s++))
			return false;
	}
	return *s == '\0';
}

/* Would a string type read this text as a value, and all of it? */
static bool
can_hold(PplType type, const char *text)
{
	if (type.oid == UUIDOID)
		return is_uuid(text);
	if (type_is_enum(type.oid))
		return strlen(text) < NAMEDATALEN &&
			   SearchSysCacheExists2(ENUMTYPOIDNAME, ObjectIdGetDatum(type.oid), CStringGetDatum(text));
	return get_typlen(type.oid) == -1;
}

/* A literal in the type of the value that it meets, where it can be.  Otherwise it is left as it is. */
static PplExpr *
adapt_literal(PplExpr *literal, PplType type, bool ordering)
{
	bool string = literal->type.kind == PPL_STRING;

	if (!ppl_is_constant(literal) || ppl_same_type(literal->type, type))
		return literal;
	/* 1.1 is not the float nearest to it, but that is what it means beside a float. */
	if (type.kind == PPL_FLOAT && ppl_is_number(literal->type))
		return ppl_cast(literal, type);
	if (string && ppl_is_integer(type))
	{
		PplExpr *number = ppl_int(strtoi64(literal->text, NULL, 10));

		return strcmp(number->text, literal->text) == 0 ? ppl_located(number, literal->location) : literal;
	}
	if (type.kind == PPL_OTHER
			? string || ppl_is_number(literal->type)
			: string && type.kind == PPL_STRING && (!ordering || orders_as_text(type)) && can_hold(type, literal->text))
		return ppl_located(ppl_constant(type, literal->text), literal->location);
	return literal;
}

/* Convert values so that the first can be compared with each of the others. */
static List *
make_comparable(List *values, const char *op)
{
	PplExpr *first = linitial(values);
	List *converted = ppl_comparable_on_clock(values);
	bool ordering = strcmp(op, "<>") != 0 && strpbrk(op, "<>") != NULL;
	bool integers = true;

	if (converted != NIL)
		return converted;
	foreach_ptr(PplExpr, value, values)
	{
		converted = lappend(converted, adapt_literal(value, first->type, ordering));
		integers &= ppl_is_integer(((PplExpr *) llast(converted))->type);
	}
	/* PostgreSQL compares integers of any widths. */
	return integers ? converted : ppl_unify(converted, op, first->location);
}

/* An extension's type has its operators in its own schema, perhaps under other names.  NULL for other types. */
static const char *
own_operator(PplType type, const char *op)
{
	TypeCacheEntry *entry;
	HeapTuple row;
	Form_pg_operator form;
	Oid oid;

	if (type.oid < FirstNormalObjectId || type.kind == PPL_ARRAY)
		return NULL;
	entry = lookup_type_cache(type.oid, TYPECACHE_EQ_OPR | TYPECACHE_BTREE_OPFAMILY);
	oid = *op == '=' ? entry->eq_opr
					 : get_opfamily_member(entry->btree_opf, entry->btree_opintype, entry->btree_opintype,
										   (int16) strategy_of(op));
	row = oid < FirstNormalObjectId ? NULL : SearchSysCache1(OPEROID, ObjectIdGetDatum(oid));
	if (!HeapTupleIsValid(row))
		return NULL;
	form = (Form_pg_operator) GETSTRUCT(row);
	op = psprintf("OPERATOR(%s.%s)", quote_identifier(get_namespace_name(form->oprnamespace)), NameStr(form->oprname));
	ReleaseSysCache(row);
	return op;
}

static PplExpr *
compare_whole(const char *op, PplExpr *a, PplExpr *b)
{
	List *pair = make_comparable(list_make2(a, b), op);
	bool unequal = strcmp(op, "<>") == 0;
	PplExpr *(*prepare)(PplExpr *) = unequal || *op == '=' ? ppl_groupable : ppl_order_key;
	const char *own;

	if (prepare == ppl_groupable && a->type.kind == PPL_IP && bms_is_empty(b->uses))
		return unequal ? ppl_not(ppl_in(a, list_make1(b))) : ppl_in(a, list_make1(b));
	a = prepare(linitial(pair));
	b = prepare(lsecond(pair));
	own = own_operator(a->type, unequal ? "=" : op);
	return ppl_test(psprintf(own && unequal ? "NOT $1 %s $2" : "$1 %s $2", own ? own : op), a, b);
}

/* Values that are the same for every row, in the type of an array's elements; or NIL if they are not all such. */
static List *
as_elements(const PplExpr *array, List *values)
{
	PplType type = ppl_element_type(array->type);
	List *elements = NIL;

	foreach_ptr(PplExpr, value, values)
	{
		PplExpr *element = adapt_literal(value, type, false);
		PplType common;

		if (!bms_is_empty(value->uses) || !ppl_common_type(type, element->type, &common) || common.oid != type.oid)
			return NIL;
		elements = lappend(elements, ppl_groupable(ppl_cast(element, type)));
	}
	return elements;
}

/* A GIN index on the array serves this. */
static PplExpr *
overlaps(PplExpr *array, List *elements)
{
	array = ppl_cast(array, ppl_array_type(ppl_element_type(array->type)));
	return ppl_sql_list(ppl_type(PPL_BOOLEAN), "$1 && ARRAY[$0]", lcons(array, elements));
}

static PplExpr *
compare_elements(const char *op, PplExpr *array, PplExpr *value)
{
	List *elements = *op == '=' ? as_elements(array, list_make1(value)) : NIL;
	PplExpr *element = ppl_element(array);
	PplExpr *test;

	if (elements != NIL)
		return overlaps(array, elements);
	test = compare_whole(mirrored(op), value, element);
	/* Where the elements need no conversion, there is no need for a subquery. */
	if (list_length(test->args) == 2 && lsecond(test->args) == element)
		return ppl_test(psprintf("%.*s ANY ($2)", (int) (strlen(test->text) - strlen(" $2")), test->text),
						linitial(test->args), array);
	return ppl_any_element(array, ppl_compare(op, element, value));
}

/* Is it JSON, or one of the values that a path finds? */
static bool
compares_as_json(const PplExpr *value)
{
	return ppl_holds_json(value->type) ||
		   (value->path != NULL && value->type.kind != PPL_IP && value->type.kind != PPL_TIME);
}

static bool
is_dated_string(const PplExpr *value)
{
	PplWrittenTime written;

	return value->type.kind == PPL_STRING && ppl_is_constant(value) &&
		   ppl_scan_time(value->text, strlen(value->text), &written) && written.has_date;
}

/* JSON equality that can be hashed, at the price of taking an array as one value. */
static PplExpr *
json_keys_equal(PplExpr *json, PplExpr *other)
{
	PplType type = other->type;

	if (ppl_is_number(type) && type.kind < PPL_FLOAT)
		type = ppl_type(PPL_DECIMAL);
	else if (type.kind == PPL_STRING || type.kind > PPL_IP)
		type = ppl_type(PPL_STRING);
	return compare_whole("=", ppl_cast(json, type), ppl_cast(other, type));
}

static PplExpr *
compare_json(const char *op, PplExpr *json, PplExpr *other)
{
	bool timed = json->type.kind == PPL_DATE || json->type.kind == PPL_TIMESTAMP || other->type.kind == PPL_DATE ||
				 other->type.kind == PPL_TIMESTAMP;
	PplExpr *values = ppl_every_value(json);
	PplExpr *as_times = NULL;
	PplExpr *test;

	if (other->type.kind == PPL_IP || other->type.kind == PPL_TIME)
	{
		PplType type = ppl_type(other->type.kind);

		json = ppl_cast(json, json->type.kind == PPL_ARRAY ? ppl_array_type(type) : type);
		other = ppl_cast(other, type);
		return json->type.kind == PPL_ARRAY ? compare_elements(op, json, other) : compare_whole(op, json, other);
	}
	if (timed || (*op != '=' && is_dated_string(other)))
		as_times = ppl_test("ppl.variant_is($1, $2, $3, $4)", values, ppl_string(op), ppl_coerce(other, PPL_TIMESTAMP),
							ppl_zone());
	if (timed)
		return as_times;
	if (*op != '=')
	{
		test = ppl_test("ppl.variant_is($1, $2, $3)", values, ppl_string(op), ppl_every_value(other));
		return as_times ? ppl_test("COALESCE($1, $2)", as_times, test) : test;
	}
	test = ppl_test("$1 OPERATOR(ppl.==) $2", values, ppl_every_value(other));
	if (!bms_is_empty(other->uses) && json->type.kind != PPL_ARRAY && other->type.kind != PPL_ARRAY)
		test->as_join_key = json_keys_equal(json, other);
	return test;
}

static bool
is_array_beside_scalar(const PplExpr *a, const PplExpr *b)
{
	return a->type.kind == PPL_ARRAY && b->type.kind != PPL_ARRAY;
}

/* "op" is one of = <> < <= > >=.  An array matches a scalar if any element does, and differs from it if none is equal.
 */
PplExpr *
ppl_compare(const char *op, PplExpr *a, PplExpr *b)
{
	bool json = compares_as_json(a) || compares_as_json(b);
	bool literal_first = ppl_is_constant(a) && !ppl_is_constant(b) && a->type.kind != PPL_ARRAY;

	if (json ? !compares_as_json(a) : is_array_beside_scalar(b, a) || literal_first)
		return ppl_compare(mirrored(op), b, a);
	if (!json && !is_array_beside_scalar(a, b))
		return compare_whole(op, a, b);
	if (strcmp(op, "<>") == 0)
		return ppl_not(ppl_compare("=", a, b));
	return json ? compare_json(op, a, b) : compare_elements(op, a, b);
}

/* A balanced tree, since the list may be long. */
static PplExpr *
equals_any(PplExpr *value, List *candidates)
{
	int half = list_length(candidates) / 2;

	if (half == 0)
		return ppl_compare("=", value, linitial(candidates));
	return ppl_or(equals_any(value, list_copy_head(candidates, half)),
				  equals_any(value, list_copy_tail(candidates, half)));
}

static PplExpr *
json_among(PplExpr *json, List *candidates)
{
	List *operands = list_make1(ppl_every_value(json));

	foreach_ptr(PplExpr, candidate, candidates)
	{
		if (candidate->type.kind > PPL_STRING || ppl_is_temporal(json->type))
			return equals_any(json, candidates);
		operands = lappend(operands, ppl_every_value(candidate));
	}
	return ppl_sql_list(ppl_type(PPL_BOOLEAN), "$1 OPERATOR(ppl.==) ANY (ARRAY[$0])", operands);
}

PplExpr *
ppl_in(PplExpr *value, List *candidates)
{
	List *values;
	const char *own;

	if (compares_as_json(value))
		return json_among(value, candidates);
	if (value->type.kind == PPL_ARRAY)
		return (values = as_elements(value, candidates)) ? overlaps(value, values) : equals_any(value, candidates);
	foreach_ptr(PplExpr, candidate, candidates)
		if (compares_as_json(candidate) || candidate->type.kind == PPL_ARRAY)
			return equals_any(value, candidates);

	values = make_comparable(lcons(value, list_copy(candidates)), "in");
	value = linitial(values) = ppl_groupable(linitial(values));
	/* A column may hold an IPv4 address in its mapped form. */
	if (value->type.kind == PPL_IP)
		foreach_ptr(PplExpr, candidate, list_copy_tail(values, 1))
			values = lappend(values, ppl_order_key(candidate));
	own = own_operator(value->type, "=");
	return ppl_sql_list(ppl_type(PPL_BOOLEAN), own ? psprintf("$1 %s ANY (ARRAY[$0])", own) : "$1 IN ($0)", values);
}

static bool
reads_from(const PplExpr *value, const PplRel *side)
{
	foreach_ptr(PplField, field, side->fields)
		if (bms_overlap(value->uses, field->value->uses))
			return true;
	return false;
}

/* The condition, with each equality between this side of a join and the other in a form that can be hashed. */
PplExpr *
ppl_joinable(PplExpr *condition, const PplRel *side)
{
	check_stack_depth();
	if (condition == NULL || condition->kind != PPL_EXPR_SQL)
		return condition;
	if (condition->as_join_key != NULL &&
		reads_from(linitial(condition->args), side) != reads_from(lsecond(condition->args), side))
		return condition->as_join_key;
	if (strcmp(condition->text, "$1 AND $2") != 0)
		return condition;
	return ppl_and(ppl_joinable(linitial(condition->args), side), ppl_joinable(lsecond(condition->args), side));
}
