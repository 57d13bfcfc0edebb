#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static bool byte_count(size_t count, size_t size, size_t *bytes) {
    if (__builtin_mul_overflow(count, size, bytes) || *bytes > PTRDIFF_MAX)
        return false;
    *bytes = larger(*bytes, 1);
    return true;
}

void *allocate(size_t count, size_t size) {
    size_t bytes;
    return byte_count(count, size, &bytes) ? malloc(bytes) : NULL;
}

void *allocate_zeroed(size_t count, size_t size) {
    size_t bytes;
    return byte_count(count, size, &bytes) ? calloc(bytes, 1) : NULL;
}

void *allocate_aligned(size_t count, size_t size) {
    size_t bytes;
    void *memory;
    if (!byte_count(count, size, &bytes))
        return NULL;
    return posix_memalign(&memory, CACHE_LINE, bytes) == 0 ? memory : NULL;
}

bool grow_array(void *array, size_t *capacity, size_t needed, size_t size) {
    size_t room = larger(larger(needed, 16), *capacity + *capacity / 2);
    size_t bytes;
    void *elements;
    if (!byte_count(room, size, &bytes))
        return false;
    memcpy(&elements, array, sizeof elements);
    elements = realloc(elements, bytes);
    if (!elements)
        return false;
    memcpy(array, &elements, sizeof elements);
    *capacity = room;
    return true;
}
