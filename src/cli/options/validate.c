#include "cli/options/validate.h"

#include "cli/options/values.h"
#include "cli/process/paths.h"
#include "input/source/decoder.h"
#include "input/source/intake.h"

#include <sys/stat.h>
#include <unistd.h>

static bool is_all_ascii(const char *text) {
    while (*text && (unsigned char)*text < 0x80)
        text++;
    return !*text;
}

typedef struct {
    OptionId id;
    bool refused;
    const char *why;
} Rule;

static bool obey_rules(const Arguments *arguments, const Rule *rules, size_t count, Error *error) {
    for (const Rule *rule = rules; rule < rules + count; rule++)
        if (rule->refused && given(arguments, rule->id))
            return REFUSE(arguments, rule->id, error, "%s", rule->why);
    return true;
}

static bool check_view(const Request *request, size_t number, Error *error) {
    const Arguments *arguments = &request->arguments->views[number];
    const View *view = &request->views.items[number];
    Split split = view->cutting.split;
    bool gkm = view->kernel.kind == KERNEL_GKM;
    bool pairwise = request->resources.engine == ENGINE_PAIRWISE, malformed = false;
    for (size_t i = 0; i < view->cutting.vectors.count; i++) {
        const char *value = view->cutting.vectors.items[i], *path = option_path(OPT_VECTORS, value);
        malformed |= path <= value + 1 || !*path;
    }
    const Rule rules[] = {
        {OPT_MAX_GAPS, pairwise, "only the features engine limits gaps; drop --engine=pairwise"},
        {OPT_VECTORS, given(arguments, OPT_MAX_GAPS),
         "matching by cosine has no explicit features, which --max-gaps needs; drop one of them"},
        {OPT_VECTORS, request->output.explain_row != 0,
         "matching by cosine has no explicit features, which --explain needs; drop one of them"},
        {OPT_VECTORS, request->output.format->format->sparse,
         "matching by cosine has no explicit features; drop --format=features"},
        {OPT_VECTORS, request->resources.engine == ENGINE_FEATURES,
         "matching by cosine has no explicit features; drop --engine=features"},
        {OPT_KERNEL, gkm && request->output.explain_row != 0,
         "this has no explicit features, which --explain needs; use --kernel=gapped-kmer, or "
         "explain a model by base with seqgram-svm explain"},
        {OPT_KERNEL, gkm && request->output.format->format->sparse,
         "this has no explicit features; drop --format=features, or use --kernel=gapped-kmer"},
        {OPT_KERNEL, gkm && request->resources.engine == ENGINE_FEATURES,
         "this has no explicit features; drop --engine=features"},
        {OPT_VECTORS, malformed, "expected FACTOR=FILE, such as 1=glove.txt"},
        {OPT_TF_IDF, view->kernel.both_strands,
         "a base and its complement would weigh differently; drop it, or --reverse-complement"},
        {OPT_ALPHABET,
         split == SPLIT_BYTES && view->kernel.alphabet && !is_all_ascii(view->kernel.alphabet),
         "a byte can only be an ASCII letter; use --split=chars"},
        {OPT_KEEP_PUNCTUATION, split && split != SPLIT_WORDS,
         "this needs --split=words; the other splits keep it anyway"},
    };
    return obey_rules(arguments, rules, sizeof rules / sizeof *rules, error);
}

static bool check_rules(const Request *request, Error *error) {
    const Arguments *arguments = request->arguments;
    const Format *format = request->output.format->format;
    bool explain = given(arguments, OPT_EXPLAIN),
         pairwise = request->resources.engine == ENGINE_PAIRWISE;
    bool uses_classes = arguments->program->purpose != PURPOSE_MATRIX || format->labelled ||
                        given(arguments, OPT_INDEX) || given(arguments, OPT_SAVE_SETTINGS) ||
                        given(arguments, OPT_SETTINGS);
    const InputSide *inputs = &request->reading.inputs;

    bool columns_labelled = given(arguments, OPT_TRAIN_LABELS) || !given(arguments, OPT_TRAIN);
    const char *no_matrix = "--explain writes no matrix; drop one of them";
    const char *labelled = "--no-labels says that there are none; drop one of them";
    const Rule rules[] = {
        {OPT_ENGINE, pairwise && (explain || format->sparse),
         "--explain and --format=features need explicit features; drop --engine"},
        {OPT_FORMAT, explain, no_matrix},
        {OPT_SHARD, explain, no_matrix},
        {OPT_INDEX, explain, no_matrix},
        {OPT_DRY_RUN, explain, no_matrix},
        {OPT_PROGRESS, explain, no_matrix},
        {OPT_NEAREST, explain, no_matrix},
        {OPT_NEAREST, given(arguments, OPT_FORMAT),
         "this writes a table of its own; drop --format"},
        {OPT_NEAREST, given(arguments, OPT_DTYPE), "this writes a table of text; drop --dtype"},
        {OPT_DTYPE, format != &npy_format, "only npy has a type; add --format=npy, or drop it"},
        {OPT_TOP, !explain, "this limits the list that --explain prints; add that, or drop it"},
        {OPT_FEATURE_NAMES, !format->sparse, "no features are written; add --format=features"},
        {OPT_SHARD, format->gather != NULL, "png draws the whole matrix; drop --shard"},
        {OPT_PRECISION, !format->text && !given(arguments, OPT_INDEX),
         "npy and png print no digits; drop it"},
        {OPT_POSITIVE, !uses_classes,
         "this output holds no labels; use --format=libsvm, --format=features or --index"},
        {OPT_TRAIN_LABELS, !given(arguments, OPT_TRAIN),
         "there is no --train; add it, or label INPUT with --labels"},
        {OPT_LABEL_FROM, given(arguments, OPT_LABELS) && columns_labelled,
         "--labels also says where the labels are; give one of them"},
        {OPT_FILE_LABELS, given(arguments, OPT_LABELS),
         "--labels also says where the labels are; give one of them"},
        {OPT_FILE_LABELS, given(arguments, OPT_LABEL_FROM) && columns_labelled,
         "--label-from also says where the labels are; give one of them"},
        {OPT_FILE_LABELS, inputs->path_labels.count != inputs->paths.count,
         "there are more or fewer INPUTs; give one label for each"},
        {OPT_LABELS, request->reading.no_labels, labelled},
        {OPT_FILE_LABELS, request->reading.no_labels, labelled},
        {OPT_LABEL_FROM, request->reading.no_labels, labelled},
        {OPT_QUIET, given(arguments, OPT_VERBOSE), "it contradicts --verbose; drop one of them"},
    };
    return obey_rules(arguments, rules, sizeof rules / sizeof *rules, error);
}

static bool check_factor_count(const Arguments *arguments, const View *view, size_t count,
                               Error *error) {
    const KernelOptions *kernel = &view->kernel;
    ViewTitle title = view_title(arguments->view);
    const char *plural = count == 1 ? "" : "s";
    if (count > 1 && view->cutting.single_factor)
        return REFUSE(arguments, OPT_FACTORS, error,
                      "the %s kernel reads one factor; choose one, or use --kernel=combined or "
                      "factored",
                      value_of(arguments, OPT_KERNEL));
    if (count > MAX_FACTORS)
        return REFUSE(arguments, OPT_FACTORS, error, "too many factors; give at most %d",
                      MAX_FACTORS);
    if (kernel->factor_weights && kernel->factor_weight_count != count)
        return FAIL_USAGE(error,
                          "%s--weights lists %zu, but the input has %zu factor%s in use; give one "
                          "weight for each, or choose factors with --factors",
                          title.text, kernel->factor_weight_count, count, plural);
    if (kernel->order_count > 1 && kernel->order_count != count)
        return FAIL_USAGE(error,
                          "%s--order lists %zu, but the input has %zu factor%s in use; give one "
                          "order for all, or one for each",
                          title.text, kernel->order_count, count, plural);
    return true;
}

bool validate_factor_counts(const Request *request, Error *error) {
    size_t terms = 0;
    for (size_t v = 0; v < request->views.count; v++) {
        const View *view = &request->views.items[v];
        size_t count = view->corpus ? view->corpus->factor_count : view->cutting.factors.count;
        if (count && !check_factor_count(&request->arguments->views[v], view, count, error))
            return false;
        terms += view->kernel.kind == KERNEL_COMBINED ? count : 1;
        if (terms > MAX_TERMS)
            return FAIL_USAGE(error,
                              "view %zu: with each factor of a combined kernel counted, the sum "
                              "has over %d terms; choose fewer --factors",
                              v + 1, MAX_TERMS);
    }
    return true;
}

static bool check_traits(const Arguments *arguments, unsigned traits, const char *name,
                         InputFormat format, Error *error) {
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        for (size_t i = 0; !arguments->inherited[id] && i < arguments->values[id].count; i++) {
            const Option *option = &option_table[id];
            const char *value = arguments->values[id].items[i];
            bool by_words =
                id == OPT_SPLIT && (strcmp(value, "words") == 0 || strcmp(value, "spaces") == 0);
            if (!((by_words ? HAS_WORDS : option->needs) & ~traits))
                continue;
            Wording spelt = {""};
            wording_add(&spelt, by_words ? "split=" : "",
                        slice_of(by_words ? value : option->name));
            ViewTitle title = view_title(arguments->view);
            if (!name)
                return FAIL_USAGE(error, "%sthe input format %s cannot use --%s; leave it out",
                                  title.text, input_format_name(format), spelt.text);
            bool lists = format == INPUT_JSONL && !(traits & HAS_TEXT);
            return FAIL_USAGE(
                error,
                "%s%s: read as %s%s, which cannot use --%s; leave it out, or give --input-format",
                title.text, name, input_format_name(format), lists ? " with lists of tokens" : "",
                spelt.text);
        }
    return true;
}

bool validate_traits(const Arguments *arguments, unsigned traits, const char *name,
                     InputFormat format, Error *error) {
    for (size_t v = 0; v < arguments->view_count; v++)
        if (!check_traits(&arguments->views[v], traits, name, format, error))
            return false;
    return check_traits(arguments, traits, name, format, error);
}

static bool check_encoding(const Arguments *arguments, Error *error) {
    Decoder decoder = {0};
    bool known = decoder_open(&decoder, value_of(arguments, OPT_ENCODING), error);
    decoder_close(&decoder);
    return known;
}

static bool find_status(const char *path, struct stat *status) {
    return (strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, status) : stat(path, status)) == 0;
}

/* The inputs that reading uses up. */
typedef struct {
    Pool *pool;
    TextList paths;
    bool kept; /* as training keeps them, so that its views can share one list of stop words */
    const char *stop_words;
} UsedUp;

static bool claim(UsedUp *claims, const char *path, Error *error) {
    TextList *used = &claims->paths;
    struct stat status, other;
    bool standard = is_standard_input(path);
    bool pipe =
        find_status(path, &status) && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
    for (size_t i = 0; i < used->count; i++) {
        if (standard && is_standard_input(used->items[i]))
            return FAIL_USAGE(error, "standard input can be read only once, and it is INPUT when "
                                     "none is named; name a file instead");
        if (pipe && find_status(used->items[i], &other) && other.st_dev == status.st_dev &&
            other.st_ino == status.st_ino)
            return FAIL_USAGE(error,
                              "%s is named twice, but can be read only once; save it to a file, or "
                              "name another input",
                              intake_name(path));
    }
    return !(standard || pipe) || pool_append(claims->pool, used, path) || FAIL_MEMORY(error);
}

static bool claim_value(void *context, OptionId id, const char *value, Error *error) {
    UsedUp *claims = context;
    if (id == OPT_STOP_WORDS && claims->kept) {
        if (claims->stop_words && strcmp(claims->stop_words, value) == 0)
            return true;
        claims->stop_words = value;
    }
    return !option_is(id, READS_FILE) || claim(claims, option_path(id, value), error);
}

static bool check_pipes(const Arguments *arguments, Error *error) {
    UsedUp claims = {arguments->pool, .kept = arguments->program->purpose == PURPOSE_TRAIN};
    bool ok = arguments_visit(arguments, claim_value, &claims, error);
    for (size_t i = 0; ok && i < arguments->inputs.count; i++)
        ok = claim(&claims, arguments->inputs.items[i], error);
    return ok;
}

bool validate_request(const Request *request, Error *error) {
    InputFormat format = request->reading.inputs.layout.format;
    for (size_t v = 0; v < request->views.count; v++)
        if (!check_view(request, v, error))
            return false;
    return check_rules(request, error) &&
           validate_traits(request->arguments, input_format_traits(format), NULL, format, error) &&
           validate_factor_counts(request, error) && check_encoding(request->arguments, error) &&
           check_pipes(request->arguments, error);
}
