/*
 * slide.h
 *	  Running an aggregate over a sliding window.
 */
#ifndef PPL_SLIDE_H
#define PPL_SLIDE_H

#include "fmgr.h"

/*
 * The body of a window function f(position, value, [other,] length, current),
 * which aggregates the rows at the last "length" positions, up to the current
 * row's or the one before.  A null position is the row's number in its partition,
 * and a null length has no limit.
 *
 * The three functions are called as those of a moving aggregate of the arguments
 * in the middle would be.  If "remove" gives null, the state is made afresh.
 */
extern Datum ppl_slide(FunctionCallInfo fcinfo, PGFunction add, PGFunction remove, PGFunction final);

#define PPL_SLIDING_FUNCTION(name, add, remove, final)                                                                 \
	PG_FUNCTION_INFO_V1(name);                                                                                         \
	Datum name(PG_FUNCTION_ARGS)                                                                                       \
	{                                                                                                                  \
		return ppl_slide(fcinfo, add, remove, final);                                                                  \
	}                                                                                                                  \
	extern int no_such_variable

/* Where a transition function keeps its state, whether PostgreSQL calls it or ppl_slide(). */
extern MemoryContext ppl_state_context(FunctionCallInfo fcinfo);

#endif
