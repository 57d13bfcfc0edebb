/* One instruction set's functions, as VectorKernels describes them. */
#ifndef SEQGRAM_ENGINE_SIMD_VARIANT_H
#define SEQGRAM_ENGINE_SIMD_VARIANT_H

#include "base/memory.h"
#include "base/vector.h"
#include "engine/simd/kernels.h"

enum {
    PRODUCT_ROWS = REGISTERS == 32 ? 6 : 4,
    PRODUCT_VECTORS = REGISTERS == 32 ? 4 : 3,
    PRODUCT_WIDTH = PRODUCT_VECTORS * LANES,
};

size_t VARIANT(strip_width)(StripForm form, size_t order);
void VARIANT(run_strip)(const Strip *strip);
void VARIANT(set_equal)(double *lines, bool add, size_t line_size, const double *rows,
                        size_t row_count, const double *columns, const double *weights,
                        size_t width);
void VARIANT(add_gathered)(double *lines, const SoftTypes *soft, const double *const *cosines,
                           const double *weights, size_t width);
void VARIANT(run_matches)(const MatchTrees *trees, const Symbol *column, size_t length);
void VARIANT(count_runs)(const BitBlock *block);
void VARIANT(run_polynomials)(const Polynomials *polynomials, const BagItem *bag, size_t size);
void VARIANT(multiply_panel)(double *sums, const double *panel, size_t size, const PanelUse *uses,
                             const size_t *starts, size_t rows, size_t *cursors);
void VARIANT(add_lists)(double *out, size_t first_column, const ListUse *uses, size_t count);
void VARIANT(multiply)(double *out, bool add, const double *const *rows, size_t row_stride,
                       const double *columns, size_t depth);
void VARIANT(sweep)(const Sweep *sweep, const Symbol *symbols, size_t count, double *closed);
void VARIANT(dots)(double *out, const double *one, const double *const *others, size_t count,
                   size_t length);
size_t VARIANT(scale)(double *out, const double *values, double row, const double *columns,
                      size_t count, double most, bool add);
void VARIANT(add_block)(double *out, size_t out_stride, const double *in, size_t in_stride,
                        size_t rows, size_t columns, double weight);
void VARIANT(transpose)(double *out, size_t out_stride, const double *in, size_t in_stride,
                        size_t in_rows, size_t in_columns);

#endif
