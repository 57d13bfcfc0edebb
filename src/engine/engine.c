#include "engine/engine.h"

#include "base/memory.h"
#include "base/sort.h"

#include <stdlib.h>

size_t problem_document_count(const Problem *problem) {
    return span_size(problem->columns) +
           (problem_rows_are_columns(problem) ? 0 : span_size(problem->rows));
}

size_t problem_document(const Problem *problem, size_t number) {
    size_t columns = span_size(problem->columns);
    return number < columns ? problem->columns.begin + number
                            : problem->rows.begin + number - columns;
}

size_t problem_number(const Problem *problem, size_t document) {
    if (document >= problem->columns.begin && document < problem->columns.end)
        return document - problem->columns.begin;
    return span_size(problem->columns) + document - problem->rows.begin;
}

static bool is_self_wanted(const Problem *problem, size_t document) {
    return problem->column_selves ||
           (document >= problem->rows.begin && document < problem->rows.end);
}

void problem_measure(Problem *problem) {
    const Term *term = problem->term;
    for (size_t number = 0; number < problem_document_count(problem); number++) {
        size_t document = problem_document(problem, number);
        if (!is_self_wanted(problem, document))
            continue;
        problem->longest = larger(problem->longest, corpus_length(term->corpus, document));
        if (term->kind != TERM_PHRASE)
            continue;
        problem->most_windows =
            larger(problem->most_windows, window_count(term->corpus, term->window, document));
        problem->most_window_words =
            larger(problem->most_window_words, forest_roots(term, document));
    }
}

/* The sum of a power of the lengths of the documents whose self-kernels are wanted. */
static double sum_self_lengths(const Problem *problem, bool squared) {
    double sum = 0;
    for (size_t number = 0; number < problem_document_count(problem); number++) {
        size_t document = problem_document(problem, number);
        double length = (double)corpus_length(problem->term->corpus, document);
        if (is_self_wanted(problem, document))
            sum += squared ? length * length : length;
    }
    return sum;
}

double problem_self_cells(const Problem *problem) {
    return sum_self_lengths(problem, true);
}

size_t tile_first_column(const Problem *problem, Tile tile) {
    return problem->triangle ? larger(tile.columns.begin, tile.rows.begin) : tile.columns.begin;
}

Tile take_rows(Tile *tile, size_t count) {
    Tile first = *tile;
    first.rows.end = tile->rows.begin += count;
    if (span_size(tile->rows))
        tile->values += count * tile->stride;
    return first;
}

Tile take_chunk(const Corpus *corpus, Tile *tile, size_t capacity) {
    size_t total = span_size(corpus_tokens(corpus, tile->rows));
    size_t target = divide_up(total, larger(divide_up(total, capacity), 1));
    size_t count = 1, tokens = corpus_length(corpus, tile->rows.begin);
    for (; count < span_size(tile->rows) && tokens <= target; count++) {
        tokens += corpus_length(corpus, tile->rows.begin + count);
        if (tokens > capacity)
            break;
    }
    return take_rows(tile, count);
}

size_t scaling_period(double lambda, size_t most) {
    const double spare_bits = 500;
    return lambda == 1 ? most : (size_t)fmin(spare_bits / -log2(lambda), (double)most);
}

void sort_by_length(const Corpus *corpus, Span documents, uint64_t *keys, uint64_t *spare) {
    size_t count = span_size(documents);
    for (size_t i = 0; i < count; i++)
        keys[i] = (UINT32_MAX - (uint64_t)corpus_length(corpus, documents.begin + i)) << 32 | i;
    sort_keys(keys, spare, count);
    for (size_t i = 0; i < count; i++)
        keys[i] &= UINT32_MAX;
}

typedef struct {
    size_t units[2]; /* among the rows, and the columns */
    size_t seen_until;
} Tally;

static void tally(const Term *term, Span documents, bool by_window, size_t side, Tally *tallies) {
    const Symbol *symbols = term->factors[0]->symbols;
    WindowShape shape = by_window ? term->window : (WindowShape){WINDOW_DOCUMENT, 1};
    for (size_t document = documents.begin; document < documents.end; document++)
        for (size_t number = window_count(term->corpus, shape, document); number--;) {
            Window window = window_at(term->corpus, shape, document, number);
            size_t stamp = 2 * window.end + side;
            for (size_t token = window.begin; token < window.end; token++) {
                Tally *counts = &tallies[symbols[token]];
                counts->units[side] += !by_window || counts->seen_until != stamp;
                counts->seen_until = stamp;
            }
        }
}

bool count_load(const Problem *problem, bool by_window, Load *load) {
    const Term *term = problem->term;
    size_t symbols = term->factors[0]->vocabulary.count;
    size_t row_side = span_equal(problem->rows, problem->columns);
    Tally *tallies = allocate_zeroed(symbols, sizeof *tallies);
    if (!tallies)
        return false;
    if (row_side == 0)
        tally(term, problem->rows, by_window, 0, tallies);
    tally(term, problem->columns, by_window, 1, tallies);
    double matches = 0;
    for (size_t symbol = 0; symbol < symbols; symbol++)
        matches += (double)tallies[symbol].units[row_side] * (double)tallies[symbol].units[1];
    free(tallies);
    *load = (Load){
        .row_tokens = (double)span_size(corpus_tokens(term->corpus, problem->rows)),
        .column_tokens = (double)span_size(corpus_tokens(term->corpus, problem->columns)),
        .matches = matches * problem_share(problem),
        .self_tokens = sum_self_lengths(problem, false),
        .self_cells = sum_self_lengths(problem, true),
    };
    /* A document repeats its own words more than it shares them with others. */
    double density = matches / fmax(load->row_tokens * load->column_tokens, 1);
    load->self_matches = load->self_tokens + load->self_cells * fmin(1.5 * density, 1);
    return true;
}
