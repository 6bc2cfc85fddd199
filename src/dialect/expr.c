/*
 * expr.c
 *	  Printing expressions.  Nearly every node is a call, for spelling.c to look up.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "funcapi.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "parser/parsetree.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"
#include "utils/syscache.h"

#include "dialect/printer.h"

void
ppl_refuse(const PplPrinter *p, const char *construct)
{
	ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("dialect \"%s\" cannot express %s", p->dialect->name, construct));
}

const char *
ppl_print_name(const PplPrinter *p, const char *name)
{
	const char *quoted = p->dialect->quote_name(name);

	if (quoted == NULL)
		ppl_refuse(p, psprintf("the name \"%s\"", name));
	return quoted;
}

/* In parentheses if it binds more loosely than is safe. */
const char *
ppl_enclosed(PplSql sql, PplBinds loosest)
{
	return sql.binds > loosest ? psprintf("(%s)", sql.text) : sql.text;
}

char *
ppl_join_texts(List *texts, const char *separator)
{
	StringInfoData joined;
	const char *before = "";

	initStringInfo(&joined);
	foreach_ptr(char, text, texts)
	{
		appendStringInfo(&joined, "%s%s", before, text);
		before = separator;
	}
	return joined.data;
}

static PplSql
spell(PplPrinter *p, const Node *node, const char *name, List *args, const char *native)
{
	return ppl_spell(p, &(PplUse){name, args, exprType(node), native});
}

/* Could a bare name mean one of the SELECT's own columns, which is something else? */
static bool
is_shadowed(const PplPrinter *p, const Var *column, const char *name)
{
	for (int i = 0; i < list_length(p->names); i++)
		if (pg_strcasecmp(list_nth(p->names, i), name) == 0 &&
			!equal(list_nth_node(TargetEntry, p->query->targetList, i)->expr, column))
			return true;
	return false;
}

/* Other engines take names in any case to be the same, and have no collation that ignores differences. */
static void
check_table_column(const PplPrinter *p, const RangeTblEntry *table, const Var *column, const char *name)
{
	foreach_node(String, other, table->eref->colnames)
		if (pg_strcasecmp(other->sval, name) == 0 && strcmp(other->sval, name) != 0)
			ppl_refuse(p, psprintf("columns \"%s\" and \"%s\" in one table", name, other->sval));
	if (OidIsValid(column->varcollid) && !get_collation_isdeterministic(column->varcollid))
		ppl_refuse(p, psprintf("the collation of column \"%s\"", name));
}

static PplSql
print_column(PplPrinter *p, const Var *column)
{
	const PplPrinter *level = p;
	const RangeTblEntry *from;
	const char *name;

	for (Index up = column->varlevelsup; up > 0; up--)
		level = level->outer;
	from = rt_fetch(column->varno, level->query->rtable);
	if (column->varattno <= 0 && !p->dialect->is_postgresql)
		ppl_refuse(p, "a row's physical address");
	if (column->varattno == 0)
		return (PplSql){ppl_print_name(p, from->eref->aliasname)};
	if (from->rtekind == RTE_RELATION)
		name = get_attname(from->relid, column->varattno, false);
	else
		name = list_nth(ppl_column_names(p, from->eref->colnames), column->varattno - 1);
	if (from->rtekind == RTE_RELATION && !p->dialect->is_postgresql)
		check_table_column(p, from, column, name);
	if (level == p && !p->qualifies && !is_shadowed(p, column, name))
		return (PplSql){ppl_print_name(p, name)};
	return (PplSql){psprintf("%s.%s", ppl_print_name(p, from->eref->aliasname), ppl_print_name(p, name))};
}

/* In PostgreSQL a bare string has no type, which a polymorphic function would need. */
List *
ppl_typed_strings(const PplPrinter *p, Oid function, List *args)
{
	List *typed = NIL;
	Oid *declared;
	int count;

	if (!p->dialect->is_postgresql)
		return args;
	get_func_signature(function, &declared, &count);
	foreach_ptr(Node, arg, args)
	{
		if (ppl_is_literal(arg) && exprType(arg) == TEXTOID && declared[Min(list_length(typed), count - 1)] != TEXTOID)
			arg = (Node *) makeRelabelType((Expr *) arg, TEXTOID, -1, InvalidOid, COERCE_EXPLICIT_CAST);
		typed = lappend(typed, arg);
	}
	return typed;
}

bool
ppl_is_literal(const Node *node)
{
	return IsA(node, CollateExpr) ? ppl_is_literal((Node *) ((const CollateExpr *) node)->arg) : IsA(node, Const);
}

static PplSql
print_function(PplPrinter *p, const FuncExpr *call)
{
	Oid schema = get_func_namespace(call->funcid);
	const char *name = ppl_function_name(call->funcid);
	List *args = ppl_typed_strings(p, call->funcid, call->args);

	if (call->funcformat == COERCE_EXPLICIT_CAST || call->funcformat == COERCE_IMPLICIT_CAST)
		return spell(p, (const Node *) call, ppl_type_catalog_name(call->funcresulttype), list_copy_head(args, 1),
					 "$1::$t");
	if (schema != PG_CATALOG_NAMESPACE && strncmp(name, "ppl.", strlen("ppl.")) != 0)
		ppl_refuse(p, psprintf("function %s", name));
	return spell(p, (const Node *) call, name, args, psprintf("%s(%s$0)", name, call->funcvariadic ? "VARIADIC " : ""));
}

/* The symbol, or for an operator outside pg_catalog, OPERATOR(schema.symbol). */
static const char *
operator_name(Oid oid)
{
	HeapTuple row = SearchSysCache1(OPEROID, ObjectIdGetDatum(oid));
	Oid schema = ((Form_pg_operator) GETSTRUCT(row))->oprnamespace;

	ReleaseSysCache(row);
	if (schema == PG_CATALOG_NAMESPACE)
		return get_opname(oid);
	return psprintf("OPERATOR(%s.%s)", quote_identifier(get_namespace_name(schema)), get_opname(oid));
}

static PplSql
print_operator(PplPrinter *p, const OpExpr *call)
{
	return spell(p, (const Node *) call, operator_name(call->opno), call->args,
				 psprintf(list_length(call->args) == 1 ? "%s $1" : "$1 %s $2", operator_name(call->opno)));
}

static List *
array_members(Node *array)
{
	List *members = NIL;
	ArrayIterator iterator;
	Const *member;

	if (IsA(array, ArrayExpr))
		return ((ArrayExpr *) array)->elements;
	if (!IsA(array, Const) || ((Const *) array)->constisnull)
		return NIL;
	iterator = array_create_iterator(DatumGetArrayTypeP(((Const *) array)->constvalue), 0, NULL);
	member = makeNullConst(get_element_type(exprType(array)), -1, exprCollation(array));
	while (array_iterate(iterator, &member->constvalue, &member->constisnull))
		members = lappend(members, copyObject(member));
	return members;
}

static PplSql
print_quantified(PplPrinter *p, const ScalarArrayOpExpr *call)
{
	const char *symbol = operator_name(call->opno);
	const char *quantifier = call->useOr ? "ANY" : "ALL";
	List *members = call->useOr && strcmp(symbol, "=") == 0 ? array_members(lsecond(call->args)) : NIL;
	/* On its own in the parentheses, a subquery would mean its rows rather than the array that it gives. */
	bool is_subquery = IsA(lsecond(call->args), SubLink);

	if (members != NIL && (ppl_is_plain(exprType(linitial(call->args))) || exprType(linitial(call->args)) == INETOID))
		return spell(p, (const Node *) call, "in", lcons(linitial(call->args), list_copy(members)), "$1 IN ($0)");
	return spell(p, (const Node *) call, psprintf("%s %s", symbol, quantifier), call->args,
				 psprintf(is_subquery ? "$1 %s %s (COALESCE($2))" : "$1 %s %s ($2)", symbol, quantifier));
}

static PplSql
print_logic(PplPrinter *p, const BoolExpr *logic)
{
	PplBinds binds = logic->boolop == AND_EXPR ? PPL_BINDS_AND : PPL_BINDS_OR;
	List *texts = NIL;

	if (logic->boolop == NOT_EXPR)
		return (PplSql){psprintf("NOT %s", ppl_enclosed(ppl_print_expr(p, linitial(logic->args)), PPL_BINDS_ATOM)),
						PPL_BINDS_OPERATOR};
	foreach_ptr(Node, arg, logic->args)
		texts = lappend(texts, unconstify(char *, ppl_enclosed(ppl_print_expr(p, arg), binds)));
	return (PplSql){ppl_join_texts(texts, binds == PPL_BINDS_AND ? " AND " : " OR "), binds};
}

static PplSql
print_suffixed(PplPrinter *p, Expr *value, const char *suffix)
{
	return (PplSql){psprintf("%s %s", ppl_enclosed(ppl_print_expr(p, (Node *) value), PPL_BINDS_ATOM), suffix),
					PPL_BINDS_OPERATOR};
}

/* "IS NULL" would look at the members of a composite value. */
static PplSql
print_null_test(PplPrinter *p, const NullTest *test)
{
	bool is_null = test->nulltesttype == IS_NULL;

	if (p->dialect->is_postgresql && !test->argisrow && type_is_rowtype(exprType((Node *) test->arg)))
		return print_suffixed(p, test->arg, is_null ? "IS NOT DISTINCT FROM NULL" : "IS DISTINCT FROM NULL");
	return print_suffixed(p, test->arg, is_null ? "IS NULL" : "IS NOT NULL");
}

static PplSql
print_case(PplPrinter *p, const CaseExpr *choice)
{
	const Const *otherwise = (Const *) choice->defresult;
	StringInfoData text;

	initStringInfo(&text);
	foreach_node(CaseWhen, branch, choice->args)
	{
		appendStringInfo(&text, " WHEN %s", ppl_print_expr(p, (Node *) branch->expr).text);
		appendStringInfo(&text, " THEN %s", ppl_print_expr(p, (Node *) branch->result).text);
	}
	if (otherwise != NULL && !(IsA(otherwise, Const) && otherwise->constisnull))
		appendStringInfo(&text, " ELSE %s", ppl_print_expr(p, (Node *) choice->defresult).text);
	return (PplSql){psprintf("CASE%s END", text.data)};
}

/* The left side of "IN (SELECT ...)", from the comparisons that it was analysed into. */
static const char *
print_compared(PplPrinter *p, Node *test)
{
	List *texts = NIL;

	foreach_ptr(OpExpr, comparison, is_andclause(test) ? ((BoolExpr *) test)->args : list_make1(test))
	{
		if (!IsA(comparison, OpExpr) || strcmp(operator_name(comparison->opno), "=") != 0)
			ppl_refuse(p, "this comparison with a subquery");
		texts = lappend(texts,
						unconstify(char *, ppl_enclosed(ppl_print_key(p, linitial(comparison->args)), PPL_BINDS_ATOM)));
	}
	return list_length(texts) == 1 ? linitial(texts) : psprintf("(%s)", ppl_join_texts(texts, ", "));
}

static PplSql
print_sublink(PplPrinter *p, const SubLink *link)
{
	Query *query = (Query *) link->subselect;
	const char *select = ppl_print_subquery(p, query, NIL, true);

	if (link->subLinkType == EXPR_SUBLINK)
		return (PplSql){select};
	if (link->subLinkType == EXISTS_SUBLINK)
		return (PplSql){psprintf("EXISTS %s", select), PPL_BINDS_OPERATOR};
	if (link->subLinkType == ARRAY_SUBLINK && p->dialect->is_postgresql)
		return (PplSql){psprintf("ARRAY%s", select), PPL_BINDS_OPERATOR};
	if (link->subLinkType != ANY_SUBLINK)
		ppl_refuse(p, "an array made by a subquery");
	/* MySQL takes no LIMIT directly under IN. */
	if (p->dialect->no_limit != NULL && (query->limitCount != NULL || query->limitOffset != NULL))
		select = psprintf("(SELECT * FROM %s AS limited)", select);
	return (PplSql){psprintf("%s IN %s", print_compared(p, link->testexpr), select), PPL_BINDS_OPERATOR};
}

static PplSql
print_field(PplPrinter *p, const FieldSelect *field)
{
	TupleDesc fields = get_expr_result_tupdesc((Node *) field->arg, false);
	const char *name = NameStr(TupleDescAttr(fields, field->fieldnum - 1)->attname);

	if (!p->dialect->has_structs)
		ppl_refuse(p, "a field of a composite value");
	return (PplSql){psprintf("(%s).%s", ppl_print_expr(p, (Node *) field->arg).text, ppl_print_name(p, name))};
}

static PplSql
print_subscript(PplPrinter *p, const SubscriptingRef *ref)
{
	if (ref->reflowerindexpr != NIL || list_length(ref->refupperindexpr) != 1)
		ppl_refuse(p, "a slice of an array");
	return spell(p, (const Node *) ref, "subscript", list_make2(ref->refexpr, linitial(ref->refupperindexpr)),
				 "($1)[$2]");
}

static PplSql
print_cast(PplPrinter *p, const Node *cast, Expr *value)
{
	return spell(p, cast, ppl_type_catalog_name(exprType(cast)), list_make1(value), "$1::$t");
}

/* The other engines compare by code point, or are told to where it matters. */
static PplSql
print_collated(PplPrinter *p, const CollateExpr *collated)
{
	if (!p->dialect->is_postgresql)
		return ppl_print_expr(p, (Node *) collated->arg);
	return print_suffixed(p, collated->arg, psprintf("COLLATE %s", generate_collation_name(collated->collOid)));
}

static PplSql
print_parameter(PplPrinter *p, const Param *parameter)
{
	if (!p->dialect->is_postgresql)
		ppl_refuse(p, psprintf("the parameter $%d", parameter->paramid));
	return (PplSql){psprintf("$%d::%s", parameter->paramid, ppl_print_type(p, parameter->paramtype, -1))};
}

static PplSql
print_node(PplPrinter *p, Node *node)
{
	static const char *const truth_tests[] = {
		[IS_TRUE] = "IS TRUE",           [IS_NOT_TRUE] = "IS NOT TRUE", [IS_FALSE] = "IS FALSE",
		[IS_NOT_FALSE] = "IS NOT FALSE", [IS_UNKNOWN] = "IS NULL",      [IS_NOT_UNKNOWN] = "IS NOT NULL"};

	switch (nodeTag(node))
	{
		case T_Var:
			return print_column(p, (Var *) node);
		case T_Const:
			return ppl_print_constant(p, (Const *) node);
		case T_Param:
			return print_parameter(p, (Param *) node);
		case T_FuncExpr:
			return print_function(p, (FuncExpr *) node);
		case T_OpExpr:
			return print_operator(p, (OpExpr *) node);
		case T_ScalarArrayOpExpr:
			return print_quantified(p, (ScalarArrayOpExpr *) node);
		case T_Aggref:
			return ppl_print_aggregate(p, (Aggref *) node);
		case T_WindowFunc:
			return ppl_print_window_call(p, (WindowFunc *) node);
		case T_BoolExpr:
			return print_logic(p, (BoolExpr *) node);
		case T_NullTest:
			return print_null_test(p, (NullTest *) node);
		case T_BooleanTest:
			return print_suffixed(p, ((BooleanTest *) node)->arg, truth_tests[((BooleanTest *) node)->booltesttype]);
		case T_CaseExpr:
			return print_case(p, (CaseExpr *) node);
		case T_SubLink:
			return print_sublink(p, (SubLink *) node);
		case T_FieldSelect:
			return print_field(p, (FieldSelect *) node);
		case T_SubscriptingRef:
			return print_subscript(p, (SubscriptingRef *) node);
		case T_CollateExpr:
			return print_collated(p, (CollateExpr *) node);
		case T_RelabelType:
			if (((RelabelType *) node)->relabelformat == COERCE_IMPLICIT_CAST)
				return ppl_print_expr(p, (Node *) ((RelabelType *) node)->arg);
			return print_cast(p, node, ((RelabelType *) node)->arg);
		case T_CoerceViaIO:
			return print_cast(p, node, ((CoerceViaIO *) node)->arg);
		case T_ArrayCoerceExpr:
			return print_cast(p, node, ((ArrayCoerceExpr *) node)->arg);
		case T_CoalesceExpr:
			return spell(p, node, "coalesce", ((CoalesceExpr *) node)->args, "coalesce($0)");
		case T_MinMaxExpr:
			return spell(p, node, ((MinMaxExpr *) node)->op == IS_GREATEST ? "greatest" : "least",
						 ((MinMaxExpr *) node)->args, "$f($0)");
		case T_NullIfExpr:
			return spell(p, node, "nullif", ((NullIfExpr *) node)->args, "nullif($0)");
		case T_DistinctExpr:
			return spell(p, node, "distinct", ((DistinctExpr *) node)->args, "$1 IS DISTINCT FROM $2");
		case T_ArrayExpr:
			return spell(p, node, "array", ((ArrayExpr *) node)->elements, "ARRAY[$0]::$t");
		case T_RowExpr:
			return spell(p, node, "row", ((RowExpr *) node)->args,
						 exprType(node) == RECORDOID ? "ROW($0)" : "ROW($0)::$t");
		default:
			ppl_refuse(p, psprintf("this expression of type %s", format_type_be(exprType(node))));
	}
}

PplSql
ppl_print_expr(PplPrinter *p, Node *node)
{
	PplPrinter inside;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (!list_member(p->group_keys, node))
		return print_node(p, node);
	/* Every row of the group has the same value, so any aggregate gives it. */
	inside = *p;
	inside.group_keys = NIL;
	return (PplSql){psprintf("min(%s)", print_node(&inside, node).text)};
}

/* A value that is compared, sorted or grouped. */
PplSql
ppl_print_key(PplPrinter *p, Node *node)
{
	PplSql sql = ppl_print_expr(p, node);
	Oid type = exprType(node);

	if (!p->dialect->is_postgresql && !ppl_is_plain(type) && type != INETOID)
		ppl_refuse(p, psprintf("a comparison of values of type %s", format_type_be(type)));
	if (p->dialect->code_point_order != NULL && type_is_collatable(type))
		sql = (PplSql){psprintf("%s COLLATE %s", ppl_enclosed(sql, PPL_BINDS_ATOM), p->dialect->code_point_order)};
	return sql;
}
