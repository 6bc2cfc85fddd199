/*
 * compile.h
 *	  The compiler as its callers see it: PPL text in, a Query out.
 */
#ifndef PPL_COMPILE_H
#define PPL_COMPILE_H

#include "parser/parse_node.h"

/*
 * Compile PPL text and analyse it as a subquery of "scope", which supplies
 * outer CTEs, transition tables and the hooks for $n.  Every $n reaches those
 * hooks as a ParamRef directly under a cast to the type that its use wants.
 *
 * An error's cursor position counts characters of the PPL text, so the caller
 * installs an error callback that moves it to where the user will see it.
 *
 * "has_wildcard", unless null, is told whether a wildcard chose any of the tables.
 */
extern Query *ppl_compile(const char *text, ParseState *scope, bool *has_wildcard);

/* The same in two steps, without ppl.size_limit. */
extern struct PplRel *ppl_plan(const char *text, ParseState *scope);
extern Query *ppl_analyse(struct PplRel *plan, const char *text);

#endif
