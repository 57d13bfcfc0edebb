#include "cli/svm/applying.h"

#include "cli/documents.h"
#include "cli/options/values.h"
#include "cli/process/paths.h"
#include "cli/process/resources.h"
#include "cli/svm/model_options.h"
#include "output/classes.h"

#include <stdio.h>

static bool take_model_path(Arguments *arguments, const char **path, Error *error) {
    static const char *standard_input[] = {"-"};
    TextList *inputs = &arguments->inputs;
    *path = inputs->items[0];
    *inputs = inputs->count > 1 ? (TextList){inputs->items + 1, inputs->count - 1}
                                : (TextList){standard_input, 1};
    for (size_t i = 0; is_standard_input(*path) && i < inputs->count; i++)
        if (is_standard_input(inputs->items[i]))
            return FAIL_USAGE(error, "a model is needed; name its file first, and then any INPUT");
    return true;
}

static bool spell_fixed(void *wording, OptionId id, const char *value, Error *error) {
    (void)error;
    if (option_is_fixed(id))
        wording_add_option(wording, id, value);
    return true;
}

bool applying_load(Applying *run, Arguments *arguments, Console *console, Error *error) {
    size_t memory = default_memory("");
    Wording kernel = {""};
    run->reporter = console_reporter(console);
    if (!take_model_path(arguments, &run->path, error) ||
        !read_size(arguments, OPT_MEMORY, &memory, error) ||
        !model_load(&run->model, run->path, memory, error) ||
        !model_make_request(&run->model, arguments, &run->request, &run->feed.layout, error) ||
        !arguments_visit(arguments, spell_fixed, &kernel, error))
        return false;
    report(&run->reporter, REPORT_DETAIL, "%s: learnt by %s, with %s", run->path,
           option_table[OPT_LEARNER].choices[run->model.learner], kernel.text);
    return true;
}

bool applying_open(Applying *run, Error *error) {
    return outputs_locate(&run->outputs, &run->request, &run->reporter, error) &&
           outputs_spare(&run->outputs, run->path, error) && outputs_open(&run->outputs, error);
}

static bool is_label(void *context, Slice text) {
    const ClassSet *classes = &((Applying *)context)->model.classes;
    char number[64];
    if (vocabulary_find(&classes->labels, text.bytes, text.length) != NO_SYMBOL)
        return true;
    if (text.length >= sizeof number)
        return false;
    snprintf(number, sizeof number, "%.*s", (int)text.length, text.bytes);
    return classes->names.count ? class_set_find(classes, number) != NO_CLASS
                                : label_is_number(number);
}

static bool take_next(void *context, const Prediction *prediction, Error *error) {
    Applying *run = context;
    const Corpus *corpus = run->model.corpora.items[0];
    if (prediction->blind && corpus_length(corpus, prediction->document))
        occurrences_add(&run->blind, corpus, prediction->document, "");
    run->row++;
    return run->take(run->context, prediction, error) &&
           stream_drain_if_full(&run->outputs.streams[OUTPUT_MAIN], &run->lines, error);
}

static bool answer(void *context, Span documents, Error *error) {
    Applying *run = context;
    Stream *stream = &run->outputs.streams[OUTPUT_MAIN];
    return predictor_run(run->predictor, documents, take_next, run, error) &&
           stream_drain(stream, &run->lines, error) && stream_flush(stream, error);
}

bool applying_feed(Applying *run, PredictionTaker *take, void *context, Error *error) {
    run->take = take;
    run->context = context;
    run->feed = (Feed){run->feed.layout, is_label, answer, run};
    run->request.reading.feed = &run->feed;
    if (!predictor_new(&run->model, request_job(&run->request), &run->predictor, error))
        return false;
    report(&run->reporter, REPORT_DETAIL, "scoring from %s", predictor_means(run->predictor));
    return documents_feed(&run->model.corpora, &run->request, &run->reporter, error);
}

bool applying_finish(Applying *run, Error *error) {
    if (!stream_drain(&run->outputs.streams[OUTPUT_MAIN], &run->lines, error) ||
        !outputs_publish(&run->outputs, error))
        return false;
    if (run->blind.count)
        report(&run->reporter, REPORT_WARNING,
               "%s: %zu of %zu documents, starting here, share no feature with the model, and get "
               "the answer of an empty one; check their length, case and language",
               run->blind.place, run->blind.count, run->row);
    return true;
}

void applying_release(Applying *run) {
    outputs_release(&run->outputs);
    buffer_free(&run->lines);
    predictor_free(run->predictor);
    model_free(&run->model);
}
