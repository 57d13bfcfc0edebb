/* A view's explicit features, held to its matrix, which the engines compute in other ways. */
#include "trial.h"

#include "base/memory.h"
#include "features/space.h"

#include <stdlib.h>

enum { COLUMNS = 14, LATER = 6, KINDS = 8, AMPLE = 1 << 30 };

typedef struct {
    Trial trial;
    CorpusShape shape;
    View view;
    SpaceJob job;
    FeatureSpace *space;
    SparseRows rows;
} Fitted;

static void draw_ngrams(Trial *trial) {
    Random *random = &trial->random;
    size_t shortest = 1 + random_below(random, 3);
    trial->orders[0] = shortest + random_below(random, 3);
    trial->corpus.characters = random_below(random, 2);
    trial->kernel = (KernelOptions){.kind = KERNEL_NGRAM,
                                    .orders = trial->orders,
                                    .order_count = 1,
                                    .max_gaps = NO_GAP_LIMIT,
                                    .shortest = shortest};
    trial->kernel.counts = (Counting)random_below(random, 4);
    trial->kernel.mark_ends = random_below(random, 2);
    trial->kernel.alphabet = random_below(random, 4) ? NULL : "1249";
}

static void fit(Fitted *fitted, int seed, size_t columns) {
    Trial *trial = &fitted->trial;
    KernelKind kind =
        seed % KINDS <= KERNEL_GAPPED_KMER ? (KernelKind)(seed % KINDS) : KERNEL_NGRAM;
    /* Now and then no column is long enough for the order. */
    fitted->shape = (CorpusShape){factors_for(kind), columns, 0, seed % 7 ? 10 : 2, 7};
    trial_make_corpus(trial, (uint64_t)seed, fitted->shape);
    if (kind == KERNEL_NGRAM)
        draw_ngrams(trial);
    else
        trial_draw_kernel(trial, kind, 4, 4);
    if (kind < KERNEL_LOOSE_PHRASE && seed % 3 == 0)
        trial->kernel.max_gaps = 2;
    bool odd = seed / KINDS % 2;
    if (odd && (kind == KERNEL_SUBSEQUENCE || kind == KERNEL_GAPPED_KMER))
        trial_take_both_strands(trial);
    else
        trial->kernel.tf_idf = kind != KERNEL_GAPPED_KMER && seed / KINDS % 4 < 2;
    trial->normalize = true;
    fitted->view = (View){.kernel = trial->kernel, .weight = 1, .corpus = &trial->corpus};
    fitted->job = (SpaceJob){.documents = trial->sides.columns, .threads = 1, .memory = AMPLE};
    Error error;
    ck_assert_msg(space_fit(&fitted->view, &fitted->job, &fitted->space, &fitted->rows, &error),
                  "%s", error.message);
}

static void release(Fitted *fitted) {
    space_free(fitted->space);
    sparse_rows_free(&fitted->rows);
    trial_free(&fitted->trial);
}

static Buffer packed(const FeatureSpace *space) {
    Buffer bytes = {0};
    Packer packer = {&bytes, true};
    space_pack(space, &packer);
    ck_assert(packer.ok);
    return bytes;
}

static FeatureVector vector_of(FeatureLister *lister, size_t document) {
    FeatureVector vector;
    Error error;
    if (!lister_list(lister, document, &vector, &error))
        ck_abort_msg("%s", error.message);
    return vector;
}

/* The matrix of the trial's rows against the first `columns`, whose vectors are `rows`. */
static void assert_products(Fitted *fitted, FeatureLister *lister, const SparseRows *rows,
                            size_t features, size_t columns) {
    Trial *trial = &fitted->trial;
    TrialJob job = trial_job(trial);
    double *want = trial_matrix(&job, NULL, NULL);
    for (size_t r = 0; r < span_size(job.rows); r++) {
        FeatureVector vector = vector_of(lister, job.rows.begin + r);
        double *dense = allocate_zeroed(features, sizeof *dense);
        for (size_t i = 0; i < vector.count; i++)
            dense[vector.features[i]] = vector.values[i];
        for (size_t c = 0; c < columns; c++) {
            double product = 0;
            for (size_t i = rows->starts[c]; i < rows->starts[c + 1]; i++)
                product += dense[rows->features[i]] * rows->values[i];
            if (!(fabs(product - want[r * COLUMNS + c]) < 1e-6))
                ck_abort_msg("entry %zu,%zu is %g, not %g", r, c, product, want[r * COLUMNS + c]);
        }
        free(dense);
    }
    free(want);
}

static void add_later_documents(Fitted *fitted) {
    CorpusShape shape = fitted->shape;
    shape.longest = 14;
    shape.symbols *= 2;
    for (size_t i = 0; i < LATER; i++)
        trial_add_document(&fitted->trial, shape);
    fitted->trial.sides.rows = (Span){COLUMNS, COLUMNS + LATER};
}

/* Later documents are longer than any column, and their new symbols differ from batch to batch. */
START_TEST(an_unpacked_space_lists_later_documents) {
    Fitted fitted;
    fit(&fitted, _i, COLUMNS);
    Buffer bytes = packed(fitted.space);
    Unpacker in = {.rest = slice_of_buffer(&bytes), .ok = true};
    FeatureSpace *space = space_unpack(&fitted.view, &in);
    ck_assert(space && !in.rest.length);
    FeatureLister *lister =
        lister_new(space, (ListerOptions){.ascending = _i % 2, .memory = AMPLE});
    fitted.trial.sides.rows = fitted.trial.sides.columns;
    CorpusMark mark = corpus_mark(&fitted.trial.corpus);
    for (size_t batch = 0; batch < 3; batch++) {
        assert_products(&fitted, lister, &fitted.rows, space_count(space), COLUMNS);
        corpus_rewind(&fitted.trial.corpus, &mark);
        add_later_documents(&fitted);
    }
    lister_free(lister);
    space_free(space);
    buffer_free(&bytes);
    release(&fitted);
}
END_TEST

/* The index keeps its columns from batch to batch, and the pairs keep nothing. */
START_TEST(batches_of_ngrams_pass_behind_kept_columns) {
    Fitted fitted;
    fit(&fitted, _i * KINDS + KINDS - 1, COLUMNS);
    Trial *trial = &fitted.trial;
    TrialJob job = trial_job(trial);
    GramJob kept = job.gram;
    Columns *columns;
    Error error;
    kept.batches = 100;
    kept.engine = ENGINE_FEATURES;
    ck_assert(columns_new(&kept, &columns, &error));
    CorpusMark mark = corpus_mark(&trial->corpus);
    for (size_t batch = 0; batch < 4; batch++) {
        add_later_documents(&fitted);
        job.rows = trial->sides.rows;
        double *want = trial_matrix(&job, &ngram_pairs_engine, NULL),
               *got = trial_apply(columns, job.rows, NULL);
        assert_close(trial, &job, "kept columns", got, want, want);
        free(want);
        free(got);
        corpus_rewind(&trial->corpus, &mark);
    }
    columns_free(columns);
    release(&fitted);
}
END_TEST

START_TEST(frequencies_stand_in_for_columns_that_are_left_out) {
    enum { KEPT = 4 };
    Fitted fitted;
    fit(&fitted, _i, COLUMNS);
    Error error;
    Frequencies frequencies = {0};
    FeatureSpace *space = NULL;
    SparseRows rows;
    SpaceJob job = {
        .documents = {0, KEPT}, .threads = 1, .memory = AMPLE, .frequencies = &frequencies};
    ck_assert(frequencies_count(&frequencies, &fitted.view, fitted.job.documents, AMPLE,
                                &(double){0}, &error));
    ck_assert(space_fit(&fitted.view, &job, &space, &rows, &error));
    frequencies_free(&frequencies);
    add_later_documents(&fitted);
    FeatureLister *lister = lister_new(space, (ListerOptions){.memory = AMPLE});
    assert_products(&fitted, lister, &rows, space_count(space), KEPT);
    lister_free(lister);
    sparse_rows_free(&rows);
    space_free(space);
    release(&fitted);
}
END_TEST

static void assert_within_bounds(const FeatureSpace *space, const Corpus *corpus) {
    FeaturePart *parts = allocate(space_longest(space), sizeof *parts);
    FeatureLister *lister = lister_new(space, (ListerOptions){.ascending = true, .memory = AMPLE});
    bool within = true;
    for (size_t number = 0; number < space_count(space); number++) {
        Feature feature = space_feature(space, number, parts);
        for (size_t i = 0; i < feature.length; i++)
            within &= parts[i].symbol >= SPACE_MARK ||
                      parts[i].symbol < corpus->factors[parts[i].factor].vocabulary.count;
    }
    for (size_t document = 0; document < corpus->document_count; document++) {
        FeatureVector vector = vector_of(lister, document);
        for (size_t i = 0; i < vector.count; i++)
            within &= vector.features[i] < space_count(space);
    }
    if (!within)
        ck_abort();
    lister_free(lister);
    free(parts);
}

START_TEST(an_altered_space_is_refused_or_stays_within_bounds) {
    Fitted fitted;
    fit(&fitted, _i, 3);
    Buffer bytes = packed(fitted.space);
    for (size_t round = 0; round < 150; round++) {
        size_t place =
            random_below(&fitted.trial.random, bytes.length / 4) * 4 + (round % 4 ? 0 : 3);
        char right = bytes.bytes[place];
        bytes.bytes[place] =
            (char)(round % 4 ? random_below(&fitted.trial.random, 12) : round / 4 % 4 << 6);
        Unpacker in = {.rest = slice_of_buffer(&bytes), .ok = true};
        FeatureSpace *space = space_unpack(&fitted.view, &in);
        if (space)
            assert_within_bounds(space, &fitted.trial.corpus);
        space_free(space);
        bytes.bytes[place] = right;
        in = (Unpacker){.rest = {bytes.bytes, place}, .ok = true};
        ck_assert_ptr_null(space_unpack(&fitted.view, &in));
    }
    buffer_free(&bytes);
    release(&fitted);
}
END_TEST

/* In "a b a b", `a b` has four tokens, and `b $` one beside its mark. `b a` is not in the space. */
START_TEST(an_amount_is_shared_among_the_tokens_of_an_ngram) {
    Corpus corpus = {.factor_count = 1};
    add_spelt_document(&corpus, (const char *[]){"c", "a", "b"}, 3);
    add_spelt_document(&corpus, (const char *[]){"a", "b", "a", "b"}, 4);
    View view = {.kernel = {.kind = KERNEL_NGRAM,
                            .orders = &(size_t){2},
                            .shortest = 2,
                            .mark_ends = true,
                            .counts = (Counting)_i},
                 .corpus = &corpus};
    Error error;
    FeatureSpace *space;
    ck_assert(space_fit(&view, &(SpaceJob){.documents = {0, 1}, .threads = 1, .memory = AMPLE},
                        &space, NULL, &error));
    FeatureLister *lister = lister_new(space, (ListerOptions){.memory = AMPLE});
    FeatureVector vector = vector_of(lister, 1);
    ck_assert_uint_eq(vector.count, 2);
    double amounts[2], by_token[4] = {0};
    for (size_t i = 0; i < 2; i++) {
        FeaturePart parts[2];
        amounts[i] =
            space_feature(space, vector.features[i], parts).parts[1].symbol == END_MARK ? 10 : 4;
    }
    lister_share_out(lister, amounts, by_token);
    for (size_t i = 0; i < 4; i++)
        ck_assert_double_eq(by_token[i], i < 3 ? 1 : 11);
    lister_free(lister);
    space_free(space);
    corpus_free(&corpus);
}
END_TEST

START_TEST(threads_change_no_row) {
    enum { MANY = 300 };
    Fitted fitted;
    fit(&fitted, _i, MANY);
    Error error;
    FeatureSpace *space;
    SparseRows rows;
    fitted.job.threads = 3;
    ck_assert(space_fit(&fitted.view, &fitted.job, &space, &rows, &error));
    ck_assert_mem_eq(rows.starts, fitted.rows.starts, (MANY + 1) * sizeof(size_t));
    ck_assert_mem_eq(rows.features, fitted.rows.features, rows.starts[MANY] * sizeof(uint32_t));
    ck_assert_mem_eq(rows.values, fitted.rows.values, rows.starts[MANY] * sizeof(float));
    sparse_rows_free(&rows);
    space_free(space);
    release(&fitted);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("space");
    TCase *tests = tcase_create("space");
    tcase_add_loop_test(tests, an_unpacked_space_lists_later_documents, 0, 16 * KINDS);
    tcase_add_loop_test(tests, batches_of_ngrams_pass_behind_kept_columns, 0, 32);
    tcase_add_loop_test(tests, frequencies_stand_in_for_columns_that_are_left_out, 0, 4 * KINDS);
    tcase_add_loop_test(tests, an_altered_space_is_refused_or_stays_within_bounds, 0, 4 * KINDS);
    tcase_add_loop_test(tests, an_amount_is_shared_among_the_tokens_of_an_ngram, 0, 4);
    suite_add_tcase(suite, tests);
    TCase *threads = tcase_create(THREADS_CASE);
    tcase_add_loop_test(threads, threads_change_no_row, 0, KINDS);
    suite_add_tcase(suite, threads);
    return suite;
}
