/* Lines of match weights for a strip, from equal symbols or from a table of cosines. */
#include "engine/simd/variant.h"

#include <string.h>

enum { GATHERED = 2, AHEAD = 64 };

void VARIANT(set_equal)(double *lines, bool add, size_t line_size, const double *rows,
                        size_t row_count, const double *columns, const double *weights,
                        size_t width) {
    for (size_t i = 0; i < row_count; i++, lines += line_size) {
        Vector row = load(rows + i * LANES);
        for (size_t t = 0; t < width; t++) {
            Vector match =
                keep(load(weights + t * LANES), (Mask)(row == load(columns + t * LANES)));
            store(lines + t * LANES, add ? load(lines + t * LANES) + match : match);
        }
    }
}

/* Compilers make slow masked loads of a loop over the lanes. */
TEMPLATE Vector gather(const double *const *from, size_t at) {
#define GATHERED_LANE(lane) from[lane][at]
    return (Vector){EACH_LANE(GATHERED_LANE)};
}

/* A few positions at a time, so that all their lines of cosines are being fetched. */
TEMPLATE void gather_positions(double *lines, SoftTypes soft, const double *const *cosines,
                               const double *weights, size_t width) {
    const double *from[GATHERED * LANES];
    Vector scales[GATHERED];
    memcpy(from, cosines, width * LANES * sizeof *from);
    memcpy(scales, weights, width * sizeof *scales);
    for (size_t i = 0; i < soft.count; i++) {
        SoftType type = soft.types[i];
        if (i % 2 == 0 && i + AHEAD < soft.count) {
            UNROLL
            for (size_t cell = 0; cell < width * LANES; cell++)
                __builtin_prefetch(from[cell] + soft.types[i + AHEAD].place);
        }
        UNROLL
        for (size_t t = 0; t < width; t++) {
            Vector cosine = gather(from + t * LANES, type.place);
            store(lines + type.slot + t * LANES,
                  load(lines + type.from + t * LANES) + scales[t] * type.scale * cosine);
        }
    }
}

void VARIANT(add_gathered)(double *lines, const SoftTypes *soft, const double *const *cosines,
                           const double *weights, size_t width) {
    size_t t = 0;
    for (; t + GATHERED <= width; t += GATHERED)
        gather_positions(lines + t * LANES, *soft, cosines + t * LANES, weights + t * LANES,
                         GATHERED);
    for (; t < width; t++)
        gather_positions(lines + t * LANES, *soft, cosines + t * LANES, weights + t * LANES, 1);
}
