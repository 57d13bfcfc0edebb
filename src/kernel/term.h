/* Each kernel is a sum of terms of a few kinds, and engines know only terms. */
#ifndef SEQGRAM_KERNEL_TERM_H
#define SEQGRAM_KERNEL_TERM_H

#include "base/wide.h"
#include "corpus/corpus.h"
#include "kernel/frequencies.h"

typedef enum { TERM_GAPPED, TERM_PHRASE, TERM_KMER, TERM_NGRAM } TermKind;

/* A base and its complement add up to BASE_T. */
typedef enum { BASE_A, BASE_C, NO_BASE, BASE_G, BASE_T } Base;

/* The sum over lengths m of level(m) * k_m(x, y).
 *
 * Powers of two are taken out so that the factor weights add up to between 1 and 2, and no level is
 * under 1. A self-kernel is then 0 or at least 1, which makes underflow in doubles harmless, and
 * overflow shows as a value that is not finite. */
typedef struct {
    TermKind kind;
    size_t view;
    const Corpus *corpus;
    size_t factor_count;
    const Factor *factors[MAX_FACTORS];
    double weights[MAX_FACTORS]; /* exactly 1 for a single factor */
    size_t lowest, order;        /* the first and last lengths with a weight that can occur */
    Wide *wide_levels;           /* by length; NULL if every length weighs 1 */
    double *levels;              /* the same, and infinite where a double cannot hold it */

    /* By factor and symbol, what a match weighs: 0, or at least 1. NULL if every symbol weighs 1.
     * A cosine takes the root of both symbols' weights. */
    const double *symbol_weights[MAX_FACTORS];
    bool masked; /* some symbols weigh 0, so that a self-kernel may be tiny */

    /* For both strands the term is k(x, y) + k(x, y'), and y' is document y + twins. Else 0. */
    size_t twins;
    const uint8_t *bases; /* by symbol */

    size_t mismatches;
    Wide *distance_weights; /* h(d) over the level, for d up to the mismatches */
    double lambda;
    size_t max_gaps;
    bool soft;        /* some factor matches by cosine */
    bool featureless; /* as gkm is, whose h is no count of masks */

    NgramShape ngrams;
    const NgramTable *ngram_table; /* for TF-IDF; else NULL */

    WindowShape window;
    size_t widest; /* window, in tokens */

    /* How a walk may list phrases, which changes no value. Spelt from the rarest word, most
     * prefixes are soon one document's alone. Where words seldom repeat in a sliding window, it is
     * cheaper to take each set of positions than to gather the windows. */
    const uint32_t *ranks, *ranked; /* of the first `rank_count` symbols, and the inverse */
    size_t rank_count;
    bool by_position;
    size_t most_copies; /* of a word in a window, if by position */

    /* For both strands and one length, a walk may choose between a feature and its twin by their
     * middles, and so drop one of them halfway. */
    bool from_middle;
    /* A walk for self-kernels may drop prefixes that gaps have worn down to this; else it is 0. */
    double negligible;
} Term;

static inline double term_level(const Term *term, size_t length) {
    return term->levels ? term->levels[length] : 1;
}

static inline double term_symbol_weight(const Term *term, size_t factor, Symbol symbol) {
    return term->symbol_weights[factor] ? term->symbol_weights[factor][symbol] : 1;
}

static inline size_t term_strands(const Term *term) {
    return term->twins ? 2 : 1;
}

static inline Wide term_wide_level(const Term *term, size_t length) {
    return term->wide_levels ? term->wide_levels[length] : wide_from(1);
}

/* Terms that are summed before any normalising. */
typedef struct {
    Span terms;
    Wide weight; /* of the sum, or if parts are normalised, of the normalised sum */
    Wide unit;   /* the power of two that was taken out of the terms, which depends on the corpus */
    size_t norm; /* its place among a document's norms */
} Part;

typedef struct Strands Strands;

/* What a view adds to a kernel beside its terms. One of weight 0 has no parts. */
typedef struct {
    Span parts;
    bool normalize_parts;
    double weight;
    double *symbol_weights[MAX_FACTORS]; /* by the corpus's factor */
    Strands *strands;
    size_t bytes; /* of those two */
} Summand;

typedef struct {
    Term *terms;
    size_t term_count;
    Part parts[MAX_TERMS];
    size_t part_count;
    Summand *summands; /* by view; each is normalised if there are several */
    size_t summand_count;
    bool normalize;
    size_t bytes; /* of the summands */
} Kernel;

/* Lists in the options must fit the corpora's factors. `frequencies`, by view, are borrowed; with
 * NULL there is no TF-IDF. The caller frees a zeroed `kernel` even after a failure. */
MUST_CHECK bool kernel_lower(const Views *views, const Frequencies *frequencies, Kernel *kernel,
                             Error *error);

/* Whether two lowerings of the same views agree on all documents that both know. */
bool kernel_equal(const Kernel *a, const Kernel *b);
void kernel_free(Kernel *kernel);

/* With v_p the sum of part p's terms, an entry is the sum of v_p(x, y) * row[p] * column[p]. */
typedef struct {
    Wide self; /* before normalising */
    Wide row[MAX_TERMS], column[MAX_TERMS];
} DocumentScales;

/* From the document's v_p(x, x) for each part. */
void kernel_scales(const Kernel *kernel, const Wide *part_selves, DocumentScales *scales);

#endif
