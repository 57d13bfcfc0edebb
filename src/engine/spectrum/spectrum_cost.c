/* What the spectrum engine will take, whole or in parts. */
#include "engine/spectrum/spectrum.h"

#include "base/memory.h"
#include "base/sort.h"
#include "engine/statistics.h"
#include "engine/sums.h"

#include <stdio.h>

/* In cycles: for each vector that a sweep updates, for each position of a box that a token passes,
 * for a value that goes into a panel, and for a sum that goes into the matrix. */
#define SWEEP_VECTOR 1.2
#define SWEEP_POSITION 3.5
#define STORED_VALUE 2.5
#define SCATTERED_SUM 9.0

/* The same for each box of a document, and for each value of a self-kernel. */
#define BEGUN_BOX 200.0
#define SQUARED_VALUE 0.3

/* Each byte of a store that is used only once is fetched from the system. */
#define FRESH_BYTE 0.8

/* There are so many times as many boxes as if each were full. */
#define BOX_SLACK 1.2

/* Of the room, if the boxes have to be stored in parts. */
#define SUMS_SHARE 0.7

/* A box's sums are scattered once more for each so many strings, and it pads its block by this. */
#define STRINGS_A_SCATTER 2048.0
#define BOX_PADDING 1024.0

/* A store is roomy with so many bytes, or with a block of so many strings if that is more. */
enum { ROOMY_BYTES = 16 << 20, ROOMY_STRINGS = 1024 };

/* No more room than this is wanted for sums, and the least room has this much slack. */
#define MOST_SUMS_BYTES 1e9
#define LEAST_SLACK 1.15

/* Sweeping more than these for one document would take hours. */
#define MOST_STRINGS 1e12

/* All the boxes of a core or of a shell. */
typedef struct {
    double strings, boxes, token_cycles;
} Shell;

static Shell shell_of(const Problem *problem, double letters, bool core, double most_strings) {
    const Term *term = problem->term;
    Shell shell = {0, 0, 0};
    for (size_t k = term->lowest; letters >= 1 && k <= term->order; k++) {
        double length = (double)k;
        double strings = pow(letters, length) - (core ? 0 : pow(letters - 1, length));
        double boxes = fmax(BOX_SLACK * strings / most_strings, core ? 1 : length);
        if (term->levels[k] == 0)
            continue;
        shell.strings += strings;
        shell.boxes += boxes;
        shell.token_cycles += boxes * length * SWEEP_POSITION + strings / fmax(letters - 1, 1) *
                                                                    SWEEP_VECTOR /
                                                                    (double)problem->vector->lanes;
    }
    shell.token_cycles *= (double)term_strands(term);
    return shell;
}

static void estimate_selves(const Problem *problem, Cost *cost) {
    double cycles = 0, most_strings = 0;
    for (size_t row = problem->rows.begin; row < problem->rows.end; row++) {
        Span tokens = problem->term->corpus->documents[row].tokens;
        bool seen[MAX_LETTERS];
        size_t letters = find_letters(problem->term, row, seen);
        Shell all = shell_of(problem, (double)letters, true, MOST_BOX_STRINGS);
        cycles += (double)span_size(tokens) * all.token_cycles + SQUARED_VALUE * all.strings +
                  BEGUN_BOX * all.boxes;
        most_strings = fmax(most_strings, all.strings);
    }
    *cost = (Cost){
        .tile_seconds = most_strings < MOST_STRINGS ? cycles * CYCLE : INFINITY,
        .scratch_bytes =
            (box_most_values(problem->term) + box_scratch_values(problem->term)) * sizeof(double) +
            2 * (size_t)CACHE_LINE,
        .tile_rows = 1,
    };
    snprintf(cost->reason, sizeof cost->reason, "up to %.3g strings a document", most_strings);
}

typedef struct {
    double strings, bytes;
    double column_cycles, row_cycles; /* to fill each side's panels */
    double product_cycles;
} Work;

/* For a shell that this share of the documents have. */
static void add_shell(const Problem *problem, Shell shell, double share, Work *work) {
    const Corpus *corpus = problem->term->corpus;
    const VectorKernels *vector = problem->vector;
    double width = (double)vector->product_width, height = (double)vector->product_rows;
    double columns = share * (double)span_size(problem->columns) + width / 2;
    double rows = share * (double)span_size(problem->rows);
    double stored_rows = problem_rows_are_columns(problem) ? 0 : rows + width;
    double sums = (rows + height / 2) * (columns * problem_share(problem) + width / 2);
    double sweeps = share * shell.token_cycles;
    work->strings += shell.strings;
    work->bytes +=
        (columns + width / 2 + stored_rows) * (shell.strings * sizeof(double) + shell.boxes * 4) +
        shell.boxes * (sizeof(BoxBlock) + BOX_PADDING);
    work->column_cycles += sweeps * (double)span_size(corpus_tokens(corpus, problem->columns)) +
                           columns * (shell.strings * STORED_VALUE + BEGUN_BOX * shell.boxes);
    if (stored_rows > 0)
        work->row_cycles += sweeps * (double)span_size(corpus_tokens(corpus, problem->rows)) +
                            stored_rows * shell.strings * STORED_VALUE;
    work->product_cycles += sums * (shell.strings * BOX_PRODUCT / (double)vector->lanes +
                                    (shell.boxes + shell.strings / STRINGS_A_SCATTER) *
                                        (share < 1 ? SCATTERED_SUM : 1)) +
                            columns * shell.strings * ceil(rows / MAX_TILE_ROWS);
}

static Work measure_work(const Problem *problem, double most_strings) {
    const Statistics *statistics = problem->statistics;
    double columns = (double)span_size(problem->columns);
    double fewest = problem_rows_are_columns(problem) ? 2 : 1;
    uint64_t holders[MAX_LETTERS], spare[MAX_LETTERS];
    size_t count = statistics->symbol_count, core = 0;
    for (size_t symbol = 0; symbol < count; symbol++) {
        bool matches = term_symbol_weight(problem->term, 0, (Symbol)symbol) != 0;
        holders[symbol] = matches ? (uint64_t)statistics->units[IN_DOCUMENTS][symbol] : 0;
        core += (double)holders[symbol] >= CORE_SHARE * columns;
    }
    sort_keys(holders, spare, count);
    Work work = {0};
    add_shell(problem, shell_of(problem, (double)core, true, most_strings), 1, &work);
    for (size_t rank = count - core; rank-- && (double)holders[rank] >= fewest;) {
        double share = (double)holders[rank] / columns, letters = 1;
        for (size_t commoner = rank + 1; commoner < count; commoner++)
            letters += fmin(2 * share * (double)holders[commoner] / fewest, 1);
        add_shell(problem, shell_of(problem, letters, false, most_strings), share, &work);
    }
    return work;
}

static void estimate_parts(const Problem *problem, double store, Cost *cost) {
    double strings = MOST_BOX_STRINGS, pairs = problem_pairs(problem);
    while (strings > FEWEST_BOX_STRINGS && spectrum_block_bytes(problem, strings) > store)
        strings /= 2;
    Work work = measure_work(problem, strings);
    double passes = fmax(pairs / (double)cost->pass_rows / (double)span_size(problem->columns), 1);
    cost->passes = ceil(passes);
    cost->open_seconds = (passes * work.column_cycles + work.row_cycles + work.product_cycles +
                          cost->sums_bytes * FRESH_BYTE + pairs * work.bytes / store) *
                         CYCLE;
    cost->tile_seconds = pairs * FETCHED_SUM * CYCLE;
}

bool spectrum_estimate(const Problem *problem, double rival_seconds, Cost *cost, Error *error) {
    (void)rival_seconds;
    if (problem_wants_selves(problem)) {
        estimate_selves(problem, cost);
        return true;
    }
    if (!count_column_units(problem, IN_DOCUMENTS))
        return FAIL_MEMORY(error);
    Work work = measure_work(problem, MOST_BOX_STRINGS);
    *cost = (Cost){.tile_seconds = INFINITY, .tile_rows = MAX_TILE_ROWS};
    snprintf(cost->reason, sizeof cost->reason, "%.3g possible features", work.strings);
    if (!(work.strings < MOST_STRINGS))
        return true;
    double row = sums_bytes(problem, 1), least = spectrum_block_bytes(problem, FEWEST_BOX_STRINGS);
    double all_sums = sums_bytes(problem, span_size(problem->rows));
    double roomy = fmax(ROOMY_BYTES, spectrum_block_bytes(problem, ROOMY_STRINGS));
    double wanted = fmax(2 * work.bytes, fmin(all_sums, MOST_SUMS_BYTES)) + 4 * roomy;
    cost->room_bytes =
        fmax(fmin(wanted + (double)spectrum_fixed_bytes(problem, wanted), (double)problem->memory),
             LEAST_SLACK * ((double)spectrum_fixed_bytes(problem, 0) + row + least));
    double room = cost->room_bytes - (double)spectrum_fixed_bytes(problem, cost->room_bytes);
    cost->pass_rows =
        sums_pass_rows(problem, fmin(fmax(SUMS_SHARE * room, room - roomy), room - least));
    cost->sums_bytes = sums_bytes(problem, cost->pass_rows);
    double store = fmin(room - cost->sums_bytes, roomy);
    estimate_parts(problem, store, cost);
    cost->likely_bytes = cost->sums_bytes + store;
    double opening = (work.column_cycles + work.bytes * FRESH_BYTE) / (double)problem->batches;
    if (work.bytes < room && (opening + work.row_cycles + work.product_cycles) * CYCLE <
                                 cost->open_seconds + cost->tile_seconds) {
        cost->passes = 0;
        cost->open_seconds = (opening + work.row_cycles) * CYCLE;
        cost->tile_seconds = work.product_cycles * CYCLE;
        cost->likely_bytes = work.bytes;
    }
    return true;
}
