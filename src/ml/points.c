/*
 * points.c
 *	  Reading the points of a window partition.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "utils/array.h"
#include "utils/memutils.h"

#include "ml/points.h"

/* Beyond this, squared distances could overflow. */
#define MAX_COORDINATE 1e150

void
ppl_points_init(PplPoints *points, FunctionCallInfo fcinfo, void *state)
{
	points->window = PG_WINDOW_OBJECT();
	points->context = GetMemoryChunkContext(state);
	points->scratch = AllocSetContextCreate(points->context, "ppl point", ALLOCSET_SMALL_SIZES);
}

const double *
ppl_point_at(PplPoints *points, int64 row)
{
	MemoryContext caller = MemoryContextSwitchTo(points->scratch);
	const double *point;
	ArrayType *array;
	Datum value;
	bool isnull;
	int length;

	CHECK_FOR_INTERRUPTS();
	if (row > PG_INT32_MAX)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED), errmsg("a model takes at most %d rows", PG_INT32_MAX));
	MemoryContextReset(points->scratch);
	value = WinGetFuncArgInPartition(points->window, 0, (int) row, WINDOW_SEEK_HEAD, false, &isnull, NULL);
	array = isnull ? NULL : DatumGetArrayTypeP(value);
	MemoryContextSwitchTo(caller);
	if (array == NULL || array_contains_nulls(array))
		return NULL;

	length = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
	if (length == 0 || (points->dimensions != 0 && length != points->dimensions))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("all points must have the same number of coordinates, at least one"));
	point = (const double *) ARR_DATA_PTR(array);
	for (int i = 0; i < length; i++)
		if (!(fabs(point[i]) <= MAX_COORDINATE))
			return NULL;
	points->dimensions = length;
	return point;
}

int
ppl_count_argument(WindowObject window, int n, const char *name, int least, int most)
{
	bool isnull;
	int value = DatumGetInt32(WinGetFuncArgCurrent(window, n, &isnull));

	if (isnull || value < least || value > most)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s must be from %d to %d", name, least, most));
	return value;
}

double
ppl_fraction_argument(WindowObject window, int n, const char *name)
{
	bool isnull;
	Datum value = WinGetFuncArgCurrent(window, n, &isnull);

	if (isnull || !(DatumGetFloat8(value) >= 0 && DatumGetFloat8(value) <= 1))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s must be from 0 to 1", name));
	return DatumGetFloat8(value);
}

void
ppl_check_model_size(double values)
{
	if (values > PPL_MAX_MODEL_VALUES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the model would hold %.0f numbers, but the limit is %d", values, PPL_MAX_MODEL_VALUES),
				errhint("Use fewer fields, or smaller options."));
}
