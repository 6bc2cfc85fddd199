/*
 * cutoff.h
 *	  A LIMIT pushed into an aggregation or a scan.
 */
#ifndef PPL_BATCH_CUTOFF_H
#define PPL_BATCH_CUTOFF_H

#include "batch/batch.h"

/* Only the rows with one of the first "count" values of a key, in some order, are wanted. */
typedef struct PplBound
{
	int count; /* 0 if there is no bound */
	int key;   /* which of an aggregation's keys, or of a scan's output columns */
	Oid order; /* a sort operator */
	Oid collation;
	bool nulls_first;
	bool presorted; /* the input arrives in this order */
} PplBound;

typedef struct PplCutoff PplCutoff;

extern List *ppl_bound_as_list(const PplBound *bound);
extern PplBound ppl_bound_from_list(const List *list);

extern PplCutoff *ppl_cutoff_create(const PplBound *bound, Oid type);
extern void ppl_cutoff_note(PplCutoff *cutoff, Datum value, bool isnull);
extern void ppl_cutoff_tighten(PplCutoff *cutoff);
extern bool ppl_cutoff_admits(PplCutoff *cutoff, Datum value, bool isnull);
extern void ppl_cutoff_filter(PplCutoff *cutoff, const PplVector *keys, PplRows *rows);
extern void ppl_cutoff_reset(PplCutoff *cutoff);

#endif
