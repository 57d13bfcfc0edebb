#include "output/number/decades.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* Past this exponent, some part of a product could overflow or vanish. */
enum { FARTHEST_SCALED = 270, LEAST_PRINTED_EXPONENT = -300 };

/* (high + low) 2^twos, to about 100 bits. */
typedef struct {
    double high, low;
    int twos;
} TenPower;

static TenPower normalised(double high, double low, int twos) {
    int shift;
    double sum = high + low, fraction = frexp(sum, &shift);
    return (TenPower){fraction, ldexp(low - (sum - high), -shift), twos + shift};
}

static TenPower times_ten(TenPower power) {
    double high = power.high * 10;
    return normalised(high, fma(power.high, 10, -high) + power.low * 10, power.twos);
}

static TenPower over_ten(TenPower power) {
    double high = power.high / 10;
    return normalised(high, (fma(high, -10, power.high) + power.low) / 10, power.twos);
}

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The least double that surely rounds up to this power. One that stays behind though it does round
 * up gets a digit too many, which the printers notice. */
static double least_rounded_up(TenPower power, double half_digit) {
    double low = power.low - power.high * half_digit * (1 - 1e-9), sum = power.high + low;
    return ldexp(low > sum - power.high ? nextafter(sum, 1) : sum, power.twos);
}

static void set_scale(Decade *decade, TenPower power, int k) {
    uint64_t bits = bits_of(power.high) & HIGH_HALF;
    double high;
    memcpy(&high, &bits, sizeof high);
    decade->scale = ldexp(power.high, power.twos);
    decade->scale_high = ldexp(high, power.twos);
    decade->scale_low = ldexp(power.high - high + power.low, power.twos);
    decade->scale_twos = k < 0 ? 0 : ldexp(1, k);
}

static void set_places(Decade *decade, int exponent, int precision) {
    bool fixed = exponent >= LEAST_FIXED && exponent < precision;
    if (fixed && exponent < 0) {
        decade->lead_at = (uint8_t)(1 - exponent);
        decade->point_at = 1;
        decade->fraction_at = decade->lead_at + 1;
        return;
    }
    decade->whole_digits = decade->point_at = (uint8_t)(fixed ? exponent + 1 : 1);
    decade->fraction_at = decade->point_at + 1;
    if (!fixed)
        decade->exponent_length = (uint8_t)snprintf(decade->exponent, sizeof decade->exponent,
                                                    "e%+03hd", (short)exponent);
}

void decades_fill(Decade decades[DECADES], int precision) {
    TenPower table[DECADES + 1], *powers = table + DECADE_BIAS;
    powers[0] = normalised(1, 0, 0);
    for (int exponent = 1; exponent + DECADE_BIAS <= DECADES; exponent++)
        powers[exponent] = times_ten(powers[exponent - 1]);
    for (int exponent = -1; exponent + DECADE_BIAS >= 0; exponent--)
        powers[exponent] = over_ten(powers[exponent + 1]);
    double half_digit = ldexp(powers[-precision].high, powers[-precision].twos - 1);

    for (int exponent = -DECADE_BIAS; exponent + DECADE_BIAS < DECADES; exponent++) {
        Decade *decade = &decades[exponent + DECADE_BIAS];
        bool zero = exponent < LEAST_PRINTED_EXPONENT;
        double end = zero ? LEAST_PRINTED : least_rounded_up(powers[exponent + 1], half_digit);
        *decade = (Decade){.end_bits = bits_of(end)};
        set_places(decade, zero ? 0 : exponent, precision);
        if (exponent >= -FARTHEST_SCALED && exponent <= FARTHEST_SCALED)
            set_scale(decade, powers[precision - 1 - exponent], precision - 1 - exponent);
        else if (!zero)
            decade->scale = decade->scale_high = NAN;
    }
}
