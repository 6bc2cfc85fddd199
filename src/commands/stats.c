/*
 * stats.c
 *	  The stats command.
 */
#include "postgres.h"

#include "commands/stats.h"
#include "functions/span.h"

/* (call | "count" | "c") ["as" name]; with no name, it is called what was written */
PplSyntax *
ppl_parse_aggregate_term(PplParser *p)
{
	PplSyntax *term = ppl_syntax(PPL_SYNTAX_CLAUSE, NULL, p->token.start);
	const PplSyntax *alias;

	if (ppl_at_keyword(p, "count|c") && !ppl_next_is(p, "("))
	{
		ppl_add(term, "call", ppl_syntax(PPL_SYNTAX_CALL, "count", term->location));
		ppl_advance(p);
	}
	else if (!ppl_next_is(p, "("))
		ppl_expected(p, "an aggregate such as count() or avg(field)");
	else
		ppl_add(term, "call", ppl_parse_call(p));
	term->text = ppl_text_since(p, term->location);
	if ((alias = ppl_accept_alias(p)) != NULL)
		term->text = alias->text;
	return term;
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
		if (ppl_field_named(keys, key->name) == NULL)
			keys = lappend(keys, key);
	}
	*counted = ppl_all_present(required);
	return keys;
}

/* stats {option} term {"," term} [by] {option} */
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
	ppl_parse_list(p, command, "aggregate", ppl_parse_aggregate_term);
	ppl_parse_by(p, command);
	ppl_parse_options(p, command, options);
}

static PplRel *
lower_stats(PplRel *in, const PplSyntax *command)
{
	List *aggregates = ppl_bind_aggregate_terms(in, ppl_children(command, "aggregate"));
	PplExpr *counted;
	List *keys = ppl_bind_by(in, command, &counted);
	int nkeys = list_length(keys);
	PplRel *rel = ppl_order_by_keys(ppl_aggregate(ppl_filter(in, counted), keys, aggregates), nkeys, true);

	/* The aggregates come first. */
	return ppl_project(rel, list_concat(list_copy_tail(rel->fields, nkeys), list_copy_head(rel->fields, nkeys)));
}

const PplCommandDef ppl_stats_commands[] = {
	{"stats", "[bucket_nullable=bool] aggregate [as name], ... [by [span(field, length) [as name],] field, ...]",
	 parse_stats, lower_stats,
	 "Aggregates all rows, or each group, in order of the keys. bucket_nullable=false leaves out rows with a null key.",
	 "source=logs | stats count() as hits, sum(bytes) as sent by span(@timestamp, 1h) as hour, host"},
	{NULL}};
