#include "engine/statistics.h"

#include "base/memory.h"

#include <stdlib.h>

typedef struct {
    size_t units, seen_until;
} SymbolUse;

/* By symbol, for the caller to free; NULL if memory ran out. */
static SymbolUse *count_uses(const Term *term, const Factor *factor, Span documents,
                             SymbolUnit unit) {
    SymbolUse *uses = allocate_zeroed(factor->vocabulary.count, sizeof *uses);
    WindowShape shape = unit == IN_WINDOWS ? term->window : (WindowShape){WINDOW_DOCUMENT, 1};
    for (size_t document = documents.begin; uses && document < documents.end; document++)
        for (size_t number = window_count(term->corpus, shape, document); number--;) {
            Window window = window_at(term->corpus, shape, document, number);
            for (size_t token = window.begin; token < window.end; token++) {
                SymbolUse *use = &uses[factor->symbols[token]];
                use->units += unit == IN_TOKENS || use->seen_until != window.end;
                use->seen_until = window.end;
            }
        }
    return uses;
}

bool count_column_units(const Problem *problem, SymbolUnit unit) {
    Statistics *statistics = problem->statistics;
    const Factor *factor = problem->term->factors[0];
    if (statistics->units[unit])
        return true;
    if (!statistics->symbol_count) {
        Span tokens = corpus_tokens(problem->term->corpus, problem->columns);
        for (size_t token = tokens.begin; token < tokens.end; token++)
            statistics->symbol_count =
                larger(statistics->symbol_count, (size_t)factor->symbols[token] + 1);
    }
    SymbolUse *uses = count_uses(problem->term, factor, problem->columns, unit);
    float *units = uses ? allocate(statistics->symbol_count, sizeof *units) : NULL;
    for (size_t symbol = 0; units && symbol < statistics->symbol_count; symbol++)
        units[symbol] = (float)uses[symbol].units;
    free(uses);
    statistics->units[unit] = units;
    return units != NULL;
}

bool count_commonest(const Problem *problem) {
    const Term *term = problem->term;
    Span all = {0, term->corpus->document_count};
    double commonest = 0;
    if (problem->statistics->commonest > 0)
        return true;
    for (size_t d = 0; d < term->factor_count; d++) {
        SymbolUse *uses = count_uses(term, term->factors[d], all, IN_TOKENS);
        if (!uses)
            return false;
        for (size_t symbol = 0; symbol < term->factors[d]->vocabulary.count; symbol++)
            commonest = fmax(commonest, (double)uses[symbol].units);
        free(uses);
    }
    problem->statistics->commonest = commonest / fmax((double)term->corpus->token_count, 1);
    return true;
}

size_t statistics_bytes(const Term *term) {
    return term->factors[0]->vocabulary.count * SYMBOL_UNITS * sizeof(float);
}

void statistics_free(Statistics *statistics) {
    for (SymbolUnit unit = 0; unit < SYMBOL_UNITS; unit++)
        free(statistics->units[unit]);
    *statistics = (Statistics){0};
}

/* Between all the rows and all the columns, or for self-kernels, all the rows. */
static bool count_matches(const Problem *problem, SymbolUnit unit, double *matches) {
    const Factor *factor = problem->term->factors[0];
    const Statistics *statistics = problem->statistics;
    bool selves = problem_wants_selves(problem), square = span_equal(problem->rows, problem->columns);
    if (!selves && !count_column_units(problem, unit))
        return false;
    SymbolUse *rows = square ? NULL : count_uses(problem->term, factor, problem->rows, unit);
    if (!square && !rows)
        return false;
    size_t count = selves ? factor->vocabulary.count : statistics->symbol_count;
    *matches = 0;
    for (size_t symbol = 0; symbol < count; symbol++)
        *matches += (square ? statistics->units[unit][symbol] : (double)rows[symbol].units) *
                    (selves ? (double)rows[symbol].units : statistics->units[unit][symbol]);
    free(rows);
    return true;
}

bool count_load(const Problem *problem, SymbolUnit unit, Load *load) {
    const Corpus *corpus = problem->term->corpus;
    bool selves = problem_wants_selves(problem);
    double matches, rows = (double)span_size(corpus_tokens(corpus, problem->rows));
    double columns = selves ? rows : (double)span_size(corpus_tokens(corpus, problem->columns));
    if (!count_matches(problem, unit, &matches))
        return false;
    *load = (Load){rows, columns, matches * problem_share(problem), matches / fmax(rows * columns, 1)};
    /* A document repeats its own words more than it shares them with others. */
    if (selves)
        load->matches = rows + problem_self_cells(problem) * fmin(1.5 * load->density, 1);
    return true;
}
