/*
 * hooks.c
 *	  Where the planner calls us.
 */
#include "postgres.h"

#include "utils/guc.h"

#include "planner/planner.h"

bool ppl_enable_batch = true;

void
ppl_planner_init(void)
{
	DefineCustomBoolVariable("ppl.enable_batch", "Enables the planner's use of PPL's own plan nodes.", NULL,
							 &ppl_enable_batch, true, PGC_USERSET, GUC_EXPLAIN, NULL, NULL, NULL);
	ppl_mark_init();
}
