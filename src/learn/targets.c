#include "learn/targets.h"

#include "base/memory.h"
#include "corpus/placeholder.h"
#include "output/classes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The solver squares sums of them. */
#define GREATEST_QUANTITY 1e100

/* Adding 0 makes -0 and 0 one number. */
static double number_of(const char *label) {
    return strtod(label, NULL) + 0.0;
}

bool class_set_index(ClassSet *classes) {
    bool ok = (classes->class_of_number = allocate(classes->labels.count, sizeof(uint32_t)));
    for (Symbol i = 0, place; ok && classes->numeric && i < classes->labels.count; i++) {
        double number = number_of(vocabulary_text(&classes->labels, i));
        if ((ok = vocabulary_add(&classes->numbers, (char *)&number, sizeof number, &place)))
            classes->class_of_number[place] = classes->class_of[i];
    }
    return ok;
}

uint32_t class_set_find(const ClassSet *classes, const char *label) {
    Symbol found = vocabulary_find(&classes->labels, label, strlen(label));
    if (found != NO_SYMBOL)
        return classes->class_of[found];
    if (!classes->numeric || !label_is_number(label))
        return NO_CLASS;
    double number = number_of(label);
    found = vocabulary_find(&classes->numbers, (char *)&number, sizeof number);
    return found == NO_SYMBOL ? NO_CLASS : classes->class_of_number[found];
}

void class_set_free(ClassSet *classes) {
    vocabulary_free(&classes->names);
    vocabulary_free(&classes->labels);
    vocabulary_free(&classes->numbers);
    free(classes->class_of);
    free(classes->class_of_number);
    *classes = (ClassSet){0};
}

bool read_quantity(const Corpus *corpus, size_t document, double *value, Error *error) {
    const char *label = vocabulary_text(&corpus->labels, corpus->documents[document].label);
    *value = strtod(label, NULL);
    return (label_is_number(label) && fabs(*value) <= GREATEST_QUANTITY) ||
           FAIL(error, "%s:%zu: the label '%.60s' is no quantity; give a number within 1e100 of 0",
                corpus_source(corpus, document), corpus->documents[document].line, label);
}

typedef struct {
    double number;
    const char *label, *name;
} NumberedLabel;

static int compare_labels(const void *left, const void *right) {
    const NumberedLabel *a = left, *b = right;
    return a->number != b->number ? (a->number > b->number) - (a->number < b->number)
                                  : strcmp(a->label, b->label);
}

static bool add_text(Vocabulary *vocabulary, const char *text) {
    return vocabulary_add(vocabulary, text, strlen(text), &(Symbol){0});
}

/* The classes are those that seqgram would write for LIBSVM. */
static bool gather_classes(ClassSet *set, const Classes *classes) {
    NumberedLabel *labels = allocate(classes->count, sizeof *labels);
    set->class_of = allocate(classes->count, sizeof *set->class_of);
    set->against_rest = classes->scheme == CLASSES_POSITIVE;
    set->numeric = true;
    bool ok = labels && set->class_of;
    for (size_t i = 0; ok && i < classes->count; i++) {
        const Class *class = &classes->sorted[i];
        labels[i] = (NumberedLabel){
            strtod(classes->scheme == CLASSES_NUMBERS ? class->name : class->number, NULL),
            class->name, set->against_rest ? class->number : class->name};
        set->numeric &= label_is_number(class->name);
    }
    if (ok)
        qsort(labels, classes->count, sizeof *labels, compare_labels);
    for (size_t i = 0; ok && i < classes->count; i++) {
        bool known = i > 0 && labels[i].number == labels[i - 1].number;
        ok = (known || add_text(&set->names, labels[i].name)) &&
             add_text(&set->labels, labels[i].label);
        set->class_of[i] = (uint32_t)set->names.count - 1;
    }
    free(labels);
    return ok && class_set_index(set);
}

static bool check_class_count(const ClassSet *set, const Corpus *corpus, Error *error) {
    size_t count = set->names.count;
    if (count < 2)
        return FAIL(error, "%s: all documents are of the class '%.60s'; give two classes or more",
                    corpus_source(corpus, 0), vocabulary_text(&set->names, 0));
    return count <= MAX_CLASSES ||
           FAIL(error, "%s: %zu classes, but the limit is %d; %s", corpus_source(corpus, 0), count,
                MAX_CLASSES,
                set->numeric ? "if the labels are quantities, give --regression"
                             : "give the classes with --labels or --label-from");
}

static const char *label_of(const Corpus *corpus, size_t document) {
    return vocabulary_text(&corpus->labels, corpus->documents[document].label);
}

/* Documents of one kind, and which came first. */
typedef struct {
    size_t count, first;
} Sightings;

static void sight(Sightings *sightings, size_t document) {
    if (!sightings->count++)
        sightings->first = document;
}

/* Beside other names, some marks are as likely to be real classes. */
static bool marks_missing(const char *label, bool among_numbers) {
    static const char *const doubtful[] = {"-", "none", "unknown", NULL};
    return is_placeholder(slice_of(label)) &&
           (among_numbers || !slice_among(slice_of(label), doubtful));
}

static void review_classes(const Targets *targets, const Corpus *corpus, const Reporter *reporter) {
    const ClassSet *set = &targets->classes;
    size_t count = set->names.count;
    Sightings missing = {0}, unseen = {0};
    bool numbers = true;
    for (Symbol i = 0; i < set->labels.count; i++) {
        const char *label = vocabulary_text(&set->labels, i);
        numbers &= label_is_number(label) || is_placeholder(slice_of(label));
    }
    if (count > 2 && count * 2 > targets->training)
        report(reporter, REPORT_WARNING,
               "%s: %zu classes for %zu documents, so the labels may be no classes; %s",
               corpus_source(corpus, 0), count, targets->training,
               set->numeric ? "if the labels are quantities, give --regression"
                            : "give the classes with --labels or --label-from");
    for (size_t i = 0; i < targets->count; i++)
        if (targets->values[i] == NO_CLASS)
            sight(&unseen, i);
        else if (i < targets->training && marks_missing(label_of(corpus, i), numbers))
            sight(&missing, i);
    if (missing.count)
        report(reporter, REPORT_WARNING,
               "%s:%zu: the label '%.60s' looks like a mark for a missing one, but is learnt as %s "
               "(%zu of %zu documents have such a mark); drop those documents, or label them",
               corpus_source(corpus, missing.first), corpus->documents[missing.first].line,
               label_of(corpus, missing.first), set->against_rest ? "any other" : "a class",
               missing.count, targets->training);
    if (unseen.count)
        report(reporter, REPORT_WARNING,
               "%s:%zu: %zu of %zu documents have a label that training lacks, such as '%.60s', "
               "and count as wrong; check the spelling",
               corpus_source(corpus, unseen.first), corpus->documents[unseen.first].line,
               unseen.count, targets->count - targets->training, label_of(corpus, unseen.first));
}

/* The map of classes is made from the training documents' labels alone, which were met first. */
static bool find_classes(Targets *targets, const Corpus *corpus, const char *positive,
                         const Reporter *reporter, Error *error) {
    Span all = {0, targets->training};
    Corpus training = *corpus;
    Classes classes = {0};
    training.document_count = all.end, training.labels.count = 0;
    for (size_t i = 0; i < all.end; i++)
        training.labels.count = larger(training.labels.count, corpus->documents[i].label + 1);
    bool ok = classes_map(&classes, &training, (Sides){all, all}, positive, error) &&
              (gather_classes(&targets->classes, &classes) || FAIL_MEMORY(error)) &&
              check_class_count(&targets->classes, corpus, error),
         any_known = targets->count == all.end;
    for (size_t i = 0; ok && i < targets->count; i++) {
        uint32_t class = class_set_find(&targets->classes, label_of(corpus, i));
        any_known |= i >= all.end && class != NO_CLASS;
        targets->values[i] = class == NO_CLASS && targets->classes.against_rest ? 0 : class;
    }
    ok =
        ok && (any_known || FAIL(error,
                                 "%s: no label is one of training's, the first being '%.60s'; give "
                                 "--dev a file that is labelled as the training set is",
                                 corpus_source(corpus, all.end), label_of(corpus, all.end)));
    if (ok) {
        classes_review_spellings(&classes, reporter);
        review_classes(targets, corpus, reporter);
    }
    classes_free(&classes);
    return ok;
}

/* So that neither the cost nor the width of the tube depends on the labels' unit. */
static bool find_quantities(Targets *targets, const Corpus *corpus, Error *error) {
    double *values = targets->values, count = (double)targets->training;
    double shift = 0, range = 0, squares = 0;
    for (size_t i = 0; i < targets->count; i++)
        if (!read_quantity(corpus, i, &values[i], error))
            return false;
    for (size_t i = 0; i < targets->training; i++) {
        shift += values[i] - values[0];
        range = fmax(range, fabs(values[i] - values[0]));
    }
    targets->centre = values[0] + shift / count;
    for (size_t i = 0; range > 0 && i < targets->training; i++)
        squares += pow((values[i] - targets->centre) / range, 2);
    double deviation = range * sqrt(squares / count);
    targets->constant = deviation == 0;
    targets->unit = targets->constant ? 1 : deviation;
    for (size_t i = 0; i < targets->count; i++)
        values[i] = (values[i] - targets->centre) / targets->unit;
    return true;
}

bool targets_make(Targets *targets, const Corpus *corpus, size_t training, bool regression,
                  const char *positive, const Reporter *reporter, Error *error) {
    if (corpus->documents[0].label == NO_SYMBOL)
        return FAIL(
            error,
            "%s: the documents have no labels to learn; write LABEL<TAB>TEXT, or give them with "
            "--labels, --label-from for a column or key, or --file-labels for a class a file",
            corpus_source(corpus, 0));
    if (training < corpus->document_count && corpus->documents[training].label == NO_SYMBOL)
        return FAIL(error,
                    "%s: the documents have no labels to compare the candidates by; give --dev a "
                    "file that holds its labels",
                    corpus_source(corpus, training));
    targets->count = corpus->document_count;
    targets->training = training;
    targets->values = allocate(targets->count, sizeof *targets->values);
    if (!targets->values)
        return FAIL_MEMORY(error);
    return regression ? find_quantities(targets, corpus, error)
                      : find_classes(targets, corpus, positive, reporter, error);
}

void targets_free(Targets *targets) {
    class_set_free(&targets->classes);
    free(targets->values);
    *targets = (Targets){0};
}
