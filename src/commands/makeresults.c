/*
 * makeresults.c
 *	  The makeresults command: rows from nothing, or from CSV or JSON in the query.
 */
#include "postgres.h"

#include <math.h>

#include "executor/spi.h"
#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "parser/scansup.h"
#include "utils/builtins.h"

#include "emit/emit.h"
#include "plan/bind.h"

/* OpenSearch's limits. */
#define MAX_CELLS 5000
#define MAX_CELL_LENGTH 60000

typedef struct Column
{
	const char *name;
	PplType type;
	const char **cells; /* by row; NULL for null */
} Column;

typedef struct Table
{
	List *columns;
	int rows;
	int location;
} Table;

/* makeresults {option} */
static void
parse_makeresults(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {
		{"count", ppl_parse_number}, {"format", .choices = "csv|json"}, {"data", ppl_parse_string}, {NULL}};

	ppl_parse_options(p, command, options);
	if (!ppl_child(command, "format") != !ppl_child(command, "data"))
		ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR), errmsg("format and data must be given together"),
				ppl_errsyntax(p), ppl_errposition(command->location));
}

#define bad_data(table, ...) ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, (table)->location, __VA_ARGS__)

static void
check_size(const Table *table)
{
	if (Max(table->rows, 1) * Max(list_length(table->columns), 1) > MAX_CELLS)
		ppl_error(ERRCODE_PROGRAM_LIMIT_EXCEEDED, table->location, "makeresults makes at most %d values", MAX_CELLS);
}

static Column *
find_column(const Table *table, const char *name)
{
	foreach_ptr(Column, column, table->columns)
		if (strcmp(column->name, name) == 0)
			return column;
	return NULL;
}

static Column *
add_column(Table *table, const char *name, PplType type)
{
	Column *column = palloc(sizeof(Column));

	table->columns = lappend(table->columns, column);
	check_size(table);
	*column = (Column){name, type, palloc0(MAX_CELLS / list_length(table->columns) * sizeof(char *))};
	return column;
}

static char *
trimmed(const char *start, const char *end)
{
	while (start < end && scanner_isspace(*start))
		start++;
	while (start < end && scanner_isspace(end[-1]))
		end--;
	return pnstrdup(start, end - start);
}

/* The cells of the line at *s, which is left at the next line.  A blank line has none. */
static List *
read_csv_line(const Table *table, const char **s)
{
	List *cells = NIL;
	bool quoted = false;
	StringInfoData cell;

	initStringInfo(&cell);
	for (const char *c = *s;; c++)
	{
		if (*c == '"' && quoted && c[1] == '"')
			appendStringInfoChar(&cell, *c++);
		else if (*c == '"')
			quoted = !quoted;
		else if (*c == '\0' && quoted)
			bad_data(table, "the CSV data ends inside quotes");
		else if (quoted || !strchr(",\n", *c))
			appendStringInfoChar(&cell, *c);
		else
		{
			cells = lappend(cells, trimmed(cell.data, cell.data + cell.len));
			resetStringInfo(&cell);
			*s = c + (*c != '\0');
			if (*c != ',')
				return list_length(cells) == 1 && *(char *) linitial(cells) == '\0' ? NIL : cells;
		}
		CHECK_FOR_INTERRUPTS();
	}
}

static bool
read_type(const char *name, PplType *type)
{
	PplType named;

	name = downcase_identifier(name, strlen(name), false, false);
	if (!ppl_type_named(name, &named) || named.kind == PPL_NULL || named.kind > PPL_IP)
		return false;
	*type = named;
	return true;
}

/* name [":" type] */
static void
add_csv_column(Table *table, const char *heading)
{
	const char *colon = strrchr(heading, ':');
	PplType type = ppl_type(PPL_STRING);
	const char *name;

	if (colon != NULL && colon > heading && read_type(trimmed(colon + 1, strchr(colon, '\0')), &type))
		heading = trimmed(heading, colon);
	if (*heading == '\0')
		bad_data(table, "the CSV header has a column with no name");
	name = heading;
	for (int n = 0; find_column(table, name); n++)
		name = psprintf("%s%d", heading, n);
	add_column(table, name, type);
}

static void
read_csv(Table *table, const char *data)
{
	foreach_ptr(char, heading, read_csv_line(table, &data))
		add_csv_column(table, heading);
	if (table->columns == NIL)
		bad_data(table, "CSV data must start with a header");
	while (*data != '\0')
	{
		List *cells = read_csv_line(table, &data);

		if (list_length(cells) > list_length(table->columns))
			bad_data(table, "CSV row %d has more columns than the header", table->rows + 1);
		table->rows += cells != NIL;
		check_size(table);
		for (int i = 0; i < list_length(cells); i++)
			if (*(char *) list_nth(cells, i) != '\0')
				((Column *) list_nth(table->columns, i))->cells[table->rows - 1] = list_nth(cells, i);
	}
}

/* "kind" is as json_typeof() gives it.  Objects and arrays become compact JSON text. */
static void
add_json_member(Table *table, const char *key, const char *kind, const char *value)
{
	Column *column = find_column(table, key);
	PplType type = ppl_type(value == NULL ? PPL_NULL : strcmp(kind, "boolean") == 0 ? PPL_BOOLEAN : PPL_STRING);

	if (strcmp(kind, "number") == 0 && strpbrk(value, ".eE"))
		type = ppl_type(PPL_FLOAT);
	else if (strcmp(kind, "number") == 0 && fabs(strtod(value, NULL)) < (double) PG_INT64_MAX)
		type = ppl_type(PPL_BIGINT);
	else if (strcmp(kind, "object") == 0 || strcmp(kind, "array") == 0)
		value = ppl_fold(ppl_call(PPL_SCALAR, "json_extract", list_make2(ppl_string(value), ppl_string("")),
								  table->location))
					->text;
	column = column ? column : add_column(table, key, type);
	column->type = ppl_widen(column->type, type);
	column->cells[table->rows - 1] = value;
}

static void
read_json(Table *table, const char *data)
{
	static const char *const members =
		"SELECT e.n, m.key, pg_catalog.json_typeof(m.value), pg_catalog.json_extract_path_text(m.value, VARIADIC '{}') "
		"FROM pg_catalog.json_array_elements($1) WITH ORDINALITY e(object, n) "
		"LEFT JOIN pg_catalog.json_each(e.object) m ON true";
	MemoryContext caller = CurrentMemoryContext;
	Datum json = DirectFunctionCall1(json_in, CStringGetDatum(data));
	SPITupleTable *result;

	SPI_connect();
	SPI_execute_with_args(members, 1, &(Oid){JSONOID}, &json, NULL, true, MAX_CELLS + 1);
	result = SPI_tuptable;
	MemoryContextSwitchTo(caller);
	for (uint64 i = 0; i < result->numvals; i++)
	{
		char *parts[4];

		for (int n = 0; n < lengthof(parts); n++)
			parts[n] = SPI_getvalue(result->vals[i], result->tupdesc, n + 1);
		table->rows = result->numvals > MAX_CELLS ? MAX_CELLS + 1 : pg_strtoint32(parts[0]);
		check_size(table);
		if (parts[1] != NULL)
			add_json_member(table, parts[1], parts[2], parts[3]);
	}
	SPI_finish();
	foreach_ptr(Column, column, table->columns)
		if (column->type.kind == PPL_NULL)
			bad_data(table, "\"%s\" is null in every row, so its type is unknown", column->name);
}

static PplExpr *
bind_cell(const Table *table, const Column *column, const char *text)
{
	PplExpr *value;

	if (text == NULL)
		return ppl_null(column->type);
	if (pg_mbstrlen(text) > MAX_CELL_LENGTH)
		ppl_error(ERRCODE_PROGRAM_LIMIT_EXCEEDED, table->location, "a value may have at most %d characters",
				  MAX_CELL_LENGTH);
	value = ppl_cast(ppl_located(ppl_string(text), table->location), column->type);
	if (value->kind == PPL_EXPR_CONSTANT &&
		(value->text == NULL || (ppl_is_integer(column->type) && strchr(text, '.'))))
		bad_data(table, "\"%s\" is not a value of type %s", text, ppl_type_name(column->type));
	return value;
}

static PplRel *
table_rows(PplRel *origin, const Table *table)
{
	List *names = NIL;
	List *rows = NIL;
	PplRel *rel;

	foreach_ptr(Column, column, table->columns)
		names = lappend(names, unconstify(char *, column->name));
	/* With no rows, one of nulls gives the types. */
	for (int i = 0; i < Max(table->rows, 1); i++)
	{
		List *row = NIL;

		foreach_ptr(Column, column, table->columns)
			row = lappend(row, bind_cell(table, column, column->cells[i]));
		rows = lappend(rows, row);
	}
	rel = ppl_values(origin, names, rows);
	return table->rows > 0 ? rel : ppl_filter(rel, ppl_bool(false));
}

static PplRel *
lower_makeresults(PplRel *origin, const PplSyntax *command)
{
	const PplSyntax *data = ppl_child(command, "data");
	const PplSyntax *count = ppl_child(command, "count");
	Table table = {.location = (data ? data : count ? count : command)->location};
	bool csv = strcmp(ppl_child_text(command, "format", ""), "csv") == 0;
	PplField *now = ppl_field("@timestamp", ppl_call(PPL_SCALAR, "now", NIL, command->location));
	PplRel *rel;

	if (csv)
		read_csv(&table, data->text);
	else if (data != NULL)
		read_json(&table, data->text);
	else if (count == NULL || count->kind == PPL_SYNTAX_INTEGER)
		table.rows = count ? (int) Max(0, Min(strtod(count->text, NULL), MAX_CELLS + 1)) : 1;
	else
		bad_data(&table, "count must be a whole number");
	check_size(&table);
	rel = table_rows(origin, &table);
	return csv || find_column(&table, now->name) ? rel : ppl_project(rel, lcons(now, list_copy(rel->fields)));
}

const PplCommandDef ppl_makeresults_commands[] = {
	{"makeresults", "[count=n] [format=csv|json data=string]", parse_makeresults, lower_makeresults,
	 "Makes rows that hold the present time as @timestamp, or reads them from CSV or a JSON array of objects; at most "
	 "5,000 values. A CSV heading may give a type, as in age:int.",
	 "makeresults format=csv data='name,age:int\nAda,36\nAlan,41'", PPL_STARTS},
	{NULL}};
