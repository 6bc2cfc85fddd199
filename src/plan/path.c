/*
 * path.c
 *	  Paths into composites and JSON.
 *
 * A path that passes through an array of objects finds several values.  As in
 * OpenSearch, its value is the first, while comparisons and the simple
 * aggregates see them all.  The expression's "path" leads to the others.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/typcache.h"

#include "functions/aggregate.h"
#include "plan/shape.h"

/* The members of a composite, as fields whose values are nulls of their types. */
static List *
members_of(PplType type)
{
	TupleDesc descriptor = lookup_rowtype_tupdesc(type.oid, -1);
	List *members = NIL;

	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute member = TupleDescAttr(descriptor, i);

		if (!member->attisdropped)
			members = lappend(members, ppl_field(pstrdup(NameStr(member->attname)),
												 ppl_null(ppl_type_of(member->atttypid, member->attcollation))));
	}
	ReleaseTupleDesc(descriptor);
	return members;
}

static bool
is_composite(PplType type)
{
	return type.kind == PPL_STRUCT && !ppl_is_json(type) && type.oid != RECORDOID;
}

/* The names of the members of a composite, or of an array's composites; otherwise NIL. */
List *
ppl_member_names(PplType type)
{
	List *names = NIL;

	if (type.kind == PPL_ARRAY)
		type = ppl_element_type(type);
	foreach_ptr(PplField, member, is_composite(type) ? members_of(type) : NIL)
		names = lappend(names, unconstify(char *, member->name));
	return names;
}

static PplExpr *
json_path(PplExpr *value, const char *path, PplType type)
{
	PplExpr *document = value->type.oid == JSONBOID ? value : ppl_cast(value, ppl_type(PPL_STRUCT));
	PplExpr *call = ppl_sql(ppl_type(PPL_VARIANT), "ppl.path($1, $2)", document, ppl_string(path));
	bool typed = type.kind <= PPL_IP && type.kind != PPL_INTERVAL;
	bool object = type.kind == PPL_ARRAY || type.kind == PPL_STRUCT;
	PplExpr *first = ppl_located(ppl_cast(call, typed    ? type
												: object ? ppl_type(PPL_STRUCT)
														 : call->type),
								 value->location);

	first->path = call;
	return first;
}

/* The member with the longest name that starts the path and leads somewhere. */
static PplExpr *
composite_path(PplExpr *value, const char *path)
{
	PplExpr *best = NULL;
	size_t longest = 0;

	foreach_ptr(PplField, member, members_of(value->type))
	{
		size_t length = strlen(member->name);
		PplExpr *found;

		if (length <= longest || strncmp(path, member->name, length) != 0 ||
			(path[length] != '\0' && path[length] != '.'))
			continue;
		found = ppl_sql(member->value->type, psprintf("($1).%s", quote_identifier(member->name)), value);
		if (path[length] == '.' && (found = ppl_path(found, path + length + 1)) == NULL)
			continue;
		best = found;
		longest = length;
	}
	return best;
}

/* What a dotted path finds in a value, or NULL if the value's type rules that out. */
PplExpr *
ppl_path(PplExpr *value, const char *path)
{
	PplExpr *member;

	check_stack_depth();
	if (ppl_is_json(value->type))
		return json_path(value, path, ppl_type(PPL_VARIANT));
	if (is_composite(value->type))
		return composite_path(value, path);
	if (value->type.kind != PPL_ARRAY || (member = ppl_path(ppl_element(value), path)) == NULL)
		return NULL;
	return json_path(value, path, member->type);
}

/* The value as JSON, less the members whose paths match. */
PplExpr *
ppl_without_path(PplExpr *value, const char *pattern)
{
	PplType type = ppl_type(value->type.kind == PPL_VARIANT ? PPL_VARIANT : PPL_STRUCT);

	return ppl_sql(type, "ppl.path_remove($1, $2)", ppl_cast(value, type), ppl_string(pattern));
}

/* As a variant, and for a path, with all that it finds.  This is the expression that users index. */
PplExpr *
ppl_every_value(PplExpr *value)
{
	if (value->path == NULL)
		return ppl_cast(value, ppl_type(PPL_VARIANT));
	return ppl_sql_list(value->path->type, "ppl.path_values($1, $2)", value->path->args);
}

static PplExpr *
extreme_of_path(const char *aggregate, PplExpr *value)
{
	PplExpr *in_row = ppl_sql(value->path->type, "ppl.path($1, $2, $3)", linitial(value->path->args),
							  lsecond(value->path->args), ppl_int(strcmp(aggregate, "max") == 0 ? 1 : -1));

	return ppl_call(PPL_AGGREGATE, aggregate, list_make1(ppl_cast(in_row, value->type)), value->location);
}

/* "type" is that of one value. */
static PplExpr *
sum_of_values(PplExpr *value, PplType type)
{
	PplExpr *in_row = ppl_sql(ppl_type(PPL_DECIMAL), "ppl.variant_total($1)", ppl_every_value(value));

	if (ppl_is_number(type) && type.kind != PPL_DECIMAL)
		in_row = ppl_sql(ppl_type(ppl_is_integer(type) ? PPL_BIGINT : PPL_DOUBLE), "$1", in_row);
	return ppl_call(PPL_AGGREGATE, "sum", list_make1(in_row), value->location);
}

/* The aggregate over all of each row's values, or NULL where the usual one serves. */
PplExpr *
ppl_aggregate_values(const char *aggregate, PplExpr *value)
{
	PplType type = value->type.kind == PPL_ARRAY ? ppl_element_type(value->type) : value->type;
	bool several = value->path != NULL || value->type.kind == PPL_ARRAY || ppl_is_json(type);
	bool amounts = several && (ppl_is_number(type) || ppl_is_json(type));

	if (amounts && strcmp(aggregate, "avg") == 0)
		return ppl_sql(ppl_type(PPL_DOUBLE), "ppl.variant_avg($1) OVER ()", ppl_every_value(value));
	if (amounts && strcmp(aggregate, "sum") == 0)
		return sum_of_values(value, type);
	if (value->path == NULL)
		return NULL;
	if (strcmp(aggregate, "count") == 0 || strcmp(aggregate, "c") == 0)
		return ppl_sql(ppl_type(PPL_BIGINT), PPL_AGG_COUNT_SUM,
					   ppl_sql_list(ppl_type(PPL_INT), "ppl.path_count($1, $2)", value->path->args));
	if (strcmp(aggregate, "min") == 0 || strcmp(aggregate, "max") == 0)
		return extreme_of_path(aggregate, value);
	return NULL;
}
