#include "runner.h"

#include "output/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROW = 1031, ROWS = 40, MOST_PRECISION = 17, ISAS = 3 };

static double nudged(double value, Random *random) {
    for (size_t steps = random_below(random, 4); steps--;)
        value = nextafter(value, random_below(random, 2) ? DBL_MAX : 0);
    return value;
}

static double decimal(Random *random, const char *digits) {
    char text[64];
    int reach = random_below(random, 4) ? 12 : 307;
    snprintf(text, sizeof text, "%se%d", digits,
             (int)random_below(random, 2 * (size_t)reach) - reach);
    return strtod(text, NULL);
}

/* A value of one of the kinds that printers get wrong. */
static double awkward_value(Random *random, int precision) {
    static const double edges[] = {0,    -0.0, 1,   1e-300, DBL_MIN, DBL_TRUE_MIN, DBL_MAX,
                                   1e-4, 1e-5, 0.5, 1e9,    1e100,   1e-100};
    char digits[32];
    uint64_t bits = random_bits(random);
    double value;
    switch (random_below(random, 10)) {
    case 0:
        memcpy(&value, &bits, sizeof value);
        return isfinite(value) ? value : 0;
    case 1:
        return nudged(edges[random_below(random, COUNT_OF(edges))], random);
    case 2: /* a tie, or nearly */
        snprintf(digits, sizeof digits, "%.*f5", precision - 1, 1 + 8 * random_fraction(random));
        return nudged(decimal(random, precision > 1 ? digits : "2.5"), random);
    case 3: /* rounds up to another decade, or just fails to */
        snprintf(digits, sizeof digits, "0.%.*s%d", precision, "99999999999999999",
                 (int)(bits % 10));
        return nudged(decimal(random, digits), random);
    case 4: /* trailing zeros */
        snprintf(digits, sizeof digits, "%.*f", (int)(bits % 9), random_fraction(random));
        return decimal(random, digits);
    case 5: /* exact ties */
        return ldexp((double)(bits % 100000), -(int)random_below(random, 24));
    case 6: /* ties of up to 18 digits, and whole numbers */
        return ldexp((double)(bits >> (11 + random_below(random, 53))),
                     8 - (int)random_below(random, 40));
    case 7: /* the ends of binades */
        return nudged(ldexp(1, (int)(bits % 2046) - 1022), random);
    case 8:
        return nudged(decimal(random, "1"), random);
    default:
        return random_fraction(random);
    }
}

static char *expect_value(char *out, int precision, double value) {
    return out + snprintf(out, NUMBER_BYTES, "%.*g", precision, fabs(value) < 1e-300 ? 0 : value);
}

static void assert_same(const char *got, const char *got_end, const char *want,
                        const char *want_end) {
    size_t at = 0;
    while (got + at < got_end && want + at < want_end && got[at] == want[at])
        at++;
    size_t from = at > 30 ? at - 30 : 0;
    ck_assert_msg(got + at == got_end && want + at == want_end, "printed %.60s, not %.60s",
                  got + from, want + from);
}

START_TEST(rows_match_printf) {
    int precision = _i / ISAS + 1;
    Isa isa = (Isa)(ISA_BASELINE + _i % ISAS);
    if (isa_resolve(isa) != isa) {
        if (precision == 1)
            printf("skipped: instruction set %d is not available\n", isa);
        return;
    }
    static char got[ROW * NUMBER_BYTES + NUMBER_SLACK], want[sizeof got];
    Random random = {(uint64_t)_i};
    NumberPrinter *printer = number_printer_new(precision, ROW, isa);
    ck_assert_ptr_nonnull(printer);
    for (size_t row = 0; row < ROWS; row++) {
        double values[ROW];
        uint32_t indices[ROW];
        size_t count = row < 12 ? row : ROW - row;
        for (size_t i = 0; i < count; i++) {
            values[i] = awkward_value(&random, precision) * (random_below(&random, 8) ? 1 : -1);
            indices[i] =
                (uint32_t)random_bits(&random) >> (row % 2 ? random_below(&random, 32) : 0);
        }
        char *end = want;
        for (size_t i = 0; i < count; i++)
            end = expect_value(i ? stpcpy(end, ",") : end, precision, values[i]);
        assert_same(got, print_separated(printer, got, values, count, ','), want, end);
        end = want;
        for (size_t i = 0; i < count; i++)
            end = expect_value(end + snprintf(end, NUMBER_BYTES, " %zu:", i + 1), precision,
                               values[i]);
        assert_same(got, print_numbered(printer, got, values, count), want, end);
        end = want;
        for (size_t i = 0; i < count; i++)
            end = expect_value(end + snprintf(end, NUMBER_BYTES, " %u:", indices[i]), precision,
                               values[i]);
        assert_same(got, print_indexed(printer, got, indices, values, count), want, end);
    }
    free(printer);
}
END_TEST

/* Where the exponent changes: at each power of ten, and at the least value that rounds up to it. */
START_TEST(every_decade_starts_where_printf_says) {
    enum { REACH = 3, COUNT = 2 * REACH + 1 };
    int precision = _i / ISAS + 1;
    NumberPrinter *printer = number_printer_new(precision, 0, (Isa)(ISA_BASELINE + _i % ISAS));
    ck_assert_ptr_nonnull(printer);
    for (int exponent = DBL_MIN_10_EXP; exponent <= DBL_MAX_10_EXP; exponent++)
        for (int nines = precision; nines <= precision + 20; nines += 20) {
            char text[64], got[COUNT * NUMBER_BYTES + NUMBER_SLACK], want[sizeof got], *end = want;
            snprintf(text, sizeof text, "0.%.*s5e%d", nines,
                     "9999999999999999999999999999999999999", exponent);
            double values[COUNT], value = strtod(text, NULL);
            for (size_t i = 0; i < REACH; i++)
                value = nextafter(value, 0);
            for (size_t i = 0; i < COUNT; i++) {
                values[i] = value;
                end = expect_value(i ? stpcpy(end, ",") : end, precision, value);
                value = nextafter(value, DBL_MAX);
            }
            assert_same(got, print_separated(printer, got, values, COUNT, ','), want, end);
        }
    free(printer);
}
END_TEST

Suite *test_suite(void) {
    Suite *suite = suite_create("number");
    TCase *tests = tcase_create("number");
    tcase_add_loop_test(tests, rows_match_printf, 0, MOST_PRECISION * ISAS);
    tcase_add_loop_test(tests, every_decade_starts_where_printf_says, 0, MOST_PRECISION * ISAS);
    suite_add_tcase(suite, tests);
    return suite;
}
