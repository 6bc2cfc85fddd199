/*
 * word_ops.c
 *	  The operator ppl.@@ and its GIN operator class.
 *
 * The index holds the words of each text and only narrows the search: the
 * operator checks every row that it finds.
 */
#include "postgres.h"

#include "access/gin.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/numeric.h"

#include "search/word_query.h"

typedef struct CachedQuery
{
	MemoryContext context;
	Jsonb *json; /* NULL until "query" is good */
	PplWordQuery *query;
} CachedQuery;

/* GIN's extra data for each key of a query. */
typedef struct Key
{
	const PplWordTest *test;
	int required;
} Key;

static const PplWordQuery *
query_arg(FunctionCallInfo fcinfo, int n)
{
	CachedQuery *cache = fcinfo->flinfo->fn_extra;
	Jsonb *json = PG_GETARG_JSONB_P(n);
	MemoryContext caller;

	if (cache == NULL)
	{
		cache = fcinfo->flinfo->fn_extra = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(CachedQuery));
		cache->context = AllocSetContextCreate(fcinfo->flinfo->fn_mcxt, "ppl word query", ALLOCSET_SMALL_SIZES);
	}
	if (cache->json != NULL && VARSIZE(cache->json) == VARSIZE(json) && memcmp(cache->json, json, VARSIZE(json)) == 0)
		return cache->query;
	cache->json = NULL;
	MemoryContextReset(cache->context);
	caller = MemoryContextSwitchTo(cache->context);
	cache->query = ppl_read_word_query(json);
	cache->json = PG_GETARG_JSONB_P_COPY(n);
	MemoryContextSwitchTo(caller);
	return cache->query;
}

PG_FUNCTION_INFO_V1(ppl_has_words);
Datum
ppl_has_words(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(ppl_words_match(query_arg(fcinfo, 1), PG_GETARG_TEXT_PP(0)));
}

static void
add_value(StringInfo out, const char *text, int length)
{
	CHECK_FOR_INTERRUPTS();
	appendBinaryStringInfo(out, text, length);
	appendStringInfoChar(out, PPL_VALUE_SEPARATOR);
}

/* The scalars at any depth, without their keys, as one text. */
PG_FUNCTION_INFO_V1(ppl_json_search_text);
Datum
ppl_json_search_text(PG_FUNCTION_ARGS)
{
	JsonbIterator *iterator = JsonbIteratorInit(&PG_GETARG_JSONB_P(0)->root);
	JsonbIteratorToken token;
	JsonbValue value;
	StringInfoData out;

	initStringInfo(&out);
	while ((token = JsonbIteratorNext(&iterator, &value, false)) != WJB_DONE)
	{
		const char *written;

		if ((token != WJB_VALUE && token != WJB_ELEM) || value.type == jbvNull)
			continue;
		if (value.type == jbvString)
		{
			add_value(&out, value.val.string.val, value.val.string.len);
			continue;
		}
		if (value.type == jbvNumeric)
			written = numeric_normalize(value.val.numeric);
		else
			written = value.val.boolean ? "true" : "false";
		add_value(&out, written, strlen(written));
	}
	PG_RETURN_TEXT_P(cstring_to_text_with_len(out.data, out.len));
}

PG_FUNCTION_INFO_V1(ppl_array_search_text);
Datum
ppl_array_search_text(PG_FUNCTION_ARGS)
{
	ArrayIterator elements = array_create_iterator(PG_GETARG_ARRAYTYPE_P(0), 0, NULL);
	StringInfoData out;
	Datum element;
	bool null;

	initStringInfo(&out);
	while (array_iterate(elements, &element, &null))
		if (!null)
			add_value(&out, VARDATA_ANY(DatumGetPointer(element)), VARSIZE_ANY_EXHDR(DatumGetPointer(element)));
	PG_RETURN_TEXT_P(cstring_to_text_with_len(out.data, out.len));
}

PG_FUNCTION_INFO_V1(ppl_gin_extract_words);
Datum
ppl_gin_extract_words(PG_FUNCTION_ARGS)
{
	PplWordScan scan = {ppl_lower_case(ppl_slice(PG_GETARG_TEXT_PP(0)))};
	int32 *count = (int32 *) PG_GETARG_POINTER(1);
	int capacity = 32;
	Datum *keys = palloc(capacity * sizeof(Datum));
	PplWord word;

	for (*count = 0; ppl_next_word(&scan, &word); (*count)++)
	{
		if (*count == capacity)
			keys = repalloc_huge(keys, (capacity *= 2) * sizeof(Datum));
		keys[*count] = PointerGetDatum(cstring_to_text_with_len(word.text, word.length));
	}
	PG_RETURN_POINTER(keys);
}

/* A test for anything but one exact word is put to each word of the index that has its prefix. */
PG_FUNCTION_INFO_V1(ppl_gin_extract_query);
Datum
ppl_gin_extract_query(PG_FUNCTION_ARGS)
{
	const PplWordQuery *query = ppl_read_word_query(PG_GETARG_JSONB_P(0));
	bool narrows = !query->whole && query->required > 0;
	int count = narrows ? query->count : 0;
	Datum *prefixes = palloc(count * sizeof(Datum));
	bool *partial = palloc(count * sizeof(bool));
	Key **keys = palloc(count * sizeof(Key *));

	for (int i = 0; i < count; i++)
	{
		prefixes[i] = CStringGetTextDatum(query->tests[i].prefix);
		partial[i] = query->tests[i].passes != NULL;
		keys[i] = palloc(sizeof(Key));
		*keys[i] = (Key){&query->tests[i], query->required};
	}
	*(int32 *) PG_GETARG_POINTER(1) = count;
	*(bool **) PG_GETARG_POINTER(3) = partial;
	*(Key ***) PG_GETARG_POINTER(4) = keys;
	*(int32 *) PG_GETARG_POINTER(6) = narrows ? GIN_SEARCH_MODE_DEFAULT : GIN_SEARCH_MODE_ALL;
	PG_RETURN_POINTER(prefixes);
}

/* Zero for a match, less to go on, more to stop. */
PG_FUNCTION_INFO_V1(ppl_gin_compare_partial);
Datum
ppl_gin_compare_partial(PG_FUNCTION_ARGS)
{
	PplSlice entry = ppl_slice(PG_GETARG_TEXT_PP(1));
	PplWord word = {entry.start, entry.end - entry.start};
	const PplWordTest *test = ((Key *) PG_GETARG_POINTER(3))->test;

	PG_RETURN_INT32(!ppl_has_prefix(test, &word) ? 1 : test->passes(test, &word) ? 0 : -1);
}

PG_FUNCTION_INFO_V1(ppl_gin_consistent);
Datum
ppl_gin_consistent(PG_FUNCTION_ARGS)
{
	const GinTernaryValue *present = (GinTernaryValue *) PG_GETARG_POINTER(0);
	int count = PG_GETARG_INT32(3);
	int missing = count > 0 ? ((Key **) PG_GETARG_POINTER(4))[0]->required : 0;

	for (int i = 0; i < count; i++)
		missing -= present[i] != GIN_FALSE;
	PG_RETURN_GIN_TERNARY_VALUE(missing > 0 ? GIN_FALSE : GIN_MAYBE);
}
