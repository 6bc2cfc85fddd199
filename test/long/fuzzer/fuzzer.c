/*
 * fuzzer.c
 *	  libFuzzer inside a backend.  Only "make fuzz" builds this into the library.
 *
 * An input is cut in two at its first SEPARATOR, and the halves are $1 and $2 of
 * some statements.  Those may fail, but not with an internal error.
 */
#include "postgres.h"

#include <signal.h>
#include <unistd.h>

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "mb/pg_wchar.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/resowner.h"

#include "compat.h"

#define SEPARATOR '\001'

extern int LLVMFuzzerRunDriver(int *argc, char ***argv, int (*callback)(const uint8_t *data, size_t size));

static List *plans;
static MemoryContext input_context;

static void
run_plan(SPIPlanPtr plan, Datum *halves)
{
	ResourceOwner owner = CurrentResourceOwner;

	BeginInternalSubTransaction(NULL);
	PG_TRY();
	{
		SPI_execute_plan(plan, halves, NULL, true, 0);
		SPI_freetuptable(SPI_tuptable);
	}
	PG_CATCH();
	{
		ErrorData *error;

		MemoryContextSwitchTo(input_context);
		error = CopyErrorData();
		FlushErrorState();
		if (error->sqlerrcode == ERRCODE_INTERNAL_ERROR)
		{
			fprintf(stderr, "internal error: %s\n", error->message);
			abort();
		}
	}
	PG_END_TRY();
	RollbackAndReleaseCurrentSubTransaction();
	CurrentResourceOwner = owner;
}

static int
run_input(const uint8_t *data, size_t size)
{
	const char *start = (const char *) data;
	const char *cut = memchr(start, SEPARATOR, size);
	Datum halves[2];

	if (!pg_verifymbstr(start, (int) size, true))
		return 0;
	MemoryContextReset(input_context);
	MemoryContextSwitchTo(input_context);
	halves[0] = PointerGetDatum(cstring_to_text_with_len(start, (int) (cut ? cut - start : size)));
	halves[1] =
		PointerGetDatum(cut ? cstring_to_text_with_len(cut + 1, (int) (start + size - cut - 1)) : cstring_to_text(""));
	foreach_ptr(struct _SPI_plan, plan, plans)
		run_plan(plan, halves);
	return 0;
}

static char **
strings_of(ArrayType *array, int *count)
{
	Datum *items;
	char **strings;

	deconstruct_array(array, TEXTOID, -1, false, TYPALIGN_INT, &items, NULL, count);
	strings = palloc0((*count + 1) * sizeof(char *));
	for (int i = 0; i < *count; i++)
		strings[i] = TextDatumGetCString(items[i]);
	return strings;
}

/* ppl.fuzz(statements, libFuzzer's command line, log file) ends the backend when it is done. */
PG_FUNCTION_INFO_V1(ppl_fuzz);
Datum
ppl_fuzz(PG_FUNCTION_ARGS)
{
	int argc;
	char **argv = strings_of(PG_GETARG_ARRAYTYPE_P(1), &argc);
	int count;
	char **statements = strings_of(PG_GETARG_ARRAYTYPE_P(0), &count);

	if (freopen(text_to_cstring(PG_GETARG_TEXT_PP(2)), "w", stderr) == NULL)
		elog(ERROR, "could not open the log: %m");
	setvbuf(stderr, NULL, _IONBF, 0);
	input_context = AllocSetContextCreate(TopMemoryContext, "fuzzer input", ALLOCSET_DEFAULT_SIZES);
	SPI_connect();
	for (int i = 0; i < count; i++)
		plans =
			lappend(plans, SPI_prepare_cursor(statements[i], 2, (Oid[]){TEXTOID, TEXTOID}, CURSOR_OPT_GENERIC_PLAN));

	/* libFuzzer leaves alone a signal that has a handler, and needs this one to find hangs. */
	signal(SIGALRM, SIG_DFL);
	PG_RETURN_INT32(LLVMFuzzerRunDriver(&argc, &argv, run_input));
}
