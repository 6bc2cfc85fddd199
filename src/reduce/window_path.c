/*
 * window_path.c
 *	  Offering BatchWindow for a query level that has one window.
 */
#include "postgres.h"

#include "catalog/pg_aggregate.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/tlist.h"
#include "parser/parse_agg.h"
#include "parser/parsetree.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "planner/planner.h"
#include "reduce/window.h"

/* Measured against PostgreSQL's own nodes, in its units. */
#define SETUP_COST (500 * cpu_operator_cost)
#define ROW_COST (cpu_tuple_cost / 4)      /* handing on a row, or spooling it */
#define STEP_COST (cpu_operator_cost / 2)  /* hashing a key or updating a state, for one row */
#define EXCHANGE_COST (cpu_tuple_cost / 2) /* merging another process's group */

#define GROUP_OVERHEAD 56 /* bytes for its header, slots and number */
#define STATE_BYTES 40    /* with its result */
#define MOST_RANKED 100   /* a row takes time in proportion to this number */
#define MOST_ROOM 256

typedef struct Window
{
	PlannerInfo *root;
	RelOptInfo *input;
	RelOptInfo *rel;
	WindowAggPath stock; /* a copy, since add_path() frees what it beats */
	List *functions;
	List *conditions; /* on the functions, which the parent may have stopped checking */
	PplWindowSpec spec;
} Window;

static void
keep_column(Window *window, int column)
{
	window->spec.kept = list_append_unique_int(window->spec.kept, column);
}

/* Notes the input's columns that an expression reads, as PostgreSQL will match them. */
static bool
keep_columns(Node *node, void *context)
{
	Window *window = context;
	ListCell *lc;

	if (!node || IsA(node, WindowFunc))
		return false;
	foreach(lc, window->input->reltarget->exprs)
	{
		if (equal(node, lfirst(lc)))
		{
			keep_column(window, foreach_current_index(lc));
			return false;
		}
	}
	return expression_tree_walker(node, keep_columns, context);
}

/* The window's own keys are in the target list even if nothing reads them. */
static void
keep_output(Window *window)
{
	Query *query = window->root->parse;

	foreach_node(TargetEntry, entry, window->root->processed_tlist)
	{
		if (!entry->resjunk || get_sortgroupref_clause_noerr(entry->ressortgroupref, query->sortClause) ||
			get_sortgroupref_clause_noerr(entry->ressortgroupref, query->distinctClause))
			keep_columns((Node *) entry->expr, window);
	}
}

static int
column_of(Window *window, const SortGroupClause *clause)
{
	PathTarget *target = window->input->reltarget;

	for (int column = 0; column < list_length(target->exprs); column++)
	{
		if (get_pathtarget_sortgroupref(target, column) == clause->tleSortGroupRef)
			return column;
	}
	elog(ERROR, "a window's key is not in its input");
}

static int
aligned_width(Window *window, Expr *expr)
{
	PathTarget *target = create_empty_pathtarget();

	add_column_to_pathtarget(target, expr, 0);
	return MAXALIGN(set_pathtarget_cost_width(window->root, target)->width);
}

/* Fills in the partition's keys, or returns false. */
static bool
describe_keys(Window *window)
{
	List *keys = window->stock.winclause->partitionClause;
	PplAggregateSpec *spec = window->spec.grouping;

	if (list_length(keys) > PPL_TABLE_MAX_KEYS || !grouping_is_hashable(keys) || (keys && !enable_hashagg))
		return false;
	foreach_node(SortGroupClause, key, keys)
	{
		Node *expr = list_nth(spec->inputs, column_of(window, key));

		spec->key_columns[spec->nkeys] = column_of(window, key);
		spec->keys[spec->nkeys++] = (PplKey){exprType(expr), key->eqop, exprCollation(expr)};
	}
	return true;
}

static double
count_partitions(Window *window)
{
	List *keys = get_sortgrouplist_exprs(window->stock.winclause->partitionClause, window->root->processed_tlist);

	return estimate_num_groups(window->root, keys, window->stock.path.rows, NULL, NULL);
}

static bool
fit_in_memory(Window *window, double partitions)
{
	const PplAggregateSpec *spec = window->spec.grouping;
	double bytes = GROUP_OVERHEAD + list_length(window->functions) * STATE_BYTES;

	for (int k = 0; k < spec->nkeys; k++)
		bytes += 2.0 * sizeof(Datum) + aligned_width(window, list_nth(spec->inputs, spec->key_columns[k]));
	return partitions * bytes <= (double) get_hash_memory_limit();
}

static Plan *
make_plan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *tlist, List *clauses, List *children)
{
	Window *window = linitial(path->custom_private);
	Plan **input = (Plan **) &llast(children);

	for (int i = 0; list_length(children) == 1 && i < window->spec.depth; i++)
		input = &outerPlan(*input);
	*input = ppl_batched_plan(root, *input);
	return ppl_window_plan(&window->spec, window->functions, tlist, window->conditions, children);
}

static const CustomPathMethods path_methods = {.CustomName = "BatchWindow", .PlanCustomPath = make_plan};

/* "source" gives the rows.  The caller adds its strategy's costs. */
static CustomPath *
make_path(Window *window, PplWindowStrategy strategy, Path *source, double rows)
{
	CustomPath *path = makeNode(CustomPath);
	PathTarget *target = window->stock.path.pathtarget;

	window->spec.strategy = strategy;
	path->path.pathtype = T_CustomScan;
	path->path.parent = window->rel;
	path->path.pathtarget = target;
	path->path.parallel_safe = window->rel->consider_parallel && source->parallel_safe;
	path->path.parallel_workers = source->parallel_workers;
	path->path.rows = rows;
	path->path.startup_cost = SETUP_COST + source->startup_cost + target->cost.startup;
	path->path.total_cost = SETUP_COST + ppl_batched_cost(window->root, source) + target->cost.startup +
							rows * (ROW_COST + target->cost.per_tuple);
	ppl_inherit_disabled_nodes(&path->path, source);
	path->custom_paths = list_make1(source);
	path->custom_private = list_make1(window);
	path->methods = &path_methods;
	return path;
}

/* Copies of PostgreSQL's paths.  Each has sorted its input already, if the window needs that. */
static List *
stock_paths(Window *window)
{
	List *copies = NIL;

	foreach_ptr(Path, path, window->rel->pathlist)
	{
		if (IsA(path, WindowAggPath))
			copies = lappend(copies, memcpy(palloc(sizeof(WindowAggPath)), path, sizeof(WindowAggPath)));
	}
	return copies;
}

/* Adds a path that returns the same rows as the stock one, in the same order. */
static void
add_replacement(Window *window, CustomPath *path, WindowAggPath *stock)
{
	path->path.pathkeys = stock->path.pathkeys;
	path->custom_private = lappend(path->custom_private, stock);
	add_path(window->rel, &path->path);
}

bool
ppl_is_window_path(const Path *path)
{
	return IsA(path, CustomPath) && ((const CustomPath *) path)->methods == &path_methods;
}

/* The WindowAggPath whose order of rows this path keeps, or NULL. */
Path *
ppl_replaced_window(const Path *path)
{
	List *private = ppl_is_window_path(path) ? ((const CustomPath *) path)->custom_private : NIL;

	return list_length(private) > 1 ? lsecond(private) : NULL;
}

static void
add_numbered_paths(Window *window)
{
	keep_output(window);
	foreach_ptr(WindowAggPath, stock, stock_paths(window))
		add_replacement(window, make_path(window, PPL_WINDOW_NUMBERED, stock->subpath, stock->subpath->rows), stock);
}

/* The most that the conditions let row_number() be, or PG_INT64_MAX.  PostgreSQL makes each a < or a <=. */
static int64
last_rank(Window *window)
{
	int64 last = PG_INT64_MAX;

	foreach_node(OpExpr, condition, window->conditions)
	{
		Const *bound =
			IsA(linitial(condition->args), WindowFunc) ? lsecond(condition->args) : linitial(condition->args);

		if (IsA(bound, Const) && !bound->constisnull && ppl_is_integer_type(bound->consttype))
			last = Min(last, ppl_datum_integer(bound->constvalue, bound->constlen));
	}
	return Max(last, 1);
}

static void
add_ranked_paths(Window *window, int count)
{
	WindowClause *clause = window->stock.winclause;
	PathTarget *input = window->input->reltarget;
	RelOptInfo *rankings = makeNode(RelOptInfo);
	List *columns = NIL;
	int bytes = MAXIMUM_ALIGNOF;
	ListCell *lc;

	foreach_node(SortGroupClause, order, clause->orderClause)
		keep_column(window, column_of(window, order));
	if (list_length(window->spec.kept) != list_length(clause->orderClause))
		return;
	keep_output(window);
	if (list_length(window->spec.kept) > FUNC_MAX_ARGS)
		return;
	foreach(lc, window->spec.kept)
	{
		TargetEntry *column =
			makeTargetEntry(list_nth(input->exprs, lfirst_int(lc)), list_length(columns) + 1, NULL, false);

		column->ressortgroupref = get_pathtarget_sortgroupref(input, lfirst_int(lc));
		columns = lappend(columns, column);
		bytes += aligned_width(window, column->expr);
	}
	bytes *= count;

	rankings->reloptkind = RELOPT_UPPER_REL;
	rankings->consider_parallel = window->input->consider_parallel;
	rankings->reltarget = create_empty_pathtarget();
	rankings->reltarget->width = bytes;
	add_column_to_pathtarget(
		rankings->reltarget,
		(Expr *) ppl_ranking_aggregate(columns, clause->orderClause, count, bytes <= MOST_ROOM ? bytes : 0), 0);
	ppl_add_hashed_paths(window->root, window->input, rankings, clause->partitionClause);
	foreach_ptr(Path, source, rankings->pathlist)
	{
		double rows = Min(source->rows * count, window->stock.path.rows);

		add_path(window->rel, &make_path(window, PPL_WINDOW_RANKED, source, rows)->path);
	}
}

/* A table's index scans in this order.  PostgreSQL made none, since it wants the partition's keys first. */
static List *
ordered_scans(PlannerInfo *root, RelOptInfo *table, List *order)
{
	RangeTblEntry *rte = IS_SIMPLE_REL(table) ? planner_rt_fetch(table->relid, root) : NULL;
	List *wanted = root->query_pathkeys;
	RelOptInfo *copy;

	if (!rte || rte->rtekind != RTE_RELATION || rte->inh || rte->tablesample || table->lateral_relids)
		return NIL;
	copy = memcpy(palloc(sizeof(RelOptInfo)), table, sizeof(RelOptInfo));
	copy->pathlist = copy->partial_pathlist = copy->indexlist = NIL;
	foreach_node(IndexOptInfo, index, table->indexlist)
	{
		if (index->sortopfamily)
			copy->indexlist = lappend(copy->indexlist, index);
	}
	root->query_pathkeys = order;
	create_index_paths(root, copy);
	ppl_add_null_order_paths(root, copy, rte);
	root->query_pathkeys = wanted;
	return copy->pathlist;
}

/* Under a LIMIT in the window's order, rows that come in that order are counted by key until enough have passed. */
static void
add_streaming_paths(Window *window, int64 count)
{
	PlannerInfo *root = window->root;
	List *clauses = window->stock.winclause->orderClause;
	List *order;
	double share;

	window->spec.limit = ppl_parent_limit(root, clauses);
	if (window->spec.limit == 0 || !describe_keys(window) || !fit_in_memory(window, window->spec.limit))
		return;
	order = make_pathkeys_for_sortclauses(root, clauses, root->processed_tlist);
	share = Min(1, 2 * window->spec.limit / (count_partitions(window) * (double) count));
	keep_output(window);
	foreach_ptr(Path, source, list_concat(ordered_scans(root, window->input, order), window->input->pathlist))
	{
		Path *path;

		if (!pathkeys_contained_in(order, source->pathkeys) &&
			!pathkeys_contained_in(order, ppl_counted_keys(source, order)))
			continue;
		path = &make_path(window, PPL_WINDOW_NUMBERED, source, source->rows)->path;
		path->total_cost += source->rows * STEP_COST * window->spec.grouping->nkeys;
		path->total_cost = path->startup_cost + share * (path->total_cost - path->startup_cost);
		path->rows = Min(path->rows, window->spec.limit);
		add_path(window->rel, path);
	}
}

/* The same aggregate as GROUP BY would call it. */
static Aggref *
as_aggregate(const WindowFunc *function)
{
	Aggref *aggregate = makeNode(Aggref);
	Oid types[FUNC_MAX_ARGS];
	Oid state_type = GetSysCacheOid1(AGGFNOID, Anum_pg_aggregate_aggtranstype, ObjectIdGetDatum(function->winfnoid));

	aggregate->aggfnoid = function->winfnoid;
	aggregate->aggtype = function->wintype;
	aggregate->aggcollid = function->wincollid;
	aggregate->inputcollid = function->inputcollid;
	aggregate->aggfilter = function->aggfilter;
	aggregate->aggstar = function->winstar;
	aggregate->aggkind = AGGKIND_NORMAL;
	aggregate->location = -1;
	foreach_ptr(Expr, arg, function->args)
	{
		aggregate->args = lappend(aggregate->args, makeTargetEntry(arg, list_length(aggregate->args) + 1, NULL, false));
		aggregate->aggargtypes = lappend_oid(aggregate->aggargtypes, exprType((Node *) arg));
	}
	aggregate->aggtranstype =
		resolve_aggregate_transtype(function->winfnoid, state_type, types, get_aggregate_argtypes(aggregate, types));
	return aggregate;
}

/* Fills in the keys and aggregates, or returns false. */
static bool
describe_totals(Window *window)
{
	const int whole = FRAMEOPTION_START_UNBOUNDED_PRECEDING | FRAMEOPTION_END_UNBOUNDED_FOLLOWING;
	WindowClause *clause = window->stock.winclause;
	PplAggregateSpec *spec = window->spec.grouping;

	if (clause->orderClause || (clause->frameOptions & (whole | FRAMEOPTION_EXCLUSION)) != whole ||
		contain_subplans((Node *) window->functions) || contain_volatile_functions((Node *) window->root->parse))
		return false;
	foreach_node(WindowFunc, function, window->functions)
	{
		PplSeries *series = palloc0(sizeof(PplSeries));
		Aggref *aggregate = function->winagg ? as_aggregate(function) : NULL;

		if (!aggregate || !ppl_can_combine(aggregate))
			return false;
		*series = (PplSeries){list_make1(aggregate), function->args, function->aggfilter};
		spec->series = lappend(spec->series, series);
	}
	return describe_keys(window);
}

/* PostgreSQL's own plan over this input: window->spec.depth nodes. */
static Path *
make_fallback(Window *window, Path *input)
{
	WindowAggPath *path = makeNode(WindowAggPath);

	*path = window->stock;
	path->subpath = (Path *) create_sort_path(window->root, window->rel, input, window->root->window_pathkeys, -1);
	return &path->path;
}

static CustomPath *
make_totaled_path(Window *window, Path *input, Cost exchange)
{
	const PplAggregateSpec *spec = window->spec.grouping;
	CustomPath *path = make_path(window, PPL_WINDOW_TOTALED, input, input->rows);
	QualCost arguments;

	cost_qual_eval(&arguments, window->functions, window->root);
	path->path.total_cost += exchange + input->rows * (ROW_COST + arguments.per_tuple +
													   STEP_COST * (spec->nkeys + list_length(spec->series)));
	path->path.startup_cost = path->path.total_cost - input->rows * ROW_COST;
	return path;
}

/* A subquery's paths can be made into a plan only once. */
static bool
has_subquery(PlannerInfo *root)
{
	for (int i = 1; i < root->simple_rel_array_size; i++)
	{
		if (root->simple_rel_array[i] && root->simple_rel_array[i]->subroot)
			return true;
	}
	return false;
}

static Node *
with_aggregates(Node *node, void *context)
{
	if (node && IsA(node, WindowFunc))
		return (Node *) as_aggregate((WindowFunc *) node);
	return expression_tree_mutator(node, with_aggregates, context);
}

/* PostgreSQL keeps window functions from workers, which might disagree on their values.  Ours agree. */
static bool
suits_workers(Window *window)
{
	List *exprs = list_make2(window->stock.path.pathtarget->exprs, window->conditions);

	return window->input->consider_parallel && is_parallel_safe(window->root, with_aggregates((Node *) exprs, NULL));
}

/* Only a parent query can use these, and it decides whether the order of the rows is worth keeping. */
static void
add_parallel_totaled_paths(Window *window, double groups)
{
	Path *whole = get_cheapest_parallel_safe_total_inner(window->input->pathlist);
	bool may_overflow = window->spec.depth > 0;

	if (!suits_workers(window) || window->root->parse->sortClause ||
		(may_overflow && (!whole || has_subquery(window->root))))
		return;
	window->rel->consider_parallel = true;
	foreach_ptr(Path, input, window->input->partial_pathlist)
	{
		CustomPath *path = make_totaled_path(window, input, groups * (input->parallel_workers + 1) * EXCHANGE_COST);

		path->path.parallel_aware = true;
		if (may_overflow)
			path->custom_paths = list_make2(make_fallback(window, whole), input);
		add_partial_path(window->rel, &path->path);
	}
}

static void
add_totaled_paths(Window *window)
{
	List *keys = window->stock.winclause->partitionClause;
	double groups = count_partitions(window);

	if (keys && (!window->root->window_pathkeys || !fit_in_memory(window, groups)))
		return;
	keep_output(window);
	window->spec.depth = keys ? 2 : 0;
	foreach_ptr(WindowAggPath, stock, keys ? NIL : stock_paths(window))
		add_replacement(window, make_totaled_path(window, stock->subpath, 0), stock);
	foreach_ptr(Path, input, keys ? window->input->pathlist : NIL)
	{
		CustomPath *path = make_totaled_path(window, input, 0);

		path->custom_paths = list_make1(make_fallback(window, input));
		add_path(window->rel, &path->path);
	}
	add_parallel_totaled_paths(window, groups);
}

/* NULL unless the level has just one window, and it is worth the trouble. */
static Window *
find_window(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output)
{
	WindowFuncLists *all =
		find_window_functions((Node *) root->processed_tlist, list_length(root->parse->windowClause));
	WindowAggPath *stock = output->pathlist ? linitial(output->pathlist) : NULL;
	Window *window;

	if (!stock || !IsA(stock, WindowAggPath) || stock->path.total_cost < SETUP_COST || root->parse->hasTargetSRFs ||
		root->minmax_aggs || IS_DUMMY_REL(input) ||
		list_length(all->windowFuncs[stock->winclause->winref]) != all->numWindowFuncs)
		return NULL;
	window = palloc(sizeof(Window));
	*window = (Window){root,
					   input,
					   output,
					   *stock,
					   list_concat_unique(NIL, all->windowFuncs[stock->winclause->winref]),
					   ppl_run_conditions(stock),
					   {.grouping = palloc0(sizeof(PplAggregateSpec))}};
	window->spec.grouping->inputs = input->reltarget->exprs;
	return window;
}

void
ppl_add_window_paths(PlannerInfo *root, RelOptInfo *input, RelOptInfo *output, void *extra)
{
	Window *window = find_window(root, input, output);

	if (!window)
		return;
	if (list_length(window->functions) > 1 || linitial_node(WindowFunc, window->functions)->winfnoid != F_ROW_NUMBER)
	{
		if (describe_totals(window))
			add_totaled_paths(window);
	}
	else if (!window->stock.winclause->partitionClause && !window->conditions)
		add_numbered_paths(window);
	else if (window->stock.winclause->partitionClause && last_rank(window) < PG_INT64_MAX)
	{
		Window *streaming = find_window(root, input, output);

		if (last_rank(window) <= MOST_RANKED)
			add_ranked_paths(window, (int) last_rank(window));
		add_streaming_paths(streaming, last_rank(window));
	}
}
