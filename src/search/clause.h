/*
 * clause.h
 *	  What a search term or a query string asks for, before any field is known.
 *	  The parsers here have no catalog access.
 */
#ifndef PPL_CLAUSE_H
#define PPL_CLAUSE_H

#include "search/word_query.h"

/* Of parentheses in a query string. */
#define PPL_MAX_QUERY_DEPTH 100

typedef enum PplClauseKind
{
	PPL_CLAUSE_WORDS,
	PPL_CLAUSE_BOOL_PREFIX, /* words, the last of them a prefix */
	PPL_CLAUSE_PHRASE,
	PPL_CLAUSE_PHRASE_PREFIX,
	PPL_CLAUSE_FUZZY,
	PPL_CLAUSE_WILDCARD, /* a backslash in its text makes the next character literal */
	PPL_CLAUSE_REGEXP,
	PPL_CLAUSE_RANGE,
	PPL_CLAUSE_EXISTS,
	PPL_CLAUSE_GROUP,
} PplClauseKind;

typedef enum PplOccurrence
{
	PPL_SHOULD,
	PPL_MUST,
	PPL_MUST_NOT,
} PplOccurrence;

typedef struct PplClause
{
	PplClauseKind kind;
	PplOccurrence occurrence; /* in its group */
	const char *field;        /* a name or a pattern; NULL for the query's own fields */
	const char *text;
	const char *distance; /* after "~": the slop of a phrase, or fuzziness */
	PplBound low;
	PplBound high;
	List *children; /* of a group; of words, the terms that they were written as, if several */
} PplClause;

static inline PplClause *
ppl_clause(PplClauseKind kind, const char *field, const char *text)
{
	PplClause *clause = palloc(sizeof(PplClause));

	*clause = (PplClause){.kind = kind, .field = field, .text = text};
	return clause;
}

/* query_string.c.  "usual" is the occurrence of a clause that has no operator. */
extern PplClause *ppl_parse_query_string(const char *text, PplOccurrence usual, bool leading_wildcards);
extern PplClause *ppl_comparison_clause(const char *field, const char *op, const char *text);
extern char *ppl_escape(const char *text, const char *special);
extern char *ppl_unescape(const char *text);
extern bool ppl_has_wildcard(const char *text);
extern void ppl_check_query_depth(int depth);

/* simple_query.c.  "flags" are the names of the operators to honour, separated by "|". */
extern PplClause *ppl_parse_simple_query(const char *text, PplOccurrence usual, const char *flags);

#endif
