/*
 * path.c
 *	  Dotted paths into JSON.
 *
 * Keys may hold dots, so every split of a path is tried, the longest key first.
 * A path goes on into each element of an array, and so may find several values.
 * It never finds a JSON null.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "runtime/numeral.h"
#include "runtime/variant.h"
#include "name_pattern.h"

typedef struct Walk
{
	PplSlice rest; /* of the path */
	PplVisitor visit;
	void *context;
} Walk;

typedef struct Found
{
	int64 count;
	JsonbValue value;       /* the first, or the best so far */
	int better;             /* the sign of a better value's order */
	JsonbParseState *array; /* all of them, once there are two */
} Found;

typedef struct Listing
{
	const char *path; /* of the object, or NULL at the top */
	const char *pattern;
	List **paths;
} Listing;

static bool
walk_object(JsonbValue *object, void *context)
{
	const Walk *walk = context;
	const char *start = walk->rest.start;
	const char *end = walk->rest.end;
	JsonbValue member;

	if (object->type != jbvBinary)
		return false;
	if (getKeyJsonValueFromContainer(object->val.binary.data, start, end - start, &member) && member.type != jbvNull &&
		walk->visit(&member, walk->context))
		return true;
	for (const char *dot = end - 1; dot >= start; dot--)
	{
		if (*dot != '.' || !getKeyJsonValueFromContainer(object->val.binary.data, start, dot - start, &member))
			continue;
		check_stack_depth();
		CHECK_FOR_INTERRUPTS();
		if (ppl_visit_elements(&member, walk_object, &(Walk){{dot + 1, end}, walk->visit, walk->context}))
			return true;
	}
	return false;
}

/* The first two arguments are the document and the path. */
static void
walk_path(FunctionCallInfo fcinfo, PplVisitor visit, Found *found)
{
	Walk walk = {ppl_slice(PG_GETARG_TEXT_PP(1)), visit, found};

	ppl_visit_elements(ppl_variant_arg(fcinfo, 0, &(JsonbValue){0}), walk_object, &walk);
}

static Datum
found_value(FunctionCallInfo fcinfo, Found *found)
{
	if (found->count == 0)
		PG_RETURN_NULL();
	PG_RETURN_JSONB_P(
		ppl_make_variant(found->array ? pushJsonbValue(&found->array, WJB_END_ARRAY, NULL) : &found->value));
}

static bool
keep_best(JsonbValue *value, void *context)
{
	Found *found = context;

	if (found->better != 0 && ppl_is_json_array(value))
		return ppl_visit_elements(value, keep_best, found);
	if (found->count++ == 0 || ppl_json_order(value, &found->value) * (int64) found->better > 0)
		found->value = *value;
	return found->better == 0;
}

static bool
keep_all(JsonbValue *value, void *context)
{
	Found *found = context;

	if (++found->count == 1)
	{
		found->value = *value;
		return false;
	}
	if (found->count == 2)
	{
		pushJsonbValue(&found->array, WJB_BEGIN_ARRAY, NULL);
		pushJsonbValue(&found->array, WJB_ELEM, &found->value);
	}
	pushJsonbValue(&found->array, WJB_ELEM, value);
	return false;
}

static bool
keep_count(JsonbValue *value, void *context)
{
	((Found *) context)->count++;
	return false;
}

/* The first value; with a third argument, the greatest element if that is positive and the least if it is negative. */
PG_FUNCTION_INFO_V1(ppl_path_value);
Datum
ppl_path_value(PG_FUNCTION_ARGS)
{
	Found found = {.better = PG_NARGS() > 2 ? PG_GETARG_INT32(2) : 0};

	walk_path(fcinfo, keep_best, &found);
	return found_value(fcinfo, &found);
}

/* The one value, or an array of several. */
PG_FUNCTION_INFO_V1(ppl_path_values);
Datum
ppl_path_values(PG_FUNCTION_ARGS)
{
	Found found = {0};

	walk_path(fcinfo, keep_all, &found);
	return found_value(fcinfo, &found);
}

PG_FUNCTION_INFO_V1(ppl_path_count);
Datum
ppl_path_count(PG_FUNCTION_ARGS)
{
	Found found = {0};

	walk_path(fcinfo, keep_count, &found);
	PG_RETURN_INT32((int32) found.count);
}

static char *
extend_path(const char *path, const JsonbValue *key)
{
	return psprintf("%s%s%.*s", path ? path : "", path ? "." : "", key->val.string.len, key->val.string.val);
}

/* "path" leads to the container, and is NULL at the top. */
static JsonbValue *
copy_without(JsonbParseState **copy, JsonbContainer *container, const char *path, const char *pattern)
{
	JsonbIterator *iterator = JsonbIteratorInit(container);
	const char *inner = path;
	JsonbValue *result = NULL;
	JsonbIteratorToken token;
	JsonbValue item;

	check_stack_depth();
	while ((token = JsonbIteratorNext(&iterator, &item, true)) != WJB_DONE)
	{
		CHECK_FOR_INTERRUPTS();
		if (token == WJB_KEY)
			inner = extend_path(path, &item);
		if (token == WJB_KEY &&
			(ppl_match_pattern(pattern, inner, NULL) || ppl_match_pattern(psprintf("%s.*", pattern), inner, NULL)))
			JsonbIteratorNext(&iterator, &item, true);
		else if ((token == WJB_VALUE || token == WJB_ELEM) && item.type == jbvBinary)
			copy_without(copy, item.val.binary.data, inner, pattern);
		else
			result = pushJsonbValue(copy, token, token < WJB_BEGIN_ARRAY ? &item : NULL);
	}
	return result;
}

/* The document, less every member whose path the pattern matches. */
PG_FUNCTION_INFO_V1(ppl_path_remove);
Datum
ppl_path_remove(PG_FUNCTION_ARGS)
{
	Jsonb *document = PG_GETARG_JSONB_P(0);
	JsonbParseState *copy = NULL;

	if (JB_ROOT_IS_SCALAR(document))
		PG_RETURN_JSONB_P(document);
	PG_RETURN_JSONB_P(
		JsonbValueToJsonb(copy_without(&copy, &document->root, NULL, text_to_cstring(PG_GETARG_TEXT_PP(1)))));
}

static bool
list_members(JsonbValue *object, void *context)
{
	const Listing *listing = context;
	JsonbIterator *iterator;
	JsonbIteratorToken token;
	JsonbValue item;
	char *path = NULL;

	if (object->type != jbvBinary)
		return false;
	check_stack_depth();
	iterator = JsonbIteratorInit(object->val.binary.data);
	while ((token = JsonbIteratorNext(&iterator, &item, true)) != WJB_DONE)
	{
		CHECK_FOR_INTERRUPTS();
		if (token == WJB_KEY)
			path = extend_path(listing->path, &item);
		if (token != WJB_VALUE)
			continue;
		if (listing->pattern == NULL || ppl_match_pattern(listing->pattern, path, NULL))
			*listing->paths = lappend(*listing->paths, path);
		if (listing->pattern != NULL)
			ppl_visit_elements(&item, list_members, &(Listing){path, listing->pattern, listing->paths});
	}
	return false;
}

/* The paths of the members, at any depth, that match a pattern; with none, the keys at the top. */
PG_FUNCTION_INFO_V1(ppl_path_names);
Datum
ppl_path_names(PG_FUNCTION_ARGS)
{
	ArrayBuildState *array = initArrayResult(TEXTOID, CurrentMemoryContext, false);
	List *paths = NIL;
	Listing listing = {NULL, PG_NARGS() > 1 ? text_to_cstring(PG_GETARG_TEXT_PP(1)) : NULL, &paths};

	ppl_visit_elements(ppl_variant_arg(fcinfo, 0, &(JsonbValue){0}), list_members, &listing);
	foreach_ptr(char, path, paths)
		accumArrayResult(array, CStringGetTextDatum(path), false, TEXTOID, CurrentMemoryContext);
	return makeArrayResult(array, CurrentMemoryContext);
}
