/* An engine is one fast way to compute a term. All work in doubles with subnormals flushed, and may
 * leave a value that is not finite, for the caller to recompute. */
#ifndef SEQGRAM_ENGINE_ENGINE_H
#define SEQGRAM_ENGINE_ENGINE_H

#include "engine/simd/kernels.h"

typedef struct {
    const Term *term;
    const VectorKernels *vector;
    Span rows, columns;
    size_t longest;                         /* row, or column whose self-kernel is wanted */
    size_t most_windows, most_window_words; /* in one such document, for phrases */
    bool triangle;                          /* the entries below the diagonal are not wanted */
    bool column_selves; /* the columns' self-kernels are wanted, as well as the rows' */
    size_t memory;      /* that the engine may count on */
} Problem;

enum { MAX_TILE_ROWS = 256 };

typedef struct {
    Span rows, columns;
    double *values; /* of the first row and column */
    size_t stride;
} Tile;

#define CYCLE 0.45e-9

/* From counts alone, so that runs repeat. Times are for one core with that many seconds a cycle. */
typedef struct {
    double open_seconds, tile_seconds;
    double shared_bytes;  /* held from open to close */
    double opening_bytes; /* more, while opening */
    bool uncertain;       /* shared_bytes comes from a sample, and opening may find that it fits */
    size_t scratch_bytes; /* for each worker */
    size_t tile_rows;     /* at which it runs best */
    bool whole_rows;      /* it slows down if tiles split rows */
    char reason[96];      /* the counts behind the times */
} Cost;

typedef struct {
    size_t threads;
    size_t
        shared_bytes; /* the most to hold afterwards; an uncertain engine sets it to what is held */
    size_t peak_bytes; /* the most to hold while opening */
    bool exceeded;     /* set by an uncertain engine, which is then of no use */
} Allowance;

typedef struct {
    const char *name;
    EngineChoice family;
    bool (*suits)(const Term *term);
    /* An engine may give up measuring, and guess, once it is clearly slower than `rival_seconds`.
     */
    bool (*estimate)(const Problem *problem, double rival_seconds, Cost *cost, Error *error);
    /* May be NULL. `shared` is constant once open, and is closed even after a failure. */
    bool (*open)(const Problem *problem, Allowance *allowance, void **shared, Error *error);
    void (*close)(void *shared);
    /* An entry of a document with itself may be left wrong. */
    void (*add_tile)(const Problem *problem, const void *shared, Tile tile, Arena scratch);
    /* For up to MAX_TILE_ROWS documents, all rows or all columns. */
    void (*add_selves)(const Problem *problem, const void *shared, Span documents, double *selves,
                       Arena scratch);
} Engine;

extern const Engine lanes_engine, matches_engine, disjoint_engine, overlap_engine;
extern const Engine spectrum_engine, index_engine;

static inline const char *engine_family_name(const Engine *engine) {
    return engine->family == ENGINE_FEATURES ? "features" : "pairwise";
}

/* The share of the matrix that is wanted. */
static inline double problem_share(const Problem *problem) {
    return problem->triangle ? 0.5 : 1;
}

/* Whether the rows are among the columns, as in a square matrix or a shard of one. */
static inline bool problem_rows_are_columns(const Problem *problem) {
    return problem->rows.begin >= problem->columns.begin &&
           problem->rows.end <= problem->columns.end;
}

/* Numbers from 0 for the columns, and after them for the rows if those are other documents. */
size_t problem_document_count(const Problem *problem);
size_t problem_document(const Problem *problem, size_t number);
size_t problem_number(const Problem *problem, size_t document);

/* Fills in the sizes of the largest documents. */
void problem_measure(Problem *problem);

/* The cells, in tokens squared, of the self-kernels that are wanted. */
double problem_self_cells(const Problem *problem);

/* The first of the tile's columns that is wanted. */
size_t tile_first_column(const Problem *problem, Tile tile);

static inline Tile self_tile(size_t document, double *value) {
    return (Tile){{document, document + 1}, {document, document + 1}, value, 1};
}

/* Splits the first rows off a tile. */
Tile take_rows(Tile *tile, size_t count);

/* The same for at least one row, and otherwise about equal runs of `capacity` tokens or fewer. */
Tile take_chunk(const Corpus *corpus, Tile *tile, size_t capacity);

/* Sets keys[i] to the documents from longest to shortest, less `documents.begin`. */
void sort_by_length(const Corpus *corpus, Span documents, uint64_t *keys, uint64_t *spare);

/* For how many steps, up to `most`, numbers may grow by 1 / lambda and leave room for the kernel.
 */
size_t scaling_period(double lambda, size_t most);

/* A match is a pair of units with one symbol. A unit is a token, or a distinct word of a window. */
typedef struct {
    double row_tokens, column_tokens, matches;
    double self_tokens, self_cells, self_matches;
} Load;

/* False if memory ran out. */
MUST_CHECK bool count_load(const Problem *problem, bool by_window, Load *load);

#endif
