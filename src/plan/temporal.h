/*
 * temporal.h
 *	  Converting dates and times.
 */
#ifndef PPL_TEMPORAL_H
#define PPL_TEMPORAL_H

#include "datatype/timestamp.h"

#include "plan/expr.h"

/* The type of a timestamp that has no zone. */
#define PPL_WALL_CLOCK ((PplType){PPL_TIMESTAMP, TIMESTAMPOID})

/* What the calendar and clock of ppl.timezone show at a date, time, timestamp or string. */
static inline PplExpr *
ppl_wall_clock(PplExpr *value)
{
	return ppl_cast(value, PPL_WALL_CLOCK);
}

extern PplExpr *ppl_as_timestamp(PplExpr *value);
extern PplExpr *ppl_statement_start(void);
extern PplExpr *ppl_interval(Interval length);
extern PplExpr *ppl_time_plus(PplExpr *value, PplExpr *interval);

/* For cast.c and compare.c. */
extern PplExpr *ppl_convert_temporal(PplExpr *value, PplType to);
extern List *ppl_comparable_on_clock(List *values);

#endif
