/*
 * source.c
 *	  Tables as commands name them.  "in" gives only the scope.
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/namespace.h"
#include "nodes/makefuncs.h"
#include "parser/parse_relation.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "commands/source.h"

PplSyntax *
ppl_parse_table(PplParser *p)
{
	if (ppl_at_command_end(p))
		ppl_expected(p, "a table name");
	return ppl_parse_pattern(p);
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
source_field(PplRel *in, const char *name, Oid type, Oid collation)
{
	name = pstrdup(name);
	return ppl_field(name, ppl_new_column(in, name, ppl_type_of(type, collation)));
}

static List *
descriptor_fields(PplRel *in, TupleDesc descriptor)
{
	List *fields = NIL;

	for (int i = 0; i < descriptor->natts; i++)
	{
		Form_pg_attribute column = TupleDescAttr(descriptor, i);

		if (!column->attisdropped)
			fields =
				lappend(fields, source_field(in, NameStr(column->attname), column->atttypid, column->attcollation));
	}
	return fields;
}

/* A WITH item or transition table of the enclosing statement, or NULL. */
static PplRel *
scan_statement_table(PplRel *in, RangeVar *table)
{
	ParseState *pstate = in->scope->compilation->pstate;
	EphemeralNamedRelationMetadata transition = get_visible_ENR_metadata(pstate->p_queryEnv, table->relname);
	Index levels;
	CommonTableExpr *cte = scanNameSpaceForCTE(pstate, table->relname, &levels);
	List *fields = NIL;

	if (cte == NULL)
		return transition ? ppl_scan(in, table, descriptor_fields(in, ENRMetadataGetTupDesc(transition))) : NULL;
	/* The parser sees no reference inside PPL text, so it can neither order nor check a recursive one. */
	if (!IsA(cte->ctequery, Query))
		ppl_error(ERRCODE_INVALID_RECURSION, table->location,
				  "WITH item \"%s\" cannot be a source before the end of its definition", table->relname);
	for (int i = 0; i < list_length(cte->ctecolnames); i++)
		fields =
			lappend(fields, source_field(in, strVal(list_nth(cte->ctecolnames, i)), list_nth_oid(cte->ctecoltypes, i),
										 list_nth_oid(cte->ctecolcollations, i)));
	return ppl_scan(in, table, fields);
}

/* The lock is kept, so the columns cannot change under the query. */
static PplRel *
scan_table(PplRel *in, RangeVar *table)
{
	Relation relation = relation_openrv_extended(table, AccessShareLock, true);
	List *fields;

	if (relation == NULL)
		return NULL;
	fields = descriptor_fields(in, RelationGetDescr(relation));
	relation_close(relation, NoLock);
	return ppl_scan(in, table, fields);
}

PplRel *
ppl_lower_table(PplRel *in, const PplSyntax *name)
{
	RangeVar *table = makeRangeVar(NULL, pstrdup(name->text), name->location);
	const char *dot = strchr(name->text, '.');
	PplRel *rel = scan_statement_table(in, table);

	if (rel == NULL)
		rel = scan_table(in, table);
	if (rel == NULL && dot != NULL)
	{
		table = makeRangeVar(pnstrdup(name->text, dot - name->text), pstrdup(dot + 1), name->location);
		rel = scan_table(in, table);
	}
	if (rel == NULL)
		ppl_error(ERRCODE_UNDEFINED_TABLE, name->location, "table \"%s\" does not exist", name->text);
	return ppl_qualify(rel, table->relname);
}

PplRel *
ppl_lower_source(PplRel *in, const PplSyntax *source)
{
	const PplSyntax *search = ppl_child(source, "search");
	const char *alias = ppl_child_text(source, "alias", NULL);
	List *arms = search ? list_make1(ppl_lower_subsearch(in, search, false)) : NIL;
	PplRel *rel;

	foreach_ptr(PplSyntax, name, ppl_children(source, "table"))
		arms = lappend(arms, ppl_lower_table(in, name));
	rel = list_length(arms) == 1 ? linitial(arms) : ppl_union(arms);
	return alias ? ppl_qualify(rel, alias) : rel;
}
