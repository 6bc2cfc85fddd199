/*
 * word_query.h
 *	  A question about the words of one text: the right operand of ppl.@@.
 *
 * It is written as a JSON object of strings.  "query" is the text sought, and
 * "type" says how: as words (the default), bool_prefix, phrase, phrase_prefix,
 * or as one word by fuzzy, wildcard, regexp or range (with gt, gte, lt and lte).
 * "whole" takes each value as one word, in its own letter case.  The other keys
 * are options of match() and match_phrase().
 */
#ifndef PPL_WORD_QUERY_H
#define PPL_WORD_QUERY_H

#include "mb/pg_wchar.h"
#include "utils/jsonb.h"

#include "runtime/regex.h"
#include "search/words.h"

/* OpenSearch's max_clause_count. */
#define PPL_MAX_CLAUSES 1024

typedef struct PplBound
{
	const char *text; /* NULL for none */
	bool inclusive;
} PplBound;

typedef struct PplWordTest
{
	/* What a word that has the prefix must pass besides; NULL if it must be the prefix and no more. */
	bool (*passes)(const struct PplWordTest *test, const PplWord *word);
	const char *prefix;
	int prefix_length;
	const char *needle; /* a part of every word that passes */

	int position; /* in a phrase */
	int repeats;  /* the latest earlier test for the same word, or -1 */

	const char *pattern;
	PplRegex *regex;
	PplBound low;
	PplBound high;
	pg_wchar *characters; /* after the prefix, of a fuzzy word */
	int count;
	int edits;
	bool transpositions;
} PplWordTest;

typedef struct PplWordQuery
{
	PplWordTest *tests;
	int count;
	int required; /* how many of the tests some word must pass */
	bool phrase;
	int slop;
	bool whole;
} PplWordQuery;

/* word_query.c: these raise an error for a bad option */
extern PplWordQuery *ppl_read_word_query(Jsonb *json);
extern int ppl_minimum_should_match(const char *specification, int clauses);
extern void ppl_check_clause_count(int count);

/* word_match.c */
extern bool ppl_passes_always(const PplWordTest *test, const PplWord *word);
extern bool ppl_passes_wildcard(const PplWordTest *test, const PplWord *word);
extern bool ppl_passes_regexp(const PplWordTest *test, const PplWord *word);
extern bool ppl_passes_range(const PplWordTest *test, const PplWord *word);
extern bool ppl_passes_fuzzy(const PplWordTest *test, const PplWord *word);
extern bool ppl_words_match(const PplWordQuery *query, const text *value);

static inline bool
ppl_has_prefix(const PplWordTest *test, const PplWord *word)
{
	return word->length >= test->prefix_length && memcmp(word->text, test->prefix, test->prefix_length) == 0;
}

#endif
