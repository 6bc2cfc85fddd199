/*
 * simple_query.c
 *	  The syntax of simple_query_string(), in which nothing is a mistake: an
 *	  operator that is out of place is passed over.
 *
 * Operators apply from left to right, and "-" makes a clause of its own that
 * matches what the next does not, so "a -b" is "a or not b" by default.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "parse/parser.h"
#include "search/clause.h"

/* The characters that each flag makes into operators.  F and N stand for the two uses of "~". */
static const struct
{
	const char *name;
	const char *operators;
} flag_table[] = {
	{"all", "+|-*\"()\\ FN"}, {"none", ""},     {"and", "+"},         {"or", "|"},      {"not", "-"},
	{"prefix", "*"},          {"phrase", "\""}, {"precedence", "()"}, {"escape", "\\"}, {"whitespace", " "},
	{"fuzzy", "F"},           {"near", "N"},    {"slop", "N"},
};

typedef struct Parser
{
	bool enabled[256];
	bool fuzzy;
	bool near;
	PplOccurrence usual;
	int clauses;
} Parser;

static void
read_flags(Parser *p, const char *flags)
{
	for (const char *end; *flags != '\0'; flags = end + (*end == '|'))
	{
		int i = 0;

		end = flags + strcspn(flags, "|");
		while (i < lengthof(flag_table) && !ppl_spells(ppl_trimmed((PplSlice){flags, end}), flag_table[i].name))
			i++;
		if (i == lengthof(flag_table))
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("unknown flag \"%.*s\"", (int) (end - flags), flags),
					errhint("The flags are ALL, NONE, AND, OR, NOT, PREFIX, PHRASE, PRECEDENCE, ESCAPE, WHITESPACE, "
							"FUZZY, NEAR and SLOP."));
		for (const char *c = flag_table[i].operators; *c != '\0'; c++)
			*(*c == 'F' ? &p->fuzzy : *c == 'N' ? &p->near : &p->enabled[(int) *c]) = true;
	}
}

/* The operator at s, with a space for any blank; or else 0. */
static char
operator_at(const Parser *p, const char *s)
{
	unsigned char c = ppl_blank_length(s) > 0 ? ' ' : *s;

	CHECK_FOR_INTERRUPTS();
	return p->enabled[c] ? (char) c : '\0';
}

/* Past one character, or two if the first escapes the second. */
static const char *
step(const Parser *p, const char *s, const char *end)
{
	s += operator_at(p, s) == '\\' && s + 1 < end;
	return s + pg_mblen(s);
}

static const char *
term_end(const Parser *p, const char *s, const char *end, bool at_tilde)
{
	while (s < end && !(at_tilde && *s == '~') && !(operator_at(p, s) && strchr("\"|+() ", operator_at(p, s))))
		s = step(p, s, end);
	return s;
}

/* What closes the quote or parenthesis at s, or NULL. */
static const char *
find_closer(const Parser *p, const char *s, const char *end)
{
	char opener = *s++;

	for (int open = 1; s < end; s = step(p, s, end))
	{
		if (*s == (opener == '(' ? ')' : opener) && --open == 0)
			return s;
		open += *s == opener;
		ppl_check_query_depth(open);
	}
	return NULL;
}

static char *
text_between(const Parser *p, const char *start, const char *end)
{
	char *text = pnstrdup(start, end - start);

	return p->enabled['\\'] ? ppl_unescape(text) : text;
}

/* "~" [count]: anything else counts as 0 */
static const char *
parse_distance(const Parser *p, const char **s, const char *end)
{
	const char *start = *s + 1;

	*s = term_end(p, start, end, false);
	if (*s == start)
		return "2";
	return *s - start < 10 && strspn(start, "0123456789") >= *s - start ? pnstrdup(start, *s - start) : "0";
}

/* text ["*" | "~" distance] */
static PplClause *
parse_term(const Parser *p, const char **s, const char *end)
{
	const char *start = *s;
	const char *stop = term_end(p, step(p, start, end), end, p->fuzzy);
	const char *last = start;
	PplClause *term = ppl_clause(PPL_CLAUSE_WORDS, NULL, text_between(p, start, stop));

	while (step(p, last, stop) < stop)
		last = step(p, last, stop);
	*s = stop;
	if (stop < end && *stop == '~')
	{
		term->distance = parse_distance(p, s, end);
		term->kind = strcmp(term->distance, "0") == 0 ? PPL_CLAUSE_WORDS : PPL_CLAUSE_FUZZY;
	}
	else if (last > start && operator_at(p, last) == '*')
		term = ppl_clause(PPL_CLAUSE_WILDCARD, NULL, psprintf("%s*", ppl_escape(text_between(p, start, last), "*?\\")));
	else if (strcmp(term->text, "*") == 0 && operator_at(p, start) == '*')
		term->kind = PPL_CLAUSE_EXISTS;
	return term;
}

static PplClause *
group_of(PplClause *clause, PplOccurrence occurrence)
{
	PplClause *group = ppl_clause(PPL_CLAUSE_GROUP, NULL, NULL);

	clause->occurrence = occurrence;
	group->children = list_make1(clause);
	return group;
}

/* A change of operator makes all that came before it one operand. */
static PplClause *
extend(PplClause *group, PplClause *clause, PplOccurrence occurrence)
{
	if (group == NULL)
		return group_of(clause, occurrence);
	if (list_length(group->children) == 1)
		((PplClause *) linitial(group->children))->occurrence = occurrence;
	else if (((PplClause *) llast(group->children))->occurrence != occurrence)
		group = group_of(group, occurrence);
	clause->occurrence = occurrence;
	group->children = lappend(group->children, clause);
	return group;
}

/* {["+" | "|"] {"-"} ("(" sequence ")" | '"' phrase '"' ["~" distance] | term)}; NULL if it has no clause */
static PplClause *
parse_sequence(Parser *p, const char *s, const char *end)
{
	PplClause *group = NULL;
	char joiner = '\0';
	bool negated = false;

	while (s < end)
	{
		char op = operator_at(p, s);
		const char *closer = op == '(' || op == '"' ? find_closer(p, s, end) : NULL;
		PplClause *clause = NULL;

		if (closer != NULL)
		{
			ppl_check_clause_count(++p->clauses);
			clause = op == '(' ? parse_sequence(p, s + 1, closer)
							   : ppl_clause(PPL_CLAUSE_PHRASE, NULL, text_between(p, s + 1, closer));
			s = closer + 1;
			if (op == '"' && p->near && s < end && *s == '~')
				clause->distance = parse_distance(p, &s, end);
		}
		else if (op == '\0' || op == '*' || op == '\\')
		{
			ppl_check_clause_count(++p->clauses);
			clause = parse_term(p, &s, end);
		}
		else
			s += pg_mblen(s);

		if ((op == '+' || op == '|') && joiner == '\0' && group != NULL)
			joiner = op;
		if (clause != NULL)
		{
			group = extend(group, negated ? group_of(clause, PPL_MUST_NOT) : clause,
						   joiner == '\0'  ? p->usual
						   : joiner == '+' ? PPL_MUST
										   : PPL_SHOULD);
			joiner = '\0';
		}
		negated = op == '-' && !negated;
	}
	return group;
}

PplClause *
ppl_parse_simple_query(const char *text, PplOccurrence usual, const char *flags)
{
	Parser parser = {.usual = usual};
	PplClause *group;

	read_flags(&parser, flags);
	group = parse_sequence(&parser, text, text + strlen(text));
	return group ? group : ppl_clause(PPL_CLAUSE_GROUP, NULL, NULL);
}
