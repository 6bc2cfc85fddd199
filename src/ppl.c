/*
 * ppl.c
 *	  Loading the library: hooks and settings.
 */
#include "postgres.h"

#include "fmgr.h"
#include "utils/guc.h"

#include "entry/entry.h"
#include "planner/planner.h"
#include "settings.h"

PG_MODULE_MAGIC;

void _PG_init(void);

void
_PG_init(void)
{
	ppl_settings_init();
	ppl_entry_init();
	ppl_planner_init();
	MarkGUCPrefixReserved("ppl");
}
