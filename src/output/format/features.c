/* LIBLINEAR's sparse vectors: LABEL INDEX:VALUE ... */
#include "output/format.h"

enum { TYPICAL_INDEX_DIGITS = 6 };

static bool encode(const Encoder *encoder, const RowBlock *block, Buffer *text, Bytes *result,
                   Error *error) {
    for (size_t r = 0; r < span_size(block->rows); r++) {
        size_t start = block->starts[r], count = block->starts[r + 1] - start;
        const char *label = classes_number(encoder->sheet.classes, block->rows.begin + r);
        char *out = line_begin(text, label, count);
        if (!out)
            return FAIL_MEMORY(error);
        if (count)
            out = print_indexed(encoder->printer, out, block->features + start,
                                block->values + start, count);
        *result = line_end(text, out);
    }
    return true;
}

static double size(const Sheet *sheet, double values, double width) {
    (void)sheet;
    return values * (TYPICAL_INDEX_DIGITS + width + 2);
}

const Format features_format = {
    .text = true, .labelled = true, .sparse = true, .encode = encode, .size = size};
