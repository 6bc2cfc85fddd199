/*
 * syntax.c
 *	  Building and reading syntax nodes.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "parse/syntax.h"

PplSyntax *
ppl_syntax(PplSyntaxKind kind, const char *text, int location)
{
	PplSyntax *node = palloc0(sizeof(PplSyntax));

	node->kind = kind;
	node->text = text;
	node->location = location;
	return node;
}

PplSyntax *
ppl_add(PplSyntax *parent, const char *role, PplSyntax *child)
{
	if (child != NULL)
	{
		child->role = role;
		parent->children = lappend(parent->children, child);
	}
	return child;
}

PplSyntax *
ppl_syntax_call(const char *name, int location, PplSyntax *first, PplSyntax *second)
{
	PplSyntax *call = ppl_syntax(PPL_SYNTAX_CALL, name, location);

	ppl_add(call, NULL, first);
	ppl_add(call, NULL, second);
	return call;
}

static bool
has_role(const PplSyntax *node, const char *role)
{
	return node->role != NULL && strcmp(node->role, role) == 0;
}

PplSyntax *
ppl_child(const PplSyntax *parent, const char *role)
{
	foreach_ptr(PplSyntax, child, parent->children)
		if (has_role(child, role))
			return child;
	return NULL;
}

List *
ppl_children(const PplSyntax *parent, const char *role)
{
	List *found = NIL;

	foreach_ptr(PplSyntax, child, parent->children)
		if (has_role(child, role))
			found = lappend(found, child);
	return found;
}

const char *
ppl_child_text(const PplSyntax *parent, const char *role, const char *otherwise)
{
	const PplSyntax *child = ppl_child(parent, role);

	return child ? child->text : otherwise;
}

bool
ppl_child_bool(const PplSyntax *parent, const char *role, bool otherwise)
{
	const PplSyntax *child = ppl_child(parent, role);

	return child ? strcmp(child->text, "true") == 0 : otherwise;
}

int64
ppl_child_int(const PplSyntax *parent, const char *role, int64 otherwise)
{
	const PplSyntax *child = ppl_child(parent, role);

	return child ? pg_strtoint64(child->text) : otherwise;
}
