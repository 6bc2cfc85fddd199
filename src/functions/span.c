/*
 * span.c
 *	  Buckets of numbers and times.  Times are counted on the clock of ppl.timezone
 *	  from 1970, and weeks from the Monday before.
 */
#include "postgres.h"

#include "functions/span.h"
#include "plan/temporal.h"
#include "runtime/time_unit.h"
#include "runtime/zone.h"
#include "settings.h"

#define MAX_SPAN_DAYS 1000000

static const char *
unit_of(const PplSyntax *length)
{
	return length->text + strspn(length->text, "0123456789.");
}

double
ppl_span_count(const PplSyntax *length)
{
	double count = strtod(pnstrdup(length->text, unit_of(length) - length->text), NULL);

	if (count <= 0)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, length->location, "a span must be greater than zero");
	return count;
}

const Interval *
ppl_span_unit(const PplSyntax *length)
{
	return ppl_find_time_unit(unit_of(length));
}

bool
ppl_span_has_unit(const PplSyntax *length)
{
	return *unit_of(length) != '\0';
}

Interval
ppl_span_length(const PplSyntax *length)
{
	const Interval *unit = ppl_span_unit(length);
	double count = ppl_span_count(length);
	Interval width;

	if (unit == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("span \"%s\" does not end with a unit of time", length->text),
				errhint("Use us, ms, s, m, h, d, w, M, q or y."), ppl_errposition(length->location));
	if (strchr(length->text, '.'))
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, length->location, "a span of time must be a whole number of units");
	if (count * (unit->month * DAYS_PER_MONTH + unit->day + (double) unit->time / USECS_PER_DAY) > MAX_SPAN_DAYS)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, length->location, "span \"%s\" is too long", length->text);
	width = ppl_units(unit, (int64) count);
	/* On the clock, 24h is a day. */
	if (width.time % USECS_PER_DAY == 0)
		width = (Interval){0, width.day + (int32) (width.time / USECS_PER_DAY), width.month};
	return width;
}

static PplExpr *
number_span(PplExpr *value, const PplSyntax *length)
{
	bool whole = strchr(length->text, '.') == NULL;
	PplKind kind = ppl_is_integer(value->type) && whole ? PPL_BIGINT
				   : value->type.kind == PPL_DECIMAL    ? PPL_DECIMAL
														: PPL_DOUBLE;
	PplExpr *width = ppl_located(ppl_constant(ppl_type(kind), length->text), length->location);

	ppl_span_count(length);
	return ppl_sql(ppl_type(kind), "ppl.span($1, $2)", ppl_coerce(value, kind), width);
}

static bool
zone_is_fixed(void)
{
	return ppl_timezone() != NULL && ppl_make_zone(pg_tzset(ppl_timezone()))->is_fixed;
}

/* Where date_bin() means the same it is used, on the value as it is: PostgreSQL and the batch executor know it. */
PplExpr *
ppl_time_span(PplExpr *value, PplExpr *width, bool in_months, PplExpr *origin)
{
	PplExpr *wall;

	if (!ppl_is_temporal(value->type))
		value = ppl_coerce(value, PPL_TIMESTAMP);
	if (value->type.oid == TIMESTAMPTZOID && (in_months || !zone_is_fixed()))
		return ppl_sql(value->type, "ppl.span($1, $2, $3, $4)", value, width, ppl_wall_clock(origin), ppl_zone());
	if (value->type.oid == TIMESTAMPTZOID)
		return ppl_sql(value->type, "date_bin($2, $1, $3)", value, width, ppl_cast(origin, value->type));

	origin = ppl_wall_clock(origin);
	if (value->type.kind == PPL_TIME)
		wall = ppl_sql(PPL_WALL_CLOCK, "$1::date + $2", origin, value);
	else
		wall = ppl_wall_clock(value);
	return ppl_cast(
		ppl_sql(PPL_WALL_CLOCK, in_months ? "ppl.span($1, $2, $3)" : "date_bin($2, $1, $3)", wall, width, origin),
		value->type);
}

PplExpr *
ppl_span(PplExpr *value, const PplSyntax *length)
{
	Interval width;
	bool weeks;

	if (!ppl_span_has_unit(length) && !ppl_is_temporal(value->type))
		return number_span(value, length);
	width = ppl_span_length(length);
	if (value->type.kind == PPL_TIME && width.time == 0)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, length->location, "span \"%s\" is too long for a time of day",
				  length->text);
	weeks = ppl_span_unit(length)->day > 1;
	return ppl_time_span(value, ppl_interval(width), width.month > 0,
						 ppl_constant(PPL_WALL_CLOCK, weeks ? "1969-12-29 00:00:00" : "1970-01-01 00:00:00"));
}

PplExpr *
ppl_span_seconds(PplExpr *bucket, const PplSyntax *length)
{
	Interval width = ppl_span_length(length);

	if (width.time != 0)
		return ppl_double((double) width.time / USECS_PER_SEC);
	return ppl_sql(ppl_type(PPL_DOUBLE), "date_part('epoch', $1 - $2)", ppl_time_plus(bucket, ppl_interval(width)),
				   ppl_as_timestamp(bucket));
}
