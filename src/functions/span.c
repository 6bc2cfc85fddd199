/*
 * span.c
 *	  Buckets of numbers and times.  Times are counted from 1970, and weeks from
 *	  the Monday before.
 */
#include "postgres.h"

#include "datatype/timestamp.h"

#include "functions/span.h"

typedef struct SpanUnit
{
	const char *spellings; /* between spaces */
	int64 microseconds;    /* or */
	int months;
} SpanUnit;

static const SpanUnit units[] = {
	{" us ", 1},
	{" ms millisecond milliseconds ", 1000},
	{" cs ", 10000},
	{" ds ", 100000},
	{" s sec secs second seconds ", USECS_PER_SEC},
	{" m min mins minute minutes ", USECS_PER_MINUTE},
	{" h hr hrs hour hours ", USECS_PER_HOUR},
	{" d day days ", USECS_PER_DAY},
	{" w week weeks ", 7 * USECS_PER_DAY},
	{" M mon month months ", 0, 1},
	{" q qtr qtrs quarter quarters ", 0, 3},
	{" y yr yrs year years ", 0, MONTHS_PER_YEAR},
};

/* Letter case matters only between m and M. */
static const SpanUnit *
find_unit(const char *spelling, int location)
{
	char *word = psprintf(" %s ", spelling);

	for (char *c = word; *c != '\0' && strcmp(spelling, "M") != 0; c++)
		*c = (char) pg_ascii_tolower(*c);
	for (int i = 0; i < lengthof(units); i++)
		if (strstr(units[i].spellings, word))
			return &units[i];
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("unknown time unit \"%s\"", spelling),
			errhint("Use ms, s, m, h, d, w, M, q or y."), ppl_errposition(location));
}

static PplExpr *
number_span(PplExpr *value, const PplSyntax *length)
{
	bool whole = strchr(length->text, '.') == NULL;
	PplKind kind = ppl_is_integer(value->type) && whole ? PPL_BIGINT
				   : value->type.kind == PPL_DECIMAL    ? PPL_DECIMAL
														: PPL_DOUBLE;
	PplExpr *width = ppl_located(ppl_constant(ppl_type(kind), length->text), length->location);

	return ppl_sql(ppl_type(kind), "ppl.span($1, $2)", ppl_coerce(value, kind), width);
}

static PplExpr *
time_span(PplExpr *value, int64 count, const SpanUnit *unit)
{
	PplExpr *local = ppl_coerce(value, PPL_TIMESTAMP);
	PplType type = value->type.kind == PPL_STRING ? local->type : value->type;
	const char *origin = unit->microseconds == 7 * USECS_PER_DAY ? "1969-12-29 00:00:00" : "1970-01-01 00:00:00";
	PplExpr *width;

	if (unit->months > 0)
		return ppl_cast(
			ppl_sql(local->type,
					"make_timestamp(1970, 1, 1, 0, 0, 0) + make_interval(0, ppl.span((date_part('year', $1)::int8 "
					"- 1970) * 12 + date_part('month', $1)::int8 - 1, $2)::int4)",
					local, ppl_int(count * unit->months)),
			type);
	width = ppl_constant(ppl_type(PPL_INTERVAL), psprintf(INT64_FORMAT " microseconds", count * unit->microseconds));
	if (type.oid == TIMESTAMPTZOID && ppl_is_constant(ppl_zone()) && strcmp(ppl_zone()->text, "UTC") == 0)
		return ppl_sql(type, "date_bin($1, $2, $3)", width, value, ppl_constant(type, psprintf("%s+00", origin)));
	return ppl_cast(ppl_sql(local->type, "date_bin($1, $2, $3)", width, local, ppl_constant(local->type, origin)),
					type);
}

PplExpr *
ppl_span(PplExpr *value, const PplSyntax *length)
{
	const char *spelling = length->text + strspn(length->text, "0123456789.");
	double count = strtod(pnstrdup(length->text, spelling - length->text), NULL);
	const SpanUnit *unit;

	if (count <= 0)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, length->location, "a span must be greater than zero");
	if (*spelling == '\0')
		return number_span(value, length);
	unit = find_unit(spelling, length->location);
	if (strchr(length->text, '.'))
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, length->location, "a span of time must be a whole number of units");
	if (count * Max(unit->microseconds, unit->months * DAYS_PER_MONTH * USECS_PER_DAY) > 3650000.0 * USECS_PER_DAY)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, length->location, "span \"%s\" is too long", length->text);
	return time_span(value, (int64) count, unit);
}
