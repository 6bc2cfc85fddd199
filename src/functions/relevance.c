/*
 * relevance.c
 *	  The relevance functions.  PPL returns no scores, so each is a condition, and
 *	  the options that only affect scores are checked and have no effect.
 */
#include "postgres.h"

#include "common/string.h"

#include "runtime/zone.h"
#include "search/match.h"

#define LUCENE_OPERATORS "\\+-!():^[]\"{}~*?|&/"
#define REWRITES "constant_score|constant_score_boolean|scoring_boolean"

/* The functions, as bits. */
#define MATCH 0x01
#define PHRASE 0x02
#define PHRASE_PREFIX 0x04
#define BOOL_PREFIX 0x08
#define MULTI 0x10
#define LUCENE 0x20
#define SIMPLE 0x40
#define MANY_FIELDS (MULTI | LUCENE | SIMPLE)
#define EVERY (~0)

/* In the order of the bits. */
static const char *const function_names[] = {"match",       "match_phrase", "match_phrase_prefix", "match_bool_prefix",
											 "multi_match", "query_string", "simple_query_string"};

/* literal | name, as a string */
static PplSyntax *
parse_text(PplParser *p)
{
	PplSyntax *text = p->token.kind == PPL_TOKEN_STRING ? ppl_parse_string(p) : ppl_accept_number(p);

	if (text == NULL && !ppl_at_name(p) && p->token.kind != PPL_TOKEN_NUMBER)
		ppl_expected(p, "a string");
	text = text ? text : ppl_parse_name(p);
	text->kind = PPL_SYNTAX_STRING;
	return text;
}

static PplSyntax *
parse_amount(PplParser *p, const char *characters, const char *what)
{
	PplParser start = *p;
	PplSyntax *amount = parse_text(p);
	double value;

	if (amount->text[strspn(amount->text, characters)] != '\0' ||
		!ppl_read_double((PplSlice){amount->text, amount->text + strlen(amount->text)}, &value))
		ppl_expected(&start, what);
	return amount;
}

static PplSyntax *
parse_count(PplParser *p)
{
	return parse_amount(p, "0123456789", "a whole number");
}

static PplSyntax *
parse_weight(PplParser *p)
{
	return parse_amount(p, "0123456789.eE", "a number");
}

/* Gives PostgreSQL's name for it. */
static PplSyntax *
parse_zone(PplParser *p)
{
	PplSyntax *name = parse_text(p);
	pg_tz *zone = ppl_find_zone(name->text);

	if (zone == NULL)
		ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, name->location, "unknown time zone \"%s\"", name->text);
	name->text = pg_get_timezone_name(zone);
	return name;
}

/* One of REWRITES, or top_terms_N and the like. */
static PplSyntax *
parse_rewrite(PplParser *p)
{
	return pg_strncasecmp(ppl_token_text(p), "top_terms", strlen("top_terms")) == 0 ? parse_text(p)
																					: ppl_parse_keyword(p, REWRITES);
}

static const struct
{
	PplOption option;
	int functions;
} options[] = {
	{{"allow_leading_wildcard", NULL, "true|false"}, LUCENE},
	{{"analyze_wildcard", NULL, "true|false"}, LUCENE | SIMPLE},
	{{"analyzer", parse_text}, EVERY},
	{{"auto_generate_synonyms_phrase_query", NULL, "true|false"}, MATCH | MANY_FIELDS},
	{{"boost", parse_weight}, EVERY},
	{{"cutoff_frequency", parse_weight}, MULTI},
	{{"default_operator", NULL, "or|and"}, LUCENE | SIMPLE},
	{{"enable_position_increments", NULL, "true|false"}, LUCENE},
	{{"escape", NULL, "true|false"}, LUCENE},
	{{"flags", parse_text}, SIMPLE},
	{{"fuzziness", parse_text}, MATCH | BOOL_PREFIX | MULTI | LUCENE},
	{{"fuzzy_max_expansions", parse_count}, LUCENE | SIMPLE},
	{{"fuzzy_prefix_length", parse_count}, LUCENE | SIMPLE},
	{{"fuzzy_rewrite", parse_rewrite}, MATCH | BOOL_PREFIX | LUCENE},
	{{"fuzzy_transpositions", NULL, "true|false"}, MATCH | BOOL_PREFIX | MANY_FIELDS},
	{{"lenient", NULL, "true|false"}, MATCH | MANY_FIELDS},
	{{"max_determinized_states", parse_count}, LUCENE},
	{{"max_expansions", parse_count}, MATCH | PHRASE_PREFIX | BOOL_PREFIX | MULTI},
	{{"minimum_should_match", parse_text}, MATCH | BOOL_PREFIX | MANY_FIELDS},
	{{"operator", NULL, "or|and"}, MATCH | BOOL_PREFIX | MULTI},
	{{"phrase_slop", parse_count}, LUCENE},
	{{"prefix_length", parse_count}, MATCH | BOOL_PREFIX | MULTI},
	{{"quote_analyzer", parse_text}, LUCENE},
	{{"quote_field_suffix", parse_text}, LUCENE | SIMPLE},
	{{"rewrite", parse_rewrite}, LUCENE},
	{{"slop", parse_count}, PHRASE | PHRASE_PREFIX | MULTI},
	{{"tie_breaker", parse_weight}, MULTI | LUCENE},
	{{"time_zone", parse_zone}, LUCENE},
	{{"type", NULL, "best_fields|most_fields|cross_fields|phrase|phrase_prefix|bool_prefix"}, MULTI | LUCENE},
	{{"zero_terms_query", NULL, "none|all"}, MATCH | PHRASE | PHRASE_PREFIX | MULTI},
};

static int
function_of(const PplSyntax *call)
{
	int i = 0;

	while (strcmp(function_names[i], call->text) != 0)
		i++;
	return 1 << i;
}

/* {"," name "=" value} */
static void
parse_options(PplParser *p, PplSyntax *call)
{
	PplOption own[lengthof(options) + 1] = {{NULL}};
	StringInfoData names;
	int count = 0;

	initStringInfo(&names);
	for (int i = 0; i < lengthof(options); i++)
		if (options[i].functions & function_of(call))
		{
			appendStringInfo(&names, "%s%s", count > 0 ? ", " : "", options[i].option.name);
			own[count++] = options[i].option;
		}
	while (ppl_accept(p, ","))
		if (!ppl_accept_option(p, call, own))
			ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
					errmsg("expected an option of %s, but found \"%s\"", call->text, ppl_token_text(p)),
					errhint("The options are %s.", names.data), ppl_errposition(p->token.start));
}

/* field [["^"] weight] */
static PplSyntax *
parse_weighted_field(PplParser *p)
{
	PplSyntax *field = ppl_parse_pattern(p);

	field->text = pnstrdup(field->text, strcspn(field->text, "^"));
	if (ppl_accept(p, "^") || p->token.kind == PPL_TOKEN_NUMBER)
		ppl_parse_number(p);
	return field;
}

/* (field "," | ["[" field {"," field} "]" ","]) query options */
static void
parse_arguments(PplParser *p, PplSyntax *call)
{
	if (!(function_of(call) & MANY_FIELDS))
		ppl_add(call, "field", ppl_parse_pattern(p));
	else if (ppl_accept(p, "["))
	{
		ppl_parse_list(p, call, "field", parse_weighted_field);
		ppl_expect(p, "]");
	}
	if (call->children != NIL)
		ppl_expect(p, ",");
	ppl_add(call, "query", p->token.kind == PPL_TOKEN_PARAMETER ? ppl_parse_value(p) : parse_text(p));
	parse_options(p, call);
}

static bool
is_set(const PplSyntax *call, const char *option, const char *value)
{
	return strcmp(ppl_child_text(call, option, ""), value) == 0;
}

static PplClause *
read_query(const PplSyntax *call, const char *text)
{
	PplOccurrence usual = is_set(call, "default_operator", "and") ? PPL_MUST : PPL_SHOULD;

	switch (function_of(call))
	{
		case LUCENE:
			return ppl_parse_query_string(is_set(call, "escape", "true") ? ppl_escape(text, LUCENE_OPERATORS) : text,
										  usual, !is_set(call, "allow_leading_wildcard", "false"));
		case SIMPLE:
			return ppl_parse_simple_query(text, usual, ppl_child_text(call, "flags", "all"));
		case PHRASE:
			return ppl_clause(PPL_CLAUSE_PHRASE, NULL, text);
		case PHRASE_PREFIX:
			return ppl_clause(PPL_CLAUSE_PHRASE_PREFIX, NULL, text);
		case BOOL_PREFIX:
			return ppl_clause(PPL_CLAUSE_BOOL_PREFIX, NULL, text);
		default:
			return ppl_clause(PPL_CLAUSE_WORDS, NULL, text);
	}
}

static PplExpr *
bind_relevance(PplRel *in, const PplSyntax *call)
{
	const PplSyntax *query = ppl_child(call, "query");
	const PplSyntax *field = ppl_child(call, "field");
	PplSearch search = {in, call, .location = query->location};
	ErrorContextCallback frame;
	PplExpr *test;

	foreach_ptr(PplSyntax, name, ppl_children(call, "field"))
		search.fields = lappend(search.fields, unconstify(char *, name->text));
	if (!(function_of(call) & MANY_FIELDS) && !pg_str_endswith(field->text, PPL_KEYWORD_SUFFIX))
		ppl_bind_field(in, field);
	if (query->kind == PPL_SYNTAX_PARAMETER)
	{
		if (function_of(call) & (LUCENE | SIMPLE))
			ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("the query of %s cannot be a parameter", call->text),
					errhint("Use match, match_phrase or multi_match."), ppl_errposition(query->location));
		search.parameter = ppl_bind(in, query);
	}
	if (is_set(call, "type", "cross_fields") || strncmp(ppl_child_text(call, "type", ""), "phrase", 6) == 0)
		if (function_of(call) == MULTI && ppl_child(call, "fuzziness"))
			ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, ppl_child(call, "fuzziness")->location,
					  "fuzziness cannot be used with type %s", ppl_child(call, "type")->text);

	ppl_begin_pointing(&frame, query->location);
	test = ppl_match_clause(&search, read_query(call, search.parameter ? "" : query->text),
							ppl_child_text(call, "minimum_should_match", NULL));
	ppl_end_pointing(&frame);
	return test ? test : ppl_bool(false);
}

#define RELEVANCE                                                                                                      \
	{                                                                                                                  \
		.bind = bind_relevance, .parse = parse_arguments                                                               \
	}
#define ONE_FIELD "(field any, query string, option any...?) boolean"
#define FIELD_LIST "(fields array?, query string, option any...?) boolean"

const PplFunctionDef ppl_relevance_functions[] = {
	{"match", ONE_FIELD, RELEVANCE, "Has any of the query's words, or all of them with operator=and.",
	 "match(message, 'alice bob')"},
	{"match_phrase", ONE_FIELD, RELEVANCE, "Has the query's words in a row, or within slop moves of that.",
	 "match_phrase(message, 'for alice')"},
	{"match_phrase_prefix", ONE_FIELD, RELEVANCE, "As match_phrase, with the last word as a prefix.",
	 "match_phrase_prefix(message, 'for al')"},
	{"match_bool_prefix", ONE_FIELD, RELEVANCE, "As match, with the last word as a prefix.",
	 "match_bool_prefix(message, 'alice ca', operator=and)"},
	{"multi_match", FIELD_LIST, RELEVANCE, "As match, in any of the fields listed in brackets, or in any field.",
	 "multi_match([message, tags], 'alice auth')"},
	{"query_string", FIELD_LIST, RELEVANCE, "Matches a query in Lucene's syntax.",
	 "query_string([message], 'cart AND status:[200 TO 299]')"},
	{"simple_query_string", FIELD_LIST, RELEVANCE,
	 "Matches a query with the operators + | - \" * ( ) ~, in which nothing is a mistake.",
	 "simple_query_string([message], 'took + (alice | bo*)')"},
	{NULL}};
