/*
 * patterns.c
 *	  The patterns command: what log messages have in common.
 *
 * Either method gives each row a pattern; aggregation then groups by it.
 */
#include "postgres.h"

#include "commands/extract.h"
#include "commands/stats.h"

/* patterns expression [by] {option} */
static void
parse_patterns(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"method", NULL, "simple_pattern|brain"},
										{"mode", NULL, "label|aggregation"},
										{"max_sample_count", ppl_parse_count},
										{"buffer_limit", ppl_parse_count},
										{"show_numbered_token", ppl_parse_boolean},
										{"new_field", ppl_parse_label},
										{"pattern", ppl_parse_string},
										{"variable_count_threshold", ppl_parse_count},
										{"frequency_threshold_percentage", ppl_parse_number},
										{NULL}};

	ppl_add(command, "field", ppl_parse_value(p));
	ppl_parse_by(p, command);
	ppl_parse_options(p, command, options);
}

static void
refuse_option(const PplSyntax *command, const char *name, const char *method)
{
	const PplSyntax *option = ppl_child(command, name);

	if (option != NULL)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, option->location, "option \"%s\" needs method=%s", name, method);
}

static PplExpr *
bind_simple(PplRel *in, const PplSyntax *command, PplExpr *message)
{
	PplExpr *variable = *ppl_child_text(command, "pattern", "") ? ppl_bind(in, ppl_child(command, "pattern"))
																: ppl_string("[a-zA-Z0-9]+");

	refuse_option(command, "variable_count_threshold", "brain");
	refuse_option(command, "frequency_threshold_percentage", "brain");
	return ppl_if(ppl_test("octet_length($1) > 0", message),
				  ppl_replace_matches(message, variable, ppl_string("<*>"), 0), ppl_string(""));
}

/* "choice" is as ppl.brain() takes it. */
static PplExpr *
add_brain(PplRel **rel, const PplSyntax *command, PplExpr *message, List *keys, const char *choice)
{
	double share = strtod(ppl_child_text(command, "frequency_threshold_percentage", "0.3"), NULL);
	PplExpr *call;

	refuse_option(command, "pattern", "simple_pattern");
	if (share < 0 || share > 1)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, ppl_child(command, "frequency_threshold_percentage")->location,
				  "frequency_threshold_percentage must be from 0 to 1");
	call =
		ppl_sql(message->type, "ppl.brain($1, $2, $3, $4, $5) OVER ()", message,
				ppl_int(ppl_child_int(command, "buffer_limit", 100000)),
				ppl_int(ppl_child_int(command, "variable_count_threshold", 5)), ppl_double(share), ppl_string(choice));
	*rel = ppl_numbered(*rel);
	return ppl_window(rel, "pattern", call,
					  (PplWindow){ppl_field_values(keys), (*rel)->order, PPL_FIRST_ROW, PPL_LAST_ROW});
}

/* The pattern's field and, if the wildcards are to be numbered, "count" and then what they stand for in the samples. */
static PplRel *
set_results(PplRel *rel, const PplSyntax *command, PplExpr *pattern, PplField *count, PplExpr *samples)
{
	bool numbered = ppl_child_bool(command, "show_numbered_token", false);

	rel = ppl_set_field(rel, ppl_child_text(command, "new_field", "patterns_field"),
						numbered ? ppl_sql(pattern->type, "ppl.number_wildcards($1)", pattern) : pattern);
	if (count != NULL)
		rel = ppl_set_field(rel, count->name, count->value);
	if (numbered)
		rel = ppl_set_field(
			rel, "tokens",
			ppl_sql(ppl_type(PPL_STRUCT), "COALESCE(ppl.wildcard_values($1, $2), '{}')", pattern, samples));
	return rel;
}

static PplExpr *
aggregate(const char *name, List *args, const PplSyntax *command)
{
	return ppl_call(PPL_AGGREGATE, name, args, command->location);
}

/* A row for each key and pattern: the commonest pattern of each key first. */
static PplRel *
summarize(PplRel *in, const PplSyntax *command, List *keys, PplExpr *message, PplExpr *pattern)
{
	const PplSyntax *size = ppl_child(command, "max_sample_count");
	List *take = list_make2(message, size ? ppl_bind(in, size) : ppl_int(10));
	int nkeys = list_length(keys);
	PplRel *rel = ppl_aggregate(in, lappend(list_copy(keys), ppl_field("pattern", pattern)),
								list_make2(ppl_field("pattern_count", aggregate("count", NIL, command)),
										   ppl_field("sample_logs", aggregate("take", take, command))));
	PplField *count = list_nth(rel->fields, nkeys + 1);
	PplField *samples = llast(rel->fields);

	pattern = ((PplField *) list_nth(rel->fields, nkeys))->value;
	rel = ppl_order_by_keys(rel, nkeys, true);
	rel->order = list_concat(rel->order, list_make2(ppl_sort_key(count->value, true), ppl_sort_key(pattern, false)));
	rel = set_results(ppl_project(rel, list_copy_head(rel->fields, nkeys)), command, pattern, count, samples->value);
	return ppl_set_field(rel, samples->name, samples->value);
}

static PplRel *
lower_patterns(PplRel *in, const PplSyntax *command)
{
	bool brain = strcmp(ppl_child_text(command, "method", "simple_pattern"), "brain") == 0;
	bool label = strcmp(ppl_child_text(command, "mode", "label"), "label") == 0;
	bool numbered = ppl_child_bool(command, "show_numbered_token", false);
	PplExpr *message = ppl_compute(&in, "message", ppl_bind_subject(in, command));
	PplExpr *counted;
	List *keys = ppl_bind_by(in, command, &counted);
	PplExpr *pattern;

	if (!brain)
		pattern = bind_simple(in, command, message);
	else if (label)
		pattern = add_brain(&in, command, message, keys, numbered ? "numbered" : "nearest");
	else
	{
		in = ppl_filter(in, ppl_all_present(list_make1(message)));
		pattern = add_brain(&in, command, message, keys, "own");
	}
	if (!label)
		return summarize(in, command, keys, message, pattern);
	return set_results(in, command, pattern, NULL, ppl_sql(ppl_array_type(message->type), "ARRAY[$1]", message));
}

const PplCommandDef ppl_patterns_commands[] = {
	{"patterns",
	 "field [by field, ...] [method=simple_pattern|brain] [mode=label|aggregation] [max_sample_count=count] "
	 "[buffer_limit=count] [show_numbered_token=bool] [new_field=name] [pattern='regex'] "
	 "[variable_count_threshold=count] [frequency_threshold_percentage=fraction]",
	 parse_patterns, lower_patterns,
	 "Adds patterns_field, the message with <*> for its variable parts. simple_pattern replaces each match of pattern, "
	 "by default letters and digits. brain learns what varies from the messages of each key, buffer_limit (100000) at "
	 "a time: a rare word is variable if its place has variable_count_threshold (5) different words, and words rarer "
	 "than frequency_threshold_percentage (0.3) of a message's commonest do not decide which messages are compared. "
	 "mode=aggregation gives a row for each key and pattern, with pattern_count and up to max_sample_count (10) "
	 "sample_logs. show_numbered_token writes <token1> and so on, and adds their values as tokens.",
	 "source=logs | patterns message mode=aggregation pattern='[0-9]+|(?<=for ).+' max_sample_count=1"},
	{NULL}};
