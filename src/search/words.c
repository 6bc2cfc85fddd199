/*
 * words.c
 *	  Finding words by Unicode's rules for word boundaries (UAX #29), as the
 *	  standard analyzer does, and the other analyzers that a query may ask for.
 *
 * PostgreSQL's text search parser is of no use here: it keeps paths, hosts and
 * signed numbers whole, and what it takes for a letter depends on the locale.
 * Indexes hold these words, so a change to the rules calls for REINDEX.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "nodes/value.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "runtime/letters.h"
#include "runtime/regex.h"
#include "search/words.h"

#define MAX_WORD_CHARACTERS 255

/* The distance between two values, which keeps a phrase from spanning them. */
#define POSITION_GAP 100

#define CLASS_CACHE_SIZE 8191

#define ENGLISH_STOP_WORDS                                                                                             \
	" a an and are as at be but by for if in into is it no not of on or such that the their then there these they "    \
	"this to was will with "

typedef enum CharClass
{
	OTHER = 0,
	LETTER = 1 << 0,
	DIGIT = 1 << 1,
	JOINS_LETTERS = 1 << 2, /* when it stands between two */
	JOINS_DIGITS = 1 << 3,
	CONNECTOR = 1 << 4,
	KATAKANA = 1 << 5,
	UNSPACED = 1 << 6, /* of a script such as Thai, whose runs are taken whole */
	SINGLE = 1 << 7,   /* a word by itself */
	MARK = 1 << 8,     /* belongs to the character before it */
} CharClass;

#define IN_WORD (LETTER | DIGIT | CONNECTOR | KATAKANA | UNSPACED | SINGLE)

/* Outside ASCII.  The first row that fits applies. */
static const struct
{
	const char *pattern;
	int bits;
} wide_classes[] = {
	{"[\\p{M}\\xAD\\u200C-\\u200F\\u2060\\uFEFF\\x{1F3FB}-\\x{1F3FF}]", MARK},
	{"[\\u2018\\u2019\\u2024\\uFE52\\uFF07\\uFF0E]", JOINS_LETTERS | JOINS_DIGITS},
	{"[\\xB7\\u0387\\u05F4\\u2027\\uFE13\\uFE55\\uFF1A]", JOINS_LETTERS},
	{"[\\u037E\\u0589\\u060C\\u060D\\u066C\\u07F8\\u2044\\uFE10\\uFE14\\uFE50\\uFE54\\uFF0C\\uFF1B]", JOINS_DIGITS},
	{"[\\p{Pc}\\u202F]", CONNECTOR},
	{"\\p{Nd}", DIGIT},
	{"[\\u2600-\\u27BF\\u2B50\\u2B55\\x{1F300}-\\x{1FAFF}]", SINGLE},
	{"[^\\p{L}\\p{Nl}]", OTHER},
	{"[\\u30A1-\\u30FF\\u31F0-\\u31FF\\uFF66-\\uFF9F]", KATAKANA},
	{"[\\p{IsHan}\\p{IsHiragana}]", SINGLE},
	{"[\\p{IsThai}\\p{IsLao}\\p{IsMyanmar}\\p{IsKhmer}]", UNSPACED},
};

/* Asking PCRE2 is slow, so answers are kept, by the character's bytes. */
static int
wide_class(const char *s, int length)
{
	static PplRegex *regexes[lengthof(wide_classes)];
	static struct
	{
		uint32 bytes;
		int bits;
	} cache[CLASS_CACHE_SIZE];
	uint32 bytes = 0;
	int bits = LETTER;

	memcpy(&bytes, s, length);
	if (cache[bytes % CLASS_CACHE_SIZE].bytes == bytes)
		return cache[bytes % CLASS_CACHE_SIZE].bits;
	for (int i = 0; i < lengthof(wide_classes) && GetDatabaseEncoding() != PG_SQL_ASCII; i++)
	{
		if (regexes[i] == NULL)
			regexes[i] = ppl_regex(wide_classes[i].pattern, PPL_MATCH_WHOLE, TopMemoryContext);
		if (ppl_regex_test(regexes[i], s, length))
		{
			bits = wide_classes[i].bits;
			break;
		}
	}
	cache[bytes % CLASS_CACHE_SIZE].bytes = bytes;
	return cache[bytes % CLASS_CACHE_SIZE].bits = bits;
}

/* The class of the character at *s, which is moved past it. */
static inline int
take_character(const char **s)
{
	unsigned char c = *(*s)++;

	if ((unsigned char) ((c | 0x20) - 'a') < 26)
		return LETTER;
	if ((unsigned char) (c - '0') < 10)
		return DIGIT;
	if (IS_HIGHBIT_SET(c))
	{
		const char *start = *s - 1;

		*s = start + strnlen(start, pg_encoding_mblen(GetDatabaseEncoding(), start));
		return wide_class(start, *s - start);
	}
	if (c == '.' || c == '\'')
		return JOINS_LETTERS | JOINS_DIGITS;
	return c == '_' ? CONNECTOR : c == ':' ? JOINS_LETTERS : c == ',' || c == ';' ? JOINS_DIGITS : OTHER;
}

/* The classes that carry a word on after this one. */
static inline int
followers(int bits)
{
	if (bits & (LETTER | DIGIT))
		return LETTER | DIGIT | CONNECTOR;
	if (bits == CONNECTOR)
		return LETTER | DIGIT | CONNECTOR | KATAKANA;
	return bits == KATAKANA ? KATAKANA | CONNECTOR : bits & UNSPACED;
}

/* The end of the word whose first character ends at s.  The classes in it are added to *seen, which has the first. */
static const char *
word_end(const char *s, int *seen)
{
	int last = *seen;

	for (int characters = 1; characters < MAX_WORD_CHARACTERS; characters++)
	{
		const char *after = s;
		int bits = take_character(&after);

		if (bits & followers(last))
			*seen |= last = bits;
		else if ((last == LETTER && (bits & JOINS_LETTERS)) || (last == DIGIT && (bits & JOINS_DIGITS)))
		{
			const char *beyond = after;

			if (take_character(&beyond) != last)
				break;
		}
		else if (bits != MARK)
			break;
		s = after;
	}
	return s;
}

bool
ppl_next_word(PplWordScan *scan, PplWord *word)
{
	const char *s = scan->next;

	while (*s != '\0')
	{
		const char *start = s;
		int seen;

		CHECK_FOR_INTERRUPTS();
		if (*s == PPL_VALUE_SEPARATOR)
		{
			scan->position = Min(scan->position + POSITION_GAP, PG_INT32_MAX / 2);
			s++;
			continue;
		}
		seen = take_character(&s);
		if (scan->whole)
			s += strcspn(s, (char[]){PPL_VALUE_SEPARATOR, '\0'});
		else if (seen & IN_WORD)
			s = word_end(s, &seen);
		if (scan->whole || (seen & IN_WORD & ~CONNECTOR))
		{
			*word = (PplWord){start, s - start, scan->position++};
			scan->next = s;
			return true;
		}
	}
	return false;
}

char *
ppl_lower_case(PplSlice s)
{
	return text_to_cstring(ppl_change_case(s, false));
}

static List *
add_word(List *words, const char *text, int length, int position)
{
	PplWord *word = palloc(sizeof(PplWord));

	*word = (PplWord){pnstrdup(text, length), length, position};
	return lappend(words, word);
}

static List *
standard_words(const char *text)
{
	PplWordScan scan = {text};
	List *words = NIL;
	PplWord word;

	while (ppl_next_word(&scan, &word))
		words = add_word(words, word.text, word.length, word.position);
	return words;
}

static List *
matching_words(const char *text, const char *pattern)
{
	PplRegex *regex = ppl_regex(pattern, PPL_MATCH_PART, CurrentMemoryContext);
	List *words = NIL;

	for (bool found = ppl_regex_first(regex, cstring_to_text(text)); found; found = ppl_regex_next(regex))
	{
		const char *word = text_to_cstring(ppl_regex_group(regex, 0));

		words = add_word(words, word, strlen(word), list_length(words));
	}
	return words;
}

static List *
without_stop_words(List *words)
{
	List *kept = NIL;

	foreach_ptr(PplWord, word, words)
		if (strstr(ENGLISH_STOP_WORDS, psprintf(" %s ", word->text)) == NULL)
			kept = lappend(kept, word);
	return kept;
}

/* By PostgreSQL's Snowball stemmer for the language, which also knows its stop words.  English has fewer here. */
static List *
stemmed(List *words, const char *language)
{
	Oid stemmer =
		get_ts_dict_oid(list_make2(makeString("pg_catalog"), makeString(psprintf("%s_stem", language))), true);
	bool english = strcmp(language, "english") == 0;
	List *stems = NIL;

	if (!OidIsValid(stemmer))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("analyzer \"%s\" does not exist", language),
				errhint("Use standard, simple, whitespace, keyword, stop, pattern or a language such as english."));
	foreach_ptr(PplWord, word, english ? without_stop_words(words) : words)
	{
		Datum lexemes = DirectFunctionCall2(ts_lexize, ObjectIdGetDatum(stemmer), CStringGetTextDatum(word->text));
		bool none;
		Datum first = array_get_element(lexemes, 1, (int[]){1}, -1, -1, false, TYPALIGN_INT, &none);
		const char *stem = none ? word->text : TextDatumGetCString(first);

		CHECK_FOR_INTERRUPTS();
		if (!none || english)
			stems = add_word(stems, stem, strlen(stem), word->position);
	}
	return stems;
}

List *
ppl_analyze(const char *text, const char *analyzer)
{
	const char *lower = ppl_lower_case((PplSlice){text, text + strlen(text)});

	if (strcmp(analyzer, "standard") == 0 || strcmp(analyzer, "default") == 0)
		return standard_words(lower);
	if (strcmp(analyzer, "keyword") == 0)
		return add_word(NIL, text, strlen(text), 0);
	if (strcmp(analyzer, "whitespace") == 0)
		return matching_words(text, "\\S+");
	if (strcmp(analyzer, "pattern") == 0)
		return matching_words(lower, "\\w+");
	if (strcmp(analyzer, "simple") == 0)
		return matching_words(lower, "\\p{L}+");
	if (strcmp(analyzer, "stop") == 0)
		return without_stop_words(matching_words(lower, "\\p{L}+"));
	return stemmed(standard_words(lower), analyzer);
}
