#include "gram/internal.h"

#include "base/memory.h"
#include "base/platform.h"
#include "gram/plan/budget.h"
#include "gram/run/neighbours.h"
#include "gram/run/schedule.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static GramEstimate summarise(const BatchPlans *plans) {
    const Plan *plan = &plans->entries;
    GramEstimate estimate = {
        .engines = "none",
        .isa = plan->vector->name,
        .mirrored = plan->mirrored,
        .threads = larger(plan->tiling.threads, 1),
        .seconds = batch_plans_seconds(plans),
        .bytes = batch_plans_bytes(plans),
    };
    size_t length = 0;
    for (size_t t = 0; t < plan->term_count && length < sizeof estimate.engines; t++) {
        const Engine *engine = plan->terms[t].chosen.engine;
        estimate.passes = larger(estimate.passes, (size_t)plan->terms[t].chosen.cost.passes);
        if (!length || !strstr(estimate.engines, engine->name))
            length += (size_t)snprintf(estimate.engines + length, sizeof estimate.engines - length,
                                       "%s%s (%s)", length ? " + " : "", engine_family_name(engine),
                                       engine->name);
    }
    return estimate;
}

static bool plan_batch(Gram *gram, Span rows, const Reporter *reporter, Error *error) {
    BatchPlans *plans = &gram->plans;
    if (!batch_plans_make(plans, gram->columns, rows, span_size(rows) > 0, error))
        return false;
    plan_report(&plans->entries, reporter);
    plan_report(&plans->norms, reporter);
    plan_report(&plans->selves, reporter);
    gram->estimate = summarise(plans);
    return batch_plans_better_budget(plans, gram->columns, &gram->estimate.better_memory,
                                     &gram->estimate.speedup, error);
}

bool gram_plan(Columns *columns, Span rows, const Reporter *reporter, Gram **gram, Error *error) {
    *gram = allocate_zeroed(1, sizeof **gram);
    if (!*gram)
        return FAIL_MEMORY(error);
    (*gram)->columns = columns;
    if (plan_batch(*gram, rows, reporter, error))
        return true;
    gram_free(*gram);
    *gram = NULL;
    return false;
}

GramEstimate gram_estimate(const Gram *gram) {
    return gram->estimate;
}

static bool find_selves(Gram *gram, Error *error) {
    const BatchPlans *plans = &gram->plans;
    double bytes = fmax(plan_likely_bytes(&plans->norms), plan_likely_bytes(&plans->selves));
    const OpenTerm *opened = plans->joint ? gram->columns->terms : NULL;
    if (!plans->joint)
        columns_make_room(gram->columns, bytes, plans->entries.available);
    if ((span_size(plans->norms.rows) &&
         !columns_find_norms(gram->columns, &plans->norms, opened, error)) ||
        !entries_prepare(&gram->entries, gram->columns, &plans->entries, &plans->selves, opened,
                         error))
        return false;
    /* Trimming takes time, and matters only when memory is short. */
    if (batch_plans_bytes(plans) > (double)gram->columns->job.memory / 4)
        release_freed_memory();
    return true;
}

static bool open_entries(Gram *gram, Error *error) {
    const BatchPlans *plans = &gram->plans;
    const Plan *plan = &plans->entries;
    Progress *progress = plan->job->progress;
    atomic_store(&progress->done, 0);
    atomic_store(&progress->total,
                 progress_units(batch_plans_seconds(plans) + batch_plans_encoding_seconds(plans)));
    return (plans->joint || find_selves(gram, error)) &&
           entries_open(gram->columns, plan, plan->rows.begin, &gram->open_rows_end, error);
}

/* An index proved too large, so the n-grams have to be counted after all. */
static bool blank_table_failed(const Columns *columns) {
    bool failed = false;
    for (size_t t = 0; t < columns->kernel.term_count; t++)
        failed |=
            ngram_table_is_blank(columns->kernel.terms[t].ngram_table) && !columns->terms[t].selves;
    return failed;
}

bool gram_prepare(Gram *gram, Error *error) {
    const Plan *plan = &gram->plans.entries;
    if (!open_entries(gram, error))
        return false;
    if (blank_table_failed(gram->columns) &&
        !(columns_count_ngrams(gram->columns, error) &&
          plan_batch(gram, plan->rows, &(Reporter){0}, error) && open_entries(gram, error)))
        return false;
    if (gram->plans.joint && !find_selves(gram, error))
        return false;
    gram->scratch = arenas_open(plan->tiling.threads, plan->tiling.scratch_bytes);
    return gram->scratch || FAIL_MEMORY(error);
}

const Wide *gram_self_kernels(const Gram *gram) {
    return gram->entries.row_selves;
}

bool gram_run(Gram *gram, const RowConsumer *consumer, Error *error) {
    return (plan_shortlist_size(&gram->plans.entries) ? neighbours_run : schedule_run)(
        &gram->entries, gram->open_rows_end, gram->scratch, consumer, error);
}

void gram_free(Gram *gram) {
    if (!gram)
        return;
    for (size_t t = 0; gram->columns->job.batches == 1 && t < MAX_TERMS; t++)
        term_close(&gram->columns->terms[t]);
    arenas_close(gram->scratch, gram->plans.entries.tiling.threads);
    entries_free(&gram->entries);
    batch_plans_free(&gram->plans);
    free(gram);
}
