/*
 * tables.c
 *	  Which tables a name or a pattern means.
 *
 * A search of the catalog, whether for a pattern or for a hint, finds only what
 * the user may read, and system tables only if their schema is spelt out.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/relscan.h"
#include "access/table.h"
#include "catalog/catalog.h"
#include "catalog/dependency.h"
#include "catalog/namespace.h"
#include "catalog/pg_class.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_namespace.h"
#include "commands/dbcommands.h"
#include "foreign/foreign.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "parser/scansup.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"

#include "plan/bind.h"
#include "plan/access.h"
#include "plan/stale.h"
#include "plan/tables.h"

/* Each part is a pattern.  With no schema, the table must be on the search path. */
typedef struct Search
{
	const char *datasource; /* this database or a foreign server; NULL for any */
	const char *schema;
	const char *table;
	bool caseless;
} Search;

/* Cut as PostgreSQL cut it when the object was made. */
static char *
identifier(const char *name, size_t length)
{
	char *copy = pnstrdup(name, length);

	truncate_identifier(copy, (int) length, false);
	return copy;
}

static Oid
locked_table(RangeVar *spelling)
{
	Oid table = RangeVarGetRelid(spelling, AccessShareLock, true);
	char kind = OidIsValid(table) ? get_rel_relkind(table) : RELKIND_RELATION;

	if (kind == RELKIND_INDEX || kind == RELKIND_PARTITIONED_INDEX || kind == RELKIND_COMPOSITE_TYPE)
		ppl_error(ERRCODE_WRONG_OBJECT_TYPE, spelling->location, "\"%s\" is %s, which has no rows", spelling->relname,
				  kind == RELKIND_COMPOSITE_TYPE ? "a composite type" : "an index");
	return table;
}

/* A schema comes before a name with a dot in it, which anyone could give to a temporary table. */
Oid
ppl_named_table(const char *name, int location, RangeVar **spelling)
{
	for (const char *dot = strchr(name, '.'); dot != NULL && dot - name < NAMEDATALEN; dot = strchr(dot + 1, '.'))
	{
		Oid table;

		*spelling = makeRangeVar(identifier(name, dot - name), identifier(dot + 1, strlen(dot + 1)), location);
		if (OidIsValid(table = locked_table(*spelling)))
			return table;
	}
	return locked_table(*spelling = makeRangeVar(NULL, identifier(name, strlen(name)), location));
}

static bool
matches(const Search *search, const char *pattern, const char *name)
{
	if (!search->caseless)
		return ppl_match_pattern(pattern, name, NULL);
	return ppl_match_pattern(downcase_identifier(pattern, strlen(pattern), false, false),
							 downcase_identifier(name, strlen(name), false, false), NULL);
}

static bool
has_rows(const FormData_pg_class *table)
{
	return table->relkind == RELKIND_RELATION || table->relkind == RELKIND_PARTITIONED_TABLE ||
		   table->relkind == RELKIND_VIEW || table->relkind == RELKIND_FOREIGN_TABLE ||
		   (table->relkind == RELKIND_MATVIEW && table->relispopulated);
}

static bool
is_in_place(const Search *search, const FormData_pg_class *table)
{
	const char *schema = get_namespace_name(table->relnamespace);
	bool spelt_out = search->schema != NULL && strchr(search->schema, '*') == NULL;

	if (schema == NULL || isOtherTempNamespace(table->relnamespace) ||
		(!spelt_out && (IsCatalogNamespace(table->relnamespace) || strcmp(schema, "information_schema") == 0)) ||
		(search->schema != NULL && !matches(search, search->schema, schema)))
		return false;
	if (search->datasource != NULL && table->relkind == RELKIND_FOREIGN_TABLE &&
		matches(search, search->datasource, GetForeignServer(GetForeignTable(table->oid)->serverid)->servername))
		return true;
	if (search->datasource != NULL && !matches(search, search->datasource, get_database_name(MyDatabaseId)))
		return false;
	return search->schema != NULL || RelnameGetRelid(NameStr(table->relname)) == table->oid;
}

/* A temporary table counts only for its owner: a security definer function must not read what its caller planted. */
static bool
is_readable(const FormData_pg_class *table)
{
	return (table->relpersistence != RELPERSISTENCE_TEMP || table->relowner == GetUserId()) &&
		   object_aclcheck(NamespaceRelationId, table->relnamespace, GetUserId(), ACL_USAGE) == ACLCHECK_OK &&
		   ppl_may_read_table(table->oid);
}

/* In order of name.  The index starts the scan where the pattern's first letters are. */
static List *
search_catalog(const Search *search)
{
	Relation catalog = table_open(RelationRelationId, AccessShareLock);
	const char *prefix = identifier(search->table, search->caseless ? 0 : strcspn(search->table, "*"));
	List *tables = NIL;
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple row;

	ScanKeyInit(&key, Anum_pg_class_relname, BTGreaterEqualStrategyNumber, F_NAMEGE,
				DirectFunctionCall1(namein, CStringGetDatum(prefix)));
	scan = systable_beginscan(catalog, ClassNameNspIndexId, true, NULL, 1, &key);
	while (HeapTupleIsValid(row = systable_getnext(scan)))
	{
		Form_pg_class table = (Form_pg_class) GETSTRUCT(row);

		CHECK_FOR_INTERRUPTS();
		if (scan->irel != NULL && strncmp(NameStr(table->relname), prefix, strlen(prefix)) != 0)
			break;
		if (has_rows(table) && matches(search, search->table, NameStr(table->relname)) && is_in_place(search, table) &&
			is_readable(table) &&
			(*search->table != '*' || !OidIsValid(getExtensionOfObject(RelationRelationId, table->oid))))
			tables = lappend_oid(tables, table->oid);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	return tables;
}

/* Any dot may be the one that ends the schema.  A schema that is spelt out comes first, as in ppl_named_table(). */
static List *
search_splits(Search search, const char *name)
{
	Search whole = {search.datasource, NULL, name, search.caseless};
	List *tables = NIL;

	for (const char *dot = strchr(name, '.'); tables == NIL && dot != NULL && dot - name < NAMEDATALEN;
		 dot = strchr(dot + 1, '.'))
	{
		search.schema = pnstrdup(name, dot - name);
		search.table = dot + 1;
		if (strchr(search.schema, '*') != NULL)
			tables = search_catalog(&whole);
		if (tables == NIL)
			tables = search_catalog(&search);
	}
	return tables ? tables : search_catalog(&whole);
}

/* [datasource ":" | datasource "."] [schema "."] table */
static List *
search_name(const char *name, bool caseless)
{
	const char *end = strchr(name, ':') ? strchr(name, ':') : strchr(name, '.');
	List *tables = search_splits((Search){.caseless = caseless}, name);

	if (tables == NIL && end != NULL && (*end == ':' || memchr(name, '*', end - name) == NULL))
		return search_splits((Search){pnstrdup(name, end - name), .caseless = caseless}, end + 1);
	return tables;
}

static char *
qualified_name(Oid table)
{
	return psprintf("%s.%s", get_namespace_name(get_rel_namespace(table)), get_rel_name(table));
}

/* Hint at a table of this name in another schema, or else at the nearest name. */
pg_noreturn static void
report_unknown(const char *name, int location)
{
	List *elsewhere = search_catalog(&(Search){.schema = "*", .table = name});
	List *names = NIL;
	ListCell *cell;

	foreach(cell, search_catalog(&(Search){.schema = strchr(name, '.') ? "*" : NULL, .table = "*"}))
		if (get_rel_name(lfirst_oid(cell)) != NULL)
			names = list_concat(names, list_make2(get_rel_name(lfirst_oid(cell)), qualified_name(lfirst_oid(cell))));
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE), errmsg("table \"%s\" does not exist", name),
			elsewhere ? errhint("Perhaps you meant \"%s\".", qualified_name(linitial_oid(elsewhere)))
					  : ppl_errsuggest(name, names),
			ppl_errposition(location));
}

/* A name without "*" has to be found, and ignoring case has to leave no choice. */
static List *
find_name(PplCompilation *compilation, const char *name, int location)
{
	bool pattern = strchr(name, '*') != NULL;
	RangeVar *spelling;
	Oid table = pattern ? InvalidOid : ppl_named_table(name, location, &spelling);
	List *tables;

	if (OidIsValid(table))
		return list_make1_oid(table);
	ppl_watch_catalog();
	compilation->depends_on_role = true;
	compilation->matches_tables |= pattern;
	tables = search_name(name, false);
	if (tables == NIL)
		tables = search_name(name, true);
	if (!pattern && list_length(tables) != 1)
		report_unknown(name, location);
	return tables;
}

/* Lock the tables, and leave out those that are gone by then or whose rows another one holds. */
static List *
lock_distinct(List *tables)
{
	List *locked = NIL;
	List *inherited = NIL;
	ListCell *cell;

	foreach(cell, tables)
	{
		Oid table = lfirst_oid(cell);

		LockRelationOid(table, AccessShareLock);
		if (!SearchSysCacheExists1(RELOID, ObjectIdGetDatum(table)))
			continue;
		locked = lappend_oid(locked, table);
		if (list_length(tables) > 1 && has_subclass(table))
			inherited = list_concat(inherited, list_delete_first(find_all_inheritors(table, AccessShareLock, NULL)));
	}
	return list_difference_oid(locked, inherited);
}

/* A quoted name may be a list, in which "-pattern" takes back what came before it. */
static List *
add_tables(PplCompilation *compilation, List *tables, const PplSyntax *name)
{
	RangeVar *spelling;
	bool listed = strchr(name->text, ',') && !OidIsValid(ppl_named_table(name->text, name->location, &spelling));

	for (const char *item = name->text;; item += strspn(item, ", "))
	{
		size_t length = listed ? strcspn(item, ", ") : strlen(item);
		bool excluded = item > name->text && *item == '-';
		List *found = find_name(compilation, pnstrdup(item + excluded, length - excluded), name->location);

		tables = excluded ? list_difference_oid(tables, found) : list_concat_unique_oid(tables, found);
		item += length;
		if (item[strspn(item, ", ")] == '\0')
			return tables;
	}
}

List *
ppl_find_tables(PplCompilation *compilation, List *names)
{
	const PplSyntax *first = linitial(names);
	List *tables = NIL;

	foreach_ptr(PplSyntax, name, names)
		tables = add_tables(compilation, tables, name);
	tables = lock_distinct(tables);
	if (tables == NIL)
		ereport(
			ERROR, errcode(ERRCODE_UNDEFINED_TABLE), errmsg("no table matches \"%s\"", first->text),
			errdetail("A wildcard matches the tables that you may read, on the search path unless it names a schema."),
			ppl_errposition(first->location));
	return tables;
}
