/* Dual coordinate descent (Hsieh, Chang, Lin, Keerthi and Sundararajan, "A Dual Coordinate Descent
 * Method for Large-scale Linear SVM", 2008) for LIBLINEAR's problems -s 1 -B 1 and -s 12 -p 0 -B 1.
 * With f = sum of c_j (K(x, y_j) + 1) and the ridge D = 1 / 2C, a visit to document i sets
 *
 *     c_i -= (f(y_i) + D c_i - target_i) / (K(y_i, y_i) + 1 + D)
 *
 * and for classes keeps c_i to its target's sign. A machine is a class, a fold and a cost. Sixteen
 * share the lanes of a line, so that a pass costs one cache line for each value of the rows.
 *
 * The 1 in that divisor would halve every step. So the bias follows the sum of the coefficients
 * only by a share within a pass, and is drawn towards it between passes: a proximal step, with the
 * same solution, which saves a third of the passes. */
#include "learn/descent/passes.h"

#include "base/memory.h"
#include "base/random.h"

enum { LEAST_PASS_LIMIT = 1000, MOST_PASS_LIMIT = 100000, VISIT_VALUES = 30, FETCHED_VALUES = 512 };

#define BIAS_SHARE 0.05

/* A pass's violation is the root mean square of the gradients, over a machine's support. Solving
 * goes on to the fine tolerance for as long as that is cheap, counted in values that are read. */
typedef struct {
    double tolerance, spare_values;
} Effort;

static const Effort efforts[] = {[false] = {0.03, 1e7}, [true] = {0.1, 2e6}}; /* for a fold? */

#define FINE_TOLERANCE 1e-5
#define PATIENT_VALUES 1e9

/* Of a typical normalised kernel, whose diagonal is 1. It sets how many passes are expected. */
#define LEAST_CURVATURE 0.25

typedef float Quad __attribute__((vector_size(4 * sizeof(float))));
typedef int32_t QuadMask __attribute__((vector_size(4 * sizeof(float))));

/* Four machines. A lane that has none is not live, and learns nothing. */
typedef struct {
    QuadMask positives, folds, live;
    Quad ridges[2], shares, biases, sums;
    Quad squares, supports; /* of this pass */
    Quad violations;        /* of the last */
} QuadState;

typedef struct {
    const LearningProblem *problem;
    const Examples *examples;
    const ClassLanes *lanes;
    Machine *machines;
    size_t count, width, quad_count;
    GroupScratch scratch;
    QuadState quads[GROUP_LANES / 4];
} Group;

double pass_values(const LearningProblem *problem, double values) {
    return values + VISIT_VALUES * (double)problem->targets->training;
}

double expected_passes(double cost, bool for_fold, double values) {
    double ridge = 0.5 / cost, slowness = (1 + ridge) / (LEAST_CURVATURE + ridge);
    return fmax(slowness * -log(efforts[for_fold].tolerance),
                fmin(slowness * -log(FINE_TOLERANCE), efforts[for_fold].spare_values / values));
}

static float *coefficients_of(const Group *group, size_t document) {
    return group->scratch.coefficients + document * group->quad_count * 4;
}

static SparseRow matrix_row(const Examples *examples, size_t document) {
    return (SparseRow){examples->numbers, examples->matrix + document * examples->line_count,
                       examples->line_count, true};
}

/* The scores, but for the part that comes from features of this document alone. */
static void score(const Group *group, size_t document, float *scores) {
    const Examples *examples = group->examples;
    const ClassLanes *lanes = group->lanes;
    const float *table = group->scratch.table;
    for (size_t q = 0; q < group->quad_count; q++)
        memcpy(scores + 4 * q, &group->quads[q].biases, sizeof(Quad));
    if (examples->matrix)
        lanes->multiply(scores, 1, matrix_row(examples, document), table, group->width);
    for (size_t v = 0; v < examples->view_count; v++) {
        lanes->multiply(scores, examples->scales[document * examples->view_count + v],
                        shared_row(examples->views[v], document), table, group->width);
        table += examples->views[v]->shared_lines * group->width;
    }
}

static void apply_steps(const Group *group, size_t document, const float *steps) {
    const Examples *examples = group->examples;
    float *table = group->scratch.table;
    if (examples->matrix)
        memcpy(table + document * group->width, coefficients_of(group, document),
               group->width * sizeof *table);
    for (size_t v = 0; v < examples->view_count; v++) {
        group->lanes->add(table, group->width, shared_row(examples->views[v], document),
                          examples->scales[document * examples->view_count + v], steps);
        table += examples->views[v]->shared_lines * group->width;
    }
}

static Quad either(QuadMask mask, Quad yes, Quad no) {
    return (Quad)(((QuadMask)yes & mask) | ((QuadMask)no & ~mask));
}

static void visit(Group *group, size_t document) {
    const Examples *examples = group->examples;
    const LearningProblem *problem = group->problem;
    const Quad zero = {0};
    float scores[GROUP_LANES], steps[GROUP_LANES], self = 0, own = 0;
    float value = (float)problem->targets->values[document];
    bool classes = problem->targets->classes.names.count;
    int32_t class = classes ? (int32_t)value : 0, unbounded = classes ? 0 : -1;
    uint32_t fold = problem->folds->count ? problem->folds->of_document[document] : NO_FOLD;
    int32_t always = fold == NO_FOLD ? -1 : 0;
    if (examples->matrix)
        self = matrix_row(examples, document).values[document];
    for (size_t v = 0; v < examples->view_count; v++) {
        float scale = examples->scales[document * examples->view_count + v];
        self += scale * scale;
        own += scale * scale * examples->views[v]->documents[document].own_square;
    }
    score(group, document, scores);
    for (size_t q = 0; q < group->quad_count; q++) {
        QuadState *quad = &group->quads[q];
        QuadMask positive = quad->positives == class;
        Quad old, found, target = classes ? either(positive, zero + 1, zero - 1) : zero + value;
        memcpy(&old, coefficients_of(group, document) + 4 * q, sizeof old);
        memcpy(&found, scores + 4 * q, sizeof found);
        Quad ridge = either(positive, quad->ridges[1], quad->ridges[0]);
        Quad curvature = self + quad->shares + ridge;
        Quad best = old - (found + (own + ridge) * old - target) / curvature;
        QuadMask kept = quad->live & ((quad->folds != (int32_t)fold) | always) &
                        ((best * target > 0) | unbounded);
        Quad next = either(kept, best, zero), step = next - old;
        memcpy(coefficients_of(group, document) + 4 * q, &next, sizeof next);
        memcpy(steps + 4 * q, &step, sizeof step);
        quad->sums += step;
        quad->biases += quad->shares * step;
        quad->squares += (step * curvature) * (step * curvature);
        quad->supports += either(kept, zero + 1, zero);
    }
    apply_steps(group, document, steps);
}

/* Documents come in a random order, which the processor cannot foresee. So each visit asks for the
 * first lines of the next row, the entries of the one after, and the place of the third. Unless it
 * is inlined, gcc drops a function that only prefetches. */
static inline __attribute__((always_inline)) void fetch_ahead(const Group *group,
                                                              const uint32_t *coming) {
    const Examples *examples = group->examples;
    const float *table = group->scratch.table;
    __builtin_prefetch(coefficients_of(group, coming[1]));
    __builtin_prefetch(group->problem->targets->values + coming[1]);
    for (size_t v = 0; v < examples->view_count; v++) {
        const ViewRows *rows = examples->views[v];
        SparseRow next = shared_row(rows, coming[0]), later = shared_row(rows, coming[1]);
        __builtin_prefetch(&rows->documents[coming[2]]);
        __builtin_prefetch(examples->scales + coming[1] * examples->view_count + v);
        for (size_t i = 0; i < smaller(later.count, FETCHED_VALUES);
             i += CACHE_LINE / sizeof(float)) {
            __builtin_prefetch(later.lines + i);
            __builtin_prefetch(later.values + i);
        }
        for (size_t i = 0; i < smaller(next.count, LINES_AHEAD); i++)
            __builtin_prefetch(table + next.lines[i] * group->width);
        table += rows->shared_lines * group->width;
    }
}

/* Gives the greatest violation. */
static double run_pass(Group *group, size_t count, uint64_t *seed) {
    uint32_t *order = group->scratch.order;
    double violation = 0;
    for (size_t i = count; i > 1; i--) {
        size_t other = (random_draw(seed) >> 32) * i >> 32;
        uint32_t document = order[other];
        order[other] = order[i - 1], order[i - 1] = document;
    }
    for (size_t i = 0; i < count; i++) {
        if (i + 3 < count)
            fetch_ahead(group, order + i + 1);
        visit(group, order[i]);
    }
    for (QuadState *quad = group->quads; quad < group->quads + group->quad_count; quad++) {
        Quad pull = quad->shares * (quad->sums - quad->biases);
        for (size_t l = 0; l < 4; l++) {
            float spread = sqrtf(quad->squares[l] / fmaxf(quad->supports[l], 1));
            quad->violations[l] = isfinite(spread) ? fmaxf(spread, fabsf(pull[l])) : INFINITY;
            violation = fmax(violation, quad->violations[l]);
        }
        quad->biases += pull;
        quad->squares = quad->supports = (Quad){0};
    }
    return violation;
}

static void converge(Group *group, size_t documents) {
    const LearningProblem *problem = group->problem;
    bool for_fold = group->machines->trial->held_out != NO_FOLD;
    Effort effort = efforts[for_fold];
    double values = pass_values(problem, group->examples->values), cost = 0, seconds = 0;
    for (size_t l = 0; l < group->count; l++) {
        cost = fmax(cost, group->machines[l].trial->tuning.cost);
        seconds += group->machines[l].seconds;
    }
    double pass_seconds = seconds / expected_passes(cost, for_fold, values);
    size_t limit = (size_t)fmax(LEAST_PASS_LIMIT, fmin(PATIENT_VALUES / values, MOST_PASS_LIMIT));
    uint64_t seed = 0;
    for (size_t pass = 1; pass <= limit; pass++) {
        bool spent = (double)pass * values >= effort.spare_values;
        if (run_pass(group, documents, &seed) <= (spent ? effort.tolerance : FINE_TOLERANCE))
            break;
        double shown = fmin(pass_seconds, seconds / 2);
        progress_add(problem->progress, shown);
        seconds -= shown;
    }
    progress_add(problem->progress, seconds);
    for (size_t l = 0; l < group->count; l++)
        group->machines[l].stuck = group->quads[l / 4].violations[l % 4] > effort.tolerance;
}

static void give_coefficients(const Group *group) {
    Solution *solution = group->machines->trial->solution;
    size_t machines = solution_machines(solution), first = group->machines->number;
    for (size_t l = 0; l < group->count; l++)
        solution->offsets[first + l] = group->quads[l / 4].biases[l % 4];
    for (size_t i = 0; i < solution->support_count; i++)
        for (size_t l = 0; l < group->count; l++)
            solution->coefficients[i * machines + first + l] = coefficients_of(group, i)[l];
}

/* For all the machines that hold this fold out. */
static void give_margins(const Group *group, uint32_t fold) {
    const Folds *folds = group->problem->folds;
    size_t classes = group->problem->targets->classes.names.count;
    for (size_t i = 0; i < fold_size(folds, fold); i++) {
        float scores[GROUP_LANES];
        score(group, folds->documents[folds->starts[fold] + i], scores);
        for (size_t l = 0; l < group->count; l++) {
            const Machine *machine = &group->machines[l];
            if (machine->trial->held_out != fold)
                continue;
            double *margins = machine->trial->margins + i * margin_count(classes);
            if (classes == 2)
                margins[0] = -scores[l], margins[1] = scores[l];
            else
                margins[machine->number] = scores[l];
        }
    }
}

static void fill_lanes(Group *group) {
    bool two = group->problem->targets->classes.names.count == 2;
    for (size_t l = 0; l < 4 * group->quad_count; l++) {
        const Machine *machine = &group->machines[smaller(l, group->count - 1)];
        QuadState *quad = &group->quads[l / 4];
        quad->positives[l % 4] = two ? 1 : (int32_t)machine->number;
        quad->folds[l % 4] = (int32_t)machine->trial->held_out;
        quad->live[l % 4] = l < group->count ? -1 : 0;
        quad->ridges[0][l % 4] = machine->ridges[0];
        quad->ridges[1][l % 4] = machine->ridges[1];
        quad->shares[l % 4] = (float)fmin(BIAS_SHARE * (1 + machine->ridges[0]), 1);
    }
}

void solve_group(const LearningProblem *problem, const Examples *examples, Machine *machines,
                 size_t count, GroupScratch scratch) {
    size_t training = problem->targets->training, documents = 0;
    Group group = {problem, examples,          class_lanes(problem->job.isa), machines,
                   count,   line_width(count), coefficient_width(count) / 4,  .scratch = scratch};
    fill_lanes(&group);
    for (size_t i = 0; i < training; i++) {
        bool wanted = false;
        for (size_t l = 0; l < count && !wanted; l++)
            wanted = trial_learns_from(problem, machines[l].trial, i);
        if (wanted)
            scratch.order[documents++] = (uint32_t)i;
    }
    memset(scratch.table, 0, examples->line_count * group.width * sizeof(float));
    memset(scratch.coefficients, 0, training * coefficient_width(count) * sizeof(float));
    converge(&group, documents);
    for (size_t l = 0; l < count; l++) {
        uint32_t fold = machines[l].trial->held_out;
        size_t first = 0;
        while (machines[first].trial->held_out != fold)
            first++;
        if (first == l && fold == NO_FOLD)
            give_coefficients(&group);
        else if (first == l)
            give_margins(&group, fold);
    }
}
