/*
 * like.h
 *	  LIKE for patterns with no wildcard but %.
 */
#ifndef PPL_LIKE_H
#define PPL_LIKE_H

extern bool ppl_like_is_plain(const text *pattern);
extern bool ppl_like_matches(const text *subject, const text *pattern, bool ignore_case);

#endif
