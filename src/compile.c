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

/* A variant reaches the client as text, without JSON's quotes. */
static PplRel *
present(PplRel *rel)
{
	List *fields = NIL;

	foreach_ptr(PplField, field, ppl_visible_fields(rel))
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

Query *
ppl_compile(const char *text, ParseState *scope)
{
	PplCompilation compilation = {scope};
	ErrorContextCallback source;
	SelectStmt *select;
	Query *query;

	ppl_begin_source(&source, text);
	select = ppl_emit(lower_query(ppl_parse(text), &compilation));
	ppl_end_source(&source);

	scope->p_sourcetext = text;
	query = parse_sub_analyze((Node *) select, scope, NULL, false, true);
	/* What a wildcard matches depends on the role, and this flag has the plan cache watch for a change of role. */
	query->hasRowSecurity = compilation.matches_tables;
	return query;
}
