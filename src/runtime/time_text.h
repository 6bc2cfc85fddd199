/*
 * time_text.h
 *	  Dates and times as ISO 8601 text, whatever DateStyle says.
 */
#ifndef PPL_TIME_TEXT_H
#define PPL_TIME_TEXT_H

#include "runtime/zone.h"

typedef struct PplWrittenTime
{
	Timestamp wall; /* as written; with no date, on 2000-01-01 */
	int offset;     /* in seconds east */
	bool has_date;
	bool has_time;
	bool has_offset;
} PplWrittenTime;

/* False if it is neither a date, nor a time of day, nor both. */
extern bool ppl_scan_time(const char *s, size_t length, PplWrittenTime *written);

/* "zone" is the one meant where no offset was written, and the one whose clock is wanted. */
extern TimestampTz ppl_written_instant(const PplWrittenTime *written, const PplZone *zone);
extern Timestamp ppl_written_wall(const PplWrittenTime *written, const PplZone *zone);

/* Midnight on a day, or false if the calendar has no such day. */
extern bool ppl_make_day(int year, int month, int day, Timestamp *midnight);

/* Add a time of day; false if the clock never shows it. */
extern bool ppl_add_clock(int hour, int minute, int second, Timestamp *wall);

#endif
