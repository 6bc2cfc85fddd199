/*
 * graphlookup.c
 *	  The graphlookup command: a breadth-first search through a table.
 *
 * The search is a recursive query with one row for each level, which holds the
 * keys to look up next, the keys seen and the rows found.  So each level is one
 * query on the table, and can use its indexes.
 */
#include "postgres.h"

#include "commands/source.h"

/* The fields of a level's row. */
enum
{
	LEVEL_DEPTH,
	LEVEL_FRONTIER,
	LEVEL_VISITED,
	LEVEL_FOUND
};

typedef struct Graph
{
	const PplSyntax *command;
	PplRel *table;
	PplExpr *from;
	PplExpr *to;
	PplType keys; /* an array */
	bool both_ways;
} Graph;

/* value {"," value} */
static PplSyntax *
parse_start(PplParser *p)
{
	PplSyntax *start = ppl_syntax(PPL_SYNTAX_CLAUSE, NULL, p->token.start);

	ppl_parse_list(p, start, "value", ppl_parse_value);
	return start;
}

/* field ("-->" | "->" | "<->") field */
static PplSyntax *
parse_edge(PplParser *p)
{
	PplSyntax *edge = ppl_syntax(PPL_SYNTAX_CLAUSE, "-->", p->token.start);

	ppl_add(edge, "from", ppl_parse_name(p));
	if (ppl_accept(p, "<"))
		edge->text = "<->";
	else
		ppl_accept(p, "-");
	if (!ppl_accept(p, "->"))
		ppl_expected(p, "\"-->\" or \"<->\"");
	ppl_add(edge, "to", ppl_parse_name(p));
	return edge;
}

/* graphlookup source {option} "as" name */
static void
parse_graphlookup(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"start", parse_start},
										{"edge", parse_edge},
										{"maxdepth", ppl_parse_count},
										{"depthfield", ppl_parse_name},
										{"supportarray", ppl_parse_boolean},
										{"batchmode", ppl_parse_boolean},
										{"usepit", ppl_parse_boolean},
										{"filter", ppl_parse_value},
										{NULL}};

	ppl_add(command, "table", ppl_parse_source(p));
	ppl_parse_options(p, command, options);
	if (!ppl_child(command, "start") || !ppl_child(command, "edge"))
		ppl_expected(p, "start= and edge=");
	ppl_expect(p, "as");
	ppl_add(command, "as", ppl_parse_name(p));
}

static PplExpr *
level_value(const PplRel *level, int n)
{
	return ((PplField *) list_nth(level->fields, n))->value;
}

/* The terms of a recursive query must agree on collations. */
static PplRel *
level_row(PplRel *rel, PplExpr *depth, PplExpr *frontier, PplExpr *visited, PplExpr *found)
{
	const char *keys = OidIsValid(frontier->type.collation) ? "$1 COLLATE \"default\"" : "$1";

	return ppl_project(
		rel, list_make4(ppl_field("depth", depth), ppl_field("frontier", ppl_sql(frontier->type, keys, frontier)),
						ppl_field("visited", ppl_sql(visited->type, keys, visited)), ppl_field("found", found)));
}

static PplExpr *
empty(PplType array)
{
	return ppl_constant(array, "{}");
}

static bool
is_multivalued(const PplExpr *value)
{
	return value->type.kind == PPL_ARRAY || value->type.kind == PPL_VARIANT;
}

/* The keys that a value holds; null is one key, which is null. */
static PplExpr *
keys_of(const Graph *graph, PplExpr *value)
{
	if (is_multivalued(value))
		return ppl_sql(graph->keys, "COALESCE($1, $2)", ppl_cast(value, graph->keys),
					   ppl_constant(graph->keys, "{NULL}"));
	return ppl_sql(graph->keys, "ARRAY[$1]", ppl_cast(value, ppl_element_type(graph->keys)));
}

static PplExpr *
holds_any(const Graph *graph, PplExpr *value, PplExpr *keys)
{
	if (is_multivalued(value))
		return ppl_test("$1 && $2", ppl_cast(value, graph->keys), keys);
	return ppl_test("$1 = ANY($2)", ppl_cast(value, ppl_element_type(graph->keys)), keys);
}

/* Rows whose "near" end is in the frontier.  Without supportArray, a visited "far" end rules a row out. */
static PplExpr *
is_reached(const Graph *graph, PplExpr *near, PplExpr *far, const PplRel *level)
{
	PplExpr *reached = holds_any(graph, near, level_value(level, LEVEL_FRONTIER));

	if (!is_multivalued(far) || ppl_child_bool(graph->command, "supportarray", false))
		return reached;
	return ppl_and(reached, ppl_test("$1 IS NOT TRUE", holds_any(graph, far, level_value(level, LEVEL_VISITED))));
}

static PplExpr *
row_object(List *fields)
{
	PplExpr *object = ppl_constant(ppl_type(PPL_VARIANT), "{}");

	foreach_ptr(PplField, field, fields)
		object = ppl_sql(object->type, "$1 || jsonb_build_object($2, $3)", object, ppl_string(field->name),
						 ppl_cast(field->value, object->type));
	return object;
}

static PplExpr *
collect(PplExpr *value, PplExpr *condition)
{
	PplType array = ppl_array_type(value->type);
	PplExpr *values = ppl_sql(array, "array_agg($1) OVER ordered", value);

	return ppl_sql(array, "COALESCE($1, $2)", condition ? ppl_only_where(values, condition) : values, empty(array));
}

/* One row: the new keys and the rows found.  As in OpenSearch, a row is found if it is the first to lead somewhere new.
 */
static PplRel *
explore(const Graph *graph, const PplRel *level)
{
	const char *depth_field = ppl_child_text(graph->command, "depthfield", NULL);
	PplExpr *reached = is_reached(graph, graph->to, graph->from, level);
	PplExpr *leads = keys_of(graph, graph->from);
	List *fields = ppl_visible_fields(graph->table);
	PplExpr *row;
	PplExpr *key;
	PplExpr *first;
	PplRel *rel;

	if (graph->both_ways)
	{
		reached = ppl_or(reached, is_reached(graph, graph->from, graph->to, level));
		leads = ppl_sql(graph->keys, "$1 || $2", leads, keys_of(graph, graph->to));
	}
	if (depth_field != NULL)
		fields = lappend(fields, ppl_field(depth_field, level_value(level, LEVEL_DEPTH)));

	rel = ppl_filter(graph->table, reached);
	row = ppl_row_number(&rel, NIL);
	key = linitial(ppl_expand(&rel, list_make1(ppl_sql(ppl_element_type(graph->keys), "unnest($1)", leads))));
	rel = ppl_filter(rel,
					 ppl_test("$1 IS NULL OR NOT $1 = ANY(SELECT unnest($2))", key, level_value(level, LEVEL_VISITED)));
	first = ppl_row_number(&rel, list_make1(key));
	rel = ppl_filter(rel, ppl_test("$1 = 1 OR $2 IS NULL", first, key));
	first = ppl_test("$1 = 1", ppl_row_number(&rel, list_make1(row)));
	return ppl_aggregate(rel, NIL,
						 list_make2(ppl_field("keys", collect(key, ppl_all_present(list_make1(key)))),
									ppl_field("rows", collect(row_object(fields), first))));
}

/* The array of rows found from an array of keys, which may be an expression over "in". */
static PplExpr *
search(const Graph *graph, PplRel *in, PplExpr *start)
{
	PplType rows = ppl_array_type(ppl_type(PPL_VARIANT));
	PplExpr *keys = ppl_sql(graph->keys, "array_remove(ppl.mvdedup($1), NULL)", start);
	PplRel *seed = level_row(ppl_origin(in->scope->compilation, in), ppl_int(0), keys, keys, empty(rows));
	PplRel *level = ppl_previous(seed);
	PplExpr *depth = level_value(level, LEVEL_DEPTH);
	PplRel *news = explore(graph, level);
	PplRel *next = ppl_filter(level, ppl_test("$1 <= $2 AND cardinality($3) > 0", depth,
											  ppl_int(ppl_child_int(graph->command, "maxdepth", 0)),
											  level_value(level, LEVEL_FRONTIER)));
	PplRel *levels;

	next = level_row(ppl_join(next, news, JOIN_INNER, NULL, true), ppl_sql(depth->type, "$1 + 1", depth),
					 level_value(news, 0),
					 ppl_sql(graph->keys, "$1 || $2", level_value(level, LEVEL_VISITED), level_value(news, 0)),
					 ppl_sql(rows, "$1 || $2", level_value(level, LEVEL_FOUND), level_value(news, 1)));
	levels = ppl_recurse(seed, level, next);
	levels = ppl_limit(ppl_sort(levels, list_make1(ppl_sort_key(level_value(levels, LEVEL_DEPTH), true))), 1, 0);
	return ppl_subquery("scalar", ppl_project(levels, list_make1(llast(levels->fields))), NIL);
}

static PplType
key_type(const PplExpr *value)
{
	PplType type = value->type.kind == PPL_ARRAY ? ppl_element_type(value->type) : value->type;

	return type.kind == PPL_VARIANT ? ppl_type(PPL_STRING) : type;
}

static Graph
bind_graph(PplRel *in, const PplSyntax *command)
{
	const PplSyntax *edge = ppl_child(command, "edge");
	const PplSyntax *filter = ppl_child(command, "filter");
	Graph graph = {command, ppl_lower_source(in, ppl_child(command, "table"))};
	PplType key;

	graph.from = ppl_bind_field(graph.table, ppl_child(edge, "from"))->value;
	graph.to = ppl_bind_field(graph.table, ppl_child(edge, "to"))->value;
	graph.both_ways = strcmp(edge->text, "<->") == 0;
	key = ppl_widen(key_type(graph.from), key_type(graph.to));
	if (key.kind >= PPL_ARRAY)
		ppl_error(ERRCODE_DATATYPE_MISMATCH, edge->location, "an edge cannot join values of type %s",
				  ppl_type_name(key));
	graph.keys = ppl_array_type(key.kind == PPL_STRING && key.oid != UUIDOID ? ppl_type(PPL_STRING) : key);
	if (filter != NULL)
		graph.table = ppl_filter(graph.table, ppl_bind_condition(graph.table, filter));
	return graph;
}

/* One search from all the rows, which are gathered under the name of the start field. */
static PplRel *
search_in_batch(const Graph *graph, PplRel *in, PplField *start, const char *name)
{
	PplRel *shared = ppl_share(ppl_set_field(in, start->name, start->value));
	PplRel *rows = ppl_read(shared);
	PplRel *keys = ppl_read(shared);
	PplExpr *key = ppl_sql(ppl_element_type(graph->keys), "unnest($1)", keys_of(graph, ppl_last_field(keys)->value));

	key = linitial(ppl_expand(&keys, list_make1(key)));
	keys = ppl_aggregate(keys, list_make1(ppl_field("key", key)), NIL);
	rows = ppl_aggregate(rows, NIL,
						 list_make1(ppl_field(start->name, collect(row_object(ppl_visible_fields(rows)), NULL))));
	key = ppl_compute(&rows, "keys", ppl_subquery("array", keys, NIL));
	return ppl_set_field(rows, name, search(graph, rows, key));
}

static PplRel *
lower_graphlookup(PplRel *in, const PplSyntax *command)
{
	List *starts = ppl_child(command, "start")->children;
	const char *name = ppl_child(command, "as")->text;
	Graph graph = bind_graph(in, command);
	PplExpr *keys = empty(graph.keys);

	if (list_length(starts) == 1 && ((PplSyntax *) linitial(starts))->kind == PPL_SYNTAX_NAME)
	{
		PplField *start = ppl_bind_field(in, linitial(starts));

		if (ppl_child_bool(command, "batchmode", false))
			return search_in_batch(&graph, in, start, name);
		return ppl_set_field(in, name, search(&graph, in, keys_of(&graph, start->value)));
	}

	/* Literals make one search, whatever the input. */
	in = ppl_origin(in->scope->compilation, in->scope->outer);
	in->scope->first_command = command;
	foreach_ptr(PplExpr, value, ppl_bind_list(in, starts))
		keys = ppl_sql(graph.keys, "$1 || $2", keys, keys_of(&graph, value));
	return ppl_set_field(in, name, search(&graph, in, keys));
}

const PplCommandDef ppl_graph_commands[] = {
	{"graphlookup",
	 "table start=(field | literal, ...) edge=from(--> | <->)to [maxDepth=n] [depthField=name] [supportArray=bool] "
	 "[batchMode=bool] [usePIT=bool] [filter=(condition)] as name",
	 parse_graphlookup, lower_graphlookup,
	 "Finds the rows of a table whose to field holds the start value, then follows their from fields for maxDepth more "
	 "steps, and gives the rows as an array. batchMode=true makes one search from all input rows. An index on the to "
	 "field serves each step. Results are always complete, as usePIT=true asks.",
	 "graphlookup hosts start='web-1' edge=upstream-->host maxDepth=1 as path", PPL_ANYWHERE},
	{NULL}};
