/* Opens a file or samples a folder, and gathers the evidence by which its plan is decided. */
#include "base/memory.h"
#include "input/operand.h"
#include "input/preview.h"

#include <errno.h>

enum {
    LEAST_TEXT_LIMIT = 1 << 30, /* text that repeats itself takes little memory, but takes time */
    SAMPLED_FILES = 32,
};

bool open_source(Input *input, const char *path, SourceOptions how, Error *error) {
    how.memory = input->options->memory;
    how.intake = (IntakeOptions){input->options->spool, input->options->feed ? feeder_flush : NULL,
                                 &input->feeder};
    source_close(&input->source);
    return source_open(&input->source, path, how, error);
}

/* Bytes that are not UTF-8 can stay only if no corpus is of text. */
static bool takes_only_bytes(const Corpora *corpora) {
    bool only = true;
    for (size_t i = 0; i < corpora->count; i++)
        only &= corpora->items[i]->cutting.split == SPLIT_BYTES;
    return only;
}

static void heed_cuttings(const Corpora *corpora, Evidence *evidence) {
    evidence->plain = evidence->asked->split;
    for (size_t i = 0; i < corpora->count; i++) {
        const Cutting *cutting = &corpora->items[i]->cutting;
        evidence->plain |= cutting->keep_punctuation || (cutting->alphabet && !evidence->precedent);
        if (cutting->factors.count > evidence->factors.count)
            evidence->factors = cutting->factors;
    }
}

bool is_test_side(const Input *input, const InputSide *side) {
    return side == &input->options->inputs &&
           (input->options->feed || input->options->train.paths.count);
}

bool plan_file(Input *input, const Operand *operand, const char *path, ReadingPlan *plan,
               Error *error) {
    const FileLayout *layout = &operand->layout;
    Source *source = &input->source;
    const Feed *feed = input->options->feed;
    SourceOptions how = {.encoding = layout->encoding,
                         .keep_strays = takes_only_bytes(input->builder.corpora),
                         .earlier_bytes = input->text_bytes,
                         .most_bytes = feed ? 0 : larger(input->options->memory, LEAST_TEXT_LIMIT)};
    Evidence evidence = {.options = input->options,
                         .asked = layout,
                         .precedent = input->precedent.layout.format ? &input->precedent : NULL,
                         .labels = &input->builder.corpus->labels,
                         .training_set = operand->side == &input->options->train,
                         .test_set =
                             input->precedent.layout.format && is_test_side(input, operand->side),
                         .answered = feed && !operand->folder,
                         .after_sequences = input->after_sequences,
                         .needs_labels = input->options->needs_labels &&
                                         !input->builder.labels_given && !operand->classed,
                         .error = error};
    heed_cuttings(input->builder.corpora, &evidence);
    *plan = (ReadingPlan){0};
    return open_source(input, path, how, error) && plan_source(source, &evidence, plan);
}

bool is_about_corpus(Slice name) {
    static const char *const stems[] = {"readme",    "license",      "licence", "copying",
                                        "changelog", "contributing", NULL};
    Slice extension;
    slice_cut(name, '.', &name, &extension);
    return slice_among(name, stems);
}

Slice path_within(const Operand *operand, const char *path) {
    Slice rest = slice_of(path + strlen(operand->path));
    return slice_from(rest, slice_starts(rest, SLICE("/")));
}

bool is_loose(const Operand *operand, const char *path) {
    return operand->folder && !slice_has(path_within(operand, path), '/');
}

/* The format that most of a sample of the files plainly have, or else `files`. A treebank comes
 * with more notes than data files, so nearly all of the text will do too. */
static bool decide_folder(Input *input, Operand *operand) {
    size_t votes[INPUT_FORMAT_COUNT] = {0}, bytes[INPUT_FORMAT_COUNT] = {0}, voters = 0,
           all_bytes = 0, doubts = 0;
    size_t count = operand->files.count;
    for (size_t i = 0; i < count; i += divide_up(count, SAMPLED_FILES)) {
        const char *path = vocabulary_text(&operand->files, (Symbol)i);
        if (is_loose(operand, path) &&
            (operand->classed || is_about_corpus(path_within(operand, path))))
            continue;
        ReadingPlan plan;
        Error refusal; /* which reading the file will meet again, if it matters */
        errno = 0;
        if (!plan_file(input, operand, path, &plan, &refusal) && errno == ENOMEM)
            return FAIL_MEMORY(input->builder.error);
        InputFormat format = plan.layout.format;
        bool as_before = input->folder_format && format == input->folder_format;
        bool fits = (plan.evident || as_before) &&
                    (!operand->layout.split || input_format_traits(format) & HAS_TEXT);
        votes[fits ? format : INPUT_FILES]++;
        bytes[fits ? format : INPUT_FILES] += input->source.text.length;
        voters++;
        all_bytes += input->source.text.length;
        doubts += plan.doubts_words;
    }
    operand->layout.format = INPUT_FILES;
    for (InputFormat format = 1; format < INPUT_FORMAT_COUNT; format++)
        if (format != INPUT_FILES &&
            (votes[format] * 2 > voters || bytes[format] * 5 > all_bytes * 4))
            operand->layout.format = format;
    if (doubts * 2 > voters)
        report(input->reporter, REPORT_WARNING,
               "%s: read as files of plain text, but most seem to hold tags, sequences or markup; "
               "give --separator or --input-format, or read one of them alone to learn more, or "
               "else give -i files",
               operand->path);
    return true;
}

/* Loose files beside subfolders are no documents, unless they too can be labelled, or the format
 * that was asked for says that they are. */
bool plan_folder(Input *input, Operand *operand) {
    InputFormat asked = operand->side->layout.format;
    size_t loose = 0, count = operand->files.count;
    bool all_wanted = false;
    for (Symbol i = 0; i < count; i++) {
        const char *path = vocabulary_text(&operand->files, i);
        loose += is_loose(operand, path);
        all_wanted |= asked && asked != INPUT_FILES && is_loose(operand, path) &&
                      !is_about_corpus(path_within(operand, path));
    }
    operand->classed = loose < count && !all_wanted && !input->builder.labels_given;
    return operand->layout.format || decide_folder(input, operand);
}
