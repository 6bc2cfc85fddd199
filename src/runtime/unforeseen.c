/*
 * unforeseen.c
 *	  The error for a value that the probe did not see; see plan/probe.h.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/plancache.h"
#include "utils/rls.h"

/* A view may hide the value from its reader, so it is named only to a role that can read every row and column. */
static bool
may_read_whole(ArrayType *tables)
{
	ArrayIterator items = array_create_iterator(tables, 0, NULL);
	Datum table;
	bool null;

	while (array_iterate(items, &table, &null))
	{
		bool dropped = false;

		if (null || pg_class_aclcheck_ext(DatumGetObjectId(table), GetUserId(), ACL_SELECT, &dropped) != ACLCHECK_OK ||
			check_enable_rls(DatumGetObjectId(table), InvalidOid, true) == RLS_ENABLED)
			return false;
	}
	return true;
}

PG_FUNCTION_INFO_V1(ppl_unforeseen);
Datum
ppl_unforeseen(PG_FUNCTION_ARGS)
{
	const char *command = text_to_cstring(PG_GETARG_TEXT_PP(1));
	const char *remedy = text_to_cstring(PG_GETARG_TEXT_PP(2));
	bool named = may_read_whole(PG_GETARG_ARRAYTYPE_P(3));

	/* So that a prepared statement is analysed, and probes, again. */
	ResetPlanCache();
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			named ? errmsg("%s has no column for \"%s\"", command, text_to_cstring(PG_GETARG_TEXT_PP(0)))
				  : errmsg("%s has no column for a value", command),
			errdetail("The data did not hold that value when the columns were chosen."),
			errhint("Run the statement again, or create the view again.%s%s", *remedy ? " " : "", remedy));
}
