/* Explicit features for a small alphabet such as DNA, where a document has nearly every feature.
 * All are stored, in panels of a few documents, and the matrix is a dense product. */
#include "base/memory.h"
#include "base/parallel.h"
#include "base/subnormals.h"
#include "engine/engine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Subtotals bound the rounding error in a genome, and a slice of a panel stays in the cache. */
enum { SUBTOTAL_LENGTH = 1 << 14, SLICE_FEATURES = 128, MOST_FEATURES = 1 << 24 };
enum { CACHE_BYTES = 2 << 20 };

typedef struct {
    const Problem *problem;
    size_t sizes[MAX_SPECTRUM_ORDER + 1], starts[MAX_SPECTRUM_ORDER + 2]; /* by length */
    size_t features, width, panel_count;
    double *panels, *selves;
    Arena *scratch;
} Spectrum;

static bool suits(const Term *term) {
    return term->kind == TERM_GAPPED && term->max_gaps == NO_GAP_LIMIT && !term->soft &&
           term->factor_count == 1 && term->order <= MAX_SPECTRUM_ORDER &&
           pow((double)term->factors[0]->vocabulary.count, (double)term->order) <= MOST_FEATURES;
}

static Spectrum measure(const Problem *problem) {
    const Term *term = problem->term;
    Spectrum spectrum = {.problem = problem, .sizes = {1}, .width = problem->vector->product_width};
    for (size_t k = 0; k <= term->order; k++) {
        if (k)
            spectrum.sizes[k] = spectrum.sizes[k - 1] * term->factors[0]->vocabulary.count;
        spectrum.starts[k + 1] = spectrum_next_start(spectrum.starts[k], spectrum.sizes[k]);
    }
    spectrum.features = spectrum.starts[term->order + 1] - spectrum.starts[term->lowest];
    spectrum.panel_count = divide_up(problem_document_count(problem), spectrum.width);
    return spectrum;
}

/* Document `number`'s first feature; the others follow at a stride of the panel's width. */
static double *features_of(const Spectrum *spectrum, size_t number) {
    size_t place = number % spectrum->width;
    return spectrum->panels + (number - place) * spectrum->features + place;
}

static size_t worker_bytes(const Spectrum *spectrum) {
    return 2 * (spectrum->starts[spectrum->problem->term->order + 1] * sizeof(double) + CACHE_LINE);
}

static void add_document(const Spectrum *spectrum, size_t number, Arena scratch) {
    const Problem *problem = spectrum->problem;
    const Term *term = problem->term;
    Span tokens = term->corpus->documents[problem_document(problem, number)].tokens;
    double *open = TAKE_ZEROED(&scratch, double, spectrum->starts[term->order]);
    double *closed = TAKE_ZEROED(&scratch, double, spectrum->starts[term->order + 1]);
    double *counted = closed + spectrum->starts[term->lowest], *out = features_of(spectrum, number);
    for (size_t first = tokens.begin; first < tokens.end; first += SUBTOTAL_LENGTH) {
        size_t count = smaller(SUBTOTAL_LENGTH, tokens.end - first);
        problem->vector->extend_spectrum(term, term->factors[0]->symbols + first, count, open,
                                         closed);
        for (size_t f = 0; f < spectrum->features; f++) {
            out[f * spectrum->width] += counted[f];
            counted[f] = first + count < tokens.end ? 0 : out[f * spectrum->width];
        }
    }
    for (size_t k = term->lowest; k <= term->order; k++) {
        const double *values = closed + spectrum->starts[k];
        spectrum->selves[number] +=
            term->levels[k] * problem->vector->dot(values, values, spectrum->sizes[k]);
    }
}

/* A task is a panel, or one document when panels are few, as with a handful of genomes. */
static size_t task_documents(const Spectrum *spectrum) {
    return spectrum->panel_count >= 16 ? spectrum->width : 1;
}

static bool fill_panel(void *context, size_t worker, size_t task, Error *error) {
    (void)error;
    const Spectrum *spectrum = context;
    size_t count = task_documents(spectrum), first = task * count;
    size_t end = smaller(first + count, problem_document_count(spectrum->problem));
    unsigned long mode = subnormals_flush();
    if (count > 1)
        memset(features_of(spectrum, first), 0, count * spectrum->features * sizeof(double));
    for (size_t number = first; number < end; number++)
        add_document(spectrum, number, spectrum->scratch[worker]);
    subnormals_restore(mode);
    return true;
}

static bool open_spectrum(const Problem *problem, Allowance *allowance, void **shared,
                          Error *error) {
    Spectrum *spectrum = *shared = allocate(1, sizeof *spectrum);
    if (!spectrum)
        return FAIL_MEMORY(error);
    *spectrum = measure(problem);
    size_t documents = problem_document_count(problem), each = worker_bytes(spectrum);
    size_t values = spectrum->panel_count * spectrum->width * spectrum->features;
    size_t spare = allowance->peak_bytes - smaller(allowance->peak_bytes, values * sizeof(double));
    size_t threads = larger(smaller(allowance->threads, spare / each), 1);
    spectrum->panels = allocate_aligned(values, sizeof(double));
    spectrum->selves = allocate_zeroed(documents, sizeof(double));
    spectrum->scratch = arenas_open(threads, each);
    bool ok = (spectrum->panels && spectrum->selves && spectrum->scratch) || FAIL_MEMORY(error);
    if (ok && task_documents(spectrum) == 1)
        memset(spectrum->panels, 0, values * sizeof(double));
    ok = ok && parallel_for(threads, divide_up(documents, task_documents(spectrum)), fill_panel,
                            spectrum, error);
    arenas_close(spectrum->scratch, threads);
    return ok;
}

static void close_spectrum(void *shared) {
    Spectrum *spectrum = shared;
    free(spectrum->panels);
    free(spectrum->selves);
    free(spectrum);
}

static void add_slice(const Spectrum *spectrum, Tile tile, Span features, double level) {
    const Problem *problem = spectrum->problem;
    size_t width = spectrum->width, height = problem->vector->product_rows;
    size_t offset = features.begin * width, first_row = problem_number(problem, tile.rows.begin);
    size_t begin = problem_number(problem, tile.columns.begin),
           end = begin + span_size(tile.columns);
    for (size_t panel = begin - begin % width; panel < end; panel += width) {
        size_t from = larger(panel, begin), to = smaller(panel + width, end);
        size_t rows = span_size(tile.rows);
        if (problem->triangle)
            rows = smaller(rows, to - smaller(to, first_row));
        for (size_t row = 0; row < rows; row += height) {
            _Alignas(CACHE_LINE) double sums[MAX_PRODUCT_ROWS * MAX_PRODUCT_WIDTH];
            const double *vectors[MAX_PRODUCT_ROWS];
            for (size_t r = 0; r < height; r++)
                vectors[r] = features_of(spectrum, first_row + smaller(row + r, rows - 1)) + offset;
            problem->vector->multiply(sums, vectors, width, features_of(spectrum, panel) + offset,
                                      span_size(features));
            problem->vector->add_block(tile.values + row * tile.stride + from - begin, tile.stride,
                                       sums + from - panel, width, smaller(height, rows - row),
                                       to - from, level);
        }
    }
}

static void add_tile(const Problem *problem, const void *shared, Tile tile, Arena scratch) {
    (void)scratch;
    const Spectrum *spectrum = shared;
    const Term *term = problem->term;
    for (size_t k = term->lowest; k <= term->order; k++) {
        size_t first = spectrum->starts[k] - spectrum->starts[term->lowest];
        size_t end = first + spectrum->sizes[k];
        for (; term->levels[k] != 0 && first < end; first += SLICE_FEATURES)
            add_slice(spectrum, tile, (Span){first, smaller(first + SLICE_FEATURES, end)},
                      term->levels[k]);
    }
}

static void add_selves(const Problem *problem, const void *shared, Span documents, double *selves,
                       Arena scratch) {
    (void)scratch;
    const Spectrum *spectrum = shared;
    for (size_t document = documents.begin; document < documents.end; document++)
        *selves++ += spectrum->selves[problem_number(problem, document)];
}

static bool estimate(const Problem *problem, double rival_seconds, Cost *cost, Error *error) {
    (void)rival_seconds, (void)error;
    const Term *term = problem->term;
    Spectrum spectrum = measure(problem);
    double lanes = (double)problem->vector->lanes, features = (double)spectrum.features;
    double tokens = (double)span_size(corpus_tokens(term->corpus, problem->columns));
    if (!problem_rows_are_columns(problem))
        tokens += (double)span_size(corpus_tokens(term->corpus, problem->rows));
    double values = features * (double)(spectrum.panel_count * spectrum.width);
    double token = 8 * (double)term->order + 2.5 * (double)spectrum.starts[term->order] / lanes;
    double pairs = (double)round_up(span_size(problem->rows), problem->vector->product_rows) *
                   (double)round_up(span_size(problem->columns), spectrum.width) *
                   problem_share(problem);
    /* A document's values are spread through its panel, which is slow once that outgrows the cache.
     */
    double value = spectrum.features * spectrum.width * sizeof(double) <= CACHE_BYTES ? 12 : 45;
    *cost = (Cost){
        .open_seconds = (tokens * token + values * value) * CYCLE,
        .tile_seconds = pairs * features * 0.62 / lanes * CYCLE,
        .shared_bytes = (values + (double)problem_document_count(problem)) * sizeof(double),
        .opening_bytes = (double)worker_bytes(&spectrum),
        .tile_rows = MAX_TILE_ROWS,
    };
    snprintf(cost->reason, sizeof cost->reason, "%.0f possible features", features);
    return true;
}

const Engine spectrum_engine = {
    "spectrum",    ENGINE_FEATURES, suits,    estimate,
    open_spectrum, close_spectrum,  add_tile, add_selves,
};
