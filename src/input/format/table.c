/* A row of a TSV or CSV file is a document. */
#include "input/factors.h"
#include "input/format/layout.h"
#include "input/format/readers.h"
#include "input/text/split.h"

typedef struct {
    Reading *reading;
    Dialect dialect;
    Layout layout;
    Buffer header; /* its cells, each with a NUL after it */
} Table;

static bool remember_header(Table *table, const Row *row) {
    for (size_t i = 0; i < row->width; i++)
        if (!buffer_append(&table->header, row->cells[i].bytes, row->cells[i].length) ||
            !buffer_append(&table->header, "", 1))
            return FAIL_MEMORY(table->reading->error);
    return true;
}

/* The header comes again where files were joined. */
static bool is_header(const Table *table, const Row *row) {
    Slice rest = slice_of_buffer(&table->header), name;
    for (size_t i = 0; i < row->width; i++)
        if (!slice_cut(rest, '\0', &name, &rest) || !slice_equal(name, row->cells[i]))
            return false;
    return !rest.length && row->width > 1;
}

/* In LABEL<TAB>TEXT nothing can be quoted, so a further tab belongs to the text. */
static bool text_takes_rest(const Table *table) {
    const Layout *layout = &table->layout;
    return table->dialect.delimiter == '\t' && !table->dialect.quoting && !layout->header &&
           layout->columns == 2 && layout->texts[0] == 1;
}

static bool fit_row(Table *table, Row *row) {
    Reading *reading = table->reading;
    size_t columns = table->layout.columns;
    if (row->count >= columns && row->width <= columns)
        return true;
    if (row->width > columns && text_takes_rest(table)) {
        Slice last = row->cells[row->width - 1];
        row->cells[1].length = (size_t)(last.bytes - row->cells[1].bytes) + last.length;
        reading_tally(reading, &reading->extra_tabs, row->line, 1);
        return true;
    }
    size_t count = row->count < columns ? row->count : row->width;
    return FAIL_AT(&reading->source, row->line, "%zu column%s, but the table has %zu; %s", count,
                   count == 1 ? "" : "s", columns,
                   count < columns          ? "mend or remove the row, or give -i lines"
                   : table->dialect.quoting ? "quote any cell that holds the delimiter"
                                            : "remove any tab within a cell");
}

static bool add_row(Table *table, Row *row) {
    Reading *reading = table->reading;
    const Layout *layout = &table->layout;
    if (!fit_row(table, row))
        return false;
    for (size_t t = 0; t < layout->text_count; t++)
        if ((t && (!reading_end_sentence(reading) || !split_text(reading, SLICE(" ")))) ||
            !split_text(reading, row->cells[layout->texts[t]]))
            return false;
    Symbol label, id;
    return reading_label(reading, row_cell(row, layout->label), &label) &&
           reading_id(reading, row_cell(row, layout->id), &id) &&
           reading_end_document(reading, row->line, label, id);
}

static bool next_row(Table *table, Row *row) {
    return row_next(&table->reading->source, table->dialect, row) &&
           reading_check_text(table->reading);
}

static void report_layout(const Table *table, const Row *first) {
    const Layout *layout = &table->layout;
    report(table->reading->reporter, REPORT_DETAIL,
           "%s:%zu: the table starts here, %s a header; its text is in column %zu of %zu",
           table->reading->source.name, first->line, layout->header ? "with" : "without",
           layout->texts[0] + 1, layout->columns);
}

/* Leaves the first row in `row`. Titles that are just like rows may be documents, as when a file
 * was sorted with its header. */
static bool skip_titles(Table *table, const Survey *survey, Row *row) {
    size_t alike = 0;
    while (next_row(table, row)) {
        if (row->line < survey->first_line) {
            alike += row->filled > 1 && row->filled == survey->columns && !row->padded;
            continue;
        }
        if (alike > 1 && !row->after_blank)
            report(table->reading->reporter, REPORT_WARNING,
                   "%s:%zu: %zu rows above this header were skipped as titles; if they are "
                   "documents, move the header to the top",
                   table->reading->source.name, row->line, alike);
        return true;
    }
    return false;
}

static bool read_rows(Table *table, const Survey *survey, Row *row) {
    Reading *reading = table->reading;
    if (!skip_titles(table, survey, row))
        return !reading->source.failed;
    if (!layout_choose(reading, survey, row, &table->layout))
        return false;
    report_layout(table, row);
    if (!(table->layout.header ? remember_header(table, row) : add_row(table, row)))
        return false;
    while (next_row(table, row))
        if (!is_header(table, row) && !add_row(table, row))
            return false;
    return !reading->source.failed;
}

bool read_table(Reading *reading) {
    Source preview;
    Survey survey;
    if (!factors_of_text(reading, SPLIT_WORDS) || !source_preview(&reading->source, &preview) ||
        !survey_table(reading, preview, &survey))
        return false;
    Table table = {.reading = reading, .dialect = survey.dialect};
    reading->table_delimiter = survey.dialect.delimiter;
    Row row = {0};
    bool ok = read_rows(&table, &survey, &row);
    row_free(&row);
    buffer_free(&table.header);
    return ok;
}
