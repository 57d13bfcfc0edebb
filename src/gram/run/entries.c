#include "gram/internal.h"

#include "base/memory.h"
#include "base/subnormals.h"
#include "gram/run/selves.h"

#include <stdlib.h>
#include <string.h>

static Wide *selves_of_row(const Entries *entries, size_t document) {
    const Plan *plan = entries->plan;
    return entries->part_selves + (document - plan->rows.begin) * plan->kernel->part_count;
}

void entries_row_scales(const Entries *entries, size_t document, DocumentScales *scales) {
    kernel_scales(entries->plan->kernel, selves_of_row(entries, document), scales);
}

void entries_column_scales(const Entries *entries, size_t document, DocumentScales *scales) {
    Wide part_selves[MAX_TERMS];
    columns_part_selves(entries->columns, document, part_selves);
    kernel_scales(entries->plan->kernel, part_selves, scales);
}

/* Two of these multiply without leaving a double's range. */
static double ordinary_scale(Wide scale, Wide self) {
    return scale.part == 0 || (llabs(wide_exponent(scale)) < 500 && !is_faint(self))
               ? wide_to_double(scale)
               : NAN;
}

static bool refuse_overflow(const Plan *plan, size_t row, size_t column, Wide value, Error *error) {
    const Corpus *corpus = views_documents(plan->job->views);
    if (row == column)
        return FAIL(error,
                    "%s:%zu: this document's kernel with itself is %s, beyond a double; add "
                    "--normalize, or lower the order or the weights",
                    corpus_source(corpus, row), corpus->documents[row].line,
                    wide_text(value, 3).text);
    return FAIL(error,
                "%s:%zu: this document's kernel with the one at %s:%zu is %s, beyond a double; add "
                "--normalize, or lower the order or the weights",
                corpus_source(corpus, row), corpus->documents[row].line,
                corpus_source(corpus, column), corpus->documents[column].line,
                wide_text(value, 3).text);
}

static bool scale_columns(const Entries *entries) {
    const Plan *plan = entries->plan;
    size_t count = span_size(plan->columns), parts = plan->kernel->part_count;
    double *out = entries->columns->scales = allocate(count, parts * sizeof *out);
    for (size_t i = 0; out && i < count; i++) {
        DocumentScales scales;
        Wide selves[MAX_TERMS];
        columns_part_selves(entries->columns, plan->columns.begin + i, selves);
        kernel_scales(plan->kernel, selves, &scales);
        for (size_t p = 0; p < parts; p++)
            out[p * count + i] = ordinary_scale(scales.column[p], selves[p]);
    }
    return out != NULL;
}

static bool scale_rows(const Entries *entries, Error *error) {
    const Plan *plan = entries->plan;
    size_t rows = span_size(plan->rows);
    /* A square matrix's greatest value is on its diagonal, so it fails before any output. */
    bool on_diagonal = span_within(plan->rows, plan->columns) && !plan->kernel->normalize;
    for (size_t i = 0; i < rows; i++) {
        size_t row = plan->rows.begin + i;
        DocumentScales scales;
        entries_row_scales(entries, row, &scales);
        entries->row_selves[i] = scales.self;
        for (size_t p = 0; p < plan->kernel->part_count; p++)
            entries->row_scales[p * rows + i] =
                ordinary_scale(scales.row[p], selves_of_row(entries, row)[p]);
        if (on_diagonal && isinf(wide_to_double(scales.self)))
            return refuse_overflow(plan, row, row, scales.self, error);
    }
    return true;
}

bool entries_prepare(Entries *entries, Columns *columns, const Plan *plan, const Plan *selves,
                     const OpenTerm *opened, Error *error) {
    size_t rows = span_size(plan->rows), parts = plan->kernel->part_count;
    *entries = (Entries){
        .plan = plan,
        .columns = columns,
        .part_selves = allocate(rows, parts * sizeof(Wide)),
        .row_selves = allocate(rows, sizeof(Wide)),
        .row_scales = allocate(rows, parts * sizeof(double)),
    };
    if (!entries->part_selves || !entries->row_selves || !entries->row_scales ||
        (rows && !columns->scales && !scale_columns(entries)))
        return FAIL_MEMORY(error);
    for (size_t row = plan->rows.begin; !span_size(selves->rows) && row < plan->rows.end; row++)
        columns_part_selves(columns, row, selves_of_row(entries, row));
    return selves_compute(selves, opened, entries->part_selves, error) &&
           scale_rows(entries, error);
}

void entries_free(Entries *entries) {
    free(entries->part_selves);
    free(entries->row_selves);
    free(entries->row_scales);
    *entries = (Entries){0};
}

bool entries_open(Columns *columns, const Plan *plan, size_t row, size_t *end, Error *error) {
    *end = plan->rows.end;
    for (size_t t = 0; t < plan->term_count; t++) {
        OpenTerm *term = &columns->terms[t];
        if ((row == plan->rows.begin || row == term->pass.rows.end) &&
            !term_open(term, plan, t, row, error))
            return false;
        *end = smaller(*end, term->pass.rows.end);
    }
    return true;
}

/* One part of one entry that doubles could not scale, or could not compute at all. */
static bool scale_widely(const Entries *entries, size_t part, size_t row, size_t column, double sum,
                         Arena scratch, Wide *value, Error *error) {
    DocumentScales row_scales, column_scales;
    Wide column_selves[MAX_TERMS];
    columns_part_selves(entries->columns, column, column_selves);
    if (isfinite(sum) && !is_faint(selves_of_row(entries, row)[part]) &&
        !is_faint(column_selves[part]))
        *value = wide_from(sum);
    else if (!recompute_widely(entries->plan, part, row, column, scratch, value, error))
        return false;
    entries_row_scales(entries, row, &row_scales);
    entries_column_scales(entries, column, &column_scales);
    *value = wide_multiply(*value, wide_multiply(row_scales.row[part], column_scales.column[part]));
    return true;
}

/* Scales a row's sums for one part into `out`, or for a later part, adds them to it. */
static bool finish_row(const Entries *entries, size_t part, size_t row, Span columns,
                       const double *sums, double *out, Arena scratch, Error *error) {
    const Plan *plan = entries->plan;
    size_t count = span_size(columns);
    double row_scale = entries->row_scales[part * span_size(plan->rows) + row - plan->rows.begin];
    const double *scales = entries->columns->scales + part * span_size(plan->columns) +
                           columns.begin - plan->columns.begin;
    /* Rounding must not take a cosine past 1. */
    double most = plan->kernel->normalize ? 1 : INFINITY;
    for (size_t i = 0; i < count; i++) {
        i += plan->vector->scale(out + i, sums + i, row_scale, scales + i, count - i, most,
                                 part > 0);
        if (i == count)
            break;
        Wide value;
        if (!scale_widely(entries, part, row, columns.begin + i, sums[i], scratch, &value, error))
            return false;
        if (isinf(wide_to_double(value)))
            return refuse_overflow(plan, row, columns.begin + i, value, error);
        out[i] = fmin(wide_to_double(value) + (part ? out[i] : 0), most);
    }
    return true;
}

/* In tokens, and as a share of those in the tile's columns. */
#define SHORTEST_AVOIDED 2048
#define AVOIDED_SHARE 0.1

static void add_piece(const OpenTerm *term, Tile tile, Span rows, Span columns, Arena scratch) {
    if (!span_size(rows) || !span_size(columns))
        return;
    double *values = tile.values + (rows.begin - tile.rows.begin) * tile.stride +
                     (columns.begin - tile.columns.begin);
    engine_add_tile(term->engine, &term->pass, term->shared,
                    (Tile){rows, columns, values, tile.stride}, scratch);
}

/* A long document's entry with itself could take a pairwise engine longer than all the rest, and is
 * known already, so the tile is cut around it. */
static void add_term(const OpenTerm *term, Tile tile, Arena scratch) {
    const double tokens = (double)span_size(corpus_tokens(term->pass.term->corpus, tile.columns));
    size_t first = tile.rows.begin, end = smaller(tile.rows.end, tile.columns.end);
    for (size_t row = larger(first, tile.columns.begin);
         term->engine->family == ENGINE_PAIRWISE && row < end; row++) {
        size_t length = corpus_length(term->pass.term->corpus, row);
        if (length < SHORTEST_AVOIDED || (double)length < AVOIDED_SHARE * tokens)
            continue;
        add_piece(term, tile, (Span){first, row}, tile.columns, scratch);
        if (!term->pass.triangle)
            add_piece(term, tile, (Span){row, row + 1}, (Span){tile.columns.begin, row}, scratch);
        add_piece(term, tile, (Span){row, row + 1}, (Span){row + 1, tile.columns.end}, scratch);
        first = row + 1;
    }
    add_piece(term, tile, (Span){first, tile.rows.end}, tile.columns, scratch);
}

static bool fill_part(const Entries *entries, size_t part, Tile tile, Tile sums, Arena scratch,
                      Error *error) {
    const Plan *plan = entries->plan;
    size_t rows = span_size(tile.rows), columns = span_size(tile.columns);
    for (size_t r = 0; r < rows; r++)
        memset(sums.values + r * sums.stride, 0, columns * sizeof(double));
    unsigned long mode = subnormals_flush();
    for (size_t t = plan->kernel->parts[part].terms.begin; t < plan->kernel->parts[part].terms.end;
         t++)
        add_term(&entries->columns->terms[t], sums, scratch);
    subnormals_restore(mode);
    for (size_t r = 0; r < rows; r++) {
        size_t row = tile.rows.begin + r;
        double *row_sums = sums.values + r * sums.stride;
        /* What is not wanted is cleared, so that rubbish there is never recomputed. */
        if (row >= tile.columns.begin && plan->mirrored)
            memset(row_sums, 0, smaller(row + 1 - tile.columns.begin, columns) * sizeof(double));
        else if (row >= tile.columns.begin && row < tile.columns.end)
            row_sums[row - tile.columns.begin] = 0;
        if (!finish_row(entries, part, row, tile.columns, row_sums, tile.values + r * tile.stride,
                        scratch, error))
            return false;
    }
    return true;
}

bool entries_fill(const Entries *entries, Tile tile, Arena scratch, Error *error) {
    const Plan *plan = entries->plan;
    Tile sums = tile;
    if (plan->kernel->part_count > 1) {
        sums.stride = span_size(tile.columns);
        sums.values = TAKE(&scratch, double, span_size(tile.rows) * sums.stride);
    }
    for (size_t part = 0; part < plan->kernel->part_count; part++)
        if (!fill_part(entries, part, tile, sums, scratch, error))
            return false;
    for (size_t row = tile.rows.begin; row < tile.rows.end; row++) {
        Wide self = entries->row_selves[row - plan->rows.begin];
        double *out = tile.values + (row - tile.rows.begin) * tile.stride;
        if (row >= tile.columns.begin && row < tile.columns.end)
            out[row - tile.columns.begin] =
                plan->kernel->normalize ? self.part > 0 : wide_to_double(self);
        /* Parts that each fit a double may add up to more, though never to more than K(x,x). */
        bool at_risk = plan->kernel->part_count > 1 && wide_to_double(self) > 0x1p1023;
        for (size_t i = 0; at_risk && i < span_size(tile.columns); i++)
            if (isinf(out[i]))
                return refuse_overflow(plan, row, tile.columns.begin + i, self, error);
    }
    return true;
}
