/*
 * json_path.c
 *	  The paths of the JSON functions: a.b{0}.c{} or, as in JSONPath, $.a['b'][0].c[*].
 */
#include "postgres.h"

#include "runtime/json_tree.h"

pg_noreturn static void
report_bad_path(const char *path)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("invalid JSON path \"%s\"", path),
			errhint("A path is made of keys, indexes and wildcards, as in a.b{0}, a{}.b and ['a key']."));
}

static const char *
skip_spaces(const char *s)
{
	return s + strspn(s, " ");
}

/* A quoted key, in which a backslash protects the next character.  These two return where they end, or NULL. */
static const char *
read_quoted(const char *s, PplJsonStep *step)
{
	const char *end = s + 1;
	char *name;

	for (; *end != *s; end++)
		if (*end == '\0' || (*end == '\\' && *++end == '\0'))
			return NULL;
	step->kind = PPL_JSON_KEY;
	step->name.start = name = palloc(end - s);
	while (++s < end)
		*name++ = *s == '\\' ? *++s : *s;
	step->name.end = name;
	return end + 1;
}

/* ("{" | "[") [index | "*" | quoted] ("}" | "]") */
static const char *
read_subscript(const char *s, PplJsonStep *step)
{
	char close = *s == '{' ? '}' : ']';

	s = skip_spaces(s + 1);
	step->kind = PPL_JSON_EVERY;
	if (*s == '\'' || *s == '"')
		s = read_quoted(s, step);
	else if (*s == '*')
		s++;
	else if (*s != close)
	{
		char *end;
		int64 index = strtoi64(s, &end, 10);

		step->kind = PPL_JSON_INDEX;
		step->index = Max(Min(index, PG_INT32_MAX), PG_INT32_MIN);
		s = end;
	}
	return s != NULL && *skip_spaces(s) == close ? skip_spaces(s) + 1 : NULL;
}

/* ["$" ["."]] [step {["."] step}].  The steps point into the text. */
PplJsonStep *
ppl_json_path(const char *path)
{
	const char *s = path[0] != '$' ? path : path[1] != '.' ? path + 1 : path + 2;
	int room = 8;
	int count = 0;
	PplJsonStep *steps = palloc(room * sizeof(PplJsonStep));

	while (*s != '\0')
	{
		PplJsonStep *step = &steps[count++];
		size_t length = strcspn(s, ".{[");

		if (*s == '{' || *s == '[')
			s = read_subscript(s, step);
		else
		{
			*step = (PplJsonStep){length == 1 && *s == '*' ? PPL_JSON_EVERY : PPL_JSON_KEY, {s, s + length}};
			s = length > 0 ? s + length : NULL;
		}
		if (s == NULL || (*s == '.' && *++s == '\0'))
			report_bad_path(path);
		CHECK_FOR_INTERRUPTS();
		if (count == room)
			steps = repalloc(steps, (room *= 2) * sizeof(PplJsonStep));
	}
	steps[count].kind = PPL_JSON_END;
	return steps;
}
