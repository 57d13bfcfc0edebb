#include "input/format/readers.h"

enum { PLAIN_TEXT = USES_SPLIT | USES_WORDS | USES_LOWERCASE };

static const FormatReader formats[] = {
    [INPUT_TOKENS] = {"tokens", read_tokens,
                      USES_LOWERCASE | USES_UNIT | USES_SENTENCE_END | USES_LABEL_FROM},
    [INPUT_CONLLU] = {"conllu", read_conllu, USES_LOWERCASE | USES_UNIT | USES_LABEL_FROM},
    [INPUT_MOSES] = {"moses", read_moses, USES_LOWERCASE},
    [INPUT_LINES] = {"lines", read_lines, PLAIN_TEXT | USES_KEEP_EMPTY},
    [INPUT_TABLE] = {"table", read_table, PLAIN_TEXT | USES_LABEL_FROM | USES_COLUMNS},
    [INPUT_FILES] = {"files", read_file, PLAIN_TEXT},
    [INPUT_FASTA] = {"fasta", read_fasta, USES_SPLIT | USES_LABEL_FROM},
};

const FormatReader *format_of(InputFormat format) {
    return &formats[format];
}

const char *format_unusable_option(const InputOptions *options, unsigned usable) {
    const struct {
        const char *name;
        bool given;
        unsigned need;
    } uses[] = {
        {"--split", options->split != SPLIT_DEFAULT, USES_SPLIT},
        {"--split=words", options->split == SPLIT_WORDS, USES_WORDS},
        {"--split=spaces", options->split == SPLIT_SPACES, USES_WORDS},
        {"--keep-punctuation", options->keep_punctuation, USES_WORDS},
        {"--lowercase", options->lowercase, USES_LOWERCASE},
        {"--unit", options->unit != UNIT_DEFAULT, USES_UNIT},
        {"--sentence-end", options->sentence_end != NULL, USES_SENTENCE_END},
        {"--label-from", options->label_from != NULL, USES_LABEL_FROM},
        {"--text-from", options->text_from.count > 0, USES_COLUMNS},
        {"--id-from", options->id_from != NULL, USES_COLUMNS},
        {"--delimiter", options->delimiter != '\0', USES_COLUMNS},
        {"--header", options->header != HEADER_DETECT, USES_COLUMNS},
        {"--keep-empty", options->keep_empty, USES_KEEP_EMPTY},
    };
    for (size_t i = 0; i < sizeof uses / sizeof *uses; i++)
        if (uses[i].given && !(usable & uses[i].need))
            return uses[i].name;
    return NULL;
}

void replace_unknown_lemmas(Slice *columns, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (slice_equal(columns[i], SLICE("<unknown>")))
            columns[i] = columns[0];
}
