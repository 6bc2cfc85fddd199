/*
 * aggregate.c
 *	  Printing aggregates and window functions.
 */
#include "postgres.h"

#include "catalog/pg_aggregate.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"

#include "dialect/printer.h"

/* Each of our sliding window functions is an aggregate over a frame. */
static const struct
{
	const char *sliding;
	const char *aggregate;
	const char *of_itself; /* where both arguments are the same */
} frame_aggregates[] = {
	{"ppl.moving_sum", "sum"},
	{"ppl.moving_avg", "avg"},
	{"ppl.moving_var_samp", "var_samp"},
	{"ppl.moving_var_pop", "var_pop"},
	{"ppl.moving_arg_min", "ppl.arg_min", "min"},
	{"ppl.moving_arg_max", "ppl.arg_max", "max"},
	{"ppl.moving_first", "ppl.first"},
	{"ppl.moving_last", "ppl.last"},
	{"ppl.moving_take", "ppl.take"},
	{"ppl.moving_values", "ppl.distinct_values"},
};

/* Keys that all go PPL's way in one direction compare as one struct does. */
static void
order_by_arguments(PplPrinter *p, const Aggref *call, PplUse *use)
{
	bool descending = !linitial_node(SortGroupClause, call->aggorder)->nulls_first;

	foreach_node(SortGroupClause, key, call->aggorder)
	{
		if (key->nulls_first == descending || ppl_descends(p, key, call->args) != descending)
			ppl_refuse(p, psprintf("%s over rows sorted in both directions", use->name));
		use->args = lappend(use->args, get_sortgroupclause_expr(key, call->args));
	}
	use->name = psprintf("%s_%s", use->name, descending ? "desc" : "asc");
}

PplSql
ppl_print_aggregate(PplPrinter *p, const Aggref *call)
{
	const char *name = ppl_function_name(call->aggfnoid);
	PplUse use = {name, NIL, call->aggtype, .filter = call->aggfilter};
	PplPrinter inside = *p;

	inside.group_keys = NIL;
	foreach_node(TargetEntry, arg, call->args)
		if (!arg->resjunk)
			use.args = lappend(use.args, arg->expr);
	use.args = list_concat(ppl_typed_strings(p, call->aggfnoid, use.args), call->aggdirectargs);
	if (call->aggkind != AGGKIND_NORMAL)
	{
		use.native = psprintf("%s($0) WITHIN GROUP (ORDER BY $1)", name);
		return ppl_spell(&inside, &use);
	}
	use.native = psprintf("%s(%s$o)", name, call->aggstar ? "*" : call->aggdistinct ? "DISTINCT $0" : "$0");
	if (call->aggdistinct != NIL)
		use.name = psprintf("%s_distinct", name);
	if (call->aggorder != NIL && !p->dialect->has_ordered_aggregates && call->aggdistinct == NIL)
		order_by_arguments(&inside, call, &use);
	else
		use.order = ppl_print_order(&inside, " ORDER BY ", call->aggorder, call->args);
	return ppl_spell(&inside, &use);
}

static const char *
print_bound(int64 offset)
{
	return offset == 0 ? "CURRENT ROW"
					   : psprintf("%lld %s", (long long) Max(offset, -offset), offset < 0 ? "PRECEDING" : "FOLLOWING");
}

static int64
bigint_of(const Node *constant)
{
	return constant ? DatumGetInt64(castNode(Const, unconstify(Node *, constant))->constvalue) : 0;
}

static const char *
print_frame(const WindowClause *window)
{
	int options = window->frameOptions;
	int64 from = bigint_of(window->startOffset) * (options & FRAMEOPTION_START_OFFSET_PRECEDING ? -1 : 1);
	int64 to = bigint_of(window->endOffset) * (options & FRAMEOPTION_END_OFFSET_PRECEDING ? -1 : 1);

	return psprintf(" %s BETWEEN %s AND %s", options & FRAMEOPTION_ROWS ? "ROWS" : "RANGE",
					options & FRAMEOPTION_START_UNBOUNDED_PRECEDING ? "UNBOUNDED PRECEDING" : print_bound(from),
					options & FRAMEOPTION_END_UNBOUNDED_FOLLOWING ? "UNBOUNDED FOLLOWING" : print_bound(to));
}

/* A function that is no aggregate has no frame. */
static const char *
print_window(PplPrinter *p, const WindowClause *window, const char *frame)
{
	const char *order = ppl_print_order(p, " ORDER BY ", window->orderClause, p->query->targetList);
	const char *text;

	if (*order == '\0' && frame == NULL && p->dialect->scan_order != NULL)
		order = psprintf(" ORDER BY %s", p->dialect->scan_order);
	if (frame == NULL || (*order == '\0' && strstr(frame, "UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING")))
		frame = "";
	text = psprintf("%s%s%s", ppl_print_keys(p, " PARTITION BY ", window->partitionClause), order, frame);
	return psprintf(" OVER (%s)", text + (*text == ' '));
}

/* runtime/slide.h gives the arguments: a place, those of the aggregate, a length, and whether the current row is in. */
static bool
try_as_frame(PplPrinter *p, const WindowClause *window, PplUse use, PplSql *sql)
{
	for (int i = 0; i < lengthof(frame_aggregates); i++)
	{
		int count = list_length(use.args);
		const Const *length;
		int64 to;

		if (strcmp(use.name, frame_aggregates[i].sliding) != 0)
			continue;
		length = list_nth_node(Const, use.args, count - 2);
		to = DatumGetBool(llast_node(Const, use.args)->constvalue) ? 0 : -1;
		use.window =
			print_window(p, window,
						 psprintf(" %s BETWEEN %s AND %s", IsA(linitial(use.args), Const) ? "ROWS" : "RANGE",
								  length->constisnull ? "UNBOUNDED PRECEDING"
													  : print_bound(to + 1 - DatumGetInt64(length->constvalue)),
								  print_bound(to)));
		use.args = list_copy_tail(list_copy_head(use.args, count - 2), 1);
		use.name = frame_aggregates[i].aggregate;
		if (frame_aggregates[i].of_itself != NULL && equal(linitial(use.args), lsecond(use.args)))
		{
			use.name = frame_aggregates[i].of_itself;
			use.args = list_copy_head(use.args, 1);
		}
		return ppl_try_spelling(p, &use, sql);
	}
	return false;
}

PplSql
ppl_print_window_call(PplPrinter *p, const WindowFunc *call)
{
	const char *name = ppl_function_name(call->winfnoid);
	PplUse use = {name, ppl_typed_strings(p, call->winfnoid, call->args), call->wintype,
				  psprintf("%s(%s)", name, call->winstar ? "*" : "$0"), .filter = call->aggfilter};
	const WindowClause *window = NULL;
	PplSql sql;

	foreach_node(WindowClause, clause, p->query->windowClause)
		if (clause->winref == call->winref)
			window = clause;
	if (window == NULL)
		elog(ERROR, "window %u not found", call->winref);
	if (try_as_frame(p, window, use, &sql))
		return sql;
	use.window = print_window(p, window, call->winagg ? print_frame(window) : NULL);
	return ppl_spell(p, &use);
}
