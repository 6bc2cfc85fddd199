/*
 * memo.c
 *	  Remembering a costly expression's results.
 *
 * Most columns of a log repeat a few values, so an expression over one column
 * is evaluated once for each of them.  Values count as the same only if their
 * bytes are.  A memo that seldom helps turns itself off, and all of a query's
 * memos together stay within work_mem.
 */
#include "postgres.h"

#include "catalog/pg_operator_d.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/datum.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "batch/expr.h"

#define TRIAL_ROWS 4096    /* the least to judge a memo by */
#define LARGEST_MEMO 32768 /* values; more would not stay in the cache */

typedef struct Memo
{
	Var *column;
	MemoryContext shared; /* the parent of all the query's memos */
	PplTable *table;      /* made on first use; its payload is a Answer */
	int64 rows;           /* since it was empty */
	bool full;
} Memo;

typedef struct Answer
{
	Datum value;
	bool isnull;
	bool claimed; /* a row has been chosen to compute it */
} Answer;

static const PplVector *
eval_without_memo(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows)
{
	return ppl_batch_eval(linitial(expr->args), batch, rows);
}

/* These operators make the table compare the Datums themselves, or the bytes that they point to. */
static void
make_table(Memo *memo)
{
	MemoryContext caller = MemoryContextSwitchTo(memo->shared);
	PplKey key = {memo->column->vartype, get_typbyval(memo->column->vartype) ? Int4EqualOperator : ByteaEqualOperator};

	memo->table = ppl_table_create(&key, 1, NULL, sizeof(Answer));
	MemoryContextSwitchTo(caller);
}

static void
empty(Memo *memo)
{
	if (memo->table)
		ppl_table_reset(memo->table);
	memo->rows = 0;
	memo->full = false;
}

/* A memo must hit one time in eight while it fills, and one time in two by when it is full. */
static bool
is_useful(const Memo *memo)
{
	int64 hits = memo->rows - ppl_table_count(memo->table);

	return memo->full ? hits >= memo->rows / 2 : memo->rows < TRIAL_ROWS || hits >= memo->rows / 8;
}

static void
compute(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows, char **results)
{
	Memo *memo = expr->state;
	const PplVector *values = eval_without_memo(expr, batch, rows);
	MemoryContext caller = MemoryContextSwitchTo(ppl_table_memory(memo->table));

	foreach_row(row, rows)
	{
		Answer *result = (Answer *) results[row];

		result->isnull = values->nulls[row];
		if (!result->isnull)
			result->value = datumCopy(values->values[row], expr->byval, expr->length);
	}
	MemoryContextSwitchTo(caller);
	memo->full = ppl_table_count(memo->table) > LARGEST_MEMO ||
				 MemoryContextMemAllocated(memo->shared, true) > (Size) work_mem * 1024;
}

static const PplVector *
eval_with_memo(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows)
{
	Memo *memo = expr->state;
	char *results[PPL_BATCH_ROWS];
	PplRows missing;

	if (!memo->table)
		make_table(memo);
	if (!is_useful(memo))
	{
		empty(memo);
		expr->eval = eval_without_memo;
		return eval_without_memo(expr, batch, rows);
	}
	if (memo->full)
		empty(memo);

	memo->rows += rows->count;
	ppl_table_add(memo->table, &batch->columns[memo->column->varattno - 1], rows, results);
	missing.count = 0;
	foreach_row(row, rows)
	{
		keep_row_if(&missing, missing.count, row, !((Answer *) results[row])->claimed);
		((Answer *) results[row])->claimed = true;
	}
	if (missing.count > 0)
		compute(expr, batch, &missing, results);
	foreach_row(row, rows)
	{
		expr->result->values[row] = ((Answer *) results[row])->value;
		expr->result->nulls[row] = ((Answer *) results[row])->isnull;
	}
	return expr->result;
}

/* Stops at anything but one column that could change the result during the query. */
static bool
has_other_inputs(Node *node, void *context)
{
	Var **column = context;

	if (!node)
		return false;
	if (IsA(node, Var))
	{
		if (!*column)
			*column = (Var *) node;
		return ((Var *) node)->varattno != (*column)->varattno;
	}
	return IsA(node, SubPlan) || (IsA(node, Param) && ((Param *) node)->paramkind != PARAM_EXTERN) ||
		   expression_tree_walker(node, has_other_inputs, context);
}

static MemoryContext
shared_memory(EState *estate)
{
	static const char name[] = "ppl memos";

	for (MemoryContext child = estate->es_query_cxt->firstchild; child; child = child->nextchild)
	{
		if (child->name == name)
			return child;
	}
	return AllocSetContextCreateInternal(estate->es_query_cxt, name, ALLOCSET_SMALL_SIZES);
}

/* Gives a memo to each largest part of the expression that is costly and reads one column. */
PplBatchExpr *
ppl_memoize(PplBatchExpr *expr, EState *estate)
{
	Var *column = NULL;
	PplBatchExpr *wrapper;
	Memo *memo;
	ListCell *lc;

	check_stack_depth();
	if (!expr->costly)
		return expr;
	if (has_other_inputs((Node *) expr->source, &column) || !column ||
		!(get_typbyval(column->vartype) || get_typlen(column->vartype) == -1))
	{
		foreach(lc, expr->args)
			lfirst(lc) = ppl_memoize(lfirst(lc), estate);
		return expr;
	}
	memo = palloc0(sizeof(Memo));
	*memo = (Memo){column, shared_memory(estate)};
	wrapper = palloc(sizeof(PplBatchExpr));
	*wrapper = (PplBatchExpr){eval_with_memo, expr->source, list_make1(expr), palloc0(sizeof(PplVector)),
							  expr->length,   expr->byval,  .state = memo};
	return wrapper;
}

/* Empties the expressions' memos, to leave their memory to others. */
void
ppl_batch_forget(List *exprs)
{
	check_stack_depth();
	foreach_ptr(PplBatchExpr, expr, exprs)
	{
		if (expr->eval == eval_with_memo)
			empty(expr->state);
		ppl_batch_forget(expr->args);
	}
}
