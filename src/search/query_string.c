/*
 * query_string.c
 *	  Lucene's query syntax, as query_string() takes it.
 *
 * AND and OR have no precedence there: each only marks the clauses on either
 * side of it as required or optional.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "miscadmin.h"

#include "parse/parser.h"
#include "search/clause.h"

#define ENDS_TERM "!():^[]\"{}~/"

typedef struct Parser
{
	const char *s;
	PplOccurrence usual;
	bool leading_wildcards;
	int clauses;
	int depth;
} Parser;

static PplClause *parse_group(Parser *p, const char *field);

char *
ppl_escape(const char *text, const char *special)
{
	StringInfoData out;

	initStringInfo(&out);
	for (const char *s = text; *s != '\0'; s++)
	{
		if (strchr(special, *s))
			appendStringInfoChar(&out, '\\');
		appendStringInfoChar(&out, *s);
	}
	return out.data;
}

char *
ppl_unescape(const char *text)
{
	char *plain = palloc0(strlen(text) + 1);

	for (char *out = plain; *text != '\0'; text++)
	{
		text += text[0] == '\\' && text[1] != '\0';
		*out++ = *text;
	}
	return plain;
}

bool
ppl_has_wildcard(const char *text)
{
	for (; *text != '\0'; text += 1 + (text[0] == '\\' && text[1] != '\0'))
		if (*text == '*' || *text == '?')
			return true;
	return false;
}

/* "op" is one of < <= > >=. */
PplClause *
ppl_comparison_clause(const char *field, const char *op, const char *text)
{
	PplClause *range = ppl_clause(PPL_CLAUSE_RANGE, field, NULL);

	*(*op == '>' ? &range->low : &range->high) = (PplBound){text, op[1] == '='};
	return range;
}

void
ppl_check_query_depth(int depth)
{
	check_stack_depth();
	if (depth > PPL_MAX_QUERY_DEPTH)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a query string can be nested at most %d deep", PPL_MAX_QUERY_DEPTH));
}

pg_noreturn static void
expected(const Parser *p, const char *what)
{
	ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
			*p->s == '\0' ? errmsg("expected %s, but the query string ends here", what)
						  : errmsg("expected %s in the query string, but found \"%.*s\"", what,
								   pg_mbcharcliplen(p->s, strlen(p->s), 20), p->s),
			errhint("To search for one of + - ! ( ) { } [ ] ^ \" ~ * ? : /, put a backslash before it."));
}

static void
skip_blanks(Parser *p)
{
	CHECK_FOR_INTERRUPTS();
	while (ppl_blank_length(p->s) > 0)
		p->s += ppl_blank_length(p->s);
}

static bool
accept_symbol(Parser *p, const char *symbols)
{
	if (*p->s == '\0' || !strchr(symbols, *p->s))
		return false;
	p->s++;
	skip_blanks(p);
	return true;
}

/* The text up to an unescaped character in "stops", or to a blank if "word", with its escapes. */
static char *
take_until(Parser *p, const char *stops, bool word)
{
	const char *start = p->s;

	while (*p->s != '\0' && !strchr(stops, *p->s) && !(word && ppl_blank_length(p->s) > 0))
	{
		if (*p->s == '\\' && *++p->s == '\0')
			expected(p, "a character after the backslash");
		p->s += pg_mblen(p->s);
	}
	return pnstrdup(start, p->s - start);
}

static char *
take_word(Parser *p, const char *stops)
{
	char *word = take_until(p, stops, true);

	skip_blanks(p);
	return word;
}

static char *
take_enclosed(Parser *p, const char *delimiter)
{
	char *text;

	p->s++;
	text = take_until(p, delimiter, false);
	if (!accept_symbol(p, delimiter))
		expected(p, psprintf("a closing %s", delimiter));
	return text;
}

static bool
accept_operator(Parser *p, const char *name, const char *symbol)
{
	Parser ahead = *p;
	const char *word = take_word(&ahead, ENDS_TERM);

	if (strcmp(word, name) != 0 && strcmp(word, symbol) != 0)
		return false;
	*p = ahead;
	return true;
}

static bool
at_conjunction(Parser ahead)
{
	return accept_operator(&ahead, "AND", "&&") || accept_operator(&ahead, "OR", "||");
}

/* "*" | quoted | word */
static const char *
parse_bound(Parser *p)
{
	bool quoted = *p->s == '"';
	const char *text = quoted ? take_enclosed(p, "\"") : take_word(p, "]}");

	if (!quoted && *text == '\0')
		expected(p, "a bound");
	return !quoted && strcmp(text, "*") == 0 ? NULL : ppl_unescape(text);
}

/* ("[" | "{") bound "TO" bound ("]" | "}") */
static PplClause *
parse_range(Parser *p, const char *field)
{
	PplClause *range = ppl_clause(PPL_CLAUSE_RANGE, field, NULL);

	range->low.inclusive = *p->s == '[';
	accept_symbol(p, "[{");
	range->low.text = parse_bound(p);
	if (!accept_operator(p, "TO", "TO"))
		expected(p, "TO");
	range->high.text = parse_bound(p);
	range->high.inclusive = *p->s == ']';
	if (!accept_symbol(p, "]}"))
		expected(p, "] or }");
	if (range->low.text == NULL && range->high.text == NULL)
		range->kind = PPL_CLAUSE_EXISTS;
	return range;
}

static PplClause *
parse_term(Parser *p, const char *field)
{
	const char *word;

	if (strchr(ENDS_TERM "+-", *p->s) || at_conjunction(*p))
		expected(p, "a term");
	word = take_word(p, ENDS_TERM);
	if (field != NULL && strcmp(field, "_exists_") == 0)
		return ppl_clause(PPL_CLAUSE_EXISTS, ppl_unescape(word), NULL);
	if (strcmp(word, "*") == 0)
		return ppl_clause(PPL_CLAUSE_EXISTS, field, NULL);
	if (field != NULL && strchr("<>", *word) && word[1] != '\0')
	{
		const char *bound = word + 1 + (word[1] == '=');

		return ppl_comparison_clause(field, word,
									 ppl_unescape(*bound == '\0' && *p->s == '"' ? take_enclosed(p, "\"") : bound));
	}
	if (!ppl_has_wildcard(word))
		return ppl_clause(PPL_CLAUSE_WORDS, field, ppl_unescape(word));
	if (!p->leading_wildcards && strchr("*?", *word))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("\"%s\" starts with a wildcard, but allow_leading_wildcard is false", word));
	return ppl_clause(PPL_CLAUSE_WILDCARD, field, word);
}

/* {"^" boost | "~" [distance]} */
static void
parse_suffixes(Parser *p, PplClause *clause)
{
	while (*p->s == '^' || *p->s == '~')
	{
		bool boost = *p->s++ == '^';
		const char *number = pnstrdup(p->s, strspn(p->s, "0123456789."));

		if (boost && *number == '\0')
			expected(p, "a number after ^");
		p->s += strlen(number);
		skip_blanks(p);
		if (!boost && clause->kind == PPL_CLAUSE_WORDS)
			clause->kind = PPL_CLAUSE_FUZZY;
		if (!boost && *number != '\0')
			clause->distance = number;
	}
}

/* [field ":"] ("(" group ")" | range | '"' phrase '"' | "/" regexp "/" | term) suffixes */
static PplClause *
parse_clause(Parser *p, const char *field)
{
	Parser ahead = *p;
	const char *name = take_word(&ahead, ENDS_TERM);
	PplClause *clause;

	if (*name != '\0' && accept_symbol(&ahead, ":"))
	{
		field = ppl_unescape(name);
		*p = ahead;
	}
	ppl_check_clause_count(++p->clauses);
	if (accept_symbol(p, "("))
	{
		ppl_check_query_depth(++p->depth);
		clause = parse_group(p, field);
		p->depth--;
		if (!accept_symbol(p, ")"))
			expected(p, "a closing )");
	}
	else if (*p->s == '[' || *p->s == '{')
		clause = parse_range(p, field);
	else if (*p->s == '"')
		clause = ppl_clause(PPL_CLAUSE_PHRASE, field, ppl_unescape(take_enclosed(p, "\"")));
	else if (*p->s == '/')
		clause = ppl_clause(PPL_CLAUSE_REGEXP, field, take_enclosed(p, "/"));
	else
		clause = parse_term(p, field);
	parse_suffixes(p, clause);
	return clause;
}

/* Terms with nothing but blanks between them are sought together, so that with AND one field must have them all. */
static void
join_terms(PplClause *run, PplClause *term)
{
	if (run->children == NIL)
		run->children = list_make1(ppl_clause(PPL_CLAUSE_WORDS, run->field, run->text));
	run->children = lappend(run->children, term);
	run->text = psprintf("%s %s", run->text, term->text);
}

/* clause {["AND" | "OR"] ["+" | "-" | "!" | "NOT"] clause} */
static PplClause *
parse_group(Parser *p, const char *field)
{
	PplClause *group = ppl_clause(PPL_CLAUSE_GROUP, NULL, NULL);
	bool in_run = false;

	do
	{
		PplClause *last = group->children ? llast(group->children) : NULL;
		bool and = last && accept_operator(p, "AND", "&&");
		bool or = last && !and&&accept_operator(p, "OR", "||");
		bool bare = *p->s != '\0' && strchr("+-!", *p->s) && ppl_blank_length(p->s + 1) > 0;
		bool required = !bare && accept_symbol(p, "+");
		bool excluded = !bare && !required && (accept_symbol(p, "-!") || accept_operator(p, "NOT", "NOT"));
		PplClause *clause = bare ? ppl_clause(PPL_CLAUSE_WORDS, field, take_word(p, "")) : parse_clause(p, field);
		bool plain = !and&&! or &&!required && !excluded && clause->kind == PPL_CLAUSE_WORDS &&
									clause->field == field && !at_conjunction(*p);

		if (bare)
			ppl_check_clause_count(++p->clauses);
		if ((and || (or &&p->usual == PPL_MUST)) && last->occurrence != PPL_MUST_NOT)
			last->occurrence = and? PPL_MUST : PPL_SHOULD;
		if (excluded)
			clause->occurrence = PPL_MUST_NOT;
		else if (p->usual == PPL_MUST ? ! or : required || and)
			clause->occurrence = PPL_MUST;
		if (plain && in_run)
			join_terms(last, clause);
		else
			group->children = lappend(group->children, clause);
		in_run = plain;
	} while (*p->s != '\0' && *p->s != ')');
	return group;
}

PplClause *
ppl_parse_query_string(const char *text, PplOccurrence usual, bool leading_wildcards)
{
	Parser parser = {text, usual, leading_wildcards};
	PplClause *group;

	skip_blanks(&parser);
	group = *parser.s == '\0' ? ppl_clause(PPL_CLAUSE_GROUP, NULL, NULL) : parse_group(&parser, NULL);
	if (*parser.s != '\0')
		expected(&parser, "a term");
	return group;
}
