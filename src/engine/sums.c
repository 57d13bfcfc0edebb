#include "engine/sums.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/subnormals.h"

#include <string.h>

/* Tasks divide a band, and hold whole groups of the rows that a dense product takes together. Each
 * reads all the columns, so they are only as small as keeps every thread busy. */
enum { BAND_ROWS = 192, FEWEST_TASK_ROWS = 24, SPARE_TASKS = 4 };

/* The values before a row, counted from the first. */
static size_t values_before(bool triangle, size_t columns, size_t row) {
    size_t bands = triangle ? row / BAND_ROWS : 0, in_band = row - bands * BAND_ROWS;
    size_t skipped = (bands * bands - bands) / 2 * BAND_ROWS * BAND_ROWS;
    return row * columns - skipped - in_band * bands * BAND_ROWS;
}

double sums_bytes(const Problem *problem, size_t rows) {
    size_t values = values_before(problem->triangle, span_size(problem->columns), rows);
    return (double)values * sizeof(double) + 2 * CACHE_LINE;
}

size_t sums_pass_rows(const Problem *problem, double bytes) {
    size_t rows = span_size(problem->rows);
    if (sums_bytes(problem, rows) <= bytes)
        return rows;
    return (size_t)fmax(bytes / sums_bytes(problem, 1), 1);
}

Sums sums_lay_out(const Problem *problem, Arena *arena) {
    size_t count =
        values_before(problem->triangle, span_size(problem->columns), span_size(problem->rows));
    return (Sums){problem->rows, problem->columns, problem->triangle, TAKE(arena, double, count)};
}

/* The rows lie in one band. */
static Tile tile_of(const Sums *sums, Span rows, Span columns) {
    size_t row = rows.begin - sums->rows.begin, width = span_size(sums->columns);
    size_t skipped = sums->triangle ? row - row % BAND_ROWS : 0;
    return (Tile){rows, columns,
                  sums->values + values_before(sums->triangle, width, row) +
                      (columns.begin - sums->columns.begin - skipped),
                  width - skipped};
}

typedef struct {
    const Sums *sums;
    SumsUpdate update;
    size_t task_rows, first_row; /* of the first task, which may start before the part */
} Sweeping;

static bool update_rows(void *context, size_t worker, size_t task, Error *error) {
    (void)error;
    const Sweeping *sweeping = context;
    const SumsUpdate *update = &sweeping->update;
    const Problem *part = update->part;
    size_t first = sweeping->first_row + task * sweeping->task_rows;
    Span rows = {larger(first, part->rows.begin),
                 smaller(first + sweeping->task_rows, part->rows.end)};
    Span columns = {part->triangle ? rows.begin : part->columns.begin, part->columns.end};
    Arena scratch = update->scratch;
    scratch.used += worker * update->scratch_bytes;
    unsigned long mode = subnormals_flush();
    update->add(part, update->shared, tile_of(sweeping->sums, rows, columns), scratch);
    subnormals_restore(mode);
    return true;
}

bool sums_update(const Sums *sums, SumsUpdate update, Error *error) {
    Span rows = update.part->rows;
    size_t task_rows = BAND_ROWS, threads = update.threads;
    while (task_rows > FEWEST_TASK_ROWS &&
           span_size(rows) < SPARE_TASKS * (threads - 1) * task_rows)
        task_rows /= 2;
    if (update.scratch_bytes)
        threads =
            smaller(threads, (update.scratch.size - update.scratch.used) / update.scratch_bytes);
    Sweeping sweeping = {sums, update, task_rows,
                         rows.begin - (rows.begin - sums->rows.begin) % task_rows};
    return parallel_for(threads, divide_up(rows.end - sweeping.first_row, task_rows), update_rows,
                        &sweeping, error);
}

static void clear_tile(const Problem *problem, const void *shared, Tile tile, Arena scratch) {
    (void)problem, (void)shared, (void)scratch;
    for (size_t r = 0; r < span_size(tile.rows); r++)
        memset(tile.values + r * tile.stride, 0, span_size(tile.columns) * sizeof(double));
}

bool sums_clear(const Sums *sums, const Problem *part, size_t threads, Error *error) {
    return sums_update(sums, (SumsUpdate){.part = part, .add = clear_tile, .threads = threads},
                       error);
}

void sums_add_to_tile(const Sums *sums, const VectorKernels *vector, Tile tile) {
    for (size_t row = tile.rows.begin; row < tile.rows.end; row++, tile.values += tile.stride) {
        Span columns = {larger(tile.columns.begin, sums->triangle ? row : 0), tile.columns.end};
        if (columns.begin < columns.end)
            vector->add_block(tile.values + columns.begin - tile.columns.begin, 0,
                              tile_of(sums, (Span){row, row + 1}, columns).values, 0, 1,
                              span_size(columns), 1);
    }
}
