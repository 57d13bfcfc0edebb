/* The inner loops. Each is written once on vector types and built for every instruction set. */
#ifndef SEQGRAM_ENGINE_SIMD_KERNELS_H
#define SEQGRAM_ENGINE_SIMD_KERNELS_H

#include "engine/choice.h"
#include "engine/matches/tree_paths.h"
#include "engine/runs.h"
#include "features/walk/walk.h"
#include "kernel/windows.h"

enum { MAX_LANES = 8, MAX_STRIP_WIDTH = 12 };

/* A strip may look for its lines this many row tokens early. */
enum { STRIP_LOOKAHEAD = 8 };

/* Millions of like terms round the same way, so a sum starts anew after this many. */
enum { STRIP_SUBTOTAL = 1 << 15 };

/* A form whose strips may be this wide is compiled for even widths only. */
enum { EVEN_WIDTHS_FROM = 8 };

/* Three forms of one recurrence; see strip.c. */
typedef enum { STRIP_PLAIN, STRIP_PAIR, STRIP_SCALED } StripForm;

enum { MAX_SCALED_ORDER = 8, MAX_SCALED_PERIOD = 140 };

/* A cell's scale spans a period of rows, a period of columns, and the step to the next cell. */
enum { POWERS = 2 * MAX_SCALED_PERIOD + 2 };

/* A few positions of one column document in each lane, against whole row documents. */
typedef struct {
    StripForm form;
    size_t order, width;
    double lambda;
    const double *levels;    /* plain form: by length */
    const double *up, *down; /* other forms: lambda^-i and lambda^i */
    size_t period;           /* other forms: the most rows, or columns, between rescalings */
    size_t offset;           /* other forms: columns since the edges' scale was 1 */
    double singles;          /* other forms, if orders are summed: the weight of length 1 */
    /* Scaled form, if orders are summed: POWERS of `up` times each weight from length 2 on. */
    const double *entering;

    size_t row_count;
    const uint32_t *row_ends; /* in `types` */
    const uint32_t *types;    /* of the rows' tokens, and then of any STRIP_LOOKAHEAD more */
    const uint32_t *slots;    /* where each type's line starts */
    /* A vector of match weights for each position of the strip, and a spare one for `singles`. */
    double *lines;
    size_t line_size, line_count;
    bool scattered; /* the lines are too many for the nearest cache */

    int64_t continues[MAX_LANES]; /* all ones where a lane's document began earlier */
    bool last;                    /* no lane's document goes on in the next strip */
    double *edges;                /* order - 1 vectors for each row token, for the next strip */
    double *sums;                 /* a vector for each row, begun anew where a document begins */
    double *columns;              /* plain form: scratch for order * MAX_STRIP_WIDTH vectors */
} Strip;

/* The match weights at position t of a line are times lambda to the minus this. */
static inline size_t strip_line_power(const Strip *strip, size_t t) {
    return strip->form == STRIP_PAIR ? t : strip->form == STRIP_SCALED ? 2 : 0;
}

/* A type that has a vector in one factor. Its line is that at `from`, plus its weighted cosines. */
typedef struct {
    uint32_t place; /* in a line of cosines */
    uint32_t from, slot;
    double scale; /* the root of its symbol's weight */
} SoftType;

/* In order of place. Lines of cosines seldom fit the cache, so they are read from start to end. */
typedef struct {
    SoftType *types;
    size_t count;
} SoftTypes;

enum { SUBTOTAL_TOKENS = 32 };

/* An indexed token has these fields, and the last is its tree_path if those are stored. */
enum { MATCH_ROW, MATCH_POSITION, MATCH_NODE, MATCH_STEPS };

static inline size_t tree_match_size(TreeShape shape, bool stored) {
    return MATCH_STEPS + (stored ? shape.reads + shape.writes : 0);
}

/* Indexed row documents against one column document; see match_tree.c. */
typedef struct {
    TreeShape shape;
    bool scaled, stored;
    const TreeSizes *sizes;
    uint32_t *lengths; /* by row */
    size_t period;     /* column tokens between rescalings */
    double lambda;
    const double *decay; /* lambda^s at [-s] and at [s + 1] */
    const double
        *entering; /* by lane, the weight of the length that starts there; then length 1's */
    const double *symbol_weights; /* or NULL */
    const Run *runs;
    const int32_t *matches;
    double *nodes; /* of 1 to 3 vectors or an even number, with the top level in the last lane */
    size_t node_size, node_count, row_count;
    double *subtotals, *totals; /* by row */
} MatchTrees;

typedef struct {
    uint32_t window, count;
} WindowMatch;

enum { MAX_TABLED_ORDER = 8 };

/* The polynomials of indexed row windows against one column window; see polynomials.c. */
typedef struct {
    size_t degree;           /* 0 when all lengths weigh the same, and a polynomial is one number */
    const double *binomials; /* C(count, 1) to C(count, degree), if degree <= MAX_TABLED_ORDER */
    const double *symbol_weights; /* or NULL */
    const Run *runs;
    const WindowMatch *matches;
    size_t window_count;
    double *products; /* by window, from z^1 up; all zero between calls */
    double *sums;     /* the same shape; the products are added to it */
    double *word;     /* scratch for degree + 1 */
    uint32_t *reach;  /* by window; all zero between calls */
} Polynomials;

/* A row's value for one dense feature, whose line of a panel starts at `offset`. */
typedef struct __attribute__((packed, aligned(4))) {
    double value;
    uint32_t offset;
} PanelUse;

/* A row's value for one sparse feature, and the columns that have it too. */
typedef struct {
    double value;
    const Posting *first, *end;
    const uint32_t *units, *units_end; /* further columns, whose value is 1 */
} ListUse;

enum { PANEL_VECTORS = 8, MAX_PRODUCT_ROWS = 6, MAX_PRODUCT_WIDTH = 32, MAX_SPECTRUM_ORDER = 24 };

enum { MAX_LETTERS = 1024, NO_SLOT = UINT16_MAX };

typedef struct {
    uint16_t first, count;
} SlotRange;

/* The strings that have, at each position, a letter whose slot is in that position's range. */
typedef struct {
    size_t length;
    SlotRange ranges[MAX_SPECTRUM_ORDER];
    const uint16_t *slots; /* by symbol */
    size_t symbol_count;   /* later symbols have no slot */
    bool backward; /* positions count from a string's end, and documents are read from theirs */
} StringBox;

/* A document's weight for each string of a box; see sweep.c. */
typedef struct {
    const StringBox *box;
    const double *weights; /* as a term has them */
    double lambda;
    size_t period; /* tokens between rescalings */
    /* Of the prefixes of each length in `open`, where each length is padded to whole vectors. */
    size_t sizes[MAX_SPECTRUM_ORDER], starts[MAX_SPECTRUM_ORDER + 1];
    double *open;
} Sweep;

enum { MAX_KMER_LENGTH = 128, TALLY_PLANES = 18 };

/* A run of a row's tokens against a piece of a column in each bit of a vector; see bit_counts.c. */
typedef struct {
    size_t length, mismatches;
    size_t positions, row_length;
    const uint64_t *planes; /* [letter][position]: where the pieces have it */
    const uint64_t *ends;   /* [position]: where a run of the pieces ends */
    const uint32_t *row;    /* where each token's planes start; both have one to spare */
    uint64_t *tallies;      /* [k][bit]: of the pairs of runs with mismatches - k or fewer */
} BitBlock;

typedef struct {
    const char *name;
    size_t lanes;
    size_t product_rows, product_width;

    size_t (*strip_width)(StripForm form, size_t order);
    void (*run_strip)(const Strip *strip);
    /* Line i's vector t is set to, or has added to it, vector t of weights in the lanes where
     * rows[i] equals columns[t]. */
    void (*set_equal)(double *lines, bool add, size_t line_size, const double *rows,
                      size_t row_count, const double *columns, const double *weights, size_t width);
    /* Makes the soft types' lines. Cell c of one gains scale * weights[c] * cosines[c][place].
     * A line of cosines may be read up to a vector past its end. */
    void (*add_gathered)(double *lines, const SoftTypes *soft, const double *const *cosines,
                         const double *weights, size_t width);

    void (*run_matches)(const MatchTrees *trees, const Symbol *column, size_t length);
    void (*count_runs)(const BitBlock *block);
    void (*run_polynomials)(const Polynomials *polynomials, const BagItem *bag, size_t size);

    /* Sets a line of `sums` for each row, whose uses run from starts[row] in ascending order. The
     * panel has `size` values, and `cursors` is scratch for each row. */
    void (*multiply_panel)(double *sums, const double *panel, size_t size, const PanelUse *uses,
                           const size_t *starts, size_t rows, size_t *cursors);
    void (*add_lists)(double *out, size_t first_column, const ListUse *uses, size_t count);
    /* out[r * product_width + c] is set to, or has added to it, the dot product of rows[r], which
     * has a stride of row_stride, and columns + c, which has one of product_width. */
    void (*multiply)(double *out, bool add, const double *const *rows, size_t row_stride,
                     const double *columns, size_t depth);
    /* Takes the next symbols of a document. `closed` has the longest prefixes, padded, for each
     * last letter. */
    void (*sweep)(const Sweep *sweep, const Symbol *symbols, size_t count, double *closed);

    /* Sets out[k] to the dot product of `one` and others[k]. */
    void (*dots)(double *out, const double *one, const double *const *others, size_t count,
                 size_t length);
    /* Sets out[i] to values[i] * (row * columns[i]) or adds that to it, and caps it at `most`.
     * Stops at a product that is not finite, and returns the number done. */
    size_t (*scale)(double *out, const double *values, double row, const double *columns,
                    size_t count, double most, bool add);
    /* out += weight * in */
    void (*add_block)(double *out, size_t out_stride, const double *in, size_t in_stride,
                      size_t rows, size_t columns, double weight);
    void (*transpose)(double *out, size_t out_stride, const double *in, size_t in_stride,
                      size_t in_rows, size_t in_columns);
} VectorKernels;

/* NULL if this build or processor lacks the instruction set. */
const VectorKernels *vector_kernels(Isa isa);

#endif
