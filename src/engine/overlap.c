/* Loose phrases in windows that overlap. A phrase counts for a pair of windows only if it touches
 * both leads, so each window must hold a word of the other's lead, and an index of the rows'
 * windows finds those few pairs. Their polynomials are those of kernel/reference_phrase.c. When
 * each lead has just one shared word, as with sliding windows, that word must be used, and one
 * polynomial does for the four. A pair of windows costs O(L + M) for each shared word. */
#include "base/memory.h"
#include "engine/statistics.h"
#include "engine/window_index.h"

#include <stdio.h>
#include <string.h>

enum { CHUNK_WINDOWS = 4096, X_LEAD = 1, Y_LEAD = 2, BOTH_LEADS = 3, STATES = 4 };

static bool suits(const Term *term) {
    return !term->symbol_weights[0] && !term->symbol_weights[term->factor_count - 1] &&
           term->kind == TERM_PHRASE && windows_overlap(term->window);
}

typedef struct {
    BagItem x, y;
} SharedWord;

/* A row window, with the first word of its lead at hand for a quick refusal. */
typedef struct {
    uint32_t row, visited_by;
    Symbol first;
    bool more_in_lead;
} RowWindow;

typedef struct {
    const Term *term;
    WindowIndex index;
    size_t degree; /* 0 when every length weighs the same */
    RowWindow *windows;
    SharedWord *shared;
    double *product, *word; /* by degree, and in the general case by state within that */
    double *subtotals;      /* by row */
    uint32_t visitor;
} Scratch;

static Scratch lay_out(const Problem *problem, Arena *arena) {
    const Term *term = problem->term;
    size_t degree = term->levels ? term->order : 0;
    return (Scratch){
        .term = term,
        .index = window_index_lay_out(problem, CHUNK_WINDOWS, arena),
        .degree = degree,
        .windows = TAKE(arena, RowWindow, larger(CHUNK_WINDOWS, problem->most_windows)),
        .shared = TAKE(arena, SharedWord, term->widest + 1),
        .product = TAKE(arena, double, (degree + 1) * STATES),
        .word = TAKE(arena, double, (degree + 1) * STATES),
        .subtotals = TAKE_ZEROED(arena, double, MAX_TILE_ROWS),
    };
}

static bool in_lead(BagItem item) {
    return item.all > item.rest;
}

/* The ways to pick some copies of a word that miss the lead, and that touch it. */
typedef struct {
    double of[2];
} Ways;

static inline Ways pick_another(Ways ways, BagItem item, uint32_t c) {
    Ways next = {{ways.of[0] * (item.rest > c ? item.rest - c : 0),
                  ways.of[1] * (item.all - c) + ways.of[0] * (item.all - item.rest)}};
    return c ? (Ways){{next.of[0] / (c + 1), next.of[1] / (c + 1)}} : next;
}

/* Writes the word's polynomial and returns its degree. With one state, a lead word must be used. */
static inline size_t word_polynomial(const Scratch *scratch, SharedWord word, size_t states) {
    size_t copies = smaller(smaller(word.x.all, word.y.all), scratch->term->order);
    Ways x = {{1, 0}}, y = {{1, 0}};
    for (uint32_t c = 0;; c++) {
        double *out = scratch->word + (scratch->degree ? c : 0) * states;
        for (size_t state = 0; state < states; state++) {
            double ways = states == 1 ? x.of[in_lead(word.x)] * y.of[in_lead(word.y)]
                                      : x.of[state & X_LEAD] * y.of[(state & Y_LEAD) != 0];
            out[state] = c && !scratch->degree ? out[state] + ways : ways;
        }
        if (c == copies)
            return scratch->degree ? copies : 0;
        x = pick_another(x, word.x, c);
        y = pick_another(y, word.y, c);
    }
}

TEMPLATE double multiply_words(const Scratch *scratch, size_t count, size_t states) {
    double *product = scratch->product, total = 0;
    size_t reach = 0;
    for (size_t state = 0; state < states; state++)
        product[state] = state == 0;
    for (size_t i = 0; i < count; i++) {
        size_t degree = word_polynomial(scratch, scratch->shared[i], states), old_reach = reach;
        reach = smaller(reach + degree, scratch->degree);
        for (size_t m = reach + 1; m--;) {
            double sums[STATES] = {0};
            for (size_t c = m > old_reach ? m - old_reach : 0; c <= smaller(m, degree); c++)
                for (size_t added = 0; added < states; added++)
                    for (size_t held = 0; held < states; held++)
                        sums[held | added] +=
                            product[(m - c) * states + held] * scratch->word[c * states + added];
            memcpy(product + m * states, sums, states * sizeof *sums);
        }
    }
    for (size_t m = 0; m <= reach; m++)
        total += term_level(scratch->term, m) * product[m * states + states - 1];
    return total;
}

static double window_pair(const Scratch *scratch, uint32_t window) {
    const WindowIndex *index = &scratch->index;
    size_t count = 0, x_leads = 0, y_leads = 0;
    for (size_t i = window ? index->window_ends[window - 1] : 0; i < index->window_ends[window];
         i++) {
        uint32_t place = index->places[index->symbols[i]];
        scratch->shared[count].x = index->words[i];
        count += place != 0;
    }
    for (size_t i = 0; i < count; i++) {
        SharedWord *word = &scratch->shared[i];
        word->y = index->bag[index->places[word->x.symbol] - 1];
        x_leads += in_lead(word->x);
        y_leads += in_lead(word->y);
    }
    if (!x_leads)
        return 0;
    return x_leads == 1 && y_leads == 1 ? multiply_words(scratch, count, 1)
                                        : multiply_words(scratch, count, STATES);
}

static void add_window(Scratch *scratch, Window window) {
    WindowIndex *index = &scratch->index;
    size_t size = bag_gather(scratch->term->factors[0]->symbols, window, index->bag, index->places);
    scratch->visitor++;
    for (size_t i = 0; i < size && in_lead(index->bag[i]); i++) {
        Run run = index->runs[index->bag[i].symbol];
        for (uint32_t m = run.first; m < run.end; m++) {
            RowWindow *candidate = &scratch->windows[index->matches[m].window];
            if ((!index->places[candidate->first] && !candidate->more_in_lead) ||
                candidate->visited_by == scratch->visitor)
                continue;
            candidate->visited_by = scratch->visitor;
            scratch->subtotals[candidate->row] += window_pair(scratch, index->matches[m].window);
        }
    }
    bag_forget(index->bag, size, index->places);
}

static void reset_windows(Scratch *scratch, size_t rows) {
    const WindowIndex *index = &scratch->index;
    scratch->visitor = 0;
    for (uint32_t row = 0, window = 0, word = 0; row < rows; row++)
        for (; window < index->row_ends[row]; word = index->window_ends[window++]) {
            bool more = word + 1 < index->window_ends[window] && in_lead(index->words[word + 1]);
            scratch->windows[window] = (RowWindow){row, 0, index->symbols[word], more};
        }
}

static void add_column(Scratch *scratch, Tile chunk, size_t column) {
    const Term *term = scratch->term;
    size_t windows = window_count(term->corpus, term->window, column), rows = span_size(chunk.rows);
    if (scratch->visitor > UINT32_MAX - windows)
        reset_windows(scratch, rows);
    for (size_t number = 0; number < windows; number++) {
        add_window(scratch, window_at(term->corpus, term->window, column, number));
        if ((number + 1) % SUBTOTAL_TOKENS && number + 1 < windows)
            continue;
        for (size_t row = 0; row < rows; row++) {
            chunk.values[row * chunk.stride + column - chunk.columns.begin] +=
                scratch->subtotals[row];
            scratch->subtotals[row] = 0;
        }
    }
}

static void add_rows(const Problem *problem, Scratch *scratch, Tile tile) {
    while (span_size(tile.rows)) {
        Tile chunk = window_index_take(&scratch->index, &tile);
        reset_windows(scratch, span_size(chunk.rows));
        for (size_t column = tile_first_column(problem, chunk); column < chunk.columns.end;
             column++)
            add_column(scratch, chunk, column);
        window_index_clear(&scratch->index);
    }
}

static void add_tile(const Problem *problem, const void *shared, Tile tile, Arena arena) {
    (void)shared;
    Scratch scratch = lay_out(problem, &arena);
    add_rows(problem, &scratch, tile);
}

static bool add_selves(const Problem *problem, const void *shared, Span documents, double *selves,
                       Arena arena) {
    (void)shared;
    Scratch scratch = lay_out(problem, &arena);
    for (size_t document = documents.begin; document < documents.end; document++)
        add_rows(problem, &scratch, self_tile(document, selves++));
    return true;
}

static bool estimate(const Problem *problem, double rival_seconds, Cost *cost, Error *error) {
    (void)rival_seconds;
    const Term *term = problem->term;
    Load load;
    if (!count_load(problem, IN_TOKENS, &load))
        return FAIL_MEMORY(error);
    Arena counter = {0};
    lay_out(problem, &counter);
    bool selves = problem_wants_selves(problem);
    double words = (double)forest_roots_in(term, problem->rows);
    double rows = fmax(count_windows(term, problem->rows), 1);
    double width = fmax(words / rows, 1), lead = fmax(load.row_tokens, 1) / rows;
    double pairs = selves ? problem_self_cells(problem) / (lead * lead)
                          : rows * count_windows(term, problem->columns) * problem_share(problem);
    /* The chance that a given word of one window is in another, taking tokens as independent. */
    double chance = fmin(load.matches / fmax(pairs * lead * lead, 1) * width, 1);
    double candidates = pairs * chance * lead;
    double counted = fmin(candidates * fmin(1 / width + 2 * chance * lead, 1), pairs);
    double pair = 60 + 2.5 * width + (1 + 2 * chance * width) * (lead > 1.5 ? 90 : 30);
    double chunks = fmax(ceil(fmax(rows / CHUNK_WINDOWS, words / 32768)), 1);
    double gathering = selves ? words * (20 + pair / 8) : chunks * pairs / rows * (20 + 6 * width);
    *cost = (Cost){
        .tile_seconds = (3 * candidates + counted * pair + gathering) * CYCLE,
        .scratch_bytes = counter.used,
        .tile_rows = MAX_TILE_ROWS / 4,
    };
    if (problem->most_window_words >= UINT32_MAX)
        cost->tile_seconds = INFINITY;
    snprintf(cost->reason, sizeof cost->reason, "about %.3g pairs of windows that count", counted);
    return true;
}

const Engine overlap_engine = {
    "overlapping windows", ENGINE_PAIRWISE, suits, estimate, NULL, add_tile, add_selves,
};
