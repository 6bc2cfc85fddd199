/*
 * states.c
 *	  count, sum, avg, min and max of numbers and times, as typed loops.
 *
 * Their states are our own, and never meet PostgreSQL's: groups are merged and
 * finished by our nodes too.
 */
#include "postgres.h"

#include "common/int.h"
#include "utils/float.h"
#include "utils/fmgroids.h"
#include "utils/fmgrprotos.h"
#include "utils/lsyscache.h"
#include "utils/numeric.h"

#include "batch/aggregate.h"

/* A function uses only as much of this as it needs. */
typedef struct State
{
	int64 count;
	union
	{
		int64 integer;
		float8 real;
	};
	int64 wraps; /* an integer sum is integer + wraps * 2^64 */
} State;

typedef enum Operation
{
	COUNT,
	SUM_INTEGERS,
	SUM_FLOATS,
	MIN_INTEGER,
	MAX_INTEGER,
	MIN_FLOAT,
	MAX_FLOAT
} Operation;

typedef Datum (*Finisher)(const State *state);

typedef struct Builtin
{
	PplAccumulator base;
	Operation operation;
	int width; /* of an integer argument */
	Finisher finish;
	State initial;
} Builtin;

/* Folds a value, or another state's value, into a state. */
static pg_attribute_always_inline void
fold(Operation operation, State *state, int64 integer, float8 real)
{
	int64 unused;

	switch (operation)
	{
		case COUNT:
			break;
		case SUM_INTEGERS:
			if (unlikely(pg_add_s64_overflow(state->integer, integer, &unused)))
				state->wraps += integer > 0 ? 1 : -1;
			state->integer = (int64) ((uint64) state->integer + (uint64) integer);
			break;
		case SUM_FLOATS:
			state->real = float8_pl(state->real, real);
			break;
		case MIN_INTEGER:
			state->integer = Min(state->integer, integer);
			break;
		case MAX_INTEGER:
			state->integer = Max(state->integer, integer);
			break;
		case MIN_FLOAT:
			state->real = float8_min(state->real, real);
			break;
		case MAX_FLOAT:
			state->real = float8_max(state->real, real);
			break;
	}
}

static pg_attribute_always_inline void
update_rows(Operation operation, int width, char **bases, Size offset, const PplVector **args, const PplRows *rows)
{
	const Datum *values = operation == COUNT ? NULL : args[0]->values;

	foreach_row(row, rows)
	{
		State *state = (State *) (bases[row] + offset);

		state->count++;
		if (operation != COUNT)
			fold(operation, state, ppl_datum_integer(values[row], width), DatumGetFloat8(values[row]));
	}
}

/* Each operation gets a loop of its own. */
static void
update(PplAccumulator *self, char **bases, Size offset, const PplVector **args, const PplRows *rows)
{
	Builtin *builtin = (Builtin *) self;

#define UPDATE_CASE(operation)                                                                                         \
	case operation:                                                                                                    \
		update_rows(operation, builtin->width, bases, offset, args, rows);                                             \
		break

	switch (builtin->operation)
	{
		UPDATE_CASE(COUNT);
		UPDATE_CASE(SUM_INTEGERS);
		UPDATE_CASE(SUM_FLOATS);
		UPDATE_CASE(MIN_INTEGER);
		UPDATE_CASE(MAX_INTEGER);
		UPDATE_CASE(MIN_FLOAT);
		UPDATE_CASE(MAX_FLOAT);
	}
}

static void
save(PplAccumulator *self, void *state, StringInfo record)
{
	appendBinaryStringInfoNT(record, state, (int) self->size);
}

static const char *
merge(PplAccumulator *self, void *into, const char *saved)
{
	Operation operation = ((Builtin *) self)->operation;
	const State *other = (const State *) saved;
	State *state = into;

	state->count += other->count;
	if (operation != COUNT)
		fold(operation, state, other->integer, other->real);
	if (operation == SUM_INTEGERS)
		state->wraps += other->wraps;
	return saved + self->size;
}

static Datum
result(PplAccumulator *self, void *state, bool *isnull)
{
	Builtin *builtin = (Builtin *) self;

	*isnull = builtin->operation != COUNT && ((State *) state)->count == 0;
	return *isnull ? 0 : builtin->finish(state);
}

static Datum
finish_count(const State *state)
{
	return Int64GetDatum(state->count);
}

static Datum
finish_integer(const State *state)
{
	return Int64GetDatum(state->integer);
}

static Datum
finish_float(const State *state)
{
	return Float8GetDatum(state->real);
}

static Datum
finish_float_mean(const State *state)
{
	/* Unlike sum(), avg() counts up from positive zero. */
	return Float8GetDatum((state->real + 0.0) / (float8) state->count);
}

static Datum
numeric_of(int64 value)
{
	return NumericGetDatum(int64_to_numeric(value));
}

static Datum
finish_numeric(const State *state)
{
	Datum root, wraps;

	if (state->wraps == 0)
		return numeric_of(state->integer);
	root = numeric_of(INT64CONST(1) << 32);
	wraps = DirectFunctionCall2(numeric_mul, numeric_of(state->wraps), DirectFunctionCall2(numeric_mul, root, root));
	return DirectFunctionCall2(numeric_add, numeric_of(state->integer), wraps);
}

static Datum
finish_numeric_mean(const State *state)
{
	return DirectFunctionCall2(numeric_div, finish_numeric(state), numeric_of(state->count));
}

static const struct
{
	Oid function;
	Operation operation;
	Finisher finish;
} functions[] = {
	{F_COUNT_, COUNT, finish_count},
	{F_COUNT_ANY, COUNT, finish_count},
	{F_SUM_INT2, SUM_INTEGERS, finish_integer},
	{F_SUM_INT4, SUM_INTEGERS, finish_integer},
	{F_SUM_INT8, SUM_INTEGERS, finish_numeric},
	{F_SUM_FLOAT8, SUM_FLOATS, finish_float},
	{F_AVG_INT2, SUM_INTEGERS, finish_numeric_mean},
	{F_AVG_INT4, SUM_INTEGERS, finish_numeric_mean},
	{F_AVG_INT8, SUM_INTEGERS, finish_numeric_mean},
	{F_AVG_FLOAT8, SUM_FLOATS, finish_float_mean},
	{F_MIN_INT2, MIN_INTEGER, finish_integer},
	{F_MIN_INT4, MIN_INTEGER, finish_integer},
	{F_MIN_INT8, MIN_INTEGER, finish_integer},
	{F_MIN_DATE, MIN_INTEGER, finish_integer},
	{F_MIN_TIMESTAMP, MIN_INTEGER, finish_integer},
	{F_MIN_TIMESTAMPTZ, MIN_INTEGER, finish_integer},
	{F_MIN_FLOAT8, MIN_FLOAT, finish_float},
	{F_MAX_INT2, MAX_INTEGER, finish_integer},
	{F_MAX_INT4, MAX_INTEGER, finish_integer},
	{F_MAX_INT8, MAX_INTEGER, finish_integer},
	{F_MAX_DATE, MAX_INTEGER, finish_integer},
	{F_MAX_TIMESTAMP, MAX_INTEGER, finish_integer},
	{F_MAX_TIMESTAMPTZ, MAX_INTEGER, finish_integer},
	{F_MAX_FLOAT8, MAX_FLOAT, finish_float},
};

/* The value that changes nothing.  NaN sorts above every number. */
static State
identity(Operation operation)
{
	switch (operation)
	{
		case SUM_FLOATS:
			return (State){.real = -0.0};
		case MIN_INTEGER:
			return (State){.integer = PG_INT64_MAX};
		case MAX_INTEGER:
			return (State){.integer = PG_INT64_MIN};
		case MIN_FLOAT:
			return (State){.real = get_float8_nan()};
		case MAX_FLOAT:
			return (State){.real = -get_float8_infinity()};
		default:
			return (State){0};
	}
}

/* NULL if the aggregate is not one of these. */
PplAccumulator *
ppl_builtin_accumulator(const Aggref *aggregate)
{
	for (int i = 0; i < (int) lengthof(functions); i++)
	{
		Operation operation = functions[i].operation;
		Builtin *builtin;

		if (functions[i].function != aggregate->aggfnoid)
			continue;
		builtin = palloc(sizeof(Builtin));
		*builtin = (Builtin){.base = {sizeof(State), &builtin->initial, true, update, save, merge, result},
							 .operation = operation,
							 .finish = functions[i].finish,
							 .initial = identity(operation)};
		if (operation != SUM_INTEGERS)
			builtin->base.size = operation == COUNT ? offsetof(State, integer) : offsetof(State, wraps);
		if (operation != COUNT)
			builtin->width = get_typlen(linitial_oid(aggregate->aggargtypes));
		return &builtin->base;
	}
	return NULL;
}
