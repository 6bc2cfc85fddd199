/*
 * describe.c
 *	  Commands that tell what there is to query.
 */
#include "postgres.h"

#include "catalog/objectaddress.h"
#include "catalog/pg_class.h"
#include "catalog/pg_collation.h"
#include "commands/comment.h"
#include "nodes/makefuncs.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"

#include "commands/source.h"
#include "plan/access.h"
#include "plan/stale.h"

/* The columns of JDBC's getColumns().  OpenSearch gives most of them one value, or null. */
static const struct
{
	const char *name;
	PplKind kind;
	const char *value;
} description[] = {
	{"TABLE_CAT", PPL_STRING},
	{"TABLE_SCHEM", PPL_STRING},
	{"TABLE_NAME", PPL_STRING},
	{"COLUMN_NAME", PPL_STRING},
	{"DATA_TYPE", PPL_STRING},
	{"TYPE_NAME", PPL_STRING},
	{"COLUMN_SIZE", PPL_STRING},
	{"BUFFER_LENGTH", PPL_STRING},
	{"DECIMAL_DIGITS", PPL_STRING},
	{"NUM_PREC_RADIX", PPL_INT, "10"},
	{"NULLABLE", PPL_INT, "2"},
	{"REMARKS", PPL_STRING},
	{"COLUMN_DEF", PPL_STRING},
	{"SQL_DATA_TYPE", PPL_STRING},
	{"SQL_DATETIME_SUB", PPL_STRING},
	{"CHAR_OCTET_LENGTH", PPL_STRING},
	{"ORDINAL_POSITION", PPL_INT},
	{"IS_NULLABLE", PPL_STRING, ""},
	{"SCOPE_CATALOG", PPL_STRING},
	{"SCOPE_SCHEMA", PPL_STRING},
	{"SCOPE_TABLE", PPL_STRING},
	{"SOURCE_DATA_TYPE", PPL_STRING},
	{"IS_AUTOINCREMENT", PPL_STRING, "NO"},
	{"IS_GENERATEDCOLUMN", PPL_STRING, ""},
};

static PplExpr *
this_database(void)
{
	PplExpr *name = ppl_sql_list(ppl_type(PPL_STRING), "current_database()", NIL);

	name->type.collation = C_COLLATION_OID;
	return name;
}

/* describe table {"," table} */
static void
parse_describe(PplParser *p, PplSyntax *command)
{
	ppl_parse_list(p, command, "table", ppl_parse_table);
}

/* A field of several tables is described under the first that has it. */
static List *
describe_field(const PplField *field, int position)
{
	Oid table = field->table ? field->table->oid : InvalidOid;
	List *known = list_make5(
		ppl_field("TABLE_SCHEM", ppl_string(table ? get_namespace_name(get_rel_namespace(table)) : NULL)),
		ppl_field("TABLE_NAME", ppl_string(table ? get_rel_name(table) : field->qualifier)),
		ppl_field("COLUMN_NAME", ppl_string(field->name)),
		ppl_field("TYPE_NAME", ppl_string(ppl_type_name(field->value->type))),
		ppl_field("REMARKS", ppl_string(table ? GetComment(table, RelationRelationId, field->column) : NULL)));
	List *row = NIL;

	known = lappend(known, ppl_field("TABLE_CAT", this_database()));
	known = lappend(known, ppl_field("ORDINAL_POSITION", ppl_int(position)));
	for (int i = 0; i < lengthof(description); i++)
	{
		const PplField *own = ppl_field_named(known, description[i].name);

		row = lappend(row, own ? own->value : ppl_constant(ppl_type(description[i].kind), description[i].value));
	}
	return row;
}

/* The finished query reads no table, so the executor will check none. */
static void
check_tables(const PplRel *source)
{
	foreach_ptr(PplField, field, source->fields)
		if (field->table != NULL && !ppl_may_read_table(field->table->oid))
			aclcheck_error(ACLCHECK_NO_PRIV, get_relkind_objtype(get_rel_relkind(field->table->oid)),
						   get_rel_name(field->table->oid));
}

static PplRel *
lower_describe(PplRel *in, const PplSyntax *command)
{
	PplRel *source = ppl_lower_source(in, command);
	List *names = NIL;
	List *rows = NIL;

	ppl_watch_catalog();
	in->scope->compilation->depends_on_role = true;
	check_tables(source);
	for (int i = 0; i < lengthof(description); i++)
		names = lappend(names, unconstify(char *, description[i].name));
	foreach_ptr(PplField, field, ppl_readable_fields(source))
		rows = lappend(rows, describe_field(field, list_length(rows)));
	/* A table may have no columns, but a list of values needs a row. */
	if (rows == NIL)
		return ppl_limit(ppl_values(in, names, list_make1(describe_field(ppl_field("", ppl_int(0)), 0))), 0, 0);
	return ppl_values(in, names, rows);
}

/* show "datasources" */
static void
parse_show(PplParser *p, PplSyntax *command)
{
	ppl_expect(p, "datasources");
}

/* Two columns of a catalog: an OID and a name. */
static PplRel *
scan_catalog(PplRel *in, char *catalog, const char *oid, const char *name)
{
	return ppl_scan(in, makeRangeVar("pg_catalog", catalog, -1),
					list_make2(ppl_field(oid, ppl_new_column(in, oid, ppl_type_of(OIDOID, InvalidOid))),
							   ppl_field(name, ppl_new_column(in, name, ppl_type_of(NAMEOID, C_COLLATION_OID)))));
}

static PplRel *
datasources(PplRel *in, PplExpr *name, PplExpr *connector)
{
	return ppl_project(in, list_make2(ppl_field("DATASOURCE_NAME", name), ppl_field("CONNECTOR_TYPE", connector)));
}

static PplRel *
lower_show(PplRel *in, const PplSyntax *command)
{
	PplRel *servers = scan_catalog(in, "pg_foreign_server", "srvfdw", "srvname");
	PplRel *wrappers = scan_catalog(in, "pg_foreign_data_wrapper", "oid", "fdwname");
	List *server = ppl_field_values(servers->fields);
	List *wrapper = ppl_field_values(wrappers->fields);
	PplRel *foreign =
		ppl_join(servers, wrappers, JOIN_INNER, ppl_compare("=", linitial(server), linitial(wrapper)), false);

	foreign = datasources(ppl_sort(foreign, list_make1(ppl_sort_key(lsecond(server), false))), lsecond(server),
						  ppl_call(PPL_SCALAR, "upper", list_make1(lsecond(wrapper)), command->location));
	return ppl_concatenate(list_make2(datasources(in, this_database(), ppl_string("POSTGRESQL")), foreign));
}

const PplCommandDef ppl_describe_commands[] = {
	{"describe", "table, ...", parse_describe, lower_describe, "Lists the fields of tables, with their types.",
	 "describe hosts | fields COLUMN_NAME, TYPE_NAME", PPL_STARTS},
	{"show", "datasources", parse_show, lower_show, "Lists this database and its foreign servers.",
	 "show datasources | fields CONNECTOR_TYPE", PPL_STARTS},
	{NULL}};
