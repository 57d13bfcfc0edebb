#include "gram/job.h"

/* The first row whose middle token is at or past that share of the tokens. */
static size_t boundary(const Corpus *corpus, Span rows, size_t part, size_t parts) {
    Span tokens = corpus_tokens(corpus, rows);
    if (part == parts)
        return rows.end;
    double target = (double)span_size(tokens) * (double)part / (double)parts;
    size_t row = rows.begin;
    for (; row < rows.end; row++) {
        Span own = corpus->documents[row].tokens;
        if ((double)(own.begin - tokens.begin) + (double)span_size(own) / 2 >= target)
            break;
    }
    return row;
}

Span gram_shard(const Corpus *corpus, Span rows, size_t part, size_t parts) {
    return (Span){boundary(corpus, rows, part - 1, parts), boundary(corpus, rows, part, parts)};
}
