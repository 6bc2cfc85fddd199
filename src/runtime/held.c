/*
 * held.c
 *	  Copying and comparing an argument of any type.
 */
#include "postgres.h"

#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/memutils.h"

#include "runtime/held.h"

void
ppl_held_type(PplHeldType *held, FunctionCallInfo fcinfo, int argument, bool ordered)
{
	held->type = lookup_type_cache(get_fn_expr_argtype(fcinfo->flinfo, argument), TYPECACHE_LT_OPR);
	if (!ordered)
		return;
	if (!OidIsValid(held->type->lt_opr))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
				errmsg("values of type %s have no order", format_type_be(held->type->type_id)));
	held->order = (SortSupportData){.ssup_cxt = fcinfo->flinfo->fn_mcxt, .ssup_collation = PG_GET_COLLATION()};
	PrepareSortSupportFromOrderingOp(held->type->lt_opr, &held->order);
}

Datum
ppl_held_copy(const PplHeldType *held, Datum value)
{
	return datumCopy(value, held->type->typbyval, held->type->typlen);
}

Datum
ppl_hold(const PplHeldType *held, Datum value, Size *bytes)
{
	if (held->type->typbyval)
		return value;
	value = ppl_held_copy(held, value);
	*bytes += GetMemoryChunkSpace(DatumGetPointer(value));
	return value;
}

void
ppl_release(const PplHeldType *held, Datum value, Size *bytes)
{
	if (held->type->typbyval)
		return;
	*bytes -= GetMemoryChunkSpace(DatumGetPointer(value));
	pfree(DatumGetPointer(value));
}

Datum
ppl_held_array(const PplHeldType *held, Datum *values, int count)
{
	const TypeCacheEntry *type = held->type;

	return PointerGetDatum(construct_array(values, count, type->type_id, type->typlen, type->typbyval, type->typalign));
}
