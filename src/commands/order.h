/*
 * order.h
 *	  Sort keys, for the commands that take them.
 */
#ifndef PPL_ORDER_H
#define PPL_ORDER_H

#include "plan/bind.h"

extern PplSyntax *ppl_parse_sort_key(PplParser *p);
extern PplSortKey *ppl_bind_sort_key(PplRel *in, const PplSyntax *key);

/* In descending order of the field @timestamp, if there is one. */
extern PplRel *ppl_newest_first(PplRel *in);

#endif
