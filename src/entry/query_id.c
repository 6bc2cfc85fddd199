/*
 * query_id.c
 *	  What pg_stat_statements needs to count pipelines correctly.
 *
 * It shows a statement with its PPL text as written, and with the constants
 * outside that text, arguments included, replaced by parameters.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "nodes/nodeFuncs.h"

#include "compat.h"
#include "entry/entry.h"

static bool
forget_locations_walker(Node *node, void *context)
{
	if (node == NULL)
		return false;
	if (IsA(node, Query))
		return query_tree_walker((Query *) node, forget_locations_walker, context, 0);
	if (IsA(node, Const))
		((Const *) node)->location = -1;
	else if (IsA(node, ArrayExpr))
		ppl_forget_list_location((ArrayExpr *) node);
	return expression_tree_walker(node, forget_locations_walker, context);
}

/* Locations in a compiled query are in the PPL text, but would be taken for places in the statement. */
void
ppl_forget_locations(Query *query)
{
	if (IsQueryIdEnabled())
		forget_locations_walker((Node *) query, NULL);
}

/* A query id ignores constants, but patterns, JSON paths and pivot values all compile to constants. */
void
ppl_mix_query_id(Query *query, const char *text)
{
	if (query->queryId != 0)
		query->queryId = hash_bytes_extended((const unsigned char *) text, (int) strlen(text), query->queryId) | 1;
}
