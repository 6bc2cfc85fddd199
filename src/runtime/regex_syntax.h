/*
 * regex_syntax.h
 *	  Java's regular expressions, rewritten for PCRE2.
 */
#ifndef PPL_REGEX_SYNTAX_H
#define PPL_REGEX_SYNTAX_H

#include "nodes/pg_list.h"

#include "compat.h"

/* What a translation is for. */
#define PPL_FOR_ASCII 0x01    /* subjects that are all ASCII, if the pattern is too */
#define PPL_FOR_CALLOUTS 0x02 /* the work between callouts is at most quadratic in the subject's length */
#define PPL_FOR_LONG 0x04     /* with that, it is linear */

typedef struct PplTranslation
{
	char *pattern; /* all ASCII; its groups keep their numbers and lose their names */
	List *names;   /* for each capturing group, its name or NULL */
	bool wide;     /* needs PCRE2_UTF */
} PplTranslation;

/* The pattern is in the server's encoding. */
extern PplTranslation ppl_translate_regex(const char *pattern, int purpose);

/* The number of the group with this name, or -1. */
extern int ppl_group_named(List *names, const char *name);

#endif
