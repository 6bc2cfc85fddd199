/*
 * array.h
 *	  What the functions and commands over arrays share.
 */
#ifndef PPL_FUNCTIONS_ARRAY_H
#define PPL_FUNCTIONS_ARRAY_H

#include "plan/bind.h"

/* JSON may turn out to be an array in any row. */
static inline bool
ppl_may_be_array(PplType type)
{
	return type.kind == PPL_ARRAY || type.oid == JSONBOID || type.oid == JSONOID;
}

/* array.c */
extern PplExpr *ppl_as_array(PplExpr *value, const char *what);
extern PplType ppl_mixed_member_type(PplType a, PplType b);
extern PplExpr *ppl_expand_array(PplRel **rel, PplExpr *array, PplExpr **position);

/* The next state, from this one and a member.  It may add steps to "rel", which starts with no fields of its own. */
typedef List *(*PplReduceStep)(PplRel **rel, List *state, PplExpr *member, PplExpr *position, const void *context);

/* lambda.c */
extern PplRel *ppl_reduce(PplRel *in, PplExpr *array, List *initial, PplReduceStep step, const void *context);

#endif
