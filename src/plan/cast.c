/*
 * cast.c
 *	  PPL's conversions: which are implicit, and how each is done.
 *
 * A conversion goes from the value's PostgreSQL type to the usual type of its
 * kind, from there to the usual type of the other kind, and from there to the
 * type asked for.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"

#include "emit/emit.h"
#include "error.h"
#include "plan/shape.h"
#include "plan/temporal.h"

#define KIND(kind) (1 << (kind))
#define INTEGERS (KIND(PPL_SMALLINT) | KIND(PPL_INT) | KIND(PPL_BIGINT))
#define FRACTIONS (KIND(PPL_DECIMAL) | KIND(PPL_FLOAT) | KIND(PPL_DOUBLE))
#define NUMBERS (INTEGERS | FRACTIONS)
#define TIMES (KIND(PPL_DATE) | KIND(PPL_TIME) | KIND(PPL_TIMESTAMP))
#define EVERY_KIND (~0)

/* Only cast() asks for it. */
#define EXPLICIT PPL_NO_CONVERSION

/* Like every conversion to a number that cannot hold the value, it gives null. */
#define DECIMAL_TO_BIGINT "CASE WHEN $1 > -9223372036854775809 AND $1 < 9223372036854775808 THEN trunc($1)::int8 END"

typedef struct Conversion
{
	int from; /* sets of kinds */
	int to;
	int cost;        /* of doing it unasked */
	const char *sql; /* its result is then cast by PostgreSQL; NULL leaves it to temporal.c */
} Conversion;

/* The first row that fits applies. */
static const Conversion conversions[] = {
	{KIND(PPL_DECIMAL), KIND(PPL_BIGINT), EXPLICIT, DECIMAL_TO_BIGINT},
	{KIND(PPL_DECIMAL), INTEGERS, EXPLICIT, "ppl.to_int(" DECIMAL_TO_BIGINT ")"},
	{FRACTIONS, KIND(PPL_BIGINT), EXPLICIT, "ppl.to_bigint($1)"},
	{FRACTIONS, INTEGERS, EXPLICIT, "ppl.to_int(ppl.to_bigint($1))"},
	{KIND(PPL_BIGINT), KIND(PPL_INT), 1, "ppl.to_int($1)"},
	{KIND(PPL_DOUBLE), KIND(PPL_FLOAT), 1, "ppl.to_float($1)"},
	{KIND(PPL_FLOAT) | KIND(PPL_DOUBLE), KIND(PPL_DECIMAL), 1, "ppl.to_string($1)"},
	{NUMBERS, NUMBERS, 1, "$1"},
	{NUMBERS, KIND(PPL_BOOLEAN), EXPLICIT, "$1 <> 0"},
	{KIND(PPL_BOOLEAN), NUMBERS, EXPLICIT, "$1::int4"},
	{KIND(PPL_BOOLEAN), KIND(PPL_STRING), EXPLICIT, "CASE WHEN $1 THEN 'TRUE' WHEN NOT $1 THEN 'FALSE' END"},
	{KIND(PPL_FLOAT) | KIND(PPL_DOUBLE), KIND(PPL_STRING), EXPLICIT, "ppl.to_string($1)"},

	{KIND(PPL_STRING), KIND(PPL_DOUBLE), 20, "ppl.to_double($1)"},
	{KIND(PPL_STRING), KIND(PPL_FLOAT), 30, "ppl.to_float(ppl.to_double($1))"},
	{KIND(PPL_STRING), FRACTIONS, 30, "ppl.to_double($1)"},
	{KIND(PPL_STRING), KIND(PPL_BIGINT), 30, "ppl.to_bigint($1)"},
	{KIND(PPL_STRING), INTEGERS, 30, "ppl.to_int(ppl.to_bigint($1))"},
	{KIND(PPL_STRING), KIND(PPL_BOOLEAN), 30, "ppl.to_boolean($1)"},
	{KIND(PPL_STRING), KIND(PPL_IP), 20, "ppl.to_ip($1)"},

	{KIND(PPL_STRING), KIND(PPL_TIMESTAMP), 10},
	{KIND(PPL_STRING), TIMES, 11},
	{KIND(PPL_DATE), KIND(PPL_TIMESTAMP), 1},
	{KIND(PPL_TIME), KIND(PPL_TIMESTAMP), 2},
	{TIMES, TIMES, EXPLICIT},
	{TIMES | KIND(PPL_INTERVAL), KIND(PPL_STRING), EXPLICIT},

	{KIND(PPL_BINARY), KIND(PPL_STRING), EXPLICIT, "replace(encode($1, 'base64'), chr(10), '')"},
	{KIND(PPL_IP), KIND(PPL_STRING), EXPLICIT, "ppl.to_string($1)"},
	{EVERY_KIND, KIND(PPL_STRING), EXPLICIT, "$1"},
};

static const Conversion *
find_conversion(PplKind from, PplKind to)
{
	for (int i = 0; i < lengthof(conversions); i++)
		if ((conversions[i].from & KIND(from)) && (conversions[i].to & KIND(to)))
			return &conversions[i];
	return NULL;
}

/* How far-fetched an implicit conversion is, from 0 up, or PPL_NO_CONVERSION. */
int
ppl_conversion_cost(PplType from, PplType to)
{
	const Conversion *conversion = find_conversion(from.kind, to.kind);

	if (from.kind == PPL_NULL || from.kind == to.kind)
		return from.kind == PPL_OTHER && from.oid != to.oid ? PPL_NO_CONVERSION : 0;
	if (ppl_is_json(from))
		return ppl_json_conversion_cost(to.kind);
	if (conversion == NULL || conversion->cost == EXPLICIT)
		return PPL_NO_CONVERSION;
	if (ppl_is_number(from) && ppl_is_number(to))
		return to.kind > from.kind ? (int) (to.kind - from.kind) : 15;
	return conversion->cost;
}

/* The type in which two values meet, in an operator or a function, if there is one. */
bool
ppl_common_type(PplType a, PplType b, PplType *common)
{
	if (a.kind > b.kind)
		return ppl_common_type(b, a, common);

	if (a.kind == PPL_NULL || ppl_same_type(a, b))
		*common = b;
	else if (b.kind == PPL_OTHER)
		return false;
	else if (ppl_is_json(b) && (ppl_is_temporal(a) || a.kind == PPL_IP))
		*common = ppl_type(a.kind);
	else if (ppl_is_json(a) || ppl_is_json(b) || (a.kind == PPL_ARRAY && b.kind == PPL_ARRAY))
		*common = ppl_widen(a, b);
	else if (a.kind == PPL_TIMESTAMP || b.kind == PPL_TIMESTAMP)
	{
		*common = a.oid == TIMESTAMPTZOID || b.oid == TIMESTAMPTZOID ? ppl_type(PPL_TIMESTAMP) : PPL_WALL_CLOCK;
		return ppl_conversion_cost(a, *common) >= 0 && ppl_conversion_cost(b, *common) >= 0;
	}
	else if (a.kind == b.kind)
		*common = ppl_type(a.kind);
	else if (ppl_is_number(a) && (ppl_is_number(b) || b.kind == PPL_STRING))
		*common =
			ppl_type(b.kind == PPL_STRING || (b.kind == PPL_FLOAT && a.kind > PPL_SMALLINT) ? PPL_DOUBLE : b.kind);
	else if (ppl_is_temporal(a) && ppl_is_temporal(b))
		*common = ppl_type(PPL_TIMESTAMP);
	else if (a.kind == PPL_STRING && ppl_conversion_cost(a, b) >= 0)
		*common = ppl_type(b.kind);
	else if (b.kind == PPL_STRING && ppl_conversion_cost(b, a) >= 0)
		*common = ppl_type(a.kind);
	else
		return false;
	return true;
}

/* A double has fewer digits than a bigint or a decimal. */
static PplType
widen_numbers(PplType narrow, PplType wide)
{
	PplType common;

	if ((narrow.kind == PPL_BIGINT || narrow.kind == PPL_DECIMAL) && wide.kind >= PPL_FLOAT)
		return ppl_type(PPL_DECIMAL);
	ppl_common_type(narrow, wide, &common);
	return common;
}

/* As ppl_widen(), with no regard to collation, and with the kinds in order. */
static PplType
widen_kinds(PplType a, PplType b)
{
	PplType common;

	if (a.kind == PPL_NULL || ppl_same_type(a, b))
		return b;
	if (a.kind == PPL_VARIANT || b.kind == PPL_VARIANT)
		return ppl_type(PPL_VARIANT);
	if (a.kind == PPL_STRUCT || b.kind == PPL_STRUCT)
		return ppl_type(a.kind >= PPL_ARRAY && b.kind == PPL_STRUCT ? PPL_STRUCT : PPL_VARIANT);
	if (a.kind == PPL_ARRAY || b.kind == PPL_ARRAY)
		return ppl_array_type(
			ppl_widen(a.kind == PPL_ARRAY ? ppl_element_type(a) : a, b.kind == PPL_ARRAY ? ppl_element_type(b) : b));
	if (ppl_is_number(a) && ppl_is_number(b))
		return widen_numbers(a, b);
	if ((a.kind == b.kind || (a.kind == PPL_DATE && b.kind == PPL_TIMESTAMP)) && ppl_common_type(a, b, &common))
		return common;
	return ppl_type(PPL_STRING);
}

/* The type of a column that has to hold values of both, losing none. */
PplType
ppl_widen(PplType a, PplType b)
{
	PplType wide = a.kind <= b.kind ? widen_kinds(a, b) : widen_kinds(b, a);

	if (OidIsValid(wide.collation))
		wide.collation = ppl_common_collation(ppl_common_collation(a.collation, b.collation), DEFAULT_COLLATION_OID);
	return wide;
}

/* The type of an expression that may give either.  As ppl_widen(), but numbers meet as they do in arithmetic. */
PplType
ppl_result_type(PplType a, PplType b)
{
	PplType common;

	return ppl_is_number(a) && ppl_is_number(b) && ppl_common_type(a, b, &common) ? common : ppl_widen(a, b);
}

/* The values, converted to their common type.  "what" names the operator or function for the error. */
List *
ppl_unify(List *values, const char *what, int location)
{
	PplType common = ppl_type(PPL_NULL);

	foreach_ptr(PplExpr, value, values)
	{
		PplType so_far = common;

		if (!ppl_common_type(so_far, value->type, &common))
			ppl_error(ERRCODE_DATATYPE_MISMATCH, location, "\"%s\" cannot mix %s and %s", what, ppl_type_name(so_far),
					  ppl_type_name(value->type));
	}
	return ppl_reconcile_collations(ppl_cast_each(values, common));
}

/* Between two PostgreSQL types of one kind. */
static PplExpr *
change_representation(PplExpr *value, PplType to)
{
	if (value->type.oid == to.oid)
		return value;
	if (to.kind == PPL_TIMESTAMP)
		return ppl_convert_temporal(value, to);
	return ppl_sql(to, "$1", value);
}

pg_noreturn static void
report_no_conversion(const PplExpr *value, PplType to)
{
	ppl_error(ERRCODE_DATATYPE_MISMATCH, value->location, "cannot convert %s to %s", ppl_type_name(value->type),
			  ppl_type_name(to));
}

static PplExpr *
convert(PplExpr *value, PplType to)
{
	const Conversion *conversion = find_conversion(value->type.kind, to.kind);
	PplExpr *reshaped = value->type.kind >= PPL_ARRAY || to.kind >= PPL_ARRAY ? ppl_convert_shape(value, to) : NULL;

	if (reshaped != NULL)
		return reshaped;
	if (value->type.kind == to.kind && to.kind != PPL_OTHER)
		return change_representation(value, to);
	if (conversion == NULL)
		report_no_conversion(value, to);
	if (value->type.kind < PPL_ARRAY && value->type.kind != PPL_TIMESTAMP)
		value = change_representation(value, ppl_type(value->type.kind));
	if (conversion->sql == NULL)
		value = ppl_convert_temporal(value, to.kind == PPL_STRING ? ppl_type(PPL_STRING) : to);
	else
		value = ppl_sql(ppl_type(to.kind), conversion->sql, value);
	return change_representation(value, to);
}

/* Convert as cast() does.  A literal is converted now, so that a bad one is reported with its place. */
PplExpr *
ppl_cast(PplExpr *value, PplType to)
{
	if (ppl_same_type(value->type, to))
		return value;
	/* A $n beside JSON is text, which converts to every kind. */
	if (value->kind == PPL_EXPR_PARAMETER && value->type.kind == PPL_NULL && to.kind == PPL_VARIANT)
		value = ppl_cast(value, ppl_type(PPL_STRING));
	if (value->type.kind == PPL_NULL)
	{
		PplExpr *typed = ppl_located(value->kind == PPL_EXPR_PARAMETER ? value : ppl_null(to), value->location);

		typed->type = to;
		return typed;
	}
	if (value->kind == PPL_EXPR_CONSTANT && ppl_is_integer(value->type) && ppl_is_number(to) &&
		to.kind > value->type.kind)
		return ppl_located(ppl_constant(to, value->text), value->location);
	return value->kind == PPL_EXPR_CONSTANT ? ppl_fold(convert(value, to)) : convert(value, to);
}

List *
ppl_cast_each(List *values, PplType to)
{
	List *converted = NIL;

	foreach_ptr(PplExpr, value, values)
		converted = lappend(converted, ppl_cast(value, to));
	return converted;
}

/* Convert to the usual type of a kind, where PPL does so unasked. */
PplExpr *
ppl_coerce(PplExpr *value, PplKind to)
{
	if (ppl_conversion_cost(value->type, ppl_type(to)) == PPL_NO_CONVERSION)
		ppl_error(ERRCODE_DATATYPE_MISMATCH, value->location, "expected %s, but this is %s",
				  ppl_type_name(ppl_type(to)), ppl_type_name(value->type));
	return ppl_cast(value, ppl_type(to));
}
