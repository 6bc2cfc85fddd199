/*
 * forest.c
 *	  A Random Cut Forest.
 *
 * Each tree keeps a weighted reservoir sample.  Inserting into and deleting from
 * a random cut tree gives the same distribution as building it afresh, so a tree
 * is simply rebuilt once enough of its sample has changed.
 */
#include "postgres.h"

#include <math.h>

#include "common/pg_prng.h"
#include "miscadmin.h"

#include "ml/forest.h"
#include "ml/points.h"

/* A tree is rebuilt when one part in this many of its sample is new. */
#define STALE_FRACTION 32

typedef struct TreeNode
{
	int dimension; /* of the cut; -1 in a leaf */
	int right;     /* the left child follows its parent */
	int mass;
	double cut;
} TreeNode;

typedef struct Tree
{
	double *sample;
	double *weights; /* the points with the smallest are kept */
	int count;
	int heaviest;
	int changes; /* since it was built */
	TreeNode *nodes;
	double *boxes; /* for each node, the least and then the greatest of each dimension */
	int node_count;
} Tree;

struct PplForest
{
	Tree *trees;
	int tree_count;
	int sample_size;
	int dimensions;
	double decay;
	int64 learnt;
	const double **members; /* room for building a tree */
	pg_prng_state random;
};

PplForest *
ppl_forest_create(int trees, int sample_size, int dimensions, double decay)
{
	PplForest *forest = palloc(sizeof(PplForest));
	size_t nodes = 2 * (size_t) sample_size;

	ppl_check_model_size((double) trees * sample_size * dimensions);
	*forest = (PplForest){palloc0(trees * sizeof(Tree)), trees, sample_size, dimensions, decay};
	forest->members = palloc(sample_size * sizeof(double *));
	pg_prng_seed(&forest->random, PPL_ML_SEED);
	for (Tree *tree = forest->trees; tree < forest->trees + trees; tree++)
	{
		tree->sample = palloc(sizeof(double) * sample_size * dimensions);
		tree->weights = palloc(sizeof(double) * sample_size);
		tree->nodes = palloc(sizeof(TreeNode) * nodes);
		tree->boxes = palloc(sizeof(double) * nodes * 2 * dimensions);
	}
	return forest;
}

void
ppl_forest_learn(PplForest *forest, const double *point)
{
	forest->learnt++;
	for (Tree *tree = forest->trees; tree < forest->trees + forest->tree_count; tree++)
	{
		double weight = log(-log1p(-pg_prng_double(&forest->random))) - forest->decay * (double) forest->learnt;
		int slot = tree->count;

		if (tree->count < forest->sample_size)
			tree->count++;
		else if (weight < tree->weights[tree->heaviest])
			slot = tree->heaviest;
		else
			continue;
		memcpy(tree->sample + (size_t) slot * forest->dimensions, point, sizeof(double) * forest->dimensions);
		tree->weights[slot] = weight;
		tree->changes++;
		for (int i = 0; i < tree->count && tree->count == forest->sample_size; i++)
			if (tree->weights[i] > tree->weights[tree->heaviest])
				tree->heaviest = i;
	}
}

static inline double *
box_of(const PplForest *forest, const Tree *tree, int node)
{
	return tree->boxes + (size_t) node * 2 * forest->dimensions;
}

/* Cut the members' bounding box at a place uniform over the sum of its sides, and go on with each part. */
static void
build_node(PplForest *forest, Tree *tree, const double **members, int count)
{
	double *low = box_of(forest, tree, tree->node_count);
	double *high = low + forest->dimensions;
	TreeNode *node = &tree->nodes[tree->node_count++];
	double place = 0;
	int left = 0;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	*node = (TreeNode){-1, 0, count};
	for (int d = 0; d < forest->dimensions; d++)
	{
		low[d] = high[d] = members[0][d];
		for (int i = 1; i < count; i++)
		{
			low[d] = Min(low[d], members[i][d]);
			high[d] = Max(high[d], members[i][d]);
		}
		place += high[d] - low[d];
	}

	place *= pg_prng_double(&forest->random);
	for (int d = 0; d < forest->dimensions && place >= 0; d++)
	{
		if (high[d] > low[d])
		{
			node->dimension = d;
			node->cut = Min(low[d] + place, nextafter(high[d], low[d]));
		}
		place -= high[d] - low[d];
	}
	if (node->dimension < 0)
		return;

	for (int i = 0; i < count; i++)
		if (members[i][node->dimension] <= node->cut)
		{
			const double *member = members[i];

			members[i] = members[left];
			members[left++] = member;
		}
	build_node(forest, tree, members, left);
	node->right = tree->node_count;
	build_node(forest, tree, members + left, count - left);
}

static void
rebuild(PplForest *forest, Tree *tree)
{
	for (int i = 0; i < tree->count; i++)
		forest->members[i] = tree->sample + (size_t) i * forest->dimensions;
	tree->node_count = 0;
	tree->changes = 0;
	build_node(forest, tree, forest->members, tree->count);
}

/* The chance that a random cut of the node's box, grown to hold the point, would part the two. */
static double
chance_of_separation(const PplForest *forest, const double *low, const double *point)
{
	const double *high = low + forest->dimensions;
	double inside = 0;
	double outside = 0;

	for (int d = 0; d < forest->dimensions; d++)
	{
		inside += high[d] - low[d];
		outside += Max(low[d] - point[d], 0) + Max(point[d] - high[d], 0);
	}
	return outside > 0 ? outside / (inside + outside) : 0;
}

/* The expected inverse of the depth that the point would have, scaled by the depth of a balanced tree. */
static double
score_in_tree(const PplForest *forest, const Tree *tree, const double *point)
{
	double mass = tree->nodes[0].mass;
	double reached = 1;
	double score = 0;

	for (int n = 0, depth = 0;; depth++)
	{
		const TreeNode *node = &tree->nodes[n];
		double parted = chance_of_separation(forest, box_of(forest, tree, n), point);

		score += reached * parted / (depth + 1);
		reached *= 1 - parted;
		/* What is left is the chance of equalling a leaf, which is the more usual the more points it holds. */
		if (node->dimension < 0)
			return (score + reached * (1 - node->mass / (2 * mass)) / (depth + log2(node->mass + 1))) * log2(mass + 1);
		n = point[node->dimension] <= node->cut ? n + 1 : node->right;
	}
}

double
ppl_forest_score(PplForest *forest, const double *point)
{
	double sum = 0;

	for (Tree *tree = forest->trees; tree < forest->trees + forest->tree_count && tree->count > 0; tree++)
	{
		if (tree->changes > tree->count / STALE_FRACTION)
			rebuild(forest, tree);
		sum += score_in_tree(forest, tree, point);
	}
	return sum / forest->tree_count;
}

const double *
ppl_forest_nearest(const PplForest *forest, const double *point, int known)
{
	const Tree *tree = forest->trees;
	const double *best = tree->sample;
	double least = INFINITY;

	for (int i = 0; i < tree->count; i++)
	{
		const double *member = tree->sample + (size_t) i * forest->dimensions;
		double distance = 0;

		for (int d = 0; d < known; d++)
			distance += fabs(member[d] - point[d]);
		if (distance < least)
		{
			least = distance;
			best = member;
		}
	}
	return best;
}
