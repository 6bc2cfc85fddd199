/*
 * span.h
 *	  Buckets of numbers and times.
 */
#ifndef PPL_SPAN_H
#define PPL_SPAN_H

#include "plan/bind.h"

/* The start of the bucket that the value is in.  "length" comes from ppl_parse_span_length(). */
extern PplExpr *ppl_span(PplExpr *value, const PplSyntax *length);

#endif
