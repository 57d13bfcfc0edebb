/* Each round takes the step that step_model.h proposes, and costs one product. Sequences that rest
 * at a bound are left out of the products, as LIBSVM leaves them out, and a last product with all
 * of them decides whether the solution stands. */
#include "learn/lmer/dual.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

#define TOLERANCE 1e-3
/* At a great cost, rounding alone can keep a fresh product from confirming that. */
#define ROUNDED_TOLERANCE 1e-2

enum { MOST_PRODUCTS = 100000, SHRINKING_PASSES = 4 };

/* The products that solving takes at C = 1, and how they grow with a cost above the least. */
#define BASE_PRODUCTS 10
#define PRODUCTS_PER_ROOT 0.45
#define COST_EXPONENT 0.25
#define LEAST_TELLING_COST 0.1

double dual_products(size_t sequences, double cost) {
    return (BASE_PRODUCTS + PRODUCTS_PER_ROOT * sqrt((double)sequences)) *
           pow(fmax(cost, LEAST_TELLING_COST), COST_EXPONENT);
}

double dual_bytes(size_t sequences) {
    return (double)sequences * (double)(sizeof(Variable) + STEP_COLUMNS * sizeof(float) +
                                        (5 + INDEX_PARTS) * sizeof(double) + sizeof(bool));
}

bool dual_make(Dual *dual, const LmerMatrix *matrix, LmerCrew crew) {
    size_t count = matrix->index.sequences;
    *dual = (Dual){
        .bounds = allocate(count, sizeof(double)),
        .coefficients = allocate_zeroed(count, sizeof(double)),
        .scores = allocate_zeroed(count, sizeof(double)),
        .model = {.rows = allocate_zeroed(count, sizeof *dual->model.rows), .stiffness = 1},
        .variables = allocate(count, sizeof(Variable)),
        .step = allocate(count, sizeof(double)),
        .chosen = allocate(count, sizeof(bool)),
    };
    return dual->bounds && dual->coefficients && dual->scores && dual->model.rows &&
           dual->variables && dual->step && dual->chosen &&
           multiplier_make(&dual->multiplier, matrix, crew);
}

static size_t sequence_count(const Dual *dual) {
    return dual->multiplier.matrix->index.sequences;
}

/* The least gradient that may still rise, and the greatest that may still fall. */
typedef struct {
    double rising, falling;
} Extremes;

static Extremes find_extremes(const Dual *dual) {
    Extremes extremes = {INFINITY, -INFINITY};
    for (const Variable *v = dual->variables; v < dual->variables + dual->active; v++) {
        if (v->value < v->high && v->gradient < extremes.rising)
            extremes.rising = v->gradient;
        if (v->value > v->low && v->gradient > extremes.falling)
            extremes.falling = v->gradient;
    }
    return extremes;
}

static double violation(Extremes extremes) {
    return extremes.falling - extremes.rising;
}

static bool rests(const Variable *v, Extremes extremes) {
    return !v->free && (v->value == v->high ? v->gradient < extremes.rising
                                            : v->value == v->low && v->gradient > extremes.falling);
}

/* Narrowing the index costs about half a product, so it waits until many can go. */
static bool shrink(Dual *dual, Extremes extremes) {
    size_t resting = 0;
    for (size_t i = 0; i < dual->active; i++)
        resting += rests(&dual->variables[i], extremes);
    if (resting < dual->active / 4 + 1)
        return true;
    size_t kept = 0;
    memset(dual->chosen, 0, sequence_count(dual) * sizeof *dual->chosen);
    for (size_t i = 0; i < dual->active; i++) {
        Variable v = dual->variables[i];
        if (rests(&v, extremes))
            continue;
        dual->chosen[v.sequence] = true;
        dual->variables[kept++] = v;
    }
    dual->active = kept;
    step_model_narrow(&dual->model);
    return multiplier_narrow(&dual->multiplier, dual->chosen);
}

static bool take_step(Dual *dual, Error *error) {
    Variable *variables = dual->variables, *end = variables + dual->active;
    double *product = dual->scores, slope = 0, curvature = 0;
    step_model_choose(&dual->model, variables, dual->active);
    memset(dual->step, 0, sequence_count(dual) * sizeof *dual->step);
    for (const Variable *v = variables; v < end; v++)
        dual->step[v->sequence] = v->next - v->value;
    if (!multiplier_apply(&dual->multiplier, dual->step, product, error))
        return false;
    for (const Variable *v = variables; v < end; v++) {
        slope += dual->step[v->sequence] * (v->gradient + dual->model.offset);
        curvature += dual->step[v->sequence] * product[v->sequence];
    }
    /* Only a whole step lands on bounds, so it is cut short only if it would do harm. */
    double share = slope + curvature / 2 < 0 ? 1 : slope < 0 ? -slope / curvature : 0;
    for (Variable *v = variables; v < end; v++) {
        v->gradient += share * product[v->sequence];
        dual->coefficients[v->sequence] =
            share == 1 ? v->next : v->value + share * dual->step[v->sequence];
    }
    double stiffness = dual->model.stiffness;
    step_model_learn(&dual->model, variables, dual->active, product);
    if (share < 1) {
        dual->model.stiffness = fmax(dual->model.stiffness, 2 * stiffness);
        dual->model.last_length = 0;
    }
    for (Variable *v = variables; v < end; v++)
        v->value = dual->coefficients[v->sequence];
    dual->products++;
    return true;
}

/* Makes all variables active, with gradients from one product, which leaves K b in the scores. */
static bool review(Dual *dual, Error *error) {
    multiplier_widen(&dual->multiplier);
    if (!multiplier_apply(&dual->multiplier, dual->coefficients, dual->scores, error))
        return false;
    dual->count = 0;
    for (size_t i = 0; i < sequence_count(dual); i++) {
        double bound = dual->bounds[i];
        if (bound != 0)
            dual->variables[dual->count++] =
                (Variable){dual->coefficients[i], dual->scores[i] - copysign(1, bound),
                           fmin(bound, 0), fmax(bound, 0), .sequence = (uint32_t)i};
    }
    dual->active = dual->count;
    step_model_start(&dual->model, dual->variables, dual->count);
    dual->products++;
    return true;
}

static void set_offset(Dual *dual) {
    Extremes extremes = find_extremes(dual);
    double sum = 0, free_count = 0;
    for (const Variable *v = dual->variables; v < dual->variables + dual->count; v++)
        if (v->value > v->low && v->value < v->high)
            sum += v->gradient, free_count++;
    dual->offset = free_count > 0 ? -sum / free_count : -(extremes.rising + extremes.falling) / 2;
    for (size_t i = 0; i < sequence_count(dual); i++)
        dual->scores[i] += dual->offset;
}

/* Scaling all alike keeps the sum at 0. */
static void fit_within_bounds(Dual *dual) {
    double scale = 1;
    for (size_t i = 0; i < sequence_count(dual); i++)
        if (dual->coefficients[i] != 0)
            scale = fmin(scale, fmax(dual->bounds[i] / dual->coefficients[i], 0));
    for (size_t i = 0; i < sequence_count(dual); i++)
        dual->coefficients[i] = copysign(
            fmin(fabs(dual->coefficients[i]) * scale, fabs(dual->bounds[i])), dual->bounds[i]);
}

static bool give_up(const Dual *dual, Error *error) {
    return FAIL(error, "the solver did not converge in %zu steps; lower the cost", dual->products);
}

bool dual_solve(Dual *dual, Progress *progress, double seconds, Error *error) {
    double pace = 1.5 / dual_products(sequence_count(dual), 1);
    dual->products = 0;
    fit_within_bounds(dual);
    if (!review(dual, error))
        return false;
    for (size_t pass = 0; pass <= SHRINKING_PASSES && !(violation(find_extremes(dual)) < TOLERANCE);
         pass++) {
        for (Extremes extremes; !(violation(extremes = find_extremes(dual)) < TOLERANCE);) {
            if (dual->products >= MOST_PRODUCTS || !isfinite(dual->model.stiffness))
                return give_up(dual, error);
            if (pass < SHRINKING_PASSES && dual->model.last_length > 0 && !shrink(dual, extremes))
                return FAIL_MEMORY(error);
            if (!take_step(dual, error))
                return false;
            progress_add(progress, seconds * pace);
            seconds *= 1 - pace;
        }
        if (!review(dual, error))
            return false;
    }
    progress_add(progress, seconds);
    set_offset(dual);
    return (isfinite(dual->offset) && violation(find_extremes(dual)) < ROUNDED_TOLERANCE) ||
           give_up(dual, error);
}

void dual_free(Dual *dual) {
    multiplier_free(&dual->multiplier);
    free(dual->bounds);
    free(dual->coefficients);
    free(dual->scores);
    free(dual->model.rows);
    free(dual->variables);
    free(dual->step);
    free(dual->chosen);
}
