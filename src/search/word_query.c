/*
 * word_query.c
 *	  Reading a word query from its JSON form.
 */
#include "postgres.h"

#include <ctype.h>

#include "common/string.h"
#include "lib/stringinfo.h"

#include "search/word_query.h"

#define MAX_EDITS 2

static const char *
option(Jsonb *json, const char *name, const char *otherwise)
{
	JsonbValue *value = getKeyJsonValueFromContainer(&json->root, name, strlen(name), NULL);

	if (value != NULL && value->type != jbvString)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("\"%s\" in a word query must be a string", name));
	return value ? pnstrdup(value->val.string.val, value->val.string.len) : otherwise;
}

static bool
option_is(Jsonb *json, const char *name, const char *value)
{
	return pg_strcasecmp(option(json, name, ""), value) == 0;
}

pg_noreturn static void
report_invalid(const char *name, const char *value, const char *hint)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("invalid %s \"%s\"", name, value),
			errhint("%s", hint));
}

/* Read the digits at *s and move past them; -1 if there are none or too many. */
static int
take_count(const char **s)
{
	size_t digits = strspn(*s, "0123456789");

	*s += digits;
	return digits > 0 && digits < 10 ? strtoint(*s - digits, NULL, 10) : -1;
}

static int
count_option(Jsonb *json, const char *name)
{
	const char *text = option(json, name, "0");
	const char *s = text;
	int count = take_count(&s);

	if (count < 0 || *s != '\0')
		report_invalid(name, text, "Write a whole number of at most nine digits.");
	return count;
}

void
ppl_check_clause_count(int count)
{
	if (count > PPL_MAX_CLAUSES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a text query can have at most %d terms", PPL_MAX_CLAUSES));
}

/* {[count "<"] ["-"] count ["%"]}: a rule with a threshold applies only to more clauses than that */
int
ppl_minimum_should_match(const char *specification, int clauses)
{
	const char *s = specification;
	int64 required = clauses;

	do
	{
		const char *ahead = s += strspn(s, " ");
		int threshold = take_count(&ahead);
		bool negative;
		int64 amount;

		ahead += strspn(ahead, " ");
		if (threshold >= 0 && *ahead == '<')
			s = ahead + 1 + strspn(ahead + 1, " ");
		else
			threshold = -1;
		s += negative = *s == '-';
		if ((amount = take_count(&s)) < 0)
			report_invalid("minimum_should_match", specification, "Write it as 2, -1, '75%' or '2<-25% 9<-3'.");
		if (*s == '%')
		{
			amount = clauses * amount / 100;
			s++;
		}
		if (clauses > threshold)
			required = negative ? clauses - amount : amount;
	} while (s[strspn(s, " ")] != '\0');
	return (int) Min(Max(required, 0), clauses + 1);
}

/* count | "auto" [":" low "," high] */
static int
allowed_edits(const char *fuzziness, int characters)
{
	const char *s = fuzziness;
	int low = 3;
	int high = 6;
	double edits;

	if (ppl_read_double((PplSlice){s, s + strlen(s)}, &edits) && edits >= 0)
		return (int) Min(edits, MAX_EDITS);
	if (pg_strncasecmp(s, "auto:", strlen("auto:")) == 0)
	{
		s += strlen("auto:");
		low = take_count(&s);
		s += *s == ',';
		high = take_count(&s);
	}
	if (s == fuzziness ? pg_strcasecmp(s, "auto") != 0 : *s != '\0' || low < 0 || high < low)
		report_invalid("fuzziness", fuzziness, "Write it as 0, 1, 2, AUTO or 'AUTO:3,6'.");
	return characters < low ? 0 : characters < high ? 1 : MAX_EDITS;
}

static void
set_prefix(PplWordTest *test, const char *text, int length)
{
	test->prefix = test->needle = pnstrdup(text, length);
	test->prefix_length = length;
}

static void
read_word(PplWordTest *test, const char *word, Jsonb *json)
{
	int length = strlen(word);
	int fixed = count_option(json, "prefix_length");

	test->edits = allowed_edits(option(json, "fuzziness", "0"), pg_mbstrlen(word));
	set_prefix(test, word, test->edits == 0 ? length : fixed == 0 ? 0 : pg_mbcharcliplen(word, length, fixed));
	if (test->edits == 0)
		return;
	test->passes = ppl_passes_fuzzy;
	test->transpositions = !option_is(json, "fuzzy_transpositions", "false");
	test->characters = palloc((length + 1) * sizeof(pg_wchar));
	test->count = pg_mb2wchar_with_len(word + test->prefix_length, test->characters, length - test->prefix_length);
}

static void
read_wildcard(PplWordTest *test, const char *pattern)
{
	set_prefix(test, pattern, strcspn(pattern, "*?\\"));
	test->pattern = pattern + test->prefix_length;
	test->passes = ppl_passes_wildcard;
	for (const char *s = test->pattern; *s != '\0';)
	{
		size_t run = strcspn(++s, "*?\\");

		if (run > strlen(test->needle))
			test->needle = pnstrdup(s, run);
		s += run;
	}
}

/* Lucene's regular expressions have no anchors, take "..." literally, and write @ for any text. */
static char *
java_regex(const char *lucene)
{
	StringInfoData java;
	char closer = '\0';

	initStringInfo(&java);
	appendStringInfoString(&java, "(?s)");
	for (const char *s = lucene; *s != '\0'; s++)
	{
		bool escaped = *s == '\\' && s[1] != '\0' && closer != '"';

		s += escaped;
		if (escaped)
			appendStringInfo(&java, "%s%c", ispunct((unsigned char) *s) || strchr("dDsSwW", *s) ? "\\" : "", *s);
		else if (*s == '"' && closer != ']')
		{
			appendStringInfoString(&java, closer ? ")" : "(?:");
			closer = closer ? '\0' : '"';
		}
		else if (closer == '\0' && strchr("&<#", *s))
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("operator \"%c\" is not supported in a regular expression", *s),
					errhint("To match the character itself, put a backslash before it."));
		else if (closer == '\0' && *s == '@')
			appendStringInfoString(&java, "(?:.*)");
		else if (closer == '"' ? !IS_HIGHBIT_SET(*s) && ispunct((unsigned char) *s)
							   : !!strchr(closer ? "[&" : "^$", *s))
			appendStringInfo(&java, "\\%c", *s);
		else
		{
			closer = *s == '[' ? ']' : *s == closer ? '\0' : closer;
			appendStringInfoChar(&java, *s);
		}
	}
	return java.data;
}

static const char *
normalized(const PplWordQuery *query, const char *text)
{
	return text == NULL || query->whole ? text : ppl_lower_case((PplSlice){text, text + strlen(text)});
}

static PplBound
read_bound(const PplWordQuery *query, Jsonb *json, const char *exclusive, const char *inclusive)
{
	const char *text = option(json, inclusive, NULL);

	return (PplBound){normalized(query, text ? text : option(json, exclusive, NULL)), text != NULL};
}

/* The types that seek one word, with no analysis.  False for any other. */
static bool
read_single_test(PplWordQuery *query, Jsonb *json, const char *type, const char *text)
{
	PplWordTest *test = query->tests = palloc0(sizeof(PplWordTest));

	query->count = query->required = 1;
	set_prefix(test, "", 0);
	if (strcmp(type, "fuzzy") == 0)
		read_word(test, normalized(query, text), json);
	else if (strcmp(type, "wildcard") == 0)
		read_wildcard(test, normalized(query, text));
	else if (strcmp(type, "regexp") == 0)
	{
		test->regex = ppl_regex(psprintf("%s%s", query->whole ? "" : "(?iu)", java_regex(text)), PPL_MATCH_WHOLE,
								CurrentMemoryContext);
		test->passes = ppl_passes_regexp;
	}
	else if (strcmp(type, "range") == 0)
	{
		test->low = read_bound(query, json, "gt", "gte");
		test->high = read_bound(query, json, "lt", "lte");
		test->passes = ppl_passes_range;
	}
	else
		return false;
	return true;
}

static void
read_words(PplWordQuery *query, Jsonb *json, List *words, bool last_is_prefix)
{
	const char *minimum = option(json, "minimum_should_match", "1");
	bool gaps = !option_is(json, "enable_position_increments", "false");

	ppl_check_clause_count(query->count = list_length(words));
	query->tests = palloc0(query->count * sizeof(PplWordTest));
	for (int i = 0; i < query->count; i++)
	{
		const PplWord *word = list_nth(words, i);
		PplWordTest *test = &query->tests[i];

		if (last_is_prefix && i == query->count - 1)
		{
			set_prefix(test, word->text, word->length);
			test->passes = ppl_passes_always;
		}
		else
			read_word(test, word->text, json);
		test->position = gaps ? word->position : i;
		test->repeats = i - 1;
		while (test->repeats >= 0 && strcmp(query->tests[test->repeats].prefix, test->prefix) != 0)
			test->repeats--;
	}

	query->required = ppl_minimum_should_match(minimum, query->count);
	if (query->phrase || query->count == 1 || option_is(json, "operator", "and"))
		query->required = query->count;
	query->required = query->count == 0 && option_is(json, "zero_terms_query", "all") ? 0 : Max(query->required, 1);
}

PplWordQuery *
ppl_read_word_query(Jsonb *json)
{
	PplWordQuery *query = palloc0(sizeof(PplWordQuery));
	const char *type;
	const char *text;

	if (!JB_ROOT_IS_OBJECT(json))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("a word query must be a JSON object"));
	type = option(json, "type", "words");
	text = option(json, "query", "");
	query->whole = option_is(json, "whole", "true");
	if (read_single_test(query, json, type, text))
		return query;

	query->phrase = strcmp(type, "phrase") == 0 || strcmp(type, "phrase_prefix") == 0;
	if (!query->phrase && strcmp(type, "words") != 0 && strcmp(type, "bool_prefix") != 0)
		report_invalid("type", type,
					   "Use words, bool_prefix, phrase, phrase_prefix, fuzzy, wildcard, regexp or range.");
	query->slop = count_option(json, "slop");
	read_words(query, json, ppl_analyze(text, option(json, "analyzer", query->whole ? "keyword" : "standard")),
			   strstr(type, "prefix") != NULL);
	return query;
}
