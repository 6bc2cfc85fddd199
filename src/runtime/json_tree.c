/*
 * json_tree.c
 *	  From JSON text to a tree, and back as OpenSearch prints it: with no spaces,
 *	  with a repeated key's last value, and with fractions as doubles.
 */
#include "postgres.h"

#include <math.h>

#include "runtime/json_tree.h"

/* Cells of one list by name, and then by place. */
static int
compare_cells(const void *a, const void *b, void *unused)
{
	const ListCell *left = *(ListCell *const *) a;
	const ListCell *right = *(ListCell *const *) b;
	PplSlice x = ((PplJson *) lfirst(left))->name;
	PplSlice y = ((PplJson *) lfirst(right))->name;
	int order = ppl_slice_length(x) - ppl_slice_length(y);

	order = order != 0 ? order : memcmp(x.start, y.start, ppl_slice_length(x));
	return order != 0 ? order : (left > right) - (left < right);
}

/* Leave only the first member of each name, once "merge" has seen each of the others in order. */
void
ppl_json_merge_keys(PplJson *object, void (*merge)(PplJson *first, PplJson *repeat))
{
	int count = list_length(object->members);
	ListCell **cells;
	PplJson *first = NULL;
	int kept = 0;

	if (count < 2)
		return;
	cells = palloc(count * sizeof(ListCell *));
	for (int i = 0; i < count; i++)
		cells[i] = list_nth_cell(object->members, i);
	qsort_interruptible(cells, count, sizeof(ListCell *), compare_cells, NULL);
	for (int i = 0; i < count; i++)
	{
		PplJson *member = lfirst(cells[i]);

		if (first == NULL || !ppl_slices_equal(first->name, member->name))
			first = member;
		else
		{
			merge(first, member);
			lfirst(cells[i]) = NULL;
		}
	}
	for (int i = 0; i < count; i++)
		if (list_nth(object->members, i) != NULL)
			lfirst(list_nth_cell(object->members, kept++)) = list_nth(object->members, i);
	object->members = list_truncate(object->members, kept);
}

/* Change the node's value, and keep its key. */
void
ppl_json_assign(PplJson *node, PplJson *value)
{
	node->kind = value->kind;
	node->text = value->text;
	node->members = value->members;
}

static bool
starts_number(char c)
{
	return c == '-' || (c >= '0' && c <= '9');
}

static PplJson *
parse_value(PplJsonReader *r)
{
	PplJson *value = palloc0(sizeof(PplJson));
	char first = ppl_json_peek(r);

	if (first == '{')
	{
		value->kind = PPL_JSON_OBJECT;
		for (bool more = ppl_json_open(r); more; more = ppl_json_more(r, '}'))
		{
			PplSlice key = ppl_json_key(r);
			PplSlice name = r->escaped ? ppl_json_unescaped(key) : key;
			PplJson *member = parse_value(r);

			member->key = key;
			member->name = name;
			value->members = lappend(value->members, member);
		}
		ppl_json_merge_keys(value, ppl_json_assign);
	}
	else if (first == '[')
	{
		value->kind = PPL_JSON_ARRAY;
		for (bool more = ppl_json_open(r); more; more = ppl_json_more(r, ']'))
			value->members = lappend(value->members, parse_value(r));
	}
	else if (first == '"')
		*value = (PplJson){PPL_JSON_STRING, ppl_json_string(r)};
	else
		*value = (PplJson){starts_number(first) ? PPL_JSON_NUMBER : PPL_JSON_VERBATIM, ppl_json_skip(r)};
	return value;
}

/* NULL unless the text is one valid value.  The tree points into the text. */
PplJson *
ppl_json_parse(PplSlice json)
{
	PplJsonReader r = ppl_json_reader(json);
	PplJson *value = parse_value(&r);

	return ppl_json_finished(&r) ? value : NULL;
}

static PplSlice
printed_number(PplSlice number)
{
	const char *s = number.start + 1;
	double value;

	while (s < number.end && *s >= '0' && *s <= '9')
		s++;
	if (s == number.end || !ppl_read_double(number, &value) || isinf(value))
		return number;
	return ppl_cstring_slice(ppl_double_text(value));
}

static void
print_string(StringInfo out, PplSlice string)
{
	appendStringInfoCharMacro(out, '"');
	ppl_json_unescape(out, string, true);
	appendStringInfoCharMacro(out, '"');
}

static void
print_container(StringInfo out, const PplJson *container)
{
	bool object = container->kind == PPL_JSON_OBJECT;

	appendStringInfoCharMacro(out, object ? '{' : '[');
	for (int i = 0; i < list_length(container->members); i++)
	{
		const PplJson *member = list_nth(container->members, i);

		CHECK_FOR_INTERRUPTS();
		if (i > 0)
			appendStringInfoCharMacro(out, ',');
		if (object)
		{
			print_string(out, member->key);
			appendStringInfoCharMacro(out, ':');
		}
		ppl_json_print(out, member);
	}
	appendStringInfoCharMacro(out, object ? '}' : ']');
}

void
ppl_json_print(StringInfo out, const PplJson *value)
{
	if (value->kind == PPL_JSON_OBJECT || value->kind == PPL_JSON_ARRAY)
		print_container(out, value);
	else if (value->kind == PPL_JSON_STRING)
		print_string(out, value->text);
	else
	{
		PplSlice text = value->kind == PPL_JSON_NUMBER ? printed_number(value->text) : value->text;

		appendBinaryStringInfo(out, text.start, ppl_slice_length(text));
	}
}

Datum
ppl_json_datum(const PplJson *value)
{
	StringInfoData out;

	initStringInfo(&out);
	ppl_json_print(&out, value);
	return ppl_slice_datum(ppl_buffer_slice(&out));
}

/* Print text that is known to be valid.  PostgreSQL's may be nested past our limit, and then stays as it is. */
void
ppl_json_print_compact(StringInfo out, PplSlice json)
{
	const PplJson *value = ppl_json_parse(json);

	ppl_json_print(out, value ? value : &(PplJson){PPL_JSON_VERBATIM, json});
}

/* A value from ppl_json_skip() as a PPL string: a JSON string loses its quotes. */
PplSlice
ppl_json_plain(PplSlice json)
{
	StringInfoData out;

	if (*json.start == '"')
		return ppl_json_unescaped((PplSlice){json.start + 1, json.end - 1});
	if (*json.start != '{' && *json.start != '[')
		return starts_number(*json.start) ? printed_number(json) : json;
	initStringInfo(&out);
	ppl_json_print_compact(&out, json);
	return ppl_buffer_slice(&out);
}
