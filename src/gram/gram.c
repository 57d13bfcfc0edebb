#include "gram/internal.h"

#include "base/memory.h"
#include "gram/schedule.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool gram_plan_with(const GramJob *job, Span columns, const Engine *forced,
                    const Reporter *reporter, Gram **gram, Error *error) {
    *gram = allocate_zeroed(1, sizeof **gram);
    if (!*gram)
        return FAIL_MEMORY(error);
    (*gram)->plan = (Plan){.job = *job, .columns = columns, .forced = forced};
    (*gram)->reporter = *reporter;
    if (plan_make(&(*gram)->plan, reporter, error))
        return true;
    gram_free(*gram);
    *gram = NULL;
    return false;
}

bool columns_new(const GramJob *job, Columns **columns, Error *error) {
    *columns = allocate(1, sizeof **columns);
    if (!*columns)
        return FAIL_MEMORY(error);
    (*columns)->job = *job;
    return true;
}

void columns_free(Columns *columns) {
    free(columns);
}

bool gram_plan(Columns *columns, Span rows, const Reporter *reporter, Gram **gram, Error *error) {
    columns->job.rows = rows;
    return gram_plan_with(&columns->job, columns->job.columns, NULL, reporter, gram, error);
}

GramEstimate gram_estimate(const Gram *gram) {
    const Plan *plan = &gram->plan;
    GramEstimate estimate = {
        .engines = "none",
        .isa = plan->vector->name,
        .mirrored = plan->mirrored,
        .threads = plan->layout.threads,
        .seconds = plan_open_seconds(plan) + plan_tile_seconds(plan),
        .bytes = plan_peak_bytes(plan),
    };
    size_t length = 0;
    for (size_t t = 0; t < plan->kernel.term_count && length < sizeof estimate.engines; t++) {
        const Engine *engine = plan->terms[t].chosen.engine;
        if (!length || !strstr(estimate.engines, engine->name))
            length += (size_t)snprintf(estimate.engines + length, sizeof estimate.engines - length,
                                       "%s%s (%s)", length ? " + " : "", engine_family_name(engine),
                                       engine->name);
    }
    return estimate;
}

static void expect_work(const Plan *plan, bool opened) {
    double entries = (double)span_size(plan->job.rows) * (double)span_size(plan->columns);
    uint64_t opening = progress_units(plan_open_seconds(plan));
    atomic_store(&plan->job.progress->total,
                 opening + progress_units(plan_tile_seconds(plan) + entries * ENCODE_SECONDS));
    atomic_store(&plan->job.progress->done, opened ? opening : 0);
}

bool gram_prepare(Gram *gram, Error *error) {
    Plan *plan = &gram->plan;
    expect_work(plan, false);
    if (!plan_open(plan, &gram->reporter, error))
        return false;
    gram->scratch = arenas_open(plan->layout.threads, plan->layout.scratch_bytes);
    if (!gram->scratch)
        return FAIL_MEMORY(error);
    if (!values_prepare(&gram->values, plan, gram->scratch, error))
        return false;
    expect_work(plan, true);
    return true;
}

const Wide *gram_self_kernels(const Gram *gram) {
    return gram->values.row_selves;
}

bool gram_run(Gram *gram, const RowConsumer *consumer, Error *error) {
    return schedule_run(&gram->values, gram->scratch, consumer, error);
}

void gram_free(Gram *gram) {
    if (!gram)
        return;
    arenas_close(gram->scratch, gram->plan.layout.threads);
    values_free(&gram->values);
    plan_free(&gram->plan);
    free(gram);
}
