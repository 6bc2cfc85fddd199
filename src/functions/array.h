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

extern PplExpr *ppl_as_array(PplExpr *value, const char *what);
extern PplType ppl_mixed_member_type(PplType a, PplType b);
extern PplExpr *ppl_expand_array(PplRel **rel, PplExpr *array, PplExpr **position);

#endif
