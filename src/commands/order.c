/*
 * order.c
 *	  Commands that change the order of rows.
 */
#include "postgres.h"

#include "commands/order.h"
#include "commands/stats.h"

/* name | aggregate; stats calls a result that has no other name what was written, as in count() */
static PplSyntax *
parse_sort_field(PplParser *p)
{
	PplParser ahead = *p;
	PplSyntax *name = ppl_parse_name(&ahead);

	if (!ppl_at(&ahead, "("))
		return ppl_parse_name(p);
	ppl_parse_aggregate(p);
	name->text = ppl_text_since(p, name->location);
	return name;
}

/* ["+" | "-"] (field | ("auto" | "str" | "num" | "ip") "(" field ")") ["asc" | "a" | "desc" | "d"] */
PplSyntax *
ppl_parse_sort_key(PplParser *p)
{
	PplSyntax *key = ppl_syntax(PPL_SYNTAX_CLAUSE, "asc", p->token.start);

	if (ppl_at(p, "+") || ppl_at(p, "-"))
	{
		key->text = ppl_at(p, "-") ? "desc" : "asc";
		ppl_add(key, "sign", ppl_syntax(PPL_SYNTAX_STRING, ppl_token_text(p), p->token.start));
		ppl_advance(p);
	}
	if (ppl_at_keyword(p, "auto|str|num|ip") && ppl_next_is(p, "("))
	{
		ppl_add(key, "as", ppl_parse_keyword(p, "auto|str|num|ip"));
		ppl_expect(p, "(");
		ppl_add(key, "field", ppl_parse_name(p));
		ppl_expect(p, ")");
	}
	else
		ppl_add(key, "field", parse_sort_field(p));
	if (ppl_at_keyword(p, "asc|a|desc|d"))
		key->text = *ppl_add(key, "suffix", ppl_parse_keyword(p, "asc|a|desc|d"))->text == 'd' ? "desc" : "asc";
	return key;
}

PplSortKey *
ppl_bind_sort_key(PplRel *in, const PplSyntax *key)
{
	PplExpr *value = ppl_bind_field(in, ppl_child(key, "field"))->value;
	const char *as = ppl_child_text(key, "as", "auto");

	if (strcmp(as, "auto") != 0)
		value = ppl_cast(value, ppl_type(*as == 's' ? PPL_STRING : *as == 'n' ? PPL_DOUBLE : PPL_IP));
	return ppl_sort_key(value, strcmp(key->text, "desc") == 0);
}

/* sort [count] key {"," key} */
static void
parse_sort(PplParser *p, PplSyntax *command)
{
	bool signs = false;
	bool suffixes = false;

	ppl_add(command, "count", ppl_accept_count(p));
	ppl_parse_list(p, command, "key", ppl_parse_sort_key);

	/* In "- a, b desc" a reader cannot tell what "desc" covers. */
	foreach_ptr(PplSyntax, key, ppl_children(command, "key"))
	{
		signs |= ppl_child(key, "sign") != NULL;
		suffixes |= ppl_child(key, "suffix") != NULL;
		if (signs && suffixes)
			ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("sort cannot mix + and - with asc and desc"),
					ppl_errsyntax(p), ppl_errposition(key->location));
	}
}

static PplRel *
lower_sort(PplRel *in, const PplSyntax *command)
{
	int64 count = ppl_child_int(command, "count", 0);
	List *keys = NIL;

	foreach_ptr(PplSyntax, key, ppl_children(command, "key"))
		keys = lappend(keys, ppl_bind_sort_key(in, key));
	in = ppl_sort(in, keys);
	return count > 0 ? ppl_limit(in, count, 0) : in;
}

PplRel *
ppl_newest_first(PplRel *in)
{
	const PplField *time = ppl_lookup_field(in, "@timestamp");

	return time ? ppl_sort(in, list_make1(ppl_sort_key(time->value, true))) : in;
}

static PplRel *
lower_reverse(PplRel *in, const PplSyntax *command)
{
	return in->sorted ? ppl_reverse(in) : ppl_newest_first(in);
}

/* tail [count] */
static void
parse_tail(PplParser *p, PplSyntax *command)
{
	ppl_add(command, "count", ppl_accept_count(p));
}

static PplRel *
lower_tail(PplRel *in, const PplSyntax *command)
{
	PplRel *rel = ppl_reverse(in->order != NIL ? in : ppl_numbered(in));

	rel->sorted = true;
	return ppl_limit(rel, ppl_child_int(command, "count", 10), 0);
}

const PplCommandDef ppl_order_commands[] = {
	{"sort", "[count] [+|-] field [asc|desc], ...", parse_sort, lower_sort,
	 "Sorts, with nulls as the smallest values, and keeps the first count rows if that is given. "
	 "str(field), num(field) and ip(field) sort by the converted value.",
	 "source=logs | sort 3 - status, url | fields status, url"},
	{"reverse", "", NULL, lower_reverse,
	 "Reverses the last sort. With none it sorts by @timestamp, newest first, or if there is no such field does nothing.",
	 "source=hosts | sort cores | reverse | fields host, cores"},
	{"tail", "[count]", parse_tail, lower_tail, "Keeps the last rows, 10 by default, last first. Not in OpenSearch.",
	 "source=logs | sort @timestamp | tail 2 | fields @timestamp, url"},
	{NULL}};
