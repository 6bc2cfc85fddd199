/*
 * terms.c
 *	  The small rules that commands are made of: names, literals, lists, options.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "parser/scansup.h"

#include "parse/parser.h"

static PplSyntax *
take_token(PplParser *p, PplSyntaxKind kind)
{
	PplSyntax *node = ppl_syntax(kind, ppl_token_text(p), p->token.start);

	ppl_advance(p);
	return node;
}

bool
ppl_at_name(const PplParser *p)
{
	return p->token.kind == PPL_TOKEN_WORD || p->token.kind == PPL_TOKEN_BACKQUOTED;
}

/* part {"." part}, with no space between; a part is backquoted, or a run that may hold "also" */
static PplSyntax *
parse_dotted(PplParser *p, const char *also)
{
	int start = p->token.start;
	int offset = start;
	StringInfoData name;

	initStringInfo(&name);
	for (;;)
	{
		int end = ppl_run_end(p, offset, also);

		if (p->text[offset] == '`')
		{
			ppl_scan_from(p, offset);
			appendStringInfoString(&name, ppl_token_text(p));
			end = p->token.end;
		}
		else if (end == offset)
			ppl_expected(p, "a field name");
		else
			appendBinaryStringInfo(&name, p->text + offset, end - offset);

		if (p->text[end] != '.' || (p->text[end + 1] != '`' && ppl_run_end(p, end + 1, also) == end + 1))
		{
			ppl_scan_from(p, end);
			return ppl_syntax(PPL_SYNTAX_NAME, pstrdup(name.data), start);
		}
		appendStringInfoChar(&name, '.');
		offset = end + 1;
	}
}

PplSyntax *
ppl_parse_name(PplParser *p)
{
	/* A name may start with a digit, as 5xx does, but may not be a number. */
	if (p->token.kind == PPL_TOKEN_NUMBER)
	{
		PplParser ahead = *p;

		if (ppl_accept_number(&ahead))
			ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("expected a field name, but found a number"),
					errhint("Write a field with this name as `%s`.", ppl_token_text(p)),
					ppl_errposition(p->token.start));
	}
	return parse_dotted(p, "");
}

/* A name in which "*" stands for any characters. */
PplSyntax *
ppl_parse_pattern(PplParser *p)
{
	return p->token.kind == PPL_TOKEN_STRING ? take_token(p, PPL_SYNTAX_NAME) : parse_dotted(p, "*");
}

/* A name that may hold dots and the placeholders of foreach, which stay in its text: copy_<<FIELD>> */
PplSyntax *
ppl_parse_template_name(PplParser *p)
{
	int start = p->token.start;
	int end = ppl_run_end(p, start, ".");

	while (strncmp(p->text + end, "<<", 2) == 0)
	{
		int close = ppl_run_end(p, end + 2, "");

		if (strncmp(p->text + close, ">>", 2) != 0)
			ppl_error(ERRCODE_SYNTAX_ERROR, end, "expected a placeholder such as <<FIELD>>");
		end = ppl_run_end(p, close + 2, ".");
	}
	if (end == start)
		ppl_expected(p, "a field name");
	ppl_scan_from(p, end);
	return ppl_syntax(PPL_SYNTAX_NAME, ppl_text_since(p, start), start);
}

static const char *
find_keyword(const PplParser *p, const char *choices)
{
	const char *word = ppl_token_text(p);
	const char *lower = downcase_identifier(word, strlen(word), false, false);

	for (const char *choice = choices; *choice != '\0'; choice += *choice == '|')
	{
		size_t length = strcspn(choice, "|");

		if (strncmp(choice, lower, length) == 0 && lower[length] == '\0')
			return lower;
		choice += length;
	}
	return NULL;
}

/* Is the next token one of the choices, which are separated by "|"? */
bool
ppl_at_keyword(const PplParser *p, const char *choices)
{
	return p->token.kind == PPL_TOKEN_WORD && find_keyword(p, choices) != NULL;
}

/* One of the choices, quoted or not.  Gives a string in lower case. */
PplSyntax *
ppl_parse_keyword(PplParser *p, const char *choices)
{
	PplSyntax *node = ppl_syntax(PPL_SYNTAX_STRING, find_keyword(p, choices), p->token.start);

	if (node->text == NULL)
		ppl_expected(p, psprintf("one of %s", choices));
	ppl_advance(p);
	return node;
}

PplSyntax *
ppl_parse_string(PplParser *p)
{
	if (p->token.kind != PPL_TOKEN_STRING)
		ppl_expected(p, "a quoted string");
	return take_token(p, PPL_SYNTAX_STRING);
}

/* A name that may also be written as a string. */
PplSyntax *
ppl_parse_label(PplParser *p)
{
	return p->token.kind == PPL_TOKEN_STRING ? take_token(p, PPL_SYNTAX_NAME) : ppl_parse_name(p);
}

PplSyntax *
ppl_parse_boolean(PplParser *p)
{
	PplSyntax *node = ppl_syntax(PPL_SYNTAX_BOOLEAN, ppl_at(p, "true") ? "true" : "false", p->token.start);

	if (!ppl_accept(p, node->text))
		ppl_expected(p, "true or false");
	return node;
}

/* ["+" | "-"] digits ["." digits] [exponent | "f" | "d"] */
PplSyntax *
ppl_accept_number(PplParser *p)
{
	PplParser ahead = *p;
	bool negative = !ppl_accept(&ahead, "+") && ppl_accept(&ahead, "-");
	char *text = ppl_token_text(&ahead);
	char *rest = text + strspn(text, "0123456789.");
	bool fraction = strchr(text, '.') != NULL;
	PplSyntaxKind kind = fraction ? PPL_SYNTAX_DECIMAL : PPL_SYNTAX_INTEGER;
	PplSyntax *node;

	if (ahead.token.kind != PPL_TOKEN_NUMBER)
		return NULL;
	if (fraction && strlen(rest) == 1 && strchr("fFdD", *rest))
	{
		kind = strchr("fF", *rest) ? PPL_SYNTAX_FLOAT : PPL_SYNTAX_DOUBLE;
		*rest = '\0';
	}
	else if (*rest != '\0')
	{
		if (!strchr("eE", rest[0]) || rest[1] == '\0' || rest[1 + strspn(rest + 1, "+-0123456789")] != '\0')
			return NULL;
		kind = PPL_SYNTAX_DOUBLE;
	}
	node = ppl_syntax(kind, negative ? psprintf("-%s", text) : text, p->token.start);
	ppl_scan_from(p, ahead.token.end);
	return node;
}

PplSyntax *
ppl_parse_number(PplParser *p)
{
	PplSyntax *number = ppl_accept_number(p);

	if (number == NULL)
		ppl_expected(p, "a number");
	return number;
}

/* A whole number from 0 to 2147483647. */
PplSyntax *
ppl_accept_count(PplParser *p)
{
	PplSyntax *count = ppl_accept_number(p);

	if (count && (count->kind != PPL_SYNTAX_INTEGER || *count->text == '-' || strtod(count->text, NULL) > PG_INT32_MAX))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s is not a whole number from 0 to %d", count->text, PG_INT32_MAX), ppl_errsyntax(p),
				ppl_errposition(count->location));
	return count;
}

PplSyntax *
ppl_parse_count(PplParser *p)
{
	PplSyntax *count = ppl_accept_count(p);

	if (count == NULL)
		ppl_expected(p, "a whole number");
	return count;
}

/* number [unit] */
PplSyntax *
ppl_parse_span_length(PplParser *p)
{
	if (p->token.kind != PPL_TOKEN_NUMBER)
		ppl_expected(p, "a span such as 10 or 5m");
	return take_token(p, PPL_SYNTAX_SPAN);
}

/* ["as" name] */
PplSyntax *
ppl_accept_alias(PplParser *p)
{
	return ppl_accept(p, "as") ? ppl_parse_label(p) : NULL;
}

/* item {"," item} */
void
ppl_parse_list(PplParser *p, PplSyntax *parent, const char *role, PplRule item)
{
	do
		ppl_add(parent, role, item(p));
	while (ppl_accept(p, ","));
}

/* item {[","] item}, up to the end of the command, an option, or the keyword "until" if that is given */
void
ppl_parse_loose_list(PplParser *p, PplSyntax *parent, const char *role, PplRule item, const char *until)
{
	do
		ppl_add(parent, role, item(p));
	while (ppl_accept(p, ",") ||
		   !(ppl_at_command_end(p) || ppl_at(p, "[") || ppl_next_is(p, "=") || (until && ppl_at(p, until))));
}

/* [name "=" value], for a name in the table */
bool
ppl_accept_option(PplParser *p, PplSyntax *command, const PplOption *options)
{
	for (const PplOption *option = options; option->name != NULL; option++)
	{
		if (!ppl_at(p, option->name) || !ppl_next_is(p, "="))
			continue;
		if (ppl_child(command, option->name))
			ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("option \"%s\" is given twice", option->name),
					ppl_errsyntax(p), ppl_errposition(p->token.start));
		ppl_advance(p);
		ppl_advance(p);
		ppl_add(command, option->name, option->value ? option->value(p) : ppl_parse_keyword(p, option->choices));
		return true;
	}
	return false;
}

/* {name "=" value}, where any other name is an error */
void
ppl_parse_options(PplParser *p, PplSyntax *command, const PplOption *options)
{
	while (p->token.kind == PPL_TOKEN_WORD && ppl_next_is(p, "="))
		if (!ppl_accept_option(p, command, options))
			ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("unknown option \"%s\"", ppl_token_text(p)),
					ppl_errsyntax(p), ppl_errposition(p->token.start));
}
