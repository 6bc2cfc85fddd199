/*
 * stale.c
 *	  Compiling prepared statements again when PostgreSQL would see no reason to.
 *
 * A cached plan depends only on the objects in its tree, and every compiled
 * query holds a call of ppl.mark().  Telling this backend alone that the function
 * has changed drops its cached PPL statements, and no others.
 */
#include "postgres.h"

#include "nodes/value.h"
#include "parser/parse_func.h"
#include "utils/inval.h"
#include "utils/syscache.h"

#include "plan/stale.h"

static uint32 mark_hash;

static void
forget_plans(void)
{
	CallSyscacheCallbacks(PROCOID, mark_hash);
}

static void
on_table_change(Datum arg, Oid table)
{
	forget_plans();
}

static void
on_privilege_change(Datum arg, int cache, uint32 hash)
{
	forget_plans();
}

void
ppl_watch_catalog(void)
{
	static bool watching;
	Oid mark = LookupFuncName(list_make2(makeString("ppl"), makeString("mark")), 0, NULL, false);

	/* Callbacks cannot read the catalogs, and the extension may have been created anew. */
	mark_hash = GetSysCacheHashValue1(PROCOID, ObjectIdGetDatum(mark));
	if (watching)
		return;
	CacheRegisterRelcacheCallback(on_table_change, 0);
	CacheRegisterSyscacheCallback(AUTHMEMROLEMEM, on_privilege_change, 0);
	CacheRegisterSyscacheCallback(AUTHOID, on_privilege_change, 0);
	watching = true;
}
