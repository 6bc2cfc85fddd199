/*
 * forest.h
 *	  A Random Cut Forest (Guha, Mishra, Roy and Schrijvers, 2016).
 */
#ifndef PPL_FOREST_H
#define PPL_FOREST_H

typedef struct PplForest PplForest;

/* Allocated in the current memory context.  With a decay above 0, newer points are likelier to be kept. */
extern PplForest *ppl_forest_create(int trees, int sample_size, int dimensions, double decay);
extern void ppl_forest_learn(PplForest *forest, const double *point);

/* About 1 or less for a usual point, and more the easier it is to cut off from the sample. */
extern double ppl_forest_score(PplForest *forest, const double *point);

/* The sampled point that is nearest in the first "known" dimensions.  The forest must have learnt one. */
extern const double *ppl_forest_nearest(const PplForest *forest, const double *point, int known);

#endif
