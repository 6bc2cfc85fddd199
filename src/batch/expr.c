/*
 * expr.c
 *	  Evaluating an expression for many rows at once.
 *
 * Each node fills a vector for the rows that it is given.  AND, OR, CASE and
 * COALESCE narrow those rows as they go, so an operand is evaluated for just the
 * rows for which PostgreSQL would evaluate it.  A function is called in a loop
 * unless kernels.c has something better, and any other kind of node is handed
 * to PostgreSQL's interpreter a row at a time.
 *
 * Calls happen in another order than usual, so the planner keeps volatile
 * functions away.
 */
#include "postgres.h"

#include "access/transam.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_proc_d.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "pgstat.h"
#include "utils/acl.h"
#include "utils/array.h"
#include "utils/datum.h"
#include "utils/expandeddatum.h"
#include "utils/lsyscache.h"

#include "batch/expr.h"

/* An expression left to PostgreSQL's interpreter. */
typedef struct Interpreted
{
	ExprState *state;
	ExprContext *context;
	List *vars;        /* what each column of the context's scan tuple stands for */
	bool same_for_all; /* it gives every row the same value */
} Interpreted;

/* The constants of an IN list. */
typedef struct ValueSet
{
	PplTable *table;
	bool has_null;
} ValueSet;

static PplBatchExpr *compile(Expr *source, PlanState *parent);

static inline const PplVector *
eval(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows)
{
	check_stack_depth();
	return expr->eval(expr, batch, rows);
}

static inline void
set_result(PplVector *result, int row, Datum value, bool isnull)
{
	result->values[row] = value;
	result->nulls[row] = isnull;
}

static const PplVector *
eval_var(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows)
{
	return batch->columns[((Var *) expr->source)->varattno - 1];
}

static const PplVector *
eval_const(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows)
{
	return expr->result;
}

static const PplVector *
eval_interpreted(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows)
{
	Interpreted *interpreted = expr->state;
	TupleTableSlot *slot = interpreted->context->ecxt_scantuple;
	Datum value = 0;
	bool isnull = true;

	foreach_row(row, rows)
	{
		if (!interpreted->same_for_all || row == rows->at[0])
		{
			ListCell *lc;

			CHECK_FOR_INTERRUPTS();
			ExecClearTuple(slot);
			foreach(lc, interpreted->vars)
			{
				const PplVector *column = batch->columns[lfirst_node(Var, lc)->varattno - 1];

				slot->tts_values[foreach_current_index(lc)] = column->values[row];
				slot->tts_isnull[foreach_current_index(lc)] = column->nulls[row];
			}
			ExecStoreVirtualTuple(slot);
			value = ExecEvalExprSwitchContext(interpreted->state, interpreted->context, &isnull);
			if (!isnull)
				value = datumCopy(value, expr->byval, expr->length);
			ResetExprContext(interpreted->context);
		}
		set_result(expr->result, row, value, isnull);
	}
	return expr->result;
}

/* Calls the function itself for one row. */
void
ppl_call_row(PplBatchExpr *expr, const PplVector **args, int row)
{
	FunctionCallInfo call = expr->call;
	Datum value;

	for (int i = 0; i < call->nargs; i++)
		call->args[i] = (NullableDatum){args[i]->values[row], args[i]->nulls[row]};
	call->isnull = false;
	value = FunctionCallInvoke(call);

	/* An extension's function might use the same buffer for its next result. */
	if (!expr->byval && !call->isnull)
		value = call->flinfo->fn_oid >= FirstGenbkiObjectId ? datumCopy(value, false, expr->length)
															: MakeExpandedObjectReadOnly(value, false, expr->length);
	set_result(expr->result, row, value, call->isnull);
}

static void
call_each(PplBatchExpr *expr, const PplVector **args, const PplRows *rows)
{
	foreach_row(row, rows)
	{
		CHECK_FOR_INTERRUPTS();
		ppl_call_row(expr, args, row);
	}
}

static const PplVector *
eval_call(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows)
{
	const PplVector *args[FUNC_MAX_ARGS];
	const PplRows *called = rows;
	PplVector *result = expr->result;
	PplRows present;
	ListCell *lc;

	foreach(lc, expr->args)
	{
		PplBatchExpr *arg = lfirst(lc);
		const PplVector *values = args[foreach_current_index(lc)] = eval(arg, batch, rows);
		int kept = 0;

		if (!expr->call->flinfo->fn_strict || (arg->eval == eval_const && !values->nulls[0]))
			continue;
		foreach_row(row, called)
		{
			result->nulls[row] = values->nulls[row];
			keep_row_if(&present, kept, row, !values->nulls[row]);
		}
		present.count = kept;
		called = &present;
	}
	expr->kernel(expr, args, called);
	return result;
}

/* A row leaves as soon as an operand decides it: true for OR, false for AND. */
static const PplVector *
eval_and_or(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows)
{
	bool decisive = is_orclause(expr->source);
	PplVector *result = expr->result;
	PplRows open = *rows;
	ListCell *lc;

	foreach_row(row, rows)
		result->nulls[row] = false;
	foreach(lc, expr->args)
	{
		const PplVector *operand = eval(lfirst(lc), batch, &open);
		int kept = 0;

		foreach_row(row, &open)
		{
			bool decided = !operand->nulls[row] & (DatumGetBool(operand->values[row]) == decisive);

			set_result(result, row, BoolGetDatum(decided == decisive),
					   (!decided) & (result->nulls[row] | operand->nulls[row]));
			keep_row_if(&open, kept, row, !decided);
		}
		open.count = kept;
	}
	return result;
}

static const PplVector *
eval_not(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows)
{
	const PplVector *operand = eval(linitial(expr->args), batch, rows);

	foreach_row(row, rows)
		set_result(expr->result, row, BoolGetDatum(!DatumGetBool(operand->values[row])), operand->nulls[row]);
	return expr->result;
}

static const PplVector *
eval_null_test(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows)
{
	const PplVector *operand = eval(linitial(expr->args), batch, rows);
	bool wanted = ((NullTest *) expr->source)->nulltesttype == IS_NULL;
	PplVector *result = expr->result;

	foreach_row(row, rows)
		result->values[row] = BoolGetDatum(operand->nulls[row] == wanted);
	return result;
}

/* The arguments are WHEN, THEN, WHEN, THEN, ..., ELSE. */
static const PplVector *
eval_case(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows)
{
	int last = list_length(expr->args) - 1;
	PplRows open = *rows;

	for (int arm = 0; arm <= last && open.count > 0; arm += 2)
	{
		PplRows taken = open;
		const PplVector *value;

		if (arm < last)
		{
			const PplVector *condition = eval(list_nth(expr->args, arm), batch, &open);
			int kept = 0;

			taken.count = 0;
			foreach_row(row, &open)
			{
				bool holds = !condition->nulls[row] & DatumGetBool(condition->values[row]);

				keep_row_if(&taken, taken.count, row, holds);
				keep_row_if(&open, kept, row, !holds);
			}
			open.count = kept;
		}
		value = eval(list_nth(expr->args, Min(arm + 1, last)), batch, &taken);
		foreach_row(row, &taken)
			set_result(expr->result, row, value->values[row], value->nulls[row]);
	}
	return expr->result;
}

static const PplVector *
eval_coalesce(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows)
{
	PplRows open = *rows;
	ListCell *lc;

	foreach(lc, expr->args)
	{
		const PplVector *value = eval(lfirst(lc), batch, &open);
		int kept = 0;

		foreach_row(row, &open)
		{
			set_result(expr->result, row, value->values[row], value->nulls[row]);
			keep_row_if(&open, kept, row, value->nulls[row]);
		}
		open.count = kept;
	}
	return expr->result;
}

/* x = ANY (constants), or its negation x <> ALL (constants) */
static const PplVector *
eval_in(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows)
{
	const PplVector *sought = eval(linitial(expr->args), batch, rows);
	bool any = ((ScalarArrayOpExpr *) expr->source)->useOr;
	ValueSet *set = expr->state;
	char *found[PPL_BATCH_ROWS];

	ppl_table_find(set->table, &sought, rows, found);
	foreach_row(row, rows)
		set_result(expr->result, row, BoolGetDatum((found[row] != NULL) == any),
				   sought->nulls[row] | (set->has_null & !found[row]));
	return expr->result;
}

static PplBatchExpr *
make_expr(Expr *source, PplEvaluator evaluator, List *args, PlanState *parent)
{
	PplBatchExpr *expr = palloc0(sizeof(PplBatchExpr));

	expr->eval = evaluator;
	expr->source = source;
	foreach_ptr(Expr, arg, args)
	{
		expr->args = lappend(expr->args, compile(arg, parent));
		expr->costly |= ((PplBatchExpr *) llast(expr->args))->costly;
	}
	if (evaluator != eval_var)
	{
		expr->result = palloc0(sizeof(PplVector));
		get_typlenbyval(exprType((Node *) source), &expr->length, &expr->byval);
	}
	return expr;
}

static PplBatchExpr *
compile_const(Const *constant)
{
	PplBatchExpr *expr = make_expr(&constant->xpr, eval_const, NIL, NULL);

	for (int row = 0; row < PPL_BATCH_ROWS; row++)
		set_result(expr->result, row, constant->constvalue, constant->constisnull);
	return expr;
}

/* Points the Vars at a tuple that holds just them. */
static Node *
renumber_vars(Node *node, void *context)
{
	List **vars = context;
	Var *var;

	if (!node || !IsA(node, Var))
		return expression_tree_mutator(node, renumber_vars, context);
	*vars = lappend(*vars, node);
	var = (Var *) copyObject(node);
	var->varno = INDEX_VAR;
	var->varattno = list_length(*vars);
	return (Node *) var;
}

static PplBatchExpr *
compile_interpreted(Expr *source, PlanState *parent)
{
	PplBatchExpr *expr = make_expr(source, eval_interpreted, NIL, parent);
	Interpreted *interpreted = expr->state = palloc0(sizeof(Interpreted));

	interpreted->state = ExecInitExpr((Expr *) renumber_vars((Node *) source, &interpreted->vars), parent);
	interpreted->context = CreateExprContext(parent->state);
	interpreted->context->ecxt_scantuple =
		ExecInitExtraTupleSlot(parent->state, ExecTypeFromExprList(interpreted->vars), &TTSOpsVirtual);
	interpreted->same_for_all = interpreted->vars == NIL && !contain_subplans((Node *) source);
	expr->costly = interpreted->vars != NIL;
	return expr;
}

void
ppl_check_execute(Oid function, Oid role, ObjectType kind)
{
	AclResult verdict = object_aclcheck(ProcedureRelationId, function, role, ACL_EXECUTE);

	if (verdict != ACLCHECK_OK)
		aclcheck_error(verdict, kind, get_func_name(function));
	InvokeFunctionExecuteHook(function);
}

static PplBatchExpr *
compile_call(Expr *source, Oid function, List *args, PlanState *parent)
{
	FmgrInfo *info = palloc(sizeof(FmgrInfo));
	PplBatchExpr *expr;

	ppl_check_execute(function, GetUserId(), OBJECT_FUNCTION);
	fmgr_info(function, info);
	fmgr_info_set_expr((Node *) source, info);
	if (pgstat_track_functions > info->fn_stats)
		return compile_interpreted(source, parent);

	expr = make_expr(source, eval_call, args, parent);
	expr->call = palloc0(SizeForFunctionCallInfo(list_length(args)));
	InitFunctionCallInfoData(*expr->call, info, list_length(args), exprInputCollation((Node *) source), NULL, NULL);
	expr->kernel = call_each;
	ppl_choose_kernel(expr, args);

	/* What is cheap is arithmetic: PostgreSQL's own functions of fixed-size values. */
	if (expr->kernel == call_each)
	{
		expr->costly |= function >= FirstGenbkiObjectId || !expr->byval;
		foreach_ptr(Node, arg, args)
			expr->costly |= !get_typbyval(exprType(arg));
	}
	return expr;
}

static PplBatchExpr *
compile_case(CaseExpr *source, PlanState *parent)
{
	List *args = NIL;
	ListCell *lc;

	foreach(lc, source->args)
		args = lappend(lappend(args, lfirst_node(CaseWhen, lc)->expr), lfirst_node(CaseWhen, lc)->result);
	return make_expr(&source->xpr, eval_case, lappend(args, source->defresult), parent);
}

static PplBatchExpr *
compile_in(ScalarArrayOpExpr *source, PlanState *parent)
{
	Const *list = lsecond(source->args);
	PplKey key = {.equality = source->useOr ? source->opno : get_negator(source->opno),
				  .collation = source->inputcollid};
	PplBatchExpr *expr;
	ValueSet *set;
	ArrayType *array;
	ArrayIterator elements;
	Datum value;
	bool isnull;

	if (!IsA(list, Const) || list->constisnull || !OidIsValid(key.equality) ||
		!ppl_table_supports(key.equality, exprType(linitial(source->args))))
		return compile_interpreted(&source->xpr, parent);
	array = DatumGetArrayTypeP(list->constvalue);
	if (ARR_NDIM(array) == 0)
		return compile_interpreted(&source->xpr, parent);

	ppl_check_execute(source->opfuncid, GetUserId(), OBJECT_FUNCTION);
	expr = make_expr(&source->xpr, eval_in, list_make1(linitial(source->args)), parent);
	set = expr->state = palloc0(sizeof(ValueSet));
	key.type = ARR_ELEMTYPE(array);
	set->table = ppl_table_create(&key, 1, NULL, 0);
	for (elements = array_create_iterator(array, 0, NULL); array_iterate(elements, &value, &isnull);)
	{
		CHECK_FOR_INTERRUPTS();
		if (isnull)
			set->has_null = true;
		else
			ppl_table_add_value(set->table, value);
	}
	return expr;
}

static PplBatchExpr *
compile(Expr *source, PlanState *parent)
{
	check_stack_depth();
	if (IsA(source, TargetEntry))
		return compile(((TargetEntry *) source)->expr, parent);
	if (IsA(source, RelabelType))
		return compile(((RelabelType *) source)->arg, parent);
	if (IsA(source, Var))
		return make_expr(source, eval_var, NIL, parent);
	if (IsA(source, Const))
		return compile_const((Const *) source);
	if (!contain_var_clause((Node *) source))
		return compile_interpreted(source, parent);

	if (IsA(source, FuncExpr))
		return compile_call(source, ((FuncExpr *) source)->funcid, ((FuncExpr *) source)->args, parent);
	if (IsA(source, OpExpr))
		return compile_call(source, ((OpExpr *) source)->opfuncid, ((OpExpr *) source)->args, parent);
	if (IsA(source, BoolExpr))
		return make_expr(source, is_notclause(source) ? eval_not : eval_and_or, ((BoolExpr *) source)->args, parent);
	if (IsA(source, NullTest) && !((NullTest *) source)->argisrow)
		return make_expr(source, eval_null_test, list_make1(((NullTest *) source)->arg), parent);
	if (IsA(source, CaseExpr) && !((CaseExpr *) source)->arg)
		return compile_case((CaseExpr *) source, parent);
	if (IsA(source, CoalesceExpr))
		return make_expr(source, eval_coalesce, ((CoalesceExpr *) source)->args, parent);
	if (IsA(source, ScalarArrayOpExpr))
		return compile_in((ScalarArrayOpExpr *) source, parent);
	return compile_interpreted(source, parent);
}

/* "parent" must be a custom scan, whose scan tuples are virtual. */
PplBatchExpr *
ppl_batch_compile(Expr *expr, PlanState *parent)
{
	return ppl_memoize(compile(expr, parent), parent->state);
}

List *
ppl_batch_compile_list(List *exprs, PlanState *parent)
{
	List *compiled = NIL;
	ListCell *lc;

	foreach(lc, exprs)
		compiled = lappend(compiled, ppl_batch_compile(lfirst(lc), parent));
	return compiled;
}

/* The result lasts until the expression is next evaluated or the batch is recycled. */
const PplVector *
ppl_batch_eval(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows)
{
	MemoryContext caller = MemoryContextSwitchTo(batch->memory);
	const PplVector *result = eval(expr, batch, rows);

	MemoryContextSwitchTo(caller);
	return result;
}

void
ppl_batch_eval_list(List *exprs, PplBatch *batch, const PplRows *rows, const PplVector **results)
{
	ListCell *lc;

	foreach(lc, exprs)
		results[foreach_current_index(lc)] = ppl_batch_eval(lfirst(lc), batch, rows);
}

/* Keeps the rows for which the condition is true. */
void
ppl_batch_filter(PplBatchExpr *condition, PplBatch *batch, PplRows *rows)
{
	const PplVector *verdict = ppl_batch_eval(condition, batch, rows);
	int kept = 0;

	foreach_row(row, rows)
		keep_row_if(rows, kept, row, !verdict->nulls[row] & DatumGetBool(verdict->values[row]));
	rows->count = kept;
}
