/* A row a line, split by tabs or by commas. */
#include "output/format.h"

static bool encode_separated(const Encoder *encoder, const RowBlock *block, char separator,
                             Buffer *text, Bytes *result) {
    size_t count = block->column_count;
    for (size_t r = 0; r < span_size(block->rows); r++) {
        char *out = line_begin(text, "", count);
        if (!out)
            return false;
        out = print_separated(encoder->printer, out, block->values + r * count, count, separator);
        *result = line_end(text, out);
    }
    return true;
}

static bool encode_dense(const Encoder *encoder, const RowBlock *block, Buffer *text, Bytes *result,
                         Error *error) {
    return encode_separated(encoder, block, '\t', text, result) || FAIL_MEMORY(error);
}

static bool encode_csv(const Encoder *encoder, const RowBlock *block, Buffer *text, Bytes *result,
                       Error *error) {
    return encode_separated(encoder, block, ',', text, result) || FAIL_MEMORY(error);
}

static double size(const Sheet *sheet, double values, double width) {
    (void)sheet;
    return values * (width + 1);
}

const Format dense_format = {.text = true, .encode = encode_dense, .size = size};
const Format csv_format = {
    .extensions = {".csv"}, .text = true, .encode = encode_csv, .size = size};
