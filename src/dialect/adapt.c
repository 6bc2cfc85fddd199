/*
 * adapt.c
 *	  Patterns and formats in the notations of other engines.
 */
#include "postgres.h"

#include <float.h>
#include <math.h>

#include "catalog/namespace.h"
#include "catalog/pg_collation.h"
#include "catalog/pg_type.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "dialect/adapt.h"
#include "dialect/printer.h"

#define LINE_ENDS "\\n\\r\\u0085\\u2028\\u2029" /* as Java counts them */

static const char *
text_at(List *args, int n)
{
	return ppl_constant_text(list_nth_node(Const, args, n));
}

static bool
put_text(List *args, int n, const char *text)
{
	lfirst(list_nth_cell(args, n)) =
		makeConst(TEXTOID, -1, DEFAULT_COLLATION_OID, -1, CStringGetTextDatum(text), false, false);
	return true;
}

/* Both read $1.  PPL also takes \1, and a name, which the pattern has lost. */
static bool
adapt_replacement(List *args)
{
	char *text = pstrdup(text_at(args, 2));

	for (char *c = text; *c != '\0'; c++)
	{
		if (*c != '$' && *c != '\\')
			continue;
		if (c[1] < '0' || c[1] > '9')
			return false;
		*c = '$';
	}
	return put_text(args, 2, text);
}

/* ICU's classes take in all of Unicode, and Java's only ASCII. */
static const char *
icu_escape(char letter)
{
	static const char letters[] = "dDwWsS";
	static const char *const classes[] = {"[0-9]",         "[^0-9]",         "[0-9A-Z_a-z]",
										  "[^0-9A-Z_a-z]", "[\\t-\\r\\x20]", "[^\\t-\\r\\x20]"};

	if (strchr(letters, letter))
		return classes[strchr(letters, letter) - letters];
	return strchr("bBpP", letter) ? NULL : psprintf("\\%c", letter);
}

/*
 * Groups lose their names, which PPL allows more freely.  Neither engine tells a group that
 * took no part from an empty one, so "wanted", unless it is 0, must be in every match.
 */
static bool
adapt_regex(List *args, bool icu, int wanted)
{
	int groups = 0, depth = 0, classes = 0;
	bool in_wanted = false;
	StringInfoData out;

	initStringInfo(&out);
	for (const char *c = text_at(args, 1); *c != '\0'; c++)
	{
		if (*c == '\\')
		{
			if (c[1] == '\0' || strchr("kQ", c[1]) || (icu && icu_escape(c[1]) == NULL))
				return false;
			c++;
			appendStringInfoString(&out, icu ? icu_escape(*c) : psprintf("\\%c", *c));
			/* After a set, ICU would take a hyphen to subtract. */
			if (classes > 0 && c[1] == '-' && out.data[out.len - 1] == ']' && *c != ']')
				appendStringInfo(&out, "\\%c", *++c);
			continue;
		}
		appendStringInfoChar(&out, *c);
		classes += (*c == '[') - (*c == ']' && classes > 0);
		if (classes > 0)
			continue;
		if (*c == '(')
		{
			bool named = strncmp(c, "(?<", 3) == 0 && !strchr("=!", c[3]) && strchr(c, '>');

			if ((named || c[1] != '?') && ++groups == wanted)
				in_wanted = true;
			if (in_wanted && groups == wanted && depth > 0 && (named || c[1] != '?'))
				return false;
			c = named ? strchr(c, '>') : c;
			depth++;
		}
		else if (*c == ')' && --depth == 0 && in_wanted)
		{
			if (c[1] != '\0' && strchr("?*{", c[1]))
				return false;
			in_wanted = false;
		}
		else if (*c == '|' && depth == 0 && wanted > 0)
			return false;
	}
	return put_text(args, 1, out.data) && (list_length(args) != 4 || adapt_replacement(args));
}

bool
ppl_for_java_regex(List *args)
{
	return adapt_regex(args, false, 0);
}

bool
ppl_for_icu_regex(List *args)
{
	return adapt_regex(args, true, 0);
}

bool
ppl_for_java_group(List *args)
{
	return adapt_regex(args, false, DatumGetInt32(lthird_node(Const, args)->constvalue));
}

bool
ppl_for_icu_group(List *args)
{
	return adapt_regex(args, true, DatumGetInt32(lthird_node(Const, args)->constvalue));
}

/* Whether there is a match does not depend on which one an engine prefers, so PostgreSQL's serves for that. */
bool
ppl_for_posix_regex(List *args)
{
	bool in_class = false;
	StringInfoData out;

	initStringInfo(&out);
	for (const char *c = text_at(args, 1); *c != '\0'; c++)
	{
		if (*c == '\\' && c[1] != '\0' && strchr(in_class ? "dws" : "dDwWsS", c[1]) && (!in_class || c[2] != '-'))
		{
			const char *set = *++c == 's' || *c == 'S' ? (*c == 's' ? "[\\t-\\r ]" : "[^\\t-\\r ]") : icu_escape(*c);

			appendBinaryStringInfo(&out, set + in_class, (int) strlen(set) - 2 * in_class);
		}
		else if (*c == '\\')
		{
			if (!ispunct((unsigned char) *++c) || IS_HIGHBIT_SET(*c))
				return false;
			appendStringInfo(&out, "\\%c", *c);
		}
		else if (in_class
					 ? strchr("[&", *c) != NULL
					 : *c == '{' || (strchr("*+?", *c) && c[1] == '+') || (c[0] == '(' && c[1] == '?' && c[2] != ':'))
			return false;
		else if (!in_class && (*c == '.' || *c == '$'))
			appendStringInfoString(&out, *c == '.' ? "[^" LINE_ENDS "]" : "(?=(?:\\r\\n|[" LINE_ENDS "])?$)");
		else
		{
			if (*c == '[' && (c[1] == ']' || (c[1] == '^' && c[2] == ']')))
				return false;
			in_class = *c == '[' || (in_class && *c != ']');
			appendStringInfoChar(&out, *c);
		}
	}
	return GetDatabaseEncoding() == PG_UTF8 && put_text(args, 1, out.data);
}

typedef enum Notation
{
	TO_CHAR,
	JAVA,
	MYSQL,
} Notation;

static const struct
{
	char letter;
	const char *notations[3];
} format_items[] = {
	{'a', {"Dy", "EEE", "%a"}},
	{'b', {"Mon", "MMM", "%b"}},
	{'c', {"MM", "MM", "%m"}},
	{'d', {"DD", "dd", "%d"}},
	{'e', {"FMDD", "d", "%e"}},
	{'f', {"US", "SSSSSS", "%f"}},
	{'H', {"HH24", "HH", "%H"}},
	{'h', {"HH12", "hh", "%h"}},
	{'I', {"HH12", "hh", "%h"}},
	{'i', {"MI", "mm", "%i"}},
	{'j', {"DDD", "DDD", "%j"}},
	{'k', {"FMHH24", "H", "%k"}},
	{'l', {"FMHH12", "h", "%l"}},
	{'M', {"FMMonth", "MMMM", "%M"}},
	{'m', {"MM", "MM", "%m"}},
	{'p', {"AM", "a", "%p"}},
	{'S', {"SS", "ss", "%s"}},
	{'s', {"SS", "ss", "%s"}},
	{'W', {"FMDay", "EEEE", "%W"}},
	{'Y', {"YYYY", "yyyy", "%Y"}},
	{'y', {"YY", "yy", "%y"}},
	{'T', {"HH24:MI:SS", "HH:mm:ss", "%T"}},
	{'r', {"HH12:MI:SS AM", "hh:mm:ss a", "%r"}},
};

static const char *
format_item(char letter, Notation notation)
{
	for (int i = 0; i < lengthof(format_items); i++)
		if (format_items[i].letter == letter)
			return format_items[i].notations[notation];
	return NULL;
}

static bool
adapt_format(List *args, Notation notation)
{
	const char *c = text_at(args, 1);
	StringInfoData out;

	if (strchr(c, '%') == NULL || strpbrk(c, "'\"\\"))
		return false;
	initStringInfo(&out);
	while (*c != '\0')
	{
		int length = *c == '%' ? 2 : (int) strcspn(c, "%");
		const char *item = *c == '%' ? format_item(c[1], notation) : pnstrdup(c, length);

		/* Two items that meet in the same letter would be read as one. */
		if (item == NULL || (*c == '%' && notation != MYSQL && out.len > 0 && out.data[out.len - 1] == *item))
			return false;
		if (*c != '%' && notation != MYSQL && item[strspn(item, " -:/.,")] != '\0')
			item = psprintf(notation == JAVA ? "'%s'" : "\"%s\"", item);
		appendStringInfoString(&out, item);
		c += length;
	}
	return put_text(args, 1, out.data);
}

bool
ppl_for_to_char(List *args)
{
	return adapt_format(args, TO_CHAR);
}

bool
ppl_for_java_format(List *args)
{
	return adapt_format(args, JAVA);
}

bool
ppl_for_mysql_format(List *args)
{
	return adapt_format(args, MYSQL);
}

bool
ppl_for_strict_like(List *args)
{
	StringInfoData out;

	initStringInfo(&out);
	for (const char *c = text_at(args, 1); *c != '\0'; c++)
	{
		if (*c == '\\')
		{
			if (*++c == '\0')
				return false;
			if (strchr("%_\\", *c))
				appendStringInfoChar(&out, '\\');
		}
		appendStringInfoChar(&out, *c);
	}
	return put_text(args, 1, out.data);
}

bool
ppl_for_months(List *args)
{
	const Interval *length = DatumGetIntervalP(lsecond_node(Const, args)->constvalue);

	lsecond(args) = makeConst(INT4OID, -1, InvalidOid, sizeof(int32), Int32GetDatum(length->month), false, true);
	return length->month > 0 && length->day == 0 && length->time == 0;
}

bool
ppl_if_second_is_counting_number(List *args)
{
	const char *text = IsA(lsecond(args), Const) && !lsecond_node(Const, args)->constisnull ? text_at(args, 1) : "0";

	return text[0] != '0' && text[strspn(text, "0123456789")] == '\0';
}

bool
ppl_if_sum_of_integers(List *args)
{
	const Aggref *sum = linitial(args);

	return IsA(sum, Aggref) && sum->aggargtypes != NIL && linitial_oid(sum->aggargtypes) == INT8OID &&
		   strcmp(ppl_function_name(sum->aggfnoid), "sum") == 0;
}

bool
ppl_if_second_is_interval(List *args)
{
	return lsecond_node(Const, args)->consttype == INTERVALOID;
}

/* AT TIME ZONE tries abbreviations first, and no abbreviation has a slash. */
bool
ppl_if_second_is_zone_name(List *args)
{
	return IsA(lsecond(args), Const) && (strcmp(text_at(args, 1), "UTC") == 0 || strchr(text_at(args, 1), '/'));
}

/* The server that runs the text is taken to be built as this one is. */
bool
ppl_if_icu(List *args)
{
	return OidIsValid(get_collation_oid(list_make2(makeString("pg_catalog"), makeString("und-x-icu")), true));
}

bool
ppl_if_second_varies(List *args)
{
	return !IsA(lsecond(args), Const);
}

/* No value of this double is further from zero, and "least", if it is not zero, no nearer. */
static double
magnitude(const Node *value, bool least)
{
	const FuncExpr *call = (const FuncExpr *) value;
	const Aggref *aggregate = (const Aggref *) value;

	check_stack_depth();
	if (IsA(value, Const))
		return ((const Const *) value)->constisnull ? 1 : fabs(DatumGetFloat8(((const Const *) value)->constvalue));
	if (IsA(value, FuncExpr) && call->funcformat != COERCE_EXPLICIT_CALL &&
		exprType(linitial(call->args)) != NUMERICOID)
		return exprType(linitial(call->args)) == FLOAT4OID ? (least ? FLT_TRUE_MIN : FLT_MAX)
														   : (least ? 1 : (double) PG_INT64_MAX);
	if (!least && IsA(value, FuncExpr) && strcmp(ppl_function_name(call->funcid), "ppl.divide") == 0)
		return Min(magnitude(linitial(call->args), false) / magnitude(lsecond(call->args), true), DBL_MAX);
	if (!least && IsA(value, FuncExpr) && strcmp(ppl_function_name(call->funcid), "ppl.multiply") == 0)
		return Min(magnitude(linitial(call->args), false) * magnitude(lsecond(call->args), false), DBL_MAX);
	if (!least && IsA(value, Aggref) && strcmp(ppl_function_name(aggregate->aggfnoid), "avg") == 0)
		return magnitude((Node *) linitial_node(TargetEntry, aggregate->args)->expr, false);
	return least ? 0 : DBL_MAX;
}

bool
ppl_if_sum_fits(List *args)
{
	return isfinite(magnitude(linitial(args), false) + magnitude(lsecond(args), false));
}

bool
ppl_if_product_fits(List *args)
{
	return isfinite(magnitude(linitial(args), false) * magnitude(lsecond(args), false));
}

bool
ppl_if_quotient_fits(List *args)
{
	return isfinite(magnitude(linitial(args), false) / magnitude(lsecond(args), true));
}

/* Spellings that repeat their operands would double in length at each step of a long sum. */
bool
ppl_if_not_nested(List *args)
{
	foreach_ptr(FuncExpr, arg, args)
		if (IsA(arg, FuncExpr) && strncmp(ppl_function_name(arg->funcid), "ppl.", strlen("ppl.")) == 0)
			return false;
	return true;
}
