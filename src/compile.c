/*
 * compile.c
 *	  The stages, in order: parse, lower, emit, analyse.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "parser/analyze.h"

#include "compile.h"
#include "emit/emit.h"
#include "plan/bind.h"
#include "plan/shape.h"
#include "settings.h"

/* A variant reaches the client as text, without JSON's quotes. */
static PplRel *
present(PplRel *rel)
{
	List *fields = NIL;

	foreach_ptr(PplField, field, ppl_output_fields(rel))
	{
		if (field->value->type.kind == PPL_VARIANT)
			field = ppl_field(field->name, ppl_sql(ppl_type(PPL_STRING), "$1 #>> '{}'", field->value));
		fields = lappend(fields, field);
	}
	return ppl_project(rel, fields);
}

static PplRel *
lower_query(const PplSyntax *pipeline, PplCompilation *compilation)
{
	PplRel *rel = ppl_lower_pipeline(ppl_origin(compilation, NULL), pipeline);
	int columns = list_length(ppl_visible_fields(rel));

	if (columns > MaxTupleAttributeNumber)
		ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
				errmsg("the result has %d fields, but PostgreSQL allows %d", columns, MaxTupleAttributeNumber),
				errhint("Choose some with the fields command."));
	return present(rel);
}

/* One row more than the limit is let through to the test, which warns if it comes. */
static PplRel *
cap_size(PplRel *rel)
{
	PplExpr *position;

	if (ppl_size_limit == 0)
		return rel;
	rel = ppl_limit(rel, (int64) ppl_size_limit + 1, 0);
	position = ppl_row_number(&rel, NIL);
	return ppl_filter(rel, ppl_test("ppl.within_size_limit($1, $2)", position, ppl_int(ppl_size_limit)));
}

PplRel *
ppl_plan(const char *text, ParseState *scope)
{
	PplCompilation *compilation = palloc0(sizeof(PplCompilation));
	ErrorContextCallback source;
	PplRel *rel;

	compilation->pstate = scope;
	compilation->budget = ppl_budget();
	ppl_begin_source(&source, text);
	rel = lower_query(ppl_parse(text), compilation);
	ppl_end_source(&source);
	return rel;
}

Query *
ppl_analyse(PplRel *plan, const char *text)
{
	const PplCompilation *compilation = plan->scope->compilation;
	Query *query;

	compilation->pstate->p_sourcetext = text;
	query = parse_sub_analyze((Node *) ppl_emit(plan), compilation->pstate, NULL, false, true);
	/* This flag has the plan cache watch for a change of role. */
	query->hasRowSecurity = compilation->depends_on_role;
	return query;
}

Query *
ppl_compile(const char *text, ParseState *scope, bool *has_wildcard)
{
	PplRel *plan = cap_size(ppl_plan(text, scope));

	if (has_wildcard != NULL)
		*has_wildcard = plan->scope->compilation->matches_tables;
	return ppl_analyse(plan, text);
}
