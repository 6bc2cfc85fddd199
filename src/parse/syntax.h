/*
 * syntax.h
 *	  The syntax tree.
 *
 * Every node has the same shape: a kind, a text and children.  A command tells
 * its children apart by role ("by", "limit"), so code that prints or rewrites
 * the tree needs to know no command.
 */
#ifndef PPL_SYNTAX_H
#define PPL_SYNTAX_H

#include "nodes/pg_list.h"

#include "compat.h"

typedef enum PplSyntaxKind
{
	PPL_SYNTAX_PIPELINE,  /* children are commands */
	PPL_SYNTAX_COMMAND,   /* text is its name */
	PPL_SYNTAX_CLAUSE,    /* a part of a command; text is up to the command */
	PPL_SYNTAX_NAME,      /* field, table or pattern, unquoted, dots included */
	PPL_SYNTAX_STRING,    /* text is unquoted */
	PPL_SYNTAX_BOOLEAN,   /* "true" or "false" */
	PPL_SYNTAX_INTEGER,   /* -5 */
	PPL_SYNTAX_DECIMAL,   /* 1.5 */
	PPL_SYNTAX_FLOAT,     /* 1.5f, without the suffix */
	PPL_SYNTAX_DOUBLE,    /* 1.5d or 1e3, without the suffix */
	PPL_SYNTAX_SPAN,      /* a number and perhaps a unit, as written: 5, 1.5h */
	PPL_SYNTAX_PARAMETER, /* $1; text is the number */
	PPL_SYNTAX_CALL,      /* function or operator; text is its name in lower case */
	PPL_SYNTAX_LAMBDA,    /* children are "parameter" names and a "body" */
	PPL_SYNTAX_SUBQUERY,  /* "scalar", "exists" or "in"; a "search", and for "in" each "value" */
} PplSyntaxKind;

typedef struct PplSyntax
{
	PplSyntaxKind kind;
	const char *text;
	const char *role; /* what it is to its parent, or NULL */
	int location;     /* byte offset in the PPL text */
	List *children;
} PplSyntax;

extern PplSyntax *ppl_syntax(PplSyntaxKind kind, const char *text, int location);

/* Append a child and return it.  A NULL child is skipped, which suits optional parts. */
extern PplSyntax *ppl_add(PplSyntax *parent, const char *role, PplSyntax *child);

/* A call with these arguments, of which the second may be NULL. */
extern PplSyntax *ppl_syntax_call(const char *name, int location, PplSyntax *first, PplSyntax *second);

extern PplSyntax *ppl_child(const PplSyntax *parent, const char *role);
extern List *ppl_children(const PplSyntax *parent, const char *role);

/* The value of the child in a role, or a default where there is none. */
extern const char *ppl_child_text(const PplSyntax *parent, const char *role, const char *otherwise);
extern bool ppl_child_bool(const PplSyntax *parent, const char *role, bool otherwise);
extern int64 ppl_child_int(const PplSyntax *parent, const char *role, int64 otherwise);

#endif
