#include "cli/options.h"

#include "kernel/options.h"

#include <string.h>

#define CHOICES(...) .choices = ((const char *const[]){__VA_ARGS__, NULL})

enum {
    FOR_COMBINED = 1 << KERNEL_COMBINED,
    FOR_FACTORED = 1 << KERNEL_FACTORED,
    FOR_PHRASES = 1 << KERNEL_LOOSE_PHRASE,
    FOR_GAPPED = 1 << KERNEL_SUBSEQUENCE | FOR_COMBINED | FOR_FACTORED,
};

const Option option_table[OPTION_COUNT] = {
    [OPT_KERNEL] = {"kernel", 'k', "NAME", "subsequence, combined, factored or loose-phrase",
                    CHOICES("subsequence", "combined", "factored", "loose-phrase"),
                    .fallback = "subsequence", .saved = true},
    [OPT_ORDER] = {"order", 'n', "N", "subsequence length, or longest phrase", .fallback = "2",
                   .saved = true},
    [OPT_LAMBDA] = {"lambda", 'l', "L", "gap decay, from 0 to 1", .fallback = "0.5",
                    .kernels = FOR_GAPPED, .saved = true},
    [OPT_PENALTY] = {"penalty", .value = "NAME", CHOICES("gaps", "span"), .fallback = "gaps",
                     .kernels = FOR_GAPPED, .saved = true},
    [OPT_ORDER_WEIGHTS] = {"order-weights", .value = "LIST", .kernels = FOR_GAPPED, .saved = true},
    [OPT_FACTORS] = {"factors", 'f', "LIST", "columns of the tokens to use, from 1", .saved = true},
    [OPT_WEIGHTS] = {"weights", 'w', "LIST", "a weight for each factor",
                     .kernels = FOR_COMBINED | FOR_FACTORED, .saved = true},
    [OPT_WINDOW] = {"window", 0, "SPEC", "words:L, sentences:P, blocks:L or document",
                    .fallback = "words:5", .kernels = FOR_PHRASES, .saved = true},
    [OPT_PHRASE_WEIGHTS] = {"phrase-weights", .value = "LIST", .kernels = FOR_PHRASES,
                            .saved = true},
    [OPT_NORMALIZE] = {"normalize", 'N', NULL, "scale so that K(x,x) = 1", .saved = true},
    [OPT_NORMALIZE_FACTORS] = {"normalize-factors", .kernels = FOR_COMBINED, .saved = true},
    [OPT_VECTORS] = {"vectors", .value = "FACTOR=FILE", .kernels = FOR_FACTORED, .repeats = true,
                     .saved = true, .reads_file = true},
    [OPT_MAX_GAPS] = {"max-gaps", .value = "G", .kernels = FOR_GAPPED, .saved = true},

    [OPT_TRAIN] = {"train", 0, "TRAIN", "take the columns from TRAIN, for a test matrix",
                   .repeats = true, .saved = true, .reads_file = true},
    [OPT_INPUT_FORMAT] = {"input-format", 'i', "NAME",
                          "tokens, conllu, moses, lines, table, files, fasta",
                          CHOICES("auto", "tokens", "conllu", "moses", "lines", "table", "files",
                                  "fasta"),
                          .fallback = "auto", .saved = true},
    [OPT_SPLIT] = {"split", 0, "MODE", "cut plain text into words, spaces, chars or bytes",
                   CHOICES("words", "spaces", "chars", "bytes"), .saved = true},
    [OPT_KEEP_PUNCTUATION] = {"keep-punctuation", .saved = true},
    [OPT_LOWERCASE] = {"lowercase", .help = "fold case", .saved = true},
    [OPT_STOP_WORDS] = {"stop-words", .value = "FILE", .saved = true, .reads_file = true},
    [OPT_UNIT] = {"unit", .value = "NAME", CHOICES("sentence", "document"), .saved = true},
    [OPT_SENTENCE_END] = {"sentence-end", .value = "SYMBOL", .saved = true},
    [OPT_LABELS] = {"labels", 0, "FILE", "take INPUT's labels from FILE, one a line",
                    .reads_file = true},
    [OPT_TRAIN_LABELS] = {"train-labels", .value = "FILE", .saved = true, .reads_file = true},
    [OPT_LABEL_FROM] = {"label-from", .value = "NAME", .saved = true},
    [OPT_TEXT_FROM] = {"text-from", .value = "LIST", .saved = true},
    [OPT_ID_FROM] = {"id-from", .value = "NAME"},
    [OPT_DELIMITER] = {"delimiter", .value = "CHAR", .saved = true},
    [OPT_HEADER] = {"header", .value = "ANSWER", CHOICES("yes", "no"), .saved = true},
    [OPT_POSITIVE] = {"positive", .value = "LABEL", .saved = true},
    [OPT_KEEP_EMPTY] = {"keep-empty", .saved = true},
    [OPT_ENCODING] = {"encoding", .value = "NAME", .saved = true},

    [OPT_OUTPUT] = {"output", 'o', "FILE", "write to FILE, in the format of its extension"},
    [OPT_FORMAT] = {"format", 'F', "NAME", "dense, csv, libsvm, npy, png or features"},
    [OPT_GZIP] = {"gzip", 'z', NULL, "compress, as a name that ends in .gz does"},
    [OPT_PRECISION] = {"precision", 'p', "D", "significant digits, 1 to 17", .fallback = "9"},
    [OPT_INDEX] = {"index", .value = "FILE"},
    [OPT_FEATURE_NAMES] = {"feature-names", .value = "FILE"},
    [OPT_EXPLAIN] = {"explain", 0, "ROW,COLUMN", "list what makes up one entry"},
    [OPT_TOP] = {"top", .value = "K", .fallback = "20"},
    [OPT_SAVE_SETTINGS] = {"save-settings", 0, "FILE", "record the options and the columns"},
    [OPT_SETTINGS] = {"settings", 0, "FILE", "make a test matrix from that record",
                      .reads_file = true},

    [OPT_THREADS] = {"threads", 'j', "N", "threads to use [all the CPUs]"},
    [OPT_MEMORY] = {"memory", 0, "SIZE", "budget, such as 4G [half of what there is]"},
    [OPT_SHARD] = {"shard", .value = "I/N"},
    [OPT_ENGINE] = {"engine", .value = "NAME", CHOICES("auto", "pairwise", "features"),
                    .fallback = "auto"},
    [OPT_ISA] = {"isa", .value = "NAME", CHOICES("auto", "baseline", "avx2", "avx512"),
                 .fallback = "auto"},
    [OPT_DRY_RUN] = {"dry-run", .help = "estimate time, memory and size, and stop"},
    [OPT_PROGRESS] = {"progress"},
    [OPT_QUIET] = {"quiet", 'q', NULL, "print no warnings"},
    [OPT_VERBOSE] = {"verbose", 'v', NULL, "say what was detected and chosen"},
    [OPT_HELP] = {"help", 'h', NULL, "show this help"},
    [OPT_VERSION] = {"version"},
};

OptionId option_named(const char *name) {
    OptionId id = 0;
    while (id < OPTION_COUNT && strcmp(option_table[id].name, name) != 0)
        id++;
    return id;
}

const char *option_path(OptionId id, const char *value) {
    const char *equals = id == OPT_VECTORS ? strchr(value, '=') : NULL;
    return equals ? equals + 1 : value;
}
