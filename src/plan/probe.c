/*
 * probe.c
 *	  Columns that depend on the data.
 *
 * A statement's columns are fixed when it is analysed, so the part of the
 * pipeline that decides them is run then, as a query of its own.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "common/hashfn.h"
#include "executor/executor.h"
#include "optimizer/optimizer.h"
#include "parser/analyze.h"
#include "rewrite/rewriteHandler.h"
#include "tcop/tcopprot.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"

#include "emit/emit.h"
#include "execute.h"
#include "plan/bind.h"
#include "plan/probe.h"
#include "plan/shape.h"

#define PROBE_TEXT "/* finding the columns of a PPL query */"

typedef struct Label
{
	const char *text;
	char status;
} Label;

#define SH_PREFIX labels
#define SH_ELEMENT_TYPE Label
#define SH_KEY_TYPE const char *
#define SH_KEY text
#define SH_HASH_KEY(table, key) hash_bytes((const unsigned char *) (key), strlen(key))
#define SH_EQUAL(table, a, b) (strcmp(a, b) == 0)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

struct PplProbe
{
	DestReceiver receiver;
	const PplSyntax *command;
	const char *remedy;
	MemoryContext context;
	int most; /* labels that the command can use */
	List *labels;
	labels_hash *seen;
	List *tables; /* OIDs of those that it reads */
};

pg_noreturn static void
refuse(const PplProbe *probe, const char *input)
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
analyse(PplProbe *probe, PplRel *rel)
{
	ParseState *scope = make_parsestate(rel->scope->compilation->pstate);
	int references = count_cte_references(scope);
	Query *query;
	List *functions;
	bool row_security;

	if (is_correlated(rel))
		refuse(probe, "the enclosing search");
	scope->p_paramref_hook = refuse_parameter;
	scope->p_ref_hook_state = probe;
	query = parse_sub_analyze((Node *) ppl_emit(rel), scope, NULL, false, true);
	if (count_cte_references(scope) != references)
		refuse(probe, "a WITH item");
	extract_query_dependencies((Node *) query, &probe->tables, &functions, &row_security);
	rel->scope->compilation->depends_on_role = true;
	return query;
}

/* Returns false, which ends the query, once there are too many. */
static bool
receive_label(TupleTableSlot *slot, DestReceiver *receiver)
{
	PplProbe *probe = (PplProbe *) receiver;
	MemoryContext caller = MemoryContextSwitchTo(probe->context);
	bool is_null;
	Datum datum = slot_getattr(slot, 1, &is_null);

	if (!is_null)
	{
		char *label = TextDatumGetCString(datum);
		bool found;

		labels_insert(probe->seen, label, &found);
		if (found)
			pfree(label);
		else
			probe->labels = lappend(probe->labels, label);
	}
	MemoryContextSwitchTo(caller);
	return list_length(probe->labels) <= probe->most;
}

static PlannedStmt *
plan(PplProbe *probe, PplRel *rel, int options)
{
	return pg_plan_query(linitial(QueryRewrite(analyse(probe, rel))), PROBE_TEXT, options, NULL);
}

static void
run(PplProbe *probe, PlannedStmt *statement, QueryEnvironment *environment)
{
	probe->labels = NIL;
	probe->seen = labels_create(CurrentMemoryContext, 64, NULL);
	ppl_execute(statement, PROBE_TEXT, &probe->receiver, environment);
}

/*
 * Grouping is the fast way to find a few labels, but reads everything.  So where
 * the planner expects too many, read "rows" one by one and stop once that is sure.
 */
static void
find_labels(PplProbe *probe, PplRel *ranked, PplRel *rows)
{
	QueryEnvironment *environment = ranked->scope->compilation->pstate->p_queryEnv;
	PlannedStmt *grouping;

	probe->receiver = *None_Receiver;
	probe->receiver.receiveSlot = receive_label;
	probe->context = CurrentMemoryContext;
	PushActiveSnapshot(ActiveSnapshotSet() ? GetActiveSnapshot() : GetTransactionSnapshot());
	grouping = plan(probe, ppl_limit(ranked, probe->most + 1, 0), CURSOR_OPT_PARALLEL_OK);
	if (rows != NULL && grouping->planTree->plan_rows > probe->most)
		run(probe, plan(probe, rows, CURSOR_OPT_FAST_PLAN), environment);
	if (list_length(probe->labels) <= probe->most)
		run(probe, grouping, environment);
	PopActiveSnapshot();
}

static PplRel *
ranked_labels(PplRel *rel, PplExpr *label, PplExpr *rank)
{
	PplExpr *least;

	if (label->type.kind == PPL_ARRAY)
		label = rank = linitial(ppl_expand(&rel, list_make1(ppl_sql(ppl_type(PPL_STRING), "unnest($1)", label))));
	least = ppl_call(PPL_AGGREGATE, "min", list_make1(rank), rank->location);
	rel = ppl_aggregate(rel, list_make1(ppl_field("label", label)), list_make1(ppl_field("rank", least)));
	rel = ppl_sort(ppl_order_by_keys(rel, 1, false),
				   list_make1(ppl_sort_key(((PplField *) lsecond(rel->fields))->value, false)));
	return ppl_project(rel, list_copy_head(rel->fields, 1));
}

static PplExpr *
table_list(const PplProbe *probe)
{
	StringInfo list = makeStringInfo();
	ListCell *cell;

	foreach(cell, probe->tables)
		appendStringInfo(list, "%s%u", list->len > 0 ? "," : "", lfirst_oid(cell));
	return ppl_constant(ppl_type_of(REGCLASSARRAYOID, InvalidOid), psprintf("{%s}", list->data));
}

/* True, or an error. */
static PplExpr *
is_foreseen(PplExpr *label, List *known, const PplProbe *probe)
{
	PplExpr *test;

	if (label->type.kind == PPL_ARRAY)
		test = ppl_or(known ? ppl_sql_list(ppl_type(PPL_BOOLEAN), "$1 <@ ARRAY[$0]", lcons(label, list_copy(known)))
							: NULL,
					  ppl_not(ppl_any_element(label, ppl_not(is_foreseen(ppl_element(label), known, probe)))));
	else
		test = ppl_or(known ? ppl_in(label, known) : NULL,
					  ppl_test("ppl.unforeseen($1, $2, $3, $4)", label, ppl_string(probe->command->text),
							   ppl_string(probe->remedy ? probe->remedy : ""), table_list(probe)));
	return ppl_or(ppl_not(ppl_all_present(list_make1(label))), test);
}

/* It is a filter, so no pruning drops it; behind a fence, so it sees no row that the pipeline would have dropped. */
static PplRel *
guard(PplRel *rel, PplExpr *label, const PplProbe *probe)
{
	List *known = NIL;

	foreach_ptr(char, text, probe->labels)
		known = lappend(known, ppl_string(text));
	if (label->type.kind == PPL_ARRAY)
		label = ppl_compute(&rel, "labels", label);
	return ppl_filter(ppl_fence(rel), is_foreseen(label, known, probe));
}

List *
ppl_probe(PplRel **rel, PplExpr *label, PplExpr *rank, const PplSyntax *command, const char *remedy)
{
	PplProbe probe = {.command = command, .remedy = remedy, .most = MaxTupleAttributeNumber};

	find_labels(&probe, ranked_labels(*rel, label, rank), NULL);
	*rel = guard(*rel, label, &probe);
	return probe.labels;
}

/* The earliest part of the plan that gives a column the same set of values: a key has those of its input. */
static PplRel *
origin_of_values(PplRel *rel, PplExpr **value)
{
	PplNode *node = rel->node;

	while ((*value)->kind == PPL_EXPR_COLUMN &&
		   (node->kind == PPL_NODE_COMPUTE || node->kind == PPL_NODE_FENCE || node->kind == PPL_NODE_AGGREGATE))
	{
		int n = 0;

		while (n < list_length(node->columns) && ((PplExpr *) list_nth(node->columns, n))->id != (*value)->id)
			n++;
		if (n < node->keys)
			*value = list_nth(node->values, n);
		else if (n < list_length(node->columns) || node->kind == PPL_NODE_AGGREGATE)
			break;
		node = node->input;
	}
	return ppl_copy_rel(&(PplRel){rel->scope, node});
}

PplExpr *
ppl_value_label(PplExpr *value)
{
	return ppl_sql(ppl_type(PPL_STRING), "COALESCE($1, $2)", ppl_cast(value, ppl_type(PPL_STRING)),
				   ppl_string(PPL_NULL_LABEL));
}

/* By value, with strings that hold numbers first and as numbers, and null last. */
static PplRel *
ranked_values(PplRel *rel, PplExpr *value)
{
	rel = ppl_order_by_keys(ppl_aggregate(rel, list_make1(ppl_field("value", value)), NIL), 1, false);
	value = ppl_first_field(rel)->value;
	if (value->type.kind == PPL_STRING)
	{
		PplSortKey *number = ppl_sort_key(ppl_cast(value, ppl_type(PPL_DOUBLE)), false);

		number->nulls_first = false;
		rel = ppl_sort(rel, list_make1(number));
	}
	return ppl_project(rel, list_make1(ppl_field("label", ppl_value_label(value))));
}

PplProbe *
ppl_probe_values(PplRel *rel, PplExpr *value, int most, const PplSyntax *command, const char *remedy)
{
	PplProbe *probe = palloc(sizeof(PplProbe));
	PplExpr *early = value;
	PplRel *origin = origin_of_values(rel, &early);

	*probe = (PplProbe){.command = command, .remedy = remedy, .most = most};
	/* Equal decimals or JSON numbers can be spelt differently, and each spelling is a label. */
	if (early->type.kind == PPL_DECIMAL || early->type.kind == PPL_VARIANT || early->type.kind == PPL_OTHER)
	{
		origin = ppl_copy_rel(&(PplRel){rel->scope, rel->node});
		early = ppl_cast(value, ppl_type(PPL_STRING));
	}
	find_labels(probe, ranked_values(origin, early),
				ppl_project(origin, list_make1(ppl_field("label", ppl_value_label(early)))));
	return probe;
}

List *
ppl_probed_labels(const PplProbe *probe)
{
	return probe->labels;
}

PplRel *
ppl_check_label(PplRel *rel, PplExpr *label, const PplProbe *probe)
{
	return guard(rel, label, probe);
}
