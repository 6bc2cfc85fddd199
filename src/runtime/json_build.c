/*
 * json_build.c
 *	  Functions that make JSON text, from values or by changing a document.
 */
#include "postgres.h"

#include <ctype.h>
#include <float.h>
#include <math.h>

#include "catalog/pg_type.h"
#include "funcapi.h"
#include "mb/pg_wchar.h"
#include "utils/json.h"

#include "runtime/json_tree.h"

#define MAX_QUOTED_BYTES 100
#define USUAL_VALUE_BYTES 31

typedef struct Arguments
{
	int count; /* negative for a null VARIADIC array */
	Datum *values;
	Oid *types;
	bool *nulls;
} Arguments;

typedef enum Action
{
	ACTION_SET,
	ACTION_DELETE,
	ACTION_APPEND,
	ACTION_EXTEND,
} Action;

typedef struct Edit
{
	Action action;
	List *values; /* one, except to extend */
} Edit;

static Arguments
get_arguments(FunctionCallInfo fcinfo, int first)
{
	Arguments args = {0};

	args.count = extract_variadic_args(fcinfo, first, true, &args.values, &args.types, &args.nulls);
	return args;
}

static void
check_pairs(const Arguments *args, const char *what)
{
	if (args->count % 2 != 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("each %s needs a value", what));
}

static char *
string_argument(const Arguments *args, int n, const char *what)
{
	if (args->nulls[n])
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("a JSON %s cannot be null", what));
	if (args->types[n] != TEXTOID)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH), errmsg("a JSON %s must be a string", what));
	return TextDatumGetCString(args->values[n]);
}

/* NaN and the infinities are written as strings. */
static void
print_number(StringInfo out, const char *number)
{
	if (isdigit((unsigned char) number[*number == '-']))
		appendStringInfoString(out, number);
	else
		escape_json(out, number);
}

static void
print_argument(StringInfo out, const Arguments *args, int n)
{
	Datum value = args->values[n];

	if (args->nulls[n])
		appendStringInfoString(out, "null");
	else if (args->types[n] == TEXTOID)
		escape_json(out, TextDatumGetCString(value));
	else if (args->types[n] == BOOLOID)
		appendStringInfoString(out, DatumGetBool(value) ? "true" : "false");
	else if (args->types[n] == INT8OID)
		print_number(out, DatumGetCString(DirectFunctionCall1(int8out, value)));
	else if (args->types[n] == NUMERICOID)
		print_number(out, DatumGetCString(DirectFunctionCall1(numeric_out, value)));
	else if (args->types[n] == FLOAT8OID)
		print_number(out, ppl_double_text(DatumGetFloat8(value)));
	else if (args->types[n] == JSONOID)
		ppl_json_print_compact(out, ppl_slice(DatumGetTextPP(value)));
	else
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("cannot put a value of type %s into JSON", format_type_be(args->types[n])));
}

static PplJson *
argument_node(const Arguments *args, int n)
{
	PplJson *node = palloc(sizeof(PplJson));
	StringInfoData text = ppl_small_buffer(USUAL_VALUE_BYTES);

	print_argument(&text, args, n);
	*node = (PplJson){PPL_JSON_VERBATIM, ppl_buffer_slice(&text)};
	return node;
}

/* Add a copy of the value to an object under "name", or to an array. */
static void
add_member(PplJson *container, PplSlice name, const PplJson *value)
{
	PplJson *member = palloc(sizeof(PplJson));

	CHECK_FOR_INTERRUPTS();
	*member = *value;
	if (container->kind == PPL_JSON_OBJECT)
	{
		StringInfoData key = ppl_small_buffer(ppl_slice_length(name) + strlen("\"\""));

		escape_json(&key, pnstrdup(name.start, ppl_slice_length(name)));
		member->key = (PplSlice){key.data + 1, key.data + key.len - 1};
		member->name = name;
	}
	container->members = lappend(container->members, member);
}

PG_FUNCTION_INFO_V1(ppl_json_array);
Datum
ppl_json_array(PG_FUNCTION_ARGS)
{
	Arguments args = get_arguments(fcinfo, 0);
	StringInfoData out;

	if (args.count < 0)
		PG_RETURN_NULL();
	initStringInfo(&out);
	appendStringInfoChar(&out, '[');
	for (int i = 0; i < args.count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (i > 0)
			appendStringInfoChar(&out, ',');
		print_argument(&out, &args, i);
	}
	appendStringInfoChar(&out, ']');
	return ppl_slice_datum(ppl_buffer_slice(&out));
}

PG_FUNCTION_INFO_V1(ppl_json_object);
Datum
ppl_json_object(PG_FUNCTION_ARGS)
{
	Arguments args = get_arguments(fcinfo, 0);
	PplJson object = {PPL_JSON_OBJECT};

	if (args.count < 0)
		PG_RETURN_NULL();
	check_pairs(&args, "key");
	for (int i = 0; i < args.count; i += 2)
		add_member(&object, ppl_cstring_slice(string_argument(&args, i, "key")), argument_node(&args, i + 1));
	ppl_json_merge_keys(&object, ppl_json_assign);
	return ppl_json_datum(&object);
}

static bool
step_matches(const PplJsonStep *step, const PplJson *container, int n)
{
	int count = list_length(container->members);

	if (step->kind == PPL_JSON_KEY)
		return container->kind == PPL_JSON_OBJECT &&
			   ppl_slices_equal(((PplJson *) list_nth(container->members, n))->name, step->name);
	if (step->kind == PPL_JSON_INDEX)
		return container->kind == PPL_JSON_ARRAY && n == (step->index < 0 ? step->index + count : step->index);
	return true;
}

/* Values that an edit puts in are closed to later paths. */
static void
edit_at(PplJson *node, const PplJsonStep *step, const Edit *edit)
{
	bool last = step->kind != PPL_JSON_END && step[1].kind == PPL_JSON_END;
	bool found = false;
	List *kept = NIL;

	if (step->kind == PPL_JSON_END)
	{
		if (edit->action == ACTION_SET)
			ppl_json_assign(node, linitial(edit->values));
		else if (node->kind == PPL_JSON_ARRAY)
			foreach_ptr(PplJson, value, edit->values)
				add_member(node, (PplSlice){0}, value);
		return;
	}
	for (int i = 0; i < list_length(node->members); i++)
	{
		bool matches = step_matches(step, node, i);

		CHECK_FOR_INTERRUPTS();
		found |= matches;
		if (matches)
			edit_at(list_nth(node->members, i), step + 1, edit);
		else if (last && edit->action == ACTION_DELETE)
			kept = lappend(kept, list_nth(node->members, i));
	}
	if (last && edit->action == ACTION_DELETE)
		node->members = kept;
	if (last && edit->action == ACTION_SET && !found &&
		(step->kind == PPL_JSON_KEY ? node->kind == PPL_JSON_OBJECT
									: node->kind == PPL_JSON_ARRAY && step->kind == PPL_JSON_INDEX && step->index >= 0))
		add_member(node, step->name, linitial(edit->values));
}

/* OpenSearch reads every number in a string that it extends with as a double.  We do where that loses no digit. */
static void
make_doubles(PplJson *node)
{
	double value;

	if (node->kind == PPL_JSON_NUMBER && ppl_slice_length(node->text) <= DBL_DIG &&
		ppl_read_double(node->text, &value) && !isinf(value))
		node->text = ppl_cstring_slice(ppl_double_text(value));
	foreach_ptr(PplJson, member, node->members)
		make_doubles(member);
}

/* The members of an argument that is an array, or a string that holds one; or else the argument itself. */
static List *
extension(const Arguments *args, int n)
{
	bool string = args->types[n] == TEXTOID;
	PplJson *array = NULL;
	List *values = NIL;

	if (string || args->types[n] == JSONOID)
		array = ppl_json_parse(ppl_slice(DatumGetTextPP(args->values[n])));
	if (array == NULL || array->kind != PPL_JSON_ARRAY)
		return list_make1(argument_node(args, n));
	if (string)
		make_doubles(array);
	foreach_ptr(PplJson, member, array->members)
	{
		StringInfoData text = ppl_small_buffer(USUAL_VALUE_BYTES);

		ppl_json_print(&text, member);
		*member = (PplJson){PPL_JSON_VERBATIM, ppl_buffer_slice(&text)};
		values = lappend(values, member);
	}
	return values;
}

static Datum
edit_document(FunctionCallInfo fcinfo, Action action)
{
	PplSlice json = ppl_slice(PG_GETARG_TEXT_PP(0));
	Arguments args = get_arguments(fcinfo, 1);
	PplJson *root = ppl_json_parse(json);
	Edit edit = {action};

	for (int i = 0; i < args.count; i++)
		if (args.nulls[i])
			PG_RETURN_NULL();
	if (root == NULL)
	{
		int length = pg_mbcliplen(json.start, ppl_slice_length(json), MAX_QUOTED_BYTES);

		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid JSON: \"%.*s%s\"", length, json.start, length < ppl_slice_length(json) ? "..." : ""),
				errhint("json() gives null for text that is not JSON."));
	}
	if (action != ACTION_DELETE)
		check_pairs(&args, "path");
	for (int i = 0; i < args.count; i++)
	{
		const PplJsonStep *path = ppl_json_path(string_argument(&args, i, "path"));

		if (action != ACTION_DELETE)
			edit.values = action == ACTION_EXTEND ? extension(&args, ++i) : list_make1(argument_node(&args, ++i));
		edit_at(root, path, &edit);
	}
	return ppl_json_datum(root);
}

PG_FUNCTION_INFO_V1(ppl_json_set);
Datum
ppl_json_set(PG_FUNCTION_ARGS)
{
	return edit_document(fcinfo, ACTION_SET);
}

PG_FUNCTION_INFO_V1(ppl_json_delete);
Datum
ppl_json_delete(PG_FUNCTION_ARGS)
{
	return edit_document(fcinfo, ACTION_DELETE);
}

PG_FUNCTION_INFO_V1(ppl_json_append);
Datum
ppl_json_append(PG_FUNCTION_ARGS)
{
	return edit_document(fcinfo, ACTION_APPEND);
}

PG_FUNCTION_INFO_V1(ppl_json_extend);
Datum
ppl_json_extend(PG_FUNCTION_ARGS)
{
	return edit_document(fcinfo, ACTION_EXTEND);
}
