/*
 * planner.h
 *	  What the extension adds to PostgreSQL's planner.
 */
#ifndef PPL_PLANNER_H
#define PPL_PLANNER_H

#include "nodes/pathnodes.h"

/* hooks.c */
extern bool ppl_enable_batch;
extern void ppl_planner_init(void);

/* mark.c */
extern void ppl_mark_init(void);
extern bool ppl_is_marked(PlannerInfo *root);

#endif
