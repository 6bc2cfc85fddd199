/*
 * expression.c
 *	  Expressions, from the loosest operator to the tightest.
 *
 * An operator becomes a call of the function that is registered under its
 * spelling.  A function with a syntax of its own, such as cast(x as int),
 * parses its own arguments.
 */
#include "postgres.h"

#include "parser/scansup.h"

#include "parse/parser.h"
#include "registry.h"

static PplSyntax *parse_factor(PplParser *p);

static const char *
accept_any(PplParser *p, const char *const *spellings)
{
	while (*spellings != NULL && !ppl_accept(p, *spellings))
		spellings++;
	return *spellings;
}

/* operand {operator operand} */
static PplSyntax *
parse_chain(PplParser *p, PplRule operand, const char *const *operators)
{
	PplSyntax *left = operand(p);

	for (;;)
	{
		int location = p->token.start;
		const char *name = accept_any(p, operators);

		if (name == NULL)
			return left;
		left = ppl_syntax_call(name, location, left, operand(p));
	}
}

static PplSyntax *
parse_subquery(PplParser *p, const char *form, int location, List *values)
{
	PplSyntax *subquery = ppl_syntax(PPL_SYNTAX_SUBQUERY, form, location);

	foreach_ptr(PplSyntax, value, values)
		ppl_add(subquery, "value", value);
	ppl_add(subquery, "search", ppl_parse_subsearch(p));
	return subquery;
}

static bool
at_lambda(const PplParser *p)
{
	PplParser ahead = *p;
	bool several = ppl_accept(&ahead, "(");

	do
	{
		if (!ppl_at_name(&ahead))
			return false;
		ppl_advance(&ahead);
	} while (several && ppl_accept(&ahead, ","));
	return (!several || ppl_accept(&ahead, ")")) && ppl_at(&ahead, "->");
}

/* expression | (name | "(" name {"," name} ")") "->" expression */
static PplSyntax *
parse_argument(PplParser *p)
{
	PplSyntax *lambda;

	if (!at_lambda(p))
		return ppl_parse_expression(p);
	lambda = ppl_syntax(PPL_SYNTAX_LAMBDA, NULL, p->token.start);
	ppl_accept(p, "(");
	ppl_parse_list(p, lambda, "parameter", ppl_parse_name);
	ppl_accept(p, ")");
	ppl_expect(p, "->");
	ppl_add(lambda, "body", ppl_parse_expression(p));
	return lambda;
}

/* name "(" [argument {"," argument}] ")" */
PplSyntax *
ppl_parse_call(PplParser *p)
{
	const PplFunctionDef *def;
	PplSyntax *call;

	if (p->token.kind != PPL_TOKEN_WORD)
		ppl_expected(p, "a function call");
	call = ppl_parse_name(p);
	call->kind = PPL_SYNTAX_CALL;
	call->text = downcase_identifier(call->text, strlen(call->text), false, false);
	def = ppl_find_function(call->text, PPL_SCALAR);

	ppl_expect(p, "(");
	if (def != NULL && def->lowering.parse != NULL)
		def->lowering.parse(p, call);
	else if (!ppl_at(p, ")"))
		ppl_parse_list(p, call, NULL, parse_argument);
	ppl_expect(p, ")");
	return call;
}

/* "(" expression ")" | "(" value "," value ... ")" ["not"] "in" subsearch */
static PplSyntax *
parse_parenthesised(PplParser *p)
{
	PplSyntax *row = ppl_syntax(PPL_SYNTAX_CLAUSE, NULL, p->token.start);
	PplSyntax *test;
	bool negated;

	ppl_expect(p, "(");
	ppl_parse_list(p, row, NULL, ppl_parse_expression);
	ppl_expect(p, ")");
	if (list_length(row->children) == 1)
		return linitial(row->children);
	negated = ppl_accept(p, "not");
	ppl_expect(p, "in");
	test = parse_subquery(p, "in", row->location, row->children);
	return negated ? ppl_syntax_call("not", row->location, test, NULL) : test;
}

/* "interval" is also a good name for a field, so look for the unit that ends an interval. */
static bool
at_interval(const PplParser *p)
{
	PplParser ahead = *p;
	int depth = 0;

	if (!ppl_accept(&ahead, "interval") || ppl_at(&ahead, "and") || ppl_at(&ahead, "or"))
		return false;
	for (bool after_operand = false; !ppl_at_command_end(&ahead); ppl_advance(&ahead))
	{
		bool symbol = ahead.token.kind == PPL_TOKEN_SYMBOL;

		if (depth == 0 && after_operand && ahead.token.kind == PPL_TOKEN_WORD)
			return ppl_at_keyword(&ahead, PPL_TIME_PARTS);
		if (depth == 0 && symbol && !strchr("(+-*/%.", p->text[ahead.token.start]))
			return false;
		depth += ppl_at(&ahead, "(") - ppl_at(&ahead, ")");
		after_operand = !symbol || ppl_at(&ahead, ")");
	}
	return false;
}

/* What a word starts: a literal, a call, a subquery or a field. */
static PplSyntax *
parse_word(PplParser *p)
{
	int location = p->token.start;
	PplParser ahead = *p;

	ppl_advance(&ahead);
	if (ppl_at(p, "true") || ppl_at(p, "false"))
		return ppl_parse_boolean(p);
	if (at_interval(p))
	{
		PplSyntax *amount = ppl_parse_nested(&ahead, ppl_parse_value);

		*p = ahead;
		return ppl_syntax_call("interval", location, amount, ppl_parse_keyword(p, PPL_TIME_PARTS));
	}
	if (ppl_at(&ahead, "("))
		return ppl_parse_nested(p, ppl_parse_call);
	if (ppl_at(&ahead, "[") && ppl_accept(p, "exists"))
		return parse_subquery(p, "exists", location, NIL);
	if (ahead.token.kind == PPL_TOKEN_STRING && ppl_at_keyword(p, "date|time|timestamp"))
	{
		const char *type = ppl_parse_keyword(p, "date|time|timestamp")->text;

		return ppl_syntax_call("cast", location, ppl_parse_string(p), ppl_syntax(PPL_SYNTAX_STRING, type, location));
	}
	return ppl_parse_name(p);
}

/* number | ("+" | "-") factor | string | "$" digits | "(" ... ")" | subsearch | placeholder | word */
static PplSyntax *
parse_factor(PplParser *p)
{
	int location = p->token.start;
	PplSyntax *node = ppl_accept_number(p);

	if (node != NULL)
		return node;
	if (ppl_accept(p, "-"))
		return ppl_syntax_call("-", location, ppl_parse_nested(p, parse_factor), NULL);
	if (ppl_accept(p, "+"))
		return ppl_syntax_call("+", location, ppl_parse_nested(p, parse_factor), NULL);
	if (ppl_at(p, "("))
		return ppl_parse_nested(p, parse_parenthesised);
	if (ppl_at(p, "["))
		return parse_subquery(p, "scalar", location, NIL);
	if (strncmp(p->text + location, "<<", 2) == 0)
		return ppl_parse_template_name(p);

	switch (p->token.kind)
	{
		case PPL_TOKEN_STRING:
			return ppl_parse_string(p);
		case PPL_TOKEN_PARAMETER:
			node = ppl_syntax(PPL_SYNTAX_PARAMETER, ppl_token_text(p) + 1, location);
			ppl_advance(p);
			return node;
		case PPL_TOKEN_WORD:
			return parse_word(p);
		case PPL_TOKEN_BACKQUOTED:
		case PPL_TOKEN_NUMBER:
			return ppl_parse_name(p);
		default:
			ppl_expected(p, "a value");
	}
}

static PplSyntax *
parse_product(PplParser *p)
{
	return parse_chain(p, parse_factor, (const char *const[]){"*", "/", "%", NULL});
}

/* Arithmetic: an expression with no comparison or logic outside parentheses. */
PplSyntax *
ppl_parse_value(PplParser *p)
{
	return parse_chain(p, parse_product, (const char *const[]){"+", "-", NULL});
}

/* "in" ("(" value {"," value} ")" | subsearch) | "between" value "and" value | operator value */
static PplSyntax *
accept_test(PplParser *p, PplSyntax *left)
{
	static const char *const operators[] = {"=",  "==",   "!=",    "<>",     "<",        "<=", ">",
											">=", "like", "ilike", "regexp", "contains", NULL};
	int location = p->token.start;
	const char *name;
	PplSyntax *test;

	if (ppl_at(p, "in") && ppl_next_is(p, "["))
	{
		ppl_advance(p);
		return parse_subquery(p, "in", location, list_make1(left));
	}
	if (ppl_accept(p, "in"))
	{
		test = ppl_syntax_call("in", location, left, NULL);
		ppl_expect(p, "(");
		ppl_parse_list(p, test, NULL, ppl_parse_value);
		ppl_expect(p, ")");
		return test;
	}
	if (ppl_accept(p, "between"))
	{
		test = ppl_syntax_call("between", location, left, ppl_parse_value(p));
		ppl_expect(p, "and");
		ppl_add(test, NULL, ppl_parse_value(p));
		return test;
	}
	name = accept_any(p, operators);
	return name ? ppl_syntax_call(name, location, left, ppl_parse_value(p)) : NULL;
}

/* value {["not"] test | "is" ["not"] "null"} */
static PplSyntax *
parse_comparison(PplParser *p)
{
	PplSyntax *left = ppl_parse_value(p);

	for (;;)
	{
		int location = p->token.start;
		PplSyntax *test;

		if (ppl_accept(p, "is"))
		{
			test = ppl_syntax_call(ppl_accept(p, "not") ? "isnotnull" : "isnull", location, left, NULL);
			ppl_expect(p, "null");
		}
		else if (ppl_accept(p, "not"))
		{
			test = accept_test(p, left);
			if (test == NULL)
				ppl_expected(p, "\"in\", \"between\" or \"like\"");
			test = ppl_syntax_call("not", location, test, NULL);
		}
		else if ((test = accept_test(p, left)) == NULL)
			return left;
		left = test;
	}
}

static PplSyntax *
parse_negation(PplParser *p)
{
	int location = p->token.start;

	if (ppl_accept(p, "not"))
		return ppl_syntax_call("not", location, ppl_parse_nested(p, parse_negation), NULL);
	return parse_comparison(p);
}

static PplSyntax *
parse_conjunction(PplParser *p)
{
	return parse_chain(p, parse_negation, (const char *const[]){"and", NULL});
}

static PplSyntax *
parse_exclusion(PplParser *p)
{
	return parse_chain(p, parse_conjunction, (const char *const[]){"xor", NULL});
}

PplSyntax *
ppl_parse_expression(PplParser *p)
{
	return parse_chain(p, parse_exclusion, (const char *const[]){"or", NULL});
}
