#include "corpus/corpus.h"

#include "base/memory.h"

#include <stdlib.h>

bool corpus_add_token(Corpus *corpus, const Symbol *factor_symbols) {
    for (size_t d = 0; d < corpus->factor_count; d++) {
        Factor *factor = &corpus->factors[d];
        if (!RESERVE(factor->symbols, factor->symbol_capacity, corpus->token_count + 1))
            return false;
        factor->symbols[corpus->token_count] = factor_symbols[d];
    }
    corpus->token_count++;
    return true;
}

bool corpus_end_sentence(Corpus *corpus) {
    size_t count = corpus->sentence_count;
    if (corpus->token_count == (count ? corpus->sentence_ends[count - 1] : 0))
        return true;
    if (!RESERVE(corpus->sentence_ends, corpus->sentence_capacity, count + 1))
        return false;
    corpus->sentence_ends[corpus->sentence_count++] = corpus->token_count;
    return true;
}

bool corpus_end_document(Corpus *corpus, Document document) {
    size_t count = corpus->document_count;
    if (!corpus_end_sentence(corpus) ||
        !RESERVE(corpus->documents, corpus->document_capacity, count + 1))
        return false;
    Document previous = count ? corpus->documents[count - 1] : (Document){0};
    document.tokens = (Span){previous.tokens.end, corpus->token_count};
    document.sentences = (Span){previous.sentences.end, corpus->sentence_count};
    corpus->documents[corpus->document_count++] = document;
    return true;
}

CorpusMark corpus_mark(const Corpus *corpus) {
    CorpusMark mark = {.documents = corpus->document_count,
                       .sources = corpus->sources.count,
                       .labels = corpus->labels.count,
                       .ids = corpus->ids.count};
    for (size_t d = 0; d < corpus->factor_count; d++)
        mark.symbols[d] = corpus->factors[d].vocabulary.count;
    return mark;
}

void corpus_rewind(Corpus *corpus, const CorpusMark *mark) {
    Document last = mark->documents ? corpus->documents[mark->documents - 1] : (Document){0};
    corpus->document_count = mark->documents;
    corpus->token_count = last.tokens.end;
    corpus->sentence_count = last.sentences.end;
    vocabulary_truncate(&corpus->sources, mark->sources);
    vocabulary_truncate(&corpus->labels, mark->labels);
    vocabulary_truncate(&corpus->ids, mark->ids);
    for (size_t d = 0; d < corpus->factor_count; d++)
        vocabulary_truncate(&corpus->factors[d].vocabulary, mark->symbols[d]);
}

Span corpus_tokens(const Corpus *corpus, Span documents) {
    if (!span_size(documents))
        return (Span){0, 0};
    return (Span){corpus->documents[documents.begin].tokens.begin,
                  corpus->documents[documents.end - 1].tokens.end};
}

size_t corpus_longest(const Corpus *corpus, Span documents) {
    size_t longest = 0;
    for (size_t document = documents.begin; document < documents.end; document++)
        longest = larger(longest, corpus_length(corpus, document));
    return longest;
}

const char *corpus_source(const Corpus *corpus, size_t document) {
    Symbol source = corpus->documents[document].source;
    return source == NO_SYMBOL ? "document"
                               : vocabulary_text(&corpus_named(corpus)->sources, source);
}

size_t corpus_bytes(const Corpus *corpus) {
    size_t bytes = corpus->sentence_capacity * sizeof *corpus->sentence_ends +
                   corpus->document_capacity * sizeof *corpus->documents +
                   vocabulary_bytes(&corpus->sources) + vocabulary_bytes(&corpus->labels) +
                   vocabulary_bytes(&corpus->ids) + vocabulary_bytes(&corpus->stop_words);
    for (size_t d = 0; d < corpus->factor_count; d++) {
        const Factor *factor = &corpus->factors[d];
        const SymbolVectors *vectors = &factor->vectors;
        bytes += vocabulary_bytes(&factor->vocabulary) + factor->symbol_capacity * sizeof(Symbol);
        if (vectors->dimension)
            bytes += vectors->count * vectors->dimension * sizeof *vectors->units +
                     factor->vocabulary.count * sizeof *vectors->row_of;
    }
    return bytes;
}

void corpus_free(Corpus *corpus) {
    for (size_t d = 0; d < MAX_FACTORS; d++) {
        Factor *factor = &corpus->factors[d];
        vocabulary_free(&factor->vocabulary);
        free(factor->symbols);
        free(factor->vectors.units);
        free(factor->vectors.row_of);
    }
    free(corpus->sentence_ends);
    free(corpus->documents);
    vocabulary_free(&corpus->sources);
    vocabulary_free(&corpus->labels);
    vocabulary_free(&corpus->ids);
    vocabulary_free(&corpus->stop_words);
    vocabulary_free(&corpus->writing.scripts);
    *corpus = (Corpus){0};
}
