/* Loose phrases in windows that overlap. A phrase counts for a pair of windows only if it touches
 * both leads, so each window must hold a word of the other's lead, and an index of the rows'
 * windows finds those few pairs. Their polynomials are those of kernel/reference_phrase.c. When
 * each lead has just one shared word, as with sliding windows, that word must be used, and one
 * polynomial does for the four. A pair of windows costs O(L + M) for each shared word. */
#include "base/attributes.h"
#include "base/memory.h"
#include "engine/statistics.h"
#include "engine/windows/window_index.h"

#include <stdio.h>
#include <string.h>

enum { CHUNK_WINDOWS = 4096, X_LEAD = 1, Y_LEAD = 2, BOTH_LEADS = 3, STATES = 4 };

/* Low degrees have templates, with binomials from a table that holds them exactly. */
enum { FEW = 4, TABLE_WIDTH = FEW + 2, MOST_TABLED = 1024 };

static bool suits(const Term *term) {
    return term->kind == TERM_PHRASE && windows_overlap(term->window);
}

typedef struct {
    BagItem x, y;
} SharedWord;

/* A row window, with the first word of its lead at hand for a quick refusal. */
typedef struct {
    uint32_t row, visited_by;
    Symbol first;
    bool more_in_lead, all_lead;
} RowWindow;

typedef struct {
    const Term *term;
    WindowIndex index;
    size_t degree; /* 0 when every length weighs the same */
    RowWindow *windows;
    uint32_t *shared; /* places among the rows' words */
    SharedWord *leads, *others;
    double *product, *word; /* by degree, and in the general case by state within that */
    double *subtotals;      /* by row */
    double *binomials;      /* [copies][copies used] */
    size_t tabled;          /* counts of a word */
    uint32_t visitor;
} OverlapScratch;

static OverlapScratch lay_out(const Problem *problem, Arena *arena) {
    const Term *term = problem->term;
    size_t degree = term->levels ? term->order : 0;
    size_t tabled = degree ? smaller(term->widest + 1, MOST_TABLED) : 0;
    OverlapScratch scratch = {
        .term = term,
        .index = window_index_lay_out(problem, CHUNK_WINDOWS, arena),
        .degree = degree,
        .windows = TAKE(arena, RowWindow, larger(CHUNK_WINDOWS, problem->most_windows)),
        .shared = TAKE(arena, uint32_t, term->widest + 1),
        .leads = TAKE(arena, SharedWord, term->widest + 1),
        .others = TAKE(arena, SharedWord, term->widest + 1),
        .product = TAKE(arena, double, (degree + 1) * STATES),
        .word = TAKE(arena, double, (degree + 1) * STATES),
        .subtotals = TAKE_ZEROED(arena, double, MAX_TILE_ROWS),
        .binomials = TAKE(arena, double, tabled *TABLE_WIDTH),
        .tabled = tabled,
    };
    fill_binomials(scratch.binomials, scratch.binomials ? tabled : 0, 0, TABLE_WIDTH);
    return scratch;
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
static inline size_t word_polynomial(const OverlapScratch *scratch, SharedWord word,
                                     size_t states) {
    size_t copies = smaller(smaller(word.x.all, word.y.all), scratch->term->order);
    Ways x = {{1, 0}}, y = {{1, 0}};
    double weight = term_symbol_weight(scratch->term, 0, word.x.symbol);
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
        y = (Ways){{y.of[0] * weight, y.of[1] * weight}};
    }
}

TEMPLATE double tabled_ways(const OverlapScratch *scratch, BagItem item, size_t copies,
                            bool leading) {
    const double *column = scratch->binomials + copies;
    double ways = column[(size_t)item.all * TABLE_WIDTH];
    return leading && in_lead(item) ? ways - column[(size_t)item.rest * TABLE_WIDTH] : ways;
}

/* A leading word must be used, so its polynomial is divided by z. */
TEMPLATE void multiply_word(const OverlapScratch *scratch, SharedWord shared, bool leading,
                            double *product, size_t degree) {
    double weight = term_symbol_weight(scratch->term, 0, shared.x.symbol), power = 1;
    double word[FEW + 1] = {1};
    for (size_t c = 1; c <= degree + leading; c++)
        word[c - leading] = (power *= weight) * tabled_ways(scratch, shared.x, c, leading) *
                            tabled_ways(scratch, shared.y, c, leading);
    for (size_t m = degree + 1; m--;) {
        product[m] *= word[0];
        for (size_t c = 1; c <= m; c++)
            product[m] += word[c] * product[m - c];
    }
}

TEMPLATE void multiply_few(const OverlapScratch *scratch, size_t others, size_t leads,
                           size_t degree) {
    double product[FEW + 1] = {1};
    for (size_t i = 0; i < others; i++)
        multiply_word(scratch, scratch->others[i], false, product, degree);
    for (size_t i = 0; i < leads; i++)
        multiply_word(scratch, scratch->leads[i], true, product, degree);
    memcpy(scratch->product, product, (degree + 1) * sizeof *product);
}

static void multiply_any_few(const OverlapScratch *scratch, size_t others, size_t leads,
                             size_t degree) {
    if (degree == 0)
        multiply_few(scratch, others, leads, 0);
    else if (degree == 1)
        multiply_few(scratch, others, leads, 1);
    else if (degree == 2)
        multiply_few(scratch, others, leads, 2);
    else if (degree == 3)
        multiply_few(scratch, others, leads, 3);
    else
        multiply_few(scratch, others, leads, FEW);
}

TEMPLATE size_t multiply_words(const OverlapScratch *scratch, const SharedWord *words, size_t count,
                               size_t reach, size_t states) {
    double *product = scratch->product;
    for (size_t i = 0; i < count; i++) {
        size_t degree = word_polynomial(scratch, words[i], states), old_reach = reach;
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
    return reach;
}

TEMPLATE double multiply_leads(const OverlapScratch *scratch, size_t count, size_t reach,
                               size_t states, size_t wanted) {
    double *product = scratch->product, total = 0;
    for (size_t m = reach + 1; states > 1 && m--;) {
        double value = product[m];
        for (size_t state = 0; state < states; state++)
            product[m * states + state] = state ? 0 : value;
    }
    reach = multiply_words(scratch, scratch->leads, count, reach, states);
    for (size_t m = 0; m <= reach; m++)
        total += term_level(scratch->term, m) * product[m * states + wanted];
    return total;
}

/* The words in neither lead need no states, and no higher degree than the leads leave room for. */
static double multiply_all(const OverlapScratch *scratch, size_t others, size_t leads,
                           size_t needed, bool lone_leads, size_t most_copies, size_t wanted) {
    size_t reach = scratch->term->order - needed;
    bool few = most_copies < scratch->tabled && reach <= FEW;
    scratch->product[0] = 1;
    if (few)
        multiply_any_few(scratch, others, lone_leads ? leads : 0, reach);
    else
        reach = multiply_words(scratch, scratch->others, others, 0, 1);
    if (!lone_leads)
        return multiply_leads(scratch, leads, reach, STATES, wanted);
    if (!few)
        return multiply_leads(scratch, leads, reach, 1, 0);
    double total = 0;
    for (size_t m = 0; m <= reach; m++)
        total += scratch->term->levels[m + leads] * scratch->product[m];
    return total;
}

/* A phrase that touches the leads in `wanted` is not empty, and so touches any that fills a window.
 */
static double window_pair(const OverlapScratch *scratch, uint32_t window, size_t wanted) {
    const WindowIndex *index = &scratch->index;
    size_t count = 0, leads = 0, others = 0, x_leads = 0, y_leads = 0, most_copies = 0;
    uint32_t *shared = scratch->shared;
    for (uint32_t i = window ? index->window_ends[window - 1] : 0, end = index->window_ends[window];
         i < end; i++) {
        shared[count] = i;
        count += index->places[index->symbols[i]] != 0;
    }
    for (size_t i = 0; i < count; i++) {
        BagItem x = index->words[shared[i]], y = index->bag[index->places[x.symbol] - 1];
        x.rest = wanted & X_LEAD ? x.rest : x.all;
        y.rest = wanted & Y_LEAD ? y.rest : y.all;
        bool leading = x.all + y.all > x.rest + y.rest;
        scratch->leads[leads] = scratch->others[others] = (SharedWord){x, y};
        leads += leading;
        others += !leading;
        x_leads += in_lead(x);
        y_leads += in_lead(y);
        most_copies = larger(most_copies, larger(x.all, y.all));
    }
    size_t needed = wanted != BOTH_LEADS || x_leads + y_leads > leads ? 1 : 2;
    if ((wanted & X_LEAD && !x_leads) || needed > scratch->term->order)
        return 0;
    return multiply_all(scratch, others, leads, needed, x_leads <= 1 && y_leads <= 1, most_copies,
                        wanted);
}

static void add_window(OverlapScratch *scratch, Window window) {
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
            size_t wanted = candidate->all_lead             ? Y_LEAD
                            : window.lead_end == window.end ? X_LEAD
                                                            : BOTH_LEADS;
            scratch->subtotals[candidate->row] +=
                window_pair(scratch, index->matches[m].window, wanted);
        }
    }
    bag_forget(index->bag, size, index->places);
}

static void reset_windows(OverlapScratch *scratch, size_t rows) {
    const WindowIndex *index = &scratch->index;
    scratch->visitor = 0;
    for (uint32_t row = 0, window = 0, word = 0; row < rows; row++)
        for (; window < index->row_ends[row]; word = index->window_ends[window++]) {
            bool more = word + 1 < index->window_ends[window] && in_lead(index->words[word + 1]);
            scratch->windows[window] =
                (RowWindow){row, 0, index->symbols[word], more, window + 1 == index->row_ends[row]};
        }
}

static void add_column(OverlapScratch *scratch, Tile chunk, size_t column) {
    const Term *term = scratch->term;
    size_t windows = merged_window_count(term, column), rows = span_size(chunk.rows);
    if (scratch->visitor > UINT32_MAX - windows)
        reset_windows(scratch, rows);
    for (size_t number = 0; number < windows; number++) {
        add_window(scratch, merged_window_at(term, column, number));
        if ((number + 1) % SUBTOTAL_TOKENS && number + 1 < windows)
            continue;
        for (size_t row = 0; row < rows; row++) {
            chunk.values[row * chunk.stride + column - chunk.columns.begin] +=
                scratch->subtotals[row];
            scratch->subtotals[row] = 0;
        }
    }
}

static void add_rows(const Problem *problem, OverlapScratch *scratch, Tile tile) {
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
    OverlapScratch scratch = lay_out(problem, &arena);
    add_rows(problem, &scratch, tile);
}

static bool add_selves(const Problem *problem, const void *shared, Span documents, double *selves,
                       Arena arena) {
    (void)shared;
    OverlapScratch scratch = lay_out(problem, &arena);
    for (size_t document = documents.begin; document < documents.end; document++)
        add_rows(problem, &scratch, self_tile(document, selves++));
    return true;
}

/* In cycles. A word that a pair shares costs more if leads are sentences than if they are words. */
#define CANDIDATE_PAIR 3.0
#define COUNTED_PAIR 130.0
#define SHARED_BY_SENTENCES 90.0
#define SHARED_BY_WORDS 12.0
#define GATHERED_WINDOW 20.0
#define GATHERED_WORD 6.0
#define OWN_WORD 20.0
#define OWN_PAIRS_A_WORD 0.125

/* Windows that slide by more words than this are taken to slide by sentences. */
#define MOST_WORD_LEAD 1.5

static bool estimate(const Problem *problem, double rival_seconds, Cost *cost, Error *error) {
    (void)rival_seconds;
    const Term *term = problem->term;
    Load load;
    if (!count_load(problem, IN_TOKENS, &load))
        return FAIL_MEMORY(error);
    Arena counter = {0};
    lay_out(problem, &counter);
    bool selves = problem_wants_selves(problem);
    double words = (double)trie_roots_in(term, problem->rows), share = problem_share(problem);
    double documents = (double)span_size(problem->rows), starts = 0;
    for (size_t row = problem->rows.begin; row < problem->rows.end; row++)
        starts += (double)window_count(term->corpus, term->window, row);
    double rows = fmax(count_windows(term, problem->rows), 1),
           columns = count_windows(term, problem->columns);
    /* The windows that are merged away are half as wide as the others. */
    double width = fmax(2 * words / (starts + rows), 1),
           lead = fmax(load.row_tokens / fmax(starts, 1), 1);
    double cells =
        selves ? problem_self_cells(problem) : load.row_tokens * load.column_tokens * share;
    double pairs = selves ? cells / (lead * lead) * rows / fmax(starts, 1) : rows * columns * share;
    double last_pairs =
        selves ? 2 * rows
               : (documents * columns + rows * (double)span_size(problem->columns)) * share;
    /* The chance that a given word of one window is in another, taking tokens as independent. */
    double density = load.matches / fmax(cells, 1),
           chance = density * width / (1 + 2 * density * width);
    double candidates = pairs * chance * lead;
    double counted = fmin(candidates * fmin(1 / width + 2 * chance * lead, 1) +
                              last_pairs * fmin(chance * lead, 1),
                          pairs);
    double pair =
        COUNTED_PAIR + width +
        (1 + chance * width) * (lead > MOST_WORD_LEAD ? SHARED_BY_SENTENCES : SHARED_BY_WORDS);
    double chunks = fmax(ceil(fmax(rows / CHUNK_WINDOWS, rows * width / CHUNK_WORDS)), 1);
    double gathering = selves
                           ? rows * width * (OWN_WORD + OWN_PAIRS_A_WORD * pair)
                           : chunks * columns * share * (GATHERED_WINDOW + GATHERED_WORD * width);
    *cost = (Cost){
        .tile_seconds = (CANDIDATE_PAIR * candidates + counted * pair + gathering) * CYCLE,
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
