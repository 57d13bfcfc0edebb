#include "kernel/windows.h"

#include "base/memory.h"

size_t window_count(const Corpus *corpus, WindowShape shape, size_t document) {
    size_t length = corpus_length(corpus, document);
    switch (shape.family) {
    case WINDOW_WORDS:
        return length;
    case WINDOW_SENTENCES:
        return span_size(corpus->documents[document].sentences);
    case WINDOW_BLOCKS:
        return divide_up(length, shape.size);
    default:
        return length > 0;
    }
}

Window window_at(const Corpus *corpus, WindowShape shape, size_t document, size_t number) {
    Span tokens = corpus->documents[document].tokens;
    if (shape.family == WINDOW_DOCUMENT)
        return (Window){tokens.begin, tokens.end, tokens.end};
    if (shape.family == WINDOW_SENTENCES) {
        Span sentences = corpus->documents[document].sentences;
        const size_t *ends = corpus->sentence_ends + sentences.begin + number;
        size_t count = smaller(shape.size, span_size(sentences) - number);
        return (Window){number ? ends[-1] : tokens.begin, ends[0], ends[count - 1]};
    }
    bool sliding = shape.family == WINDOW_WORDS;
    size_t begin = tokens.begin + (sliding ? number : number * shape.size);
    size_t end = begin + smaller(shape.size, tokens.end - begin);
    return (Window){begin, sliding ? begin + 1 : end, end};
}

size_t window_widest(const Corpus *corpus, WindowShape shape) {
    size_t widest = 0;
    for (size_t document = 0; document < corpus->document_count; document++) {
        size_t count = window_count(corpus, shape, document);
        if (shape.family != WINDOW_SENTENCES)
            count = smaller(count, 1);
        for (size_t number = 0; number < count; number++) {
            Window window = window_at(corpus, shape, document, number);
            widest = larger(widest, window.end - window.begin);
        }
    }
    return widest;
}

size_t window_tokens(const Corpus *corpus, WindowShape shape, size_t document) {
    size_t length = corpus_length(corpus, document), tokens = 0;
    if (!windows_overlap(shape) || !length)
        return length;
    if (shape.family == WINDOW_WORDS) {
        size_t width = smaller(shape.size, length);
        return length * width - width * (width - 1) / 2;
    }
    for (size_t number = window_count(corpus, shape, document); number--;) {
        Window window = window_at(corpus, shape, document, number);
        tokens += window.end - window.begin;
    }
    return tokens;
}

WindowShape window_simplest(const Corpus *corpus, WindowShape shape) {
    for (size_t document = 0; document < corpus->document_count; document++)
        if (corpus_length(corpus, document) &&
            window_at(corpus, shape, document, 0).end < corpus->documents[document].tokens.end)
            return shape;
    return (WindowShape){WINDOW_DOCUMENT, 1};
}

size_t bag_gather(const Symbol *symbols, Window window, BagItem *bag, uint32_t *places) {
    uint32_t size = 0;
    for (size_t token = window.begin; token < window.end; token++) {
        Symbol symbol = symbols[token];
        if (!places[symbol]) {
            bag[size] = (BagItem){symbol, 0, 0};
            places[symbol] = ++size;
        }
        BagItem *item = &bag[places[symbol] - 1];
        item->all++;
        item->rest += token >= window.lead_end;
    }
    return size;
}

void bag_forget(const BagItem *bag, size_t size, uint32_t *places) {
    for (size_t i = 0; i < size; i++)
        places[bag[i].symbol] = 0;
}
