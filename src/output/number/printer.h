/* The printer's tables, and its fast and exact ways to print. */
#ifndef SEQGRAM_OUTPUT_NUMBER_PRINTER_H
#define SEQGRAM_OUTPUT_NUMBER_PRINTER_H

#include "output/number.h"

/* The vector code makes 16 characters of each value, and a shape picks the text from them. */
enum {
    SHORT_PRECISION = 9,
    TEXT_BYTES = 16,
    AT_LEAD = 8, /* the first digit; the other eight come before it */
    AT_EXPONENT = 9,
    AT_SIGN = 12,
    AT_E = 13,
    AT_POINT = 14,
    AT_ZERO = 15,
};

/* Shape number form * SHORT_PRECISION + digits - 1. The first forms are the exponents, from
 * LEAST_FIXED up, that are written without an "e". */
enum {
    LEAST_FIXED = -4,
    FORM_TWO_DIGITS = SHORT_PRECISION - LEAST_FIXED,
    FORM_THREE_DIGITS,
    SHAPE_ZERO = (FORM_THREE_DIGITS + 1) * SHORT_PRECISION,
    SHAPE_EXACT, /* no shape: print_exactly must do it */
};

enum { BINADES = 2048, DECADE_BIAS = 400, DECADES = 2 * DECADE_BIAS };

/* floor(log10(2^(binade - 1023))) + DECADE_BIAS is (binade * LOG_2 + LOG_OFFSET) >> LOG_BITS. */
enum { LOG_BITS = 18, LOG_2 = 78913, LOG_OFFSET = (DECADE_BIAS << LOG_BITS) - 1023 * LOG_2 };

#define LEAST_PRINTED 1e-300

/* What goes before each value: `length` bytes, from a source that has 16 and moves on by `stride`.
 */
typedef struct {
    const char *text;
    size_t length, stride;
} Prefixes;

typedef char *PrintRun(const NumberPrinter *printer, char *out, const double *values, size_t count,
                       Prefixes prefixes);

struct NumberPrinter {
    _Alignas(TEXT_BYTES) uint8_t shapes[SHAPE_EXACT][TEXT_BYTES];
    uint8_t lengths[SHAPE_EXACT];
    int precision;
    PrintRun *print;
    double scales[BINADES];      /* each takes its binade to `precision` digits, or one more */
    long double powers[DECADES]; /* of ten, from -DECADE_BIAS */
    char column_prefixes[];      /* " 1: 2: 3:" */
};

PrintRun print_short_baseline, print_short_avx2, print_short_avx512;

/* One value, at any precision. */
char *print_exactly(const NumberPrinter *printer, char *out, double value);

/* Writes exactly `count` digits. */
void write_digits(char *out, uint64_t number, size_t count);

#endif
