/*
 * kmeans.c
 *	  k-means: Lloyd's iterations from k-means++ seeds, on a uniform sample.
 *
 * One bad seeding can merge two clusters, so the best of several is kept.
 * Clusters are numbered in the order in which their first rows come.
 */
#include "postgres.h"

#include <math.h>

#include "common/pg_prng.h"
#include "miscadmin.h"

#include "ml/points.h"

#define MAX_CENTROIDS 10000
#define MAX_ITERATIONS 10000
#define SAMPLE_VALUES (1 << 17)
#define SEEDINGS 5

typedef double (*Distance)(const double *a, const double *b, int dimensions);

typedef struct Model
{
	PplPoints points;
	Distance distance;
	int k;
	double *centroids;
	int *labels; /* for each centroid, its number plus one, once a row has been given it */
	int labelled;
} Model;

typedef struct Sample
{
	double *values;
	int count;
	pg_prng_state random;
} Sample;

static double
squared_euclidean(const double *a, const double *b, int dimensions)
{
	double sum = 0;

	for (int i = 0; i < dimensions; i++)
		sum += (a[i] - b[i]) * (a[i] - b[i]);
	return sum;
}

static double
manhattan(const double *a, const double *b, int dimensions)
{
	double sum = 0;

	for (int i = 0; i < dimensions; i++)
		sum += fabs(a[i] - b[i]);
	return sum;
}

static double
cosine(const double *a, const double *b, int dimensions)
{
	double ab = 0;
	double aa = 0;
	double bb = 0;

	for (int i = 0; i < dimensions; i++)
	{
		ab += a[i] * b[i];
		aa += a[i] * a[i];
		bb += b[i] * b[i];
	}
	return aa > 0 && bb > 0 ? Max(0, 1 - ab / (sqrt(aa) * sqrt(bb))) : 1;
}

/* In the order of the choices of distance_type. */
static const Distance distances[] = {squared_euclidean, manhattan, cosine};

static inline double *
nth(const Model *model, double *points, int n)
{
	return points + (size_t) n * model->points.dimensions;
}

static inline size_t
bytes_of(const Model *model, int points)
{
	return sizeof(double) * points * model->points.dimensions;
}

static int
nearest(const Model *model, double *centroids, const double *point, double *least)
{
	int best = 0;

	CHECK_FOR_INTERRUPTS();
	*least = INFINITY;
	for (int c = 0; c < model->k; c++)
	{
		double distance = model->distance(point, nth(model, centroids, c), model->points.dimensions);

		if (distance < *least)
		{
			*least = distance;
			best = c;
		}
	}
	return best;
}

/* Reservoir sampling. */
static void
draw_sample(Model *model, Sample *sample)
{
	int64 rows = WinGetPartitionRowCount(model->points.window);
	uint64 capacity = 0;
	uint64 seen = 0;

	for (int64 row = 0; row < rows; row++)
	{
		const double *point = ppl_point_at(&model->points, row);
		uint64 slot;

		if (point == NULL)
			continue;
		if (seen == 0)
		{
			ppl_check_model_size((double) model->k * model->points.dimensions);
			capacity = Min(rows, Max(SAMPLE_VALUES / model->points.dimensions, model->k));
			sample->values = palloc(bytes_of(model, (int) capacity));
		}
		slot = seen < capacity ? seen : pg_prng_uint64_range(&sample->random, 0, seen);
		if (slot < capacity)
			memcpy(nth(model, sample->values, (int) slot), point, bytes_of(model, 1));
		seen++;
	}
	sample->count = (int) Min(seen, capacity);
}

/* Each next centroid is drawn with a chance that grows with its distance from those so far. */
static void
seed_centroids(const Model *model, Sample *sample, double *centroids, double *gaps)
{
	int chosen = (int) pg_prng_uint64_range(&sample->random, 0, sample->count - 1);

	for (int c = 0; c < model->k; c++)
	{
		double *centroid = memcpy(nth(model, centroids, c), nth(model, sample->values, chosen), bytes_of(model, 1));
		double total = 0;

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < sample->count; i++)
		{
			double gap = model->distance(nth(model, sample->values, i), centroid, model->points.dimensions);

			gaps[i] = c == 0 ? gap : Min(gaps[i], gap);
			total += gaps[i];
		}
		total *= pg_prng_double(&sample->random);
		for (chosen = 0; chosen < sample->count - 1 && total >= gaps[chosen]; chosen++)
			total -= gaps[chosen];
	}
}

/* Move each centroid to the mean of its points.  Returns their total distance before the move. */
static double
improve_centroids(const Model *model, const Sample *sample, double *centroids)
{
	double *sums = palloc0(bytes_of(model, model->k));
	int *sizes = palloc0(model->k * sizeof(int));
	double total = 0;

	for (int i = 0; i < sample->count; i++)
	{
		const double *point = nth(model, sample->values, i);
		double distance;
		int c = nearest(model, centroids, point, &distance);

		total += distance;
		sizes[c]++;
		for (int d = 0; d < model->points.dimensions; d++)
			nth(model, sums, c)[d] += point[d];
	}
	for (int c = 0; c < model->k; c++)
		for (int d = 0; d < model->points.dimensions && sizes[c] > 0; d++)
			nth(model, centroids, c)[d] = nth(model, sums, c)[d] / sizes[c];
	pfree(sums);
	pfree(sizes);
	return total;
}

static void
train(Model *model, int iterations)
{
	Sample sample = {0};
	double least = INFINITY;
	double *centroids;
	double *gaps;

	pg_prng_seed(&sample.random, PPL_ML_SEED);
	draw_sample(model, &sample);
	if (sample.count == 0)
		return;
	model->centroids = MemoryContextAllocZero(model->points.context, bytes_of(model, model->k));
	model->labels = MemoryContextAllocZero(model->points.context, model->k * sizeof(int));
	centroids = palloc(bytes_of(model, model->k));
	gaps = palloc(sample.count * sizeof(double));

	for (int seeding = 0; seeding < SEEDINGS; seeding++)
	{
		double total = INFINITY;
		double before = 0;

		seed_centroids(model, &sample, centroids, gaps);
		for (int i = 0; i < iterations && total != before; i++)
		{
			before = total;
			total = improve_centroids(model, &sample, centroids);
		}
		if (total < least)
		{
			least = total;
			memcpy(model->centroids, centroids, bytes_of(model, model->k));
		}
	}
}

/* ppl.kmeans(point, centroids, iterations, distance) */
PG_FUNCTION_INFO_V1(ppl_kmeans);
Datum
ppl_kmeans(PG_FUNCTION_ARGS)
{
	WindowObject window = PG_WINDOW_OBJECT();
	Model *model = WinGetPartitionLocalMemory(window, sizeof(Model));
	const double *point;
	double distance;
	int c;

	if (model->k == 0)
	{
		ppl_points_init(&model->points, fcinfo, model);
		model->k = ppl_count_argument(window, 1, "centroids", 1, MAX_CENTROIDS);
		model->distance = distances[ppl_count_argument(window, 3, "distance", 0, lengthof(distances) - 1)];
		train(model, ppl_count_argument(window, 2, "iterations", 1, MAX_ITERATIONS));
	}
	point = ppl_point_at(&model->points, WinGetCurrentPosition(window));
	if (point == NULL || model->centroids == NULL)
		PG_RETURN_NULL();
	c = nearest(model, model->centroids, point, &distance);
	if (model->labels[c] == 0)
		model->labels[c] = ++model->labelled;
	PG_RETURN_INT32(model->labels[c] - 1);
}
