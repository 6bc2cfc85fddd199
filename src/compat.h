/*
 * compat.h
 *	  Every difference between PostgreSQL 15, 16, 17 and 18.  Older servers are
 *	  made to look like the newest.
 */
#ifndef PPL_COMPAT_H
#define PPL_COMPAT_H

#include <limits.h> /* older servers' headers bring it in */

#if PG_VERSION_NUM >= 160000
#include "nodes/queryjumble.h"
#include "varatt.h"
#endif

#if PG_VERSION_NUM < 160000
#include "utils/acl.h"
#include "utils/queryjumble.h"
#include "utils/tuplesort.h"
#define tuplesort_getdatum(state, forward, copy, ...) tuplesort_getdatum(state, forward, __VA_ARGS__)
#define object_aclcheck(catalog, object, role, mode) catalog##_aclcheck(object, role, mode)
#define ProcedureRelationId_aclcheck pg_proc_aclcheck
#define NamespaceRelationId_aclcheck pg_namespace_aclcheck
#define TypeRelationId_aclcheck pg_type_aclcheck
#define JumbleQuery(query) JumbleQuery(query, NULL) /* the text is for utility statements */
#endif

#if PG_VERSION_NUM < 180000
#include "executor/executor.h"
#include "parser/parse_relation.h"
#define ExecutorRun(query, direction, count) ExecutorRun(query, direction, count, true)
#define expandRTE(rte, index, levels_up, returning, ...) expandRTE(rte, index, levels_up, __VA_ARGS__)
#define ppl_forget_list_location(array) ((void) 0)
#else
#define ppl_forget_list_location(array) ((array)->list_start = (array)->list_end = -1)
#endif

#if PG_VERSION_NUM < 170000
/* Declares "var", so it must not be declared already. */
#define foreach_ptr(type, var, lst)                                                                                    \
	for (type *var = NULL, *var##_once = (type *) 1; var##_once != NULL; var##_once = NULL)                            \
		for (ForEachState var##__state = {(lst), 0};                                                                   \
			 var##__state.i < list_length(var##__state.l) && (var = list_nth(var##__state.l, var##__state.i), true);   \
			 var##__state.i++)
#define foreach_node(type, var, lst) foreach_ptr(type, var, lst)
#endif

#if PG_VERSION_NUM < 180000
#define pg_noreturn _Noreturn
#define ppl_collation_is_c(collation) lc_collate_is_c(collation)
#else
#define ppl_collation_is_c(collation) (pg_newlocale_from_collation(collation)->collate_is_c)
#endif

/* The planner's structures */
#if PG_VERSION_NUM < 170000
#define ppl_run_conditions(path) ((path)->winclause->runCondition)
#else
#define ppl_run_conditions(path) ((path)->runCondition)
#endif

#if PG_VERSION_NUM < 160000
#define ppl_group_clause(root) ((root)->parse->groupClause)
#else
#define ppl_group_clause(root) ((root)->processed_groupClause)
#endif

#if PG_VERSION_NUM < 180000
#define ppl_pathkey_descends(key) ((key)->pk_strategy == BTGreaterStrategyNumber)
#define ppl_inherit_disabled_nodes(path, child) ((void) 0)
#define ppl_copy_sort_direction(to, from) ((void) 0)
#define ppl_flatten_group_exprs(query, node) (node)
#define ppl_index_instrument(scan)
#include "commands/explain.h"
#else
#define ppl_index_instrument(scan) &(scan)->iss_Instrument, /* an argument of index_beginscan() */
#define ppl_pathkey_descends(key) ((key)->pk_cmptype == COMPARE_GT)
#define ppl_inherit_disabled_nodes(path, child) ((path)->disabled_nodes = (child)->disabled_nodes)
#define ppl_copy_sort_direction(to, from) ((to)->reverse_sort = (from)->reverse_sort)
#define ppl_flatten_group_exprs(query, node) ((query)->hasGroupRTE ? flatten_group_exprs(NULL, query, node) : (node))
#include "commands/explain_format.h"
#include "commands/explain_state.h"
#endif

/* Reading pages */
#if PG_VERSION_NUM < 160000
#define ppl_relation_locator(relation) ((relation)->rd_node)
#else
#define ppl_relation_locator(relation) ((relation)->rd_locator)
#endif

#if PG_VERSION_NUM < 170000
#define ppl_check_snapshot_age(snapshot, relation, page) TestForOldSnapshot(snapshot, relation, page)
#else
#define ppl_check_snapshot_age(snapshot, relation, page) ((void) 0)
#endif

#endif
