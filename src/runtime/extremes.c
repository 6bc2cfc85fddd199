/*
 * extremes.c
 *	  min and max for types that have an order but no such aggregate.
 */
#include "postgres.h"

#include "fmgr.h"
#include "utils/builtins.h"
#include "utils/typcache.h"

static int
compare_arguments(FunctionCallInfo fcinfo)
{
	TypeCacheEntry *type = fcinfo->flinfo->fn_extra;

	if (type == NULL)
	{
		type = lookup_type_cache(get_fn_expr_argtype(fcinfo->flinfo, 0), TYPECACHE_CMP_PROC_FINFO);
		if (!OidIsValid(type->cmp_proc))
			ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
					errmsg("values of type %s have no order", format_type_be(type->type_id)));
		fcinfo->flinfo->fn_extra = type;
	}
	return DatumGetInt32(
		FunctionCall2Coll(&type->cmp_proc_finfo, PG_GET_COLLATION(), PG_GETARG_DATUM(0), PG_GETARG_DATUM(1)));
}

PG_FUNCTION_INFO_V1(ppl_larger);
Datum
ppl_larger(PG_FUNCTION_ARGS)
{
	return PG_GETARG_DATUM(compare_arguments(fcinfo) >= 0 ? 0 : 1);
}

PG_FUNCTION_INFO_V1(ppl_smaller);
Datum
ppl_smaller(PG_FUNCTION_ARGS)
{
	return PG_GETARG_DATUM(compare_arguments(fcinfo) <= 0 ? 0 : 1);
}
