/*
 * to_sql.c
 *	  ppl.to_sql(text, dialect).
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "api/api.h"
#include "dialect/dialect.h"

PG_FUNCTION_INFO_V1(ppl_to_sql);
Datum
ppl_to_sql(PG_FUNCTION_ARGS)
{
	static const PplDialect *const dialects[] = {&ppl_postgresql, &ppl_spark, &ppl_mysql};
	const char *query = text_to_cstring(PG_GETARG_TEXT_PP(0));
	const char *name = text_to_cstring(PG_GETARG_TEXT_PP(1));

	for (int i = 0; i < lengthof(dialects); i++)
		if (pg_strcasecmp(name, dialects[i]->name) == 0)
			PG_RETURN_TEXT_P(cstring_to_text(ppl_print(ppl_inspect(query).query, dialects[i])));
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("unknown dialect \"%s\"", name),
			errhint("Use postgresql, spark or mysql."));
}
