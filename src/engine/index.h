/* The features that a row and a column share. Frequent ones lie in dense panels of a few columns,
 * and the rest in inverted lists. Rows hold the weights, so each product needs one multiplication.
 */
#ifndef SEQGRAM_ENGINE_INDEX_H
#define SEQGRAM_ENGINE_INDEX_H

#include "engine/engine.h"

/* A ListUse, stored by its place in a segment. */
typedef struct {
    double value;
    uint32_t first, count;
} Link;

typedef struct {
    double weight;
    uint32_t first, end; /* postings of rows and columns alike */
} DenseFeature;

/* A run of features, built by one task. Postings number documents as problem_number does. */
typedef struct Segment {
    struct Segment *next;
    Posting *postings;
    uint32_t *row_starts; /* in `links` */
    Link *links;
    DenseFeature *dense;
    size_t dense_count;
} Segment;

typedef struct Slab Slab;

typedef struct {
    Segment *segments;
    double *selves;

    size_t dense_count, panel_width;
    double *panels;     /* [run of columns][feature][column] */
    size_t *use_starts; /* by row */
    PanelUse *uses;

    Slab *slabs; /* hold the segments */
} Index;

/* In cycles, for a product in a list, a vector of them in a panel, and a value put in a panel. */
#define SPARSE_PRODUCT 3.2
#define DENSE_PRODUCT 2.4
#define PANEL_VALUE 10.0

/* The least that a build needs besides the index itself. */
double index_opening_bytes(const Problem *problem, double roots);

/* As Engine.open, into a zeroed index. */
MUST_CHECK bool index_build(const Problem *problem, Allowance *allowance, Index *index,
                            Error *error);
MUST_CHECK bool index_fill_panels(const Problem *problem, size_t threads, Index *index,
                                  Error *error);
void index_clear(Index *index);

/* The first of the postings whose document is at least `document`. */
static inline size_t postings_search(const Posting *postings, size_t first, size_t end,
                                     size_t document) {
    if (first == end || postings[end - 1].document < document)
        return end;
    while (postings[first].document < document) {
        size_t middle = first + (end - first) / 2;
        if (postings[middle - 1].document < document)
            first = middle;
        else
            end = middle;
    }
    return first;
}

/* Those of the listed postings that are of these documents. */
static inline Span postings_within(const Posting *postings, Span list, Span documents) {
    size_t first = postings_search(postings, list.begin, list.end, documents.begin);
    return (Span){first, postings_search(postings, first, list.end, documents.end)};
}

#endif
