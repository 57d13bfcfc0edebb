#include "input/input.h"

#include "input/checks/letters.h"
#include "input/lists.h"
#include "input/operand.h"
#include "input/preview.h"

static bool open_list(Input *input, const char *path, const InputSide *side) {
    SourceOptions how = {.encoding = side->layout.encoding, .prefer_utf8 = true};
    return open_source(input, path, how, input->builder.error);
}

static bool review_list(const Input *input) {
    const Source *source = &input->source;
    review_oddity(input->reporter, ODD_STRAY_BYTE, source->name, source->first_stray_line,
                  source->decoder.strays);
    return true;
}

/* Whether any corpus is of characters, and has no space and none beyond ASCII. */
static bool has_sequences(const Corpora *corpora) {
    for (size_t i = 0; i < corpora->count; i++) {
        const Vocabulary *symbols = &corpora->items[i]->factors[0].vocabulary;
        bool letters = corpora->items[i]->characters;
        for (Symbol s = 0; letters && s < symbols->count; s++)
            letters = (signed char)*vocabulary_text(symbols, s) > ' ';
        if (letters)
            return true;
    }
    return false;
}

static bool check_missing_labels(const Corpus *corpus, Span documents, Error *error) {
    size_t missing = 0, first = 0;
    for (size_t i = documents.begin; i < documents.end; i++)
        if (corpus->documents[i].label == NO_SYMBOL && !missing++)
            first = i;
    return !missing || missing == span_size(documents) ||
           FAIL(error,
                "%s:%zu: this document has no label (missing for %zu of %zu); label all or none",
                corpus_source(corpus, first), corpus->documents[first].line, missing,
                span_size(documents));
}

static bool read_side(Input *input, const InputSide *side, const char *name, Span *documents) {
    CorpusBuilder *builder = &input->builder;
    documents->begin = builder->corpus->document_count;
    input->oddities.counts[ODD_BLANK_LINE] = 0;
    input->after_sequences = has_sequences(builder->corpora);
    for (size_t i = 0; i < side->paths.count; i++)
        if (!read_operand(input, side, i))
            return false;
    documents->end = builder->corpus->document_count;
    if (!side->labels)
        return check_missing_labels(builder->corpus, *documents, builder->error);
    return open_list(input, side->labels, side) &&
           read_labels(builder, input->reporter, *documents, name,
                       input->oddities.counts[ODD_BLANK_LINE]) &&
           review_list(input);
}

/* Before any other rows are read, as those are cut by what the columns are written in. */
static bool read_columns(Input *input, const InputSide *side, const char *name, Span *columns) {
    const Corpora *corpora = input->builder.corpora;
    bool ok = read_side(input, side, name, columns);
    for (size_t i = 0; ok && i < corpora->count; i++)
        ok = letters_settle(corpora->items[i], *columns, input->options->letter_rule) ||
             FAIL_MEMORY(input->builder.error);
    return ok;
}

static bool allow_no_labels(const Input *input, const char *name) {
    const char *key = input->options->inputs.layout.label_from;
    return !key || input->options->no_labels ||
           FAIL_USAGE(input->builder.error,
                      "%s: no document has a label named '%s'; choose another with --label-from",
                      name, key);
}

static bool read_all(Input *input, Sides *sides) {
    const InputOptions *options = input->options;
    CorpusBuilder *builder = &input->builder;
    Corpus *corpus = builder->corpus;
    const InputSide *columns = options->train.paths.count ? &options->train : &options->inputs;
    for (Cutter *cutter = builder->cutters; cutter < builder->cutters + builder->corpora->count;
         cutter++) {
        const char *path = cutter->corpus->cutting.stop_words;
        if (path && !(open_list(input, path, columns) && read_stop_words(cutter, input->reporter) &&
                      review_list(input)))
            return false;
    }
    bool apart = columns == &options->train;
    if (!read_columns(input, columns, apart ? "TRAIN" : "INPUT", &sides->columns))
        return false;
    sides->rows = sides->columns;
    if (apart && !read_side(input, &options->inputs, "INPUT", &sides->rows))
        return false;
    if (!corpus->factor_count)
        return FAIL(builder->error, "%s: no tokens; check that this is the right input",
                    corpus_source(corpus, 0));
    if (!corpus->labels.count && !allow_no_labels(input, corpus_source(corpus, 0)))
        return false;
    review_oddities(input->reporter, &input->oddities, builder);
    for (Cutter *cutter = builder->cutters; cutter < builder->cutters + builder->corpora->count;
         cutter++) {
        TextList vectors = cutter->corpus->cutting.vectors;
        for (size_t i = 0; i < vectors.count; i++)
            if (!open_list(input, strchr(vectors.items[i], '=') + 1, columns) ||
                !read_vectors(cutter, input->reporter,
                              &cutter->corpus->factors[cutter->vector_factors[i]]))
                return false;
    }
    return true;
}

bool input_read(const InputOptions *options, const Reporter *reporter, const Corpora *corpora,
                Sides *sides, Error *error) {
    Input input = {options, reporter,
                   .builder = {options, corpora, error, .source = &input.source}};
    bool ok = builder_start(&input.builder) && read_all(&input, sides);

    source_close(&input.source);
    builder_free(&input.builder);
    return ok;
}

static bool feed_all(Input *input) {
    const InputSide *side = &input->options->inputs;
    const Feed *feed = input->options->feed;
    recall_plan(&feed->layout, input->builder.corpus->file_columns, &input->precedent);
    input->after_sequences = has_sequences(input->builder.corpora);
    input->folder_format = feed->layout.format;
    if (side->labels) {
        if (!open_list(input, side->labels, side))
            return false;
        input->feeder.labels = input->source;
        input->source = (Source){0};
    }
    for (size_t i = 0; i < side->paths.count; i++)
        if (!read_operand(input, side, i))
            return false;
    review_oddities(input->reporter, &input->oddities, &input->builder);
    return feeder_finish(&input->feeder) &&
           (input->feeder.labelled || allow_no_labels(input, intake_name(side->paths.items[0])));
}

bool input_feed(const InputOptions *options, const Reporter *reporter, const Corpora *corpora,
                Error *error) {
    Input input = {options, reporter,
                   .builder = {options, corpora, error, .source = &input.source}};
    bool ok = builder_start(&input.builder);
    if (ok) {
        feeder_start(&input.feeder, &input.builder);
        ok = feed_all(&input);
        ok = feeder_flush(&input.feeder, ok ? error : &(Error){0}) && ok;
    }
    source_close(&input.feeder.labels);
    source_close(&input.source);
    builder_free(&input.builder);
    return ok;
}
