/*
 * window.c
 *	  Commands that give each row something computed from the rows around it.
 */
#include "postgres.h"

#include "commands/frame.h"
#include "commands/order.h"
#include "commands/stats.h"
#include "functions/aggregate.h"

/* A column that holds the aggregate over the rows of each partition so far, the current one included. */
static PplExpr *
running(PplRel **rel, const char *name, PplExpr *call, List *partition)
{
	return ppl_window_aggregate(rel, name, call, (PplWindow){partition, NIL, PPL_FIRST_ROW, 0});
}

static PplExpr *
position_in(PplRel **rel, List *partition)
{
	return running(rel, "position", ppl_sql_list(ppl_type(PPL_BIGINT), PPL_AGG_ROWS, NIL), partition);
}

/*
 * Add a field for each of the command's aggregates.  A row that is not "counted"
 * gets nulls, or if "empty" the results over no rows.
 */
static PplRel *
add_aggregates(PplRel *in, const PplSyntax *command, PplWindow window, PplExpr *counted, bool empty)
{
	PplRel *rel = in;

	foreach_ptr(PplSyntax, term, ppl_children(command, "aggregate"))
	{
		const PplSyntax *syntax = ppl_child(term, "call");
		bool numbers = strcmp(syntax->text, "row_number") == 0 && syntax->children == NIL;
		PplExpr *call = numbers ? NULL : ppl_bind_aggregate(in, syntax);
		PplExpr *value =
			numbers ? position_in(&rel, window.partition) : ppl_window_aggregate(&rel, term->text, call, window);

		if (counted != NULL)
			value = ppl_if(counted, value, NULL);
		if (counted != NULL && call != NULL && empty)
			value = ppl_zero_if_counts(value, call);
		rel = ppl_set_field(rel, term->text, value);
	}
	return rel;
}

/* Unlike stats, these keep a group for the rows with no time. */
static List *
bind_partition(PplRel *in, const PplSyntax *command, PplExpr **counted)
{
	List *keys = ppl_field_values(ppl_bind_by(in, command, counted));

	if (ppl_child_bool(command, "bucket_nullable", true))
		*counted = NULL;
	return keys;
}

/* eventstats {option} terms [by] */
static void
parse_eventstats(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"bucket_nullable", ppl_parse_boolean}, {NULL}};

	ppl_parse_options(p, command, options);
	ppl_parse_aggregate_terms(p, command);
	ppl_parse_by(p, command);
	ppl_parse_options(p, command, options);
}

static PplRel *
lower_eventstats(PplRel *in, const PplSyntax *command)
{
	PplExpr *counted;
	PplWindow window = {bind_partition(in, command, &counted), NIL, PPL_FIRST_ROW, PPL_LAST_ROW};

	return add_aggregates(in, command, window, counted, false);
}

/* streamstats {option} terms [by] */
static void
parse_streamstats(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"current", ppl_parse_boolean},
										{"window", ppl_parse_count},
										{"global", ppl_parse_boolean},
										{"reset_before", ppl_parse_expression},
										{"reset_after", ppl_parse_expression},
										{"bucket_nullable", ppl_parse_boolean},
										{NULL}};

	ppl_parse_options(p, command, options);
	ppl_parse_aggregate_terms(p, command);
	ppl_parse_by(p, command);
	ppl_parse_options(p, command, options);
}

/* A column that counts the resets so far; "to" says whether the current row's counts. */
static PplExpr *
count_resets(PplRel **rel, const PplSyntax *condition, int64 to)
{
	PplExpr *count = ppl_sql(ppl_type(PPL_BIGINT), PPL_AGG_COUNT_IF, ppl_bind_condition(*rel, condition));

	return ppl_window_aggregate(rel, "resets", count, (PplWindow){NIL, NIL, PPL_FIRST_ROW, to});
}

static PplRel *
lower_streamstats(PplRel *in, const PplSyntax *command)
{
	const PplSyntax *before = ppl_child(command, "reset_before");
	const PplSyntax *after = ppl_child(command, "reset_after");
	int64 length = ppl_child_int(command, "window", 0);
	PplExpr *counted;
	List *keys = bind_partition(in, command, &counted);
	PplWindow window = {keys, NIL, PPL_FIRST_ROW, ppl_child_bool(command, "current", true) ? 0 : -1};

	/* As in OpenSearch, a window with resets is global whatever the option says. */
	bool global = length > 0 && keys != NIL && (before || after || ppl_child_bool(command, "global", true));

	if (length > 0)
		window.from = window.to - length + 1;
	if (global)
	{
		window.order = list_make1(ppl_sort_key(position_in(&in, NIL), false));
		window.by_value = true;
	}
	if (before)
		window.partition = lappend(window.partition, count_resets(&in, before, 0));
	if (after)
		window.partition = lappend(window.partition, count_resets(&in, after, -1));
	in = add_aggregates(in, command, window, counted, global || before || after);
	/* OpenSearch sorts the groups' rows back into place, which gives reverse a sort to undo. */
	in->sorted |= keys != NIL;
	return in;
}

/* ("sma" | "wma") "(" count "," field ")" ["as" name] */
static PplSyntax *
parse_trend(PplParser *p)
{
	PplSyntax *trend = ppl_parse_keyword(p, "sma|wma");
	const PplSyntax *count;

	trend->kind = PPL_SYNTAX_CLAUSE;
	ppl_expect(p, "(");
	count = ppl_add(trend, "count", ppl_parse_count(p));
	if (ppl_child_int(trend, "count", 0) == 0)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, count->location, "a moving average needs at least one value");
	ppl_expect(p, ",");
	ppl_add(trend, "field", ppl_parse_name(p));
	ppl_expect(p, ")");
	ppl_add(trend, "as", ppl_accept_alias(p));
	return trend;
}

/* trendline ["sort" key] trend {[","] trend} */
static void
parse_trendline(PplParser *p, PplSyntax *command)
{
	if (ppl_accept(p, "sort"))
		ppl_add(command, "sort", ppl_parse_sort_key(p));
	ppl_parse_loose_list(p, command, "trend", parse_trend, NULL);
}

static PplRel *
lower_trendline(PplRel *in, const PplSyntax *command)
{
	List *trends = ppl_children(command, "trend");
	PplRel *rel = in;
	PplExpr *position;

	if (ppl_child(command, "sort"))
	{
		PplSortKey *key = ppl_bind_sort_key(in, ppl_child(command, "sort"));

		/* Here, unlike in sort, OpenSearch counts null as the largest value. */
		key->nulls_first = key->descending;
		rel = ppl_sort(rel, list_make1(key));
	}
	foreach_ptr(PplSyntax, trend, trends)
		rel = ppl_filter(rel, ppl_all_present(list_make1(ppl_bind(in, ppl_child(trend, "field")))));
	position = position_in(&rel, NIL);
	foreach_ptr(PplSyntax, trend, trends)
	{
		const PplSyntax *field = ppl_child(trend, "field");
		const char *name = ppl_child_text(trend, "as", psprintf("%s_trendline", field->text));
		int64 count = ppl_child_int(trend, "count", 0);
		PplExpr *value = ppl_coerce(ppl_bind(in, field), PPL_DOUBLE);

		value = ppl_sql(value->type, *trend->text == 's' ? PPL_AGG_AVG : PPL_AGG_WEIGHTED_AVG, value);
		value = ppl_window_aggregate(&rel, name, value, (PplWindow){NIL, NIL, 1 - count, 0});
		rel = ppl_set_field(rel, name, ppl_if(ppl_compare(">=", position, ppl_int(count)), value, NULL));
	}
	return rel;
}

/* filldown {field [","]} */
static void
parse_filldown(PplParser *p, PplSyntax *command)
{
	if (!ppl_at_command_end(p))
		ppl_parse_loose_list(p, command, "field", ppl_parse_pattern, NULL);
}

static PplRel *
lower_filldown(PplRel *in, const PplSyntax *command)
{
	List *fields = command->children ? NIL : ppl_visible_fields(in);

	foreach_ptr(PplSyntax, pattern, command->children)
		fields = list_concat(fields, ppl_bind_pattern(in, pattern));
	foreach_ptr(PplField, field, fields)
	{
		PplExpr *last = ppl_call(PPL_AGGREGATE, "last", list_make1(field->value), command->location);

		last = running(&in, field->name, last, NIL);
		in = ppl_replace_field(in, field->name, last);
	}
	return in;
}

/* accum field ["as" name] */
static void
parse_accum(PplParser *p, PplSyntax *command)
{
	ppl_add(command, "field", ppl_parse_name(p));
	ppl_add(command, "as", ppl_accept_alias(p));
}

static PplRel *
lower_accum(PplRel *in, const PplSyntax *command)
{
	PplField *field = ppl_bind_field(in, ppl_child(command, "field"));
	PplExpr *sum = ppl_call(PPL_AGGREGATE, "sum", list_make1(field->value), field->value->location);

	sum = running(&in, field->name, sum, NIL);
	return ppl_replace_field(in, ppl_child_text(command, "as", field->name), sum);
}

/* delta {option} field ["as" name] {option} */
static void
parse_delta(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"p", ppl_parse_count}, {NULL}};

	ppl_parse_options(p, command, options);
	parse_accum(p, command);
	ppl_parse_options(p, command, options);
}

static PplRel *
lower_delta(PplRel *in, const PplSyntax *command)
{
	PplField *field = ppl_bind_field(in, ppl_child(command, "field"));
	PplExpr *value = ppl_quantity(field->value);
	PplExpr *earlier;

	earlier = ppl_sql(value->type, "lag($1, $2) OVER ()", value, ppl_int(ppl_child_int(command, "p", 1)));
	earlier = running(&in, "earlier", earlier, NIL);
	return ppl_replace_field(in, ppl_child_text(command, "as", psprintf("delta(%s)", field->name)),
							 ppl_sql(value->type, "$1 - $2", value, earlier));
}

const PplCommandDef ppl_window_commands[] = {
	{"eventstats", "[bucket_nullable=bool] aggregate [as name], ... [by [span(field, length),] field, ...]",
	 parse_eventstats, lower_eventstats,
	 "Adds to each row the aggregates of all rows, or of its group. With bucket_nullable=false a row with a null key "
	 "gets nulls.",
	 "source=logs | eventstats avg(latency) as mean by host | fields host, latency, mean"},
	{"streamstats",
	 "[current=bool] [window=count] [global=bool] [reset_before=condition] [reset_after=condition] "
	 "[bucket_nullable=bool] aggregate [as name], ... [by [span(field, length),] field, ...]",
	 parse_streamstats, lower_streamstats,
	 "Adds to each row the aggregates of its group's rows so far; current=false leaves the row itself out. window "
	 "limits them to that many of the last rows, counting those of all groups unless global is false. A row that "
	 "meets a reset condition makes all groups start again, before or after it.",
	 "source=logs | sort @timestamp | streamstats sum(bytes) as sent by host | fields host, bytes, sent"},
	{"trendline", "[sort [+|-] field] sma|wma(count, field) [as name] ...", parse_trendline, lower_trendline,
	 "Adds the simple or the weighted average of the last count values, as field_trendline by default; it is null "
	 "until there are that many. Rows where the field is null are dropped.",
	 "source=logs | trendline sort @timestamp sma(2, latency) | fields latency, latency_trendline"},
	{"filldown", "[field, ...]", parse_filldown, lower_filldown,
	 "Replaces each null in the fields, or in all, with the last value before it. Not in OpenSearch.",
	 "source=logs | sort @timestamp | filldown bytes | fields url, bytes"},
	{"accum", "field [as name]", parse_accum, lower_accum,
	 "The running total of a field, in its place or in a new field. Not in OpenSearch.",
	 "source=logs | sort @timestamp | accum bytes as sent | fields bytes, sent"},
	{"delta", "field [as name] [p=count]", parse_delta, lower_delta,
	 "Adds the difference from the row before, or from p rows before, as delta(field) by default; for times, in "
	 "seconds. Not in OpenSearch.",
	 "source=logs | sort @timestamp | delta @timestamp as gap | fields @timestamp, gap"},
	{NULL}};
