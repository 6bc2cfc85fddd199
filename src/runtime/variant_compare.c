/*
 * variant_compare.c
 *	  Ordering, comparing and indexing JSON values.
 *
 * jsonb's own order would not do: it puts strings in the database's collation.
 */
#include "postgres.h"

#include <math.h>

#include "access/gin.h"
#include "catalog/pg_collation.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "port/pg_bswap.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/sortsupport.h"

#include "runtime/variant.h"

/* How one value stands to another, as a bit, so that an operator is a set of outcomes. */
#define UNKNOWN 0
#define LESS 1
#define EQUAL 2
#define GREATER 4

/* Enough for what rank() gives. */
#define RANK_BITS 3

extern PGDLLEXPORT Datum ppl_ilike(PG_FUNCTION_ARGS);

/* Each kind of comparison has its own operand. */
typedef struct Comparison
{
	int (*compare)(JsonbValue *value, const struct Comparison *comparison);
	int wanted;
	int seen;
	JsonbValue *other;
	TimestampTz instant;
	const PplZone *zone;
	FunctionCallInfo like;
} Comparison;

typedef struct Keys
{
	Datum *hashes;
	int count;
	int room;
} Keys;

static int
compare_numbers(Numeric a, Numeric b)
{
	return DatumGetInt32(DirectFunctionCall2(numeric_cmp, NumericGetDatum(a), NumericGetDatum(b)));
}

static int
compare_bytes(const char *a, int a_length, const char *b, int b_length)
{
	int order = memcmp(a, b, Min(a_length, b_length));

	return order != 0 ? order : a_length - b_length;
}

static int
rank(const JsonbValue *value)
{
	static const int ranks[] = {[jbvNull] = 0, [jbvBool] = 1, [jbvNumeric] = 2, [jbvString] = 3};

	return value->type != jbvBinary ? ranks[value->type] : lengthof(ranks) + !ppl_is_json_array(value);
}

/* Item by item; an object's are its keys and values, in jsonb's order. */
static int
order_containers(JsonbContainer *a, JsonbContainer *b)
{
	JsonbIterator *iterators[] = {JsonbIteratorInit(a), JsonbIteratorInit(b)};
	JsonbValue items[2];
	int order = 0;

	check_stack_depth();
	for (int i = 0; i < 2; i++)
		JsonbIteratorNext(&iterators[i], &items[i], true);
	while (order == 0)
	{
		bool more[2];

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < 2; i++)
		{
			JsonbIteratorToken token = JsonbIteratorNext(&iterators[i], &items[i], true);

			more[i] = token != WJB_END_ARRAY && token != WJB_END_OBJECT;
		}
		if (!more[0] || !more[1])
			return more[0] - more[1];
		order = ppl_json_order(&items[0], &items[1]);
	}
	return order;
}

/* Booleans, numbers, strings by code point, arrays, objects. */
int
ppl_json_order(JsonbValue *a, JsonbValue *b)
{
	if (rank(a) != rank(b))
		return rank(a) - rank(b);
	switch (a->type)
	{
		case jbvBool:
			return a->val.boolean - b->val.boolean;
		case jbvNumeric:
			return compare_numbers(a->val.numeric, b->val.numeric);
		case jbvString:
			return compare_bytes(a->val.string.val, a->val.string.len, b->val.string.val, b->val.string.len);
		case jbvBinary:
			return order_containers(a->val.binary.data, b->val.binary.data);
		default:
			return 0;
	}
}

/* A sort runs in its own long-lived memory, so nothing may be left there.  Returns that context. */
static MemoryContext
enter_scratch(void)
{
	static MemoryContext scratch;

	if (scratch == NULL)
		scratch = AllocSetContextCreate(TopMemoryContext, "ppl variant order", ALLOCSET_DEFAULT_SIZES);
	MemoryContextReset(scratch);
	return MemoryContextSwitchTo(scratch);
}

static bool
same_bytes(Pointer a, Pointer b)
{
	return VARSIZE_ANY(a) == VARSIZE_ANY(b) && memcmp(a, b, VARSIZE_ANY(a)) == 0;
}

static int
order_variants(Datum x, Datum y, SortSupport sort)
{
	MemoryContext caller;
	JsonbValue a;
	JsonbValue b;
	int order;

	if (ppl_peek_string(x, &a) && ppl_peek_string(y, &b))
		return compare_bytes(a.val.string.val, a.val.string.len, b.val.string.val, b.val.string.len);
	if (same_bytes(DatumGetPointer(x), DatumGetPointer(y)))
		return 0;
	caller = enter_scratch();
	order = ppl_json_order(ppl_read_variant(x, &a), ppl_read_variant(y, &b));
	MemoryContextSwitchTo(caller);
	return order;
}

/* Bits that never fall as the value rises among those of its kind. */
static uint64
leading_bits(const JsonbValue *value)
{
	uint64 bits = 0;
	double number;

	if (value->type == jbvString)
	{
		memcpy(&bits, value->val.string.val, Min(value->val.string.len, sizeof(bits)));
		return pg_ntoh64(bits);
	}
	if (value->type != jbvNumeric)
		return 0;
	number = DatumGetFloat8(DirectFunctionCall1(numeric_float8_no_overflow, NumericGetDatum(value->val.numeric)));
	memcpy(&bits, &number, sizeof(bits));
	return signbit(number) ? ~bits : bits | UINT64CONST(1) << 63;
}

static Datum
abbreviate(Datum variant, SortSupport sort)
{
	MemoryContext caller = enter_scratch();
	const JsonbValue *value = ppl_read_variant(variant, &(JsonbValue){0});
	uint64 key = (uint64) rank(value) << (64 - RANK_BITS) | leading_bits(value) >> RANK_BITS;

	MemoryContextSwitchTo(caller);
	return (Datum) (key >> (64 - BITS_PER_BYTE * sizeof(Datum)));
}

static bool
keep_abbreviating(int count, SortSupport sort)
{
	return false;
}

PG_FUNCTION_INFO_V1(ppl_variant_sortsupport);
Datum
ppl_variant_sortsupport(PG_FUNCTION_ARGS)
{
	SortSupport sort = (SortSupport) PG_GETARG_POINTER(0);

	sort->comparator = sort->abbreviate ? ssup_datum_unsigned_cmp : order_variants;
	if (sort->abbreviate)
	{
		sort->abbrev_converter = abbreviate;
		sort->abbrev_abort = keep_abbreviating;
		sort->abbrev_full_comparator = order_variants;
	}
	PG_RETURN_VOID();
}

static int
order_arguments(FunctionCallInfo fcinfo)
{
	return order_variants(PG_GETARG_DATUM(0), PG_GETARG_DATUM(1), NULL);
}

#define ORDER_FUNCTION(name, result)                                                                                   \
	PG_FUNCTION_INFO_V1(name);                                                                                         \
	Datum name(PG_FUNCTION_ARGS)                                                                                       \
	{                                                                                                                  \
		return result;                                                                                                 \
	}

ORDER_FUNCTION(ppl_variant_cmp, Int32GetDatum(order_arguments(fcinfo)))
ORDER_FUNCTION(ppl_variant_lt, BoolGetDatum(order_arguments(fcinfo) < 0))
ORDER_FUNCTION(ppl_variant_eq, BoolGetDatum(order_arguments(fcinfo) == 0))
ORDER_FUNCTION(ppl_variant_gt, BoolGetDatum(order_arguments(fcinfo) > 0))
ORDER_FUNCTION(ppl_variant_le, BoolGetDatum(order_arguments(fcinfo) <= 0))
ORDER_FUNCTION(ppl_variant_ge, BoolGetDatum(order_arguments(fcinfo) >= 0))

static int
outcome(int order)
{
	return order < 0 ? LESS : order == 0 ? EQUAL : GREATER;
}

/*
 * A string beside a number or a boolean is read as one.  Failing that, the value
 * is converted to the other's kind, which only a string always allows.
 */
static int
compare_with_json(JsonbValue *value, const Comparison *comparison)
{
	JsonbValue *other = comparison->other;
	Numeric numbers[2];
	bool truths[2];
	const char *written;

	if (value->type == other->type)
		return outcome(ppl_json_order(value, other));
	if ((numbers[0] = ppl_json_number(value)) != NULL && (numbers[1] = ppl_json_number(other)) != NULL)
		return outcome(compare_numbers(numbers[0], numbers[1]));
	if (ppl_json_boolean(value, &truths[0]) && ppl_json_boolean(other, &truths[1]))
		return outcome(truths[0] - truths[1]);
	if (other->type != jbvString || value->type == jbvBinary)
		return UNKNOWN;
	written = value->type == jbvBool ? (value->val.boolean ? "TRUE" : "FALSE") : numeric_normalize(numbers[0]);
	return outcome(compare_bytes(written, strlen(written), other->val.string.val, other->val.string.len));
}

static int
compare_with_instant(JsonbValue *value, const Comparison *comparison)
{
	PplWrittenTime written;
	TimestampTz instant;

	if (!ppl_json_time(value, &written) || !written.has_date)
		return UNKNOWN;
	instant = ppl_written_instant(&written, comparison->zone);
	return outcome((instant > comparison->instant) - (instant < comparison->instant));
}

static int
compare_with_pattern(JsonbValue *value, const Comparison *comparison)
{
	FunctionCallInfo fcinfo = comparison->like;
	Datum matched = CallerFInfoFunctionCall2(PG_GETARG_BOOL(2) ? textlike : ppl_ilike, fcinfo->flinfo, C_COLLATION_OID,
											 PointerGetDatum(ppl_json_as_text(value)), PG_GETARG_DATUM(1));

	return DatumGetBool(matched) ? EQUAL : LESS;
}

static bool
compare_element(JsonbValue *value, void *context)
{
	Comparison *comparison = context;

	comparison->seen |= comparison->compare(value, comparison);
	return (comparison->seen & comparison->wanted) != 0;
}

/* True if any element matches, and null if there are some but none can be compared. */
static Datum
match_any(FunctionCallInfo fcinfo, JsonbValue *value, Comparison *comparison)
{
	if (ppl_visit_elements(value, compare_element, comparison))
		PG_RETURN_BOOL(true);
	fcinfo->isnull =
		comparison->seen == UNKNOWN && !(ppl_is_json_array(value) && JsonContainerSize(value->val.binary.data) == 0);
	PG_RETURN_BOOL(false);
}

static Datum
match_json(FunctionCallInfo fcinfo, int wanted, JsonbValue *other)
{
	JsonbValue *value = ppl_variant_arg(fcinfo, 0, &(JsonbValue){0});
	int mirrored = (wanted & EQUAL) | (wanted & LESS ? GREATER : 0) | (wanted & GREATER ? LESS : 0);

	if (!ppl_is_json_array(other))
		return match_any(fcinfo, value, &(Comparison){compare_with_json, wanted, .other = other});
	if (!ppl_is_json_array(value))
		return match_any(fcinfo, other, &(Comparison){compare_with_json, mirrored, .other = value});
	PG_RETURN_BOOL((outcome(ppl_json_order(value, other)) & wanted) != 0);
}

static int
operator_arg(FunctionCallInfo fcinfo, int n)
{
	const text *op = PG_GETARG_TEXT_PP(n);
	int wanted = 0;

	for (int i = 0; i < VARSIZE_ANY_EXHDR(op); i++)
	{
		char c = VARDATA_ANY(op)[i];

		if (c < '<' || c > '>')
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("\"%s\" is not a comparison", text_to_cstring(op)));
		wanted |= outcome(c - '=');
	}
	return wanted;
}

PG_FUNCTION_INFO_V1(ppl_variant_equals);
Datum
ppl_variant_equals(PG_FUNCTION_ARGS)
{
	return match_json(fcinfo, EQUAL, ppl_variant_arg(fcinfo, 1, &(JsonbValue){0}));
}

PG_FUNCTION_INFO_V1(ppl_variant_is);
Datum
ppl_variant_is(PG_FUNCTION_ARGS)
{
	return match_json(fcinfo, operator_arg(fcinfo, 1), ppl_variant_arg(fcinfo, 2, &(JsonbValue){0}));
}

PG_FUNCTION_INFO_V1(ppl_variant_time_is);
Datum
ppl_variant_time_is(PG_FUNCTION_ARGS)
{
	Comparison comparison = {compare_with_instant, operator_arg(fcinfo, 1), .instant = PG_GETARG_INT64(2),
							 .zone = ppl_zone_arg(fcinfo, 3)};

	return match_any(fcinfo, ppl_variant_arg(fcinfo, 0, &(JsonbValue){0}), &comparison);
}

PG_FUNCTION_INFO_V1(ppl_variant_like);
Datum
ppl_variant_like(PG_FUNCTION_ARGS)
{
	return match_any(fcinfo, ppl_variant_arg(fcinfo, 0, &(JsonbValue){0}),
					 &(Comparison){compare_with_pattern, EQUAL, .like = fcinfo});
}

/* Whatever compare_with_json() finds equal has one hash.  Indexes store it, so it must never change. */
static uint32
hash_element(const JsonbValue *value)
{
	Numeric number = ppl_json_number(value);
	bool truth;

	if (number != NULL)
		return DatumGetUInt32(DirectFunctionCall1(hash_numeric, NumericGetDatum(number)));
	if (ppl_json_boolean(value, &truth))
		return truth;
	if (value->type == jbvString)
		return hash_bytes((const unsigned char *) value->val.string.val, value->val.string.len);
	return 0;
}

static bool
add_key(JsonbValue *value, void *context)
{
	Keys *keys = context;

	if (keys->count == keys->room)
		keys->hashes = repalloc(keys->hashes, (keys->room *= 2) * sizeof(Datum));
	keys->hashes[keys->count++] = Int32GetDatum((int32) hash_element(value));
	return false;
}

PG_FUNCTION_INFO_V1(ppl_variant_gin_keys);
Datum
ppl_variant_gin_keys(PG_FUNCTION_ARGS)
{
	Keys keys = {palloc(sizeof(Datum)), 0, 1};

	ppl_visit_elements(ppl_variant_arg(fcinfo, 0, &(JsonbValue){0}), add_key, &keys);
	*(int32 *) PG_GETARG_POINTER(1) = keys.count;
	PG_RETURN_POINTER(keys.hashes);
}

/* An array that has no keys can still equal another. */
PG_FUNCTION_INFO_V1(ppl_variant_gin_query);
Datum
ppl_variant_gin_query(PG_FUNCTION_ARGS)
{
	Datum hashes = ppl_variant_gin_keys(fcinfo);

	if (*(int32 *) PG_GETARG_POINTER(1) == 0)
		*(int32 *) PG_GETARG_POINTER(6) = GIN_SEARCH_MODE_INCLUDE_EMPTY;
	return hashes;
}

/* A row that has any of the keys may match. */
PG_FUNCTION_INFO_V1(ppl_variant_gin_consistent);
Datum
ppl_variant_gin_consistent(PG_FUNCTION_ARGS)
{
	const GinTernaryValue *present = (const GinTernaryValue *) PG_GETARG_POINTER(0);
	int keys = PG_GETARG_INT32(3);

	for (int i = 0; i < keys; i++)
		if (present[i] != GIN_FALSE)
			PG_RETURN_GIN_TERNARY_VALUE(GIN_MAYBE);
	PG_RETURN_GIN_TERNARY_VALUE(keys == 0 ? GIN_MAYBE : GIN_FALSE);
}
