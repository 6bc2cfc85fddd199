/*
 * frame.h
 *	  Aggregates over windows.
 */
#ifndef PPL_FRAME_H
#define PPL_FRAME_H

#include "plan/rel.h"

/* For sliding windows only: the mean in which the oldest value counts once, the next twice, and so on. */
#define PPL_AGG_WEIGHTED_AVG "weighted_avg($1) OVER ()"

/*
 * As ppl_window(), for any bound aggregate, though the result need not be a
 * column.  The window is a whole partition, or
 * ends at the current row or the one before.  With no order of its own, it
 * follows the relation's.
 */
extern PplExpr *ppl_window_aggregate(PplRel **rel, const char *name, PplExpr *call, PplWindow window);

#endif
