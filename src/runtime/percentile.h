/*
 * percentile.h
 *	  The definition of a percentile.
 */
#ifndef PPL_PERCENTILE_H
#define PPL_PERCENTILE_H

/* Which of "count" values in order is the percentile, counting from 0.  Refuses a percentage out of range. */
extern int64 ppl_percentile_index(double percent, int64 count);

#endif
