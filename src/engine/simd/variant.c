#include "engine/simd/variant.h"

#define QUOTE_NAME(name) #name
#define QUOTE(name) QUOTE_NAME(name)

const VectorKernels VARIANT(kernels) = {
    .name = QUOTE(ISA_NAME),
    .lanes = LANES,
    .product_rows = PRODUCT_ROWS,
    .product_width = PRODUCT_WIDTH,
    .strip_width = VARIANT(strip_width),
    .run_strip = VARIANT(run_strip),
    .set_equal = VARIANT(set_equal),
    .add_gathered = VARIANT(add_gathered),
    .run_matches = VARIANT(run_matches),
    .count_runs = VARIANT(count_runs),
    .run_polynomials = VARIANT(run_polynomials),
    .multiply_panel = VARIANT(multiply_panel),
    .add_lists = VARIANT(add_lists),
    .multiply = VARIANT(multiply),
    .sweep = VARIANT(sweep),
    .dots = VARIANT(dots),
    .scale = VARIANT(scale),
    .add_block = VARIANT(add_block),
    .transpose = VARIANT(transpose),
};
