#include "gram/run/selves.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/subnormals.h"
#include "gram/plan/budget.h"
#include "kernel/reference/reference.h"

/* A quarter of the memory goes to this scratch, so the budget must be a little over four times it.
 */
#define BUDGET_FOR_SCRATCH 4.1

bool recompute_widely(const Plan *plan, size_t part, size_t x, size_t y, Arena scratch, Wide *value,
                      Error *error) {

    Span terms = plan->kernel->parts[part].terms;
    *value = (Wide){0};
    for (size_t t = terms.begin; t < terms.end; t++) {
        const Term *term = &plan->kernel->terms[t];
        size_t shorter = smaller(corpus_length(term->corpus, x), corpus_length(term->corpus, y));
        size_t bytes = reference_bytes(term, shorter);
        if (bytes > scratch.size - scratch.used)
            return budget_refuse(plan->job->memory, "working with numbers beyond a double",
                                 (double)(plan->job->memory - plan->available) +
                                     BUDGET_FOR_SCRATCH * (double)bytes,
                                 "raise --memory, or lower the order", error);
        if (shorter >= term->lowest)
            *value = wide_add(*value, reference_value(term, x, y, scratch));
    }
    return true;
}

static bool may_be_faint(const Plan *plan, size_t part, size_t document) {
    Span terms = plan->kernel->parts[part].terms;
    if (!span_size(terms))
        return false;
    const Term *term = &plan->kernel->terms[terms.begin];
    if (!term->masked || term->kind != TERM_GAPPED || term->lambda == 0)
        return false;
    Span tokens = term->corpus->documents[document].tokens;
    size_t letters = 0;
    for (size_t token = tokens.begin; token < tokens.end; token++)
        letters += term_symbol_weight(term, 0, term->factors[0]->symbols[token]) != 0;
    return letters >= term->lowest;
}

typedef struct {
    const Plan *plan;
    OpenTerm terms[MAX_TERMS];
    const double *known[MAX_TERMS];
    Arena *scratch;
    Wide *part_selves;
} SelfWork;

static bool add_terms(const SelfWork *work, Span terms, Span documents, double *sums,
                      Arena scratch) {
    unsigned long mode = subnormals_flush();
    bool fits = true;
    for (size_t t = terms.begin; fits && t < terms.end; t++) {
        const OpenTerm *term = &work->terms[t];
        for (size_t i = 0; work->known[t] && i < span_size(documents); i++)
            sums[i] += work->known[t][documents.begin - work->plan->rows.begin + i];
        fits = work->known[t] ||
               engine_add_selves(term->engine, &term->pass, term->shared, documents, sums, scratch);
    }
    subnormals_restore(mode);
    return fits;
}

static bool compute_band(void *context, size_t worker, size_t task, Error *error) {
    const SelfWork *work = context;
    const Plan *plan = work->plan;
    size_t first = task * plan->tiling.band_rows, parts = plan->kernel->part_count;
    Span documents = {plan->rows.begin + first, 0};
    documents.end = smaller(documents.begin + plan->tiling.band_rows, plan->rows.end);
    for (size_t p = 0; p < parts; p++) {
        double sums[MAX_TILE_ROWS] = {0};
        if (!add_terms(work, plan->kernel->parts[p].terms, documents, sums, work->scratch[worker]))
            return refuse_cramped(plan, error);
        for (size_t i = 0; i < span_size(documents); i++) {
            Wide *self = &work->part_selves[(first + i) * parts + p];
            size_t document = documents.begin + i;
            if (isfinite(sums[i]) && (sums[i] >= FAINT_SELF || !may_be_faint(plan, p, document)))
                *self = wide_from(sums[i]);
            else if (!recompute_widely(plan, p, document, document, work->scratch[worker], self,
                                       error))
                return false;
        }
    }
    progress_add(plan->job->progress, plan_tile_seconds(plan) * (double)span_size(documents) /
                                          (double)span_size(plan->rows));
    return true;
}

bool selves_compute(const Plan *plan, const OpenTerm *opened, Wide *part_selves, Error *error) {
    if (!span_size(plan->rows))
        return true;
    const Tiling *tiling = &plan->tiling;
    SelfWork work = {.plan = plan,
                     .scratch = arenas_open(tiling->threads, tiling->scratch_bytes),
                     .part_selves = part_selves};
    bool ok = work.scratch || FAIL_MEMORY(error);
    for (size_t t = 0; ok && t < plan->term_count; t++) {
        work.known[t] = opened ? opened[t].selves : NULL;
        ok = work.known[t] || term_open(&work.terms[t], plan, t, plan->rows.begin, error);
    }
    ok = ok && parallel_for(tiling->threads, divide_up(span_size(plan->rows), tiling->band_rows),
                            compute_band, &work, error);
    for (size_t t = 0; t < plan->term_count; t++)
        term_close(&work.terms[t]);
    arenas_close(work.scratch, tiling->threads);
    return ok;
}
