/*
 * memo.c
 *	  The results of a function for its most recent arguments.
 *
 * Entries are reused in turn, so the memory in use stays small and warm.  They
 * are found through a larger table of hints, in which a collision only forgets.
 * Of large entries, only the latest is kept.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "port/pg_bitutils.h"

#include "runtime/memo.h"

#define HINTS_PER_ENTRY 8
#define MAX_SMALL_ENTRY 2048

typedef struct Entry
{
	char *data; /* the result, then the key */
	Size room;
	int size;
	int length;
} Entry;

struct PplMemo
{
	MemoryContext context;
	int count;
	int oldest;
	Entry *entries; /* "count" small ones, then the large one */
	uint16 *hints;
	uint32 mask;

	/* What was last sought. */
	const char *key;
	int length;
	uint16 *hint;
};

PplMemo *
ppl_memo_create(MemoryContext context, int entries)
{
	PplMemo *memo = MemoryContextAllocZero(context, sizeof(PplMemo));

	Assert(entries < PG_UINT16_MAX);
	memo->context = context;
	memo->count = entries;
	memo->entries = MemoryContextAllocZero(context, (entries + 1) * sizeof(Entry));
	memo->mask = pg_nextpower2_32(entries * HINTS_PER_ENTRY) - 1;
	memo->hints = MemoryContextAllocZero(context, (memo->mask + 1) * sizeof(uint16));
	return memo;
}

/* Weaker than hash_bytes(), which would cost as much as many of the results. */
static uint32
quick_hash(const char *key, int length)
{
	uint64 hash = length;
	int i = 0;

	for (; i + sizeof(uint64) <= length; i += sizeof(uint64))
	{
		uint64 word;

		memcpy(&word, key + i, sizeof(word));
		hash = hash * 9 + word;
	}
	for (; i < length; i++)
		hash = hash * 33 + key[i];
	return murmurhash32(murmurhash32(hash >> 32) ^ (uint32) hash);
}

const void *
ppl_memo_find(PplMemo *memo, const char *key, int length, int *size)
{
	const Entry *entry;

	memo->key = key;
	memo->length = length;
	memo->hint = &memo->hints[quick_hash(key, length) & memo->mask];
	entry = &memo->entries[*memo->hint];
	if (entry->data == NULL || entry->length != length || memcmp(entry->data + entry->size, key, length) != 0)
		return NULL;
	*size = entry->size;
	return entry->data;
}

void
ppl_memo_add(PplMemo *memo, const void *result, int size)
{
	Size needed = (Size) size + memo->length;
	int index = needed > MAX_SMALL_ENTRY ? memo->count : memo->oldest;
	Entry *entry = &memo->entries[index];

	if (entry->room <= needed)
	{
		entry->data =
			entry->data ? repalloc_huge(entry->data, needed + 1) : MemoryContextAllocHuge(memo->context, needed + 1);
		entry->room = needed + 1;
	}
	memcpy(entry->data, result, size);
	memcpy(entry->data + size, memo->key, memo->length);
	entry->size = size;
	entry->length = memo->length;
	*memo->hint = index;
	if (index == memo->oldest && ++memo->oldest == memo->count)
		memo->oldest = 0;
}
