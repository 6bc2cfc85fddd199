/*
 * convert.c
 *	  The convert command: numbers and times out of strings as logs write them.
 */
#include "postgres.h"

#include "functions/datetime.h"
#include "runtime/numeral.h"

#define FUNCTIONS "auto|ctime|dur2sec|memk|mktime|mstime|none|num|rmcomma|rmunit"
#define DEFAULT_TIME_FORMAT "%m/%d/%Y %H:%M:%S"

/* function "(" field ")" ["as" field] */
static PplSyntax *
parse_conversion(PplParser *p)
{
	PplSyntax *conversion = ppl_parse_keyword(p, FUNCTIONS);

	conversion->kind = PPL_SYNTAX_CLAUSE;
	ppl_expect(p, "(");
	ppl_add(conversion, "field", ppl_parse_name(p));
	ppl_expect(p, ")");
	ppl_add(conversion, "alias", ppl_accept_alias(p));
	return conversion;
}

/* convert ["timeformat" "=" string] conversion {[","] conversion} */
static void
parse_convert(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"timeformat", ppl_parse_string}, {NULL}};

	ppl_parse_options(p, command, options);
	ppl_parse_loose_list(p, command, "conversion", parse_conversion, NULL);
}

static PplExpr *
as_text(PplExpr *value)
{
	return ppl_cast(value, ppl_type(PPL_STRING));
}

/* Seconds since 1970, of a time or of a value that is a number already. */
static PplExpr *
as_seconds(PplExpr *value)
{
	if (value->type.kind == PPL_TIMESTAMP || value->type.kind == PPL_DATE)
		return ppl_to_epoch(value);
	return ppl_cast(ppl_is_number(value->type) ? value : as_text(value), ppl_type(PPL_DOUBLE));
}

static PplExpr *
apply(const char *function, PplExpr *value, PplExpr *format)
{
	PplType number = ppl_type(PPL_DOUBLE);

	if (strcmp(function, "none") == 0)
		return value;
	if (strcmp(function, "ctime") == 0)
		return ppl_strftime(ppl_from_epoch(as_seconds(value)), format);
	if (ppl_is_number(value->type))
		return ppl_cast(value, number);
	if (strcmp(function, "mktime") == 0)
		return ppl_sql(number, "COALESCE($1, $2)", as_seconds(value),
					   ppl_to_epoch(ppl_strptime(ppl_sql(format->type, "btrim($1)", as_text(value)), format)));
	return ppl_sql(number, psprintf("ppl.convert_%s($1)", function), as_text(value));
}

/* A blank format is null, and so is what it gives. */
static PplExpr *
time_format(const PplSyntax *command)
{
	const char *written = ppl_child_text(command, "timeformat", DEFAULT_TIME_FORMAT);
	PplSlice format = ppl_trimmed((PplSlice){written, written + strlen(written)});

	return ppl_string(format.start < format.end ? pnstrdup(format.start, format.end - format.start) : NULL);
}

/* In the place of "old", or at the end if that is NULL. */
static List *
put_field(List *fields, const PplField *old, PplField *field)
{
	ListCell *cell;

	foreach(cell, fields)
		if (lfirst(cell) == old)
			lfirst(cell) = field;
	return old ? fields : lappend(fields, field);
}

/* Every conversion reads the command's input.  Unlike with eval, a field that is replaced keeps its place. */
static PplRel *
lower_convert(PplRel *in, const PplSyntax *command)
{
	PplExpr *format = time_format(command);
	List *fields = list_copy(in->fields);
	List *converted = NIL;

	foreach_ptr(PplSyntax, conversion, ppl_children(command, "conversion"))
	{
		PplField *field = ppl_bind_field(in, ppl_child(conversion, "field"));
		const PplSyntax *alias = ppl_child(conversion, "alias");
		const char *name = alias ? alias->text : field->name;
		bool in_place = strcmp(name, field->name) == 0;
		PplField *existing = ppl_field_named(fields, name);

		if (in_place && strcmp(conversion->text, "none") == 0)
			continue;
		if (ppl_field_named(converted, field->name))
			ppl_error(ERRCODE_DUPLICATE_COLUMN, field->value->location, "field \"%s\" is converted more than once",
					  field->name);
		if (!in_place && existing != NULL && !existing->hidden)
			ppl_error(ERRCODE_DUPLICATE_COLUMN, alias->location, "field \"%s\" already exists", name);
		converted = lappend(converted, field);
		fields = put_field(fields, existing, ppl_field(name, apply(conversion->text, field->value, format)));
	}
	return ppl_project(in, fields);
}

const PplCommandDef ppl_convert_commands[] = {
	{"convert", "[timeformat=string] function(field) [as name], ...", parse_convert, lower_convert,
	 "Converts fields, to null where that fails. num reads a number with commas or a unit, rmcomma one with commas, "
	 "rmunit the number at the start, memk a size with k, m or g as kilobytes, and auto either of memk and num. "
	 "dur2sec reads [D+]HH:MM:SS and mstime [MM:]SS.SSS as seconds. ctime writes seconds since 1970 as text in "
	 "timeformat, and mktime reads them back. none changes nothing.",
	 "source=hosts | eval memory = '2g' | convert memk(memory) as kilobytes | fields host, kilobytes"},
	{NULL}};
