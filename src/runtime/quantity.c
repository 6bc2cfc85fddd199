/*
 * quantity.c
 *	  The numbers in strings such as "1,234", "12 ms", "2g" and "01:23:45", for
 *	  the convert command.  Each function gives null for a string not of its form.
 */
#include "postgres.h"

#include <math.h>

#include "datatype/timestamp.h"

#include "runtime/numeral.h"

static bool
is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static bool
accept_char(PplSlice *s, char c)
{
	return s->start < s->end && *s->start == c && s->start++;
}

/* From one digit to "most" of them. */
static bool
accept_digits(PplSlice *s, int most, int *value)
{
	int count = 0;

	for (*value = 0; count < most && s->start < s->end && is_digit(*s->start); count++)
		*value = *value * 10 + (*s->start++ - '0');
	return count > 0;
}

static bool
read_without_commas(PplSlice s, double *value)
{
	char *digits = palloc(s.end - s.start);
	char *end = digits;

	for (; s.start < s.end; s.start++)
		if (*s.start != ',')
			*end++ = *s.start;
	return ppl_read_double((PplSlice){digits, end}, value);
}

static bool
read_rmcomma(PplSlice s, double *value)
{
	for (const char *c = s.start; c < s.end; c++)
		if (pg_ascii_tolower(*c) != pg_ascii_toupper(*c))
			return false;
	return read_without_commas(s, value);
}

static bool
read_rmunit(PplSlice s, double *value)
{
	return ppl_scan_double(s, value) != NULL;
}

/* A number with commas, or else one with a unit after it; "1.2.3" and "1 2" are neither. */
static bool
read_num(PplSlice s, double *value)
{
	PplSlice unit = {ppl_scan_double(s, value), s.end};
	double grouped;

	if (unit.start == NULL || unit.start == unit.end)
		return unit.start != NULL;
	if (read_without_commas(s, &grouped))
	{
		*value = grouped;
		return true;
	}
	unit = ppl_trimmed(unit);
	return !is_digit(*unit.start) && *unit.start != '.';
}

/* ["+" | "-"] digits ["." [digits]] ["k" | "m" | "g"], in kilobytes */
static bool
read_memk(PplSlice s, double *value)
{
	static const char units[] = "kmg";
	const char *unit = strchr(units, pg_ascii_tolower(s.end[-1]));
	const char *digits = s.start + (*s.start == '+' || *s.start == '-');

	s.end -= unit != NULL;
	for (const char *c = digits; c < s.end; c++)
		if (!is_digit(*c) && (*c != '.' || c == digits))
			return false;
	if (ppl_scan_double(s, value) != s.end)
		return false;
	*value = ldexp(*value, unit ? 10 * (int) (unit - units) : 0);
	return isfinite(*value);
}

static bool
read_auto(PplSlice s, double *value)
{
	return read_memk(s, value) || read_num(s, value);
}

/* seconds | [days "+"] hours ":" minutes ":" seconds */
static bool
read_dur2sec(PplSlice s, double *value)
{
	int days = 0;
	int hours;
	int minutes;
	int seconds;

	if (ppl_read_double(s, value))
		return true;
	if (memchr(s.start, '+', s.end - s.start) && !(accept_digits(&s, 9, &days) && accept_char(&s, '+')))
		return false;
	if (!accept_digits(&s, 2, &hours) || !accept_char(&s, ':') || !accept_digits(&s, 2, &minutes) ||
		!accept_char(&s, ':') || !accept_digits(&s, 2, &seconds))
		return false;
	*value = (double) days * SECS_PER_DAY + hours * SECS_PER_HOUR + minutes * SECS_PER_MINUTE + seconds;
	return s.start == s.end && hours < HOURS_PER_DAY && minutes < MINS_PER_HOUR && seconds < SECS_PER_MINUTE;
}

/* seconds | minutes ":" seconds ["." up to three digits] */
static bool
read_mstime(PplSlice s, double *value)
{
	int minutes;
	int seconds;
	int fraction = 0;
	const char *decimals;

	if (ppl_read_double(s, value))
		return true;
	if (!accept_digits(&s, 2, &minutes) || !accept_char(&s, ':') || !accept_digits(&s, 2, &seconds))
		return false;
	decimals = s.start < s.end ? s.start + 1 : s.end;
	if (s.start < s.end && !(accept_char(&s, '.') && accept_digits(&s, 3, &fraction)))
		return false;
	*value = minutes * SECS_PER_MINUTE + seconds + fraction / ppl_powers_of_ten[s.start - decimals];
	return s.start == s.end && seconds < SECS_PER_MINUTE;
}

/* A reader is given a trimmed string that is not empty. */
#define QUANTITY_FUNCTION(name, read)                                                                                  \
	PG_FUNCTION_INFO_V1(name);                                                                                         \
	Datum name(PG_FUNCTION_ARGS)                                                                                       \
	{                                                                                                                  \
		PplSlice s = ppl_trimmed(ppl_slice(PG_GETARG_TEXT_PP(0)));                                                     \
		double value = 0;                                                                                              \
                                                                                                                       \
		fcinfo->isnull = s.start == s.end || !read(s, &value);                                                         \
		PG_RETURN_FLOAT8(value);                                                                                       \
	}                                                                                                                  \
	extern int no_such_variable

QUANTITY_FUNCTION(ppl_convert_auto, read_auto);
QUANTITY_FUNCTION(ppl_convert_dur2sec, read_dur2sec);
QUANTITY_FUNCTION(ppl_convert_memk, read_memk);
QUANTITY_FUNCTION(ppl_convert_mstime, read_mstime);
QUANTITY_FUNCTION(ppl_convert_num, read_num);
QUANTITY_FUNCTION(ppl_convert_rmcomma, read_rmcomma);
QUANTITY_FUNCTION(ppl_convert_rmunit, read_rmunit);
