/*
 * numeral.h
 *	  Reading and writing numbers as Java does.  Strings are given by their start
 *	  and end, and need no terminator.
 */
#ifndef PPL_NUMERAL_H
#define PPL_NUMERAL_H

#include "fmgr.h"

#include "compat.h"

#define PPL_MAX_EXACT_POWER 22
extern const double ppl_powers_of_ten[PPL_MAX_EXACT_POWER + 1];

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

/* Read the decimal number that s starts with.  Returns where it ends, or NULL if there is none. */
extern const char *ppl_scan_double(PplSlice s, double *value);

/* The whole of s, blanks aside, must be a number that the type holds. */
extern bool ppl_read_double(PplSlice s, double *value);
extern bool ppl_read_int64(PplSlice s, int base, int64 *value);

extern void ppl_check_base(int base);
extern char *ppl_double_text(double value);

/* The numeric with the digits that the double prints as. */
extern Datum ppl_double_numeric(double value);

#endif
