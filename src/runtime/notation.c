/*
 * notation.c
 *	  Numbers in other bases and formats: conv(), tonumber() and tostring().
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/datetime.h"
#include "utils/numeric.h"

#include "runtime/numeral.h"

static const char digit_chars[] = "0123456789abcdefghijklmnopqrstuvwxyz";

static inline text *
text_in_base(int64 value, int base)
{
	char buffer[sizeof(int64) * BITS_PER_BYTE + 1];
	char *end = buffer + sizeof(buffer);
	char *s = end;
	uint64 rest = value < 0 ? -(uint64) value : value;

	do
		*--s = digit_chars[rest % base];
	while ((rest /= base) > 0);
	if (value < 0)
		*--s = '-';
	return cstring_to_text_with_len(s, end - s);
}

PG_FUNCTION_INFO_V1(ppl_conv);
Datum
ppl_conv(PG_FUNCTION_ARGS)
{
	text *digits = PG_GETARG_TEXT_PP(0);
	int from = PG_GETARG_INT32(1);
	int to = PG_GETARG_INT32(2);
	int64 value;

	ppl_check_base(from);
	ppl_check_base(to);
	if (!ppl_read_int64(ppl_slice(digits), from, &value))
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("\"%s\" is not a bigint in base %d", text_to_cstring(digits), from));
	PG_RETURN_TEXT_P(text_in_base(value, to));
}

PG_FUNCTION_INFO_V1(ppl_tonumber);
Datum
ppl_tonumber(PG_FUNCTION_ARGS)
{
	PplSlice s = ppl_slice(PG_GETARG_TEXT_PP(0));
	int base = PG_GETARG_INT32(1);
	double fraction;
	int64 whole;

	ppl_check_base(base);
	if (ppl_read_int64(s, base, &whole))
		PG_RETURN_FLOAT8((double) whole);
	if (base == 10 && memchr(s.start, '.', s.end - s.start) && ppl_read_double(s, &fraction))
		PG_RETURN_FLOAT8(fraction);
	PG_RETURN_NULL();
}

/* A number in plain decimal notation. */
typedef struct Decimal
{
	bool negative;
	PplSlice whole;
	const char *fraction;
} Decimal;

static Decimal
split_decimal(const char *s)
{
	const char *start = s + (*s == '-');
	const char *end = start + strcspn(start, ".");

	return (Decimal){*s == '-', {start, end}, end + (*end == '.')};
}

/* The whole part, however long, in a base of the given number of bits. */
static text *
format_bits(Decimal number, int bits)
{
	/* Each decimal digit takes less than four bits. */
	int size = (int) (number.whole.end - number.whole.start) * 4 + 1;
	char *buffer;
	int64 small;
	int first = size;

	if (ppl_read_int64(number.whole, 10, &small))
		return text_in_base(number.negative ? -small : small, 1 << bits);
	buffer = palloc(size);
	for (const char *s = number.whole.start; s < number.whole.end; s++)
	{
		int carry = *s - '0';

		CHECK_FOR_INTERRUPTS();
		for (int i = size - 1; i >= first || carry > 0; i--, carry >>= bits)
		{
			carry += i >= first ? buffer[i] * 10 : 0;
			buffer[i] = (char) (carry & ((1 << bits) - 1));
			first = Min(first, i);
		}
	}
	for (int i = first; i < size; i++)
		buffer[i] = digit_chars[(int) buffer[i]];
	if (number.negative)
		buffer[--first] = '-';
	return cstring_to_text_with_len(buffer + first, size - first);
}

/* With thousands separators and at most two decimals; a half goes to the even neighbour. */
static text *
format_commas(Decimal number)
{
	size_t decimals = strlen(number.fraction);
	int length = (int) (number.whole.end - number.whole.start) + 1;
	char *digits = palloc(length + 2);
	StringInfoData out;

	/* A leading zero takes any carry. */
	memset(digits, '0', length + 2);
	memcpy(digits + 1, number.whole.start, length - 1);
	memcpy(digits + length, number.fraction, Min(decimals, 2));
	if (decimals > 2)
	{
		const char *rest = number.fraction + 2;
		bool half = *rest == '5' && strspn(rest + 1, "0") == decimals - 3;

		if (half ? (digits[length + 1] - '0') % 2 == 1 : *rest >= '5')
			for (int i = length + 1; ++digits[i] > '9'; i--)
				digits[i] = '0';
	}

	initStringInfo(&out);
	appendStringInfoString(&out, number.negative ? "-" : "");
	for (int i = digits[0] == '0'; i < length; i++)
	{
		appendStringInfoChar(&out, digits[i]);
		if (i < length - 1 && (length - 1 - i) % 3 == 0)
			appendStringInfoChar(&out, ',');
	}
	decimals = digits[length + 1] != '0' ? 2 : digits[length] != '0';
	appendStringInfoString(&out, decimals > 0 ? "." : "");
	appendBinaryStringInfo(&out, digits + length, (int) decimals);
	return cstring_to_text_with_len(out.data, out.len);
}

/* HH:MM:SS on a 24-hour clock. */
static text *
format_duration(Decimal number, int per_second)
{
	int64 day = (int64) SECS_PER_DAY * per_second;
	int64 units = 0;
	int seconds;

	for (const char *s = number.whole.start; s < number.whole.end; s++)
		units = (units * 10 + (*s - '0')) % day;
	seconds = (int) ((number.negative ? day - units : units) % day / per_second);
	return cstring_to_text(psprintf("%02d:%02d:%02d", seconds / SECS_PER_HOUR,
									seconds / SECS_PER_MINUTE % MINS_PER_HOUR, seconds % SECS_PER_MINUTE));
}

/* An unknown format leaves the number as it is. */
static Datum
format_plain(const char *plain, const text *name)
{
	PplSlice format = ppl_slice(name);
	Decimal number = split_decimal(plain);

	if (ppl_spells(format, "hex"))
		PG_RETURN_TEXT_P(format_bits(number, 4));
	if (ppl_spells(format, "binary"))
		PG_RETURN_TEXT_P(format_bits(number, 1));
	if (ppl_spells(format, "commas"))
		PG_RETURN_TEXT_P(format_commas(number));
	if (ppl_spells(format, "duration"))
		PG_RETURN_TEXT_P(format_duration(number, 1));
	if (ppl_spells(format, "duration_millis"))
		PG_RETURN_TEXT_P(format_duration(number, 1000));
	PG_RETURN_TEXT_P(cstring_to_text(plain));
}

static Datum
format_integer(FunctionCallInfo fcinfo, int64 value)
{
	const text *format = PG_GETARG_TEXT_PP(1);
	char plain[MAXINT8LEN + 1];

	if (ppl_spells(ppl_slice(format), "hex"))
		PG_RETURN_TEXT_P(text_in_base(value, 16));
	pg_lltoa(value, plain);
	return format_plain(plain, format);
}

static Datum
format_number(FunctionCallInfo fcinfo, Datum value)
{
	if (numeric_is_nan(DatumGetNumeric(value)) || numeric_is_inf(DatumGetNumeric(value)))
		PG_RETURN_NULL();
	return format_plain(DatumGetCString(DirectFunctionCall1(numeric_out, value)), PG_GETARG_TEXT_PP(1));
}

PG_FUNCTION_INFO_V1(ppl_format_int8);
Datum
ppl_format_int8(PG_FUNCTION_ARGS)
{
	return format_integer(fcinfo, PG_GETARG_INT64(0));
}

PG_FUNCTION_INFO_V1(ppl_format_numeric);
Datum
ppl_format_numeric(PG_FUNCTION_ARGS)
{
	return format_number(fcinfo, PG_GETARG_DATUM(0));
}

PG_FUNCTION_INFO_V1(ppl_format_float8);
Datum
ppl_format_float8(PG_FUNCTION_ARGS)
{
	return format_number(fcinfo, ppl_double_numeric(PG_GETARG_FLOAT8(0)));
}

/* A whole number keeps all its digits. */
PG_FUNCTION_INFO_V1(ppl_format_text);
Datum
ppl_format_text(PG_FUNCTION_ARGS)
{
	PplSlice s = ppl_trimmed(ppl_slice(PG_GETARG_TEXT_PP(0)));
	double fraction;
	int64 whole;

	if (ppl_read_int64(s, 10, &whole))
		return format_integer(fcinfo, whole);
	if (ppl_scan_double(s, &fraction) == s.end)
		return format_number(fcinfo, ppl_double_numeric(fraction));
	PG_RETURN_NULL();
}
