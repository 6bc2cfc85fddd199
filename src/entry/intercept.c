/*
 * intercept.c
 *	  The two private behaviours of PostgreSQL that ppl() rests on.
 *
 * First, while the parser runs a literal's input function, the innermost error
 * callback is its own and points at its state.  Should that stop holding, no
 * parser is found and every call is refused.
 *
 * Second, the parser takes a function's columns from the type cache, and a
 * cache reset leaves alone the entries whose typtype is not composite.  Should
 * that stop holding, settling finds that the columns differ and fails.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/typcache.h"

#include "entry/entry.h"

static TypeCacheEntry *borrower;

/* The parser's state and the literal's location, if the parser is our direct caller. */
ParseCallbackState *
ppl_calling_parser(void)
{
	ErrorContextCallback *top = error_context_stack;
	ParseCallbackState sample;
	ParseCallbackState *parser;

	/* The parser's error callback is private, so learn its address by setting one. */
	setup_parser_errposition_callback(&sample, NULL, -1);
	cancel_parser_errposition_callback(&sample);
	if (top == NULL || top->callback != sample.errcallback.callback)
		return NULL;

	/* A domain's constraint can run beneath that callback too, but in the executor's memory. */
	parser = top->arg;
	if (parser->pstate == NULL || GetMemoryChunkContext(parser->pstate) != CurrentMemoryContext)
		return NULL;
	return parser;
}

static void
replace_descriptor(TypeCacheEntry *entry, TupleDesc descriptor)
{
	if (entry->tupDesc != NULL && --entry->tupDesc->tdrefcount == 0)
		FreeTupleDesc(entry->tupDesc);
	entry->tupDesc = descriptor;
	entry->tupDesc_identifier = 0;
}

/* The parser needs the loan once, just after the input function returns. */
void
ppl_lend_shape(Oid type, Query *query)
{
	TupleDesc shape = ExecCleanTypeFromTL(query->targetList);
	TypeCacheEntry *entry;
	MemoryContext caller;

	/* The lock keeps out invalidations aimed at this type. */
	LockRelationOid(get_typ_typrelid(type), AccessShareLock);
	entry = lookup_type_cache(type, 0);
	caller = MemoryContextSwitchTo(CacheMemoryContext);
	shape = CreateTupleDescCopy(shape);
	MemoryContextSwitchTo(caller);
	shape->tdtypeid = type;
	shape->tdrefcount = 1;

	borrower = entry;
	replace_descriptor(entry, shape);
	entry->typtype = TYPTYPE_PSEUDO;
}

/* The type cache reloads the declared descriptor when it next needs it. */
void
ppl_recall_shape(void)
{
	if (borrower == NULL)
		return;
	replace_descriptor(borrower, NULL);
	borrower->typtype = TYPTYPE_COMPOSITE;
	borrower = NULL;
}
