/*
 * rel.c
 *	  The builder's steps that add an operator to the plan.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"

#include "plan/rel.h"

static void
note_uses(PplNode *node, List *values)
{
	foreach_ptr(PplExpr, value, values)
		node->uses = bms_add_members(node->uses, value->uses);
}

static void
note_order(PplNode *node, List *order)
{
	foreach_ptr(PplSortKey, key, order)
		node->uses = bms_add_members(node->uses, key->value->uses);
}

PplRel *
ppl_copy_rel(const PplRel *in)
{
	PplRel *rel = palloc(sizeof(PplRel));

	*rel = *in;
	return rel;
}

/* The relation with a new node on top, and the same fields and order. */
static PplRel *
add_node(PplRel *in, PplNodeKind kind)
{
	PplRel *rel = ppl_copy_rel(in);

	ppl_check_budget(&in->scope->compilation->budget);
	ppl_check_bound(list_length(in->fields), PPL_MAX_FIELDS, "fields", -1);
	rel->node = palloc0(sizeof(PplNode));
	rel->node->kind = kind;
	rel->node->input = in->node;
	rel->node->uses = in->node ? bms_copy(in->node->uses) : NULL;
	rel->node->depth = in->node ? in->node->depth : 0;
	return rel;
}

/* As add_node(), for an operator that may need a SELECT of its own. */
static PplRel *
add_level(PplRel *in, PplNodeKind kind)
{
	PplRel *rel = add_node(in, kind);

	ppl_check_bound(++in->scope->compilation->operators, PPL_MAX_OPERATORS,
					"joins, unions, groupings, windows, limits and subqueries", -1);
	rel->node->depth++;
	return rel;
}

/* A relation in the same scope whose node has no input. */
static PplRel *
add_leaf(PplScope *scope, PplNodeKind kind)
{
	return add_node(&(PplRel){.scope = scope}, kind);
}

/* One row with no fields, in a new scope.  "outer" is NULL unless the pipeline may be correlated. */
PplRel *
ppl_origin(PplCompilation *compilation, PplRel *outer)
{
	PplScope *scope = palloc0(sizeof(PplScope));
	PplRel *rel;

	scope->compilation = compilation;
	scope->outer = outer;
	rel = add_leaf(scope, PPL_NODE_VALUES);
	rel->node->values = list_make1(NIL);
	return rel;
}

PplExpr *
ppl_new_column(PplRel *rel, const char *name, PplType type)
{
	PplExpr *column = ppl_make_expr(PPL_EXPR_COLUMN, type, name, NIL);

	ppl_check_budget(&rel->scope->compilation->budget);
	column->id = rel->scope->compilation->columns++;
	column->uses = bms_make_singleton(column->id);
	return column;
}

/* Add a column to the relation's own, new, node. */
static PplExpr *
add_column(PplRel *rel, const char *name, PplExpr *value)
{
	PplNode *node = rel->node;
	PplExpr *column;

	if (value->kind == PPL_EXPR_PARAMETER && value->type.kind == PPL_NULL)
		value = ppl_cast(value, ppl_type(PPL_STRING));
	column = ppl_new_column(rel, name, value->type);
	column->location = value->location;
	node->columns = lappend(node->columns, column);
	node->values = lappend(node->values, value);
	node->uses = bms_add_members(node->uses, value->uses);
	return column;
}

/* Each field's value is a ppl_new_column() with its name in the table. */
PplRel *
ppl_scan(PplRel *origin, RangeVar *table, List *fields)
{
	PplRel *rel = add_leaf(origin->scope, PPL_NODE_SCAN);

	rel->node->table = table;
	rel->node->columns = ppl_field_values(fields);
	rel->fields = fields;
	return rel;
}

/* At least one row, each a list of expressions with the types of the first. */
PplRel *
ppl_values(PplRel *origin, List *names, List *rows)
{
	PplRel *rel = add_leaf(origin->scope, PPL_NODE_VALUES);

	for (int i = 0; i < list_length(names); i++)
	{
		const char *name = list_nth(names, i);
		PplExpr *first = list_nth(linitial(rows), i);

		rel->fields = lappend(rel->fields, ppl_field(name, ppl_new_column(rel, name, first->type)));
	}
	rel->node->columns = ppl_field_values(rel->fields);
	rel->node->values = rows;
	foreach_ptr(List, row, rows)
		note_uses(rel->node, row);
	return rel;
}

/* Give each volatile call in the value a column, so that it runs once a row however often it is written out. */
static PplExpr *
hoist_volatile(PplRel **rel, PplExpr *value)
{
	List *args = NIL;
	PplExpr *stable;

	check_stack_depth();
	if (!(value->flags & PPL_VOLATILE))
		return value;
	if (value->is_volatile)
	{
		*rel = add_node(*rel, PPL_NODE_COMPUTE);
		return add_column(*rel, "value", value);
	}
	stable = ppl_located(value, value->location);
	stable->flags &= ~PPL_VOLATILE;
	foreach_ptr(PplExpr, arg, value->args)
	{
		args = lappend(args, hoist_volatile(rel, arg));
		stable->uses = bms_union(stable->uses, ((PplExpr *) llast(args))->uses);
	}
	stable->args = args;
	return stable;
}

/* A NULL condition keeps every row. */
PplRel *
ppl_filter(PplRel *in, PplExpr *condition)
{
	PplRel *rel;

	if (condition == NULL)
		return in;
	condition = hoist_volatile(&in, condition);
	rel = add_node(in, PPL_NODE_FILTER);
	rel->node->condition = condition;
	note_uses(rel->node, list_make1(condition));
	return rel;
}

/* A column that holds the value.  It is no field; "name" only labels it in SQL. */
PplExpr *
ppl_compute(PplRel **rel, const char *name, PplExpr *value)
{
	value = hoist_volatile(rel, value);
	if (value->kind == PPL_EXPR_COLUMN && (*rel)->scope->outer == NULL)
		return value;
	*rel = (value->flags & PPL_HAS_SUBQUERY ? add_level : add_node)(*rel, PPL_NODE_COMPUTE);
	return add_column(*rel, name, value);
}

/* A column that holds an aggregate or window function.  The relation keeps its order. */
PplExpr *
ppl_window(PplRel **rel, const char *name, PplExpr *call, PplWindow window)
{
	PplNode *node;

	/* The window's sort would lose the order of the scan. */
	if ((*rel)->order == NIL && (window.partition != NIL || window.order != NIL))
		*rel = ppl_numbered(*rel);
	*rel = add_level(*rel, PPL_NODE_COMPUTE);
	node = (*rel)->node;
	node->window = palloc(sizeof(PplWindow));
	*node->window = window;
	node->window->partition = NIL;
	foreach_ptr(PplExpr, key, window.partition)
		node->window->partition = lappend(node->window->partition, ppl_groupable(key));
	note_uses(node, window.partition);
	note_order(node, window.order);
	return add_column(*rel, name, call);
}

/*
 * A row for each member of the sets, such as unnest($1), which advance together.
 * Returns their columns.  Rows from one input row tie in the order, until the
 * caller adds a key.
 */
List *
ppl_expand(PplRel **rel, List *sets)
{
	*rel = add_level(*rel, PPL_NODE_EXPAND);
	(*rel)->order_is_total = false;
	foreach_ptr(PplExpr, set, sets)
		add_column(*rel, "member", set);
	return (*rel)->node->columns;
}

/* Both lists hold fields, whose values are expressions.  The result has the keys, then the aggregates, in no order. */
PplRel *
ppl_aggregate(PplRel *in, List *keys, List *aggregates)
{
	int flags = 0;
	List *fields = NIL;
	PplRel *rel;

	foreach_ptr(PplField, field, list_concat_copy(keys, aggregates))
	{
		PplField *own = ppl_copy_field(field);

		own->value = hoist_volatile(&in, field->value);
		flags |= own->value->flags;
		fields = lappend(fields, own);
	}
	/* Grouping may sort, and PostgreSQL's sort is not stable. */
	if ((flags & PPL_NEEDS_ORDER) && (keys != NIL || (flags & PPL_SORTS_INPUT)) && in->order == NIL)
		in = ppl_numbered(in);

	rel = add_level(&(PplRel){.scope = in->scope, .node = in->node}, PPL_NODE_AGGREGATE);
	rel->node->keys = list_length(keys);
	rel->node->order = in->order;
	note_order(rel->node, in->order);
	foreach_ptr(PplField, field, fields)
	{
		bool is_key = list_length(rel->node->columns) < list_length(keys);

		field->value = add_column(rel, field->name, is_key ? ppl_groupable(field->value) : field->value);
	}
	rel->fields = fields;
	return rel;
}

static PplRel *
add_limit(PplRel *in, int64 count, int64 offset)
{
	PplRel *rel = add_level(in, PPL_NODE_LIMIT);

	rel->node->count = count;
	rel->node->offset = offset;
	rel->node->order = in->order;
	note_order(rel->node, in->order);
	return rel;
}

/* Do the first rows that the node gives, in this order, depend only on as many first rows of its input? */
static bool
looks_only_back(const PplNode *node, List *order)
{
	if (node->kind != PPL_NODE_COMPUTE || (node->window && (node->window->order != order || node->window->to > 0)))
		return false;
	foreach_ptr(PplSortKey, key, order)
		if (bms_is_member(((PplExpr *) linitial(node->columns))->id, key->value->uses))
			return false;
	return true;
}

/* A window with partitions sorts all of its input.  Limit that to the first rows, if no others are read. */
static PplNode *
limit_partitions(PplRel *in, int64 count)
{
	PplNode *node = in->node;
	PplRel *below = ppl_copy_rel(in);

	check_stack_depth();
	if (!looks_only_back(node, in->order))
		return node;
	below->node = node->input;
	below->node = limit_partitions(below, count);
	if (below->node == node->input && node->window != NULL && node->window->partition != NIL)
		below = add_limit(below, count, 0);
	if (below->node == node->input)
		return node;
	node = memcpy(palloc(sizeof(PplNode)), node, sizeof(PplNode));
	node->input = below->node;
	return node;
}

/* A count of -1 keeps all rows after the offset. */
PplRel *
ppl_limit(PplRel *in, int64 count, int64 offset)
{
	in = ppl_copy_rel(in);
	if (in->order_is_total && count >= 0 && count <= PG_INT64_MAX - offset)
		in->node = limit_partitions(in, count + offset);
	return add_limit(in, count, offset);
}

/* Have the columns so far computed once a row.  No later filter can pass the fence. */
PplRel *
ppl_fence(PplRel *in)
{
	return add_level(in, PPL_NODE_FENCE);
}

/*
 * An inner, left, right or full join, with the fields of both sides.  The first
 * two keep the sort keys of the left.  A NULL condition always holds.  A lateral
 * right side may use the left's columns.
 */
PplRel *
ppl_join(PplRel *left, PplRel *right, JoinType type, PplExpr *condition, bool lateral)
{
	PplRel *rel;
	PplNode *node;

	condition = ppl_joinable(condition, left);
	/* PostgreSQL refuses a full join that has no equality between the sides, so give it one that always holds. */
	if (type == JOIN_FULL)
	{
		PplExpr *one = ppl_compute(&left, "one", ppl_int(1));

		condition = ppl_and(condition, ppl_test("$1 = $2", one, ppl_compute(&right, "one", ppl_int(1))));
	}
	rel = add_level(left, PPL_NODE_JOIN);
	node = rel->node;
	node->right = right->node;
	node->join_type = type;
	node->condition = condition ? condition : ppl_bool(true);
	node->lateral = lateral;
	node->uses = bms_add_members(bms_add_members(node->uses, right->node->uses), node->condition->uses);
	rel->fields = list_concat_copy(left->fields, right->fields);
	rel->order_is_total = false;
	if (type == JOIN_RIGHT || type == JOIN_FULL)
	{
		rel->order = NIL;
		rel->sorted = false;
	}
	return rel;
}

/* Every name among the arms' fields, each with a type wide enough for all. */
static List *
merge_fields(PplRel *rel, List *arms)
{
	List *merged = NIL;

	foreach_ptr(PplRel, arm, arms)
		foreach_ptr(PplField, field, arm->fields)
		{
			PplField *known = ppl_field_named(merged, field->name);

			if (known == NULL)
			{
				known = ppl_copy_field(field);
				known->value = ppl_new_column(rel, field->name, field->value->type);
				merged = lappend(merged, known);
			}
			known->value->type = ppl_widen(known->value->type, field->value->type);
			known->hidden &= field->hidden;
		}
	return merged;
}

/* All rows of all arms, in no order.  Fields match by name; an arm that lacks one gives null. */
PplRel *
ppl_union(List *arms)
{
	PplRel *rel = add_level(&(PplRel){.scope = ((PplRel *) linitial(arms))->scope}, PPL_NODE_UNION);
	PplNode *node = rel->node;

	rel->fields = merge_fields(rel, arms);
	node->columns = ppl_field_values(rel->fields);
	foreach_ptr(PplRel, arm, arms)
	{
		List *values = NIL;

		foreach_ptr(PplField, field, rel->fields)
		{
			PplField *own = ppl_field_named(arm->fields, field->name);
			PplExpr *value = own ? ppl_cast(own->value, field->value->type) : ppl_null(field->value->type);

			if (field->value->type.collation == C_COLLATION_OID && value->type.collation != C_COLLATION_OID)
				value = ppl_collate_c(value);
			values = lappend(values, value);
		}
		node->arms = lappend(node->arms, arm->node);
		node->values = lappend(node->values, values);
		node->uses = bms_add_members(node->uses, arm->node->uses);
		node->depth = Max(node->depth, arm->node->depth + 1);
	}
	return rel;
}

/* The rows that the last step of a recursion made, which have the seed's fields. */
PplRel *
ppl_previous(PplRel *seed)
{
	char *name = psprintf("ppl_recursion_%d", seed->scope->compilation->columns);
	List *fields = NIL;

	foreach_ptr(PplField, field, seed->fields)
		fields = lappend(fields, ppl_field(field->name, ppl_new_column(seed, field->name, field->value->type)));
	return ppl_scan(seed, makeRangeVar(NULL, name, -1), fields);
}

/* The seed, and all that the step makes from "previous" until it makes nothing.  Fields are named as identifiers. */
PplRel *
ppl_recurse(PplRel *seed, PplRel *previous, PplRel *step)
{
	PplRel *rel = ppl_union(list_make2(seed, step));

	rel->node->table = previous->node->table;
	return rel;
}

/* Have the rows computed once.  The result is good only for ppl_read(). */
PplRel *
ppl_share(PplRel *in)
{
	PplRel *rel = add_node(in, PPL_NODE_SHARE);

	rel->node->scope = in->scope;
	rel->node->serial = in->scope->compilation->shares++;
	return rel;
}

/* One use of shared rows.  Its columns are its own, so two uses can be joined. */
PplRel *
ppl_read(PplRel *shared)
{
	PplRel *rel = add_leaf(shared->scope, PPL_NODE_READ);

	rel->node->right = shared->node;
	rel->node->uses = bms_copy(shared->node->uses);
	foreach_ptr(PplField, field, shared->fields)
	{
		PplField *own = ppl_copy_field(field);

		own->value = add_column(rel, field->name, field->value);
		rel->fields = lappend(rel->fields, own);
	}
	foreach_ptr(PplSortKey, key, shared->order)
	{
		PplSortKey *own = palloc(sizeof(PplSortKey));

		*own = *key;
		own->value = add_column(rel, "position", key->value);
		rel->order = lappend(rel->order, own);
	}
	rel->order_is_total = shared->order_is_total;
	rel->sorted = shared->sorted;
	return rel;
}

/*
 * The relation's visible fields as a value.  "form" is "scalar" or "array" (of
 * the one field, in order), "exists", or "in", which compares "left" with them.
 */
PplExpr *
ppl_subquery(const char *form, PplRel *rel, List *left)
{
	List *values = ppl_field_values(ppl_visible_fields(rel));
	PplType type = ppl_type(PPL_BOOLEAN);
	PplExpr *expr;

	if (strcmp(form, "scalar") == 0)
		type = ((PplExpr *) linitial(values))->type;
	else if (strcmp(form, "array") == 0)
		type = ppl_array_type(((PplExpr *) linitial(values))->type);
	expr = ppl_make_expr(PPL_EXPR_SUBQUERY, type, form, left);
	expr->rel = rel;
	expr->flags |= PPL_HAS_SUBQUERY;
	expr->uses = bms_add_members(expr->uses, rel->node->uses);
	foreach_ptr(PplExpr, value, values)
		expr->uses = bms_add_members(expr->uses, value->uses);
	foreach_ptr(PplSortKey, key, rel->order)
		expr->uses = bms_add_members(expr->uses, key->value->uses);
	return expr;
}
