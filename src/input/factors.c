/* Which columns of the files become the corpus's factors. */
#include "input/cutter.h"

#include <stdio.h>

static const char *const usual_conllu_factors[] = {"form", "lemma", "upos"};

size_t find_named_column(const char *names, Slice name) {
    Slice rest = slice_of(names), word;
    for (size_t column = 0; (word = slice_take_word(&rest)).length; column++)
        if (slice_equal_any_case(word, name))
            return column;
    return NO_COLUMN;
}

static bool find_column(const Cutter *cutter, TokenShape shape, Slice name, const char *advice,
                        size_t *column) {
    if (slice_to_count(name, column))
        --*column;
    else
        *column = shape.names ? find_named_column(shape.names, name) : NO_COLUMN;
    if (shape.names &&
        (*column >= shape.columns || *column == find_named_column(shape.names, SLICE("id"))))
        return FAIL_USAGE(cutter->builder->error,
                          "%s%s: '%.*s' is no factor of CoNLL-U, whose columns here are %s; %s",
                          view_title(cutter->corpus->cutting.view).text,
                          cutter->builder->source->name, SHOWN(name), shape.names, advice);
    return *column < shape.columns ||
           FAIL_USAGE(cutter->builder->error,
                      "%s%s: '%.*s' is no factor, since as %s the file has %zu column%s, numbered "
                      "from 1; %s",
                      view_title(cutter->corpus->cutting.view).text, cutter->builder->source->name,
                      SHOWN(name), input_format_name(shape.format), shape.columns,
                      shape.columns == 1 ? "" : "s", advice);
}

static bool pick_columns(Cutter *cutter, TokenShape shape, size_t *count) {
    const Cutting *cutting = &cutter->corpus->cutting;
    size_t usual = cutting->single_factor ? 1 : shape.names ? 3 : shape.columns;
    *count = cutting->factors.count ? cutting->factors.count : usual;
    for (size_t d = 0; d < *count; d++) {
        const char *name = cutting->factors.count ? cutting->factors.items[d]
                           : shape.names          ? usual_conllu_factors[d]
                                                  : NULL;
        cutter->picks[d] = d;
        if (name && !find_column(cutter, shape, slice_of(name), "choose other --factors",
                                 &cutter->picks[d]))
            return false;
    }
    return true;
}

/* For each FACTOR=FILE. They name distinct factors, so there are no more of them than of those. */
static bool pick_vector_factors(Cutter *cutter, TokenShape shape) {
    TextList vectors = cutter->corpus->cutting.vectors;
    bool taken[MAX_FACTORS] = {false};
    for (size_t i = 0; i < vectors.count; i++) {
        Slice name = {vectors.items[i], strcspn(vectors.items[i], "=")};
        size_t column, d = 0, count = cutter->corpus->factor_count;
        if (!find_column(cutter, shape, name, "name another in --vectors", &column))
            return false;
        while (d < count && cutter->picks[d] != column)
            d++;
        if (d == count)
            return FAIL_USAGE(
                cutter->builder->error,
                "%sthere are vectors for '%.*s', which is not a chosen factor; add it to --factors",
                view_title(cutter->corpus->cutting.view).text, SHOWN(name));
        if (taken[d])
            return FAIL_USAGE(cutter->builder->error,
                              "%scolumn %zu is given vectors twice; give it one file",
                              view_title(cutter->corpus->cutting.view).text, column + 1);
        taken[d] = true;
        cutter->vector_factors[i] = d;
    }
    return true;
}

typedef struct {
    char text[64];
} ShapeText;

static ShapeText describe(InputFormat format, size_t columns, bool characters) {
    ShapeText description;
    snprintf(description.text, sizeof description.text, "%s, %zu column%s%s",
             input_format_name(format), columns, columns == 1 ? "" : "s",
             characters ? " of characters" : "");
    return description;
}

/* Columns that are not chosen may vary, as those of a shared task's test set do. */
static bool is_alike(const Cutter *cutter, TokenShape shape, bool characters) {
    const Corpus *corpus = cutter->corpus;
    bool may_vary = shape.names || (shape.format == INPUT_TOKENS &&
                                    cutter->builder->first_format == INPUT_TOKENS &&
                                    corpus->cutting.factors.count);
    return !shape.names == !corpus->named_columns && characters == corpus->characters &&
           (shape.columns == corpus->file_columns || may_vary);
}

Split split_for(const Corpus *corpus, InputFormat format) {
    Split asked = corpus->cutting.split;
    if (!(input_format_traits(format) & HAS_WORDS))
        return asked == SPLIT_BYTES ? asked : SPLIT_CHARS;
    return asked ? asked : corpus->characters ? SPLIT_CHARS : SPLIT_WORDS;
}

bool cutter_shape(Cutter *cutter, TokenShape shape) {
    const CorpusBuilder *builder = cutter->builder;
    Corpus *corpus = cutter->corpus;
    cutter->split = shape.columns ? SPLIT_DEFAULT : split_for(corpus, shape.format);
    bool characters = cutter->split == SPLIT_CHARS || cutter->split == SPLIT_BYTES;
    size_t count;
    shape.columns += !shape.columns;
    if (shape.columns > MAX_FACTORS)
        return FAIL_HERE(builder->source,
                         "%zu factors, but the limit is %d; if this is plain text, give -i lines",
                         shape.columns, MAX_FACTORS);
    if (corpus->factor_count && !is_alike(cutter, shape, characters))
        return FAIL(builder->error, "%s: its factors (%s) differ from those of %s (%s); %s",
                    builder->source->name, describe(shape.format, shape.columns, characters).text,
                    vocabulary_text(&builder->corpus->sources, builder->first_source),
                    describe(builder->first_format, corpus->file_columns, corpus->characters).text,
                    builder->options->feed
                        ? "prepare it as the training documents were, or give its --input-format"
                        : "all files must have the same columns, so convert one, or settle the "
                          "format with --input-format or --split");
    if (!pick_columns(cutter, shape, &count))
        return false;
    if (corpus->factor_count)
        return true;
    for (size_t d = 0; d < count; d++)
        corpus->factors[d].column = cutter->picks[d] + 1;
    corpus->factor_count = count;
    corpus->characters = characters;
    corpus->file_columns = shape.columns;
    corpus->named_columns = shape.names;
    corpus->from_records = !(input_format_traits(shape.format) & HAS_CASE);
    return pick_vector_factors(cutter, shape);
}
