/*
 * pick.c
 *	  Aggregates that pick values from their rows: first, last, take, arg_min and
 *	  arg_max.  Rows with a null argument are passed over.
 *
 * The state is a queue of the values that are the answer or may become it when
 * earlier rows leave a sliding window.  A new value drives out those before it
 * that it beats, so the answer is at the head, and each row costs constant time
 * on average.  The queue is cut short at work_mem, or at the answer itself until
 * the window is seen to slide.  When a queue that was cut runs out, it asks
 * to be fed the window again.
 */
#include "postgres.h"

#include "lib/ilist.h"
#include "miscadmin.h"

#include "runtime/held.h"
#include "runtime/slide.h"

typedef enum Rule
{
	PICK_FIRST,
	PICK_LAST,
	PICK_LEAST, /* by a key; of equals, the first */
	PICK_GREATEST,
} Rule;

/* What all groups of one call share. */
typedef struct Picker
{
	PplHeldType value;
	PplHeldType key;
	bool keyed;
	bool slides;
} Picker;

typedef struct Candidate
{
	dlist_node link;
	int64 row;
	Datum value;
	Datum key;
} Candidate;

typedef struct Queue
{
	Picker *picker;
	dlist_head candidates;
	int64 length;
	int64 wanted;
	int64 entered; /* rows, including those passed over */
	int64 left;
	int64 present; /* rows in the window that were not passed over */
	Size bytes;
	bool cut; /* there are candidates after its tail */
} Queue;

static Queue *
new_queue(FunctionCallInfo fcinfo, Rule rule, int64 wanted)
{
	Queue *queue = MemoryContextAllocZero(ppl_state_context(fcinfo), sizeof(Queue));
	Picker *picker = fcinfo->flinfo->fn_extra;

	if (picker == NULL)
	{
		picker = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(Picker));
		picker->keyed = rule == PICK_LEAST || rule == PICK_GREATEST;
		ppl_held_type(&picker->value, fcinfo, 1, false);
		if (picker->keyed)
			ppl_held_type(&picker->key, fcinfo, 2, true);
		fcinfo->flinfo->fn_extra = picker;
	}
	queue->picker = picker;
	queue->wanted = Max(wanted, 0);
	dlist_init(&queue->candidates);
	return queue;
}

static bool
passed_over(FunctionCallInfo fcinfo)
{
	return PG_ARGISNULL(1) || (PG_NARGS() > 2 && PG_ARGISNULL(2));
}

static void
append(Queue *queue, FunctionCallInfo fcinfo)
{
	MemoryContext caller = MemoryContextSwitchTo(ppl_state_context(fcinfo));
	Candidate *candidate = palloc(sizeof(Candidate));

	candidate->row = queue->entered;
	candidate->value = ppl_hold(&queue->picker->value, PG_GETARG_DATUM(1), &queue->bytes);
	if (queue->picker->keyed)
		candidate->key = ppl_hold(&queue->picker->key, PG_GETARG_DATUM(2), &queue->bytes);
	dlist_push_tail(&queue->candidates, &candidate->link);
	queue->length++;
	queue->bytes += sizeof(Candidate);
	MemoryContextSwitchTo(caller);
}

static void
discard(Queue *queue, Candidate *candidate)
{
	ppl_release(&queue->picker->value, candidate->value, &queue->bytes);
	if (queue->picker->keyed)
		ppl_release(&queue->picker->key, candidate->key, &queue->bytes);
	dlist_delete(&candidate->link);
	pfree(candidate);
	queue->length--;
	queue->bytes -= sizeof(Candidate);
}

static bool
beats(Queue *queue, FunctionCallInfo fcinfo, Rule rule, const Candidate *earlier)
{
	int order;

	if (!queue->picker->keyed)
		return rule == PICK_LAST;
	order = ppl_held_compare(&queue->picker->key, PG_GETARG_DATUM(2), earlier->key);
	return rule == PICK_LEAST ? order < 0 : order > 0;
}

static Datum
enter(FunctionCallInfo fcinfo, Rule rule, int64 wanted)
{
	Queue *queue = PG_ARGISNULL(0) ? NULL : (Queue *) PG_GETARG_POINTER(0);

	queue = queue ? queue : new_queue(fcinfo, rule, wanted);
	queue->entered++;
	if (passed_over(fcinfo))
		PG_RETURN_POINTER(queue);
	queue->present++;
	while (queue->length > 0)
	{
		Candidate *tail = dlist_tail_element(Candidate, link, &queue->candidates);

		if (!beats(queue, fcinfo, rule, tail))
			break;
		/* Whatever was cut off did not beat the tail, so it is beaten too. */
		discard(queue, tail);
		queue->cut = false;
	}
	if (queue->length >= queue->wanted && (!queue->picker->slides || queue->bytes >= work_mem * (Size) 1024))
		queue->cut = true;
	if (!queue->cut)
		append(queue, fcinfo);
	PG_RETURN_POINTER(queue);
}

PG_FUNCTION_INFO_V1(ppl_first_add);
Datum
ppl_first_add(PG_FUNCTION_ARGS)
{
	return enter(fcinfo, PICK_FIRST, 1);
}

PG_FUNCTION_INFO_V1(ppl_last_add);
Datum
ppl_last_add(PG_FUNCTION_ARGS)
{
	return enter(fcinfo, PICK_LAST, 1);
}

PG_FUNCTION_INFO_V1(ppl_take_add);
Datum
ppl_take_add(PG_FUNCTION_ARGS)
{
	return enter(fcinfo, PICK_FIRST, PG_ARGISNULL(2) ? 0 : PG_GETARG_INT32(2));
}

PG_FUNCTION_INFO_V1(ppl_arg_min_add);
Datum
ppl_arg_min_add(PG_FUNCTION_ARGS)
{
	return enter(fcinfo, PICK_LEAST, 1);
}

PG_FUNCTION_INFO_V1(ppl_arg_max_add);
Datum
ppl_arg_max_add(PG_FUNCTION_ARGS)
{
	return enter(fcinfo, PICK_GREATEST, 1);
}

/* The oldest row leaves the window.  A null result asks for a fresh start. */
static Datum
pick_remove(PG_FUNCTION_ARGS)
{
	Queue *queue = (Queue *) PG_GETARG_POINTER(0);
	Candidate *head = queue->length > 0 ? dlist_head_element(Candidate, link, &queue->candidates) : NULL;

	queue->picker->slides = true;
	queue->left++;
	queue->present -= !passed_over(fcinfo);
	if (head != NULL && head->row == queue->left)
		discard(queue, head);
	if (queue->cut && queue->length < queue->wanted)
		PG_RETURN_NULL();
	PG_RETURN_POINTER(queue);
}

PG_FUNCTION_INFO_V1(ppl_pick_final);
Datum
ppl_pick_final(PG_FUNCTION_ARGS)
{
	Queue *queue = PG_ARGISNULL(0) ? NULL : (Queue *) PG_GETARG_POINTER(0);

	if (queue == NULL || queue->length == 0)
		PG_RETURN_NULL();
	return ppl_held_copy(&queue->picker->value, (dlist_head_element(Candidate, link, &queue->candidates))->value);
}

PG_FUNCTION_INFO_V1(ppl_take_final);
Datum
ppl_take_final(PG_FUNCTION_ARGS)
{
	Queue *queue = PG_ARGISNULL(0) ? NULL : (Queue *) PG_GETARG_POINTER(0);
	Datum *values;
	dlist_iter iter;
	int count = 0;

	if (queue == NULL || queue->present == 0)
		PG_RETURN_NULL();
	values = MemoryContextAllocHuge(CurrentMemoryContext, Min(queue->length, queue->wanted) * sizeof(Datum));
	dlist_foreach(iter, &queue->candidates)
	{
		if (count == queue->wanted)
			break;
		values[count++] = dlist_container(Candidate, link, iter.cur)->value;
	}
	return ppl_held_array(&queue->picker->value, values, count);
}

PPL_SLIDING_FUNCTION(ppl_moving_first, ppl_first_add, pick_remove, ppl_pick_final);
PPL_SLIDING_FUNCTION(ppl_moving_last, ppl_last_add, pick_remove, ppl_pick_final);
PPL_SLIDING_FUNCTION(ppl_moving_arg_min, ppl_arg_min_add, pick_remove, ppl_pick_final);
PPL_SLIDING_FUNCTION(ppl_moving_arg_max, ppl_arg_max_add, pick_remove, ppl_pick_final);
PPL_SLIDING_FUNCTION(ppl_moving_take, ppl_take_add, pick_remove, ppl_take_final);
