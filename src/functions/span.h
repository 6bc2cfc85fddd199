/*
 * span.h
 *	  Buckets of numbers and times.
 */
#ifndef PPL_SPAN_H
#define PPL_SPAN_H

#include "datatype/timestamp.h"

#include "plan/bind.h"

/* The start of the bucket that the value is in.  "length" comes from ppl_parse_span_length(). */
extern PplExpr *ppl_span(PplExpr *value, const PplSyntax *length);

/* How long a bucket of time from ppl_span() lasts, as a double; months vary, and so may days. */
extern PplExpr *ppl_span_seconds(PplExpr *bucket, const PplSyntax *length);

/* The parts of a length: its number, which has to be above zero, and the time that it comes to. */
extern double ppl_span_count(const PplSyntax *length);
extern bool ppl_span_has_unit(const PplSyntax *length);
extern const Interval *ppl_span_unit(const PplSyntax *length);
extern Interval ppl_span_length(const PplSyntax *length);

/* Buckets of an interval, one of which starts at "origin". */
extern PplExpr *ppl_time_span(PplExpr *value, PplExpr *width, bool in_months, PplExpr *origin);

#endif
