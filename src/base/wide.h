/* Numbers with a double's precision and no practical limit on range. */
#ifndef SEQGRAM_BASE_WIDE_H
#define SEQGRAM_BASE_WIDE_H

#include <math.h>
#include <stdint.h>

/* The value is part * 2^(WIDE_STEP * scale). The part is 0 or within 2^±WIDE_STEP, and the coarse
 * step lets most sums and products skip rescaling. A zeroed Wide is 0. */
typedef struct {
    double part;
    int64_t scale;
} Wide;

enum { WIDE_STEP = 256 };

/* `part` must be finite. */
Wide wide_rescale(double part, int64_t scale);

static inline Wide wide_make(double part, int64_t scale) {
    double size = fabs(part);
    if (size < 0x1p256 && (size >= 0x1p-256 || size == 0))
        return (Wide){part, scale};
    return wide_rescale(part, scale);
}

static inline Wide wide_from(double value) {
    return wide_make(value, 0);
}

static inline Wide wide_multiply(Wide a, Wide b) {
    return wide_make(a.part * b.part, a.scale + b.scale);
}

static inline Wide wide_divide(Wide a, Wide b) {
    return wide_make(a.part / b.part, a.scale - b.scale);
}

Wide wide_add_unlike(Wide a, Wide b);

static inline Wide wide_add(Wide a, Wide b) {
    if (a.scale == b.scale)
        return wide_make(a.part + b.part, a.scale);
    return b.part == 0 ? a : a.part == 0 ? b : wide_add_unlike(a, b);
}

/* a * 2^exponent */
Wide wide_shift(Wide a, int64_t exponent);
Wide wide_power(Wide base, uint64_t exponent);
Wide wide_sqrt(Wide a);

/* The floor of log2 |a|, for a non-zero a. */
int64_t wide_exponent(Wide a);

/* Infinite if too large for a double, and 0 or subnormal if too small. */
double wide_to_double(Wide a);

typedef struct {
    char text[48];
} WideText;

/* As printf's %.*g, with whatever exponent it takes. Beyond a double, 12 digits at most. */
WideText wide_text(Wide a, int precision);

#endif
