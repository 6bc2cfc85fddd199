/*
 * access.c
 *	  What the current role may read.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/acl.h"

#include "plan/access.h"

bool
ppl_may_read_table(Oid table)
{
	bool dropped = false;

	return pg_class_aclcheck_ext(table, GetUserId(), ACL_SELECT, &dropped) == ACLCHECK_OK ||
		   (!dropped && pg_attribute_aclcheck_all(table, GetUserId(), ACL_SELECT, ACLMASK_ANY) == ACLCHECK_OK);
}

static bool
may_read_column(Oid table, AttrNumber column)
{
	return pg_class_aclcheck(table, GetUserId(), ACL_SELECT) == ACLCHECK_OK ||
		   pg_attribute_aclcheck(table, column, GetUserId(), ACL_SELECT) == ACLCHECK_OK;
}

List *
ppl_readable_fields(const PplRel *rel)
{
	List *fields = NIL;

	foreach_ptr(PplField, field, ppl_visible_fields(rel))
		if (field->table == NULL || may_read_column(field->table->oid, field->column))
			fields = lappend(fields, field);
	return fields;
}
