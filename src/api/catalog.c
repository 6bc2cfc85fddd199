/*
 * catalog.c
 *	  The registry as rows, for the views ppl.commands and ppl.functions.
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/builtins.h"

#include "registry.h"

/* Add a row of text, in which NULL is null. */
static void
put_row(FunctionCallInfo fcinfo, const char *const *cells)
{
	ReturnSetInfo *set = (ReturnSetInfo *) fcinfo->resultinfo;
	int width = set->setDesc->natts;
	Datum *values = palloc(width * sizeof(Datum));
	bool *nulls = palloc(width * sizeof(bool));

	for (int i = 0; i < width; i++)
	{
		nulls[i] = cells[i] == NULL;
		values[i] = nulls[i] ? (Datum) 0 : CStringGetTextDatum(cells[i]);
	}
	tuplestore_putvalues(set->setResult, set->setDesc, values, nulls);
}

PG_FUNCTION_INFO_V1(ppl_command_rows);
Datum
ppl_command_rows(PG_FUNCTION_ARGS)
{
	InitMaterializedSRF(fcinfo, 0);
	for (const PplFamily *family = ppl_families; family->title != NULL; family++)
		for (const PplCommandDef *def = family->commands; def != NULL && def->name != NULL; def++)
			if (def->help != NULL)
				put_row(fcinfo, (const char *[]){def->name, family->title, def->syntax, def->help, def->example});
	return (Datum) 0;
}

/* A row for each overload, each with the help of the first. */
PG_FUNCTION_INFO_V1(ppl_function_rows);
Datum
ppl_function_rows(PG_FUNCTION_ARGS)
{
	InitMaterializedSRF(fcinfo, 0);
	for (const PplFamily *family = ppl_families; family->title != NULL; family++)
	{
		const PplFunctionDef *first = family->functions;

		for (const PplFunctionDef *def = first; def != NULL && def->name != NULL; def++)
		{
			const char *result = strchr(def->signature, ')') + 1;

			if (strcmp(def->name, first->name) != 0)
				first = def;
			put_row(fcinfo, (const char *[]){def->name, family->function_class == PPL_SCALAR ? "scalar" : "aggregate",
											 family->title, pnstrdup(def->signature, result - def->signature),
											 result + 1, first->help, first->example});
		}
	}
	return (Datum) 0;
}
