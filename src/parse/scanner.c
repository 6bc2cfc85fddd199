/*
 * scanner.c
 *	  Characters to tokens.
 *
 * Every server encoding keeps ASCII bytes to themselves, so the scanner works
 * on bytes and decodes only to tell pasted spaces and quotes from letters.
 */
#include "postgres.h"

#include <ctype.h>

#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "parse/parser.h"
#include "registry.h"

#define MAX_QUOTED_TOKEN 60

static const char *const two_character_symbols[] = {"==", "!=", "<>", "<=", ">=", "->"};

/* The code point of a character outside ASCII.  SQL_ASCII text has none. */
static pg_wchar
code_point(const char *s)
{
	if (GetDatabaseEncoding() == PG_SQL_ASCII)
		return 0;
	return utf8_to_unicode((const unsigned char *) pg_server_to_any(s, pg_mblen(s), PG_UTF8));
}

/* Spaces that web pages and word processors put in, and the byte-order mark. */
static bool
is_wide_space(pg_wchar c)
{
	return c == 0x85 || c == 0xA0 || (c >= 0x2000 && c <= 0x200B) || c == 0x2028 || c == 0x2029 || c == 0x202F ||
		   c == 0x205F || c == 0x2060 || c == 0x3000 || c == 0xFEFF;
}

static bool
is_typographic_quote(pg_wchar c)
{
	return (c >= 0x2018 && c <= 0x201F) || c == 0xAB || c == 0xBB || c == 0xB4 || c == 0x2032 || c == 0x2033;
}

static bool
is_typographic_dash(pg_wchar c)
{
	return (c >= 0x2010 && c <= 0x2015) || c == 0x2212;
}

/* The length of the character at s if a name may hold it, or else 0. */
static int
name_char(const char *s)
{
	pg_wchar c;

	if (!IS_HIGHBIT_SET(*s))
		return isalnum((unsigned char) *s) || *s == '_' || *s == '@';
	c = code_point(s);
	return is_wide_space(c) || is_typographic_quote(c) || is_typographic_dash(c) ? 0 : pg_mblen(s);
}

/* The end of a run of name characters, hyphens between them, and the characters in "also". */
int
ppl_run_end(const PplParser *p, int offset, const char *also)
{
	const char *s = p->text + offset;

	for (;;)
	{
		int length = name_char(s);

		if (length == 0 && *s != '\0' && strchr(also, *s))
			length = 1;
		else if (*s == '-' && s > p->text + offset)
		{
			length = strspn(s, "-");
			if (!name_char(s + length) && !(s[length] == '*' && strchr(also, '*')))
				length = 0;
		}
		if (length == 0)
			return s - p->text;
		s += length;
	}
}

/* The length of the character at s if it is a blank, or else 0. */
int
ppl_blank_length(const char *s)
{
	return (IS_HIGHBIT_SET(*s) ? is_wide_space(code_point(s)) : isspace((unsigned char) *s)) ? pg_mblen(s) : 0;
}

static int
skip_blanks(const PplParser *p, int offset)
{
	const char *s = p->text + offset;

	for (;;)
	{
		if (ppl_blank_length(s) > 0)
			s += pg_mblen(s);
		else if (s[0] == '/' && s[1] == '/')
			s += strcspn(s, "\r\n");
		else if (s[0] == '/' && s[1] == '*')
		{
			const char *close = strstr(s + 2, "*/");

			if (close == NULL)
				ppl_error(ERRCODE_SYNTAX_ERROR, s - p->text, "unterminated comment");
			s = close + 2;
		}
		else
			return s - p->text;
	}
}

/* A quote stays in the text when it is doubled or follows a backslash. */
static int
quoted_end(const PplParser *p, int start)
{
	char quote = p->text[start];

	for (const char *s = p->text + start + 1; *s != '\0'; s++)
	{
		if ((s[0] == '\\' && s[1] != '\0') || (s[0] == quote && s[1] == quote))
			s++;
		else if (*s == quote)
			return s + 1 - p->text;
	}
	ppl_error(ERRCODE_SYNTAX_ERROR, start, "unterminated quoted %s", quote == '`' ? "name" : "string");
}

static int
number_end(const PplParser *p, int start)
{
	const char *s = p->text + start;

	s += strspn(s, "0123456789");
	if (s[0] == '.' && isdigit((unsigned char) s[1]))
		s += 1 + strspn(s + 1, "0123456789");
	if ((s[0] == 'e' || s[0] == 'E') && (s[1] == '-' || s[1] == '+') && isdigit((unsigned char) s[2]))
		s += 2;
	while (*s != '@' && name_char(s))
		s += name_char(s);
	return s - p->text;
}

static PplToken
scan_token(const PplParser *p, int start)
{
	const char *s = p->text + start;

	if (*s == '\0')
		return (PplToken){PPL_TOKEN_END, start, start};
	if (*s == '\'' || *s == '"' || *s == '`')
		return (PplToken){*s == '`' ? PPL_TOKEN_BACKQUOTED : PPL_TOKEN_STRING, start, quoted_end(p, start)};
	if (isdigit((unsigned char) s[*s == '.']))
		return (PplToken){PPL_TOKEN_NUMBER, start, number_end(p, start)};
	if (*s == '$' && isdigit((unsigned char) s[1]))
		return (PplToken){PPL_TOKEN_PARAMETER, start, start + 1 + (int) strspn(s + 1, "0123456789")};
	if (name_char(s))
		return (PplToken){PPL_TOKEN_WORD, start, ppl_run_end(p, start, "")};
	if (IS_HIGHBIT_SET(*s))
	{
		bool quote = is_typographic_quote(code_point(s));

		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
				errmsg("typographic %s %.*s is not PPL syntax", quote ? "quote" : "dash", pg_mblen(s), s),
				errhint("Type a plain %s instead.", quote ? "' or \"" : "-"), ppl_errposition(start));
	}
	for (int i = 0; i < lengthof(two_character_symbols); i++)
		if (s[0] == two_character_symbols[i][0] && s[1] == two_character_symbols[i][1])
			return (PplToken){PPL_TOKEN_SYMBOL, start, start + 2};
	return (PplToken){PPL_TOKEN_SYMBOL, start, start + 1};
}

/* Consume everything before "offset". */
void
ppl_scan_from(PplParser *p, int offset)
{
	CHECK_FOR_INTERRUPTS();
	p->consumed = offset;
	p->token = scan_token(p, skip_blanks(p, offset));
}

void
ppl_advance(PplParser *p)
{
	ppl_scan_from(p, p->token.end);
}

bool
ppl_at(const PplParser *p, const char *spelling)
{
	size_t length = p->token.end - p->token.start;
	const char *s = p->text + p->token.start;

	/* Nearly every test fails at the first character, whose case is its bit 0x20. */
	return ((*s ^ *spelling) & ~0x20) == 0 && strlen(spelling) == length && pg_strncasecmp(s, spelling, length) == 0;
}

/* Is this the token after the next? */
bool
ppl_next_is(const PplParser *p, const char *spelling)
{
	PplParser ahead = *p;

	ppl_advance(&ahead);
	return ppl_at(&ahead, spelling);
}

bool
ppl_at_command_end(const PplParser *p)
{
	return p->token.kind == PPL_TOKEN_END || ppl_at(p, "|") || ppl_at(p, "]") || ppl_at(p, ";");
}

bool
ppl_accept(PplParser *p, const char *spelling)
{
	if (!ppl_at(p, spelling))
		return false;
	ppl_advance(p);
	return true;
}

void
ppl_expect(PplParser *p, const char *spelling)
{
	if (!ppl_accept(p, spelling))
		ppl_expected(p, psprintf("\"%s\"", spelling));
}

/* The next token's text, without its quotes.  Other backslashes stay, for regular expressions. */
char *
ppl_token_text(const PplParser *p)
{
	const char *s = p->text + p->token.start;
	const char *close = p->text + p->token.end - 1;
	char *text;
	int length = 0;

	if (p->token.kind != PPL_TOKEN_STRING && p->token.kind != PPL_TOKEN_BACKQUOTED)
		return pnstrdup(s, p->token.end - p->token.start);
	text = palloc0(close - s);
	for (s++; s < close; s++)
	{
		bool escape = *s == '\\' && (*close == '`' ? s[1] == '`' : strchr("\"'\\", s[1]) != NULL);

		if (escape || *s == *close)
			s++;
		text[length++] = *s;
	}
	return text;
}

/* What has been consumed since an offset, as it was written. */
char *
ppl_text_since(const PplParser *p, int start)
{
	return pnstrdup(p->text + start, p->consumed - start);
}

/* For ereport(): hint at the syntax of the command being parsed. */
int
ppl_errsyntax(const PplParser *p)
{
	const PplCommandDef *command = p->command;

	return command ? errhint("The syntax is: %s%s%s", command->name, *command->syntax ? " " : "", command->syntax) : 0;
}

void
ppl_expected(const PplParser *p, const char *what)
{
	const char *found = p->text + p->token.start;
	int length = pg_mbcliplen(found, p->token.end - p->token.start, MAX_QUOTED_TOKEN);

	ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
			length == 0 ? errmsg("expected %s, but the query ends here", what)
						: errmsg("expected %s, but found \"%.*s\"", what, length, found),
			ppl_errsyntax(p), ppl_errposition(p->token.start));
}
