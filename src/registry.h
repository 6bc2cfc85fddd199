/*
 * registry.h
 *	  The commands and functions of PPL, a row for each.
 *
 * Dispatch, argument checks, hints, the catalog views and the reference all
 * come from these rows.  Each family keeps its rows in its own file, in a table
 * that ends with {NULL}; families.h lists the tables.
 */
#ifndef PPL_REGISTRY_H
#define PPL_REGISTRY_H

#include "parse/parser.h"
#include "plan/rel.h"

typedef enum PplPlace
{
	PPL_FOLLOWS, /* comes after a pipe */
	PPL_STARTS,  /* makes rows; it is lowered on ppl_origin() */
	PPL_ANYWHERE,
} PplPlace;

typedef struct PplCommandDef
{
	const char *name;
	const char *syntax; /* what follows the name */
	void (*parse)(PplParser *p, PplSyntax *command);
	PplRel *(*lower)(PplRel *in, const PplSyntax *command);
	const char *help;
	const char *example; /* a whole query over the tables of the reference */
	PplPlace place;
} PplCommandDef;

/* A call whose arguments have been converted to the types in its signature. */
typedef struct PplCall
{
	const struct PplFunctionDef *def;
	List *args;
	PplType result; /* as the signature gives it */
	int location;
} PplCall;

/* One of sql, lower and bind says what a call becomes. */
typedef struct PplLowering
{
	const char *sql; /* a template: see ppl_sql() */
	PplExpr *(*lower)(const PplCall *call);
	PplExpr *(*bind)(PplRel *in, const PplSyntax *call); /* takes its arguments as syntax, unchecked */
	void (*parse)(PplParser *p, PplSyntax *call);        /* reads what is between the parentheses */
	const char *detail;                                  /* tells rows that share a C function apart */
	bool is_volatile;
} PplLowering;

/*
 * A signature reads "(s string, from int, length int?) string".  "?" marks an
 * optional parameter and "..." one that takes one or more arguments; "...?"
 * takes any number.  Besides the names of types there are:
 *
 *	 integer, number, array, any	take an argument of that class as it is
 *	 datetime						takes a date, time, timestamp or string as it is
 *	 same							all such arguments are widened to one type
 *
 * As a result, each of these means the type of the first such argument.
 * "string[]" is an array of strings.
 *
 * Overloads are adjacent rows with the same name; the one that needs the least
 * conversion is taken, or else the first.  Only the first has help.
 */
typedef struct PplFunctionDef
{
	const char *name; /* then any aliases, after spaces */
	const char *signature;
	PplLowering lowering;
	const char *help;
	const char *example; /* an expression */
} PplFunctionDef;

/* Scalar functions and aggregates have separate names: max() is both. */
typedef enum PplFunctionClass
{
	PPL_SCALAR,
	PPL_AGGREGATE,
} PplFunctionClass;

typedef struct PplFamily
{
	const char *title;
	const PplCommandDef *commands; /* or */
	const PplFunctionDef *functions;
	PplFunctionClass function_class;
} PplFamily;

/* Ends with {NULL}. */
extern const PplFamily ppl_families[];

#define PPL_COMMANDS(table, title) extern const PplCommandDef table[];
#define PPL_FUNCTIONS(table, title) extern const PplFunctionDef table[];
#define PPL_AGGREGATES(table, title) extern const PplFunctionDef table[];
#include "families.h"

/* These give NULL for an unknown name.  A function's name must be in lower case. */
extern const PplCommandDef *ppl_find_command(const char *name);
extern const PplFunctionDef *ppl_find_function(const char *name, PplFunctionClass function_class);
extern const PplFunctionDef *ppl_next_overload(const PplFunctionDef *def);

extern List *ppl_command_names(void);
extern List *ppl_function_names(PplFunctionClass function_class);

#endif
