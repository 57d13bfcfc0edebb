#include "base/wide.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Wide wide_rescale(double part, int64_t scale) {
    for (; fabs(part) >= 0x1p256 && isfinite(part); scale++)
        part *= 0x1p-256;
    for (; fabs(part) < 0x1p-256 && part != 0; scale--)
        part *= 0x1p256;
    return (Wide){part, scale};
}

Wide wide_add_unlike(Wide a, Wide b) {
    /* Past the table, the lesser term is far below the greater one's last bit. */
    static const double steps[] = {1, 0x1p-256, 0x1p-512};
    Wide high = a.scale > b.scale ? a : b, low = a.scale > b.scale ? b : a;
    int64_t apart = high.scale - low.scale;
    return apart > 2 ? high : wide_make(high.part + low.part * steps[apart], high.scale);
}

Wide wide_shift(Wide a, int64_t exponent) {
    return wide_make(ldexp(a.part, (int)(exponent % WIDE_STEP)), a.scale + exponent / WIDE_STEP);
}

Wide wide_power(Wide base, uint64_t exponent) {
    Wide power = wide_from(1);
    for (; exponent; exponent >>= 1) {
        if (exponent & 1)
            power = wide_multiply(power, base);
        base = wide_multiply(base, base);
    }
    return power;
}

Wide wide_sqrt(Wide a) {
    int64_t odd = a.scale & 1;
    return wide_make(sqrt(odd ? a.part * 0x1p256 : a.part), (a.scale - odd) / 2);
}

int64_t wide_exponent(Wide a) {
    return ilogb(a.part) + a.scale * WIDE_STEP;
}

double wide_to_double(Wide a) {
    int64_t scale = a.scale > 8 ? 8 : a.scale < -8 ? -8 : a.scale;
    return scale ? ldexp(a.part, (int)scale * WIDE_STEP) : a.part;
}

WideText wide_text(Wide a, int precision) {
    WideText out;
    double value = wide_to_double(a);
    if (a.part == 0 || isnormal(value)) {
        snprintf(out.text, sizeof out.text, "%.*g", precision, value);
        return out;
    }
    int64_t decade = (int64_t)((double)wide_exponent(a) * log10(2));
    Wide power = wide_power(wide_from(10), (uint64_t)llabs(decade));
    value = wide_to_double(decade > 0 ? wide_divide(a, power) : wide_multiply(a, power));
    char digits[24];
    snprintf(digits, sizeof digits, "%.*e", (precision < 12 ? precision : 12) - 1, value);
    int length = (int)strcspn(digits, "e");
    decade += strtol(digits + length + 1, NULL, 10);
    while (digits[length - 1] == '0')
        length--;
    length -= digits[length - 1] == '.';
    snprintf(out.text, sizeof out.text, "%.*se%+" PRId64, length, digits, decade);
    return out;
}
