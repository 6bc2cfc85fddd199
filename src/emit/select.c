/*
 * select.c
 *	  The plan's operators as SELECTs.
 *
 * The columns that are needed flow down the plan, and nothing else is written:
 * PostgreSQL checks privileges on every column named, at any depth.  On the way
 * back up, each operator adds its clause to the SELECT below it, unless SQL's
 * order of evaluation forbids that and the SELECT has to become a subquery.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"

#include "emit/emitter.h"

/* Putting columns' definitions into an expression may grow it by this many nodes. */
#define MAX_GROWTH 256

/* How far a SELECT has got, in SQL's order of evaluation. */
typedef enum Stage
{
	STAGE_WHERE,
	STAGE_GROUPED,
	STAGE_WINDOWED,
	STAGE_CLOSED, /* it takes no more clauses */
} Stage;

/* A SELECT that has no target list yet. */
typedef struct Block
{
	SelectStmt *select;
	Stage stage;
	List *columns; /* those that it offers */
	List *order;   /* the keys of its ORDER BY */
	bool computes; /* some column is more than a reference */
	bool marked;   /* it has work that our planner paths can do */
	int64 weight;  /* columns that it and its subqueries pass on */
} Block;

/* A WITH item. */
typedef struct Share
{
	const PplNode *node;
	const char *name;
	List *values; /* what its readers need; the n-th is its column "cn" */
} Share;

static Block *emit_node(PplEmitter *e, const PplNode *node, Bitmapset *needed);

static bool
name_is_taken(List *taken, const char *name)
{
	foreach_ptr(char, other, taken)
		if (strcmp(other, name) == 0)
			return true;
	return false;
}

/* The name cut to fit an identifier, with a number if that is taken.  Adds it to "taken". */
static char *
claim_name(List **taken, const char *wanted)
{
	const char *suffix = "";
	char *name;

	if (*wanted == '\0')
		wanted = "?column?";
	for (int n = 2;; n++)
	{
		int room = NAMEDATALEN - 1 - (int) strlen(suffix);

		CHECK_FOR_INTERRUPTS();
		name = pnstrdup(wanted, pg_mbcliplen(wanted, strlen(wanted), room));
		if (*suffix != '\0')
			name = psprintf("%s%s", name, suffix);
		if (!name_is_taken(*taken, name))
			break;
		/* Many alike would make counting from 2 quadratic. */
		suffix = psprintf("_%d", n < 10 ? n : list_length(*taken) + n);
	}
	*taken = lappend(*taken, name);
	return name;
}

static Bitmapset *
needing(Bitmapset *needed, List *exprs)
{
	needed = bms_copy(needed);
	foreach_ptr(PplExpr, expr, exprs)
		needed = bms_add_members(needed, expr->uses);
	return needed;
}

static List *
key_values(List *keys)
{
	List *values = NIL;

	foreach_ptr(PplSortKey, key, keys)
		values = lappend(values, key->value);
	return values;
}

static Node *
conjoin(Node *a, Node *b)
{
	if (a == NULL)
		return b;
	if (!IsA(a, BoolExpr) || ((BoolExpr *) a)->boolop != AND_EXPR)
		return (Node *) makeBoolExpr(AND_EXPR, list_make2(a, b), -1);
	((BoolExpr *) a)->args = lappend(((BoolExpr *) a)->args, b);
	return a;
}

static Block *
new_block(Node *from)
{
	Block *block = palloc0(sizeof(Block));

	block->select = makeNode(SelectStmt);
	block->select->fromClause = from ? list_make1(from) : NIL;
	return block;
}

static void
offer(PplEmitter *e, Block *block, PplExpr *column, Node *node, int size)
{
	e->bindings[column->id] = (PplBinding){node, size};
	block->columns = lappend(block->columns, column);
	block->computes |= !IsA(node, ColumnRef);
}

/* The call loads this library when the query is planned, as a view's would not, and then folds away. */
static SelectStmt *
finish(Block *block)
{
	if (block->marked)
	{
		FuncCall *mark = makeFuncCall(list_make2(makeString("ppl"), makeString("mark")), NIL, COERCE_EXPLICIT_CALL, -1);

		block->select->whereClause = conjoin(block->select->whereClause, (Node *) mark);
	}
	return block->select;
}

/* The planner copies a subquery or a join once for each that encloses it. */
static void
add_weight(PplEmitter *e, Block *block, int64 inner)
{
	block->weight += inner + list_length(block->columns);
	e->copies += block->weight;
	ppl_check_copies(e->copies);
}

/* A new SELECT that reads the needed columns from this one. */
static Block *
wrap(PplEmitter *e, Block *inner, Bitmapset *needed)
{
	SelectStmt *select = finish(inner);
	const char *alias = claim_name(&e->aliases, "t");
	Block *outer = new_block(ppl_raw_subselect(select, alias));
	bool fenced = select->limitCount != NULL || select->limitOffset != NULL;
	List *names = NIL;

	foreach_ptr(PplExpr, column, inner->columns)
	{
		PplBinding binding = e->bindings[column->id];
		const char *name;

		if (!bms_is_member(column->id, needed))
			continue;
		name = claim_name(&names, column->text);
		select->targetList = lappend(select->targetList, ppl_raw_target(name, binding.node));
		offer(e, outer, column, ppl_raw_column(alias, name), fenced ? 1 : binding.size);
	}
	add_weight(e, outer, inner->weight);
	return outer;
}

/* OFFSET 0 keeps the planner from flattening a subquery. */
static Block *
fence(PplEmitter *e, Block *block, Bitmapset *needed)
{
	if (block->select->limitCount == NULL && block->select->limitOffset == NULL)
		block->select->limitOffset = ppl_raw_bigint(0);
	return wrap(e, block, needed);
}

/*
 * Emit an operator's input so that the operator can add a clause that holds
 * these expressions, and that comes no earlier than "latest" in SQL's order.
 */
static Block *
emit_input(PplEmitter *e, const PplNode *input, Bitmapset *needed, List *exprs, Stage latest)
{
	Block *block;
	bool closed;

	needed = needing(needed, exprs);
	block = emit_node(e, input, needed);
	closed = block->stage > latest;
	foreach_ptr(PplExpr, expr, exprs)
	{
		if (block->computes && ppl_flattened_size(e, expr) - expr->size > MAX_GROWTH)
			return fence(e, block, needed);
		/* A subquery cannot refer to an aggregate or a window function by repeating it. */
		closed |= (expr->flags & PPL_HAS_SUBQUERY) && block->stage > STAGE_WHERE;
	}
	return closed ? wrap(e, block, needed) : block;
}

/* The node's needed columns and their values, as two lists. */
static List *
needed_values(const PplNode *node, List *values, Bitmapset *needed, List **columns)
{
	List *kept = NIL;

	*columns = NIL;
	for (int i = 0; i < list_length(node->columns); i++)
	{
		PplExpr *column = list_nth(node->columns, i);

		if (node->kind != PPL_NODE_EXPAND && i >= node->keys && !bms_is_member(column->id, needed))
			continue;
		*columns = lappend(*columns, column);
		kept = lappend(kept, list_nth(values, i));
	}
	return kept;
}

static void
define(PplEmitter *e, Block *block, List *columns, List *values, const PplOver *over)
{
	for (int i = 0; i < list_length(columns); i++)
	{
		PplExpr *value = list_nth(values, i);
		int size = (value->flags & PPL_HAS_AGGREGATE) ? 1 : ppl_flattened_size(e, value);

		offer(e, block, list_nth(columns, i), ppl_emit_expr(e, value, over), size);
		/* Written twice, it would run twice. */
		if (value->flags & (PPL_VOLATILE | PPL_HAS_SUBQUERY))
			block->stage = STAGE_CLOSED;
	}
}

static Block *
emit_scan(PplEmitter *e, const PplNode *node, Bitmapset *needed)
{
	RangeVar *table = copyObject(node->table);
	const char *alias = claim_name(&e->aliases, table->relname);
	Block *block = new_block((Node *) table);

	if (strcmp(alias, table->relname) != 0)
		table->alias = makeAlias(alias, NIL);
	foreach_ptr(PplExpr, column, node->columns)
		if (bms_is_member(column->id, needed))
			offer(e, block, column, ppl_raw_column(alias, column->text), 1);
	return block;
}

/* A SELECT from a subquery whose columns are these, in this order. */
static Block *
read_columns(PplEmitter *e, SelectStmt *select, List *columns)
{
	const char *alias = claim_name(&e->aliases, "t");
	RangeSubselect *range = (RangeSubselect *) ppl_raw_subselect(select, alias);
	Block *block = new_block((Node *) range);
	List *names = NIL;

	foreach_ptr(PplExpr, column, columns)
	{
		char *name = claim_name(&names, column->text);

		range->alias->colnames = lappend(range->alias->colnames, makeString(name));
		offer(e, block, column, ppl_raw_column(alias, name), 1);
	}
	return block;
}

static Block *
emit_values(PplEmitter *e, const PplNode *node, Bitmapset *needed)
{
	SelectStmt *select = makeNode(SelectStmt);
	List *columns = NIL;

	if (node->columns == NIL && list_length(node->values) == 1)
		return new_block(NULL);
	foreach_ptr(List, row, node->values)
	{
		List *cells = NIL;

		foreach_ptr(PplExpr, value, needed_values(node, row, needed, &columns))
			cells = lappend(cells, ppl_emit_expr(e, value, NULL));
		select->valuesLists = lappend(select->valuesLists, cells ? cells : list_make1(ppl_raw_bigint(0)));
	}
	return read_columns(e, select, columns);
}

static Block *
emit_filter(PplEmitter *e, const PplNode *node, Bitmapset *needed)
{
	Block *block = emit_input(e, node->input, needed, list_make1(node->condition), STAGE_GROUPED);
	Node **clause = block->stage == STAGE_GROUPED ? &block->select->havingClause : &block->select->whereClause;

	*clause = conjoin(*clause, ppl_emit_expr(e, node->condition, NULL));
	return block;
}

static bool
uses_window(PplEmitter *e, Bitmapset *columns)
{
	for (int id = bms_next_member(columns, -1); id >= 0; id = bms_next_member(columns, id))
		if (e->bindings[id].windowed)
			return true;
	return false;
}

static Block *
emit_window(PplEmitter *e, const PplNode *node, Bitmapset *needed)
{
	const PplWindow *window = node->window;
	List *keys = list_concat(key_values(window->order), window->partition);
	List *exprs = list_concat_copy(node->values, keys);
	Block *block = emit_input(e, node->input, needed, exprs, keys ? STAGE_WINDOWED : STAGE_GROUPED);
	bool grouped = block->select->groupClause != NIL || block->select->havingClause != NULL;

	/* No window can hold another, and no FILTER an aggregate. */
	if (uses_window(e, needing(NULL, exprs)) || (grouped && (((PplExpr *) linitial(exprs))->flags & PPL_HAS_FILTER)))
		block = wrap(e, block, needing(needed, exprs));
	/* A window with no keys sees the order of the scan, unless another window sorts first. */
	block->stage = keys ? STAGE_WINDOWED : STAGE_CLOSED;
	block->marked = true;
	define(e, block, node->columns, node->values, &(PplOver){window});
	e->bindings[((PplExpr *) linitial(node->columns))->id].windowed = true;
	return block;
}

static Block *
emit_compute(PplEmitter *e, const PplNode *node, Bitmapset *needed)
{
	PplExpr *column = linitial(node->columns);
	Block *block;

	if (!bms_is_member(column->id, needed))
		return emit_node(e, node->input, needed);
	if (node->window != NULL)
		return emit_window(e, node, needed);
	block = emit_input(e, node->input, needed, node->values, STAGE_WINDOWED);
	define(e, block, node->columns, node->values, NULL);
	e->bindings[column->id].windowed = uses_window(e, needing(NULL, node->values));
	return block;
}

static Block *
emit_expand(PplEmitter *e, const PplNode *node, Bitmapset *needed)
{
	Block *block = emit_input(e, node->input, needed, node->values, STAGE_WHERE);

	define(e, block, node->columns, node->values, NULL);
	block->stage = STAGE_CLOSED;
	/* The sets make rows even if nobody reads their members. */
	return wrap(e, block, needing(needed, node->columns));
}

/*
 * In SQL, an aggregate over nothing but an enclosing query's columns belongs to
 * that query.  So pass such columns through a subquery, which makes them ours.
 */
static Block *
own_all_columns(PplEmitter *e, Block *block, Bitmapset *used)
{
	Bitmapset *borrowed = bms_copy(used);

	foreach_ptr(PplExpr, column, block->columns)
		borrowed = bms_del_member(borrowed, column->id);
	for (int id = bms_next_member(borrowed, -1); id >= 0; id = bms_next_member(borrowed, id))
	{
		PplExpr *column = ppl_make_expr(PPL_EXPR_COLUMN, ppl_type(PPL_NULL), "outer", NIL);

		column->id = id;
		if (e->enclosing[id].node != NULL)
			offer(e, block, column, copyObject(e->enclosing[id].node), e->enclosing[id].size);
	}
	return block->computes || !bms_is_empty(borrowed) ? wrap(e, block, used) : block;
}

static void
return_borrowed_columns(PplEmitter *e, List *columns)
{
	foreach_ptr(PplExpr, column, columns)
		if (e->enclosing[column->id].node != NULL)
			e->bindings[column->id] = e->enclosing[column->id];
}

static Block *
emit_aggregate(PplEmitter *e, const PplNode *node, Bitmapset *needed)
{
	List *columns;
	List *values = needed_values(node, node->values, needed, &columns);
	List *exprs = list_copy(values);
	List *inputs;
	Block *block;

	foreach_ptr(PplExpr, value, values)
		if (value->flags & PPL_NEEDS_ORDER)
		{
			exprs = list_concat(exprs, key_values(node->order));
			break;
		}
	block = emit_input(e, node->input, NULL, exprs, STAGE_WHERE);
	if (e->enclosing != NULL)
		block = own_all_columns(e, block, needing(NULL, exprs));
	inputs = block->columns;
	block->columns = NIL;
	block->stage = STAGE_GROUPED;
	block->marked = true;
	define(e, block, columns, values, &(PplOver){.order = node->order});
	if (e->enclosing != NULL)
		return_borrowed_columns(e, inputs);
	for (int i = 0; i < node->keys; i++)
		block->select->groupClause = lappend(block->select->groupClause, ppl_emit_expr(e, list_nth(columns, i), NULL));
	/* With no keys, only this makes it one row whichever of its aggregates are used. */
	if (node->keys == 0)
		block->select->havingClause = ppl_emit_expr(e, ppl_bool(true), NULL);
	return block;
}

static void
sort_block(PplEmitter *e, Block *block, List *order)
{
	block->select->sortClause = ppl_emit_order(e, order);
	block->order = order;
	block->marked = true;
}

static Block *
emit_limit(PplEmitter *e, const PplNode *node, Bitmapset *needed)
{
	Block *block = emit_input(e, node->input, needed, key_values(node->order), STAGE_WINDOWED);

	sort_block(e, block, node->order);
	if (node->count >= 0)
	{
		block->select->limitCount = ppl_raw_bigint(node->count);
		block->select->limitOption = LIMIT_OPTION_COUNT;
	}
	if (node->offset > 0)
		block->select->limitOffset = ppl_raw_bigint(node->offset);
	block->stage = STAGE_CLOSED;
	return block;
}

/* One side of a join, as a block whose only clause is FROM; a side that is never null-extended may keep more. */
static Block *
emit_side(PplEmitter *e, const PplNode *node, Bitmapset *needed, bool bare)
{
	Block *block = emit_node(e, node, needed);

	if (block->stage > STAGE_WHERE || block->select->fromClause == NIL ||
		(bare && (block->computes || block->select->whereClause != NULL)))
		return wrap(e, block, needed);
	return block;
}

static Block *
emit_join(PplEmitter *e, const PplNode *node, Bitmapset *needed)
{
	JoinExpr *join = makeNode(JoinExpr);
	Block *left;
	Block *right;

	needed = needing(needed, list_make1(node->condition));
	left = emit_side(e, node->input, node->lateral ? bms_union(needed, node->right->uses) : needed,
					 node->join_type == JOIN_RIGHT || node->join_type == JOIN_FULL);
	if (node->lateral)
	{
		right = wrap(e, emit_node(e, node->right, needed), needed);
		linitial_node(RangeSubselect, right->select->fromClause)->lateral = true;
	}
	else
		right = emit_side(e, node->right, needed, true);

	join->jointype = node->join_type;
	join->larg = linitial(left->select->fromClause);
	join->rarg = linitial(right->select->fromClause);
	join->quals = ppl_emit_expr(e, node->condition, NULL);
	left->select->fromClause = list_make1(join);
	left->columns = list_concat(left->columns, right->columns);
	add_weight(e, left, right->weight);
	return left;
}

/* A SELECT of these values, in this order if there is one. */
static Block *
emit_select(PplEmitter *e, const PplNode *node, List *values, List *order)
{
	Bitmapset *needed = needing(NULL, list_concat(key_values(order), values));
	Block *block = emit_node(e, node, needed);
	bool resort = order != NIL && order != block->order;
	bool subquery = false;

	foreach_ptr(PplExpr, value, values)
		subquery |= (value->flags & PPL_HAS_SUBQUERY) != 0;
	if ((resort && block->stage == STAGE_CLOSED) || (subquery && block->stage > STAGE_WHERE))
		block = wrap(e, block, needed);
	if (order != NIL && order != block->order)
		sort_block(e, block, order);
	foreach_ptr(PplExpr, value, values)
		block->select->targetList =
			lappend(block->select->targetList, ppl_raw_target(NULL, ppl_emit_expr(e, value, NULL)));
	return block;
}

static void
prepend_with_item(SelectStmt *select, const char *name, List *columns, SelectStmt *query)
{
	CommonTableExpr *cte = makeNode(CommonTableExpr);

	cte->ctename = pstrdup(name);
	cte->aliascolnames = columns;
	cte->ctematerialized = CTEMaterializeAlways;
	cte->ctequery = (Node *) query;
	cte->location = -1;
	if (select->withClause == NULL)
	{
		select->withClause = makeNode(WithClause);
		select->withClause->location = -1;
	}
	select->withClause->ctes = lcons(cte, select->withClause->ctes);
}

/* WITH RECURSIVE name (columns) AS (terms) SELECT columns FROM name */
static SelectStmt *
make_recursive(const PplNode *node, SelectStmt *terms)
{
	const char *name = node->table->relname;
	SelectStmt *select = new_block((Node *) copyObject(node->table))->select;
	List *names = NIL;

	foreach_ptr(PplExpr, column, node->columns)
	{
		names = lappend(names, makeString(pstrdup(column->text)));
		select->targetList = lappend(select->targetList, ppl_raw_target(NULL, ppl_raw_column(name, column->text)));
	}
	prepend_with_item(select, name, names, terms);
	select->withClause->recursive = true;
	return select;
}

static Block *
emit_union(PplEmitter *e, const PplNode *node, Bitmapset *needed)
{
	SelectStmt *all = NULL;
	List *columns = NIL;

	if (node->table != NULL)
		needed = needing(needed, node->columns);
	for (int i = 0; i < list_length(node->arms); i++)
	{
		List *values = needed_values(node, list_nth(node->values, i), needed, &columns);
		SelectStmt *arm = finish(emit_select(e, list_nth(node->arms, i), values, NIL));
		SelectStmt *both = makeNode(SelectStmt);

		both->op = SETOP_UNION;
		both->all = true;
		both->larg = all;
		both->rarg = arm;
		all = all ? both : arm;
	}
	return read_columns(e, node->table ? make_recursive(node, all) : all, columns);
}

static Share *
find_share(PplEmitter *e, const PplNode *node)
{
	Share *share;

	foreach_ptr(Share, known, e->shares)
		if (known->node == node)
			return known;
	share = palloc0(sizeof(Share));
	share->node = node;
	share->name = claim_name(&e->aliases, "ppl_shared");
	e->shares = lappend(e->shares, share);
	return share;
}

static Block *
emit_read(PplEmitter *e, const PplNode *node, Bitmapset *needed)
{
	Share *share = find_share(e, node->right);
	RangeVar *table = makeRangeVar(NULL, pstrdup(share->name), -1);
	Block *block = new_block((Node *) table);
	List *columns;
	List *values = needed_values(node, node->values, needed, &columns);

	table->alias = makeAlias(claim_name(&e->aliases, "t"), NIL);
	for (int i = 0; i < list_length(values); i++)
	{
		int n = 0;

		share->values = list_append_unique_ptr(share->values, list_nth(values, i));
		while (list_nth(share->values, n) != list_nth(values, i))
			n++;
		offer(e, block, list_nth(columns, i), ppl_raw_column(table->alias->aliasname, psprintf("c%d", n + 1)), 1);
	}
	return block;
}

static Block *
emit_node(PplEmitter *e, const PplNode *node, Bitmapset *needed)
{
	check_stack_depth();
	switch (node->kind)
	{
		case PPL_NODE_SCAN:
			return emit_scan(e, node, needed);
		case PPL_NODE_VALUES:
			return emit_values(e, node, needed);
		case PPL_NODE_FILTER:
			return emit_filter(e, node, needed);
		case PPL_NODE_COMPUTE:
			return emit_compute(e, node, needed);
		case PPL_NODE_EXPAND:
			return emit_expand(e, node, needed);
		case PPL_NODE_AGGREGATE:
			return emit_aggregate(e, node, needed);
		case PPL_NODE_LIMIT:
			return emit_limit(e, node, needed);
		case PPL_NODE_FENCE:
			return fence(e, emit_node(e, node->input, needed), needed);
		case PPL_NODE_JOIN:
			return emit_join(e, node, needed);
		case PPL_NODE_UNION:
			return emit_union(e, node, needed);
		case PPL_NODE_READ:
			return emit_read(e, node, needed);
		case PPL_NODE_SHARE:
			break;
	}
	elog(ERROR, "shared rows are used without being read");
}

static void
emit_share(PplEmitter *e, SelectStmt *select, const Share *share)
{
	List *names = NIL;

	for (int n = 1; n <= list_length(share->values); n++)
		names = lappend(names, makeString(psprintf("c%d", n)));
	prepend_with_item(select, share->name, names, finish(emit_select(e, share->node->input, share->values, NIL)));
}

/*
 * Write the WITH items that belong to a query, now that their readers have said
 * what they need.  One may read another made before it, so the newest go first.
 */
static void
attach_shares(PplEmitter *e, SelectStmt *select, const PplRel *outer, bool outermost)
{
	for (;;)
	{
		Share *newest = NULL;

		foreach_ptr(Share, share, e->shares)
			if ((outermost || (outer != NULL && share->node->scope->outer == outer)) &&
				(newest == NULL || share->node->serial > newest->node->serial))
				newest = share;
		if (newest == NULL)
			return;
		e->shares = list_delete_ptr(e->shares, newest);
		emit_share(e, select, newest);
	}
}

/* The relation's visible fields, as a subquery of the SELECT being built. */
SelectStmt *
ppl_emit_subselect(PplEmitter *e, PplRel *rel, bool ordered)
{
	PplBinding *further_out = e->enclosing;
	PplBinding *enclosing = e->enclosing = e->bindings;
	List *values = ppl_field_values(ppl_visible_fields(rel));
	SelectStmt *select;

	/* It may read the same plan as the enclosing query, and so bind the same columns. */
	e->bindings = memcpy(palloc(e->columns * sizeof(PplBinding)), enclosing, e->columns * sizeof(PplBinding));
	select = finish(emit_select(e, rel->node, values, ordered ? rel->order : NIL));
	attach_shares(e, select, rel->scope->outer, false);
	pfree(e->bindings);
	e->bindings = enclosing;
	e->enclosing = further_out;
	return select;
}

SelectStmt *
ppl_emit(PplRel *rel)
{
	int columns = rel->scope->compilation->columns;
	PplEmitter emitter = {palloc0(columns * sizeof(PplBinding)), .columns = columns,
						  .budget = rel->scope->compilation->budget};
	List *fields = ppl_visible_fields(rel);
	Block *block = emit_select(&emitter, rel->node, ppl_field_values(fields), rel->order);
	List *names = NIL;

	for (int i = 0; i < list_length(fields); i++)
		list_nth_node(ResTarget, block->select->targetList, i)->name =
			claim_name(&names, ((PplField *) list_nth(fields, i))->name);
	block->marked = true;
	attach_shares(&emitter, block->select, NULL, true);
	return finish(block);
}
