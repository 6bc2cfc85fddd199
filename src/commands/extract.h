/*
 * extract.h
 *	  What the commands that take text apart have in common.
 */
#ifndef PPL_EXTRACT_H
#define PPL_EXTRACT_H

#include "functions/regexp.h"

/* expression string, as children in the roles "field" and "pattern" */
extern void ppl_parse_field_and_pattern(PplParser *p, PplSyntax *command);

/* The child in the role "field", as a string. */
extern PplExpr *ppl_bind_subject(PplRel *in, const PplSyntax *command);

#endif
