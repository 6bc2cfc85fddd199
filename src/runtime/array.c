/*
 * array.c
 *	  Arrays as PPL sees them: lists counted from 0, whatever their bounds and
 *	  dimensions.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "fmgr.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "runtime/regex.h"

typedef struct Members
{
	TypeCacheEntry *type;
	Datum *values;
	bool *nulls;
	int count;
} Members;

static TypeCacheEntry *
member_type(FunctionCallInfo fcinfo, Oid oid)
{
	TypeCacheEntry *type = fcinfo->flinfo->fn_extra;

	if (type == NULL || type->type_id != oid)
		fcinfo->flinfo->fn_extra = type = lookup_type_cache(oid, TYPECACHE_CMP_PROC_FINFO);
	return type;
}

static Members
get_members(FunctionCallInfo fcinfo, int argument)
{
	ArrayType *array = PG_GETARG_ARRAYTYPE_P(argument);
	TypeCacheEntry *type = member_type(fcinfo, ARR_ELEMTYPE(array));
	Members members = {type};

	deconstruct_array(array, type->type_id, type->typlen, type->typbyval, type->typalign, &members.values,
					  &members.nulls, &members.count);
	return members;
}

static Datum
make_array(const Members *members, int first, int count)
{
	const TypeCacheEntry *type = members->type;

	return PointerGetDatum(construct_md_array(members->values + first, members->nulls + first, 1, &count, &(int){1},
											  type->type_id, type->typlen, type->typbyval, type->typalign));
}

/* Remove the marked members, and return how many are left. */
static int
remove_marked(Members *members, const bool *marked)
{
	int kept = 0;

	for (int i = 0; i < members->count; i++)
		if (!marked[i])
		{
			members->values[kept] = members->values[i];
			members->nulls[kept++] = members->nulls[i];
		}
	return kept;
}

static int64
from_start(int64 index, int count)
{
	return index < 0 ? index + count : index;
}

PG_FUNCTION_INFO_V1(ppl_array_member);
Datum
ppl_array_member(PG_FUNCTION_ARGS)
{
	AnyArrayType *array = PG_GETARG_ANY_ARRAY_P(0);
	TypeCacheEntry *type = member_type(fcinfo, AARR_ELEMTYPE(array));
	int dimensions = AARR_NDIM(array);
	int count = ArrayGetNItems(dimensions, AARR_DIMS(array));
	int64 index = from_start(PG_GETARG_INT64(1), count);
	int subscripts[MAXDIM];

	if (index < 0 || index >= count)
		PG_RETURN_NULL();
	for (int i = dimensions - 1; i >= 0; i--)
	{
		subscripts[i] = AARR_LBOUND(array)[i] + index % AARR_DIMS(array)[i];
		index /= AARR_DIMS(array)[i];
	}
	return array_get_element(VARATT_IS_EXPANDED_HEADER(array) ? PG_GETARG_DATUM(0) : PointerGetDatum(array), dimensions,
							 subscripts, -1, type->typlen, type->typbyval, type->typalign, &fcinfo->isnull);
}

/* The same array, in the form in which ppl.member() takes constant time. */
PG_FUNCTION_INFO_V1(ppl_array_indexed);
Datum
ppl_array_indexed(PG_FUNCTION_ARGS)
{
	return expand_array(PG_GETARG_DATUM(0), CurrentMemoryContext, NULL);
}

PG_FUNCTION_INFO_V1(ppl_array_slice);
Datum
ppl_array_slice(PG_FUNCTION_ARGS)
{
	Members members = get_members(fcinfo, 0);
	int64 first = from_start(PG_GETARG_INT64(1), members.count);
	int64 last = from_start(PG_GETARG_INT64(2), members.count);

	if (first < 0 || first > last || last >= members.count)
		return make_array(&members, 0, 0);
	return make_array(&members, first, last - first + 1);
}

/* The members of both that are not null, or null if there are none. */
PG_FUNCTION_INFO_V1(ppl_mvappend);
Datum
ppl_mvappend(PG_FUNCTION_ARGS)
{
	Members left = PG_ARGISNULL(0) ? (Members){0} : get_members(fcinfo, 0);
	Members right = PG_ARGISNULL(1) ? (Members){0} : get_members(fcinfo, 1);
	int from_left = remove_marked(&left, left.nulls);
	int count = from_left + remove_marked(&right, right.nulls);
	Members both = {left.type ? left.type : right.type, palloc(count * sizeof(Datum)), palloc0(count * sizeof(bool))};

	if (count == 0)
		PG_RETURN_NULL();
	for (int i = 0; i < count; i++)
		both.values[i] = i < from_left ? left.values[i] : right.values[i - from_left];
	return make_array(&both, 0, count);
}

static int
compare_members(Members *members, int a, int b)
{
	if (members->nulls[a] || members->nulls[b])
		return members->nulls[a] - members->nulls[b];
	return DatumGetInt32(
		FunctionCall2Coll(&members->type->cmp_proc_finfo, C_COLLATION_OID, members->values[a], members->values[b]));
}

static int
compare_indexes(const void *a, const void *b, void *members)
{
	int order = compare_members(members, *(const int *) a, *(const int *) b);

	return order != 0 ? order : *(const int *) a - *(const int *) b;
}

PG_FUNCTION_INFO_V1(ppl_mvdedup);
Datum
ppl_mvdedup(PG_FUNCTION_ARGS)
{
	Members members = get_members(fcinfo, 0);
	int *sorted = palloc(members.count * sizeof(int));
	bool *repeated = palloc0(members.count * sizeof(bool));

	if (!OidIsValid(members.type->cmp_proc_finfo.fn_oid))
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("values of type %s cannot be compared", format_type_be(members.type->type_id)));
	for (int i = 0; i < members.count; i++)
		sorted[i] = i;
	qsort_interruptible(sorted, members.count, sizeof(int), compare_indexes, &members);
	for (int i = 1; i < members.count; i++)
		repeated[sorted[i]] = compare_members(&members, sorted[i - 1], sorted[i]) == 0;
	return make_array(&members, 0, remove_marked(&members, repeated));
}

static void
append_text(StringInfo out, Datum value)
{
	const text *s = DatumGetTextPP(value);

	appendBinaryStringInfo(out, VARDATA_ANY(s), VARSIZE_ANY_EXHDR(s));
}

/* A null member counts as an empty string. */
PG_FUNCTION_INFO_V1(ppl_mvzip);
Datum
ppl_mvzip(PG_FUNCTION_ARGS)
{
	Members left = get_members(fcinfo, 0);
	Members right = get_members(fcinfo, 1);
	text *delimiter = PG_GETARG_TEXT_PP(2);
	int count = Min(left.count, right.count);
	StringInfoData pair;

	if ((uint64) count * VARSIZE_ANY_EXHDR(delimiter) > MaxAllocSize)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED), errmsg("the result of mvzip is too large"));
	initStringInfo(&pair);
	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		resetStringInfo(&pair);
		if (!left.nulls[i])
			append_text(&pair, left.values[i]);
		append_text(&pair, PointerGetDatum(delimiter));
		if (!right.nulls[i])
			append_text(&pair, right.values[i]);
		left.values[i] = PointerGetDatum(cstring_to_text_with_len(pair.data, pair.len));
		left.nulls[i] = false;
	}
	return make_array(&left, 0, count);
}

/* The index of the first member that holds a match. */
PG_FUNCTION_INFO_V1(ppl_mvfind);
Datum
ppl_mvfind(PG_FUNCTION_ARGS)
{
	ArrayIterator members =
		array_create_iterator(PG_GETARG_ARRAYTYPE_P(0), 0, &(ArrayMetaState){TEXTOID, -1, false, TYPALIGN_INT});
	PplRegex *regex = ppl_regex_arg(fcinfo, 1, PPL_MATCH_PART);
	Datum member;
	bool missing;

	for (int index = 0; array_iterate(members, &member, &missing); index++)
	{
		const text *s = missing ? NULL : DatumGetTextPP(member);

		CHECK_FOR_INTERRUPTS();
		if (s != NULL && ppl_regex_test(regex, VARDATA_ANY(s), VARSIZE_ANY_EXHDR(s)))
			PG_RETURN_INT32(index);
	}
	PG_RETURN_NULL();
}
