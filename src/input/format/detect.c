/* The format of a file, by its first lines and then by its name. */
#include "base/memory.h"
#include "input/format/delimiters.h"
#include "input/format/outline.h"
#include "input/format/readers.h"
#include "input/format/survey.h"
#include "input/format/tokens.h"

enum { ENOUGH_LINES = 20, ENOUGH_ROWS = 4, FIRST_LINES = 6, SHORTEST_SEQUENCE = 8 };

/* Counts over the lines that are neither blank nor markup. */
typedef struct {
    size_t lines, tabbed, spaced_cell, long_cell, long_lines;
    size_t with_words[MAX_FACTORS + 1]; /* by the number of words */
    size_t breaks;                      /* runs of blank lines between two lines */
    size_t marks;
} Census;

static void count_line(Census *census, Slice line) {
    Slice cells[MAX_FACTORS];
    size_t count = slice_fields(line, '\t', cells, MAX_FACTORS);
    bool spaced = false, prose = false;
    for (size_t i = 0; i < smaller(count, MAX_FACTORS); i++) {
        spaced = spaced || slice_has(cells[i], ' ');
        prose = prose || is_prose(cells[i]);
    }
    size_t words = slice_fields(line, ' ', NULL, 0);
    census->lines++;
    census->tabbed += count > 1;
    census->spaced_cell += count > 1 && spaced;
    census->long_cell += count > 1 && prose && !spaced;
    census->long_lines += words == 1 && prose;
    census->with_words[words <= MAX_FACTORS ? words : 0]++;
}

static Census take_census(const Reading *reading, Source preview) {
    Census census = {0};
    bool after_blank = false;
    for (Slice line; source_next(&preview, &line);) {
        Tag tag;
        line = slice_trim(line);
        LineKind kind = tokens_classify(line, (TokenColumns){' ', 0}, &tag);
        if (kind == LINE_TOKEN) {
            census.breaks += after_blank && census.lines;
            after_blank = false;
            count_line(&census, line);
        } else if (kind == LINE_BLANK) {
            after_blank = true;
        } else {
            census.marks += kind == LINE_DOCSTART || outline_heeds(reading, line);
        }
    }
    return census;
}

static InputFormat format_by_name(const char *path) {
    static const struct {
        const char *suffix;
        InputFormat format;
    } suffixes[] = {
        {".csv", INPUT_TABLE},   {".conllu", INPUT_CONLLU}, {".vrt", INPUT_TOKENS},
        {".vert", INPUT_TOKENS}, {".fasta", INPUT_FASTA},   {".fa", INPUT_FASTA},
        {".fna", INPUT_FASTA},   {".faa", INPUT_FASTA},
    };
    Slice name = slice_of(path);
    if (name.length > 3 && slice_equal_any_case(slice_from(name, name.length - 3), SLICE(".gz")))
        name.length -= 3;
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++) {
        Slice suffix = slice_of(suffixes[i].suffix);
        if (name.length > suffix.length &&
            slice_equal_any_case(slice_from(name, name.length - suffix.length), suffix))
            return suffixes[i].format;
    }
    return INPUT_AUTO;
}

static bool is_fasta_record(Slice header, Slice sequence) {
    size_t letters = 0;
    while (letters < sequence.length && is_letter(sequence.bytes[letters]))
        letters++;
    return header.length > 1 && header.bytes[0] == '>' && !slice_has(header, '\t') &&
           letters == sequence.length && letters >= SHORTEST_SEQUENCE;
}

static const char *foreign_kind(const Slice lines[FIRST_LINES]) {
    static const struct {
        const char *start, *kind;
    } starts[] = {
        {"{\"", "JSON; convert it to CSV"},
        {"[{\"", "JSON; convert it to CSV"},
        {"@relation ", "ARFF; convert it to CSV"},
        {"@RELATION ", "ARFF; convert it to CSV"},
        {"LOCUS     ", "GenBank; convert it to FASTA"},
        {"# STOCKHOLM 1", "a Stockholm alignment; convert it to FASTA"},
        {"CLUSTAL ", "a Clustal alignment; convert it to FASTA"},
    };
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (slice_starts(lines[0], slice_of(starts[i].start)))
            return starts[i].kind;
    if ((slice_equal(lines[0], SLICE("[")) || slice_equal(lines[0], SLICE("{"))) &&
        (slice_starts(lines[1], SLICE("{")) || slice_starts(lines[1], SLICE("\""))))
        return "JSON; convert it to CSV";
    if (slice_starts(lines[0], SLICE("@")) && !slice_has(lines[1], ' ') &&
        slice_starts(lines[2], SLICE("+")))
        return "FASTQ; convert it to FASTA";
    for (size_t i = 1; i + 1 < FIRST_LINES; i++)
        if (is_fasta_record(lines[i], lines[i + 1]))
            return "FASTA under a title; start each line of the title with ';'";
    return NULL;
}

/* Formats that would pass for plain lines, and give a matrix of their syntax. */
static bool refuse_foreign(Reading *reading, Source preview) {
    Slice lines[FIRST_LINES], line;
    for (size_t i = 0; i < FIRST_LINES; i++)
        lines[i] = SLICE("");
    for (size_t i = 0; i < FIRST_LINES && source_next(&preview, &line); i += line.length > 0)
        lines[i] = line = slice_trim(line);
    const char *kind = foreign_kind(lines);
    return !kind ||
           FAIL(reading->error, "%s: this looks like %s, or give -i lines to read it as is",
                reading->source.name, kind);
}

static bool refuse_conflict(Reading *reading, const char *evidence, InputFormat a, InputFormat b) {
    const char *first = format_of(a)->name, *second = format_of(b)->name;
    return FAIL(reading->error, "%s: the format may be %s or %s, as %s; give -i %s or -i %s",
                reading->source.name, first, second, evidence, first, second);
}

static bool judge_tabs(Reading *reading, const Census *census, const Survey *survey,
                       InputFormat *format) {
    const InputOptions *options = reading->options;
    size_t prose = census->spaced_cell + census->long_cell;
    bool text_option = options->split || options->keep_punctuation;
    bool token_option = options->sentence_end || options->unit;
    bool as_before = reading->table_delimiter && !census->breaks;
    if ((text_option || as_before) && survey->columns == 2 && !census->marks) {
        *format = INPUT_TABLE;
        return true;
    }
    /* Long cells in sentences are morphology, not text. */
    bool in_sentences = census->marks || census->breaks * 100 > census->lines;
    bool mostly_prose =
        (in_sentences && survey->columns != 2 ? census->spaced_cell : prose) * 2 >= census->tabbed;
    *format = mostly_prose ? INPUT_TABLE : INPUT_TOKENS;
    if (mostly_prose && census->marks)
        return refuse_conflict(reading, "it has both sentence marks and spaces in its columns",
                               INPUT_TOKENS, INPUT_TABLE);
    if (!mostly_prose && !in_sentences && !token_option &&
        census->spaced_cell * 10 > census->tabbed)
        return refuse_conflict(reading, "only some of its lines have spaces in a column",
                               INPUT_TOKENS, INPUT_TABLE);
    return true;
}

static bool has_spaced_columns(const Reading *reading, const Census *census) {
    size_t equal = 0;
    for (size_t words = 1; words <= MAX_FACTORS; words++)
        equal = larger(equal, census->with_words[words]);
    /* One line that differs is a fault to report, not a reason to read the file as prose. */
    bool regular = equal == census->lines || (census->marks && equal * 4 >= census->lines * 3) ||
                   (census->lines >= ENOUGH_LINES && equal * 10 >= census->lines * 9);
    /* A test set may be a single sentence. */
    bool as_before = reading->shape.columns && census->lines > 1 &&
                     strcmp(reading->shape.format, format_of(INPUT_TOKENS)->name) == 0 &&
                     census->with_words[reading->shape.columns] == census->lines;
    if (census->marks || reading->options->sentence_end || as_before)
        return regular;
    bool double_spaced = census->breaks + 1 == census->lines;
    return regular && census->breaks && !double_spaced && census->long_lines * 2 < census->lines;
}

/* Whether each line is one of a few labels, a comma or semicolon, and a text, in either order. */
static bool may_be_bare_csv(const Survey *survey) {
    if (survey->columns != 2 || survey->rows < ENOUGH_ROWS || survey->regular < survey->rows ||
        (survey->padded_rows * 2 > survey->rows && survey->rows < ENOUGH_LINES))
        return false;
    for (size_t i = 0; i < 2; i++)
        if (!survey->front[i].prose && survey->front[i].distinct * 2 <= survey->rows + 1 &&
            survey->front[i].distinct > 1)
            return true;
    return false;
}

static bool judge_no_tabs(Reading *reading, const Census *census, const Survey *survey,
                          InputFormat *format) {
    const InputOptions *options = reading->options;
    InputFormat named = format_by_name(reading->source.name);
    bool plain = options->split || options->keep_punctuation || options->keep_empty;
    *format = named ? named : INPUT_LINES;
    if (named == INPUT_TABLE)
        return true;
    if (!plain && has_spaced_columns(reading, census))
        *format = INPUT_TOKENS;
    if (*format != INPUT_LINES)
        return true;
    if (census->marks && !plain)
        return refuse_conflict(reading, "it has sentence or document marks but no equal columns",
                               INPUT_TOKENS, INPUT_LINES);
    return !may_be_bare_csv(survey) ||
           refuse_conflict(reading, "each line has what may be a label, but there is no header",
                           INPUT_TABLE, INPUT_LINES);
}

/* After a table, a file that is none may be its test set as plain lines. */
static bool options_mean_table(const Reading *reading) {
    const InputOptions *options = reading->options;
    return options->delimiter || options->header ||
           (options->text_from.count && !(reading->usable_options & USES_COLUMNS));
}

/* A word such as "text" above lines of prose. */
static bool has_lone_heading(Source preview, const Survey *survey) {
    Slice line;
    return source_next(&preview, &line) && is_usual_text_name(slice_trim(line)) &&
           !survey->front[0].first_recurs && survey->prose_rows * 2 >= survey->rows;
}

/* After a table, it is the header of a test set. */
static bool judge_lone_heading(Reading *reading, const Survey *survey, InputFormat *format) {
    *format = INPUT_TABLE;
    return reading->table_delimiter || format_by_name(reading->source.name) == INPUT_TABLE ||
           FAIL_AT(&reading->source, survey->first_line,
                   "this line may be the header of a table or one of the lines; remove it, or give "
                   "--header=yes or -i lines");
}

static bool judge_columns(Reading *reading, Source preview, InputFormat *format) {
    Survey survey;
    if (!survey_table(reading, preview, &survey))
        return false;
    Census census = take_census(reading, preview);
    bool header = survey_has_header(&survey) && (survey.columns > 1 || survey.names == NAMES_BOTH);
    bool quoted_marks = header && survey.dialect.quoting; /* a cell may hold lines of HTML */
    if (quoted_marks || (!census.marks && (header || options_mean_table(reading)))) {
        *format = INPUT_TABLE;
        return true;
    }
    if (!census.marks && !census.tabbed && has_lone_heading(preview, &survey))
        return judge_lone_heading(reading, &survey, format);
    if (!census.lines && !reading->source.ended)
        return FAIL(reading->error,
                    "%s: it starts with so many lines with no data that its format is unclear; "
                    "give --input-format",
                    reading->source.name);
    if (census.tabbed && census.tabbed * 2 >= census.lines)
        return judge_tabs(reading, &census, &survey, format);
    return judge_no_tabs(reading, &census, &survey, format);
}

/* Each of these formats would make symbols of whole rows, or words of the labels. */
static bool refuse_unread_columns(Reading *reading, Source preview, InputFormat format) {
    if (format != INPUT_LINES && format != INPUT_TOKENS && format != INPUT_MOSES)
        return true;
    char delimiter = delimiter_in_tokens(preview, format == INPUT_TOKENS);
    if (delimiter)
        return FAIL(reading->error,
                    "%s: this looks like a token a line with '%c' between its columns, but only "
                    "tabs or spaces split those; save it with tabs, or give -i %s to read it as is",
                    reading->source.name, delimiter, format_of(format)->name);
    if (format != INPUT_LINES || looks_like_fasttext(preview))
        return true;
    delimiter = delimiter_in_lines(preview, reading->table_delimiter);
    return !delimiter ||
           FAIL(reading->error,
                "%s: the format may be table or lines, as '%c' sets off what may be a label or id "
                "in its lines; give --delimiter='%c' or -i lines",
                reading->source.name, delimiter, delimiter);
}

bool format_detect(Reading *reading, InputFormat *format) {
    Source preview;
    if (!source_preview(&reading->source, &preview))
        return false;
    *format = looks_like_fasta(preview)                               ? INPUT_FASTA
              : looks_like_conllu(preview)                            ? INPUT_CONLLU
              : !reading->options->split && looks_like_moses(preview) ? INPUT_MOSES
              : looks_like_fasttext(preview)                          ? INPUT_LINES
                                                                      : INPUT_AUTO;
    if (*format == INPUT_MOSES && reading->options->delimiter)
        *format = INPUT_TABLE;
    return (*format ||
            (refuse_foreign(reading, preview) && judge_columns(reading, preview, format))) &&
           refuse_unread_columns(reading, preview, *format);
}
