/*
 * slice.h
 *	  A string given by its start and end, which needs no terminator.
 */
#ifndef PPL_SLICE_H
#define PPL_SLICE_H

#include "fmgr.h"

#include "compat.h"

typedef struct PplSlice
{
	const char *start;
	const char *end;
} PplSlice;

static inline PplSlice
ppl_slice(const text *value)
{
	const char *start = VARDATA_ANY(value);

	return (PplSlice){start, start + VARSIZE_ANY_EXHDR(value)};
}

/* Without the blanks and control characters at either end. */
static inline PplSlice
ppl_trimmed(PplSlice s)
{
	while (s.start < s.end && (unsigned char) *s.start <= ' ')
		s.start++;
	while (s.start < s.end && (unsigned char) s.end[-1] <= ' ')
		s.end--;
	return s;
}

/* Is it the word, in either case? */
static inline bool
ppl_spells(PplSlice s, const char *word)
{
	return s.end - s.start == strlen(word) && pg_strncasecmp(s.start, word, strlen(word)) == 0;
}

static inline int
ppl_slice_length(PplSlice s)
{
	return s.end - s.start;
}

static inline bool
ppl_slices_equal(PplSlice a, PplSlice b)
{
	return ppl_slice_length(a) == ppl_slice_length(b) && memcmp(a.start, b.start, ppl_slice_length(a)) == 0;
}

static inline bool
ppl_at_digit(PplSlice s)
{
	return s.start < s.end && *s.start >= '0' && *s.start <= '9';
}

#endif
