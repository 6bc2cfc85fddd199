/*
 * bin.h
 *	  The options of bin, which chart takes after a field too.
 */
#ifndef PPL_BIN_H
#define PPL_BIN_H

#include "plan/bind.h"

/* Adds those that are next to the clause, and stops at any other option. */
extern void ppl_parse_bin_options(PplParser *p, PplSyntax *clause);

/*
 * A chart's key: the value as it is if the clause has no bin options, as span()
 * gives it if it has only a plain span, and otherwise as bin does.  Where that
 * depends on the least and greatest value, *rel gains the columns for them.
 */
extern PplExpr *ppl_bin_key(PplRel **rel, PplExpr *value, const PplSyntax *clause);

#endif
