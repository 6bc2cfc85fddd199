/*
 * numeral.h
 *	  Reading and writing numbers as Java does.
 */
#ifndef PPL_NUMERAL_H
#define PPL_NUMERAL_H

#include "runtime/slice.h"

#define PPL_MAX_EXACT_POWER 22
extern const double ppl_powers_of_ten[PPL_MAX_EXACT_POWER + 1];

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
