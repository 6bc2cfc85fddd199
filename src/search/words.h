/*
 * words.h
 *	  Text as the words that OpenSearch's analyzers find in it.
 */
#ifndef PPL_WORDS_H
#define PPL_WORDS_H

#include "nodes/pg_list.h"

#include "runtime/numeral.h"

/* Stands between the values of an array or an object when they are searched as one text. */
#define PPL_VALUE_SEPARATOR '\x1e'

typedef struct PplWord
{
	const char *text; /* not terminated */
	int length;
	int position;
} PplWord;

typedef struct PplWordScan
{
	const char *next; /* terminated */
	bool whole;       /* each value is one word */
	int position;
} PplWordScan;

extern char *ppl_lower_case(PplSlice s);
extern bool ppl_next_word(PplWordScan *scan, PplWord *word);

/* The words of a query, which are terminated.  An unknown analyzer is an error. */
extern List *ppl_analyze(const char *text, const char *analyzer);

#endif
