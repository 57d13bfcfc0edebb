/* Every engine against the scalar reference, on input too large to enumerate. */
#include "trial.h"

#include "base/memory.h"
#include "engine/matches/tree_paths.h"

#include <stdlib.h>
#include <string.h>

static void check_against_reference(Trial *trial, bool features) {
    double *want = reference_matrix(trial);
    assert_engines_give(trial, want, want, features);
    free(want);
    trial_free(trial);
}

static void add_random_document(Trial *trial, size_t length) {
    for (size_t i = 0; i < length; i++) {
        Symbol symbol =
            (Symbol)random_below(&trial->random, trial->corpus.factors[0].vocabulary.count);
        if (!corpus_add_token(&trial->corpus, &symbol))
            ck_abort();
    }
    ck_assert(corpus_end_document(&trial->corpus, trial->corpus.documents[0]));
    trial->sides.rows.end++;
}

START_TEST(long_documents_and_high_orders) {
    Trial trial;
    KernelKind kind = (KernelKind)(_i % 3);
    trial_make_corpus(&trial, (uint64_t)_i,
                      (CorpusShape){factors_for(kind), _i % 2 ? 9 : 0, 3, 330, 60});
    trial_draw_kernel(&trial, kind, TRIAL_ORDER, 1);
    check_against_reference(&trial, false);
}
END_TEST

/* Each order has its own scaled strips, alone and summed. These lambdas rescale after odd and even
 * counts of rows. */
START_TEST(every_scaled_order) {
    static const double lambdas[] = {1e-6, 0.001, 0.01, 1};
    static const double weights[] = {3, 0.5, 0, 1e6, 1, 0, 7, 0.25};
    Trial trial;
    trial_make_corpus(&trial, (uint64_t)_i, (CorpusShape){1, _i % 3 ? 0 : 4, 5, 300, 6});
    trial_draw_kernel(&trial, KERNEL_SUBSEQUENCE, 1, 1);
    trial.orders[0] = 2 + (size_t)_i / COUNT_OF(lambdas) / 2;
    trial.kernel.order_weights = _i / COUNT_OF(lambdas) % 2 ? weights + 8 - trial.orders[0] : NULL;
    trial.kernel.lambda = lambdas[(size_t)_i % COUNT_OF(lambdas)];
    check_against_reference(&trial, false);
}
END_TEST

/* Bands this tall halve their squares on the diagonal. A shard, which other tests hold to the
 * reference, does not. */
START_TEST(halved_squares_agree_with_whole_rows) {
    static const double lambdas[] = {0.001, 1e-5, 0};
    Trial trial;
    trial_make_corpus(&trial, (uint64_t)_i, (CorpusShape){3, 0, 1150, 24, 9});
    trial_draw_kernel(&trial, KERNEL_FACTORED, 1, 1);
    trial.orders[0] = _i ? 3 : 2;
    trial.kernel.order_weights = NULL;
    trial.kernel.lambda = lambdas[_i];
    TrialJob job = trial_job(&trial);
    double *got = trial_matrix(&job, &lanes_engine, NULL);
    job.rows.end--;
    double *want = trial_matrix(&job, &lanes_engine, NULL);
    assert_close(&trial, &job, "halved", got, want, want);
    free(got);
    free(want);
    trial_free(&trial);
}
END_TEST

/* The match engine has a form for each count of vectors and shape of tree, scaled or not. */
START_TEST(every_form_of_tree) {
    static const size_t orders[] = {3, 5, 7, 10, 17, 25, 27}, lengths[] = {35, 84, 210, 450, 600};
    Trial trial;
    size_t length = lengths[(size_t)_i % COUNT_OF(lengths)];
    trial_make_corpus(&trial, (uint64_t)_i, (CorpusShape){1, 2, 0, 60, 7});
    add_random_document(&trial, length);
    trial_draw_kernel(&trial, KERNEL_SUBSEQUENCE, 1, 1);
    trial.orders[0] = orders[(size_t)_i % COUNT_OF(orders)];
    trial.kernel.order_weights = NULL;
    trial.kernel.lambda = _i % 2 ? 0.7 : exp2(-600 / (double)length);
    TrialJob job = trial_job(&trial);
    double *want = reference_matrix(&trial);
    for (job.gram.isa = ISA_BASELINE; job.gram.isa <= isa_resolve(ISA_AUTO); job.gram.isa++) {
        double *got = trial_matrix(&job, &matches_engine, NULL);
        assert_close(&trial, &job, "matches", got, want, want);
        free(got);
    }
    free(want);
    trial_free(&trial);
}
END_TEST

/* The nodes that a position reads hold each earlier position once, and no other. */
START_TEST(tree_paths_part_the_earlier_positions) {
    static const size_t lengths[] = {1, 2, 35, 36, 84, 85, 211, 495, 1287, 1288, 3004, 20000};
    size_t length = lengths[_i], wrong = 0;
    TreeShape shape = tree_shape_for(length);
    TreeSizes sizes;
    tree_sizes_fill(&sizes);
    uint64_t *nodes = allocate_zeroed(length + 1, sizeof *nodes), all = 0;
    ck_assert_ptr_nonnull(nodes);
    for (int reading = 0; reading < 2; reading++)
        for (size_t position = 0; position < length; position++) {
            int32_t steps[32];
            uint64_t weight = 1 + position * position * position, sum = 0;
            tree_path(&sizes, shape, length, position, steps);
            for (size_t i = 0; i < shape.reads + shape.writes; i++) {
                uint64_t *node = nodes + position + steps[i] / (int32_t)sizeof(double);
                if (i < shape.reads)
                    sum += *node;
                else if (!reading)
                    *node += weight;
            }
            wrong += reading && sum != all;
            all += reading ? weight : 0;
        }
    ck_assert_uint_eq(wrong, 0);
    free(nodes);
}
END_TEST

/* These reach the deeper trees of the match engine, and rows longer than a chunk. */
START_TEST(one_very_long_document) {
    static const size_t lengths[] = {700, 4200, 8300};
    Trial trial;
    size_t length = lengths[_i % 3];
    trial_make_corpus(&trial, (uint64_t)_i, (CorpusShape){1, 3, 0, 40, 5});
    add_random_document(&trial, length);
    trial_draw_kernel(&trial, KERNEL_SUBSEQUENCE, 4, 1);
    trial.normalize = false;
    trial.kernel.lambda = _i < 3 ? 1 : 0.999;
    TrialJob job = trial_job(&trial);
    double *want = reference_matrix(&trial);
    for (size_t e = 0; e < ENGINE_COUNT; e++) {
        double *got = trial_matrix(&job, all_engines[e], NULL);
        if (got)
            assert_close(&trial, &job, all_engines[e]->name, got, want, want);
        free(got);
    }
    free(want);
    trial_free(&trial);
}
END_TEST

static void check_engine(Trial *trial, const Engine *engine, const double *want) {
    TrialJob job = trial_job(trial);
    double *got = trial_matrix(&job, engine, NULL);
    assert_close(trial, &job, engine->name, got, want, want);
    free(got);
}

/* The walk for a long row's norm leaves out what its gaps have worn away. */
START_TEST(a_long_norm_by_features) {
    static const double lambdas[] = {1e-9, 0.5, 0.9};
    Trial trial;
    KernelKind kind = _i % 2 ? KERNEL_FACTORED : KERNEL_SUBSEQUENCE;
    CorpusShape shape = {factors_for(kind), 3, 0, 40, 12};
    trial_make_corpus(&trial, (uint64_t)_i, shape);
    shape.longest = 1500;
    do {
        trial_add_document(&trial, shape);
        trial.sides.rows.end++;
    } while (corpus_length(&trial.corpus, trial.sides.rows.end - 1) < 1024);
    trial.sides.rows.begin = trial.sides.rows.end - 1;
    trial_draw_kernel(&trial, kind, 1, 1);
    trial.orders[0] = _i % 4 < 2 ? 2 : 3;
    trial.kernel.order_weights = NULL;
    trial.kernel.lambda = lambdas[_i % 3];
    trial.kernel.tf_idf = _i >= 3;
    trial.normalize = true;
    double *want = reference_matrix(&trial);
    check_engine(&trial, &index_engine, want);
    free(want);
    trial_free(&trial);
}
END_TEST

/* A fifth of the symbols are no base, unless any letter will do. */
static void draw_long_dna(Trial *trial, int variant, size_t length) {
    trial_make_corpus(trial, (uint64_t)variant, (CorpusShape){1, 3, 0, 90, 5});
    trial_draw_kernel(trial, KERNEL_GAPPED_KMER, 1, 1);
    trial->orders[0] = 4 + (size_t)variant % 2;
    trial->kernel.mismatches = (size_t)variant % 3;
    trial->normalize = true;
    if (variant % 4)
        trial_take_both_strands(trial);
    add_random_document(trial, length);
}

START_TEST(a_long_norm_by_masks) {
    Trial trial;
    draw_long_dna(&trial, _i, 2300);
    if (_i > 4) {
        trial.kernel.kind = KERNEL_GKM;
        trial.kernel.informative = 3;
    }
    double *want = reference_matrix(&trial);
    check_engine(&trial, &diagonals_engine, want);
    free(want);
    trial_free(&trial);
}
END_TEST

/* Tiles are cut around its entry with itself, in a triangle and in a shard. */
START_TEST(a_long_document_among_many_short) {
    Trial trial;
    CorpusShape shape = {1, 0, 141, 6, 5};
    trial_make_corpus(&trial, (uint64_t)_i, shape);
    add_random_document(&trial, 2050);
    for (; trial.sides.rows.end < 400; trial.sides.rows.end++)
        trial_add_document(&trial, shape);
    trial.sides.columns = trial.sides.rows;
    trial.sides.rows.end -= (size_t)_i % 2;
    trial_draw_kernel(&trial, _i < 2 ? KERNEL_SUBSEQUENCE : KERNEL_GAPPED_KMER, 1, 1);
    trial.orders[0] = 2;
    trial.kernel.order_weights = NULL;
    check_against_reference(&trial, false);
}
END_TEST

/* Its runs are too many to list at once, and the reference would take hours. */
START_TEST(masks_agree_with_features_on_a_genome) {
    Trial trial;
    draw_long_dna(&trial, 0, (1 << 20) + 100);
    trial.orders[0] = 2;
    TrialJob job = trial_job(&trial);
    double *want = trial_matrix(&job, &index_engine, NULL);
    check_engine(&trial, &diagonals_engine, want);
    free(want);
    trial_free(&trial);
}
END_TEST

/* With only a base and its complement, many features are nearly their own twins. */
START_TEST(twins_part_at_any_distance_from_the_middle) {
    Trial trial;
    trial_make_corpus(&trial, (uint64_t)_i, (CorpusShape){1, 0, 1, 4, 4});
    trial_draw_kernel(&trial, _i % 3 ? KERNEL_SUBSEQUENCE : KERNEL_GAPPED_KMER, 1, 1);
    trial.orders[0] = 9 + (size_t)_i;
    trial.kernel.order_weights = NULL;
    trial.kernel.lambda = 0.5;
    trial.kernel.max_gaps = _i % 3 ? 1 : NO_GAP_LIMIT;
    trial.kernel.mismatches = _i % 3 ? 0 : 2;
    trial_take_both_strands(&trial);
    for (size_t document = 0; document < 4; document++) {
        const char *bases[160];
        for (size_t i = 0; i < COUNT_OF(bases); i++)
            bases[i] = random_below(&trial.random, 2) ? "1" : "4";
        add_spelt_document(&trial.corpus, bases, COUNT_OF(bases));
    }
    trial.sides.rows.end = trial.sides.columns.end = trial.corpus.document_count;
    double *want = reference_matrix(&trial);
    check_engine(&trial, &index_engine, want);
    free(want);
    trial_free(&trial);
}
END_TEST

/* The columns of one tile have more words than are indexed together. */
START_TEST(bags_of_many_words) {
    Trial trial;
    trial_make_corpus(&trial, 1, (CorpusShape){1, 100, 2, 900, 100000});
    trial_draw_kernel(&trial, KERNEL_SUBSEQUENCE, 1, 1);
    trial.kernel.tf_idf = true;
    trial.normalize = false;
    double *want = reference_matrix(&trial);
    check_engine(&trial, &bags_engine, want);
    free(want);
    trial_free(&trial);
}
END_TEST

START_TEST(long_documents_by_features) {
    Trial trial;
    KernelKind kind = (KernelKind)(_i % 3);
    trial_make_corpus(&trial, (uint64_t)_i,
                      (CorpusShape){factors_for(kind), _i % 2 ? 5 : 0, 3, 400, 8});
    trial_draw_kernel(&trial, kind, 3, 1);
    trial.kernel.max_gaps = _i % 4 < 2 ? random_below(&trial.random, 5) : NO_GAP_LIMIT;
    check_against_reference(&trial, true);
}
END_TEST

START_TEST(wide_windows_and_long_phrases) {
    Trial trial;
    bool features = _i % 2;
    trial_make_corpus(&trial, (uint64_t)_i,
                      (CorpusShape){1, _i % 3 ? 0 : 5, 4, 90, _i % 4 < 2 ? 200 : 12});
    trial_draw_kernel(&trial, KERNEL_LOOSE_PHRASE, features ? 3 : TRIAL_ORDER, 20);
    check_against_reference(&trial, features && trial.orders[0] != ORDER_ALL);
}
END_TEST

/* Weights and decays so extreme that doubles overflow or vanish on the way. */
START_TEST(extreme_weights) {
    static const double sizes[] = {1e-300, 1e-160, 1e-30, 1, 1e30, 1e160, 1e300, 5e-324};
    Trial trial;
    KernelKind kind = (KernelKind)(_i % 4);
    trial_make_corpus(&trial, (uint64_t)_i,
                      (CorpusShape){factors_for(kind), _i % 3 ? 0 : 5, 6, 9, 5});
    trial_draw_kernel(&trial, kind, 4, 4);
    for (size_t i = 0; i < TRIAL_FACTORS; i++) {
        trial.factor_weights[i] = sizes[random_below(&trial.random, COUNT_OF(sizes))];
        trial.order_weights[i] = sizes[random_below(&trial.random, COUNT_OF(sizes))];
    }
    trial.kernel.lambda = sizes[random_below(&trial.random, 4)];
    trial.normalize = true;
    check_against_reference(&trial, true);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("engines");
    TCase *tests = tcase_create("engines");
    tcase_add_loop_test(tests, long_documents_and_high_orders, 0, 48);
    tcase_add_loop_test(tests, every_scaled_order, 0, 56);
    tcase_add_loop_test(tests, halved_squares_agree_with_whole_rows, 0, 3);
    tcase_add_loop_test(tests, every_form_of_tree, 0, 70);
    tcase_add_loop_test(tests, tree_paths_part_the_earlier_positions, 0, 12);
    tcase_add_loop_test(tests, one_very_long_document, 0, 5);
    tcase_add_loop_test(tests, a_long_norm_by_features, 0, 6);
    tcase_add_loop_test(tests, a_long_norm_by_masks, 0, 8);
    tcase_add_loop_test(tests, a_long_document_among_many_short, 0, 4);
    tcase_add_test(tests, masks_agree_with_features_on_a_genome);
    tcase_add_loop_test(tests, twins_part_at_any_distance_from_the_middle, 0, 7);
    tcase_add_test(tests, bags_of_many_words);
    tcase_add_loop_test(tests, long_documents_by_features, 0, 24);
    tcase_add_loop_test(tests, wide_windows_and_long_phrases, 0, 64);
    tcase_add_loop_test(tests, extreme_weights, 0, 200);
    suite_add_tcase(suite, tests);
    return suite;
}
