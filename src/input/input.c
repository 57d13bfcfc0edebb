#include "input/input.h"

#include "input/format/readers.h"
#include "input/lists.h"
#include "input/review.h"
#include "input/vectors.h"

/* One INPUT or TRAIN, which may be a folder. */
typedef struct {
    Reading *reading;
    const char *path;
    bool last;
} Argument;

static bool choose_format(const Argument *argument, const FormatReader **format) {
    Reading *reading = argument->reading;
    InputFormat choice = reading->options->format;
    if (!choice && reading->path_in_folder.length)
        choice = INPUT_FILES;
    if (!choice && !format_detect(reading, &choice))
        return false;
    *format = format_of(choice);
    reading->format_name = (*format)->name;
    /* An option is of use if any of the files can use it, which only the last one settles. */
    reading->usable_options |= (*format)->options;
    const char *option = format_unusable_option(reading->options, reading->usable_options);
    return !option || !argument->last ||
           FAIL_USAGE(reading->error,
                      "%s: read as %s, which cannot use %s; leave it out, or give --input-format",
                      intake_name(argument->path), (*format)->name, option);
}

static Slice path_within(const char *path, const char *folder) {
    Slice rest = slice_of(path + strlen(folder));
    return slice_from(rest, slice_starts(rest, SLICE("/")));
}

static bool read_path(void *context, const char *path, Error *error) {
    const Argument *argument = context;
    Reading *reading = argument->reading;
    const InputOptions *options = reading->options;
    Source *source = &reading->source;
    const char *name = intake_name(path);
    if (!vocabulary_add(&reading->corpus->sources, name, strlen(name), &reading->source_symbol))
        return FAIL_MEMORY(error);
    reading->path_in_folder = path_within(path, argument->path);
    SourceOptions how = {.encoding = options->encoding,
                         .keep_strays = options->split == SPLIT_BYTES,
                         .memory = options->memory};
    const FormatReader *format;
    bool ok = source_open(source, path, how, error) && choose_format(argument, &format) &&
              format->read(reading) && reading_check_memory(reading, source, 0);
    reading_tally(reading, &reading->strays, source->first_stray_line, source->decoder.strays);
    reading->earlier_bytes += source->offset;
    source_close(source);
    return ok;
}

static bool read_argument(Argument argument) {
    Reading *reading = argument.reading;
    const Corpus *corpus = reading->corpus;
    size_t documents = corpus->document_count, tokens = corpus->token_count;
    if (!input_visit_files(argument.path, read_path, &argument, reading->error))
        return false;
    documents = corpus->document_count - documents;
    tokens = corpus->token_count - tokens;
    const char *name = intake_name(argument.path);
    if (!documents)
        return FAIL(reading->error, "%s: no documents; check that this is the right input", name);
    report(reading->reporter, REPORT_DETAIL, "%s: read as %s: %zu document%s, %zu token%s", name,
           reading->format_name, documents, documents == 1 ? "" : "s", tokens,
           tokens == 1 ? "" : "s");
    return true;
}

static bool read_side(Reading *reading, bool train, Span *side) {
    const InputOptions *options = reading->options;
    TextList paths = train ? options->train : options->inputs;
    const char *labels = train ? options->train_labels : options->labels;
    size_t first = reading->corpus->document_count;
    reading->labels_from_file = labels != NULL;
    for (size_t i = 0; i < paths.count; i++)
        if (!read_argument((Argument){reading, paths.items[i], !train && i + 1 == paths.count}))
            return false;
    reading->labels_from_file = false;
    *side = (Span){first, reading->corpus->document_count};
    return labels ? read_labels(reading, labels, *side, train ? "TRAIN" : "INPUT")
                  : guard_missing_labels(reading, *side);
}

static bool check_findings(const Reading *reading) {
    const Corpus *corpus = reading->corpus;
    const char *key = reading->options->label_from;
    if (!corpus->factor_count)
        return FAIL(reading->error, "%s: no tokens; check that this is the right input",
                    corpus_source(corpus, 0));
    return !key || corpus->labels.count ||
           FAIL_USAGE(
               reading->error,
               "%s: --label-from names '%s', but no document has such a label; check the name",
               corpus_source(corpus, 0), key);
}

static bool read_all(Reading *reading) {
    const InputOptions *options = reading->options;
    Sides *sides = &reading->sides;
    if ((options->stop_words && !read_stop_words(reading, options->stop_words)) ||
        (options->train.count && !read_side(reading, true, &sides->columns)) ||
        !read_side(reading, false, &sides->rows))
        return false;
    if (!options->train.count)
        sides->columns = sides->rows;
    return check_findings(reading) && guard_corpus(reading) && read_vectors(reading);
}

static bool check_format(const InputOptions *options, Error *error) {
    const FormatReader *format = format_of(options->format);
    const char *option = options->format ? format_unusable_option(options, format->options) : NULL;
    return !option || FAIL_USAGE(error, "the input format %s cannot use %s; leave it out",
                                 format->name, option);
}

bool input_read(const InputOptions *options, const Reporter *reporter, Corpus *corpus, Sides *sides,
                Error *error) {
    Reading reading = {.options = options, .reporter = reporter, .corpus = corpus, .error = error};
    bool ok = check_format(options, error) && reading_start(&reading) && read_all(&reading);
    *sides = reading.sides;
    reading_free(&reading);
    return ok;
}
