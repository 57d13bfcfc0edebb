/* One value at a time: scaled in long double, or by the C library when that is too close to call.
 */
#include "output/number/printer.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void write_digits(char *out, uint64_t number, size_t count) {
    for (; count >= 2; count -= 2, number /= 100) {
        unsigned pair = (unsigned)(number % 100);
        out[count - 2] = (char)('0' + pair / 10);
        out[count - 1] = (char)('0' + pair % 10);
    }
    if (count)
        out[0] = (char)('0' + number % 10);
}

static char *append(char *out, const char *text, size_t length) {
    return (char *)memcpy(out, text, length) + length;
}

static char *arrange(char *out, const char *digits, int precision, int decade) {
    size_t count = (size_t)precision;
    while (digits[count - 1] == '0')
        count--;
    bool fixed = decade >= LEAST_FIXED && decade < precision;
    if (fixed && decade < 0)
        return append(append(out, "0.000", (size_t)(1 - decade)), digits, count);
    size_t whole = fixed ? (size_t)decade + 1 : 1;
    out = append(out, digits, whole);
    if (count > whole)
        out = append(append(out, ".", 1), digits + whole, count - whole);
    if (fixed)
        return out;
    size_t length = abs(decade) < 100 ? 2 : 3;
    out = append(out, decade < 0 ? "e-" : "e+", 2);
    write_digits(out, (uint64_t)abs(decade), length);
    return out + length;
}

char *print_exactly(const NumberPrinter *printer, char *out, double value) {
    const long double *powers = printer->powers + DECADE_BIAS;
    double size = fabs(value);
    if (size < LEAST_PRINTED)
        return append(out, "0", 1);
    int precision = printer->precision;
    int decade = (((ilogb(size) + 1023) * LOG_2 + LOG_OFFSET) >> LOG_BITS) - DECADE_BIAS;
    decade += size >= powers[decade + 1];
    long double scaled = size * powers[precision - 1 - decade];
    /* The bounds also catch a long double that is only a double, and overflowed. */
    if (scaled >= powers[precision - 1] && scaled < powers[precision] - 1) {
        int64_t number = llrintl(scaled);
        if (0.5L - fabsl(scaled - (long double)number) > 1.5L * LDBL_EPSILON * scaled) {
            char digits[DBL_DECIMAL_DIG] = {0};
            write_digits(digits, (uint64_t)number, (size_t)precision);
            return arrange(append(out, "-", value < 0), digits, precision, decade);
        }
    }
    return out + snprintf(out, NUMBER_BYTES, "%.*g", precision, value);
}
