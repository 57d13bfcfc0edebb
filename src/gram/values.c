#include "gram/values.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/subnormals.h"
#include "gram/budget.h"
#include "kernel/reference.h"

#include <stdlib.h>
#include <string.h>

enum { SELF_TASKS = 64 };

static Wide *selves_of_column(const Values *values, size_t document) {
    const Plan *plan = values->plan;
    return values->part_selves + (document - plan->columns.begin) * plan->kernel.part_count;
}

static bool rows_are_columns(const Plan *plan) {
    return plan->job.rows.begin >= plan->columns.begin && plan->job.rows.end <= plan->columns.end;
}

static Wide *selves_of_row(const Values *values, size_t document) {
    const Plan *plan = values->plan;
    if (rows_are_columns(plan))
        return selves_of_column(values, document);
    size_t number = span_size(plan->columns) + document - plan->job.rows.begin;
    return values->part_selves + number * plan->kernel.part_count;
}

void values_row_scales(const Values *values, size_t document, DocumentScales *scales) {
    kernel_scales(&values->plan->kernel, selves_of_row(values, document), scales);
}

void values_column_scales(const Values *values, size_t document, DocumentScales *scales) {
    kernel_scales(&values->plan->kernel, selves_of_column(values, document), scales);
}

static bool recompute(const Plan *plan, size_t part, size_t x, size_t y, Arena scratch, Wide *value,
                      Error *error) {
    const Corpus *corpus = plan->job.corpus;
    Span terms = plan->kernel.parts[part].terms;
    *value = (Wide){0};
    for (size_t t = terms.begin; t < terms.end; t++) {
        const Term *term = &plan->kernel.terms[t];
        size_t shorter = smaller(corpus_length(corpus, x), corpus_length(corpus, y));
        size_t bytes = reference_bytes(term, shorter);
        if (bytes > scratch.size - scratch.used) {
            budget_refuse(&plan->job, "working with numbers beyond a double",
                          (double)(plan->job.memory - plan->available) + 4.1 * (double)bytes,
                          "raise --memory, or lower the order", error);
            return false;
        }
        if (shorter >= term->lowest)
            *value = wide_add(*value, reference_value(term, x, y, scratch));
    }
    return true;
}

typedef struct {
    const Values *values;
    Arena *scratch;
    Span documents;
    Wide *part_selves; /* of the first of them */
    size_t task_size;
} SelfWork;

static bool compute_selves(void *context, size_t worker, size_t task, Error *error) {
    const SelfWork *work = context;
    const Plan *plan = work->values->plan;
    size_t first = task * work->task_size, parts = plan->kernel.part_count;
    Span documents = {work->documents.begin + first, 0};
    documents.end = smaller(documents.begin + work->task_size, work->documents.end);
    for (size_t p = 0; p < parts; p++) {
        double sums[MAX_TILE_ROWS] = {0};
        unsigned long mode = subnormals_flush();
        for (size_t t = plan->kernel.parts[p].terms.begin; t < plan->kernel.parts[p].terms.end;
             t++) {
            const TermPlan *term = &plan->terms[t];
            term->chosen.engine->add_selves(&term->problem, term->shared, documents, sums,
                                            work->scratch[worker]);
        }
        subnormals_restore(mode);
        for (size_t i = 0; i < span_size(documents); i++) {
            Wide *self = &work->part_selves[(first + i) * parts + p];
            size_t document = documents.begin + i;
            if (isfinite(sums[i]))
                *self = wide_from(sums[i]);
            else if (!recompute(plan, p, document, document, work->scratch[worker], self, error))
                return false;
        }
    }
    return true;
}

static bool find_selves(const Values *values, Span documents, Wide *part_selves, Arena *scratch,
                        Error *error) {
    size_t count = span_size(documents);
    size_t task_size = smaller(round_up(divide_up(count, SELF_TASKS), MAX_LANES), MAX_TILE_ROWS);
    /* Sorting many documents by length fills the lanes better. */
    if (count > 4 * (size_t)MAX_LANES)
        task_size = larger(task_size, 4 * (size_t)MAX_LANES);
    SelfWork work = {values, scratch, documents, part_selves, task_size};
    return !count || parallel_for(values->plan->layout.threads, divide_up(count, task_size),
                                  compute_selves, &work, error);
}

/* Two of these multiply without leaving a double's range. */
static double ordinary_scale(Wide scale) {
    return scale.part == 0 || llabs(wide_exponent(scale)) < 500 ? wide_to_double(scale) : NAN;
}

static bool refuse_overflow(const Plan *plan, size_t row, size_t column, Wide value, Error *error) {
    const Corpus *corpus = plan->job.corpus;
    const char *cure = "add --normalize, or lower the order or the weights";
    if (row == column)
        return FAIL(error, "%s:%zu: this document's kernel with itself is %s, beyond a double; %s",
                    corpus_source(corpus, row), corpus->documents[row].line,
                    wide_text(value, 3).text, cure);
    return FAIL(
        error, "%s:%zu: this document's kernel with the one at %s:%zu is %s, beyond a double; %s",
        corpus_source(corpus, row), corpus->documents[row].line, corpus_source(corpus, column),
        corpus->documents[column].line, wide_text(value, 3).text, cure);
}

static bool set_scales(Values *values, Error *error) {
    const Plan *plan = values->plan;
    size_t rows = span_size(plan->job.rows), columns = span_size(plan->columns);
    DocumentScales scales;
    for (size_t i = 0; i < columns; i++) {
        values_column_scales(values, plan->columns.begin + i, &scales);
        for (size_t p = 0; p < plan->kernel.part_count; p++)
            values->column_scales[p * columns + i] = ordinary_scale(scales.column[p]);
    }
    for (size_t i = 0; i < rows; i++) {
        size_t row = plan->job.rows.begin + i;
        values_row_scales(values, row, &scales);
        values->row_selves[i] = scales.self;
        for (size_t p = 0; p < plan->kernel.part_count; p++)
            values->row_scales[p * rows + i] = ordinary_scale(scales.row[p]);
        /* A square matrix's greatest value is on its diagonal, so it fails before any output. */
        if (rows_are_columns(plan) && !plan->kernel.normalize && isinf(wide_to_double(scales.self)))
            return refuse_overflow(plan, row, row, scales.self, error);
    }
    return true;
}

bool values_prepare(Values *values, const Plan *plan, Arena *scratch, Error *error) {
    size_t rows = span_size(plan->job.rows), columns = span_size(plan->columns);
    size_t parts = plan->kernel.part_count;
    *values = (Values){
        .plan = plan,
        .part_selves = allocate_zeroed(rows + columns, parts * sizeof(Wide)),
        .row_selves = allocate(rows, sizeof(Wide)),
        .row_scales = allocate(rows, parts * sizeof(double)),
        .column_scales = allocate(columns, parts * sizeof(double)),
    };
    if (!values->part_selves || !values->row_selves || !values->row_scales ||
        !values->column_scales)
        return FAIL_MEMORY(error);
    bool all_columns = plan->kernel.term_count && plan->terms[0].problem.column_selves;
    if (all_columns && !find_selves(values, plan->columns, values->part_selves, scratch, error))
        return false;
    if (!(all_columns && rows_are_columns(plan)) &&
        !find_selves(values, plan->job.rows, selves_of_row(values, plan->job.rows.begin), scratch,
                     error))
        return false;
    return set_scales(values, error);
}

void values_free(Values *values) {
    free(values->part_selves);
    free(values->row_selves);
    free(values->row_scales);
    free(values->column_scales);
    *values = (Values){0};
}

/* One part of one entry that doubles could not scale, or could not compute at all. */
static bool scale_widely(const Values *values, size_t part, size_t row, size_t column, double sum,
                         Arena scratch, Wide *value, Error *error) {
    DocumentScales row_scales, column_scales;
    if (isfinite(sum))
        *value = wide_from(sum);
    else if (!recompute(values->plan, part, row, column, scratch, value, error))
        return false;
    values_row_scales(values, row, &row_scales);
    values_column_scales(values, column, &column_scales);
    *value = wide_multiply(*value, wide_multiply(row_scales.row[part], column_scales.column[part]));
    return true;
}

/* Scales a row's sums for one part into `out`, or for a later part, adds them to it. */
static bool finish_row(const Values *values, size_t part, size_t row, Span columns,
                       const double *sums, double *out, Arena scratch, Error *error) {
    const Plan *plan = values->plan;
    size_t count = span_size(columns);
    double row_scale =
        values->row_scales[part * span_size(plan->job.rows) + row - plan->job.rows.begin];
    const double *scales = values->column_scales + part * span_size(plan->columns) + columns.begin -
                           plan->columns.begin;
    /* Rounding must not take a cosine past 1. */
    double most = plan->kernel.normalize ? 1 : INFINITY;
    for (size_t i = 0; i < count; i++) {
        i += plan->vector->scale(out + i, sums + i, row_scale, scales + i, count - i, most,
                                 part > 0);
        if (i == count)
            break;
        Wide value;
        if (!scale_widely(values, part, row, columns.begin + i, sums[i], scratch, &value, error))
            return false;
        if (isinf(wide_to_double(value)))
            return refuse_overflow(plan, row, columns.begin + i, value, error);
        out[i] = fmin(wide_to_double(value) + (part ? out[i] : 0), most);
    }
    return true;
}

static bool fill_part(const Values *values, size_t part, Tile tile, Tile sums, Arena scratch,
                      Error *error) {
    const Plan *plan = values->plan;
    size_t rows = span_size(tile.rows), columns = span_size(tile.columns);
    for (size_t r = 0; r < rows; r++)
        memset(sums.values + r * sums.stride, 0, columns * sizeof(double));
    unsigned long mode = subnormals_flush();
    for (size_t t = plan->kernel.parts[part].terms.begin; t < plan->kernel.parts[part].terms.end;
         t++) {
        const TermPlan *term = &plan->terms[t];
        term->chosen.engine->add_tile(&term->problem, term->shared, sums, scratch);
    }
    subnormals_restore(mode);
    for (size_t r = 0; r < rows; r++) {
        size_t row = tile.rows.begin + r;
        double *row_sums = sums.values + r * sums.stride;
        /* What is not wanted is cleared, so that rubbish there is never recomputed. */
        if (row >= tile.columns.begin && plan->mirrored)
            memset(row_sums, 0, smaller(row + 1 - tile.columns.begin, columns) * sizeof(double));
        else if (row >= tile.columns.begin && row < tile.columns.end)
            row_sums[row - tile.columns.begin] = 0;
        if (!finish_row(values, part, row, tile.columns, row_sums, tile.values + r * tile.stride,
                        scratch, error))
            return false;
    }
    return true;
}

bool values_fill(const Values *values, Tile tile, Arena scratch, Error *error) {
    const Plan *plan = values->plan;
    Tile sums = tile;
    if (plan->kernel.part_count > 1) {
        sums.stride = span_size(tile.columns);
        sums.values = TAKE(&scratch, double, span_size(tile.rows) * sums.stride);
    }
    for (size_t part = 0; part < plan->kernel.part_count; part++)
        if (!fill_part(values, part, tile, sums, scratch, error))
            return false;
    for (size_t row = tile.rows.begin; row < tile.rows.end; row++) {
        Wide self = values->row_selves[row - plan->job.rows.begin];
        double *out = tile.values + (row - tile.rows.begin) * tile.stride;
        if (row >= tile.columns.begin && row < tile.columns.end)
            out[row - tile.columns.begin] =
                plan->kernel.normalize ? self.part > 0 : wide_to_double(self);
        /* Parts that each fit a double may add up to more, though never to more than K(x,x). */
        bool at_risk = plan->kernel.part_count > 1 && wide_to_double(self) > 0x1p1023;
        for (size_t i = 0; at_risk && i < span_size(tile.columns); i++)
            if (isinf(out[i]))
                return refuse_overflow(plan, row, tile.columns.begin + i, self, error);
    }
    return true;
}
