/*
 * match.h
 *	  Clauses as conditions on the fields of a relation.
 *
 * A condition here may be null where it does not hold.  A clause that has no
 * words to seek gives NULL rather than a condition, and drops out of its group.
 */
#ifndef PPL_MATCH_H
#define PPL_MATCH_H

#include "plan/bind.h"
#include "search/clause.h"

#define PPL_KEYWORD_SUFFIX ".keyword"

typedef struct PplSearch
{
	PplRel *in;
	const PplSyntax *options; /* a call of a relevance function, or the search command */
	List *fields;             /* names or patterns, for clauses that name none; NIL for every field */
	PplExpr *parameter;       /* stands for the text of the one clause, or NULL */
	int location;
} PplSearch;

/* A field, with how it is to be searched. */
typedef struct PplTarget
{
	const char *name;
	PplExpr *value;
	PplMatching matching;
	bool named; /* rather than one of all the fields */
} PplTarget;

/* match.c */
extern PplExpr *ppl_match_clause(const PplSearch *search, const PplClause *clause, const char *minimum);
extern PplExpr *ppl_match_any(const PplSearch *search, List *clauses);
extern PplExpr *ppl_match_parameter(PplSearch search, const char *field, const char *op, PplExpr *parameter);
extern PplExpr *ppl_join_conditions(List *conditions, PplExpr *(*join)(PplExpr *, PplExpr *) );
extern PplExpr *ppl_unless(PplExpr *condition);

/* match_value.c: whole values.  These give NULL for a clause that the target's type cannot take. */
extern PplExpr *ppl_match_value(const PplSearch *search, PplExpr *value, const PplClause *clause);
extern PplExpr *ppl_sought_value(const PplExpr *value, const PplClause *clause);

#endif
