/*
 * time_unit.h
 *	  The units of spans, intervals and relative times.
 */
#ifndef PPL_TIME_UNIT_H
#define PPL_TIME_UNIT_H

#include "datatype/timestamp.h"

/* One of the unit, or NULL.  Letter case matters only between m and M. */
extern const Interval *ppl_find_time_unit(const char *spelling);

/* The same, with an error for NULL. */
extern const Interval *ppl_time_unit(const char *spelling);

/* Counted from the start of year 0. */
extern int64 ppl_month_number(Timestamp wall);

/* "count" of a unit. */
extern Interval ppl_units(const Interval *unit, int64 count);

/* The start of the period that holds "wall", where periods of "width" follow each other from "origin". */
extern Timestamp ppl_period_start(Timestamp wall, const Interval *width, Timestamp origin);

#endif
