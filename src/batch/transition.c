/*
 * transition.c
 *	  Any other aggregate, through its own support functions.
 *
 * The rules for nulls and initial values are those of CREATE AGGREGATE.  The
 * aggregate must have a combine function, and serialization functions if its
 * state is internal.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_aggregate.h"
#include "catalog/pg_proc.h"
#include "executor/nodeAgg.h"
#include "miscadmin.h"
#include "parser/parse_agg.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/expandeddatum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "batch/aggregate.h"

typedef struct State
{
	int64 started;
	Datum value;
	bool isnull;
	bool empty; /* a strict function's first input becomes the state */
} State;

typedef struct Transition
{
	PplAccumulator base;
	FunctionCallInfo advance;
	FunctionCallInfo combine;
	FunctionCallInfo serialize; /* these three may be NULL */
	FunctionCallInfo deserialize;
	FunctionCallInfo finish;
	NullableDatum initial;
	int16 length; /* of the state's type */
	bool byval;
	AggState *caller; /* enough of one for AggCheckCallContext() and its kin */
	Oid owner;
} Transition;

static Datum
keep(Transition *self, Datum value)
{
	MemoryContext states = self->caller->curaggcontext->ecxt_per_tuple_memory;
	MemoryContext caller;

	if (self->byval || (DatumIsReadWriteExpandedObject(value, false, self->length) &&
						MemoryContextGetParent(DatumGetEOHP(value)->eoh_context) == states))
		return value;
	caller = MemoryContextSwitchTo(states);
	value = datumCopy(value, false, self->length);
	MemoryContextSwitchTo(caller);
	return value;
}

static void
start(Transition *self, State *state)
{
	if (state->started)
		return;
	state->started = true;
	state->isnull = state->empty = self->initial.isnull;
	if (!state->isnull)
		state->value = keep(self, self->initial.value);
}

/* Applies the transition or combine function, whose other arguments are in place. */
static void
step(Transition *self, FunctionCallInfo call, State *state)
{
	Datum old, new;

	start(self, state);
	if (call->flinfo->fn_strict && state->isnull)
	{
		if (state->empty)
			*state = (State){.started = true, .value = keep(self, call->args[1].value)};
		return;
	}

	call->args[0] = (NullableDatum){state->value, state->isnull};
	call->isnull = false;
	old = state->isnull ? 0 : state->value;
	new = FunctionCallInvoke(call);
	if (call->isnull)
		new = 0;
	if (!self->byval && new != old)
	{
		if (new != 0)
			new = keep(self, new);
		if (DatumIsReadWriteExpandedObject(old, old == 0, self->length))
			DeleteExpandedObject(old);
		else if (old != 0)
			pfree(DatumGetPointer(old));
	}
	*state = (State){.started = true, .value = new, .isnull = call->isnull};
}

static void
update(PplAccumulator *base, char **bases, Size offset, const PplVector **args, const PplRows *rows)
{
	Transition *self = (Transition *) base;

	foreach_row(row, rows)
	{
		CHECK_FOR_INTERRUPTS();
		for (int i = 1; i < self->advance->nargs; i++)
			self->advance->args[i] = (NullableDatum){args[i - 1]->values[row], args[i - 1]->nulls[row]};
		step(self, self->advance, (State *) (bases[row] + offset));
	}
}

/* Calls a function, if there is one, with this first argument. */
static NullableDatum
convert(FunctionCallInfo call, NullableDatum datum)
{
	if (!call)
		return datum;
	call->args[0] = datum;
	for (int i = 0; call->flinfo->fn_strict && i < call->nargs; i++)
	{
		if (call->args[i].isnull)
			return (NullableDatum){0, true};
	}
	call->isnull = false;
	datum.value = FunctionCallInvoke(call);
	datum.isnull = call->isnull;
	return datum;
}

static NullableDatum
read_only(Transition *self, State *state)
{
	return (NullableDatum){MakeExpandedObjectReadOnly(state->value, state->isnull, self->length), state->isnull};
}

static void
save(PplAccumulator *base, void *state, StringInfo record)
{
	Transition *self = (Transition *) base;
	NullableDatum saved = convert(self->serialize, read_only(self, state));

	ppl_save_datum(record, BoolGetDatum(saved.isnull), true, 1);
	if (!saved.isnull)
		ppl_save_datum(record, saved.value, self->byval && !self->serialize, self->serialize ? -1 : self->length);
}

static const char *
merge(PplAccumulator *base, void *state, const char *saved)
{
	Transition *self = (Transition *) base;
	NullableDatum other = {0, DatumGetBool(ppl_load_datum(&saved, true, 1))};

	if (!other.isnull)
		other.value = ppl_load_datum(&saved, self->byval && !self->serialize, self->serialize ? -1 : self->length);
	self->combine->args[1] = other = convert(self->deserialize, other);
	if (!other.isnull || !self->combine->flinfo->fn_strict)
		step(self, self->combine, state);
	return saved;
}

static Datum
result(PplAccumulator *base, void *state, bool *isnull)
{
	Transition *self = (Transition *) base;
	NullableDatum finished;

	start(self, state);
	finished = convert(self->finish, read_only(self, state));
	*isnull = finished.isnull;
	return finished.value;
}

/* "expr" tells a polymorphic function its types.  Its arguments start as null, as a final function's extra ones must.
 */
static FunctionCallInfo
prepare_call(Transition *self, Expr *expr, Oid collation)
{
	FuncExpr *function = castNode(FuncExpr, expr);
	int nargs = list_length(function->args);
	FunctionCallInfo call = palloc0(SizeForFunctionCallInfo(nargs));
	FmgrInfo *info = palloc(sizeof(FmgrInfo));

	ppl_check_execute(function->funcid, self->owner, OBJECT_FUNCTION);
	fmgr_info(function->funcid, info);
	fmgr_info_set_expr((Node *) expr, info);
	InitFunctionCallInfoData(*call, info, nargs, collation, (Node *) self->caller, NULL);
	for (int i = 0; i < nargs; i++)
		call->args[i].isnull = true;
	return call;
}

static void
prepare_calls(Transition *self, Aggref *aggregate, Form_pg_aggregate form)
{
	Oid types[FUNC_MAX_ARGS];
	int nargs = get_aggregate_argtypes(aggregate, types);
	Oid state_type = aggregate->aggtranstype;
	Oid collation = aggregate->inputcollid;
	Expr *expr;

	build_aggregate_transfn_expr(types, nargs, 0, aggregate->aggvariadic, state_type, collation, form->aggtransfn,
								 InvalidOid, &expr, NULL);
	self->advance = prepare_call(self, expr, collation);
	build_aggregate_transfn_expr(&state_type, 1, 0, false, state_type, collation, form->aggcombinefn, InvalidOid, &expr,
								 NULL);
	self->combine = prepare_call(self, expr, collation);
	if (state_type == INTERNALOID)
	{
		build_aggregate_serialfn_expr(form->aggserialfn, &expr);
		self->serialize = prepare_call(self, expr, InvalidOid);
		build_aggregate_deserialfn_expr(form->aggdeserialfn, &expr);
		self->deserialize = prepare_call(self, expr, InvalidOid);
		self->deserialize->args[1].isnull = false;
	}
	if (OidIsValid(form->aggfinalfn))
	{
		build_aggregate_finalfn_expr(types, form->aggfinalextra ? nargs + 1 : 1, state_type, aggregate->aggtype,
									 collation, form->aggfinalfn, &expr);
		self->finish = prepare_call(self, expr, collation);
	}
}

static HeapTuple
catalog_row(int cache, Oid function)
{
	HeapTuple tuple = SearchSysCacheCopy1(cache, ObjectIdGetDatum(function));

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "cache lookup failed for aggregate %u", function);
	return tuple;
}

/* States are kept in the per-tuple memory of "states", which is reset with ReScanExprContext(). */
PplAccumulator *
ppl_transition_accumulator(Aggref *aggregate, ExprContext *states, ExprContext *scratch)
{
	static const State unstarted;
	Transition *self = palloc0(sizeof(Transition));
	HeapTuple definition = catalog_row(AGGFNOID, aggregate->aggfnoid);
	Datum literal = SysCacheGetAttr(AGGFNOID, definition, Anum_pg_aggregate_agginitval, &self->initial.isnull);

	self->owner = ((Form_pg_proc) GETSTRUCT(catalog_row(PROCOID, aggregate->aggfnoid)))->proowner;
	self->caller = makeNode(AggState);
	self->caller->curaggcontext = states;
	self->caller->tmpcontext = scratch;
	self->caller->curpertrans = palloc0(sizeof(AggStatePerTransData));
	self->caller->curpertrans->aggref = aggregate;
	prepare_calls(self, aggregate, (Form_pg_aggregate) GETSTRUCT(definition));

	get_typlenbyval(aggregate->aggtranstype, &self->length, &self->byval);
	if (!self->initial.isnull)
	{
		Oid input, parameter;

		getTypeInputInfo(aggregate->aggtranstype, &input, &parameter);
		self->initial.value = OidInputFunctionCall(input, TextDatumGetCString(literal), parameter, -1);
	}
	self->base =
		(PplAccumulator){sizeof(State), &unstarted, self->advance->flinfo->fn_strict, update, save, merge, result};
	return &self->base;
}
