/* What the index engine will take, whole or in parts. */
#include "engine/index/index.h"

#include "base/memory.h"
#include "engine/statistics.h"
#include "engine/sums.h"

#include <stdio.h>

/* In cycles. */
#define STEP 30.0
#define KEPT_VALUE 30.0
#define SQUARE 6.0
#define LINK 50.0
#define OWN_STEP 26.0
#define ROOT 30.0
#define OWN_ROOT 21.0
#define SORTED_ROOT 3.0 /* more, for each bit of a window's width */

/* The same if the index is built in parts: for a pair, and in each part for a pair and a letter. */
#define CLEARED_SUM 4.0
#define PART_PAIR 0.5
#define PART_LETTER 5.0
#define PART_REWALKING 1.1 /* times the whole walk */

/* The chance that two documents share a feature, if no sample tells. */
#define GUESSED_SHARING 0.01

/* A sample may take this share of a rival's time, up to so many seconds, at so many cycles a step.
 */
#define SAMPLE_TIME_SHARE 0.04
#define MOST_SAMPLE_SECONDS 0.3
#define SAMPLED_STEP 75.0

/* Listing more than this for one document would take hours. */
#define MOST_FEATURES 1e12

/* Of the room, if the index has to be built in parts. */
#define SUMS_SHARE 0.5

/* The room is this many times what a sample suggests, if the budget allows. */
#define DOUBT 8.0

/* An index is built whole if it could be this many times its estimate and still fit. Its opening
 * gives the self-kernels too only with the wider margin. */
#define WHOLE_MARGIN 1.25
#define SELVES_MARGIN 4.0

/* Dividing a room wastes a little, so the least is raised by this much, and what is divided is
 * counted at this share. */
#define LEAST_SLACK 1.04
#define USABLE_SHARE 0.97

/* A run of letters fills this share of the store, which is taken to have at least so many bytes. */
#define RUN_FILL 0.6
#define SMALLEST_STORE 1e5

/* There is room for a builder to each so many roots: at least so many, and up to so many bytes. */
#define ROOTS_A_BUILDER 512.0
#define FEWEST_BUILDERS 8.0
#define MOST_BUILDER_BYTES 2e9

/* In bytes: what an opening takes first, for each letter and besides, and what it has to spare.
 * Later batches may be larger than the first. */
#define LETTER_BYTES 24.0
#define FIXED_BYTES 4096.0
#define FIXED_BATCH_BYTES 2e6
#define SPARE_BYTES 16e6
#define SPARE_BATCH_BYTES 64e6

/* Documents with fewer roots than this have their self-kernels walked so many at a time. */
enum { FEW_ROOTS = 1000, GROUPED_ROWS = 32 };

typedef struct {
    const Problem *problem;
    const FeatureSample *sample;
    LetterSet letter_set;
    WalkLoad rows, columns;
    double row_count, column_count;
    double pair_cycles, dense_count;
    double fixed_bytes; /* that an opening takes first */
} Workload;

double index_trie_bytes(const LetterSet *letter_set, double documents, double roots) {
    const Term *term = letter_set->term;
    /* The words of a sliding window that come after its lead start no phrase. */
    bool halved =
        term->kind == TERM_PHRASE && term->window.family == WINDOW_WORDS && !term->by_position;
    double share = halved ? 0.5 + 0.5 / (double)term->widest : 1;
    return documents * (double)(term_strands(term) * sizeof(size_t)) +
           roots * ((double)trie_word_bytes(letter_set->term) + share * sizeof(Root)) +
           2 * (double)letter_set->size * sizeof(uint32_t) + 16 * CACHE_LINE;
}

static double root_cycles(const Term *term) {
    bool sorted = term->kind == TERM_PHRASE && !term->by_position;
    return ROOT + (sorted ? SORTED_ROOT * log2((double)term->widest) : 0);
}

/* The cycles for each pair of documents, and the features that would be dense. */
static void weigh_pairs(Workload *work) {
    const FeatureSample *sample = work->sample;
    double size = (double)sample->sample_size;
    if (sample->sample_size < 2)
        work->pair_cycles = work->columns.values / work->column_count * GUESSED_SHARING;
    for (size_t count = 2; count <= sample->sample_size; count++) {
        double share = (double)count / size, others = ((double)count - 1) / (size - 1);
        double sparse = share * others * SPARSE_PRODUCT;
        double dense = share * DENSE_PRODUCT / (double)work->problem->vector->lanes +
                       PANEL_VALUE / work->row_count;
        work->pair_cycles += sample->in_documents[count] * fmin(sparse, dense);
        work->dense_count += dense < sparse ? sample->in_documents[count] : 0;
    }
}

typedef struct {
    double roots, trie_bytes, index_bytes;
    double trie_cycles, walk_cycles, link_cycles;
} Rectangle;

static double walk_cycles(const Workload *work, WalkLoad load, double share, double others) {
    double shared = sample_shared_steps(work->sample, others);
    return share * shared * load.steps * STEP;
}

/* Of so many typical documents. */
static Rectangle rectangle_of(const Workload *work, double rows, double columns, bool apart) {
    const FeatureSample *sample = work->sample;
    double down = rows / work->row_count, across = columns / work->column_count;
    double roots = across * work->columns.roots + apart * down * work->rows.roots;
    double links = down * work->rows.values * sample_shared_values(sample, columns);
    double kept = fmax(across * work->columns.values * sample_shared_values(sample, rows), links);
    return (Rectangle){
        .roots = roots,
        .trie_bytes = index_trie_bytes(&work->letter_set, columns + apart * rows, roots),
        .index_bytes = kept * sizeof(Posting) + links * sizeof(Link) +
                       work->dense_count * columns * sizeof(double),
        .trie_cycles = roots * root_cycles(work->problem->term),
        .walk_cycles = walk_cycles(work, work->columns, across, rows) +
                       apart * walk_cycles(work, work->rows, down, columns) + kept * KEPT_VALUE,
        .link_cycles = links * LINK,
    };
}

static Problem problem_of(const Workload *work, double rows, double columns) {
    Problem part = *work->problem;
    part.rows.end = part.rows.begin + (size_t)rows;
    part.columns.end = part.columns.begin + (size_t)columns;
    return part;
}

/* What is left for the index; 0 if the rectangle cannot be walked in this room. */
static double store_bytes(const Workload *work, double rows, double columns, Rectangle rectangle,
                          double room) {
    Problem part = problem_of(work, rows, columns);
    if (rectangle.trie_bytes > TRIE_SHARE * room || rectangle.roots >= UINT32_MAX)
        return 0;
    return (double)index_share_out(&part, &work->letter_set, (size_t)rectangle.roots,
                                   (size_t)(room - rectangle.trie_bytes))
        .store_bytes;
}

static double most_roots(const Term *term, Span documents) {
    size_t most = 0;
    for (size_t document = documents.begin; document < documents.end; document++)
        most = larger(most, trie_roots(term, document));
    return (double)most;
}

/* For the longest row with the longest column, beside the sums. Sets what is sure to be enough. */
static double least_work_bytes(const Workload *work, double *sure) {
    const Problem *problem = work->problem;
    Problem pair = problem_of(work, 1, 1);
    double roots = most_roots(problem->term, problem->columns);
    roots += problem_document_count(problem) > 1 ? most_roots(problem->term, problem->rows) : 0;
    double trie = index_trie_bytes(&work->letter_set, 2, roots) + roots * sizeof(Root);
    double least = fmax(trie + (double)index_least_room(&pair, &work->letter_set, (size_t)roots),
                        trie / TRIE_SHARE);
    least = LEAST_SLACK * least + (double)index_tile_bytes(problem) + work->fixed_bytes;
    *sure = least + LEAST_SLACK * (double)walker_bytes(&work->letter_set, (size_t)roots);
    return least;
}

static void estimate_parts(const Workload *work, Cost *cost) {
    const Problem *problem = work->problem;
    double pass_rows = (double)cost->pass_rows, rows = pass_rows, columns = work->column_count;
    double room = USABLE_SHARE * (cost->room_bytes - cost->sums_bytes - work->fixed_bytes), store;
    double pairs = problem_pairs(problem);
    bool apart = !problem_rows_are_columns(problem);
    Rectangle rectangle;
    for (;;) {
        rectangle = rectangle_of(work, rows, columns, apart);
        store = store_bytes(work, rows, columns, rectangle, room);
        if (store > 0 || rows + columns == 2)
            break;
        bool wide =
            columns > 1 && (rows == 1 || columns * work->columns.roots / work->column_count >=
                                             rows * work->rows.roots / work->row_count);
        columns = wide ? ceil(columns / 2) : columns;
        rows = wide ? rows : ceil(rows / 2);
        apart = true;
    }
    double count = fmax(pairs / (rows * columns), 1);
    double runs = 2 + rectangle.index_bytes / (RUN_FILL * fmax(store, SMALLEST_STORE));
    double each = rectangle.trie_cycles + PART_REWALKING * rectangle.walk_cycles +
                  rectangle.link_cycles +
                  runs * (PART_PAIR * pairs / count + PART_LETTER * (double)work->letter_set.size);
    cost->open_seconds = (count * each + pairs * (work->pair_cycles + CLEARED_SUM)) * CYCLE;
    cost->tile_seconds = pairs * FETCHED_SUM * CYCLE;
    cost->passes = fmax(ceil(pairs / (pass_rows * work->column_count)), 1);
    cost->likely_bytes = cost->room_bytes;
}

static void estimate_tiles(Workload *work, Cost *cost) {
    const Problem *problem = work->problem;
    weigh_pairs(work);
    Rectangle all =
        rectangle_of(work, work->row_count, work->column_count, !problem_rows_are_columns(problem));
    double sure, least = least_work_bytes(work, &sure), row = sums_bytes(problem, 1);
    double builder = (double)index_least_room(problem, &work->letter_set, (size_t)all.roots);
    double wanted = work->fixed_bytes + 2 * all.trie_bytes + DOUBT * all.index_bytes + 2 * sure +
                    fmax(FEWEST_BUILDERS * builder,
                         fmin(all.roots / ROOTS_A_BUILDER * builder, MOST_BUILDER_BYTES)) +
                    (problem->batches > 1 ? SPARE_BATCH_BYTES : SPARE_BYTES);
    cost->room_bytes = fmax(fmin(wanted, (double)problem->memory), least + row);
    cost->sums_bytes = fmax(fmin(SUMS_SHARE * cost->room_bytes, cost->room_bytes - least), row);
    cost->pass_rows = sums_pass_rows(problem, cost->sums_bytes);
    cost->sums_bytes = sums_bytes(problem, cost->pass_rows);
    cost->scratch_bytes = index_tile_bytes(problem);
    cost->tile_rows = MAX_TILE_ROWS;
    cost->whole_rows = true;
    double store = store_bytes(work, work->row_count, work->column_count, all,
                               cost->room_bytes - work->fixed_bytes);
    if (WHOLE_MARGIN * all.index_bytes >= store) {
        estimate_parts(work, cost);
        return;
    }
    double unshared = 1 - sample_shared_steps(work->sample, work->row_count);
    if (span_equal(problem->rows, problem->columns) && SELVES_MARGIN * all.index_bytes < store)
        cost->selves_seconds =
            (unshared * work->rows.steps * STEP + work->rows.values * SQUARE + 1) * CYCLE;
    cost->likely_bytes = all.trie_bytes + builder + all.index_bytes;
    cost->open_seconds = (all.trie_cycles / (double)problem->batches + all.walk_cycles) * CYCLE;
    cost->tile_seconds = (problem_pairs(problem) * work->pair_cycles + all.link_cycles) * CYCLE;
}

static void estimate_selves(const Workload *work, Cost *cost) {
    const Problem *problem = work->problem;
    cost->tile_seconds = (work->rows.roots * root_cycles(problem->term) * OWN_ROOT / ROOT +
                          work->rows.steps * OWN_STEP) *
                         CYCLE;
    size_t likely = index_selves_bytes(problem, false);
    cost->scratch_bytes =
        larger(smaller(index_selves_bytes(problem, true), problem->memory), likely);
    cost->likely_bytes = (double)likely;
    cost->tile_rows = work->rows.roots < FEW_ROOTS * work->row_count ? GROUPED_ROWS : 1;
}

bool index_estimate(const Problem *given, double rival_seconds, Cost *cost, Error *error) {
    /* Sampling may cost a small share of the job that it might speed up. */
    double step_budget =
        fmin(SAMPLE_TIME_SHARE * rival_seconds, MOST_SAMPLE_SECONDS) / (SAMPLED_STEP * CYCLE);
    if (!choose_walk(given))
        return FAIL_MEMORY(error);
    Problem walked = *given, *problem = &walked;
    const Term *term = walked.term = &given->statistics->walked;
    FeatureSample *sample = &problem->statistics->sample;
    bool selves = problem_wants_selves(problem);
    if (!sample_take(term, (Sides){problem->rows, problem->columns}, problem->statistics->memory,
                     step_budget, sample))
        return FAIL_MEMORY(error);
    const Term own = selves ? index_own_term(problem) : *term;
    Workload work = {
        .problem = problem,
        .sample = sample,
        .letter_set = letter_set_of(term),
        .rows = sample_load(sample, &own, problem->rows),
        .row_count = (double)span_size(problem->rows),
        .column_count = (double)span_size(problem->columns),
    };
    work.columns = span_equal(problem->rows, problem->columns)
                       ? work.rows
                       : sample_load(sample, term, problem->columns);
    work.fixed_bytes = LETTER_BYTES * (double)work.letter_set.size +
                       (problem->batches > 1 ? FIXED_BATCH_BYTES : FIXED_BYTES);
    double features = fmax(work.rows.values / work.row_count,
                           selves ? 0 : work.columns.values / work.column_count);
    *cost = (Cost){0};
    if (!(features < MOST_FEATURES))
        cost->tile_seconds = INFINITY;
    else if (selves)
        estimate_selves(&work, cost);
    else
        estimate_tiles(&work, cost);
    snprintf(cost->reason, sizeof cost->reason, "%s %.3g features a document",
             sample->sample_size ? "about" : "up to", fmin(features, 1e300));
    return true;
}
