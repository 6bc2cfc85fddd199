/*
 * stats.c
 *	  The stats command.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "miscadmin.h"

#include "commands/stats.h"
#include "functions/aggregate.h"
#include "functions/span.h"

/* ("p" | "perc") number "(" value ")", with no space before the number */
static PplSyntax *
accept_percentile(PplParser *p)
{
	const char *word = p->text + p->token.start;
	int start = p->token.start + (pg_strncasecmp(word, "perc", 4) == 0 ? 4 : 1);
	PplSyntax *call = ppl_syntax(PPL_SYNTAX_CALL, "percentile", p->token.start);
	PplParser ahead = *p;
	PplSyntax *percent;

	if (pg_ascii_tolower(*word) != 'p' || strspn(p->text + start, "0123456789.") == 0)
		return NULL;
	ppl_scan_from(&ahead, start);
	if ((percent = ppl_accept_number(&ahead)) == NULL || !ppl_accept(&ahead, "("))
		return NULL;
	*p = ahead;
	ppl_add(call, NULL, ppl_parse_expression(p));
	ppl_add(call, NULL, percent);
	ppl_expect(p, ")");
	return call;
}

/* percentile | call | "count" | "c"; an argument written eval(x) becomes x, in the role "eval" */
PplSyntax *
ppl_parse_aggregate(PplParser *p)
{
	PplSyntax *call = accept_percentile(p);

	if (call == NULL && ppl_next_is(p, "("))
		call = ppl_parse_call(p);
	else if (call == NULL)
	{
		call = ppl_syntax(PPL_SYNTAX_CALL, "count", p->token.start);
		if (!ppl_accept(p, "count") && !ppl_accept(p, "c"))
			ppl_expected(p, "an aggregate such as count() or avg(field)");
	}
	foreach_ptr(PplSyntax, arg, call->children)
		if (arg->kind == PPL_SYNTAX_CALL && strcmp(arg->text, "eval") == 0 && list_length(arg->children) == 1)
		{
			*arg = *(PplSyntax *) linitial(arg->children);
			arg->role = "eval";
		}
	return call;
}

/* aggregate ["as" name]; with no name, it is called what was written */
static PplSyntax *
parse_aggregate_term(PplParser *p)
{
	PplSyntax *term = ppl_syntax(PPL_SYNTAX_CLAUSE, NULL, p->token.start);
	const PplSyntax *alias;

	ppl_add(term, "call", ppl_parse_aggregate(p));
	term->text = ppl_text_since(p, term->location);
	if ((alias = ppl_accept_alias(p)) != NULL)
		term->text = alias->text;
	return term;
}

void
ppl_parse_aggregate_terms(PplParser *p, PplSyntax *command)
{
	do
		ppl_add(command, "aggregate", parse_aggregate_term(p));
	while (ppl_accept(p, ",") ||
		   (p->token.kind == PPL_TOKEN_WORD && !ppl_at_keyword(p, "by|over") && !ppl_next_is(p, "=")));
}

List *
ppl_bind_aggregate_terms(PplRel *in, List *terms)
{
	List *fields = NIL;

	foreach_ptr(PplSyntax, term, terms)
		fields = lappend(fields, ppl_field(term->text, ppl_bind_aggregate(in, ppl_child(term, "call"))));
	return fields;
}

/* "span" "(" [field ","] length ")" ["as" name]; with no name, it is called what was written, less the spaces */
static PplSyntax *
parse_span(PplParser *p)
{
	PplSyntax *span = ppl_syntax(PPL_SYNTAX_CLAUSE, NULL, p->token.start);
	const char *keyword = ppl_token_text(p);
	const char *field = "";
	const PplSyntax *alias;

	ppl_advance(p);
	ppl_expect(p, "(");
	if (p->token.kind != PPL_TOKEN_NUMBER)
	{
		field = psprintf("%s,", ppl_text_since(p, ppl_add(span, "field", ppl_parse_name(p))->location));
		ppl_expect(p, ",");
	}
	span->text = psprintf("%s(%s%s)", keyword, field, ppl_add(span, "length", ppl_parse_span_length(p))->text);
	ppl_expect(p, ")");
	if ((alias = ppl_accept_alias(p)) != NULL)
		span->text = alias->text;
	return span;
}

static PplSyntax *
parse_key(PplParser *p)
{
	return ppl_at(p, "span") && ppl_next_is(p, "(") ? parse_span(p) : ppl_parse_name(p);
}

void
ppl_parse_by(PplParser *p, PplSyntax *command)
{
	if (!ppl_accept(p, "by"))
		return;
	ppl_parse_loose_list(p, command, "by", parse_key, NULL);
	foreach_ptr(PplSyntax, key, ppl_children(command, "by"))
		if (key->kind == PPL_SYNTAX_CLAUSE)
			key->role = "span";
}

List *
ppl_bind_by(PplRel *in, const PplSyntax *command, PplExpr **counted)
{
	bool nullable = ppl_child_bool(command, "bucket_nullable", true);
	List *required = NIL;
	List *keys = NIL;

	foreach_ptr(PplSyntax, span, ppl_children(command, "span"))
	{
		const PplSyntax *name = ppl_child(span, "field");
		PplExpr *value = (name ? ppl_bind_field(in, name) : ppl_time_field(in, span->location))->value;
		PplExpr *bucket = ppl_span(value, ppl_child(span, "length"));

		/* A row with no time is in no time bucket. */
		if (!nullable || ppl_is_temporal(bucket->type))
			required = lappend(required, value);
		keys = lappend(keys, ppl_field(span->text, bucket));
	}
	foreach_ptr(PplField, key, ppl_bind_fields(in, ppl_children(command, "by")))
	{
		if (!nullable)
			required = lappend(required, key->value);
		keys = lappend(keys, key);
	}
	*counted = ppl_all_present(required);
	return keys;
}

void
ppl_tell_apart(List *keys, List *aggregates)
{
	List *earlier = NIL;

	foreach_ptr(PplField, field, list_concat_copy(keys, aggregates))
	{
		const char *name = field->name;

		if (list_length(earlier) == MaxTupleAttributeNumber)
			ppl_error(ERRCODE_TOO_MANY_COLUMNS, field->value->location, "there can be at most %d keys and aggregates",
					  MaxTupleAttributeNumber);
		for (int n = 0; ppl_field_named(earlier, field->name) != NULL; n++)
		{
			CHECK_FOR_INTERRUPTS();
			field->name = psprintf("%s%d", name, n);
		}
		earlier = lappend(earlier, field);
	}
}

/* stats {option} terms [by] {option} */
static void
parse_stats(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"bucket_nullable", ppl_parse_boolean},
										{"partitions", ppl_parse_count},
										{"allnum", ppl_parse_boolean},
										{"delim", ppl_parse_string},
										{"dedup_splitvalues", ppl_parse_boolean},
										{NULL}};

	ppl_parse_options(p, command, options);
	ppl_parse_aggregate_terms(p, command);
	ppl_parse_by(p, command);
	ppl_parse_options(p, command, options);
}

pg_noreturn static void
refuse_option(const PplSyntax *option, const char *subject, const char *hint)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("option \"%s\" cannot be applied to \"%s\"", option->role, subject), errhint("%s", hint),
			ppl_errposition(option->location));
}

/*
 * These options come from Splunk, and OpenSearch reads them to no effect.  They
 * are refused where Splunk's meaning would give another result.  No number of
 * partitions would.
 */
static void
check_options(PplRel *in, const PplSyntax *command, List *keys)
{
	foreach_ptr(PplSyntax, term, ppl_children(command, "aggregate"))
	{
		const PplSyntax *call = ppl_child(term, "call");

		if (ppl_child_bool(command, "allnum", false) && call->children != NIL)
		{
			PplType given = ppl_bind(in, linitial(call->children))->type;
			PplExpr *result = ppl_bind_aggregate(in, call);

			if (ppl_is_number(result->type) && !ppl_aggregate_counts(result) &&
				(given.kind == PPL_STRING || given.kind == PPL_VARIANT))
				refuse_option(ppl_child(command, "allnum"), term->text, "Convert the field to a number first.");
		}
		if (strcmp(ppl_child_text(command, "delim", " "), " ") != 0 &&
			(strcmp(call->text, "list") == 0 || strcmp(call->text, "values") == 0))
			refuse_option(ppl_child(command, "delim"), term->text, "The result is an array. Join it with mvjoin().");
	}
	foreach_ptr(PplField, key, keys)
		if (key->value->type.kind == PPL_ARRAY && ppl_child_bool(command, "dedup_splitvalues", false))
			refuse_option(ppl_child(command, "dedup_splitvalues"), key->name,
						  "An array is one key. To group by its elements, use mvdedup() and mvexpand first.");
}

static PplRel *
lower_stats(PplRel *in, const PplSyntax *command)
{
	List *aggregates = ppl_bind_aggregate_terms(in, ppl_children(command, "aggregate"));
	PplExpr *counted;
	List *keys = ppl_bind_by(in, command, &counted);
	int nkeys = list_length(keys);
	PplRel *rel;

	check_options(in, command, keys);
	ppl_tell_apart(keys, aggregates);
	rel = ppl_order_by_keys(ppl_aggregate(ppl_filter(in, counted), keys, aggregates), nkeys, true);
	/* The aggregates come first. */
	return ppl_project(rel, list_concat(list_copy_tail(rel->fields, nkeys), list_copy_head(rel->fields, nkeys)));
}

const PplCommandDef ppl_stats_commands[] = {
	{"stats", "[bucket_nullable=bool] aggregate [as name], ... [by [span(field, length) [as name],] field, ...]",
	 parse_stats, lower_stats,
	 "Aggregates all rows, or each group, in order of the keys. bucket_nullable=false leaves out rows with a null key. "
	 "partitions, allnum, delim and dedup_splitvalues are accepted wherever they would not change the result.",
	 "source=logs | stats count() as hits, sum(bytes) as sent by span(@timestamp, 1h) as hour, host"},
	{NULL}};
