/* The reference and every engine, against the definitions: sums over all pairs of sets of
 * positions. */
#include "trial.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST = 7, SEEDS = 400 };

typedef struct {
    const Trial *trial;
    bool absolute; /* take cosines without their signs */
} Definition;

/* The tokens that a set of positions picks from a document. */
typedef struct {
    size_t tokens[LONGEST], count;
} Pick;

static Pick pick(const Corpus *corpus, size_t document, unsigned set) {
    Pick picked = {.count = 0};
    for (size_t i = 0; i < corpus_length(corpus, document); i++)
        if (set >> i & 1)
            picked.tokens[picked.count++] = corpus->documents[document].tokens.begin + i;
    return picked;
}

static size_t gaps(const Pick *picked) {
    return picked->tokens[picked->count - 1] - picked->tokens[0] + 1 - picked->count;
}

static bool is_letter_of(const Trial *trial, size_t d, Symbol symbol) {
    const char *text = vocabulary_text(&trial->corpus.factors[d].vocabulary, symbol);
    return !trial->kernel.alphabet || (!text[1] && strchr(trial->kernel.alphabet, *text));
}

static double omega(const Trial *trial, size_t d, Symbol symbol) {
    size_t holders = 0;
    Span columns = trial->sides.columns;
    for (size_t column = columns.begin; trial->kernel.tf_idf && column < columns.end; column++) {
        Span tokens = trial->corpus.documents[column].tokens;
        bool holds = false;
        for (size_t token = tokens.begin; token < tokens.end; token++)
            holds |= trial->corpus.factors[d].symbols[token] == symbol;
        holders += holds;
    }
    double rarity = log((1 + (double)span_size(columns)) / (1 + (double)holders));
    return is_letter_of(trial, d, symbol) * (1 + trial->kernel.tf_idf * rarity);
}

static double unweighted_likeness(Definition definition, size_t d, size_t u, size_t v) {
    const Factor *factor = &definition.trial->corpus.factors[d];
    const SymbolVectors *vectors = &factor->vectors;
    Symbol a = factor->symbols[u], b = factor->symbols[v];
    if (!vectors->dimension || vectors->row_of[a] == NO_SYMBOL || vectors->row_of[b] == NO_SYMBOL)
        return a == b;
    double cosine = 0;
    for (size_t i = 0; i < vectors->dimension; i++)
        cosine += vectors->units[vectors->row_of[a] * vectors->dimension + i] *
                  vectors->units[vectors->row_of[b] * vectors->dimension + i];
    return definition.absolute ? fabs(cosine) : cosine;
}

static double likeness(Definition definition, size_t d, size_t u, size_t v) {
    const Symbol *symbols = definition.trial->corpus.factors[d].symbols;
    double value = unweighted_likeness(definition, d, u, v);
    return value == 0 ? 0
                      : value * omega(definition.trial, d, symbols[u]) *
                            omega(definition.trial, d, symbols[v]);
}

static double gapped_pair(Definition definition, const double *weights, size_t order, const Pick *i,
                          const Pick *j) {
    const KernelOptions *kernel = &definition.trial->kernel;
    if (i->count > order || gaps(i) > kernel->max_gaps || gaps(j) > kernel->max_gaps)
        return 0;
    double value = kernel->order_weights ? kernel->order_weights[i->count - 1] : i->count == order;
    value *= pow(kernel->lambda,
                 (double)(gaps(i) + gaps(j) + (kernel->span_penalty ? 2 * i->count : 0)));
    for (size_t t = 0; t < i->count; t++) {
        double similarity = 0;
        for (size_t d = 0; d < definition.trial->corpus.factor_count; d++)
            similarity += weights[d] * likeness(definition, d, i->tokens[t], j->tokens[t]);
        value *= similarity;
    }
    return value;
}

static size_t sentence_of(const Corpus *corpus, size_t token) {
    size_t sentence = 0;
    while (corpus->sentence_ends[sentence] <= token)
        sentence++;
    return sentence;
}

static bool in_a_window(const Trial *trial, size_t document, const Pick *picked) {
    const Corpus *corpus = &trial->corpus;
    size_t first = picked->tokens[0], last = picked->tokens[picked->count - 1];
    size_t begin = corpus->documents[document].tokens.begin, size = trial->kernel.window.size;
    switch (trial->kernel.window.family) {
    case WINDOW_WORDS:
        return last - first < size;
    case WINDOW_SENTENCES:
        return sentence_of(corpus, last) - sentence_of(corpus, first) < size;
    case WINDOW_BLOCKS:
        return (first - begin) / size == (last - begin) / size;
    default:
        return true;
    }
}

static double phrase_pair(const Trial *trial, size_t x, size_t y, const Pick *i, const Pick *j) {
    const Symbol *symbols = trial->corpus.factors[0].symbols;
    if (i->count > trial->orders[0] || !in_a_window(trial, x, i) || !in_a_window(trial, y, j))
        return 0;
    for (size_t t = 0; t < i->count; t++) {
        int surplus = 0;
        for (size_t s = 0; s < i->count; s++)
            surplus += (symbols[i->tokens[s]] == symbols[i->tokens[t]]) -
                       (symbols[j->tokens[s]] == symbols[i->tokens[t]]);
        if (surplus)
            return 0;
    }
    double value = trial->kernel.order_weights ? trial->order_weights[i->count - 1] : 1;
    for (size_t t = 0; t < i->count; t++)
        value *= omega(trial, 0, symbols[i->tokens[t]]);
    return value * value;
}

/* Over all pairs of runs, and all masks. */
static double shared_kmers(Definition definition, size_t x, size_t y) {
    const Trial *trial = definition.trial;
    Span a = trial->corpus.documents[x].tokens, b = trial->corpus.documents[y].tokens;
    size_t length = trial->orders[0];
    double sum = 0;
    for (size_t u = a.begin; u + length <= a.end; u++)
        for (size_t v = b.begin; v + length <= b.end; v++)
            for (unsigned mask = 0; mask < 1U << length; mask++) {
                double value =
                    (size_t)__builtin_popcount(mask) == length - trial->kernel.mismatches;
                for (size_t t = 0; t < length; t++)
                    value *= mask >> t & 1 ? likeness(definition, 0, u + t, v + t) : 1;
                sum += value;
            }
    return sum;
}

static double enumerate(Definition definition, const double *weights, size_t order, size_t x,
                        size_t y) {
    const Corpus *corpus = &definition.trial->corpus;
    double sum = 0;
    for (unsigned left = 1; left < 1U << corpus_length(corpus, x); left++)
        for (unsigned right = 1; right < 1U << corpus_length(corpus, y); right++) {
            if (__builtin_popcount(left) != __builtin_popcount(right))
                continue;
            Pick i = pick(corpus, x, left), j = pick(corpus, y, right);
            sum += definition.trial->kernel.kind == KERNEL_LOOSE_PHRASE
                       ? phrase_pair(definition.trial, x, y, &i, &j)
                       : gapped_pair(definition, weights, order, &i, &j);
        }
    return sum;
}

static double cosine(double xy, double xx, double yy) {
    return xx > 0 && yy > 0 ? xy / sqrt(xx) / sqrt(yy) : 0;
}

static double one_strand(Definition definition, size_t x, size_t y) {
    const Trial *trial = definition.trial;
    const KernelOptions *kernel = &trial->kernel;
    if (kernel->kind == KERNEL_GAPPED_KMER)
        return shared_kmers(definition, x, y);
    if (kernel->kind != KERNEL_COMBINED)
        return enumerate(definition,
                         kernel->factor_weights ? kernel->factor_weights : (double[]){1},
                         trial->orders[0], x, y);
    double sum = 0;
    for (size_t d = 0; d < trial->corpus.factor_count; d++) {
        double only[TRIAL_FACTORS] = {0};
        size_t order = trial->orders[kernel->order_count > 1 ? d : 0];
        only[d] = 1;
        double value = enumerate(definition, only, order, x, y);
        if (kernel->normalize_factors)
            value = cosine(value, enumerate(definition, only, order, x, x),
                           enumerate(definition, only, order, y, y));
        sum += kernel->factor_weights[d] * value;
    }
    return sum;
}

/* A trial on both strands has each document's reverse complement after all of them. */
static double raw_kernel(Definition definition, size_t x, size_t y) {
    const Trial *trial = definition.trial;
    double value = one_strand(definition, x, y);
    return trial->kernel.both_strands && y < trial->sides.rows.end
               ? value + one_strand(definition, x, y + trial->sides.rows.end)
               : value;
}

static double *defined_matrix(const Trial *trial, bool absolute) {
    const Corpus *corpus = &trial->corpus;
    double *matrix =
        allocate(span_size(trial->sides.rows) * span_size(trial->sides.columns), sizeof *matrix);
    double *selves = allocate(corpus->document_count, sizeof *selves), *out = matrix;
    for (size_t x = 0; x < corpus->document_count; x++)
        selves[x] = raw_kernel((Definition){trial, false}, x, x);
    for (size_t x = trial->sides.rows.begin; x < trial->sides.rows.end; x++)
        for (size_t y = trial->sides.columns.begin; y < trial->sides.columns.end; y++) {
            double value = raw_kernel((Definition){trial, absolute}, x, y);
            *out++ = trial->normalize ? cosine(value, selves[x], selves[y]) : value;
        }
    free(selves);
    return matrix;
}

static void draw(Trial *trial, int seed, KernelKind kind) {
    Random random = {(uint64_t)seed};
    bool factored = kind == KERNEL_COMBINED || kind == KERNEL_FACTORED;
    CorpusShape shape = {.factors = factored ? 1 + random_below(&random, TRIAL_FACTORS) : 1,
                         .train = random_below(&random, 2) ? 0 : 1 + random_below(&random, 12),
                         .input = 1 + random_below(&random, 10),
                         .longest = LONGEST,
                         .symbols = 2 + random_below(&random, 7)};
    trial_make_corpus(trial, (uint64_t)seed, shape);
    trial_draw_kernel(trial, kind, 5, 4);
}

static void check_against_definition(Trial *trial, bool cosines) {
    double *want = defined_matrix(trial, false),
           *sizes = cosines ? defined_matrix(trial, true) : NULL;
    double *reference = reference_matrix(trial);
    TrialJob job = trial_job(trial);
    assert_close(trial, &job, "reference", reference, want, cosines ? sizes : want);
    assert_engines_give(trial, want, cosines ? sizes : want, true);
    free(want);
    free(sizes);
    free(reference);
    trial_free(trial);
}

START_TEST(each_kernel_is_its_definition) {
    Trial trial;
    draw(&trial, _i, (KernelKind)(_i % 4));
    check_against_definition(&trial, false);
}
END_TEST

START_TEST(a_gap_limit_drops_the_terms_past_it) {
    Trial trial;
    draw(&trial, SEEDS + _i, (KernelKind)(_i % 3));
    trial.kernel.max_gaps = random_below(&trial.random, 5);
    check_against_definition(&trial, false);
}
END_TEST

START_TEST(vectors_match_by_cosine) {
    Trial trial;
    draw(&trial, 2 * SEEDS + _i, KERNEL_FACTORED);
    for (size_t d = 0; d < trial.corpus.factor_count; d += 2)
        trial_add_vectors(&trial, d, 3 + random_below(&trial.random, 250));
    check_against_definition(&trial, true);
}
END_TEST

START_TEST(symbols_have_their_weights) {
    Trial trial;
    KernelKind kind = (KernelKind)(_i % 4);
    draw(&trial, 3 * SEEDS + _i, kind);
    bool cosines = kind == KERNEL_FACTORED && _i % 8 > 4;
    trial.kernel.tf_idf = _i % 3 > 0 || trial.corpus.factor_count > 1;
    trial.kernel.alphabet = _i % 3 < 2 && trial.corpus.factor_count == 1 ? "134" : NULL;
    if (cosines)
        trial_add_vectors(&trial, 0, 5);
    else if (kind != KERNEL_LOOSE_PHRASE && _i % 5 == 0)
        trial.kernel.max_gaps = 1;
    check_against_definition(&trial, cosines);
}
END_TEST

START_TEST(gapped_kmers_are_their_definition) {
    Trial trial;
    draw(&trial, 4 * SEEDS + _i, KERNEL_GAPPED_KMER);
    trial.kernel.alphabet = _i % 3 ? NULL : "124";
    check_against_definition(&trial, false);
}
END_TEST

static void add_reverse_complement(Corpus *corpus, Span tokens) {
    static const char *const complements[] = {"", "4", "3", "2", "1"};
    const char *spellings[LONGEST];
    for (size_t i = 0; i < span_size(tokens); i++) {
        Symbol symbol = corpus->factors[0].symbols[tokens.end - 1 - i];
        long number = strtol(vocabulary_text(&corpus->factors[0].vocabulary, symbol), NULL, 10);
        spellings[i] = number <= 4 ? complements[number] : "N";
    }
    add_spelt_document(corpus, spellings, span_size(tokens));
}

START_TEST(both_strands_add_the_reverse_complement) {
    Trial trial;
    draw(&trial, 5 * SEEDS + _i, _i % 2 ? KERNEL_GAPPED_KMER : KERNEL_SUBSEQUENCE);
    trial_take_both_strands(&trial);
    trial.kernel.max_gaps = _i % 6 ? NO_GAP_LIMIT : 2;
    for (size_t document = 0; document < trial.sides.rows.end; document++)
        add_reverse_complement(&trial.corpus, trial.corpus.documents[document].tokens);
    check_against_definition(&trial, false);
}
END_TEST

/* Cholesky's factorisation succeeds, once rounding is allowed for on the diagonal. */
static void assert_semi_definite(double *matrix, size_t size) {
    for (size_t i = 0; i < size; i++)
        matrix[i * size + i] = matrix[i * size + i] * (1 + 1e-9) + 1e-200;
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j <= i; j++) {
            double rest = matrix[i * size + j];
            for (size_t k = 0; k < j; k++)
                rest -= matrix[i * size + k] * matrix[j * size + k];
            if (i == j)
                ck_assert_double_gt(rest, 0);
            matrix[i * size + j] = i == j ? sqrt(rest) : rest / matrix[j * size + j];
        }
}

START_TEST(a_square_matrix_is_symmetric_and_semi_definite) {
    enum { SIZE = 40 };
    Trial trial;
    KernelKind kind = (KernelKind)(_i % 4);
    size_t factors = kind == KERNEL_COMBINED || kind == KERNEL_FACTORED ? 3 : 1;
    trial_make_corpus(&trial, (uint64_t)_i, (CorpusShape){factors, 0, SIZE, 20, 6});
    trial_draw_kernel(&trial, kind, 4, 6);
    if (kind == KERNEL_FACTORED && _i % 8 > 4)
        trial_add_vectors(&trial, 0, 5);
    TrialJob job = trial_job(&trial);
    double *matrix = trial_matrix(&job, NULL, NULL);
    ck_assert_ptr_nonnull(matrix);
    for (size_t i = 0; i < SIZE; i++) {
        double self = matrix[i * SIZE + i];
        ck_assert(!trial.normalize || self == 1 || self == 0);
        for (size_t j = 0; j < i; j++)
            if (matrix[i * SIZE + j] != matrix[j * SIZE + i])
                ck_abort_msg("seed %d: entry %zu,%zu is not mirrored", _i, i, j);
    }
    assert_semi_definite(matrix, SIZE);
    free(matrix);
    trial_free(&trial);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("kernels");
    TCase *tests = tcase_create("kernels");
    tcase_add_loop_test(tests, each_kernel_is_its_definition, 0, SEEDS);
    tcase_add_loop_test(tests, a_gap_limit_drops_the_terms_past_it, 0, SEEDS / 4);
    tcase_add_loop_test(tests, vectors_match_by_cosine, 0, SEEDS / 8);
    tcase_add_loop_test(tests, symbols_have_their_weights, 0, SEEDS / 4);
    tcase_add_loop_test(tests, gapped_kmers_are_their_definition, 0, SEEDS / 8);
    tcase_add_loop_test(tests, both_strands_add_the_reverse_complement, 0, SEEDS / 4);
    tcase_add_loop_test(tests, a_square_matrix_is_symmetric_and_semi_definite, 0, SEEDS / 8);
    suite_add_tcase(suite, tests);
    return suite;
}
