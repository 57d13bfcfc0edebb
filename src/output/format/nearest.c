/* Each row's greatest entries, as a table. */
#include "base/memory.h"
#include "output/tables.h"

#include <math.h>
#include <stdlib.h>

enum { LEAST_ROOM = 32, DESCRIPTION_BYTES = 60 /* a guess, for a line without its value */ };

typedef struct {
    double value;
    size_t column;
} Neighbour;

static int compare_neighbours(const void *left, const void *right) {
    const Neighbour *a = left, *b = right;
    if (a->value != b->value)
        return a->value > b->value ? -1 : 1;
    return (a->column > b->column) - (a->column < b->column);
}

static bool is_square(const Sheet *sheet) {
    return span_equal(sheet->sides.rows, sheet->sides.columns);
}

static size_t neighbour_count(const Sheet *sheet) {
    return smaller(sheet->nearest, span_size(sheet->sides.columns) - is_square(sheet));
}

static size_t room_for(size_t wanted) {
    return larger(2 * wanted, LEAST_ROOM);
}

/* Leaves the row's `wanted` nearest at the start of `best`, in order. Each time that `best` fills
 * up it is cut back, which raises the bar, so few values are ever sorted. */
static void choose(const double *values, size_t count, size_t skipped, size_t wanted,
                   Neighbour *best) {
    size_t held = 0, room = room_for(wanted);
    double bar = -INFINITY;
    for (size_t column = 0; column < count; column++) {
        if (values[column] <= bar || column == skipped)
            continue;
        best[held++] = (Neighbour){values[column], column};
        if (held == room) {
            qsort(best, held, sizeof *best, compare_neighbours);
            held = wanted;
            bar = best[wanted - 1].value;
        }
    }
    qsort(best, held, sizeof *best, compare_neighbours);
}

static bool append_line(const Encoder *encoder, Buffer *text, size_t row, size_t rank,
                        Neighbour neighbour) {
    const Sheet *sheet = &encoder->sheet;
    char value[NUMBER_BYTES + NUMBER_SLACK];
    *print_separated(encoder->printer, value, &neighbour.value, 1, '\t') = '\0';
    return buffer_printf(text, "%zu\t%zu\t%zu\t%s\t", row + 1, rank + 1, neighbour.column + 1,
                         value) &&
           append_document(text, sheet->corpus, sheet->sides.columns.begin + neighbour.column) &&
           buffer_append(text, "\n", 1);
}

static bool begin(Encoder *encoder, Buffer *header) {
    return encoder->sheet.continues ||
           buffer_printf(header, "row\trank\tcolumn\tvalue\tsource\tid\tlabel\n");
}

static bool encode(const Encoder *encoder, const RowBlock *block, Buffer *text, Bytes *result,
                   Error *error) {
    const Sheet *sheet = &encoder->sheet;
    size_t wanted = neighbour_count(sheet), count = block->column_count;
    Neighbour *best = allocate_zeroed(room_for(wanted), sizeof *best);
    bool ok = best != NULL;
    for (size_t r = 0; ok && wanted && r < span_size(block->rows); r++) {
        size_t row = block->rows.begin + r - sheet->sides.rows.begin;
        choose(block->values + r * count, count, is_square(sheet) ? row : count, wanted, best);
        for (size_t rank = 0; ok && rank < wanted; rank++)
            ok = append_line(encoder, text, row, rank, best[rank]);
    }
    free(best);
    *result = (Bytes){text->bytes, text->length};
    return ok || FAIL_MEMORY(error);
}

static double size(const Sheet *sheet, double values, double width) {
    (void)values;
    return (double)span_size(sheet->rows) * (double)neighbour_count(sheet) *
           (width + DESCRIPTION_BYTES);
}

const Format nearest_format = {.text = true, .begin = begin, .encode = encode, .size = size};
