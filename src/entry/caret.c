/*
 * caret.c
 *	  Moving an error's cursor from the PPL text to where the user wrote it.
 *
 * The caret goes inside the statement's literal.  Where there is none, or its
 * spelling is one that is not followed here (U&'...'), the PPL text is reported
 * as an internal query with a position of its own.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "parser/parser.h"

#include "entry/entry.h"

static const char *
skip_digits(const char *in, const char *digits, size_t most)
{
	return in + Min(strspn(in, digits), most);
}

/* Step over the escape after a backslash, and over what it stands for in the text. */
static const char *
skip_escape(const char *in, const char **text)
{
	static const char hex[] = "0123456789abcdefABCDEF";
	static const char octal[] = "01234567";

	if (*in == 'u' || *in == 'U')
	{
		const char *end = skip_digits(in + 1, hex, *in == 'u' ? 4 : 8);

		/* The first half of a surrogate pair stands for nothing by itself. */
		if (!is_utf16_surrogate_first((pg_wchar) strtoul(pnstrdup(in + 1, end - in - 1), NULL, 16)))
			*text += pg_encoding_mblen_bounded(GetDatabaseEncoding(), *text);
		return end;
	}
	(*text)++;
	if (*in == 'x')
		return skip_digits(in + 1, hex, 2);
	return strchr(octal, *in) ? skip_digits(in, octal, 3) : in + 1;
}

/* A literal goes on after white space and comments: step from one part's closing quote into the next part. */
static const char *
skip_gap(const char *in)
{
	for (in++; *in != '\0' && *in != '\''; in++)
		if (in[0] == '-' && in[1] == '-')
			in += strcspn(in, "\n\r") - 1;
	return *in == '\0' ? in : in + 1;
}

/* Where "target", a place in the text, is spelled in a quoted literal whose body starts at "in". */
static const char *
find_in_quotes(const char *in, bool escapes, const char *text, const char *target)
{
	while (*in != '\0' && *text != '\0')
	{
		if (in[0] == '\'' && in[1] != '\'')
			in = skip_gap(in);
		else if (text >= target)
			break;
		else if (escapes && in[0] == '\\' && in[1] != '\0')
			in = skip_escape(in + 1, &text);
		else if (*in != *text++)
			return NULL;
		else
			in += *in == '\'' ? 2 : 1;
	}
	return text >= target ? in : NULL;
}

static const char *
find_in_literal(const char *literal, const char *text, const char *target)
{
	if (literal[0] == '$')
	{
		const char *tag_end = strchr(literal + 1, '$');

		return tag_end && strncmp(tag_end + 1, text, strlen(text)) == 0 ? tag_end + 1 + (target - text) : NULL;
	}
	if (literal[0] == '\'')
		return find_in_quotes(literal + 1, !standard_conforming_strings, text, target);
	if (pg_ascii_toupper(literal[0]) == 'E' && literal[1] == '\'')
		return find_in_quotes(literal + 2, true, text, target);
	return NULL;
}

static void
move_caret(void *arg)
{
	const PplCaret *caret = arg;
	int position = geterrposition();
	const char *spelled = NULL;

	if (position <= 0)
		return;
	if (caret->statement != NULL && caret->location >= 0 && (size_t) caret->location < strlen(caret->statement))
	{
		int offset = pg_mbcharcliplen(caret->text, (int) strlen(caret->text), position - 1);

		spelled = find_in_literal(caret->statement + caret->location, caret->text, caret->text + offset);
	}
	if (spelled != NULL)
		errposition(pg_mbstrlen_with_len(caret->statement, (int) (spelled - caret->statement)) + 1);
	else
	{
		errposition(0);
		internalerrposition(position);
		internalerrquery(caret->text);
	}
}

/* Until it is popped, cursor positions count characters of caret->text.  Its statement may be null. */
void
ppl_push_caret(PplCaret *caret)
{
	caret->callback.callback = move_caret;
	caret->callback.arg = caret;
	caret->callback.previous = error_context_stack;
	error_context_stack = &caret->callback;
}

void
ppl_pop_caret(PplCaret *caret)
{
	error_context_stack = caret->callback.previous;
}
