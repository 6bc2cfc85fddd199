/*
 * variant.h
 *	  JSON values whose kind varies by row.
 */
#ifndef PPL_VARIANT_H
#define PPL_VARIANT_H

#include "utils/jsonb.h"

#include "runtime/time_text.h"

/* Returns true to stop the walk that calls it.  A container comes as jbvBinary. */
typedef bool (*PplVisitor)(JsonbValue *value, void *context);

static inline bool
ppl_is_json_array(const JsonbValue *value)
{
	return value->type == jbvBinary && JsonContainerIsArray(value->val.binary.data);
}

/* The datum's scalar, or else its container. */
extern JsonbValue *ppl_read_variant(Datum variant, JsonbValue *value);
#define ppl_variant_arg(fcinfo, n, result) ppl_read_variant((fcinfo)->args[n].value, result)

extern Jsonb *ppl_make_variant(JsonbValue *value);

/* If the datum is a string that can be read where it lies, do so. */
extern bool ppl_peek_string(Datum json, JsonbValue *value);

/* Visit the value or, if it is an array, its elements at any depth; never a null.  True if the visitor stopped it. */
extern bool ppl_visit_elements(JsonbValue *value, PplVisitor visit, void *context);

/* These fail for a value that does not convert.  A string is a boolean only if it is the word. */
extern text *ppl_json_as_text(const JsonbValue *value);
extern Numeric ppl_json_number(const JsonbValue *value);
extern bool ppl_json_boolean(const JsonbValue *value, bool *result);
extern bool ppl_json_time(const JsonbValue *value, PplWrittenTime *written);

/* variant_compare.c: a total order that agrees with jsonb's equality */
extern int ppl_json_order(JsonbValue *a, JsonbValue *b);

#endif
