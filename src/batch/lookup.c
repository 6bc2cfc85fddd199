/*
 * lookup.c
 *	  A hash join with a small table, done a batch at a time.
 *
 * The plan keeps its ordinary Hash Join.  If the inner side turns out to fit in
 * memory and to hold each key once, we read both of the join's children
 * ourselves, and each outer batch gains the inner columns.  Otherwise the join
 * runs as planned.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "utils/datum.h"
#include "utils/memutils.h"

#include "batch/batch.h"

struct PplLookup
{
	HashJoinState *join;
	PlanState *parent;
	PplInput *outer;
	PplInput *inner;
	int nouter;
	TupleDesc inner_desc;
	List *outer_keys;
	List *inner_keys;
	List *filters;
	List *targets;

	PplTable *table;  /* its payload is a row of the inner side */
	PplVector *found; /* the inner columns for the current batch */
	PplBatch joined;  /* outer columns, then inner ones */
	PplBatch output;
};

bool
ppl_lookup_can_replace(Plan *plan)
{
	HashJoin *join = (HashJoin *) plan;
	ListCell *lc;

	if (!IsA(plan, HashJoin) || plan->parallel_aware || join->join.joinqual ||
		(join->join.jointype != JOIN_LEFT && join->join.jointype != JOIN_INNER) ||
		list_length(join->hashclauses) > PPL_TABLE_MAX_KEYS ||
		contain_volatile_functions((Node *) list_make3(plan->targetlist, plan->qual, join->hashclauses)))
		return false;
	foreach(lc, join->hashclauses)
	{
		OpExpr *clause = lfirst_node(OpExpr, lc);

		if (!ppl_table_supports(clause->opno, exprType(linitial(clause->args))))
			return false;
	}
	return true;
}

/* Makes the inner side's Vars follow the outer side's. */
static Node *
join_vars(Node *node, void *context)
{
	Var *var = (Var *) expression_tree_mutator(node, join_vars, context);

	if (var && IsA(var, Var) && var->varno == INNER_VAR)
		var->varattno += ((PplLookup *) context)->nouter;
	return (Node *) var;
}

PplLookup *
ppl_lookup_begin(HashJoinState *join, PlanState *parent)
{
	HashJoin *plan = (HashJoin *) join->js.ps.plan;
	PplLookup *lookup = palloc0(sizeof(PplLookup));
	PplKey keys[PPL_TABLE_MAX_KEYS];
	int ninner;
	ListCell *lc;

	lookup->join = join;
	lookup->parent = parent;
	lookup->nouter = ExecGetResultType(outerPlanState(join))->natts;
	lookup->inner_desc = ExecGetResultType(innerPlanState(join));
	ninner = lookup->inner_desc->natts;
	foreach(lc, plan->hashclauses)
	{
		OpExpr *clause = lfirst_node(OpExpr, lc);

		keys[foreach_current_index(lc)] = (PplKey){exprType(lsecond(clause->args)), clause->opno, clause->inputcollid};
		lookup->outer_keys = lappend(lookup->outer_keys, ppl_batch_compile(linitial(clause->args), parent));
		lookup->inner_keys = lappend(lookup->inner_keys, ppl_batch_compile(lsecond(clause->args), parent));
	}
	lookup->filters = ppl_batch_compile_list((List *) join_vars((Node *) plan->join.plan.qual, lookup), parent);
	lookup->targets = ppl_batch_compile_list((List *) join_vars((Node *) plan->join.plan.targetlist, lookup), parent);
	lookup->table = ppl_table_create(keys, list_length(plan->hashclauses), NULL, ninner * sizeof(NullableDatum));

	lookup->inner = ppl_input_begin(outerPlanState(innerPlanState(join)), parent);
	lookup->outer = ppl_input_begin(outerPlanState(join), parent);
	lookup->found = palloc0(ninner * sizeof(PplVector));
	lookup->joined.columns = palloc((lookup->nouter + ninner) * sizeof(PplVector *));
	for (int i = 0; i < ninner; i++)
		lookup->joined.columns[lookup->nouter + i] = &lookup->found[i];
	lookup->output.columns = palloc(list_length(lookup->targets) * sizeof(PplVector *));
	return lookup;
}

/* Returns false on meeting a key for the second time. */
static bool
store_batch(PplLookup *lookup, PplBatch *batch)
{
	const PplVector *keys[PPL_TABLE_MAX_KEYS];
	char *payloads[PPL_BATCH_ROWS];
	int before = ppl_table_count(lookup->table);
	MemoryContext caller = MemoryContextSwitchTo(batch->memory);

	ppl_batch_eval_list(lookup->inner_keys, batch, &batch->rows, keys);
	for (int k = 0; k < list_length(lookup->inner_keys); k++)
		ppl_rows_without_nulls(&batch->rows, keys[k], &batch->rows);
	ppl_table_add(lookup->table, keys, &batch->rows, payloads);

	MemoryContextSwitchTo(ppl_table_memory(lookup->table));
	for (int i = 0; i < lookup->inner_desc->natts; i++)
	{
		Form_pg_attribute attribute = TupleDescAttr(lookup->inner_desc, i);
		const PplVector *column = batch->columns[i];

		foreach_row(row, &batch->rows)
		{
			NullableDatum *stored = (NullableDatum *) payloads[row] + i;

			stored->isnull = column->nulls[row];
			if (!stored->isnull)
				stored->value = datumCopy(column->values[row], attribute->attbyval, attribute->attlen);
		}
	}
	MemoryContextSwitchTo(caller);
	return ppl_table_count(lookup->table) == before + batch->rows.count;
}

/* Reads the inner side.  If this returns false, the join is as it was, and should be run instead. */
bool
ppl_lookup_build(PplLookup *lookup)
{
	PlanState *hash = innerPlanState(lookup->join);
	bool suitable = true;
	PplBatch *batch;

	if (hash->chgParam)
		ExecReScan(hash);
	while (suitable && (batch = ppl_input_next(lookup->inner)) != NULL)
		suitable = store_batch(lookup, batch) &&
				   MemoryContextMemAllocated(ppl_table_memory(lookup->table), true) <= get_hash_memory_limit();
	if (!suitable)
	{
		ppl_table_reset(lookup->table);
		ppl_input_rescan(lookup->inner);
	}
	else if (hash->instrument)
	{
		InstrStartNode(hash->instrument);
		InstrStopNode(hash->instrument, ppl_table_count(lookup->table));
	}
	return suitable;
}

/* Gives the batch's rows their inner columns, and drops those that the join does not return. */
static void
join_batch(PplLookup *lookup, PplBatch *batch)
{
	static const NullableDatum unmatched = {0, true};
	const PplVector *keys[PPL_TABLE_MAX_KEYS];
	char *payloads[PPL_BATCH_ROWS];
	PplRows *rows = &batch->rows;
	MemoryContext caller = MemoryContextSwitchTo(batch->memory);
	int kept = 0;
	ListCell *lc;

	ppl_batch_eval_list(lookup->outer_keys, batch, rows, keys);
	ppl_table_find(lookup->table, keys, rows, payloads);
	MemoryContextSwitchTo(caller);
	if (lookup->join->js.jointype == JOIN_INNER)
	{
		foreach_row(row, rows)
			keep_row_if(rows, kept, row, payloads[row] != NULL);
		rows->count = kept;
	}
	for (int i = 0; i < lookup->inner_desc->natts; i++)
	{
		PplVector *column = &lookup->found[i];

		foreach_row(row, rows)
		{
			const NullableDatum *stored = payloads[row] ? (NullableDatum *) payloads[row] + i : &unmatched;

			column->values[row] = stored->value;
			column->nulls[row] = stored->isnull;
		}
	}

	memcpy(lookup->joined.columns, batch->columns, lookup->nouter * sizeof(PplVector *));
	lookup->joined.memory = batch->memory;
	kept = rows->count;
	foreach(lc, lookup->filters)
		ppl_batch_filter(lfirst(lc), &lookup->joined, rows);
	InstrCountFiltered2(lookup->join, kept - rows->count);
}

PplBatch *
ppl_lookup_next(PplLookup *lookup)
{
	Instrumentation *instrument = lookup->join->js.ps.instrument;
	PplBatch *batch;

	if (instrument)
		InstrStartNode(instrument);
	do
	{
		if ((batch = ppl_input_next(lookup->outer)) != NULL)
			join_batch(lookup, batch);
	} while (batch && batch->rows.count == 0);
	if (batch)
	{
		ppl_batch_eval_list(lookup->targets, &lookup->joined, &batch->rows, lookup->output.columns);
		lookup->output.rows = batch->rows;
		lookup->output.memory = batch->memory;
	}
	if (instrument)
		InstrStopNode(instrument, batch ? batch->rows.count : 0);
	return batch ? &lookup->output : NULL;
}

void
ppl_lookup_rescan(PplLookup *lookup)
{
	ppl_table_reset(lookup->table);
	ppl_input_rescan(lookup->outer);
	ppl_input_rescan(lookup->inner);
}
