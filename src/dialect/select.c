/*
 * select.c
 *	  Printing a Query's clauses.  It has the shapes that src/emit gives it, and no others.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "common/string.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parsetree.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "dialect/printer.h"

#define INDENT 2
#define LINE_WIDTH 100

static char *print_query(PplPrinter *p);

static const char *
new_line(const PplPrinter *p, int deeper)
{
	return psprintf("\n%*s", p->indent + deeper * INDENT, "");
}

static bool
is_taken(List *names, const char *name)
{
	foreach_ptr(char, other, names)
		if (pg_strcasecmp(other, name) == 0)
			return true;
	return false;
}

/* Names for a subquery's columns, from String nodes, that every engine can write and tell apart. */
List *
ppl_column_names(const PplPrinter *p, List *wanted)
{
	List *names = NIL;

	foreach_node(String, name, wanted)
	{
		char *text = name->sval;
		bool is_fit = pg_is_ascii(text) && text[strlen(text) - 1] != ' ' && p->dialect->quote_name(text) != NULL;

		for (int n = list_length(names) + 1; !p->dialect->is_postgresql && (!is_fit || is_taken(names, text)); n++)
		{
			text = psprintf("column_%d", n);
			is_fit = true;
		}
		names = lappend(names, text);
	}
	return names;
}

/* "names" are for its columns, or NIL where nothing reads them by name. */
static PplPrinter
enter(PplPrinter *p, Query *query, List *names, int deeper)
{
	return (PplPrinter){p->dialect, p, query, names, p->indent + deeper * INDENT, .needs_hint = p->needs_hint};
}

char *
ppl_print_subquery(PplPrinter *p, Query *query, List *names, bool correlated)
{
	PplPrinter inner = enter(p, query, names, 1);

	inner.qualifies = correlated;
	return psprintf("(%s%s%s)", new_line(p, 1), print_query(&inner), new_line(p, 0));
}

bool
ppl_descends(const PplPrinter *p, SortGroupClause *key, List *targets)
{
	Oid type = exprType(get_sortgroupclause_expr(key, targets));

	if (!p->dialect->is_postgresql && !ppl_is_plain(type))
		ppl_refuse(p, psprintf("the order of values of type %s", format_type_be(type)));
	return key->sortop == lookup_type_cache(type, TYPECACHE_GT_OPR)->gt_opr;
}

/* A constant orders and divides nothing, and a number would be read as a column's position. */
static List *
without_constants(List *clauses, List *targets)
{
	List *kept = NIL;

	foreach_node(SortGroupClause, key, clauses)
		if (!ppl_is_literal(get_sortgroupclause_expr(key, targets)))
			kept = lappend(kept, key);
	return kept;
}

static const char *
print_list(const char *keyword, List *texts)
{
	return texts ? psprintf("%s%s", keyword, ppl_join_texts(texts, ", ")) : "";
}

/* The name under which the SELECT gives a computed key, if the dialect can sort by that. */
static const char *
output_name(const PplPrinter *p, const TargetEntry *target)
{
	const char *name;

	if (target->resno > list_length(p->names) || IsA(target->expr, Var) ||
		(p->dialect->code_point_order != NULL && type_is_collatable(exprType((Node *) target->expr))))
		return NULL;
	name = list_nth(p->names, target->resno - 1);
	return is_taken(list_delete_nth_cell(list_copy(p->names), target->resno - 1), name) ? NULL
																						: ppl_print_name(p, name);
}

/* Nulls are the greatest values in PostgreSQL, and the least in the others. */
const char *
ppl_print_order(PplPrinter *p, const char *keyword, List *clauses, List *targets)
{
	List *texts = NIL;

	foreach_node(SortGroupClause, key, without_constants(clauses, targets))
	{
		const TargetEntry *target = get_sortgroupclause_tle(key, targets);
		bool descending = ppl_descends(p, key, targets);
		bool is_default = (key->nulls_first == descending) == p->dialect->is_postgresql;
		const char *text = clauses == p->query->sortClause ? output_name(p, target) : NULL;
		const char *nulls = "";

		if (!is_default && p->dialect->has_nulls_clause)
			nulls = key->nulls_first ? " NULLS FIRST" : " NULLS LAST";
		else if (!is_default)
			texts = lappend(texts, psprintf("%s IS %sNULL",
											ppl_enclosed(ppl_print_expr(p, (Node *) target->expr), PPL_BINDS_ATOM),
											key->nulls_first ? "NOT " : ""));
		texts = lappend(texts, psprintf("%s%s%s", text ? text : ppl_print_key(p, (Node *) target->expr).text,
										descending ? " DESC" : "", nulls));
	}
	return print_list(keyword, texts);
}

const char *
ppl_print_keys(PplPrinter *p, const char *keyword, List *clauses)
{
	List *texts = NIL;

	foreach_node(SortGroupClause, key, without_constants(clauses, p->query->targetList))
		texts = lappend(texts,
						unconstify(char *, ppl_print_key(p, get_sortgroupclause_expr(key, p->query->targetList)).text));
	return print_list(keyword, texts);
}

/* Other engines have no search_path, so a table on ours is taken to be in their current schema. */
static const char *
print_table(const PplPrinter *p, Oid table)
{
	const char *name = ppl_print_name(p, get_rel_name(table));

	if (!p->dialect->is_postgresql && RelationIsVisible(table))
		return name;
	return psprintf("%s.%s", ppl_print_name(p, get_namespace_name_or_temp(get_rel_namespace(table))), name);
}

static const char *
print_column_list(const PplPrinter *p, List *wanted)
{
	List *texts = NIL;

	foreach_ptr(char, name, ppl_column_names(p, wanted))
		texts = lappend(texts, unconstify(char *, ppl_print_name(p, name)));
	return texts ? psprintf(" (%s)", ppl_join_texts(texts, ", ")) : "";
}

static const char *
print_values(PplPrinter *p, const RangeTblEntry *from)
{
	List *rows = NIL;

	foreach_ptr(List, row, from->values_lists)
	{
		List *cells = NIL;

		foreach_ptr(Node, cell, row)
			cells = lappend(cells, unconstify(char *, ppl_print_expr(p, cell).text));
		rows = lappend(rows, psprintf("%s(%s)", p->dialect->values_row, ppl_join_texts(cells, ", ")));
	}
	return psprintf("(VALUES %s)", ppl_join_texts(rows, psprintf(",%s", new_line(p, 1))));
}

static const char *
print_range(PplPrinter *p, const RangeTblEntry *from)
{
	const char *alias = ppl_print_name(p, from->eref->aliasname);
	const char *text;

	switch (from->rtekind)
	{
		case RTE_RELATION:
			text =
				psprintf("%s%s", from->inh || !p->dialect->is_postgresql ? "" : "ONLY ", print_table(p, from->relid));
			return from->alias ? psprintf("%s AS %s", text, alias) : text;
		case RTE_CTE:
			text = ppl_print_name(p, from->ctename);
			return from->alias ? psprintf("%s AS %s", text, alias) : text;
		case RTE_SUBQUERY:
			return psprintf("%s%s AS %s", from->lateral ? "LATERAL " : "",
							ppl_print_subquery(p, from->subquery, ppl_column_names(p, from->eref->colnames),
											   from->lateral || p->outer_qualifies),
							alias);
		case RTE_VALUES:
			return psprintf("%s AS %s%s", print_values(p, from), alias, print_column_list(p, from->eref->colnames));
		case RTE_FUNCTION:
			if (p->dialect->is_postgresql && list_length(from->functions) == 1)
				return psprintf(
					"%s%s AS %s%s", ppl_print_expr(p, linitial_node(RangeTblFunction, from->functions)->funcexpr).text,
					from->funcordinality ? " WITH ORDINALITY" : "", alias, print_column_list(p, from->eref->colnames));
			ppl_refuse(p, "a function in FROM");
		default:
			ppl_refuse(p, "this source");
	}
}

static const char *
print_from_item(PplPrinter *p, Node *item)
{
	static const char *const keywords[] = {
		[JOIN_INNER] = "JOIN", [JOIN_LEFT] = "LEFT JOIN", [JOIN_FULL] = "FULL JOIN", [JOIN_RIGHT] = "RIGHT JOIN"};
	const JoinExpr *join = (JoinExpr *) item;
	const char *right;

	check_stack_depth();
	if (IsA(item, RangeTblRef))
		return print_range(p, rt_fetch(((RangeTblRef *) item)->rtindex, p->query->rtable));
	if (join->jointype == JOIN_FULL && !p->dialect->has_full_join)
		ppl_refuse(p, "a full join");
	right = print_from_item(p, join->rarg);
	return psprintf("%s%s%s %s ON %s", print_from_item(p, join->larg), new_line(p, 0), keywords[join->jointype],
					IsA(join->rarg, JoinExpr) ? psprintf("(%s)", right) : right, ppl_print_expr(p, join->quals).text);
}

/* On one line if they fit, or else one to a line. */
static const char *
lay_out(const PplPrinter *p, List *texts, const char *separator, const char *continuation)
{
	const char *flat = ppl_join_texts(texts, psprintf("%s %s", separator, continuation));

	if (list_length(texts) == 1 || (p->indent + strlen(flat) <= LINE_WIDTH && strchr(flat, '\n') == NULL))
		return psprintf(" %s", flat);
	return psprintf("%s%s", *continuation ? " " : new_line(p, 1),
					ppl_join_texts(texts, psprintf("%s%s%s", separator, new_line(p, 1), continuation)));
}

static const char *
print_condition(PplPrinter *p, const char *keyword, Node *condition, const char *also)
{
	List *texts = also ? list_make1(unconstify(char *, also)) : NIL;
	List *terms = make_ands_implicit((Expr *) condition);

	foreach_ptr(Node, term, terms)
		texts = lappend(
			texts, unconstify(char *, ppl_enclosed(ppl_print_expr(p, term),
												   list_length(terms) > 1 || also ? PPL_BINDS_AND : PPL_BINDS_OR)));
	return texts ? psprintf("%s%s%s", new_line(p, 0), keyword, lay_out(p, texts, "", "AND ")) : "";
}

static const char *
print_target(PplPrinter *p, const TargetEntry *target)
{
	const char *name = target->resno <= list_length(p->names) ? list_nth(p->names, target->resno - 1) : NULL;
	Node *value = (Node *) target->expr;
	PplPrinter whole = *p;
	const char *text;

	if (exprType(value) == INTERVALOID && !p->dialect->is_postgresql)
		ppl_refuse(p, "a field that holds an interval");
	/* A key that is written just as in GROUP BY needs no help. */
	if (list_member(p->group_keys, value))
	{
		whole.group_keys = NIL;
		text = ppl_print_key(&whole, value).text;
	}
	else
		text = ppl_print_expr(p, value).text;
	if (name == NULL)
		return text;
	name = ppl_print_name(p, name);
	return strcmp(text, name) == 0 || (IsA(value, Var) && strlen(text) > strlen(name) &&
									   strcmp(text + strlen(text) - strlen(name) - 1, psprintf(".%s", name)) == 0)
			   ? text
			   : psprintf("%s AS %s", text, name);
}

/* Sets in the select list advance in step; here, as one call over their arrays, which comes last. */
static const char *
print_sets(PplPrinter *p, List *sets)
{
	List *arrays = NIL;
	List *names = NIL;

	foreach_node(TargetEntry, target, sets)
	{
		const FuncExpr *call = (FuncExpr *) target->expr;

		if (p->dialect->zip_sets == NULL || p->outer == NULL || target->resno > list_length(p->names) ||
			!IsA(call, FuncExpr) || !call->funcretset)
			ppl_refuse(p, "making rows from an array or a series");
		arrays = lappend(arrays, unconstify(char *, ppl_print_expr(p, (Node *) target->expr).text));
		names = lappend(names, unconstify(char *, ppl_print_name(p, list_nth(p->names, target->resno - 1))));
	}
	return psprintf("%s(%s)) AS (%s)", p->dialect->zip_sets, ppl_join_texts(arrays, ", "), ppl_join_texts(names, ", "));
}

static const char *
print_targets(PplPrinter *p, bool needs_aggregate)
{
	List *texts = NIL;
	List *sets = NIL;

	foreach_node(TargetEntry, target, p->query->targetList)
	{
		if (p->query->hasTargetSRFs && !p->dialect->is_postgresql && expression_returns_set((Node *) target->expr))
			sets = lappend(sets, target);
		else if (!target->resjunk)
			texts = lappend(texts, unconstify(char *, print_target(p, target)));
	}
	if (sets != NIL)
		texts = lappend(texts, unconstify(char *, print_sets(p, sets)));
	if (p->outer == NULL && !p->dialect->is_postgresql && (texts == NIL || needs_aggregate))
		ppl_refuse(p, needs_aggregate ? "an aggregation none of whose results is used" : "a result with no fields");
	if (needs_aggregate || (texts == NIL && p->outer != NULL))
		texts = lappend(texts, needs_aggregate ? "count(*) AS unused_count" : "1 AS unused");
	return texts ? lay_out(p, texts, ",", "") : "";
}

/* OFFSET 0 only keeps the subquery from being flattened, which matters to others just if it is volatile. */
static const char *
print_limit(const PplPrinter *p)
{
	const Const *count = (Const *) p->query->limitCount;
	const Const *skip = (Const *) p->query->limitOffset;
	int64 offset = skip ? DatumGetInt64(skip->constvalue) : 0;
	const char *limit = count ? ppl_constant_text(count) : NULL;
	const char *text = "";

	if (!p->dialect->is_postgresql && offset + (count ? (double) DatumGetInt64(count->constvalue) : 0) > PG_INT32_MAX)
		ppl_refuse(p, "a limit this large");
	if (limit == NULL && (offset > 0 || (p->outer && contain_volatile_functions((Node *) p->query->targetList))))
		limit = p->dialect->no_limit;
	if (limit != NULL)
		text = psprintf("%sLIMIT %s", new_line(p, 0), limit);
	if (offset > 0 || (skip != NULL && p->dialect->is_postgresql))
		text = psprintf("%s%sOFFSET %lld", text, new_line(p, 0), (long long) offset);
	return text;
}

/* The keys that the dialect would take for ungrouped columns: it groups by a string under a collation. */
static List *
unrecognised_keys(const PplPrinter *p, List *keys)
{
	List *values = NIL;

	foreach_ptr(Node, value, get_sortgrouplist_exprs(keys, p->query->targetList))
		if (!p->dialect->finds_group_keys && (!IsA(value, Var) || type_is_collatable(exprType(value))))
			values = lappend(values, value);
	return values;
}

static char *
print_select(PplPrinter *p)
{
	Query *query = p->query;
	List *keys = without_constants(query->groupClause, query->targetList);
	bool is_one_group = keys == NIL && (query->groupClause != NIL || query->havingQual != NULL);
	bool needs_aggregate =
		is_one_group && query->groupClause == NIL && !contain_aggs_of_level((Node *) query->targetList, 0);
	List *items = NIL;
	const char *from = "";
	const char *where;
	const char *group;
	const char *having;
	const char *text;

	foreach_ptr(Node, item, query->jointree->fromlist)
	{
		p->qualifies |= IsA(item, JoinExpr) || list_length(query->jointree->fromlist) > 1;
		items = lappend(items, unconstify(char *, print_from_item(p, item)));
	}
	if (items != NIL)
		from = psprintf("%sFROM %s", new_line(p, 0), ppl_join_texts(items, ", "));
	where = print_condition(p, "WHERE", query->jointree->quals, NULL);
	group = ppl_print_keys(p, psprintf("%sGROUP BY ", new_line(p, 0)), keys);

	p->group_keys = unrecognised_keys(p, keys);
	/* Constant keys make one group, or none if there are no rows. */
	having =
		print_condition(p, "HAVING", query->havingQual, is_one_group && query->groupClause ? "count(*) > 0" : NULL);
	if (needs_aggregate && p->dialect->is_postgresql)
	{
		having = *having ? having : psprintf("%sHAVING TRUE", new_line(p, 0));
		needs_aggregate = false;
	}
	text = psprintf("%s%s%s%s%s%s%s", print_targets(p, needs_aggregate), from, where, group, having,
					ppl_print_order(p, psprintf("%sORDER BY ", new_line(p, 0)), query->sortClause, query->targetList),
					print_limit(p));
	if (p->outer == NULL && *p->needs_hint && p->dialect->unlimited_concat != NULL)
		return psprintf("SELECT %s%s", p->dialect->unlimited_concat, text);
	return psprintf("SELECT%s", text);
}

static const char *
print_union(PplPrinter *p, Node *operand)
{
	const SetOperationStmt *both = (SetOperationStmt *) operand;
	Query *arm;
	PplPrinter inner;

	check_stack_depth();
	if (IsA(operand, SetOperationStmt))
		return psprintf("%s%sUNION ALL%s%s", print_union(p, both->larg), new_line(p, 0), new_line(p, 0),
						print_union(p, both->rarg));
	arm = rt_fetch(((RangeTblRef *) operand)->rtindex, p->query->rtable)->subquery;
	if (arm->limitCount != NULL || arm->limitOffset != NULL || arm->sortClause != NIL || arm->cteList != NIL ||
		contain_volatile_functions((Node *) arm->targetList))
		return ppl_print_subquery(p, arm, p->names, p->qualifies);
	inner = enter(p, arm, p->names, 0);
	inner.qualifies = p->qualifies;
	return print_query(&inner);
}

/* Only PostgreSQL can be told to compute a WITH item once for all its readers. */
static const char *
print_with(PplPrinter *p)
{
	List *items = NIL;

	foreach_node(CommonTableExpr, item, p->query->cteList)
	{
		if (!p->dialect->is_postgresql && (item->cterecursive || contain_volatile_functions(item->ctequery)))
			ppl_refuse(p, item->cterecursive ? "recursion without a limit on its depth"
											 : "random rows that are read twice");
		items = lappend(items, psprintf("%s AS %s", ppl_print_name(p, item->ctename),
										ppl_print_subquery(p, (Query *) item->ctequery,
														   ppl_column_names(p, item->ctecolnames), p->qualifies)));
	}
	if (items == NIL)
		return "";
	return psprintf("WITH %s%s%s", p->query->hasRecursive ? "RECURSIVE " : "", ppl_join_texts(items, ", "),
					new_line(p, 0));
}

static char *
print_query(PplPrinter *p)
{
	const char *with = print_with(p);

	check_stack_depth();
	if (p->query->distinctClause != NIL)
		ppl_refuse(p, "DISTINCT");
	p->outer_qualifies = p->qualifies;
	return psprintf("%s%s", with, p->query->setOperations ? print_union(p, p->query->setOperations) : print_select(p));
}

/* Changes the query. */
char *
ppl_print(Query *query, const PplDialect *dialect)
{
	static const char *const settings[][2] = {{"DateStyle", "ISO"},    {"IntervalStyle", "postgres"},
											  {"TimeZone", "UTC"},     {"extra_float_digits", "1"},
											  {"bytea_output", "hex"}, {"quote_all_identifiers", "off"}};
	int level = NewGUCNestLevel();
	PplPrinter printer = {dialect, .needs_hint = &(bool){false}};
	char *text;

	for (int i = 0; i < lengthof(settings); i++)
		set_config_option(settings[i][0], settings[i][1], PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
	printer.query = ppl_simplify(query);
	foreach_node(TargetEntry, target, query->targetList)
		if (!target->resjunk)
			printer.names = lappend(printer.names, target->resname);
	text = print_query(&printer);
	AtEOXact_GUC(true, level);
	return text;
}
