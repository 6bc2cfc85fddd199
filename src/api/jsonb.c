/*
 * jsonb.c
 *	  Adding members to a JSON object that is being built.
 */
#include "postgres.h"

#include "utils/fmgrprotos.h"

#include "api/api.h"

static void
push_string(JsonbParseState **state, JsonbIteratorToken token, const char *text)
{
	JsonbValue value = {.type = jbvString, .val.string = {(int) strlen(text), unconstify(char *, text)}};

	pushJsonbValue(state, token, &value);
}

void
ppl_push_key(JsonbParseState **state, const char *key)
{
	push_string(state, WJB_KEY, key);
}

/* A NULL text adds no member. */
void
ppl_push_text(JsonbParseState **state, const char *key, const char *text)
{
	if (text == NULL)
		return;
	ppl_push_key(state, key);
	push_string(state, WJB_VALUE, text);
}

void
ppl_push_number(JsonbParseState **state, const char *key, double number)
{
	JsonbValue value = {.type = jbvNumeric};

	value.val.numeric = DatumGetNumeric(DirectFunctionCall1(float8_numeric, Float8GetDatum(number)));
	ppl_push_key(state, key);
	pushJsonbValue(state, WJB_VALUE, &value);
}
