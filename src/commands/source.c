/*
 * source.c
 *	  Tables as commands name them.  "in" gives only the scope.
 *
 * Locks are kept, so a table's columns cannot change under the query.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/sysattr.h"
#include "nodes/makefuncs.h"
#include "parser/parse_relation.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "commands/source.h"
#include "plan/tables.h"

/* ["."] pattern */
static const char *
parse_dotted_pattern(PplParser *p)
{
	const char *dot = ppl_accept(p, ".") ? "." : "";

	if (p->token.kind == PPL_TOKEN_END || (p->token.kind == PPL_TOKEN_SYMBOL && !ppl_at(p, "*")))
		ppl_expected(p, "a table name");
	return psprintf("%s%s", dot, ppl_parse_pattern(p)->text);
}

/* [datasource ":"] table */
PplSyntax *
ppl_parse_table(PplParser *p)
{
	PplSyntax *table = ppl_syntax(PPL_SYNTAX_NAME, NULL, p->token.start);

	table->text = parse_dotted_pattern(p);
	if (p->token.start == p->consumed && ppl_accept(p, ":"))
		table->text = psprintf("%s:%s", table->text, parse_dotted_pattern(p));
	return table;
}

PplSyntax *
ppl_parse_source(PplParser *p)
{
	PplSyntax *source = ppl_syntax(PPL_SYNTAX_CLAUSE, "source", p->token.start);

	if (ppl_at(p, "["))
		ppl_add(source, "search", ppl_parse_subsearch(p));
	else
		ppl_parse_list(p, source, "table", ppl_parse_table);
	ppl_add(source, "alias", ppl_accept_alias(p));
	return source;
}

static PplField *
source_field(PplRel *in, const char *table, const char *name, Oid type, Oid collation)
{
	PplField *field;

	name = pstrdup(name);
	field = ppl_field(name, ppl_new_column(in, name, ppl_type_of(type, collation)));
	field->qualifier = table;
	return field;
}

static PplRel *
scan_descriptor(PplRel *in, RangeVar *spelling, TupleDesc descriptor, PplTable *table)
{
	List *fields = NIL;

	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute column = TupleDescAttr(descriptor, i);
		PplField *field;

		if (column->attisdropped)
			continue;
		field = source_field(in, spelling->relname, NameStr(column->attname), column->atttypid, column->attcollation);
		field->table = table;
		field->column = column->attnum;
		fields = lappend(fields, field);
	}
	return ppl_scan(in, spelling, fields);
}

/* A WITH item or transition table of the enclosing statement, or NULL. */
static PplRel *
scan_statement_table(PplRel *in, const PplSyntax *name)
{
	ParseState *pstate = in->scope->compilation->pstate;
	EphemeralNamedRelationMetadata transition = get_visible_ENR_metadata(pstate->p_queryEnv, name->text);
	RangeVar *table = makeRangeVar(NULL, pstrdup(name->text), name->location);
	Index levels;
	CommonTableExpr *cte = scanNameSpaceForCTE(pstate, name->text, &levels);
	List *fields = NIL;

	if (cte == NULL)
		return transition ? scan_descriptor(in, table, ENRMetadataGetTupDesc(transition), NULL) : NULL;
	/* The parser sees no reference inside PPL text, so it can neither order nor check a recursive one. */
	if (!IsA(cte->ctequery, Query))
		ppl_error(ERRCODE_INVALID_RECURSION, name->location,
				  "WITH item \"%s\" cannot be a source before the end of its definition", name->text);
	for (int i = 0; i < list_length(cte->ctecolnames); i++)
		fields =
			lappend(fields, source_field(in, name->text, strVal(list_nth(cte->ctecolnames, i)),
										 list_nth_oid(cte->ctecoltypes, i), list_nth_oid(cte->ctecolcollations, i)));
	return ppl_scan(in, table, fields);
}

/* Unless there is a field of that name. */
static PplRel *
add_hidden(PplRel *rel, const char *name, PplExpr *value)
{
	PplField *field;

	if (value == NULL || ppl_field_named(rel->fields, name))
		return rel;
	rel = ppl_set_field(rel, name, value);
	field = llast(rel->fields);
	field->hidden = true;
	field->qualifier = ppl_first_field(rel)->qualifier;
	return rel;
}

/* The primary key: its one column, or the texts of several joined by colons.  NULL if there is none. */
static PplExpr *
document_id(const PplRel *scan, Relation relation)
{
	Bitmapset *key = RelationGetIndexAttrBitmap(relation, INDEX_ATTR_BITMAP_PRIMARY_KEY);
	PplType string = ppl_type(PPL_STRING);
	PplExpr *id = NULL;

	foreach_ptr(PplField, field, key ? scan->fields : NIL)
		if (bms_is_member(field->column - FirstLowInvalidHeapAttributeNumber, key))
			id = id ? ppl_sql(string, "$1 || ':' || $2", ppl_cast(id, string), ppl_cast(field->value, string))
					: field->value;
	return id;
}

/* The table is locked already. */
static PplRel *
scan_table(PplRel *in, Oid oid, RangeVar *spelling)
{
	Relation relation = relation_open(oid, NoLock);
	PplTable *table = palloc0(sizeof(PplTable));
	PplRel *rel;

	table->oid = oid;
	/* The WITH items that we emit have such names, and would hide the table. */
	if (strncmp(spelling->relname, "ppl_", strlen("ppl_")) == 0)
		spelling->schemaname = get_namespace_name(RelationGetNamespace(relation));
	rel = scan_descriptor(in, spelling, RelationGetDescr(relation), table);
	rel = add_hidden(rel, "_id", document_id(rel, relation));
	relation_close(relation, NoLock);
	return add_hidden(rel, "_index", ppl_string(spelling->relname));
}

/* What is a column in one table may be a path in another. */
static PplRel *
add_paths(PplRel *arm, List *fields)
{
	PplRel *rel = arm;

	foreach_ptr(PplField, field, fields)
	{
		const PplField *own = ppl_field_named(arm->fields, field->name) ? NULL : ppl_lookup_path(arm, field->name);
		PplField *added;

		if (own == NULL)
			continue;
		added = ppl_copy_field(field);
		added->value = own->value;
		rel = ppl_project(rel, lappend(list_copy(rel->fields), added));
	}
	return rel;
}

/* Do the tables name their time in different ways? */
static bool
times_differ(List *arms)
{
	const char *first = NULL;

	foreach_ptr(PplRel, arm, arms)
	{
		const PplField *time = ppl_field_named(arm->fields, "@timestamp");

		time = time ? time : ppl_marked_time(arm);
		if (time != NULL && first != NULL && strcmp(time->name, first) != 0)
			return true;
		first = time ? time->name : first;
	}
	return false;
}

/* A comment on any one table's column marks the field. */
static void
adopt_marks(PplRel *all, const PplRel *arm)
{
	PplField *time = ppl_marked_time(arm);
	List *marks = time ? lappend(ppl_records(arm), time) : ppl_records(arm);

	foreach_ptr(PplField, field, arm->fields)
		if (ppl_declared_matching(field) != PPL_UNDECLARED)
			marks = lappend(marks, field);
	foreach_ptr(PplField, marked, marks)
	{
		PplField *field = ppl_field_named(all->fields, marked->name);

		field->table = marked->table;
		field->column = marked->column;
	}
}

static PplRel *
unite_tables(List *arms)
{
	bool align_times = times_differ(arms);
	List *fields = NIL;
	List *aligned = NIL;
	PplRel *all;

	foreach_ptr(PplRel, arm, arms)
		foreach_ptr(PplField, field, ppl_visible_fields(arm))
			if (ppl_field_named(fields, field->name) == NULL)
				fields = lappend(fields, field);
	foreach_ptr(PplRel, arm, arms)
	{
		const PplField *time = align_times ? ppl_find_time_field(arm) : NULL;

		aligned = lappend(aligned, add_paths(add_hidden(arm, "@timestamp", time ? time->value : NULL), fields));
	}
	all = ppl_union(aligned);
	foreach_ptr(PplRel, arm, arms)
		adopt_marks(all, arm);
	return ppl_qualify(all, NULL);
}

static PplRel *
lower_tables(PplRel *in, List *names)
{
	const PplSyntax *first = linitial(names);
	List *arms = NIL;
	List *stored = NIL;
	RangeVar *spelling;
	Oid table;
	ListCell *cell;
	PplCompilation *compilation = in->scope->compilation;
	int first_id;
	int next_id;

	foreach_ptr(PplSyntax, name, names)
	{
		PplRel *rel = scan_statement_table(in, name);

		if (rel != NULL)
			arms = lappend(arms, rel);
		else
			stored = lappend(stored, name);
	}
	if (list_length(names) == 1 && arms == NIL && strchr(first->text, '*') == NULL &&
		OidIsValid(table = ppl_named_table(first->text, first->location, &spelling)))
		return scan_table(in, table, spelling);

	/* No query sees two arms at once, so they use the same column ids, and sets of ids stay small. */
	first_id = next_id = compilation->columns;
	foreach(cell, stored ? ppl_find_tables(compilation, stored) : NIL)
	{
		compilation->columns = first_id;
		table = lfirst_oid(cell);
		spelling = makeRangeVar(get_namespace_name(get_rel_namespace(table)), get_rel_name(table), first->location);
		arms = lappend(arms, scan_table(in, table, spelling));
		next_id = Max(next_id, compilation->columns);
	}
	compilation->columns = next_id;
	return list_length(arms) == 1 ? linitial(arms) : unite_tables(arms);
}

PplRel *
ppl_lower_table(PplRel *in, const PplSyntax *name)
{
	return lower_tables(in, list_make1(unconstify(PplSyntax *, name)));
}

PplRel *
ppl_lower_source(PplRel *in, const PplSyntax *source)
{
	const PplSyntax *search = ppl_child(source, "search");
	const char *alias = ppl_child_text(source, "alias", NULL);
	PplRel *rel = search ? ppl_lower_subsearch(in, search, false) : lower_tables(in, ppl_children(source, "table"));

	return alias ? ppl_qualify(rel, alias) : rel;
}
