/*
 * calendar.h
 *	  The numbered parts of a wall-clock time.
 */
#ifndef PPL_CALENDAR_H
#define PPL_CALENDAR_H

#include "runtime/zone.h"

typedef enum PplTimePart
{
	PPL_PART_MICROSECOND, /* the first six are in the order in which extract() joins them */
	PPL_PART_SECOND,
	PPL_PART_MINUTE,
	PPL_PART_HOUR,
	PPL_PART_DAY,
	PPL_PART_MONTH,
	PPL_PART_YEAR,
	PPL_PART_MILLISECOND,
	PPL_PART_HOUR_OF_12,
	PPL_PART_MINUTE_OF_DAY,
	PPL_PART_SECOND_OF_DAY,
	PPL_PART_SECOND_OF_ERA, /* from the start of year 0 */
	PPL_PART_QUARTER,
	PPL_PART_CENTURY,
	PPL_PART_DAY_OF_YEAR,
	PPL_PART_DAYS_SINCE_SUNDAY,
	PPL_PART_DAYS_SINCE_MONDAY,
	PPL_PART_SUNDAYS_PASSED, /* since 1 January */
	PPL_PART_ISO_WEEK,
	PPL_PART_ISO_YEAR,
} PplTimePart;

/* The times given to these are finite. */
extern int64 ppl_time_part(Timestamp wall, PplTimePart part);

/* As week() numbers it in a mode from 0 to 7, with the year to which that week belongs. */
extern int ppl_week(Timestamp wall, int mode, int *year);

#endif
