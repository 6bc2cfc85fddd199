/*
 * anomaly.c
 *	  Anomaly scores from a Random Cut Forest, for a batch or a time series.
 */
#include "postgres.h"

#include <math.h>

#include "utils/geo_decls.h"

#include "ml/forest.h"
#include "ml/points.h"

#define MAX_TREES 1000
#define MAX_SAMPLE_SIZE 10000
#define MAX_SHINGLE_SIZE 1000

/* No score up to this is an anomaly, however steady the scores have been. */
#define LEAST_THRESHOLD 1.0

/* Both functions start with the arguments point, trees, sample_size and output_after. */
typedef struct Detector
{
	PplPoints points;
	PplForest *forest; /* made at the first point */
	int trees;
	int sample_size;
	int output_after;
	int64 learnt;
} Detector;

typedef struct Series
{
	Detector detector;
	int shingle_size;
	double decay;
	double deviations; /* above the mean score, at which an anomaly starts */
	double *actual;    /* the latest points, oldest first */
	double *corrected; /* the same, with each anomaly replaced by what was expected */
	int64 seen;
	double weight; /* of the scores so far, and their weighted sums */
	double sum;
	double sum_of_squares;
} Series;

static void
start_detector(Detector *detector, FunctionCallInfo fcinfo)
{
	WindowObject window = PG_WINDOW_OBJECT();

	ppl_points_init(&detector->points, fcinfo, detector);
	detector->trees = ppl_count_argument(window, 1, "number_of_trees", 1, MAX_TREES);
	detector->sample_size = ppl_count_argument(window, 2, "sample_size", 1, MAX_SAMPLE_SIZE);
	detector->output_after = ppl_count_argument(window, 3, "output_after", 1, PG_INT32_MAX);
}

static void
plant_forest(Detector *detector, int shingle_size, double decay)
{
	MemoryContext caller = MemoryContextSwitchTo(detector->points.context);

	ppl_check_model_size((double) shingle_size * detector->points.dimensions);
	detector->forest =
		ppl_forest_create(detector->trees, detector->sample_size, shingle_size * detector->points.dimensions, decay);
	MemoryContextSwitchTo(caller);
}

static double
score_of(const Detector *detector, const double *point)
{
	return detector->learnt < detector->output_after ? 0 : ppl_forest_score(detector->forest, point);
}

/* ppl.rcf_score(point, trees, sample_size, output_after, training_data_size) */
PG_FUNCTION_INFO_V1(ppl_rcf_score);
Datum
ppl_rcf_score(PG_FUNCTION_ARGS)
{
	WindowObject window = PG_WINDOW_OBJECT();
	Detector *detector = WinGetPartitionLocalMemory(window, sizeof(Detector));
	const double *point;

	if (detector->trees == 0)
	{
		int training_size = ppl_count_argument(window, 4, "training_data_size", 1, PG_INT32_MAX);
		int64 rows = WinGetPartitionRowCount(window);

		start_detector(detector, fcinfo);
		for (int64 row = 0; row < rows && detector->learnt < training_size; row++)
		{
			if ((point = ppl_point_at(&detector->points, row)) == NULL)
				continue;
			if (detector->learnt++ == 0)
				plant_forest(detector, 1, 0);
			ppl_forest_learn(detector->forest, point);
		}
	}
	point = ppl_point_at(&detector->points, WinGetCurrentPosition(window));
	if (point == NULL)
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(score_of(detector, point));
}

/* How many standard deviations above its mean a normal variable is with this chance, by bisection. */
static double
deviations_for(double chance)
{
	double low = 0;
	double high = 40;

	for (int i = 0; i < 40; i++)
		*(erfc((low + high) / 2 / M_SQRT2) / 2 > chance ? &low : &high) = (low + high) / 2;
	return low;
}

static double *
slide(const Series *series, double *shingle, const double *point)
{
	size_t width = series->detector.points.dimensions;
	size_t older = (series->shingle_size - 1) * width;

	memmove(shingle, shingle + width, older * sizeof(double));
	return memcpy(shingle + older, point, width * sizeof(double));
}

/* 0 for a usual score, and up to 1 the further it is past the threshold.  Learns from the score. */
static double
grade_of(Series *series, double score)
{
	double mean = series->weight > 0 ? series->sum / series->weight : score;
	double variance = series->weight > 0 ? series->sum_of_squares / series->weight - mean * mean : 0;
	double threshold = Max(LEAST_THRESHOLD, mean + series->deviations * sqrt(Max(variance, 0)));
	bool settled = series->weight >= Min(series->detector.output_after, 0.5 / series->decay);

	series->weight = series->weight * (1 - series->decay) + 1;
	series->sum = series->sum * (1 - series->decay) + score;
	series->sum_of_squares = series->sum_of_squares * (1 - series->decay) + score * score;
	return settled && score > threshold ? Min(1, (score - threshold) / threshold) : 0;
}

/* Score the shingle that ends with the point, and then learn it. */
static Point
advance_series(Series *series, const double *point)
{
	Detector *detector = &series->detector;
	int width = detector->points.dimensions;
	int older = (series->shingle_size - 1) * width;
	double *newest;
	Point result = {0, 0};

	if (series->seen++ == 0)
	{
		plant_forest(detector, series->shingle_size, series->decay);
		series->actual = MemoryContextAllocZero(detector->points.context, sizeof(double) * 2 * (older + width));
		series->corrected = series->actual + older + width;
	}
	slide(series, series->actual, point);
	newest = slide(series, series->corrected, point);
	if (series->seen < series->shingle_size)
		return result;

	result.x = score_of(detector, series->corrected);
	result.y = result.x > 0 ? grade_of(series, result.x) : 0;
	/* Left in, one anomaly would be reported again by every shingle that holds it. */
	if (result.y > 0)
		memcpy(newest, ppl_forest_nearest(detector->forest, series->corrected, older) + older, width * sizeof(double));
	ppl_forest_learn(detector->forest, series->actual);
	detector->learnt++;
	return result;
}

/* ppl.rcf_series(point, trees, sample_size, output_after, shingle_size, time_decay, anomaly_rate): (score, grade) */
PG_FUNCTION_INFO_V1(ppl_rcf_series);
Datum
ppl_rcf_series(PG_FUNCTION_ARGS)
{
	WindowObject window = PG_WINDOW_OBJECT();
	Series *series = WinGetPartitionLocalMemory(window, sizeof(Series));
	int64 row = WinGetCurrentPosition(window);
	const double *point;
	Point *result;

	if (series->shingle_size == 0)
	{
		start_detector(&series->detector, fcinfo);
		series->shingle_size = ppl_count_argument(window, 4, "shingle_size", 1, MAX_SHINGLE_SIZE);
		series->decay = ppl_fraction_argument(window, 5, "time_decay");
		series->deviations = deviations_for(ppl_fraction_argument(window, 6, "anomaly_rate"));
	}
	WinSetMarkPosition(window, row);
	point = ppl_point_at(&series->detector.points, row);
	if (point == NULL)
		PG_RETURN_NULL();
	result = palloc(sizeof(Point));
	*result = advance_series(series, point);
	PG_RETURN_POINT_P(result);
}
