#include "kernel/forest.h"

#include "base/memory.h"
#include "base/sort.h"
#include "kernel/windows.h"

Alphabet alphabet_of(const Term *term) {
    Alphabet alphabet = {.term = term};
    for (size_t d = 0; d < term->factor_count; d++)
        alphabet.first[d + 1] = alphabet.size += term->factors[d]->vocabulary.count;
    return alphabet;
}

FeaturePart alphabet_part(const Alphabet *alphabet, Letter letter) {
    const Term *term = alphabet->term;
    size_t d = alphabet_factor(alphabet, letter);
    return (FeaturePart){(uint32_t)(term->factors[d] - term->corpus->factors),
                         (Symbol)(letter - alphabet->first[d])};
}

size_t forest_roots(const Term *term, size_t document) {
    if (term->kind == TERM_GAPPED)
        return corpus_length(term->corpus, document) * term->factor_count;
    size_t windows = window_count(term->corpus, term->window, document);
    return smaller(window_tokens(term->corpus, term->window, document),
                   windows * term->factors[0]->vocabulary.count);
}

typedef struct {
    BagItem *bag;
    uint64_t *keys, *spare;
} BagScratch;

static BagScratch lay_out(Forest *forest, const Term *term, size_t roots, Arena *arena) {
    forest->roots = TAKE(arena, Root, roots);
    if (term->kind == TERM_GAPPED)
        return (BagScratch){0};
    size_t size = smaller(smaller(term->widest, roots), term->factors[0]->vocabulary.count);
    forest->words = TAKE(arena, WindowWord, roots);
    return (BagScratch){TAKE(arena, BagItem, size), TAKE(arena, uint64_t, size),
                        TAKE(arena, uint64_t, size)};
}

size_t forest_bytes(const Term *term, size_t roots) {
    Arena counter = {0};
    lay_out(&(Forest){0}, term, roots, &counter);
    return counter.used;
}

static void add_positions(Forest *forest, uint32_t document) {
    const Term *term = forest->alphabet->term;
    Span tokens = term->corpus->documents[forest->documents[document]].tokens;
    for (uint32_t place = 0; place + term->lowest <= span_size(tokens); place++)
        for (size_t d = 0; d < term->factor_count; d++) {
            size_t letter =
                forest->alphabet->first[d] + term->factors[d]->symbols[tokens.begin + place];
            forest->roots[forest->root_count++] = (Root){(Letter)letter, document, place};
        }
}

/* Returns the number of words. */
static size_t add_window(Forest *forest, uint32_t document, Window window, size_t first,
                         BagScratch scratch, uint32_t *places) {
    const Symbol *symbols = forest->alphabet->term->factors[0]->symbols;
    size_t size = bag_gather(symbols, window, scratch.bag, places);
    bag_forget(scratch.bag, size, places);
    for (size_t i = 0; i < size; i++)
        scratch.keys[i] = (uint64_t)scratch.bag[i].symbol << 32 | i;
    sort_keys(scratch.keys, scratch.spare, size);
    bool lead_ahead = false;
    for (size_t i = size; i--;) {
        BagItem item = scratch.bag[(uint32_t)scratch.keys[i]];
        lead_ahead |= item.all > item.rest;
        forest->words[first + i] =
            (WindowWord){item.symbol, item.all, item.rest, (uint32_t)(size - 1 - i), lead_ahead};
        /* A phrase that starts after the lead's last word cannot touch the lead. */
        forest->roots[forest->root_count] = (Root){item.symbol, document, (uint32_t)(first + i)};
        forest->root_count += lead_ahead;
    }
    return size;
}

bool forest_build(Forest *forest, const Alphabet *alphabet, const size_t *documents, size_t count,
                  uint32_t *places, Arena *arena) {
    const Term *term = alphabet->term;
    size_t roots = 0, words = 0;
    for (size_t i = 0; i < count; i++)
        roots += forest_roots(term, documents[i]);
    *forest = (Forest){.alphabet = alphabet, .documents = documents, .document_count = count};
    BagScratch scratch = lay_out(forest, term, roots, arena);
    if (arena_overdrawn(arena) || roots >= UINT32_MAX || alphabet->size >= UINT32_MAX)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (term->kind == TERM_GAPPED) {
            add_positions(forest, i);
            continue;
        }
        size_t windows = window_count(term->corpus, term->window, documents[i]);
        for (size_t number = 0; number < windows; number++) {
            Window window = window_at(term->corpus, term->window, documents[i], number);
            words += add_window(forest, i, window, words, scratch, places);
        }
    }
    return true;
}

void forest_sort_roots(const Forest *forest, Root *sorted, uint32_t *ends) {
    for (size_t i = 0; i < forest->root_count; i++)
        ends[forest->roots[i].letter]++;
    for (uint32_t letter = 0, first = 0; letter < forest->alphabet->size; letter++) {
        uint32_t count = ends[letter];
        ends[letter] = first;
        first += count;
    }
    for (size_t i = 0; i < forest->root_count; i++)
        sorted[ends[forest->roots[i].letter]++] = forest->roots[i];
}

size_t forest_cut_letters(const Forest *forest, const uint32_t *ends, size_t most, Span *batches) {
    size_t letters = forest->alphabet->size, count = 0, begin = 0;
    for (size_t letter = 0, first = 0; letter < letters && count + 1 < most; letter++)
        if ((ends[letter] - first) * (most - count) >= forest->root_count - first) {
            batches[count++] = (Span){begin, letter + 1};
            begin = letter + 1;
            first = ends[letter];
        }
    batches[count] = (Span){begin, letters};
    return count + 1;
}

/* Each step extends one distinct prefix by one position, and is also one set of positions. */
static WalkBounds gapped_bounds(const Alphabet *alphabet, double length) {
    const Term *term = alphabet->term;
    double factors = (double)term->factor_count, prefixes = 1;
    double gaps = fmin(term->lambda == 0 ? 0 : (double)term->max_gaps, length);
    double gap_counts = term->max_gaps == NO_GAP_LIMIT ? 1 : gaps + 1;
    double all_sets = 1, near_sets = length * factors;
    WalkBounds bounds = {0, 0};
    for (size_t k = 1; k <= term->order && (double)k <= length; k++) {
        all_sets *= factors * (length - (double)k + 1) / (double)k;
        double sets = fmin(all_sets, near_sets);
        bounds.steps += fmin(sets, prefixes * length * factors * gap_counts);
        prefixes = fmin(sets, prefixes * (double)alphabet->size);
        bounds.features += term_level(term, k) != 0 ? prefixes : 0;
        near_sets *= factors * (gaps + (double)k) / (double)k;
    }
    return bounds;
}

/* For so many windows like this one. */
static void add_window_bounds(const Alphabet *alphabet, Window window, double count,
                              WalkBounds *bounds) {
    double width = (double)(window.end - window.begin), sets = 1, bags = 1;
    double lead = (double)(window.lead_end - window.begin);
    for (size_t m = 1;
         m <= alphabet->term->order && (double)m <= width && bounds->features < INFINITY; m++) {
        sets *= (width - (double)m + 1) / (double)m;
        bags *= ((double)alphabet->size + (double)m - 1) / (double)m;
        double touching = sets * fmin(1, (double)m * lead / width);
        /* Before the last level, sets that miss the lead are steps too. */
        bounds->steps += count * fmin(m == alphabet->term->order ? touching : sets, bags);
        bounds->features += fmin(count * touching, bags);
    }
}

WalkBounds forest_bounds(const Alphabet *alphabet, size_t document) {
    const Term *term = alphabet->term;
    if (term->kind == TERM_GAPPED)
        return gapped_bounds(alphabet, (double)corpus_length(term->corpus, document));
    size_t windows = window_count(term->corpus, term->window, document);
    /* Only sentence windows can be wider than the first. */
    size_t alike = term->window.family == WINDOW_SENTENCES ? 1 : windows;
    WalkBounds bounds = {0, 0};
    for (size_t number = 0; number < windows; number += alike)
        add_window_bounds(alphabet, window_at(term->corpus, term->window, document, number),
                          (double)alike, &bounds);
    return bounds;
}
