/*
 * printer.h
 *	  What the printer's files share.
 */
#ifndef PPL_PRINTER_H
#define PPL_PRINTER_H

#include "compat.h"
#include "dialect/dialect.h"

/* How loosely the outermost operator of some SQL binds. */
typedef enum PplBinds
{
	PPL_BINDS_ATOM,
	PPL_BINDS_OPERATOR,
	PPL_BINDS_AND,
	PPL_BINDS_OR,
} PplBinds;

typedef struct PplSql
{
	const char *text;
	PplBinds binds;
} PplSql;

/* One SELECT that is being printed. */
typedef struct PplPrinter
{
	const PplDialect *dialect;
	struct PplPrinter *outer;
	Query *query;
	List *names; /* of its columns, as C strings */
	int indent;
	bool qualifies;       /* every column needs its table's name */
	bool outer_qualifies; /* and so do those of its subqueries, which may be correlated */
	List *group_keys;     /* expressions that the dialect would not know where we are now */
	bool *needs_hint;     /* the whole statement does: see unlimited_concat */
} PplPrinter;

/* A function, operator, cast or aggregate. */
typedef struct PplUse
{
	const char *name;
	List *args;
	Oid type;
	const char *native; /* its spelling in PostgreSQL if there is no row for it */
	const char *order;  /* these three are for aggregates */
	const char *window;
	Expr *filter;
} PplUse;

/* aggregate.c */
extern PplSql ppl_print_aggregate(PplPrinter *p, const Aggref *call);
extern PplSql ppl_print_window_call(PplPrinter *p, const WindowFunc *call);

/* constant.c */
extern char *ppl_constant_text(const Const *constant);
extern const char *ppl_print_type(const PplPrinter *p, Oid type, int32 typmod);
extern PplSql ppl_print_constant(PplPrinter *p, const Const *constant);

/* expr.c */
pg_noreturn extern void ppl_refuse(const PplPrinter *p, const char *construct);
extern const char *ppl_print_name(const PplPrinter *p, const char *name);
extern const char *ppl_enclosed(PplSql sql, PplBinds loosest);
extern List *ppl_typed_strings(const PplPrinter *p, Oid function, List *args);
extern bool ppl_is_literal(const Node *node);
extern PplSql ppl_print_expr(PplPrinter *p, Node *node);
extern PplSql ppl_print_key(PplPrinter *p, Node *node);
extern char *ppl_join_texts(List *texts, const char *separator);

/* select.c */
extern List *ppl_column_names(const PplPrinter *p, List *wanted);
extern char *ppl_print_subquery(PplPrinter *p, Query *query, List *names, bool correlated);
extern bool ppl_descends(const PplPrinter *p, SortGroupClause *key, List *targets);
extern const char *ppl_print_order(PplPrinter *p, const char *keyword, List *clauses, List *targets);
extern const char *ppl_print_keys(PplPrinter *p, const char *keyword, List *clauses);

/* simplify.c */
extern Query *ppl_simplify(Query *query);
extern char *ppl_function_name(Oid function);

/* spelling.c */
extern bool ppl_is_plain(Oid type);
extern const char *ppl_type_catalog_name(Oid type);
extern bool ppl_try_spelling(PplPrinter *p, const PplUse *use, PplSql *sql);
extern PplSql ppl_spell(PplPrinter *p, const PplUse *use);

#endif
