/*
 * wildcard.h
 *	  The wildcards in the pattern of a log message: <*>, <*IP*> and the like.
 */
#ifndef PPL_WILDCARD_H
#define PPL_WILDCARD_H

/* The first one in the text, or NULL. */
static inline const char *
ppl_find_wildcard(const char *s)
{
	s = strstr(s, "<*");
	return s != NULL && strchr(s, '>') != NULL ? s : NULL;
}

#endif
