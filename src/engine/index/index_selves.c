/* Self-kernels as sums of squared features. Few documents are walked together, so that the walk
 * stays in the cache. */
#include "engine/index/index.h"

#include "base/memory.h"
#include "base/sum.h"
#include "engine/statistics.h"

enum { GROUP_ROOTS = 256, SUBTOTAL_FEATURES = 1024, MOST_UNSORTED_ROOTS = 1 << 14 };

typedef struct {
    const Term *term;
    double sums[MAX_TILE_ROWS], lost[MAX_TILE_ROWS];
} Squares;

static void add_square(Squares *squares, uint32_t document, double value) {
    squares->sums[document] =
        sum_carefully(squares->sums[document], value, &squares->lost[document]);
}

static bool add_squares(void *context, const SiblingSet *siblings) {
    Squares *squares = context;
    double level = term_level(squares->term, siblings->length), subtotal = 0;
    uint32_t document = siblings->postings[0].document, count = 0;
    /* Most postings in a row are of one document, and a short plain sum of them loses nothing. */
    for (size_t c = 0; level != 0 && c < siblings->count; c++) {
        Child child = siblings->children[c];
        for (size_t i = child.first; i < child.end; i++) {
            Posting at = siblings->postings[i];
            if (at.document != document || ++count % SUBTOTAL_FEATURES == 0) {
                add_square(squares, document, level * subtotal);
                document = at.document;
                subtotal = 0;
            }
            subtotal += child.weight * at.value * at.value;
        }
    }
    add_square(squares, document, level * subtotal);
    return true;
}

/* A document of n tokens has n - m + 1 subsequences of length m without gaps, so its features have
 * a norm of at least the root of that. Those with G gaps or more have one of at most n times the
 * sum over g >= G of C(g + m - 2, g) lambda^g, times the heaviest symbol's weight to the m/2, for
 * each strand. A self-kernel loses at most twice the ratio of these norms without them, and a sum
 * of lambda^G or less holds no others. G is chosen to keep the loss under this share. */
#define LOST_SHARE 1e-13

Term index_own_term(const Problem *problem) {
    enum { SHORTEST_TRIMMED = 1024 };
    Term term = *problem->term;
    if (term.kind != TERM_GAPPED || term.masked || term.max_gaps != NO_GAP_LIMIT ||
        term.lambda == 0 || problem->longest < SHORTEST_TRIMMED)
        return term;
    double heaviest = 1, order = (double)term.order;
    for (size_t d = 0; d < term.factor_count; d++)
        for (size_t symbol = 0; symbol < term.factors[d]->vocabulary.count; symbol++)
            heaviest = fmax(heaviest, term_symbol_weight(&term, d, (Symbol)symbol));
    double allowed =
        LOST_SHARE / (2 * (double)term_strands(&term) * sqrt((double)problem->longest * order) *
                      pow(heaviest, order / 2));
    double addend = 1;
    for (size_t gaps = 0; gaps < problem->longest && term.negligible == 0; gaps++) {
        double ratio = term.lambda * ((double)gaps + order - 1) / ((double)gaps + 1);
        if (ratio < 1 && addend / (1 - ratio) < allowed)
            term.negligible = pow(term.lambda, (double)gaps);
        addend *= ratio;
    }
    return term;
}

static size_t most_roots(const Problem *problem) {
    const Term *term = problem->term;
    if (term->kind == TERM_NGRAM)
        return larger(GROUP_ROOTS, ngram_text_length(&term->ngrams, problem->longest) + 1);
    size_t longest = term->kind == TERM_PHRASE && !term->by_position
                         ? problem->most_window_words
                         : problem->longest * trie_roots_a_token(term) + 2 * term->widest;
    return larger(GROUP_ROOTS, longest);
}

typedef struct {
    Trie trie;
    Root *roots;
    uint32_t *ends;
    BagScratch bags;
} GroupScratch;

static GroupScratch lay_out(const LetterSet *letter_set, size_t roots, Arena *arena) {
    return (GroupScratch){trie_lay_out(letter_set, MAX_TILE_ROWS, roots, arena),
                          TAKE(arena, Root, roots), TAKE(arena, uint32_t, letter_set->size),
                          trie_lay_out_scratch(letter_set, arena)};
}

size_t index_selves_bytes(const Problem *problem, bool sure) {
    LetterSet letter_set = letter_set_of(problem->term);
    size_t roots = most_roots(problem);
    Arena counter = {0};
    lay_out(&letter_set, roots, &counter);
    /* The commonest letter of a few documents may well be commoner than that of all. */
    double commonest = fmin(2 * problem->statistics->commonest + 0.25, 1);
    size_t likely =
        larger(walker_likely_bytes(&letter_set, roots, commonest),
               walker_likely_bytes(&letter_set, smaller(roots, MOST_UNSORTED_ROOTS), 1));
    return counter.used + (sure ? walker_bytes(&letter_set, roots) : likely);
}

/* A long document goes letter by letter, in less room. */
static WalkResult walk_group(Walker *walker, GroupScratch group, Span documents, size_t roots,
                             Squares *squares) {
    Trie *trie = &group.trie;
    RootSet root_set = trie_add(trie, documents, group.bags);
    if (roots <= MOST_UNSORTED_ROOTS)
        return walk_roots(walker, trie, group.roots, trie_list_roots(trie, root_set, group.roots),
                          add_squares, squares);
    root_set.roots = group.roots;
    root_set.ends = group.ends;
    trie_count_roots(trie, root_set);
    trie_sort_roots(trie, root_set);
    return walk_letters(walker, trie, &root_set, 1, (Span){0, trie->letter_set->size}, add_squares,
                        squares);
}

bool index_add_selves(const Problem *problem, const void *shared, Span documents, double *selves,
                      Arena scratch) {
    (void)shared;
    const Term own = index_own_term(problem), *term = &own;
    LetterSet letter_set = letter_set_of(term);
    GroupScratch group = lay_out(&letter_set, most_roots(problem), &scratch);
    Walker *walker =
        most_roots(problem) < UINT32_MAX ? walker_new(&letter_set, WALK_MERGED, scratch) : NULL;
    while (walker && span_size(documents)) {
        Span taken = {documents.begin, documents.begin + 1};
        size_t roots = trie_roots(term, taken.begin);
        while (taken.end < documents.end && roots + trie_roots(term, taken.end) <= GROUP_ROOTS)
            roots += trie_roots(term, taken.end++);
        Squares squares = {.term = term};
        if (walk_group(walker, group, taken, roots, &squares) != WALK_DONE)
            return false;
        for (size_t i = 0; i < span_size(taken); i++)
            *selves++ += squares.sums[i];
        documents.begin = taken.end;
    }
    return walker != NULL;
}
