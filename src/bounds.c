/*
 * bounds.c
 *	  Refusing queries that are too large, before PostgreSQL's planner meets them.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "bounds.h"
#include "error.h"

/* "what" is a plural noun phrase. */
void
ppl_check_bound(int64 count, int64 most, const char *what, int location)
{
	if (count > most)
		ppl_error(ERRCODE_STATEMENT_TOO_COMPLEX, location, "a query can have at most %lld %s", (long long) most, what);
}

static void
check_node(const PplSyntax *node, int depth, int *commands)
{
	check_stack_depth();
	ppl_check_bound(depth, PPL_MAX_SYNTAX_DEPTH, "operators in a row", node->location);
	if (node->kind == PPL_SYNTAX_COMMAND)
		ppl_check_bound(++*commands, PPL_MAX_COMMANDS, "commands", node->location);
	foreach_ptr(PplSyntax, child, node->children)
		check_node(child, depth + (child->kind == PPL_SYNTAX_CALL), commands);
}

void
ppl_check_syntax(const PplSyntax *pipeline)
{
	int commands = 0;

	check_node(pipeline, 0, &commands);
}

static int
hint_at_fields(void)
{
	return errhint("Drop unneeded fields early, with the fields command.");
}

void
ppl_check_copies(int64 copies)
{
	if (copies > PPL_MAX_COLUMN_COPIES)
		ereport(ERROR, errcode(ERRCODE_STATEMENT_TOO_COMPLEX),
				errmsg("the query passes too many fields through too many steps"), hint_at_fields());
}

PplBudget
ppl_budget(void)
{
	return (PplBudget){CurrentMemoryContext, MemoryContextMemAllocated(CurrentMemoryContext, false)};
}

/* This stops what is within each of the other limits, but multiplies: many commands over many fields, say. */
void
ppl_check_budget(const PplBudget *budget)
{
	CHECK_FOR_INTERRUPTS();
	if (MemoryContextMemAllocated(budget->context, false) >
		budget->before + (Size) PPL_MAX_COMPILATION_MB * 1024 * 1024)
		ereport(ERROR, errcode(ERRCODE_STATEMENT_TOO_COMPLEX),
				errmsg("compiling the query would take more than %d MB", PPL_MAX_COMPILATION_MB), hint_at_fields());
}
