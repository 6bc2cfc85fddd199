/*
 * lambda.c
 *	  Functions that apply an expression to each member of an array.
 *
 * Each becomes a correlated subquery in which the lambda's parameters are
 * fields, so a body sees the fields of the row and of any enclosing lambda.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"

#include "functions/array.h"

/* A reduction binds its body again whenever its state widens, and nesting multiplies that. */
#define MAX_REDUCE_SCOPES 16
#define MAX_WIDENINGS 8

/* The members of a call's array, with its lambda applied to each. */
typedef struct Iteration
{
	PplExpr *array; /* as the call gave it */
	PplRel *holder;
	PplRel *members;
	PplExpr *member;
	PplExpr *result;
} Iteration;

pg_noreturn static void
report_usage(const PplSyntax *call, int location)
{
	const char *signature = ppl_find_function(call->text, PPL_SCALAR)->signature;

	ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH), errmsg("wrong arguments for \"%s\"", call->text),
			errhint("It takes %.*s.", (int) (strrchr(signature, ')') + 1 - signature), signature),
			ppl_errposition(location));
}

static PplExpr *
bind_array(PplRel *in, const PplSyntax *call, int least, int most)
{
	if (list_length(call->children) < least || list_length(call->children) > most)
		report_usage(call, call->location);
	return ppl_as_array(ppl_bind(in, linitial(call->children)), call->text);
}

static const PplSyntax *
lambda_argument(const PplSyntax *call, int n, int least, int most)
{
	const PplSyntax *lambda = list_nth(call->children, n);
	int parameters = list_length(ppl_children(lambda, "parameter"));

	if (lambda->kind != PPL_SYNTAX_LAMBDA || parameters < least || parameters > most)
		report_usage(call, lambda->location);
	return lambda;
}

static PplExpr *
apply(PplRel *rel, const PplSyntax *lambda, List *arguments)
{
	rel = ppl_copy_rel(rel);
	rel->fields = NIL;
	foreach_ptr(PplSyntax, name, ppl_children(lambda, "parameter"))
	{
		if (ppl_field_named(rel->fields, name->text))
			ppl_error(ERRCODE_SYNTAX_ERROR, name->location, "parameter \"%s\" is given twice", name->text);
		rel->fields = lappend(rel->fields, ppl_field(name->text, list_nth(arguments, list_length(rel->fields))));
	}
	return ppl_bind(rel, ppl_child(lambda, "body"));
}

static bool
is_column(const PplExpr *expr, const PplExpr *column)
{
	return expr->kind == PPL_EXPR_COLUMN && expr->id == column->id;
}

static PplRel *
nested_origin(PplRel *outer)
{
	return ppl_origin(outer->scope->compilation, outer);
}

/* One row in which the array is computed once, or none if it is null.  Leaves its column in "array". */
static PplRel *
hold_array(PplRel *in, PplExpr **array)
{
	PplRel *holder = nested_origin(in);

	*array = ppl_compute(&holder, "array", *array);
	return ppl_filter(ppl_fence(holder), ppl_all_present(list_make1(*array)));
}

static PplExpr *
select_value(const char *form, PplRel *rel, PplExpr *value)
{
	return ppl_subquery(form, ppl_project(rel, list_make1(ppl_field("value", value))), NIL);
}

static Iteration
iterate(PplRel *in, PplExpr *array, const PplSyntax *lambda)
{
	bool indexed = list_length(ppl_children(lambda, "parameter")) > 1;
	PplExpr *position = NULL;
	Iteration it;

	it.array = array;
	it.holder = hold_array(in, &array);
	it.members = nested_origin(it.holder);
	it.member = ppl_expand_array(&it.members, array, indexed ? &position : NULL);
	it.result = apply(it.members, lambda, list_make2(it.member, position));
	return it;
}

static Iteration
iterate_test(PplRel *in, const PplSyntax *call)
{
	PplExpr *array = bind_array(in, call, 2, 2);
	Iteration it = iterate(in, array, lambda_argument(call, 1, 1, 1));

	it.result = ppl_coerce(it.result, PPL_BOOLEAN);
	return it;
}

static PplExpr *
any_member(const Iteration *it, PplExpr *condition)
{
	return ppl_subquery("exists", ppl_filter(it->members, condition), NIL);
}

/* A test that only compares the member with a constant or field needs no subquery.  NULL for any other. */
static PplExpr *
compare_members(const Iteration *it, const char *quantifier)
{
	static const char *const mirrors[][2] = {{"$1 = $2", "="},   {"$1 <> $2", "<>"}, {"$1 < $2", ">"},
											 {"$1 <= $2", ">="}, {"$1 > $2", "<"},   {"$1 >= $2", "<="}};
	const PplExpr *test = it->result;
	PplExpr *other;

	if (test->kind != PPL_EXPR_SQL || list_length(test->args) != 2 || !is_column(linitial(test->args), it->member) ||
		!ppl_is_number(it->member->type))
		return NULL;
	other = lsecond(test->args);
	if (other->kind != PPL_EXPR_CONSTANT && (other->kind != PPL_EXPR_COLUMN || other->id == it->member->id))
		return NULL;
	for (int i = 0; i < lengthof(mirrors); i++)
		if (strcmp(test->text, mirrors[i][0]) == 0)
			return ppl_test(
				psprintf("CASE WHEN $1 IS NOT NULL THEN ($2 %s %s ($1)) IS TRUE END", mirrors[i][1], quantifier),
				it->array, other);
	return NULL;
}

static PplExpr *
bind_exists(PplRel *in, const PplSyntax *call)
{
	Iteration it = iterate_test(in, call);
	PplExpr *direct = compare_members(&it, "ANY");

	return direct ? direct : select_value("scalar", it.holder, any_member(&it, it.result));
}

static PplExpr *
bind_forall(PplRel *in, const PplSyntax *call)
{
	Iteration it = iterate_test(in, call);
	PplExpr *direct = compare_members(&it, "ALL");

	return direct ? direct
				  : select_value("scalar", it.holder, ppl_not(any_member(&it, ppl_test("$1 IS NOT TRUE", it.result))));
}

static PplExpr *
bind_filter(PplRel *in, const PplSyntax *call)
{
	Iteration it = iterate_test(in, call);

	return select_value("scalar", it.holder, select_value("array", ppl_filter(it.members, it.result), it.member));
}

static PplExpr *
transform(PplRel *in, PplExpr *array, const PplSyntax *lambda)
{
	Iteration it = iterate(in, array, lambda);

	if (ppl_may_be_array(it.result->type))
		it.result = ppl_cast(it.result, ppl_type(PPL_VARIANT));
	return select_value("scalar", it.holder, select_value("array", it.members, it.result));
}

static PplExpr *
bind_transform(PplRel *in, const PplSyntax *call)
{
	PplExpr *array = bind_array(in, call, 2, 2);

	return transform(in, array, lambda_argument(call, 1, 1, 2));
}

/* mvmap(f(g(a)), body) is transform(f(g(a)), a -> body). */
static PplExpr *
bind_mvmap(PplRel *in, const PplSyntax *call)
{
	PplExpr *array = bind_array(in, call, 2, 2);
	PplSyntax *lambda = ppl_syntax(PPL_SYNTAX_LAMBDA, NULL, call->location);
	PplSyntax *name = linitial(call->children);

	while (name->kind == PPL_SYNTAX_CALL && name->children != NIL)
		name = linitial(name->children);
	if (name->kind != PPL_SYNTAX_NAME)
		ppl_error(ERRCODE_SYNTAX_ERROR, name->location, "the first argument of mvmap must name a field");
	ppl_add(lambda, "parameter", ppl_syntax(PPL_SYNTAX_NAME, name->text, name->location));
	ppl_add(lambda, "body", memcpy(palloc(sizeof(PplSyntax)), lsecond(call->children), sizeof(PplSyntax)));
	return transform(in, array, lambda);
}

/* The terms of a recursion have to agree in length limit and collation as well as type. */
static PplRel *
state_row(PplRel *rel, PplExpr *position, List *state, const PplType *types)
{
	List *fields = list_make1(ppl_field("position", position));

	foreach_ptr(PplExpr, value, state)
	{
		PplType type = *types++;
		bool collatable = OidIsValid(type.collation);
		PplExpr *plain = ppl_sql(type, collatable ? "$1 COLLATE \"default\"" : "$1", ppl_cast(value, type));

		plain->type.collation = collatable ? DEFAULT_COLLATION_OID : InvalidOid;
		fields = lappend(fields, ppl_field(psprintf("state%d", list_length(fields)), plain));
	}
	return ppl_project(rel, fields);
}

/* Make the types hold the values as well.  Returns whether any changed. */
static bool
widen_state(PplType *types, List *state)
{
	bool changed = false;

	foreach_ptr(PplExpr, value, state)
	{
		PplType wide;

		if (types->kind == PPL_ARRAY && value->type.kind == PPL_ARRAY)
			wide = ppl_array_type(ppl_mixed_member_type(ppl_element_type(*types), ppl_element_type(value->type)));
		else
			wide = ppl_result_type(*types, value->type);
		changed |= !ppl_same_type(*types, wide);
		*types++ = wide;
	}
	return changed;
}

/* A row for the state before each member and after the last, whose first field is the position. */
static PplRel *
recurse(PplRel *origin, PplExpr *array, List *initial, PplReduceStep step, const void *context)
{
	PplType *types = palloc(list_length(initial) * sizeof(PplType));

	for (int i = 0; i < list_length(initial); i++)
		types[i] = ((PplExpr *) list_nth(initial, i))->type;
	for (int attempt = 0; attempt < MAX_WIDENINGS; attempt++)
	{
		PplRel *seed = state_row(origin, ppl_int(0), initial, types);
		PplRel *previous = ppl_previous(seed);
		List *state = ppl_field_values(previous->fields);
		PplExpr *position = linitial(state);
		PplRel *next = ppl_filter(ppl_project(previous, NIL), ppl_test("$1 < cardinality($2)", position, array));
		PplExpr *member =
			ppl_compute(&next, "member", ppl_sql(ppl_element_type(array->type), "ppl.member($1, $2)", array, position));

		state = step(&next, list_copy_tail(state, 1), member, position, context);
		if (!widen_state(types, state))
			return ppl_recurse(seed, previous,
							   state_row(next, ppl_sql(position->type, "$1 + 1", position), state, types));
	}
	ppl_error(ERRCODE_DATATYPE_MISMATCH, array->location, "the accumulated value keeps changing its type");
}

/*
 * Take a state, which is a list of values, through the members of an array.  The
 * result is correlated with "in".  Its fields are the last state, in types wide
 * enough for every step; it has one row, or none if the array is null.
 */
PplRel *
ppl_reduce(PplRel *in, PplExpr *array, List *initial, PplReduceStep step, const void *context)
{
	int scopes = 0;
	PplRel *holder;
	PplRel *states;

	for (const PplRel *rel = in; rel != NULL; rel = rel->scope->outer)
		if (++scopes > MAX_REDUCE_SCOPES)
			ppl_error(ERRCODE_STATEMENT_TOO_COMPLEX, array->location, "lambdas are nested too deeply");
	array = ppl_sql(array->type, "ppl.indexed($1)", array);
	holder = hold_array(in, &array);
	states = recurse(nested_origin(holder), array, initial, step, context);
	states = ppl_filter(states, ppl_test("$1 = cardinality($2)", ppl_first_field(states)->value, array));
	states = ppl_drop_field(states, "position");

	/* The fence keeps the planner from storing the array on its way, which would flatten it. */
	return ppl_fence(ppl_join(holder, states, JOIN_INNER, NULL, true));
}

static List *
apply_step(PplRel **rel, List *state, PplExpr *member, PplExpr *position, const void *lambda)
{
	return list_make1(apply(*rel, lambda, list_make2(linitial(state), member)));
}

/* As ppl_reduce(), by an aggregate, if the lambda just adds an exact number to a total of this type; or else NULL. */
static PplRel *
add_up(PplRel *in, PplExpr *array, PplExpr *initial, const PplSyntax *lambda, PplType type)
{
	PplRel *rel = nested_origin(in);
	PplExpr *total = ppl_new_column(rel, "total", type);
	PplExpr *member = ppl_expand_array(&rel, array, NULL);
	PplExpr *step = apply(rel, lambda, list_make2(total, member));
	PplExpr *term;

	if (step->kind != PPL_EXPR_SQL || strcmp(step->text, "$1 + $2") != 0 || !is_column(linitial(step->args), total))
		return NULL;
	term = lsecond(step->args);
	if (term->flags != 0 || bms_is_member(total->id, term->uses) || !bms_is_member(member->id, term->uses))
		return NULL;
	term = ppl_sql(ppl_type(PPL_DECIMAL),
				   "CASE WHEN count($1) OVER () = count(*) OVER () THEN COALESCE(sum($1) OVER (), 0) END", term);
	rel = ppl_aggregate(rel, NIL, list_make1(ppl_field("sum", term)));
	total = ppl_sql(type, "$1 + $2", ppl_cast(initial, type), ppl_first_field(rel)->value);
	return ppl_filter(ppl_project(rel, list_make1(ppl_field("total", total))), ppl_all_present(list_make1(array)));
}

static PplExpr *
bind_reduce(PplRel *in, const PplSyntax *call)
{
	PplExpr *array = bind_array(in, call, 3, 4);
	PplExpr *initial = ppl_bind(in, lsecond(call->children));
	const PplSyntax *lambda = lambda_argument(call, 2, 2, 2);
	PplRel *last = ppl_reduce(in, array, list_make1(initial), apply_step, lambda);
	PplType type = ppl_first_field(last)->value->type;
	PplRel *sum = NULL;

	/* This binds the lambda once more, which nesting would multiply. */
	if (in->scope->outer == NULL && array->kind == PPL_EXPR_COLUMN &&
		(type.kind == PPL_BIGINT || type.kind == PPL_DECIMAL) && ppl_is_constant(initial))
		sum = add_up(in, array, initial, lambda, type);
	last = sum ? sum : last;
	if (list_length(call->children) == 3)
		return ppl_subquery("scalar", last, NIL);
	return select_value("scalar", last, apply(last, lambda_argument(call, 3, 1, 1), ppl_field_values(last->fields)));
}

const PplFunctionDef ppl_lambda_functions[] = {
	{"forall",
	 "(values array, x -> condition) boolean",
	 {.bind = bind_forall},
	 "Whether the condition is true of every member.",
	 "forall(array(1, 2), x -> x > 0)"},
	{"exists",
	 "(values array, x -> condition) boolean",
	 {.bind = bind_exists},
	 "Whether the condition is true of any member.",
	 "exists(array(1, 2), x -> x > 1)"},
	{"filter",
	 "(values array, x -> condition) array",
	 {.bind = bind_filter},
	 "The members of which the condition is true.",
	 "filter(array(1, -2, 3), x -> x > 0)"},
	{"transform",
	 "(values array, (x, index?) -> value) array",
	 {.bind = bind_transform},
	 "The value for each member. The index counts from 0.",
	 "transform(array(10, 20), (x, i) -> x + i)"},
	{"mvmap",
	 "(values array, value any) array",
	 {.bind = bind_mvmap},
	 "As transform. In the value, the name of the array's field stands for each member.",
	 "mvmap(tags, upper(tags))"},
	{"reduce",
	 "(values array, initial any, (total, x) -> value, total -> result?) any",
	 {.bind = bind_reduce},
	 "Starts with initial, and takes the value for each member in turn as the new total. The last lambda, if given, "
	 "turns the total into the result.",
	 "reduce(array(1, 2, 3), 0, (total, x) -> total + x)"},
	{NULL}};
