/* The recurrence of kernel/reference_gapped.c, with a column document in each lane. A strip is a
 * few columns wide, so that its sums down the columns stay in registers, or in the nearest cache,
 * while the rows stream past. With s the match weight, a cell does this for each level k:
 *
 *   E_k+1 = s along_k      along_k = lambda along_k + down_k      down_k = lambda down_k + E_k
 *
 * The plain form does just that, for 3 multiplications a level. The scaled form stores everything
 * at row i and column t times lambda^-(i+t), so the decays vanish and a level is one multiply-add
 * and one addition. The pair form, for order 2, scales by lambda^-t alone, for 2 multiplications a
 * cell, and starts t anew in each strip. Scaling enlarges the numbers, so the caller keeps these
 * forms for lambdas that are not tiny.
 *
 * When orders are summed, a shorter length m is a path that enters at level order - m + 1 with that
 * length's weight, for one more addition a level. Length 1 needs only the total of each line. */
#include "engine/simd/variant.h"

#include <string.h>

enum { PLAIN_WIDTH = REGISTERS / 4, PAIR_WIDTH = REGISTERS == 32 ? 12 : 6 };
enum { SCALED_WIDTH = 10, SPARE_REGISTERS = 4, MOST_ROWS = 2 };

/* A strip that fits 16 registers is so narrow that its edges cost more than spilling does. */
TEMPLATE size_t scaled_width(size_t order) {
    if (REGISTERS == 16)
        return SCALED_WIDTH;
    return smaller((REGISTERS - SPARE_REGISTERS) / (order - 1) - 1, SCALED_WIDTH);
}

/* Rows that go together share each spill, if their own sums fit the registers. */
TEMPLATE size_t rows_together(size_t order) {
    bool fit = MOST_ROWS * (order + 1) + SPARE_REGISTERS <= REGISTERS;
    return REGISTERS == 16 && fit ? MOST_ROWS : 1;
}

TEMPLATE size_t widest_strip(StripForm form, size_t order) {
    return form == STRIP_PAIR     ? PAIR_WIDTH
           : form == STRIP_SCALED ? scaled_width(order)
                                  : PLAIN_WIDTH;
}

size_t VARIANT(strip_width)(StripForm form, size_t order) {
    return widest_strip(form, order);
}

TEMPLATE const double *line_of(const Strip *strip, size_t token) {
    const double *line = strip->lines + strip->slots[strip->types[token]];
    __asm__("" : "+r"(line)); /* or the compiler would put off the sum until it is needed */
    return line;
}

TEMPLATE void fetch_line(const Strip *strip, size_t token, size_t width) {
    const double *line = line_of(strip, token);
    UNROLL
    for (size_t at = 0; at < width * LANES; at += CACHE_LINE / sizeof(double))
        __builtin_prefetch(line + at);
}

TEMPLATE void add_to_row(const Strip *strip, size_t row, Vector sum, Mask continues) {
    double *sums = strip->sums + row * LANES;
    store(sums, keep(load(sums), continues) + sum);
}

TEMPLATE Vector plain_row(const Strip *strip, const double *line, double *edge, Mask continues,
                          size_t width) {
    Vector ending[PLAIN_WIDTH], lambda = splat(strip->lambda), sum = {0};
    double *column = strip->columns;
    UNROLL
    for (size_t t = 0; t < width; t++)
        ending[t] = load(line + t * LANES) * strip->levels[strip->order];
    for (size_t left = strip->order - 1; left > 0; left--, edge += LANES) {
        Vector along = keep(load(edge), continues), entering = splat(strip->levels[left]);
        UNROLL
        for (size_t t = 0; t < width; t++, column += LANES) {
            Vector down = load(column), longer = load(line + t * LANES) * (along + entering);
            along = lambda * along + down;
            store(column, lambda * down + ending[t]);
            ending[t] = longer;
        }
        store(edge, along);
    }
    UNROLL
    for (size_t t = 0; t < width; t++)
        sum += ending[t];
    return sum;
}

TEMPLATE void run_plain(const Strip *shared, size_t width) {
    const Strip strip = *shared;
    Mask continues = (Mask)load(strip.continues);
    size_t edge_size = (strip.order - 1) * LANES;
    for (size_t row = 0, i = 0; row < strip.row_count; row++) {
        Vector sum = {0};
        memset(strip.columns, 0, edge_size * width * sizeof(double));
        while (i < strip.row_ends[row]) {
            Vector subtotal = {0};
            for (size_t end = smaller(strip.row_ends[row], i + STRIP_SUBTOTAL); i < end; i++)
                subtotal += plain_row(&strip, line_of(&strip, i), strip.edges + i * edge_size,
                                      continues, width);
            sum += subtotal;
        }
        add_to_row(&strip, row, sum, continues);
    }
}

typedef enum { PAIR_FIRST, PAIR_MIDDLE, PAIR_LAST, PAIR_SCATTERED } PairKind;

/* Lines hold s * lambda^-t, and so `along` is scaled by lambda^(1-t). One product brings an edge to
 * this strip's scale, or clears it: at order 2 no edge can be infinite. A sentence has so few
 * strips that it pays to leave out the first one's left edge and the last one's right. */
TEMPLATE void run_pair(const Strip *shared, PairKind kind, size_t width) {
    const Strip strip = *shared;
    const bool first = kind == PAIR_FIRST;
    Mask continues = (Mask)load(strip.continues);
    Vector lambda = splat(strip.lambda), carry = keep(splat(strip.down[strip.offset]), continues);
    Vector first_unscale = carry * strip.up[1];
    for (size_t row = 0, i = 0; row < strip.row_count; row++) {
        Vector down[PAIR_WIDTH], sums[PAIR_WIDTH];
        /* Nothing lies above the first token. */
        const double *line = line_of(&strip, i++), *next = line_of(&strip, i);
        UNROLL
        for (size_t t = 0; t < width; t++) {
            down[t] = load(line + t * LANES);
            sums[t] = (Vector){0};
        }
        for (size_t end = strip.row_ends[row]; i < end; i++) {
            line = next;
            next = line_of(&strip, i + 1);
            if (kind == PAIR_SCATTERED)
                fetch_line(&strip, i + STRIP_LOOKAHEAD, width);
            Vector along = first ? splat(0) : in_register(load(strip.edges + i * LANES));
            UNROLL
            for (size_t t = 0; t < width; t++) {
                Vector match = in_register(load(line + t * LANES));
                if (t || !first)
                    sums[t] += match * along;
                along = t ? along + down[t] : first ? down[t] : carry * along + down[t];
                down[t] = lambda * down[t] + match;
            }
            if (kind != PAIR_LAST)
                store(strip.edges + i * LANES, along);
        }
        Vector halves[2] = {sums[0] * first_unscale, {0}};
        UNROLL
        for (size_t t = 1; t < width; t++)
            halves[t % 2] += sums[t] * strip.down[2 * t - 1];
        add_to_row(&strip, row, halves[0] + halves[1], continues);
    }
}

/* Lines hold s * lambda^-2, which is the change of scale from a cell to the one below and right.
 * A cell of the second row has the scale of the first row's next, so those two are added before
 * they are brought to the scale of the first cell. */
TEMPLATE Vector scaled_rows(const Strip *strip, size_t i, size_t phase, size_t rows,
                            const double **next, Vector down[][MAX_STRIP_WIDTH], Mask continues,
                            size_t levels, bool summed, size_t width) {
    Vector along[MOST_ROWS][MAX_SCALED_ORDER], waiting = {0}, sum = {0};
    const double *lines[MOST_ROWS], *up = strip->up + strip->offset + phase;
    double *edge = strip->edges + i * levels * LANES;
    UNROLL
    for (size_t r = 0; r < rows; r++) {
        lines[r] = next[r];
        next[r] = line_of(strip, i + rows + r);
        UNROLL
        for (size_t k = 0; k < levels; k++)
            along[r][k] = keep(load(edge + (r * levels + k) * LANES), continues);
    }
    UNROLL
    for (size_t t = 0; t < width; t++) {
        UNROLL
        for (size_t r = 0; r < rows; r++) {
            Vector match = in_register(load(lines[r] + t * LANES)), last = along[r][levels - 1];
            if (r)
                waiting = match * last;
            else if (!t)
                sum = match * last;
            else if (rows > 1)
                sum += (waiting + match * last) * strip->down[t];
            else
                sum += match * strip->down[t] * last;
            UNROLL
            for (size_t above = 0; above < levels; above++) {
                size_t k = levels - 1 - above;
                Vector before = k ? along[r][k - 1] : splat(up[r + t]);
                if (summed && k)
                    before += strip->entering[above * POWERS + strip->offset + phase + r + t];
                along[r][k] += down[k][t];
                down[k][t] += match * before;
            }
        }
    }
    UNROLL
    for (size_t r = 0; r < rows; r++) {
        UNROLL
        for (size_t k = 0; k < levels; k++)
            store(edge + (r * levels + k) * LANES, along[r][k]);
    }
    return rows > 1 ? sum + waiting * strip->down[width] : sum;
}

TEMPLATE void run_scaled(const Strip *shared, size_t order, bool summed, size_t width) {
    const Strip strip = *shared;
    const size_t levels = order - 1, rows = rows_together(order);
    const double *unscales = strip.down + strip.offset + 2;
    Mask continues = (Mask)load(strip.continues);
    for (size_t row = 0, i = 0; row < strip.row_count; row++) {
        Vector down[MAX_SCALED_ORDER][MAX_STRIP_WIDTH], sum = {0};
        UNROLL
        for (size_t k = 0; k < levels; k++) {
            UNROLL
            for (size_t t = 0; t < width; t++)
                down[k][t] = (Vector){0};
        }
        for (size_t end = strip.row_ends[row];;) {
            size_t phase = 0, count = smaller(end - i, strip.period);
            const double *next[MOST_ROWS] = {line_of(&strip, i), line_of(&strip, i + rows - 1)};
            for (; rows > 1 && phase + rows <= count; phase += rows, i += rows)
                sum += unscales[phase] * scaled_rows(&strip, i, phase, rows, next, down, continues,
                                                     levels, summed, width);
            for (; phase < count; phase++, i++)
                sum += unscales[phase] * scaled_rows(&strip, i, phase, 1, next, down, continues,
                                                     levels, summed, width);
            if (i == end)
                break;
            UNROLL
            for (size_t k = 0; k < levels; k++) {
                UNROLL
                for (size_t t = 0; t < width; t++)
                    down[k][t] *= strip.down[strip.period];
            }
        }
        add_to_row(&strip, row, sum, continues);
    }
}

TEMPLATE void run_form(const Strip *strip, StripForm form, size_t order, bool summed,
                       size_t width) {
    size_t widest = widest_strip(form, order);
    if (width > widest || (widest >= EVEN_WIDTHS_FROM && width % 2))
        return;
    if (form == STRIP_PLAIN && width <= PLAIN_WIDTH)
        run_plain(strip, width);
    if (form == STRIP_PAIR && width <= PAIR_WIDTH) {
        if (strip->scattered)
            run_pair(strip, PAIR_SCATTERED, width);
        else if (strip->last)
            run_pair(strip, PAIR_LAST, width);
        else if (!strip->offset)
            run_pair(strip, PAIR_FIRST, width);
        else
            run_pair(strip, PAIR_MIDDLE, width);
    }
    if (form == STRIP_SCALED)
        run_scaled(strip, order, summed, width);
}

#define WIDTH_CASE(width)                                                                          \
    case width:                                                                                    \
        run_form(strip, form, order, summed, width);                                               \
        break

TEMPLATE void run_any_width(const Strip *strip, StripForm form, size_t order, bool summed) {
    switch (strip->width) {
        WIDTH_CASE(1);
        WIDTH_CASE(2);
        WIDTH_CASE(3);
        WIDTH_CASE(4);
        WIDTH_CASE(5);
        WIDTH_CASE(6);
        WIDTH_CASE(7);
        WIDTH_CASE(8);
        WIDTH_CASE(9);
        WIDTH_CASE(10);
        WIDTH_CASE(11);
        WIDTH_CASE(12);
    }
}

/* A function for each, since a compiler allocates registers poorly in one huge function. */
#define DEFINE_RUNS(order)                                                                         \
    static void scaled_##order(const Strip *strip) {                                               \
        run_any_width(strip, STRIP_SCALED, order, false);                                          \
    }                                                                                              \
    static void summed_##order(const Strip *strip) {                                               \
        run_any_width(strip, STRIP_SCALED, order, true);                                           \
    }

DEFINE_RUNS(3)
DEFINE_RUNS(4)
DEFINE_RUNS(5)
DEFINE_RUNS(6)
DEFINE_RUNS(7)
DEFINE_RUNS(8)

static void pair(const Strip *strip) {
    run_any_width(strip, STRIP_PAIR, 2, false);
}

static void add_singles(const Strip *shared) {
    const Strip strip = *shared;
    size_t spare = strip.line_size - LANES;
    for (double *line = strip.lines; line < strip.lines + strip.line_count * strip.line_size;
         line += strip.line_size) {
        Vector total = {0};
        for (size_t t = 0; t < strip.width; t++)
            total += load(line + t * LANES) * strip.down[strip_line_power(&strip, t)];
        store(line + spare, total);
    }
    for (size_t row = 0, i = 0; row < strip.row_count; row++) {
        Vector sum = {0};
        for (size_t end = strip.row_ends[row]; i < end; i++)
            sum += load(line_of(&strip, i) + spare);
        add_to_row(&strip, row, sum * strip.singles, ~(Mask){0});
    }
}

void VARIANT(run_strip)(const Strip *strip) {
    static void (*const by_order[MAX_SCALED_ORDER - 1][2])(const Strip *) = {
        {pair, pair},         {scaled_3, summed_3}, {scaled_4, summed_4}, {scaled_5, summed_5},
        {scaled_6, summed_6}, {scaled_7, summed_7}, {scaled_8, summed_8},
    };
    if (strip->form == STRIP_PLAIN)
        run_any_width(strip, STRIP_PLAIN, 2, true);
    else
        by_order[strip->order - 2][strip->entering != NULL](strip);
    if (strip->singles != 0)
        add_singles(strip);
}
