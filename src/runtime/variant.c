/*
 * variant.c
 *	  Converting and adding JSON values.  One that does not convert gives null.
 */
#include "postgres.h"

#include <math.h>
#include <sys/socket.h>

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/inet.h"
#include "utils/json.h"

#include "runtime/numeral.h"
#include "runtime/variant.h"

/* Milliseconds from 1970 to the years 1 and 10000. */
#define FIRST_MILLISECOND (-62135596800000.0)
#define END_MILLISECOND 253402300800000.0

/* How jsonb holds a scalar: as an array of one element, whose bytes follow. */
typedef struct ScalarHeader
{
	uint32 container;
	JEntry entry;
} ScalarHeader;

bool
ppl_peek_string(Datum json, JsonbValue *value)
{
	const struct varlena *stored = (const struct varlena *) DatumGetPointer(json);
	ScalarHeader header;

	if (VARATT_IS_EXTERNAL(stored) || VARATT_IS_COMPRESSED(stored) || VARSIZE_ANY_EXHDR(stored) < sizeof(header))
		return false;
	memcpy(&header, VARDATA_ANY(stored), sizeof(header));
	if (!(header.container & JB_FSCALAR) || !JBE_ISSTRING(header.entry))
		return false;
	value->type = jbvString;
	value->val.string.val = VARDATA_ANY(stored) + sizeof(header);
	value->val.string.len = JBE_OFFLENFLD(header.entry);
	return true;
}

JsonbValue *
ppl_read_variant(Datum variant, JsonbValue *value)
{
	Jsonb *json;

	if (ppl_peek_string(variant, value))
		return value;
	json = DatumGetJsonbP(variant);
	if (!JB_ROOT_IS_SCALAR(json))
		JsonbToJsonbValue(json, value);
	else if (JBE_ISNUMERIC(json->root.children[0]))
		*value = (JsonbValue){jbvNumeric, {.numeric = (Numeric) (VARDATA(json) + sizeof(ScalarHeader))}};
	else
		return getIthJsonbValueFromContainer(&json->root, 0);
	return value;
}

/* JsonbValueToJsonb() builds an array to wrap a scalar, which costs more than finding it did. */
Jsonb *
ppl_make_variant(JsonbValue *value)
{
	bool string = value->type == jbvString;
	ScalarHeader header = {JB_FSCALAR | JB_FARRAY | 1};
	uint32 length;
	Jsonb *json;

	if (!string && value->type != jbvNumeric)
		return JsonbValueToJsonb(value);
	length = string ? value->val.string.len : VARSIZE_ANY(value->val.numeric);
	header.entry = (string ? JENTRY_ISSTRING : JENTRY_ISNUMERIC) | JENTRY_HAS_OFF | length;
	json = palloc(VARHDRSZ + sizeof(header) + length);
	SET_VARSIZE(json, VARHDRSZ + sizeof(header) + length);
	memcpy(VARDATA(json), &header, sizeof(header));
	memcpy(VARDATA(json) + sizeof(header), string ? value->val.string.val : (char *) value->val.numeric, length);
	return json;
}

bool
ppl_visit_elements(JsonbValue *value, PplVisitor visit, void *context)
{
	JsonbIterator *iterator;
	JsonbIteratorToken token;
	JsonbValue element;

	if (!ppl_is_json_array(value))
		return value->type != jbvNull && visit(value, context);
	check_stack_depth();
	iterator = JsonbIteratorInit(value->val.binary.data);
	while ((token = JsonbIteratorNext(&iterator, &element, true)) != WJB_DONE)
	{
		CHECK_FOR_INTERRUPTS();
		if (token == WJB_ELEM && ppl_visit_elements(&element, visit, context))
			return true;
	}
	return false;
}

static PplSlice
string_of(const JsonbValue *value)
{
	return (PplSlice){value->val.string.val, value->val.string.val + value->val.string.len};
}

Numeric
ppl_json_number(const JsonbValue *value)
{
	int64 integer;
	double fraction;

	if (value->type != jbvString)
		return value->type == jbvNumeric ? value->val.numeric : NULL;
	if (!ppl_read_double(string_of(value), &fraction) || !isfinite(fraction))
		return NULL;
	/* A double would lose the last digits of a long identifier. */
	if (fraction == trunc(fraction) && ppl_read_int64(string_of(value), 10, &integer))
		return int64_to_numeric(integer);
	return DatumGetNumeric(ppl_double_numeric(fraction));
}

bool
ppl_json_boolean(const JsonbValue *value, bool *result)
{
	const char *word;

	if (value->type != jbvString)
	{
		*result = value->type == jbvBool && value->val.boolean;
		return value->type == jbvBool;
	}
	*result = value->val.string.len == strlen("true");
	word = *result ? "true" : "false";
	return value->val.string.len == strlen(word) && pg_strncasecmp(value->val.string.val, word, strlen(word)) == 0;
}

static double
to_double(Numeric number)
{
	return DatumGetFloat8(DirectFunctionCall1(numeric_float8_no_overflow, NumericGetDatum(number)));
}

/* A number counts milliseconds since 1970, as it does in a date field of OpenSearch. */
bool
ppl_json_time(const JsonbValue *value, PplWrittenTime *written)
{
	double milliseconds;

	if (value->type != jbvNumeric)
		return value->type == jbvString && ppl_scan_time(value->val.string.val, value->val.string.len, written);
	milliseconds = to_double(value->val.numeric);
	if (milliseconds < FIRST_MILLISECOND || milliseconds >= END_MILLISECOND)
		return false;
	*written = (PplWrittenTime){PPL_UNIX_EPOCH + llround(milliseconds * 1000), 0, true, true, true};
	return true;
}

text *
ppl_json_as_text(const JsonbValue *value)
{
	switch (value->type)
	{
		case jbvString:
			return cstring_to_text_with_len(value->val.string.val, value->val.string.len);
		case jbvNumeric:
			return cstring_to_text(
				DatumGetCString(DirectFunctionCall1(numeric_out, NumericGetDatum(value->val.numeric))));
		case jbvBool:
			return cstring_to_text(value->val.boolean ? "TRUE" : "FALSE");
		case jbvBinary:
			return cstring_to_text(JsonbToCString(NULL, value->val.binary.data, value->val.binary.len));
		default:
			return NULL;
	}
}

static Datum
pointer_or_null(FunctionCallInfo fcinfo, const void *result)
{
	fcinfo->isnull = result == NULL;
	return PointerGetDatum(result);
}

PG_FUNCTION_INFO_V1(ppl_variant_text);
Datum
ppl_variant_text(PG_FUNCTION_ARGS)
{
	return pointer_or_null(fcinfo, ppl_json_as_text(ppl_variant_arg(fcinfo, 0, &(JsonbValue){0})));
}

static Numeric
amount_of(const JsonbValue *value)
{
	return value->type == jbvBool ? int64_to_numeric(value->val.boolean) : ppl_json_number(value);
}

PG_FUNCTION_INFO_V1(ppl_variant_number);
Datum
ppl_variant_number(PG_FUNCTION_ARGS)
{
	return pointer_or_null(fcinfo, amount_of(ppl_variant_arg(fcinfo, 0, &(JsonbValue){0})));
}

PG_FUNCTION_INFO_V1(ppl_variant_double);
Datum
ppl_variant_double(PG_FUNCTION_ARGS)
{
	Numeric number = amount_of(ppl_variant_arg(fcinfo, 0, &(JsonbValue){0}));
	double result = number ? to_double(number) : INFINITY;

	fcinfo->isnull = isinf(result);
	PG_RETURN_FLOAT8(result);
}

/* Text that the conversion to a time will accept. */
PG_FUNCTION_INFO_V1(ppl_variant_time_text);
Datum
ppl_variant_time_text(PG_FUNCTION_ARGS)
{
	JsonbValue *value = ppl_variant_arg(fcinfo, 0, &(JsonbValue){0});
	PplWrittenTime written;

	if (!ppl_json_time(value, &written) || !(PG_GETARG_BOOL(1) ? written.has_date : written.has_time))
		PG_RETURN_NULL();
	if (value->type == jbvString)
		PG_RETURN_TEXT_P(ppl_json_as_text(value));
	PG_RETURN_TEXT_P(cstring_to_text(JsonEncodeDateTime(NULL, Int64GetDatum(written.wall), TIMESTAMPTZOID, &(int){0})));
}

/* Text that the conversion to an address will accept. */
PG_FUNCTION_INFO_V1(ppl_variant_address_text);
Datum
ppl_variant_address_text(PG_FUNCTION_ARGS)
{
	JsonbValue *value = ppl_variant_arg(fcinfo, 0, &(JsonbValue){0});
	inet_struct address;
	const char *written;

	if (value->type != jbvString)
		PG_RETURN_NULL();
	written = pnstrdup(value->val.string.val, value->val.string.len);
	if (pg_inet_net_pton(strchr(written, ':') ? PGSQL_AF_INET6 : PGSQL_AF_INET, written, address.ipaddr, -1) < 0)
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(ppl_json_as_text(value));
}

/* Any value but an array makes an array of one. */
PG_FUNCTION_INFO_V1(ppl_variant_array);
Datum
ppl_variant_array(PG_FUNCTION_ARGS)
{
	JsonbValue *value = ppl_variant_arg(fcinfo, 0, &(JsonbValue){0});
	ArrayBuildState *array = initArrayResult(JSONBOID, CurrentMemoryContext, false);
	JsonbIterator *iterator;
	JsonbIteratorToken token;
	JsonbValue element;

	if (value->type == jbvNull)
		PG_RETURN_NULL();
	if (!ppl_is_json_array(value))
		accumArrayResult(array, PG_GETARG_DATUM(0), false, JSONBOID, CurrentMemoryContext);
	else
	{
		iterator = JsonbIteratorInit(value->val.binary.data);
		while ((token = JsonbIteratorNext(&iterator, &element, true)) != WJB_DONE)
			if (token == WJB_ELEM)
				accumArrayResult(array, JsonbPGetDatum(JsonbValueToJsonb(&element)), element.type == jbvNull, JSONBOID,
								 CurrentMemoryContext);
	}
	return makeArrayResult(array, CurrentMemoryContext);
}

static bool
add_to_total(JsonbValue *value, void *context)
{
	Numeric *total = context;
	Numeric amount = amount_of(value);

	if (amount != NULL)
		*total = *total ? numeric_add_opt_error(*total, amount, NULL) : amount;
	return false;
}

/* The sum of the elements that are numbers. */
PG_FUNCTION_INFO_V1(ppl_variant_total);
Datum
ppl_variant_total(PG_FUNCTION_ARGS)
{
	Numeric total = NULL;

	ppl_visit_elements(ppl_variant_arg(fcinfo, 0, &(JsonbValue){0}), add_to_total, &total);
	return pointer_or_null(fcinfo, total);
}

/* The context is a call of float8_accum(), whose first argument is the state so far. */
static bool
add_to_average(JsonbValue *value, void *context)
{
	FunctionCallInfo accumulate = context;
	Numeric amount = amount_of(value);

	if (amount != NULL)
	{
		accumulate->args[1].value = Float8GetDatum(to_double(amount));
		accumulate->args[0].value = float8_accum(accumulate);
	}
	return false;
}

/* The transition of avg(float8), once for each element that is a number. */
PG_FUNCTION_INFO_V1(ppl_variant_accum);
Datum
ppl_variant_accum(PG_FUNCTION_ARGS)
{
	ArrayType *state = PG_GETARG_ARRAYTYPE_P(0);
	LOCAL_FCINFO(accumulate, 2);

	if (ARR_NDIM(state) != 1 || ARR_DIMS(state)[0] != 3 || ARR_HASNULL(state))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("the state of an average is three numbers"));
	InitFunctionCallInfoData(*accumulate, NULL, 2, InvalidOid, fcinfo->context, NULL);
	accumulate->args[0] = fcinfo->args[0];
	accumulate->args[1].isnull = false;
	ppl_visit_elements(ppl_variant_arg(fcinfo, 1, &(JsonbValue){0}), add_to_average, accumulate);
	return accumulate->args[0].value;
}
