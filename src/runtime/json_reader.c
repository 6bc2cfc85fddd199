/*
 * json_reader.c
 *	  The parts of reading JSON text that are not worth inlining.
 */
#include "postgres.h"

#include <ctype.h>

#include "mb/pg_wchar.h"

#include "runtime/json_reader.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define UNICODE_ESCAPE_LENGTH ((int) sizeof("\\u0000") - 1)

static const char escape_letters[] = "\"\\/bfnrt";
static const char escaped_characters[] = "\"\\/\b\f\n\r\t";

static inline bool
accept_text(PplJsonReader *r, const char *text)
{
	int length = strlen(text);

	if (r->end - r->at < length || memcmp(r->at, text, length) != 0)
		return false;
	r->at += length;
	return true;
}

PplJsonReader
ppl_json_reader(PplSlice json)
{
	PplJsonReader r = {json.start, json.end};

	accept_text(&r, BYTE_ORDER_MARK);
	return r;
}

/* The UTF-16 unit of the \u escape at s, or -1 if there is none. */
static int
unicode_escape(const char *s, const char *end)
{
	int unit = 0;

	if (end - s < UNICODE_ESCAPE_LENGTH || s[0] != '\\' || s[1] != 'u')
		return -1;
	for (int i = strlen("\\u"); i < UNICODE_ESCAPE_LENGTH; i++)
	{
		if (!isxdigit((unsigned char) s[i]))
			return -1;
		unit = unit * 16 + (s[i] <= '9' ? s[i] - '0' : pg_ascii_tolower(s[i]) - 'a' + 10);
	}
	return unit;
}

void
ppl_json_skip_escape(PplJsonReader *r)
{
	r->escaped = true;
	if (unicode_escape(r->at, r->end) >= 0)
		r->at += UNICODE_ESCAPE_LENGTH;
	else if (r->end - r->at >= 2 && r->at[0] == '\\' && strchr(escape_letters, r->at[1]))
		r->at += 2;
	else
		ppl_json_fail(r);
}

static inline bool
accept_digits(PplJsonReader *r)
{
	const char *start = r->at;
	const char *s = start;

	while (s < r->end && *s >= '0' && *s <= '9')
		s++;
	r->at = s;
	return s > start;
}

static inline bool
accept_number(PplJsonReader *r)
{
	accept_text(r, "-");
	if (!accept_text(r, "0") && !accept_digits(r))
		return false;
	if (accept_text(r, ".") && !accept_digits(r))
		return false;
	if (!accept_text(r, "e") && !accept_text(r, "E"))
		return true;
	if (!accept_text(r, "+"))
		accept_text(r, "-");
	return accept_digits(r);
}

/* Step over the next value, and return its text. */
PplSlice
ppl_json_skip(PplJsonReader *r)
{
	char first = ppl_json_peek(r);
	const char *start = r->at;

	if (first == '"')
		ppl_json_string(r);
	else if (first == '{')
		for (bool more = ppl_json_open(r); more; more = ppl_json_more(r, '}'))
		{
			ppl_json_key(r);
			ppl_json_skip(r);
		}
	else if (first == '[')
		for (bool more = ppl_json_open(r); more; more = ppl_json_more(r, ']'))
			ppl_json_skip(r);
	else if (first <= '9' ? !accept_number(r)
						  : !accept_text(r, "true") && !accept_text(r, "false") && !accept_text(r, "null"))
		ppl_json_fail(r);
	return (PplSlice){start, r->at};
}

/* The character of the valid escape at s.  Leaves the escape's length in "length". */
static pg_wchar
escaped_character(const char *s, const char *end, int *length)
{
	int first = unicode_escape(s, end);
	int second;

	*length = first < 0 ? 2 : UNICODE_ESCAPE_LENGTH;
	if (first < 0)
		return escaped_characters[strchr(escape_letters, s[1]) - escape_letters];
	second = unicode_escape(s + *length, end);
	if (!is_utf16_surrogate_first(first) || !is_utf16_surrogate_second(second))
		return first;
	*length *= 2;
	return surrogate_pair_to_codepoint(first, second);
}

/*
 * Append the characters of a string that has been read.  The escape of what text
 * cannot hold stays as it is written; so, "for_json", does any that JSON needs.
 */
void
ppl_json_unescape(StringInfo out, PplSlice string, bool for_json)
{
	const char *escape;

	while ((escape = memchr(string.start, '\\', ppl_slice_length(string))) != NULL)
	{
		unsigned char bytes[MAX_UNICODE_EQUIVALENT_STRING + 1];
		int length;
		pg_wchar c = escaped_character(escape, string.end, &length);

		CHECK_FOR_INTERRUPTS();
		appendBinaryStringInfo(out, string.start, escape - string.start);
		string.start = escape + length;
		if (c == 0 || is_utf16_surrogate_first(c) || is_utf16_surrogate_second(c) ||
			(for_json && (c < ' ' || c == '"' || c == '\\')))
			appendBinaryStringInfo(out, escape, length);
		else
		{
			pg_unicode_to_server(c, bytes);
			appendStringInfoString(out, (char *) bytes);
		}
	}
	appendBinaryStringInfo(out, string.start, ppl_slice_length(string));
}

PplSlice
ppl_json_unescaped(PplSlice string)
{
	StringInfoData out;

	if (memchr(string.start, '\\', ppl_slice_length(string)) == NULL)
		return string;
	out = ppl_small_buffer(ppl_slice_length(string));
	ppl_json_unescape(&out, string, false);
	return ppl_buffer_slice(&out);
}
