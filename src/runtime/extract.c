/*
 * extract.c
 *	  SQL functions that match, take apart and rewrite text.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "runtime/regex.h"

PG_FUNCTION_INFO_V1(ppl_regexp_like);
PG_FUNCTION_INFO_V1(ppl_regexp_replace);
PG_FUNCTION_INFO_V1(ppl_regexp_extract);
PG_FUNCTION_INFO_V1(ppl_regexp_extract_all);
PG_FUNCTION_INFO_V1(ppl_regexp_parse);
PG_FUNCTION_INFO_V1(ppl_regexp_offsets);
PG_FUNCTION_INFO_V1(ppl_unquote);

Datum
ppl_regexp_like(PG_FUNCTION_ARGS)
{
	const text *subject = PG_GETARG_TEXT_PP(0);

	PG_RETURN_BOOL(
		ppl_regex_test(ppl_regex_arg(fcinfo, 1, PPL_MATCH_PART), VARDATA_ANY(subject), VARSIZE_ANY_EXHDR(subject)));
}

Datum
ppl_regexp_replace(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(ppl_regex_replace(ppl_regex_arg(fcinfo, 1, PPL_MATCH_PART), PG_GETARG_TEXT_PP(0),
									   PG_GETARG_TEXT_PP(2), PG_GETARG_INT32(3)));
}

static Datum
extract_group(FunctionCallInfo fcinfo, PplExtent extent)
{
	PplRegex *regex = ppl_regex_arg(fcinfo, 1, extent);
	text *group = ppl_regex_first(regex, PG_GETARG_TEXT_PP(0)) ? ppl_regex_group(regex, PG_GETARG_INT32(2)) : NULL;

	fcinfo->isnull = group == NULL;
	PG_RETURN_TEXT_P(group);
}

/* A group of the first match. */
Datum
ppl_regexp_extract(PG_FUNCTION_ARGS)
{
	return extract_group(fcinfo, PPL_MATCH_PART);
}

/* A group of a match of the whole subject. */
Datum
ppl_regexp_parse(PG_FUNCTION_ARGS)
{
	return extract_group(fcinfo, PPL_MATCH_WHOLE);
}

/* A group of each match, up to a number of them unless that is 0.  The first match that lacks the group ends the list.
 */
Datum
ppl_regexp_extract_all(PG_FUNCTION_ARGS)
{
	PplRegex *regex = ppl_regex_arg(fcinfo, 1, PPL_MATCH_PART);
	ArrayBuildState *groups = NULL;
	bool more = ppl_regex_first(regex, PG_GETARG_TEXT_PP(0));
	text *group;

	while (more && (group = ppl_regex_group(regex, PG_GETARG_INT32(2))) != NULL)
	{
		if (groups == NULL)
			groups = initArrayResult(TEXTOID, CurrentMemoryContext, false);
		accumArrayResult(groups, PointerGetDatum(group), false, TEXTOID, CurrentMemoryContext);
		more = groups->nelems != PG_GETARG_INT32(3) && ppl_regex_next(regex);
	}
	if (groups == NULL)
		PG_RETURN_NULL();
	PG_RETURN_DATUM(makeArrayResult(groups, CurrentMemoryContext));
}

static int
compare_strings(const ListCell *a, const ListCell *b)
{
	return strcmp(lfirst(a), lfirst(b));
}

/* Where the first match's named groups are, as "domain=6-12&user=0-4". */
Datum
ppl_regexp_offsets(PG_FUNCTION_ARGS)
{
	PplRegex *regex = ppl_regex_arg(fcinfo, 1, PPL_MATCH_PART);
	List *entries = NIL;
	StringInfoData out;
	int group = 0;
	int start;
	int end;

	ppl_regex_first(regex, PG_GETARG_TEXT_PP(0));
	foreach_ptr(char, name, ppl_regex_names(regex))
		if (ppl_regex_position(regex, ++group, &start, &end) && name != NULL)
			entries = lappend(entries, psprintf("%s=%d-%d", name, start, end - 1));
	if (entries == NIL)
		PG_RETURN_NULL();
	list_sort(entries, compare_strings);
	initStringInfo(&out);
	foreach_ptr(char, entry, entries)
		appendStringInfo(&out, "%s%s", out.len > 0 ? "&" : "", entry);
	PG_RETURN_TEXT_P(cstring_to_text(out.data));
}

/* Text that is one quoted string, without the quotes.  Any other text as it is. */
Datum
ppl_unquote(PG_FUNCTION_ARGS)
{
	text *value = PG_GETARG_TEXT_PP(0);
	const char *s = VARDATA_ANY(value);
	int length = VARSIZE_ANY_EXHDR(value);
	int inside = Max(length - 2, 0);

	if (length > 0 && (*s == '"' || *s == '\'') && s[length - 1] == *s && memchr(s + 1, *s, inside) == NULL)
		value = cstring_to_text_with_len(s + 1, inside);
	PG_RETURN_TEXT_P(value);
}
