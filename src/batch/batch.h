/*
 * batch.h
 *	  Rows in batches: what a plan node needs to read its child a few hundred
 *	  rows at a time, evaluate expressions over them and hash their keys.
 *
 * README in this directory shows how the parts fit.
 */
#ifndef PPL_BATCH_H
#define PPL_BATCH_H

#include "catalog/pg_type_d.h"
#include "nodes/execnodes.h"

#include "compat.h"

#define PPL_BATCH_ROWS 256

/*
 * Starts to fetch a byte into the cache.  It is a real load whose result nothing
 * waits for, since processors drop a prefetch instruction that misses the TLB.
 */
static inline void
ppl_prefetch(const void *address)
{
	(void) *(const volatile char *) address;
}

/* A column of a batch.  Only the positions that were asked for hold anything. */
typedef struct PplVector
{
	Datum values[PPL_BATCH_ROWS];
	bool nulls[PPL_BATCH_ROWS];
} PplVector;

/* A selection of positions, ascending. */
typedef struct PplRows
{
	int count;
	uint16 at[PPL_BATCH_ROWS];
} PplRows;

#define foreach_row(row, rows)                                                                                         \
	for (int row##_i = 0, row##_n = (rows)->count, row; row##_i < row##_n && (row = (rows)->at[row##_i], true);        \
		 row##_i++)

/* Builds a selection without a branch.  It may be the one being read. */
#define keep_row_if(rows, kept, row, condition) ((rows)->at[kept] = (row), (kept) += (condition))

/* "result" may be "rows". */
static inline void
ppl_rows_without_nulls(const PplRows *rows, const PplVector *column, PplRows *result)
{
	int kept = 0;

	foreach_row(row, rows)
		keep_row_if(result, kept, row, !column->nulls[row]);
	result->count = kept;
}

typedef struct PplBatch
{
	PplRows rows;
	const PplVector **columns;
	MemoryContext memory; /* lasts as long as these rows */
	int capacity;         /* how many rows its producer should put in it */
} PplBatch;

/* The integer in a Datum whose type is "bytes" wide. */
static inline int64
ppl_datum_integer(Datum value, int bytes)
{
	int unused = 64 - 8 * bytes;

	return (int64) ((uint64) value << unused) >> unused;
}

static inline bool
ppl_is_integer_type(Oid type)
{
	return type == INT2OID || type == INT4OID || type == INT8OID;
}

/* A varlena whose bytes can be read in place. */
static inline struct varlena *
ppl_datum_bytes(Datum value)
{
	struct varlena *bytes = (struct varlena *) DatumGetPointer(value);

	return unlikely(VARATT_IS_COMPRESSED(bytes) || VARATT_IS_EXTERNAL(bytes)) ? pg_detoast_datum_packed(bytes) : bytes;
}

/* input.c: any plan node as a source of batches, whose columns are its target list */
typedef struct PplInput PplInput;

extern PplBatch *ppl_batch_create(int ncolumns);
extern void ppl_batch_recycle(PplBatch *batch);
extern void ppl_batch_select_all(PplBatch *batch, int count);
extern PplInput *ppl_input_begin(PlanState *child, PlanState *parent);
extern PplBatch *ppl_input_next(PplInput *input);
extern void ppl_input_rescan(PplInput *input);

/* scan.c: the BatchScan node */
extern void ppl_scan_register(void);
extern Plan *ppl_scan_plan(Scan *scan);
extern bool ppl_scan_send_batches(PlanState *node, bool enable, List *relays);
extern PplBatch *ppl_scan_batch_of(TupleTableSlot *slot);

/* lookup.c: a hash join with a small table, a batch at a time */
typedef struct PplLookup PplLookup;

extern bool ppl_lookup_can_replace(Plan *plan);
extern PplLookup *ppl_lookup_begin(HashJoinState *join, PlanState *parent);
extern bool ppl_lookup_build(PplLookup *lookup);
extern PplBatch *ppl_lookup_next(PplLookup *lookup);
extern void ppl_lookup_rescan(PplLookup *lookup);

/* expr.c: expressions, in which a Var means the batch's column varattno */
typedef struct PplBatchExpr PplBatchExpr;

extern PplBatchExpr *ppl_batch_compile(Expr *expr, PlanState *parent);
extern List *ppl_batch_compile_list(List *exprs, PlanState *parent);
extern const PplVector *ppl_batch_eval(PplBatchExpr *expr, PplBatch *batch, const PplRows *rows);
extern void ppl_batch_eval_list(List *exprs, PplBatch *batch, const PplRows *rows, const PplVector **results);
extern void ppl_batch_filter(PplBatchExpr *condition, PplBatch *batch, PplRows *rows);
extern void ppl_batch_forget(List *exprs);
extern void ppl_check_execute(Oid function, Oid role, ObjectType kind);

/* table.c: a hash table from keys to a payload of fixed size; null equals null */
#define PPL_TABLE_MAX_KEYS 32

typedef struct PplTable PplTable;

typedef struct PplKey
{
	Oid type;
	Oid equality; /* a hashable operator; with none, the value is only carried along */
	Oid collation;
} PplKey;

extern bool ppl_table_supports(Oid equality, Oid type);
extern bool ppl_table_compares_integers(Oid equality);
extern PplTable *ppl_table_create(const PplKey *keys, int nkeys, const void *initial, Size size);
extern void ppl_table_add(PplTable *table, const PplVector **keys, const PplRows *rows, char **payloads);
extern char *ppl_table_add_value(PplTable *table, Datum value);
extern void ppl_table_find(PplTable *table, const PplVector **keys, const PplRows *rows, char **payloads);
extern int ppl_table_count(const PplTable *table);
extern char *ppl_table_payload(const PplTable *table, int number);
extern Datum ppl_table_key(const PplTable *table, const char *payload, int key, bool *isnull);
extern uint32 ppl_table_hash(const char *payload);
extern MemoryContext ppl_table_memory(const PplTable *table);
extern void ppl_table_reset(PplTable *table);

#endif
