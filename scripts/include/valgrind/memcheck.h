/*
 * memcheck.h
 *	  Stands in for Valgrind's header in the assertion build.
 *
 * AddressSanitizer sees only the large blocks that PostgreSQL takes from malloc.
 * PostgreSQL already tells Valgrind where each chunk in them ends, and which
 * buffers are pinned; this tells AddressSanitizer, if it is loaded.
 */
#ifndef PPL_MEMCHECK_H
#define PPL_MEMCHECK_H

#include <stddef.h>

extern void __asan_poison_memory_region(const volatile void *start, size_t size) __attribute__((weak));
extern void __asan_unpoison_memory_region(const volatile void *start, size_t size) __attribute__((weak));

#define VALGRIND_MAKE_MEM_NOACCESS(start, size)                                                                        \
	(__asan_poison_memory_region ? __asan_poison_memory_region(start, size) : (void) 0)
#define VALGRIND_MAKE_MEM_DEFINED(start, size)                                                                         \
	(__asan_unpoison_memory_region ? __asan_unpoison_memory_region(start, size) : (void) 0)
#define VALGRIND_MAKE_MEM_UNDEFINED(start, size) VALGRIND_MAKE_MEM_DEFINED(start, size)
#define VALGRIND_MEMPOOL_ALLOC(pool, start, size) VALGRIND_MAKE_MEM_DEFINED(start, size)
#define VALGRIND_MEMPOOL_CHANGE(pool, old, start, size) VALGRIND_MAKE_MEM_DEFINED(start, size)

/* A freed chunk is marked as it is wiped, and AddressSanitizer knows nothing of undefined bytes. */
#define VALGRIND_MEMPOOL_FREE(pool, start) ((void) 0)
#define VALGRIND_CREATE_MEMPOOL(pool, redzones, zeroed) ((void) 0)
#define VALGRIND_DESTROY_MEMPOOL(pool) ((void) 0)
#define VALGRIND_CHECK_MEM_IS_DEFINED(start, size) ((void) 0)
#define VALGRIND_COUNT_ERRORS 0
#define VALGRIND_PRINTF(...) ((void) 0)

#endif
