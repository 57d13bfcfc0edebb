/* Batches of rows behind fitted columns, and budgets that make engines work in parts. */
#include "trial.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Columns *new_columns(const TrialJob *job, const Engine *engine) {
    Error error;
    Columns *columns;
    ck_assert_msg(columns_new(&job->gram, &columns, &error), "%s", error.message);
    columns->forced = engine;
    return columns;
}

/* With lambda = 1/2, "cat" has ca, at and ct / 2; "car" shares ca, and "cart" all three. */
START_TEST(documents_need_no_file) {
    Trial trial = {.corpus.factor_count = 1, .orders = {2}, .sides.columns = {0, 2}};
    trial.kernel = (KernelOptions){
        .orders = trial.orders, .order_count = 1, .lambda = 0.5, .max_gaps = NO_GAP_LIMIT};
    Corpus *corpus = &trial.corpus;
    add_spelt_document(corpus, (const char *[]){"c", "a", "t"}, 3);
    add_spelt_document(corpus, (const char *[]){"c", "a", "r"}, 3);
    TrialJob job = trial_job(&trial);
    Columns *columns = new_columns(&job, NULL);
    add_spelt_document(corpus, (const char *[]){"c", "a", "r", "t"}, 4);
    double *row = trial_apply(columns, (Span){2, 3}, NULL);
    ck_assert_double_eq_tol(row[0], 1 + 0.5 + 0.125, 1e-12);
    ck_assert_double_eq_tol(row[1], 1 + 1 + 0.25, 1e-12);
    ck_assert_str_eq(corpus_source(corpus, 2), "document");
    free(row);
    columns_free(columns);
    trial_free(&trial);
}
END_TEST

static Symbol add_number(Vocabulary *vocabulary, size_t number) {
    char text[24];
    Symbol symbol;
    int length = snprintf(text, sizeof text, "%zu", number);
    if (!vocabulary_add(vocabulary, text, (size_t)length, &symbol))
        ck_abort();
    return symbol;
}

START_TEST(forgotten_symbols_leave_the_others_to_be_found) {
    Vocabulary vocabulary = {0};
    for (size_t round = 1; round < 12; round++) {
        size_t kept = 97 * round, wrong = 0;
        for (size_t i = 0; i < kept + 700 * round; i++)
            wrong += add_number(&vocabulary, i < kept ? i : 1000000 * round + i) != i;
        vocabulary_truncate(&vocabulary, kept);
        ck_assert(wrong == 0 && vocabulary.count == kept);
    }
    vocabulary_free(&vocabulary);
}
END_TEST

/* Later batches have longer documents than any column, and symbols that none has. */
static void check_batches(Trial *trial, CorpusShape shape, const Engine *engine) {
    TrialJob job = trial_job(trial);
    job.gram.batches = 100;
    Columns *columns = new_columns(&job, engine);
    CorpusMark mark = corpus_mark(&trial->corpus);
    Error error;
    bool suits = columns_fit(columns, &error);
    ck_assert_msg(suits || error.status == STATUS_USAGE, "%s", error.message);
    for (size_t batch = 0; suits && batch < 7; batch++) {
        CorpusShape rows = shape;
        rows.longest *= batch == 4 ? 2 : 1;
        rows.symbols *= batch % 2 ? 3 : 1;
        for (size_t i = 0; batch != 2 && i < 1 + batch % 3 * 4; i++)
            trial_add_document(trial, rows);
        job.rows = trial->sides.rows =
            (Span){batch == 2 ? 0 : shape.train, trial->corpus.document_count};
        double *want = reference_matrix(trial), *got = trial_apply(columns, job.rows, NULL);
        if (got)
            assert_close(trial, &job, engine ? engine->name : "any engine", got, want, want);
        ck_assert(got || engine);
        free(want);
        free(got);
        corpus_rewind(&trial->corpus, &mark);
    }
    columns_free(columns);
}

START_TEST(batches_come_and_go) {
    Trial trial;
    KernelKind kind = (KernelKind)(_i % 5);
    CorpusShape shape = {factors_for(kind), 12, 0, _i % 8 < 4 ? 9 : 2, 7};
    trial_make_corpus(&trial, (uint64_t)_i, shape);
    trial_draw_kernel(&trial, kind, 4, 4);
    if (kind < KERNEL_LOOSE_PHRASE && _i % 3 == 0)
        trial.kernel.max_gaps = 2;
    if (_i % 2 && (kind == KERNEL_SUBSEQUENCE || kind == KERNEL_GAPPED_KMER))
        trial_take_both_strands(&trial);
    else
        trial.kernel.tf_idf = kind != KERNEL_GAPPED_KMER && _i % 4 < 2;
    check_batches(&trial, shape, NULL);
    for (size_t e = 0; e < ENGINE_COUNT; e++)
        check_batches(&trial, shape, all_engines[e]);
    trial_free(&trial);
}
END_TEST

/* Four times a norm halves the column, which shows that the norms are not computed again. */
START_TEST(given_norms_are_used) {
    Trial trial;
    KernelKind kind = (KernelKind)(_i % 4);
    trial_make_corpus(&trial, (uint64_t)_i, (CorpusShape){factors_for(kind), 9, 4, 8, 4});
    trial_draw_kernel(&trial, kind, 3, 4);
    trial.normalize = !trial.kernel.normalize_factors;
    TrialJob job = trial_job(&trial);
    Columns *columns = new_columns(&job, NULL);
    Error error;
    ck_assert(columns_fit(columns, &error));
    Norms norms = columns_norms(columns);
    Wide greater[9 * TRIAL_FACTORS];
    for (size_t i = 0; i < norms.documents * norms.parts; i++)
        greater[i] = wide_shift(norms.values[i], 2);
    job.gram.norms = (Norms){norms.documents, norms.parts, greater};
    double *want = reference_matrix(&trial), *got = trial_matrix(&job, NULL, NULL);
    for (size_t i = 0; i < 4 * norms.documents; i++)
        got[i] *= 2;
    assert_close(&trial, &job, "halved", got, want, want);
    free(want);
    free(got);
    columns_free(columns);
    trial_free(&trial);
}
END_TEST

static bool is_planned(const TrialJob *job, const Engine *engine, Error *error) {
    Columns *columns = new_columns(job, engine);
    Gram *gram;
    bool planned = gram_plan(columns, job->rows, &(Reporter){0}, &gram, error);
    gram_free(gram);
    columns_free(columns);
    return planned;
}

/* The need that a refusal states, in megabytes, of which a little less must be refused too. */
static size_t least_budget(TrialJob job, const Engine *engine) {
    Error error;
    job.gram.memory = 1 << 20;
    ck_assert(!is_planned(&job, engine, &error));
    const char *need = strstr(error.message, "needs about ");
    ck_assert_msg(need, "%s", error.message);
    size_t megabytes = strtoul(need + strlen("needs about "), NULL, 10);
    job.gram.memory = (megabytes - 2) << 20;
    ck_assert(!is_planned(&job, engine, &error));
    return megabytes;
}

/* Returns the most passes that a budget needed. */
static size_t check_budgets(const Trial *trial, TrialJob job, const Engine *engine,
                            const double *want) {
    size_t least = least_budget(job, engine), passes = 0;
    size_t bytes = span_size(job.rows) * span_size(job.gram.columns) * sizeof(double);
    for (size_t more = 0; more <= 6; more += 3) {
        GramEstimate estimate;
        job.gram.memory = (least + more) << 20;
        job.gram.threads = 1;
        double *got = trial_matrix(&job, engine, &estimate);
        assert_close(trial, &job, engine->name, got, want, want);
        job.gram.threads = 3;
        double *threaded = trial_matrix(&job, engine, NULL);
        ck_assert(memcmp(got, threaded, bytes) == 0 && estimate.bytes <= (double)job.gram.memory);
        passes = larger(passes, estimate.passes);
        free(got);
        free(threaded);
    }
    return passes;
}

/* A square matrix, a test matrix, or a shard. The values come from another engine where one suits.
 */
static void check_in_parts(Trial *trial, const Engine *engine, bool shard) {
    TrialJob job = trial_job(trial);
    job.gram.engine = trial->kernel.max_gaps == NO_GAP_LIMIT ? ENGINE_PAIRWISE : ENGINE_AUTO;
    double *want = trial_matrix(&job, NULL, NULL);
    job.gram.engine = ENGINE_AUTO;
    if (shard)
        job.rows = gram_shard(&trial->corpus, job.rows, 2, 3);
    ck_assert_uint_gt(check_budgets(trial, job, engine, want), 0);
    free(want);
    trial_free(trial);
}

START_TEST(an_index_in_parts_gives_the_same_values) {
    Trial trial;
    KernelKind kind = (KernelKind)(_i % 4);
    bool test_set = _i % 3 == 1;
    trial_make_corpus(&trial, (uint64_t)_i,
                      (CorpusShape){factors_for(kind), test_set ? 500 : 0, test_set ? 200 : 600,
                                    factors_for(kind) > 1 ? 25 : 70, _i % 8 < 4 ? 300 : 20});
    trial_draw_kernel(&trial, kind, 3, 4);
    trial.kernel.order_weights = trial.kernel.factor_weights = NULL;
    trial.kernel.order_count = 1;
    trial.orders[0] = kind == KERNEL_FACTORED ? 2 : 3;
    trial.kernel.lambda = 0.9;
    trial.kernel.window = (WindowShape){WINDOW_WORDS, 8};
    trial.kernel.max_gaps = kind == KERNEL_SUBSEQUENCE ? 4 : NO_GAP_LIMIT;
    check_in_parts(&trial, &index_engine, _i % 3 == 2);
}
END_TEST

START_TEST(a_spectrum_in_parts_gives_the_same_values) {
    Trial trial;
    bool test_set = _i % 3 == 1;
    trial_make_corpus(
        &trial, (uint64_t)_i,
        (CorpusShape){1, test_set ? 500 : 0, test_set ? 200 : 600, 24, _i % 2 ? 6 : 20});
    trial_draw_kernel(&trial, KERNEL_SUBSEQUENCE, 3, 1);
    trial.orders[0] = _i % 2 ? 4 : 3;
    trial.order_weights[trial.orders[0] - 1] = 1;
    check_in_parts(&trial, &spectrum_engine, _i % 3 == 2);
}
END_TEST

/* Long documents take several pieces and chunks, and each length of run has its own counters. */
START_TEST(diagonals_count_long_and_many_documents) {
    static const size_t masks[][2] = {{11, 3},  {10, 4},   {14, 3}, {20, 7},
                                      {40, 20}, {100, 60}, {8, 7}};
    Trial trial;
    trial_make_corpus(&trial, (uint64_t)_i,
                      _i % 2 ? (CorpusShape){1, 0, 3, 1400, 2 + (size_t)_i % 3}
                             : (CorpusShape){1, 150, 2, 330, 4});
    trial_draw_kernel(&trial, KERNEL_GAPPED_KMER, 1, 1);
    trial.orders[0] = masks[_i][0];
    trial.kernel.mismatches = masks[_i][1];
    trial.normalize = false;
    if (_i % 3 == 0)
        trial_take_both_strands(&trial);
    double *want = reference_matrix(&trial);
    assert_engines_give(&trial, want, want, false);
    free(want);
    trial_free(&trial);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("columns");
    TCase *tests = tcase_create("columns"), *threads = tcase_create(THREADS_CASE);
    tcase_add_test(tests, documents_need_no_file);
    tcase_add_test(tests, forgotten_symbols_leave_the_others_to_be_found);
    tcase_add_loop_test(tests, batches_come_and_go, 0, 60);
    tcase_add_loop_test(tests, diagonals_count_long_and_many_documents, 0, 7);
    tcase_add_loop_test(tests, given_norms_are_used, 0, 24);
    /* One of each is enough for ThreadSanitizer, under which they are very slow. */
    tcase_add_loop_test(threads, an_index_in_parts_gives_the_same_values, 0, 1);
    tcase_add_loop_test(tests, an_index_in_parts_gives_the_same_values, 1, 8);
    tcase_add_loop_test(threads, a_spectrum_in_parts_gives_the_same_values, 0, 1);
    tcase_add_loop_test(tests, a_spectrum_in_parts_gives_the_same_values, 1, 4);
    suite_add_tcase(suite, tests);
    suite_add_tcase(suite, threads);
    return suite;
}
