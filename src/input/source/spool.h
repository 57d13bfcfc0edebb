/* What pipes have given, kept so that they can be read again. A zeroed Spool is empty. */
#ifndef SEQGRAM_INPUT_SOURCE_SPOOL_H
#define SEQGRAM_INPUT_SOURCE_SPOOL_H

#include "corpus/vocabulary.h"

typedef struct {
    Vocabulary paths;
    Buffer *contents; /* for each path */
    size_t capacity;
    size_t bytes, most_bytes; /* of them all */
} Spool;

/* NULL if the path is not kept. Valid until the next addition. */
Buffer *spool_find(const Spool *spool, const char *path);

/* An empty buffer for a new path, or NULL if memory ran out. */
MUST_CHECK Buffer *spool_add(Spool *spool, const char *path);
void spool_free(Spool *spool);

#endif
