#include "cli/svm/assessment.h"

#include "base/memory.h"
#include "cli/svm/cells.h"
#include "corpus/placeholder.h"
#include "output/classes.h"

#include <stdio.h>
#include <stdlib.h>

bool assessment_start(Assessment *assessment, const Model *model, bool confusions, Error *error) {
    size_t classes = model->classes.names.count;
    assessment->model = model;
    if (confusions)
        assessment->confusions = allocate_zeroed(classes + 1, classes * sizeof(size_t));
    return ((assessment->confusions || !confusions) && tally_start(&assessment->tally, classes)) ||
           FAIL_MEMORY(error);
}

void occurrences_add(Occurrences *occurrences, const Corpus *corpus, size_t document,
                     const char *label) {
    if (occurrences->count++)
        return;
    snprintf(occurrences->place, sizeof occurrences->place, "%s:%zu",
             corpus_source(corpus, document), corpus->documents[document].line);
    snprintf(occurrences->label, sizeof occurrences->label, "%.*s", SHOWN(slice_of(label)));
}

bool assessment_add(Assessment *assessment, const Prediction *prediction, Error *error) {
    const Corpus *corpus = assessment->model->corpora.items[0];
    const ClassSet *classes = &assessment->model->classes;
    size_t document = prediction->document;
    assessment->count++;
    if (corpus->documents[document].label == NO_SYMBOL)
        return true;
    const char *label = vocabulary_text(&corpus->labels, corpus->documents[document].label);
    double actual = class_set_find(classes, label);
    bool known = classes->names.count ? actual != NO_CLASS : label_is_number(label);
    if (!known && is_placeholder(slice_of(label)))
        return true;
    size_t number = SIZE_MAX;
    assessment->steps += slice_to_count(slice_of(label), &number) && assessment->labelled &&
                         number && number - 1 == assessment->last_number;
    assessment->last_number = number;
    assessment->labelled++;
    if (!known)
        occurrences_add(&assessment->unseen, corpus, document, label);
    if (classes->names.count)
        actual = known || !classes->against_rest ? actual : 0;
    else if (!known && !assessment->trusts_labels)
        return true;
    else if (!read_quantity(corpus, document, &actual, error))
        return false;
    if (assessment->confusions)
        assessment
            ->confusions[smaller((size_t)actual, classes->names.count) * classes->names.count +
                         (size_t)prediction->value]++;
    return tally_add(&assessment->tally, actual, prediction->value,
                     prediction->score_count ? prediction->scores[0] : 0) ||
           FAIL_MEMORY(error);
}

/* Numbered records pass for classes only until the classes run out, and for quantities for ever. */
static bool assessment_has_scores(const Assessment *assessment) {
    size_t labelled = assessment->labelled, unseen = assessment->unseen.count;
    bool numbered = labelled > 1 && assessment->steps + 1 == labelled &&
                    (unseen || (!assessment->tally.class_count && labelled > 2));
    return assessment->tally.count &&
           (assessment->trusts_labels || (!numbered && unseen * 2 <= labelled));
}

static void warn(const Assessment *assessment, const Reporter *reporter) {
    const Occurrences *unseen = &assessment->unseen;
    size_t labelled = assessment->tally.count;
    if (assessment->labelled && !assessment_has_scores(assessment)) {
        if (assessment->steps + 1 < assessment->labelled || assessment->labelled == 1)
            report(reporter, REPORT_WARNING,
                   "%s: %zu of %zu documents have a label that training lacked, such as '%s', so "
                   "none is scored; check the spelling, or if they are no labels, give --no-labels",
                   unseen->place, unseen->count, assessment->count, unseen->label);
        else
            report(reporter, REPORT_NOTE,
                   "the labels only number the documents, so none is scored");
        return;
    }
    if (unseen->count)
        report(reporter, REPORT_WARNING,
               "%s: %zu of %zu documents have a label that training lacked, such as '%s', and "
               "count as %s; check the spelling",
               unseen->place, unseen->count, assessment->count, unseen->label,
               !assessment->tally.class_count            ? "unlabelled"
               : assessment->model->classes.against_rest ? "negative"
                                                         : "wrong");
    if (labelled && labelled < assessment->count)
        report(reporter, REPORT_WARNING,
               "only %zu of %zu documents have a label, and the scores are of those", labelled,
               assessment->count);
}

typedef struct {
    char text[16];
} ShareText;

static ShareText share_text(double share) {
    ShareText result = {"NA"};
    if (!isnan(share))
        snprintf(result.text, sizeof result.text, "%.4f", share);
    return result;
}

static void print_scores(Tally *tally, const Vocabulary *names, const Reporter *reporter) {
    size_t correct = 0;
    for (size_t i = 0; i < names->count; i++)
        correct += tally->classes[i].correct;
    report(reporter, REPORT_NOTE, "accuracy %.4f (%zu of %zu)",
           tally_metric(tally, METRIC_ACCURACY), correct, tally->count);
    report(reporter, REPORT_NOTE, "macro-F1 %.4f", tally_metric(tally, METRIC_MACRO_F1));
    if (names->count == 2) {
        const char *part = tally->count > MAX_RANKED ? " (of the first million)" : "";
        report(reporter, REPORT_NOTE, "AUC %s%s", share_text(tally_metric(tally, METRIC_AUC)).text,
               part);
        report(reporter, REPORT_NOTE, "average precision %s%s",
               share_text(tally_average_precision(tally)).text, part);
    }
    for (Symbol i = 0; i < names->count; i++) {
        ClassCounts counts = tally->classes[i];
        report(reporter, REPORT_NOTE, "class %s: precision %s, recall %s, F1 %s, documents %zu",
               vocabulary_text(names, i),
               share_text((double)counts.correct / (double)counts.predicted).text,
               share_text((double)counts.correct / (double)counts.actual).text,
               share_text(class_f1(counts)).text, counts.actual);
    }
}

void assessment_print(Assessment *assessment, const Reporter *reporter) {
    Tally *tally = &assessment->tally;
    warn(assessment, reporter);
    if (!assessment_has_scores(assessment))
        return;
    if (tally->class_count)
        print_scores(tally, &assessment->model->classes.names, reporter);
    else
        report(reporter, REPORT_NOTE, "RMSE %.6g (of %zu)", tally_metric(tally, METRIC_RMSE),
               tally->count);
}

static bool add_confusions(Buffer *lines, const Assessment *assessment, Symbol actual) {
    const Vocabulary *names = &assessment->model->classes.names;
    bool ok =
        actual < names->count ? cell_symbol(lines, names, actual) : buffer_printf(lines, "(other)");
    for (size_t i = 0; ok && i < names->count; i++)
        ok = buffer_printf(lines, "\t%zu", assessment->confusions[actual * names->count + i]);
    return ok && buffer_printf(lines, "\n");
}

bool assessment_write_confusions(const Assessment *assessment, Stream *stream, Error *error) {
    const ClassSet *classes = &assessment->model->classes;
    size_t rows = classes->names.count + (assessment->unseen.count && !classes->against_rest);
    if (!assessment_has_scores(assessment))
        return FAIL(error,
                    "%s: the documents are not labelled with the model's classes, so there is "
                    "nothing to count; "
                    "drop --confusion, or give --label-from or --labels",
                    stream->sink.name);
    Buffer lines = {0};
    bool ok = buffer_printf(&lines, "label");
    for (Symbol i = 0; ok && i < classes->names.count; i++)
        ok = buffer_printf(&lines, "\t") && cell_symbol(&lines, &classes->names, i);
    ok = (ok && buffer_printf(&lines, "\n")) || FAIL_MEMORY(error);
    for (Symbol i = 0; ok && i < rows; i++)
        ok = (add_confusions(&lines, assessment, i) || FAIL_MEMORY(error)) &&
             stream_drain(stream, &lines, error);
    buffer_free(&lines);
    return ok;
}

void assessment_free(Assessment *assessment) {
    tally_free(&assessment->tally);
    free(assessment->confusions);
}
