/*
 * shape.c
 *	  Converting to and from JSON and arrays.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/namespace.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "plan/shape.h"

/* In a select list, unnest() leaves a composite whole. */
#define FROM_ELEMENTS " FROM (SELECT unnest($1) AS element) AS ppl_each"

PplExpr *
ppl_element(const PplExpr *array)
{
	PplExpr *element = ppl_sql_list(ppl_element_type(array->type), "ppl_each.element", NIL);

	element->flags |= PPL_HAS_SUBQUERY;
	element->location = array->location;
	return element;
}

PplExpr *
ppl_map_elements(PplExpr *array, PplExpr *result)
{
	return ppl_sql(ppl_array_type(result->type), "CASE WHEN $1 IS NOT NULL THEN ARRAY(SELECT $2" FROM_ELEMENTS ") END",
				   array, result);
}

PplExpr *
ppl_any_element(PplExpr *array, PplExpr *condition)
{
	return ppl_test("CASE WHEN $1 IS NOT NULL THEN EXISTS (SELECT" FROM_ELEMENTS " WHERE $2) END", array, condition);
}

static Oid
ordered_json_type(void)
{
	return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("variant"),
						   ObjectIdGetDatum(get_namespace_oid("ppl", false)));
}

/* The same JSON in a type whose order does not depend on the database's collation. */
PplExpr *
ppl_ordered_json(PplExpr *value)
{
	if (value->type.oid != JSONBOID)
		value = ppl_cast(value, ppl_type(value->type.kind == PPL_VARIANT ? PPL_VARIANT : PPL_STRUCT));
	return ppl_sql(((PplType){value->type.kind, ordered_json_type()}), "$1", value);
}

/* Undo ppl_ordered_json(), so that nothing but a sort meets that type.  Any other value is left alone. */
PplExpr *
ppl_plain_json(PplExpr *value)
{
	PplKind kind = value->type.kind;

	if ((kind != PPL_VARIANT && kind != PPL_STRUCT) || value->type.oid == JSONBOID ||
		value->type.oid != ordered_json_type())
		return value;
	return ppl_sql(ppl_type(kind), "$1", value);
}

/* Where overloads compete, JSON is taken for a number, and an exact one. */
int
ppl_json_conversion_cost(PplKind to)
{
	static const PplKind preferred[] = {PPL_VARIANT,   PPL_STRUCT, PPL_DECIMAL, PPL_DOUBLE, PPL_STRING,
										PPL_TIMESTAMP, PPL_BIGINT, PPL_INT,     PPL_FLOAT,  PPL_SMALLINT,
										PPL_DATE,      PPL_TIME,   PPL_BOOLEAN, PPL_IP,     PPL_ARRAY};

	for (int i = 0; i < lengthof(preferred); i++)
		if (preferred[i] == to)
			return i;
	return PPL_NO_CONVERSION;
}

/* Does to_jsonb() write it as PPL would, under any settings? */
static bool
is_json_scalar(PplType type)
{
	return type.kind <= PPL_STRING || type.kind == PPL_VARIANT;
}

static PplExpr *
to_json(PplExpr *value, PplType to)
{
	PplKind kind = value->type.kind;

	if (ppl_is_json(value->type))
		return ppl_sql(to, kind == PPL_STRUCT && to.kind == PPL_VARIANT ? "NULLIF($1::jsonb, 'null')" : "$1", value);
	if (kind == PPL_ARRAY && is_json_scalar(ppl_element_type(value->type)))
		return ppl_sql(to, "to_jsonb($1)", value);
	if (kind == PPL_ARRAY && ppl_element_type(value->type).kind != PPL_STRUCT)
		return to_json(ppl_cast(value, ppl_array_type(ppl_type(PPL_STRING))), to);
	if (kind == PPL_ARRAY || kind == PPL_STRUCT)
		return ppl_sql(to, "ppl.to_object($1)", value);
	if (kind != PPL_BOOLEAN)
		value = ppl_cast(value, ppl_type(ppl_is_number(value->type) ? PPL_DECIMAL : PPL_STRING));
	return ppl_sql(to, "ppl.to_variant($1)", value);
}

static PplExpr *
from_json(PplExpr *value, PplType to)
{
	PplType string = ppl_type(PPL_STRING);

	value = value->type.kind == PPL_VARIANT ? value : ppl_sql(ppl_type(PPL_VARIANT), "$1", value);
	if (to.kind == PPL_ARRAY)
		value = ppl_sql(ppl_array_type(value->type), "ppl.variant_array($1)", value);
	else if (to.kind == PPL_DOUBLE || to.kind == PPL_FLOAT)
		value = ppl_sql(ppl_type(PPL_DOUBLE), "ppl.variant_double($1)", value);
	else if (ppl_is_number(to))
		value = ppl_sql(ppl_type(PPL_DECIMAL), "ppl.variant_number($1)", value);
	else if (ppl_is_temporal(to))
		value = ppl_sql(string, "ppl.variant_time_text($1, $2)", value, ppl_bool(to.kind != PPL_TIME));
	else
		value = ppl_sql(string, to.kind == PPL_IP ? "ppl.variant_address_text($1)" : "ppl.variant_text($1)", value);
	return ppl_cast(value, to);
}

static PplExpr *
convert_elements(PplExpr *array, PplType to)
{
	PplType element = ppl_element_type(array->type);
	PplType wanted = ppl_element_type(to);

	/* PostgreSQL's cast needs no subquery, but is PPL's only in these cases. */
	if (element.oid == wanted.oid || (element.kind == PPL_STRING && wanted.kind == PPL_STRING) ||
		(ppl_is_integer(element) && wanted.kind > element.kind && wanted.kind <= PPL_STRING))
		return ppl_sql(to, "$1", array);
	if (wanted.kind == PPL_VARIANT)
		return from_json(to_json(array, wanted), to);
	return ppl_map_elements(array, ppl_cast(ppl_element(array), wanted));
}

/* The conversion, or NULL where no array or JSON is involved. */
PplExpr *
ppl_convert_shape(PplExpr *value, PplType to)
{
	PplKind from;

	value = ppl_plain_json(value);
	from = value->type.kind;
	if (ppl_same_type(value->type, to))
		return value;
	if (to.oid == JSONBOID)
		return to_json(value, to);
	if (value->type.oid == JSONOID && to.kind == PPL_STRING)
		return NULL;
	if (ppl_is_json(value->type))
		return ppl_json_conversion_cost(to.kind) == PPL_NO_CONVERSION ? NULL : from_json(value, to);
	if (from == PPL_ARRAY && to.kind == PPL_ARRAY)
		return convert_elements(value, to);
	if ((from == PPL_ARRAY || from == PPL_STRUCT) && to.kind == PPL_STRING)
		return from_json(to_json(value, ppl_type(PPL_VARIANT)), to);
	if (to.kind == PPL_ARRAY)
		return ppl_sql(to, "CASE WHEN $1 IS DISTINCT FROM NULL THEN ARRAY[$1] END",
					   ppl_cast(value, ppl_element_type(to)));
	return NULL;
}
