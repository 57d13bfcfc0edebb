#include "input/review.h"

#include "base/memory.h"
#include "input/factors.h"
#include "input/text/unicode.h"

#include <stdlib.h>

enum { EDGE_BYTES = 256, MOST_CLASSES = 10000, SAMPLED_TOKENS = 1000 };

bool guard_missing_labels(const Reading *reading, Span documents) {
    const Corpus *corpus = reading->corpus;
    size_t missing = 0, first = 0;
    for (size_t i = documents.begin; i < documents.end; i++)
        if (corpus->documents[i].label == NO_SYMBOL && !missing++)
            first = i;
    return !missing || missing == span_size(documents) ||
           FAIL(reading->error,
                "%s:%zu: this document has no label (missing for %zu of %zu); label all or none",
                corpus_source(corpus, first), corpus->documents[first].line, missing,
                span_size(documents));
}

/* The bytes of a text, from one of its ends inward. */
typedef struct {
    const Factor *factor;
    Span tokens; /* still to spell */
    Slice token;
    bool backward, spaced;
} Edge;

static char next_byte(Edge *edge) {
    if (!edge->token.length) {
        if (!span_size(edge->tokens))
            return '\0';
        size_t token = edge->backward ? --edge->tokens.end : edge->tokens.begin++;
        const Vocabulary *vocabulary = &edge->factor->vocabulary;
        Symbol symbol = edge->factor->symbols[token];
        edge->token =
            (Slice){vocabulary_text(vocabulary, symbol), vocabulary_length(vocabulary, symbol)};
        if (edge->spaced)
            return ' ';
    }
    edge->token.length--;
    return to_lower(
        *(edge->backward ? edge->token.bytes + edge->token.length : edge->token.bytes++));
}

static bool is_significant(char c) {
    return is_letter(c) || is_digit(c) || !is_ascii(c);
}

static char next_significant(Edge *edge) {
    for (size_t skipped = 0; skipped < EDGE_BYTES; skipped++) {
        char c = next_byte(edge);
        if (!c || is_significant(c))
            return c;
    }
    return '\0';
}

/* Case and punctuation are left out, since splitting may have dropped or changed them. */
static bool starts_with_label(Edge text, Slice label) {
    Edge name = {.token = label, .backward = text.backward};
    size_t matched = 0;
    for (char c; (c = next_significant(&name)); matched++)
        if (next_significant(&text) != c)
            return false;
    return matched && !is_significant(next_byte(&text));
}

static bool count_leaked_labels(Reading *reading, Span documents, Tally *leaks) {
    const Corpus *corpus = reading->corpus;
    Tally found = {0};
    for (size_t i = documents.begin; i < documents.end; i++) {
        const Document *document = &corpus->documents[i];
        if (document->label == NO_SYMBOL)
            return true;
        Slice label = slice_of(vocabulary_text(&corpus->labels, document->label));
        if (!reading_normalize(reading, &label))
            return false;
        Edge front = {&corpus->factors[0], document->tokens, SLICE(""), false, !corpus->characters};
        Edge back = front;
        back.backward = true;
        if ((starts_with_label(front, label) || starts_with_label(back, label)) && !found.count++)
            found = (Tally){1, document->source, document->line};
    }
    if (found.count * 2 > span_size(documents)) {
        found.count += leaks->count;
        *leaks = found;
    }
    return true;
}

static void warn(const Reading *reading, Tally tally, const char *one, const char *many,
                 const char *rest) {
    if (tally.count)
        report(reading->reporter, REPORT_WARNING, "%s:%zu: %zu %s %s",
               vocabulary_text(&reading->corpus->sources, tally.source), tally.line, tally.count,
               tally.count == 1 ? one : many, rest);
}

void guard_strays(const Reading *reading, const char *name, size_t line, size_t count) {
    if (count)
        report(
            reading->reporter, REPORT_WARNING,
            "%s:%zu: %zu %s not UTF-8, and read as Windows-1252; if that is wrong, give --encoding",
            name, line, count, count == 1 ? "byte is" : "bytes are");
}

static void warn_of_blank_column(const Reading *reading, const Factor *factor) {
    const Corpus *corpus = reading->corpus;
    Symbol blank = vocabulary_find(&factor->vocabulary, "_", 1);
    bool lemma = reading->shape.conllu && factor->column == CONLLU_LEMMA + 1;
    size_t count = lemma ? reading->missing_lemmas : 0;
    for (size_t i = 0; blank != NO_SYMBOL && i < corpus->token_count; i++)
        count += factor->symbols[i] == blank;
    if (count * 2 > corpus->token_count)
        report(reading->reporter, REPORT_WARNING,
               "%s: column %zu is mostly '_' (%zu of %zu tokens), so %s; choose other --factors",
               corpus_source(corpus, 0), factor->column, count, corpus->token_count,
               lemma ? "word forms stand in for lemmas" : "most tokens match in it");
}

/* The CoNLL formats of parsers start each line with the token's place in its sentence. */
static void warn_of_counting_column(const Reading *reading, const Factor *factor) {
    size_t count = smaller(reading->corpus->token_count, SAMPLED_TOKENS), steps = 0, previous = 0;
    for (size_t i = 0, number; i < count; i++) {
        if (!slice_to_count(slice_of(vocabulary_text(&factor->vocabulary, factor->symbols[i])),
                            &number))
            continue;
        steps += i && number == previous + 1;
        previous = number;
    }
    if (factor->column == 1 && steps * 2 > count)
        report(reading->reporter, REPORT_WARNING,
               "%s: column 1 only numbers the tokens (%zu of the first %zu), so any two sentences "
               "match in it; choose other --factors",
               corpus_source(reading->corpus, 0), steps, count);
}

/* Gives `folded` one symbol for all the labels that differ only in case. */
static bool fold_label(Reading *reading, Symbol label, Vocabulary *folded, Symbol *symbol) {
    Slice text = slice_of(vocabulary_text(&reading->corpus->labels, label));
    return unicode_fold(&text, &reading->folded) &&
           vocabulary_add(folded, text.bytes, text.length, symbol);
}

static bool warn_of_twin_labels(Reading *reading) {
    const Vocabulary *labels = &reading->corpus->labels;
    size_t count = smaller(labels->count, MOST_CLASSES), twins = 0;
    Symbol *first_of = allocate(count, sizeof *first_of), example[2] = {0, 0};
    Vocabulary folded = {0};
    bool ok = first_of != NULL;
    for (Symbol label = 0, symbol; ok && label < count; label++) {
        size_t known = folded.count;
        ok = fold_label(reading, label, &folded, &symbol);
        if (ok && symbol == known) {
            first_of[symbol] = label;
        } else if (ok && !twins++) {
            example[0] = label;
            example[1] = first_of[symbol];
        }
    }
    if (ok && twins)
        report(reading->reporter, REPORT_WARNING,
               "%zu label%s from another only in case, as '%.60s' from '%.60s'; each is a class of "
               "its own, so spell them alike if they are one",
               twins, twins == 1 ? " differs" : "s differ", vocabulary_text(labels, example[0]),
               vocabulary_text(labels, example[1]));
    free(first_of);
    vocabulary_free(&folded);
    return ok || FAIL_MEMORY(reading->error);
}

bool guard_corpus(Reading *reading) {
    const Corpus *corpus = reading->corpus;
    Tally leaks = {0};
    if (!count_leaked_labels(reading, reading->sides.rows, &leaks) ||
        (!span_equal(reading->sides.rows, reading->sides.columns) &&
         !count_leaked_labels(reading, reading->sides.columns, &leaks)))
        return false;
    warn(reading, leaks, "document starts or ends with its", "documents start or end with their",
         "own label, which gives the answer away; remove the label from the text");
    warn(reading, reading->inherited_labels, "sentence inherits its", "sentences inherit their",
         "label from a document, so rows are not independent; for a row a document, give "
         "--unit=document");
    warn(reading, reading->long_sentences, "token makes", "tokens make",
         "one long sentence, with no end in the file; give the tag that ends a sentence, as in "
         "--sentence-end=SENT or --sentence-end='$.', or -i table if each line is a document");
    if (reading->options->sentence_end && !reading->sentence_end_tokens &&
        !reading->long_sentences.count)
        report(reading->reporter, REPORT_WARNING,
               "%s: none of the %zu tokens has '%.60s', so --sentence-end ends nothing; check the "
               "symbol, or leave it out",
               corpus_source(corpus, 0), corpus->token_count, reading->options->sentence_end);
    warn(reading, reading->extra_tabs, "row has", "rows have",
         "more than one tab, and all after the first was read as text; check that no two rows "
         "have run together");
    guard_strays(reading, vocabulary_text(&corpus->sources, reading->strays.source),
                 reading->strays.line, reading->strays.count);
    for (size_t d = 0; d < corpus->factor_count && reading->shape.columns > 1; d++) {
        warn_of_blank_column(reading, &corpus->factors[d]);
        warn_of_counting_column(reading, &corpus->factors[d]);
    }
    return warn_of_twin_labels(reading);
}
