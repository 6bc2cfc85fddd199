/*
 * json_flatten.c
 *	  All the scalars of a JSON document, as strings under their paths.
 */
#include "postgres.h"

#include "utils/jsonb.h"

#include "runtime/json_tree.h"

typedef struct Flattening
{
	PplJsonReader reader;
	StringInfoData path;
	PplSlice last_path; /* a copy, which the members of an array share */
	int64 copied;
	PplJson leaves; /* an object; each text is final */
} Flattening;

static void
add_leaf(Flattening *f, PplSlice json)
{
	PplJson *leaf = palloc(sizeof(PplJson));

	if (f->last_path.start == NULL || !ppl_slices_equal(f->last_path, ppl_buffer_slice(&f->path)))
	{
		/* Many members under one long key would take quadratic memory. */
		if ((f->copied += f->path.len) > JENTRY_OFFLENMASK)
			ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("the paths in a JSON document exceed %d bytes", JENTRY_OFFLENMASK));
		f->last_path.start = pnstrdup(f->path.data, f->path.len);
		f->last_path.end = f->last_path.start + f->path.len;
	}
	*leaf = (PplJson){PPL_JSON_VERBATIM, ppl_json_plain(json), .name = f->last_path};
	f->leaves.members = lappend(f->leaves.members, leaf);
}

static void
flatten(Flattening *f)
{
	PplJsonReader *r = &f->reader;
	char first = ppl_json_peek(r);
	int length = f->path.len;

	if (first == '{')
		for (bool more = ppl_json_open(r); more; more = ppl_json_more(r, '}'))
		{
			PplSlice key = ppl_json_key(r);

			f->path.len = length;
			if (length > 0 && key.start < key.end)
				appendStringInfoChar(&f->path, '.');
			ppl_json_unescape(&f->path, key, false);
			flatten(f);
		}
	else if (first == '[')
	{
		appendStringInfoString(&f->path, "{}");
		for (bool more = ppl_json_open(r); more; more = ppl_json_more(r, ']'))
			flatten(f);
	}
	else
	{
		PplSlice json = ppl_json_skip(r);

		if (!r->failed)
			add_leaf(f, json);
	}
	f->path.len = length;
}

static void
collect(PplJson *first, PplJson *repeat)
{
	first->members = lappend(first->members, repeat);
}

/* Several values at one path read "[a, b]". */
static PplSlice
leaf_text(const PplJson *leaf)
{
	StringInfoData list;

	if (leaf->members == NIL)
		return leaf->text;
	initStringInfo(&list);
	appendStringInfoChar(&list, '[');
	appendBinaryStringInfo(&list, leaf->text.start, ppl_slice_length(leaf->text));
	foreach_ptr(PplJson, repeat, leaf->members)
	{
		appendStringInfoString(&list, ", ");
		appendBinaryStringInfo(&list, repeat->text.start, ppl_slice_length(repeat->text));
	}
	appendStringInfoChar(&list, ']');
	return ppl_buffer_slice(&list);
}

static void
push_string(JsonbParseState **state, JsonbIteratorToken token, PplSlice s)
{
	JsonbValue value = {jbvString};

	value.val.string.val = unconstify(char *, s.start);
	value.val.string.len = ppl_slice_length(s);
	pushJsonbValue(state, token, &value);
}

/* Bad text gives what came before the fault.  No text, or a value outside any object or array, gives null. */
PG_FUNCTION_INFO_V1(ppl_json_flatten);
Datum
ppl_json_flatten(PG_FUNCTION_ARGS)
{
	Flattening f = {ppl_json_reader(ppl_slice(PG_GETARG_TEXT_PP(0)))};
	JsonbParseState *state = NULL;
	char first = ppl_json_peek(&f.reader);

	if (first == '\0')
		PG_RETURN_NULL();
	initStringInfo(&f.path);
	for (; first == '{' || first == '['; first = ppl_json_peek(&f.reader))
		flatten(&f);
	if (f.leaves.members == NIL && first != '\0')
	{
		ppl_json_skip(&f.reader);
		if (ppl_json_finished(&f.reader))
			PG_RETURN_NULL();
	}

	ppl_json_merge_keys(&f.leaves, collect);
	pushJsonbValue(&state, WJB_BEGIN_OBJECT, NULL);
	foreach_ptr(PplJson, leaf, f.leaves.members)
	{
		CHECK_FOR_INTERRUPTS();
		push_string(&state, WJB_KEY, leaf->name);
		push_string(&state, WJB_VALUE, leaf_text(leaf));
	}
	PG_RETURN_JSONB_P(JsonbValueToJsonb(pushJsonbValue(&state, WJB_END_OBJECT, NULL)));
}
