/*
 * fold.c
 *	  Evaluating constant expressions while compiling.
 */
#include "postgres.h"

#include "common/shortest_dec.h"
#include "fmgr.h"
#include "optimizer/optimizer.h"
#include "parser/parse_collate.h"
#include "parser/parse_expr.h"
#include "utils/json.h"
#include "utils/lsyscache.h"

#include "emit/emitter.h"
#include "error.h"

/* Text that reads back as the same value under any settings. */
static const char *
constant_text(const Const *constant)
{
	Oid output;
	bool varlena;

	switch (constant->consttype)
	{
		case DATEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return JsonEncodeDateTime(NULL, constant->constvalue, constant->consttype, &(int){0});
		case FLOAT4OID:
			return float_to_shortest_decimal(DatumGetFloat4(constant->constvalue));
		case FLOAT8OID:
			return double_to_shortest_decimal(DatumGetFloat8(constant->constvalue));
		case BOOLOID:
			return DatumGetBool(constant->constvalue) ? "true" : "false";
		default:
			getTypeOutputInfo(constant->consttype, &output, &varlena);
			return OidOutputFunctionCall(output, constant->constvalue);
	}
}

static bool
holds_parameter(const PplExpr *expr)
{
	foreach_ptr(PplExpr, arg, expr->args)
		if (holds_parameter(arg))
			return true;
	return expr->kind == PPL_EXPR_PARAMETER;
}

PplExpr *
ppl_fold(PplExpr *expr)
{
	ErrorContextCallback frame;
	ParseState *pstate;
	Node *node;

	/* The text of an array would depend on settings. */
	if (expr->kind != PPL_EXPR_SQL || expr->flags != 0 || !bms_is_empty(expr->uses) || expr->type.kind == PPL_ARRAY ||
		holds_parameter(expr))
		return expr;

	ppl_begin_pointing(&frame, expr->location);
	pstate = make_parsestate(NULL);
	node = transformExpr(pstate, ppl_emit_expr(&(PplEmitter){.budget = ppl_budget()}, expr, NULL),
						 EXPR_KIND_SELECT_TARGET);
	assign_expr_collations(pstate, node);
	node = eval_const_expressions(NULL, node);
	ppl_end_pointing(&frame);

	if (!IsA(node, Const))
		return expr;
	return ppl_located(ppl_constant(expr->type, ((Const *) node)->constisnull ? NULL : constant_text((Const *) node)),
					   expr->location);
}
