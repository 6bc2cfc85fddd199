/*
 * match_value.c
 *	  Clauses against whole values: keywords, numbers, times and addresses.
 *
 * The text of a term is read in the type of the field that it meets, and the
 * field is left as it is, so that ordinary indexes apply.
 */
#include "postgres.h"

#include <sys/socket.h>

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/inet.h"

#include "emit/emit.h"
#include "functions/datetime.h"
#include "plan/shape.h"
#include "runtime/time_text.h"
#include "search/match.h"

#define DIGITS "0123456789"

/* Fewer would be a time in January 1970, and are more likely a year. */
#define MIN_EPOCH_DIGITS 10
#define MAX_EPOCH_DIGITS 14

static PplType
scalar_type(const PplExpr *value)
{
	return value->type.kind == PPL_ARRAY ? ppl_element_type(value->type) : value->type;
}

static PplExpr *
read_number(const char *text)
{
	PplSlice s = {text, text + strlen(text)};
	int64 whole;
	double any;

	if (text[strspn(text, DIGITS "+-.eE")] != '\0' || !ppl_read_double(s, &any))
		return NULL;
	if (text[strspn(text, DIGITS "+-")] == '\0' && ppl_read_int64(s, 10, &whole))
		return ppl_int(whole);
	return any == 0 ? ppl_int(0) : ppl_constant(ppl_type(PPL_DECIMAL), text);
}

static PplExpr *
read_address(const char *text)
{
	unsigned char bytes[sizeof(((inet_struct *) NULL)->ipaddr)];

	if (strpbrk(text, ".:") == NULL ||
		pg_inet_net_pton(strchr(text, ':') ? PGSQL_AF_INET6 : PGSQL_AF_INET, text, bytes, -1) < 0)
		return NULL;
	return ppl_cast(ppl_string(text), ppl_type(PPL_IP));
}

/* The text of the last moment of the day, minute or second that a time names. */
static const char *
last_moment(const char *text, const PplWrittenTime *written)
{
	const char *colon = strchr(text, ':');
	int clock;

	if (!written->has_time)
		return written->has_offset ? text : psprintf("%s 23:59:59.999999", text);
	if (colon == NULL || strpbrk(text, ".,"))
		return text;
	clock = colon - text + strspn(colon, DIGITS ":");
	return psprintf("%.*s%s.999999%s", clock, text, text + clock - colon > 3 ? "" : ":59", text + clock);
}

/* OpenSearch's date math, such as -1d/d, as a time modifier; NULL if it is not that. */
static char *
date_math(const char *s, bool round_up, bool *past_end)
{
	StringInfoData steps;

	initStringInfo(&steps);
	while (*s != '\0')
	{
		int digits = strspn(s + 1, DIGITS);
		char letter = s[1 + digits];
		const char *unit = letter == 'M' ? "mon" : psprintf("%c", letter == 'H' ? 'h' : letter);

		CHECK_FOR_INTERRUPTS();
		if (!strchr(digits > 0 ? "+-" : "+-/", *s) || letter == '\0' || !strchr("yMwdhHms", letter))
			return NULL;
		if (*s != '/')
			appendStringInfo(&steps, "%.*s%s%s", 1 + digits, s, digits > 0 ? "" : "1", unit);
		else
			appendStringInfo(&steps, "@%s", letter == 'w' ? "w1" : unit);
		if (*s == '/' && round_up)
			appendStringInfo(&steps, "+1%s", unit);
		*past_end |= *s == '/' && round_up;
		s += 2 + digits;
	}
	return steps.len > 0 ? steps.data : "now";
}

/* A time covers all of the unit that it ends with; "round_up" asks for the end of that rather than the start. */
static PplExpr *
read_time(const PplSearch *search, const char *text, bool round_up)
{
	const char *zone = ppl_child_text(search->options, "time_zone", NULL);
	const char *bars = strstr(text, "||");
	int length = strlen(text);
	PplType instant = ppl_type(PPL_TIMESTAMP);
	PplWrittenTime written;

	if (bars != NULL || strncmp(text, "now", 3) == 0)
	{
		PplExpr *base = bars ? read_time(search, pnstrdup(text, bars - text), false) : NULL;
		bool past_end = false;
		const char *steps = date_math(bars ? bars + 2 : text + 3, round_up, &past_end);
		PplExpr *time;

		if (steps == NULL || (bars != NULL && base == NULL))
			return NULL;
		time = ppl_time_modifier(ppl_string(steps), base);
		return past_end ? ppl_sql(instant, "$1 - interval '1 microsecond'", time) : time;
	}
	if (strspn(text, DIGITS) == length && length >= MIN_EPOCH_DIGITS && length <= MAX_EPOCH_DIGITS)
		return ppl_time_modifier(ppl_string(psprintf("%.*s.%s", length - 3, text, text + length - 3)), NULL);
	if (!ppl_scan_time(text, length, &written) || !written.has_date)
		return NULL;
	text = round_up ? last_moment(text, &written) : text;
	return zone ? ppl_fold(ppl_sql(instant, "ppl.to_instant($1, $2)", ppl_string(text), ppl_string(zone)))
				: ppl_string(text);
}

/* For types whose values a term names exactly. */
static PplExpr *
read_exact(PplType type, const char *text)
{
	PplWrittenTime written;

	if (ppl_is_number(type))
		return read_number(text);
	if (type.kind == PPL_BOOLEAN)
		return pg_strcasecmp(text, "true") == 0 || pg_strcasecmp(text, "false") == 0 ? ppl_bool(strlen(text) == 4)
																					 : NULL;
	if (type.kind == PPL_IP)
		return strchr(text, '/') ? NULL : read_address(text);
	if (type.kind == PPL_TIME)
		return ppl_scan_time(text, strlen(text), &written) && written.has_time ? ppl_string(text) : NULL;
	return type.kind == PPL_STRING || ppl_is_json(type) ? ppl_string(text) : NULL;
}

/* The constant that the value must equal, if the clause asks no more than that. */
PplExpr *
ppl_sought_value(const PplExpr *value, const PplClause *clause)
{
	bool exact = clause->kind == PPL_CLAUSE_WORDS || clause->kind == PPL_CLAUSE_PHRASE;

	return exact ? read_exact(scalar_type(value), clause->text) : NULL;
}

static PplExpr *
read_bound(const PplSearch *search, PplType type, const char *text, bool round_up)
{
	PplExpr *bound = NULL;

	if (ppl_is_json(type))
		bound = read_number(text);
	if (bound == NULL && (type.kind == PPL_DATE || type.kind == PPL_TIMESTAMP || ppl_is_json(type)))
		bound = read_time(search, text, round_up);
	return bound ? bound : read_exact(type, text);
}

static PplExpr *
match_range(const PplSearch *search, PplExpr *value, PplBound low, PplBound high)
{
	PplExpr *from = low.text ? read_bound(search, value->type, low.text, !low.inclusive) : NULL;
	PplExpr *to = high.text ? read_bound(search, value->type, high.text, high.inclusive) : NULL;

	if ((low.text && from == NULL) || (high.text && to == NULL))
		return NULL;
	return ppl_and(from ? ppl_compare(low.inclusive ? ">=" : ">", value, from) : NULL,
				   to ? ppl_compare(high.inclusive ? "<=" : "<", value, to) : NULL);
}

static PplExpr *
match_wildcard(PplExpr *value, const char *pattern)
{
	char *like = palloc(2 * strlen(pattern) + 1);
	char *out = like;

	for (const char *s = pattern; *s != '\0'; s++)
	{
		bool escaped = s[0] == '\\' && s[1] != '\0';

		s += escaped;
		if (strchr("%_\\", *s))
			*out++ = '\\';
		*out++ = escaped ? *s : *s == '*' ? '%' : *s == '?' ? '_' : *s;
	}
	*out = '\0';
	return ppl_test("$1 LIKE $2", ppl_searchable(ppl_cast(value, ppl_type(PPL_STRING))), ppl_string(like));
}

PplExpr *
ppl_match_value(const PplSearch *search, PplExpr *value, const PplClause *clause)
{
	PplExpr *sought = ppl_sought_value(value, clause);
	PplKind kind = value->type.kind;

	if (sought != NULL)
		return ppl_compare("=", value, sought);
	if (kind == PPL_ARRAY)
	{
		PplExpr *test = ppl_match_value(search, ppl_element(value), clause);

		return test ? ppl_any_element(value, test) : NULL;
	}
	if (clause->kind == PPL_CLAUSE_RANGE)
		return match_range(search, value, clause->low, clause->high);
	if (clause->kind == PPL_CLAUSE_WILDCARD)
		return kind == PPL_STRING ? match_wildcard(value, clause->text) : NULL;
	if (clause->kind != PPL_CLAUSE_WORDS && clause->kind != PPL_CLAUSE_PHRASE)
		return NULL;
	if (kind == PPL_DATE || kind == PPL_TIMESTAMP)
		return match_range(search, value, (PplBound){clause->text, true}, (PplBound){clause->text, true});
	if (kind == PPL_IP && (sought = read_address(clause->text)) != NULL)
		return ppl_call(PPL_SCALAR, "cidrmatch", list_make2(value, sought), search->location);
	return NULL;
}
