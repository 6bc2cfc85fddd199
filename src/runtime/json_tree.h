/*
 * json_tree.h
 *	  JSON documents as trees that keep the order of their keys, and paths into them.
 */
#ifndef PPL_JSON_TREE_H
#define PPL_JSON_TREE_H

#include "nodes/pg_list.h"
#include "utils/builtins.h"

#include "runtime/json_reader.h"

typedef enum PplJsonKind
{
	PPL_JSON_OBJECT,
	PPL_JSON_ARRAY,
	PPL_JSON_STRING,   /* text is what is between the quotes, as written */
	PPL_JSON_NUMBER,   /* text is as written */
	PPL_JSON_VERBATIM, /* text is ready to print: true, false, null or a value that was put in */
} PplJsonKind;

typedef struct PplJson
{
	PplJsonKind kind;
	PplSlice text;
	List *members;
	PplSlice key;  /* of a member of an object, as written */
	PplSlice name; /* the key, unescaped */
} PplJson;

typedef enum PplJsonStepKind
{
	PPL_JSON_END,
	PPL_JSON_KEY,
	PPL_JSON_INDEX, /* a negative one counts from the end */
	PPL_JSON_EVERY,
} PplJsonStepKind;

/* A path is an array of steps, up to PPL_JSON_END. */
typedef struct PplJsonStep
{
	PplJsonStepKind kind;
	PplSlice name;
	int index;
} PplJsonStep;

/* json_tree.c */
extern PplJson *ppl_json_parse(PplSlice json);
extern void ppl_json_print(StringInfo out, const PplJson *value);
extern Datum ppl_json_datum(const PplJson *value);
extern void ppl_json_print_compact(StringInfo out, PplSlice json);
extern PplSlice ppl_json_plain(PplSlice json);
extern void ppl_json_assign(PplJson *node, PplJson *value);
extern void ppl_json_merge_keys(PplJson *object, void (*merge)(PplJson *first, PplJson *repeat));

/* json_path.c */
extern PplJsonStep *ppl_json_path(const char *path);

static inline Datum
ppl_slice_datum(PplSlice s)
{
	return PointerGetDatum(cstring_to_text_with_len(s.start, ppl_slice_length(s)));
}

#endif
