/* Labels as the numbers that LIBSVM and LIBLINEAR need. The map comes from the whole corpus, and
 * the columns' part of it from their labels alone, so shards and test matrices all agree. */
#ifndef SEQGRAM_OUTPUT_CLASSES_H
#define SEQGRAM_OUTPUT_CLASSES_H

#include "corpus/corpus.h"

typedef enum {
    CLASSES_NUMBERS,    /* written as given */
    CLASSES_NAMES,      /* numbered from 1 */
    CLASSES_POSITIVE,   /* 1 and -1 */
    CLASSES_UNMAPPABLE, /* the rows have names, and the columns have none to number them by */
} ClassScheme;

typedef struct {
    Symbol label;
    const char *name;
    bool in_columns;
    char number[12]; /* unless written as given */
} Class;

typedef struct {
    const Corpus *corpus;
    Sides sides;
    ClassScheme scheme;
    Class *sorted; /* the columns' labels in byte order, and then the others */
    size_t count, column_count;
    uint32_t *rank_of; /* each label's place in `sorted` */
} Classes;

/* `positive` may be NULL. The caller frees a zeroed `classes` even after a failure. */
MUST_CHECK bool classes_map(Classes *classes, const Corpus *corpus, Sides sides,
                            const char *positive, Error *error);

/* For output that a learner will read: reports the map, and whatever would mislead the learner. */
MUST_CHECK bool classes_review(const Classes *classes, const Reporter *reporter, Error *error);

/* Only the warning that two labels are one number. */
void classes_review_spellings(const Classes *classes, const Reporter *reporter);

/* Decimal only: strtod alone would take the names "nan", "Infinity" and "0xA" for numbers. */
bool label_is_number(const char *text);

/* "0" for a document with no label, and empty if unmappable. */
const char *classes_number(const Classes *classes, size_t document);

/* Below `count`, or equal to it for a document with no label. */
size_t classes_rank(const Classes *classes, size_t document);
void classes_free(Classes *classes);

#endif
