/*
 * json_reader.h
 *	  Stepping through JSON text, validating it on the way.
 *
 * PostgreSQL's lexer makes a call for each token and a copy of each key; this
 * reads in place, several times faster.  Bad text raises no error: it sets
 * "failed" and moves to the end, so every loop over members stops.
 *
 *	 for (bool more = ppl_json_open(r); more; more = ppl_json_more(r, '}'))
 *		 read ppl_json_key(r), then its value
 */
#ifndef PPL_JSON_READER_H
#define PPL_JSON_READER_H

#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "port/pg_bitutils.h"
#include "port/pg_bswap.h"

#include "runtime/numeral.h"

/* Deeper text is invalid, as in OpenSearch.  This also bounds the recursion of whoever reads. */
#define PPL_JSON_MAX_DEPTH 1000

typedef struct PplJsonReader
{
	const char *at;
	const char *end;
	int depth;
	bool escaped; /* the last string holds a backslash */
	bool failed;
} PplJsonReader;

extern PplJsonReader ppl_json_reader(PplSlice json);
extern void ppl_json_skip_escape(PplJsonReader *r);
extern PplSlice ppl_json_skip(PplJsonReader *r);
extern void ppl_json_unescape(StringInfo out, PplSlice string, bool for_json);
extern PplSlice ppl_json_unescaped(PplSlice string);

static inline PplSlice
ppl_cstring_slice(const char *s)
{
	return (PplSlice){s, s + strlen(s)};
}

static inline PplSlice
ppl_buffer_slice(const StringInfoData *buffer)
{
	return (PplSlice){buffer->data, buffer->data + buffer->len};
}

/* A buffer for one of many short strings, where initStringInfo() would take a kilobyte each. */
static inline StringInfoData
ppl_small_buffer(int room)
{
	return (StringInfoData){.data = palloc0(room + 1), .maxlen = room + 1};
}

static inline bool
ppl_json_fail(PplJsonReader *r)
{
	r->at = r->end;
	r->failed = true;
	return false;
}

/* The first character of the next token, or 0 at the end. */
static inline char
ppl_json_peek(PplJsonReader *r)
{
	for (; r->at < r->end; r->at++)
		if (likely(*r->at > ' ') || (*r->at != ' ' && *r->at != '\n' && *r->at != '\t' && *r->at != '\r'))
			return *r->at;
	return '\0';
}

/* Has all the text been read, and found valid? */
static inline bool
ppl_json_finished(PplJsonReader *r)
{
	return !r->failed && ppl_json_peek(r) == '\0';
}

static inline bool
ppl_json_accept(PplJsonReader *r, char token)
{
	if (ppl_json_peek(r) != token)
		return false;
	r->at++;
	return true;
}

/* Step into the object or array that ppl_json_peek() has seen.  Returns whether it has a member. */
static inline bool
ppl_json_open(PplJsonReader *r)
{
	char close = *r->at++ == '{' ? '}' : ']';

	if (ppl_json_accept(r, close))
		return false;
	return ++r->depth <= PPL_JSON_MAX_DEPTH || ppl_json_fail(r);
}

/* After a member: is there another? */
static inline bool
ppl_json_more(PplJsonReader *r, char close)
{
	CHECK_FOR_INTERRUPTS();
	if (ppl_json_accept(r, ','))
		return true;
	r->depth--;
	return ppl_json_accept(r, close) ? false : ppl_json_fail(r);
}

#define PPL_EVERY_BYTE(byte) (UINT64CONST(0x0101010101010101) * (byte))

/* The first quote, backslash or control character from s on, looked for in eight bytes at a time. */
static inline const char *
ppl_json_plain_end(const char *s, const char *end)
{
	for (; end - s >= (int) sizeof(uint64); s += sizeof(uint64))
	{
		uint64 word;
		uint64 found;

		memcpy(&word, s, sizeof(word));
#ifdef WORDS_BIGENDIAN
		word = pg_bswap64(word);
#endif
		/* Each subtraction borrows first at the byte it looks for; ~word rules out those beyond ASCII. */
		found = ((word ^ PPL_EVERY_BYTE('"')) - PPL_EVERY_BYTE(1)) |
				((word ^ PPL_EVERY_BYTE('\\')) - PPL_EVERY_BYTE(1)) | (word - PPL_EVERY_BYTE(' '));
		found &= ~word & PPL_EVERY_BYTE(0x80);
		if (found != 0)
			return s + pg_rightmost_one_pos64(found) / BITS_PER_BYTE;
	}
	while (s < end && *s != '"' && *s != '\\' && (unsigned char) *s >= ' ')
		s++;
	return s;
}

/* What is between the quotes of the next token, as written. */
static pg_attribute_always_inline PplSlice
ppl_json_string(PplJsonReader *r)
{
	const char *start;

	r->escaped = false;
	if (!ppl_json_accept(r, '"'))
		ppl_json_fail(r);
	start = r->at;
	while (!r->failed)
	{
		r->at = ppl_json_plain_end(r->at, r->end);
		if (likely(r->at < r->end && *r->at == '"'))
			return (PplSlice){start, r->at++};
		ppl_json_skip_escape(r);
	}
	r->escaped = false;
	return (PplSlice){r->end, r->end};
}

/* A key as written, and its colon. */
static pg_attribute_always_inline PplSlice
ppl_json_key(PplJsonReader *r)
{
	PplSlice key = ppl_json_string(r);

	if (!ppl_json_accept(r, ':'))
		ppl_json_fail(r);
	return key;
}

#endif
