/*
 * arguments.c
 *	  Values as arguments: ppl('... $1 ...', value).
 *
 * The text is compiled before its arguments can be seen, so each $n becomes a
 * placeholder with the type that its use wants.  Binding then replaces each
 * with its argument, converted to that type.  A placeholder is an external
 * Param: the statement's own parameters cannot be named in the text.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "parser/parse_coerce.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "compile.h"
#include "entry/entry.h"

typedef struct Binding
{
	ParseState *pstate; /* the query level that holds the call */
	List *arguments;
	PplCaret caret;
	Query *query; /* the level being bound */
	int depth;    /* how far it is below the call */
} Binding;

static Node *
make_placeholder(ParseState *pstate, ParamRef *ref)
{
	Param *placeholder = makeNode(Param);

	*(bool *) pstate->p_ref_hook_state = true;
	placeholder->paramkind = PARAM_EXTERN;
	placeholder->paramid = ref->number;
	placeholder->paramtype = UNKNOWNOID;
	placeholder->paramtypmod = -1;
	placeholder->location = ref->location;
	return (Node *) placeholder;
}

static Node *
type_placeholder(ParseState *pstate, Param *placeholder, Oid type, int32 typmod, int location)
{
	placeholder->paramtype = type;
	placeholder->paramcollid = get_typcollation(type);
	return (Node *) placeholder;
}

/* The caller has pushed a caret for the text. */
Query *
ppl_compile_with_placeholders(const char *text, ParseState *scope, bool *has_placeholders, bool *has_wildcard)
{
	Query *query;

	scope->p_paramref_hook = make_placeholder;
	scope->p_coerce_param_hook = type_placeholder;
	scope->p_ref_hook_state = has_placeholders;
	query = ppl_compile(text, scope, has_wildcard);
	ppl_forget_locations(query);
	return query;
}

static void
refuse_missing_argument(Binding *binding, const Param *placeholder)
{
	int given = list_length(binding->arguments);

	ppl_push_caret(&binding->caret);
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_PARAMETER), errmsg("there is no argument $%d", placeholder->paramid),
			errdetail_plural("The call gives %d value after the PPL text.",
							 "The call gives %d values after the PPL text.", given, given),
			errhint("Pass values as in ppl('... where id = $1', 5)."),
			placeholder->location < 0
				? 0
				: errposition(pg_mbstrlen_with_len(binding->caret.text, placeholder->location) + 1));
}

/* A parameter that the client left untyped takes its type from its first use. */
static Node *
type_parameter(ParseState *pstate, const Param *parameter, Oid wanted)
{
	ParamRef ref = {T_ParamRef, parameter->paramid, parameter->location};
	Node *current = pstate->p_paramref_hook(pstate, &ref);

	if (exprType(current) != UNKNOWNOID)
		return current;
	return coerce_type(pstate, current, UNKNOWNOID, ppl_type_to_receive(wanted), -1, COERCION_IMPLICIT,
					   COERCE_IMPLICIT_CAST, -1);
}

/* A constant is converted now, so that a bad one gets a caret and a view stores the result. */
static Node *
convert_argument(ParseState *pstate, Node *argument, Oid type)
{
	Node *value = ppl_convert_value(pstate, argument, type, -1);
	ParseCallbackState at_argument;

	if (value == NULL || !IsA(argument, Const) || IsA(value, Const))
		return value;
	setup_parser_errposition_callback(&at_argument, pstate, exprLocation(argument));
	value = eval_const_expressions(NULL, value);
	cancel_parser_errposition_callback(&at_argument);
	if (IsA(value, Const))
		((Const *) value)->location = exprLocation(argument);
	return value;
}

static Node *
argument_for(Binding *binding, const Param *placeholder)
{
	ParseState *pstate = binding->pstate;
	Node *argument;
	Node *value;

	if (placeholder->paramid < 1 || placeholder->paramid > list_length(binding->arguments))
		refuse_missing_argument(binding, placeholder);
	argument = copyObject(list_nth(binding->arguments, placeholder->paramid - 1));
	if (IsA(argument, Param) && exprType(argument) == UNKNOWNOID && pstate->p_paramref_hook != NULL)
		argument = type_parameter(pstate, (Param *) argument, placeholder->paramtype);

	if (contain_volatile_functions(argument))
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("argument $%d calls a volatile function", placeholder->paramid),
			errdetail("It would be evaluated again for every row."),
			errhint("Call the function earlier in FROM and pass its result, as in FROM random() AS r, ppl('...', r)."),
			parser_errposition(pstate, exprLocation(argument)));

	value = convert_argument(pstate, argument, placeholder->paramtype);
	if (value == NULL)
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("argument $%d is of type %s, but is used as %s", placeholder->paramid,
					   format_type_be(exprType(argument)), format_type_be(placeholder->paramtype)),
				parser_errposition(pstate, exprLocation(argument)));

	/* The expressions above the placeholder already took their collations from it. */
	return applyRelabelType(value, placeholder->paramtype, exprTypmod(value), placeholder->paramcollid,
							COERCE_IMPLICIT_CAST, -1, false);
}

static Node *
bind_mutator(Node *node, void *context)
{
	Binding *binding = context;

	if (node == NULL)
		return NULL;
	if (IsA(node, Param) && ((Param *) node)->paramkind == PARAM_EXTERN)
	{
		Node *value = argument_for(binding, (Param *) node);

		IncrementVarSublevelsUp(value, binding->depth, 0);
		binding->query->hasSubLinks = binding->query->hasSubLinks || checkExprHasSubLink(value);
		return value;
	}
	if (IsA(node, Query))
	{
		Binding inner = *binding;

		inner.query = (Query *) node;
		inner.depth++;
		return (Node *) query_tree_mutator(inner.query, bind_mutator, &inner, QTW_DONT_COPY_QUERY);
	}
	return expression_tree_mutator(node, bind_mutator, context);
}

/* Modifies the query, which becomes a subquery of the level that the arguments were analysed in. */
Query *
ppl_bind_arguments(ParseState *pstate, Query *query, List *arguments, PplCaret caret)
{
	Binding binding = {pstate, arguments, caret};

	return (Query *) bind_mutator((Node *) query, &binding);
}
