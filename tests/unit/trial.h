/* A random corpus and kernel, and its matrix by any engine. */
#ifndef SEQGRAM_TESTS_TRIAL_H
#define SEQGRAM_TESTS_TRIAL_H

#include "runner.h"

#include "gram/internal.h"

enum { TRIAL_FACTORS = 4, TRIAL_ORDER = 12, ISA_COUNT = 3 };

typedef struct {
    Random random;
    uint64_t seed;
    Corpus corpus;
    Sides sides;
    KernelOptions kernel;
    bool normalize;
    size_t orders[TRIAL_FACTORS];
    double order_weights[TRIAL_ORDER], factor_weights[TRIAL_FACTORS];
} Trial;

typedef struct {
    size_t factors, train, input; /* no train documents make a square matrix */
    size_t longest, symbols;
} CorpusShape;

/* Lengths are ragged and include 0, and symbols are about Zipfian. */
void trial_make_corpus(Trial *trial, uint64_t seed, CorpusShape shape);
void trial_add_document(Trial *trial, CorpusShape shape);

/* One sentence, from the spellings of each token's factors in turn. */
void add_spelt_document(Corpus *corpus, const char *const *spellings, size_t length);

static inline size_t factors_for(KernelKind kind) {
    return kind == KERNEL_COMBINED || kind == KERNEL_FACTORED ? 3 : 1;
}

/* Random options of every kind that the kernel takes, but for --max-gaps. */
void trial_draw_kernel(Trial *trial, KernelKind kind, size_t highest_order, size_t widest_window);

/* The symbols 1 to 4 are then the bases. */
void trial_take_both_strands(Trial *trial);
void trial_add_vectors(Trial *trial, size_t factor, size_t dimension);
void trial_free(Trial *trial);

typedef struct {
    GramJob gram;
    Span rows;
} TrialJob;

/* One thread, the best instruction set, and ample memory. Its kernel is a copy, which the next job
 * replaces. */
TrialJob trial_job(const Trial *trial);

/* The caller frees the matrix. NULL if the engine does not suit the kernel, or the processor lacks
 * the instruction set. `estimate` may be NULL. */
double *trial_matrix(const TrialJob *job, const Engine *engine, GramEstimate *estimate);
double *trial_apply(Columns *columns, Span rows, GramEstimate *estimate);

/* By the scalar reference. */
double *reference_matrix(const Trial *trial);

/* Each entry must be within 1e-10 of the matching one of `sizes`, relatively. */
void assert_close(const Trial *trial, const TrialJob *job, const char *what, const double *got,
                  const double *want, const double *sizes);

/* Holds each engine that suits the kernel, on each instruction set, to the matrix. Feature engines
 * are left out unless `features` is set. */
void assert_engines_give(const Trial *trial, const double *want, const double *sizes,
                         bool features);

#endif
