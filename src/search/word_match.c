/*
 * word_match.c
 *	  Answering a word query for one text.
 *
 * Most texts lack the very characters sought, which strstr() finds out far
 * sooner than splitting them into words would.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "search/word_query.h"

bool
ppl_passes_always(const PplWordTest *test, const PplWord *word)
{
	return true;
}

/* Only the latest "*" ever needs to take more. */
bool
ppl_passes_wildcard(const PplWordTest *test, const PplWord *word)
{
	int encoding = GetDatabaseEncoding();
	const char *pattern = test->pattern;
	const char *s = word->text + test->prefix_length;
	const char *end = word->text + word->length;
	const char *after_star = NULL;
	const char *retry = NULL;

	while (s < end)
	{
		bool escaped = pattern[0] == '\\' && pattern[1] != '\0';

		if (*pattern == '*')
		{
			after_star = ++pattern;
			retry = s;
		}
		else if (*pattern == '?' || pattern[escaped] == *s)
		{
			s += *pattern == '?' ? pg_encoding_mblen(encoding, s) : 1;
			pattern += 1 + escaped;
		}
		else if (after_star == NULL)
			return false;
		else
		{
			CHECK_FOR_INTERRUPTS();
			pattern = after_star;
			s = retry += pg_encoding_mblen(encoding, retry);
		}
	}
	return pattern[strspn(pattern, "*")] == '\0';
}

bool
ppl_passes_regexp(const PplWordTest *test, const PplWord *word)
{
	return ppl_regex_test(test->regex, word->text, word->length);
}

/* "side" is the sign of a word's difference from the bound when it lies within. */
static bool
is_within(const PplWord *word, PplBound bound, int side)
{
	int order = bound.text ? strncmp(word->text, bound.text, word->length) : side;

	if (order == 0 && bound.text[word->length] != '\0')
		order = -1;
	return order == 0 ? bound.inclusive : (order > 0) == (side > 0);
}

bool
ppl_passes_range(const PplWordTest *test, const PplWord *word)
{
	return is_within(word, test->low, 1) && is_within(word, test->high, -1);
}

/* With two edits at most, trying each kind at the first difference is quicker than the usual table. */
static bool
within_edits(const pg_wchar *a, const pg_wchar *b, int edits, bool transpositions)
{
	for (; *a != 0 && *a == *b; a++)
		b++;
	if (*a == *b || edits-- == 0)
		return *a == *b;
	return (*a && within_edits(a + 1, b, edits, transpositions)) ||
		   (*b && within_edits(a, b + 1, edits, transpositions)) ||
		   (*a && *b && within_edits(a + 1, b + 1, edits, transpositions)) ||
		   (*a && *b && transpositions && a[0] == b[1] && a[1] == b[0] && within_edits(a + 2, b + 2, edits, true));
}

bool
ppl_passes_fuzzy(const PplWordTest *test, const PplWord *word)
{
	int length = word->length - test->prefix_length;
	pg_wchar *characters;
	bool near;

	if (length < test->count - test->edits || length / MAX_MULTIBYTE_CHAR_LEN > test->count + test->edits)
		return false;
	characters = palloc((length + 1) * sizeof(pg_wchar));
	near =
		abs(pg_mb2wchar_with_len(word->text + test->prefix_length, characters, length) - test->count) <= test->edits &&
		within_edits(test->characters, characters, test->edits, test->transpositions);
	pfree(characters);
	return near;
}

static inline bool
passes(const PplWordTest *test, const PplWord *word)
{
	if (test->passes == NULL)
		return word->length == test->prefix_length && ppl_has_prefix(test, word);
	return ppl_has_prefix(test, word) && test->passes(test, word);
}

/* "open" are the tests that a word may yet pass. */
static bool
enough_pass(PplWordScan *scan, const PplWordTest **open, int count, int required)
{
	PplWord word;

	while (required > 0 && ppl_next_word(scan, &word))
		for (int i = count - 1; i >= 0; i--)
			if (passes(open[i], &word))
			{
				open[i] = open[--count];
				required--;
			}
	return required <= 0;
}

/*
 * Each word found implies a start for the phrase, and the starts may differ by
 * the slop.  Every test has a scan of its own, which only moves forward: to the
 * first word whose start is late enough to go with the latest start so far.
 */
static bool
has_phrase(const PplWordQuery *query, const PplWordScan *beginning)
{
	PplWordScan *scans = palloc(query->count * sizeof(PplWordScan));
	PplWord *found = palloc(query->count * sizeof(PplWord));
	int64 latest = PG_INT32_MIN;
	bool moved = true;

	for (int i = 0; i < query->count; i++)
	{
		scans[i] = *beginning;
		found[i].position = -1;
	}
	while (moved)
	{
		moved = false;
		for (int i = 0; i < query->count; i++)
		{
			const PplWordTest *test = &query->tests[i];
			int64 earliest =
				Max(latest - query->slop + test->position, test->repeats < 0 ? 0 : found[test->repeats].position + 1);

			if (found[i].position >= earliest)
				continue;
			do
			{
				if (!ppl_next_word(&scans[i], &found[i]))
					return false;
			} while (found[i].position < earliest || !passes(test, &found[i]));
			latest = Max(latest, found[i].position - test->position);
			moved = true;
		}
	}
	return true;
}

bool
ppl_words_match(const PplWordQuery *query, const text *value)
{
	PplWordScan scan = {query->whole ? text_to_cstring(value) : ppl_lower_case(ppl_slice(value)), query->whole};
	const PplWordTest *open[PPL_MAX_CLAUSES];
	int count = 0;

	for (int i = 0; i < query->count && count + query->count - i >= query->required; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (strstr(scan.next, query->tests[i].needle) != NULL)
			open[count++] = &query->tests[i];
	}
	if (count < query->required)
		return false;
	return query->phrase ? has_phrase(query, &scan) : enough_pass(&scan, open, count, query->required);
}
