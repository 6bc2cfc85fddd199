/*
 * numeral.c
 *	  Conversions between strings, numbers and booleans.  A value that does not
 *	  convert gives null.
 */
#include "postgres.h"

#include <math.h>

#include "common/int.h"
#include "common/shortest_dec.h"
#include "utils/builtins.h"

#include "runtime/numeral.h"

/* A double holds every integer of this many digits. */
#define EXACT_DIGITS 15

const double ppl_powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
									1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Step past any sign, and tell whether it was a minus. */
static inline bool
skip_sign(PplSlice *s)
{
	return s->start < s->end && (*s->start == '-' || *s->start == '+') && *s->start++ == '-';
}

const char *
ppl_scan_double(PplSlice s, double *value)
{
	const char *start = s.start;
	bool negative = skip_sign(&s);
	uint64 mantissa = 0;
	int digits = 0;
	int decimals = 0;
	bool exact;

	for (; ppl_at_digit(s); digits++)
		mantissa = mantissa * 10 + (*s.start++ - '0');
	if (s.start < s.end && *s.start == '.')
		for (s.start++; ppl_at_digit(s); decimals++)
			mantissa = mantissa * 10 + (*s.start++ - '0');
	if (digits + decimals == 0)
		return NULL;
	exact = digits + decimals <= EXACT_DIGITS;

	if (s.start < s.end && (*s.start == 'e' || *s.start == 'E'))
	{
		PplSlice exponent = {s.start + 1, s.end};

		for (skip_sign(&exponent); ppl_at_digit(exponent); exact = false)
			s.start = ++exponent.start;
	}

	/* The quotient of two exact doubles is correctly rounded. */
	if (exact)
		*value = (negative ? -1.0 : 1.0) * (double) mantissa / ppl_powers_of_ten[decimals];
	else
		*value = strtod(pnstrdup(start, s.start - start), NULL);
	return isinf(*value) ? NULL : s.start;
}

/* As in Java, the number may end in d or f. */
bool
ppl_read_double(PplSlice s, double *value)
{
	const char *end;

	s = ppl_trimmed(s);
	end = ppl_scan_double(s, value);
	return end != NULL && (end == s.end || (end + 1 == s.end && strchr("dDfF", *end)));
}

void
ppl_check_base(int base)
{
	if (base < 2 || base > 36)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("base %d is not between 2 and 36", base));
}

static inline int
digit_value(char c)
{
	if (c >= '0' && c <= '9')
		return c - '0';
	c |= 'a' - 'A';
	return c >= 'a' && c <= 'z' ? c - 'a' + 10 : PG_INT32_MAX;
}

bool
ppl_read_int64(PplSlice s, int base, int64 *value)
{
	int64 negated = 0; /* the least integer has no positive counterpart */
	bool negative;

	s = ppl_trimmed(s);
	negative = skip_sign(&s);
	if (s.start == s.end)
		return false;
	for (; s.start < s.end; s.start++)
	{
		int digit = digit_value(*s.start);

		if (digit >= base || pg_mul_s64_overflow(negated, base, &negated) ||
			pg_sub_s64_overflow(negated, digit, &negated))
			return false;
	}
	return !pg_mul_s64_overflow(negated, negative ? 1 : -1, value);
}

/* Lay PostgreSQL's shortest digits out as Java does: 100.0, 0.001, 1.0E7, 1.5E-4. */
static char *
java_layout(const char *shortest)
{
	char *result = palloc(DOUBLE_SHORTEST_DECIMAL_LEN + 8);
	char *out = result;
	char digits[DOUBLE_SHORTEST_DECIMAL_LEN];
	const char *s = shortest + (*shortest == '-');
	int exponent = (int) strcspn(s, ".e") - 1;
	int count = 0;
	int whole;
	bool plain;

	if (*s == 'N' || *s == 'I')
		return strcpy(result, shortest);
	if (s != shortest)
		*out++ = '-';
	for (; *s != '\0' && *s != 'e'; s++)
		if (*s == '0' && count == 0)
			exponent--;
		else if (*s != '.')
			digits[count++] = *s;
	exponent = count == 0 ? 0 : exponent + (*s == 'e' ? atoi(s + 1) : 0);
	while (count > 0 && digits[count - 1] == '0')
		count--;

	plain = exponent >= -3 && exponent < 7;
	whole = plain ? exponent + 1 : 1;
	for (int i = Min(whole - 1, 0); i < Max(count, whole + 1); i++)
	{
		if (i == whole)
			*out++ = '.';
		*out++ = i >= 0 && i < count ? digits[i] : '0';
	}
	*out = '\0';
	if (!plain)
	{
		*out++ = 'E';
		pg_ltoa(exponent, out);
	}
	return result;
}

char *
ppl_double_text(double value)
{
	char *shortest = palloc(DOUBLE_SHORTEST_DECIMAL_LEN);
	int length = double_to_shortest_decimal_buf(value, shortest);

	/* In the usual range, the layouts differ only for whole numbers. */
	if (!(fabs(value) >= 1e-3 && fabs(value) < 1e7))
		return java_layout(shortest);
	if (value == (int) value)
		strcpy(shortest + length, ".0");
	return shortest;
}

Datum
ppl_double_numeric(double value)
{
	return DirectFunctionCall3(numeric_in, CStringGetDatum(double_to_shortest_decimal(value)), InvalidOid,
							   Int32GetDatum(-1));
}

PG_FUNCTION_INFO_V1(ppl_float8_to_string);
Datum
ppl_float8_to_string(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(cstring_to_text(ppl_double_text(PG_GETARG_FLOAT8(0))));
}

PG_FUNCTION_INFO_V1(ppl_float4_to_string);
Datum
ppl_float4_to_string(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(cstring_to_text(java_layout(float_to_shortest_decimal(PG_GETARG_FLOAT4(0)))));
}

PG_FUNCTION_INFO_V1(ppl_text_to_double);
Datum
ppl_text_to_double(PG_FUNCTION_ARGS)
{
	double value;

	if (!ppl_read_double(ppl_slice(PG_GETARG_TEXT_PP(0)), &value))
		PG_RETURN_NULL();
	PG_RETURN_FLOAT8(value);
}

PG_FUNCTION_INFO_V1(ppl_text_to_bigint);
Datum
ppl_text_to_bigint(PG_FUNCTION_ARGS)
{
	int64 value;

	if (!ppl_read_int64(ppl_slice(PG_GETARG_TEXT_PP(0)), 10, &value))
		PG_RETURN_NULL();
	PG_RETURN_INT64(value);
}

PG_FUNCTION_INFO_V1(ppl_text_to_boolean);
Datum
ppl_text_to_boolean(PG_FUNCTION_ARGS)
{
	PplSlice s = ppl_trimmed(ppl_slice(PG_GETARG_TEXT_PP(0)));

	if (ppl_spells(s, "true") || ppl_spells(s, "1"))
		PG_RETURN_BOOL(true);
	if (ppl_spells(s, "false") || ppl_spells(s, "0"))
		PG_RETURN_BOOL(false);
	PG_RETURN_NULL();
}

PG_FUNCTION_INFO_V1(ppl_float8_to_bigint);
Datum
ppl_float8_to_bigint(PG_FUNCTION_ARGS)
{
	double value = PG_GETARG_FLOAT8(0);

	if (!FLOAT8_FITS_IN_INT64(value))
		PG_RETURN_NULL();
	PG_RETURN_INT64((int64) value);
}

PG_FUNCTION_INFO_V1(ppl_int8_to_int);
Datum
ppl_int8_to_int(PG_FUNCTION_ARGS)
{
	int64 value = PG_GETARG_INT64(0);

	if (value != (int32) value)
		PG_RETURN_NULL();
	PG_RETURN_INT32((int32) value);
}

/* Past a float's range this gives zero or infinity, where PostgreSQL's cast fails. */
PG_FUNCTION_INFO_V1(ppl_float8_to_float);
Datum
ppl_float8_to_float(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT4((float4) PG_GETARG_FLOAT8(0));
}
