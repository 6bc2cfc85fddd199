/*
 * spath.c
 *	  The spath command.
 */
#include "postgres.h"

#include "functions/json.h"
#include "plan/bind.h"

/* string | a run of names, dots and subscripts such as a.b{0} */
static PplSyntax *
parse_path(PplParser *p)
{
	int start = p->token.start;
	int end = ppl_run_end(p, start, ".{}$*");

	if (p->token.kind == PPL_TOKEN_STRING)
		return ppl_parse_string(p);
	if (p->token.kind == PPL_TOKEN_BACKQUOTED)
		return ppl_parse_name(p);
	if (end == start)
		ppl_expected(p, "a JSON path");
	ppl_scan_from(p, end);
	return ppl_syntax(PPL_SYNTAX_STRING, ppl_text_since(p, start), start);
}

/* spath {"input" "=" field | "output" "=" field | ["path" "="] path} */
static void
parse_spath(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {
		{"input", ppl_parse_label}, {"output", ppl_parse_label}, {"path", parse_path}, {NULL}};

	ppl_parse_options(p, command, options);
	if (!ppl_at_command_end(p) && ppl_child(command, "path") == NULL)
	{
		ppl_add(command, "path", parse_path(p));
		ppl_parse_options(p, command, options);
	}
	if (ppl_child(command, "input") == NULL)
		ppl_expected(p, "input=field");
}

static PplRel *
lower_spath(PplRel *in, const PplSyntax *command)
{
	PplField *input = ppl_bind_field(in, ppl_child(command, "input"));
	const PplSyntax *path = ppl_child(command, "path");
	PplExpr *value;

	if (path == NULL)
		value = ppl_sql(ppl_type(PPL_STRUCT), "ppl.json_flatten($1)", ppl_json_text(input->value));
	else
		value = ppl_call(PPL_SCALAR, "json_extract",
						 list_make2(input->value, ppl_located(ppl_string(path->text), path->location)), path->location);
	return ppl_set_field(in, ppl_child_text(command, "output", path ? path->text : input->name), value);
}

const PplCommandDef ppl_spath_commands[] = {
	{"spath", "input=field [output=field] [[path=]path]", parse_spath, lower_spath,
	 "Takes the value at a path out of JSON, as json_extract does. With no path, makes a struct of every scalar in the "
	 "document, as strings under names such as user.id and items{}, in place of the input unless output is given.",
	 "source=logs | spath input=payload output=user path=user.id | fields url, user"},
	{NULL}};
