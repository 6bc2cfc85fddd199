/*
 * memo.h
 *	  The results of a function for its most recent arguments.
 *
 * Both are byte strings.  It may forget any of them at any time.
 */
#ifndef PPL_MEMO_H
#define PPL_MEMO_H

typedef struct PplMemo PplMemo;

extern PplMemo *ppl_memo_create(MemoryContext context, int entries);

/* The result, aligned for any type and good until the next addition, or NULL. */
extern const void *ppl_memo_find(PplMemo *memo, const char *key, int length, int *size);

/* Remember the result for the key that was last sought, which must still be there. */
extern void ppl_memo_add(PplMemo *memo, const void *result, int size);

#endif
