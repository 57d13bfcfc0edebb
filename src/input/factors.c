#include "input/factors.h"

#include <stdio.h>

static const char *const conllu_names[CONLLU_COLUMNS] = {
    "id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc",
};

enum { USUAL_CONLLU_FACTORS = 3 };

static const char *file_of(const Reading *reading, Shape shape) {
    return vocabulary_text(&reading->corpus->sources, shape.source);
}

bool factors_find_column(const Reading *reading, const char *option, Slice name, size_t *column) {
    Shape shape = reading->shape;
    if (!slice_to_count(name, column)) {
        *column = 0;
        for (size_t i = 0; shape.conllu && i < CONLLU_COLUMNS; i++)
            if (slice_equal_any_case(name, slice_of(conllu_names[i])))
                *column = i + 1;
    }
    if (shape.conllu && (*column <= CONLLU_FORM || *column > CONLLU_COLUMNS))
        return FAIL_USAGE(reading->error,
                          "%s: %s names '%.*s', which is no factor of CoNLL-U; give form, lemma, "
                          "upos, xpos, feats or deprel, or a column from 2 (the form) to 10",
                          file_of(reading, shape), option, SHOWN(name));
    if (!*column || *column > shape.columns)
        return FAIL_USAGE(reading->error,
                          "%s: %s names '%.*s', but as %s the file has %zu column%s; give numbers "
                          "from 1 to %zu",
                          file_of(reading, shape), option, SHOWN(name), shape.format, shape.columns,
                          shape.columns == 1 ? "" : "s", shape.columns);
    return true;
}

static bool choose_factors(Reading *reading) {
    Corpus *corpus = reading->corpus;
    TextList names = reading->options->factors;
    Shape shape = reading->shape;
    size_t usual = shape.conllu ? USUAL_CONLLU_FACTORS : shape.columns;
    size_t count = names.count ? names.count : reading->options->single_factor ? 1 : usual;
    for (size_t d = 0; d < count; d++) {
        size_t *column = &corpus->factors[d].column;
        *column = d + 1 + (shape.conllu ? CONLLU_FORM : 0);
        if (names.count &&
            !factors_find_column(reading, "--factors", slice_of(names.items[d]), column))
            return false;
    }
    corpus->factor_count = count;
    corpus->characters = shape.characters;
    return true;
}

typedef struct {
    char text[64];
} ShapeText;

static ShapeText describe(Shape shape) {
    ShapeText description;
    snprintf(description.text, sizeof description.text, "%s, %zu column%s%s", shape.format,
             shape.columns, shape.columns == 1 ? "" : "s",
             shape.characters ? " of characters" : "");
    return description;
}

static bool set_shape(Reading *reading, Shape shape) {
    shape.format = reading->format_name;
    shape.source = reading->source_symbol;
    if (shape.columns > MAX_FACTORS)
        return FAIL_HERE(&reading->source,
                         "%zu factors, but the limit is %d; if this is plain text, give -i lines",
                         shape.columns, MAX_FACTORS);
    Shape first = reading->shape;
    if (!first.columns) {
        reading->shape = shape;
        return choose_factors(reading);
    }
    if (shape.columns == first.columns && shape.conllu == first.conllu &&
        shape.characters == first.characters)
        return true;
    return FAIL(reading->error,
                "%s: its factors (%s) differ from those of %s (%s); all files must have the same "
                "columns, so convert one, or settle the format with --input-format or --split",
                reading->source.name, describe(shape).text, file_of(reading, first),
                describe(first).text);
}

bool factors_of_columns(Reading *reading, size_t columns) {
    return set_shape(reading, (Shape){.columns = columns});
}

bool factors_of_conllu(Reading *reading) {
    return set_shape(reading, (Shape){.columns = CONLLU_COLUMNS, .conllu = true});
}

bool factors_of_text(Reading *reading, Split usual) {
    Split split = reading->split = reading->options->split ? reading->options->split : usual;
    return set_shape(
        reading, (Shape){.columns = 1, .characters = split == SPLIT_CHARS || split == SPLIT_BYTES});
}
