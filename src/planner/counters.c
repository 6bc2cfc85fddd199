/*
 * counters.c
 *	  Knowing that numbered rows come in the order of their numbers.
 *
 * A command that must keep its input's order numbers the rows, and whatever
 * follows sorts by that number.  PostgreSQL would sort them again, and so read
 * them all before returning one.  Here a path whose rows cannot have moved
 * since they were numbered is offered again with the pathkeys that say so.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "catalog/pg_opfamily_d.h"
#include "catalog/pg_type_d.h"
#include "miscadmin.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "parser/parsetree.h"
#include "utils/fmgroids.h"

#include "compat.h"
#include "planner/planner.h"
#include "reduce/reduce.h"

static bool
counts_rows(const WindowFunc *call, const WindowClause *window)
{
	return window->partitionClause == NIL &&
		   (call->winfnoid == F_ROW_NUMBER ||
			(call->winfnoid == F_COUNT_ && (window->frameOptions & FRAMEOPTION_START_UNBOUNDED_PRECEDING) &&
			 !(window->frameOptions & FRAMEOPTION_EXCLUSION)));
}

static Expr *steady_source(Expr *value, Path *path);

static Expr *
source_in_subquery(Var *column, SubqueryScanPath *scan)
{
	RelOptInfo *rel = scan->path.parent;
	TargetEntry *entry;

	/* Grouping sets can turn even a constant to null. */
	if (!IsA(column, Var) || column->varno != (int) rel->relid || rel->subroot->parse->groupingSets != NIL)
		return NULL;
	entry = get_tle_by_resno(rel->subroot->processed_tlist, column->varattno);
	return entry ? steady_source(entry->expr, scan->subpath) : NULL;
}

/* The constant that the value is, or the window function that makes it rise along the path's rows; or else NULL. */
static Expr *
steady_source(Expr *value, Path *path)
{
	WindowAggPath *window = (WindowAggPath *) path;

	check_stack_depth();
	if (IsA(value, Const))
		return value;
	switch (nodeTag(path))
	{
		case T_SubqueryScanPath:
			return source_in_subquery((Var *) value, (SubqueryScanPath *) path);
		case T_ProjectionPath:
			return steady_source(value, ((ProjectionPath *) path)->subpath);
		case T_ProjectSetPath:
			return steady_source(value, ((ProjectSetPath *) path)->subpath);
		case T_LimitPath:
			return steady_source(value, ((LimitPath *) path)->subpath);
		case T_WindowAggPath:
			if (!IsA(value, WindowFunc) || ((WindowFunc *) value)->winref != window->winclause->winref)
				return steady_source(value, window->subpath);
			return counts_rows((WindowFunc *) value, window->winclause) ? value : NULL;
		case T_CustomPath:
			return ppl_replaced_window(path) ? steady_source(value, ppl_replaced_window(path)) : NULL;
		default:
			return NULL;
	}
}

static Expr *
source_of_key(PathKey *key, Path *path)
{
	if (key->pk_opfamily != INTEGER_BTREE_FAM_OID || ppl_pathkey_descends(key))
		return NULL;
	foreach_ptr(Expr, value, path->pathtarget->exprs)
	{
		if (find_ec_member_matching_expr(key->pk_eclass, value, path->parent->relids))
			return steady_source(value, path);
	}
	return NULL;
}

/* The wanted keys up to the first that changes, if it rises.  Constants before it tell the arms of a union apart. */
List *
ppl_counted_keys(Path *path, List *wanted)
{
	for (int i = 0; i < list_length(wanted); i++)
	{
		Expr *source = source_of_key(list_nth(wanted, i), path);

		if (source == NULL || !IsA(source, Const))
			return source ? list_copy_head(wanted, i + 1) : NIL;
	}
	return NIL;
}

/* Considers the relation's paths of one type, whose size is given. */
static void
add_counted_paths(RelOptInfo *rel, List *wanted, NodeTag type, Size size)
{
	List *counted = NIL;

	foreach_ptr(Path, path, rel->pathlist)
	{
		List *keys = nodeTag(path) == type ? ppl_counted_keys(path, wanted) : NIL;

		if (!pathkeys_contained_in(keys, path->pathkeys))
		{
			counted = lappend(counted, memcpy(palloc(size), path, size));
			((Path *) llast(counted))->pathkeys = keys;
		}
	}
	foreach_ptr(Path, path, counted)
		add_path(rel, path);
}

static bool
arms_take_turns(const MergeAppendPath *merge)
{
	int64 turn = PG_INT64_MIN;

	foreach_ptr(Path, arm, merge->subpaths)
	{
		Const *key = (Const *) source_of_key(linitial(merge->path.pathkeys), arm);

		if (key == NULL || !IsA(key, Const) || key->consttype != INT4OID || key->constisnull ||
			DatumGetInt32(key->constvalue) <= turn)
			return false;
		turn = DatumGetInt32(key->constvalue);
	}
	return true;
}

/* A merge would start every arm before it returned a row. */
static void
add_concatenations(PlannerInfo *root, RelOptInfo *rel)
{
	List *appends = NIL;

	foreach_ptr(MergeAppendPath, merge, rel->pathlist)
	{
		if (IsA(merge, MergeAppendPath) && arms_take_turns(merge))
			appends = lappend(appends, create_append_path(root, rel, merge->subpaths, NIL, merge->path.pathkeys, NULL,
														  0, false, merge->path.rows));
	}
	foreach_ptr(Path, path, appends)
		add_path(rel, path);
}

void
ppl_add_counted_scan_paths(PlannerInfo *root, RelOptInfo *rel, RangeTblEntry *rte)
{
	if (rte->rtekind != RTE_SUBQUERY)
		return;
	add_concatenations(root, rel);
	add_counted_paths(rel, root->query_pathkeys, T_SubqueryScanPath, sizeof(SubqueryScanPath));
}

void
ppl_add_counted_window_paths(PlannerInfo *root, RelOptInfo *input, RelOptInfo *windowed, void *extra)
{
	add_counted_paths(windowed, root->sort_pathkeys, T_WindowAggPath, sizeof(WindowAggPath));
}

static bool
reads_everything(const Query *level)
{
	return level->hasAggs || level->groupClause != NIL;
}

/*
 * PostgreSQL takes it that a level with an ORDER BY reads all of its subqueries,
 * and drops their paths that merely start early.  Keep them, on the way from a
 * table up to a LIMIT.
 */
void
ppl_keep_early_paths(PlannerInfo *root, RelOptInfo *table)
{
	PlannerInfo *limited = root;

	while (limited != NULL && limited->tuple_fraction <= 0 && !reads_everything(limited->parse))
		limited = limited->parent_root;
	if (limited == NULL || limited == root || reads_everything(limited->parse))
		return;
	table->consider_startup = true;
	for (PlannerInfo *level = root; level != limited; level = level->parent_root)
	{
		level->tuple_fraction = limited->tuple_fraction;
		for (int i = 1; i < level->simple_rel_array_size; i++)
		{
			if (level->simple_rel_array[i] != NULL)
				level->simple_rel_array[i]->consider_startup = true;
		}
	}
}
