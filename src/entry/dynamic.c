/*
 * dynamic.c
 *	  The forms for text known only at run time: ppl(text) AS t(...) and ppl.json(text).
 *
 * The compiled query is wrapped in a projection to the wanted columns and run
 * to completion, so that it can use parallel workers, into a tuplestore, which
 * keeps within work_mem.  It sees the calling statement's snapshot.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "executor/executor.h"
#include "executor/tstoreReceiver.h"
#include "funcapi.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_relation.h"
#include "tcop/tcopprot.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "compat.h"
#include "api/api.h"
#include "entry/entry.h"
#include "execute.h"

/* Gives the expressions of the function's result, from those of the pipeline's columns and their names. */
typedef List *(*Projection)(ParseState *pstate, List *columns, List *names, TupleDesc wanted);

static List *
arguments_as_constants(FunctionCallInfo fcinfo)
{
	List *constants = NIL;
	Datum *values;
	Oid *types;
	bool *nulls;
	int count = PG_NARGS() > 1 ? extract_variadic_args(fcinfo, 1, false, &values, &types, &nulls) : 0;

	for (int i = 0; i < count; i++)
	{
		int16 length;
		bool by_value;

		get_typlenbyval(types[i], &length, &by_value);
		constants = lappend(constants,
							makeConst(types[i], -1, get_typcollation(types[i]), length, values[i], nulls[i], by_value));
	}
	return constants;
}

static Query *
compile_with_arguments(const char *text, List *arguments)
{
	PplCaret caret = {text};
	bool has_placeholders = false;
	Query *query;

	ppl_push_caret(&caret);
	query = ppl_compile_with_placeholders(text, make_parsestate(NULL), &has_placeholders, NULL);
	ppl_pop_caret(&caret);
	return has_placeholders ? ppl_bind_arguments(make_parsestate(NULL), query, arguments, caret) : query;
}

/* SELECT projection FROM (pipeline) */
static Query *
wrap_in_projection(Query *pipeline, const char *text, Projection project, TupleDesc wanted)
{
	ParseState *pstate = make_parsestate(NULL);
	ParseNamespaceItem *item = addRangeTableEntryForSubquery(pstate, pipeline, makeAlias("ppl", NIL), false, true);
	Query *query = makeNode(Query);
	List *names;
	List *columns;
	ListCell *cell;

	pstate->p_sourcetext = text;
	addNSItemToQuery(pstate, item, true, false, false);
	expandRTE(item->p_rte, item->p_rtindex, 0, VAR_RETURNING_DEFAULT, -1, false, &names, &columns);
	foreach(cell, project(pstate, columns, names, wanted))
		query->targetList =
			lappend(query->targetList,
					makeTargetEntry(lfirst(cell), (AttrNumber) (foreach_current_index(cell) + 1), NULL, false));
	query->commandType = CMD_SELECT;
	query->canSetTag = true;
	query->rtable = pstate->p_rtable;
	query->jointree = makeFromExpr(pstate->p_joinlist, NULL);
	return query;
}

static void
run_into(Tuplestorestate *store, Query *query, const char *text)
{
	DestReceiver *receiver = CreateDestReceiver(DestTuplestore);
	PlannedStmt *plan;

	if (IsQueryIdEnabled())
		JumbleQuery(query);
	ppl_mix_query_id(query, text);
	plan = pg_plan_query(linitial_node(Query, pg_rewrite_query(query)), text, CURSOR_OPT_PARALLEL_OK, NULL);

	SetTuplestoreDestReceiverParams(receiver, store, CurrentMemoryContext, false, NULL, NULL);
	ppl_execute(plan, text, receiver, NULL);
}

/* A null text gives no rows.  The functions are not strict, since an argument may be null. */
static void
run_text(FunctionCallInfo fcinfo, Projection project)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	const char *source;
	Query *pipeline;

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	if (PG_ARGISNULL(0))
		return;
	source = text_to_cstring(PG_GETARG_TEXT_PP(0));
	pipeline = compile_with_arguments(source, arguments_as_constants(fcinfo));
	run_into(result->setResult, wrap_in_projection(pipeline, source, project, result->setDesc), source);
}

/* Only for a role that may read them. */
static char *
describe_columns(ParseState *pstate, List *columns, List *names)
{
	StringInfoData list;
	ListCell *column;
	ListCell *name;

	ppl_inspect(pstate->p_sourcetext);
	initStringInfo(&list);
	forboth(column, columns, name, names)
		appendStringInfo(&list, "%s%s %s", list.len > 0 ? ", " : "", quote_identifier(strVal(lfirst(name))),
						 format_type_be(exprType(lfirst(column))));
	return list.data;
}

static List *
project_declared(ParseState *pstate, List *columns, List *names, TupleDesc wanted)
{
	List *converted = NIL;

	if (list_length(columns) != wanted->natts)
	{
		const char *fitting = describe_columns(pstate, columns, names);

		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg_plural("the pipeline gives %d column, but the column list has %d",
							  "the pipeline gives %d columns, but the column list has %d", list_length(columns),
							  list_length(columns), wanted->natts),
				errhint("Write AS t(%s).", fitting));
	}
	for (int i = 0; i < wanted->natts; i++)
	{
		Form_pg_attribute declared = TupleDescAttr(wanted, i);
		Node *value = ppl_convert_value(pstate, list_nth(columns, i), declared->atttypid, declared->atttypmod);

		if (value == NULL)
		{
			const char *fitting = describe_columns(pstate, columns, names);

			ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
					errmsg("field \"%s\" cannot be converted to %s, the type of column \"%s\"",
						   strVal(list_nth(names, i)), format_type_be(declared->atttypid), NameStr(declared->attname)),
					errdetail("Columns are matched by position."), errhint("Write AS t(%s).", fitting));
		}
		converted = lappend(converted, value);
	}
	return converted;
}

static List *
project_json(ParseState *pstate, List *columns, List *names, TupleDesc wanted)
{
	RowExpr *row = makeNode(RowExpr);

	row->args = columns;
	row->colnames = names;
	row->row_typeid = RECORDOID;
	row->row_format = COERCE_EXPLICIT_CALL;
	row->location = -1;
	return list_make1(ppl_convert_value(pstate, (Node *) row, JSONOID, -1));
}

PG_FUNCTION_INFO_V1(ppl_declared_rows);
Datum
ppl_declared_rows(PG_FUNCTION_ARGS)
{
	const ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;

	if (result == NULL || result->expectedDesc == NULL)
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("ppl() needs a column list for this text"),
				errhint("Call it in FROM as ppl($1::text) AS t(column type, ...), or use ppl.json($1)."));
	run_text(fcinfo, project_declared);
	return (Datum) 0;
}

PG_FUNCTION_INFO_V1(ppl_json_rows);
Datum
ppl_json_rows(PG_FUNCTION_ARGS)
{
	run_text(fcinfo, project_json);
	return (Datum) 0;
}
