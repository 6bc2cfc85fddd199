/*
 * probe.c
 *	  Columns that depend on the data.
 *
 * A statement's columns are fixed when it is analysed, so the part of the
 * pipeline that decides them is run then, as a query of its own.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "executor/executor.h"
#include "parser/analyze.h"
#include "rewrite/rewriteHandler.h"
#include "tcop/tcopprot.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"

#include "emit/emit.h"
#include "plan/bind.h"
#include "plan/probe.h"

typedef struct Probe
{
	DestReceiver receiver;
	const PplSyntax *command;
	const char *remedy;
	MemoryContext context;
	List *labels;
} Probe;

pg_noreturn static void
refuse(const Probe *probe, const char *input)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("%s cannot find its columns in rows that depend on %s", probe->command->text, input),
			errdetail("The columns are needed before the statement runs."),
			probe->remedy ? errhint("%s", probe->remedy) : 0, ppl_errposition(probe->command->location));
}

static Node *
refuse_parameter(ParseState *pstate, ParamRef *ref)
{
	refuse(pstate->p_ref_hook_state, "a bound value");
}

static bool
is_correlated(const PplRel *rel)
{
	for (const PplRel *outer = rel->scope->outer; outer != NULL; outer = outer->scope->outer)
		foreach_ptr(PplField, field, outer->fields)
			if (bms_overlap(field->value->uses, rel->node->uses))
				return true;
	return false;
}

static int
count_cte_references(const ParseState *pstate)
{
	int count = 0;

	for (; pstate != NULL; pstate = pstate->parentParseState)
		foreach_node(CommonTableExpr, cte, pstate->p_ctenamespace)
			count += cte->cterefcount;
	return count;
}

/* In the statement's scope, so that names mean what they will mean there. */
static Query *
analyse(Probe *probe, PplRel *rel)
{
	ParseState *scope = make_parsestate(rel->scope->compilation->pstate);
	int references = count_cte_references(scope);
	Query *query;

	if (is_correlated(rel))
		refuse(probe, "the enclosing search");
	scope->p_paramref_hook = refuse_parameter;
	scope->p_ref_hook_state = probe;
	query = parse_sub_analyze((Node *) ppl_emit(rel), scope, NULL, false, true);
	if (count_cte_references(scope) != references)
		refuse(probe, "a WITH item");
	return query;
}

static bool
receive_label(TupleTableSlot *slot, DestReceiver *receiver)
{
	Probe *probe = (Probe *) receiver;
	bool is_null;
	Datum label = slot_getattr(slot, 1, &is_null);
	MemoryContext caller = MemoryContextSwitchTo(probe->context);

	if (!is_null)
		probe->labels = lappend(probe->labels, TextDatumGetCString(label));
	MemoryContextSwitchTo(caller);
	return true;
}

static void
run(Probe *probe, Query *query, QueryEnvironment *environment)
{
	const char *source = psprintf("/* finding the columns of %s */", probe->command->text);
	PlannedStmt *plan;
	QueryDesc *execution;

	PushActiveSnapshot(ActiveSnapshotSet() ? GetActiveSnapshot() : GetTransactionSnapshot());
	plan = pg_plan_query(linitial(QueryRewrite(query)), source, CURSOR_OPT_PARALLEL_OK, NULL);
	execution =
		CreateQueryDesc(plan, source, GetActiveSnapshot(), InvalidSnapshot, &probe->receiver, NULL, environment, 0);
	ExecutorStart(execution, 0);
	ExecutorRun(execution, ForwardScanDirection, 0);
	ExecutorFinish(execution);
	ExecutorEnd(execution);
	FreeQueryDesc(execution);
	PopActiveSnapshot();
}

static PplRel *
ranked_labels(PplRel *rel, PplExpr *label, PplExpr *rank)
{
	PplExpr *least = ppl_call(PPL_AGGREGATE, "min", list_make1(rank), rank->location);

	rel = ppl_aggregate(rel, list_make1(ppl_field("label", label)), list_make1(ppl_field("rank", least)));
	rel = ppl_sort(ppl_order_by_keys(rel, 1, false),
				   list_make1(ppl_sort_key(((PplField *) lsecond(rel->fields))->value, false)));
	return ppl_project(ppl_limit(rel, MaxTupleAttributeNumber + 1, 0), list_copy_head(rel->fields, 1));
}

/* It is a filter, so no pruning drops it; behind a fence, so it sees no row that the pipeline would have dropped. */
static PplRel *
guard(PplRel *rel, PplExpr *label, const Probe *probe)
{
	PplExpr *unforeseen = ppl_test("ppl.unforeseen($1, $2, $3)", label, ppl_string(probe->command->text),
								   ppl_string(probe->remedy ? probe->remedy : ""));
	List *known = NIL;

	foreach_ptr(char, text, probe->labels)
		known = lappend(known, ppl_string(text));
	return ppl_filter(ppl_fence(rel), ppl_or(ppl_not(ppl_all_present(list_make1(label))),
											 ppl_or(known ? ppl_in(label, known) : NULL, unforeseen)));
}

List *
ppl_probe(PplRel **rel, PplExpr *label, PplExpr *rank, const PplSyntax *command, const char *remedy)
{
	Probe probe = {*None_Receiver, command, remedy, CurrentMemoryContext};

	probe.receiver.receiveSlot = receive_label;
	run(&probe, analyse(&probe, ranked_labels(*rel, label, rank)), (*rel)->scope->compilation->pstate->p_queryEnv);
	*rel = guard(*rel, label, &probe);
	return probe.labels;
}
