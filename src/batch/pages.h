/*
 * pages.h
 *	  Reading a heap's tuples into the columns of a batch.
 */
#ifndef PPL_BATCH_PAGES_H
#define PPL_BATCH_PAGES_H

#include "access/relscan.h"

#include "batch/batch.h"

typedef struct PplPages PplPages;

extern PplPages *ppl_pages_create(TupleDesc desc, Bitmapset *wanted, PplBatch *batch);
extern bool ppl_pages_next(PplPages *pages, TableScanDesc scan);
extern void ppl_pages_deform(PplPages *pages, int natts);
extern void ppl_pages_reset(PplPages *pages);

#endif
