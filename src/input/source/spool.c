#include "input/source/spool.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

Buffer *spool_find(const Spool *spool, const char *path) {
    Symbol number = vocabulary_find(&spool->paths, path, strlen(path));
    return number == NO_SYMBOL ? NULL : &spool->contents[number];
}

Buffer *spool_add(Spool *spool, const char *path) {
    Symbol number;
    if (!RESERVE(spool->contents, spool->capacity, spool->paths.count + 1) ||
        !vocabulary_add(&spool->paths, path, strlen(path), &number))
        return NULL;
    spool->contents[number] = (Buffer){0};
    return &spool->contents[number];
}

void spool_free(Spool *spool) {
    for (size_t i = 0; i < spool->paths.count; i++)
        buffer_free(&spool->contents[i]);
    free(spool->contents);
    vocabulary_free(&spool->paths);
    *spool = (Spool){0};
}
