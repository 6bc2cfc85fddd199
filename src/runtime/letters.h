/*
 * letters.h
 *	  Letter case and UTF-8, whatever the database's locale and encoding.
 */
#ifndef PPL_LETTERS_H
#define PPL_LETTERS_H

#include "runtime/slice.h"

extern bool ppl_is_ascii(PplSlice s);
extern PplSlice ppl_utf8(PplSlice s);
extern text *ppl_change_case(PplSlice s, bool upper);
extern text *ppl_lower_ascii(PplSlice s);

#endif
