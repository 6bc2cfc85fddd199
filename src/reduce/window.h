/*
 * window.h
 *	  The BatchWindow node and its strategies.
 */
#ifndef PPL_REDUCE_WINDOW_H
#define PPL_REDUCE_WINDOW_H

#include "access/parallel.h"
#include "utils/datum.h"

#include "reduce/reduce.h"

typedef enum PplWindowStrategy
{
	PPL_WINDOW_NUMBERED, /* row_number(), by key or not, over the input as it comes */
	PPL_WINDOW_RANKED,   /* the first rows of each partition, which the child has picked */
	PPL_WINDOW_TOTALED   /* aggregates of whole partitions */
} PplWindowStrategy;

/* What the planner tells the executor. */
typedef struct PplWindowSpec
{
	PplWindowStrategy strategy;
	PplAggregateSpec *grouping; /* the input's columns; if totaled, also keys and aggregates */
	List *kept;                 /* the numbers of the input's columns that matter, from 0 */
	int depth;                  /* how many nodes of PostgreSQL's own plan lie above the input, to fall back on */
	int limit;                  /* if not 0, no more rows than this are wanted */
} PplWindowSpec;

typedef struct PplWindowState PplWindowState;

/* A strategy fills the kept columns and the functions' columns of state->batch. */
typedef struct PplWindowMethods
{
	const char *name;
	Size size; /* of its state, which starts with a PplWindowState */
	void (*begin)(PplWindowState *state);
	bool (*prepare)(PplWindowState *state); /* before the first batch; false to fall back */
	bool (*next)(PplWindowState *state);    /* false at the end */
	void (*reset)(PplWindowState *state);   /* on a rescan and at the end */
} PplWindowMethods;

struct PplWindowState
{
	CustomScanState css;
	const PplWindowMethods *methods;
	PplWindowSpec spec;
	PplInput *input;
	TupleDesc desc; /* of the scan tuple */
	int nfunctions;
	PplBatch *batch;      /* its columns are the scan tuple's */
	PplVector *kept;      /* room for those columns */
	PplVector *functions; /* and for these */
	void *shared;         /* among parallel processes, or NULL */

	/* window.c's own */
	enum
	{
		PPL_WINDOW_FRESH,
		PPL_WINDOW_RUNNING,
		PPL_WINDOW_FALLEN_BACK
	} phase;
	PlanState *fallback;
	List *filters;
	int returned; /* rows of the batch */
	int64 produced;
};

/* As ppl_save_datum(), but a value that is stored out of line stays there. */
static inline void
ppl_save_column(StringInfo record, Datum value, bool byval, int length)
{
	if (length == -1 && VARATT_IS_EXTERNAL_ONDISK(DatumGetPointer(value)))
		length = VARSIZE_EXTERNAL(DatumGetPointer(value));
	ppl_save_datum(record, value, byval, length);
}

/* window.c */
extern void ppl_window_find_partitions(PplWindowState *state, PplTable *table, PplBatch *input, char **payloads);
extern Plan *ppl_window_plan(const PplWindowSpec *spec, List *functions, List *tlist, List *conditions, List *children);

/* ranking.c */
extern const PplWindowMethods ppl_ranked_window;

extern Aggref *ppl_ranking_aggregate(List *columns, List *order, int count, int room);
extern bool ppl_is_ranking(const Aggref *aggregate);
extern PplAccumulator *ppl_ranking_accumulator(const Aggref *aggregate, ExprContext *states);

/* totals.c */
extern const PplWindowMethods ppl_totaled_window;

extern Size ppl_totals_estimate_shared(CustomScanState *node, ParallelContext *context);
extern void ppl_totals_initialize_shared(CustomScanState *node, ParallelContext *context, void *memory);
extern void ppl_totals_reinitialize_shared(CustomScanState *node, ParallelContext *context, void *memory);
extern void ppl_totals_join_shared(CustomScanState *node, shm_toc *toc, void *memory);

#endif
