/*
 * access.h
 *	  What the current role may read.
 *
 * PostgreSQL's executor enforces privileges on the finished query.  These are
 * for what the compiler itself tells or chooses: hints, describe and wildcards.
 */
#ifndef PPL_ACCESS_H
#define PPL_ACCESS_H

#include "plan/rel.h"

/* Any of its columns.  False for a table that has just been dropped. */
extern bool ppl_may_read_table(Oid table);

/* The visible fields, less the columns of tables that the role may not read. */
extern List *ppl_readable_fields(const PplRel *rel);

#endif
