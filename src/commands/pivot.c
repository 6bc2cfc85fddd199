/*
 * pivot.c
 *	  The xyseries command, and untable, which undoes it.
 *
 * A pivot is one filtered max() for each cell, grouped by x.  That is what views
 * store; the planner is offered faster ways to compute it.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_collation_d.h"
#include "lib/stringinfo.h"

#include "plan/bind.h"
#include "plan/probe.h"

#define REMEDY "List the values, as in xyseries x name in (\"a\", \"b\") data, or use chart limit=10."

/* "(" string {"," string} ")" */
static void
parse_values(PplParser *p, PplSyntax *command)
{
	ppl_expect(p, "(");
	if (ppl_at(p, ")"))
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("the list of values is empty"),
				errhint("List the values that are to become columns, or leave out \"in ()\" to have all."),
				ppl_errposition(p->token.start));
	ppl_parse_list(p, command, "value", ppl_parse_string);
	ppl_expect(p, ")");
}

/* xyseries {option} x name ["in" values] data {[","] data} {option} */
static void
parse_xyseries(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"sep", ppl_parse_string}, {"format", ppl_parse_string}, {NULL}};

	ppl_parse_options(p, command, options);
	ppl_add(command, "x", ppl_parse_name(p));
	ppl_accept(p, ",");
	ppl_add(command, "name", ppl_parse_name(p));
	if (ppl_next_is(p, "(") && ppl_accept(p, "in"))
		parse_values(p, command);
	ppl_accept(p, ",");
	ppl_parse_loose_list(p, command, "data", ppl_parse_name, NULL);
	ppl_parse_options(p, command, options);
}

/* The listed values without repeats, as String nodes.  Stops after more than "most". */
static List *
listed_values(const PplSyntax *command, int most)
{
	List *values = NIL;

	foreach_ptr(PplSyntax, value, ppl_children(command, "value"))
		if (list_length(values) <= most)
			values = list_append_unique(values, makeString(pstrdup(value->text)));
	return values;
}

/* The same from the data.  If null is among them, "*name" is changed to spell it. */
static List *
probed_values(const PplProbe *probe, PplExpr **name)
{
	List *values = NIL;

	foreach_ptr(char, label, ppl_probed_labels(probe))
		values = lappend(values, makeString(label));
	if (list_member(values, makeString(PPL_NULL_LABEL)))
		*name = ppl_value_label(*name);
	return values;
}

static List *
bind_data_fields(PplRel *in, const PplSyntax *command)
{
	List *fields = NIL;

	foreach_ptr(PplSyntax, name, ppl_children(command, "data"))
	{
		PplField *field = ppl_bind_field(in, name);

		if (ppl_field_named(fields, field->name))
			ppl_error(ERRCODE_DUPLICATE_COLUMN, name->location, "data field \"%s\" is listed twice", field->name);
		fields = lappend(fields, field);
	}
	return fields;
}

/* In one pass, so that a name or value that holds a placeholder stays as it is. */
static const char *
apply_format(const char *format, const char *data, const char *value)
{
	const size_t length = strlen("$AGG$");
	StringInfoData name;

	initStringInfo(&name);
	while (*format != '\0')
	{
		const char *part = strncmp(format, "$AGG$", length) == 0   ? data
						   : strncmp(format, "$VAL$", length) == 0 ? value
																   : NULL;

		if (part != NULL)
			appendStringInfoString(&name, part);
		else
			appendStringInfoChar(&name, *format);
		format += part ? length : 1;
	}
	return name.data;
}

static const char *
cell_name(const PplSyntax *command, const char *data, const char *value, bool several)
{
	const char *format = ppl_child_text(command, "format", NULL);

	if (format != NULL)
		return apply_format(format, data, value);
	return several ? psprintf("%s%s%s", data, ppl_child_text(command, "sep", ": "), value) : value;
}

/* Is the name, as text, this value?  An integer is compared as it is, which is the same and cheaper. */
static PplExpr *
name_is(PplExpr *name, const char *value)
{
	PplExpr *number;

	if (!ppl_is_integer(name->type))
		return ppl_compare("=", ppl_cast(name, ppl_type(PPL_STRING)), ppl_string(value));
	number = ppl_int(strtoi64(value, NULL, 10));
	return strcmp(number->text, value) == 0 ? ppl_compare("=", name, number) : ppl_bool(false);
}

static List *
make_cells(const PplSyntax *command, const PplField *x, PplExpr *name, List *values, List *data)
{
	List *cells = NIL;

	foreach_ptr(PplField, field, data)
	{
		PplExpr *greatest = ppl_call(PPL_AGGREGATE, "max", list_make1(field->value), field->value->location);

		foreach_node(String, value, values)
		{
			const char *column = cell_name(command, field->name, value->sval, list_length(data) > 1);

			if (strcmp(column, x->name) == 0 || ppl_field_named(cells, column))
				ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
						errmsg("xyseries would make two columns named \"%s\"", column),
						errhint("Tell them apart with a format such as \"$AGG$: $VAL$\"."),
						ppl_errposition(command->location));
			cells = lappend(cells, ppl_field(column, ppl_only_where(greatest, name_is(name, value->sval))));
		}
	}
	return cells;
}

/* A pivot that fails if any row has a name that is not among those probed. */
static PplRel *
checked_pivot(PplRel *in, PplField *x, List *cells, PplExpr *name, const PplProbe *probe)
{
	PplExpr *stray = ppl_call(PPL_AGGREGATE, "min", list_make1(ppl_value_label(name)), name->location);
	List *known = NIL;
	PplRel *rel;

	foreach_ptr(char, label, ppl_probed_labels(probe))
		known = lappend(known, ppl_is_integer(name->type) ? ppl_constant(name->type, label) : ppl_string(label));
	if (!ppl_is_integer(name->type))
		name = ppl_cast(name, ppl_type(PPL_STRING));
	if (known != NIL)
		stray = ppl_only_where(stray, ppl_not(ppl_test("COALESCE($1, false)", ppl_in(name, known))));
	rel = ppl_aggregate(in, list_make1(x), lappend(cells, ppl_field("stray", stray)));
	rel = ppl_check_label(rel, ppl_last_field(rel)->value, probe);
	return ppl_project(rel, list_copy_head(rel->fields, list_length(rel->fields) - 1));
}

static bool
is_plain_text(PplType type)
{
	return (type.oid == TEXTOID || type.oid == VARCHAROID) && type.collation == DEFAULT_COLLATION_OID;
}

static PplRel *
lower_xyseries(PplRel *in, const PplSyntax *command)
{
	PplField *x = ppl_bind_field(in, ppl_child(command, "x"));
	PplField *name = ppl_bind_field(in, ppl_child(command, "name"));
	List *data = bind_data_fields(in, command);
	int most = (MaxTupleAttributeNumber - 1) / list_length(data);
	const PplProbe *probe;
	List *values;
	List *cells;
	PplRel *rel;

	if (name->value->type.kind == PPL_ARRAY || name->value->type.kind == PPL_STRUCT)
		ppl_error(ERRCODE_DATATYPE_MISMATCH, name->value->location,
				  "field \"%s\" cannot name columns, because its type is %s", name->name,
				  ppl_type_name(name->value->type));
	probe = ppl_child(command, "value") ? NULL : ppl_probe_values(in, name->value, most, command, REMEDY);
	values = probe ? probed_values(probe, &name->value) : listed_values(command, most);
	if (list_length(values) > most)
		ereport(ERROR, errcode(ERRCODE_TOO_MANY_COLUMNS),
				errmsg("xyseries would make more than the %d columns that PostgreSQL allows", MaxTupleAttributeNumber),
				errhint(ppl_child(command, "value") ? "List fewer values or data fields." : REMEDY),
				ppl_errposition(command->location));

	/* Grouping under the collation of the sort lets one ordered pass do both, but could not be sent to a shard. */
	if (OidIsValid(x->value->type.collation) && !(is_plain_text(x->value->type) && ppl_is_remote(x)))
		x->value = ppl_sortable(x->value);
	cells = make_cells(command, x, name->value, values, data);
	rel = probe ? checked_pivot(in, x, cells, name->value, probe) : ppl_aggregate(in, list_make1(x), cells);
	rel = ppl_order_by_keys(rel, 1, false);
	rel->sorted = true;
	return rel;
}

/* untable x [","] name [","] value */
static void
parse_untable(PplParser *p, PplSyntax *command)
{
	ppl_add(command, "x", ppl_parse_name(p));
	ppl_accept(p, ",");
	ppl_add(command, "name", ppl_parse_label(p));
	ppl_accept(p, ",");
	ppl_add(command, "value", ppl_parse_label(p));
}

static PplExpr *
each_of(PplType type, List *values)
{
	return ppl_sql_list(type, "unnest(ARRAY[$0])", values);
}

/* The sets of the fields' names, values and places. */
static List *
cell_sets(List *cells)
{
	PplType type = ppl_type(PPL_NULL);
	List *names = NIL;
	List *values = NIL;
	List *places = NIL;

	foreach_ptr(PplField, cell, cells)
		type = ppl_widen(type, cell->value->type);
	/* unnest() would flatten an array of arrays. */
	if (type.kind == PPL_ARRAY)
		type = ppl_type(PPL_VARIANT);
	foreach_ptr(PplField, cell, cells)
	{
		names = lappend(names, ppl_string(cell->name));
		values = lappend(values, ppl_cast(cell->value, type));
		places = lappend(places, ppl_int(list_length(places)));
	}
	return list_make3(each_of(ppl_type(PPL_STRING), names), each_of(type, values), each_of(ppl_type(PPL_INT), places));
}

static PplRel *
lower_untable(PplRel *in, const PplSyntax *command)
{
	PplField *x = ppl_bind_field(in, ppl_child(command, "x"));
	const char *name = ppl_child(command, "name")->text;
	const char *value = ppl_child(command, "value")->text;
	List *cells = ppl_visible_fields(ppl_drop_field(in, x->name));
	List *cell;

	if (strcmp(name, value) == 0 || strcmp(name, x->name) == 0 || strcmp(value, x->name) == 0)
		ppl_error(ERRCODE_DUPLICATE_COLUMN, command->location, "untable needs three different names");
	if (cells == NIL)
		ppl_error(ERRCODE_UNDEFINED_COLUMN, command->location, "untable needs a field besides \"%s\"", x->name);
	in = ppl_numbered(in);
	cell = ppl_expand(&in, cell_sets(cells));
	in->order = lappend(list_copy(in->order), ppl_sort_key(lthird(cell), false));
	in->order_is_total = true;
	return ppl_project(ppl_filter(in, ppl_all_present(list_make1(lsecond(cell)))),
					   list_make3(x, ppl_field(name, linitial(cell)), ppl_field(value, lsecond(cell))));
}

const PplCommandDef ppl_pivot_commands[] = {
	{"xyseries", "[sep=string] [format=string] x name [in (value, ...)] data, ...", parse_xyseries, lower_xyseries,
	 "Pivots: a row for each x, in order, and a column for each data field and value of name. A cell is the greatest "
	 "data among its rows. With several data fields a column is named data, sep, value; format names it from $AGG$ "
	 "and $VAL$ instead. With no list, which is not in OpenSearch, the values come from the data, sorted, and null is "
	 "NULL; a view or prepared statement that later meets another value fails and names it.",
	 "source=logs | stats count() as hits by url, status | xyseries url status in (\"200\", \"404\", \"500\") hits"},
	{"untable", "x name value", parse_untable, lower_untable,
	 "Undoes a pivot: a row for each field other than x that is not null, with the field's name and its value. Not in OpenSearch.",
	 "source=hosts | head 2 | untable host property value"},
	{NULL}};
