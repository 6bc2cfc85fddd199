/*
 * call.c
 *	  Choosing a function's overload and converting its arguments.  registry.h
 *	  describes signatures.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "plan/bind.h"
#include "plan/shape.h"

#define MAX_PARAMETERS 8
#define RECENT_SIGNATURES 64

typedef enum TypeClass
{
	CLASS_EXACT,
	CLASS_INTEGER,
	CLASS_NUMBER,
	CLASS_ARRAY,
	CLASS_DATETIME,
	CLASS_ANY,
	CLASS_SAME,
} TypeClass;

static const char *const class_names[] = {
	[CLASS_INTEGER] = "integer",   [CLASS_NUMBER] = "number", [CLASS_ARRAY] = "array",
	[CLASS_DATETIME] = "datetime", [CLASS_ANY] = "any",       [CLASS_SAME] = "same",
};

typedef struct Parameter
{
	TypeClass class;
	PplType type; /* of CLASS_EXACT */
} Parameter;

typedef struct Signature
{
	Parameter parameters[MAX_PARAMETERS];
	int count;
	int required;
	bool variadic;
	Parameter result;
} Signature;

/* Read a type's name, and step past it. */
static Parameter
read_type(const char **s)
{
	size_t length = strspn(*s, "abcdefghijklmnopqrstuvwxyz");
	const char *name = pnstrdup(*s, length);
	Parameter parameter = {CLASS_EXACT};

	*s += length;
	for (int i = CLASS_INTEGER; i < lengthof(class_names); i++)
		if (strcmp(name, class_names[i]) == 0)
			return (Parameter){i};
	if (!ppl_type_named(name, &parameter.type))
		elog(ERROR, "unknown type \"%s\" in a signature", name);
	if (**s == '[')
	{
		parameter.type = ppl_array_type(parameter.type);
		*s += strlen("[]");
	}
	return parameter;
}

static Signature
read_signature(const char *s)
{
	Signature signature = {0};

	for (s++; *s != ')'; s += strspn(s, ", "))
	{
		Assert(signature.count < MAX_PARAMETERS);
		s = strchr(s, ' ') + 1;
		signature.parameters[signature.count++] = read_type(&s);
		signature.variadic = *s == '.';
		s += strspn(s, ".");
		if (*s == '?')
			s++;
		else
			signature.required = signature.count;
	}
	s += strlen(") ");
	signature.result = read_type(&s);
	return signature;
}

/* Signatures hold only built-in types, so they can be kept. */
static Signature
signature_of(const PplFunctionDef *def)
{
	static struct
	{
		const PplFunctionDef *def;
		Signature signature;
	} recent[RECENT_SIGNATURES];
	size_t slot = (uintptr_t) def / sizeof(PplFunctionDef) % RECENT_SIGNATURES;

	if (recent[slot].def != def)
	{
		recent[slot].signature = read_signature(def->signature);
		recent[slot].def = def;
	}
	return recent[slot].signature;
}

static const Parameter *
parameter_for(const Signature *signature, int n)
{
	return &signature->parameters[Min(n, signature->count - 1)];
}

/* The type that an argument has to have. */
static PplType
wanted_type(const Parameter *parameter, PplType given, PplType same)
{
	switch (parameter->class)
	{
		case CLASS_EXACT:
			return parameter->type;
		case CLASS_INTEGER:
			return ppl_is_integer(given) ? given : ppl_type(PPL_BIGINT);
		case CLASS_NUMBER:
			return ppl_is_number(given) ? given : ppl_type(ppl_is_json(given) ? PPL_DECIMAL : PPL_DOUBLE);
		case CLASS_ARRAY:
			return given.kind == PPL_ARRAY ? given : ppl_array_type(ppl_type(PPL_VARIANT));
		case CLASS_DATETIME:
			return ppl_is_temporal(given) || given.kind == PPL_STRING ? given : ppl_type(PPL_TIMESTAMP);
		case CLASS_ANY:
			return given;
		case CLASS_SAME:
			return same;
	}
	pg_unreachable();
}

/* How much converting the arguments need, if they fit.  Leaves the types they are to have in "wanted". */
static int
fit(const Signature *signature, List *args, PplType *wanted)
{
	PplType same = ppl_type(PPL_NULL);
	int total = 0;

	if (list_length(args) < signature->required || (list_length(args) > signature->count && !signature->variadic))
		return PPL_NO_CONVERSION;
	for (int i = 0; i < list_length(args); i++)
		if (parameter_for(signature, i)->class == CLASS_SAME &&
			!ppl_common_type(same, ((PplExpr *) list_nth(args, i))->type, &same))
			return PPL_NO_CONVERSION;
	for (int i = 0; i < list_length(args); i++)
	{
		const Parameter *parameter = parameter_for(signature, i);
		PplType given = ((PplExpr *) list_nth(args, i))->type;
		int cost;

		wanted[i] = wanted_type(parameter, given, same);
		cost = parameter->class == CLASS_SAME ? 0 : ppl_conversion_cost(given, wanted[i]);
		if (cost == PPL_NO_CONVERSION)
			return PPL_NO_CONVERSION;
		total += cost;
	}
	return total;
}

static PplType
result_type(const Signature *signature, List *args)
{
	if (signature->result.class == CLASS_EXACT)
		return signature->result.type;
	for (int i = 0; i < list_length(args); i++)
		if (parameter_for(signature, i)->class == signature->result.class)
			return ((PplExpr *) list_nth(args, i))->type;
	return ppl_type(PPL_NULL);
}

pg_noreturn static void
report_unknown(PplFunctionClass function_class, const char *name, int location)
{
	bool scalar = function_class == PPL_SCALAR;

	if (scalar && ppl_find_function(name, PPL_AGGREGATE))
		ereport(ERROR, errcode(ERRCODE_GROUPING_ERROR), errmsg("aggregate \"%s\" cannot be used here", name),
				errhint("Compute it first, with stats or eventstats."), ppl_errposition(location));
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_FUNCTION),
			errmsg("%s \"%s\" does not exist", scalar ? "function" : "aggregate", name),
			ppl_errsuggest(name, ppl_function_names(function_class)), ppl_errposition(location));
}

pg_noreturn static void
report_mismatch(const PplFunctionDef *def, const char *name, List *args, int location)
{
	StringInfoData given;
	StringInfoData accepted;

	initStringInfo(&given);
	initStringInfo(&accepted);
	foreach_ptr(PplExpr, arg, args)
		appendStringInfo(&given, "%s%s", given.len ? ", " : "", ppl_type_name(arg->type));
	for (; def != NULL; def = ppl_next_overload(def))
		appendStringInfo(&accepted, "%s%.*s", accepted.len ? " or " : "", (int) strcspn(def->signature, ")") + 1,
						 def->signature);
	ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH), errmsg("\"%s\" cannot be applied to (%s)", name, given.data),
			errhint("It takes %s.", accepted.data), ppl_errposition(location));
}

/* A test of one string or address, given an array, holds if it does for any element.  NULL for any other call. */
static PplExpr *
test_elements(const PplFunctionDef *def, const char *name, List *args, int location)
{
	Signature signature = signature_of(def);
	PplExpr *array = args ? linitial(args) : NULL;

	if (array == NULL || array->type.kind != PPL_ARRAY || signature.result.type.kind != PPL_BOOLEAN ||
		(signature.parameters[0].type.kind != PPL_STRING && signature.parameters[0].type.kind != PPL_IP))
		return NULL;
	args = lcons(ppl_element(array), list_copy_tail(args, 1));
	return ppl_any_element(array, ppl_call(PPL_SCALAR, name, args, location));
}

static List *
convert_arguments(const Signature *signature, List *args, const PplType *wanted)
{
	List *converted = NIL;

	for (int i = 0; i < list_length(args); i++)
	{
		PplExpr *arg = ppl_cast(list_nth(args, i), wanted[i]);

		converted = lappend(converted, parameter_for(signature, i)->class == CLASS_EXACT ? ppl_searchable(arg) : arg);
	}
	return ppl_reconcile_collations(converted);
}

/* Apply a function of the registry to typed arguments. */
PplExpr *
ppl_call(PplFunctionClass function_class, const char *name, List *args, int location)
{
	const PplFunctionDef *first = ppl_find_function(name, function_class);
	PplType *wanted = palloc(list_length(args) * sizeof(PplType));
	PplCall call = {.location = location};
	int least = PG_INT32_MAX;
	Signature signature;
	PplExpr *expr;

	if (first == NULL)
		report_unknown(function_class, name, location);
	if (function_class == PPL_AGGREGATE && list_length(args) == 1 &&
		(expr = ppl_aggregate_values(name, linitial(args))))
		return ppl_located(expr, location);
	for (const PplFunctionDef *def = first; def != NULL && least > 0; def = ppl_next_overload(def))
	{
		int cost;

		signature = signature_of(def);
		cost = fit(&signature, args, wanted);
		if (cost != PPL_NO_CONVERSION && cost < least)
		{
			least = cost;
			call.def = def;
		}
	}
	if (call.def == NULL && function_class == PPL_SCALAR && (expr = test_elements(first, name, args, location)))
		return ppl_located(expr, location);
	if (call.def == NULL)
		report_mismatch(first, name, args, location);

	signature = signature_of(call.def);
	fit(&signature, args, wanted);
	call.args = convert_arguments(&signature, args, wanted);
	call.result = result_type(&signature, call.args);

	if (call.def->lowering.lower != NULL)
		expr = call.def->lowering.lower(&call);
	else if (call.def->lowering.sql != NULL)
		expr = ppl_sql_list(call.result, call.def->lowering.sql, call.args);
	else
		ppl_error(ERRCODE_FEATURE_NOT_SUPPORTED, location, "function \"%s\" is not supported here", name);
	expr = ppl_located(ppl_plain_json(expr), location);
	if (call.def->lowering.is_volatile)
	{
		expr->is_volatile = true;
		expr->flags |= PPL_VOLATILE;
	}
	return expr;
}
