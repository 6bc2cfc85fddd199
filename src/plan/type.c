/*
 * type.c
 *	  Which PPL type a PostgreSQL type is, and the other way round.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "plan/type.h"

static const struct
{
	const char *name;
	Oid usual;
	Oid others[3];
} kinds[] = {
	[PPL_NULL] = {"null", TEXTOID},
	[PPL_BOOLEAN] = {"boolean", BOOLOID},
	[PPL_SMALLINT] = {"smallint", INT2OID},
	[PPL_INT] = {"int", INT4OID},
	[PPL_BIGINT] = {"bigint", INT8OID},
	[PPL_DECIMAL] = {"decimal", NUMERICOID},
	[PPL_FLOAT] = {"float", FLOAT4OID},
	[PPL_DOUBLE] = {"double", FLOAT8OID},
	[PPL_STRING] = {"string", TEXTOID, {UUIDOID, CHAROID}},
	[PPL_DATE] = {"date", DATEOID},
	[PPL_TIME] = {"time", TIMEOID},
	[PPL_TIMESTAMP] = {"timestamp", TIMESTAMPTZOID, {TIMESTAMPOID}},
	[PPL_INTERVAL] = {"interval", INTERVALOID},
	[PPL_IP] = {"ip", INETOID, {CIDROID}},
	[PPL_BINARY] = {"binary", BYTEAOID},
	[PPL_ARRAY] = {"array", TEXTARRAYOID},
	[PPL_STRUCT] = {"struct", JSONBOID, {JSONOID}},
	[PPL_VARIANT] = {"variant", JSONBOID},
};

/* A kind in its usual PostgreSQL type. */
PplType
ppl_type(PplKind kind)
{
	Oid oid = kinds[kind].usual;

	Assert(kind != PPL_OTHER);
	return (PplType){kind, oid, oid == TEXTOID || oid == TEXTARRAYOID ? DEFAULT_COLLATION_OID : InvalidOid};
}

static PplKind
listed_kind(Oid oid)
{
	for (int kind = PPL_BOOLEAN; kind < lengthof(kinds); kind++)
		for (int i = 0; i < lengthof(kinds[kind].others); i++)
			if (oid == kinds[kind].usual || oid == kinds[kind].others[i])
				return kind;
	return PPL_OTHER;
}

PplType
ppl_type_of(Oid oid, Oid collation)
{
	PplType type = {listed_kind(oid), oid, collation};
	char category;
	bool preferred;

	if (type.kind != PPL_OTHER)
		return type;
	if (get_typtype(oid) == TYPTYPE_DOMAIN)
		return ppl_type_of(getBaseType(oid), collation);
	get_type_category_preferred(oid, &category, &preferred);
	if (category == TYPCATEGORY_STRING || category == TYPCATEGORY_ENUM)
		type.kind = PPL_STRING;
	else if (type_is_array(oid))
		type.kind = PPL_ARRAY;
	else if (type_is_rowtype(oid))
		type.kind = PPL_STRUCT;
	return type;
}

/* "integer" and "long" are other names for int and bigint. */
bool
ppl_type_named(const char *name, PplType *type)
{
	name = strcmp(name, "long") == 0 ? "bigint" : strcmp(name, "integer") == 0 ? "int" : name;
	for (int kind = 0; kind < lengthof(kinds); kind++)
		if (strcmp(name, kinds[kind].name) == 0)
		{
			*type = ppl_type(kind);
			return true;
		}
	return false;
}

/* What messages call the type. */
const char *
ppl_type_name(PplType type)
{
	return type.kind == PPL_OTHER ? format_type_be(type.oid) : kinds[type.kind].name;
}

/* PostgreSQL has no arrays of arrays, so those are held as arrays of JSON values. */
PplType
ppl_array_type(PplType element)
{
	Oid oid = get_array_type(element.oid);

	return OidIsValid(oid) ? (PplType){PPL_ARRAY, oid, element.collation} : (PplType){PPL_ARRAY, JSONBARRAYOID};
}

PplType
ppl_element_type(PplType array)
{
	return array.oid == JSONBARRAYOID ? ppl_type(PPL_VARIANT)
									  : ppl_type_of(get_element_type(array.oid), array.collation);
}
