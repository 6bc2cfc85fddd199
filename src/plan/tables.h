/*
 * tables.h
 *	  Which tables a name or a pattern means.
 */
#ifndef PPL_TABLES_H
#define PPL_TABLES_H

#include "plan/rel.h"

/* The table as the name spells it, which may be "schema.table", locked; or InvalidOid.  Leaves that in "spelling". */
extern Oid ppl_named_table(const char *name, int location, RangeVar **spelling);

/*
 * The OIDs of the tables that a list of names and patterns (PplSyntax) means,
 * locked; at least one.  None of them holds another's rows.
 */
extern List *ppl_find_tables(PplCompilation *compilation, List *names);

#endif
