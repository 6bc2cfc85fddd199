/*
 * table.c
 *	  A hash table that is probed a batch of keys at a time.
 *
 * Each key is first boiled down to a 64-bit word.  For integers, floats and
 * short strings the word stands for the value exactly, so most probes compare
 * nothing else.  Other words are hashes, and a match is then confirmed.
 *
 * An entry is one piece of memory: keys, header, payload, and the bytes of keys
 * passed by reference.  Callers know it by its payload, which never moves.
 * Entries are numbered in order of arrival.  Probing may allocate in the
 * current memory context.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/float.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "batch/batch.h"

#define MULTIPLIER UINT64CONST(0x9E3779B97F4A7C15)
#define INEXACT (UINT64CONST(1) << 63) /* in the word of a string: it is a hash */
#define FIRST_SLOTS 64
#define CACHED_SLOTS 4096 /* a larger table is worth prefetching from */
#define KNOWN_HASHES 256
#define FIRST_BLOCK 2048
#define LARGEST_BLOCK (64 * 1024)

typedef enum KeyKind
{
	KEY_INTEGER,
	KEY_FLOAT,
	KEY_BYTES, /* a varlena that equals only the same bytes */
	KEY_OTHER,
	KEY_CARRIED
} KeyKind;

typedef struct Cell
{
	uint64 word;
	Datum value;
} Cell;

typedef struct Header
{
	uint32 hash;
	uint32 nulls; /* a bit for each key */
} Header;

typedef struct Slot
{
	char *payload;
	uint32 hash;
} Slot;

/* The hash of a short varlena, which for jsonb or numeric takes longer to compute than to look up. */
typedef struct KnownHash
{
	uint32 hash;
	uint32 size; /* of the bytes, plus one */
	char bytes[56];
} KnownHash;

typedef struct Key
{
	KeyKind kind;
	int16 length;
	int16 probe_length; /* integers can be sought by integers of another width */
	bool byval;
	Oid collation;
	FmgrInfo hash;
	FmgrInfo equal;
	KnownHash *known;
	Cell cells[PPL_BATCH_ROWS]; /* of the batch being probed */
} Key;

struct PplTable
{
	Key *keys;
	int nkeys;
	uint32 compared; /* the keys that are not merely carried */
	char *initial;
	Size payload_size;

	MemoryContext memory;
	Slot *slots;
	Size nslots;
	char **payloads; /* by number */
	Size room;       /* for that many */
	int count;
	char *free;
	Size free_size;
	Size block_size;
	Size least_size; /* of any entry */

	Header headers[PPL_BATCH_ROWS]; /* of the batch being probed */
};

static inline Header *
header_of(const char *payload)
{
	return (Header *) payload - 1;
}

static inline Cell *
cells_of(const char *payload, int nkeys)
{
	return (Cell *) header_of(payload) - nkeys;
}

/* The operator's left side is what ppl_table_find() is given, and its right side what the table holds. */
bool
ppl_table_supports(Oid equality, Oid type)
{
	Oid left, right;

	op_input_types(equality, &left, &right);
	return op_hashjoinable(equality, type) && op_strict(equality) &&
		   (left == right || (ppl_is_integer_type(left) && ppl_is_integer_type(right)));
}

static KeyKind
kind_of_key(Oid function, Oid collation)
{
	switch (function)
	{
		case F_BOOLEQ:
		case F_INT2EQ:
		case F_INT4EQ:
		case F_INT8EQ:
		case F_INT24EQ:
		case F_INT28EQ:
		case F_INT42EQ:
		case F_INT48EQ:
		case F_INT82EQ:
		case F_INT84EQ:
		case F_DATE_EQ:
		case F_TIME_EQ:
		case F_TIMESTAMP_EQ:
		case F_TIMESTAMPTZ_EQ:
		case F_ENUM_EQ:
			return KEY_INTEGER;
		case F_FLOAT8EQ:
			return KEY_FLOAT;
		case F_BYTEAEQ:
		case F_NETWORK_EQ:
			return KEY_BYTES;
		case F_TEXTEQ:
			return OidIsValid(collation) && get_collation_isdeterministic(collation) ? KEY_BYTES : KEY_OTHER;
		default:
			return KEY_OTHER;
	}
}

/* Are values equal just if their ppl_datum_integer() is? */
bool
ppl_table_compares_integers(Oid equality)
{
	return kind_of_key(get_opcode(equality), InvalidOid) == KEY_INTEGER;
}

static void
prepare_key(Key *key, const PplKey *spec)
{
	Oid function, left, right;

	get_typlenbyval(spec->type, &key->length, &key->byval);
	key->collation = spec->collation;
	key->kind = KEY_CARRIED;
	if (!OidIsValid(spec->equality))
		return;

	function = get_opcode(spec->equality);
	key->kind = kind_of_key(function, spec->collation);
	op_input_types(spec->equality, &left, &right);
	key->probe_length = get_typlen(left);
	if (key->kind == KEY_OTHER)
	{
		if (!get_op_hash_functions(spec->equality, &left, &right))
			elog(ERROR, "could not find hash function for operator %u", spec->equality);
		fmgr_info(left, &key->hash);
		fmgr_info(function, &key->equal);
		if (key->length == -1)
			key->known = palloc0(KNOWN_HASHES * sizeof(KnownHash));
	}
}

/* Each new entry's payload starts as a copy of "initial", or as zeros. */
PplTable *
ppl_table_create(const PplKey *keys, int nkeys, const void *initial, Size size)
{
	PplTable *table = palloc0(sizeof(PplTable));

	Assert(nkeys <= PPL_TABLE_MAX_KEYS);
	table->nkeys = nkeys;
	table->keys = palloc(nkeys * sizeof(Key));
	for (int k = 0; k < nkeys; k++)
	{
		prepare_key(&table->keys[k], &keys[k]);
		if (table->keys[k].kind != KEY_CARRIED)
			table->compared |= (uint32) 1 << k;
	}
	table->payload_size = MAXALIGN(size);
	table->initial = palloc0(table->payload_size);
	if (initial)
		memcpy(table->initial, initial, size);
	table->memory =
		AllocSetContextCreate(CurrentMemoryContext, "ppl table", 0, ALLOCSET_DEFAULT_INITSIZE, LARGEST_BLOCK);
	ppl_table_reset(table);
	return table;
}

static void
resize(PplTable *table, Size nslots)
{
	Slot *slots = MemoryContextAllocExtended(table->memory, nslots * sizeof(Slot), MCXT_ALLOC_HUGE | MCXT_ALLOC_ZERO);
	Size list_size = nslots / 2 * sizeof(char *);

	for (Size old = 0; old < table->nslots; old++)
	{
		Size at = table->slots[old].hash & (nslots - 1);

		if (!table->slots[old].payload)
			continue;
		while (slots[at].payload)
			at = (at + 1) & (nslots - 1);
		slots[at] = table->slots[old];
	}
	if (table->nslots > 0)
	{
		pfree(table->slots);
		table->payloads = repalloc_huge(table->payloads, list_size);
	}
	else
		table->payloads = MemoryContextAlloc(table->memory, list_size);
	table->slots = slots;
	table->nslots = nslots;
	table->room = nslots / 2;
}

/* Longer probes cost less than spilling, so the slots fill up further if more of them would not fit in memory. */
static void
grow(PplTable *table)
{
	Size more = table->nslots * (sizeof(Slot) + sizeof(char *) / 2);

	if (table->room > table->nslots / 2 ||
		MemoryContextMemAllocated(table->memory, true) + more <= get_hash_memory_limit())
	{
		resize(table, 2 * table->nslots);
		return;
	}
	table->room += table->nslots / 4;
	table->payloads = repalloc_huge(table->payloads, table->room * sizeof(char *));
}

void
ppl_table_reset(PplTable *table)
{
	MemoryContextReset(table->memory);
	table->nslots = 0;
	table->count = 0;
	table->free_size = 0;
	table->least_size = SIZE_MAX;
	table->block_size = FIRST_BLOCK;
	resize(table, FIRST_SLOTS);
}

static inline uint64
load(const char *bytes, int size)
{
	uint64 wide;
	uint32 narrow;
	uint16 pair;

	if (size == 8)
		return memcpy(&wide, bytes, 8), wide;
	if (size == 4)
		return memcpy(&narrow, bytes, 4), narrow;
	if (size == 2)
		return memcpy(&pair, bytes, 2), pair;
	return (uint8) *bytes;
}

static inline uint64
mix(uint64 hash, uint64 word)
{
	hash = (hash ^ word) * MULTIPLIER;
	return hash ^ (hash >> 32);
}

/* Overlapping loads cover a string without a loop whose length would be mispredicted. */
static inline uint64
word_of_bytes(const char *bytes, uint64 size)
{
	uint64 word = size << 56;

	if (size >= 8)
	{
		word = mix(size * MULTIPLIER, load(bytes, 8));
		if (size <= 24)
			word = mix(word, load(bytes + (size - 8) / 2, 8));
		else
			for (uint64 at = 8; at + 8 < size; at += 8)
				word = mix(word, load(bytes + at, 8));
		return mix(word, load(bytes + size - 8, 8)) | INEXACT;
	}
	if (size >= 4)
		return word | load(bytes, 4) | load(bytes + size - 3, 2) << 32 | load(bytes + size - 1, 1) << 48;
	if (size >= 1)
		return word | load(bytes, 1) | load(bytes + size / 2, 1) << 8 | load(bytes + size - 1, 1) << 16;
	return word;
}

static inline bool
same_long_bytes(Datum left, Datum right)
{
	const char *a = VARDATA_ANY(DatumGetPointer(left));
	const char *b = VARDATA_ANY(DatumGetPointer(right));
	Size size = VARSIZE_ANY_EXHDR(DatumGetPointer(left));
	Size middle = (size - 8) / 2;

	if (size != VARSIZE_ANY_EXHDR(DatumGetPointer(right)))
		return false;
	if (size > 24)
		return memcmp(a, b, size) == 0;
	return ((load(a, 8) ^ load(b, 8)) | (load(a + middle, 8) ^ load(b + middle, 8)) |
			(load(a + size - 8, 8) ^ load(b + size - 8, 8))) == 0;
}

/* All NaNs are one value, and so are both zeros. */
static inline uint64
word_of_float(float8 value)
{
	return Float8GetDatum(isnan(value) ? get_float8_nan() : value == 0 ? 0 : value);
}

static uint32
hash_other(Key *key, Datum value)
{
	Size size = key->length == -1 ? VARSIZE_ANY_EXHDR(DatumGetPointer(value)) : SIZE_MAX;
	const char *bytes;
	KnownHash *known;

	if (size > sizeof(known->bytes))
		return DatumGetUInt32(FunctionCall1Coll(&key->hash, key->collation, value));
	bytes = VARDATA_ANY(DatumGetPointer(value));
	known = &key->known[mix(0, word_of_bytes(bytes, size)) % KNOWN_HASHES];
	if (known->size != size + 1 || memcmp(known->bytes, bytes, size) != 0)
	{
		known->hash = DatumGetUInt32(FunctionCall1Coll(&key->hash, key->collation, value));
		known->size = size + 1;
		memcpy(known->bytes, bytes, size);
	}
	return known->hash;
}

static pg_attribute_always_inline void
digest_column(PplTable *table, int k, KeyKind kind, int width, const PplVector *column, const PplRows *rows,
			  uint64 *hashes)
{
	Key *key = &table->keys[k];

	foreach_row(row, rows)
	{
		Datum value = column->values[row];
		uint64 word = 0;

		if (column->nulls[row])
			table->headers[row].nulls |= (uint32) 1 << k;
		else if (kind == KEY_INTEGER)
			word = ppl_datum_integer(value, width);
		else if (kind == KEY_FLOAT)
			word = word_of_float(DatumGetFloat8(value));
		else if (kind == KEY_BYTES)
		{
			struct varlena *bytes = ppl_datum_bytes(value);

			value = PointerGetDatum(bytes);
			word = word_of_bytes(VARDATA_ANY(bytes), VARSIZE_ANY_EXHDR(bytes));
		}
		else
		{
			if (key->length == -1)
				value = PointerGetDatum(ppl_datum_bytes(value));
			if (kind == KEY_OTHER)
				word = hash_other(key, value) | INEXACT;
		}
		key->cells[row] = (Cell){word, value};
		hashes[row] = mix(hashes[row], word);
	}
}

/* Fills the keys' cells and the headers for these rows. */
static void
digest(PplTable *table, const PplVector **columns, const PplRows *rows, bool adding)
{
	uint64 hashes[PPL_BATCH_ROWS];

	foreach_row(row, rows)
	{
		hashes[row] = MULTIPLIER;
		table->headers[row].nulls = 0;
	}
	for (int k = 0; k < table->nkeys; k++)
	{
		Key *key = &table->keys[k];

		if (key->kind == KEY_INTEGER)
			digest_column(table, k, KEY_INTEGER, adding ? key->length : key->probe_length, columns[k], rows, hashes);
		else if (key->kind == KEY_BYTES)
			digest_column(table, k, KEY_BYTES, 0, columns[k], rows, hashes);
		else
			digest_column(table, k, key->kind, 0, columns[k], rows, hashes);
	}
	foreach_row(row, rows)
		table->headers[row].hash = (hashes[row] * MULTIPLIER) >> 32;
}

/* Fetches the batch's slots, then their entries, in loops so short that the cache misses overlap. */
static void
prefetch(PplTable *table, const PplRows *rows)
{
	const Slot *slots = table->slots;
	const char *entries[PPL_BATCH_ROWS];
	Size mask = table->nslots - 1;
	Size front = table->nkeys * sizeof(Cell) + sizeof(Header);
	Size last = Min(table->least_size, 128) - 1;
	int count = 0;

	foreach_row(row, rows)
		ppl_prefetch(&slots[table->headers[row].hash & mask]);
	foreach_row(row, rows)
	{
		uint32 hash = table->headers[row].hash;
		const Slot *slot = &slots[(hash + (slots[hash & mask].hash != hash)) & mask];

		entries[count] = slot->payload;
		count += slot->payload != NULL && slot->hash == hash;
	}
	for (int i = 0; i < count; i++)
	{
		ppl_prefetch(entries[i] - front);
		ppl_prefetch(entries[i] - front + last / 2);
		ppl_prefetch(entries[i] - front + last);
	}
}

static bool
same_other(Key *key, Datum left, Datum right)
{
	return datumIsEqual(left, right, key->byval, key->length) ||
		   DatumGetBool(FunctionCall2Coll(&key->equal, key->collation, left, right));
}

static pg_attribute_always_inline bool
matches(PplTable *table, int nkeys, const char *payload, int row)
{
	const Cell *stored = cells_of(payload, nkeys);

	if ((header_of(payload)->nulls ^ table->headers[row].nulls) & table->compared)
		return false;
	for (int k = 0; k < nkeys; k++)
	{
		Key *key = &table->keys[k];
		const Cell *sought = &key->cells[row];

		if (sought->word != stored[k].word)
			return false;
		if (!(sought->word & INEXACT) || key->kind < KEY_BYTES)
			continue;
		if (key->kind == KEY_BYTES ? !same_long_bytes(sought->value, stored[k].value)
								   : !same_other(key, sought->value, stored[k].value))
			return false;
	}
	return true;
}

static char *
allocate(PplTable *table, Size size)
{
	if (size > LARGEST_BLOCK / 8)
		return MemoryContextAllocHuge(table->memory, size);
	if (size > table->free_size)
	{
		table->free_size = Max(table->block_size, size);
		table->free = MemoryContextAlloc(table->memory, table->free_size);
		table->block_size = Min(2 * table->block_size, LARGEST_BLOCK);
	}
	table->free += size;
	table->free_size -= size;
	return table->free - size;
}

static pg_noinline char *
insert(PplTable *table, Slot *slot, int row)
{
	Header header = table->headers[row];
	Size front = table->nkeys * sizeof(Cell) + sizeof(Header);
	Size size = front + table->payload_size;
	Size sizes[PPL_TABLE_MAX_KEYS];
	char *payload, *tail;

	for (int k = 0; k < table->nkeys; k++)
	{
		Key *key = &table->keys[k];

		sizes[k] = key->byval || (header.nulls >> k & 1) ? 0 : datumGetSize(key->cells[row].value, false, key->length);
		size += MAXALIGN(sizes[k]);
	}
	table->least_size = Min(table->least_size, size);
	payload = allocate(table, size) + front;
	*header_of(payload) = header;
	memcpy(payload, table->initial, table->payload_size);
	tail = payload + table->payload_size;
	for (int k = 0; k < table->nkeys; k++)
	{
		Cell cell = table->keys[k].cells[row];

		if (sizes[k] > 0)
			cell.value = PointerGetDatum(memcpy(tail, DatumGetPointer(cell.value), sizes[k]));
		tail += MAXALIGN(sizes[k]);
		cells_of(payload, table->nkeys)[k] = cell;
	}

	*slot = (Slot){payload, header.hash};
	table->payloads[table->count++] = payload;
	if ((Size) table->count == table->room)
		grow(table);
	return payload;
}

static pg_attribute_always_inline void
probe_rows(PplTable *table, int nkeys, const PplRows *rows, bool adding, char **payloads)
{
	foreach_row(row, rows)
	{
		uint32 hash = table->headers[row].hash;
		Size mask = table->nslots - 1;
		Slot *slot = &table->slots[hash & mask];

		while (slot->payload && !(slot->hash == hash && matches(table, nkeys, slot->payload, row)))
			slot = &table->slots[(slot - table->slots + 1) & mask];
		payloads[row] = slot->payload || !adding ? slot->payload : insert(table, slot, row);
	}
}

static void
probe(PplTable *table, const PplVector **keys, const PplRows *rows, bool adding, char **payloads)
{
	if (table->nkeys == 0 && table->count > 0)
	{
		foreach_row(row, rows)
			payloads[row] = table->payloads[0];
		return;
	}
	digest(table, keys, rows, adding);
	if (table->nslots > CACHED_SLOTS)
		prefetch(table, rows);

	/* The usual numbers of keys get a loop of their own, unrolled. */
	if (table->nkeys == 1)
		probe_rows(table, 1, rows, adding, payloads);
	else if (table->nkeys == 2)
		probe_rows(table, 2, rows, adding, payloads);
	else
		probe_rows(table, table->nkeys, rows, adding, payloads);
}

/* Sets payloads[row] to each row's entry, making those that are missing. */
void
ppl_table_add(PplTable *table, const PplVector **keys, const PplRows *rows, char **payloads)
{
	probe(table, keys, rows, true, payloads);
}

/* Sets payloads[row] to each row's entry, or NULL. */
void
ppl_table_find(PplTable *table, const PplVector **keys, const PplRows *rows, char **payloads)
{
	probe(table, keys, rows, false, payloads);
}

/* Adds one value to a table with one key. */
char *
ppl_table_add_value(PplTable *table, Datum value)
{
	static const PplRows first = {.count = 1};
	PplVector column;
	const PplVector *keys = &column;
	char *payload;

	column.values[0] = value;
	column.nulls[0] = false;
	ppl_table_add(table, &keys, &first, &payload);
	return payload;
}

int
ppl_table_count(const PplTable *table)
{
	return table->count;
}

char *
ppl_table_payload(const PplTable *table, int number)
{
	return table->payloads[number];
}

/* A key of an entry, as it first arrived. */
Datum
ppl_table_key(const PplTable *table, const char *payload, int key, bool *isnull)
{
	*isnull = header_of(payload)->nulls >> key & 1;
	return cells_of(payload, table->nkeys)[key].value;
}

uint32
ppl_table_hash(const char *payload)
{
	return header_of(payload)->hash;
}

/* Holds all that grows with the table, and is emptied with it. */
MemoryContext
ppl_table_memory(const PplTable *table)
{
	return table->memory;
}
