/*
 * spelling.c
 *	  Finding a call's spelling and filling it in; dialect.h gives the notation.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/optimizer.h"
#include "rewrite/rewriteManip.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/timestamp.h"

#include "dialect/printer.h"

/* A spelling may repeat an argument, so nested calls can double in length at each level. */
#define MAX_CALL_LENGTH (1024 * 1024)

bool
ppl_is_plain(Oid type)
{
	static const Oid plain[] = {BOOLOID,    INT2OID, INT4OID, INT8OID, NUMERICOID,   FLOAT4OID,      FLOAT8OID, TEXTOID,
								VARCHAROID, UUIDOID, DATEOID, TIMEOID, TIMESTAMPOID, TIMESTAMPTZOID, BYTEAOID};

	for (int i = 0; i < lengthof(plain); i++)
		if (type == plain[i])
			return true;
	return false;
}

/* Is the word one of the alternatives in the first "length" bytes of a pattern?  "||" is a word. */
static bool
is_among(const char *word, const char *pattern, size_t length)
{
	const char *end = pattern + length;

	if (length == strlen(word))
		return strncmp(word, pattern, length) == 0;
	for (; pattern < end; pattern++)
	{
		size_t size = Min(strcspn(pattern, "|"), (size_t) (end - pattern));

		if (size == strlen(word) && strncmp(word, pattern, size) == 0)
			return true;
		pattern += size;
	}
	return false;
}

static bool
argument_fits(const Node *arg, const char *pattern, size_t length)
{
	Oid type = exprType(arg);
	bool is_integer = type == INT2OID || type == INT4OID || type == INT8OID;
	bool is_float = type == FLOAT4OID || type == FLOAT8OID;
	bool is_constant = IsA(arg, Const) && !((const Const *) arg)->constisnull;

#define FITS(word) is_among(word, pattern, length)
	return FITS("any") || FITS(ppl_type_catalog_name(type)) || (is_integer && FITS("integer")) ||
		   (is_float && FITS("float")) || ((is_integer || is_float || type == NUMERICOID) && FITS("number")) ||
		   (ppl_is_plain(type) && FITS("plain")) || (type_is_array(type) && FITS("array")) ||
		   (is_constant && (FITS("const") || FITS(psprintf("'%s'", ppl_constant_text((const Const *) arg)))));
#undef FITS
}

const char *
ppl_type_catalog_name(Oid type)
{
	HeapTuple row = SearchSysCache1(TYPEOID, ObjectIdGetDatum(type));
	const char *name;

	if (!HeapTupleIsValid(row))
		elog(ERROR, "cache lookup failed for type %u", type);
	name = pstrdup(NameStr(((Form_pg_type) GETSTRUCT(row))->typname));
	ReleaseSysCache(row);
	/* A user's type must not pass for one of PostgreSQL's by its name. */
	return type < FirstNormalObjectId ? name : psprintf("user.%s", name);
}

static bool
pattern_fits(const char *pattern, const PplUse *use)
{
	size_t length = strcspn(pattern, "(");

	if (!is_among(use->name, pattern, length))
		return false;
	if (pattern[length] == '\0')
		return true;
	pattern += length + 1;
	foreach_ptr(Node, arg, use->args)
	{
		pattern += strspn(pattern, ", ");
		length = strcspn(pattern, ",)");
		if (!argument_fits(arg, pattern, length))
			return false;
		pattern += length;
	}
	return *pattern == ')';
}

/* The number of the argument that a spelling names here, or -1. */
static int
argument_at(const char *c)
{
	return strchr("$@#", c[0]) && c[1] >= '0' && c[1] <= '9' ? c[1] - '0' : -1;
}

static bool
has_fixed_length(const Node *arg)
{
	return IsA(arg, Const) && !((const Const *) arg)->constisnull &&
		   DatumGetIntervalP(((const Const *) arg)->constvalue)->month == 0;
}

/* A volatile argument can be written only once, and FILTER can hold no aggregate. */
static bool
spelling_serves(const char *sql, const PplUse *use)
{
	int uses[10] = {0};

	if (use->window != NULL &&
		(strstr(sql, "$g") || (strstr(sql, "FILTER") && contain_aggs_of_level((Node *) use->args, 0))))
		return false;
	for (const char *c = sql; *c != '\0'; c++)
	{
		int n = argument_at(c);

		if (n > 0 && *c == '#' && !has_fixed_length(list_nth(use->args, n - 1)))
			return false;
		if (n > 0 && ++uses[n] == 2 && contain_volatile_functions(list_nth(use->args, n - 1)))
			return false;
	}
	return true;
}

static bool
starts_with_any(const char *text, const char *const *prefixes)
{
	for (; *prefixes != NULL; prefixes++)
		if (strncmp(text, *prefixes, strlen(*prefixes)) == 0)
			return true;
	return *text == '\0';
}

/* Do the words around the two characters at "c" keep any operator from binding to them? */
static bool
is_delimited(const char *sql, const char *c)
{
	static const char *const before[] = {"(", "[", ", ", "WHEN ", "THEN ", "ELSE ", "DISTINCT ", NULL};
	static const char *const after[] = {")", "]", ",", " AS ", " WHEN ", " THEN ", " ELSE ", " END", "$o", NULL};
	bool opened = c == sql;

	for (int i = 0; before[i] != NULL; i++)
		opened |= c - sql >= strlen(before[i]) && strncmp(c - strlen(before[i]), before[i], strlen(before[i])) == 0;
	return opened && starts_with_any(c + 2, after);
}

/* Anything with a blank outside its parentheses may be an operator, and is taken to be the loosest that it names. */
static PplBinds
spelling_binds(const char *sql)
{
	PplBinds binds = PPL_BINDS_ATOM;
	bool quoted = false;
	int depth = 0;

	for (const char *c = sql; *c != '\0'; c++)
	{
		quoted ^= *c == '\'';
		if (quoted)
			continue;
		depth += (*c == '(' || *c == '[' || strncmp(c, "CASE ", 5) == 0) - (*c == ')' || *c == ']');
		depth -= strncmp(c, "END", 3) == 0;
		if (*c == ' ' && depth == 0)
			binds = Max(binds, strncmp(c, " OR ", 4) == 0    ? PPL_BINDS_OR
							   : strncmp(c, " AND ", 5) == 0 ? PPL_BINDS_AND
															 : PPL_BINDS_OPERATOR);
	}
	return binds;
}

static PplSql
print_argument(PplPrinter *p, Node *arg, char form)
{
	const Interval *length;

	if (form != '#')
		return form == '@' ? ppl_print_key(p, arg) : ppl_print_expr(p, arg);
	length = DatumGetIntervalP(((Const *) arg)->constvalue);
	return (PplSql){psprintf(INT64_FORMAT, length->day * USECS_PER_DAY + length->time)};
}

static const char *
print_rest(PplPrinter *p, const char *sql, List *args, char form)
{
	List *texts = NIL;
	int highest = 0;

	for (const char *c = sql; *c != '\0'; c++)
		highest = Max(highest, argument_at(c));
	foreach_ptr(Node, arg, list_copy_tail(args, highest))
		texts = lappend(texts, unconstify(char *, print_argument(p, arg, form).text));
	return ppl_join_texts(texts, ", ");
}

static const char *
print_marker(PplPrinter *p, const PplUse *use, char marker)
{
	const char *dot = strchr(use->name, '.');

	switch (marker)
	{
		case 'f':
			return dot ? dot + 1 : use->name;
		case 't':
			return ppl_print_type(p, use->type, -1);
		case 'o':
			return use->order ? use->order : "";
		default:
			return use->window ? use->window : "";
	}
}

static PplSql
fill(PplPrinter *p, const char *sql, const PplUse *use)
{
	PplSql printed[10][2] = {0};
	StringInfoData text;

	if (sql[0] == '$' && argument_at(sql) > 0 && sql[2] == '\0')
		return ppl_print_expr(p, list_nth(use->args, argument_at(sql) - 1));
	initStringInfo(&text);
	for (const char *c = sql; *c != '\0'; c++)
	{
		int n = argument_at(c);

		if (n > 0)
		{
			PplSql *arg = &printed[n][*c != '$'];

			if (arg->text == NULL)
				*arg = print_argument(p, list_nth(use->args, n - 1), *c);
			appendStringInfoString(&text, ppl_enclosed(*arg, is_delimited(sql, c++) ? PPL_BINDS_OR : PPL_BINDS_ATOM));
		}
		else if (n == 0)
			appendStringInfoString(&text, print_rest(p, sql, use->args, *c++));
		else if (c[0] == '$' && c[1] != '\0' && strchr("ftowg", c[1]))
			appendStringInfoString(&text, print_marker(p, use, *++c));
		else
			appendStringInfoChar(&text, *c);
	}
	if (text.len > MAX_CALL_LENGTH)
		ppl_refuse(p, "an expression of this size");
	return (PplSql){text.data, spelling_binds(sql)};
}

static Node *
null_unless(Expr *condition, Expr *value)
{
	CaseExpr *choice = makeNode(CaseExpr);
	CaseWhen *branch = makeNode(CaseWhen);

	branch->expr = condition;
	branch->result = value;
	choice->casetype = exprType((Node *) value);
	choice->args = list_make1(branch);
	return (Node *) choice;
}

/* As fill(), and also place an aggregate's filter and window. */
static PplSql
fill_call(PplPrinter *p, const char *sql, PplUse use)
{
	bool is_one_call = !strstr(sql, "$w") && !strstr(sql, "$g");
	bool has_clause = is_one_call && p->dialect->has_filter_clause && (p->dialect->is_postgresql || !use.window);
	PplSql result;

	if (use.filter != NULL && !has_clause)
	{
		if (use.args == NIL)
			sql = "$f($1)";
		use.args = lcons(null_unless(use.filter, use.args ? linitial(use.args) : makeBoolConst(true, false)),
						 list_copy_tail(use.args, 1));
	}
	*p->needs_hint |= strstr(sql, "$g") != NULL;
	result = fill(p, sql, &use);
	if (use.filter != NULL && has_clause)
		result.text = psprintf("%s FILTER (WHERE %s)", result.text, ppl_print_expr(p, (Node *) use.filter).text);
	if (use.window != NULL && is_one_call)
		result.text = psprintf("%s%s", result.text, use.window);
	return result;
}

static bool
try_rows(PplPrinter *p, const PplSpelling *rows, const PplUse *use, PplSql *sql)
{
	for (const PplSpelling *row = rows; row->pattern != NULL; row++)
	{
		PplUse adapted = *use;

		if (!pattern_fits(row->pattern, use))
			continue;
		adapted.args = list_copy(use->args);
		if ((row->adapt == NULL || row->adapt(adapted.args)) && spelling_serves(row->sql, &adapted))
		{
			*sql = fill_call(p, row->sql, adapted);
			return true;
		}
	}
	return false;
}

bool
ppl_try_spelling(PplPrinter *p, const PplUse *use, PplSql *sql)
{
	return try_rows(p, p->dialect->spellings, use, sql) ||
		   (!p->dialect->is_postgresql && try_rows(p, ppl_standard_spellings, use, sql));
}

PplSql
ppl_spell(PplPrinter *p, const PplUse *use)
{
	List *types = NIL;
	PplSql sql;

	if (ppl_try_spelling(p, use, &sql))
		return sql;
	if (p->dialect->is_postgresql)
		return fill_call(p, use->native, *use);
	if (strcmp(use->name, "OPERATOR(ppl.@@)") == 0)
		ppl_refuse(p, "a search for words");
	foreach_ptr(Node, arg, use->args)
		if (exprType(arg) == JSONBOID)
			ppl_refuse(p, psprintf("a path or an operation on JSON (%s)", use->name));
	foreach_ptr(Node, arg, use->args)
		types = lappend(types, format_type_be(exprType(arg)));
	ppl_refuse(p, psprintf("%s(%s)%s", use->name, ppl_join_texts(types, ", "), use->window ? " over a window" : ""));
}
