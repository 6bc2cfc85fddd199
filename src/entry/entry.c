/*
 * entry.c
 *	  SELECT * FROM ppl('...') with real columns and no column definition list.
 *
 * The input function of ppl_query runs while the statement is being analysed.
 * It compiles the literal and lends the result's shape to ppl_row, the type
 * that ppl() returns, so the parser sees those columns.  The call is then
 * settled: its range table entry becomes a subquery.  That happens before the
 * next column reference or at the end of analysis, whichever comes first, so
 * the parser's own checks may never see the compiled query.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/objectaccess.h"
#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "fmgr.h"
#include "miscadmin.h"
#include "nodes/nodeFuncs.h"
#include "parser/analyze.h"
#include "parser/parse_param.h"
#include "parser/parse_relation.h"
#include "parser/parser.h"
#include "storage/lmgr.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/syscache.h"
#include "utils/typcache.h"

#include "compat.h"
#include "compile.h"
#include "entry/entry.h"

/* A ppl_query datum: the text, and which call it belongs to. */
typedef struct PplQuery
{
	int32 vl_len_;
	uint32 serial;
	char text[FLEXIBLE_ARRAY_MEMBER];
} PplQuery;

/* A compiled literal, in the memory of the statement being analysed. */
typedef struct PplCall
{
	uint32 serial;
	char *tree;       /* the Query, serialised */
	ParseState *root; /* names the statement; never dereferenced */
	PreParseColumnRefHook displaced_hook;
	SubTransactionId subxact;
	MemoryContextCallback on_free;
} PplCall;

static List *calls; /* of unfinished analyses, newest first */
static uint32 last_serial;
static Oid query_type; /* both valid while there are calls */
static Oid row_type;
static TypeCacheEntry *borrower;

static post_parse_analyze_hook_type next_post_parse_analyze;
static object_access_hook_type next_object_access;

static void
refuse_position(void)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("ppl() cannot be used in this position"),
			errhint("Call it alone in FROM with a string literal, or wrap it in a view."));
}

/* The parser would lock the rows of a settled call and silently skip the others. */
static void
refuse_locking(ParseState *pstate, const char *alias)
{
	if (isLockedRefname(pstate, alias))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("rows of ppl() cannot be locked"),
				errhint("Name the tables to lock, as in FOR UPDATE OF orders."));
}

static void
replace_descriptor(TypeCacheEntry *entry, TupleDesc descriptor)
{
	if (entry->tupDesc != NULL && --entry->tupDesc->tdrefcount == 0)
		FreeTupleDesc(entry->tupDesc);
	entry->tupDesc = descriptor;
	entry->tupDesc_identifier = 0;
}

/* The type cache reloads the declared descriptor when it next needs it. */
static void
recall_shape(void)
{
	if (borrower == NULL)
		return;
	replace_descriptor(borrower, NULL);
	borrower->typtype = TYPTYPE_COMPOSITE;
	borrower = NULL;
}

/* The parser needs the loan once, just after the input function returns. */
static void
lend_shape(Query *query)
{
	TupleDesc shape = ExecCleanTypeFromTL(query->targetList);
	TypeCacheEntry *entry;
	MemoryContext caller;

	/* The lock keeps out invalidations aimed at this type. */
	LockRelationOid(get_typ_typrelid(row_type), AccessShareLock);
	entry = lookup_type_cache(row_type, 0);
	caller = MemoryContextSwitchTo(CacheMemoryContext);
	shape = CreateTupleDescCopy(shape);
	MemoryContextSwitchTo(caller);
	shape->tdtypeid = row_type;
	shape->tdrefcount = 1;

	borrower = entry;
	replace_descriptor(entry, shape);
	/* Hide the entry from cache resets, which empty every composite one. */
	entry->typtype = TYPTYPE_PSEUDO;
}

/* Also runs when the call's memory goes: the planner analyses some text only to discard it. */
static void
forget_call(void *call)
{
	calls = list_delete_ptr(calls, call);
	recall_shape();
}

static void
forget_calls_since(SubTransactionId subxact)
{
	while (calls != NIL && ((PplCall *) linitial(calls))->subxact >= subxact)
		forget_call(linitial(calls));
}

static ParseState *
root_of(ParseState *pstate)
{
	while (pstate->parentParseState != NULL)
		pstate = pstate->parentParseState;
	return pstate;
}

static PplCall *
newest_call_in(ParseState *pstate)
{
	ParseState *root = root_of(pstate);
	ListCell *cell;

	foreach(cell, calls)
		if (((PplCall *) lfirst(cell))->root == root)
			return lfirst(cell);
	return NULL;
}

/* The call that this expression makes, if its one argument is a compiled literal. */
static PplCall *
call_made_by(Node *expr)
{
	Node *argument;
	Const *literal;
	ListCell *cell;

	if (!IsA(expr, FuncExpr) || list_length(((FuncExpr *) expr)->args) != 1)
		return NULL;
	argument = linitial(((FuncExpr *) expr)->args);
	if (IsA(argument, NamedArgExpr))
		argument = (Node *) ((NamedArgExpr *) argument)->arg;
	literal = (Const *) argument;
	if (!IsA(literal, Const) || literal->consttype != query_type || literal->constisnull)
		return NULL;
	foreach(cell, calls)
		if (((PplCall *) lfirst(cell))->serial == ((PplQuery *) DatumGetPointer(literal->constvalue))->serial)
			return lfirst(cell);
	return NULL;
}

/*
 * Turn the entry into a subquery, in place, if it is a call.  The parser copies
 * some expressions, so one call can have several entries.
 */
static bool
settle_entry(RangeTblEntry *rte)
{
	ListCell *cell;

	foreach(cell, rte->functions)
	{
		RangeTblFunction *function = lfirst(cell);
		PplCall *call;

		if (exprType(function->funcexpr) != row_type)
			continue;
		call = call_made_by(function->funcexpr);
		if (call == NULL || list_length(rte->functions) > 1 || rte->funcordinality)
			refuse_position();

		/* Reading drops token locations, which pg_stat_statements would take for its own. */
		rte->subquery = stringToNode(call->tree);
		if (function->funccolcount != ExecCleanTargetListLength(rte->subquery->targetList))
			elog(ERROR, "the parser did not see the columns of ppl()");
		rte->rtekind = RTE_SUBQUERY;
		rte->functions = NIL;
		rte->lateral = false;
		if (rte->alias == NULL)
			rte->alias = copyObject(rte->eref);
		return true;
	}
	return false;
}

/* Would this node outlive the loan with a layout that came from it? */
static bool
relies_on_shape(Node *node)
{
	if (IsA(node, FieldSelect))
		node = (Node *) ((FieldSelect *) node)->arg;
	else if (!IsA(node, RowExpr) && !IsA(node, Const))
		return false;
	return exprType(node) == row_type || exprType(node) == get_array_type(row_type);
}

/* The parser has already checked and copied the view's query, calls unsettled. */
static void
recheck_materialized_view(CreateTableAsStmt *create)
{
	Query *query = castNode(Query, create->query);

	if (isQueryUsingTempRelation(query) || query_contains_extern_params(query))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("materialized views must not use temporary tables or bound parameters"));
	create->into->viewQuery = (void *) copyObject(query);
}

static bool
settle_walker(Node *node, void *context)
{
	if (node == NULL)
		return false;
	if (IsA(node, RangeTblEntry))
	{
		settle_entry((RangeTblEntry *) node);
		return false;
	}
	if (relies_on_shape(node))
		refuse_position();
	if (!IsA(node, Query))
		return expression_tree_walker(node, settle_walker, context);
	if (((Query *) node)->commandType != CMD_UTILITY)
		return query_tree_walker((Query *) node, settle_walker, context, QTW_EXAMINE_RTES_BEFORE);

	/* These statements hold a query that is analysed along with them. */
	node = ((Query *) node)->utilityStmt;
	if (IsA(node, ExplainStmt))
		settle_walker(((ExplainStmt *) node)->query, context);
	else if (IsA(node, DeclareCursorStmt))
		settle_walker(((DeclareCursorStmt *) node)->query, context);
	else if (IsA(node, CreateTableAsStmt))
	{
		CreateTableAsStmt *create = (CreateTableAsStmt *) node;

		settle_walker(create->query, context);
		if (create->into->viewQuery != NULL)
			recheck_materialized_view(create);
	}
	return false;
}

static void
settle_statement(ParseState *pstate, Query *query)
{
	PplCall *call;

	recall_shape();
	settle_walker((Node *) query, NULL);
	while ((call = newest_call_in(pstate)) != NULL)
		forget_call(call);
}

/* Settling before any column reference gives whole-row references type record. */
static Node *
settle_before_column(ParseState *pstate, ColumnRef *column)
{
	PplCall *call = newest_call_in(pstate);
	ListCell *cell;

	recall_shape();
	for (ParseState *level = pstate; level != NULL; level = level->parentParseState)
		foreach(cell, level->p_rtable)
			if (settle_entry(lfirst(cell)))
				refuse_locking(level, lfirst_node(RangeTblEntry, cell)->eref->aliasname);
	return call && call->displaced_hook ? call->displaced_hook(pstate, column) : NULL;
}

static void
settle_after_analysis(ParseState *pstate, Query *query, JumbleState *jumble)
{
	if (calls != NIL)
	{
		settle_statement(pstate, query);
		/* In place, because the hook that reads it may be our caller. */
		if (jumble != NULL)
			*jumble = *JumbleQuery(query);
	}
	if (next_post_parse_analyze)
		next_post_parse_analyze(pstate, query, jumble);
}

static void
guard_object_access(ObjectAccessType access, Oid class_id, Oid object_id, int sub_id, void *arg)
{
	/* Rules, policies and BEGIN ATOMIC bodies are stored without the analysis hook. */
	if (calls != NIL && (access == OAT_POST_CREATE || access == OAT_POST_ALTER))
		refuse_position();
	/* A domain's constraint can run during analysis, and must not see the loan. */
	if (access == OAT_FUNCTION_EXECUTE)
		recall_shape();
	if (next_object_access)
		next_object_access(access, class_id, object_id, sub_id, arg);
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

void
ppl_entry_init(void)
{
	RegisterXactCallback(forget_at_transaction_end, NULL);
	RegisterSubXactCallback(forget_at_subtransaction_abort, NULL);
	next_post_parse_analyze = post_parse_analyze_hook;
	post_parse_analyze_hook = settle_after_analysis;
	next_object_access = object_access_hook;
	object_access_hook = guard_object_access;
}

/* The parser's state, if it is coercing a literal for a function in FROM. */
static ParseState *
calling_parser(void)
{
	ErrorContextCallback *top = error_context_stack;
	ParseCallbackState sample;
	ParseState *pstate;

	/* The parser's error callback is private, so learn its address by setting one. */
	setup_parser_errposition_callback(&sample, NULL, -1);
	cancel_parser_errposition_callback(&sample);
	if (top == NULL || top->callback != sample.errcallback.callback)
		return NULL;
	pstate = ((ParseCallbackState *) top->arg)->pstate;
	return pstate && pstate->p_expr_kind == EXPR_KIND_FROM_FUNCTION ? pstate : NULL;
}

/*
 * A copy of the enclosing query levels that offers only $n parameters,
 * transition tables and finished WITH items.  Outer columns and recursive
 * references would escape the parser's checks on grouping, LATERAL and
 * recursion.
 */
static ParseState *
visible_part_of(ParseState *outer)
{
	ParseState *copy;
	ListCell *cell;

	if (outer == NULL)
		return NULL;
	check_stack_depth();
	copy = make_parsestate(visible_part_of(outer->parentParseState));
	copy->p_queryEnv = outer->p_queryEnv;
	copy->p_paramref_hook = outer->p_paramref_hook;
	copy->p_coerce_param_hook = outer->p_coerce_param_hook;
	copy->p_ref_hook_state = outer->p_ref_hook_state;
	foreach(cell, outer->p_ctenamespace)
		if (IsA(lfirst_node(CommonTableExpr, cell)->ctequery, Query))
			copy->p_ctenamespace = lappend(copy->p_ctenamespace, lfirst(cell));
	return copy;
}

static Query *
compile(ParseState *outer, const char *text)
{
	ParseState *scope = visible_part_of(outer);
	Query *query = ppl_compile(text, scope);

	if (newest_call_in(scope) != NULL)
		settle_statement(scope, query);
	return query;
}

static uint32
begin_call(ParseState *pstate, Query *query)
{
	PplCall *call = palloc0(sizeof(PplCall));
	MemoryContext caller;

	call->serial = ++last_serial;
	call->tree = nodeToString(query);
	call->root = root_of(pstate);
	call->subxact = GetCurrentSubTransactionId();

	if (pstate->p_pre_columnref_hook != settle_before_column)
		call->displaced_hook = pstate->p_pre_columnref_hook;
	else if (newest_call_in(pstate) != NULL)
		call->displaced_hook = newest_call_in(pstate)->displaced_hook;
	pstate->p_pre_columnref_hook = settle_before_column;

	call->on_free.func = forget_call;
	call->on_free.arg = call;
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &call->on_free);
	caller = MemoryContextSwitchTo(TopMemoryContext);
	calls = lcons(call, calls);
	MemoryContextSwitchTo(caller);
	return call->serial;
}

static Oid
sibling_type(Oid function, const char *name)
{
	return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid, CStringGetDatum(name),
						   ObjectIdGetDatum(get_func_namespace(function)));
}

PG_FUNCTION_INFO_V1(ppl_query_in);
Datum
ppl_query_in(PG_FUNCTION_ARGS)
{
	const char *text = PG_GETARG_CSTRING(0);
	Size size = offsetof(PplQuery, text) + strlen(text) + 1;
	PplQuery *datum = palloc0(size);
	ParseState *pstate = calling_parser();

	SET_VARSIZE(datum, size);
	strcpy(datum->text, text);
	if (pstate != NULL)
	{
		Query *query;

		recall_shape();
		refuse_locking(pstate, "");
		query = compile(pstate, text);
		query_type = sibling_type(fcinfo->flinfo->fn_oid, "query");
		row_type = sibling_type(fcinfo->flinfo->fn_oid, "result");
		datum->serial = begin_call(pstate, query);
		lend_shape(query);
	}
	PG_RETURN_POINTER(datum);
}

PG_FUNCTION_INFO_V1(ppl_query_out);
Datum
ppl_query_out(PG_FUNCTION_ARGS)
{
	PG_RETURN_CSTRING(pstrdup(((PplQuery *) PG_DETOAST_DATUM(PG_GETARG_DATUM(0)))->text));
}

/* Runs only when the call was never replaced by its query. */
PG_FUNCTION_INFO_V1(ppl_unreplaced);
Datum
ppl_unreplaced(PG_FUNCTION_ARGS)
{
	refuse_position();
	PG_RETURN_NULL();
}
