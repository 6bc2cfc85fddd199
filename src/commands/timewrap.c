/*
 * timewrap.c
 *	  The timewrap command.
 *
 * Each row belongs to a period, and moves to the same place in the latest one.
 * The periods that hold data become columns, named by how far they are from the
 * end of the search.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "miscadmin.h"

#include "functions/datetime.h"
#include "functions/span.h"
#include "plan/probe.h"
#include "plan/temporal.h"
#include "runtime/time_unit.h"

/* timewrap [count]unit {option} */
static void
parse_timewrap(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"align", .choices = "end|now"},
										{"series", .choices = "relative|short|exact"},
										{"time_format", ppl_parse_string},
										{NULL}};

	if (p->token.kind == PPL_TOKEN_WORD && ppl_find_time_unit(ppl_token_text(p)))
	{
		ppl_add(command, "span", ppl_syntax(PPL_SYNTAX_SPAN, psprintf("1%s", ppl_token_text(p)), p->token.start));
		ppl_advance(p);
	}
	else
		ppl_add(command, "span", ppl_parse_span_length(p));
	ppl_parse_options(p, command, options);
}

static const char *
unit_name(const PplSyntax *span)
{
	static const char *const names[] = {"second", "minute", "hour", "day", "week", "month", "quarter", "year"};

	for (int i = 0; i < lengthof(names); i++)
		if (ppl_find_time_unit(names[i]) == ppl_span_unit(span))
			return names[i];
	ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, span->location, "timewrap needs a span in seconds or a longer unit");
}

/* Add the limits that the condition sets on a time field from above. */
static List *
add_upper_bounds(List *bounds, const PplExpr *condition, const char *field)
{
	const char *template = condition->kind == PPL_EXPR_SQL ? condition->text : "";
	bool less = strcmp(template, "$1 < $2") == 0 || strcmp(template, "$1 <= $2") == 0;
	PplExpr *column, *bound;

	check_stack_depth();
	if (strcmp(template, "$1 AND $2") == 0)
		return add_upper_bounds(add_upper_bounds(bounds, linitial(condition->args), field), lsecond(condition->args),
								field);
	if (!less && strcmp(template, "$1 > $2") != 0 && strcmp(template, "$1 >= $2") != 0)
		return bounds;
	column = list_nth(condition->args, less ? 0 : 1);
	bound = list_nth(condition->args, less ? 1 : 0);
	if (column->kind != PPL_EXPR_COLUMN || !ppl_is_temporal(column->type) || !bms_is_empty(bound->uses) ||
		bound->flags != 0 || strcmp(column->text, field) != 0)
		return bounds;
	return lappend(bounds, ppl_coerce(bound, PPL_TIMESTAMP));
}

/* The least upper bound that the filters so far put on the time field, or else now. */
static PplExpr *
end_of_search(const PplRel *in, const char *field)
{
	List *bounds = NIL;

	for (const PplNode *node = in->node; node != NULL;)
	{
		if (node->kind == PPL_NODE_FILTER)
			bounds = add_upper_bounds(bounds, node->condition, field);
		node = node->kind == PPL_NODE_READ    ? node->right
			   : node->kind == PPL_NODE_UNION ? linitial(node->arms)
											  : node->input;
	}
	return bounds ? ppl_sql_list(ppl_type(PPL_TIMESTAMP), "LEAST($0)", bounds) : ppl_statement_start();
}

static PplExpr *
period_start(PplExpr *wall, Interval width)
{
	return ppl_time_span(wall, ppl_interval(width), width.month > 0,
						 ppl_constant(PPL_WALL_CLOCK, "1970-01-01 00:00:00"));
}

/* Rounded down.  Periods of months are those of the calendar; others are counted from wherever "to" is. */
static PplExpr *
periods_between(PplExpr *from, PplExpr *to, Interval width)
{
	PplType bigint = ppl_type(PPL_BIGINT);

	if (width.month > 0)
		return ppl_sql(bigint, "ppl.timestampdiff('month', $1, $2) / $3", period_start(from, width),
					   period_start(to, width), ppl_int(width.month));
	return ppl_sql(bigint, "floor(date_part('epoch', $1 - $2) / date_part('epoch', $3))", to, from,
				   ppl_interval(width));
}

/* What follows the field's name in a column, for a period that started at "start", so many units ago. */
static PplExpr *
period_label(const PplSyntax *command, PplExpr *units_ago, PplExpr *start)
{
	const PplSyntax *format = ppl_child(command, "time_format");
	const char *series = ppl_child_text(command, "series", format ? "exact" : "relative");
	PplExpr *unit = ppl_string(unit_name(ppl_child(command, "span")));

	if (format != NULL && strcmp(series, "exact") != 0)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, format->location, "time_format applies only to series=exact");
	if (format != NULL)
		return ppl_strftime(start, ppl_string(format->text));
	if (strcmp(series, "relative") != 0)
		return ppl_sql(ppl_type(PPL_STRING), "'s' || $1::text", units_ago);
	return ppl_sql(
		ppl_type(PPL_STRING),
		"CASE WHEN $1 = 0 THEN 'latest_' || $2 ELSE abs($1)::text || $2 || CASE WHEN abs($1) = 1 THEN '' ELSE 's' "
		"END || CASE WHEN $1 > 0 THEN '_before' ELSE '_after' END END",
		units_ago, unit);
}

/* The series of a timechart is among what it is ordered by. */
static bool
is_series(const PplRel *in, const PplField *field)
{
	foreach_ptr(PplSortKey, key, in->order)
		if (!ppl_is_number(field->value->type) && bms_overlap(key->value->uses, field->value->uses))
			return true;
	return false;
}

static PplRel *
pivot_periods(PplRel *rel, const PplSyntax *command, List *keys, List *data, PplExpr *label, PplExpr *rank)
{
	List *labels = ppl_probe(&rel, label, rank, command, NULL);
	List *cells = NIL;

	if (list_length(keys) + (int64) list_length(labels) * list_length(data) > MaxTupleAttributeNumber)
		ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
				errmsg("timewrap would make more than the %d columns that PostgreSQL allows", MaxTupleAttributeNumber),
				errhint("Wrap by a longer span, or search a shorter time."), ppl_errposition(command->location));
	foreach_ptr(char, period, labels)
		foreach_ptr(PplField, field, data)
		{
			PplExpr *cell = ppl_call(PPL_AGGREGATE, "max", list_make1(field->value), command->location);

			cells = lappend(cells, ppl_field(psprintf("%s_%s", field->name, period),
											 ppl_only_where(cell, ppl_compare("=", label, ppl_string(period)))));
		}
	rel = ppl_order_by_keys(ppl_aggregate(rel, keys, cells), list_length(keys), false);
	rel->sorted = true;
	return rel;
}

static PplRel *
lower_timewrap(PplRel *in, const PplSyntax *command)
{
	const PplSyntax *span = ppl_child(command, "span");
	Interval width = ppl_span_length(span);
	List *fields = ppl_visible_fields(in);
	PplField *time = fields ? linitial(fields) : NULL;
	PplRel *rel = in;
	PplExpr *wall, *latest, *end, *back, *place, *units_ago, *label;
	List *keys, *data = NIL;

	if (time == NULL || (time->value->type.kind != PPL_TIMESTAMP && time->value->type.kind != PPL_DATE))
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH), errmsg("timewrap needs a time as its first field"),
				errhint("Put it after timechart."), ppl_errposition(command->location));
	end = strcmp(ppl_child_text(command, "align", "end"), "end") == 0 ? end_of_search(in, time->name)
																	  : ppl_statement_start();
	wall = ppl_compute(&rel, "wall", ppl_wall_clock(time->value));
	latest = ppl_window(&rel, "latest", ppl_call(PPL_AGGREGATE, "max", list_make1(wall), command->location),
						(PplWindow){.from = PPL_FIRST_ROW, .to = PPL_LAST_ROW});
	back = ppl_compute(&rel, "back", periods_between(wall, latest, width));
	units_ago =
		ppl_compute(&rel, "units_ago",
					ppl_sql(back->type, "($1 + $2) * $3", back, periods_between(latest, ppl_wall_clock(end), width),
							ppl_int((int64) ppl_span_count(span))));
	label = ppl_compute(&rel, "period", period_label(command, units_ago, period_start(wall, width)));

	place = ppl_sql(PPL_WALL_CLOCK, "$1 + ($2 - $3)", period_start(latest, width), wall, period_start(wall, width));
	keys = list_make1(ppl_field(time->name, ppl_cast(place, ppl_as_timestamp(time->value)->type)));
	foreach_ptr(PplField, field, list_copy_tail(fields, 1))
		if (is_series(in, field))
			keys = lappend(keys, field);
		else
			data = lappend(data, field);
	return pivot_periods(rel, command, keys, data, label, wall);
}

const PplCommandDef ppl_timewrap_commands[] = {
	{"timewrap", "[count]unit [align=end|now] [series=relative|short|exact] [time_format=string]", parse_timewrap,
	 lower_timewrap,
	 "Lays the periods of a timechart side by side, oldest first, in columns such as count()_1day_before, or count()_s1 "
	 "if series is short. They are counted back from now, or from the upper bound of a filter on the time unless "
	 "align=now. Naming them by a strftime time_format, and a timechart with a by field: Not in OpenSearch.",
	 "source=logs | where @timestamp < '2025-03-01 11:00:00' | timechart span=30m count() | timewrap 1h"},
	{NULL}};
