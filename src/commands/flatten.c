/*
 * flatten.c
 *	  The flatten command.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "plan/bind.h"
#include "plan/shape.h"

/* flatten field ["as" (name {"," name} | "(" name {"," name} ")")] */
static void
parse_flatten(PplParser *p, PplSyntax *command)
{
	bool parenthesized;

	ppl_add(command, "field", ppl_parse_name(p));
	if (!ppl_accept(p, "as"))
		return;
	parenthesized = ppl_accept(p, "(");
	ppl_parse_list(p, command, "alias", ppl_parse_name);
	if (parenthesized)
		ppl_expect(p, ")");
}

static int
compare_names(const ListCell *a, const ListCell *b)
{
	return strcmp(((PplField *) lfirst(a))->name, ((PplField *) lfirst(b))->name);
}

pg_noreturn static void
report_alias_count(const PplField *object, List *members, List *aliases)
{
	StringInfoData names;

	initStringInfo(&names);
	foreach_ptr(PplField, member, members)
		appendStringInfo(&names, "%s%s", names.len ? ", " : "", member->name);
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("flatten needs one name for each member of \"%s\"", object->name),
			errdetail("Its members are: %s.", names.data),
			ppl_errposition(((PplSyntax *) linitial(aliases))->location));
}

/* JSON that has no members in any row gives nulls under any names. */
static List *
rename_members(const PplField *object, List *members, List *aliases)
{
	List *renamed = NIL;

	if (members != NIL && list_length(members) != list_length(aliases))
		report_alias_count(object, members, aliases);
	for (int i = 0; i < list_length(aliases); i++)
		renamed = lappend(
			renamed, ppl_field(((PplSyntax *) list_nth(aliases, i))->text,
							   members ? ((PplField *) list_nth(members, i))->value : ppl_null(ppl_type(PPL_VARIANT))));
	return renamed;
}

static PplRel *
lower_flatten(PplRel *in, const PplSyntax *command)
{
	const PplField *object = ppl_bind_field(in, ppl_child(command, "field"));
	List *aliases = ppl_children(command, "alias");
	List *members = ppl_members(&in, object->value, NULL, command);

	if (members == NIL && !ppl_holds_json(object->value->type))
		ppl_error(ERRCODE_DATATYPE_MISMATCH, object->value->location, "flatten needs an object, but \"%s\" is %s",
				  object->name, ppl_type_name(object->value->type));
	list_sort(members, compare_names);
	foreach_ptr(PplField, member, aliases ? rename_members(object, members, aliases) : members)
	{
		const char *name = member->name;

		/* As in OpenSearch, a name that is taken gets a number. */
		for (int n = 0; ppl_field_named(in->fields, name) && !ppl_field_named(in->fields, name)->hidden; n++)
			name = psprintf("%s%d", member->name, n);
		in = ppl_set_field(in, name, member->value);
	}
	return in;
}

const PplCommandDef ppl_flatten_commands[] = {
	{"flatten", "field [as (name, ...)]", parse_flatten, lower_flatten,
	 "Adds a field for each member of an object, in order of name. The members of JSON are found by reading the rows first.",
	 "source=logs | flatten attrs | fields url, cache, region"},
	{NULL}};
