#include "gram/internal.h"

#include "base/memory.h"
#include "gram/plan/budget.h"
#include "gram/run/selves.h"

#include <stdlib.h>
#include <string.h>

static bool take_norms(Columns *columns, Norms norms, Error *error) {
    size_t count = span_size(columns->job.columns);
    columns->norms = allocate_zeroed(count, columns->norm_count * sizeof(Wide));
    if (!columns->norms)
        return FAIL_MEMORY(error);
    columns->fitted = norms.values || !columns->norm_count;
    if (!norms.values)
        return true;
    if (norms.documents != count || norms.parts != columns->norm_count)
        return FAIL(error, "the saved norms are not those of these columns; save them again");
    memcpy(columns->norms, norms.values, count * norms.parts * sizeof(Wide));
    return true;
}

bool columns_new(const GramJob *job, Columns **result, Error *error) {
    Columns *columns = *result = allocate_zeroed(1, sizeof *columns);
    if (!columns)
        return FAIL_MEMORY(error);
    columns->job = *job;
    columns->job.batches = larger(job->batches, 1);
    for (size_t v = 0; v < job->views->count; v++)
        columns->blank |= !job->frequencies && weighs_ngrams(&job->views->items[v]);
    columns->norm_count = views_norm_count(job->views);
    columns->vector = vector_kernels(job->isa);
    if (columns->vector
            ? take_norms(columns, job->norms, error)
            : FAIL_USAGE(error, "this processor lacks that instruction set; leave out --isa"))
        return true;
    columns_free(columns);
    *result = NULL;
    return false;
}

void columns_make_room(Columns *columns, double bytes, size_t available) {
    for (size_t t = 0; t < MAX_TERMS; t++)
        bytes += (double)columns->terms[t].room.size;
    for (size_t t = 0; bytes > (double)available && t < MAX_TERMS; t++)
        term_close(&columns->terms[t]);
}

static void forget_kernel(Columns *columns) {
    for (size_t t = 0; t < MAX_TERMS; t++) {
        term_close(&columns->terms[t]);
        statistics_free(&columns->statistics[t]);
    }
    kernel_free(&columns->kernel);
    free(columns->scales);
    columns->scales = NULL;
}

static bool count_view(Columns *columns, size_t v, size_t memory, double *bytes, Error *error) {
    const View *view = &columns->job.views->items[v];
    Frequencies *counted = &columns->counted[v];
    frequencies_free(counted);
    if (!columns->blank || !weighs_ngrams(view))
        return frequencies_count(counted, view, columns->job.columns, memory, bytes, error);
    counted->ngrams.documents = span_size(columns->job.columns);
    return ngram_table_weigh(&counted->ngrams) || FAIL_MEMORY(error);
}

/* Gives the job its frequencies, unless they are beyond the budget, as any plan will then be. */
static bool count_views(Columns *columns, Error *error) {
    GramJob *job = &columns->job;
    size_t room = job->memory - smaller(job->memory, budget_fixed_bytes(job)), peak = 0, held = 0;
    for (size_t v = 0; v < job->views->count; v++) {
        double bytes = 0;
        if (!job->frequencies && (job->views->items[v].weight > 0 || job->views->count == 1) &&
            !count_view(columns, v, room - smaller(room, held), &bytes, error))
            return false;
        peak = larger(peak, held + (size_t)bytes);
        held = peak > room ? held + (size_t)bytes
                           : held + frequencies_bytes(job->frequencies ? &job->frequencies[v]
                                                                       : &columns->counted[v]);
    }
    columns->frequency_bytes = held;
    if (!job->frequencies && peak <= room)
        job->frequencies = columns->counted;
    return true;
}

bool columns_count_ngrams(Columns *columns, Error *error) {
    if (columns->blank) {
        columns_make_room(columns, INFINITY, 0);
        columns->job.frequencies = NULL;
        columns->blank = false;
    }
    return count_views(columns, error);
}

bool columns_refresh(Columns *columns, Error *error) {
    Kernel kernel = {0};
    if (!count_views(columns, error))
        return false;
    if (!kernel_lower(columns->job.views, columns->job.frequencies, &kernel, error)) {
        kernel_free(&kernel);
        return false;
    }
    Kernel *held = &columns->kernel;
    if (!kernel_equal(&kernel, held)) {
        forget_kernel(columns);
        *held = kernel;
        return true;
    }
    /* The new terms know the batch's symbols, and take the old ones' places, which engines keep. */
    Term *places = held->terms;
    for (size_t t = 0; t < kernel.term_count; t++) {
        Term old = places[t];
        places[t] = kernel.terms[t];
        kernel.terms[t] = old;
        statistics_follow(&columns->statistics[t], &places[t]);
    }
    held->terms = kernel.terms;
    kernel_free(held);
    *held = kernel;
    held->terms = places;
    return true;
}

bool columns_find_norms(Columns *columns, const Plan *plan, const OpenTerm *opened, Error *error) {
    const Kernel *kernel = &columns->kernel;
    size_t count = span_size(columns->job.columns), parts = kernel->part_count;
    Wide *selves = allocate(count, parts * sizeof *selves);
    columns->fitted = selves ? selves_compute(plan, opened, selves, error) : FAIL_MEMORY(error);
    for (size_t i = 0; columns->fitted && i < count; i++)
        for (size_t p = 0; p < parts; p++)
            columns->norms[i * columns->norm_count + kernel->parts[p].norm] =
                wide_multiply(selves[i * parts + p], kernel->parts[p].unit);
    free(selves);
    return columns->fitted;
}

bool columns_fit(Columns *columns, Error *error) {
    if (columns->fitted)
        return true;
    BatchPlans plans = {0};
    bool ok = batch_plans_make(&plans, columns, (Span){0, 0}, true, error) &&
              columns_find_norms(columns, &plans.norms, NULL, error);
    batch_plans_free(&plans);
    return ok;
}

Norms columns_norms(const Columns *columns) {
    if (!columns->fitted || !columns->norm_count)
        return (Norms){0};
    return (Norms){span_size(columns->job.columns), columns->norm_count, columns->norms};
}

void columns_part_selves(const Columns *columns, size_t document, Wide *part_selves) {
    const Wide *norms =
        columns->norms + (document - columns->job.columns.begin) * columns->norm_count;
    for (size_t p = 0; p < columns->kernel.part_count; p++) {
        const Part *part = &columns->kernel.parts[p];
        part_selves[p] =
            columns->norm_count ? wide_divide(norms[part->norm], part->unit) : (Wide){0};
    }
}

void columns_free(Columns *columns) {
    if (!columns)
        return;
    forget_kernel(columns);
    for (size_t v = 0; v < MAX_VIEWS; v++)
        frequencies_free(&columns->counted[v]);
    free(columns->norms);
    free(columns);
}
