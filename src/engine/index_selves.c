/* Self-kernels as sums of squared features. Few documents are walked together, so that the walk
 * stays in the cache. */
#include "engine/index.h"

#include "base/memory.h"
#include "base/sum.h"
#include "engine/statistics.h"

enum { FEWEST_GROUP_ROOTS = 4096 };

typedef struct {
    const Alphabet *alphabet;
    double sums[MAX_TILE_ROWS], lost[MAX_TILE_ROWS];
} Squares;

static bool add_squares(void *context, const Family *family) {
    Squares *squares = context;
    double level = term_level(squares->alphabet->term, family->length) * family->prefix_weight;
    for (size_t c = 0; level != 0 && c < family->count; c++) {
        Child child = family->children[c];
        double weight = level * alphabet_weight(squares->alphabet, child.letter);
        for (size_t i = child.first; i < child.end; i++) {
            Posting at = family->postings[i];
            squares->sums[at.document] = sum_carefully(
                squares->sums[at.document], weight * at.value * at.value, &squares->lost[at.document]);
        }
    }
    return true;
}

/* Sorting a group's roots passes over the whole alphabet. */
static size_t group_roots(const Problem *problem, const Alphabet *alphabet) {
    const Term *term = problem->term;
    size_t longest = term->kind == TERM_PHRASE ? problem->most_window_words
                                               : problem->longest * term->factor_count;
    return larger(larger(FEWEST_GROUP_ROOTS, alphabet->size / 2), longest);
}

typedef struct {
    Forest forest;
    Root *roots;
    uint32_t *ends;
    BagScratch bags;
} GroupScratch;

static GroupScratch lay_out(const Alphabet *alphabet, size_t roots, Arena *arena) {
    return (GroupScratch){forest_lay_out(alphabet, MAX_TILE_ROWS, roots, arena),
                          TAKE(arena, Root, roots), TAKE(arena, uint32_t, alphabet->size),
                          forest_lay_out_scratch(alphabet, arena)};
}

size_t index_selves_bytes(const Problem *problem, bool sure) {
    Alphabet alphabet = alphabet_of(problem->term);
    size_t roots = group_roots(problem, &alphabet);
    Arena counter = {0};
    lay_out(&alphabet, roots, &counter);
    /* The commonest letter of a few documents may well be commoner than that of all. */
    double commonest = fmin(2 * problem->statistics->commonest + 0.25, 1);
    return counter.used + (sure ? walker_bytes(&alphabet, roots)
                                : walker_likely_bytes(&alphabet, roots, commonest));
}

bool index_add_selves(const Problem *problem, const void *shared, Span documents, double *selves,
                      Arena scratch) {
    (void)shared;
    Alphabet alphabet = alphabet_of(problem->term);
    size_t most_roots = group_roots(problem, &alphabet);
    GroupScratch group = lay_out(&alphabet, most_roots, &scratch);
    Walker *walker = most_roots < UINT32_MAX ? walker_new(&alphabet, false, scratch) : NULL;
    while (walker && span_size(documents)) {
        Span taken = {documents.begin, documents.begin};
        for (size_t roots = 0; taken.end < documents.end; taken.end++)
            if ((roots += forest_roots(problem->term, taken.end)) > most_roots)
                break;
        Forest forest = group.forest;
        Grove grove = forest_add(&forest, taken, group.bags);
        grove.roots = group.roots;
        grove.ends = group.ends;
        forest_count_roots(&forest, grove);
        forest_sort_roots(&forest, grove);
        Squares squares = {.alphabet = &alphabet};
        if (walk_letters(walker, &forest, &grove, 1, (Span){0, alphabet.size}, add_squares,
                         &squares) != WALK_DONE)
            return false;
        for (size_t i = 0; i < span_size(taken); i++)
            *selves++ += squares.sums[i];
        documents.begin = taken.end;
    }
    return walker != NULL;
}
