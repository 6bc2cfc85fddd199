/*
 * emitter.h
 *	  What the files of src/emit share.
 */
#ifndef PPL_EMITTER_H
#define PPL_EMITTER_H

#include "emit/emit.h"

/* How a column is written in the SELECT being built. */
typedef struct PplBinding
{
	Node *node;
	int size; /* once the planner has flattened what it can */
	bool windowed;
} PplBinding;

typedef struct PplEmitter
{
	PplBinding *bindings;  /* by column id */
	PplBinding *enclosing; /* in a subquery, the bindings of the query around it */
	int columns;
	PplBudget budget;
	int64 copies;  /* of columns, that the planner will make */
	List *aliases; /* given to FROM items so far */
	List *shares;  /* WITH items that have readers but are not yet written */
} PplEmitter;

/* What the aggregates in a template are computed over. */
typedef struct PplOver
{
	const PplWindow *window;
	List *order; /* of the input, where there is no window */
	const PplExpr *filter;
} PplOver;

/* expr.c */
extern Node *ppl_emit_expr(PplEmitter *e, const PplExpr *expr, const PplOver *over);
extern List *ppl_emit_order(PplEmitter *e, List *keys);
extern int ppl_flattened_size(PplEmitter *e, const PplExpr *expr);
extern Node *ppl_raw_column(const char *table, const char *column);
extern Node *ppl_raw_bigint(int64 value);
extern ResTarget *ppl_raw_target(const char *name, Node *value);
extern Node *ppl_raw_subselect(SelectStmt *select, const char *alias);

/* select.c */
extern SelectStmt *ppl_emit_subselect(PplEmitter *e, PplRel *rel, bool ordered);

/* template.c */
typedef void (*PplFinishAggregate)(FuncCall *call, bool ordered, void *context);
extern Node *ppl_fill_template(const char *template, List *args, int highest, int location, PplFinishAggregate finish,
							   void *context);

#endif
