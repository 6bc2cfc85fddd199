/*
 * probe.h
 *	  Columns that depend on the data.
 */
#ifndef PPL_PROBE_H
#define PPL_PROBE_H

#include "parse/syntax.h"
#include "plan/rel.h"

/*
 * Run the relation now, with the caller's privileges, and return the distinct
 * values of the string "label" other than null, as C strings, ordered by the
 * least "rank" of each.  It stops after more than a result can have columns for.
 *
 * A row may have several labels, as an array; they are then ordered by themselves,
 * and "rank" is NULL.
 *
 * *rel gains a check that fails the statement at any other label.  "remedy" is a
 * sentence on how to do without the probe, for the hints; or NULL.
 */
extern List *ppl_probe(PplRel **rel, PplExpr *label, PplExpr *rank, const PplSyntax *command, const char *remedy);

/*
 * The same for a scalar's values, in their order, as ppl_value_label() spells them.  It stops after more than "most".
 * The caller adds the check, which is far cheaper after grouping.
 */
typedef struct PplProbe PplProbe;
extern PplProbe *ppl_probe_values(PplRel *rel, PplExpr *value, int most, const PplSyntax *command, const char *remedy);
extern List *ppl_probed_labels(const PplProbe *probe);
extern PplRel *ppl_check_label(PplRel *rel, PplExpr *label, const PplProbe *probe);

#define PPL_NULL_LABEL "NULL"
extern PplExpr *ppl_value_label(PplExpr *value);

#endif
