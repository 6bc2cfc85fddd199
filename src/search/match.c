/*
 * match.c
 *	  Which fields a clause searches, and whether by their words or whole.
 *
 * OpenSearch takes that from the mapping, text or keyword.  Here a comment may
 * declare it; failing that, a message is text, and any other string is text to
 * the relevance functions and to free text but a keyword to "field=value".
 */
#include "postgres.h"

#include <ctype.h>

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/json.h"

#include "plan/shape.h"
#include "search/match.h"

/* The last word in the name of a message. */
static const char *const message_names[] = {"message", "msg",         "body",    "log",     "raw",
											"title",   "description", "comment", "content", "summary"};

/* By PplClauseKind. */
static const char *const query_types[] = {"words", "bool_prefix", "phrase", "phrase_prefix",
										  "fuzzy", "wildcard",    "regexp", "range"};

static bool
is_command(const PplSearch *search)
{
	return search->options->kind == PPL_SYNTAX_COMMAND;
}

static const char *
option(const PplSearch *search, const char *name)
{
	return ppl_child_text(search->options, name, NULL);
}

static bool
option_is(const PplSearch *search, const char *name, const char *value)
{
	return strcmp(ppl_child_text(search->options, name, ""), value) == 0;
}

/* A balanced tree, since the list may be long.  NULL if it is empty. */
PplExpr *
ppl_join_conditions(List *conditions, PplExpr *(*join)(PplExpr *, PplExpr *) )
{
	int half = list_length(conditions) / 2;

	CHECK_FOR_INTERRUPTS();
	if (half == 0)
		return conditions ? linitial(conditions) : NULL;
	return join(ppl_join_conditions(list_copy_head(conditions, half), join),
				ppl_join_conditions(list_copy_tail(conditions, half), join));
}

PplExpr *
ppl_unless(PplExpr *condition)
{
	return ppl_test("$1 IS NOT TRUE", condition);
}

/* Does the name end with such a word, as error.message, log_msg and errorMessage do? */
static bool
names_message(const char *name)
{
	const char *end = name + strlen(name);
	const char *word = end;

	while (word > name && isalpha((unsigned char) word[-1]) &&
		   !(isupper((unsigned char) *word) && islower((unsigned char) word[-1])))
		word--;
	/* severityText and status_text are labels. */
	if (pg_strcasecmp(word, "text") == 0)
		return word == name || word[-1] == '.';
	for (int i = 0; i < lengthof(message_names); i++)
		if (pg_strcasecmp(word, message_names[i]) == 0)
			return true;
	return false;
}

static bool
holds_strings(const PplExpr *value)
{
	PplKind kind = value->type.kind == PPL_ARRAY ? ppl_element_type(value->type).kind : value->type.kind;

	return kind == PPL_STRING || kind == PPL_STRUCT || kind == PPL_VARIANT;
}

static List *
add_target(List *targets, const PplField *field, PplMatching matching, bool named)
{
	PplTarget *target = palloc(sizeof(PplTarget));
	PplKind kind = field->value->type.kind;

	*target = (PplTarget){field->name, field->value, matching ? matching : ppl_declared_matching(field), named};
	if (kind == PPL_NULL || kind == PPL_INTERVAL || kind == PPL_BINARY || kind == PPL_OTHER)
	{
		if (!named)
			return targets;
		target->value = ppl_cast(field->value, ppl_type(PPL_STRING));
	}
	if (target->matching == PPL_UNDECLARED && names_message(field->name))
		target->matching = PPL_BY_WORDS;
	return lappend(targets, target);
}

/* The field whose name is this one less the suffix, or NULL. */
static const PplField *
field_before(PplRel *in, const char *name, const char *suffix)
{
	int length = (int) strlen(name) - (int) strlen(suffix);

	return length > 0 && strcmp(name + length, suffix) == 0 ? ppl_lookup_field(in, pnstrdup(name, length)) : NULL;
}

/* An unknown name adds none.  "name.keyword" is the field taken whole, and "name.*" all that is inside it. */
static List *
add_targets(List *targets, const PplSearch *search, const char *name)
{
	const PplField *field = field_before(search->in, name, PPL_KEYWORD_SUFFIX);

	/* An object may have a member of that name, and JSON from a path may or may not be an object. */
	if (field != NULL && field->value->type.kind != PPL_STRUCT && ppl_field_named(search->in->fields, name) == NULL)
		targets = add_target(targets, field, PPL_BY_VALUE, true);
	if (strchr(name, '*') == NULL)
		return (field = ppl_lookup_field(search->in, name)) ? add_target(targets, field, PPL_UNDECLARED, true)
															: targets;
	if ((field = field_before(search->in, name, ".*")) != NULL && field->value->type.kind >= PPL_ARRAY)
		targets = add_target(targets, field, PPL_UNDECLARED, false);
	foreach_ptr(PplField, matched, ppl_bind_pattern(search->in, ppl_syntax(PPL_SYNTAX_NAME, name, search->location)))
		targets = add_target(targets, matched, PPL_UNDECLARED, false);
	return targets;
}

static List *
find_targets(const PplSearch *search, const PplClause *clause)
{
	const char *suffix = clause->kind == PPL_CLAUSE_PHRASE ? option(search, "quote_field_suffix") : NULL;
	List *names = clause->field ? list_make1(unconstify(char *, clause->field)) : search->fields;
	List *targets = NIL;

	foreach_ptr(char, name, names ? names : list_make1("*"))
	{
		List *exact = suffix ? add_targets(NIL, search, psprintf("%s%s", name, suffix)) : NIL;

		CHECK_FOR_INTERRUPTS();
		targets = exact ? list_concat(targets, exact) : add_targets(targets, search, name);
	}
	return targets;
}

/* All the strings of a value as one text. */
static PplExpr *
search_text(PplExpr *value)
{
	PplType string = ppl_type(PPL_STRING);

	if (value->path == NULL && value->type.kind == PPL_STRING)
		return ppl_cast(value, string);
	if (value->path == NULL && value->type.kind == PPL_ARRAY && ppl_element_type(value->type).kind == PPL_STRING)
		return ppl_sql(string, "ppl.search_text($1)", ppl_cast(value, ppl_array_type(string)));
	return ppl_sql(string, "ppl.search_text($1)",
				   value->type.oid == JSONBOID && !value->path ? value : ppl_every_value(value));
}

static void
add_member(StringInfo json, const char *key, const char *value)
{
	if (value == NULL)
		return;
	appendStringInfo(json, "%s\"%s\": ", json->len > 1 ? ", " : "", key);
	escape_json(json, value);
}

/* The clause as word_query.h describes it. */
static char *
word_query(const PplSearch *search, const PplClause *clause, bool whole)
{
	bool phrase = clause->kind == PPL_CLAUSE_PHRASE || clause->kind == PPL_CLAUSE_PHRASE_PREFIX;
	bool parsed = strstr(search->options->text, "query_string") != NULL;
	const char *analyzer = phrase ? option(search, "quote_analyzer") : NULL;
	StringInfoData json;

	initStringInfo(&json);
	appendStringInfoChar(&json, '{');
	add_member(&json, "type", clause->kind == PPL_CLAUSE_WORDS ? NULL : query_types[clause->kind]);
	add_member(&json, "query", clause->text);
	add_member(&json, "whole", whole ? "true" : NULL);
	add_member(&json, "analyzer", analyzer ? analyzer : option(search, "analyzer"));
	add_member(&json, "zero_terms_query", option(search, "zero_terms_query"));
	add_member(&json, clause->low.inclusive ? "gte" : "gt", clause->low.text);
	add_member(&json, clause->high.inclusive ? "lte" : "lt", clause->high.text);
	if (phrase)
	{
		add_member(&json, "slop",
				   clause->distance ? clause->distance : option(search, parsed ? "phrase_slop" : "slop"));
		add_member(&json, "enable_position_increments", option(search, "enable_position_increments"));
	}
	else
	{
		add_member(&json, "operator", option(search, parsed ? "default_operator" : "operator"));
		add_member(&json, "minimum_should_match", parsed ? NULL : option(search, "minimum_should_match"));
	}
	if (clause->kind == PPL_CLAUSE_FUZZY || (!parsed && !phrase))
	{
		const char *usual = ppl_child_text(search->options, "fuzziness", parsed ? "auto" : NULL);

		add_member(&json, "fuzziness", clause->distance ? clause->distance : usual);
		add_member(&json, "prefix_length", option(search, parsed ? "fuzzy_prefix_length" : "prefix_length"));
		add_member(&json, "fuzzy_transpositions", option(search, "fuzzy_transpositions"));
	}
	appendStringInfoChar(&json, '}');
	return json.data;
}

/* A relevance function is never null, so that "not" keeps rows that lack the field.  COALESCE would defeat indexes. */
static PplExpr *
false_for_null(const PplSearch *search, PplExpr *test, PplExpr *value)
{
	return is_command(search) || test == NULL ? test : ppl_and(test, ppl_all_present(list_make1(value)));
}

static PplExpr *
match_words(const PplSearch *search, PplExpr *text, const PplClause *clause, bool whole)
{
	char *json = word_query(search, clause, whole);
	const PplWordQuery *checked =
		ppl_read_word_query(DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(json))));
	PplExpr *query = ppl_constant(ppl_type(PPL_STRUCT), json);

	if (search->parameter != NULL)
	{
		query = ppl_sql(query->type, "jsonb_set($1, '{query}', ppl.to_variant($2))", query,
						ppl_cast(search->parameter, text->type));
		if (checked->required == 0)
			text = ppl_sql(text->type, "COALESCE($1, '')", text);
	}
	else if (checked->count == 0)
		return checked->required == 0 ? ppl_bool(true) : NULL;
	return false_for_null(search, ppl_test("$1 OPERATOR(ppl.@@) $2", text, query), text);
}

static PplExpr *
match_exists(PplExpr *value)
{
	if (value->path != NULL || ppl_is_json(value->type))
		return ppl_test("COALESCE($1 <> '', false)", search_text(value));
	if (value->type.kind == PPL_ARRAY)
		return ppl_test("COALESCE(cardinality($1) > 0, false)", value);
	return ppl_all_present(list_make1(value));
}

/* "status:(404 500)" lists values, where the field has no words. */
static PplExpr *
match_each_term(const PplSearch *search, PplExpr *value, const PplClause *clause)
{
	List *tests = NIL;

	foreach_ptr(PplClause, term, clause->children)
	{
		PplExpr *test = ppl_match_value(search, value, term);

		if (test == NULL)
			return NULL;
		tests = lappend(tests, test);
	}
	return ppl_join_conditions(tests, option_is(search, "default_operator", "and") ? ppl_and : ppl_or);
}

/* A number, a time, an address or a boolean.  A term that is none matches nothing, or is an error if the query is
 * strict. */
static PplExpr *
match_typed(const PplSearch *search, const PplTarget *target, const PplClause *clause)
{
	PplExpr *test;

	if (search->parameter != NULL)
		test =
			target->named ? ppl_compare("=", target->value, ppl_cast(search->parameter, ppl_type(PPL_STRING))) : NULL;
	else
		test = ppl_match_value(search, target->value, clause);
	if (test == NULL && target->named)
		test = match_each_term(search, target->value, clause);
	if (test != NULL || !target->named)
		return false_for_null(search, test, target->value);
	if (!is_command(search) && !option_is(search, "lenient", "true"))
		ereport(ERROR, errcode(ERRCODE_DATATYPE_MISMATCH),
				errmsg("cannot search %s field \"%s\" for %s", ppl_type_name(target->value->type), target->name,
					   clause->text ? psprintf("\"%s\"", clause->text) : "this range"),
				errhint("With lenient=true such a term matches nothing."));
	return ppl_bool(false);
}

static bool
takes_whole(const PplSearch *search, const PplTarget *target)
{
	return target->matching == PPL_BY_VALUE ||
		   (target->matching == PPL_UNDECLARED && target->named && is_command(search));
}

/* With a plain comparison where one will do. */
static PplExpr *
match_whole(const PplSearch *search, const PplTarget *target, const PplClause *clause)
{
	bool plain = search->parameter == NULL && !option(search, "analyzer") && !option(search, "fuzziness") &&
				 (clause->kind != PPL_CLAUSE_WILDCARD || target->value->path == NULL);
	PplExpr *test = plain ? ppl_match_value(search, target->value, clause) : NULL;

	if (test == NULL)
		return match_words(search, search_text(target->value), clause, true);
	test = ppl_or(test, match_each_term(search, target->value, clause));
	return is_command(search) || !ppl_is_json(target->value->type) ? false_for_null(search, test, target->value)
																   : ppl_test("$1 IS TRUE", test);
}

/* With analyze_wildcard, a term that only ends in a star is split into words. */
static const PplClause *
analyzed_prefix(const PplClause *wildcard)
{
	int length = strlen(wildcard->text) - 1;
	const char *stem = pnstrdup(wildcard->text, length);

	if (wildcard->text[length] != '*' || ppl_has_wildcard(stem))
		return wildcard;
	return ppl_clause(PPL_CLAUSE_BOOL_PREFIX, wildcard->field, ppl_unescape(stem));
}

/* Free text in a field that may be a label: "web-1" must not find web-2, and "web-*" should find both. */
static PplExpr *
match_label(const PplSearch *search, const PplTarget *target, const PplClause *clause)
{
	bool wildcard = clause->kind == PPL_CLAUSE_WILDCARD;
	const PplClause *phrase = wildcard ? clause : ppl_clause(PPL_CLAUSE_PHRASE, NULL, clause->text);
	PplExpr *test = match_words(search, search_text(target->value), phrase, false);

	if (test == NULL || (wildcard && strpbrk(clause->text, "-/@:.,=")))
		return ppl_or(test, match_whole(search, target, clause));
	return test;
}

/* No word holds a space, so to text this is a phrase whose stars are punctuation.  A label may fit it whole. */
static PplExpr *
match_spaced_wildcard(const PplSearch *search, const PplTarget *target, const PplClause *clause)
{
	const PplClause *phrase = ppl_clause(PPL_CLAUSE_PHRASE, NULL, ppl_unescape(clause->text));

	return ppl_or(match_words(search, search_text(target->value), phrase, false),
				  target->matching == PPL_UNDECLARED ? match_whole(search, target, clause) : NULL);
}

static PplExpr *
match_target(const PplSearch *search, const PplTarget *target, const PplClause *clause)
{
	bool ranges_by_value = target->matching == PPL_UNDECLARED || ppl_is_json(target->value->type);

	if (clause->kind == PPL_CLAUSE_EXISTS)
		return match_exists(target->value);
	if (!holds_strings(target->value))
		return match_typed(search, target, clause);
	if (takes_whole(search, target) || (clause->kind == PPL_CLAUSE_RANGE && ranges_by_value))
		return match_whole(search, target, clause);
	if (is_command(search) && clause->kind == PPL_CLAUSE_WILDCARD && strchr(clause->text, ' '))
		return match_spaced_wildcard(search, target, clause);
	if (is_command(search) && target->matching == PPL_UNDECLARED)
		return match_label(search, target, clause);
	if (clause->kind == PPL_CLAUSE_WILDCARD && option_is(search, "analyze_wildcard", "true"))
		clause = analyzed_prefix(clause);
	return match_words(search, search_text(target->value), clause, false);
}

static PplExpr *
join_texts(PplExpr *a, PplExpr *b)
{
	return ppl_sql(ppl_type(PPL_STRING), "ppl.search_text(ARRAY[$1, $2])", ppl_collate_c(a), ppl_collate_c(b));
}

/* With the type cross_fields, the words may be spread over the fields. */
static PplExpr *
match_fields(const PplSearch *search, const PplClause *clause)
{
	bool across = clause->kind == PPL_CLAUSE_WORDS && option_is(search, "type", "cross_fields");
	List *targets = find_targets(search, clause);
	List *tests = NIL;
	List *texts = NIL;
	bool has_text = false;

	foreach_ptr(PplTarget, target, targets)
	{
		PplExpr *test = NULL;

		CHECK_FOR_INTERRUPTS();
		has_text |= holds_strings(target->value);
		if (across && holds_strings(target->value) && !takes_whole(search, target))
			texts = lappend(texts, search_text(target->value));
		else if ((test = match_target(search, target, clause)) != NULL)
			tests = lappend(tests, test);
	}
	return ppl_or(ppl_join_conditions(tests, ppl_or),
				  texts               ? match_words(search, ppl_join_conditions(texts, join_texts), clause, false)
				  : has_text || tests ? NULL
									  : ppl_bool(false));
}

static PplExpr *
add_counts(PplExpr *a, PplExpr *b)
{
	return ppl_sql(a->type, "$1 + $2", a, b);
}

static PplExpr *
at_least(int required, List *tests)
{
	List *counts = NIL;

	if (required > list_length(tests))
		return ppl_bool(false);
	if (required <= 1 || required == list_length(tests))
		return required == 0 ? NULL : ppl_join_conditions(tests, required == 1 ? ppl_or : ppl_and);
	foreach_ptr(PplExpr, test, tests)
		counts = lappend(counts, ppl_if(test, ppl_int(1), ppl_int(0)));
	return ppl_compare(">=", ppl_join_conditions(counts, add_counts), ppl_int(required));
}

/* For minimum_should_match, each term of a run counts. */
static List *
separate_terms(List *clauses)
{
	List *separate = NIL;

	foreach_ptr(PplClause, clause, clauses)
	{
		bool run = clause->kind == PPL_CLAUSE_WORDS && clause->children != NIL && clause->occurrence == PPL_SHOULD;

		separate = run ? list_concat(separate, clause->children) : lappend(separate, clause);
	}
	return separate;
}

/* Optional clauses decide nothing beside a required one, unless a minimum of them is asked for. */
static PplExpr *
match_group(const PplSearch *search, const PplClause *group, const char *minimum)
{
	List *tests[PPL_MUST_NOT + 1] = {NIL};
	int required;

	if (list_length(group->children) == 1 && ((PplClause *) linitial(group->children))->kind == PPL_CLAUSE_GROUP &&
		((PplClause *) linitial(group->children))->occurrence != PPL_MUST_NOT)
		return ppl_match_clause(search, linitial(group->children), minimum);
	foreach_ptr(PplClause, clause, minimum ? separate_terms(group->children) : group->children)
	{
		PplExpr *test = ppl_match_clause(search, clause, NULL);

		if (test != NULL)
			tests[clause->occurrence] =
				lappend(tests[clause->occurrence], clause->occurrence == PPL_MUST_NOT ? ppl_unless(test) : test);
	}
	required = minimum ? ppl_minimum_should_match(minimum, list_length(tests[PPL_SHOULD])) : 0;
	if (tests[PPL_SHOULD] == NIL || (tests[PPL_MUST] == NIL && required == 0))
		required = tests[PPL_SHOULD] != NIL;
	return ppl_and(at_least(required, tests[PPL_SHOULD]),
				   ppl_join_conditions(list_concat(tests[PPL_MUST], tests[PPL_MUST_NOT]), ppl_and));
}

/* "minimum" is the minimum_should_match of a group, or NULL. */
PplExpr *
ppl_match_clause(const PplSearch *search, const PplClause *clause, const char *minimum)
{
	const char *type = ppl_child_text(search->options, "type", "");
	PplClause typed = *clause;

	check_stack_depth();
	if (clause->kind == PPL_CLAUSE_GROUP)
		return match_group(search, clause, minimum);
	if (clause->kind == PPL_CLAUSE_EXISTS && (clause->field ? strcmp(clause->field, "*") == 0 : search->fields == NIL))
		return ppl_bool(true);
	for (int kind = 0; kind <= PPL_CLAUSE_PHRASE_PREFIX && clause->kind == PPL_CLAUSE_WORDS; kind++)
		if (strcmp(type, query_types[kind]) == 0)
			typed.kind = kind;
	return match_fields(search, &typed);
}

/* The clauses have one field.  Those that are equalities make one list. */
PplExpr *
ppl_match_any(const PplSearch *search, List *clauses)
{
	List *targets = find_targets(search, linitial(clauses));
	const PplTarget *only = list_length(targets) == 1 ? linitial(targets) : NULL;
	bool by_value = only != NULL && (!holds_strings(only->value) || takes_whole(search, only));
	List *values = NIL;
	List *tests = NIL;

	foreach_ptr(PplClause, clause, clauses)
	{
		PplExpr *value = by_value ? ppl_sought_value(only->value, clause) : NULL;
		PplExpr *test = value ? NULL : ppl_match_clause(search, clause, NULL);

		CHECK_FOR_INTERRUPTS();
		values = value ? lappend(values, value) : values;
		tests = test ? lappend(tests, test) : tests;
	}
	if (values != NIL)
		tests = lappend(tests, ppl_in(only->value, values));
	return ppl_join_conditions(tests, ppl_or);
}

/* A parameter in a search term is a value or a phrase, never a pattern. */
PplExpr *
ppl_match_parameter(PplSearch search, const char *field, const char *op, PplExpr *parameter)
{
	const PplClause *phrase = ppl_clause(PPL_CLAUSE_PHRASE, field, "");
	bool ordering = *op == '<' || *op == '>';
	PplExpr *test = NULL;

	search.parameter = parameter;
	foreach_ptr(PplTarget, target, find_targets(&search, phrase))
		if (target->named && (ordering || !holds_strings(target->value) || takes_whole(&search, target)))
			test = ppl_or(test, ppl_compare(ordering ? op : "=", target->value, parameter));
		else if (!ordering)
			test = ppl_or(test, match_target(&search, target, phrase));
	return test;
}
