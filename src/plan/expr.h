/*
 * expr.h
 *	  Typed expressions.  They are never changed once made, so they can be shared.
 */
#ifndef PPL_EXPR_H
#define PPL_EXPR_H

#include "nodes/bitmapset.h"
#include "nodes/pg_list.h"

#include "compat.h"
#include "plan/type.h"

typedef enum PplExprKind
{
	PPL_EXPR_COLUMN,    /* id; text is a name to show in SQL */
	PPL_EXPR_CONSTANT,  /* text as the type's input function reads it, or NULL */
	PPL_EXPR_PARAMETER, /* id */
	PPL_EXPR_SQL,       /* text is a template over args */
	PPL_EXPR_FILTERED,  /* the aggregates in args[0] see only rows where args[1] holds */
	PPL_EXPR_SUBQUERY,  /* text is "scalar", "exists", "array" or "in", over rel; args are the left of "in" */
} PplExprKind;

/* What an expression or any part of it holds. */
#define PPL_VOLATILE 0x01
#define PPL_HAS_SUBQUERY 0x02
#define PPL_HAS_AGGREGATE 0x04
#define PPL_NEEDS_ORDER 0x08 /* an aggregate that depends on the order of its input */
#define PPL_SORTS_INPUT 0x10 /* an aggregate for which PostgreSQL may sort the rows that all of them see */
#define PPL_HAS_FILTER 0x20  /* an aggregate with FILTER */

typedef struct PplExpr
{
	PplExprKind kind;
	PplType type;
	int location;
	int id;
	const char *text;
	List *args;
	struct PplRel *rel;
	bool is_volatile; /* this very call is */
	bool binds_args;  /* the template repeats an argument too large to write out again */

	struct PplExpr *path;        /* where this is the first of the values that a path finds, that path */
	struct PplExpr *as_join_key; /* see ppl_joinable() */

	int flags;
	int size;        /* roughly, the number of nodes in its SQL */
	Bitmapset *uses; /* ids of the columns it reads */
} PplExpr;

extern PplExpr *ppl_make_expr(PplExprKind kind, PplType type, const char *text, List *args);
extern PplExpr *ppl_located(const PplExpr *expr, int location);

extern PplExpr *ppl_constant(PplType type, const char *text);
extern PplExpr *ppl_null(PplType type);
extern PplExpr *ppl_bool(bool value);
extern PplExpr *ppl_int(int64 value);
extern PplExpr *ppl_double(double value);
extern PplExpr *ppl_string(const char *value);
extern bool ppl_is_constant(const PplExpr *expr);

/*
 * An expression from a template, which is an SQL expression written by us and
 * never holds a value from the query.  Its result is cast to "type".
 *
 *	 $1, $2 ...			the arguments, put in as trees
 *	 $0					in a list, all the arguments after the highest $n
 *	 f(...) OVER ()		an aggregate or window function; the plan supplies any window
 *	 f(...) OVER ordered	the same, for one that depends on the order of its input
 *
 * Names without a schema are taken from pg_catalog.  BETWEEN, NOT IN and
 * "CASE x WHEN" look operators up through search_path, so they are refused.
 * An argument may be repeated freely: a large or volatile one is computed only once.
 */
extern PplExpr *ppl_sql_list(PplType type, const char *template, List *args);
extern PplExpr *ppl_sql_array(PplType type, const char *template, PplExpr *const *args);
#define ppl_sql(type, template, ...) ppl_sql_array(type, template, (PplExpr *const[]){__VA_ARGS__, NULL})
#define ppl_test(template, ...) ppl_sql(ppl_type(PPL_BOOLEAN), template, __VA_ARGS__)

extern int ppl_template_uses(const PplExpr *expr, int *uses);

/* A NULL operand of these two is left out. */
extern PplExpr *ppl_and(PplExpr *a, PplExpr *b);
extern PplExpr *ppl_or(PplExpr *a, PplExpr *b);
extern PplExpr *ppl_not(PplExpr *a);
extern PplExpr *ppl_all_present(List *values);
extern PplExpr *ppl_if(PplExpr *condition, PplExpr *then, PplExpr *otherwise);
extern PplExpr *ppl_only_where(PplExpr *aggregate, PplExpr *condition);

/* cast.c */
#define PPL_NO_CONVERSION (-1)
extern int ppl_conversion_cost(PplType from, PplType to);
extern bool ppl_common_type(PplType a, PplType b, PplType *common);
extern PplType ppl_widen(PplType a, PplType b);
extern PplType ppl_result_type(PplType a, PplType b);
extern List *ppl_unify(List *values, const char *what, int location);
extern PplExpr *ppl_cast(PplExpr *value, PplType to);
extern List *ppl_cast_each(List *values, PplType to);
extern PplExpr *ppl_coerce(PplExpr *value, PplKind to);
extern PplExpr *ppl_zone(void);

/* compare.c */
extern PplExpr *ppl_compare(const char *op, PplExpr *a, PplExpr *b);
extern PplExpr *ppl_in(PplExpr *value, List *candidates);
extern PplExpr *ppl_joinable(PplExpr *condition, const struct PplRel *side);
extern bool ppl_can_sort(PplType type);
extern PplExpr *ppl_sortable(PplExpr *value);
extern PplExpr *ppl_order_key(PplExpr *value);
extern PplExpr *ppl_groupable(PplExpr *value);

/* collation.c */
extern PplExpr *ppl_collate_c(PplExpr *value);
extern PplExpr *ppl_in_code_point_order(PplExpr *value);
extern PplExpr *ppl_searchable(PplExpr *value);
extern Oid ppl_common_collation(Oid a, Oid b);
extern List *ppl_reconcile_collations(List *values);

#endif
