/*
 * expr.c
 *	  Expressions as raw nodes.
 *
 * Every constant and computed value is cast to its type in the plan, so that
 * PostgreSQL's typing cannot drift from ours.  A cast that changes nothing
 * leaves no trace in the analysed tree.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/makefuncs.h"

#include "emit/emitter.h"

typedef struct Aggregation
{
	PplEmitter *emitter;
	const PplOver *over;
} Aggregation;

Node *
ppl_raw_column(const char *table, const char *column)
{
	ColumnRef *ref = makeNode(ColumnRef);

	ref->fields = list_make2(makeString(pstrdup(table)), makeString(pstrdup(column)));
	ref->location = -1;
	return (Node *) ref;
}

ResTarget *
ppl_raw_target(const char *name, Node *value)
{
	ResTarget *target = makeNode(ResTarget);

	/* The parser would name it after its cast, whose type we give by OID alone. */
	target->name = pstrdup(name ? name : "value");
	target->val = value;
	target->location = -1;
	return target;
}

Node *
ppl_raw_subselect(SelectStmt *select, const char *alias)
{
	RangeSubselect *range = makeNode(RangeSubselect);

	range->subquery = (Node *) select;
	range->alias = makeAlias(alias, NIL);
	return (Node *) range;
}

static Node *
raw_cast(Node *value, Oid type, int location)
{
	TypeCast *cast = makeNode(TypeCast);

	cast->arg = value;
	cast->typeName = makeTypeNameFromOid(type, -1);
	cast->location = location;
	return (Node *) cast;
}

static Node *
raw_constant(const char *text, Oid type, int location)
{
	A_Const *constant = makeNode(A_Const);

	constant->isnull = text == NULL;
	if (text != NULL)
		constant->val.sval = *makeString(pstrdup(text));
	constant->location = location;
	return raw_cast((Node *) constant, type, location);
}

Node *
ppl_raw_bigint(int64 value)
{
	return raw_constant(psprintf(INT64_FORMAT, value), INT8OID, -1);
}

static Node *
raw_sublink(SubLinkType type, SelectStmt *select, int location)
{
	SubLink *link = makeNode(SubLink);

	link->subLinkType = type;
	link->subselect = (Node *) select;
	link->location = location;
	return (Node *) link;
}

static List *
emit_list(PplEmitter *e, List *exprs, const PplOver *over)
{
	List *nodes = NIL;

	foreach_ptr(PplExpr, expr, exprs)
		nodes = lappend(nodes, ppl_emit_expr(e, expr, over));
	return nodes;
}

List *
ppl_emit_order(PplEmitter *e, List *keys)
{
	List *clause = NIL;

	foreach_ptr(PplSortKey, key, keys)
	{
		SortBy *by = makeNode(SortBy);

		by->node = ppl_emit_expr(e, key->value, NULL);
		by->sortby_dir = key->descending ? SORTBY_DESC : SORTBY_DEFAULT;
		by->sortby_nulls = key->nulls_first ? SORTBY_NULLS_FIRST : SORTBY_NULLS_LAST;
		by->location = key->value->location;
		clause = lappend(clause, by);
	}
	return clause;
}

static WindowDef *
emit_window(PplEmitter *e, const PplWindow *window)
{
	WindowDef *def = makeNode(WindowDef);
	int options =
		FRAMEOPTION_NONDEFAULT | (window->by_value ? FRAMEOPTION_RANGE : FRAMEOPTION_ROWS) | FRAMEOPTION_BETWEEN;

	if (window->from == PPL_FIRST_ROW)
		options |= FRAMEOPTION_START_UNBOUNDED_PRECEDING;
	else if (window->from == 0)
		options |= FRAMEOPTION_START_CURRENT_ROW;
	else
	{
		options |= window->from < 0 ? FRAMEOPTION_START_OFFSET_PRECEDING : FRAMEOPTION_START_OFFSET_FOLLOWING;
		def->startOffset = ppl_raw_bigint(Max(window->from, -window->from));
	}
	if (window->to == PPL_LAST_ROW)
		options |= FRAMEOPTION_END_UNBOUNDED_FOLLOWING;
	else if (window->to == 0)
		options |= FRAMEOPTION_END_CURRENT_ROW;
	else
	{
		options |= window->to < 0 ? FRAMEOPTION_END_OFFSET_PRECEDING : FRAMEOPTION_END_OFFSET_FOLLOWING;
		def->endOffset = ppl_raw_bigint(Max(window->to, -window->to));
	}
	def->partitionClause = emit_list(e, window->partition, NULL);
	def->orderClause = ppl_emit_order(e, window->order);
	def->frameOptions = options;
	def->location = -1;
	return def;
}

static void
finish_aggregate(FuncCall *call, bool ordered, void *context)
{
	PplEmitter *e = ((Aggregation *) context)->emitter;
	const PplOver *over = ((Aggregation *) context)->over;

	if (over == NULL)
		elog(ERROR, "aggregate outside an aggregation");
	call->over = over->window ? emit_window(e, over->window) : NULL;
	if (ordered && over->window == NULL)
		call->agg_order = ppl_emit_order(e, over->order);
	if (over->filter != NULL)
	{
		Node *filter = ppl_emit_expr(e, over->filter, NULL);

		call->agg_filter =
			call->agg_filter ? (Node *) makeBoolExpr(AND_EXPR, list_make2(call->agg_filter, filter), -1) : filter;
	}
}

/* Move repeated arguments into a one-row subquery, and leave references to them in "args". */
static Node *
bind_arguments(List *args, const int *uses)
{
	SelectStmt *values = makeNode(SelectStmt);

	for (int i = 0; i < list_length(args); i++)
	{
		const char *name = psprintf("arg%d", i + 1);

		if (uses[i] < 2)
			continue;
		values->targetList = lappend(values->targetList, ppl_raw_target(name, list_nth(args, i)));
		lfirst(list_nth_cell(args, i)) = ppl_raw_column("ppl_args", name);
	}
	values->limitOffset = ppl_raw_bigint(0);
	return ppl_raw_subselect(values, "ppl_args");
}

static Node *
emit_sql(PplEmitter *e, const PplExpr *expr, const PplOver *over)
{
	int *uses = palloc0(list_length(expr->args) * sizeof(int));
	int highest = ppl_template_uses(expr, uses);
	List *args = emit_list(e, expr->args, over);
	Node *bound = expr->binds_args ? bind_arguments(args, uses) : NULL;
	Aggregation aggregation = {e, over};
	Node *node = ppl_fill_template(expr->text, args, highest, expr->location, finish_aggregate, &aggregation);

	if (bound != NULL)
	{
		SelectStmt *select = makeNode(SelectStmt);

		select->targetList = list_make1(ppl_raw_target(NULL, node));
		select->fromClause = list_make1(bound);
		node = raw_sublink(EXPR_SUBLINK, select, expr->location);
	}
	if (expr->type.oid == RECORDOID || IsA(node, BoolExpr))
		return node;
	return raw_cast(node, expr->type.oid, expr->location);
}

static Node *
emit_filtered(PplEmitter *e, const PplExpr *expr, const PplOver *over)
{
	PplOver filtered = *over;

	filtered.filter = ppl_and(unconstify(PplExpr *, over->filter), lsecond(expr->args));
	return ppl_emit_expr(e, linitial(expr->args), &filtered);
}

static Node *
emit_subquery(PplEmitter *e, const PplExpr *expr)
{
	bool array = strcmp(expr->text, "array") == 0;
	SelectStmt *select = ppl_emit_subselect(e, expr->rel, array);
	SubLink *link;
	RowExpr *row;

	if (strcmp(expr->text, "exists") == 0)
		return raw_sublink(EXISTS_SUBLINK, select, expr->location);
	if (expr->args == NIL)
		return raw_sublink(array ? ARRAY_SUBLINK : EXPR_SUBLINK, select, expr->location);

	row = makeNode(RowExpr);
	row->args = emit_list(e, expr->args, NULL);
	row->row_format = COERCE_IMPLICIT_CAST;
	row->location = expr->location;
	link = (SubLink *) raw_sublink(ANY_SUBLINK, select, expr->location);
	link->testexpr = (Node *) row;
	link->operName = list_make2(makeString("pg_catalog"), makeString("="));
	return (Node *) link;
}

static Node *
emit_parameter(const PplExpr *expr)
{
	ParamRef *ref = makeNode(ParamRef);

	ref->number = expr->id;
	ref->location = expr->location;
	return raw_cast((Node *) ref, expr->type.oid, expr->location);
}

/* "over" is NULL where no aggregate can stand. */
Node *
ppl_emit_expr(PplEmitter *e, const PplExpr *expr, const PplOver *over)
{
	check_stack_depth();
	ppl_check_budget(&e->budget);
	switch (expr->kind)
	{
		case PPL_EXPR_COLUMN:
			if (e->bindings[expr->id].node == NULL)
				elog(ERROR, "column \"%s\" is not in the plan below its use", expr->text);
			return copyObject(e->bindings[expr->id].node);
		case PPL_EXPR_CONSTANT:
			return raw_constant(expr->text, expr->type.oid, expr->location);
		case PPL_EXPR_PARAMETER:
			return emit_parameter(expr);
		case PPL_EXPR_SQL:
			return emit_sql(e, expr, over);
		case PPL_EXPR_FILTERED:
			return emit_filtered(e, expr, over);
		case PPL_EXPR_SUBQUERY:
			return emit_subquery(e, expr);
	}
	pg_unreachable();
}

/* The size that the expression will have with its columns' definitions put in. */
int
ppl_flattened_size(PplEmitter *e, const PplExpr *expr)
{
	int *uses = palloc0(list_length(expr->args) * sizeof(int));
	int64 size = 1;

	check_stack_depth();
	if (expr->kind == PPL_EXPR_COLUMN)
		return e->bindings[expr->id].size;
	if (expr->kind == PPL_EXPR_SQL && !expr->binds_args)
		ppl_template_uses(expr, uses);
	for (int i = 0; i < list_length(expr->args); i++)
		size += (int64) Max(uses[i], 1) * ppl_flattened_size(e, list_nth(expr->args, i));
	/* We do not count how often a subquery names each column, so take it to be twice. */
	if (expr->kind == PPL_EXPR_SUBQUERY)
		for (int id = bms_next_member(expr->uses, -1); id >= 0; id = bms_next_member(expr->uses, id))
			size += (int64) 2 * e->bindings[id].size;
	return (int) Min(size, INT_MAX);
}
