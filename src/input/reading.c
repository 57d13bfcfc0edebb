#include "input/reading.h"

#include "base/memory.h"
#include "input/text/unicode.h"

enum {
    CHECK_EVERY_BYTES = 64 << 10,
    LEAST_TEXT_LIMIT = 1 << 30, /* text that repeats itself takes little memory, but takes time */
};

bool reading_check_text(Reading *reading) {
    Source *source = &reading->source;
    size_t limit = larger(reading->options->memory, LEAST_TEXT_LIMIT);
    return reading->earlier_bytes + source->offset <= limit ||
           FAIL_HERE(source,
                     "the input is over %s of text, too much for the memory; raise --memory",
                     size_text((double)limit).text);
}

bool reading_next_line(Reading *reading, Slice *line) {
    return source_next(&reading->source, line) && reading_check_text(reading);
}

bool reading_check_memory(Reading *reading, Source *source, size_t more) {
    size_t budget = reading->options->memory;
    reading->unchecked_bytes = 0;
    return corpus_bytes(reading->corpus) + vocabulary_bytes(&reading->stop_words) + more <=
               budget ||
           FAIL_HERE(source, "the input needs more than %s of memory; raise --memory, or read less",
                     size_text((double)budget).text);
}

static bool count_growth(Reading *reading, size_t bytes) {
    reading->unchecked_bytes += bytes;
    return reading->unchecked_bytes < CHECK_EVERY_BYTES ||
           reading_check_memory(reading, &reading->source, 0);
}

static bool fold_if_asked(Reading *reading, Slice *text) {
    return !reading->options->lowercase || unicode_fold(text, &reading->folded) ||
           FAIL_MEMORY(reading->error);
}

static bool compose(Reading *reading, Slice *text) {
    return unicode_compose(text, &reading->composed) || FAIL_MEMORY(reading->error);
}

bool reading_normalize(Reading *reading, Slice *text) {
    return compose(reading, text) && fold_if_asked(reading, text);
}

static bool intern(Reading *reading, Vocabulary *vocabulary, Slice text, Symbol *symbol) {
    reading->unchecked_bytes += text.length;
    return vocabulary_add(vocabulary, text.bytes, text.length, symbol) ||
           FAIL_MEMORY(reading->error);
}

static bool is_stop_word(const Reading *reading, Slice form) {
    return reading->stop_words.count &&
           vocabulary_find(&reading->stop_words, form.bytes, form.length) != NO_SYMBOL;
}

static bool add_token(Reading *reading, const Symbol *symbols) {
    Corpus *corpus = reading->corpus;
    if (corpus->token_count - reading->first_token >= MAX_DOCUMENT_TOKENS)
        return FAIL_HERE(&reading->source,
                         "a document has over %d tokens, which is the limit; break it up",
                         MAX_DOCUMENT_TOKENS);
    if (!corpus_add_token(corpus, symbols))
        return FAIL_MEMORY(reading->error);
    source_mark_progress(&reading->source);
    return count_growth(reading, corpus->factor_count * sizeof *symbols);
}

bool reading_add_columns(Reading *reading, const Slice *columns, size_t form) {
    if (reading->stop_words.count) {
        Slice word = columns[form];
        if (!reading_normalize(reading, &word))
            return false;
        if (is_stop_word(reading, word))
            return true;
    }
    Symbol symbols[MAX_FACTORS];
    for (size_t d = 0; d < reading->corpus->factor_count; d++) {
        Factor *factor = &reading->corpus->factors[d];
        Slice text = columns[factor->column - 1];
        if (!text.length)
            return FAIL_HERE(&reading->source, "column %zu is empty; write _ for a missing value",
                             factor->column);
        if (!reading_normalize(reading, &text) ||
            !intern(reading, &factor->vocabulary, text, &symbols[d]))
            return false;
    }
    return add_token(reading, symbols);
}

/* Plain text has one column, but --factors may name it more than once. */
static bool add_plain_token(Reading *reading, Slice text, Symbol *first) {
    *first = NO_SYMBOL;
    if (is_stop_word(reading, text))
        return true;
    Symbol symbols[MAX_FACTORS];
    size_t d = 0;
    do {
        if (!intern(reading, &reading->corpus->factors[d].vocabulary, text, &symbols[d]))
            return false;
    } while (++d < reading->corpus->factor_count);
    *first = symbols[0];
    return add_token(reading, symbols);
}

bool reading_add_word(Reading *reading, Slice word) {
    Symbol symbol;
    return fold_if_asked(reading, &word) && add_plain_token(reading, word, &symbol);
}

bool reading_add_characters(Reading *reading, Slice text) {
    bool bytes = reading->split == SPLIT_BYTES, one_factor = reading->corpus->factor_count == 1;
    for (size_t at = 0, length; at < text.length; at += length) {
        ucs4_t character;
        length = bytes ? 1 : first_character(slice_from(text, at), &character);
        Symbol *successor = &reading->byte_successors[(unsigned char)text.bytes[at]];
        Symbol symbol = *successor - 1;
        bool cached = length == 1 && one_factor;
        if (cached && *successor
                ? !add_token(reading, &symbol)
                : !add_plain_token(reading, (Slice){text.bytes + at, length}, &symbol))
            return false;
        if (cached)
            *successor = symbol + 1;
    }
    return true;
}

bool reading_end_sentence(Reading *reading) {
    return corpus_end_sentence(reading->corpus) || FAIL_MEMORY(reading->error);
}

bool reading_end_document(Reading *reading, size_t line, Symbol label, Symbol id) {
    Corpus *corpus = reading->corpus;
    if (corpus->document_count >= MAX_DOCUMENTS)
        return FAIL_HERE(&reading->source, "over %d documents, which is the limit; read fewer",
                         MAX_DOCUMENTS);
    Document document = {.source = reading->source_symbol, .label = label, .id = id, .line = line};
    if (!corpus_end_document(corpus, document))
        return FAIL_MEMORY(reading->error);
    reading->first_token = corpus->token_count;
    reading->within_text = false;
    reading->gap.length = 0;
    source_mark_progress(&reading->source);
    return count_growth(reading, sizeof document);
}

static bool intern_name(Reading *reading, Vocabulary *names, Slice text, Symbol *symbol) {
    *symbol = NO_SYMBOL;
    text = slice_trim(text);
    return !text.length || (compose(reading, &text) && intern(reading, names, text, symbol) &&
                            count_growth(reading, sizeof(VocabularySlot)));
}

bool reading_label(Reading *reading, Slice text, Symbol *label) {
    return intern_name(reading, &reading->corpus->labels,
                       reading->labels_from_file ? SLICE("") : text, label);
}

bool reading_id(Reading *reading, Slice text, Symbol *id) {
    return intern_name(reading, &reading->corpus->ids, text, id);
}

Slice reading_label_key(const Reading *reading) {
    return reading->options->label_from ? slice_of(reading->options->label_from) : SLICE("label");
}

bool reading_open_list(const Reading *reading, Source *source, const char *path) {
    const InputOptions *options = reading->options;
    SourceOptions how = {
        .encoding = options->encoding, .prefer_utf8 = true, .memory = options->memory};
    return source_open(source, path, how, reading->error);
}

void reading_tally(const Reading *reading, Tally *tally, size_t line, size_t count) {
    if (!tally->count)
        *tally = (Tally){.source = reading->source_symbol, .line = line};
    tally->count += count;
}

void reading_free(Reading *reading) {
    vocabulary_free(&reading->stop_words);
    buffer_free(&reading->gap);
    buffer_free(&reading->composed);
    buffer_free(&reading->folded);
    buffer_free(&reading->breaks);
}
