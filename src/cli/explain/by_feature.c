#include "cli/explain/by_feature.h"

#include "base/memory.h"
#include "cli/options/values.h"
#include "cli/svm/cells.h"
#include "gram/plan/budget.h"
#include "learn/explain/alignment.h"
#include "learn/explain/contributions.h"
#include "output/escape.h"

#include <stdlib.h>

enum { LEAST_SCRATCH_BYTES = 4 << 20 };

#define BY_BASE_MODEL                                                                              \
    "train on DNA with -k gkm or -k gapped-kmer alone, at an order up to 12 and up to 6 "          \
    "mismatches, with no --bayes, and for over two classes with --learner=one-vs-rest"

typedef struct {
    Explaining *run;
    Contributions all;
    const Corpus *written;
    Buffer spelling;
} ByFeature;

static bool check_explicable(const Applying *applying, Error *error) {
    const Views *views = &applying->request.views;
    for (size_t v = 0; v < views->count; v++)
        if (!view_has_features(&views->items[v]) && views->items[v].weight > 0)
            return FAIL(error, "%s: %s%s", applying->path,
                        view_title(views->count > 1 ? v + 1 : 0).text,
                        views->items[v].kernel.kind == KERNEL_GKM
                            ? "the gkm kernel has no features; to explain by base, " BY_BASE_MODEL
                            : "matching by cosine has no features to name; train a model without "
                              "--vectors");
    return model_has_weights(&applying->model, views) ||
           FAIL(error,
                "%s: LIBSVM answers by a vote among pairs of classes, so a class has no one score; "
                "train with --learner=one-vs-rest, or for one class with --positive",
                applying->path);
}

static bool begin(ByFeature *state, Error *error) {
    Applying *applying = &state->run->applying;
    if (!check_explicable(applying, error) || !applying_open(applying, error) ||
        !model_weights(&applying->model, request_job(&applying->request), error))
        return false;
    GramJob job = model_job(&applying->model, request_job(&applying->request));
    size_t spare = job.memory - smaller(job.memory, budget_fixed_bytes(&job));
    return contributions_open(&state->all, &applying->model.solution, job.views, state->run->top,
                              larger(spare / 2, LEAST_SCRATCH_BYTES), error);
}

static void release(ByFeature *state) {
    contributions_close(&state->all);
    buffer_free(&state->spelling);
}

/* Inner spaces are themselves, but outer ones could not be seen. The factors are marked as in the
 * names of seqgram's features. */
static bool spell_part(Buffer *out, const Corpus *corpus, FeaturePart part, bool outer) {
    const Factor *factor = &corpus->factors[part.factor];
    Slice text = part.symbol == START_MARK   ? SLICE("⟨")
                 : part.symbol == END_MARK   ? SLICE("⟩")
                 : part.symbol == SPACE_MARK ? SLICE(" ")
                 : part.symbol == NO_SYMBOL
                     ? SLICE(".")
                     : (Slice){vocabulary_text(&factor->vocabulary, part.symbol),
                               vocabulary_length(&factor->vocabulary, part.symbol)};
    text = outer && slice_equal(text, SLICE(" ")) ? SLICE("␣") : text;
    bool tagged = part.factor > 0, numbered = tagged && part.factor + 1 < corpus->factor_count;
    return (!numbered || buffer_printf(out, "%zu", factor->column)) &&
           buffer_append(out, "[", tagged) && buffer_append(out, text.bytes, text.length) &&
           buffer_append(out, "]", tagged);
}

static bool spell(ByFeature *state, RankedFeature ranked) {
    Feature feature = contributions_feature(&state->all, ranked);
    const Corpus *corpus = state->all.views->items[ranked.view].corpus;
    Buffer *out = &state->spelling;
    out->length = 0;
    for (size_t i = 0; i < feature.length; i++)
        if (!buffer_append(out, " ", i > 0 && !corpus->characters) ||
            !spell_part(out, corpus, feature.parts[i], i == 0 || i + 1 == feature.length))
            return false;
    return !feature.repeats || buffer_printf(out, " #%zu", feature.repeats + 1);
}

static bool add_class(ByFeature *state, size_t which) {
    Applying *applying = &state->run->applying;
    const Vocabulary *names = &applying->model.classes.names;
    return (!names->count || cell_symbol(&applying->lines, names, (Symbol)which)) &&
           buffer_append(&applying->lines, "\t", 1);
}

/* The view, the feature and its value end a line. */
static bool add_feature(ByFeature *state, RankedFeature ranked) {
    Buffer *lines = &state->run->applying.lines;
    if (!spell(state, ranked) || !buffer_printf(lines, "%zu\t", (size_t)ranked.view + 1))
        return false;
    size_t cell = lines->length;
    Slice spelling = slice_of_buffer(&state->spelling);
    return escape_field(lines, spelling.bytes, spelling.length, "") &&
           escape_formula(lines, cell) && buffer_printf(lines, "\t%.9g\n", ranked.value);
}

static bool add_lines(ByFeature *state) {
    const Contributions *all = &state->all;
    Buffer *lines = &state->run->applying.lines;
    bool ok = true;
    for (size_t i = 0, count = all->strongest.count; ok && i < count + 2; i++)
        ok = explaining_begin_line(state->run, all->document) && add_class(state, all->which) &&
             (i < count ? add_feature(state, all->strongest.items[i])
              : i == count
                  ? buffer_printf(lines, "\t(rest)\t%.9g\n", all->rest)
                  : buffer_printf(lines, "\t(bias)\t") &&
                        cell_quantity(lines, all->bias + 0,
                                      all->solution->class_count ? 1 : all->solution->unit) &&
                        buffer_printf(lines, "\n"));
    return ok;
}

static bool add_section(ByFeature *state, const Prediction *prediction) {
    Contributions *all = &state->all;
    const Strongest *strongest = &all->strongest;
    Buffer *out = &state->run->applying.lines;
    double *shares = allocate(corpus_length(state->written, all->document), sizeof *shares);
    bool ok = shares && contributions_by_token(all, state->written, shares) &&
              explaining_begin_document(state->run, prediction, (Symbol)all->which,
                                        prediction->margins[all->which]) &&
              page_shade(out, state->written, all->document, shares) &&
              buffer_printf(out, "<table>\n");
    free(shares);
    for (const RankedFeature *each = strongest->items;
         ok && each < strongest->items + strongest->count; each++)
        ok = spell(state, *each) &&
             page_feature(out, each->view + 1, slice_of_buffer(&state->spelling), each->value,
                          strongest->items->strength);
    return ok && page_feature(out, 0, SLICE("(rest)"), all->rest, 0) &&
           page_feature(out, 0, SLICE("(bias)"), all->bias, 0) &&
           buffer_printf(out, "</table>\n") && page_end_document(out);
}

static bool explain_document(void *context, const Prediction *prediction, Error *error) {
    ByFeature *state = context;
    Symbol chosen = state->run->chosen;
    size_t which = !state->all.solution->class_count ? 0
                   : chosen == NO_SYMBOL             ? (size_t)prediction->value
                                                     : chosen;
    return contributions_take(&state->all, prediction->document, which, error) &&
           ((state->written ? add_section(state, prediction) : add_lines(state)) ||
            FAIL_MEMORY(error));
}

/* One more cut of INPUT, behind an empty document for each of the model's. */
static bool keep_as_written(ByFeature *state) {
    Corpora *corpora = &state->run->applying.model.corpora;
    Corpus *written = corpora_add(corpora, &WRITTEN_CUTTING);
    while (written && written->document_count < corpora->items[0]->document_count)
        if (!corpus_end_document(written, (Document){0}))
            return false;
    state->written = written;
    return written != NULL;
}

bool explain_by_feature(Explaining *run, Error *error) {
    Applying *applying = &run->applying;
    ByFeature state = {.run = run};
    bool page = run->form == FORM_PAGE;
    if (run->form == FORM_ARRAY || given(applying->request.arguments, OPT_MUTATIONS))
        return REFUSE(
            applying->request.arguments, run->form == FORM_ARRAY ? OPT_OUTPUT : OPT_MUTATIONS,
            error,
            "this is for bases, and the model is explained by feature; %s, or " BY_BASE_MODEL,
            run->form == FORM_ARRAY ? "name a .tsv or .html file" : "drop it");
    bool ok =
        begin(&state, error) &&
        ((page
              ? keep_as_written(&state) && explaining_begin_page(run, page_shading_legend, "")
              : buffer_printf(&applying->lines, "row\tid\tclass\tview\tfeature\tcontribution\n")) ||
         FAIL_MEMORY(error)) &&
        applying_feed(applying, explain_document, &state, error) &&
        (!page || page_end(&applying->lines) || FAIL_MEMORY(error));
    release(&state);
    return ok;
}

static bool write_ranking(ByFeature *state, size_t which, const Strongest *ranking, Error *error) {
    Applying *applying = &state->run->applying;
    bool ok = true;
    for (size_t i = 0; ok && i < ranking->count; i++)
        ok = ((add_class(state, which) && buffer_printf(&applying->lines, "%zu\t", i + 1) &&
               add_feature(state, ranking->items[i])) ||
              FAIL_MEMORY(error)) &&
             stream_drain_if_full(&applying->outputs.streams[OUTPUT_MAIN], &applying->lines, error);
    return ok;
}

/* Classes are ranked together, in one pass over the weights, while their lists are short. */
static bool write_rankings(ByFeature *state, Span classes, Error *error) {
    enum { MOST_HELD = 1 << 16 };
    Strongest rankings[MAX_CLASSES] = {{0}};
    size_t step = smaller(divide_up(MOST_HELD, state->run->top), span_size(classes));
    bool ok = true;
    for (size_t first = classes.begin; ok && first < classes.end; first += step) {
        Span some = {first, smaller(first + step, classes.end)};
        for (size_t i = 0; i < step; i++) {
            rankings[i].wanted = state->run->top;
            strongest_clear(&rankings[i]);
        }
        ok = rank_weights(state->all.solution, state->all.views, some, rankings) ||
             FAIL_MEMORY(error);
        for (size_t which = some.begin; ok && which < some.end; which++)
            ok = write_ranking(state, which, &rankings[which - first], error);
    }
    for (size_t i = 0; i < step; i++)
        free(rankings[i].items);
    return ok;
}

bool list_feature_weights(Explaining *run, Error *error) {
    ByFeature state = {.run = run};
    Span all = {0, margin_count(run->applying.model.classes.names.count)};
    bool ok = begin(&state, error) &&
              (buffer_printf(&run->applying.lines, "class\trank\tview\tfeature\tweight\n") ||
               FAIL_MEMORY(error)) &&
              write_rankings(&state,
                             run->chosen == NO_SYMBOL ? all : (Span){run->chosen, run->chosen + 1},
                             error);
    release(&state);
    return ok;
}
