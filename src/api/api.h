/*
 * api.h
 *	  What the files of src/api share.
 */
#ifndef PPL_API_H
#define PPL_API_H

#include "nodes/plannodes.h"
#include "utils/jsonb.h"

#include "plan/rel.h"

/* A query that has been compiled to be looked at, not run.  Any $n is left unbound. */
typedef struct PplInspection
{
	PplRel *logical;
	Query *query;
	PlannedStmt *physical;
} PplInspection;

/* stages.c */
extern PlannedStmt *ppl_optimize(const Query *query, const char *text);
extern PplInspection ppl_inspect(const char *text);

/* logical.c: a C string for each line */
extern List *ppl_describe_plan(const PplRel *rel, bool details);

/* jsonb.c */
extern void ppl_push_key(JsonbParseState **state, const char *key);
extern void ppl_push_text(JsonbParseState **state, const char *key, const char *text);
extern void ppl_push_number(JsonbParseState **state, const char *key, double number);

#endif
