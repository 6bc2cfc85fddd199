/*
 * explain.c
 *	  The explain prefix, which gives the rows of ppl.explain() in place of the query's own.
 */
#include "postgres.h"

#include "plan/bind.h"

/* explain ["simple" | "standard" | "cost" | "extended"] pipeline */
static void
parse_explain(PplParser *p, PplSyntax *command)
{
	static const char *const modes[] = {"simple", "standard", "cost", "extended"};
	int start = p->token.start;

	for (int i = 0; i < lengthof(modes) && command->children == NIL; i++)
		if (!ppl_next_is(p, "=") && ppl_accept(p, modes[i]))
			ppl_add(command, "mode", ppl_syntax(PPL_SYNTAX_NAME, modes[i], start));
	start = p->token.start;
	ppl_add(command, "search", ppl_parse_pipeline(p));
	ppl_add(command, "text", ppl_syntax(PPL_SYNTAX_STRING, ppl_text_since(p, start), start));
}

/* The plans are made when the statement runs, with the privileges and statistics of that moment. */
static PplRel *
lower_explain(PplRel *in, const PplSyntax *command)
{
	PplExpr *lines = ppl_sql(ppl_type(PPL_STRING), "ppl.explain($1, $2)", ppl_string(ppl_child(command, "text")->text),
							 ppl_string(ppl_child_text(command, "mode", "standard")));
	PplExpr *line = linitial(ppl_expand(&in, list_make1(lines)));

	return ppl_project(in, list_make1(ppl_field("plan", line)));
}

const PplCommandDef ppl_explain_commands[] = {
	{"explain", "[simple|standard|cost|extended] query", parse_explain, lower_explain,
	 "Gives the query's logical plan and PostgreSQL's plan, a row for each line, without running it. simple gives the "
	 "logical operators alone, cost adds PostgreSQL's estimates, and extended the output of each of its steps.",
	 "explain simple source=logs | where status >= 500 | stats count() by host", PPL_STARTS},
	{NULL}};
