#include "cli/svm/usual_candidates.h"

#include "cli/options/values.h"
#include "input/checks/letters.h"

#include <stdio.h>

enum { SHORTEST_SEQUENCE = 8, FEWEST_TAGS = 5 };

#define NGRAMS "kernel=ngram counts=log "
#define WORDS NGRAMS "tf-idf order=1 plus " NGRAMS "tf-idf order=2 mark-ends "
/* Where the order of words decides, it shows in frequent pairs, which TF-IDF would mute. */
#define PAIRS NGRAMS "order=2 mark-ends"

/* Each list ends with NULL. */
static const char *const for_text[] = {
    WORDS "plus " NGRAMS "tf-idf order=1-5 mark-ends split=chars view-weights=2,1,3",
    WORDS "view-weights=2,1",
    PAIRS,
    NULL,
};
/* The column of the tags follows. */
static const char *const for_tags[] = {
    NGRAMS "order=1-2 mark-ends plus kernel=factored lambda=0 plus " NGRAMS
           "order=1-3 mark-ends view-weights=1,1,2",
    NULL,
};
static const char *const for_factors[] = {
    "kernel=combined lambda=0",
    "kernel=factored lambda=0",
    NULL,
};
static const char *const for_dna[] = {
    "kernel=gkm",
    "kernel=gapped-kmer order=10 mismatches=4 reverse-complement",
    "kernel=gapped-kmer order=10 mismatches=4 alphabet=ACGT",
    "kernel=gapped-kmer order=4 mismatches=0 alphabet=ACGT",
    NULL,
};
static const char *const for_sequences[] = {
    "order-weights=1,1",
    "order=3 lambda=0",
    "kernel=gapped-kmer order=5 mismatches=2",
    NULL,
};

typedef enum { LETTERS_OF_PROSE, LETTERS_OF_SEQUENCES, LETTERS_OF_DNA } Letters;

/* In a table or in lines, a sequence has been read as one long word. */
static Letters judge_letters(const Corpus *corpus) {
    const Factor *factor = &corpus->factors[0];
    Composition all = {0};
    if (!corpus->characters && corpus->token_count > corpus->document_count)
        return LETTERS_OF_PROSE;
    for (size_t token = 0; token < corpus->token_count; token++)
        for (const char *c = vocabulary_text(&factor->vocabulary, factor->symbols[token]); *c; c++)
            composition_add(&all, *c, 1);
    if (!corpus->characters && all.total < SHORTEST_SEQUENCE * corpus->document_count)
        return LETTERS_OF_PROSE;
    if (composition_is_nucleic(&all) || (composition_count(&all, NUCLEOTIDE_CODES) == all.total &&
                                         composition_count(&all, "ACGTUN") * 10 >= all.total * 9))
        return LETTERS_OF_DNA;
    return corpus->characters || composition_is_protein(&all) ? LETTERS_OF_SEQUENCES
                                                              : LETTERS_OF_PROSE;
}

/* The factor with the fewest symbols, of those that have enough to be tags; or the last. */
static size_t tag_column(const Corpus *corpus) {
    const Factor *best = &corpus->factors[corpus->factor_count - 1];
    for (const Factor *factor = corpus->factors + 1;
         factor < corpus->factors + corpus->factor_count; factor++)
        if (factor->vocabulary.count >= FEWEST_TAGS &&
            (factor->vocabulary.count < best->vocabulary.count ||
             best->vocabulary.count < FEWEST_TAGS))
            best = factor;
    return best->column;
}

/* `shared` has options for every view that can take them. */
static bool add_list(Candidates *candidates, const Arguments *shared, const char *const *list,
                     const char *more, Error *error) {
    for (; *list; list++) {
        Wording options = {""};
        wording_add(&options, *list, slice_of(more));
        if (!candidates_add(candidates, shared, options.text, error))
            return false;
    }
    return true;
}

bool add_usual_candidates(Candidates *candidates, const Arguments *arguments,
                          const Documents *documents, Error *error) {
    static const OptionId for_prose[] = {OPT_STOP_WORDS, OPT_KEEP_PUNCTUATION};
    const Corpus *corpus = documents->corpora.items[0];
    unsigned traits = documents->common_traits;
    Letters kind = traits & HAS_TEXT ? judge_letters(corpus) : LETTERS_OF_PROSE;
    bool prose = kind == LETTERS_OF_PROSE, words = traits & HAS_WORDS;
    for (size_t i = 0; !prose && i < sizeof for_prose / sizeof *for_prose; i++)
        if (given(arguments->views, for_prose[i]))
            return REFUSE(arguments->views, for_prose[i], error,
                          "this is for words, and the documents are sequences of letters; drop it");
    Arguments shared;
    if (!arguments_copy(&shared, arguments, error) ||
        (traits & HAS_CASE && !arguments_add(&shared, OPT_LOWERCASE, "", error)) ||
        (prose && words && !arguments_add(&shared, OPT_KEEP_PUNCTUATION, "", error)))
        return false;
    if (!prose)
        return add_list(candidates, &shared, kind == LETTERS_OF_DNA ? for_dna : for_sequences,
                        words ? " split=chars" : "", error);
    char tags[32];
    snprintf(tags, sizeof tags, " factors=%zu", tag_column(corpus));
    return add_list(candidates, &shared, words ? for_text : for_text + 1, "", error) &&
           (corpus->factor_count == 1 || (add_list(candidates, arguments, for_tags, tags, error) &&
                                          add_list(candidates, arguments, for_factors, "", error)));
}
