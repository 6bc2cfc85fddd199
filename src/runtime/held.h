/*
 * held.h
 *	  Copying and comparing an argument of any type, for aggregates that hold on
 *	  to some of its values.
 */
#ifndef PPL_HELD_H
#define PPL_HELD_H

#include "fmgr.h"
#include "utils/sortsupport.h"
#include "utils/typcache.h"

typedef struct PplHeldType
{
	TypeCacheEntry *type;
	SortSupportData order; /* if "ordered" */
} PplHeldType;

/* Describe a call's argument, for as long as its fn_extra lasts. */
extern void ppl_held_type(PplHeldType *held, FunctionCallInfo fcinfo, int argument, bool ordered);

/* A copy in the current memory context. */
extern Datum ppl_held_copy(const PplHeldType *held, Datum value);

/* The same and its release, keeping count of the bytes in use. */
extern Datum ppl_hold(const PplHeldType *held, Datum value, Size *bytes);
extern void ppl_release(const PplHeldType *held, Datum value, Size *bytes);

extern Datum ppl_held_array(const PplHeldType *held, Datum *values, int count);

static inline int
ppl_held_compare(PplHeldType *held, Datum a, Datum b)
{
	return held->order.comparator(a, b, &held->order);
}

#endif
