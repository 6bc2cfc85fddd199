/*
 * logical.c
 *	  The logical plan as text: a line for each operator, with its inputs indented below it.
 *
 * As in the emitter, the columns that are needed flow down the plan, so a column
 * on which the caller's privileges were never checked is not shown.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "api/api.h"

/* Expressions share their parts, so one can be far longer written out than in memory. */
#define MAX_LINE 4000

static const char *const operator_names[] = {
	[PPL_NODE_SCAN] = "Scan",       [PPL_NODE_VALUES] = "Values", [PPL_NODE_FILTER] = "Filter",
	[PPL_NODE_COMPUTE] = "Compute", [PPL_NODE_EXPAND] = "Expand", [PPL_NODE_AGGREGATE] = "Aggregate",
	[PPL_NODE_LIMIT] = "Limit",     [PPL_NODE_FENCE] = "Fence",   [PPL_NODE_JOIN] = "Join",
	[PPL_NODE_UNION] = "Union",     [PPL_NODE_SHARE] = "Share",   [PPL_NODE_READ] = "Read",
};

static const char *const join_names[] = {
	[JOIN_INNER] = "inner", [JOIN_LEFT] = "left", [JOIN_FULL] = "full", [JOIN_RIGHT] = "right"};

typedef struct Description
{
	List *lines;
	bool details;
	List *shares; /* SHARE nodes already shown */
} Description;

/* One operator's line, and what the expressions on it read. */
typedef struct Line
{
	StringInfoData text;
	Bitmapset *needed;
	List *subqueries;
} Line;

static void write_expr(Line *line, const PplExpr *expr);
static void describe_rel(Description *d, const PplRel *rel, int depth);

static void
write_list(Line *line, const char *before, List *exprs)
{
	foreach_ptr(PplExpr, expr, exprs)
	{
		appendStringInfoString(&line->text, before);
		write_expr(line, expr);
		before = ", ";
	}
}

static void
write_template(Line *line, const PplExpr *expr)
{
	int highest = ppl_template_uses(expr, palloc0(list_length(expr->args) * sizeof(int)));

	for (const char *c = expr->text; *c != '\0';)
	{
		/* A quoted name from the catalog may hold anything. */
		const char *closing = *c == '"' ? strchr(c + 1, '"') : NULL;

		if (closing != NULL)
		{
			appendBinaryStringInfo(&line->text, c, (int) (closing + 1 - c));
			c = closing + 1;
		}
		else if (strncmp(c, " OVER ()", strlen(" OVER ()")) == 0)
			c += strlen(" OVER ()");
		else if (strncmp(c, " OVER ordered", strlen(" OVER ordered")) == 0)
			c += strlen(" OVER ordered");
		else if (c[0] == '$' && isdigit((unsigned char) c[1]))
		{
			bool enclosed = (c > expr->text && strchr("([,", c[-1])) || strcmp(expr->text, "$1") == 0;
			char *end;
			int n = (int) strtol(c + 1, &end, 10);
			const PplExpr *arg = n > 0 ? list_nth(expr->args, n - 1) : NULL;

			if (arg == NULL)
				write_list(line, "", list_copy_tail(expr->args, highest));
			else if (!enclosed && arg->kind == PPL_EXPR_SQL && arg->text[0] == '$' && arg->text[2] != '\0')
			{
				write_list(line, "(", list_make1(unconstify(PplExpr *, arg)));
				appendStringInfoChar(&line->text, ')');
			}
			else
				write_expr(line, arg);
			c = end;
		}
		else
			appendStringInfoChar(&line->text, *c++);
	}
}

static void
write_expr(Line *line, const PplExpr *expr)
{
	check_stack_depth();
	line->needed = bms_add_members(line->needed, expr->uses);
	if (line->text.len > MAX_LINE)
	{
		appendStringInfoString(&line->text, "...");
		return;
	}
	switch (expr->kind)
	{
		case PPL_EXPR_COLUMN:
			appendStringInfo(&line->text, "%s#%d", expr->text, expr->id);
			break;
		case PPL_EXPR_CONSTANT:
			if (expr->text == NULL || ppl_is_number(expr->type) || expr->type.kind == PPL_BOOLEAN)
				appendStringInfoString(&line->text, expr->text ? expr->text : "null");
			else
				appendStringInfoString(&line->text, quote_literal_cstr(expr->text));
			break;
		case PPL_EXPR_PARAMETER:
			appendStringInfo(&line->text, "$%d", expr->id);
			break;
		case PPL_EXPR_SQL:
			write_template(line, expr);
			break;
		case PPL_EXPR_FILTERED:
			write_expr(line, linitial(expr->args));
			write_list(line, " where ", list_copy_tail(expr->args, 1));
			break;
		case PPL_EXPR_SUBQUERY:
			write_list(line, "", expr->args);
			appendStringInfo(&line->text, "%s%s subquery", expr->args ? " " : "", expr->text);
			line->subqueries = list_append_unique_ptr(line->subqueries, expr->rel);
			break;
	}
}

static void
write_order(Line *line, List *keys)
{
	const char *before = " order by ";

	foreach_ptr(PplSortKey, key, keys)
	{
		write_list(line, before, list_make1(key->value));
		appendStringInfoString(&line->text, key->descending ? " desc" : "");
		if (key->nulls_first == key->descending)
			appendStringInfoString(&line->text, key->nulls_first ? " nulls first" : " nulls last");
		before = ", ";
	}
}

/* The node's columns from the "first" to before the "last" that are needed, each with its value if it has one. */
static void
write_columns(Line *line, const char *before, const PplNode *node, int first, int last, List *values)
{
	for (int i = first; i < last; i++)
	{
		PplExpr *column = list_nth(node->columns, i);

		if (!bms_is_member(column->id, line->needed) && i >= node->keys && node->kind != PPL_NODE_EXPAND)
			continue;
		write_list(line, before, list_make1(column));
		if (values != NIL)
			write_list(line, " = ", list_make1(list_nth(values, i)));
		before = ", ";
	}
}

static void
write_window(Line *line, const PplWindow *window)
{
	write_list(line, " by ", window->partition);
	write_order(line, window->order);
	appendStringInfo(&line->text, " %s %s to %s", window->by_value ? "range" : "rows",
					 window->from == PPL_FIRST_ROW ? "first" : psprintf("%lld", (long long) window->from),
					 window->to == PPL_LAST_ROW ? "last" : psprintf("%lld", (long long) window->to));
}

static void
write_details(Line *line, const PplNode *node)
{
	int width = list_length(node->columns);

	if (node->table != NULL)
		appendStringInfo(&line->text, " %s", quote_identifier(node->table->relname));
	if (node->kind == PPL_NODE_JOIN)
		appendStringInfo(&line->text, " %s%s", join_names[node->join_type], node->lateral ? " lateral" : "");
	if (node->kind == PPL_NODE_LIMIT && node->count >= 0)
		appendStringInfo(&line->text, " %lld", (long long) node->count);
	if (node->offset > 0)
		appendStringInfo(&line->text, " offset %lld", (long long) node->offset);
	if (node->condition != NULL)
		write_list(line, ": ", list_make1(node->condition));

	if (node->kind == PPL_NODE_UNION)
		foreach_ptr(List, values, node->values)
			write_columns(line, "; ", node, 0, width, values);
	else if (node->kind == PPL_NODE_SCAN || node->kind == PPL_NODE_VALUES)
		write_columns(line, ": ", node, 0, width, NIL);
	else if (node->kind != PPL_NODE_SHARE)
	{
		write_columns(line, ": ", node, node->keys, width, node->values);
		write_columns(line, " by ", node, 0, node->keys, node->values);
	}
	if (node->window != NULL)
		write_window(line, node->window);
	write_order(line, node->order);
}

static void
add_line(Description *d, const char *name, const Line *line, int depth)
{
	d->lines = lappend(d->lines, psprintf("%*s%s%s", 2 * depth, "", name, d->details ? line->text.data : ""));
	foreach_ptr(PplRel, subquery, line->subqueries)
		describe_rel(d, subquery, depth + 2);
}

static void
describe_node(Description *d, const PplNode *node, const Bitmapset *needed, int depth)
{
	Line line = {.needed = bms_copy(needed)};

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (node == NULL)
		return;
	if (node->kind == PPL_NODE_COMPUTE && !bms_is_member(((PplExpr *) linitial(node->columns))->id, needed))
	{
		describe_node(d, node->input, needed, depth);
		return;
	}
	initStringInfo(&line.text);
	write_details(&line, node);
	add_line(d, node->window ? "Window" : operator_names[node->kind], &line, depth);
	if (list_member_ptr(d->shares, node))
		return;
	if (node->kind == PPL_NODE_SHARE)
		d->shares = lappend(d->shares, unconstify(PplNode *, node));
	describe_node(d, node->input, node->lateral ? bms_union(line.needed, node->right->uses) : line.needed, depth + 1);
	describe_node(d, node->right, line.needed, depth + 1);
	foreach_ptr(PplNode, arm, node->arms)
		describe_node(d, arm, line.needed, depth + 1);
}

static void
describe_rel(Description *d, const PplRel *rel, int depth)
{
	const char *before = ": ";
	Line line = {0};

	initStringInfo(&line.text);
	foreach_ptr(PplField, field, ppl_visible_fields(rel))
	{
		if (strcmp(field->name, field->value->text) != 0)
			before = psprintf("%s%s = ", before, field->name);
		write_list(&line, before, list_make1(field->value));
		before = ", ";
	}
	write_order(&line, rel->order);
	add_line(d, depth > 1 ? "Subquery" : "Output", &line, depth);
	describe_node(d, rel->node, line.needed, depth + 1);
}

List *
ppl_describe_plan(const PplRel *rel, bool details)
{
	Description d = {.details = details};

	describe_rel(&d, rel, 1);
	return d.lines;
}
