/*
 * compile.c
 *	  Text in, a Query out.  The text is one SQL SELECT.
 */
#include "postgres.h"

#include "parser/analyze.h"
#include "parser/parser.h"

#include "compile.h"

Query *
ppl_compile(const char *text, ParseState *scope)
{
	List *statements = raw_parser(text, RAW_PARSE_DEFAULT);

	if (list_length(statements) != 1 || !IsA(linitial_node(RawStmt, statements)->stmt, SelectStmt))
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("expected one SELECT"));
	scope->p_sourcetext = text;
	return parse_sub_analyze(linitial_node(RawStmt, statements)->stmt, scope, NULL, false, true);
}
