/*
 * operator.h
 *	  What other functions share with the operators.
 */
#ifndef PPL_OPERATOR_H
#define PPL_OPERATOR_H

#include "plan/expr.h"

/* A number as a double with the same decimal digits, which a float would lose by being widened. */
extern PplExpr *ppl_as_printed(PplExpr *number);

/* For constructs that, unlike the operators, do not read a string beside a number as one. */
extern void ppl_refuse_strings_with_numbers(List *values, const char *what, int location);

#endif
