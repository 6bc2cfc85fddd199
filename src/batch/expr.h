/*
 * expr.h
 *	  The inside of a batch expression, shared by expr.c, kernels.c and memo.c.
 */
#ifndef PPL_BATCH_EXPR_H
#define PPL_BATCH_EXPR_H

#include "batch/batch.h"

typedef const PplVector *(*PplEvaluator)(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows);

/* Computes expr->result for rows in which no argument is null. */
typedef void (*PplKernel)(PplBatchExpr *expr, const PplVector **args, const PplRows *rows);

struct PplBatchExpr
{
	PplEvaluator eval;
	Expr *source;
	List *args; /* of PplBatchExpr */
	PplVector *result;
	int16 length; /* of the result's type */
	bool byval;
	bool costly; /* it or a part of it takes longer than a lookup in a hash table */

	/* function calls */
	PplKernel kernel;
	FunctionCallInfo call;

	void *state; /* the evaluator's or the kernel's own */
};

extern void ppl_call_row(PplBatchExpr *expr, const PplVector **args, int row);
extern PplBatchExpr *ppl_memoize(PplBatchExpr *expr, EState *estate);
extern void ppl_choose_kernel(PplBatchExpr *expr, List *args);

#endif
