/*
 * kernels.c
 *	  Loops that stand in for the built-in functions most used on logs.
 *
 * A kernel covers the ordinary values and calls the function itself for the
 * rest, so the edge cases and their errors stay PostgreSQL's.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "nodes/nodeFuncs.h"
#include "utils/float.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/timestamp.h"
#include "utils/typcache.h"

#include "batch/expr.h"
#include "runtime/like.h"

/* Some 2,000 years in microseconds: sums of such times neither overflow nor leave the calendar. */
#define ORDINARY_TIME (INT64CONST(1) << 56)

/* A comparison is the set of outcomes for which it is true. */
#define LESS 1
#define EQUAL 2
#define GREATER 4

typedef struct Comparison
{
	int outcomes;
	int widths[2];
} Comparison;

typedef struct Bins
{
	int64 stride;
	Timestamp origin;
} Bins;

static inline bool
is_ordinary_time(int64 time)
{
	return time > -ORDINARY_TIME && time < ORDINARY_TIME;
}

static inline int64
floor_divide(int64 dividend, int64 divisor)
{
	return dividend / divisor - (dividend % divisor < 0);
}

static bool
is_value(Node *arg)
{
	return IsA(arg, Const) && !((Const *) arg)->constisnull;
}

static Datum
value_of(Node *arg)
{
	return castNode(Const, arg)->constvalue;
}

static void
compare_integers(PplBatchExpr *expr, const PplVector **args, const PplRows *rows)
{
	Comparison test = *(Comparison *) expr->state;
	const Datum *left = args[0]->values, *right = args[1]->values;
	Datum *result = expr->result->values;

	foreach_row(row, rows)
	{
		int64 a = ppl_datum_integer(left[row], test.widths[0]);
		int64 b = ppl_datum_integer(right[row], test.widths[1]);

		result[row] = test.outcomes >> ((a >= b) + (a > b)) & 1;
	}
}

static void
compare_floats(PplBatchExpr *expr, const PplVector **args, const PplRows *rows)
{
	int outcomes = ((Comparison *) expr->state)->outcomes;

	foreach_row(row, rows)
	{
		float8 a = DatumGetFloat8(args[0]->values[row]);
		float8 b = DatumGetFloat8(args[1]->values[row]);

		if (unlikely(isunordered(a, b)))
			ppl_call_row(expr, args, row);
		else
			expr->result->values[row] = outcomes >> ((a >= b) + (a > b)) & 1;
	}
}

/* Equality only.  Most rows differ in their size or first byte, which one pass finds without a branch. */
static void
compare_texts(PplBatchExpr *expr, const PplVector **args, const PplRows *rows)
{
	bool wanted = ((Comparison *) expr->state)->outcomes == EQUAL;
	Datum *result = expr->result->values;
	PplRows alike;
	int kept = 0;

	foreach_row(row, rows)
	{
		const char *a = DatumGetPointer(args[0]->values[row]);
		const char *b = DatumGetPointer(args[1]->values[row]);
		Size size = VARSIZE_ANY_EXHDR(a);

		if (unlikely(VARATT_IS_COMPRESSED(a) || VARATT_IS_EXTERNAL(a) || VARATT_IS_COMPRESSED(b) ||
					 VARATT_IS_EXTERNAL(b) || size == 0 || VARSIZE_ANY_EXHDR(b) == 0))
			ppl_call_row(expr, args, row);
		else
		{
			result[row] = BoolGetDatum(!wanted);
			keep_row_if(&alike, kept, row, (size == VARSIZE_ANY_EXHDR(b)) & (*VARDATA_ANY(a) == *VARDATA_ANY(b)));
		}
	}
	alike.count = kept;
	foreach_row(row, &alike)
	{
		const char *a = DatumGetPointer(args[0]->values[row]);
		const char *b = DatumGetPointer(args[1]->values[row]);

		result[row] = BoolGetDatum((memcmp(VARDATA_ANY(a), VARDATA_ANY(b), VARSIZE_ANY_EXHDR(a)) == 0) == wanted);
	}
}

static bool
compares_bytes(PplBatchExpr *expr)
{
	return OidIsValid(expr->call->fncollation) && get_collation_isdeterministic(expr->call->fncollation);
}

/* The outcomes for which an operator of the type's own ordering is true, or 0 for any other operator. */
static int
outcomes_of(Oid op, Oid type)
{
	static const int by_strategy[] = {[BTLessStrategyNumber] = LESS,
									  [BTLessEqualStrategyNumber] = LESS | EQUAL,
									  [BTEqualStrategyNumber] = EQUAL,
									  [BTGreaterEqualStrategyNumber] = GREATER | EQUAL,
									  [BTGreaterStrategyNumber] = GREATER};
	Oid family = lookup_type_cache(type, TYPECACHE_BTREE_OPFAMILY)->btree_opf;

	if (get_op_opfamily_strategy(get_negator(op), family) == BTEqualStrategyNumber)
		return LESS | GREATER;
	return by_strategy[get_op_opfamily_strategy(op, family)];
}

static void
choose_comparison(PplBatchExpr *expr, Oid op)
{
	Comparison *test = palloc(sizeof(Comparison));
	Oid left, right;

	op_input_types(op, &left, &right);
	if (left != right && !(ppl_is_integer_type(left) && ppl_is_integer_type(right)))
		return;
	*test = (Comparison){outcomes_of(op, left), {get_typlen(left), get_typlen(right)}};
	if (test->outcomes == 0)
		return;

	expr->state = test;
	if (ppl_is_integer_type(left) || left == DATEOID || left == TIMESTAMPOID || left == TIMESTAMPTZOID)
		expr->kernel = compare_integers;
	else if (left == FLOAT8OID)
		expr->kernel = compare_floats;
	else if (left == TEXTOID && (test->outcomes == EQUAL || test->outcomes == (LESS | GREATER)) && compares_bytes(expr))
		expr->kernel = compare_texts;
}

static void
match_texts(PplBatchExpr *expr, const PplVector **args, const PplRows *rows)
{
	bool wanted = expr->call->flinfo->fn_oid == F_TEXTLIKE;

	foreach_row(row, rows)
		expr->result->values[row] =
			BoolGetDatum(ppl_like_matches(ppl_datum_bytes(args[0]->values[row]), expr->state, false) == wanted);
}

static void
choose_like(PplBatchExpr *expr, Node *pattern)
{
	if (!is_value(pattern) || !compares_bytes(expr))
		return;
	expr->state = ppl_datum_bytes(value_of(pattern));
	if (ppl_like_is_plain(expr->state))
		expr->kernel = match_texts;
}

static void
bin_times(PplBatchExpr *expr, const PplVector **args, const PplRows *rows)
{
	Bins bins = *(Bins *) expr->state;

	foreach_row(row, rows)
	{
		Timestamp time = DatumGetTimestamp(args[1]->values[row]);

		if (likely(is_ordinary_time(time)))
			expr->result->values[row] =
				TimestampGetDatum(bins.origin + floor_divide(time - bins.origin, bins.stride) * bins.stride);
		else
			ppl_call_row(expr, args, row);
	}
}

/* date_bin(stride, time, origin) */
static void
choose_date_bin(PplBatchExpr *expr, List *args)
{
	Interval *stride;
	Bins *bins;

	if (!is_value(linitial(args)) || !is_value(lthird(args)))
		return;
	stride = DatumGetIntervalP(value_of(linitial(args)));
	if (stride->month != 0 || stride->day < 0 || stride->day >= ORDINARY_TIME / USECS_PER_DAY ||
		!is_ordinary_time(stride->time))
		return;
	bins = expr->state = palloc(sizeof(Bins));
	*bins = (Bins){stride->day * USECS_PER_DAY + stride->time, DatumGetTimestamp(value_of(lthird(args)))};
	if (bins->stride > 0 && is_ordinary_time(bins->stride) && is_ordinary_time(bins->origin))
		expr->kernel = bin_times;
}

/* Replaces the call's kernel if there is a better one. */
void
ppl_choose_kernel(PplBatchExpr *expr, List *args)
{
	switch (expr->call->flinfo->fn_oid)
	{
		case F_TEXTLIKE:
		case F_TEXTNLIKE:
			choose_like(expr, lsecond(args));
			break;
		case F_DATE_BIN_INTERVAL_TIMESTAMP_TIMESTAMP:
		case F_DATE_BIN_INTERVAL_TIMESTAMPTZ_TIMESTAMPTZ:
			choose_date_bin(expr, args);
			break;
		default:
			if (IsA(expr->source, OpExpr) && list_length(args) == 2)
				choose_comparison(expr, ((OpExpr *) expr->source)->opno);
	}
}
