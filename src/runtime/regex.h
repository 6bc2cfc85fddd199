/*
 * regex.h
 *	  Matching Java's regular expressions.
 *
 * Patterns, subjects and results are in the server's encoding.  A match can be
 * cancelled, and one that would take too long or too much memory is an error.
 */
#ifndef PPL_REGEX_H
#define PPL_REGEX_H

#include "fmgr.h"
#include "lib/stringinfo.h"
#include "nodes/pg_list.h"

#include "compat.h"

typedef struct PplRegex PplRegex;

typedef enum PplExtent
{
	PPL_MATCH_PART,
	PPL_MATCH_WHOLE,
} PplExtent;

/* Raises an error if the pattern is invalid.  Returns, for each capturing group, its name or NULL. */
extern List *ppl_check_regex(const char *pattern);

/* A pattern that lasts as long as the context.  All who ask for it there share it, and its latest match. */
extern PplRegex *ppl_regex(const char *pattern, PplExtent extent, MemoryContext context);

/* The pattern in a text argument, which may differ from call to call.  Uses fn_extra. */
extern PplRegex *ppl_regex_arg(FunctionCallInfo fcinfo, int n, PplExtent extent);

/*
 * Find the first match, and then each further one.  The subject must last while
 * they are used.  ppl_regex_first() remembers its recent answers, which pays when
 * several calls ask about one subject.
 */
extern bool ppl_regex_test(PplRegex *regex, const char *subject, int length);
extern bool ppl_regex_first(PplRegex *regex, const text *subject);
extern bool ppl_regex_next(PplRegex *regex);

/* After a search, as ppl_check_regex() gives them. */
extern List *ppl_regex_names(const PplRegex *regex);

/* A group of the latest match, 0 for all of it; NULL or false if the group took no part. */
extern text *ppl_regex_group(const PplRegex *regex, int group);
extern bool ppl_regex_position(const PplRegex *regex, int group, int *start, int *end);

/*
 * The subject with one match replaced, counting from 1, or all of them for 0.
 * In the replacement $n, \n and ${name} are groups, and a backslash quotes any
 * other character.
 */
extern text *ppl_regex_replace(PplRegex *regex, text *subject, const text *replacement, int occurrence);

/* Raises an error if the replacement is invalid for a pattern with these groups. */
extern void ppl_check_replacement(const char *replacement, List *names);

#endif
