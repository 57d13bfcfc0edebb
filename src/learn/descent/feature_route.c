#include "learn/descent/feature_route.h"

#include "base/arena.h"
#include "base/memory.h"
#include "base/shortage.h"
#include "gram/plan/budget.h"
#include "learn/descent/bayes.h"
#include "learn/descent/descent.h"
#include "learn/lmer/lmer_view.h"

#include <stdlib.h>

/* For a value of a row: in a pass of the solver, being laid out, and in naive Bayes. */
#define PASS_SECONDS 3.3e-9
#define LAYOUT_SECONDS 7e-9
#define BAYES_SECONDS 5e-9

/* For a byte of a table of weights, to be made and written. */
#define TABLE_SECONDS 2e-9

/* Turning to a row costs as much as so many of its values. */
enum { ROW_VALUES = 30 };

/* About so many of the features have a line of their own. */
#define LINE_SHARE 0.6

typedef struct {
    const LearningProblem *problem;
    Examples examples;
    ViewRows *rows[MAX_VIEWS]; /* NULL for a view of weight 0 */
} FeatureRun;

static bool counts(const Views *views, size_t view) {
    return views->count == 1 || views->items[view].weight > 0;
}

bool views_have_features(const Views *views) {
    bool all = true;
    for (size_t v = 0; v < views->count; v++)
        all &= !counts(views, v) || view_has_features(&views->items[v]);
    return all;
}

static SpaceJob space_job(const GramJob *job, size_t view, size_t held) {
    return (SpaceJob){.documents = job->columns,
                      .threads = job->threads,
                      .memory = job->memory,
                      .held = budget_fixed_bytes(job) + held,
                      .frequencies = job->frequencies ? &job->frequencies[view] : NULL};
}

/* The weights, or in cross-validation those of naive Bayes. */
static double table_bytes(const LearningProblem *problem, double lines) {
    return lines * (double)margin_count(problem->targets->classes.names.count) * sizeof(float);
}

/* The tokens of the documents that follow the training ones, for each of theirs. */
static double later_share(const LearningProblem *problem, const Corpus *corpus) {
    size_t tokens = corpus->documents[problem->targets->training - 1].tokens.end;
    return (double)(corpus->token_count - tokens) / (double)larger(tokens, 1);
}

/* A view's fitting is counted for the first candidate that has it. */
static bool estimate(const LearningProblem *problem, const Tuning *tunings, size_t count,
                     double seconds, RouteEstimate *estimate, Error *error) {
    (void)seconds;
    const Views *views = problem->job.views;
    double values = 0, lines = 0, opening = 0, fitting = 0, features = 0, later = 0;
    bool blends = false;
    for (size_t i = 0; i < count; i++)
        blends |= tunings[i].bayes > 0;
    if (!views_have_features(views) || problem->job.engine == ENGINE_PAIRWISE)
        return true;
    for (size_t v = 0; v < views->count; v++) {
        StoredView *stored = &problem->store->views[problem->view_kinds[v]];
        const SpaceEstimate *space = &stored->estimate;
        SpaceJob job = space_job(&problem->job, v, 0);
        job.held = smaller(job.held, job.memory / 2); /* much of it is not spent yet */
        if (!counts(views, v))
            continue;
        double share = later_share(problem, views->items[v].corpus);
        if (!stored->estimated) {
            if (!space_estimate(&views->items[v], &job, &stored->estimate, error))
                return false;
            opening += (1 + share) * (space->seconds + LAYOUT_SECONDS * space->values);
        }
        stored->estimated = true;
        values += space->values, features += space->features, fitting += space->bytes;
        later += share * space->values;
    }
    lines = LINE_SHARE * features;
    double rows = (double)(problem->targets->count * views->count);
    descent_estimate(problem, tunings, count, values + ROW_VALUES * rows, PASS_SECONDS, estimate);
    double tables = blends * (BAYES_SECONDS * values + TABLE_SECONDS * table_bytes(problem, lines));
    estimate->opening = opening;
    estimate->validating += tables;
    estimate->learning += tables + TABLE_SECONDS * table_bytes(problem, lines);
    estimate->bytes = fitting + 8 * (values + later) + 4 * features +
                      descent_bytes(problem, lines) + table_bytes(problem, lines) +
                      rows * sizeof(DocumentRow);
    return true;
}

/* From rows for each view that counts. */
static bool gather_examples(Examples *examples, const Views *views, ViewRows *const *rows,
                            size_t documents) {
    for (size_t v = 0; v < views->count; v++) {
        if (!rows[v])
            continue;
        examples->views[examples->view_count++] = rows[v];
        examples->line_count += rows[v]->shared_lines;
        examples->values += (double)rows[v]->value_count;
    }
    float *next = examples->scales = allocate(documents, examples->view_count * sizeof(float));
    for (size_t i = 0; examples->scales && i < documents; i++) {
        bool has_features[MAX_VIEWS];
        double scales[MAX_VIEWS];
        for (size_t v = 0; v < views->count; v++)
            has_features[v] = rows[v] && rows[v]->documents[i].has_features;
        view_scales(views, has_features, scales);
        for (size_t v = 0; v < views->count; v++)
            if (rows[v])
                *next++ = (float)scales[v];
    }
    return examples->scales;
}

static bool check_room(const FeatureRun *run, Error *error) {
    const LearningProblem *problem = run->problem;
    double lines = 0;
    for (size_t v = 0; v < run->examples.view_count; v++)
        lines += (double)run->examples.views[v]->line_count;
    double needed = (double)row_store_bytes(problem->store) + table_bytes(problem, lines) +
                    descent_bytes(problem, (double)run->examples.line_count);
    return needed <= problem_room(problem) ||
           budget_refuse(problem->job.memory, "training on these features",
                         needed + (double)budget_fixed_bytes(&problem->job),
                         "raise --memory, lower --order, or train on fewer documents", error);
}

static bool open_rows(const LearningProblem *problem, double seconds, void **state, size_t *blank,
                      Error *error) {
    const Views *views = problem->job.views;
    FeatureRun *run = *state = allocate_zeroed(1, sizeof *run);
    if (!run)
        return FAIL_MEMORY(error);
    run->problem = problem;
    for (size_t v = 0; v < views->count; v++) {
        StoredView *stored = &problem->store->views[problem->view_kinds[v]];
        if (!counts(views, v))
            continue;
        run->rows[v] = &stored->rows;
        if (stored->rows.space)
            continue;
        SpaceJob job = space_job(&problem->job, v, row_store_bytes(problem->store));
        job.progress = problem->progress;
        seconds -= job.seconds = fmin(stored->estimate.seconds, seconds);
        if (!view_rows_make(&stored->rows, &views->items[v], &job, problem->targets->count, error))
            return false;
    }
    progress_add(problem->progress, seconds);
    if (!gather_examples(&run->examples, views, run->rows, problem->targets->count))
        return FAIL_MEMORY(error);
    *blank = 0;
    for (size_t i = 0; i < problem->targets->training; i++) {
        bool any = false;
        for (size_t v = 0; v < run->examples.view_count; v++)
            any |= run->examples.views[v]->documents[i].has_features;
        *blank += !any;
    }
    return check_room(run, error);
}

static float *new_table(size_t lines, size_t width) {
    float *table = allocate_aligned(lines, width * sizeof *table);
    if (table) {
        prefer_huge_pages(table, lines * width * sizeof *table);
        memset(table, 0, lines * width * sizeof *table);
    }
    return table;
}

/* Adds one view's naive Bayes to the margins of all the trials that hold out the first one's fold.
 */
static bool blend_view(const FeatureRun *run, size_t view, const Trial *trials, size_t count) {
    const LearningProblem *problem = run->problem;
    const Examples *examples = &run->examples;
    const ViewRows *rows = examples->views[view];
    const ClassLanes *lanes = class_lanes(problem->job.isa);
    size_t classes = problem->targets->classes.names.count, fold = trials->held_out;
    float *table = new_table(rows->line_count, classes);
    if (!table)
        return false;
    bayes_weights(problem, trials, rows, 1, table);
    for (size_t i = 0; i < fold_size(problem->folds, fold); i++) {
        size_t document = problem->folds->documents[problem->folds->starts[fold] + i];
        float scores[MAX_CLASSES];
        memset(scores, 0, classes * sizeof *scores);
        lanes->multiply(scores, examples->scales[document * examples->view_count + view],
                        shared_row(rows, document), table, classes);
        for (const Trial *trial = trials; trial < trials + count; trial++)
            for (size_t c = 0; trial->held_out == fold && c < classes; c++)
                trial->margins[i * classes + c] += trial->tuning.bayes * scores[c];
    }
    free(table);
    return true;
}

static bool blend_folds(const FeatureRun *run, const Trial *trials, size_t count) {
    bool ok = true;
    for (uint32_t fold = 0; fold < run->problem->folds->count; fold++) {
        size_t first = 0;
        while (first < count && (trials[first].held_out != fold || trials[first].tuning.bayes == 0))
            first++;
        for (size_t v = 0; ok && first < count && v < run->examples.view_count; v++)
            ok = blend_view(run, v, trials + first, count - first);
    }
    return ok;
}

/* A table of the machines' weights that holds only the blend so far. */
static float *start_table(const LearningProblem *problem, const Trial *trial, const ViewRows *rows,
                          size_t machines) {
    if (!trial || trial->tuning.bayes == 0)
        return new_table(rows->line_count, machines);
    size_t classes = problem->targets->classes.names.count;
    float *table = new_table(rows->line_count, classes);
    if (table)
        bayes_weights(problem, trial, rows, (float)trial->tuning.bayes, table);
    for (size_t line = 0; table && classes == 2 && line < rows->line_count; line++)
        table[line] = table[2 * line + 1];
    return table;
}

/* The weights take over the spaces, and the rows are freed. */
static bool make_weights(const FeatureRun *run, const Trial *trial, Solution *solution,
                         const GramJob *job) {
    const Examples *examples = &run->examples;
    const ClassLanes *lanes = class_lanes(job->isa);
    Weights *weights = &solution->weights;
    size_t machines = weights->machines = solution_machines(solution), counted = 0;
    weights->view_count = job->views->count;
    for (size_t v = 0; v < weights->view_count; v++) {
        ViewRows *rows = run->rows[v];
        if (!rows)
            continue;
        float *table = start_table(run->problem, trial, rows, machines), steps[MAX_CLASSES];
        if (!table)
            return false;
        for (size_t i = 0; i < solution->support_count; i++) {
            size_t document = solution->support[i];
            for (size_t m = 0; m < machines; m++)
                steps[m] = (float)solution->coefficients[i * machines + m];
            lanes->add(table, machines, whole_row(rows, document),
                       examples->scales[document * examples->view_count + counted], steps);
        }
        weights->views[v] = (ViewWeights){rows->space, rows->line_of, rows->line_count, table};
        rows->space = NULL, rows->line_of = NULL;
        view_rows_free(rows);
        counted++;
    }
    return true;
}

static bool run_trials(void *state, const Trial *trials, size_t count, Error *error) {
    const FeatureRun *run = state;
    const LearningProblem *problem = run->problem;
    double held = (double)row_store_bytes(problem->store);
    if (!descent_run(problem, &run->examples, held, trials, count, error))
        return false;
    if (trials->held_out != NO_FOLD)
        return blend_folds(run, trials, count) || FAIL_MEMORY(error);
    /* DNA is explained by base, from its support documents, whichever route found them. */
    if (trials->tuning.bayes == 0 &&
        lmer_view_make(&(LmerView){0}, problem->job.views, problem->job.columns))
        return true;
    if (!make_weights(run, trials, trials->solution, &problem->job))
        return FAIL_MEMORY(error);
    trials->solution->support_count = 0;
    return true;
}

static void close_rows(void *state) {
    free(((FeatureRun *)state)->examples.scales);
    free(state);
}

const Route descent_on_features = {"explicit features", true,       true,      estimate,
                                   open_rows,           run_trials, close_rows};

bool solution_find_weights(Solution *solution, const GramJob *job, Error *error) {
    ViewRows rows[MAX_VIEWS] = {0};
    FeatureRun run = {0};
    size_t held = 0;
    bool ok = true;
    for (size_t v = 0; ok && v < job->views->count; v++) {
        SpaceJob fitting = space_job(job, v, held);
        if (counts(job->views, v))
            ok = view_rows_make(run.rows[v] = &rows[v], &job->views->items[v], &fitting,
                                job->columns.end, error);
        held += view_rows_bytes(&rows[v]) +
                rows[v].line_count * solution_machines(solution) * sizeof(float);
    }
    ok = ok &&
         (held + budget_fixed_bytes(job) <= job->memory ||
          budget_refuse(job->memory, "weighing this model's features",
                        (double)(held + budget_fixed_bytes(job)), "raise --memory", error)) &&
         ((gather_examples(&run.examples, job->views, run.rows, job->columns.end) &&
           make_weights(&run, NULL, solution, job)) ||
          FAIL_MEMORY(error));
    free(run.examples.scales);
    for (size_t v = 0; v < MAX_VIEWS; v++)
        view_rows_free(&rows[v]);
    return ok;
}
