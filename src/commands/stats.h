/*
 * stats.h
 *	  Aggregate terms and "by" clauses, for the commands that take them.
 */
#ifndef PPL_STATS_H
#define PPL_STATS_H

#include "plan/bind.h"

/* A call for ppl_bind_aggregate(), in any of the ways that one is written. */
extern PplSyntax *ppl_parse_aggregate(PplParser *p);

/*
 * term {[","] term}, as children in the role "aggregate".  A term's text is the
 * name of its result, and its "call" child the aggregate.
 */
extern void ppl_parse_aggregate_terms(PplParser *p, PplSyntax *command);
extern List *ppl_bind_aggregate_terms(PplRel *in, List *terms);

/* ["by" key {[","] key}], as children in the roles "span" and "by" */
extern void ppl_parse_by(PplParser *p, PplSyntax *command);

/*
 * The keys as fields, a span first.  "*counted" becomes the condition for a row
 * to belong to a group, or NULL if all do.
 */
extern List *ppl_bind_by(PplRel *in, const PplSyntax *command, PplExpr **counted);

/* Rename, in place, each field whose name an earlier one has: n, n0, n1. */
extern void ppl_tell_apart(List *keys, List *aggregates);

#endif
