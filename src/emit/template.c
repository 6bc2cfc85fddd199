/*
 * template.c
 *	  Filling in SQL templates; plan/expr.h gives their form.
 *
 * Templates are a fixed set of our own strings, so each is parsed once in a
 * backend and kept.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "miscadmin.h"
#include "parser/parser.h"
#include "utils/memutils.h"

#include "emit/emitter.h"

typedef struct Parsed
{
	const char *text;
	Node *tree;
	char status;
} Parsed;

#define SH_PREFIX templates
#define SH_ELEMENT_TYPE Parsed
#define SH_KEY_TYPE const char *
#define SH_KEY text
#define SH_HASH_KEY(table, key) hash_bytes((const unsigned char *) (key), strlen(key))
#define SH_EQUAL(table, a, b) (strcmp(a, b) == 0)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

typedef struct Filling
{
	List *args;
	int highest;
	int location;
	bool *placed; /* for each argument, so that a second use gets a copy */
	PplFinishAggregate finish;
	void *context;
} Filling;

/*
 * The raw nodes that a template may hold.  PostgreSQL has no mutator for them,
 * so this gives the offsets of each one's location, of a name that needs a
 * schema, and of its children.  0 is the offset of the tag, so it means none.
 */
#define MAX_CHILDREN 10
#define AT(type, field) offsetof(type, field)

static const struct Shape
{
	NodeTag tag;
	size_t location;
	size_t name;
	size_t children[MAX_CHILDREN];
} shapes[] = {
	{T_A_Expr, AT(A_Expr, location), AT(A_Expr, name), {AT(A_Expr, lexpr), AT(A_Expr, rexpr)}},
	{T_FuncCall,
	 AT(FuncCall, location),
	 AT(FuncCall, funcname),
	 {AT(FuncCall, args), AT(FuncCall, agg_order), AT(FuncCall, agg_filter)}},
	{T_A_Const, AT(A_Const, location)},
	{T_TypeCast, AT(TypeCast, location), 0, {AT(TypeCast, arg), AT(TypeCast, typeName)}},
	{T_TypeName, AT(TypeName, location), AT(TypeName, names)},
	{T_BoolExpr, AT(BoolExpr, location), 0, {AT(BoolExpr, args)}},
	{T_NullTest, AT(NullTest, location), 0, {AT(NullTest, arg)}},
	{T_BooleanTest, AT(BooleanTest, location), 0, {AT(BooleanTest, arg)}},
	{T_CaseExpr, AT(CaseExpr, location), 0, {AT(CaseExpr, args), AT(CaseExpr, defresult)}},
	{T_CaseWhen, AT(CaseWhen, location), 0, {AT(CaseWhen, expr), AT(CaseWhen, result)}},
	{T_CoalesceExpr, AT(CoalesceExpr, location), 0, {AT(CoalesceExpr, args)}},
	{T_MinMaxExpr, AT(MinMaxExpr, location), 0, {AT(MinMaxExpr, args)}},
	{T_CollateClause, AT(CollateClause, location), AT(CollateClause, collname), {AT(CollateClause, arg)}},
	{T_A_ArrayExpr, AT(A_ArrayExpr, location), 0, {AT(A_ArrayExpr, elements)}},
	{T_RowExpr, AT(RowExpr, location), 0, {AT(RowExpr, args)}},
	{T_A_Indirection, 0, 0, {AT(A_Indirection, arg), AT(A_Indirection, indirection)}},
	{T_A_Indices, 0, 0, {AT(A_Indices, lidx), AT(A_Indices, uidx)}},
	{T_SortBy, AT(SortBy, location), 0, {AT(SortBy, node)}},
	{T_SubLink, AT(SubLink, location), AT(SubLink, operName), {AT(SubLink, testexpr), AT(SubLink, subselect)}},
	{T_SelectStmt,
	 0,
	 0,
	 {AT(SelectStmt, targetList), AT(SelectStmt, fromClause), AT(SelectStmt, whereClause), AT(SelectStmt, groupClause),
	  AT(SelectStmt, havingClause), AT(SelectStmt, sortClause), AT(SelectStmt, limitCount), AT(SelectStmt, limitOffset),
	  AT(SelectStmt, larg), AT(SelectStmt, rarg)}},
	{T_ResTarget, AT(ResTarget, location), 0, {AT(ResTarget, val)}},
	{T_RangeFunction, 0, 0, {AT(RangeFunction, functions)}},
	{T_RangeSubselect, 0, 0, {AT(RangeSubselect, subquery)}},
	{T_ColumnRef, AT(ColumnRef, location)},
	{T_String},
};

#define FIELD(type, node, offset) (*(type *) ((char *) (node) + (offset)))

static Node *fill(Node *node, Filling *filling);

static Node *
parsed_template(const char *text)
{
	static templates_hash *cache;
	Parsed *entry;

	if (cache == NULL)
		cache = templates_create(CacheMemoryContext, 256, NULL);
	entry = templates_lookup(cache, text);
	if (entry == NULL)
	{
		RawStmt *raw = linitial(raw_parser(psprintf("SELECT %s", text), RAW_PARSE_DEFAULT));
		MemoryContext caller = MemoryContextSwitchTo(CacheMemoryContext);
		Node *tree = copyObject(linitial_node(ResTarget, castNode(SelectStmt, raw->stmt)->targetList)->val);
		bool found;

		entry = templates_insert(cache, pstrdup(text), &found);
		entry->tree = tree;
		MemoryContextSwitchTo(caller);
	}
	return entry->tree;
}

static Node *
place_argument(Filling *filling, int index)
{
	Node *arg = list_nth(filling->args, index);

	if (filling->placed[index])
		return copyObject(arg);
	filling->placed[index] = true;
	return arg;
}

static List *
fill_list(List *list, Filling *filling)
{
	List *filled = NIL;

	foreach_ptr(Node, item, list)
	{
		if (item == NULL || !IsA(item, ParamRef) || ((ParamRef *) item)->number > 0)
			filled = lappend(filled, fill(item, filling));
		else
			for (int i = filling->highest; i < list_length(filling->args); i++)
				filled = lappend(filled, place_argument(filling, i));
	}
	return filled;
}

/* Would analysis pick an operator for this node through search_path, whatever its name says? */
static bool
hides_operator(const Node *node)
{
	const A_Expr *expr = (const A_Expr *) node;

	if (IsA(node, CaseExpr))
		return ((const CaseExpr *) node)->arg != NULL;
	if (IsA(node, SubLink))
		return ((const SubLink *) node)->testexpr != NULL && ((const SubLink *) node)->operName == NIL;
	return IsA(node, A_Expr) &&
		   (expr->kind >= AEXPR_BETWEEN || (expr->kind == AEXPR_IN && strcmp(strVal(linitial(expr->name)), "=") != 0));
}

/* Change a copy of a template in place. */
static Node *
fill(Node *node, Filling *filling)
{
	const struct Shape *shape = shapes;

	if (node == NULL)
		return NULL;
	if (IsA(node, ParamRef))
		return place_argument(filling, ((ParamRef *) node)->number - 1);
	if (IsA(node, List))
		return (Node *) fill_list((List *) node, filling);

	while (shape < shapes + lengthof(shapes) && shape->tag != nodeTag(node))
		shape++;
	if (shape == shapes + lengthof(shapes) || hides_operator(node))
		elog(ERROR, "unsupported construct in a template: %s", nodeToString(node));
	if (shape->location)
		FIELD(int, node, shape->location) = filling->location;
	if (shape->name && list_length(FIELD(List *, node, shape->name)) == 1)
		FIELD(List *, node, shape->name) = lcons(makeString("pg_catalog"), FIELD(List *, node, shape->name));
	for (int i = 0; i < MAX_CHILDREN && shape->children[i]; i++)
		FIELD(Node *, node, shape->children[i]) = fill(FIELD(Node *, node, shape->children[i]), filling);

	if (IsA(node, ResTarget) && ((ResTarget *) node)->name == NULL && !IsA(((ResTarget *) node)->val, ColumnRef))
		return (Node *) ppl_raw_target(NULL, ((ResTarget *) node)->val);
	if (IsA(node, FuncCall) && ((FuncCall *) node)->over != NULL)
		filling->finish((FuncCall *) node, ((FuncCall *) node)->over->name != NULL, filling->context);
	return node;
}

/* "args" are raw trees, and $0 stands for those after "highest".  "finish" is given each call marked OVER. */
Node *
ppl_fill_template(const char *template, List *args, int highest, int location, PplFinishAggregate finish, void *context)
{
	Filling filling = {args, highest, location, palloc0(list_length(args) * sizeof(bool)), finish, context};

	return fill(copyObject(parsed_template(template)), &filling);
}
