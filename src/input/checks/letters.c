#include "input/checks/letters.h"

#include "base/memory.h"
#include "base/slice.h"

#include <stdlib.h>
#include <unictype.h>
#include <unistr.h>

#define ALL_BUT_X "ABCDEFGHIJKLMNOPQRSTUVWYZ*-."
#define ALL_BUT_X_FOLDED "abcdefghijklmnopqrstuvwyz*-."

#define AMINO_ACIDS "ACDEFGHIKLMNPQRSTVWY"

/* A few shorter lines of A, C, G and T may be words, unless they hold so many Ns in a row. */
enum { SHORTEST_SEQUENCE = 20, ENOUGH_CODES = 100, MASKED_RUN = 4 };

/* Scripts and letters are rare under one in RARE. */
enum { RARE = 100, MOST_AMINO_ACIDS = 15, ENOUGH_RESIDUES = 50 };

char letter_of(const Vocabulary *vocabulary, Symbol symbol) {
    char first = *vocabulary_text(vocabulary, symbol);
    return (char)(vocabulary_length(vocabulary, symbol) == 1 && first && is_ascii(first) ? first
                                                                                         : '?');
}

void composition_add(Composition *composition, char letter, size_t count) {
    composition->counts[is_ascii(letter) ? (int)to_upper(letter) : '?'] += count;
    composition->total += count;
    composition->lower += is_lower(letter) * count;
}

size_t composition_count(const Composition *composition, const char *capitals) {
    size_t count = 0;
    for (; *capitals; capitals++)
        count += composition->counts[(int)*capitals];
    return count;
}

static size_t count_distinct(const Composition *composition, const char *capitals) {
    size_t count = 0;
    for (; *capitals; capitals++)
        count += composition->counts[(int)*capitals] > 0;
    return count;
}

static size_t count_letters(const Composition *composition) {
    return composition->total - composition_count(composition, "-.*");
}

static bool is_coded(const Composition *composition) {
    return composition_count(composition, NUCLEOTIDE_CODES) == composition->total &&
           2 * composition_count(composition, "ACGTUN") > count_letters(composition);
}

/* Without them all, it may be a string over some other small alphabet. */
static bool has_four_bases(const Composition *composition) {
    return count_distinct(composition, "ACG") == 3 && composition_count(composition, "TU");
}

bool composition_is_nucleic(const Composition *composition) {
    return is_coded(composition) && has_four_bases(composition);
}

/* No language does without O and U, and few codes have so many letters but not those. */
bool composition_is_protein(const Composition *composition) {
    return composition_count(composition, ALL_BUT_X "X") == composition->total &&
           composition_count(composition, "BJOUZ") * RARE < composition->total &&
           count_distinct(composition, AMINO_ACIDS) >= MOST_AMINO_ACIDS &&
           composition->total >= ENOUGH_RESIDUES;
}

const char *script_of(const Vocabulary *vocabulary, Symbol symbol) {
    const char *text = vocabulary_text(vocabulary, symbol);
    if (is_ascii(*text))
        return is_letter(*text) ? "Latin" : NULL;
    ucs4_t character;
    u8_mbtouc(&character, (const uint8_t *)text, vocabulary_length(vocabulary, symbol));
    const uc_script_t *script = uc_is_alpha(character) ? uc_script(character) : NULL;
    return script && strcmp(script->name, "Common") != 0 && strcmp(script->name, "Inherited") != 0
               ? script->name
               : NULL;
}

static bool list_scripts(Vocabulary *common, const Vocabulary *symbols, const size_t *counts) {
    enum { MOST_SCRIPTS = 512 };
    Vocabulary all = {0};
    size_t totals[MOST_SCRIPTS] = {0}, total = 0;
    bool ok = true;
    for (Symbol symbol = 0, script; ok && symbol < symbols->count; symbol++) {
        const char *name = counts[symbol] ? script_of(symbols, symbol) : NULL;
        if (name && (ok = vocabulary_add(&all, name, strlen(name), &script)) &&
            script < MOST_SCRIPTS)
            totals[script] += counts[symbol], total += counts[symbol];
    }
    for (Symbol script = 0; ok && script < smaller(all.count, MOST_SCRIPTS); script++)
        ok = totals[script] * RARE < total ||
             vocabulary_add(common, vocabulary_text(&all, script), vocabulary_length(&all, script),
                            &(Symbol){0});
    vocabulary_free(&all);
    return ok;
}

static bool is_four_bases(const char *alphabet) {
    return alphabet && ((strlen(alphabet) == 4 && strspn("ACGT", alphabet) == 4) ||
                        (strlen(alphabet) == 4 && strspn("acgt", alphabet) == 4));
}

static bool has_masked_run(const Factor *factor, Span tokens) {
    size_t run = 0;
    for (size_t token = tokens.begin; token < tokens.end && run < MASKED_RUN; token++)
        run = to_upper(letter_of(&factor->vocabulary, factor->symbols[token])) == 'N' ? run + 1 : 0;
    return run == MASKED_RUN;
}

static void judge_kind(Corpus *corpus, Span columns, const size_t *counts, LetterRule rule) {
    const Factor *factor = &corpus->factors[0];
    Composition all = {0};
    for (Symbol symbol = 0; symbol < factor->vocabulary.count; symbol++)
        composition_add(&all, letter_of(&factor->vocabulary, symbol), counts[symbol]);
    size_t bases = composition_count(&all, "ACGTUN"), letters = count_letters(&all);
    bool nucleic = 10 * bases >= 9 * letters || (is_coded(&all) && letters >= ENOUGH_CODES);
    bool sequences = corpus->from_records || all.total >= SHORTEST_SEQUENCE * span_size(columns) ||
                     (bases == all.total && bases >= ENOUGH_CODES);
    bool protein = corpus->from_records && composition_count(&all, ALL_BUT_X "X") == all.total;
    bool certain = corpus->from_records && rule != JUDGE_LITERALLY;
    if (rule == JUDGE_BY_CONTENT) {
        if (composition_is_nucleic(&all)) {
            nucleic = true;
            sequences = sequences || letters >= ENOUGH_CODES ||
                        has_masked_run(factor, corpus_tokens(corpus, columns));
        }
        protein |= composition_is_protein(&all) && (corpus->cutting.lowercase || !all.lower);
        certain |= nucleic ? has_four_bases(&all) : protein;
    }
    corpus->writing.usual_alphabet = certain;
    if (corpus->cutting.both_strands ||
        (nucleic && (sequences || is_four_bases(corpus->cutting.alphabet))))
        corpus->writing.kind = LETTERS_OF_NUCLEOTIDES;
    else if (protein)
        corpus->writing.kind = LETTERS_OF_PROTEINS;
}

const char *letters_alphabet(const Corpus *corpus) {
    bool lower = corpus->cutting.lowercase;
    if (corpus->cutting.alphabet || !corpus->writing.usual_alphabet)
        return corpus->cutting.alphabet;
    return corpus->writing.kind == LETTERS_OF_NUCLEOTIDES ? (lower ? "acgt" : "ACGT")
           : corpus->writing.kind == LETTERS_OF_PROTEINS  ? (lower ? ALL_BUT_X_FOLDED : ALL_BUT_X)
                                                          : NULL;
}

/* The letter itself if there is no better. */
static char seen_spelling(const Writing *writing, char letter) {
    char twin = (char)(to_upper(letter) == 'U' ? 'T' : to_upper(letter) == 'T' ? 'U' : letter);
    const char spellings[] = {letter, to_upper(letter), to_lower(letter), to_upper(twin),
                              to_lower(twin)};
    for (size_t i = 0; i < sizeof spellings; i++)
        if (writing->seen[(unsigned char)spellings[i]])
            return spellings[i];
    return letter;
}

void letters_respell(Corpus *corpus, Span rows) {
    Span tokens = corpus_tokens(corpus, rows);
    for (size_t d = 0; corpus->writing.kind == LETTERS_OF_NUCLEOTIDES && d < corpus->factor_count;
         d++) {
        Factor *factor = &corpus->factors[d];
        for (Symbol from = 0; from < factor->vocabulary.count; from++) {
            char letter = letter_of(&factor->vocabulary, from),
                 better = seen_spelling(&corpus->writing, letter);
            Symbol to =
                better == letter ? NO_SYMBOL : vocabulary_find(&factor->vocabulary, &better, 1);
            for (size_t token = tokens.begin; to != NO_SYMBOL && token < tokens.end; token++)
                factor->symbols[token] =
                    factor->symbols[token] == from ? to : factor->symbols[token];
        }
    }
}

static bool note_letter(Corpus *corpus, char letter) {
    corpus->writing.seen[(unsigned char)letter] = true;
    for (size_t d = 0; d < corpus->factor_count; d++)
        if (!vocabulary_add(&corpus->factors[d].vocabulary, &letter, 1, &(Symbol){0}))
            return false;
    return true;
}

/* An alphabet of the user's other than the four bases tells cases, or T and U, apart. */
static bool settle_nucleotides(Corpus *corpus, Span columns, const size_t *counts, size_t symbols,
                               LetterRule rule) {
    const char *alphabet = letters_alphabet(corpus);
    bool unify = rule != JUDGE_LITERALLY && (!alphabet || is_four_bases(alphabet)), ok = true;
    bool lower = alphabet ? is_lower(*alphabet) : corpus->cutting.lowercase;
    for (Symbol symbol = 0; ok && symbol < symbols; symbol++) {
        char letter = letter_of(&corpus->factors[0].vocabulary, symbol);
        corpus->writing.seen[' '] |= counts[symbol] && letter == ' ';
        if (!counts[symbol] || !is_letter(letter))
            continue;
        char capital = (char)(to_upper(letter) == 'U' ? 'T' : to_upper(letter));
        ok = note_letter(corpus, (char)(!unify ? letter : lower ? to_lower(capital) : capital));
    }
    for (const char *letter = alphabet; ok && letter && *letter; letter++)
        ok = !is_letter(*letter) || note_letter(corpus, *letter);
    if (ok)
        letters_respell(corpus, columns);
    return ok;
}

bool letters_settle(Corpus *corpus, Span columns, LetterRule rule) {
    const Factor *factor = &corpus->factors[0];
    Writing *writing = &corpus->writing;
    Span tokens = corpus_tokens(corpus, columns);
    size_t symbols = factor->vocabulary.count, *counts = allocate_zeroed(symbols, sizeof *counts);
    if (!counts)
        return false;
    for (size_t token = tokens.begin; token < tokens.end; token++)
        counts[factor->symbols[token]]++;
    if (corpus->characters)
        judge_kind(corpus, columns, counts, rule);
    bool ok = writing->kind == LETTERS_OF_NUCLEOTIDES
                  ? settle_nucleotides(corpus, columns, counts, symbols, rule)
                  : list_scripts(&writing->scripts, &factor->vocabulary, counts);
    free(counts);
    return ok;
}
