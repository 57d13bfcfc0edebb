#include "gram/dictionary.h"

#include "base/memory.h"

#include <stdlib.h>

/* The binary searches go in step, so that their cache misses overlap. */
void dictionary_find(const Dictionary *dictionary, const DictionaryFamily *family,
                     const Child *children, size_t count, uint32_t *places) {
    const DictionaryNode *nodes = dictionary->nodes + family->first_node;
    for (size_t c = 0; c < count; c++)
        places[c] = 0;
    for (uint32_t left = family->count; left > 1; left -= left / 2)
        for (size_t c = 0; c < count; c++)
            places[c] += left / 2 * (nodes[places[c] + left / 2].letter <= children[c].letter);
    for (size_t c = 0; c < count; c++)
        if (!family->count || nodes[places[c]].letter != children[c].letter)
            places[c] = NO_NODE;
}

/* The node of the family's prefix, or NO_NODE. */
static uint32_t find_parent(const Dictionary *dictionary, const Family *family,
                            const uint32_t *path) {
    if (path[family->length - 2] == NO_FAMILY)
        return NO_NODE;
    const DictionaryFamily *above = &dictionary->families[path[family->length - 2]];
    uint32_t place;
    dictionary_find(dictionary, above, &(Child){.letter = family->prefix[family->length - 2]}, 1,
                    &place);
    return place == NO_NODE ? NO_NODE : above->first_node + place;
}

uint32_t dictionary_follow(const Dictionary *dictionary, const Family *family, uint32_t *path) {
    if (family->length == 1)
        return path[0] = dictionary->family_count ? 0 : NO_FAMILY;
    uint32_t parent = find_parent(dictionary, family, path);
    return path[family->length - 1] =
               parent == NO_NODE ? NO_FAMILY : dictionary->nodes[parent].family;
}

size_t dictionary_bytes(const Dictionary *dictionary) {
    return dictionary->node_capacity * sizeof *dictionary->nodes +
           dictionary->family_capacity * sizeof *dictionary->families;
}

typedef struct {
    Dictionary *dictionary;
    const Term *term;
    uint32_t *path;
    size_t memory;
    bool out_of_memory;
} Compiler;

/* Appends a family whose nodes the caller fills in. */
static DictionaryNode *add_nodes(Compiler *compiler, size_t length, size_t count) {
    Dictionary *dictionary = compiler->dictionary;
    size_t first = dictionary->node_count, number = dictionary->family_count;
    size_t bytes = (first + count) * sizeof(DictionaryNode) + number * sizeof(DictionaryFamily);
    /* An array grows by half. */
    if (first + count > INT32_MAX || bytes > compiler->memory / 3 * 2)
        return NULL;
    if (!RESERVE(dictionary->nodes, dictionary->node_capacity, first + count + 1) ||
        !RESERVE(dictionary->families, dictionary->family_capacity, number + 1)) {
        compiler->out_of_memory = true;
        return NULL;
    }
    bool counts = term_level(compiler->term, length) != 0;
    dictionary->families[dictionary->family_count++] = (DictionaryFamily){
        NO_NODE, NO_FAMILY, (uint32_t)first, (uint32_t)count, (uint32_t)dictionary->feature_count,
        counts};
    dictionary->node_count += count;
    dictionary->feature_count += counts ? count : 0;
    compiler->path[length - 1] = (uint32_t)number;
    return dictionary->nodes + first;
}

static bool add_first_letters(Compiler *compiler, const uint32_t *ends, size_t letters) {
    size_t count = 0;
    for (size_t letter = 0; letter < letters; letter++)
        count += ends[letter] > (letter ? ends[letter - 1] : 0);
    DictionaryNode *node = add_nodes(compiler, 1, count);
    for (Letter letter = 0; node && letter < letters; letter++)
        if (ends[letter] > (letter ? ends[letter - 1] : 0))
            *node++ = (DictionaryNode){letter, NO_FAMILY};
    return node != NULL;
}

static bool add_family(void *context, const Family *family) {
    Compiler *compiler = context;
    Dictionary *dictionary = compiler->dictionary;
    if (family->length == 1)
        return true;
    DictionaryNode *nodes = add_nodes(compiler, family->length, family->count);
    if (!nodes)
        return false;
    for (size_t c = 0; c < family->count; c++)
        nodes[c] = (DictionaryNode){family->children[c].letter, NO_FAMILY};
    DictionaryFamily *stored = &dictionary->families[dictionary->family_count - 1];
    stored->parent_family = compiler->path[family->length - 2];
    stored->parent_node = find_parent(dictionary, family, compiler->path);
    dictionary->nodes[stored->parent_node].family = (uint32_t)(dictionary->family_count - 1);
    return true;
}

typedef struct {
    size_t *documents;
    Root *sorted;
    uint32_t *ends, *path;
} Scratch;

static Scratch lay_out(const Alphabet *alphabet, size_t documents, size_t roots, Arena *arena) {
    return (Scratch){TAKE(arena, size_t, documents), TAKE(arena, Root, roots),
                     TAKE_ZEROED(arena, uint32_t, alphabet->size),
                     TAKE(arena, uint32_t, alphabet->term->order)};
}

static bool compile(Compiler *compiler, const Alphabet *alphabet, Span documents, size_t roots,
                    Arena arena) {
    Forest forest;
    Scratch scratch = lay_out(alphabet, span_size(documents), roots, &arena);
    if (arena_overdrawn(&arena))
        return false;
    for (size_t i = 0; i < span_size(documents); i++)
        scratch.documents[i] = documents.begin + i;
    if (!forest_build(&forest, alphabet, scratch.documents, span_size(documents), scratch.ends,
                      &arena))
        return false;
    forest_sort_roots(&forest, scratch.sorted, scratch.ends);
    compiler->path = scratch.path;
    Walker *walker = walker_new(alphabet, true, arena);
    return walker && add_first_letters(compiler, scratch.ends, alphabet->size) &&
           walk_letters(walker, &forest, scratch.sorted, scratch.ends, (Span){0, alphabet->size},
                        add_family, compiler) == WALK_DONE;
}

bool dictionary_build(Dictionary *dictionary, const Alphabet *alphabet, Span documents,
                      size_t memory, bool *fits, Error *error) {
    size_t roots = 0;
    for (size_t document = documents.begin; document < documents.end; document++)
        roots += forest_roots(alphabet->term, document);
    Arena arena = {0};
    lay_out(alphabet, span_size(documents), roots, &arena);
    size_t bytes = smaller(arena.used + forest_bytes(alphabet->term, roots), memory);
    bytes += smaller(walker_bytes(alphabet, roots), (memory - bytes) / 2);
    if (!arena_open(&arena, bytes))
        return FAIL_MEMORY(error);
    Compiler compiler = {
        .dictionary = dictionary, .term = alphabet->term, .memory = memory - bytes};
    *fits = compile(&compiler, alphabet, documents, roots, arena);
    arena_close(&arena);
    return !compiler.out_of_memory || FAIL_MEMORY(error);
}

void dictionary_free(Dictionary *dictionary) {
    free(dictionary->nodes);
    free(dictionary->families);
    *dictionary = (Dictionary){0};
}

size_t dictionary_spell(const Dictionary *dictionary, const Alphabet *alphabet, size_t feature,
                        FeaturePart *parts) {
    /* The last family that starts at or before the feature is the one that has it. */
    size_t first = 0, length = 0;
    for (size_t end = dictionary->family_count; end - first > 1;) {
        size_t middle = first + (end - first) / 2;
        if (dictionary->families[middle].features_before <= feature)
            first = middle;
        else
            end = middle;
    }
    const DictionaryFamily *families = dictionary->families;
    for (size_t family = first; family != NO_FAMILY; family = families[family].parent_family)
        length++;
    size_t node = families[first].first_node + feature - families[first].features_before;
    for (size_t family = first, i = length; i--; family = families[family].parent_family) {
        parts[i] = alphabet_part(alphabet, dictionary->nodes[node].letter);
        node = families[family].parent_node;
    }
    return length;
}
