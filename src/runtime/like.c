/*
 * like.c
 *	  LIKE for patterns with no wildcard but %.
 *
 * Such a pattern is a prefix, some pieces to be found in order, and a suffix.
 * PostgreSQL looks for a piece a character at a time; this takes eight bytes at
 * a time, and ignores the case of ASCII letters without copying the text.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "compat.h"
#include "runtime/like.h"

#define EACH_BYTE(byte) (UINT64CONST(0x0101010101010101) * (uint8) (byte))
#define CASE_BIT 0x20

/* Searching by bytes also needs an encoding in which no character starts inside another. */
bool
ppl_like_is_plain(const text *pattern)
{
	return (GetDatabaseEncoding() == PG_UTF8 || pg_database_encoding_max_length() == 1) &&
		   !memchr(VARDATA_ANY(pattern), '_', VARSIZE_ANY_EXHDR(pattern)) &&
		   !memchr(VARDATA_ANY(pattern), '\\', VARSIZE_ANY_EXHDR(pattern));
}

static inline bool
starts_with(const char *at, const char *piece, ptrdiff_t size, bool ignore_case)
{
	for (ptrdiff_t i = 0; i < size; i++)
	{
		if ((ignore_case && at[i] >= 'A' && at[i] <= 'Z' ? at[i] | CASE_BIT : at[i]) != piece[i])
			return false;
	}
	return true;
}

/* Could the piece start at any of eight places, judging by its first and last bytes in either case? */
static inline bool
may_start_near(const char *at, const char *piece, ptrdiff_t size)
{
	uint64 firsts, lasts, differences;

	memcpy(&firsts, at, sizeof(firsts));
	memcpy(&lasts, at + size - 1, sizeof(lasts));
	differences = ((firsts ^ EACH_BYTE(piece[0])) | (lasts ^ EACH_BYTE(piece[size - 1]))) & ~EACH_BYTE(CASE_BIT);
	return ((differences - EACH_BYTE(1)) & ~differences & EACH_BYTE(0x80)) != 0;
}

/* The end of the piece's first occurrence, or NULL. */
static const char *
find(const char *at, const char *end, const char *piece, ptrdiff_t size, bool ignore_case)
{
	if (size == 0)
		return at;
	for (ptrdiff_t places = end - at - size + 1; places > 0; places -= 8, at += 8)
	{
		if (places >= 8 && !may_start_near(at, piece, size))
			continue;
		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < Min(places, 8); i++)
		{
			if (starts_with(at + i, piece, size, ignore_case))
				return at + i + size;
		}
	}
	return NULL;
}

/* The pattern must be plain, and in lower case if case is ignored.  Both may have short headers. */
bool
ppl_like_matches(const text *subject, const text *pattern, bool ignore_case)
{
	const char *at = VARDATA_ANY(subject), *end = at + VARSIZE_ANY_EXHDR(subject);
	const char *piece = VARDATA_ANY(pattern), *pattern_end = piece + VARSIZE_ANY_EXHDR(pattern);
	const char *wildcard = memchr(piece, '%', pattern_end - piece);

	if (!wildcard)
		return end - at == pattern_end - piece && starts_with(at, piece, end - at, ignore_case);
	if (end - at < wildcard - piece || !starts_with(at, piece, wildcard - piece, ignore_case))
		return false;
	at += wildcard - piece;
	for (piece = wildcard + 1; (wildcard = memchr(piece, '%', pattern_end - piece)) != NULL; piece = wildcard + 1)
	{
		if ((at = find(at, end, piece, wildcard - piece, ignore_case)) == NULL)
			return false;
	}
	return end - at >= pattern_end - piece &&
		   starts_with(end - (pattern_end - piece), piece, pattern_end - piece, ignore_case);
}
