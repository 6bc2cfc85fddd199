/*
 * chart.c
 *	  The chart and timechart commands.
 *
 * Both aggregate by a row key and perhaps a series, and fold all but the leading
 * series into one.  The folded series is aggregated from its rows, so the rows
 * are needed twice: to rank the series, and to aggregate again.  Where the
 * aggregates can be put together from partial results, one row for each cell
 * stands in for them.
 */
#include "postgres.h"

#include "commands/bin.h"
#include "commands/stats.h"
#include "functions/aggregate.h"
#include "functions/span.h"
#include "plan/temporal.h"

#define DEFAULT_LIMIT 10

static PplExpr *
nth_value(const PplRel *rel, int n)
{
	return ((PplField *) list_nth(rel->fields, n))->value;
}

/* A chart leaves out the rows that lack a key, of which there are up to two, or give no aggregate a value. */
static PplRel *
charted_rows(PplRel *in, const PplSyntax *command, List *keys)
{
	List *required = list_copy_head(keys, ppl_child_bool(command, "usenull", true) ? 1 : 2);
	PplExpr *contributes = NULL;

	in = ppl_filter(in, ppl_all_present(ppl_field_values(required)));
	foreach_ptr(PplSyntax, term, ppl_children(command, "aggregate"))
	{
		List *args = ppl_child(term, "call")->children;

		if (args == NIL)
			return in;
		contributes = ppl_or(contributes, ppl_all_present(ppl_bind_list(in, args)));
	}
	return ppl_filter(in, contributes);
}

/* The aggregates from whose results over parts of a group this one's can be had, or NIL. */
static List *
partial_results(PplExpr *call)
{
	static const char *const whole[] = {PPL_AGG_ROWS, PPL_AGG_COUNT, PPL_AGG_COUNT_IF, PPL_AGG_COUNT_SUM, PPL_AGG_SUM,
										PPL_AGG_MIN,  PPL_AGG_MAX,   PPL_AGG_ANY_MIN,  PPL_AGG_ANY_MAX};

	if (ppl_aggregate_is(call, PPL_AGG_AVG))
		return list_make2(ppl_sql_list(call->type, PPL_AGG_SUM, call->args),
						  ppl_sql_list(ppl_type(PPL_BIGINT), PPL_AGG_COUNT, call->args));
	for (int i = 0; i < lengthof(whole); i++)
		if (ppl_aggregate_is(call, whole[i]))
			return list_make1(call);
	return NIL;
}

static const char *
combining_template(const PplExpr *call)
{
	if (ppl_aggregate_is(call, PPL_AGG_AVG))
		return "sum($1) OVER () / sum($2) OVER ()::float8";
	return ppl_aggregate_counts(call) ? PPL_AGG_SUM : call->text;
}

/* What a chart is aggregated from: the row key, the series, then each aggregate's partial results or arguments. */
typedef struct Parts
{
	PplRel *shared;
	List *aggregates;
	bool partial;
} Parts;

static List *
inputs_of(const Parts *parts, PplExpr *call)
{
	call = ppl_aggregate_core(call);
	return parts->partial ? partial_results(call) : call->args;
}

static Parts
share_parts(PplRel *in, List *keys, List *aggregates)
{
	Parts parts = {.aggregates = aggregates, .partial = true};
	List *inputs = NIL;

	foreach_ptr(PplField, aggregate, aggregates)
		parts.partial &= partial_results(ppl_aggregate_core(aggregate->value)) != NIL;
	foreach_ptr(PplField, aggregate, aggregates)
		foreach_ptr(PplExpr, input, inputs_of(&parts, aggregate->value))
			inputs = lappend(inputs, ppl_field("part", input));
	parts.shared = ppl_share(parts.partial ? ppl_aggregate(in, keys, inputs)
										   : ppl_project(ppl_numbered(in), list_concat_copy(keys, inputs)));
	return parts;
}

/* The chart's aggregates, over one reading of its parts. */
static List *
aggregates_over(const Parts *parts, const PplRel *reading)
{
	List *fields = NIL;
	int column = 2;

	foreach_ptr(PplField, aggregate, parts->aggregates)
	{
		PplExpr *call = ppl_aggregate_core(aggregate->value);
		const char *template = parts->partial ? combining_template(call) : call->text;
		List *args = NIL;

		foreach_ptr(PplExpr, input, inputs_of(parts, call))
		{
			args = lappend(args, ppl_is_invariant(input) ? input : nth_value(reading, column));
			column++;
		}
		call = ppl_replace_core(aggregate->value, ppl_sql_list(call->type, template, args));
		fields = lappend(fields, ppl_field(aggregate->name, call));
	}
	return fields;
}

/* The series whose cells of the first aggregate add up to the most, or the least.  Cells that are no numbers count 1.
 */
static PplRel *
leading_series(const Parts *parts, const PplSyntax *command)
{
	PplRel *rel = ppl_read(parts->shared);
	const PplSyntax *limit = ppl_child(command, "limit");
	PplExpr *cell;
	PplSortKey *rank;

	rel = ppl_filter(rel, ppl_all_present(list_make1(nth_value(rel, 1))));
	rel = ppl_aggregate(rel, list_copy_head(rel->fields, 2), list_copy_head(aggregates_over(parts, rel), 1));
	cell = nth_value(rel, 2);
	cell = ppl_call(PPL_AGGREGATE, ppl_is_number(cell->type) || cell->type.kind == PPL_VARIANT ? "sum" : "count",
					list_make1(cell), command->location);
	rel = ppl_aggregate(rel, list_make1(lsecond(rel->fields)), list_make1(ppl_field("total", cell)));
	rank = ppl_sort_key(nth_value(rel, 1), limit == NULL || ppl_child(limit, "bottom") == NULL);
	rank->nulls_first = false;
	return ppl_limit(ppl_sort(ppl_order_by_keys(rel, 1, false), list_make1(rank)),
					 ppl_child_int(command, "limit", DEFAULT_LIMIT), 0);
}

static PplRel *
fold_series(PplRel *in, const PplSyntax *command, List *keys, List *aggregates)
{
	Parts parts = share_parts(in, keys, aggregates);
	PplRel *leaders = leading_series(&parts, command);
	PplRel *rel = ppl_read(parts.shared);
	PplField *series = ppl_copy_field(lsecond(rel->fields));
	PplExpr *leads = ppl_all_present(list_make1(nth_value(leaders, 0)));
	PplExpr *blank = ppl_not(ppl_all_present(list_make1(series->value)));

	/* In OpenSearch the null series goes with the others, whatever chart's usenull says. */
	bool keeps_null = strcmp(command->text, "timechart") == 0 && ppl_child_bool(command, "usenull", false);

	rel = ppl_join(rel, leaders, JOIN_LEFT, ppl_test("$1 = $2", ppl_groupable(series->value), nth_value(leaders, 0)),
				   false);
	if (!ppl_child_bool(command, "useother", true))
		rel = ppl_filter(rel, keeps_null ? ppl_or(leads, blank) : leads);
	series->value = ppl_if(leads, ppl_cast(series->value, ppl_type(PPL_STRING)),
						   ppl_if(blank, ppl_string(ppl_child_text(command, "nullstr", "NULL")),
								  ppl_string(ppl_child_text(command, "otherstr", "OTHER"))));
	return ppl_aggregate(rel, list_make2(linitial(rel->fields), series), aggregates_over(&parts, rel));
}

/* The keys, of which there are up to two, then the aggregates, in no order. */
static PplRel *
aggregate_cells(PplRel *in, const PplSyntax *command, List *keys, List *aggregates)
{
	ppl_tell_apart(keys, aggregates);
	if (list_length(keys) < 2 || ppl_child_int(command, "limit", DEFAULT_LIMIT) == 0)
		return ppl_aggregate(in, keys, aggregates);
	return fold_series(in, command, keys, aggregates);
}

static PplRel *
sort_cells(PplRel *cells, List *keys)
{
	PplRel *rel = ppl_order_by_keys(cells, list_length(keys), false);

	rel->sorted = keys != NIL;
	return rel;
}

/* count | "top"count | "bottom"count; the last has a child in the role "bottom" */
static PplSyntax *
parse_limit(PplParser *p)
{
	const char *word = p->text + p->token.start;
	bool bottom = pg_strncasecmp(word, "bottom", strlen("bottom")) == 0;
	PplSyntax *count;

	if (bottom || pg_strncasecmp(word, "top", strlen("top")) == 0)
		ppl_scan_from(p, p->token.start + strlen(bottom ? "bottom" : "top"));
	count = ppl_parse_count(p);
	if (bottom)
		ppl_add(count, "bottom", ppl_syntax(PPL_SYNTAX_BOOLEAN, "true", count->location));
	return count;
}

/* "true" | "false" | "t" | "f" */
static PplSyntax *
parse_flag(PplParser *p)
{
	PplSyntax *flag = ppl_parse_keyword(p, "true|false|t|f");

	return ppl_syntax(PPL_SYNTAX_BOOLEAN, *flag->text == 't' ? "true" : "false", flag->location);
}

#define SERIES_OPTIONS                                                                                                 \
	{"limit", parse_limit}, {"useother", parse_flag}, {"otherstr", ppl_parse_string}, {"usenull", parse_flag},         \
	{                                                                                                                  \
		"nullstr", ppl_parse_string                                                                                    \
	}

/* field {bin option}; its text is the field as written */
static PplSyntax *
parse_split(PplParser *p)
{
	PplSyntax *split = ppl_syntax(PPL_SYNTAX_CLAUSE, NULL, p->token.start);

	ppl_add(split, "field", ppl_parse_name(p));
	split->text = ppl_text_since(p, split->location);
	ppl_parse_bin_options(p, split);
	return split;
}

/* chart {option} terms ["over" split] ["by" split [[","] split]] {option}, with two splits at most */
static void
parse_chart(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {SERIES_OPTIONS, {NULL}};
	bool over;

	ppl_parse_options(p, command, options);
	ppl_parse_aggregate_terms(p, command);
	if ((over = ppl_accept(p, "over")))
		ppl_add(command, "split", parse_split(p));
	if (ppl_accept(p, "by"))
	{
		ppl_add(command, "split", parse_split(p));
		if (!over && (ppl_accept(p, ",") || (ppl_at_name(p) && !ppl_next_is(p, "="))))
			ppl_add(command, "split", parse_split(p));
	}
	ppl_parse_options(p, command, options);
}

/* OpenSearch leaves the backquotes in the name of a key that has no span.  Later commands can still use the plain name.
 */
static PplRel *
keep_backquotes(PplRel *cells, List *splits)
{
	List *fields = list_copy(cells->fields);
	int column = 0;

	foreach_ptr(PplSyntax, split, splits)
	{
		PplField *plain = ppl_copy_field(list_nth(fields, column));

		if (strchr(split->text, '`') != NULL && ppl_child(split, "span") == NULL)
		{
			lfirst(list_nth_cell(fields, column)) = ppl_field(split->text, plain->value);
			plain->hidden = true;
			fields = lappend(fields, plain);
		}
		column++;
	}
	return ppl_project(cells, fields);
}

static PplRel *
lower_chart(PplRel *in, const PplSyntax *command)
{
	List *aggregates = ppl_bind_aggregate_terms(in, ppl_children(command, "aggregate"));
	List *keys = NIL;

	foreach_ptr(PplSyntax, split, ppl_children(command, "split"))
	{
		PplField *key = ppl_bind_field(in, ppl_child(split, "field"));

		key->value = ppl_bin_key(&in, key->value, split);
		keys = lappend(keys, key);
	}
	in = aggregate_cells(charted_rows(in, command, keys), command, keys, aggregates);
	return keep_backquotes(sort_cells(in, keys), ppl_children(command, "split"));
}

/* timechart {option} terms {option} ["by" field] {option} */
static void
parse_timechart(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {
		{"span", ppl_parse_span_length}, {"timefield", ppl_parse_label}, {"cont", parse_flag}, SERIES_OPTIONS, {NULL}};

	ppl_parse_options(p, command, options);
	ppl_parse_aggregate_terms(p, command);
	ppl_parse_options(p, command, options);
	if (ppl_accept(p, "by"))
		ppl_add(command, "by", ppl_parse_name(p));
	ppl_parse_options(p, command, options);
}

/* A row for each span from the first of the cells to the last, and each series among them. */
static PplRel *
make_grid(PplRel *shared, int nkeys, const PplSyntax *span)
{
	PplRel *rel = ppl_read(shared);
	PplField *time = linitial(rel->fields);
	PplExpr *local = ppl_wall_clock(time->value);
	PplExpr *step = ppl_interval(ppl_span_length(span));
	PplExpr *starts;
	PplRel *series;

	rel = ppl_aggregate(ppl_filter(rel, ppl_test("isfinite($1)", local)), NIL,
						list_make2(ppl_field("first", ppl_sql(local->type, PPL_AGG_MIN, local)),
								   ppl_field("last", ppl_sql(local->type, PPL_AGG_MAX, local))));
	starts = ppl_sql(local->type, "generate_series($1, $2, $3)", nth_value(rel, 0), nth_value(rel, 1), step);
	starts = linitial(ppl_expand(&rel, list_make1(starts)));
	rel = ppl_project(rel, list_make1(ppl_field(time->name, ppl_span(ppl_cast(starts, time->value->type), span))));
	if (nkeys == 1)
		return rel;
	series = ppl_read(shared);
	return ppl_join(rel, ppl_aggregate(series, list_make1(lsecond(series->fields)), NIL), JOIN_INNER, NULL, false);
}

/* The cells, and an empty one wherever the grid has none. */
static PplRel *
fill_gaps(PplRel *cells, List *keys, List *aggregates, const PplSyntax *span)
{
	PplRel *shared = ppl_share(cells);
	PplRel *rel = ppl_union(list_make2(ppl_read(shared), make_grid(shared, list_length(keys), span)));
	List *filled = NIL;

	foreach_ptr(PplField, aggregate, aggregates)
	{
		PplExpr *cell = ppl_field_named(rel->fields, aggregate->name)->value;

		cell = ppl_sql(cell->type, "ppl.first($1) OVER ()", cell);
		filled = lappend(filled, ppl_field(aggregate->name, ppl_zero_if_counts(cell, aggregate->value)));
	}
	return ppl_aggregate(rel, list_copy_head(rel->fields, list_length(keys)), filled);
}

/* A rate is aggregated as a sum. */
static List *
bind_timechart_terms(PplRel *in, List *terms)
{
	List *fields = NIL;

	foreach_ptr(PplSyntax, term, terms)
	{
		PplSyntax call = *ppl_child(term, "call");

		if (ppl_rate_unit(&call) > 0)
			call.text = "sum";
		fields = lappend(fields, ppl_field(term->text, ppl_bind_aggregate(in, &call)));
	}
	return fields;
}

static PplRel *
divide_rates(PplRel *rel, List *terms, const PplSyntax *span)
{
	int column = list_length(rel->fields) - list_length(terms);
	List *fields = list_copy(rel->fields);

	foreach_ptr(PplSyntax, term, terms)
	{
		int unit = ppl_rate_unit(ppl_child(term, "call"));
		ListCell *cell = list_nth_cell(fields, column++);
		const PplField *sum = lfirst(cell);

		if (unit > 0)
			lfirst(cell) =
				ppl_field(sum->name, ppl_sql(ppl_type(PPL_DOUBLE), "$1 * $2 / $3", ppl_coerce(sum->value, PPL_DOUBLE),
											 ppl_double(unit), ppl_span_seconds(nth_value(rel, 0), span)));
	}
	return ppl_project(rel, fields);
}

/* With no limit the series are otherwise left as they are. */
static void
name_null_series(PplField *series, const char *name)
{
	PplExpr *text = ppl_cast(series->value, ppl_type(PPL_STRING));

	series->value = ppl_sql(text->type, "coalesce($1, $2)", text, ppl_string(name));
}

static PplRel *
lower_timechart(PplRel *in, const PplSyntax *command)
{
	const PplSyntax *name = ppl_child(command, "timefield");
	const PplSyntax *span = ppl_child(command, "span");
	PplField *time = name ? ppl_bind_field(in, name) : ppl_time_field(in, command->location);
	List *terms = ppl_children(command, "aggregate");
	List *aggregates = bind_timechart_terms(in, terms);
	List *keys;
	PplRel *rel;

	span = span ? span : ppl_syntax(PPL_SYNTAX_SPAN, "1m", command->location);
	if (!ppl_is_temporal(time->value->type) && ppl_span_has_unit(span))
		time->value = ppl_coerce(time->value, PPL_TIMESTAMP);
	keys = lcons(time, ppl_bind_fields(in, ppl_children(command, "by")));
	in = charted_rows(in, command, keys);
	linitial(keys) = ppl_field(time->name, ppl_span(time->value, span));
	if (list_length(keys) == 2 && ppl_child(command, "nullstr") && ppl_child_int(command, "limit", DEFAULT_LIMIT) == 0)
		name_null_series(lsecond(keys), ppl_child(command, "nullstr")->text);
	rel = aggregate_cells(in, command, keys, aggregates);
	if (ppl_child_bool(command, "cont", false))
		rel = fill_gaps(rel, keys, aggregates, span);
	return divide_rates(sort_cells(rel, keys), terms, span);
}

const PplCommandDef ppl_chart_commands[] = {
	{"timechart",
	 "[span=length] [timefield=field] [limit=count] [useother=bool] [otherstr=string] [usenull=bool] [nullstr=string] "
	 "[cont=bool] aggregate [as name], ... [by field]",
	 parse_timechart, lower_timechart,
	 "Aggregates each span of time, 1m by default, and each series, which is a value of the by field. Series are "
	 "limited as in chart. cont=true adds the spans that have no rows, with counts of 0 and other aggregates null. "
	 "Several aggregates, otherstr, usenull, nullstr and cont: Not in OpenSearch.",
	 "source=logs | timechart span=1h count() by host"},
	{"chart",
	 "[limit=[top|bottom]count] [useother=bool] [otherstr=string] [usenull=bool] [nullstr=string] aggregate [as name], "
	 "... [over field [bin options]] [by field [bin options]]",
	 parse_chart, lower_chart,
	 "Aggregates by one field or two; \"by a, b\" is \"over a by b\". The values of the second are series. The 10 with "
	 "the greatest totals are kept; the rest become OTHER, and a null one NULL. useother=false "
	 "drops both of those, and limit=0 leaves all series as they are. Several aggregates, of which the first ranks the series: Not in OpenSearch.",
	 "source=logs | chart limit=1 count() over url by status"},
	{NULL}};
