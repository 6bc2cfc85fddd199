/*
 * dialect.h
 *	  An analysed Query as SQL text, for PostgreSQL or another engine.
 *
 * One printer serves every dialect.  It works from the Query, where each
 * function, operator and cast has been resolved, and looks each up in the
 * dialect's spellings.  What has no spelling is refused, never guessed at; only
 * PostgreSQL can fall back on writing a call as it is.
 */
#ifndef PPL_DIALECT_H
#define PPL_DIALECT_H

#include "nodes/parsenodes.h"

/*
 * How a dialect writes a call.  The first row whose pattern fits is taken.
 *
 * A pattern is "name" or "name(argument, ...)", with "|" between alternatives.
 * An operator's name is its symbol, and a cast's is its target type.  An argument is:
 *
 *	 text, _text ...		a value of that type, as pg_type names it
 *	 integer, float, number	a value of any such type
 *	 plain					a number, string, boolean or time, which all engines order alike
 *	 array, any				what they say
 *	 const, 'UTC'			a constant that is not null, or one with this text
 *
 * In the SQL:
 *
 *	 $1, $2 ...		the arguments, in parentheses where they need them
 *	 $0				a list of the arguments after the highest one named
 *	 @1, @0			the same, such that strings compare by code point
 *	 #1				a constant interval without months, in microseconds
 *	 $f, $t			the name that was matched, less any schema, and the type of the result
 *	 $o				an aggregate's ORDER BY
 *	 $w				its window, which goes at the end by default
 *	 $g				in place of that, says that this spelling takes no window
 *
 * An aggregate's name ends in _distinct if it has DISTINCT.  With $w or $g, the rows
 * that its FILTER rejects reach it with a null first argument.
 */
typedef struct PplSpelling
{
	const char *pattern;
	const char *sql;
	bool (*adapt)(List *args); /* changes the arguments in place, or declines them */
} PplSpelling;

typedef struct PplTypeSpelling
{
	Oid type;
	const char *name;    /* in a cast */
	const char *literal; /* %s is the value as text, and %q that text in quotes */
	const char *null;    /* if a cast will not do */
} PplTypeSpelling;

typedef struct PplDialect
{
	const char *name;
	const PplSpelling *spellings;                /* ends with {NULL} */
	const PplTypeSpelling *types;                /* ends with {InvalidOid} */
	const char *(*quote_name)(const char *name); /* NULL if it cannot be written */
	const char *(*quote_string)(const char *text);
	const char *array;            /* the function that makes one */
	const char *code_point_order; /* the collation that strings need to compare as PPL's do */
	const char *scan_order;       /* the key for a ranking window, if it must have one */
	const char *no_limit;         /* the LIMIT for an OFFSET, if it must have one */
	const char *values_row;       /* what goes before each row of VALUES */
	const char *unlimited_concat; /* the hint that a statement needs if it has a spelling with $g */
	const char *zip_sets;         /* makes rows of arrays in step; sets are then spelt as arrays */
	bool is_postgresql;
	bool has_filter_clause;
	bool has_nulls_clause;
	bool has_full_join;
	bool has_structs;
	bool has_ordered_aggregates; /* if not, the name ends in _asc or _desc, and the keys follow the arguments */
	bool finds_group_keys;       /* it knows a GROUP BY expression inside another */
} PplDialect;

extern const PplDialect ppl_postgresql;
extern const PplDialect ppl_spark;
extern const PplDialect ppl_mysql;

/* standard.c: what Spark and MySQL write alike.  A dialect's own rows come first. */
extern const PplSpelling ppl_standard_spellings[];
extern const char *ppl_backquote(const char *name);

/* select.c */
extern char *ppl_print(Query *query, const PplDialect *dialect);

#endif
