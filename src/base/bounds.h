/* The limits that the manual states. Each is far above real use, and stops endless input. */
#ifndef SEQGRAM_BASE_BOUNDS_H
#define SEQGRAM_BASE_BOUNDS_H

enum {
    MAX_LINE_BYTES = 128 << 20,
    MAX_DOCUMENT_TOKENS = 100000000,
    MAX_DOCUMENTS = 100000000,
    MAX_FACTORS = 64,
    MAX_VIEWS = 16,
    MAX_TERMS = MAX_FACTORS, /* of all views together, and so of their parts and norms */
    MAX_ORDER = 10000,
    MAX_THREADS = 1024,
};

#endif
