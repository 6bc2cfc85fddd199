/*
 * call.c
 *	  The type ppl.query, whose input function compiles a literal into a call,
 *	  and the calls of the statements that are still being analysed.
 *
 * Analyses nest, since compiling can run a query, so whatever is done to a call
 * is done only on behalf of the statement that it belongs to.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_type.h"
#include "executor/functions.h"
#include "miscadmin.h"
#include "parser/parse_relation.h"
#include "parser/parser.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/syscache.h"

#include "entry/entry.h"

PplEntryTypes ppl_entry_types;

static List *calls; /* newest first */
static object_access_hook_type next_object_access;

void
ppl_refuse_position(void)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("ppl() cannot be used in this position"),
			errhint("Call it alone in FROM with a string literal, or wrap it in a view."));
}

/* The parser would lock the rows of a settled call and silently skip the others. */
void
ppl_refuse_locking(ParseState *pstate, const char *alias)
{
	if (isLockedRefname(pstate, alias))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("rows of ppl() cannot be locked"),
				errhint("Name the tables to lock, as in FOR UPDATE OF orders."));
}

static void
refuse_late_text(void)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("ppl() needs a string literal to know its columns"),
			errhint("For text known only at run time, use ppl($1::text) AS t(column type, ...) or ppl.json($1)."));
}

static ParseState *
root_of(ParseState *pstate)
{
	while (pstate->parentParseState != NULL)
		pstate = pstate->parentParseState;
	return pstate;
}

PplCall *
ppl_newest_call(ParseState *pstate)
{
	ListCell *cell;

	foreach(cell, calls)
		if (((PplCall *) lfirst(cell))->root == root_of(pstate))
			return lfirst(cell);
	return NULL;
}

/*
 * A call is known by where its literal stands.  The datum holds the text alone,
 * so that the parser finds two copies of one subquery equal.
 */
PplCall *
ppl_call_of_literal(ParseState *pstate, Node *literal)
{
	Const *constant = (Const *) literal;
	ListCell *cell;

	if (!IsA(literal, Const) || constant->consttype != ppl_entry_types.query || constant->constisnull)
		return NULL;
	foreach(cell, calls)
	{
		PplCall *call = lfirst(cell);

		if (call->root == root_of(pstate) && call->location == constant->location &&
			strcmp(call->text, TextDatumGetCString(constant->constvalue)) == 0)
			return call;
	}
	return NULL;
}

/* Also runs when the call's memory goes: the planner analyses some text only to discard it. */
void
ppl_forget_call(void *call)
{
	calls = list_delete_ptr(calls, call);
	ppl_recall_shape();
}

static void
forget_calls_since(SubTransactionId subxact)
{
	while (calls != NIL && ((PplCall *) linitial(calls))->subxact >= subxact)
		ppl_forget_call(linitial(calls));
}

static void
forget_at_transaction_end(XactEvent event, void *arg)
{
	forget_calls_since(TopSubTransactionId);
}

static void
forget_at_subtransaction_abort(SubXactEvent event, SubTransactionId subxact, SubTransactionId parent, void *arg)
{
	if (event == SUBXACT_EVENT_ABORT_SUB)
		forget_calls_since(subxact);
}

/* A domain's constraint can run during analysis, and must not see the loan. */
static void
recall_before_function(ObjectAccessType access, Oid class_id, Oid object_id, int sub_id, void *arg)
{
	if (access == OAT_FUNCTION_EXECUTE)
		ppl_recall_shape();
	if (next_object_access)
		next_object_access(access, class_id, object_id, sub_id, arg);
}

void
ppl_entry_init(void)
{
	RegisterXactCallback(forget_at_transaction_end, NULL);
	RegisterSubXactCallback(forget_at_subtransaction_abort, NULL);
	next_object_access = object_access_hook;
	object_access_hook = recall_before_function;
	ppl_settle_init();
}

/* Only a rule has an "old" that no FROM clause brought in, followed by such a "new". */
static bool
is_rule_level(ParseState *level)
{
	RangeTblEntry *second = list_length(level->p_rtable) >= 2 ? lsecond(level->p_rtable) : NULL;

	return second != NULL && second->rtekind == RTE_RELATION && !second->inFromCl &&
		   strcmp(second->eref->aliasname, "new") == 0;
}

/* The raw form of the statement that has the literal in it, or NULL. */
static Node *
enclosing_statement(ParseState *root, int location)
{
	Node *statement = NULL;
	ListCell *cell;

	foreach(cell, root->p_sourcetext ? raw_parser(root->p_sourcetext, RAW_PARSE_DEFAULT) : NIL)
		if (lfirst_node(RawStmt, cell)->stmt_location <= location)
			statement = lfirst_node(RawStmt, cell)->stmt;
	return statement;
}

/* The source of a quoted SQL body is that body; of an unquoted one, the CREATE statement. */
static bool
is_unquoted_function_body(ParseState *root, int location)
{
	ParseState sample;
	Node *statement;

	sql_fn_parser_setup(&sample, NULL);
	if (root->p_paramref_hook != sample.p_paramref_hook)
		return false;
	statement = enclosing_statement(root, location);
	return statement != NULL && IsA(statement, CreateFunctionStmt);
}

/* These are stored without the hook that ends analysis, so their calls would never be settled. */
static void
refuse_unsettled_storage(ParseState *pstate, int location)
{
	ParseState *root = root_of(pstate);
	bool stored = root->p_expr_kind == EXPR_KIND_POLICY || is_unquoted_function_body(root, location);

	for (ParseState *level = pstate; level != NULL; level = level->parentParseState)
		stored = stored || is_rule_level(level);
	if (stored)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("ppl() cannot be used in a rule, a policy or an unquoted function body"),
				errhint("Put the call in a view, and use the view here."));
}

/*
 * A copy of the enclosing query levels that offers only transition tables and
 * WITH items.  Outer columns would escape the parser's checks on grouping and
 * LATERAL, so they come in as arguments.
 */
static ParseState *
visible_part_of(ParseState *outer)
{
	ParseState *copy;

	if (outer == NULL)
		return NULL;
	check_stack_depth();
	copy = make_parsestate(visible_part_of(outer->parentParseState));
	copy->p_queryEnv = outer->p_queryEnv;
	copy->p_ctenamespace = outer->p_ctenamespace;
	return copy;
}

/* A view's query has no parameters, so this skips PL/pgSQL's expressions, whose text is no statement. */
static void
notice_fixed_wildcard(const PplCall *call, ParseState *root)
{
	Node *statement = root->p_paramref_hook ? NULL : enclosing_statement(root, call->location);

	if (statement != NULL &&
		(IsA(statement, ViewStmt) ||
		 (IsA(statement, CreateTableAsStmt) && ((CreateTableAsStmt *) statement)->objtype == OBJECT_MATVIEW)))
		ereport(NOTICE, errmsg("the view is fixed to the tables that its wildcard matches now"),
				errhint("To take in later tables, create the view again or use a partitioned table."));
}

static void
compile_call(PplCall *call, ParseState *pstate)
{
	PplCaret caret = {call->text, pstate->p_sourcetext, call->location};
	ErrorContextCallback *parser_callback = error_context_stack;
	bool has_wildcard;

	/* The parser's callback would put every caret on the opening quote. */
	error_context_stack = parser_callback->previous;
	ppl_push_caret(&caret);
	call->query =
		ppl_compile_with_placeholders(call->text, visible_part_of(pstate), &call->has_placeholders, &has_wildcard);
	if (has_wildcard)
		notice_fixed_wildcard(call, root_of(pstate));
	error_context_stack = parser_callback;
}

static void
remember_call(PplCall *call, ParseState *pstate)
{
	PplCall *previous = ppl_newest_call(pstate);
	MemoryContext caller;

	call->root = root_of(pstate);
	call->subxact = GetCurrentSubTransactionId();

	if (pstate->p_pre_columnref_hook != ppl_settle_before_column)
		call->displaced_hook = pstate->p_pre_columnref_hook;
	else if (previous != NULL)
		call->displaced_hook = previous->displaced_hook;
	pstate->p_pre_columnref_hook = ppl_settle_before_column;

	call->on_free.func = ppl_forget_call;
	call->on_free.arg = call;
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &call->on_free);
	caller = MemoryContextSwitchTo(TopMemoryContext);
	calls = lcons(call, calls);
	MemoryContextSwitchTo(caller);
}

static void
look_up_types(Oid input_function)
{
	ppl_entry_types.query = get_func_rettype(input_function);
	ppl_entry_types.result = GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum("result"),
											 ObjectIdGetDatum(get_func_namespace(input_function)));
	ppl_entry_types.result_array = get_array_type(ppl_entry_types.result);
}

PG_FUNCTION_INFO_V1(ppl_query_in);
Datum
ppl_query_in(PG_FUNCTION_ARGS)
{
	ParseCallbackState *parser = ppl_calling_parser();
	PplCall *call;

	/* EXECUTE converts its parameters outside any expression. */
	if (parser == NULL || parser->pstate->p_expr_kind == EXPR_KIND_NONE)
		refuse_late_text();
	else if (parser->pstate->p_expr_kind != EXPR_KIND_FROM_FUNCTION)
		ppl_refuse_position();
	ppl_refuse_locking(parser->pstate, "");
	refuse_unsettled_storage(parser->pstate, parser->location);

	ppl_recall_shape();
	call = palloc0(sizeof(PplCall));
	call->text = pstrdup(PG_GETARG_CSTRING(0));
	call->location = parser->location;
	compile_call(call, parser->pstate);

	look_up_types(fcinfo->flinfo->fn_oid);
	remember_call(call, parser->pstate);
	ppl_lend_shape(ppl_entry_types.result, call->query);
	PG_RETURN_TEXT_P(cstring_to_text(call->text));
}

/* Reached by a parameter in binary format, and by a call that was never settled. */
PG_FUNCTION_INFO_V1(ppl_refuse_late_text);
Datum
ppl_refuse_late_text(PG_FUNCTION_ARGS)
{
	refuse_late_text();
	PG_RETURN_NULL();
}
