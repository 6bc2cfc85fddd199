/*
 * regexp.h
 *	  Regular expressions in a query.  One that is constant is checked at once.
 */
#ifndef PPL_REGEXP_H
#define PPL_REGEXP_H

#include "plan/bind.h"

/* Returns, for each capturing group of a constant pattern, its name or NULL. */
extern List *ppl_check_pattern(const PplExpr *pattern);

/* All of the arguments are strings.  An "occurrence" of 0 replaces every match. */
extern PplExpr *ppl_matches(PplExpr *subject, PplExpr *pattern);
extern PplExpr *ppl_replace_matches(PplExpr *subject, PplExpr *pattern, PplExpr *replacement, int occurrence);

#endif
