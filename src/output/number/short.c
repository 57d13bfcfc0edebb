/* Up to nine digits, a vector of values at a time. Each value is scaled to an integer and split
 * into digits with no branch, and one byte shuffle then lays out its text. Scaling is off by under
 * 1e-15, so only a value that close to a tie, or a negative one, needs print_exactly. */
#include "base/memory.h"
#include "base/vector.h"
#include "output/number/printer.h"

#include <string.h>

#ifdef __aarch64__
#include <arm_neon.h>
#endif

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "digits are packed lowest byte first");

enum { BATCH = 64 };

typedef uint64_t Words __attribute__((vector_size(sizeof(Vector))));
typedef uint32_t Halves __attribute__((vector_size(sizeof(Vector))));
typedef uint16_t Quarters __attribute__((vector_size(sizeof(Vector))));

/* Adding this leaves a number's nearest integer in the low bits. */
#define ROUNDER 0x1.8p52

typedef struct {
    _Alignas(Vector) uint64_t digits[BATCH], others[BATCH], shapes[BATCH];
} Batch;

TEMPLATE Words pick(Mask mask, Words yes, Words no) {
    return (Words)choose(mask, (Vector)yes, (Vector)no);
}

TEMPLATE Words as_integer(Vector whole) {
    return (Words)(whole + ROUNDER) & UINT32_MAX;
}

TEMPLATE Vector quotient(Vector whole, double divisor) {
    return whole * (1 / divisor) + (0.5 / divisor - 0.5) + ROUNDER - ROUNDER;
}

/* Each half's four decimal digits, one to a byte. */
TEMPLATE Words spread_digits(Words numbers) {
    Halves hundreds = (Halves)numbers * 5243 >> 19;
    Quarters pairs =
        (Quarters)(hundreds | ((Halves)numbers - (Halves)((Quarters)hundreds * 100)) << 16);
    Quarters tens = pairs * 103 >> 10;
    return (Words)(tens | (pairs - tens * 10) << 8);
}

/* The bytes up to the highest that is not 0. */
TEMPLATE Words used_bytes(Words words) {
#ifdef __AVX512CD__
    return 8 - ((Words)_mm512_lzcnt_epi64((__m512i)words) >> 3);
#else
    words |= words >> 8;
    words |= words >> 16;
    words |= words >> 32;
    words = (words + 0x7f7f7f7f7f7f7f7f) >> 7 & 0x0101010101010101;
    words += words >> 32;
    words += words >> 16;
    return (words + (words >> 8)) & 0xff;
#endif
}

TEMPLATE Vector magnitude(Vector vector) {
    return (Vector)((Words)vector & INT64_MAX);
}

typedef struct {
    double precision, limit, widening, margin;
} Rounding;

TEMPLATE void split(Rounding rounding, Vector value, Vector scale, Batch *batch, size_t at) {
    const uint64_t zeros = 0x3030303030303030;
    Words biased = (Words)((Halves)((Words)value >> 52) * LOG_2) + LOG_OFFSET;
    Vector decade = (Vector)(biased >> LOG_BITS | (Words)splat(ROUNDER)) - (ROUNDER + DECADE_BIAS);
    Vector scaled = value * scale, excess = scaled - rounding.limit;
    Mask longer = (Mask)(excess >= 0);
    scaled = choose(longer, scaled * 0.1, scaled);
    decade += keep(splat(1), longer);
    Vector number = in_register(scaled + ROUNDER) - ROUNDER;
    Mask sure = (Mask)(magnitude(scaled - number) < 0.5 - rounding.margin) &
                (Mask)(magnitude(excess) > rounding.margin) & (Mask)(value > 0);

    number *= rounding.widening;
    Vector lead = quotient(number, 1e8), rest = number - lead * 1e8, upper = quotient(rest, 1e4);
    Words digits = spread_digits(as_integer(upper) | as_integer(rest - upper * 1e4) << 32);
    Words sign = pick((Mask)(decade < 0), (Words){0} + '-', (Words){0} + '+');
    Words others = spread_digits(as_integer(magnitude(decade))) | as_integer(lead) |
                   sign << 8 * (AT_SIGN - AT_LEAD);
    others |= (uint64_t)'e' << 8 * (AT_E - AT_LEAD) | (uint64_t)'.' << 8 * (AT_POINT - AT_LEAD) |
              (uint64_t)'0' << 8 * (AT_ZERO - AT_LEAD) | (zeros & UINT32_MAX);

    Mask fixed = (Mask)(decade >= (double)LEAST_FIXED) & (Mask)(decade < rounding.precision);
    Vector form =
        choose((Mask)(magnitude(decade) < 100), splat(FORM_TWO_DIGITS), splat(FORM_THREE_DIGITS));
    form = choose(fixed, decade - (double)LEAST_FIXED, form);
    Words shape = as_integer(form * (double)SHORT_PRECISION) + used_bytes(digits);
    shape = pick(sure, shape, (Words){0} + SHAPE_EXACT);
    shape = pick((Mask)(magnitude(value) < LEAST_PRINTED), (Words){0} + SHAPE_ZERO, shape);
    store(batch->digits + at, (Vector)(digits | zeros));
    store(batch->others + at, (Vector)others);
    store(batch->shapes + at, (Vector)shape);
}

TEMPLATE void lay_out_text(char *out, const uint64_t *digits, const uint64_t *others,
                           const uint8_t *shape) {
#if defined(__SSSE3__)
    __m128i source = _mm_set_epi64x((int64_t)*others, (int64_t)*digits);
    _mm_storeu_si128((__m128i *)out,
                     _mm_shuffle_epi8(source, _mm_load_si128((const __m128i *)shape)));
#elif defined(__aarch64__)
    uint8x16_t source = vcombine_u8(vcreate_u8(*digits), vcreate_u8(*others));
    vst1q_u8((uint8_t *)out, vqtbl1q_u8(source, vld1q_u8(shape)));
#else
    uint64_t source[2] = {*digits, *others};
    for (size_t i = 0; i < TEXT_BYTES; i++)
        out[i] = ((const char *)source)[shape[i]];
#endif
}

static void split_batch(const NumberPrinter *printer, Rounding rounding, const double *values,
                        size_t count, Batch *batch) {
    _Alignas(Vector) double padded[BATCH], scales[BATCH];
    if (count < BATCH) {
        memset(padded, 0, sizeof padded);
        values = memcpy(padded, values, count * sizeof *values);
    }
    UNROLL
    for (size_t i = 0; i < BATCH; i++) {
        uint16_t top;
        memcpy(&top, (const char *)(values + i + 1) - sizeof top, sizeof top);
        scales[i] = printer->scales[(top >> 4) % BINADES];
    }
    for (size_t at = 0; at < count; at += LANES)
        split(rounding, load(values + at), load(scales + at), batch, at);
}

char *VARIANT(print_short)(const NumberPrinter *printer, char *out, const double *values,
                           size_t count, Prefixes prefixes) {
    const long double *powers = printer->powers + DECADE_BIAS;
    double top = (double)powers[printer->precision];
    Rounding rounding = {printer->precision, top - 0.5,
                         (double)powers[SHORT_PRECISION - printer->precision], top * 1e-15};
    Batch batch;
    memset(batch.shapes, 0, sizeof batch.shapes);
    for (size_t first = 0; first < count; first += BATCH) {
        size_t size = smaller(BATCH, count - first);
        split_batch(printer, rounding, values + first, size, &batch);
        for (size_t i = 0; i < size; i++, prefixes.text += prefixes.stride) {
            size_t shape = batch.shapes[i];
            memcpy(out, prefixes.text, TEXT_BYTES);
            out += prefixes.length;
            if (__builtin_expect(shape == SHAPE_EXACT, 0)) {
                out = print_exactly(printer, out, values[first + i]);
                continue;
            }
            lay_out_text(out, batch.digits + i, batch.others + i, printer->shapes[shape]);
            out += printer->lengths[shape];
        }
    }
    return out;
}
