/*
 * join.c
 *	  Commands that add another table's fields to each row.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "commands/join.h"
#include "commands/source.h"

#define JOIN_TYPES "inner|cross|outer|left|right|full|semi|anti"

/* ("inner" | "cross" | ["left" | "right" | "full"] ["outer"] | ["left"] ("semi" | "anti")) "join", after its first word
 */
static void
parse_join_prefix(PplParser *p, PplSyntax *command)
{
	PplSyntax *type = ppl_add(command, "prefix", ppl_syntax(PPL_SYNTAX_STRING, command->text, command->location));

	if (strcmp(type->text, "left") == 0 && ppl_at_keyword(p, "semi|anti"))
		type->text = ppl_parse_keyword(p, "semi|anti")->text;
	else if (strstr("left right full", type->text))
		ppl_accept(p, "outer");
	ppl_expect(p, "join");
}

/* {"hint.left." name "=" name | "hint.right." ...}, which advise OpenSearch's planner and change no result */
static void
skip_hints(PplParser *p)
{
	while (ppl_at(p, "hint") && ppl_next_is(p, "."))
	{
		ppl_parse_name(p);
		ppl_expect(p, "=");
		ppl_parse_name(p);
		ppl_accept(p, ",");
	}
}

/* Is the right side next?  It is whatever reaches the end of the command. */
static bool
at_right_side(const PplParser *p)
{
	PplParser ahead = *p;

	if (ppl_at(p, "[") || ppl_at_command_end(p))
		return true;
	ppl_parse_table(&ahead);
	return ppl_at_command_end(&ahead) || ppl_at(&ahead, "as");
}

/* join {option} (("on" | "where") expression | {field [","]}) source */
static void
parse_join(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"type", .choices = JOIN_TYPES}, {"overwrite", ppl_parse_boolean},
										{"max", ppl_parse_count},        {"left", ppl_parse_name},
										{"right", ppl_parse_name},       {NULL}};

	if (strcmp(command->text, "join") != 0)
		parse_join_prefix(p, command);
	command->text = "join";
	do
		ppl_parse_options(p, command, options);
	while (ppl_accept(p, ","));
	skip_hints(p);
	if (ppl_accept(p, "on") || ppl_accept(p, "where"))
		ppl_add(command, "on", ppl_parse_expression(p));
	else
		for (; !at_right_side(p); ppl_accept(p, ","))
			ppl_add(command, "field", ppl_parse_name(p));
	ppl_add(command, "source", ppl_parse_source(p));
}

static JoinType
join_type_named(const char *name)
{
	static const struct
	{
		const char *name;
		JoinType type;
	} types[] = {{"left", JOIN_LEFT}, {"outer", JOIN_LEFT}, {"right", JOIN_RIGHT},
				 {"full", JOIN_FULL}, {"semi", JOIN_SEMI},  {"anti", JOIN_ANTI}};

	for (int i = 0; i < lengthof(types); i++)
		if (strcmp(name, types[i].name) == 0)
			return types[i].type;
	return JOIN_INNER;
}

JoinType
ppl_join_type(const PplSyntax *command)
{
	const PplSyntax *option = ppl_child(command, "type");
	JoinType type = join_type_named(ppl_child_text(command, "prefix", option ? option->text : "inner"));

	if (option != NULL && join_type_named(option->text) != type)
		ppl_error(ERRCODE_SYNTAX_ERROR, option->location, "type=%s contradicts the word before \"join\"", option->text);
	return type;
}

/* The names in "a and b and ...", or NIL if the condition is anything else. */
static List *
bare_names(PplSyntax *condition)
{
	List *first;
	List *second;

	check_stack_depth();
	if (condition->kind == PPL_SYNTAX_NAME)
		return strchr(condition->text, '.') ? NIL : list_make1(condition);
	if (condition->kind != PPL_SYNTAX_CALL || strcmp(condition->text, "and") != 0)
		return NIL;
	first = bare_names(linitial(condition->children));
	second = bare_names(llast(condition->children));
	return first && second ? list_concat(first, second) : NIL;
}

static List *
common_names(PplRel *left, PplRel *right, int location)
{
	List *others = ppl_visible_fields(right);
	List *names = NIL;

	foreach_ptr(PplField, field, ppl_visible_fields(left))
		if (ppl_field_named(others, field->name))
			names = lappend(names, ppl_syntax(PPL_SYNTAX_NAME, field->name, location));
	return names;
}

static PplExpr *
fields_equal(PplRel *left, const PplSyntax *left_name, PplRel *right, const PplSyntax *right_name)
{
	return ppl_compare("=", ppl_bind_field(left, left_name)->value, ppl_bind_field(right, right_name)->value);
}

static void
refuse_ambiguous(const PplSyntax *syntax, PplRel *left, PplRel *right)
{
	check_stack_depth();
	if (syntax->kind == PPL_SYNTAX_NAME && ppl_field_named(left->fields, syntax->text) &&
		ppl_field_named(right->fields, syntax->text))
		ereport(
			ERROR, errcode(ERRCODE_AMBIGUOUS_COLUMN),
			errmsg("both sides of the join have a field \"%s\"", syntax->text),
			errhint("Name the sides, as in join left=l right=r, and write l.%s or r.%s.", syntax->text, syntax->text),
			ppl_errposition(syntax->location));
	foreach_ptr(PplSyntax, child, syntax->children)
		if (child->kind != PPL_SYNTAX_PIPELINE)
			refuse_ambiguous(child, left, right);
}

static PplExpr *
bind_join_condition(PplRel *left, PplRel *right, const PplSyntax *command)
{
	PplSyntax *on = ppl_child(command, "on");
	List *names = on ? bare_names(on) : ppl_children(command, "field");
	PplExpr *condition = NULL;

	if (on != NULL && names == NIL)
	{
		refuse_ambiguous(on, left, right);
		return ppl_bind_condition(ppl_join(left, right, JOIN_INNER, NULL, false), on);
	}
	foreach_ptr(PplSyntax, name, names ? names : common_names(left, right, command->location))
		condition = ppl_and(condition, fields_equal(left, name, right, name));
	return condition;
}

/* At most "max" rows for each combination of the fields that the condition reads. */
static PplRel *
limit_matches(PplRel *right, const PplExpr *condition, int64 max)
{
	List *keys = NIL;
	PplExpr *number;

	foreach_ptr(PplField, field, right->fields)
		if (condition != NULL && bms_is_member(field->value->id, condition->uses))
			keys = lappend(keys, field->value);
	right = ppl_filter(right, ppl_all_present(keys));
	number = ppl_row_number(&right, keys);
	return ppl_filter(right, ppl_compare("<=", number, ppl_int(max)));
}

/* The texts of all nodes in a role, from the outermost in. */
static List *
texts_in_role(const PplSyntax *syntax, const char *role)
{
	const char *own = ppl_child_text(syntax, role, NULL);
	List *texts = own ? list_make1(unconstify(char *, own)) : NIL;

	check_stack_depth();
	foreach_ptr(PplSyntax, child, syntax->children)
		texts = list_concat(texts, texts_in_role(child, role));
	return texts;
}

/*
 * With "on", a field of the right side whose name is taken becomes "alias.name",
 * or "table.name".  It answers to any other alias that the side has, too.
 */
static PplRel *
qualify_clashes(PplRel *left, PplRel *right, const char *alias, const PplSyntax *source)
{
	List *tables = texts_in_role(source, "table");
	List *prefixes = list_concat(texts_in_role(source, "alias"), tables);
	List *taken = ppl_visible_fields(left);
	List *fields = NIL;

	if (alias == NULL)
		alias = tables ? linitial(tables) : "right";
	foreach_ptr(PplField, field, right->fields)
	{
		PplField *own = ppl_copy_field(field);

		fields = lappend(fields, own);
		if (field->hidden || !ppl_field_named(taken, field->name))
			continue;
		own->name = psprintf("%s.%s", alias, field->name);
		foreach_ptr(char, prefix, prefixes)
		{
			PplField *other = ppl_field(psprintf("%s.%s", prefix, field->name), field->value);

			other->hidden = true;
			if (strcmp(prefix, alias) != 0)
				fields = lappend(fields, other);
		}
	}
	return ppl_project(right, fields);
}

static PplRel *
lower_join(PplRel *left, const PplSyntax *command)
{
	const PplSyntax *source = ppl_child(command, "source");
	const char *alias = ppl_child_text(command, "right", ppl_child_text(source, "alias", NULL));
	PplRel *right = ppl_lower_source(left, source);
	JoinType type = ppl_join_type(command);
	int64 max = ppl_child_int(command, "max", 0);
	PplExpr *condition;

	if (ppl_child(command, "left"))
		left = ppl_qualify(left, ppl_child(command, "left")->text);
	if (alias != NULL)
		right = ppl_qualify(right, alias);
	condition = bind_join_condition(left, right, command);

	if (type == JOIN_SEMI || type == JOIN_ANTI)
	{
		PplExpr *found =
			ppl_subquery("exists", ppl_project(ppl_filter(right, ppl_joinable(condition, left)), NIL), NIL);

		return ppl_filter(left, type == JOIN_SEMI ? found : ppl_not(found));
	}
	if (max > 0)
		right = limit_matches(right, condition, max);
	if (ppl_child(command, "on"))
		right = qualify_clashes(left, right, alias, source);
	else
	{
		PplRel **loser = ppl_child_bool(command, "overwrite", true) ? &left : &right;

		foreach_ptr(PplSyntax, name, common_names(left, right, -1))
			*loser = ppl_drop_field(*loser, name->text);
	}
	return ppl_join(left, right, type, condition, false);
}

/* field ["as" field] */
static PplSyntax *
parse_lookup_pair(PplParser *p)
{
	PplSyntax *pair = ppl_syntax(PPL_SYNTAX_CLAUSE, NULL, p->token.start);

	ppl_add(pair, "theirs", ppl_parse_name(p));
	ppl_add(pair, "ours", ppl_accept_alias(p));
	return pair;
}

/* lookup table pair {"," pair} [("replace" | "append" | "output") pair {"," pair}] */
static void
parse_lookup(PplParser *p, PplSyntax *command)
{
	ppl_add(command, "table", ppl_parse_table(p));
	ppl_parse_list(p, command, "key", parse_lookup_pair);
	if (ppl_at_command_end(p))
		return;
	ppl_add(command, "mode", ppl_parse_keyword(p, "replace|append|output"));
	ppl_parse_list(p, command, "output", parse_lookup_pair);
}

static const PplSyntax *
our_name(const PplSyntax *pair)
{
	return llast(pair->children);
}

/* The fields to copy, under the names they get: those listed, or else all but the keys. */
static List *
lookup_outputs(PplRel *table, const PplSyntax *command)
{
	List *outputs = NIL;

	foreach_ptr(PplSyntax, pair, ppl_children(command, "output"))
		outputs =
			lappend(outputs, ppl_field(our_name(pair)->text, ppl_bind_field(table, ppl_child(pair, "theirs"))->value));
	if (outputs != NIL)
		return outputs;
	foreach_ptr(PplSyntax, pair, ppl_children(command, "key"))
		table = ppl_drop_field(table, ppl_bind_field(table, ppl_child(pair, "theirs"))->name);
	return ppl_visible_fields(table);
}

static PplRel *
lower_lookup(PplRel *in, const PplSyntax *command)
{
	PplRel *table = ppl_lower_table(in, ppl_child(command, "table"));
	bool append = strcmp(ppl_child_text(command, "mode", "replace"), "append") == 0;
	PplExpr *condition = NULL;
	List *filled = NIL;
	PplRel *rel;

	foreach_ptr(PplSyntax, pair, ppl_children(command, "key"))
		condition = ppl_and(condition, fields_equal(in, our_name(pair), table, ppl_child(pair, "theirs")));
	rel = ppl_join(in, ppl_project(table, NIL), JOIN_LEFT, condition, false);

	foreach_ptr(PplField, output, lookup_outputs(table, command))
	{
		PplField *ours = ppl_field_named(in->fields, output->name);

		if (append && ours != NULL)
			filled = lappend(
				filled, ppl_field(output->name, ppl_call(PPL_SCALAR, "ifnull", list_make2(ours->value, output->value),
														 command->location)));
		else
			rel = ppl_set_field(rel, output->name, output->value);
	}
	foreach_ptr(PplField, field, filled)
		rel = ppl_set_field(rel, field->name, field->value);
	return rel;
}

/* A word that may come before "join".  It has no help, so the reference leaves it out. */
#define JOIN_PREFIX(word)                                                                                              \
	{                                                                                                                  \
		word, "join ...", parse_join, lower_join                                                                       \
	}

const PplCommandDef ppl_join_commands[] = {
	{"join",
	 "[type=inner|left|right|full|cross|semi|anti] [max=count] [overwrite=bool] [left=alias] [right=alias] "
	 "(on condition | [field, ...]) (table | [subsearch]) [as alias]",
	 parse_join, lower_join,
	 "Joins on a condition, on the listed fields, or on all fields with the same name. The type may also come before "
	 "the keyword, as in left join. After a condition, a clashing field of the right side is named alias.field; "
	 "otherwise it replaces the left one unless overwrite=false. max limits the right rows for each key.",
	 "source=logs | where status >= 400 | join host [source=hosts | fields host, datacenter] | fields url, datacenter"},
	JOIN_PREFIX("inner"),
	JOIN_PREFIX("cross"),
	JOIN_PREFIX("outer"),
	JOIN_PREFIX("left"),
	JOIN_PREFIX("right"),
	JOIN_PREFIX("full"),
	JOIN_PREFIX("semi"),
	JOIN_PREFIX("anti"),
	{"lookup", "table key [as field], ... [(replace | append | output) column [as field], ...]", parse_lookup,
	 lower_lookup,
	 "Copies columns, by default all but the keys, from the matching rows of a table. They replace fields with the same "
	 "name, or with append only fill their nulls.",
	 "source=logs | lookup hosts host replace datacenter | stats count() by datacenter"},
	{NULL}};
