/*
 * brain.c
 *	  Finding the patterns of log messages with the Brain algorithm (Yu, He, Chen
 *	  and Wu, 2023), as OpenSearch applies it.
 *
 * A word's frequency is the number of messages that have it in the same place.
 * The words that a template fixes tend to share one frequency, so messages are
 * grouped by their length and their largest such set of words.  Another word is
 * then variable if the group has too many different ones in its place.
 *
 * This is a window function.  It reads a buffer of messages ahead, works out all
 * their patterns and hands them out, and remembers nothing from buffer to buffer.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "windowapi.h"

#include "runtime/regex.h"
#include "runtime/wildcard.h"

PG_FUNCTION_INFO_V1(ppl_brain);

#define WILDCARD "<*>"
#define SPACES " \t\n\v\f\r"

/* However few the messages, a buffer ends after this much text. */
#define MAX_BUFFER_BYTES (32 * 1024 * 1024)

/* What is variable at sight, replaced in this order. */
static const struct
{
	const char *regex;
	const char *replacement;
} variables[] = {
	{"/?(?:\\d+\\.){3}\\d+(?::\\d+)?:?", "<*IP*>"},
	{"\\d{4}-\\d\\d-\\d\\d[T ]?\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{3})?(?:Z|[-+]\\d\\d:?\\d\\d)?", "<*DATETIME*>"},
	{"\\b\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}\\b", "<*UUID*>"},
	{"0[xX]\\p{XDigit}+|\\p{Alpha}+\\d+|[-+]?\\d{4,}(?:\\.\\d*)?|\\.\\d+", WILDCARD},
	{"(?<=[^\\p{Alnum} ])-?\\+?\\d+(?=[^\\p{Alnum}])", WILDCARD},
};

/* Which pattern a message gets. */
typedef enum Choice
{
	CHOOSE_OWN,      /* the one made from it */
	CHOOSE_NEAREST,  /* the one with the most words in common, or among those the commonest */
	CHOOSE_NUMBERED, /* the same, for patterns whose wildcards are going to be numbered */
} Choice;

static const char *const choice_names[] = {"own", "nearest", "numbered"};

/* Some text in a place.  Each is kept once, so they compare by address. */
typedef struct Term
{
	const char *text;
	int length; /* of the messages that it is for, or 0 for any */
	int position;
	int frequency;
	const struct Message *seen; /* the last message, or the first of the last group, to count it */
	List *patterns;             /* those that have it, the commonest first */
} Term;

typedef struct Slot
{
	Term *term;
	uint32 hash;
	char status;
} Slot;

#define SH_PREFIX terms
#define SH_ELEMENT_TYPE Slot
#define SH_KEY_TYPE Term *
#define SH_KEY term
#define SH_HASH_KEY(table, key)                                                                                        \
	hash_combine(hash_bytes((const unsigned char *) (key)->text, strlen((key)->text)),                                 \
				 murmurhash32(hash_combine((key)->length, (key)->position)))
#define SH_EQUAL(table, a, b)                                                                                          \
	((a)->length == (b)->length && (a)->position == (b)->position && strcmp((a)->text, (b)->text) == 0)
#define SH_STORE_HASH
#define SH_GET_HASH(table, slot) (slot)->hash
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

typedef struct Pattern
{
	Term *whole; /* its text, and its frequency */
	int rank;
	int length;
	Term **keys; /* for each word, what matches it, or NULL */
} Pattern;

typedef struct Message
{
	int64 row;
	int length;
	Term **words;
	int fixed_frequency; /* of its largest set of equally frequent words */
	int fixed_count;
	Term *pattern;
} Message;

/* One for each partition. */
typedef struct Brain
{
	MemoryContext buffer;  /* holds the messages, terms and patterns */
	MemoryContext scratch; /* for one message */
	PplRegex *regexes[lengthof(variables)];
	int buffer_limit;
	int variable_count;
	float frequency_share;
	Choice choice;

	terms_hash *terms;
	List *messages; /* in the order of their rows; null ones are left out */
	int next;       /* the first of them not yet handed out */
	int64 end;      /* the first row after the buffer */
} Brain;

static Term *
intern(Brain *brain, int length, int position, const char *text)
{
	Term key = {text, length, position};
	Slot *slot;
	bool found;

	CHECK_FOR_INTERRUPTS();
	slot = terms_insert(brain->terms, &key, &found);
	if (!found)
	{
		key.text = MemoryContextStrdup(brain->buffer, text);
		slot->term = MemoryContextAlloc(brain->buffer, sizeof(Term));
		*slot->term = key;
	}
	return slot->term;
}

/* Changes the text.  There is always a word, if only an empty one. */
static List *
split_words(char *s)
{
	char *end = s + strlen(s);
	List *words = NIL;

	while (end > s && (unsigned char) end[-1] <= ' ')
		*--end = '\0';
	while (s < end && (unsigned char) *s <= ' ')
		s++;
	do
	{
		char *after = s + strcspn(s, SPACES);

		words = lappend(words, s);
		s = after + strspn(after, SPACES);
		*after = '\0';
	} while (s < end);
	return words;
}

static Message *
read_message(Brain *brain, text *value)
{
	Message *message = MemoryContextAllocZero(brain->buffer, sizeof(Message));
	List *words;
	char *s;

	for (int i = 0; i < lengthof(variables); i++)
		value = ppl_regex_replace(brain->regexes[i], value, cstring_to_text(variables[i].replacement), 0);
	s = text_to_cstring(value);
	for (char *delimiter = s; (delimiter = strpbrk(delimiter, ",+")) != NULL;)
		*delimiter = ' ';
	words = split_words(s);
	message->length = list_length(words);
	message->words = MemoryContextAlloc(brain->buffer, message->length * sizeof(Term *));
	for (int i = 0; i < message->length; i++)
	{
		message->words[i] = intern(brain, 0, i, list_nth(words, i));
		message->words[i]->frequency++;
	}
	return message;
}

static void
read_buffer(Brain *brain, WindowObject window)
{
	size_t bytes = 0;

	while (bytes < MAX_BUFFER_BYTES && (brain->buffer_limit == 0 || list_length(brain->messages) < brain->buffer_limit))
	{
		bool isnull;
		bool isout;
		Datum value;
		Message *message;

		MemoryContextReset(brain->scratch);
		MemoryContextSwitchTo(brain->scratch);
		/* The offset is an int, so it counts from the current row. */
		value = WinGetFuncArgInPartition(window, 0, brain->end - WinGetCurrentPosition(window), WINDOW_SEEK_CURRENT,
										 true, &isnull, &isout);
		if (isout)
			return;
		brain->end++;
		if (isnull)
			continue;
		value = PointerGetDatum(DatumGetTextPP(value));
		bytes += VARSIZE_ANY(DatumGetPointer(value));
		message = read_message(brain, (text *) DatumGetPointer(value));
		message->row = brain->end - 1;
		MemoryContextSwitchTo(brain->buffer);
		brain->messages = lappend(brain->messages, message);
	}
}

static int
compare_descending(const void *a, const void *b)
{
	return *(const int *) b - *(const int *) a;
}

/* The largest set of equally frequent words, the more frequent if two tie, among those that are not too rare. */
static void
find_fixed_words(const Brain *brain, Message *message)
{
	int *frequencies = palloc(message->length * sizeof(int));
	float least;

	for (int i = 0; i < message->length; i++)
		frequencies[i] = message->words[i]->frequency;
	qsort(frequencies, message->length, sizeof(int), compare_descending);
	least = frequencies[0] * brain->frequency_share;
	if (frequencies[0] <= least)
		least = 0;
	for (int i = 0, count = 0; i < message->length && frequencies[i] > least; i++)
	{
		count = i > 0 && frequencies[i] == frequencies[i - 1] ? count + 1 : 1;
		if (count > message->fixed_count)
		{
			message->fixed_count = count;
			message->fixed_frequency = frequencies[i];
		}
	}
	pfree(frequencies);
}

static int
compare_groups(const ListCell *left, const ListCell *right)
{
	const Message *a = lfirst(left);
	const Message *b = lfirst(right);

	if (a->length != b->length)
		return a->length - b->length;
	return a->fixed_count != b->fixed_count ? a->fixed_count - b->fixed_count : a->fixed_frequency - b->fixed_frequency;
}

/* "variety" has, for each place, the number of different words there in the message's group. */
static void
make_pattern(Brain *brain, Message *message, const int *variety)
{
	const size_t width = strlen(WILDCARD);
	StringInfoData pattern;

	initStringInfo(&pattern);
	for (int i = 0; i < message->length; i++)
	{
		const Term *word = message->words[i];
		bool variable = word->frequency > message->fixed_frequency
							? variety[i] > 1
							: word->frequency < message->fixed_frequency && variety[i] >= brain->variable_count;

		if (i > 0)
			appendStringInfoChar(&pattern, ' ');
		for (const char *s = variable ? WILDCARD : word->text; *s != '\0'; s++)
		{
			/* A run of wildcards is one. */
			while (*s == '<' && strncmp(s, WILDCARD WILDCARD, 2 * width) == 0)
				s += width;
			appendStringInfoCharMacro(&pattern, *s);
		}
	}
	message->pattern = intern(brain, message->length, message->length, pattern.data);
	message->pattern->frequency++;
	pfree(pattern.data);
}

static void
make_patterns(Brain *brain)
{
	List *sorted = list_copy(brain->messages);

	foreach_ptr(Message, message, sorted)
		find_fixed_words(brain, message);
	list_sort(sorted, compare_groups);
	for (int start = 0, end = 0; start < list_length(sorted); start = end)
	{
		const Message *first = list_nth(sorted, start);
		int *variety = palloc0(first->length * sizeof(int));

		for (;
			 end < list_length(sorted) && compare_groups(list_nth_cell(sorted, start), list_nth_cell(sorted, end)) == 0;
			 end++)
			for (int i = 0; i < first->length; i++)
			{
				Term *word = ((Message *) list_nth(sorted, end))->words[i];

				variety[i] += word->seen != first;
				word->seen = first;
			}
		for (int i = start; i < end; i++)
			make_pattern(brain, list_nth(sorted, i), variety);
		pfree(variety);
	}
}

/*
 * Two words match if they have the same key.  Once numbered, wildcards are all
 * alike at the start of a word, and match nothing elsewhere.
 */
static Term *
key_of(Brain *brain, int length, int position, const char *word)
{
	const char *wildcard = brain->choice == CHOOSE_NUMBERED ? ppl_find_wildcard(word) : NULL;

	if (wildcard != NULL && wildcard != word)
		return NULL;
	return intern(brain, length, position, wildcard ? WILDCARD : word);
}

static int
compare_patterns(const ListCell *left, const ListCell *right)
{
	const Pattern *a = lfirst(left);
	const Pattern *b = lfirst(right);

	return a->whole->frequency != b->whole->frequency ? b->whole->frequency - a->whole->frequency : a->rank - b->rank;
}

/* Every pattern of this length has it. */
static Term *
length_key(Brain *brain, int length)
{
	return intern(brain, length, -1, "");
}

/* Rank the patterns, and list each under the keys of its words. */
static void
index_patterns(Brain *brain)
{
	List *patterns = NIL;
	int rank = 0;

	foreach_ptr(Message, message, brain->messages)
	{
		Pattern *pattern;

		if (message->pattern->seen != NULL)
			continue;
		message->pattern->seen = message;
		pattern = palloc(sizeof(Pattern));
		*pattern = (Pattern){message->pattern, list_length(patterns), message->length};
		patterns = lappend(patterns, pattern);
	}
	list_sort(patterns, compare_patterns);
	foreach_ptr(Pattern, pattern, patterns)
	{
		List *words = split_words(pstrdup(pattern->whole->text));
		Term *key = length_key(brain, pattern->length);

		pattern->rank = rank++;
		pattern->keys = palloc(pattern->length * sizeof(Term *));
		key->patterns = lappend(key->patterns, pattern);
		for (int i = 0; i < pattern->length; i++)
			if ((key = pattern->keys[i] = key_of(brain, pattern->length, i, list_nth(words, i))) != NULL)
				key->patterns = lappend(key->patterns, pattern);
		list_free(words);
	}
}

static int
compare_rarity(const ListCell *a, const ListCell *b)
{
	return list_length(((Term *) lfirst(a))->patterns) - list_length(((Term *) lfirst(b))->patterns);
}

/*
 * The message's rarest keys are tried first.  A pattern that has none of the keys
 * tried so far can score no more than the number left, which soon ends the search.
 */
static const Term *
nearest_pattern(Brain *brain, const Message *message)
{
	const Pattern *best = linitial(length_key(brain, message->length)->patterns);
	int best_score = 0;
	List *keys = NIL;

	for (int i = 0; i < message->length; i++)
	{
		Term *key = key_of(brain, message->length, i, message->words[i]->text);

		if (key != NULL && key->patterns != NIL)
			keys = lappend(keys, key);
	}
	list_sort(keys, compare_rarity);
	for (int left = list_length(keys); left > 0 && left >= best_score; left--)
		foreach_ptr(Pattern, pattern, ((Term *) list_nth(keys, list_length(keys) - left))->patterns)
		{
			int score = 0;

			CHECK_FOR_INTERRUPTS();
			if (best_score >= left && (best_score > left || pattern->rank >= best->rank))
				break;
			foreach_ptr(Term, key, keys)
				score += pattern->keys[key->position] == key;
			if (score > best_score || (score == best_score && pattern->rank < best->rank))
			{
				best = pattern;
				best_score = score;
			}
		}
	return best->whole;
}

static void
next_buffer(Brain *brain, WindowObject window)
{
	MemoryContext caller = MemoryContextSwitchTo(brain->buffer);

	MemoryContextReset(brain->buffer);
	brain->terms = terms_create(brain->buffer, 64, NULL);
	brain->messages = NIL;
	brain->next = 0;
	read_buffer(brain, window);
	MemoryContextSwitchTo(brain->buffer);
	make_patterns(brain);
	if (brain->choice != CHOOSE_OWN)
		index_patterns(brain);
	MemoryContextSwitchTo(caller);
}

static Datum
option(WindowObject window, int n)
{
	bool isnull;
	Datum value = WinGetFuncArgCurrent(window, n, &isnull);

	if (isnull)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("the options of brain must not be null"));
	return value;
}

static void
start_partition(Brain *brain, WindowObject window, MemoryContext query)
{
	const char *choice = TextDatumGetCString(option(window, 4));

	while (brain->choice < lengthof(choice_names) && strcmp(choice_names[brain->choice], choice) != 0)
		brain->choice++;
	brain->buffer_limit = DatumGetInt32(option(window, 1));
	brain->variable_count = DatumGetInt32(option(window, 2));
	brain->frequency_share = DatumGetFloat8(option(window, 3));
	if (brain->choice == lengthof(choice_names) || brain->buffer_limit < 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("invalid option for brain"));
	for (int i = 0; i < lengthof(variables); i++)
		brain->regexes[i] = ppl_regex(variables[i].regex, PPL_MATCH_PART, query);
	brain->buffer = AllocSetContextCreate(GetMemoryChunkContext(brain), "ppl brain buffer", ALLOCSET_DEFAULT_SIZES);
	brain->scratch = AllocSetContextCreate(GetMemoryChunkContext(brain), "ppl brain message", ALLOCSET_DEFAULT_SIZES);
}

/* A null message has the empty pattern. */
Datum
ppl_brain(PG_FUNCTION_ARGS)
{
	WindowObject window = PG_WINDOW_OBJECT();
	Brain *brain = WinGetPartitionLocalMemory(window, sizeof(Brain));
	int64 row = WinGetCurrentPosition(window);
	const Message *message;

	if (brain->buffer == NULL)
		start_partition(brain, window, fcinfo->flinfo->fn_mcxt);
	if (row >= brain->end)
		next_buffer(brain, window);
	message = brain->next < list_length(brain->messages) ? list_nth(brain->messages, brain->next) : NULL;
	if (message == NULL || message->row != row)
		PG_RETURN_TEXT_P(cstring_to_text(""));
	brain->next++;
	PG_RETURN_TEXT_P(
		cstring_to_text((brain->choice == CHOOSE_OWN ? message->pattern : nearest_pattern(brain, message))->text));
}
