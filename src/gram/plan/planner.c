#include "gram/plan/planner.h"

#include "base/memory.h"
#include "gram/plan/budget.h"
#include "gram/plan/tiling.h"

#include <stdio.h>

/* The index comes last, because its estimate takes a sample only if the others are slow enough. */
const Engine *const all_engines[ENGINE_COUNT] = {
    &lanes_engine,     &matches_engine,     &bags_engine,     &disjoint_engine, &overlap_engine,
    &diagonals_engine, &ngram_pairs_engine, &spectrum_engine, &index_engine,
};

/* The rest is kept for more workers than one. */
#define ENGINES_SHARE 0.85

/* A mirror that takes less of the memory than this is not worth a plan without it. */
#define SMALL_MIRROR_SHARE 0.1

static double seconds_of(const Cost *cost) {
    return cost->open_seconds + cost->tile_seconds;
}

static double likely_bytes(const Cost *cost) {
    return cost->likely_bytes > 0 ? fmin(cost->likely_bytes, cost->room_bytes) : cost->room_bytes;
}

static bool is_allowed(const Plan *plan, const Engine *engine, const Term *term) {
    EngineChoice family = plan->job->engine;
    return engine->suits(term) && (family == ENGINE_AUTO || family == engine->family) &&
           (!plan->forced || plan->forced == engine);
}

static bool refuse_hopeless(const Plan *plan, const TermPlan *term, Error *error) {
    if (!term->candidate_count)
        return FAIL_USAGE(error, "that engine cannot compute this kernel; leave out --engine");
    const Choice *last = &term->candidates[term->candidate_count - 1];
    return FAIL(error, "this job is beyond the %s engine, with %s; %s",
                engine_family_name(last->engine), last->cost.reason,
                plan->job->engine && !views_limit_gaps(plan->job->views)
                    ? "leave out --engine"
                    : "lower the order, --max-gaps or --mismatches");
}

/* The fastest engine that fits, if any does. */
static bool choose_engine(const Plan *plan, TermPlan *term, double room, Error *error) {
    double best = INFINITY;
    bool possible = false;
    for (size_t e = 0; e < ENGINE_COUNT; e++) {
        if (!is_allowed(plan, all_engines[e], term->problem.term))
            continue;
        Choice *choice = &term->candidates[term->candidate_count++];
        choice->engine = all_engines[e];
        if (!engine_estimate(choice->engine, &term->problem, best, &choice->cost, error))
            return false;
        choice->fits = choice->cost.room_bytes + (double)choice->cost.scratch_bytes <= room;
        possible |= seconds_of(&choice->cost) < INFINITY;
        if (choice->fits && seconds_of(&choice->cost) < best) {
            best = seconds_of(&choice->cost);
            term->chosen = *choice;
        }
    }
    return possible || refuse_hopeless(plan, term, error);
}

static bool choose_engines(Plan *plan, Error *error) {
    double room = (double)plan->available - tiling_reserve(plan);
    size_t share = (size_t)fmax(ENGINES_SHARE * room / (double)larger(plan->term_count, 1), 0);
    plan->fits = true;
    for (size_t t = 0; plan->fits && t < plan->term_count; t++) {
        TermPlan *term = &plan->terms[t];
        *term = (TermPlan){.problem = {
                               .term = &plan->kernel->terms[t],
                               .vector = plan->vector,
                               .rows = plan->rows,
                               .columns = plan->columns,
                               .triangle = plan->mirrored,
                               .band_rows = tiling_most_rows(plan),
                               .batches = span_size(plan->columns) ? plan->job->batches : 1,
                               .memory = share,
                               .statistics = &plan->statistics[t],
                           }};
        problem_measure(&term->problem);
        if (!choose_engine(plan, term, room, error))
            return false;
        plan->fits = term->chosen.fits;
        room -= plan_term_bytes(term);
    }
    plan->fits = plan->fits && tiling_fit(plan);
    return true;
}

/* The mirror halves the work, but takes memory that may be worth more to an engine. */
static bool choose_symmetry(Plan *plan, Error *error) {
    plan->mirrored = true;
    double share = tiling_reserve(plan) / (double)plan->available, mirrored_seconds = INFINITY;
    if (share < 1 && !choose_engines(plan, error))
        return false;
    if (plan->fits && share < SMALL_MIRROR_SHARE)
        return true;
    if (plan->fits)
        mirrored_seconds = plan_seconds(plan);
    plan->mirrored = false;
    if (!choose_engines(plan, error))
        return false;
    plan->mirrored = mirrored_seconds < (plan->fits ? plan_seconds(plan) : INFINITY);
    return !plan->mirrored || choose_engines(plan, error);
}

bool plan_make(Plan *plan, Error *error) {
    plan->fits = !span_size(plan->rows);
    if (plan->fits)
        return true;
    plan->terms = allocate_zeroed(plan->kernel->term_count, sizeof *plan->terms);
    if (!plan->terms)
        return FAIL_MEMORY(error);
    plan->term_count = plan->kernel->term_count;
    return span_equal(plan->rows, plan->columns) ? choose_symmetry(plan, error)
                                                 : choose_engines(plan, error);
}

double plan_likely_bytes(const Plan *plan) {
    double bytes = span_size(plan->rows) ? tiling_bytes(plan, plan->tiling.threads) : 0;
    for (size_t t = 0; t < plan->term_count; t++)
        bytes += likely_bytes(&plan->terms[t].chosen.cost);
    return bytes;
}

static void report_choice(const TermPlan *term, const Choice *choice, const char *title,
                          const Reporter *reporter) {
    const char *verdict = choice->engine == term->chosen.engine ? "chosen"
                          : choice->fits                        ? "slower"
                                                                : "too large";
    double bytes = likely_bytes(&choice->cost) + (double)choice->cost.scratch_bytes;
    report(reporter, REPORT_DETAIL, "%sengine %s (%s): %s; %.2g s and %s%s, for %s", title,
           engine_family_name(choice->engine), choice->engine->name, verdict,
           fmin(seconds_of(&choice->cost), 1e300), size_text(fmin(bytes, MOST_SHOWN_BYTES)).text,
           choice->cost.passes > 0 ? " in parts" : "", choice->cost.reason);
}

void plan_report(const Plan *plan, const Reporter *reporter) {
    for (size_t t = 0; t < plan->term_count; t++) {
        const TermPlan *term = &plan->terms[t];
        char title[64];
        const Term *own = term->problem.term;
        const Views *views = plan->job->views;
        int length = snprintf(title, sizeof title, "%s",
                              view_title(views->count > 1 ? own->view + 1 : 0).text);
        if (views->items[own->view].kernel.kind == KERNEL_COMBINED && plan->term_count > 1)
            snprintf(title + length, sizeof title - (size_t)length,
                     "factor %zu: ", own->factors[0]->column);
        if (problem_wants_selves(&term->problem) && term->joint_selves)
            continue;
        if (problem_wants_selves(&term->problem))
            report(reporter, REPORT_DETAIL, "%sself-kernels of %zu documents by %s (%s): %.2g s",
                   title, span_size(plan->rows), engine_family_name(term->chosen.engine),
                   term->chosen.engine->name, seconds_of(&term->chosen.cost));
        else
            for (size_t i = 0; i < term->candidate_count; i++)
                report_choice(term, &term->candidates[i], title, reporter);
    }
}
