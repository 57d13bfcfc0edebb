/* For each power of ten, how to scale the values that are printed with it, and how they look. */
#ifndef SEQGRAM_OUTPUT_NUMBER_DECADES_H
#define SEQGRAM_OUTPUT_NUMBER_DECADES_H

#include <stdint.h>

/* Smaller magnitudes are printed as 0. */
#define LEAST_PRINTED 1e-300

/* The first 26 bits of a double. The product of two such is exact. */
#define HIGH_HALF (UINT64_MAX << 27)

/* printf writes exponents from this one up without an "e", if they are below the precision. */
enum { LEAST_FIXED = -4 };

enum { DECADE_BIAS = 308, DECADES = 2 * DECADE_BIAS + 2 };

/* floor(log10(2^(binade - 1023))) + DECADE_BIAS is (binade * LOG_2 + LOG_OFFSET) >> LOG_BITS. */
enum { LOG_BITS = 18, LOG_2 = 78913, LOG_OFFSET = (DECADE_BIAS << LOG_BITS) - 1023 * LOG_2 };

typedef struct {
    uint64_t end_bits; /* magnitudes from this double on belong to the next decade */

    /* The 10^k that gives a value its precision in whole digits: rounded, and as a high half plus
     * the rest. It is 0 for what is printed as 0, and NaN near the ends of a double's range. */
    double scale, scale_high, scale_low;
    double scale_twos; /* 2^k, or 0 if k is negative */

    /* Places in the text. The point is at 1 both in 0.00123 and in 1.23e-07. */
    uint8_t lead_at, point_at, fraction_at;
    uint8_t whole_digits; /* those that are printed even if they are zeros at the end */
    uint8_t exponent_length;
    char exponent[8];
} Decade;

void decades_fill(Decade decades[DECADES], int precision);

#endif
