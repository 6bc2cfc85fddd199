/*
 * points.h
 *	  Reading the points of a window partition.
 *
 * The algorithms are window functions whose first argument is a point, as an
 * array of doubles.  PostgreSQL keeps the partition within work_mem, and they
 * keep only a sample of it.  Seeds are fixed, so a run repeats.
 */
#ifndef PPL_POINTS_H
#define PPL_POINTS_H

#include "fmgr.h"
#include "windowapi.h"

/* The most numbers that a model may hold. */
#define PPL_MAX_MODEL_VALUES (1 << 20)
#define PPL_ML_SEED 0x70706C

typedef struct PplPoints
{
	WindowObject window;
	MemoryContext context; /* lasts as long as the partition */
	MemoryContext scratch;
	int dimensions; /* 0 until a point has been read */
} PplPoints;

/* "state" is the function's partition-local memory. */
extern void ppl_points_init(PplPoints *points, FunctionCallInfo fcinfo, void *state);

/* The point in a row, valid until the next call; NULL if any part of it is null or not finite. */
extern const double *ppl_point_at(PplPoints *points, int64 row);

/* An argument that is the same in every row. */
extern int ppl_count_argument(WindowObject window, int n, const char *name, int least, int most);
extern double ppl_fraction_argument(WindowObject window, int n, const char *name);

extern void ppl_check_model_size(double values);

#endif
