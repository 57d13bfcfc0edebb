/* A match weighs the square of its symbol's weight. With N columns, of which df hold the symbol,
 * TF-IDF makes that weight 1 + ln((1 + N) / (1 + df)). */
#include "kernel/symbol_weights.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>
#include <unistr.h>

bool is_in_alphabet(const char *alphabet, const Vocabulary *vocabulary, Symbol symbol) {
    const char *text = vocabulary_text(vocabulary, symbol);
    size_t length = vocabulary_length(vocabulary, symbol);
    return u8_mblen((const uint8_t *)text, length) == (int)length && length > 0 &&
           strstr(alphabet, text);
}

static bool weigh_by_rarity(const Corpus *corpus, const Factor *factor, Span columns,
                            double *weights) {
    size_t *seen_until = allocate_zeroed(factor->vocabulary.count, sizeof *seen_until);
    if (!seen_until)
        return false;
    for (size_t column = columns.begin; column < columns.end; column++) {
        Span tokens = corpus->documents[column].tokens;
        for (size_t token = tokens.begin; token < tokens.end; token++) {
            Symbol symbol = factor->symbols[token];
            weights[symbol] += seen_until[symbol] != tokens.end;
            seen_until[symbol] = tokens.end;
        }
    }
    for (size_t symbol = 0; symbol < factor->vocabulary.count; symbol++) {
        double weight = 1 + log((1 + (double)span_size(columns)) / (1 + weights[symbol]));
        weights[symbol] = weight * weight;
    }
    free(seen_until);
    return true;
}

bool weigh_symbols(Kernel *kernel, const KernelOptions *options, const Corpus *corpus,
                   Span columns) {
    for (size_t d = 0; (options->tf_idf || options->alphabet) && d < corpus->factor_count; d++) {
        const Vocabulary *vocabulary = &corpus->factors[d].vocabulary;
        double *weights = kernel->symbol_weights[d] =
            allocate_zeroed(vocabulary->count, sizeof *weights);
        if (!weights ||
            (options->tf_idf && !weigh_by_rarity(corpus, &corpus->factors[d], columns, weights)))
            return false;
        bool even = true;
        for (Symbol symbol = 0; symbol < vocabulary->count; symbol++) {
            if (options->alphabet && !is_in_alphabet(options->alphabet, vocabulary, symbol))
                weights[symbol] = 0;
            else if (!options->tf_idf)
                weights[symbol] = 1;
            even &= weights[symbol] == 1;
        }
        kernel->bytes += vocabulary->count * sizeof *weights;
        if (even) {
            free(weights);
            kernel->symbol_weights[d] = NULL;
        }
    }
    return true;
}
