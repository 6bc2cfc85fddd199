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

static PplRel *
lower_query(const PplSyntax *pipeline, ParseState *scope)
{
	PplCompilation *compilation = palloc0(sizeof(PplCompilation));
	PplRel *rel;
	int columns;

	compilation->pstate = scope;
	rel = ppl_lower_pipeline(ppl_origin(compilation, NULL), pipeline);
	columns = list_length(ppl_visible_fields(rel));
	if (columns > MaxTupleAttributeNumber)
		ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
				errmsg("the result has %d fields, but PostgreSQL allows %d", columns, MaxTupleAttributeNumber),
				errhint("Choose some with the fields command."));
	return rel;
}

Query *
ppl_compile(const char *text, ParseState *scope)
{
	ErrorContextCallback source;
	SelectStmt *select;

	ppl_begin_source(&source, text);
	select = ppl_emit(lower_query(ppl_parse(text), scope));
	ppl_end_source(&source);

	scope->p_sourcetext = text;
	return parse_sub_analyze((Node *) select, scope, NULL, false, true);
}
