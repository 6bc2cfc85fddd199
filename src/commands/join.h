/*
 * join.h
 *	  What other commands need to know about a join command.
 */
#ifndef PPL_JOIN_H
#define PPL_JOIN_H

#include "plan/bind.h"

extern JoinType ppl_join_type(const PplSyntax *command);

#endif
