#include "kernel/term.h"

#include "base/memory.h"
#include "kernel/strands.h"
#include "kernel/symbol_weights.h"
#include "kernel/windows.h"

#include <stdlib.h>

static double factor_weight(const KernelOptions *options, size_t factor) {
    return options->factor_weights ? options->factor_weights[factor] : 1;
}

/* Returns what was divided out of the weights. */
static Wide take_factors(Term *term, const KernelOptions *options, Span factors) {
    Wide sum = {0};
    for (size_t d = factors.begin; d < factors.end; d++) {
        if (factor_weight(options, d) == 0)
            continue;
        term->factors[term->factor_count] = &term->corpus->factors[d];
        term->weights[term->factor_count++] = factor_weight(options, d);
        term->soft |= term->corpus->factors[d].vectors.dimension > 0;
        sum = wide_add(sum, wide_from(factor_weight(options, d)));
    }
    Wide unit = term->factor_count > 1 ? wide_shift(wide_from(1), wide_exponent(sum)) : sum;
    for (size_t d = 0; d < term->factor_count; d++)
        term->weights[d] = wide_to_double(wide_divide(wide_from(term->weights[d]), unit));
    return unit;
}

/* The level of length m is scale * step^m times the user's weight for m. */
static bool set_levels(Term *term, const KernelOptions *options, size_t order, size_t longest,
                       Wide scale, Wide step) {
    size_t reach = smaller(order, longest);
    term->wide_levels = allocate_zeroed(reach + 1, sizeof *term->wide_levels);
    term->levels = allocate_zeroed(reach + 1, sizeof *term->levels);
    if (!term->wide_levels || !term->levels)
        return false;
    for (size_t m = 1; m <= reach; m++) {
        Wide weight = wide_from(term->kind == TERM_PHRASE || m == order);
        if (options->order_weights)
            weight = wide_from(options->order_weights[m - 1]);
        if (term->kind == TERM_PHRASE)
            weight = wide_multiply(weight, weight);
        term->wide_levels[m] = wide_multiply(wide_multiply(weight, scale), wide_power(step, m));
        if (term->wide_levels[m].part != 0) {
            term->lowest = term->lowest ? term->lowest : m;
            term->order = m;
        }
    }
    return true;
}

static bool make_gapped(Term *term, const KernelOptions *options, Span factors, size_t longest) {
    bool combined = options->kind == KERNEL_COMBINED;
    Wide unit = take_factors(term, options, factors), one = wide_from(1);
    Wide scale = combined && !options->normalize_factors ? unit : one;
    Wide step = combined ? one : unit;
    if (options->span_penalty)
        step = wide_multiply(step, wide_power(wide_from(options->lambda), 2));
    term->kind = options->kind == KERNEL_GAPPED_KMER ? TERM_KMER : TERM_GAPPED;
    term->mismatches = options->mismatches;
    term->lambda = options->lambda;
    term->max_gaps = options->max_gaps < longest ? options->max_gaps : NO_GAP_LIMIT;
    size_t order = options->orders[options->order_count > 1 ? factors.begin : 0];
    return !term->factor_count || set_levels(term, options, order, longest, scale, step);
}

static bool make_phrase(Term *term, const KernelOptions *options) {
    Wide unit = take_factors(term, options, (Span){0, 1});
    term->kind = TERM_PHRASE;
    term->window = window_simplest(term->corpus, options->window);
    term->widest = window_widest(term->corpus, term->window);
    if (options->order_weights || options->orders[0] < term->widest)
        return set_levels(term, options, options->orders[0], term->widest, unit, wide_from(1));
    term->lowest = 1;
    term->order = term->widest;
    return true;
}

/* Returns the power of two that was divided out of the levels. */
static Wide scale_levels(Term *terms, Span span) {
    int64_t least = INT64_MAX;
    for (const Term *term = terms + span.begin; term < terms + span.end; term++)
        for (size_t m = 1; term->levels && m <= term->order; m++)
            if (term->wide_levels[m].part != 0 && wide_exponent(term->wide_levels[m]) < least)
                least = wide_exponent(term->wide_levels[m]);
    least = least == INT64_MAX ? 0 : least;
    for (Term *term = terms + span.begin; term < terms + span.end; term++)
        for (size_t m = 1; term->levels && m <= term->order; m++) {
            term->wide_levels[m] = wide_shift(term->wide_levels[m], -least);
            term->levels[m] = wide_to_double(term->wide_levels[m]);
        }
    return wide_shift(wide_from(1), least);
}

static void term_free(Term *term) {
    free(term->wide_levels);
    free(term->levels);
}

static void group_parts(Kernel *kernel, const KernelOptions *options, const Corpus *corpus) {
    if (!kernel->normalize_parts || !kernel->term_count) {
        Span all = {0, kernel->term_count};
        Wide unit = scale_levels(kernel->terms, all);
        kernel->parts[kernel->part_count++] = (Part){all, unit, unit, 0};
        return;
    }
    for (size_t t = 0; t < kernel->term_count; t++) {
        size_t factor = (size_t)(kernel->terms[t].factors[0] - corpus->factors);
        Wide unit = scale_levels(kernel->terms, (Span){t, t + 1});
        kernel->parts[kernel->part_count++] =
            (Part){{t, t + 1}, wide_from(factor_weight(options, factor)), unit, factor};
    }
}

static void take_symbols(Term *term, const Kernel *kernel, const KernelOptions *options) {
    for (size_t d = 0; d < term->factor_count; d++) {
        term->symbol_weights[d] = kernel->symbol_weights[term->factors[d] - term->corpus->factors];
        term->masked |= term->symbol_weights[d] && options->alphabet;
    }
    term->twins = kernel->strands ? term->corpus->document_count : 0;
    term->bases = kernel->strands ? kernel->strands->bases : NULL;
}

bool kernel_lower(const KernelOptions *options, const Corpus *corpus, Span columns, Kernel *kernel,
                  Error *error) {
    bool combined = options->kind == KERNEL_COMBINED;
    size_t count = combined ? corpus->factor_count : 1;
    size_t longest = corpus_longest(corpus, (Span){0, corpus->document_count});
    kernel->normalize = options->normalize;
    kernel->normalize_parts = options->normalize_factors;
    kernel->terms = allocate(count, sizeof *kernel->terms);
    if (!kernel->terms || !weigh_symbols(kernel, options, corpus, columns))
        return FAIL_MEMORY(error);
    if (options->both_strands && !strands_make(kernel, options->alphabet, corpus, error))
        return false;
    corpus = kernel->strands ? &kernel->strands->corpus : corpus;
    for (size_t d = 0; d < count; d++) {
        Term term = {.corpus = corpus};
        Span factors = combined ? (Span){d, d + 1} : (Span){0, corpus->factor_count};
        bool ok = options->kind == KERNEL_LOOSE_PHRASE
                      ? make_phrase(&term, options)
                      : make_gapped(&term, options, factors, longest);
        take_symbols(&term, kernel, options);
        if (ok && term.order)
            kernel->terms[kernel->term_count++] = term;
        else
            term_free(&term);
        if (!ok)
            return FAIL_MEMORY(error);
    }
    group_parts(kernel, options, corpus);
    return true;
}

bool kernel_equal(const Kernel *a, const Kernel *b) {
    bool equal = a->term_count == b->term_count && a->part_count == b->part_count;
    for (size_t t = 0; equal && t < a->term_count; t++) {
        const Term *x = &a->terms[t], *y = &b->terms[t];
        equal = x->factors[0] - x->corpus->factors == y->factors[0] - y->corpus->factors &&
                x->order == y->order && x->max_gaps == y->max_gaps &&
                x->window.family == y->window.family && x->widest == y->widest &&
                x->soft == y->soft;
    }
    return equal;
}

void kernel_free(Kernel *kernel) {
    for (size_t t = 0; t < kernel->term_count; t++)
        term_free(&kernel->terms[t]);
    for (size_t d = 0; d < MAX_FACTORS; d++)
        free(kernel->symbol_weights[d]);
    strands_free(kernel->strands);
    free(kernel->terms);
    *kernel = (Kernel){0};
}

static Wide inverse_root(Wide value) {
    return value.part > 0 ? wide_divide(wide_from(1), wide_sqrt(value)) : (Wide){0};
}

void kernel_scales(const Kernel *kernel, const Wide *part_selves, DocumentScales *scales) {
    scales->self = (Wide){0};
    for (size_t p = 0; p < kernel->part_count; p++) {
        Wide self = kernel->normalize_parts ? wide_from(part_selves[p].part > 0) : part_selves[p];
        scales->self = wide_add(scales->self, wide_multiply(self, kernel->parts[p].weight));
    }
    Wide overall = kernel->normalize ? inverse_root(scales->self) : wide_from(1);
    for (size_t p = 0; p < kernel->part_count; p++) {
        scales->column[p] = kernel->normalize_parts
                                ? wide_multiply(overall, inverse_root(part_selves[p]))
                                : overall;
        scales->row[p] = wide_multiply(scales->column[p], kernel->parts[p].weight);
    }
}
