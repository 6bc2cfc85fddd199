/*
 * bin.c
 *	  The bin command.
 *
 * A number becomes a label such as "20-30", and a time the start of its bucket.
 * Of the options that set the width, the first in this list wins: span, minspan,
 * bins, start and end.
 */
#include "postgres.h"

#include "commands/bin.h"
#include "functions/datetime.h"
#include "functions/span.h"
#include "plan/temporal.h"

#define MIN_BINS 2
#define MAX_BINS 50000

/* length | [coefficient] "log" base; the second is a clause with those two children */
static PplSyntax *
parse_span(PplParser *p)
{
	const char *digits = "0123456789.";
	int start = p->token.start;
	const char *text = p->text + start;
	size_t coefficient = strspn(text, digits);
	const char *base;
	PplSyntax *span;

	if (pg_strncasecmp(text + coefficient, "log", strlen("log")) != 0)
		return ppl_parse_span_length(p);
	base = text + coefficient + strlen("log");
	span = ppl_syntax(PPL_SYNTAX_CLAUSE, "log", start);
	ppl_add(span, "coefficient", ppl_syntax(PPL_SYNTAX_DOUBLE, coefficient ? pnstrdup(text, coefficient) : "1", start));
	ppl_add(span, "base", ppl_syntax(PPL_SYNTAX_DOUBLE, pnstrdup(base, strspn(base, digits)), start));
	ppl_scan_from(p, (int) (base - p->text + strspn(base, digits)));
	return span;
}

static PplSyntax *
parse_bins(PplParser *p)
{
	PplSyntax *bins = ppl_parse_count(p);
	long count = strtol(bins->text, NULL, 10);

	if (count < MIN_BINS || count > MAX_BINS)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, bins->location, "bins must be from %d to %d", MIN_BINS, MAX_BINS);
	return bins;
}

static PplSyntax *
parse_aligntime(PplParser *p)
{
	return ppl_at_keyword(p, "earliest|latest") ? ppl_parse_keyword(p, "earliest|latest") : ppl_parse_time_modifier(p);
}

static const PplOption bin_options[] = {{"span", parse_span},
										{"minspan", ppl_parse_span_length},
										{"bins", parse_bins},
										{"start", ppl_parse_number},
										{"end", ppl_parse_number},
										{"aligntime", parse_aligntime},
										{NULL}};

void
ppl_parse_bin_options(PplParser *p, PplSyntax *clause)
{
	while (ppl_accept_option(p, clause, bin_options))
		continue;
}

static void
refuse_option(const PplSyntax *clause, const char *name, const char *where)
{
	const PplSyntax *option = ppl_child(clause, name);

	if (option != NULL)
		ppl_error(ERRCODE_DATATYPE_MISMATCH, option->location, "%s applies only to %s", name, where);
}

/* "extreme" is min or max, over all rows. */
static PplExpr *
overall(PplRel **rel, const char *extreme, PplExpr *value)
{
	return ppl_window(rel, extreme, ppl_call(PPL_AGGREGATE, extreme, list_make1(value), value->location),
					  (PplWindow){.from = PPL_FIRST_ROW, .to = PPL_LAST_ROW});
}

static PplExpr *
plain_number(const PplSyntax *length)
{
	if (ppl_span_has_unit(length))
		ppl_error(ERRCODE_DATATYPE_MISMATCH, length->location, "span \"%s\" has a unit, but the field is a number",
				  length->text);
	return ppl_double(ppl_span_count(length));
}

/* With both ends written as doubles. */
static PplExpr *
long_label(PplExpr *start, PplExpr *end)
{
	PplType string = ppl_type(PPL_STRING);

	return ppl_sql(string, "$1 || '-' || $2", ppl_cast(start, string), ppl_cast(end, string));
}

static PplExpr *
bin_by_powers(PplRel **rel, PplExpr *value, const PplSyntax *span)
{
	PplExpr *coefficient = ppl_double(ppl_span_count(ppl_child(span, "coefficient")));
	double base = strtod(ppl_child(span, "base")->text, NULL);
	PplExpr *exponent;

	if (base <= 1)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, span->location, "the base of a span must be greater than 1");
	exponent = ppl_compute(rel, "exponent",
						   ppl_sql(value->type, "ppl.bin_exponent($1, $2, $3)", value, coefficient, ppl_double(base)));
	return ppl_sql(ppl_type(PPL_STRING), "COALESCE($1, 'Invalid')",
				   long_label(ppl_sql(value->type, "$1 * $2 ^ $3", coefficient, ppl_double(base), exponent),
							  ppl_sql(value->type, "$1 * $2 ^ ($3 + 1)", coefficient, ppl_double(base), exponent)));
}

/* A power of ten that suits the range of the values. */
static PplExpr *
fitted_width(PplRel **rel, PplExpr *value, const PplSyntax *clause)
{
	PplExpr *least = overall(rel, "min", value);
	PplExpr *most = overall(rel, "max", value);
	const PplSyntax *start = ppl_child(clause, "start");
	const PplSyntax *end = ppl_child(clause, "end");

	if (ppl_child(clause, "minspan"))
		return ppl_sql(value->type, "ppl.bin_width_at_least($1, $2, $3)", least, most,
					   plain_number(ppl_child(clause, "minspan")));
	if (ppl_child(clause, "bins"))
		return ppl_sql(value->type, "ppl.bin_width_for_count($1, $2, $3)", least, most,
					   ppl_int(ppl_child_int(clause, "bins", 0)));
	if (start == NULL && end == NULL)
		return ppl_sql(value->type, "ppl.bin_width($1, $2, false)", least, most);
	if (start != NULL)
		least = ppl_sql(value->type, "LEAST($1, $2)", least,
						ppl_located(ppl_constant(value->type, start->text), start->location));
	if (end != NULL)
		most = ppl_sql(value->type, "GREATEST($1, $2)", most,
					   ppl_located(ppl_constant(value->type, end->text), end->location));
	return ppl_sql(value->type, "ppl.bin_width($1, $2, true)", least, most);
}

static int
count_options(const PplSyntax *clause)
{
	int count = 0;

	for (const PplOption *option = bin_options; option->name != NULL; option++)
		count += ppl_child(clause, option->name) != NULL;
	return count;
}

static PplExpr *
bin_number(PplRel **rel, PplExpr *value, const PplSyntax *clause)
{
	const PplSyntax *span = ppl_child(clause, "span");
	PplExpr *width, *label, *start;

	refuse_option(clause, "aligntime", "times");
	value = ppl_coerce(value, PPL_DOUBLE);
	if (span != NULL && span->kind == PPL_SYNTAX_CLAUSE)
		return bin_by_powers(rel, value, span);
	width = span ? plain_number(span) : fitted_width(rel, value, clause);
	label = ppl_sql(ppl_type(PPL_STRING), "ppl.bin_label($1, $2)", value, width);
	if (count_options(clause) > 0)
		return label;
	/* With no options, OpenSearch writes whole numbers as 20.0-30.0. */
	start = ppl_sql(value->type, "ppl.span($1, $2)", value, width);
	return ppl_if(ppl_test("$1 < 1", width), label, long_label(start, ppl_sql(value->type, "$1 + $2", start, width)));
}

/* A time that starts with "@" counts from the earliest value; where the width divides a day, any day will do for @d. */
static PplExpr *
aligned_origin(PplRel **rel, PplExpr *value, const PplSyntax *align, Interval width)
{
	const char *text = align->text;
	PplExpr *base = NULL;

	if (strcmp(text, "earliest") == 0 || strcmp(text, "latest") == 0)
		return overall(rel, *text == 'e' ? "min" : "max", value);
	if (strncmp(text, "@d", 2) == 0 && width.time != 0 && USECS_PER_DAY % width.time == 0)
		base = ppl_constant(PPL_WALL_CLOCK, "1970-01-02 00:00:00");
	else if (*text == '@')
		base = overall(rel, "min", value);
	return ppl_time_modifier(ppl_located(ppl_string(text), align->location), base);
}

static PplExpr *
bin_time_by_span(PplRel **rel, PplExpr *value, const PplSyntax *span, const PplSyntax *align)
{
	Interval width;
	int64 unit;

	if (span->kind == PPL_SYNTAX_CLAUSE)
		ppl_error(ERRCODE_DATATYPE_MISMATCH, span->location, "a logarithmic span applies only to numbers");
	if (!ppl_span_has_unit(span))
		span = ppl_syntax(PPL_SYNTAX_SPAN, psprintf("%sh", span->text), span->location);
	width = ppl_span_length(span);
	unit = ppl_span_unit(span)->time;
	if (unit > 0 && unit < USECS_PER_SEC &&
		(width.day > 0 || width.time == USECS_PER_SEC || USECS_PER_SEC % width.time != 0))
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, span->location,
				  "span \"%s\" does not divide a second into equal parts", span->text);

	if (width.month > 0)
		return ppl_sql(ppl_type(PPL_STRING), "ppl.date_format($1, '%Y-%m')", ppl_wall_clock(ppl_span(value, span)));
	/* Days always start at midnight. */
	if (align == NULL || unit == 0)
		return ppl_span(value, span);
	return ppl_time_span(value, ppl_interval(width), false, aligned_origin(rel, value, align, width));
}

static PplExpr *
bin_time_by_count(PplRel **rel, PplExpr *value, int64 bins)
{
	PplExpr *first = ppl_wall_clock(overall(rel, "min", value));
	PplExpr *last = ppl_wall_clock(overall(rel, "max", value));
	PplExpr *width = ppl_sql(ppl_type(PPL_INTERVAL), "ppl.bin_interval($1, $2, $3)", first, last, ppl_int(bins));

	return ppl_time_span(value, width, true,
						 ppl_sql(PPL_WALL_CLOCK, "ppl.bin_origin($1, $2, $3)", first, last, ppl_int(bins)));
}

static PplExpr *
bin_time(PplRel **rel, PplExpr *value, const PplSyntax *clause)
{
	const PplSyntax *span = ppl_child(clause, "span");

	if (value->type.kind != PPL_TIME)
		value = ppl_as_timestamp(value);
	if (span == NULL)
	{
		refuse_option(clause, "minspan", "numbers");
		if (ppl_child(clause, "bins"))
		{
			refuse_option(clause, "aligntime", "a span");
			return bin_time_by_count(rel, value, ppl_child_int(clause, "bins", 0));
		}
		refuse_option(clause, "start", "numbers");
		refuse_option(clause, "end", "numbers");
		span = ppl_syntax(PPL_SYNTAX_SPAN, "1h", clause->location);
	}
	return bin_time_by_span(rel, value, span, ppl_child(clause, "aligntime"));
}

/* A string or a JSON value is a time if the span has a unit. */
static PplExpr *
bin_value(PplRel **rel, PplExpr *value, const PplSyntax *clause)
{
	const PplSyntax *span = ppl_child(clause, "span");

	if (ppl_is_temporal(value->type) ||
		(!ppl_is_number(value->type) && span != NULL && span->kind == PPL_SYNTAX_SPAN && ppl_span_has_unit(span)))
		return bin_time(rel, value, clause);
	return bin_number(rel, value, clause);
}

PplExpr *
ppl_bin_key(PplRel **rel, PplExpr *value, const PplSyntax *clause)
{
	const PplSyntax *span = ppl_child(clause, "span");

	if (count_options(clause) == 0)
		return value;
	if (span != NULL && span->kind == PPL_SYNTAX_SPAN && ppl_child(clause, "aligntime") == NULL)
		return ppl_span(value, span);
	return bin_value(rel, value, clause);
}

/* bin {option} field {option} ["as" name] */
static void
parse_bin(PplParser *p, PplSyntax *command)
{
	ppl_parse_options(p, command, bin_options);
	ppl_add(command, "field", ppl_parse_name(p));
	ppl_parse_options(p, command, bin_options);
	ppl_add(command, "alias", ppl_accept_alias(p));
}

static PplRel *
lower_bin(PplRel *in, const PplSyntax *command)
{
	PplField *field = ppl_bind_field(in, ppl_child(command, "field"));
	PplExpr *bucket = bin_value(&in, field->value, command);

	return ppl_set_field(in, ppl_child_text(command, "alias", field->name), bucket);
}

const PplCommandDef ppl_bin_commands[] = {
	{"bin",
	 "field [span=length|[n]log[base]] [minspan=number] [bins=count] [start=number] [end=number] "
	 "[aligntime=earliest|latest|time] [as name]",
	 parse_bin, lower_bin,
	 "Replaces a number with its range, such as 20-30, and a time with the start of its bucket, or with YYYY-MM if the "
	 "span is in months. The first of span, minspan, bins, and start with end sets the width. Without span, the width for "
	 "numbers is a power of ten that suits their range, which start and end can extend; for times it is 1h, or what gives "
	 "at most that many bins. aligntime says where a bucket shorter than a day starts.",
	 "source=logs | bin latency span=10 | stats count() by latency"},
	{NULL}};
