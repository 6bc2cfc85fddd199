/*
 * registry.c
 *	  Finding commands and functions by name.
 */
#include "postgres.h"

#include "utils/hsearch.h"

#include "registry.h"

const PplFamily ppl_families[] = {
#define PPL_COMMANDS(table, title) {title, .commands = (table)},
#define PPL_FUNCTIONS(table, title) {title, .functions = (table), .function_class = PPL_SCALAR},
#define PPL_AGGREGATES(table, title) {title, .functions = (table), .function_class = PPL_AGGREGATE},
#include "families.h"
	{NULL}};

/* All that one name stands for. */
typedef struct Entry
{
	char name[NAMEDATALEN];
	const PplCommandDef *command;
	const PplFunctionDef *functions[PPL_AGGREGATE + 1]; /* the first overload of each class */
} Entry;

static Entry *
enter_name(HTAB *table, const char *name)
{
	bool found;
	Entry *entry = hash_search(table, name, HASH_ENTER, &found);

	if (!found)
		memset(&entry->command, 0, sizeof(Entry) - offsetof(Entry, command));
	return entry;
}

static void
enter_function(HTAB *table, const PplFunctionDef *def, PplFunctionClass function_class)
{
	for (const char *name = def->name; *name != '\0'; name += strspn(name, " "))
	{
		size_t length = strcspn(name, " ");
		Entry *entry = enter_name(table, pnstrdup(name, length));

		if (entry->functions[function_class] == NULL)
			entry->functions[function_class] = def;
		name += length;
	}
}

static HTAB *
entries(void)
{
	static HTAB *built;
	HASHCTL control = {.keysize = NAMEDATALEN, .entrysize = sizeof(Entry)};
	HTAB *table;

	if (built != NULL)
		return built;
	table = hash_create("ppl registry", 512, &control, HASH_ELEM | HASH_STRINGS);
	for (const PplFamily *family = ppl_families; family->title != NULL; family++)
	{
		for (const PplCommandDef *def = family->commands; def != NULL && def->name != NULL; def++)
			enter_name(table, def->name)->command = def;
		for (const PplFunctionDef *def = family->functions; def != NULL && def->name != NULL; def++)
			enter_function(table, def, family->function_class);
	}
	return built = table;
}

const PplCommandDef *
ppl_find_command(const char *name)
{
	char lower[NAMEDATALEN] = {0};
	Entry *entry;

	for (int i = 0; i < NAMEDATALEN - 1 && name[i] != '\0'; i++)
		lower[i] = (char) pg_ascii_tolower(name[i]);
	entry = hash_search(entries(), lower, HASH_FIND, NULL);
	return entry ? entry->command : NULL;
}

const PplFunctionDef *
ppl_find_function(const char *name, PplFunctionClass function_class)
{
	Entry *entry = hash_search(entries(), name, HASH_FIND, NULL);

	return entry ? entry->functions[function_class] : NULL;
}

const PplFunctionDef *
ppl_next_overload(const PplFunctionDef *def)
{
	return def[1].name != NULL && strcmp(def[1].name, def->name) == 0 ? def + 1 : NULL;
}

static int
compare_names(const ListCell *a, const ListCell *b)
{
	return strcmp(lfirst(a), lfirst(b));
}

/* Sorted, so that equally near hints come out the same everywhere. */
static List *
names_of(bool commands, PplFunctionClass function_class)
{
	HASH_SEQ_STATUS scan;
	List *names = NIL;
	Entry *entry;

	hash_seq_init(&scan, entries());
	while ((entry = hash_seq_search(&scan)) != NULL)
		if (commands ? entry->command != NULL : entry->functions[function_class] != NULL)
			names = lappend(names, entry->name);
	list_sort(names, compare_names);
	return names;
}

List *
ppl_command_names(void)
{
	return names_of(true, PPL_SCALAR);
}

List *
ppl_function_names(PplFunctionClass function_class)
{
	return names_of(false, function_class);
}
