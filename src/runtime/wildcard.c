/*
 * wildcard.c
 *	  Numbering the wildcards in the pattern of a log message, and finding what
 *	  they stand for.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/json.h"

#include "compat.h"
#include "runtime/wildcard.h"

PG_FUNCTION_INFO_V1(ppl_number_wildcards);
PG_FUNCTION_INFO_V1(ppl_wildcard_values);

/* The text before, between and after the wildcards. */
static List *
fixed_parts(const text *pattern)
{
	const char *s = text_to_cstring(pattern);
	List *parts = NIL;

	for (const char *wildcard; (wildcard = ppl_find_wildcard(s)) != NULL; s = strchr(wildcard, '>') + 1)
	{
		CHECK_FOR_INTERRUPTS();
		parts = lappend(parts, pnstrdup(s, wildcard - s));
	}
	return lappend(parts, pstrdup(s));
}

Datum
ppl_number_wildcards(PG_FUNCTION_ARGS)
{
	List *parts = fixed_parts(PG_GETARG_TEXT_PP(0));
	StringInfoData out;

	initStringInfo(&out);
	appendStringInfoString(&out, linitial(parts));
	for (int i = 1; i < list_length(parts); i++)
		appendStringInfo(&out, "<token%d>%s", i, (char *) list_nth(parts, i));
	PG_RETURN_TEXT_P(cstring_to_text(out.data));
}

/* A wildcard stands for the text up to the next fixed part.  Stops where the message and the pattern part ways. */
static void
collect_values(List *parts, const char *message, List **values)
{
	const char *end = message;

	if (strncmp(message, linitial(parts), strlen(linitial(parts))) != 0)
		return;
	for (int i = 1; i < list_length(parts); i++)
	{
		const char *start = end + strlen(list_nth(parts, i - 1));
		const char *next = list_nth(parts, i);

		CHECK_FOR_INTERRUPTS();
		if (*next != '\0')
			end = strstr(start, next);
		else
			end = i == list_length(parts) - 1 ? start + strlen(start) : NULL;
		if (end == NULL)
			return;
		values[i] = lappend(values[i], pnstrdup(start, end - start));
	}
}

/* {"<token1>": [its value in each message], ...} */
Datum
ppl_wildcard_values(PG_FUNCTION_ARGS)
{
	List *parts = fixed_parts(PG_GETARG_TEXT_PP(0));
	ArrayIterator messages = array_create_iterator(PG_GETARG_ARRAYTYPE_P(1), 0, NULL);
	List **values = palloc0(list_length(parts) * sizeof(List *));
	StringInfoData json;
	Datum message;
	bool isnull;

	while (array_iterate(messages, &message, &isnull))
		if (!isnull)
			collect_values(parts, TextDatumGetCString(message), values);

	initStringInfo(&json);
	for (int i = 1; i < list_length(parts) && values[i] != NIL; i++)
	{
		appendStringInfo(&json, "%s\"<token%d>\":", i > 1 ? "," : "", i);
		for (int j = 0; j < list_length(values[i]); j++)
		{
			appendStringInfoChar(&json, j > 0 ? ',' : '[');
			escape_json(&json, list_nth(values[i], j));
		}
		appendStringInfoChar(&json, ']');
	}
	return DirectFunctionCall1(jsonb_in, CStringGetDatum(psprintf("{%s}", json.data)));
}
