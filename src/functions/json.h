/*
 * json.h
 *	  What the functions and commands over JSON text share.
 */
#ifndef PPL_FUNCTIONS_JSON_H
#define PPL_FUNCTIONS_JSON_H

#include "plan/expr.h"

extern PplExpr *ppl_json_text(PplExpr *value);

#endif
