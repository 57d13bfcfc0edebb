#include "cli/svm/learning_options.h"

#include "base/memory.h"
#include "cli/options/values.h"

#define LEAST_COST 1e-12
#define GREATEST_COST 1e12
#define GREATEST_BLEND 100

static bool check_lists(const Arguments *arguments, Error *error) {
    TextList costs = arguments->values[OPT_COST], blends = arguments->values[OPT_BAYES];
    TextList names = arguments->values[OPT_LEARNER];
    double value;
    for (size_t i = 0; i < costs.count; i++)
        if (!parse_real(costs.items[i], &value) || value < LEAST_COST || value > GREATEST_COST)
            return FAIL_USAGE(error,
                              "--cost=%.200s: expected a number from 1e-12 to 1e12; for several, "
                              "repeat the option",
                              costs.items[i]);
    for (size_t i = 0; i < blends.count; i++)
        if (!parse_real(blends.items[i], &value) || value > GREATEST_BLEND)
            return FAIL_USAGE(
                error,
                "--bayes=%.200s: expected a number from 0 to 100; for several, repeat "
                "the option",
                blends.items[i]);
    bool blendable = !names.count;
    for (size_t i = 0; i < names.count; i++) {
        Arguments one = *arguments;
        int learner = 0;
        one.values[OPT_LEARNER] = (TextList){names.items + i, 1};
        if (!read_choice(&one, OPT_LEARNER, &learner, error))
            return false;
        blendable |= learner == LEARNER_ONE_VS_REST;
    }
    return blendable || !blends.count ||
           REFUSE(arguments, OPT_BAYES, error, "only one-vs-rest takes this; drop one of them");
}

static bool refuse_any(const Arguments *arguments, const OptionId *ids, const char *cause,
                       Error *error) {
    for (; *ids != OPTION_COUNT; ids++)
        if (given(arguments, *ids))
            return REFUSE(arguments, *ids, error, "%s", cause);
    return true;
}

bool read_learning_options(const Arguments *arguments, size_t kernels, LearningOptions *options,
                           Error *error) {
    static const OptionId for_classes[] = {OPT_METRIC, OPT_BALANCE, OPT_POSITIVE, OPT_BAYES,
                                           OPTION_COUNT},
                          for_folds[] = {OPT_FOLDS, OPT_SEED, OPTION_COUNT},
                          for_scores[] = {OPT_SEED, OPT_METRIC, OPTION_COUNT};
    const TextList *values = arguments->values;
    int metric = 0;
    *options = (LearningOptions){
        .balance = given(arguments, OPT_BALANCE),
        .regression = given(arguments, OPT_REGRESSION),
        .asks_for_scores = given(arguments, OPT_FOLDS) || given(arguments, OPT_DEV) ||
                           given(arguments, OPT_PREDICTIONS),
    };
    options->compares = options->asks_for_scores || kernels != 1 || values[OPT_COST].count != 1 ||
                        values[OPT_LEARNER].count > 1 || values[OPT_BAYES].count > 1;
    if (!check_lists(arguments, error) ||
        !read_count(arguments, OPT_FOLDS, 2, MAX_DOCUMENTS, &options->folds, error) ||
        !read_count(arguments, OPT_SEED, 0, UINT32_MAX, &options->seed, error) ||
        !read_choice(arguments, OPT_METRIC, &metric, error))
        return false;
    options->metric = options->regression ? METRIC_RMSE : (Metric)metric;
    return (!options->regression ||
            refuse_any(arguments, for_classes,
                       "this is for classes, and --regression has none; drop one of them",
                       error)) &&
           (!given(arguments, OPT_DEV) ||
            refuse_any(arguments, for_folds, "--dev takes the place of folds; drop one of them",
                       error)) &&
           (options->compares ||
            refuse_any(arguments, for_scores,
                       "a single candidate is not cross-validated; add --folds, or drop it",
                       error));
}

static TextList given_or(const Arguments *arguments, OptionId id, const char *const *usual) {
    TextList list = {(const char **)usual, 0};
    while (usual[list.count])
        list.count++;
    return given(arguments, id) ? arguments->values[id] : list;
}

static bool list_tunings(Entrant *entrant, bool may_blend, const Arguments *arguments) {
    static const char *const usual_blends[] = {"0.1", "0.3", "0", NULL}, *const none[] = {"0",
                                                                                          NULL};
    TextList costs = given_or(arguments, OPT_COST, learners[entrant->learner].usual_costs);
    TextList blends = given_or(arguments, OPT_BAYES, may_blend ? usual_blends : none);
    if (entrant->learner != LEARNER_ONE_VS_REST)
        blends = (TextList){(const char **)none, 1};
    entrant->tunings = pool_allocate(arguments->pool, costs.count, blends.count * sizeof(Tuning));
    for (size_t i = 0; entrant->tunings && i < costs.count * blends.count; i++) {
        Tuning *tuning = &entrant->tunings[entrant->tuning_count++];
        parse_real(costs.items[i / blends.count], &tuning->cost);
        parse_real(blends.items[i % blends.count], &tuning->bayes);
    }
    return entrant->tunings;
}

static bool are_nucleotides(const Views *views) {
    bool all = true;
    for (size_t v = 0; v < views->count; v++)
        all &= views->items[v].corpus->writing.kind == LETTERS_OF_NUCLEOTIDES;
    return all;
}

/* LIBSVM's vote among three classes or more could not be explained. */
static LearnerKind learner_for(const Views *views, size_t classes, const Arguments *arguments,
                               size_t place) {
    if (given(arguments, OPT_LEARNER))
        return strcmp(arguments->values[OPT_LEARNER].items[place], "libsvm") == 0
                   ? LEARNER_LIBSVM
                   : LEARNER_ONE_VS_REST;
    return are_nucleotides(views) && classes <= 2 && !given(arguments, OPT_BAYES)
               ? LEARNER_LIBSVM
               : LEARNER_ONE_VS_REST;
}

bool list_entrants(Search *search, const Candidates *candidates, const Arguments *arguments,
                   Error *error) {
    size_t each = larger(arguments->values[OPT_LEARNER].count, 1);
    size_t classes = search->problem.targets->classes.names.count;
    bool usual = leaves_choice(arguments);
    search->entrant_count = candidates->count * each;
    search->entrants = pool_allocate(arguments->pool, search->entrant_count, sizeof(Entrant));
    if (!search->entrants || !candidates_number_views(candidates, &search->kind_count))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < search->entrant_count; i++) {
        const Candidate *candidate = candidates->items[i / each];
        const Views *views = &candidate->request.views;
        search->entrants[i] = (Entrant){views,
                                        candidate->view_kinds,
                                        candidate->spelling,
                                        learner_for(views, classes, arguments, i % each),
                                        .optional = usual,
                                        .optional_blends = !given(arguments, OPT_BAYES)};
        /* A blend could not be explained by base. */
        if (!list_tunings(&search->entrants[i], usual && classes && !are_nucleotides(views),
                          arguments))
            return FAIL_MEMORY(error);
    }
    return true;
}
