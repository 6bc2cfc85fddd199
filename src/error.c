/*
 * error.c
 *	  Carets and spelling hints.
 *
 * The text being compiled is found on the error context stack, so nested
 * compilations and errors need no cleanup, and nobody has to pass it around.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "utils/varlena.h"

#include "error.h"

#define MAX_SPELLING_DISTANCE 3

/* Adds nothing to a report: its address is what marks the frame. */
static void
source_frame(void *text)
{
}

void
ppl_begin_source(ErrorContextCallback *frame, const char *text)
{
	frame->callback = source_frame;
	frame->arg = unconstify(char *, text);
	frame->previous = error_context_stack;
	error_context_stack = frame;
}

void
ppl_end_source(ErrorContextCallback *frame)
{
	error_context_stack = frame->previous;
}

int
ppl_errposition(int location)
{
	for (ErrorContextCallback *frame = error_context_stack; frame != NULL && location >= 0; frame = frame->previous)
		if (frame->callback == source_frame)
			return errposition(pg_mbstrlen_with_len(frame->arg, location) + 1);
	return 0;
}

static void
point_at(void *location)
{
	if (geterrcode() != ERRCODE_QUERY_CANCELED)
		ppl_errposition((intptr_t) location);
}

void
ppl_begin_pointing(ErrorContextCallback *frame, int location)
{
	*frame = (ErrorContextCallback){error_context_stack, point_at, (void *) (intptr_t) location};
	error_context_stack = frame;
}

void
ppl_end_pointing(ErrorContextCallback *frame)
{
	error_context_stack = frame->previous;
}

int
ppl_errsuggest(const char *name, List *candidates)
{
	int length = strlen(name);
	int best = Min(MAX_SPELLING_DISTANCE, (length + 1) / 2);
	const char *nearest = NULL;
	ListCell *cell;

	foreach(cell, candidates)
	{
		const char *candidate = lfirst(cell);
		int distance = varstr_levenshtein_less_equal(name, length, candidate, strlen(candidate), 1, 1, 1, best, true);

		if (pg_strcasecmp(name, candidate) == 0)
			distance = 0;
		if (distance < length && (distance < best || (distance == best && nearest == NULL)))
		{
			best = distance;
			nearest = candidate;
		}
	}
	return nearest ? errhint("Perhaps you meant \"%s\".", nearest) : 0;
}
