/*
 * collation.c
 *	  Where a column's collation would change an answer, or be refused.
 *
 * COLLATE "C" defeats indexes and pushdown, so it is written only where needed.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_database.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/pg_locale.h"
#include "utils/syscache.h"

#include "plan/expr.h"

/* Is this row of pg_database or pg_collation the C library's C.UTF-8? */
static bool
is_c_utf8(int cache, Oid oid, AttrNumber provider, AttrNumber locale)
{
	HeapTuple row = SearchSysCache1(cache, ObjectIdGetDatum(oid));
	const char *name = "";
	bool null;

	if (!HeapTupleIsValid(row))
		return false;
	if (DatumGetChar(SysCacheGetAttr(cache, row, provider, &null)) == COLLPROVIDER_LIBC)
		name = TextDatumGetCString(SysCacheGetAttr(cache, row, locale, &null));
	ReleaseSysCache(row);
	return pg_strcasecmp(name, "C.UTF-8") == 0 || pg_strcasecmp(name, "C.utf8") == 0;
}

static bool
orders_by_code_point(Oid collation)
{
	if (!OidIsValid(collation) || ppl_collation_is_c(collation))
		return true;
	if (collation == DEFAULT_COLLATION_OID)
		return is_c_utf8(DATABASEOID, MyDatabaseId, Anum_pg_database_datlocprovider, Anum_pg_database_datcollate);
	return is_c_utf8(COLLOID, collation, Anum_pg_collation_collprovider, Anum_pg_collation_collcollate);
}

static bool
is_particular(Oid collation)
{
	return OidIsValid(collation) && collation != DEFAULT_COLLATION_OID;
}

/* The value under COLLATE "C", if its type has a collation. */
PplExpr *
ppl_collate_c(PplExpr *value)
{
	PplType type = {value->type.kind, value->type.oid, C_COLLATION_OID};

	return OidIsValid(value->type.collation) ? ppl_sql(type, "$1 COLLATE \"C\"", value) : value;
}

PplExpr *
ppl_in_code_point_order(PplExpr *value)
{
	return orders_by_code_point(value->type.collation) ? value : ppl_collate_c(value);
}

/* PostgreSQL will not search inside a string whose collation finds different strings equal. */
PplExpr *
ppl_searchable(PplExpr *value)
{
	Oid collation = value->type.collation;

	return is_particular(collation) && !get_collation_isdeterministic(collation) ? ppl_collate_c(value) : value;
}

/* A column's collation wins over the default, and two that differ give way to "C". */
Oid
ppl_common_collation(Oid a, Oid b)
{
	if (is_particular(a) && is_particular(b))
		return a == b ? a : C_COLLATION_OID;
	return is_particular(a) || !OidIsValid(b) ? a : b;
}

/* The values, such that PostgreSQL finds no conflict between their collations. */
List *
ppl_reconcile_collations(List *values)
{
	Oid common = InvalidOid;
	List *reconciled = NIL;

	foreach_ptr(PplExpr, value, values)
		common = ppl_common_collation(common, value->type.collation);
	if (common != C_COLLATION_OID)
		return values;
	foreach_ptr(PplExpr, value, values)
	{
		bool conflicts = is_particular(value->type.collation) && value->type.collation != common;

		reconciled = lappend(reconciled, conflicts ? ppl_collate_c(value) : value);
	}
	return reconciled;
}
