#include "trial.h"

#include "base/memory.h"
#include "kernel/reference/reference.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void trial_add_document(Trial *trial, CorpusShape shape) {
    Random *random = &trial->random;
    Corpus *corpus = &trial->corpus;
    size_t length = random_below(random, random_below(random, 4) ? shape.longest + 1
                                                                 : smaller(4, shape.longest));
    bool ok = true;
    for (size_t i = 0; i < length; i++) {
        Symbol symbols[TRIAL_FACTORS];
        for (size_t d = 0; d < shape.factors; d++) {
            char text[24];
            double most = (double)larger(shape.symbols >> d, 2) + 1;
            int size = snprintf(text, sizeof text, "%d", (int)pow(most, random_fraction(random)));
            ok &= vocabulary_add(&corpus->factors[d].vocabulary, text, (size_t)size, &symbols[d]);
        }
        ok = ok && corpus_add_token(corpus, symbols) &&
             (random_below(random, 3) || corpus_end_sentence(corpus));
    }
    Document document = {.label = NO_SYMBOL, .id = NO_SYMBOL, .line = corpus->document_count + 1};
    ck_assert(ok && vocabulary_add(&corpus->sources, "trial", 5, &document.source) &&
              corpus_end_document(corpus, document));
}

void add_spelt_document(Corpus *corpus, const char *const *spellings, size_t length) {
    bool ok = true;
    for (size_t token = 0; token < length; token++) {
        Symbol symbols[TRIAL_FACTORS];
        for (size_t d = 0; d < corpus->factor_count; d++, spellings++)
            ok &= vocabulary_add(&corpus->factors[d].vocabulary, *spellings, strlen(*spellings),
                                 &symbols[d]);
        ok = ok && corpus_add_token(corpus, symbols);
    }
    Document document = {.source = NO_SYMBOL, .label = NO_SYMBOL, .id = NO_SYMBOL};
    ck_assert(ok && corpus_end_document(corpus, document));
}

void trial_make_corpus(Trial *trial, uint64_t seed, CorpusShape shape) {
    *trial = (Trial){.random = {seed}, .seed = seed, .corpus.factor_count = shape.factors};
    for (size_t i = 0; i < shape.train + shape.input; i++)
        trial_add_document(trial, shape);
    trial->sides.rows = (Span){shape.train, shape.train + shape.input};
    trial->sides.columns = shape.train ? (Span){0, shape.train} : trial->sides.rows;
}

static void draw_weights(Random *random, double *weights, size_t count) {
    static const double choices[] = {0, 0.25, 1, 2.236, 7};
    for (size_t i = 0; i < count; i++)
        weights[i] = choices[random_below(random, COUNT_OF(choices))];
    weights[random_below(random, count)] = 1.5;
}

void trial_draw_kernel(Trial *trial, KernelKind kind, size_t highest_order, size_t widest_window) {
    static const double lambdas[] = {0, 1e-9, 0.001, 0.3, 0.5, 0.9, 1};
    Random *random = &trial->random;
    KernelOptions *kernel = &trial->kernel;
    size_t factors = trial->corpus.factor_count;
    *kernel = (KernelOptions){
        .kind = kind, .orders = trial->orders, .order_count = 1, .max_gaps = NO_GAP_LIMIT};
    for (size_t d = 0; d < factors; d++)
        trial->orders[d] = 1 + random_below(random, highest_order);
    trial->normalize = random_below(random, 2);
    if (kind == KERNEL_GAPPED_KMER) {
        kernel->mismatches = random_below(random, trial->orders[0]);
        return;
    }
    if (random_below(random, 3) == 0) {
        draw_weights(random, trial->order_weights, trial->orders[0]);
        kernel->order_weights = trial->order_weights;
    }
    if (kind == KERNEL_LOOSE_PHRASE) {
        kernel->window.family = (WindowFamily)random_below(random, 4);
        kernel->window.size = 1 + random_below(random, widest_window);
        if (!kernel->order_weights && random_below(random, 3) == 0)
            trial->orders[0] = ORDER_ALL;
        return;
    }
    kernel->lambda = lambdas[random_below(random, COUNT_OF(lambdas))];
    kernel->span_penalty = kernel->lambda > 0 && random_below(random, 4) == 0;
    if (kind != KERNEL_SUBSEQUENCE) {
        draw_weights(random, trial->factor_weights, factors);
        kernel->factor_weights = trial->factor_weights;
        kernel->factor_weight_count = factors;
    }
    if (kind == KERNEL_COMBINED) {
        kernel->normalize_factors = random_below(random, 2);
        kernel->order_count = !kernel->order_weights && random_below(random, 2) ? factors : 1;
    }
}

void trial_take_both_strands(Trial *trial) {
    trial->kernel.both_strands = true;
    trial->kernel.alphabet = "1234";
    for (const char *base = trial->kernel.alphabet; *base; base++)
        ck_assert(vocabulary_add(&trial->corpus.factors[0].vocabulary, base, 1, &(Symbol){0}));
}

void trial_add_vectors(Trial *trial, size_t factor, size_t dimension) {
    size_t symbols = trial->corpus.factors[factor].vocabulary.count;
    SymbolVectors *vectors = &trial->corpus.factors[factor].vectors;
    *vectors = (SymbolVectors){dimension, 0, allocate(symbols, dimension * sizeof(double)),
                               allocate(symbols, sizeof(uint32_t))};
    ck_assert(vectors->units && vectors->row_of);
    for (size_t symbol = 0; symbol < symbols; symbol++) {
        vectors->row_of[symbol] =
            random_below(&trial->random, 4) ? (uint32_t)vectors->count++ : NO_SYMBOL;
        if (vectors->row_of[symbol] == NO_SYMBOL)
            continue;
        double *unit = vectors->units + vectors->row_of[symbol] * dimension, norm = 0;
        for (size_t i = 0; i < dimension; i++) {
            unit[i] = random_fraction(&trial->random) - 0.4;
            norm += unit[i] * unit[i];
        }
        for (size_t i = 0; i < dimension; i++)
            unit[i] /= sqrt(norm);
    }
}

void trial_free(Trial *trial) {
    corpus_free(&trial->corpus);
}

/* Of the trial as it is now, and valid until the next call. */
static const Views *views_of(const Trial *trial) {
    static Views views;
    views = (Views){
        {{.kernel = trial->kernel, .corpus = (Corpus *)&trial->corpus}}, 1, trial->normalize};
    return &views;
}

TrialJob trial_job(const Trial *trial) {
    static Progress progress;
    return (TrialJob){{.views = views_of(trial),
                       .columns = trial->sides.columns,
                       .threads = 1,
                       .memory = (size_t)1 << 30,
                       .progress = &progress},
                      trial->sides.rows};
}

typedef struct {
    double *values;
    Span rows;
    size_t next_row;
} Collected;

static bool copy_block(void *context, size_t worker, const RowBlock *block, Error *error) {
    (void)worker, (void)error;
    const Collected *collected = context;
    memcpy(collected->values + (block->rows.begin - collected->rows.begin) * block->column_count,
           block->values, span_size(block->rows) * block->column_count * sizeof(double));
    return true;
}

static bool check_order(void *context, size_t worker, const RowBlock *block, Error *error) {
    (void)worker;
    Collected *collected = context;
    if (block->rows.begin != collected->next_row)
        return FAIL(error, "row %zu came out of turn", block->rows.begin);
    collected->next_row = block->rows.end;
    return true;
}

double *trial_apply(Columns *columns, Span rows, GramEstimate *estimate) {
    Error error;
    Gram *gram;
    if (!gram_plan(columns, rows, &(Reporter){0}, &gram, &error)) {
        ck_assert_msg(error.status == STATUS_USAGE, "%s", error.message);
        return NULL;
    }
    Collected collected = {
        allocate(span_size(rows) * span_size(columns->job.columns), sizeof(double)), rows,
        rows.begin};
    RowConsumer consumer = {copy_block, check_order, &collected};
    ck_assert_msg(gram_prepare(gram, &error) && gram_run(gram, &consumer, &error), "%s",
                  error.message);
    ck_assert_uint_eq(collected.next_row, rows.end);
    if (estimate)
        *estimate = gram_estimate(gram);
    gram_free(gram);
    return collected.values;
}

double *trial_matrix(const TrialJob *job, const Engine *engine, GramEstimate *estimate) {
    Error error;
    Columns *columns;
    if (!columns_new(&job->gram, &columns, &error)) {
        ck_assert_msg(error.status == STATUS_USAGE, "%s", error.message);
        return NULL;
    }
    columns->forced = engine;
    double *values = trial_apply(columns, job->rows, estimate);
    columns_free(columns);
    return values;
}

static void reference_parts(const Kernel *kernel, size_t x, size_t y, Arena scratch, Wide *parts) {
    for (size_t p = 0; p < kernel->part_count; p++) {
        parts[p] = wide_from(0);
        for (size_t t = kernel->parts[p].terms.begin; t < kernel->parts[p].terms.end; t++)
            parts[p] = wide_add(parts[p], reference_value(&kernel->terms[t], x, y, scratch));
    }
}

double *reference_matrix(const Trial *trial) {
    const Corpus *corpus = &trial->corpus;
    Kernel kernel = {0};
    Error error;
    Arena scratch;
    Wide parts[MAX_TERMS] = {{0, 0}};
    double *matrix =
        allocate(span_size(trial->sides.rows) * span_size(trial->sides.columns), sizeof *matrix);
    DocumentScales *scales = allocate(corpus->document_count, sizeof *scales);
    Frequencies frequencies = {0};
    ck_assert(frequencies_count(&frequencies, views_of(trial)->items, trial->sides.columns,
                                SIZE_MAX, &(double){0}, &error) &&
              kernel_lower(views_of(trial), &frequencies, &kernel, &error) &&
              arena_open(&scratch, 16 << 20));
    for (size_t x = 0; x < corpus->document_count; x++) {
        if (trial->normalize || trial->kernel.normalize_factors)
            reference_parts(&kernel, x, x, scratch, parts);
        kernel_scales(&kernel, parts, &scales[x]);
    }
    double *out = matrix;
    for (size_t x = trial->sides.rows.begin; x < trial->sides.rows.end; x++)
        for (size_t y = trial->sides.columns.begin; y < trial->sides.columns.end; y++) {
            Wide sum = wide_from(0);
            reference_parts(&kernel, x, y, scratch, parts);
            for (size_t p = 0; p < kernel.part_count; p++)
                sum = wide_add(sum, wide_multiply(parts[p], wide_multiply(scales[x].row[p],
                                                                          scales[y].column[p])));
            *out++ = wide_to_double(sum);
        }
    arena_close(&scratch);
    frequencies_free(&frequencies);
    kernel_free(&kernel);
    free(scales);
    return matrix;
}

void assert_close(const Trial *trial, const TrialJob *job, const char *what, const double *got,
                  const double *want, const double *sizes) {
    size_t columns = span_size(trial->sides.columns);
    size_t skipped = (job->rows.begin - trial->sides.rows.begin) * columns;
    for (size_t i = 0; i < span_size(job->rows) * columns; i++)
        if (!(fabs(got[i] - want[skipped + i]) <= 1e-10 * sizes[skipped + i] + 1e-250))
            ck_abort_msg("seed %llu, %s, instruction set %d: entry %zu,%zu is %.17g, not %.17g",
                         (unsigned long long)trial->seed, what, job->gram.isa, i / columns,
                         i % columns, got[i], want[skipped + i]);
}

void assert_engines_give(const Trial *trial, const double *want, const double *sizes,
                         bool features) {
    TrialJob job = trial_job(trial);
    size_t runs = 0;
    for (job.gram.isa = ISA_BASELINE; job.gram.isa <= ISA_AVX512; job.gram.isa++)
        for (size_t e = 0; e < ENGINE_COUNT; e++) {
            if (!features && all_engines[e]->family == ENGINE_FEATURES)
                continue;
            double *got = trial_matrix(&job, all_engines[e], NULL);
            if (got)
                assert_close(trial, &job, all_engines[e]->name, got, want, sizes);
            runs += got != NULL;
            free(got);
        }
    ck_assert_uint_gt(runs, 0);
}
