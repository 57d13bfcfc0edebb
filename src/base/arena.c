#include "base/arena.h"

#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size)
#define ASAN_UNPOISON_MEMORY_REGION(address, size)
#endif

bool arena_open(Arena *arena, size_t size) {
    *arena = (Arena){.bytes = allocate_aligned(size, 1), .size = size};
    return arena->bytes != NULL;
}

void arena_close(Arena *arena) {
    free(arena->bytes);
    *arena = (Arena){0};
}

void *arena_take(Arena *arena, size_t count, size_t size) {
    size_t bytes, start = arena->used;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 4 ||
        start > SIZE_MAX / 4) {
        arena->used = SIZE_MAX / 2;
        return NULL;
    }
    /* The gap after each array lets AddressSanitizer see an overrun. */
    arena->used += round_up(bytes, CACHE_LINE) + CACHE_LINE;
    if (arena_overdrawn(arena))
        return NULL;
    ASAN_UNPOISON_MEMORY_REGION(arena->bytes + start, bytes);
    ASAN_POISON_MEMORY_REGION(arena->bytes + start + bytes, arena->used - start - bytes);
    return arena->bytes + start;
}

void *arena_take_filled(Arena *arena, size_t count, size_t size, int fill) {
    void *array = arena_take(arena, count, size);
    return array ? memset(array, fill, count * size) : NULL;
}

size_t arena_left(const Arena *arena) {
    size_t left = arena->size - smaller(arena->used + CACHE_LINE, arena->size);
    return left - left % CACHE_LINE;
}

Arena arena_split(Arena *arena, size_t size) {
    char *bytes = TAKE(arena, char, size);
    return (Arena){bytes, 0, bytes ? size : 0};
}

Arena *arenas_open(size_t count, size_t size) {
    Arena *arenas = allocate_zeroed(count, sizeof *arenas);
    for (size_t i = 0; arenas && i < count; i++)
        if (!arena_open(&arenas[i], size)) {
            arenas_close(arenas, i);
            return NULL;
        }
    return arenas;
}

void arenas_close(Arena *arenas, size_t count) {
    for (size_t i = 0; arenas && i < count; i++)
        arena_close(&arenas[i]);
    free(arenas);
}
