/*
 * search.c
 *	  The command that starts a pipeline.
 */
#include "postgres.h"

#include "commands/source.h"

/* ("source" | "index") "=" source */
static void
parse_search(PplParser *p, PplSyntax *command)
{
	if (!ppl_accept(p, "index"))
		ppl_expect(p, "source");
	ppl_expect(p, "=");
	ppl_add(command, "source", ppl_parse_source(p));
}

static PplRel *
lower_search(PplRel *in, const PplSyntax *command)
{
	return ppl_lower_source(in, ppl_child(command, "source"));
}

const PplCommandDef ppl_search_commands[] = {{"search", "source=table, ... [as alias]", parse_search, lower_search,
											  "Reads tables. The keyword is optional.", "source=hosts", PPL_STARTS},
											 {NULL}};
