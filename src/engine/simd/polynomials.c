/* Brank's polynomial for windows that do not overlap. Each word of the column window multiplies the
 * polynomial of every row window that has it by the sum over c of C(a, c) C(b, c) (wz)^c, where a
 * and b are its counts and w its weight. That costs O(M min(a, b, M)) a match. The constant term,
 * 1, is not stored. */
#include "engine/simd/variant.h"

TEMPLATE double weight_of(const Polynomials *run, BagItem word) {
    return run->symbol_weights ? run->symbol_weights[word.symbol] : 1;
}

TEMPLATE void multiply_tabled(const Polynomials *run, Run matches, const double *column_ways,
                              double weight, size_t degree, size_t terms) {
    double ways[MAX_TABLED_ORDER], power = 1;
    UNROLL
    for (size_t c = 0; c < terms; c++)
        ways[c] = column_ways[c] * (power *= weight);
    for (size_t i = matches.first; i < matches.end; i++) {
        WindowMatch match = run->matches[i];
        double *product = run->products + match.window * degree;
        const double *row_ways = run->binomials + match.count * degree;
        double old[MAX_TABLED_ORDER], word[MAX_TABLED_ORDER];
        UNROLL
        for (size_t c = 0; c < terms; c++)
            word[c] = ways[c] * row_ways[c];
        UNROLL
        for (size_t m = 0; m < degree; m++)
            old[m] = product[m];
        UNROLL
        for (size_t m = 0; m < degree; m++) {
            double sum = m < terms ? old[m] + word[m] : old[m];
            UNROLL
            for (size_t c = 0; c < smaller(m, terms); c++)
                sum += word[c] * old[m - 1 - c];
            product[m] = sum;
        }
    }
}

TEMPLATE void run_tabled(const Polynomials *shared, const BagItem *bag, size_t size,
                         size_t degree) {
    const Polynomials run = *shared;
    for (size_t i = 0; i < size; i++) {
        Run matches = run.runs[bag[i].symbol];
        const double *ways = run.binomials + bag[i].all * degree;
        double weight = weight_of(&run, bag[i]);
        if (bag[i].all == 1)
            multiply_tabled(&run, matches, ways, weight, degree, 1);
        else if (bag[i].all == 2)
            multiply_tabled(&run, matches, ways, weight, degree, smaller(2, degree));
        else
            multiply_tabled(&run, matches, ways, weight, degree, degree);
    }
}

static void multiply_long(const Polynomials *run, WindowMatch match, uint32_t count,
                          double weight) {
    size_t terms = smaller(smaller(match.count, count), run->degree);
    double *word = run->word, *product = run->products + match.window * run->degree;
    size_t old_reach = run->reach[match.window], reach = smaller(old_reach + terms, run->degree);
    word[0] = 1;
    for (size_t c = 1; c <= terms; c++)
        word[c] = word[c - 1] * weight * ((double)(count - c + 1) * (double)(match.count - c + 1)) /
                  (double)(c * c);
    for (size_t m = reach; m > 0; m--) {
        double sum = product[m - 1] + (m <= terms ? word[m] : 0);
        for (size_t c = m > old_reach ? m - old_reach : 1; c <= smaller(m - 1, terms); c++)
            sum += word[c] * product[m - 1 - c];
        product[m - 1] = sum;
    }
    run->reach[match.window] = (uint32_t)reach;
}

static void multiply_at_one(const Polynomials *run, WindowMatch match, uint32_t count,
                            double weight) {
    double term = weight * count * match.count, sum = term;
    for (size_t c = 2; c <= smaller(match.count, count) && sum < INFINITY; c++) {
        term = term * weight * ((double)(count - c + 1) * (double)(match.count - c + 1)) /
               (double)(c * c);
        sum += term;
    }
    run->products[match.window] = run->products[match.window] * (sum + 1) + sum;
}

static void run_untabled(const Polynomials *run, const BagItem *bag, size_t size) {
    for (size_t i = 0; i < size; i++) {
        Run matches = run->runs[bag[i].symbol];
        for (size_t m = matches.first; m < matches.end; m++)
            if (run->degree)
                multiply_long(run, run->matches[m], bag[i].all, weight_of(run, bag[i]));
            else
                multiply_at_one(run, run->matches[m], bag[i].all, weight_of(run, bag[i]));
    }
    for (size_t window = 0; run->degree && window < run->window_count; window++)
        run->reach[window] = 0;
}

#define DEGREE_CASE(degree)                                                                        \
    case degree:                                                                                   \
        run_tabled(polynomials, bag, size, degree);                                                \
        break

void VARIANT(run_polynomials)(const Polynomials *polynomials, const BagItem *bag, size_t size) {
    switch (polynomials->degree) {
        DEGREE_CASE(1);
        DEGREE_CASE(2);
        DEGREE_CASE(3);
        DEGREE_CASE(4);
        DEGREE_CASE(5);
        DEGREE_CASE(6);
        DEGREE_CASE(7);
        DEGREE_CASE(8);
    default:
        run_untabled(polynomials, bag, size);
    }
    double *restrict sums = polynomials->sums, *restrict products = polynomials->products;
    for (size_t i = 0, end = polynomials->window_count * larger(polynomials->degree, 1); i < end;
         i++) {
        sums[i] += products[i];
        products[i] = 0;
    }
}
