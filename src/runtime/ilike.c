/*
 * ilike.c
 *	  LIKE that ignores case in the same way in every database.
 *
 * PostgreSQL's ILIKE follows a collation, and naming one would keep indexes from
 * serving it.  So this is a function, which tells the planner what it implies.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "nodes/makefuncs.h"
#include "nodes/pathnodes.h"
#include "nodes/supportnodes.h"
#include "optimizer/plancat.h"
#include "utils/builtins.h"
#include "utils/formatting.h"
#include "utils/lsyscache.h"

#include "runtime/letters.h"
#include "runtime/like.h"

typedef struct Pattern
{
	text *written;
	text *folded;
	bool ascii; /* then it matches only ASCII letters, so no others need folding */
	bool plain;
} Pattern;

static text *
fold(PplSlice s, bool ascii)
{
	text *folded = ascii ? ppl_lower_ascii(s) : ppl_change_case(s, false);

	/* A capital sigma has two small forms, by its place in the word. */
	if (!ascii && GetDatabaseEncoding() == PG_UTF8)
		for (char *c = VARDATA(folded), *end = c + VARSIZE(folded) - VARHDRSZ; c + 1 < end; c++)
			if (c[0] == '\xcf' && c[1] == '\x82')
				c[1] = '\x83';
	return folded;
}

static const Pattern *
cached_pattern(FmgrInfo *flinfo, text *written)
{
	Pattern *pattern = flinfo->fn_extra;
	size_t size = VARSIZE_ANY(written);
	bool ascii;
	text *folded;

	if (pattern != NULL && VARSIZE_ANY(pattern->written) == size && memcmp(pattern->written, written, size) == 0)
		return pattern;
	ascii = ppl_is_ascii(ppl_slice(written));
	folded = fold(ppl_slice(written), ascii);

	flinfo->fn_extra = NULL;
	if (pattern != NULL)
		pfree(pattern);
	pattern = MemoryContextAlloc(flinfo->fn_mcxt, sizeof(Pattern) + MAXALIGN(size) + VARSIZE(folded));
	pattern->written = memcpy(pattern + 1, written, size);
	pattern->folded = memcpy((char *) pattern->written + MAXALIGN(size), folded, VARSIZE(folded));
	pattern->ascii = ascii;
	pattern->plain = ascii && ppl_like_is_plain(folded);
	return flinfo->fn_extra = pattern;
}

PG_FUNCTION_INFO_V1(ppl_ilike);
Datum
ppl_ilike(PG_FUNCTION_ARGS)
{
	const Pattern *pattern = cached_pattern(fcinfo->flinfo, PG_GETARG_TEXT_PP(1));
	text *subject = PG_GETARG_TEXT_PP(0);

	if (pattern->plain)
		PG_RETURN_BOOL(ppl_like_matches(subject, pattern->folded, true));
	return DirectFunctionCall2Coll(textlike, C_COLLATION_OID, PointerGetDatum(fold(ppl_slice(subject), pattern->ascii)),
								   PointerGetDatum(pattern->folded));
}

/* Does ILIKE under the collation pair ASCII's letters as we do?  In Turkish it does not. */
static bool
folds_plainly(Oid collation)
{
	return OidIsValid(collation) && get_collation_isdeterministic(collation) &&
		   strcmp(str_tolower("I", 1, collation), "i") == 0;
}

/* An index that serves ILIKE, such as pg_trgm's, finds every row that an ASCII pattern matches. */
static List *
index_conditions(SupportRequestIndexCondition *request)
{
	List *args = ((FuncExpr *) request->node)->args;
	Const *pattern = lsecond(args);

	if (request->indexarg != 0 || !op_in_opfamily(OID_TEXT_ICLIKE_OP, request->opfamily) || !IsA(pattern, Const) ||
		pattern->constisnull || !ppl_is_ascii(ppl_slice(DatumGetTextPP(pattern->constvalue))) ||
		!folds_plainly(request->indexcollation) || !folds_plainly(DEFAULT_COLLATION_OID))
		return NIL;
	request->lossy = true;
	return list_make1(make_opclause(OID_TEXT_ICLIKE_OP, BOOLOID, false, linitial(args), (Expr *) pattern, InvalidOid,
									request->indexcollation));
}

PG_FUNCTION_INFO_V1(ppl_ilike_support);
Datum
ppl_ilike_support(PG_FUNCTION_ARGS)
{
	Node *node = (Node *) PG_GETARG_POINTER(0);
	SupportRequestSelectivity *estimate = (SupportRequestSelectivity *) node;

	if (IsA(node, SupportRequestIndexCondition) && IsA(((SupportRequestIndexCondition *) node)->node, FuncExpr))
		PG_RETURN_POINTER(index_conditions((SupportRequestIndexCondition *) node));
	if (!IsA(node, SupportRequestSelectivity) || estimate->is_join)
		PG_RETURN_POINTER(NULL);
	estimate->selectivity = restriction_selectivity(estimate->root, OID_TEXT_ICLIKE_OP, estimate->args, C_COLLATION_OID,
													estimate->varRelid);
	PG_RETURN_POINTER(estimate);
}
