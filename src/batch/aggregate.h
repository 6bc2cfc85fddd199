/*
 * aggregate.h
 *	  The BatchAggregate node and its parts.
 */
#ifndef PPL_BATCH_AGGREGATE_H
#define PPL_BATCH_AGGREGATE_H

#include "lib/stringinfo.h"
#include "nodes/extensible.h"

#include "batch/batch.h"
#include "batch/cutoff.h"

/* aggregate_plan.c: what the planner tells the executor */

typedef enum PplStrategy
{
	PPL_AGG_HASHED,  /* rows in, finished groups out */
	PPL_AGG_SORTED,  /* the same from input sorted by the keys, a few groups at a time */
	PPL_AGG_PARTIAL, /* rows in, parcels of saved groups out */
	PPL_AGG_FINAL    /* parcels in, finished groups out */
} PplStrategy;

/*
 * Aggregates that are computed together.  Usually that is one.  In a pivot it is
 * all those that differ only in the constant of FILTER (WHERE name = constant):
 * a row's name is looked up once, and updates one of them.
 */
typedef struct PplSeries
{
	List *aggregates; /* of Aggref */
	List *args;
	Expr *filter; /* or NULL; in a pivot, the name */
	List *values; /* a pivot's Const for each aggregate, else NIL */
	Oid equality; /* of name and value */
	Oid collation;
} PplSeries;

typedef struct PplAggregateSpec
{
	PplStrategy strategy;
	bool grouped; /* if not, there is one group even with no rows */
	int nkeys;
	PplKey keys[PPL_TABLE_MAX_KEYS];
	int key_columns[PPL_TABLE_MAX_KEYS]; /* of the input, from 0 */
	List *inputs;                        /* the expressions that are the input's columns */
	List *series;                        /* of PplSeries */
	PplBound bound;
	Size spare; /* zeroed bytes at the start of each group's payload, for the node's own use */
} PplAggregateSpec;

extern Expr *ppl_aggregate_parcel(const PplAggregateSpec *spec);
extern Plan *ppl_aggregate_plan(const PplAggregateSpec *spec, List *tlist, List *having, Plan *child);
extern PplAggregateSpec *ppl_aggregate_spec(const CustomScan *plan);

/* aggregate.c */
extern const CustomScanMethods ppl_aggregate_methods;

/* states.c and transition.c: one aggregate function */

typedef struct PplAccumulator PplAccumulator;

/* A state starts with an int64 that is zero until a row has counted. */
struct PplAccumulator
{
	Size size;
	const void *initial;
	bool strict; /* rows with a null argument are left out */

	/* The state for a row is at bases[row] + offset. */
	void (*update)(PplAccumulator *self, char **bases, Size offset, const PplVector **args, const PplRows *rows);
	void (*save)(PplAccumulator *self, void *state, StringInfo record);
	const char *(*merge)(PplAccumulator *self, void *state, const char *saved); /* returns the end of it */
	Datum (*result)(PplAccumulator *self, void *state, bool *isnull);
};

extern PplAccumulator *ppl_builtin_accumulator(const Aggref *aggregate);
extern PplAccumulator *ppl_transition_accumulator(Aggref *aggregate, ExprContext *states, ExprContext *scratch);

/* groups.c: the groups in memory */

#define PPL_PARCEL_SIZE (16 * 1024) /* or just over */

typedef struct PplGroups PplGroups;

extern PplGroups *ppl_groups_create(const PplAggregateSpec *spec, PlanState *parent);
extern PplTable *ppl_groups_table(const PplGroups *groups);
extern Size ppl_groups_width(const PplGroups *groups);
extern Size ppl_groups_memory(const PplGroups *groups);
extern bool ppl_groups_are_crowded(const PplGroups *groups);
extern void ppl_groups_update(PplGroups *groups, PplBatch *batch, const PplRows *rows, char **payloads);
extern void ppl_groups_save(PplGroups *groups, char *payload, StringInfo parcel);
extern void ppl_groups_merge(PplGroups *groups, StringInfo parcel, int limit);
extern void ppl_groups_finish(PplGroups *groups, char *payload, TupleTableSlot *slot);
extern void ppl_groups_reset(PplGroups *groups);
extern void ppl_groups_restart_states(PplGroups *groups);
extern void ppl_groups_rescan(PplGroups *groups);
extern void ppl_save_datum(StringInfo record, Datum value, bool byval, int length);
extern Datum ppl_load_datum(const char **saved, bool byval, int length);

/* spill.c: the groups on disk */

#define PPL_SPILL_BITS 5
#define PPL_SPILL_PARTITIONS (1 << PPL_SPILL_BITS)

typedef struct PplSpill PplSpill;

extern PplSpill *ppl_spill_create(void);
extern bool ppl_spill_is_possible(const PplSpill *spill);
extern bool ppl_spill_has_begun(const PplSpill *spill);
extern void ppl_spill_write(PplSpill *spill, uint32 hash, StringInfo record);
extern bool ppl_spill_next_partition(PplSpill *spill);
extern bool ppl_spill_read(PplSpill *spill, StringInfo parcel);
extern int64 ppl_spill_size(const PplSpill *spill);
extern void ppl_spill_reset(PplSpill *spill);

#endif
