/* Documents as arrays of symbol numbers. A zeroed Corpus is empty. */
#ifndef SEQGRAM_CORPUS_CORPUS_H
#define SEQGRAM_CORPUS_CORPUS_H

#include "base/bounds.h"
#include "corpus/cutting.h"
#include "corpus/vocabulary.h"

/* From `begin` up to but not including `end`. */
typedef struct {
    size_t begin, end;
} Span;

static inline size_t span_size(Span span) {
    return span.end - span.begin;
}

static inline bool span_equal(Span a, Span b) {
    return a.begin == b.begin && a.end == b.end;
}

static inline bool span_within(Span inner, Span outer) {
    return inner.begin >= outer.begin && inner.end <= outer.end;
}

/* The documents of a matrix; a square one has the same span twice. */
typedef struct {
    Span rows, columns;
} Sides;

/* For matching by cosine. A factor that matches exactly has a dimension of 0. */
typedef struct {
    size_t dimension, count;
    double *units;    /* `count` vectors of length 1 */
    uint32_t *row_of; /* each symbol's vector; NO_SYMBOL for none, or a zero one */
} SymbolVectors;

/* One of the chosen columns. */
typedef struct {
    size_t column; /* in the file, from 1 */
    Vocabulary vocabulary;
    Symbol *symbols; /* one for each token of the corpus */
    size_t symbol_capacity;
    SymbolVectors vectors;
} Factor;

typedef struct {
    Span tokens, sentences;
    Symbol source;    /* in Corpus.sources, or NO_SYMBOL if it was built in memory */
    Symbol label, id; /* in Corpus.labels and Corpus.ids, or NO_SYMBOL */
    size_t line;      /* where it starts in its source, from 1 */
} Document;

typedef enum { LETTERS_OF_TEXT, LETTERS_OF_NUCLEOTIDES, LETTERS_OF_PROTEINS } LetterKind;

/* How the kind is judged. The later two are what earlier settings and models mean. */
typedef enum {
    JUDGE_BY_CONTENT,
    JUDGE_BY_FORMAT, /* only FASTA and FASTQ have a usual alphabet */
    JUDGE_LITERALLY, /* nothing has, and the columns are not respelt */
} LetterRule;

/* What the columns are written in, by which later rows are spelt and checked. */
typedef struct {
    LetterKind kind;
    bool usual_alphabet; /* its kind's applies, unless one is given */
    bool seen[128];      /* the ASCII characters that the columns or their alphabet have */
    Vocabulary scripts;  /* the names of those that are not rare in the columns */
} Writing;

typedef struct Corpus {
    Factor factors[MAX_FACTORS];
    size_t factor_count, token_count;
    size_t *sentence_ends; /* as token numbers; no sentence is empty */
    size_t sentence_count, sentence_capacity;
    Document *documents;
    size_t document_count, document_capacity;
    Vocabulary sources, labels, ids;
    bool characters; /* tokens are characters or bytes, and are spelt with no space between */

    const struct Corpus
        *first; /* if another cut of the documents holds their sources, labels and ids */

    /* All that later documents need, to be cut as these were. */
    Cutting cutting;
    Vocabulary stop_words;
    size_t file_columns;
    bool named_columns; /* as CoNLL-U has */
    bool from_records;  /* of FASTA or FASTQ, so characters are capitals */
    Writing writing;
} Corpus;

static inline const Corpus *corpus_named(const Corpus *corpus) {
    return corpus->first ? corpus->first : corpus;
}

/* Building: tokens gather in an open sentence and document. False means that memory ran out. */
MUST_CHECK bool corpus_add_token(Corpus *corpus, const Symbol *factor_symbols);

/* Does nothing if the open sentence is empty. */
MUST_CHECK bool corpus_end_sentence(Corpus *corpus);

/* Ends the open sentence too. The spans of `document` are filled in, and may be empty. */
MUST_CHECK bool corpus_end_document(Corpus *corpus, Document document);

/* How far a corpus had grown. */
typedef struct {
    size_t documents, sources, labels, ids;
    size_t symbols[MAX_FACTORS];
} CorpusMark;

/* Rewinding forgets the documents added since the mark, and the symbols that came with them, so
 * that any number of batches can pass behind the same columns in bounded memory. */
CorpusMark corpus_mark(const Corpus *corpus);
void corpus_rewind(Corpus *corpus, const CorpusMark *mark);

static inline size_t corpus_length(const Corpus *corpus, size_t document) {
    return span_size(corpus->documents[document].tokens);
}

/* The tokens of a run of documents, which lie side by side. */
Span corpus_tokens(const Corpus *corpus, Span documents);
size_t corpus_longest(const Corpus *corpus, Span documents);
const char *corpus_source(const Corpus *corpus, size_t document);
size_t corpus_bytes(const Corpus *corpus);
void corpus_free(Corpus *corpus);

#endif
