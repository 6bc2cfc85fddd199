/*
 * append.c
 *	  Commands that put the rows of several pipelines together.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "commands/join.h"
#include "commands/order.h"
#include "commands/source.h"

/* Does the next subsearch lack a source, as "[ ]" and "[ | stats ...]" do? */
static bool
at_sourceless(const PplParser *p)
{
	PplParser ahead = *p;
	const PplCommandDef *def;

	if (!ppl_accept(&ahead, "[") || !ppl_accept(&ahead, "|"))
		return false;
	def = ppl_find_command(ppl_token_text(&ahead));
	return def != NULL && def->place == PPL_FOLLOWS;
}

/* append (subsearch | "[" {"|" command} "]") */
static void
parse_append(PplParser *p, PplSyntax *command)
{
	if (ppl_at(p, "[") && ppl_next_is(p, "]"))
	{
		ppl_advance(p);
		ppl_advance(p);
	}
	else if (at_sourceless(p))
		ppl_add(command, "sourceless", ppl_parse_subpipeline(p));
	else
		ppl_add(command, "search", ppl_parse_subsearch(p));
}

/* The rows to append, or NULL.  With no source there are none until a command brings in its own. */
static PplRel *
lower_appended(PplRel *in, const PplSyntax *append)
{
	const PplSyntax *sourceless = ppl_child(append, "sourceless");
	PplRel *rel = NULL;

	check_stack_depth();
	if (ppl_child(append, "search"))
		return ppl_lower_subsearch(in, ppl_child(append, "search"), false);
	foreach_ptr(PplSyntax, command, sourceless ? sourceless->children : NIL)
	{
		if (rel != NULL)
			rel = ppl_find_command(command->text)->lower(rel, command);
		else if (strcmp(command->text, "append") == 0)
			rel = lower_appended(in, command);
		else if (strcmp(command->text, "join") == 0 &&
				 (ppl_join_type(command) == JOIN_RIGHT || ppl_join_type(command) == JOIN_FULL))
			rel = ppl_lower_source(in, ppl_child(command, "source"));
	}
	return rel;
}

static PplRel *
lower_append(PplRel *in, const PplSyntax *command)
{
	PplRel *appended = lower_appended(in, command);

	return appended ? ppl_concatenate(list_make2(in, appended)) : in;
}

/* appendpipe subpipeline */
static void
parse_appendpipe(PplParser *p, PplSyntax *command)
{
	ppl_add(command, "pipeline", ppl_parse_subpipeline(p));
}

static PplRel *
lower_appendpipe(PplRel *in, const PplSyntax *command)
{
	PplRel *shared = ppl_share(in);
	PplRel *appended = ppl_lower_pipeline(ppl_read(shared), ppl_child(command, "pipeline"));

	return ppl_concatenate(list_make2(ppl_read(shared), appended));
}

/* appendcol ["override" "=" bool] subpipeline */
static void
parse_appendcol(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"override", ppl_parse_boolean}, {NULL}};

	ppl_parse_options(p, command, options);
	parse_appendpipe(p, command);
}

/* What the pipeline started from, without the conditions of its search. */
static PplRel *
read_source_again(PplRel *in)
{
	const PplSyntax *first = in->scope->first_command;
	const PplSyntax *source = ppl_child(first, "source");
	PplRel *origin = ppl_origin(in->scope->compilation, in->scope->outer);

	origin->scope->first_command = first;
	return source ? ppl_lower_source(origin, source) : ppl_find_command(first->text)->lower(origin, first);
}

static PplRel *
lower_appendcol(PplRel *in, const PplSyntax *command)
{
	PplRel *side = ppl_lower_pipeline(read_source_again(in), ppl_child(command, "pipeline"));
	bool override = ppl_child_bool(command, "override", false);
	PplExpr *ours = ppl_row_number(&in, NIL);
	PplExpr *theirs = ppl_row_number(&side, NIL);
	PplExpr *paired = ppl_compare("=", ours, theirs);
	List *fields = NIL;
	PplRel *rel = ppl_join(in, side, JOIN_FULL, paired, false);

	foreach_ptr(PplField, field, ppl_visible_fields(in))
	{
		PplField *rival = override ? ppl_field_named(ppl_visible_fields(side), field->name) : NULL;

		if (rival != NULL)
		{
			PplType type = ppl_widen(field->value->type, rival->value->type);

			field = ppl_field(field->name, ppl_if(paired, ppl_cast(rival->value, type), ppl_cast(field->value, type)));
		}
		fields = lappend(fields, field);
	}
	foreach_ptr(PplField, field, ppl_visible_fields(side))
		if (ppl_field_named(fields, field->name) == NULL)
			fields = lappend(fields, field);

	rel = ppl_sort(rel, list_make1(ppl_sort_key(ppl_sql(ours->type, "COALESCE($1, $2)", ours, theirs), false)));
	rel->order_is_total = true;
	return ppl_project(rel, fields);
}

/* subsearch | table */
static PplSyntax *
parse_dataset(PplParser *p)
{
	return ppl_at(p, "[") ? ppl_parse_subsearch(p) : ppl_parse_table(p);
}

/* multisearch subsearch {subsearch} */
static void
parse_multisearch(PplParser *p, PplSyntax *command)
{
	do
		ppl_add(command, "dataset", ppl_parse_subsearch(p));
	while (ppl_at(p, "["));
}

/* union ["maxout" "=" count] dataset {[","] dataset} */
static void
parse_union(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"maxout", ppl_parse_count}, {NULL}};

	ppl_parse_options(p, command, options);
	do
		ppl_add(command, "dataset", parse_dataset(p));
	while (ppl_accept(p, ",") || !ppl_at_command_end(p));
}

/* The input, unless the command starts the pipeline, and then each dataset. */
static List *
lower_datasets(PplRel *in, const PplSyntax *command)
{
	List *arms = in->scope->first_command == command ? NIL : list_make1(in);

	foreach_ptr(PplSyntax, dataset, ppl_children(command, "dataset"))
		arms = lappend(arms, dataset->kind == PPL_SYNTAX_PIPELINE ? ppl_lower_subsearch(in, dataset, false)
																  : ppl_lower_table(in, dataset));
	if (list_length(arms) < 2)
		ppl_error(ERRCODE_SYNTAX_ERROR, command->location, "%s needs at least two datasets", command->text);
	return arms;
}

/* Sorting each arm as well lets them be merged, each from its own index. */
static PplRel *
lower_multisearch(PplRel *in, const PplSyntax *command)
{
	List *arms = NIL;

	foreach_ptr(PplRel, arm, lower_datasets(in, command))
		arms = lappend(arms, ppl_newest_first(arm));
	return ppl_newest_first(ppl_concatenate(arms));
}

static PplRel *
lower_union(PplRel *in, const PplSyntax *command)
{
	PplRel *rel = ppl_concatenate(lower_datasets(in, command));

	return ppl_child(command, "maxout") ? ppl_limit(rel, ppl_child_int(command, "maxout", 0), 0) : rel;
}

const PplCommandDef ppl_append_commands[] = {
	{"append", "[subsearch]", parse_append, lower_append,
	 "Adds the rows of a subsearch at the end. Fields match by name, and their types widen.",
	 "source=logs | stats count() as n by host | append [source=hosts | stats count() as n]"},
	{"appendpipe", "[command | ...]", parse_appendpipe, lower_appendpipe,
	 "Passes the rows through more commands, and adds the result after them.",
	 "source=logs | stats sum(bytes) as sent by host | appendpipe [stats sum(sent) as sent | eval host = 'all']"},
	{"appendcol", "[override=bool] [command | ...]", parse_appendcol, lower_appendcol,
	 "Passes the source through other commands, and puts the result beside the rows, first beside first. Fields with "
	 "the same name keep their values unless override=true.",
	 "source=logs | stats count() as hits by host | appendcol [stats avg(latency) as latency by host]"},
	{"multisearch", "[subsearch] [subsearch] ...", parse_multisearch, lower_multisearch,
	 "Combines subsearches, newest row first if there is a field @timestamp.",
	 "multisearch [source=logs | where status = 404] [source=logs | where latency > 20] | fields url, status",
	 PPL_STARTS},
	{"union", "[maxout=count] (table | [subsearch]), ...", parse_union, lower_union,
	 "Gives the rows of each dataset in turn, after its input if it has one, and at most maxout of them.",
	 "union maxout=3 [source=logs | where status = 500], hosts | fields host, status, cores", PPL_ANYWHERE},
	{NULL}};
