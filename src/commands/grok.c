/*
 * grok.c
 *	  The grok command: a regular expression assembled from named patterns.
 *
 * Expansion always ends: the stock patterns form no cycle, and a definition in
 * a query can hold no braces, so it refers to nothing.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "commands/extract.h"
#include "commands/grok.h"

#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"
#define MAX_EXPANSION (64 * 1024)

/* The n-th capture is a group with this name and n after it. */
#define GROUP_PREFIX "_grok"

typedef struct Capture
{
	const char *field;
	PplKind kind;
} Capture;

typedef struct Expansion
{
	StringInfoData regex;
	List *captures;
	List *defined; /* the query's own patterns, the latest first */
	int location;
} Expansion;

static const struct
{
	const char *name;
	PplKind kind;
} capture_types[] = {
	{"string", PPL_STRING},  {"text", PPL_STRING},   {"boolean", PPL_BOOLEAN}, {"byte", PPL_SMALLINT},
	{"short", PPL_SMALLINT}, {"int", PPL_INT},       {"integer", PPL_INT},     {"long", PPL_BIGINT},
	{"float", PPL_FLOAT},    {"double", PPL_DOUBLE}, {"date", PPL_TIMESTAMP},  {"datetime", PPL_TIMESTAMP},
};

static void expand(Expansion *e, const char *pattern);

static const char *
find_definition(const Expansion *e, const char *name)
{
	List *known = NIL;

	foreach_ptr(PplGrokPattern, own, e->defined)
		if (strcmp(own->name, name) == 0)
			return own->definition;
	for (const PplGrokPattern *stock = ppl_grok_patterns; stock->name != NULL; stock++)
		if (strcmp(stock->name, name) == 0)
			return stock->definition;
	for (const PplGrokPattern *stock = ppl_grok_patterns; stock->name != NULL; stock++)
		known = lappend(known, unconstify(char *, stock->name));
	ereport(ERROR, errcode(ERRCODE_UNDEFINED_OBJECT), errmsg("grok pattern \"%s\" does not exist", name),
			ppl_errsuggest(name, known), ppl_errposition(e->location));
}

static PplKind
find_type(const Expansion *e, const char *name)
{
	for (int i = 0; i < lengthof(capture_types); i++)
		if (pg_strcasecmp(capture_types[i].name, name) == 0)
			return capture_types[i].kind;
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("grok cannot convert a field to \"%s\"", name),
			errhint("The types are string, boolean, short, int, long, float, double and date, which takes no format."),
			ppl_errposition(e->location));
}

/* The text after "*s" up to one of the characters in "until", where "*s" is left. */
static char *
read_part(const char **s, const char *until)
{
	const char *start = *s + 1;

	*s = start + strcspn(start, until);
	return pnstrdup(start, *s - start);
}

/* "%{" name [":" field [(":" | ";") type]] ["=" definition] "}".  Returns what follows. */
static const char *
expand_reference(Expansion *e, const char *start)
{
	const char *s = start + strlen("%");
	const char *name = read_part(&s, ":={}");
	Capture *capture = palloc(sizeof(Capture));

	capture->field = *s == ':' ? read_part(&s, ":;={}") : name;
	capture->kind = *s == ':' || *s == ';' ? find_type(e, read_part(&s, "={}")) : PPL_STRING;
	if (*s == '=')
	{
		PplGrokPattern *own = palloc(sizeof(PplGrokPattern));

		*own = (PplGrokPattern){name, read_part(&s, "{}")};
		e->defined = lcons(own, e->defined);
	}
	if (*s != '}' || *capture->field == '\0')
		ereport(
			ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("malformed grok reference \"%.*s\"", (int) (s - start), start),
			errhint("Write %%{PATTERN}, %%{PATTERN:field} or %%{PATTERN:field:type}."), ppl_errposition(e->location));

	if (strcmp(capture->field, "UNWANTED") == 0)
		appendStringInfoString(&e->regex, "(?:");
	else
	{
		appendStringInfo(&e->regex, "(?<" GROUP_PREFIX "%d>", list_length(e->captures));
		e->captures = lappend(e->captures, capture);
	}
	expand(e, find_definition(e, name));
	appendStringInfoChar(&e->regex, ')');
	return s + 1;
}

/* "%{2}" is a repeated percent sign. */
static void
expand(Expansion *e, const char *s)
{
	while (*s != '\0')
	{
		if (s[0] == '%' && s[1] == '{' && strspn(s + 2, NAME_CHARACTERS) > strspn(s + 2, "0123456789"))
			s = expand_reference(e, s);
		else
			appendStringInfoChar(&e->regex, *s++);
		if (e->regex.len > MAX_EXPANSION)
			ppl_error(ERRCODE_PROGRAM_LIMIT_EXCEEDED, e->location, "grok pattern expands to more than %d bytes",
					  MAX_EXPANSION);
	}
}

/* A group that the query wrote as (?<name>...) captures a string. */
static Capture
capture_of(const Expansion *e, const char *group)
{
	int n;

	if (sscanf(group, GROUP_PREFIX "%9d", &n) == 1 && n < list_length(e->captures))
		return *(Capture *) list_nth(e->captures, n);
	return (Capture){group, PPL_STRING};
}

/* Text that was not found is empty; a value of another type is null, as is one that does not convert. */
static PplExpr *
convert(PplExpr *text, PplKind kind)
{
	if (kind == PPL_STRING)
		return ppl_sql(text->type, "COALESCE(ppl.unquote($1), '')", text);
	return ppl_cast(ppl_sql(ppl_type(PPL_VARIANT), "to_jsonb(ppl.unquote($1))", text), ppl_type(kind));
}

/* Where several groups have one name, the first that takes part gives the value. */
static PplRel *
lower_grok(PplRel *in, const PplSyntax *command)
{
	const PplSyntax *source = ppl_child(command, "pattern");
	PplExpr *subject = ppl_bind_subject(in, command);
	Expansion e = {.location = source->location};
	PplType string = ppl_type(PPL_STRING);
	List *fields = NIL;
	List *kinds = NIL;
	PplExpr *pattern;
	int group = 0;

	if (source->text[strspn(source->text, " \t\r\n")] == '\0')
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, source->location, "grok pattern is empty");
	initStringInfo(&e.regex);
	expand(&e, source->text);
	pattern = ppl_located(ppl_string(e.regex.data), source->location);

	foreach_ptr(char, name, ppl_check_pattern(pattern))
	{
		PplExpr *text = ppl_sql(string, "ppl.regexp_extract($1, $2, $3)", subject, pattern, ppl_int(++group));
		Capture capture;
		PplField *earlier;

		if (name == NULL)
			continue;
		capture = capture_of(&e, name);
		if ((earlier = ppl_field_named(fields, capture.field)) != NULL)
			earlier->value = ppl_sql(string, "COALESCE($1, $2)", earlier->value, text);
		else
		{
			fields = lappend(fields, ppl_field(capture.field, text));
			kinds = lappend_int(kinds, capture.kind);
		}
	}
	for (int i = 0; i < list_length(fields); i++)
	{
		PplField *field = list_nth(fields, i);

		in = ppl_set_field(in, field->name, convert(field->value, list_nth_int(kinds, i)));
	}
	return in;
}

const PplCommandDef ppl_grok_commands[] = {
	{"grok", "field 'pattern'", ppl_parse_field_and_pattern, lower_grok,
	 "Finds a regular expression in which %{NAME:field} stands for a stock pattern, such as WORD, NUMBER, IP, "
	 "TIMESTAMP_ISO8601 or COMMONAPACHELOG, and makes a field of what it matched, less any enclosing quotes. Where "
	 "nothing is found, the fields are empty strings. %{NAME:field:int} converts the field, and %{NAME:field=regex} "
	 "defines a pattern.",
	 "source=logs | grok message '%{WORD:method} %{URIPATH:path} took %{INT:ms:int}ms' | fields method, path, ms"},
	{NULL}};
