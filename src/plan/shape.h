/*
 * shape.h
 *	  Values with parts: JSON, composites and arrays.
 */
#ifndef PPL_SHAPE_H
#define PPL_SHAPE_H

#include "parse/syntax.h"
#include "plan/rel.h"

static inline bool
ppl_holds_json(PplType type)
{
	return ppl_is_json(type.kind == PPL_ARRAY ? ppl_element_type(type) : type);
}

/* path.c */
extern PplExpr *ppl_path(PplExpr *value, const char *path);
extern List *ppl_member_names(PplType type);
extern PplExpr *ppl_without_path(PplExpr *value, const char *pattern);
extern PplExpr *ppl_every_value(PplExpr *value);
extern PplExpr *ppl_aggregate_values(const char *aggregate, PplExpr *value);

/* members.c */
extern List *ppl_members(PplRel **rel, PplExpr *value, const char *pattern, const PplSyntax *command);
extern List *ppl_bind_member_pattern(PplRel **rel, const PplSyntax *pattern, const PplSyntax *command);
extern PplRel *ppl_drop_members(PplRel *in, const char *pattern, bool in_records);
extern List *ppl_output_fields(const PplRel *rel);

/* shape.c: an expression over ppl_element() is good only inside one of the next two */
extern PplExpr *ppl_element(const PplExpr *array);
extern PplExpr *ppl_map_elements(PplExpr *array, PplExpr *result);
extern PplExpr *ppl_any_element(PplExpr *array, PplExpr *condition);
extern PplExpr *ppl_ordered_json(PplExpr *value);
extern PplExpr *ppl_plain_json(PplExpr *value);

/* shape.c, for cast.c */
extern int ppl_json_conversion_cost(PplKind to);
extern PplExpr *ppl_convert_shape(PplExpr *value, PplType to);

#endif
