#include "cli/options/view_options.h"

#include "base/memory.h"
#include "cli/options/values.h"

#include <stdlib.h>
#include <string.h>
#include <unicase.h>
#include <unistr.h>

/* Any window or gap limit above MAX_DOCUMENT_TOKENS acts alike; this keeps their sums in range. */
enum { MAX_REACH = 1000000000 };

/* Those of LS-GKM. */
enum { KMER_LENGTH = 11, KMER_MISMATCHES = 3, KMER_INFORMATIVE = 7 };

static bool refuse_for_kernel(const Arguments *arguments, OptionId id, Error *error) {
    const char *takers[KERNEL_NGRAM + 1];
    size_t count = 0;
    for (KernelKind kind = 0; kind <= KERNEL_NGRAM; kind++)
        if (kernel_takes(kind, id))
            takers[count++] = option_table[OPT_KERNEL].choices[kind];
    return REFUSE(arguments, id, error,
                  "the %s kernel cannot use this; drop it, or use --kernel=%s",
                  value_of(arguments, OPT_KERNEL), either(takers, count, "").text);
}

static bool read_kind(const Arguments *arguments, KernelOptions *kernel, Error *error) {
    int kind = 0;
    if (!read_choice(arguments, OPT_KERNEL, &kind, error))
        return false;
    kernel->kind = (KernelKind)kind;
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (given(arguments, id) && !kernel_takes(kernel->kind, id))
            return refuse_for_kernel(arguments, id, error);
    return true;
}

static bool parse_order(const char *text, KernelKind kind, size_t *order) {
    *order = ORDER_ALL;
    return (kind == KERNEL_LOOSE_PHRASE && strcmp(text, "all") == 0) ||
           parse_count(text, 1, MAX_ORDER, order);
}

/* N, or M-N. */
static bool read_range(const Arguments *arguments, KernelOptions *kernel, Error *error) {
    const char *text = given(arguments, OPT_ORDER) ? value_of(arguments, OPT_ORDER) : "1-2";
    size_t *longest = pool_allocate(arguments->pool, 1, sizeof *longest);
    if (!longest)
        return FAIL_MEMORY(error);
    kernel->orders = longest;
    kernel->order_count = 1;
    if (parse_count(text, 1, MAX_ORDER, longest)) {
        kernel->shortest = *longest;
        return true;
    }
    return (parse_pair(text, '-', &kernel->shortest, longest) && kernel->shortest <= *longest &&
            *longest <= MAX_ORDER) ||
           REFUSE(arguments, OPT_ORDER, error,
                  "expected a length from 1 to %d, or a range of them such as 1-5", MAX_ORDER);
}

static bool read_orders(const Arguments *arguments, KernelOptions *kernel, Error *error) {
    bool phrases = kernel->kind == KERNEL_LOOSE_PHRASE;
    OptionId weights_id = phrases ? OPT_PHRASE_WEIGHTS : OPT_ORDER_WEIGHTS;
    size_t weighted = 0;
    TextList list = {0};
    if (!read_list(arguments, OPT_ORDER, &list, error) ||
        !read_weights(arguments, weights_id, MAX_ORDER, &kernel->order_weights, &weighted, error))
        return false;
    if (list.count > 1 && kernel_counts_runs(kernel->kind))
        return REFUSE(arguments, OPT_ORDER, error, "gapped k-mers have one length; give one");
    if (list.count > 1 && kernel->kind != KERNEL_COMBINED)
        return REFUSE(arguments, OPT_ORDER, error,
                      "only --kernel=combined takes an order for each factor; give one, or sum "
                      "several with --%s",
                      option_table[weights_id].name);
    size_t *orders = pool_allocate(arguments->pool, list.count, sizeof *orders);
    if (!orders)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < list.count; i++) {
        if (!parse_order(list.items[i], kernel->kind, &orders[i]))
            return REFUSE(arguments, OPT_ORDER, error, "expected a whole number from 1 to %d%s",
                          MAX_ORDER,
                          phrases                          ? ", or all"
                          : strchr(list.items[i] + 1, '-') ? "; a range needs --kernel=ngram"
                                                           : "");
        if (kernel_counts_runs(kernel->kind) && !given(arguments, OPT_ORDER))
            orders[i] = KMER_LENGTH;
        if (weighted && !given(arguments, OPT_ORDER))
            orders[i] = weighted;
        if (weighted && orders[i] != weighted)
            return REFUSE(arguments, OPT_ORDER, error, "--%s sets the order to %zu; drop --order",
                          option_table[weights_id].name, weighted);
    }
    kernel->orders = orders;
    kernel->order_count = list.count;
    return true;
}

static bool read_gaps(const Arguments *arguments, KernelOptions *kernel, Error *error) {
    int penalty = 0;
    if (!parse_real(value_of(arguments, OPT_LAMBDA), &kernel->lambda) || kernel->lambda > 1)
        return REFUSE(arguments, OPT_LAMBDA, error, "expected a number from 0 to 1, such as 0.5");
    if (!read_choice(arguments, OPT_PENALTY, &penalty, error))
        return false;
    kernel->span_penalty = penalty == 1;
    if (kernel->span_penalty && kernel->lambda == 0)
        return REFUSE(arguments, OPT_PENALTY, error,
                      "with --lambda=0 every value would be 0; use --penalty=gaps to count "
                      "contiguous n-grams");
    kernel->max_gaps = NO_GAP_LIMIT;
    return read_count(arguments, OPT_MAX_GAPS, 0, MAX_REACH, &kernel->max_gaps, error);
}

static bool read_window(const Arguments *arguments, WindowShape *window, Error *error) {
    static const char *const prefixes[] = {
        [WINDOW_WORDS] = "words:", [WINDOW_SENTENCES] = "sentences:", [WINDOW_BLOCKS] = "blocks:"};
    const char *text = value_of(arguments, OPT_WINDOW);
    *window = (WindowShape){WINDOW_DOCUMENT, 1};
    if (strcmp(text, "document") == 0)
        return true;
    for (window->family = 0; window->family < WINDOW_DOCUMENT; window->family++) {
        size_t length = strlen(prefixes[window->family]);
        if (strncmp(text, prefixes[window->family], length) == 0 &&
            parse_count(text + length, 1, MAX_REACH, &window->size))
            return true;
    }
    return REFUSE(arguments, OPT_WINDOW, error,
                  "expected words:L, sentences:P, blocks:L or document, with L or P from 1 to %d",
                  MAX_REACH);
}

static bool read_mismatches(const Arguments *arguments, KernelOptions *kernel, Error *error) {
    if (!kernel_counts_runs(kernel->kind))
        return true;
    size_t length = kernel->orders[0];
    if (kernel->kind == KERNEL_GKM && length > MAX_GKM_LENGTH)
        return REFUSE(arguments, OPT_ORDER, error,
                      "gkm takes runs of up to %d bases; lower it, or use --kernel=gapped-kmer",
                      MAX_GKM_LENGTH);
    kernel->mismatches = smaller(KMER_MISMATCHES, length - 1);
    kernel->informative = larger(smaller(KMER_INFORMATIVE, length - 1), 1);
    return read_count(arguments, OPT_MISMATCHES, 0, length - 1, &kernel->mismatches, error) &&
           read_count(arguments, OPT_INFORMATIVE, 1, length, &kernel->informative, error);
}

/* The letters go through what the text does. */
static bool read_alphabet(const Arguments *arguments, KernelOptions *kernel, Error *error) {
    const char *typed = value_of(arguments, OPT_ALPHABET), *bases = "ACGT";
    if (kernel->both_strands && typed &&
        (typed[strspn(typed, bases)] || bases[strspn(bases, typed)]))
        return REFUSE(arguments, OPT_ALPHABET, error,
                      "both strands have the alphabet %s; drop this", bases);
    const uint8_t *letters = (const uint8_t *)(kernel->both_strands ? bases : typed);
    if (!letters)
        return true;
    size_t length = u8_strlen(letters);
    if (u8_check(letters, length))
        return REFUSE(arguments, OPT_ALPHABET, error, "expected letters in UTF-8, such as ACGT");
    uint8_t *normal = given(arguments, OPT_LOWERCASE)
                          ? u8_casefold(letters, length, NULL, UNINORM_NFC, NULL, &length)
                          : u8_normalize(UNINORM_NFC, letters, length, NULL, &length);
    kernel->alphabet =
        normal ? pool_printf(arguments->pool, "%.*s", (int)length, (char *)normal) : NULL;
    free(normal);
    return kernel->alphabet || FAIL_MEMORY(error);
}

static bool read_kernel(const Arguments *arguments, KernelOptions *kernel, Error *error) {
    int counts = 0;
    *kernel = (KernelOptions){.normalize_factors = given(arguments, OPT_NORMALIZE_FACTORS),
                              .mark_ends = given(arguments, OPT_MARK_ENDS),
                              .tf_idf = given(arguments, OPT_TF_IDF)};
    if (!read_kind(arguments, kernel, error) || !read_choice(arguments, OPT_COUNTS, &counts, error))
        return false;
    kernel->counts = (Counting)counts;
    kernel->both_strands = given(arguments, OPT_REVERSE_COMPLEMENT) || kernel->kind == KERNEL_GKM;
    return (kernel->kind == KERNEL_NGRAM ? read_range : read_orders)(arguments, kernel, error) &&
           read_mismatches(arguments, kernel, error) && read_alphabet(arguments, kernel, error) &&
           read_gaps(arguments, kernel, error) && read_window(arguments, &kernel->window, error) &&
           read_weights(arguments, OPT_WEIGHTS, MAX_FACTORS, &kernel->factor_weights,
                        &kernel->factor_weight_count, error);
}

static bool read_cutting(const Arguments *arguments, const KernelOptions *kernel, Cutting *cutting,
                         Error *error) {
    int split = -1; /* the enum starts with "not given" */
    if (!read_choice(arguments, OPT_SPLIT, &split, error))
        return false;
    *cutting = (Cutting){
        .split = (Split)(split + 1),
        .keep_punctuation = given(arguments, OPT_KEEP_PUNCTUATION),
        .lowercase = given(arguments, OPT_LOWERCASE),
        .single_factor = kernel->kind != KERNEL_COMBINED && kernel->kind != KERNEL_FACTORED,
        .vectors = arguments->values[OPT_VECTORS],
        .stop_words = value_of(arguments, OPT_STOP_WORDS),
        .alphabet = kernel->alphabet,
        .both_strands = kernel->both_strands,
    };
    if (!cutting->split && cutting->alphabet)
        cutting->split = SPLIT_CHARS; /* words have no alphabet */
    return read_list(arguments, OPT_FACTORS, &cutting->factors, error);
}

static bool is_empty(const Arguments *view) {
    OptionId id = 0;
    while (id < OPTION_COUNT && !given(view, id))
        id++;
    return id == OPTION_COUNT;
}

bool read_views(const Arguments *arguments, Views *views, Error *error) {
    const double *weights = NULL;
    size_t count = arguments->view_count, weighted = count;
    *views = (Views){.count = count, .normalize = given(arguments, OPT_NORMALIZE)};
    if (!read_weights(arguments, OPT_VIEW_WEIGHTS, MAX_VIEWS, &weights, &weighted, error))
        return false;
    if (weights && count == 1)
        return REFUSE(arguments, OPT_VIEW_WEIGHTS, error,
                      "there is only one view; start another with --plus, or drop this");
    if (weighted != count)
        return REFUSE(arguments, OPT_VIEW_WEIGHTS, error,
                      "there are %zu views, and view %zu %s; give one weight for each", count,
                      smaller(count, weighted) + 1,
                      weighted < count ? "has no weight" : "is not among them");
    for (size_t v = 0; v < count; v++) {
        View *view = &views->items[v];
        view->weight = weights ? weights[v] : 1;
        if (count > 1 && is_empty(&arguments->views[v]))
            return FAIL_USAGE(
                error, "view %zu: it has no options; name its kernel with -k, or drop a --plus",
                v + 1);
        if (!read_kernel(&arguments->views[v], &view->kernel, error) ||
            !read_cutting(&arguments->views[v], &view->kernel, &view->cutting, error))
            return false;
    }
    return true;
}
