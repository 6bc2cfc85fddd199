/*
 * origin.c
 *	  What a table declares about its columns: the comments "@ppl timestamp",
 *	  "@ppl fields", "@ppl text" and "@ppl keyword", and how it is partitioned.
 *
 * Comments are in no catalog cache, so they are read only when a name is not
 * found, a command needs a time or a field is searched, and then once for the table.
 */
#include "postgres.h"

#include <ctype.h>

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_class.h"
#include "catalog/pg_description.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_partitioned_table.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "plan/bind.h"

#define TAG "@ppl"

/* Does the comment hold the tag, blanks and this word, in any letter case? */
static bool
declares(const char *comment, const char *word)
{
	for (const char *s = strchr(comment, *TAG); s != NULL; s = strchr(s + 1, *TAG))
	{
		const char *rest = pg_strncasecmp(s, TAG, strlen(TAG)) == 0 ? s + strlen(TAG) : "";
		size_t blanks = strspn(rest, " \t\r\n");

		if (blanks > 0 && pg_strncasecmp(rest + blanks, word, strlen(word)) == 0 &&
			!isalnum((unsigned char) rest[blanks + strlen(word)]))
			return true;
	}
	return false;
}

static void
read_comments(PplTable *table)
{
	Relation catalog = table_open(DescriptionRelationId, AccessShareLock);
	ScanKeyData keys[2];
	SysScanDesc scan;
	HeapTuple row;

	ScanKeyInit(&keys[0], Anum_pg_description_objoid, BTEqualStrategyNumber, F_OIDEQ, ObjectIdGetDatum(table->oid));
	ScanKeyInit(&keys[1], Anum_pg_description_classoid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(RelationRelationId));
	scan = systable_beginscan(catalog, DescriptionObjIndexId, true, NULL, lengthof(keys), keys);
	while (HeapTupleIsValid(row = systable_getnext(scan)))
	{
		int column = ((Form_pg_description) GETSTRUCT(row))->objsubid;
		bool null;
		Datum comment = heap_getattr(row, Anum_pg_description_description, RelationGetDescr(catalog), &null);

		if (declares(TextDatumGetCString(comment), "timestamp"))
			table->time_columns = bms_add_member(table->time_columns, column);
		if (declares(TextDatumGetCString(comment), "fields"))
			table->record_columns = bms_add_member(table->record_columns, column);
		if (declares(TextDatumGetCString(comment), "text"))
			table->text_columns = bms_add_member(table->text_columns, column);
		if (declares(TextDatumGetCString(comment), "keyword"))
			table->keyword_columns = bms_add_member(table->keyword_columns, column);
	}
	systable_endscan(scan);
	table_close(catalog, AccessShareLock);
	table->comments_read = true;
}

static const PplTable *
commented_table(const PplField *field)
{
	static const PplTable none;

	if (field->table == NULL || field->hidden)
		return &none;
	if (!field->table->comments_read)
		read_comments(field->table);
	return field->table;
}

/* The first field that a comment marks as the time, or NULL. */
PplField *
ppl_marked_time(const PplRel *rel)
{
	foreach_ptr(PplField, field, rel->fields)
		if (bms_is_member(field->column, commented_table(field)->time_columns))
			return field;
	return NULL;
}

/* How a comment says that the field is to be searched. */
PplMatching
ppl_declared_matching(const PplField *field)
{
	const PplTable *table = commented_table(field);

	if (bms_is_member(field->column, table->text_columns))
		return PPL_BY_WORDS;
	return bms_is_member(field->column, table->keyword_columns) ? PPL_BY_VALUE : PPL_UNDECLARED;
}

/* The fields in which bare names are looked up. */
List *
ppl_records(const PplRel *rel)
{
	List *records = NIL;

	foreach_ptr(PplField, field, rel->fields)
		if (field->value->type.kind == PPL_STRUCT &&
			bms_is_member(field->column, commented_table(field)->record_columns))
			records = lappend(records, field);
	return records;
}

static bool
is_range_key(const PplField *field)
{
	HeapTuple row = field->table ? SearchSysCache1(PARTRELID, ObjectIdGetDatum(field->table->oid)) : NULL;
	Form_pg_partitioned_table key;
	bool result = false;

	if (!HeapTupleIsValid(row))
		return false;
	key = (Form_pg_partitioned_table) GETSTRUCT(row);
	for (int i = 0; i < key->partnatts; i++)
		result |= key->partstrat == PARTITION_STRATEGY_RANGE && key->partattrs.values[i] == field->column;
	ReleaseSysCache(row);
	return result;
}

/* Is it a column of a foreign table, or of a table with foreign partitions? */
bool
ppl_is_remote(const PplField *field)
{
	List *tables = field->table ? find_all_inheritors(field->table->oid, NoLock, NULL) : NIL;
	ListCell *lc;

	foreach(lc, tables)
	{
		if (get_rel_relkind(lfirst_oid(lc)) == RELKIND_FOREIGN_TABLE)
			return true;
	}
	return false;
}

/* The range partition key, or else the only timestamp: a table's for preference.  NULL if that leaves a choice. */
PplField *
ppl_implied_time(const PplRel *rel)
{
	List *stored = NIL;
	List *computed = NIL;

	foreach_ptr(PplField, field, ppl_visible_fields(rel))
	{
		PplKind kind = field->value->type.kind;

		if ((kind == PPL_TIMESTAMP || kind == PPL_DATE) && is_range_key(field))
			return field;
		if (kind == PPL_TIMESTAMP && field->table != NULL)
			stored = lappend(stored, field);
		else if (kind == PPL_TIMESTAMP)
			computed = lappend(computed, field);
	}
	stored = stored ? stored : computed;
	return list_length(stored) == 1 ? linitial(stored) : NULL;
}
