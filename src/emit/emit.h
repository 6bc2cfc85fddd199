/*
 * emit.h
 *	  From the plan to a raw parse tree, for PostgreSQL to analyse.
 */
#ifndef PPL_EMIT_H
#define PPL_EMIT_H

#include "nodes/parsenodes.h"

#include "plan/rel.h"

/* A SELECT of the relation's visible fields, in its order. */
extern SelectStmt *ppl_emit(PplRel *rel);

/* The value of an expression that reads no column, as a constant if it is immutable; or else the expression. */
extern PplExpr *ppl_fold(PplExpr *expr);

#endif
