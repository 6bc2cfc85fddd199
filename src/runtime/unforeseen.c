/*
 * unforeseen.c
 *	  The error for a value that the probe did not see; see plan/probe.h.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/plancache.h"

PG_FUNCTION_INFO_V1(ppl_unforeseen);
Datum
ppl_unforeseen(PG_FUNCTION_ARGS)
{
	const char *remedy = text_to_cstring(PG_GETARG_TEXT_PP(2));

	/* So that a prepared statement is analysed, and probes, again. */
	ResetPlanCache();
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("%s has no column for \"%s\"", text_to_cstring(PG_GETARG_TEXT_PP(1)),
				   text_to_cstring(PG_GETARG_TEXT_PP(0))),
			errdetail("The data did not hold that value when the columns were chosen."),
			errhint("Run the statement again, or create the view again.%s%s", *remedy ? " " : "", remedy));
}
