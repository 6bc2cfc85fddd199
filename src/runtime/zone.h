/*
 * zone.h
 *	  Between instants and wall-clock time.
 *
 * SQL-callable functions take the zone as an argument, by PostgreSQL's name for
 * it, and so are immutable.
 */
#ifndef PPL_ZONE_H
#define PPL_ZONE_H

#include "datatype/timestamp.h"
#include "fmgr.h"
#include "pgtime.h"

#include "compat.h"

/* 1970 in PostgreSQL's count, which starts from 2000. */
#define PPL_UNIX_EPOCH ((UNIX_EPOCH_JDATE - POSTGRES_EPOCH_JDATE) * USECS_PER_DAY)

typedef struct PplZone
{
	pg_tz *rules;
	bool is_fixed;
	long offset; /* of a fixed zone, in seconds east */
} PplZone;

/* These two round towards minus infinity; "unit" is positive. */
static inline int64
ppl_floor_mod(int64 value, int64 unit)
{
	int64 excess = value % unit;

	return excess < 0 ? excess + unit : excess;
}

static inline int64
ppl_floor_div(int64 value, int64 unit)
{
	return value / unit - (value % unit < 0);
}

/* What "prepare" makes of a text argument.  It is kept in fn_extra until the argument changes. */
extern void *ppl_prepared_arg(FunctionCallInfo fcinfo, int n, void *(*prepare)(const char *text));

extern const PplZone *ppl_zone_arg(FunctionCallInfo fcinfo, int n);
extern PplZone *ppl_make_zone(pg_tz *rules);
extern pg_tz *ppl_find_zone(const char *name);
extern const char *ppl_scan_offset(const char *s, const char *end, int *seconds);

pg_noreturn extern void ppl_timestamp_out_of_range(void);
extern Timestamp ppl_shift(Timestamp value, int64 microseconds);

extern long ppl_offset_at(const PplZone *zone, TimestampTz instant);
extern Timestamp ppl_to_wall(const PplZone *zone, TimestampTz instant);
extern TimestampTz ppl_to_instant(const PplZone *zone, Timestamp wall);
extern TimestampTz ppl_round_down(const PplZone *zone, TimestampTz instant, Timestamp wall, bool whole_days);
extern TimestampTz ppl_add_interval(const PplZone *zone, TimestampTz instant, const Interval *interval);

#endif
