/*
 * convert.c
 *	  Converting a value that crosses between SQL and PPL: an argument to the
 *	  type that its use wants, a field to the type that a column list declares.
 *
 * PostgreSQL's assignment casts do the work, and text converts to anything.
 * The exceptions are here: a cast that would drop a fraction or a time of day
 * fails instead, and one that would consult the session's TimeZone or DateStyle
 * uses ppl.timezone and ISO 8601.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parse_coerce.h"
#include "parser/parse_collate.h"
#include "parser/parse_func.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "entry/entry.h"
#include "settings.h"

static bool
is_calendar_type(Oid type)
{
	return type == DATEOID || type == TIMESTAMPOID || type == TIMESTAMPTZOID;
}

static bool
is_string_type(Oid type)
{
	return type == UNKNOWNOID || TypeCategory(type) == TYPCATEGORY_STRING;
}

static Node *
call(ParseState *pstate, const char *name, List *arguments)
{
	List *qualified = list_make2(makeString("ppl"), makeString(pstrdup(name)));

	return ParseFuncOrColumn(pstate, qualified, arguments, pstate->p_last_srf, NULL, false, -1);
}

/* ppl.name(value, zone) */
static Node *
call_in_zone(ParseState *pstate, const char *name, Node *value)
{
	const char *zone = ppl_timezone();
	Node *argument = zone ? (Node *) makeConst(TEXTOID, -1, InvalidOid, -1, CStringGetTextDatum(zone), false, false)
						  : call(pstate, "session_zone", NIL);

	return call(pstate, name, list_make2(value, argument));
}

static Node *
cast(ParseState *pstate, Node *value, Oid type, int32 typmod, CoercionContext context)
{
	return coerce_to_target_type(pstate, value, exprType(value), type, typmod, context, COERCE_EXPLICIT_CAST, -1);
}

/* By way of wall-clock time, except for text that may name an instant by its offset. */
static Node *
to_calendar_type(ParseState *pstate, Node *value, Oid from, Oid to)
{
	if (is_string_type(from))
	{
		value = cast(pstate, value, TEXTOID, -1, COERCION_ASSIGNMENT);
		if (to == TIMESTAMPTZOID)
			return call_in_zone(pstate, "to_instant", value);
		value = call_in_zone(pstate, "to_wall_clock", value);
	}
	else if (from == TIMESTAMPTZOID)
		value = call_in_zone(pstate, "wall_clock", value);
	else if (is_calendar_type(from))
		value = cast(pstate, value, TIMESTAMPOID, -1, COERCION_IMPLICIT);
	else
		return NULL;

	if (to == DATEOID)
		return call(pstate, "whole_day", list_make1(value));
	return to == TIMESTAMPTZOID ? call_in_zone(pstate, "instant", value) : value;
}

static bool
is_fractional_type(Oid type)
{
	return type == NUMERICOID || type == FLOAT4OID || type == FLOAT8OID;
}

/* The part of a conversion that an assignment cast would get wrong, or could not do. */
static Node *
prepare(ParseState *pstate, Node *value, Oid from, Oid to)
{
	if (from == to)
		return value;
	if (is_calendar_type(to))
		return to_calendar_type(pstate, value, from, to);
	if (is_calendar_type(get_element_type(to)) || to == TIMETZOID)
		return NULL;
	if (is_string_type(from))
		return is_string_type(to) ? value : cast(pstate, value, to, -1, COERCION_EXPLICIT);
	if (is_string_type(to) && from != BOOLOID)
		return call_in_zone(pstate, "value_as_text", value);
	if ((to == JSONOID || to == JSONBOID) && from != JSONOID && from != JSONBOID)
		return call_in_zone(pstate, "value_as_json", value);
	if ((to == INT2OID || to == INT4OID || to == INT8OID) && is_fractional_type(from))
		return call(pstate, "whole_number", list_make1(value));
	if (type_is_array(to) && is_fractional_type(get_element_type(from)) && !is_fractional_type(get_element_type(to)))
		return NULL;
	return to == TIMEOID ? NULL : value;
}

/* Null if the types do not convert. */
Node *
ppl_convert_value(ParseState *pstate, Node *value, Oid type, int32 typmod)
{
	value = prepare(pstate, value, getBaseType(exprType(value)), getBaseType(type));
	if (value != NULL)
		value = cast(pstate, value, type, typmod, COERCION_ASSIGNMENT);
	assign_expr_collations(pstate, value);
	return value;
}

/* A time arrives from the client as text, because its input function would read it by the session's settings. */
Oid
ppl_type_to_receive(Oid type)
{
	return is_calendar_type(type) ? TEXTOID : type;
}
