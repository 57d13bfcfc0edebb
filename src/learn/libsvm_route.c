/* LIBSVM's training, with the defaults of svm-train, on a precomputed matrix. Each row starts with
 * its own number, by which LIBSVM picks entries, so one matrix serves any subset of documents. */
#include "base/memory.h"
#include "base/parallel.h"
#include "learn/training_matrix.h"

#include <stdlib.h>

/* Debian keeps the header in a folder of its own, and other systems do not. */
#if __has_include(<libsvm/svm.h>)
#include <libsvm/svm.h>
#else
#include <svm.h>
#endif

#define TOLERANCE 1e-3
#define TUBE_WIDTH 0.1

/* In solving, for an entry and for a pair of classes; in a fold, for a coefficient and a row. */
#define ENTRY_SECONDS 1.5e-8
#define PAIR_SECONDS 4e-6
#define SCORING_SECONDS 1e-9

/* LIBSVM finds a precomputed value by its position, and never reads a node's index. Where that is
 * padded to the size of a value, a second row lies in the first one's indexes. */
enum { WOVEN_ROWS = sizeof(struct svm_node) / sizeof(double) };

enum { LEAST_CACHE_BYTES = 1 << 20, PAIR_BYTES = 80, DOCUMENT_BYTES = 200 };

typedef struct {
    const LearningProblem *problem;
    struct svm_node *nodes;
    const Trial *trials;
    double cache_bytes; /* which changes only the speed */
} LibsvmRun;

static double matrix_bytes(const Targets *targets) {
    return ((double)divide_up(targets->count, WOVEN_ROWS) * (double)(targets->training + 1) + 1) *
           sizeof(struct svm_node);
}

static struct svm_node *row_of(const LibsvmRun *run, size_t row) {
    struct svm_node *first = run->nodes + row / WOVEN_ROWS * (run->problem->targets->training + 1);
    return (struct svm_node *)((char *)first + row % WOVEN_ROWS * sizeof(double));
}

static double pair_count(const Targets *targets) {
    return (double)rule_machines(RULE_VOTE, targets->classes.names.count);
}

/* LIBSVM holds each document's coefficients twice over, and then they are copied. */
static double solving_bytes(const Targets *targets) {
    double layers = (double)margin_count(targets->classes.names.count);
    return (double)targets->training * (3 * layers * sizeof(double) + DOCUMENT_BYTES) +
           pair_count(targets) * PAIR_BYTES + LEAST_CACHE_BYTES;
}

static bool estimate(const LearningProblem *problem, const Tuning *tunings, size_t count,
                     double seconds, RouteEstimate *estimate, Error *error) {
    (void)tunings, (void)seconds;
    const Targets *targets = problem->targets;
    double documents = (double)targets->training;
    double held = problem->folds->count ? (double)fold_size(problem->folds, 0) : 0;
    double kept = targets->count > targets->training ? 1 : 1 - held / documents;
    double layers = (double)margin_count(targets->classes.names.count);
    estimate->learning = ENTRY_SECONDS * documents * documents + PAIR_SECONDS * pair_count(targets);
    estimate->validating = (double)count * (estimate->learning * kept * kept +
                                            SCORING_SECONDS * held * documents * layers);
    return training_matrix_estimate(problem, matrix_bytes(targets), solving_bytes(targets),
                                    estimate, error);
}

static void keep_row(void *context, size_t document, const double *values) {
    const LibsvmRun *run = context;
    struct svm_node *nodes = row_of(run, document);
    nodes[0].value = (double)document + 1;
    for (size_t i = 0; i < run->problem->targets->training; i++)
        nodes[i + 1].value = values[i];
}

static void ignore(const char *text) {
    (void)text;
}

static bool open_matrix(const LearningProblem *problem, double seconds, void **state, size_t *blank,
                        Error *error) {
    LibsvmRun *run = *state = allocate(1, sizeof *run);
    if (!run)
        return FAIL_MEMORY(error);
    double bytes = matrix_bytes(problem->targets);
    *run = (LibsvmRun){problem, .nodes = training_matrix_allocate(bytes, error)};
    svm_set_print_string_function(ignore);
    return run->nodes && training_matrix_fill(problem, bytes, seconds, keep_row, run, blank, error);
}

/* LIBSVM takes classes as it meets them, but +1 before -1. The order steers its search, so to give
 * svm-train's solution, those two keep their numbers. */
static bool has_signs(const Vocabulary *names) {
    return names->count == 2 && strtod(vocabulary_text(names, 0), NULL) == -1 &&
           strtod(vocabulary_text(names, 1), NULL) == 1;
}

static bool copy_solution(Solution *solution, const struct svm_model *model) {
    uint32_t classes[MAX_CLASSES], sizes[MAX_CLASSES];
    if (!solution_allocate(solution, (size_t)model->l))
        return false;
    for (size_t i = 0; i < solution->class_count; i++) {
        classes[i] = model->label[i] < 0 ? 0 : (uint32_t)model->label[i];
        sizes[i] = (uint32_t)model->nSV[i];
    }
    for (size_t i = 0; i < solution->support_count; i++)
        solution->support[i] = (size_t)model->SV[i]->value - 1;
    solution_from_libsvm(solution, classes, sizes, model->sv_coef, model->rho);
    return true;
}

static bool train(const struct svm_problem *problem, const struct svm_parameter *parameter,
                  Solution *solution, Error *error) {
    const char *fault = svm_check_parameter(problem, parameter);
    if (fault)
        return FAIL(error, "LIBSVM refuses the problem: %s", fault);
    struct svm_model *model = svm_train(problem, parameter);
    bool ok = copy_solution(solution, model) || FAIL_MEMORY(error);
    svm_free_and_destroy_model(&model);
    for (size_t i = 0; ok && i < solution_machines(solution); i++)
        ok = isfinite(solution->offsets[i]) ||
             FAIL(error, "LIBSVM found no finite solution; lower the cost");
    return ok;
}

static bool solve(const LibsvmRun *run, const Trial *trial, Solution *solution, Error *error) {
    const Targets *targets = run->problem->targets;
    size_t classes = targets->classes.names.count;
    int first_label = has_signs(&targets->classes.names) ? -1 : 0, labels[MAX_CLASSES];
    double weights[MAX_CLASSES];
    struct svm_problem problem = {0, allocate(targets->count, sizeof *problem.y),
                                  allocate(targets->count, sizeof *problem.x)};
    bool ok = (problem.y && problem.x) || FAIL_MEMORY(error);
    for (size_t i = 0; ok && i < targets->count; i++) {
        if (!trial_learns_from(run->problem, trial, i))
            continue;
        problem.y[problem.l] = targets->values[i] == 0 ? first_label : targets->values[i];
        problem.x[problem.l++] = row_of(run, i);
    }
    for (size_t i = 0; i < classes; i++)
        labels[i] = i ? (int)i : first_label;
    class_weights(run->problem, trial, weights);
    struct svm_parameter parameter = {
        .svm_type = classes ? C_SVC : EPSILON_SVR,
        .kernel_type = PRECOMPUTED,
        .cache_size = run->cache_bytes / (1 << 20),
        .eps = TOLERANCE,
        .C = trial->tuning.cost,
        .nr_weight = run->problem->balance ? (int)classes : 0,
        .weight_label = labels,
        .weight = weights,
        .p = TUBE_WIDTH,
        .shrinking = 1,
    };
    ok = ok && train(&problem, &parameter, solution, error);
    free(problem.y);
    free(problem.x);
    return ok;
}

static bool judge(const LibsvmRun *run, const Trial *trial, const Solution *solution) {
    const Folds *folds = run->problem->folds;
    const size_t *documents = folds->documents + folds->starts[trial->held_out];
    double *scores = allocate(solution_machines(solution), sizeof *scores);
    if (!scores)
        return false;
    for (size_t i = 0; i < fold_size(folds, trial->held_out); i++) {
        solution_score(solution, &row_of(run, documents[i])[1].value, WOVEN_ROWS, scores);
        solution_margins(solution, scores,
                         trial->margins + i * margin_count(solution->class_count));
    }
    free(scores);
    return true;
}

static bool run_trial(void *context, size_t worker, size_t task, Error *error) {
    (void)worker;
    const LibsvmRun *run = context;
    const Trial *trial = &run->trials[task];
    size_t classes = run->problem->targets->classes.names.count;
    Solution own = {classes ? RULE_VOTE : RULE_VALUE, .class_count = classes};
    bool ok = trial->held_out == NO_FOLD ? solve(run, trial, trial->solution, error)
                                         : solve(run, trial, &own, error) &&
                                               (judge(run, trial, &own) || FAIL_MEMORY(error));
    solution_free(&own);
    progress_add(run->problem->progress, trial->seconds);
    return ok;
}

static bool run_trials(void *state, const Trial *trials, size_t count, Error *error) {
    LibsvmRun *run = state;
    const LearningProblem *problem = run->problem;
    double matrix = matrix_bytes(problem->targets), own = solving_bytes(problem->targets);
    size_t threads = smaller(problem_threads(problem, matrix, own), count);
    run->trials = trials;
    run->cache_bytes =
        fmax(((problem_room(problem) - matrix) / (double)threads - own) / 2, LEAST_CACHE_BYTES);
    return parallel_for(threads, count, run_trial, run, error);
}

static void close_matrix(void *state) {
    free(((LibsvmRun *)state)->nodes);
    free(state);
}

const Route libsvm_on_matrix = {.name = "a matrix",
                                .estimate = estimate,
                                .open = open_matrix,
                                .run = run_trials,
                                .close = close_matrix};
