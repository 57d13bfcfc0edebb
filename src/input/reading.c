#include "input/reading.h"

#include "base/memory.h"
#include "input/text/unicode.h"

#include <stdlib.h>

enum {
    CHECK_EVERY_BYTES = 64 << 10,
    LEAST_TEXT_LIMIT = 1 << 30, /* text that repeats itself takes little memory, but takes time */
};

bool reading_start(Reading *reading) {
    reading->spellings = allocate_zeroed(SPELLING_SLOTS, sizeof *reading->spellings);
    return reading->spellings || FAIL_MEMORY(reading->error);
}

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

/* Plain text comes in NFC, and its characters folded too. */
typedef enum { TEXT_RAW, TEXT_COMPOSED, TEXT_NORMAL } TextState;

/* A stop word of plain text is NO_SYMBOL. */
static bool look_up(Reading *reading, size_t factor, Slice text, TextState state, Symbol *symbol) {
    if ((state == TEXT_RAW && !compose(reading, &text)) ||
        (state != TEXT_NORMAL && !fold_if_asked(reading, &text)))
        return false;
    *symbol = NO_SYMBOL;
    return (state != TEXT_RAW && is_stop_word(reading, text)) ||
           intern(reading, &reading->corpus->factors[factor].vocabulary, text, symbol);
}

static inline bool find_symbol(Reading *reading, size_t factor, Slice text, TextState state,
                               Symbol *symbol) {
    if (text.length > SPELLING_BYTES)
        return look_up(reading, factor, text, state, symbol);
    Spelling key = spelling_key(text, factor), *slot = spelling_slot(reading->spellings, key);
    if (!spelling_matches(slot, key)) {
        if (!look_up(reading, factor, text, state, symbol))
            return false;
        *slot = (Spelling){key.head, key.tail, key.kind, *symbol};
    }
    *symbol = slot->symbol;
    return true;
}

static bool count_tokens(Reading *reading, size_t added) {
    const Corpus *corpus = reading->corpus;
    if (corpus->token_count - reading->first_token > MAX_DOCUMENT_TOKENS)
        return FAIL_HERE(&reading->source,
                         "a document has over %d tokens, which is the limit; break it up",
                         MAX_DOCUMENT_TOKENS);
    source_mark_progress(&reading->source);
    return count_growth(reading, added * corpus->factor_count * sizeof(Symbol));
}

static bool add_token(Reading *reading, const Symbol *symbols) {
    return (corpus_add_token(reading->corpus, symbols) || FAIL_MEMORY(reading->error)) &&
           count_tokens(reading, 1);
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
        size_t column = reading->corpus->factors[d].column;
        if (!columns[column - 1].length)
            return FAIL_HERE(&reading->source, "column %zu is empty; write _ for a missing value",
                             column);
        if (!find_symbol(reading, d, columns[column - 1], TEXT_RAW, &symbols[d]))
            return false;
    }
    return add_token(reading, symbols);
}

/* Plain text has one column, but --factors may name it more than once. */
static bool add_plain_token(Reading *reading, Slice text, TextState state, Symbol *first) {
    Symbol symbols[MAX_FACTORS];
    size_t d = 0;
    do {
        if (!find_symbol(reading, d, text, state, &symbols[d]))
            return false;
    } while (++d < reading->corpus->factor_count);
    *first = symbols[0];
    return *first == NO_SYMBOL || add_token(reading, symbols);
}

bool reading_add_word(Reading *reading, Slice word) {
    Symbol symbol;
    return add_plain_token(reading, word, TEXT_COMPOSED, &symbol);
}

/* Adds the one-byte tokens at the start of `text` whose symbols are known, while there is room. */
static size_t add_known_bytes(Reading *reading, Slice text) {
    Corpus *corpus = reading->corpus;
    const Factor *factor = &corpus->factors[0];
    size_t first = corpus->token_count, count = 0;
    size_t most = smaller(text.length, factor->symbol_capacity - first);
    for (; count < most; count++) {
        Symbol successor = reading->byte_successors[(unsigned char)text.bytes[count]];
        if (!successor)
            break;
        factor->symbols[first + count] = successor - 1;
    }
    corpus->token_count += count;
    return count;
}

static bool add_character(Reading *reading, Slice text, size_t *length) {
    ucs4_t character;
    Symbol symbol;
    *length = reading->split == SPLIT_BYTES ? 1 : first_character(text, &character);
    if (!add_plain_token(reading, slice_part(text, 0, *length), TEXT_NORMAL, &symbol))
        return false;
    if (*length == 1 && reading->corpus->factor_count == 1)
        reading->byte_successors[(unsigned char)text.bytes[0]] = symbol + 1;
    return true;
}

bool reading_add_characters(Reading *reading, Slice text) {
    while (text.length) {
        size_t length = add_known_bytes(reading, text);
        if (length ? !count_tokens(reading, length) : !add_character(reading, text, &length))
            return false;
        text = slice_from(text, length);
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
    reading->within_text = reading->after_space = false;
    reading->gap.length = 0;
    source_mark_progress(&reading->source);
    return count_growth(reading, sizeof document);
}

static bool intern_name(Reading *reading, Vocabulary *names, Slice text, Symbol *symbol) {
    *symbol = NO_SYMBOL;
    text = unicode_trim(text);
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
    free(reading->spellings);
    vocabulary_free(&reading->stop_words);
    buffer_free(&reading->gap);
    buffer_free(&reading->composed);
    buffer_free(&reading->folded);
    buffer_free(&reading->breaks);
}
