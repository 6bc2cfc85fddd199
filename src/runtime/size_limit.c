/*
 * size_limit.c
 *	  The test by which ppl.size_limit cuts a result.
 */
#include "postgres.h"

#include "fmgr.h"

PG_FUNCTION_INFO_V1(ppl_within_size_limit);
Datum
ppl_within_size_limit(PG_FUNCTION_ARGS)
{
	int64 limit = PG_GETARG_INT64(1);

	if (PG_GETARG_INT64(0) <= limit)
		PG_RETURN_BOOL(true);
	ereport(WARNING,
			errmsg_plural("the result was cut to %lld row by ppl.size_limit",
						  "the result was cut to %lld rows by ppl.size_limit", limit, (long long) limit),
			errhint("Raise ppl.size_limit, or set it to 0 for no limit."));
	PG_RETURN_BOOL(false);
}
