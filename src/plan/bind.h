/*
 * bind.h
 *	  From syntax to the plan: names, expressions, calls and pipelines.
 */
#ifndef PPL_BIND_H
#define PPL_BIND_H

#include "registry.h"
#include "name_pattern.h"

/* bind.c */
extern PplExpr *ppl_bind(PplRel *in, const PplSyntax *syntax);
extern List *ppl_bind_list(PplRel *in, List *syntax);
extern PplExpr *ppl_bind_condition(PplRel *in, const PplSyntax *syntax);
extern PplExpr *ppl_bind_aggregate(PplRel *in, const PplSyntax *call);
extern PplRel *ppl_lower_pipeline(PplRel *in, const PplSyntax *pipeline);
extern PplRel *ppl_lower_subsearch(PplRel *in, const PplSyntax *pipeline, bool correlated);

/* call.c */
extern PplExpr *ppl_call(PplFunctionClass function_class, const char *name, List *args, int location);

static inline PplExpr *
ppl_arg(const PplCall *call, int n)
{
	return n < list_length(call->args) ? list_nth(call->args, n) : NULL;
}

/* names.c */
extern PplField *ppl_lookup_field(PplRel *in, const char *name);
extern PplField *ppl_lookup_path(const PplRel *in, const char *name);
extern PplField *ppl_bind_field(PplRel *in, const PplSyntax *name);
extern List *ppl_bind_fields(PplRel *in, List *names);
extern PplField *ppl_find_time_field(const PplRel *in);
extern PplField *ppl_time_field(PplRel *in, int location);
extern List *ppl_bind_pattern(PplRel *in, const PplSyntax *pattern);

/* origin.c */
typedef enum PplMatching
{
	PPL_UNDECLARED,
	PPL_BY_WORDS, /* "@ppl text" */
	PPL_BY_VALUE, /* "@ppl keyword" */
} PplMatching;

extern PplMatching ppl_declared_matching(const PplField *field);
extern bool ppl_is_remote(const PplField *field);
extern PplField *ppl_marked_time(const PplRel *rel);
extern PplField *ppl_implied_time(const PplRel *rel);
extern List *ppl_records(const PplRel *rel);

#endif
