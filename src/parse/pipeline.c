/*
 * pipeline.c
 *	  Commands joined by pipes.  Each command's own rule is in its registry row.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "bounds.h"
#include "parse/parser.h"
#include "registry.h"

static const PplCommandDef *
command_at(const PplParser *p)
{
	return p->token.kind == PPL_TOKEN_WORD ? ppl_find_command(ppl_token_text(p)) : NULL;
}

static PplSyntax *
parse_command(PplParser *p, const PplCommandDef *def, int location)
{
	const PplCommandDef *enclosing = p->command;
	PplSyntax *command = ppl_syntax(PPL_SYNTAX_COMMAND, def->name, location);

	check_stack_depth();
	if (def->lower == NULL)
		ppl_error(ERRCODE_FEATURE_NOT_SUPPORTED, location, "command \"%s\" is not supported", def->name);
	p->command = def;
	if (def->parse != NULL)
		def->parse(p, command);
	if (!ppl_at_command_end(p))
		ppl_expected(p, "the end of the command");
	p->command = enclosing;
	return command;
}

/* A pipeline starts with a search, whose keyword is optional, or another command that makes rows. */
static PplSyntax *
parse_first_command(PplParser *p)
{
	const PplCommandDef *def = command_at(p);
	int location = p->token.start;

	if (def != NULL && def->place != PPL_FOLLOWS && !ppl_next_is(p, "="))
		ppl_advance(p);
	else
		def = ppl_find_command("search");
	p->starts_pipeline = true;
	return parse_command(p, def, location);
}

static PplSyntax *
parse_later_command(PplParser *p)
{
	const PplCommandDef *def = command_at(p);
	int location = p->token.start;

	if (p->token.kind != PPL_TOKEN_WORD)
		ppl_expected(p, "a command");
	if (def == NULL)
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("unknown command \"%s\"", ppl_token_text(p)),
				ppl_errsuggest(ppl_token_text(p), ppl_command_names()), ppl_errposition(location));
	if (def->place == PPL_STARTS)
		ppl_error(ERRCODE_SYNTAX_ERROR, location, "\"%s\" can only start a pipeline", def->name);
	ppl_advance(p);
	p->starts_pipeline = false;
	return parse_command(p, def, location);
}

/* ["|"] command {"|" [command]} */
static PplSyntax *
parse_pipeline(PplParser *p, PplRule first)
{
	PplSyntax *pipeline = ppl_syntax(PPL_SYNTAX_PIPELINE, NULL, p->token.start);

	ppl_accept(p, "|");
	ppl_add(pipeline, NULL, first(p));
	while (ppl_accept(p, "|"))
		if (!ppl_at_command_end(p))
			ppl_add(pipeline, NULL, parse_later_command(p));
	return pipeline;
}

/* Every rule that can lead back to itself does so through here, or through brackets. */
PplSyntax *
ppl_parse_nested(PplParser *p, PplRule rule)
{
	PplSyntax *node;

	check_stack_depth();
	ppl_check_bound(++p->nesting, PPL_MAX_NESTING, "levels of nesting", p->token.start);
	node = rule(p);
	p->nesting--;
	return node;
}

static PplSyntax *
parse_bracketed(PplParser *p, PplRule first)
{
	PplSyntax *pipeline;

	ppl_expect(p, "[");
	ppl_check_bound(++p->subsearches, PPL_MAX_SUBSEARCH_NESTING, "levels of subsearches", p->token.start);
	pipeline = parse_pipeline(p, first);
	p->subsearches--;
	ppl_expect(p, "]");
	return pipeline;
}

/* A pipeline with a source of its own, which takes every command that follows */
PplSyntax *
ppl_parse_pipeline(PplParser *p)
{
	return parse_pipeline(p, parse_first_command);
}

/* "[" pipeline "]", which has a source of its own */
PplSyntax *
ppl_parse_subsearch(PplParser *p)
{
	return parse_bracketed(p, parse_first_command);
}

/* "[" pipeline "]", which reads the rows of the enclosing one */
PplSyntax *
ppl_parse_subpipeline(PplParser *p)
{
	return parse_bracketed(p, parse_later_command);
}

/* pipeline [";"] */
PplSyntax *
ppl_parse(const char *text)
{
	PplParser parser = {.text = text};
	PplSyntax *pipeline;

	ppl_check_bound((int64) strlen(text), PPL_MAX_QUERY_BYTES, "bytes", -1);
	ppl_scan_from(&parser, 0);
	pipeline = ppl_parse_pipeline(&parser);
	ppl_accept(&parser, ";");
	if (parser.token.kind != PPL_TOKEN_END)
		ppl_expected(&parser, "the end of the query");
	ppl_check_syntax(pipeline);
	return pipeline;
}
