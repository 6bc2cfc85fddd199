/*
 * rel.h
 *	  The plan, and the builder that commands use to make one.
 *
 * A PplNode is a relational operator over columns known by id.  A PplRel is
 * what a command sees: a node, the names of its columns, and its order.  Naming
 * and sorting make no node; the order takes effect where something consumes it
 * (a limit, a window, the client), so an order that nothing uses costs nothing.
 * Likewise a column that nothing uses is never emitted.
 *
 * A step returns a new relation and leaves its input alone.  One that returns a
 * column takes a PplRel ** and leaves the new relation there.
 */
#ifndef PPL_REL_H
#define PPL_REL_H

#include "nodes/primnodes.h"
#include "parser/parse_node.h"

#include "bounds.h"
#include "plan/expr.h"

/* What all relations of one compilation share. */
typedef struct PplCompilation
{
	ParseState *pstate; /* the enclosing statement's CTEs and transition tables */
	int columns;        /* ids given out */
	int shares;
	int operators; /* those that count towards a node's depth */
	PplBudget budget;
	bool matches_tables;  /* it has a wildcard source */
	bool depends_on_role; /* another role might compile the text differently */
} PplCompilation;

/* A pipeline's surroundings: the whole query, or one subquery. */
typedef struct PplScope
{
	PplCompilation *compilation;
	struct PplRel *outer; /* whose fields a correlated subquery may name */
	const struct PplSyntax *first_command;
} PplScope;

typedef struct PplSortKey
{
	PplExpr *value; /* as ppl_order_key() gives it */
	bool descending;
	bool nulls_first;
} PplSortKey;

/* The rows of a window, counted from the current one: -2 is the second before it. */
#define PPL_FIRST_ROW PG_INT64_MIN
#define PPL_LAST_ROW PG_INT64_MAX

typedef struct PplWindow
{
	List *partition; /* expressions */
	List *order;     /* sort keys */
	int64 from;
	int64 to;
	bool by_value; /* from and to are distances in the one sort key, a bigint, not in rows */
} PplWindow;

typedef enum PplNodeKind
{
	PPL_NODE_SCAN,      /* table; each column's text is its name there */
	PPL_NODE_VALUES,    /* values is a list of rows */
	PPL_NODE_FILTER,    /* condition */
	PPL_NODE_COMPUTE,   /* adds values, over "window" if there is one */
	PPL_NODE_EXPAND,    /* adds values that return sets, in step with each other */
	PPL_NODE_AGGREGATE, /* the first "keys" values are keys; "order" is the input's */
	PPL_NODE_LIMIT,     /* count and offset in "order" */
	PPL_NODE_FENCE,     /* its input is computed as written */
	PPL_NODE_JOIN,      /* input and right, on condition */
	PPL_NODE_UNION,     /* arms; values has a list of columns for each; if recursive, table is its name */
	PPL_NODE_SHARE,     /* its input is computed once, for all its readers */
	PPL_NODE_READ,      /* of the SHARE node in "right"; values are the columns read */
} PplNodeKind;

typedef struct PplNode
{
	PplNodeKind kind;
	struct PplNode *input;
	List *columns;   /* those that it adds */
	List *values;    /* what they are */
	Bitmapset *uses; /* columns read here or below, an enclosing query's among them */
	int depth;       /* how many operators that may need a SELECT of their own lead up to it, within one WITH item */

	RangeVar *table;
	PplExpr *condition;
	PplWindow *window;
	List *order;
	int keys;
	int64 count; /* -1 for all */
	int64 offset;
	struct PplNode *right;
	JoinType join_type;
	bool lateral;
	List *arms;
	PplScope *scope; /* of a SHARE node */
	int serial;      /* likewise: greater than that of any SHARE node below it */
} PplNode;

/* A table that fields come from. */
typedef struct PplTable
{
	Oid oid;
	bool comments_read; /* the rest is origin.c's */
	Bitmapset *time_columns;
	Bitmapset *record_columns;
	Bitmapset *text_columns;
	Bitmapset *keyword_columns;
} PplTable;

typedef struct PplField
{
	const char *name;
	PplExpr *value;          /* in a relation, always a column */
	const char *qualifier;   /* the table or alias in "alias.field", or NULL */
	List *former_qualifiers; /* which it still answers to, if no other field does */
	bool hidden;             /* can be named, but is not in the output or matched by a wildcard */
	PplTable *table;         /* whose column it is, under any name; or NULL */
	AttrNumber column;
	bool assigned; /* by eval or the like */
	bool listed;   /* by the fields command */
} PplField;

typedef struct PplRel
{
	PplScope *scope;
	PplNode *node;
	List *fields;
	List *order;         /* sort keys, which need not be fields; NIL for the order of the scan */
	bool order_is_total; /* no two rows tie */
	bool sorted;         /* the query asked for this order, rather than it falling out of a command */
} PplRel;

/* rel.c: where rows come from */
extern PplRel *ppl_origin(PplCompilation *compilation, PplRel *outer);
extern PplExpr *ppl_new_column(PplRel *rel, const char *name, PplType type);
extern PplRel *ppl_scan(PplRel *origin, RangeVar *table, List *fields);
extern PplRel *ppl_values(PplRel *origin, List *names, List *rows);

/* rel.c: steps */
extern PplRel *ppl_copy_rel(const PplRel *in);
extern PplRel *ppl_filter(PplRel *in, PplExpr *condition);
extern PplExpr *ppl_compute(PplRel **rel, const char *name, PplExpr *value);
extern PplExpr *ppl_window(PplRel **rel, const char *name, PplExpr *call, PplWindow window);
extern List *ppl_expand(PplRel **rel, List *sets);
extern PplRel *ppl_aggregate(PplRel *in, List *keys, List *aggregates);
extern PplRel *ppl_limit(PplRel *in, int64 count, int64 offset);
extern PplRel *ppl_fence(PplRel *in);
extern PplRel *ppl_join(PplRel *left, PplRel *right, JoinType type, PplExpr *condition, bool lateral);
extern PplRel *ppl_union(List *arms);
extern PplRel *ppl_previous(PplRel *seed);
extern PplRel *ppl_recurse(PplRel *seed, PplRel *previous, PplRel *step);
extern PplRel *ppl_share(PplRel *in);
extern PplRel *ppl_read(PplRel *shared);
extern PplExpr *ppl_subquery(const char *form, PplRel *rel, List *left);

/* order.c */
extern PplSortKey *ppl_sort_key(PplExpr *value, bool descending);
extern PplRel *ppl_sort(PplRel *in, List *keys);
extern PplRel *ppl_order_by_keys(PplRel *grouped, int keys, bool nulls_first);
extern PplRel *ppl_reverse(PplRel *in);
extern PplRel *ppl_concatenate(List *arms);
extern PplRel *ppl_numbered(PplRel *in);
extern PplExpr *ppl_row_number(PplRel **rel, List *partition);
extern PplExpr *ppl_rank(PplRel **rel, List *partition);

/* fields.c */
extern PplField *ppl_field(const char *name, PplExpr *value);
extern PplField *ppl_copy_field(const PplField *field);
extern PplField *ppl_field_named(List *fields, const char *name);
extern PplField *ppl_first_field(const PplRel *rel);
extern PplField *ppl_last_field(const PplRel *rel);
extern List *ppl_visible_fields(const PplRel *rel);
extern List *ppl_field_values(List *fields);
extern PplRel *ppl_project(PplRel *in, List *fields);
extern PplRel *ppl_set_field(PplRel *in, const char *name, PplExpr *value);
extern PplRel *ppl_replace_field(PplRel *in, const char *name, PplExpr *value);
extern PplRel *ppl_drop_field(PplRel *in, const char *name);
extern PplRel *ppl_qualify(PplRel *in, const char *qualifier);

#endif
