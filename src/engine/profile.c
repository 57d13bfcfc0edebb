#include "engine/profile.h"

#include "base/memory.h"
#include "base/sort.h"

#include <string.h>

static size_t base_factor(const Term *term) {
    /* A line for each word of a vocabulary would be mostly zeros, and crowd the cache. */
    enum { SMALL_ALPHABET = 128 };
    if (term->soft ||
        (term->factor_count == 1 && term->factors[0]->vocabulary.count > SMALL_ALPHABET))
        return term->factor_count;
    size_t base = 0;
    for (size_t d = 1; d < term->factor_count; d++)
        if (term->factors[d]->vocabulary.count < term->factors[base]->vocabulary.count)
            base = d;
    return base;
}

static size_t most_types(const Term *term, size_t tokens) {
    double product = 1;
    for (size_t d = 0; d < term->factor_count; d++)
        product = fmin(product * (double)term->factors[d]->vocabulary.count, (double)tokens);
    return (size_t)product;
}

size_t profile_lines(const Term *term, size_t tokens, size_t line_size) {
    size_t base = base_factor(term), types = most_types(term, tokens);
    if (base < term->factor_count)
        return 1 + types + smaller(types, term->factors[base]->vocabulary.count);
    return 1 + (term->soft ? types : smaller(types, line_size));
}

static size_t table_size(size_t types) {
    size_t size = 2;
    while (size < 2 * types)
        size *= 2;
    return size;
}

void profile_lay_out(Profile *profile, const Problem *problem, const Cosines *cosines,
                     size_t tokens, size_t width, Arena *arena) {
    const Term *term = problem->term;
    size_t types = most_types(term, tokens), lanes = problem->vector->lanes;
    size_t line_size = lanes * width;
    *profile = (Profile){.term = term,
                         .vector = problem->vector,
                         .cosines = cosines,
                         .lanes = lanes,
                         .line_size = line_size};
    profile->base = base_factor(term);
    profile->types = TAKE(arena, uint32_t, tokens);
    profile->slots = TAKE(arena, uint32_t, types);
    profile->shared_slots = TAKE(arena, uint32_t, types);
    profile->examples = TAKE(arena, uint32_t, types);
    profile->owners = TAKE(arena, uint32_t, types);
    profile->table = TAKE(arena, uint32_t, table_size(types));
    for (size_t d = 0; d < term->factor_count; d++) {
        const Factor *factor = term->factors[d];
        profile->heads[d] = TAKE_ZEROED(arena, uint32_t, factor->vocabulary.count);
        profile->next[d] = TAKE(arena, uint32_t, types);
        if (factor->vectors.dimension) {
            profile->soft[d].types = TAKE(arena, uint32_t, types);
            profile->soft[d].places = TAKE(arena, uint32_t, types);
            profile->spare_size = larger(profile->spare_size, factor->vectors.count);
        }
    }
    profile->keys = TAKE(arena, uint64_t, term->soft ? types : 0);
    profile->spare_keys = TAKE(arena, uint64_t, term->soft ? types : 0);
    profile->spare_cosines = TAKE(arena, double, lanes * profile->spare_size);
    profile->lines = TAKE(arena, double, profile_lines(term, tokens, line_size) * line_size);
}

static bool same_type(const Term *term, size_t u, size_t v) {
    bool same = true;
    for (size_t d = 0; d < term->factor_count; d++)
        same &= term->factors[d]->symbols[u] == term->factors[d]->symbols[v];
    return same;
}

static void add_type(Profile *profile, size_t token) {
    uint32_t type = (uint32_t)profile->type_count++, slot = 0;
    for (size_t d = 0; d < profile->term->factor_count; d++) {
        Symbol symbol = profile->term->factors[d]->symbols[token];
        uint32_t *head = &profile->heads[d][symbol];
        if (d == profile->base) {
            *head = *head ? *head : (uint32_t)(profile->shared_count++ * profile->line_size);
            slot = *head;
            continue;
        }
        profile->next[d][type] = *head;
        *head = type + 1;
    }
    profile->examples[type] = (uint32_t)(token - profile->tokens.begin);
    profile->shared_slots[type] = slot;
    profile->slots[type] = profile->term->soft ? (uint32_t)((type + 1) * profile->line_size) : slot;
}

static void list_soft_types(Profile *profile, size_t d) {
    const Factor *factor = profile->term->factors[d];
    SoftTypes *soft = &profile->soft[d];
    soft->count = 0;
    for (size_t type = 0; type < profile->type_count; type++) {
        Symbol symbol = factor->symbols[profile->tokens.begin + profile->examples[type]];
        if (factor->vectors.row_of[symbol] != NO_SYMBOL)
            profile->keys[soft->count++] =
                (uint64_t)profile->cosines[d].rows.places[symbol] << 32 | type;
    }
    sort_keys(profile->keys, profile->spare_keys, soft->count);
    for (size_t i = 0; i < soft->count; i++) {
        soft->places[i] = (uint32_t)(profile->keys[i] >> 32);
        soft->types[i] = (uint32_t)profile->keys[i];
    }
}

void profile_set_rows(Profile *profile, Span tokens) {
    const Term *term = profile->term;
    size_t mask = table_size(most_types(term, span_size(tokens))) - 1;
    profile->tokens = tokens;
    profile->type_count = 0;
    profile->shared_count = 1; /* line 0 stays zero, for the types of a term with no base */
    memset(profile->table, 0, (mask + 1) * sizeof *profile->table);
    for (size_t token = tokens.begin; token < tokens.end; token++) {
        uint64_t hash = 0;
        for (size_t d = 0; d < term->factor_count; d++)
            hash = (hash + term->factors[d]->symbols[token]) * 0x9e3779b97f4a7c15U;
        size_t at = (hash >> 32) & mask;
        while (profile->table[at] &&
               !same_type(term, token, tokens.begin + profile->examples[profile->table[at] - 1]))
            at = (at + 1) & mask;
        if (!profile->table[at]) {
            add_type(profile, token);
            profile->table[at] = (uint32_t)profile->type_count;
        }
        profile->types[token - tokens.begin] = profile->table[at] - 1;
    }
    memset(profile->lines, 0, profile->shared_count * profile->line_size * sizeof(double));
    for (size_t d = 0; d < term->factor_count; d++)
        if (term->factors[d]->vectors.dimension)
            list_soft_types(profile, d);
}

void profile_clear_rows(Profile *profile) {
    for (size_t d = 0; d < profile->term->factor_count; d++) {
        const Symbol *symbols = profile->term->factors[d]->symbols + profile->tokens.begin;
        for (size_t type = 0; type < profile->type_count; type++)
            profile->heads[d][symbols[profile->examples[type]]] = 0;
    }
}

static void set_shared_lines(Profile *profile, const StripTokens *strip, double weight) {
    const Symbol *symbols = profile->term->factors[profile->base]->symbols;
    const uint32_t *slots = profile->heads[profile->base];
    /* A symbol that no row has lands in line 0, which no type uses when there is a base. */
    for (size_t lane = 0; lane < profile->lanes; lane++)
        for (size_t t = 0; t < strip->count[lane]; t++)
            profile->lines[slots[symbols[strip->first[lane] + t]] + t * profile->lanes + lane] =
                weight * strip->scales[t];
}

static inline double *own_line(Profile *profile, uint32_t type) {
    uint32_t slot = profile->slots[type];
    if (slot == profile->shared_slots[type]) {
        size_t line = profile->shared_count + profile->owner_count;
        profile->owners[profile->owner_count++] = type;
        profile->slots[type] = (uint32_t)(line * profile->line_size);
        memcpy(profile->lines + profile->slots[type], profile->lines + slot,
               profile->line_size * sizeof(double));
    }
    return profile->lines + profile->slots[type];
}

static void add_exact_matches(Profile *profile, const StripTokens *strip, size_t d) {
    const Symbol *symbols = profile->term->factors[d]->symbols;
    for (size_t lane = 0; lane < profile->lanes; lane++)
        for (size_t t = 0; t < strip->count[lane]; t++) {
            double weight = profile->term->weights[d] * strip->scales[t];
            for (uint32_t link = profile->heads[d][symbols[strip->first[lane] + t]]; link;
                 link = profile->next[d][link - 1])
                own_line(profile, link - 1)[t * profile->lanes + lane] += weight;
        }
}

static void add_cosines(Profile *profile, const StripTokens *strip, size_t d, size_t t) {
    const Symbol *symbols = profile->term->factors[d]->symbols;
    const SoftTypes *soft = &profile->soft[d];
    const double *cosines[MAX_LANES] = {0}, *any = NULL;
    double weights[MAX_LANES] = {0};
    for (size_t lane = 0; lane < profile->lanes; lane++) {
        if (t < strip->count[lane])
            cosines[lane] =
                cosines_line(&profile->cosines[d], symbols[strip->first[lane] + t], soft->places,
                             soft->count, profile->spare_cosines + lane * profile->spare_size);
        if (cosines[lane]) {
            any = cosines[lane];
            weights[lane] = profile->term->weights[d] * strip->scales[t];
        }
    }
    if (!any)
        return;
    /* A lane with no vector reads another's cosines, at a weight of 0. */
    for (size_t lane = 0; lane < profile->lanes; lane++)
        cosines[lane] = cosines[lane] ? cosines[lane] : any;
    profile->vector->add_gathered(profile->lines + t * profile->lanes, profile->slots, soft,
                                  cosines, weights);
}

void profile_set_strip(Profile *profile, const StripTokens *strip) {
    const Term *term = profile->term;
    if (profile->base < term->factor_count)
        set_shared_lines(profile, strip, term->weights[profile->base]);
    if (term->soft)
        memset(profile->lines + profile->line_size, 0,
               profile->type_count * profile->line_size * sizeof(double));
    for (size_t d = 0; d < term->factor_count; d++) {
        for (size_t t = 0; profile->soft[d].count && t * profile->lanes < profile->line_size; t++)
            add_cosines(profile, strip, d, t);
        if (d != profile->base)
            add_exact_matches(profile, strip, d);
    }
}

void profile_clear_strip(Profile *profile, const StripTokens *strip) {
    if (profile->base < profile->term->factor_count)
        set_shared_lines(profile, strip, 0);
    for (size_t i = 0; i < profile->owner_count; i++)
        profile->slots[profile->owners[i]] = profile->shared_slots[profile->owners[i]];
    profile->owner_count = 0;
}
