/*
 * address.c
 *	  Functions of IP addresses.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"

#include "commands/source.h"
#include "runtime/numeral.h"
#include "settings.h"

/* Is the name in a list with commas between its items? */
static bool
is_listed(const char *name, const char *list)
{
	for (const char *end; *list != '\0'; list = end + (*end == ','))
	{
		PplSlice item;

		end = list + strcspn(list, ",");
		item = ppl_trimmed((PplSlice){list, end});
		if (item.end - item.start == strlen(name) && strncmp(item.start, name, strlen(name)) == 0)
			return true;
	}
	return false;
}

/* An IPv4 network holds the mapped forms of its addresses too. */
static PplExpr *
lower_cidrmatch(const PplCall *call)
{
	return ppl_test("$1 <<= $2 OR $1 <<= ppl.to_ipv6($2)", ppl_arg(call, 0), ppl_arg(call, 1));
}

static PplRel *
network_table(PplRel *in, int location)
{
	const char *name = ppl_geoip_table();
	PplRel *table;
	PplField *network;

	if (*name == '\0')
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE), errmsg("geoip has no table of networks"),
				errhint("Set ppl.geoip_table to the name of a table with a cidr column \"network\"."),
				ppl_errposition(location));
	/* Anyone can change the setting, and so would choose what runs with the other role's privileges. */
	if (!has_privs_of_role(GetOuterUserId(), GetUserId()))
		ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				errmsg("geoip cannot be used in a security definer function"),
				errdetail("The function's caller can change ppl.geoip_table."),
				errhint("Put the call in a view, and use the view here."), ppl_errposition(location));
	in->scope->compilation->depends_on_role = true;
	table = ppl_lower_table(ppl_origin(in->scope->compilation, in), ppl_syntax(PPL_SYNTAX_NAME, name, location));
	network = ppl_field_named(table->fields, "network");
	if (network == NULL || network->value->type.kind != PPL_IP)
		ppl_error(ERRCODE_UNDEFINED_COLUMN, location, "table \"%s\" has no cidr column \"network\"", name);
	return table;
}

/* The row as an object of strings; "wanted" lists the columns, or is NULL for all. */
static PplExpr *
location_object(PplRel *table, const PplExpr *wanted)
{
	List *members = NIL;

	if (wanted != NULL && (wanted->type.kind != PPL_STRING || !ppl_is_constant(wanted)))
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, wanted->location, "the fields of geoip must be a quoted string");
	foreach_ptr(PplField, field, ppl_visible_fields(table))
		if (wanted ? is_listed(field->name, wanted->text) : !is_listed(field->name, "network,datasource"))
			members =
				list_concat(members, list_make2(ppl_string(field->name), ppl_cast(field->value, ppl_type(PPL_STRING))));
	if (members == NIL)
		return ppl_constant(ppl_type(PPL_STRUCT), "{}");
	return ppl_sql_list(ppl_type(PPL_STRUCT), "jsonb_strip_nulls(jsonb_object(ARRAY[$0]))", members);
}

/* A subquery for the narrowest network, so the user's privileges and the table's indexes apply. */
static PplExpr *
bind_geoip(PplRel *in, const PplSyntax *call)
{
	List *args = ppl_bind_list(in, call->children);
	PplRel *table;
	PplField *datasource;
	PplExpr *network;
	PplExpr *address;
	PplExpr *object;

	if (list_length(args) < 2 || list_length(args) > 3)
		return ppl_call(PPL_SCALAR, "geoip", args, call->location); /* which refuses them */
	address = ppl_coerce(lsecond(args), PPL_IP);
	table = network_table(in, call->location);
	network = ppl_field_named(table->fields, "network")->value;
	datasource = ppl_field_named(table->fields, "datasource");

	table = ppl_filter(table, ppl_test("$1 >>= ppl.unmapped($2)", network, address));
	if (datasource != NULL)
		table = ppl_filter(table, ppl_compare("=", datasource->value, linitial(args)));
	table = ppl_sort(table, list_make1(ppl_sort_key(ppl_sql(ppl_type(PPL_INT), "masklen($1)", network), true)));
	table = ppl_limit(table, 1, 0);
	object = location_object(table, list_length(args) == 3 ? lthird(args) : NULL);
	object = ppl_subquery("scalar", ppl_project(table, list_make1(ppl_field("geoip", object))), NIL);
	return ppl_sql(object->type, "CASE WHEN $1 IS NOT NULL THEN COALESCE($2, '{}') END", address, object);
}

const PplFunctionDef ppl_address_functions[] = {
	{"cidrmatch",
	 "(address ip, network ip) boolean",
	 {.lower = lower_cidrmatch},
	 "Is the address in the network?",
	 "cidrmatch('10.0.0.7', '10.0.0.0/24')"},
	{"geoip",
	 "(datasource string, address ip, fields string?) struct",
	 {.bind = bind_geoip},
	 "Looks the address up in the table that ppl.geoip_table names, and gives the columns of the narrowest \"network\" that holds it, or those listed with commas. If the table has a column \"datasource\", only rows with that name count.",
	 "geoip('city', '10.0.0.1', 'city_name')"},
	{NULL}};
