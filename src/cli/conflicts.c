#include "cli/conflicts.h"

#include "cli/paths.h"
#include "cli/values.h"

static bool check_rules(const Request *request, Error *error) {
    const Arguments *arguments = request->arguments;
    const Format *format = request->format->format;
    bool explain = given(arguments, OPT_EXPLAIN), pairwise = request->engine == ENGINE_PAIRWISE;
    bool uses_classes = format->labelled || given(arguments, OPT_INDEX) ||
                        given(arguments, OPT_SAVE_SETTINGS) || given(arguments, OPT_SETTINGS);
    const char *no_matrix = "--explain writes no matrix; drop one of them";
    const struct {
        OptionId id;
        bool refused;
        const char *why;
    } rules[] = {
        {OPT_MAX_GAPS, pairwise, "only the features engine limits gaps; drop --engine=pairwise"},
        {OPT_VECTORS, given(arguments, OPT_MAX_GAPS),
         "matching by cosine has no explicit features, which --max-gaps needs; drop one of them"},
        {OPT_VECTORS, explain,
         "matching by cosine has no explicit features, which --explain needs; drop one of them"},
        {OPT_VECTORS, format->sparse,
         "matching by cosine has no explicit features; drop --format=features"},
        {OPT_VECTORS, request->engine == ENGINE_FEATURES,
         "matching by cosine has no explicit features; drop --engine=features"},
        {OPT_ENGINE, pairwise && (explain || format->sparse),
         "--explain and --format=features need explicit features; drop --engine"},
        {OPT_FORMAT, explain, no_matrix},
        {OPT_SHARD, explain, no_matrix},
        {OPT_INDEX, explain, no_matrix},
        {OPT_DRY_RUN, explain, no_matrix},
        {OPT_PROGRESS, explain, no_matrix},
        {OPT_TOP, !explain, "this limits the list that --explain prints; add that, or drop it"},
        {OPT_FEATURE_NAMES, !format->sparse, "no features are written; add --format=features"},
        {OPT_SHARD, format->gather != NULL, "png draws the whole matrix; drop --shard"},
        {OPT_PRECISION, !format->text && !given(arguments, OPT_INDEX),
         "npy and png print no digits; drop it"},
        {OPT_POSITIVE, !uses_classes,
         "this output holds no labels; use --format=libsvm, --format=features or --index"},
        {OPT_TRAIN_LABELS, !given(arguments, OPT_TRAIN),
         "there is no --train; add it, or label INPUT with --labels"},
        {OPT_QUIET, request->verbose, "it contradicts --verbose; drop one of them"},
    };
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        if (rules[i].refused && given(arguments, rules[i].id))
            return REFUSE(arguments, rules[i].id, error, "%s", rules[i].why);
    return true;
}

/* Without --factors, their number is known only once the input has been read. */
static bool check_factors(const Request *request, Error *error) {
    const Arguments *arguments = request->arguments;
    const KernelOptions *kernel = &request->kernel;
    size_t count = request->input.factors.count;
    if (count > 1 && request->input.single_factor)
        return REFUSE(arguments, OPT_FACTORS, error,
                      "the %s kernel reads one factor; choose one, or use --kernel=combined or "
                      "factored",
                      value_of(arguments, OPT_KERNEL));
    if (count && kernel->factor_weights && kernel->factor_weight_count != count)
        return REFUSE(arguments, OPT_WEIGHTS, error,
                      "--factors names %zu; give one weight for each", count);
    if (count && kernel->order_count > 1 && kernel->order_count != count)
        return REFUSE(arguments, OPT_ORDER, error,
                      "--factors names %zu; give one order for all, or one for each", count);
    return true;
}

static bool check_vectors(TextList vectors, Error *error) {
    for (size_t i = 0; i < vectors.count; i++) {
        const char *value = vectors.items[i], *path = option_path(OPT_VECTORS, value);
        if (path <= value + 1 || !*path)
            return FAIL_USAGE(error, "--vectors=%s: expected FACTOR=FILE, such as 1=glove.txt",
                              value);
    }
    return true;
}

static bool check_standard_input(const Arguments *arguments, Error *error) {
    size_t readers = 0;
    for (size_t i = 0; i < arguments->inputs.count; i++)
        readers += is_standard_input(arguments->inputs.items[i]);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        for (size_t i = 0; option_table[id].reads_file && i < arguments->values[id].count; i++)
            readers += is_standard_input(option_path(id, arguments->values[id].items[i]));
    return readers <= 1 || FAIL_USAGE(error, "standard input can be read only once, and it is "
                                             "INPUT when none is named; name a file instead");
}

bool check_conflicts(const Request *request, Error *error) {
    return check_rules(request, error) && check_factors(request, error) &&
           check_vectors(request->input.vectors, error) &&
           check_standard_input(request->arguments, error);
}
