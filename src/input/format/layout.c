#include "input/format/layout.h"

#include "base/memory.h"

#include <stdio.h>

enum { ENOUGH_ROWS = 4, LONGEST_HEADING = 3, FEW_CLASSES = 4 };

typedef struct {
    char text[512];
} NameList;

static NameList list_names(const Row *header) {
    NameList list = {""};
    size_t length = 0;
    for (size_t i = 0; i < header->width && length < sizeof list.text; i++)
        length += (size_t)snprintf(list.text + length, sizeof list.text - length, "%s'%.*s'",
                                   i ? ", " : "", SHOWN(header->cells[i]));
    return list;
}

/* Labels repeat and texts hardly do. But numbers may be ids or targets, and the longer prose is
 * text. */
static bool labels_the_other(const Survey *survey, size_t column) {
    const ColumnSurvey *label = &survey->front[column], *text = &survey->front[!column];
    return label->distinct * 3 <= text->distinct * 2 && label->distinct * 2 <= survey->rows + 1 &&
           text->numbers + 1 < survey->rows &&
           (!label->prose || (label->distinct > 1 && label->bytes <= text->bytes));
}

/* Of two columns with no names, the text is the second unless the first is plainly more like it. */
static bool text_comes_first(const Survey *survey) {
    const ColumnSurvey *first = &survey->front[0], *second = &survey->front[1];
    size_t others = survey->rows - 1;
    if ((first->known_labels * 2 > survey->rows) != (second->known_labels * 2 > survey->rows))
        return second->known_labels > first->known_labels;
    if (labels_the_other(survey, 0) || labels_the_other(survey, 1))
        return labels_the_other(survey, 1);
    bool much_longer = first->bytes > 2 * second->bytes;
    if (others ? second->prose * 2 > others : second->first_is_prose)
        return much_longer && first->distinct > second->distinct;
    if (first->prose || first->first_is_prose)
        return much_longer || !(second->prose || second->first_is_prose);
    bool class_numbers = second->numbers == others && second->bytes <= 2 * others;
    return class_numbers && first->numbers < others;
}

static size_t likely_text(const Survey *survey) {
    return text_comes_first(survey) ? 0 : 1;
}

/* Such as "Review text". */
static bool ends_in_text_name(Slice cell) {
    Slice last = cell;
    size_t words = 0;
    for (Slice word; (word = slice_take_word(&cell)).length; words++)
        last = word;
    return words <= LONGEST_HEADING && is_usual_text_name(last);
}

/* Whether the first row is unlike the rest in the way that a header would be. */
static bool first_row_stands_out(const Survey *survey, const Row *first) {
    size_t text_column = likely_text(survey), others = survey->rows - 1;
    const ColumnSurvey *text = &survey->front[text_column], *label = &survey->front[!text_column];
    if (survey->columns != 2 || others < ENOUGH_ROWS || label->first_recurs ||
        label->first_is_number)
        return false;
    bool few_labels = (label->distinct - 1) * 2 <= others;
    bool heading = !text->first_is_prose || ends_in_text_name(row_cell(first, text_column));
    return label->numbers == others ||
           (heading && few_labels &&
            (text->prose * 10 >= others * 9 || label->distinct - 1 <= FEW_CLASSES));
}

static bool is_name(const char *given) {
    size_t number;
    return given && !slice_to_count(slice_of(given), &number);
}

static bool decide_header(Reading *reading, const Survey *survey, const Row *first, bool *header) {
    const InputOptions *options = reading->options;
    *header = options->header == HEADER_YES;
    if (options->header != HEADER_DETECT)
        return true;
    bool named = survey->names && (survey->columns != 2 || !survey_first_row_recurs(survey));
    bool wordy = survey->columns == 2 &&
                 (survey->front[0].first_is_prose || survey->front[1].first_is_prose);
    *header = survey->names == NAMES_BOTH ||
              (options->text_from.count && is_name(options->text_from.items[0])) ||
              (named && (!wordy || is_name(options->label_from)));
    return *header || !(named || first_row_stands_out(survey, first)) ||
           FAIL_AT(&reading->source, first->line,
                   "the row %s may be a header or a document; give --header=yes or --header=no",
                   list_names(first).text);
}

static bool find_name(Reading *reading, const Row *header, Slice name, size_t *column) {
    *column = NO_COLUMN;
    for (size_t i = 0; i < header->count; i++) {
        bool same;
        if (!cell_has_name(reading, header->cells[i], name, &same))
            return false;
        if (same && *column != NO_COLUMN)
            return FAIL_AT(&reading->source, header->line,
                           "columns %zu and %zu are both named '%.*s'; rename one, or choose by "
                           "number with --text-from, --label-from or --id-from",
                           *column + 1, i + 1, SHOWN(name));
        if (same)
            *column = i;
    }
    return true;
}

typedef struct {
    const char *option, *given; /* `given` may be NULL */
    const char *usual;
    bool may_lack;
} Wish;

static bool find_column(Reading *reading, const Row *first, const Layout *layout, Wish wish,
                        size_t *column) {
    size_t number;
    *column = NO_COLUMN;
    if (layout->header &&
        !find_name(reading, first, slice_of(wish.given ? wish.given : wish.usual), column))
        return false;
    if (!wish.given || *column != NO_COLUMN)
        return true;
    if (slice_to_count(slice_of(wish.given), &number) && number && number <= layout->columns)
        *column = number - 1;
    if (*column != NO_COLUMN || wish.may_lack)
        return true;
    if (layout->header)
        return FAIL_USAGE(reading->error, "%s:%zu: %s names '%s', but the columns are %s",
                          reading->source.name, first->line, wish.option, wish.given,
                          list_names(first).text);
    return FAIL_USAGE(reading->error,
                      "%s: %s names '%s', but no header was found; give a number from 1 to %zu",
                      reading->source.name, wish.option, wish.given, layout->columns);
}

static bool find_named_columns(Reading *reading, const Row *first, Layout *layout) {
    const InputOptions *options = reading->options;
    TextList texts = options->text_from;
    if (texts.count > MAX_TEXT_COLUMNS)
        return FAIL_USAGE(reading->error, "--text-from names over %d columns, which is the limit",
                          MAX_TEXT_COLUMNS);
    layout->text_count = larger(texts.count, 1);
    for (size_t t = 0; t < layout->text_count; t++) {
        Wish text = {"--text-from", texts.count ? texts.items[t] : NULL, "text", false};
        if (!find_column(reading, first, layout, text, &layout->texts[t]))
            return false;
    }
    /* A test set may come without the labels that its training set has. */
    bool test_set = reading->sides.columns.end > 0;
    Wish label = {"--label-from", options->label_from, "label", test_set && layout->header};
    /* Only rows are named in the index, so a training set need not have the column. */
    bool training_set = options->train.count && !test_set;
    Wish id = {"--id-from", options->id_from, "id", training_set};
    return find_column(reading, first, layout, label, &layout->label) &&
           find_column(reading, first, layout, id, &layout->id);
}

static bool is_text(const Layout *layout, size_t column) {
    for (size_t t = 0; t < layout->text_count; t++)
        if (layout->texts[t] == column)
            return true;
    return false;
}

/* The one column that has no use yet and whose name passes `test`, if there is such a test. The
 * nameless index that pandas and R write does not count. */
static size_t only_spare(const Layout *layout, const Row *first, bool (*test)(Slice)) {
    size_t found = NO_COLUMN, count = 0;
    for (size_t i = 0; i < layout->columns; i++) {
        Slice name = row_cell(first, i);
        if (i == layout->label || i == layout->id || is_text(layout, i) ||
            (layout->header && (!name.length || (test && !test(name)))))
            continue;
        found = i;
        count++;
    }
    return count == 1 ? found : NO_COLUMN;
}

static bool guess_text(Reading *reading, const Survey *survey, const Row *first, Layout *layout) {
    size_t *text = &layout->texts[0];
    if (layout->header || layout->columns > 1)
        *text = only_spare(layout, first, NULL);
    if (*text == NO_COLUMN && layout->columns == 2) {
        *text = layout->header ? only_spare(layout, first, is_usual_text_name) : NO_COLUMN;
        if (*text == NO_COLUMN && layout->label == NO_COLUMN && layout->id == NO_COLUMN)
            *text = likely_text(survey);
    }
    if (*text != NO_COLUMN)
        return true;
    if (layout->header)
        return FAIL_AT(&reading->source, first->line,
                       "no column is named 'text'; choose among %s with --text-from",
                       list_names(first).text);
    if (layout->columns == 1)
        return FAIL_AT(&reading->source, first->line,
                       "a table with one column and no header; give its --delimiter, or -i lines "
                       "if each line is a document");
    return FAIL_AT(&reading->source, first->line,
                   "a table with %zu columns and no header; number them with --text-from and "
                   "--label-from, or give -i lines, or for a token a line, use tabs and -i tokens",
                   layout->columns);
}

bool layout_choose(Reading *reading, const Survey *survey, const Row *first, Layout *layout) {
    *layout = (Layout){0};
    if (!decide_header(reading, survey, first, &layout->header))
        return false;
    layout->columns = layout->header ? first->width : survey->columns;
    if (!layout->columns) /* the preview held no whole row */
        layout->columns = first->width;
    if (!find_named_columns(reading, first, layout) ||
        (layout->texts[0] == NO_COLUMN && !guess_text(reading, survey, first, layout)))
        return false;
    bool pair = layout->columns == 2;
    if (layout->label == NO_COLUMN && !reading->options->label_from &&
        (pair || (layout->header && only_spare(layout, first, NULL) != NO_COLUMN)))
        layout->label =
            only_spare(layout, first, survey->names || !pair ? is_usual_label_name : NULL);
    return !is_text(layout, layout->label) ||
           FAIL_USAGE(reading->error,
                      "%s: column %zu would be both the text and the label; choose another with "
                      "--text-from or --label-from",
                      reading->source.name, layout->label + 1);
}
