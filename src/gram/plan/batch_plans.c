#include "gram/internal.h"

#include "base/memory.h"
#include "gram/plan/budget.h"
#include "gram/plan/tiling.h"

/* A greater budget is worth naming if it is this many times as fast, and saves so many seconds. */
#define WORTHWHILE_SPEEDUP 3.0
#define WORTHWHILE_SECONDS 1.0

#define MOST_BUDGET 0x1p50

enum { MEGABYTE = 1 << 20, MOST_GROWTH = 1024 };

/* With the self-kernels, scales and counts that are kept for each document and symbol. */
static size_t fixed_bytes(const Columns *columns, Span rows) {
    size_t parts = larger(columns->kernel.part_count, columns->norm_count);
    size_t each = sizeof(Wide) + parts * (2 * sizeof(Wide) + sizeof(double)) +
                  (2 + columns->kernel.term_count) * sizeof(size_t);
    size_t bytes = budget_fixed_bytes(&columns->job) + columns->frequency_bytes +
                   columns->kernel.bytes +
                   (span_size(rows) + span_size(columns->job.columns)) * each;
    for (size_t t = 0; t < columns->kernel.term_count; t++)
        bytes += statistics_bytes(&columns->kernel.terms[t]);
    return bytes;
}

static bool fits(const BatchPlans *plans) {
    return plans->norms.fits && plans->selves.fits && plans->entries.fits;
}

/* Where an index must visit nearly every feature anyway, it may as well add up their squares. */
static void join_selves(BatchPlans *plans) {
    Plan *entries = &plans->entries;
    Plan *selves = span_size(plans->norms.rows) ? &plans->norms : &plans->selves;
    double left = (double)entries->available;
    for (size_t t = 0; t < entries->term_count; t++)
        left -= plan_term_bytes(&entries->terms[t]);
    for (size_t t = 0; t < selves->term_count; t++)
        left -= plan_term_bytes(&selves->terms[t]);
    for (size_t t = 0;
         t < smaller(selves->term_count, entries->term_count) && tiling_bytes(selves, 1) <= left;
         t++) {
        Cost *joint = &entries->terms[t].chosen.cost, *own = &selves->terms[t].chosen.cost;
        if (joint->selves_seconds == 0 || joint->selves_seconds >= own->tile_seconds)
            continue;
        plans->joint = entries->terms[t].joint_selves = selves->terms[t].joint_selves = true;
        joint->open_seconds += joint->selves_seconds;
        own->tile_seconds = 0;
    }
    while (plans->joint && tiling_bytes(selves, selves->tiling.threads) > left)
        selves->tiling.threads--;
}

/* The entries come first, since they can afford the larger sample. */
static bool try_budget(BatchPlans *plans, Columns *columns, Span rows, bool with_norms,
                       size_t memory, Error *error) {
    Span all = columns->job.columns, none = {0, 0};
    batch_plans_free(plans);
    plans->fixed_bytes = fixed_bytes(columns, rows);
    if (memory <= plans->fixed_bytes)
        return true;
    plans->norms = plans->selves = plans->entries =
        (Plan){.job = &columns->job,
               .kernel = &columns->kernel,
               .vector = columns->vector,
               .forced = columns->forced,
               .statistics = columns->statistics,
               .available = memory - plans->fixed_bytes};
    plans->entries.rows = rows;
    plans->entries.columns = all;
    plans->norms.rows = with_norms && !columns->fitted ? all : none;
    plans->selves.rows = columns->norm_count && span_within(rows, all) ? none : rows;
    if (!plan_make(&plans->entries, error) || !plan_make(&plans->norms, error) ||
        !plan_make(&plans->selves, error))
        return false;
    if (fits(plans))
        join_selves(plans);
    return true;
}

/* Sets `least` to about the least budget that fits, as a size that prints without rounding. */
static bool find_least_budget(BatchPlans *trial, Columns *columns, Span rows, bool with_norms,
                              double *least, Error *error) {
    double low = fmax((double)columns->job.memory, (double)trial->fixed_bytes);
    for (*least = INFINITY; *least > 1.02 * low + MEGABYTE && low < MOST_BUDGET;) {
        double middle = budget_round_up(fmin(2 * low, (low + *least) / 2));
        if (middle >= *least)
            break;
        if (!try_budget(trial, columns, rows, with_norms, (size_t)middle, error))
            return false;
        *(fits(trial) ? least : &low) = middle;
    }
    return true;
}

/* Only an index of the whole square that also gives the self-kernels can do with a blank table. */
static bool needs_counting(const BatchPlans *plans, const Columns *columns) {
    const Plan *plan = &plans->entries;
    bool needs = !fits(plans);
    for (size_t t = 0; !needs && t < columns->kernel.term_count; t++)
        needs = columns->kernel.terms[t].ngram_table &&
                !(t < plan->term_count && plan->terms[t].joint_selves);
    return needs && columns->blank;
}

static bool try_job(BatchPlans *plans, Columns *columns, Span rows, bool with_norms, Error *error) {
    size_t memory = columns->job.memory;
    if (!columns_refresh(columns, error))
        return false;
    for (size_t t = 0; t < columns->kernel.term_count; t++)
        columns->statistics[t].memory = memory - smaller(memory, fixed_bytes(columns, rows));
    return try_budget(plans, columns, rows, with_norms, memory, error);
}

bool batch_plans_make(BatchPlans *plans, Columns *columns, Span rows, bool with_norms,
                      Error *error) {
    const GramJob *job = &columns->job;
    if (!try_job(plans, columns, rows, with_norms, error))
        return false;
    if (needs_counting(plans, columns) &&
        !(columns_count_ngrams(columns, error) && try_job(plans, columns, rows, with_norms, error)))
        return false;
    if (fits(plans))
        return true;
    double least;
    if (!find_least_budget(plans, columns, rows, with_norms, &least, error))
        return false;
    bool forced = job->engine && !views_limit_gaps(job->views);
    return budget_refuse(job->memory, "this job", least,
                         forced ? "raise --memory, or leave out --engine" : "raise --memory",
                         error);
}

void batch_plans_free(BatchPlans *plans) {
    plan_free(&plans->norms);
    plan_free(&plans->selves);
    plan_free(&plans->entries);
    plans->joint = false;
}

double batch_plans_seconds(const BatchPlans *plans) {
    return plan_seconds(&plans->norms) + plan_seconds(&plans->selves) +
           plan_seconds(&plans->entries);
}

double batch_plans_encoding_seconds(const BatchPlans *plans) {
    const Plan *plan = &plans->entries;
    return (double)span_size(plan->rows) * plan_row_seconds(plan);
}

/* A walk for self-kernels is given the scratch for its worst case, and touches little of it. */
static double likely_selves_bytes(const Plan *plan) {
    double likely = 0, given = 0;
    for (size_t t = 0; t < plan->term_count; t++) {
        const Cost *cost = &plan->terms[t].chosen.cost;
        bool walked = plan->terms[t].chosen.engine == &index_engine;
        likely = fmax(likely, walked ? cost->likely_bytes : (double)cost->scratch_bytes);
        given = fmax(given, (double)cost->scratch_bytes);
    }
    size_t threads = plan->tiling.threads, busy = smaller(threads, span_size(plan->rows));
    return plan_likely_bytes(plan) - (double)threads * given + (double)busy * likely;
}

double batch_plans_bytes(const BatchPlans *plans) {
    return (double)plans->fixed_bytes +
           fmax(fmax(likely_selves_bytes(&plans->norms), likely_selves_bytes(&plans->selves)),
                plan_likely_bytes(&plans->entries));
}

/* Infinite if it does not fit. */
static bool seconds_within(const BatchPlans *plans, Columns *columns, double memory,
                           double *seconds, Error *error) {
    BatchPlans trial = {0};
    bool ok = try_budget(&trial, columns, plans->entries.rows, span_size(plans->norms.rows) > 0,
                         (size_t)fmin(memory, MOST_BUDGET), error);
    *seconds = ok && fits(&trial)
                   ? batch_plans_seconds(&trial) + batch_plans_encoding_seconds(&trial)
                   : INFINITY;
    batch_plans_free(&trial);
    return ok;
}

bool batch_plans_better_budget(const BatchPlans *plans, Columns *columns, size_t *memory,
                               double *speedup, Error *error) {
    double now = batch_plans_seconds(plans) + batch_plans_encoding_seconds(plans), best, seconds;
    double budget = (double)columns->job.memory;
    *memory = 0;
    if (now < WORTHWHILE_SECONDS)
        return true;
    if (!seconds_within(plans, columns, budget * MOST_GROWTH, &best, error))
        return false;
    if (now < WORTHWHILE_SPEEDUP * best || now - best < WORTHWHILE_SECONDS)
        return true;
    for (size_t growth = 2; growth <= MOST_GROWTH; growth *= 2) {
        double tried = budget_round_up(budget * (double)growth);
        if (!seconds_within(plans, columns, tried, &seconds, error))
            return false;
        if (now >= WORTHWHILE_SPEEDUP * seconds) {
            *memory = (size_t)tried;
            *speedup = now / seconds;
            break;
        }
    }
    return true;
}
