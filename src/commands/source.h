/*
 * source.h
 *	  Tables as commands name them.
 */
#ifndef PPL_SOURCE_H
#define PPL_SOURCE_H

#include "plan/bind.h"

/* One name, such as logs, public.logs or logs-2021.01*. */
extern PplSyntax *ppl_parse_table(PplParser *p);
extern PplRel *ppl_lower_table(PplRel *in, const PplSyntax *name);

/* (table {"," table} | subsearch) ["as" alias] */
extern PplSyntax *ppl_parse_source(PplParser *p);
extern PplRel *ppl_lower_source(PplRel *in, const PplSyntax *source);

#endif
