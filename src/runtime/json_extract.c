/*
 * json_extract.c
 *	  Functions that look into JSON, in one pass over its text.  Bad JSON gives null.
 *
 * As in OpenSearch, extraction ignores what follows an object or array.
 */
#include "postgres.h"

#include "utils/jsonb.h"
#include "utils/memutils.h"

#include "runtime/json_tree.h"

/* The values at a path. */
typedef struct Matches
{
	bool several; /* a wildcard was reached, so the result is an array */
	PplSlice one; /* or else this, if it has a start */
	List *all;    /* of PplSlice */
} Matches;

typedef struct CachedPath
{
	MemoryContext context;
	PplSlice text;
	const PplJsonStep *steps;
} CachedPath;

static void follow(PplJsonReader *r, const PplJsonStep *step, Matches *matches);

static void
follow_object(PplJsonReader *r, const PplJsonStep *step, Matches *matches)
{
	Matches before = *matches;
	int earlier = list_length(matches->all);

	for (bool more = ppl_json_open(r); more; more = ppl_json_more(r, '}'))
	{
		PplSlice key = ppl_json_key(r);

		if (step->kind == PPL_JSON_EVERY)
			follow(r, step + 1, matches);
		else if (ppl_slices_equal(r->escaped ? ppl_json_unescaped(key) : key, step->name))
		{
			/* A repeated key has its last value. */
			before.all = earlier > 0 ? list_truncate(matches->all, earlier) : NIL;
			*matches = before;
			follow(r, step + 1, matches);
		}
		else
			ppl_json_skip(r);
	}
}

/* Step over the array that ppl_json_peek() has seen. */
static int
count_members(PplJsonReader *r)
{
	int count = 0;

	for (bool more = ppl_json_open(r); more; more = ppl_json_more(r, ']'), count++)
		ppl_json_skip(r);
	return count;
}

static void
follow_array(PplJsonReader *r, const PplJsonStep *step, Matches *matches)
{
	PplJsonReader ahead = *r;
	int wanted = step->kind == PPL_JSON_INDEX ? step->index : 0;
	int index = 0;

	if (wanted < 0)
		wanted += count_members(&ahead);
	for (bool more = ppl_json_open(r); more; more = ppl_json_more(r, ']'), index++)
	{
		if (step->kind == PPL_JSON_EVERY || index == wanted)
			follow(r, step + 1, matches);
		else
			ppl_json_skip(r);
	}
}

/* Read the next value, and note what it has at the path. */
static void
follow(PplJsonReader *r, const PplJsonStep *step, Matches *matches)
{
	char first = ppl_json_peek(r);

	matches->several |= step->kind == PPL_JSON_EVERY;
	if (step->kind == PPL_JSON_END)
	{
		matches->one = ppl_json_skip(r);
		if (matches->several)
			matches->all = lappend(matches->all, memcpy(palloc(sizeof(PplSlice)), &matches->one, sizeof(PplSlice)));
	}
	else if (first == '{' && step->kind != PPL_JSON_INDEX)
		follow_object(r, step, matches);
	else if (first == '[' && step->kind != PPL_JSON_KEY)
		follow_array(r, step, matches);
	else
		ppl_json_skip(r);
}

static Matches
find(PplSlice json, const PplJsonStep *path)
{
	PplJsonReader r = ppl_json_reader(json);
	char first = ppl_json_peek(&r);
	Matches matches = {0};

	follow(&r, path, &matches);
	if (r.failed || (first != '{' && first != '[' && ppl_json_peek(&r) != '\0'))
		return (Matches){0};
	return matches;
}

static void
print_matches(StringInfo out, const Matches *matches)
{
	const char *separator = "";

	if (!matches->several)
	{
		if (matches->one.start != NULL)
			ppl_json_print_compact(out, matches->one);
		else
			appendStringInfoString(out, "null");
		return;
	}
	appendStringInfoChar(out, '[');
	foreach_ptr(PplSlice, match, matches->all)
	{
		CHECK_FOR_INTERRUPTS();
		appendStringInfoString(out, separator);
		ppl_json_print_compact(out, *match);
		separator = ",";
	}
	appendStringInfoChar(out, ']');
}

/* The result of a call with one path. */
static Datum
extract(FunctionCallInfo fcinfo, PplSlice json, const PplJsonStep *path)
{
	Matches matches = find(json, path);
	StringInfoData out;

	if (!matches.several)
	{
		if (matches.one.start == NULL || *matches.one.start == 'n')
			PG_RETURN_NULL();
		return ppl_slice_datum(ppl_json_plain(matches.one));
	}
	initStringInfo(&out);
	print_matches(&out, &matches);
	return ppl_slice_datum(ppl_buffer_slice(&out));
}

/* The path in the second argument, which is parsed again only when it changes. */
static const PplJsonStep *
path_argument(FunctionCallInfo fcinfo)
{
	const text *path = PG_GETARG_TEXT_PP(1);
	CachedPath *cache = fcinfo->flinfo->fn_extra;

	if (cache == NULL)
	{
		fcinfo->flinfo->fn_extra = cache = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(CachedPath));
		cache->context = AllocSetContextCreate(fcinfo->flinfo->fn_mcxt, "JSON path", ALLOCSET_SMALL_SIZES);
	}
	if (cache->steps == NULL || !ppl_slices_equal(cache->text, ppl_slice(path)))
	{
		MemoryContext caller;

		cache->steps = NULL;
		MemoryContextReset(cache->context);
		caller = MemoryContextSwitchTo(cache->context);
		cache->text = ppl_cstring_slice(text_to_cstring(path));
		cache->steps = ppl_json_path(cache->text.start);
		MemoryContextSwitchTo(caller);
	}
	return cache->steps;
}

PG_FUNCTION_INFO_V1(ppl_json_extract);
Datum
ppl_json_extract(PG_FUNCTION_ARGS)
{
	return extract(fcinfo, ppl_slice(PG_GETARG_TEXT_PP(0)), path_argument(fcinfo));
}

/* Step into jsonb as far as the path is definite, so that only what is left has to become text. */
static const PplJsonStep *
descend(JsonbValue **value, const PplJsonStep *step)
{
	for (; *value != NULL && (step->kind == PPL_JSON_KEY || step->kind == PPL_JSON_INDEX); step++)
	{
		JsonbContainer *container = (*value)->type == jbvBinary ? (*value)->val.binary.data : NULL;

		if (container != NULL && step->kind == PPL_JSON_KEY && JsonContainerIsObject(container))
			*value = getKeyJsonValueFromContainer(container, step->name.start, ppl_slice_length(step->name), *value);
		else if (container != NULL && step->kind == PPL_JSON_INDEX && JsonContainerIsArray(container))
			*value = getIthJsonbValueFromContainer(container,
												   step->index + (step->index < 0 ? JsonContainerSize(container) : 0));
		else
			*value = NULL;
	}
	return step;
}

static PplSlice
jsonb_string(const JsonbValue *value)
{
	return (PplSlice){value->val.string.val, value->val.string.val + value->val.string.len};
}

/* A jsonb value that is a string is taken to hold JSON text. */
PG_FUNCTION_INFO_V1(ppl_jsonb_extract);
Datum
ppl_jsonb_extract(PG_FUNCTION_ARGS)
{
	Jsonb *jsonb = PG_GETARG_JSONB_P(0);
	const PplJsonStep *path = path_argument(fcinfo);
	JsonbValue root;
	JsonbValue *value = &root;
	StringInfoData json;

	if (!JsonbExtractScalar(&jsonb->root, &root))
		JsonbToJsonbValue(jsonb, &root);
	else if (root.type == jbvString)
		return extract(fcinfo, jsonb_string(&root), path);

	path = descend(&value, path);
	if (value == NULL)
		PG_RETURN_NULL();
	if (value->type == jbvString && path->kind == PPL_JSON_END)
		return ppl_slice_datum(jsonb_string(value));
	if (value->type == jbvNumeric && path->kind == PPL_JSON_END)
	{
		Datum digits = DirectFunctionCall1(numeric_out, NumericGetDatum(value->val.numeric));

		return ppl_slice_datum(ppl_json_plain(ppl_cstring_slice(DatumGetCString(digits))));
	}
	jsonb = JsonbValueToJsonb(value);
	initStringInfo(&json);
	JsonbToCString(&json, &jsonb->root, VARSIZE(jsonb));
	return extract(fcinfo, ppl_buffer_slice(&json), path);
}

/* An array of what each path finds. */
PG_FUNCTION_INFO_V1(ppl_json_extract_each);
Datum
ppl_json_extract_each(PG_FUNCTION_ARGS)
{
	PplSlice json = ppl_slice(PG_GETARG_TEXT_PP(0));
	ArrayIterator paths = array_create_iterator(PG_GETARG_ARRAYTYPE_P(1), 0, NULL);
	StringInfoData out;
	Datum path;
	bool missing;

	initStringInfo(&out);
	appendStringInfoChar(&out, '[');
	while (array_iterate(paths, &path, &missing))
	{
		Matches matches;

		if (missing)
			PG_RETURN_NULL();
		matches = find(json, ppl_json_path(TextDatumGetCString(path)));
		if (out.len > 1)
			appendStringInfoChar(&out, ',');
		print_matches(&out, &matches);
	}
	appendStringInfoChar(&out, ']');
	return ppl_slice_datum(ppl_buffer_slice(&out));
}

PG_FUNCTION_INFO_V1(ppl_json_valid);
Datum
ppl_json_valid(PG_FUNCTION_ARGS)
{
	PplJsonReader r = ppl_json_reader(ppl_slice(PG_GETARG_TEXT_PP(0)));

	ppl_json_skip(&r);
	PG_RETURN_BOOL(ppl_json_finished(&r));
}

PG_FUNCTION_INFO_V1(ppl_json_array_length);
Datum
ppl_json_array_length(PG_FUNCTION_ARGS)
{
	PplJsonReader r = ppl_json_reader(ppl_slice(PG_GETARG_TEXT_PP(0)));
	int count;

	if (ppl_json_peek(&r) != '[')
		PG_RETURN_NULL();
	count = count_members(&r);
	if (!ppl_json_finished(&r))
		PG_RETURN_NULL();
	PG_RETURN_INT32(count);
}

PG_FUNCTION_INFO_V1(ppl_json_keys);
Datum
ppl_json_keys(PG_FUNCTION_ARGS)
{
	PplJson *object = ppl_json_parse(ppl_slice(PG_GETARG_TEXT_PP(0)));

	if (object == NULL || object->kind != PPL_JSON_OBJECT)
		PG_RETURN_NULL();
	object->kind = PPL_JSON_ARRAY;
	foreach_ptr(PplJson, member, object->members)
	{
		member->kind = PPL_JSON_STRING;
		member->text = member->key;
	}
	return ppl_json_datum(object);
}
