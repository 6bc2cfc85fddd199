/*
 * datetime.h
 *	  What commands need of the date and time functions.
 */
#ifndef PPL_DATETIME_H
#define PPL_DATETIME_H

#include "plan/bind.h"

/* The value of earliest= or latest=, quoted or not, as a string: now, -1d@d, 1735689600, '2025-01-01 00:00:00'. */
extern PplSyntax *ppl_parse_time_modifier(PplParser *p);

/* The instant that such a string means.  Relative times count from "base", or from now if that is NULL. */
extern PplExpr *ppl_time_modifier(PplExpr *text, PplExpr *base);

/* A number of seconds since 1970 as an instant, and back as a double; null if it is out of range. */
extern PplExpr *ppl_from_epoch(PplExpr *seconds);
extern PplExpr *ppl_to_epoch(PplExpr *time);

/* A time as text by a strftime format, and back; null if the text does not fit. */
extern PplExpr *ppl_strftime(PplExpr *time, PplExpr *format);
extern PplExpr *ppl_strptime(PplExpr *text, PplExpr *format);

#endif
