/*
 * bounds.h
 *	  How large a query may be.  docs/limits.md lists these, with the limits of
 *	  single commands and functions.
 */
#ifndef PPL_BOUNDS_H
#define PPL_BOUNDS_H

#include "parse/syntax.h"

#define PPL_MAX_QUERY_BYTES (1024 * 1024)
#define PPL_MAX_COMMANDS 1000
#define PPL_MAX_NESTING 256
#define PPL_MAX_SUBSEARCH_NESTING 10 /* PostgreSQL may plan a subquery twice, and so one within it four times */
#define PPL_MAX_SYNTAX_DEPTH 2000
#define PPL_MAX_FIELDS 10000
#define PPL_MAX_OPERATORS 2000
#define PPL_MAX_COMPILATION_MB 128
#define PPL_MAX_COLUMN_COPIES 2000000

/* The memory that one compilation has taken. */
typedef struct PplBudget
{
	MemoryContext context;
	Size before;
} PplBudget;

extern void ppl_check_bound(int64 count, int64 most, const char *what, int location);
extern void ppl_check_syntax(const PplSyntax *pipeline);
extern PplBudget ppl_budget(void);
extern void ppl_check_budget(const PplBudget *budget);
extern void ppl_check_copies(int64 copies);

#endif
