/*
 * extract.c
 *	  Commands that filter, take apart or rewrite text with a regular expression.
 *
 * Each group becomes a call of its own, so one that nothing reads costs nothing.
 * Calls with the same pattern share one match when the query runs.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "commands/extract.h"
#include "settings.h"

void
ppl_parse_field_and_pattern(PplParser *p, PplSyntax *command)
{
	ppl_add(command, "field", ppl_parse_value(p));
	ppl_add(command, "pattern", ppl_parse_string(p));
}

PplExpr *
ppl_bind_subject(PplRel *in, const PplSyntax *command)
{
	return ppl_coerce(ppl_bind(in, ppl_child(command, "field")), PPL_STRING);
}

/* regex field ("=" | "!=") string */
static void
parse_regex(PplParser *p, PplSyntax *command)
{
	ppl_add(command, "field", ppl_parse_name(p));
	if (ppl_at(p, "!="))
		ppl_add(command, "negated", ppl_syntax(PPL_SYNTAX_BOOLEAN, "true", p->token.start));
	if (!ppl_accept(p, "!="))
		ppl_expect(p, "=");
	ppl_add(command, "pattern", ppl_parse_string(p));
}

static PplRel *
lower_regex(PplRel *in, const PplSyntax *command)
{
	const PplSyntax *name = ppl_child(command, "field");
	PplExpr *field = ppl_bind(in, name);
	PplExpr *matches;

	if (field->type.kind != PPL_STRING && field->type.kind != PPL_VARIANT)
		ppl_error(ERRCODE_DATATYPE_MISMATCH, name->location, "regex needs a string, but field \"%s\" is %s", name->text,
				  ppl_type_name(field->type));
	matches = ppl_matches(ppl_coerce(field, PPL_STRING), ppl_bind(in, ppl_child(command, "pattern")));
	return ppl_filter(in, ppl_child(command, "negated") ? ppl_not(matches) : matches);
}

/* A field for each named group.  The template is given the subject, the pattern, the group's number and "extra". */
static PplRel *
set_groups(PplRel *rel, PplType type, const char *template, PplExpr *subject, PplExpr *pattern, PplExpr *extra)
{
	int group = 0;

	foreach_ptr(char, name, ppl_check_pattern(pattern))
	{
		group++;
		if (name != NULL)
			rel = ppl_set_field(rel, name, ppl_sql(type, template, subject, pattern, ppl_int(group), extra));
	}
	return rel;
}

static PplRel *
lower_parse(PplRel *in, const PplSyntax *command)
{
	return set_groups(in, ppl_type(PPL_STRING), "COALESCE(ppl.regexp_parse($1, $2, $3), '')",
					  ppl_bind_subject(in, command), ppl_bind(in, ppl_child(command, "pattern")), NULL);
}

/* rex {option} string {option}, where "field" is required */
static void
parse_rex(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"field", ppl_parse_name},
										{"mode", NULL, "extract|sed"},
										{"max_match", ppl_parse_count},
										{"offset_field", ppl_parse_label},
										{NULL}};

	ppl_parse_options(p, command, options);
	ppl_add(command, "pattern", ppl_parse_string(p));
	ppl_parse_options(p, command, options);
	if (ppl_child(command, "field") == NULL)
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("rex needs the option \"field\""), ppl_errsyntax(p),
				ppl_errposition(command->location));
}

pg_noreturn static void
report_bad_sed(const PplSyntax *script)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("invalid sed expression \"%s\"", script->text),
			errhint("Write s/pattern/replacement/, perhaps followed by g, i or a number, or else y/from/to/."),
			ppl_errposition(script->location));
}

/* The text up to the next "/" that no backslash quotes, and step past that. */
static PplExpr *
read_sed_part(const PplSyntax *script, const char **s)
{
	StringInfoData part;

	initStringInfo(&part);
	for (; **s != '/'; appendStringInfoChar(&part, *(*s)++))
	{
		if (**s == '\\' && *++*s != '/')
			appendStringInfoChar(&part, '\\');
		if (**s == '\0')
			report_bad_sed(script);
	}
	++*s;
	return ppl_located(ppl_string(part.data), script->location);
}

/* Unlike sed, and as in OpenSearch, "s" with no flags replaces every match. */
static PplExpr *
bind_sed(PplExpr *subject, const PplSyntax *script)
{
	const char *flags = script->text + Min(strlen(script->text), strlen("s/"));
	PplExpr *from = read_sed_part(script, &flags);
	PplExpr *to = read_sed_part(script, &flags);
	int occurrence = strchr(flags, 'g') == NULL;

	if (*from->text == '\0')
		report_bad_sed(script);
	if (strncmp(script->text, "y/", 2) == 0 && *flags == '\0')
		return ppl_sql(subject->type, "translate($1, $2, $3)", subject, from, to);
	if (strncmp(script->text, "s/", 2) != 0)
		report_bad_sed(script);

	if (flags[strspn(flags, "0123456789")] == '\0')
		occurrence = (int) Min(strtod(flags, NULL), PG_INT32_MAX);
	else if (flags[strspn(flags, "gi")] != '\0')
		report_bad_sed(script);
	if (strchr(flags, 'i'))
		from = ppl_located(ppl_string(psprintf("(?i)%s", from->text)), from->location);
	return ppl_replace_matches(subject, from, to, occurrence);
}

static int
bind_max_match(const PplSyntax *command)
{
	int most = ppl_child_int(command, "max_match", 1);

	if (most > ppl_max_match_limit)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("max_match=%d is over the limit of %d", most, ppl_max_match_limit),
				errhint("Raise the setting ppl.max_match_limit."),
				ppl_errposition(ppl_child(command, "max_match")->location));
	return most == 0 ? ppl_max_match_limit : most;
}

static PplRel *
lower_rex(PplRel *in, const PplSyntax *command)
{
	PplExpr *subject = ppl_bind_subject(in, command);
	PplExpr *pattern = ppl_bind(in, ppl_child(command, "pattern"));
	const PplSyntax *offsets = ppl_child(command, "offset_field");
	PplType string = ppl_type(PPL_STRING);
	int most = bind_max_match(command);
	PplRel *rel;

	if (strcmp(ppl_child_text(command, "mode", "extract"), "sed") == 0)
	{
		if (offsets != NULL || most > 1)
			ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, (offsets ? offsets : ppl_child(command, "max_match"))->location,
					  "%s cannot be used with mode=sed", offsets ? "offset_field" : "max_match");
		return ppl_set_field(in, ppl_bind_field(in, ppl_child(command, "field"))->name,
							 bind_sed(subject, ppl_child(command, "pattern")));
	}

	if (most > 1)
		rel = set_groups(in, ppl_array_type(string), "ppl.regexp_extract_all($1, $2, $3, $4)", subject, pattern,
						 ppl_int(most));
	else
		rel = set_groups(in, string, "ppl.regexp_extract($1, $2, $3)", subject, pattern, NULL);
	if (rel == in)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("rex needs a pattern with a named group"),
				errhint("Write one as (?<name>...)."), ppl_errposition(pattern->location));
	if (offsets != NULL)
		rel = ppl_set_field(rel, offsets->text, ppl_sql(string, "ppl.regexp_offsets($1, $2)", subject, pattern));
	return rel;
}

/* string "with" string */
static PplSyntax *
parse_replacement(PplParser *p)
{
	PplSyntax *pair = ppl_syntax(PPL_SYNTAX_CLAUSE, NULL, p->token.start);

	ppl_add(pair, "pattern", ppl_parse_string(p));
	ppl_expect(p, "with");
	ppl_add(pair, "with", ppl_parse_string(p));
	return pair;
}

/* replace replacement {"," replacement} "in" field {[","] field} */
static void
parse_replace(PplParser *p, PplSyntax *command)
{
	ppl_parse_list(p, command, "replacement", parse_replacement);
	ppl_expect(p, "in");
	ppl_parse_loose_list(p, command, "field", ppl_parse_name, NULL);
}

/* Text with wildcards as a regular expression, or as the replacement for one.  Counts the wildcards. */
static PplExpr *
bind_wildcards(const PplSyntax *text, bool is_pattern, int *count)
{
	StringInfoData out;

	initStringInfo(&out);
	*count = 0;
	for (const char *s = text->text; *s != '\0'; s++)
	{
		if (*s == '*')
		{
			++*count;
			appendStringInfo(&out, is_pattern ? "(?<w%d>.*?)" : "${w%d}", *count);
			continue;
		}
		if (*s == '\\' && *++s == '\0')
			ppl_error(ERRCODE_INVALID_ESCAPE_SEQUENCE, text->location, "\"%s\" ends with a backslash", text->text);
		if (strchr("\\^$.|?*+()[]{}", *s))
			appendStringInfoChar(&out, '\\');
		appendStringInfoChar(&out, *s);
	}
	return ppl_located(ppl_string(is_pattern ? psprintf("^%s$", out.data) : out.data), text->location);
}

/* Plain text is replaced wherever it occurs; a pattern with "*" has to match the whole value. */
static PplExpr *
bind_replacement(PplExpr *value, const PplSyntax *pair)
{
	const PplSyntax *from = ppl_child(pair, "pattern");
	const PplSyntax *to = ppl_child(pair, "with");
	PplExpr *pattern;
	PplExpr *replacement;
	int captured;
	int used;

	if (strchr(from->text, '*') == NULL)
		return ppl_sql(value->type, "replace($1, $2, $3)", value, ppl_string(from->text), ppl_string(to->text));
	pattern = bind_wildcards(from, true, &captured);
	replacement = bind_wildcards(to, false, &used);
	if (used != 0 && used != captured)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("wildcards differ in number: the pattern has %d and the replacement %d", captured, used),
				errhint("Give the replacement as many as the pattern, or none. A literal asterisk is written \\*."),
				ppl_errposition(to->location));
	return ppl_replace_matches(value, pattern, replacement, 0);
}

static PplRel *
lower_replace(PplRel *in, const PplSyntax *command)
{
	PplRel *rel = in;
	List *seen = NIL;

	foreach_ptr(PplSyntax, name, ppl_children(command, "field"))
	{
		PplField *field = ppl_bind_field(in, name);
		PplExpr *value = ppl_cast(field->value, ppl_type(PPL_STRING));

		if (ppl_field_named(seen, field->name))
			ppl_error(ERRCODE_DUPLICATE_COLUMN, name->location, "field \"%s\" is listed twice", field->name);
		seen = lappend(seen, field);
		foreach_ptr(PplSyntax, pair, ppl_children(command, "replacement"))
			value = bind_replacement(value, pair);
		rel = ppl_replace_field(rel, field->name, value);
	}
	return rel;
}

const PplCommandDef ppl_extract_commands[] = {
	{"regex", "field = 'pattern' | field != 'pattern'", parse_regex, lower_regex,
	 "Keeps the rows in which a Java regular expression matches some part of the field, or none. A null is dropped "
	 "either way.",
	 "source=logs | regex message='took [0-9]{2}ms' | fields message"},
	{"parse", "field 'pattern'", ppl_parse_field_and_pattern, lower_parse,
	 "Makes a field of each named group of a Java regular expression that matches the whole value. Where it does not "
	 "match, the fields are empty strings.",
	 "source=logs | parse message '(?<method>[A-Z]+) .* for (?<user>.+)' | fields method, user"},
	{"rex", "field=name [mode=extract|sed] 'pattern' [max_match=count] [offset_field=name]", parse_rex, lower_rex,
	 "Makes a field of each named group of a Java regular expression, null where it is not found. A max_match over 1 "
	 "gives arrays, and 0 means ppl.max_match_limit, 10 by default. offset_field receives the groups' positions. With "
	 "mode=sed the pattern is s/regex/replacement/flags or y/from/to/, and rewrites the field: no flag or g replaces "
	 "every match, a number that match, and i the first, ignoring case.",
	 "source=logs | rex field=message 'took (?<ms>[0-9]+)ms' | fields message, ms"},
	{"replace", "'text' with 'text', ... in field, ...", parse_replace, lower_replace,
	 "Replaces text in fields, one pair after another. Text with * must match the whole value, and each * of the "
	 "replacement stands for what the matching one took; \\* is an asterisk.",
	 "source=logs | replace 'web-*' with 'node *' in host | fields host"},
	{NULL}};
