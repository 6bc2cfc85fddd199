/*
 * bind.c
 *	  Typing expressions against a relation, and lowering pipelines.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "plan/bind.h"

/* A pipeline goes on from a WITH item once it is this deep, or has run for this many commands. */
#define MAX_DEPTH 32
#define MAX_RUN 128

/* The narrowest of int, bigint and decimal that holds it. */
static PplExpr *
bind_integer(const PplSyntax *syntax)
{
	int64 value;

	errno = 0;
	value = strtoi64(syntax->text, NULL, 10);
	return errno == 0 ? ppl_int(value) : ppl_constant(ppl_type(PPL_DECIMAL), syntax->text);
}

static PplExpr *
bind_parameter(const PplSyntax *syntax)
{
	PplExpr *parameter = ppl_make_expr(PPL_EXPR_PARAMETER, ppl_type(PPL_NULL), NULL, NIL);
	double number = strtod(syntax->text, NULL);

	if (number < 1 || number > FUNC_MAX_ARGS)
		ppl_error(ERRCODE_UNDEFINED_PARAMETER, syntax->location, "there is no parameter $%s", syntax->text);
	parameter->id = (int) number;
	return parameter;
}

/* "null" is no keyword in PPL, so a field can have that name. */
static PplExpr *
bind_name(PplRel *in, const PplSyntax *syntax)
{
	if (pg_strcasecmp(syntax->text, "null") == 0 && ppl_lookup_field(in, syntax->text) == NULL)
		return ppl_null(ppl_type(PPL_NULL));
	return ppl_bind_field(in, syntax)->value;
}

static PplExpr *
bind_call(PplRel *in, const PplSyntax *call, PplFunctionClass function_class)
{
	const PplFunctionDef *def = ppl_find_function(call->text, function_class);

	if (def != NULL && def->lowering.bind != NULL)
		return def->lowering.bind(in, call);
	/* An unknown name is the error to report, whatever is wrong with the arguments. */
	return ppl_call(function_class, call->text, def ? ppl_bind_list(in, call->children) : NIL, call->location);
}

static PplExpr *
bind_subquery(PplRel *in, const PplSyntax *syntax)
{
	PplRel *rel = ppl_lower_subsearch(in, ppl_child(syntax, "search"), true);
	List *values = ppl_bind_list(in, ppl_children(syntax, "value"));
	List *fields = ppl_visible_fields(rel);
	List *left = NIL;
	List *right = NIL;

	if (strcmp(syntax->text, "exists") == 0)
		return ppl_subquery("exists", ppl_project(rel, NIL), NIL);
	if (list_length(fields) != Max(list_length(values), 1))
		ppl_error(ERRCODE_SYNTAX_ERROR, syntax->location, "subsearch gives %d fields, but must give %d",
				  list_length(fields), Max(list_length(values), 1));
	for (int i = 0; i < list_length(values); i++)
	{
		PplField *field = list_nth(fields, i);
		List *pair = ppl_unify(list_make2(list_nth(values, i), field->value), "in", syntax->location);

		left = lappend(left, linitial(pair));
		right = lappend(right, ppl_field(field->name, lsecond(pair)));
	}
	return ppl_subquery(syntax->text, values ? ppl_project(rel, right) : rel, left);
}

static PplExpr *
bind_unlocated(PplRel *in, const PplSyntax *syntax)
{
	switch (syntax->kind)
	{
		case PPL_SYNTAX_NAME:
			return bind_name(in, syntax);
		case PPL_SYNTAX_STRING:
			return ppl_string(syntax->text);
		case PPL_SYNTAX_BOOLEAN:
			return ppl_constant(ppl_type(PPL_BOOLEAN), syntax->text);
		case PPL_SYNTAX_INTEGER:
			return bind_integer(syntax);
		case PPL_SYNTAX_DECIMAL:
			return ppl_constant(ppl_type(PPL_DECIMAL), syntax->text);
		case PPL_SYNTAX_FLOAT:
			return ppl_constant(ppl_type(PPL_FLOAT), syntax->text);
		case PPL_SYNTAX_DOUBLE:
			return ppl_constant(ppl_type(PPL_DOUBLE), syntax->text);
		case PPL_SYNTAX_PARAMETER:
			return bind_parameter(syntax);
		case PPL_SYNTAX_CALL:
			return bind_call(in, syntax, PPL_SCALAR);
		case PPL_SYNTAX_SUBQUERY:
			return bind_subquery(in, syntax);
		default:
			ppl_error(ERRCODE_SYNTAX_ERROR, syntax->location, "expected a value%s",
					  syntax->kind == PPL_SYNTAX_LAMBDA ? ", but found a lambda" : "");
	}
}

PplExpr *
ppl_bind(PplRel *in, const PplSyntax *syntax)
{
	check_stack_depth();
	return ppl_located(bind_unlocated(in, syntax), syntax->location);
}

List *
ppl_bind_list(PplRel *in, List *syntax)
{
	List *values = NIL;

	foreach_ptr(PplSyntax, item, syntax)
		values = lappend(values, ppl_bind(in, item));
	return values;
}

PplExpr *
ppl_bind_condition(PplRel *in, const PplSyntax *syntax)
{
	return ppl_coerce(ppl_bind(in, syntax), PPL_BOOLEAN);
}

/* A call for ppl_aggregate() or ppl_window(). */
PplExpr *
ppl_bind_aggregate(PplRel *in, const PplSyntax *call)
{
	return ppl_located(bind_call(in, call, PPL_AGGREGATE), call->location);
}

/*
 * Pass the relation through each command.  The planner copies a subquery once
 * for each that encloses it, so a long pipeline is cut into WITH items, which
 * keeps the time and memory to plan it linear.
 */
PplRel *
ppl_lower_pipeline(PplRel *in, const PplSyntax *pipeline)
{
	int run = 0;

	check_stack_depth();
	if (in->scope->first_command == NULL)
		in->scope->first_command = linitial(pipeline->children);
	foreach_ptr(PplSyntax, command, pipeline->children)
	{
		if (in->node->depth >= MAX_DEPTH || ++run > MAX_RUN)
		{
			in = ppl_read(ppl_share(in));
			run = 0;
		}
		in = ppl_find_command(command->text)->lower(in, command);
	}
	return in;
}

/* A pipeline with its own source.  If "correlated", it may name the fields of "in". */
PplRel *
ppl_lower_subsearch(PplRel *in, const PplSyntax *pipeline, bool correlated)
{
	return ppl_lower_pipeline(ppl_origin(in->scope->compilation, correlated ? in : in->scope->outer), pipeline);
}
