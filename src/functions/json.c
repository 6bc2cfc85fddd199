/*
 * json.c
 *	  Functions that read and write JSON.  As in OpenSearch, JSON is a string; a
 *	  struct or an array stands for its JSON text.
 */
#include "postgres.h"

#include "functions/json.h"
#include "plan/bind.h"
#include "runtime/json_tree.h"

static bool
is_structured(PplType type)
{
	return type.kind == PPL_ARRAY || type.kind == PPL_STRUCT || type.kind == PPL_VARIANT;
}

/* The text of a document. */
PplExpr *
ppl_json_text(PplExpr *value)
{
	if (value->type.oid == JSONOID)
		return ppl_sql(ppl_type(PPL_STRING), "$1", value);
	if (is_structured(value->type))
		return ppl_cast(ppl_cast(value, ppl_type(PPL_VARIANT)), ppl_type(PPL_STRING));
	return ppl_coerce(value, PPL_STRING);
}

/* A value to be put into a document, in one of the few types that the runtime takes. */
static PplExpr *
json_value(PplExpr *value)
{
	PplKind kind = value->type.kind;

	if (value->type.oid == JSONOID || kind == PPL_BOOLEAN || kind == PPL_DECIMAL)
		return ppl_sql(value->type, "$1", value);
	if (is_structured(value->type))
		return ppl_sql(ppl_type_of(JSONOID, InvalidOid), "$1", ppl_cast(value, ppl_type(PPL_VARIANT)));
	if (ppl_is_integer(value->type))
		return ppl_sql(ppl_type(PPL_BIGINT), "$1", value);
	/* Widened directly, the float 0.1 would gain digits. */
	if (kind == PPL_FLOAT)
		value = ppl_cast(value, ppl_type(PPL_STRING));
	value = ppl_cast(value, ppl_type(kind == PPL_FLOAT || kind == PPL_DOUBLE ? PPL_DOUBLE : PPL_STRING));
	return ppl_sql(value->type, "$1", value);
}

static PplExpr *
json_key(PplExpr *value)
{
	return json_value(ppl_coerce(value, PPL_STRING));
}

/* A bad literal is refused now, rather than at the first row. */
static PplExpr *
json_path(PplExpr *value)
{
	ErrorContextCallback frame;

	value = ppl_coerce(value, PPL_STRING);
	ppl_begin_pointing(&frame, value->location);
	if (ppl_is_constant(value))
		ppl_json_path(value->text);
	ppl_end_pointing(&frame);
	return json_key(value);
}

/* The arguments from "first" on, which are pairs of a key or path and a value. */
static List *
convert_pairs(const PplCall *call, int first, PplExpr *(*convert_name)(PplExpr *) )
{
	List *args = NIL;

	if ((list_length(call->args) - first) % 2 != 0)
		ppl_error(ERRCODE_DATATYPE_MISMATCH, ((PplExpr *) llast(call->args))->location,
				  "\"%s\" needs a value after this %s", call->def->name, convert_name == json_key ? "key" : "path");
	for (int i = first; i < list_length(call->args); i += 2)
		args = lappend(lappend(args, convert_name(ppl_arg(call, i))), json_value(ppl_arg(call, i + 1)));
	return args;
}

static PplExpr *
lower_object(const PplCall *call)
{
	if (call->args == NIL)
		return ppl_string("{}");
	return ppl_sql_list(call->result, "ppl.json_object($0)", convert_pairs(call, 0, json_key));
}

static PplExpr *
lower_array(const PplCall *call)
{
	List *args = NIL;

	foreach_ptr(PplExpr, value, call->args)
		args = lappend(args, json_value(value));
	return args ? ppl_sql_list(call->result, "ppl.json_array($0)", args) : ppl_string("[]");
}

/* A template over a document and any paths. */
static PplExpr *
lower_document(const PplCall *call)
{
	List *args = list_make1(ppl_json_text(ppl_arg(call, 0)));

	foreach_ptr(PplExpr, path, list_copy_tail(call->args, 1))
		args = lappend(args, json_path(path));
	return ppl_sql_list(call->result, call->def->lowering.detail, args);
}

static PplExpr *
lower_extract(const PplCall *call)
{
	PplExpr *document = ppl_arg(call, 0);

	if (list_length(call->args) > 2)
		return lower_document(call);
	return ppl_sql(call->result, "ppl.json_extract($1, $2)",
				   document->type.oid == JSONBOID ? document : ppl_json_text(document), json_path(ppl_arg(call, 1)));
}

static PplExpr *
lower_edit(const PplCall *call)
{
	return ppl_sql_list(call->result, psprintf("ppl.%s($0)", call->def->name),
						lcons(ppl_json_text(ppl_arg(call, 0)), convert_pairs(call, 1, json_path)));
}

const PplFunctionDef ppl_json_functions[] = {
	{"json",
	 "(json any) string",
	 {.lower = lower_document, .detail = "CASE WHEN ppl.json_valid($1) THEN $1 END"},
	 "The text if it is valid JSON, or else null.",
	 "json('[1, 2]')"},
	{"json_valid",
	 "(json any) boolean",
	 {.lower = lower_document, .detail = "ppl.json_valid($1)"},
	 "Whether the text is valid JSON.",
	 "json_valid('{oops}')"},
	{"json_object",
	 "(key_and_value any...?) string",
	 {.lower = lower_object},
	 "An object of keys and values, given in turn. A value that is a string stays one, even if it holds JSON.",
	 "json_object('id', 7, 'tags', array('a', 'b'))"},
	{"json_array", "(value any...?) string", {.lower = lower_array}, "An array of the values.", "json_array(1, 'a')"},
	{"json_array_length",
	 "(json any) int",
	 {.lower = lower_document, .detail = "ppl.json_array_length($1)"},
	 "The number of members of an array; null for anything else.",
	 "json_array_length('[1, [2, 3]]')"},
	{"json_keys",
	 "(json any) string",
	 {.lower = lower_document, .detail = "ppl.json_keys($1)"},
	 "The keys of an object, as a JSON array; null for anything else.",
	 "json_keys('{\"b\": 1, \"a\": 2}')"},
	{"json_extract",
	 "(json any, path string...) string",
	 {.lower = lower_extract, .detail = "ppl.json_extract_each($1, ARRAY[$0])"},
	 "The value at a path, or null; for several paths, a JSON array of their values. In a path, a.b is a key, a{0} the "
	 "first member, a{-1} the last, a{} every member, and ['a.b'] a key with any characters.",
	 "json_extract('{\"a\": [{\"b\": 1}, {\"b\": 2}]}', 'a{}.b')"},
	{"json_set",
	 "(json any, path_and_value any...) string",
	 {.lower = lower_edit},
	 "Sets the value at each path whose parent exists.",
	 "json_set('{\"a\": 1}', 'a', 2, 'b', 'new')"},
	{"json_delete",
	 "(json any, path string...) string",
	 {.lower = lower_document, .detail = "ppl.json_delete($0)"},
	 "Removes the value at each path.",
	 "json_delete('{\"a\": 1, \"b\": 2}', 'a')"},
	{"json_append",
	 "(json any, path_and_value any...) string",
	 {.lower = lower_edit},
	 "Adds a value to the array at each path.",
	 "json_append('{\"a\": [1]}', 'a', 2)"},
	{"json_extend",
	 "(json any, path_and_value any...) string",
	 {.lower = lower_edit},
	 "As json_append, but of an array, or a string that holds one, adds the members.",
	 "json_extend('{\"a\": [1]}', 'a', array(2, 3))"},
	{NULL}};
