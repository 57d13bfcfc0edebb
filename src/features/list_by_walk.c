/* A document is walked as an excerpt, for which the kernel is lowered anew, and its features are
 * followed down the dictionaries. */
#include "features/listing.h"

#include "base/sum.h"

enum { SEARCHES_AT_ONCE = 32 };

typedef struct {
    uint32_t *features, *lengths;
    double *values;
    size_t count;
} WalkEntries;

typedef struct {
    WalkEntries *entries;
    const Term *term;
    const Dictionary *dictionary;
    size_t features_before;
    Letter *letters; /* the dictionary's, by the excerpt's */
    uint32_t *path;
    Wide self;
} Listing;

static WalkEntries lay_out_entries(size_t values, Arena *arena) {
    return (WalkEntries){TAKE(arena, uint32_t, values), TAKE(arena, uint32_t, values),
                         TAKE(arena, double, values), 0};
}

static Listing lay_out_listing(const LetterSet *letter_set, Arena *arena) {
    return (Listing){.term = letter_set->term,
                     .letters = TAKE(arena, Letter, letter_set->size),
                     .path = TAKE(arena, uint32_t, letter_set->term->order)};
}

static size_t most_values(const FeatureSpace *space, const LetterSet *letter_set, size_t document) {
    const Dictionary *dictionary = &space->dictionaries[term_first_factor(letter_set->term)];
    return (size_t)fmin(trie_bounds(letter_set, document).features + 1,
                        (double)dictionary->feature_count);
}

static size_t room_bytes(const Kernel *kernel, size_t values, const size_t *roots) {
    size_t most = 0;
    for (size_t t = 0; t < kernel->term_count; t++) {
        LetterSet letter_set = letter_set_of(&kernel->terms[t]);
        Arena counter = {0};
        lay_out_entries(values, &counter);
        lay_out_listing(&letter_set, &counter);
        most = larger(most, counter.used + small_walker_bytes(&letter_set, roots[t]));
    }
    return most;
}

/* Adds to each document's values, and returns the room for the largest. */
static size_t measure(const FeatureSpace *space, const Kernel *kernel, Span documents,
                      size_t *values) {
    size_t roots[MAX_TERMS], most = 0;
    for (size_t t = 0; t < kernel->term_count; t++) {
        LetterSet letter_set = letter_set_of(&kernel->terms[t]);
        size_t term_most = roots[t] = 0;
        for (size_t document = documents.begin; document < documents.end; document++) {
            size_t own = most_values(space, &letter_set, document);
            values[document - documents.begin] += own;
            term_most = larger(term_most, own);
            roots[t] = larger(roots[t], trie_roots(letter_set.term, document));
        }
        most += term_most;
    }
    return room_bytes(kernel, most, roots);
}

bool measure_walks(const FeatureSpace *space, Span documents, size_t *values, size_t *lister_bytes,
                   Error *error) {
    Views views = view_alone(&space->view, false);
    Kernel kernel = {0};
    bool ok = kernel_lower(&views, NULL, &kernel, error);
    if (ok)
        *lister_bytes = measure(space, &kernel, documents, values) +
                        excerpt_bytes(&space->view, corpus_longest(space->view.corpus, documents));
    kernel_free(&kernel);
    return ok;
}

/* False if a value is beyond a double. Its square may be. */
static bool add_squares(Listing *listing, const SiblingSet *siblings, Wide level) {
    Wide extreme = {0};
    double ordinary = 0, lost = 0;
    for (size_t c = 0; c < siblings->count; c++) {
        Child child = siblings->children[c];
        double frequency = siblings->postings[child.first].value;
        double square = child.weight * frequency * frequency;
        if (square > 0x1p-900 && square < 0x1p900)
            ordinary = sum_carefully(ordinary, square, &lost);
        else if (isfinite(sqrt(child.weight) * frequency))
            extreme = wide_add(extreme, wide_multiply(wide_power(wide_from(frequency), 2),
                                                      wide_from(child.weight)));
        else
            return false;
    }
    listing->self =
        wide_add(listing->self, wide_multiply(wide_add(extreme, wide_from(ordinary)), level));
    return true;
}

static void add_known(Listing *listing, const SiblingSet *siblings,
                      const DictionarySiblings *stored) {
    WalkEntries *entries = listing->entries;
    for (size_t first = 0; first < siblings->count; first += SEARCHES_AT_ONCE) {
        const Child *children = siblings->children + first;
        size_t count = smaller(SEARCHES_AT_ONCE, siblings->count - first);
        Letter letters[SEARCHES_AT_ONCE];
        uint32_t places[SEARCHES_AT_ONCE];
        for (size_t c = 0; c < count; c++)
            letters[c] = listing->letters[children[c].letter];
        dictionary_find(listing->dictionary, stored, letters, count, places);
        for (size_t c = 0; c < count; c++) {
            if (places[c] == NO_NODE)
                continue;
            entries->features[entries->count] =
                (uint32_t)listing->features_before + stored->features_before + places[c];
            entries->lengths[entries->count] = (uint32_t)siblings->length;
            entries->values[entries->count++] =
                sqrt(children[c].weight) * siblings->postings[children[c].first].value;
        }
    }
}

/* The norm takes every feature, and the list only those that the dictionary has. */
static bool list_siblings(void *context, const SiblingSet *siblings) {
    Listing *listing = context;
    const Dictionary *dictionary = listing->dictionary;
    size_t length = siblings->length;
    uint32_t known = listing->path[length - 1] =
        length > 1                   ? dictionary_extensions(dictionary, listing->path[length - 2],
                                                             listing->letters[siblings->prefix[length - 2]])
        : dictionary->siblings_count ? 0
                                     : NO_SIBLINGS;
    Wide level = term_wide_level(listing->term, length);
    if (level.part == 0)
        return true;
    if (known != NO_SIBLINGS && dictionary->sibling_sets[known].counts)
        add_known(listing, siblings, &dictionary->sibling_sets[known]);
    return add_squares(listing, siblings, level);
}

/* Adds the term's self-kernel to `self`. */
static WalkResult walk_term(const FeatureLister *lister, const Term *term, WalkEntries *entries,
                            Wide *self, Arena room) {
    LetterSet letter_set = letter_set_of(term);
    Listing listing = lay_out_listing(&letter_set, &room);
    SmallWalker small;
    if (!small_walker_new(&small, &letter_set, trie_roots(term, 0), WALK_SORTED, room))
        return WALK_NO_ROOM;
    listing.entries = entries;
    listing.dictionary = &lister->space->dictionaries[term_first_factor(term)];
    listing.features_before = lister->space->features_before[term_first_factor(term)];
    for (Letter letter = 0; letter < letter_set.size; letter++) {
        FeaturePart part = letter_set_part(&letter_set, letter);
        if (part.symbol != NO_SYMBOL)
            part.symbol = lister->excerpt.originals[part.factor][part.symbol];
        listing.letters[letter] = dictionary_letter(listing.dictionary, part);
    }
    WalkResult result = walk_documents(&small, &(size_t){0}, 1, list_siblings, &listing);
    *self = wide_add(*self, listing.self);
    return result;
}

/* Scales a term's entries, and moves those that are not 0 down to entries->count. */
static bool scale_entries(WalkEntries *entries, const Term *term, Span own, Wide squared_scale) {
    Wide scale = {0};
    double plain = 0;
    for (size_t i = own.begin, length = 0; i < own.end; i++) {
        if (entries->lengths[i] != length) {
            length = entries->lengths[i];
            scale = wide_sqrt(wide_multiply(term_wide_level(term, length), squared_scale));
            plain = wide_to_double(scale);
        }
        double value = isnormal(plain)
                           ? entries->values[i] * plain
                           : wide_to_double(wide_multiply(wide_from(entries->values[i]), scale));
        if (isinf(value))
            return false;
        entries->features[entries->count] = entries->features[i];
        entries->values[entries->count] = value;
        entries->count += value >= LEAST_FEATURE_VALUE;
    }
    return true;
}

/* WALK_STOPPED means that a value is beyond a double. */
static WalkResult walk_kernel(FeatureLister *lister, const Kernel *kernel, size_t values) {
    Arena room = lister->room;
    WalkEntries entries = lay_out_entries(values, &room);
    Wide part_selves[MAX_TERMS];
    size_t ends[MAX_TERMS + 1] = {0};
    for (size_t p = 0; p < kernel->part_count; p++) {
        part_selves[p] = (Wide){0};
        for (size_t t = kernel->parts[p].terms.begin; t < kernel->parts[p].terms.end; t++) {
            WalkResult result =
                walk_term(lister, &kernel->terms[t], &entries, &part_selves[p], room);
            if (result != WALK_DONE)
                return result;
            ends[t + 1] = entries.count;
        }
    }
    DocumentScales scales;
    kernel_scales(kernel, part_selves, &scales);
    entries.count = 0;
    for (size_t p = 0; p < kernel->part_count; p++)
        for (size_t t = kernel->parts[p].terms.begin; t < kernel->parts[p].terms.end; t++)
            if (!scale_entries(&entries, &kernel->terms[t], (Span){ends[t], ends[t + 1]},
                               wide_multiply(scales.row[p], scales.column[p])))
                return WALK_STOPPED;
    lister->vector = (FeatureVector){entries.count, entries.features, entries.values, scales.self};
    return WALK_DONE;
}

bool list_by_walk(FeatureLister *lister, bool *fits, Error *error) {
    const FeatureSpace *space = lister->space;
    const Corpus *corpus = space->view.corpus;
    size_t held = excerpt_bytes(&space->view, corpus_length(corpus, lister->document)), values = 0;
    *fits = held <= lister->options.memory;
    if (!*fits)
        return true;
    if (!excerpt_take(&lister->excerpt, &space->view, &space->frequencies, lister->document))
        return FAIL_MEMORY(error);
    Kernel kernel = {0};
    bool ok = kernel_lower(&lister->excerpt_views, &lister->excerpt.frequencies, &kernel, error) &&
              lister_make_room(lister, measure(space, &kernel, (Span){0, 1}, &values),
                               lister->options.memory - held, error);
    WalkResult result = ok ? walk_kernel(lister, &kernel, values) : WALK_DONE;
    kernel_free(&kernel);
    *fits = result != WALK_NO_ROOM;
    return ok &&
           (result != WALK_STOPPED ||
            FAIL(error,
                 "%s:%zu: a feature of this document is beyond a double; lower the order or the "
                 "weights, or write a matrix with --normalize",
                 corpus_source(corpus, lister->document),
                 corpus->documents[lister->document].line));
}
