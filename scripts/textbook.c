/* The textbook scalar algorithms for seqgram's kernels, which scripts/bench times it against.
 *
 *     textbook STRIDE subsequence|factored|combined ORDER LAMBDA WEIGHT... <CORPUS
 *     textbook STRIDE loose-phrase ORDER WIDTH STEP <CORPUS
 *     textbook STRIDE gapped-kmer LENGTH MISMATCHES STRANDS <CORPUS
 *
 * CORPUS is native 32-bit integers: the numbers of documents, factors and symbols, and then for
 * each document its length and, factor by factor, its symbols, with 0 to 3 for A, C, G and T. For
 * every STRIDE-th row, a line of the normalised LIBSVM matrix goes to standard output. An estimate
 * of the seconds that the whole matrix would take, with each pair computed only once, goes to
 * standard error.
 */
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_ORDER = 16, MAX_FACTORS = 8 };

typedef struct {
    size_t length;
    uint32_t *symbols; /* A run of `length` for each factor. */
} Document;

/* A window's distinct words, with their counts in all of it and past its distinguished part. */
typedef struct {
    uint32_t word, all, rest;
} Entry;

typedef struct {
    size_t size;
    bool overlaps; /* Whether it reaches past its distinguished part. */
    Entry *entries;
} Bag;

/* Two bits a base, and the lower of the two in `unknown` for any other letter. */
typedef struct {
    uint32_t bases, unknown;
} Kmer;

typedef struct {
    bool loose, combined;
    size_t stride, order, width, step, mismatches, strands;
    Kmer **kmers;                /* For each document, those of one strand and then the other. */
    double masks[MAX_ORDER + 1]; /* That two k-mers share, by the places where they differ. */
    double lambda, weights[MAX_FACTORS];
    size_t n_documents, n_factors, n_symbols, longest;
    Document *documents;
    Bag **bags;            /* For each document, one for each window. */
    const Entry **by_word; /* The entries of one window; otherwise null. */
    double *match, *above, *choose;
} Problem;

static _Noreturn void fail(const char *message) {
    (void)fprintf(stderr, "textbook: %s\n", message);
    exit(EXIT_FAILURE);
}

/* Everything lives until the program ends. */
static void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        fail("out of memory");
    return memory;
}

static double seconds(void) {
    struct timespec now;
    if (!timespec_get(&now, TIME_UTC))
        fail("cannot read the clock");
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* How well token i of x matches each token of y, over factors `first` up to `end`. */
static void fill_matches(const Problem *p, const Document *x, size_t i, const Document *y,
                         size_t first, size_t end) {
    double *restrict match = p->match;
    for (size_t d = first; d < end; d++) {
        const uint32_t symbol = x->symbols[d * x->length + i], *row = y->symbols + d * y->length;
        const double weight = p->weights[d];
        for (size_t j = 0; j < y->length; j++)
            match[j] = (d == first ? 0 : match[j]) + (row[j] == symbol ? weight : 0);
    }
}

/* One row of all the levels' tables; returns its part of the kernel. Level m holds the decayed
 * count of shared subsequences of length m + 1 that end above this row and left of column j. */
static inline double sweep_row(const Problem *p, size_t length, size_t levels) {
    const double lambda = p->lambda, *restrict match = p->match;
    double *restrict above = p->above;
    double runs[MAX_ORDER] = {0}, total = 0;
    for (size_t j = 0; j < length; j++) {
        double lower = 1;
        for (size_t m = 0; m < levels; m++) {
            const double count = above[j * levels + m];
            above[j * levels + m] = lambda * count + runs[m];
            runs[m] = lambda * runs[m] + match[j] * lower;
            lower = count;
        }
        total += match[j] * lower;
    }
    return total;
}

/* Lodhi et al.'s recurrence in O(order |x| |y|). */
static double gapped(const Problem *p, const Document *x, const Document *y, size_t first,
                     size_t end) {
    const size_t levels = p->order - 1;
    memset(p->above, 0, levels * y->length * sizeof *p->above);
    double total = 0;
    for (size_t i = 0; i < x->length; i++) {
        fill_matches(p, x, i, y, first, end);
        /* A constant lets the compiler keep the levels in registers. */
        total += levels == 1   ? sweep_row(p, y->length, 1)
                 : levels == 2 ? sweep_row(p, y->length, 2)
                 : levels == 3 ? sweep_row(p, y->length, 3)
                 : levels == 4 ? sweep_row(p, y->length, 4)
                               : sweep_row(p, y->length, levels);
    }
    return total;
}

/* Brank's polynomial: the number of pairs of equal phrases in two bags, the empty one aside. */
static double shared_phrases(const Problem *p, const Entry *const *pairs, size_t n_pairs,
                             bool x_rest, bool y_rest) {
    double terms[MAX_ORDER + 1] = {1};
    for (size_t s = 0; s < n_pairs; s++) {
        const size_t a = x_rest ? pairs[2 * s]->rest : pairs[2 * s]->all;
        const size_t b = y_rest ? pairs[2 * s + 1]->rest : pairs[2 * s + 1]->all;
        const double *from_a = p->choose + a * (p->order + 1);
        const double *from_b = p->choose + b * (p->order + 1);
        for (size_t m = p->order; m > 0; m--)
            for (size_t c = 1; c <= m && c <= a && c <= b; c++)
                terms[m] += terms[m - c] * from_a[c] * from_b[c];
    }
    double sum = 0;
    for (size_t m = 1; m <= p->order; m++)
        sum += terms[m];
    return sum;
}

/* The part of the kernel from window `x`, which is spread out in by_word, and window `y`. */
static double window_pair(const Problem *p, const Bag *x, const Bag *y) {
    const Entry **pairs = p->by_word + p->n_symbols;
    size_t n = 0;
    for (const Entry *entry = y->entries; entry < y->entries + y->size; entry++)
        if (p->by_word[entry->word]) {
            pairs[2 * n] = p->by_word[entry->word];
            pairs[2 * n++ + 1] = entry;
        }
    if (n == 0)
        return 0;
    return shared_phrases(p, pairs, n, false, false) -
           (x->overlaps ? shared_phrases(p, pairs, n, true, false) : 0) -
           (y->overlaps ? shared_phrases(p, pairs, n, false, true) : 0) +
           (x->overlaps && y->overlaps ? shared_phrases(p, pairs, n, true, true) : 0);
}

static size_t count_windows(const Problem *p, size_t document) {
    return (p->documents[document].length + p->step - 1) / p->step;
}

static double loose(const Problem *p, size_t x, size_t y) {
    const size_t x_windows = count_windows(p, x), y_windows = count_windows(p, y);
    double total = 0;
    for (const Bag *bag = p->bags[x]; bag < p->bags[x] + x_windows; bag++) {
        for (size_t e = 0; e < bag->size; e++)
            p->by_word[bag->entries[e].word] = &bag->entries[e];
        for (size_t w = 0; w < y_windows; w++)
            total += window_pair(p, bag, &p->bags[y][w]);
        for (size_t e = 0; e < bag->size; e++)
            p->by_word[bag->entries[e].word] = NULL;
    }
    return total;
}

static size_t count_kmers(const Problem *p, size_t document) {
    const size_t length = p->documents[document].length;
    return length < p->order ? 0 : length - p->order + 1;
}

/* Ghandi et al.'s sum over pairs of k-mers. Without the instruction, counting bits is a call. */
#ifdef __x86_64__
__attribute__((target("popcnt")))
#endif
static double
gapped_kmers(const Problem *p, size_t x, size_t y) {
    const Kmer *x_end = p->kmers[x] + count_kmers(p, x);
    const Kmer *y_end = p->kmers[y] + p->strands * count_kmers(p, y);
    double total = 0;
    for (const Kmer *u = p->kmers[x]; u < x_end; u++)
        for (const Kmer *v = p->kmers[y]; v < y_end; v++) {
            const uint32_t bits = u->bases ^ v->bases;
            const size_t distance = (size_t)__builtin_popcount(((bits | bits >> 1) & 0x55555555) |
                                                               u->unknown | v->unknown);
            if (distance <= p->mismatches)
                total += p->masks[distance];
        }
    return total;
}

static double kernel(const Problem *p, size_t x, size_t y) {
    if (p->strands)
        return gapped_kmers(p, x, y);
    if (p->loose)
        return loose(p, x, y);
    if (!p->combined)
        return gapped(p, &p->documents[x], &p->documents[y], 0, p->n_factors);
    double total = 0;
    for (size_t d = 0; d < p->n_factors; d++)
        total += gapped(p, &p->documents[x], &p->documents[y], d, d + 1);
    return total;
}

static Bag make_bag(const uint32_t *words, size_t length, size_t distinguished) {
    Bag bag = {.overlaps = length > distinguished, .entries = allocate(length, sizeof(Entry))};
    for (size_t i = 0; i < length; i++) {
        size_t e = 0;
        while (e < bag.size && bag.entries[e].word != words[i])
            e++;
        bag.size += e == bag.size;
        bag.entries[e].word = words[i];
        bag.entries[e].all++;
        bag.entries[e].rest += i >= distinguished;
    }
    return bag;
}

static void prepare_kmers(Problem *p) {
    p->kmers = allocate(p->n_documents, sizeof *p->kmers);
    for (size_t d = 0; d < p->n_documents; d++) {
        const size_t count = count_kmers(p, d);
        p->kmers[d] = allocate(2 * count, sizeof(Kmer));
        for (size_t i = 0; i < count; i++)
            for (size_t k = 0; k < p->order; k++) {
                const uint32_t base = p->documents[d].symbols[i + k], unknown = base > 3;
                const size_t forward = 2 * k, backward = 2 * (p->order - 1 - k);
                p->kmers[d][i].bases |= (base & 3) << forward;
                p->kmers[d][i].unknown |= unknown << forward;
                p->kmers[d][count + i].bases |= (~base & 3) << backward;
                p->kmers[d][count + i].unknown |= unknown << backward;
            }
    }
    p->masks[p->mismatches] = 1;
    for (size_t d = p->mismatches; d > 0; d--)
        p->masks[d - 1] =
            p->masks[d] * (double)(p->order - d + 1) / (double)(p->mismatches - d + 1);
}

static void prepare_phrases(Problem *p) {
    p->bags = allocate(p->n_documents, sizeof *p->bags);
    for (size_t d = 0; d < p->n_documents; d++) {
        p->bags[d] = allocate(count_windows(p, d), sizeof(Bag));
        for (size_t w = 0; w < count_windows(p, d); w++) {
            const size_t start = w * p->step, left = p->documents[d].length - start;
            p->bags[d][w] = make_bag(p->documents[d].symbols + start,
                                     left < p->width ? left : p->width, p->step);
        }
    }
    /* After the words comes room for the pairs of entries that two windows share. */
    p->by_word = allocate(p->n_symbols + 2 * p->longest, sizeof *p->by_word);
    const size_t columns = p->order + 1;
    p->choose = allocate(p->longest + 1, columns * sizeof *p->choose);
    for (size_t n = 0; n <= p->longest; n++) {
        double *row = p->choose + n * columns;
        row[0] = 1;
        for (size_t c = 1; n > 0 && c < columns; c++)
            row[c] = (row - columns)[c - 1] + (row - columns)[c];
    }
}

static uint32_t read_integer(void) {
    uint32_t value = 0;
    if (fread(&value, sizeof value, 1, stdin) != 1)
        fail("the corpus is cut short");
    return value;
}

static void read_corpus(Problem *p) {
    p->n_documents = read_integer();
    if (read_integer() != p->n_factors)
        fail("give one weight for each factor");
    p->n_symbols = read_integer();
    p->documents = allocate(p->n_documents, sizeof *p->documents);
    for (Document *d = p->documents; d < p->documents + p->n_documents; d++) {
        d->length = read_integer();
        d->symbols = allocate(d->length, p->n_factors * sizeof *d->symbols);
        for (size_t i = 0; i < d->length * p->n_factors; i++) {
            d->symbols[i] = read_integer();
            if (d->symbols[i] >= p->n_symbols)
                fail("a symbol is out of range");
        }
        if (d->length > p->longest)
            p->longest = d->length;
    }
}

static double parse_number(const char *text, double least, double most) {
    char *end = NULL;
    const double value = strtod(text, &end);
    if (end == text || *end || !(value >= least && value <= most))
        fail("an argument is not a number in its range");
    return value;
}

static void parse_arguments(Problem *p, int argc, char **argv) {
    if (argc < 6 || argc > 5 + MAX_FACTORS)
        fail("wrong arguments; see the top of textbook.c");
    p->stride = (size_t)parse_number(argv[1], 1, INT32_MAX);
    p->loose = strcmp(argv[2], "loose-phrase") == 0;
    p->combined = strcmp(argv[2], "combined") == 0;
    p->order = (size_t)parse_number(argv[3], 1, MAX_ORDER);
    p->n_factors = (size_t)argc - 5;
    if (strcmp(argv[2], "gapped-kmer") == 0) {
        p->mismatches = (size_t)parse_number(argv[4], 0, (double)p->order - 1);
        p->strands = (size_t)parse_number(argv[5], 1, 2);
        return;
    }
    if (p->loose) {
        p->width = (size_t)parse_number(argv[4], 1, INT32_MAX);
        p->step = (size_t)parse_number(argv[5], 1, INT32_MAX);
        return;
    }
    p->lambda = parse_number(argv[4], 0, 1);
    for (size_t d = 0; d < p->n_factors; d++) {
        const double weight = parse_number(argv[5 + d], 0, INT32_MAX);
        /* A match is counted once for each position, and the combined kernel weighs the whole. */
        p->weights[d] = p->combined ? pow(weight, 1 / (double)p->order) : weight;
    }
}

static void print_row(size_t row, const double *values, size_t count) {
    printf("1 0:%zu", row + 1);
    for (size_t column = 0; column < count; column++)
        printf(" %zu:%.9g", column + 1, values[column]);
    if (putchar('\n') == EOF || fflush(stdout) || ferror(stdout))
        fail("cannot write the matrix");
}

/* Returns the estimated seconds. A row's computing time is taken to follow its length. */
static double sample_rows(const Problem *p, const double *norms, double *values) {
    double computing = 0, printing = 0, rows = 0, sampled_tokens = 0, tokens = 0;
    for (size_t row = 0; row < p->n_documents; row++) {
        tokens += (double)p->documents[row].length + 1;
        if (row % p->stride != 0)
            continue;
        const double start = seconds();
        for (size_t column = 0; column < p->n_documents; column++) {
            const double scale = norms[row] * norms[column];
            values[column] = scale > 0 ? kernel(p, row, column) / scale : 0;
        }
        const double computed = seconds();
        print_row(row, values, p->n_documents);
        computing += computed - start;
        printing += seconds() - computed;
        sampled_tokens += (double)p->documents[row].length + 1;
        rows++;
    }
    return computing * tokens / sampled_tokens / 2 + printing * (double)p->n_documents / rows;
}

int main(int argc, char **argv) {
    static Problem problem;
    Problem *p = &problem;
    parse_arguments(p, argc, argv);
    read_corpus(p);
    if (p->loose)
        prepare_phrases(p);
    if (p->strands)
        prepare_kmers(p);
    p->match = allocate(p->longest, sizeof *p->match);
    p->above = allocate(p->longest, p->order * sizeof *p->above);
    double *norms = allocate(p->n_documents, sizeof *norms);
    double *values = allocate(p->n_documents, sizeof *values);
    for (size_t d = 0; d < p->n_documents; d++)
        norms[d] = sqrt(kernel(p, d, d));
    const double estimate = sample_rows(p, norms, values);
    free(values);
    free(norms);
    return fprintf(stderr, "%.9g\n", estimate) < 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
