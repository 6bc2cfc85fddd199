/*
 * letters.c
 *	  Letter case, and other functions of strings that PostgreSQL's own would
 *	  make depend on the database's locale or encoding.
 *
 * Letters outside ASCII follow Unicode's default rules, which are Java's.
 */
#include "postgres.h"

#include <unicase.h>

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "runtime/letters.h"

/* No change of case makes UTF-8 longer than this many times, so libunistring never has to allocate. */
#define MAX_CASE_GROWTH 3

#define BYTES_BETWEEN_INTERRUPTS (256 * 1024)

#define IN_EACH_BYTE(byte) (UINT64CONST(0x0101010101010101) * (byte))

bool
ppl_is_ascii(PplSlice s)
{
	uint64 all = 0;
	uint64 chunk;

	for (; s.end - s.start >= sizeof(chunk); s.start += sizeof(chunk))
	{
		memcpy(&chunk, s.start, sizeof(chunk));
		all |= chunk;
	}
	for (; s.start < s.end; s.start++)
		all |= (unsigned char) *s.start;
	return (all & IN_EACH_BYTE(HIGHBIT)) == 0;
}

/* Give the 26 letters from "first" on the other case. */
static text *
flip_ascii(PplSlice s, char first)
{
	text *result = cstring_to_text_with_len(s.start, s.end - s.start);
	char *end = VARDATA(result) + (s.end - s.start);
	char *c = VARDATA(result);
	uint64 chunk;

	/* Eight at a time: adding sets the high bit of each byte that has reached a bound, and two bits lower is case. */
	for (; end - c >= sizeof(chunk); c += sizeof(chunk))
	{
		uint64 low;

		memcpy(&chunk, c, sizeof(chunk));
		low = chunk & ~IN_EACH_BYTE(HIGHBIT);
		chunk ^= ((low + IN_EACH_BYTE(HIGHBIT - first)) & ~(low + IN_EACH_BYTE(HIGHBIT - first - 26)) & ~chunk &
				  IN_EACH_BYTE(HIGHBIT)) >>
				 2;
		memcpy(c, &chunk, sizeof(chunk));
	}
	for (; c < end; c++)
		*c ^= (unsigned char) (*c - first) < 26 ? 'a' - 'A' : 0;
	return result;
}

text *
ppl_lower_ascii(PplSlice s)
{
	return flip_ascii(s, 'A');
}

/* Returns the length of the result.  It goes in pieces that end at a space, since a letter's case can depend on its
 * word. */
static size_t
change_utf8(PplSlice s, bool upper, char *changed)
{
	size_t done = 0;

	while (s.start < s.end)
	{
		const char *far = s.start + Min(s.end - s.start, BYTES_BETWEEN_INTERRUPTS);
		const char *space = memchr(far, ' ', s.end - far);
		size_t length = (space ? space : s.end) - s.start;
		size_t room = length * MAX_CASE_GROWTH;

		CHECK_FOR_INTERRUPTS();
		if (!(upper ? u8_toupper : u8_tolower)((const uint8_t *) s.start, length, NULL, NULL,
											   (uint8_t *) changed + done, &room))
			ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("could not change letter case: %m"));
		done += room;
		s.start += length;
	}
	return done;
}

/* The same characters in UTF-8, copied only if they must be converted. */
PplSlice
ppl_utf8(PplSlice s)
{
	const char *converted = pg_server_to_any(s.start, s.end - s.start, PG_UTF8);

	return converted == s.start ? s : (PplSlice){converted, converted + strlen(converted)};
}

text *
ppl_change_case(PplSlice s, bool upper)
{
	int encoding = GetDatabaseEncoding();
	PplSlice utf8;
	char *changed;
	size_t length;

	/* SQL_ASCII gives the other bytes no meaning. */
	if (ppl_is_ascii(s) || encoding == PG_SQL_ASCII)
		return flip_ascii(s, upper ? 'a' : 'A');
	utf8 = ppl_utf8(s);
	changed = palloc((utf8.end - utf8.start) * MAX_CASE_GROWTH + 1);
	length = change_utf8(utf8, upper, changed);
	changed[length] = '\0';
	return cstring_to_text(encoding == PG_UTF8 ? changed : pg_any_to_server(changed, (int) length, PG_UTF8));
}

PG_FUNCTION_INFO_V1(ppl_upper);
Datum
ppl_upper(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(ppl_change_case(ppl_slice(PG_GETARG_TEXT_PP(0)), true));
}

PG_FUNCTION_INFO_V1(ppl_lower);
Datum
ppl_lower(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(ppl_change_case(ppl_slice(PG_GETARG_TEXT_PP(0)), false));
}

/* The Unicode code point of the first character, or 0. */
PG_FUNCTION_INFO_V1(ppl_code_point);
Datum
ppl_code_point(PG_FUNCTION_ARGS)
{
	PplSlice s = ppl_slice(PG_GETARG_TEXT_PP(0));

	if (s.start == s.end)
		PG_RETURN_INT32(0);
	if (!IS_HIGHBIT_SET(*s.start) || GetDatabaseEncoding() == PG_SQL_ASCII)
		PG_RETURN_INT32((unsigned char) *s.start);
	PG_RETURN_INT32(utf8_to_unicode(
		(unsigned char *) pg_server_to_any(s.start, pg_encoding_mblen(GetDatabaseEncoding(), s.start), PG_UTF8)));
}

/* Search from a position, or backwards from one that is counted from the end. */
PG_FUNCTION_INFO_V1(ppl_locate);
Datum
ppl_locate(PG_FUNCTION_ARGS)
{
	PplSlice part = ppl_slice(PG_GETARG_TEXT_PP(0));
	PplSlice s = ppl_slice(PG_GETARG_TEXT_PP(1));
	int from = PG_GETARG_INT32(2);
	int last = from < 0 ? pg_mbstrlen_with_len(s.start, s.end - s.start) + from + 1 : PG_INT32_MAX;
	int encoding = GetDatabaseEncoding();
	size_t length = part.end - part.start;
	int found = 0;

	if (from == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("a search cannot start at position 0"),
				errhint("Positions count from 1."));
	for (int position = 1; position <= last && s.end - s.start >= (ptrdiff_t) Max(length, 1); position++)
	{
		CHECK_FOR_INTERRUPTS();
		if (position >= from && (length == 0 || (*s.start == *part.start && memcmp(s.start, part.start, length) == 0)))
		{
			found = position;
			if (from > 0)
				break;
		}
		s.start += IS_HIGHBIT_SET(*s.start) ? pg_encoding_mblen(encoding, s.start) : 1;
	}
	PG_RETURN_INT32(found);
}
