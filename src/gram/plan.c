#include "gram/plan.h"

#include "base/memory.h"
#include "gram/budget.h"
#include "gram/layout.h"

#include <stdio.h>
#include <stdlib.h>

/* The index comes last, because its estimate takes a sample only if the others are slow enough. */
static const Engine *const engines[] = {
    &lanes_engine,   &matches_engine,  &disjoint_engine,
    &overlap_engine, &spectrum_engine, &index_engine,
};

enum { ENGINE_COUNT = sizeof engines / sizeof *engines };

/* An uncertain estimate may be this many times too high.
 */
enum { DOUBT = 16 };

typedef struct {
    Choice choices[ENGINE_COUNT];
    size_t count;
} Candidates;

static double seconds_of(const Cost *cost) {
    return cost->open_seconds + cost->tile_seconds;
}

static double bytes_of(const Cost *cost) {
    return cost->shared_bytes + fmax(cost->opening_bytes, (double)cost->scratch_bytes);
}

static bool is_allowed(const Plan *plan, const Engine *engine, const Term *term) {
    EngineChoice family = plan->job.engine;
    return engine->suits(term) && (family == ENGINE_AUTO || family == engine->family) &&
           (!plan->forced || plan->forced == engine);
}

static bool estimate_engines(const Plan *plan, const Problem *problem, Candidates *candidates,
                             Error *error) {
    double rival = INFINITY;
    candidates->count = 0;
    for (size_t e = 0; e < ENGINE_COUNT; e++) {
        if (!is_allowed(plan, engines[e], problem->term))
            continue;
        Choice *choice = &candidates->choices[candidates->count++];
        choice->engine = engines[e];
        if (!engines[e]->estimate(problem, rival, &choice->cost, error))
            return false;
        if (bytes_of(&choice->cost) <= (double)problem->memory)
            rival = fmin(rival, seconds_of(&choice->cost));
    }
    return candidates->count > 0 ||
           FAIL_USAGE(error, "that engine cannot compute this kernel; leave out --engine");
}

static Choice fastest(const Candidates *candidates, size_t memory, bool certain) {
    Choice best = {.cost.tile_seconds = INFINITY};
    for (size_t i = 0; i < candidates->count; i++) {
        const Cost *cost = &candidates->choices[i].cost;
        if (bytes_of(cost) <= (double)memory && !(certain && cost->uncertain) &&
            seconds_of(cost) < seconds_of(&best.cost))
            best = candidates->choices[i];
    }
    return best;
}

/* Whether to try an engine that seems too large, since its fallback is missing or far slower. */
static bool is_worth_trying(const TermPlan *term, const Cost *cost, bool last_resort) {
    double memory = (double)term->problem.memory;
    return cost->uncertain && cost->opening_bytes < memory && cost->shared_bytes < DOUBT * memory &&
           (term->chosen.engine ? DOUBT * seconds_of(cost) < seconds_of(&term->chosen.cost)
                                : last_resort);
}

/* Leaves the smallest engine as the choice, and returns false, if none fits. */
static bool choose(TermPlan *term, const Candidates *candidates, bool last_resort) {
    size_t memory = term->problem.memory;
    Choice smallest = candidates->choices[0];
    term->chosen = fastest(candidates, memory, false);
    term->fallback = fastest(candidates, memory, true);
    for (size_t i = 0; i < candidates->count; i++) {
        Choice choice = candidates->choices[i];
        if (is_worth_trying(term, &choice.cost, last_resort)) {
            term->chosen = choice;
            term->chosen.cost.shared_bytes =
                fmin(choice.cost.shared_bytes, (double)memory - choice.cost.opening_bytes);
        }
        if (bytes_of(&choice.cost) < bytes_of(&smallest.cost))
            smallest = choice;
    }
    if (term->chosen.engine)
        return true;
    term->chosen = smallest;
    return false;
}

static void report_choice(const Plan *plan, size_t t, const Candidates *candidates,
                          const Reporter *reporter) {
    char term[48] = "";
    if (plan->kernel.term_count > 1)
        snprintf(term, sizeof term, "factor %zu: ", plan->kernel.terms[t].factors[0]->column);
    for (size_t i = 0; i < candidates->count; i++) {
        const Choice *choice = &candidates->choices[i];
        const char *verdict = choice->engine == plan->terms[t].chosen.engine ? "chosen"
                              : bytes_of(&choice->cost) > (double)plan->terms[t].problem.memory
                                  ? "too large"
                                  : "slower";
        report(reporter, REPORT_DETAIL, "%sengine %s (%s): %s; %.2g s and %s, for %s", term,
               engine_family_name(choice->engine), choice->engine->name, verdict,
               fmin(seconds_of(&choice->cost), 1e300),
               size_text(fmin(bytes_of(&choice->cost), MOST_SHOWN_BYTES)).text,
               choice->cost.reason);
    }
}

static bool refuse(const Plan *plan, const TermPlan *term, double needed, Error *error) {
    char what[64] = "this job";
    const char *cure = "raise --memory";
    if (term && term->chosen.engine->family == ENGINE_FEATURES) {
        snprintf(what, sizeof what, "the features engine");
        cure = plan->job.kernel->max_gaps != NO_GAP_LIMIT
                   ? "raise --memory, or lower --max-gaps or the order"
                   : "raise --memory, or leave out --engine";
    }
    needed += (double)plan->job.memory - (double)plan->available;
    budget_refuse(&plan->job, what, needed, cure, error);
    return false;
}

/* Sets `unfit` to a term for which no engine fits, or to the number of terms. */
static bool choose_engines(Plan *plan, Candidates *candidates, size_t *unfit, Error *error) {
    double room = (double)plan->available - layout_reserve(plan);
    for (*unfit = 0; *unfit < plan->kernel.term_count; ++*unfit) {
        TermPlan *term = &plan->terms[*unfit];
        term->problem = (Problem){
            .term = &plan->kernel.terms[*unfit],
            .vector = plan->vector,
            .rows = plan->job.rows,
            .columns = plan->columns,
            .triangle = plan->mirrored,
            .column_selves = plan->kernel.normalize || plan->kernel.normalize_parts ||
                             span_equal(plan->job.rows, plan->columns),
            /* A share is kept for more workers than one. */
            .memory = (size_t)fmax(0.8 * room, 0),
        };
        problem_measure(&term->problem);
        if (!estimate_engines(plan, &term->problem, &candidates[*unfit], error))
            return false;
        if (!choose(term, &candidates[*unfit], !plan->mirrored))
            break;
        room -= term->chosen.cost.shared_bytes;
    }
    return true;
}

static bool fit_budget(Plan *plan, Candidates *candidates, Error *error) {
    size_t unfit, count = plan->kernel.term_count;
    plan->mirrored = span_equal(plan->job.rows, plan->columns);
    if (plan->mirrored && layout_reserve(plan) < 0.7 * (double)plan->available) {
        if (!choose_engines(plan, candidates, &unfit, error))
            return false;
        if (unfit == count && layout_fit(plan))
            return true;
    }
    plan->mirrored = false;
    if (!choose_engines(plan, candidates, &unfit, error))
        return false;
    if (unfit == count && layout_fit(plan))
        return true;
    double needed = layout_reserve(plan);
    for (size_t t = 0; t < smaller(unfit + 1, count); t++)
        needed += 1.25 * bytes_of(&plan->terms[t].chosen.cost);
    return refuse(plan, unfit < count ? &plan->terms[unfit] : NULL, 1.1 * needed, error);
}

/* The self-kernels and scales that are kept for each document. */
static size_t document_bytes(const Plan *plan) {
    size_t each = sizeof(Wide) + plan->kernel.part_count * (sizeof(Wide) + 2 * sizeof(double));
    return (span_size(plan->job.rows) + span_size(plan->columns)) * (each + 4 * sizeof(size_t));
}

bool plan_make(Plan *plan, const Reporter *reporter, Error *error) {
    plan->vector = vector_kernels(plan->job.isa);
    if (!plan->vector)
        return FAIL_USAGE(error, "this processor lacks that instruction set; leave out --isa");
    if (!kernel_lower(plan->job.kernel, plan->job.corpus, &plan->kernel, error))
        return false;
    size_t fixed = budget_fixed_bytes(&plan->job) + document_bytes(plan);
    if (fixed >= plan->job.memory) {
        double needed = (double)(fixed + 2 * budget_worker_bytes(span_size(plan->columns)));
        budget_refuse(&plan->job, "this job", needed, "raise --memory", error);
        return false;
    }
    plan->available = plan->job.memory - fixed;
    if (!span_size(plan->job.rows))
        kernel_drop_terms(&plan->kernel);
    plan->terms = allocate_zeroed(plan->kernel.term_count, sizeof *plan->terms);
    Candidates *candidates = allocate(plan->kernel.term_count, sizeof *candidates);
    bool ok = (plan->terms && candidates) || FAIL_MEMORY(error);
    ok = ok && fit_budget(plan, candidates, error);
    for (size_t t = 0; ok && t < plan->kernel.term_count; t++)
        report_choice(plan, t, &candidates[t], reporter);
    free(candidates);
    return ok;
}

static void close_term(TermPlan *term) {
    if (term->shared)
        term->chosen.engine->close(term->shared);
    term->shared = NULL;
}

static bool open_term(Plan *plan, size_t t, bool *exceeded, Error *error) {
    TermPlan *term = &plan->terms[t];
    double peak = (double)plan->available, later = 0;
    for (size_t other = 0; other < plan->kernel.term_count; other++) {
        peak -= other < t ? plan->terms[other].chosen.cost.shared_bytes : 0;
        later += other > t ? plan->terms[other].chosen.cost.shared_bytes : 0;
    }
    Allowance allowance = {
        .threads = plan->job.threads,
        .shared_bytes = (size_t)fmax(peak - later - layout_bytes(plan, 1), 0),
        .peak_bytes = (size_t)fmax(peak, 0),
    };
    const Engine *engine = term->chosen.engine;
    if (engine->open && !engine->open(&term->problem, &allowance, &term->shared, error))
        return false;
    *exceeded = allowance.exceeded;
    if (*exceeded)
        close_term(term);
    else if (term->chosen.cost.uncertain)
        term->chosen.cost.shared_bytes = (double)allowance.shared_bytes;
    /* Trimming takes time, and matters only when memory is short. */
    if (plan_peak_bytes(plan) > (double)plan->job.memory / 4 || *exceeded)
        budget_release_freed();
    return true;
}

/* Opens the terms in turn, and sets `unfit` to one that fits in no way, or to their number. */
static bool open_terms(Plan *plan, const Reporter *reporter, size_t *unfit, Error *error) {
    for (*unfit = 0; *unfit < plan->kernel.term_count; ++*unfit) {
        TermPlan *term = &plan->terms[*unfit];
        bool exceeded;
        if (!open_term(plan, *unfit, &exceeded, error))
            return false;
        if (exceeded && !term->fallback.engine)
            break;
        if (!exceeded)
            continue;
        report(reporter, REPORT_DETAIL,
               "the index outgrew the budget, so engine %s (%s) takes over",
               engine_family_name(term->fallback.engine), term->fallback.engine->name);
        term->chosen = term->fallback;
        if (!layout_fit(plan))
            break;
        if (!open_term(plan, *unfit, &exceeded, error))
            return false;
    }
    return true;
}

bool plan_open(Plan *plan, const Reporter *reporter, Error *error) {
    size_t unfit, count = plan->kernel.term_count;
    if (!open_terms(plan, reporter, &unfit, error))
        return false;
    if (unfit < count && plan->mirrored) {
        report(reporter, REPORT_DETAIL,
               "the index outgrew the budget, so the matrix is not mirrored");
        plan->mirrored = false;
        for (size_t t = 0; t < count; t++) {
            close_term(&plan->terms[t]);
            plan->terms[t].problem.triangle = false;
        }
        if (layout_fit(plan) && !open_terms(plan, reporter, &unfit, error))
            return false;
    }
    if (unfit == count && layout_fit(plan))
        return true;
    return refuse(plan, unfit < count ? &plan->terms[unfit] : NULL, 0, error);
}

void plan_free(Plan *plan) {
    for (size_t t = 0; plan->terms && t < plan->kernel.term_count; t++)
        close_term(&plan->terms[t]);
    free(plan->terms);
    kernel_free(&plan->kernel);
}

double plan_open_seconds(const Plan *plan) {
    double seconds = 0;
    for (size_t t = 0; t < plan->kernel.term_count; t++)
        seconds += plan->terms[t].chosen.cost.open_seconds;
    return seconds;
}

double plan_tile_seconds(const Plan *plan) {
    double entries = (double)span_size(plan->job.rows) * (double)span_size(plan->columns);
    double seconds = entries * 3 * CYCLE;
    for (size_t t = 0; t < plan->kernel.term_count; t++)
        seconds += plan->terms[t].chosen.cost.tile_seconds;
    return seconds;
}

double plan_peak_bytes(const Plan *plan) {
    double shared = 0, passing = layout_bytes(plan, plan->layout.threads);
    for (size_t t = 0; t < plan->kernel.term_count; t++) {
        shared += plan->terms[t].chosen.cost.shared_bytes;
        passing = fmax(passing, plan->terms[t].chosen.cost.opening_bytes);
    }
    return (double)(plan->job.memory - plan->available) + shared + passing;
}
