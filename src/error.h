/*
 * error.h
 *	  Pieces of an ereport() about PPL text.
 */
#ifndef PPL_ERROR_H
#define PPL_ERROR_H

#include "nodes/pg_list.h"

/* While this is in force, ppl_errposition() takes offsets into "text". */
extern void ppl_begin_source(ErrorContextCallback *frame, const char *text);
extern void ppl_end_source(ErrorContextCallback *frame);

/* Point the caret at a byte offset of the PPL text; -1 means nowhere. */
extern int ppl_errposition(int location);

/* While this is in force, errors from code that knows no offsets point at "location". */
extern void ppl_begin_pointing(ErrorContextCallback *frame, int location);
extern void ppl_end_pointing(ErrorContextCallback *frame);

/* Hint at the candidate (a C string) nearest to a misspelt name, if any is near. */
extern int ppl_errsuggest(const char *name, List *candidates);

/* The usual error: a SQLSTATE, a caret and a message. */
#define ppl_error(sqlstate, location, ...)                                                                             \
	ereport(ERROR, errcode(sqlstate), errmsg(__VA_ARGS__), ppl_errposition(location))

#endif
