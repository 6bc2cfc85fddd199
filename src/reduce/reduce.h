/*
 * reduce.h
 *	  What the planner and the batch nodes see of this directory.
 *
 * README shows how the parts fit.
 */
#ifndef PPL_REDUCE_H
#define PPL_REDUCE_H

#include "nodes/pathnodes.h"

#include "batch/aggregate.h"

/* bag.c: what the bags of one plan node share */
typedef struct PplStore PplStore;

extern PplStore *ppl_store_create(ExprContext *states, ExprContext *scratch, bool partial, int nstates);
extern bool ppl_store_is_crowded(const PplStore *store);
extern void ppl_store_emptied(PplStore *store);

/* accumulators.c: aggregates that PostgreSQL cannot compute in parts */
extern bool ppl_is_reducible(const Aggref *aggregate);
extern PplAccumulator *ppl_reduce_accumulator(const Aggref *aggregate, PplStore *store);
extern bool ppl_same_state(const Aggref *a, const Aggref *b);

/* window.c */
extern const CustomScanMethods ppl_window_methods;

/* window.c: reading a BatchWindow's batches as they are */
typedef struct PplRelay PplRelay;

extern PplRelay *ppl_relay_begin(PlanState *child, PlanState *parent);
extern bool ppl_relay_prepare(PplRelay *relay);
extern PplBatch *ppl_relay_next(PplRelay *relay);

/* window_path.c */
extern bool ppl_is_window_path(const Path *path);
extern Path *ppl_replaced_window(const Path *path);
extern void ppl_add_window_paths(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output, void *extra);

#endif
