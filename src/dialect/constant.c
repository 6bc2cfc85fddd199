/*
 * constant.c
 *	  Printing types and constants.  The caller has fixed the settings on which output depends.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/ruleutils.h"
#include "utils/timestamp.h"

#include "dialect/printer.h"

/* Neither Spark nor MySQL has a decimal as wide as this in every case. */
#define MAX_DECIMAL_DIGITS 38

char *
ppl_constant_text(const Const *constant)
{
	Oid output;
	bool varlena;

	if (constant->consttype == BOOLOID)
		return pstrdup(DatumGetBool(constant->constvalue) ? "TRUE" : "FALSE");
	getTypeOutputInfo(constant->consttype, &output, &varlena);
	return OidOutputFunctionCall(output, constant->constvalue);
}

static const PplTypeSpelling *
spelling_of(const PplPrinter *p, Oid type)
{
	for (const PplTypeSpelling *row = p->dialect->types; OidIsValid(row->type); row++)
		if (row->type == type || (row->type == ANYARRAYOID && type_is_array(type)))
			return row;
	if (!p->dialect->is_postgresql)
		ppl_refuse(p, psprintf("a value of type %s", format_type_be(type)));
	return NULL;
}

/* Put a text in place of %s, or the text in quotes in place of %q. */
static const char *
fill(const PplPrinter *p, const char *form, const char *text)
{
	const char *mark = strchr(form, '%');

	if (mark == NULL)
		return form;
	return psprintf("%.*s%s%s", (int) (mark - form), form, mark[1] == 'q' ? p->dialect->quote_string(text) : text,
					mark + 2);
}

const char *
ppl_print_type(const PplPrinter *p, Oid type, int32 typmod)
{
	const PplTypeSpelling *row = spelling_of(p, type);

	if (row == NULL || (p->dialect->is_postgresql && typmod >= 0))
		return format_type_extended(type, typmod, FORMAT_TYPE_TYPEMOD_GIVEN | FORMAT_TYPE_FORCE_QUALIFY);
	if (row->type == ANYARRAYOID)
		return fill(p, row->name, ppl_print_type(p, get_element_type(type), -1));
	return row->name;
}

static const char *
print_array(PplPrinter *p, const Const *constant)
{
	ArrayType *array = DatumGetArrayTypeP(constant->constvalue);
	ArrayIterator members = array_create_iterator(array, 0, NULL);
	Const *member = makeNullConst(ARR_ELEMTYPE(array), -1, InvalidOid);
	List *texts = NIL;
	const char *text;

	if (ARR_NDIM(array) > 1)
		ppl_refuse(p, "an array of several dimensions");
	while (array_iterate(members, &member->constvalue, &member->constisnull))
		texts = lappend(texts, unconstify(char *, ppl_print_constant(p, member).text));
	text = psprintf("%s(%s)", p->dialect->array, ppl_join_texts(texts, ", "));
	return texts ? text : psprintf("CAST(%s AS %s)", text, ppl_print_type(p, constant->consttype, -1));
}

static const char *
print_interval(const PplPrinter *p, const Interval *length)
{
	if ((length->month != 0) + (length->day != 0) + (length->time != 0) > 1)
		ppl_refuse(p, "an interval of mixed units");
	if (length->time % USECS_PER_SEC != 0)
		return psprintf("INTERVAL %lld MICROSECOND", (long long) length->time);
	if (length->time != 0)
		return psprintf("INTERVAL %lld SECOND", (long long) (length->time / USECS_PER_SEC));
	return psprintf("INTERVAL %d %s", length->month + length->day, length->month != 0 ? "MONTH" : "DAY");
}

/* The text of a number or a time as other engines read it, if they can hold it. */
static const char *
portable_text(const PplPrinter *p, const Const *constant)
{
	char *text = ppl_constant_text(constant);
	Oid type = constant->consttype;
	bool is_time = type == DATEOID || type == TIMESTAMPOID || type == TIMESTAMPTZOID;
	bool is_float = type == FLOAT4OID || type == FLOAT8OID;

	if ((is_time && (strspn(text, "0123456789") != 4 || strstr(text, "BC"))) ||
		((is_float || type == NUMERICOID) && strpbrk(text, "NI")) ||
		(type == NUMERICOID && strlen(text) > MAX_DECIMAL_DIGITS))
		ppl_refuse(p, psprintf("the value %s", text));
	if (type == TIMESTAMPTZOID)
		text[strlen(text) - strlen("+00")] = '\0';
	if (type == FLOAT8OID && strchr(text, 'e') == NULL)
		return psprintf("%se0", text);
	return type == BYTEAOID ? text + strlen("\\x") : text;
}

static const char *
print_for_postgresql(const PplPrinter *p, const Const *constant)
{
	const char *type = ppl_print_type(p, constant->consttype, constant->consttypmod);
	const char *text = constant->constisnull ? NULL : ppl_constant_text(constant);
	bool is_digits = text != NULL && text[strspn(text, "0123456789.")] == '\0';

	if (text == NULL)
		return psprintf("NULL::%s", type);
	switch (constant->consttype)
	{
		case BOOLOID:
			return text;
		case TEXTOID:
		case UNKNOWNOID:
			return p->dialect->quote_string(text);
		case INT4OID:
			if (DatumGetInt32(constant->constvalue) > PG_INT32_MIN)
				return text;
			break;
		case NUMERICOID:
		case INT8OID:
		case FLOAT8OID:
			if (is_digits)
				return constant->consttype == NUMERICOID && strchr(text, '.') ? text : psprintf("%s::%s", text, type);
			break;
		default:
			break;
	}
	return psprintf("%s::%s", p->dialect->quote_string(text), type);
}

PplSql
ppl_print_constant(PplPrinter *p, const Const *constant)
{
	Oid type = constant->consttype;
	const char *text;

	if (p->dialect->is_postgresql)
	{
		text = print_for_postgresql(p, constant);
		if (constant->constcollid == C_COLLATION_OID)
			return (PplSql){psprintf("%s COLLATE \"C\"", text), PPL_BINDS_OPERATOR};
	}
	else if (constant->constisnull && spelling_of(p, type)->null != NULL)
		text = spelling_of(p, type)->null;
	else if (constant->constisnull)
		text = psprintf("CAST(NULL AS %s)", ppl_print_type(p, type, -1));
	else if (type == INTERVALOID)
		text = print_interval(p, DatumGetIntervalP(constant->constvalue));
	else if (type_is_array(type))
		text = print_array(p, constant);
	else
		text = fill(p, spelling_of(p, type)->literal, portable_text(p, constant));
	return (PplSql){text, text[0] == '-' ? PPL_BINDS_OPERATOR : PPL_BINDS_ATOM};
}
