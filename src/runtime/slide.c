/*
 * slide.c
 *	  Running an aggregate over a sliding window.
 *
 * PostgreSQL reads the rows that enter and leave a frame through one pointer.
 * Once a frame outgrows work_mem, that means walking its length on disk twice
 * for every row.  Here the row that enters is the current one, and the pointer
 * follows only those that leave.
 */
#include "postgres.h"

#include "utils/memutils.h"
#include "windowapi.h"

#include "runtime/held.h"
#include "runtime/slide.h"

/* One for each partition.  The state holds the rows from "head" up to the current one. */
typedef struct Slide
{
	MemoryContext context; /* of the state */
	MemoryContext scratch;
	PplHeldType value;
	NullableDatum state;
	int64 head;
} Slide;

MemoryContext
ppl_state_context(FunctionCallInfo fcinfo)
{
	MemoryContext context;

	if (AggCheckCallContext(fcinfo, &context))
		return context;
	if (fcinfo->context == NULL || !IsA(fcinfo->context, AllocSetContext))
		elog(ERROR, "transition function called outside an aggregate");
	return (MemoryContext) fcinfo->context;
}

static NullableDatum
argument(WindowObject window, int n, int64 row)
{
	int64 offset = row - WinGetCurrentPosition(window);
	NullableDatum result;

	if (offset == 0)
		result.value = WinGetFuncArgCurrent(window, n, &result.isnull);
	else
		result.value = WinGetFuncArgInPartition(window, n, (int) Max(offset, PG_INT32_MIN), WINDOW_SEEK_CURRENT, false,
												&result.isnull, NULL);
	return result;
}

/* Call one of the aggregate's functions on the state, and on a row unless that is -1. */
static NullableDatum
call(FunctionCallInfo fcinfo, Slide *slide, PGFunction function, int64 row)
{
	LOCAL_FCINFO(inner, 3);
	NullableDatum result;

	InitFunctionCallInfoData(*inner, fcinfo->flinfo, row < 0 ? 1 : PG_NARGS() - 2, PG_GET_COLLATION(),
							 (Node *) slide->context, NULL);
	inner->args[0] = slide->state;
	if (inner->nargs > 1)
		inner->args[1] = argument(PG_WINDOW_OBJECT(), 1, row);
	if (inner->nargs > 2)
	{
		/* Fetching an argument frees the row that the last one came from. */
		if (!inner->args[1].isnull)
			inner->args[1].value = ppl_held_copy(&slide->value, inner->args[1].value);
		inner->args[2] = argument(PG_WINDOW_OBJECT(), 2, row);
	}
	result.value = function(inner);
	result.isnull = inner->isnull;
	return result;
}

static void
advance(FunctionCallInfo fcinfo, Slide *slide, PGFunction function, int64 row)
{
	MemoryContext caller = MemoryContextSwitchTo(slide->scratch);

	slide->state = call(fcinfo, slide, function, row);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(slide->scratch);
}

/* How many positions the row lies before the current one. */
static uint64
distance(WindowObject window, int64 row)
{
	int64 current = WinGetCurrentPosition(window);
	NullableDatum here = argument(window, 0, current);

	return here.isnull ? current - row
					   : (uint64) DatumGetInt64(here.value) - DatumGetInt64(argument(window, 0, row).value);
}

/* Take out the earlier rows that lie "reach" or more positions back. */
static void
move_head(FunctionCallInfo fcinfo, Slide *slide, PGFunction add, PGFunction remove, uint64 reach)
{
	int64 current = WinGetCurrentPosition(PG_WINDOW_OBJECT());

	for (; slide->head < current && distance(PG_WINDOW_OBJECT(), slide->head) >= reach; slide->head++)
		if (!slide->state.isnull)
			advance(fcinfo, slide, remove, slide->head);
	if (!slide->state.isnull)
		return;
	MemoryContextReset(slide->context);
	for (int64 row = slide->head; row < current; row++)
		advance(fcinfo, slide, add, row);
}

Datum
ppl_slide(FunctionCallInfo fcinfo, PGFunction add, PGFunction remove, PGFunction final)
{
	WindowObject window = PG_WINDOW_OBJECT();
	Slide *slide = WinGetPartitionLocalMemory(window, sizeof(Slide));
	int64 row = WinGetCurrentPosition(window);
	NullableDatum length = argument(window, PG_NARGS() - 2, row);
	NullableDatum current = argument(window, PG_NARGS() - 1, row);
	bool included = current.isnull || DatumGetBool(current.value);
	NullableDatum result;

	if (slide->context == NULL)
	{
		slide->context = AllocSetContextCreate(GetMemoryChunkContext(slide), "ppl window", ALLOCSET_DEFAULT_SIZES);
		slide->scratch = AllocSetContextCreate(GetMemoryChunkContext(slide), "ppl window row", ALLOCSET_SMALL_SIZES);
		slide->state.isnull = true;
		ppl_held_type(&slide->value, fcinfo, 1, false);
	}
	if (length.isnull)
		slide->head = row;
	else
		move_head(fcinfo, slide, add, remove, (uint64) DatumGetInt64(length.value) + !included);
	WinSetMarkPosition(window, slide->head);

	if (included)
		advance(fcinfo, slide, add, row);
	result = call(fcinfo, slide, final, -1);
	if (!included)
		advance(fcinfo, slide, add, row);
	fcinfo->isnull = result.isnull;
	return result.value;
}
