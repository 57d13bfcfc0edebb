/* Scratch memory handed out from one block. A copy of an arena reuses the block, and a zeroed arena
 * only counts, so the code that lays out scratch also gives its size. */
#ifndef SEQGRAM_BASE_ARENA_H
#define SEQGRAM_BASE_ARENA_H

#include "base/error.h"

typedef struct {
    char *bytes;
    size_t used, size;
} Arena;

MUST_CHECK bool arena_open(Arena *arena, size_t size);
void arena_close(Arena *arena);

/* Uninitialised, and aligned for any vector. NULL once the arena is overdrawn. */
void *arena_take(Arena *arena, size_t count, size_t size);

/* Every byte is set to `fill`. */
void *arena_take_filled(Arena *arena, size_t count, size_t size, int fill);

#define TAKE(arena, type, count) ((type *)arena_take(arena, count, sizeof(type)))
#define TAKE_ZEROED(arena, type, count) ((type *)arena_take_filled(arena, count, sizeof(type), 0))

static inline bool arena_overdrawn(const Arena *arena) {
    return arena->used > arena->size;
}

/* The most bytes that one more array can have. */
size_t arena_left(const Arena *arena);

/* For a large array that is about to be written whole. Huge pages save most of its page faults, but
 * would make a reserve cost more than is used of it. */
void prefer_huge_pages(void *array, size_t bytes);

/* An arena of its own, with no room if this one is overdrawn. */
Arena arena_split(Arena *arena, size_t size);

/* `count` arenas of one size, or NULL if memory ran out. */
MUST_CHECK Arena *arenas_open(size_t count, size_t size);
void arenas_close(Arena *arenas, size_t count);

#endif
