/* A Gram as explain.c and the tests of engines see it. */
#ifndef SEQGRAM_GRAM_INTERNAL_H
#define SEQGRAM_GRAM_INTERNAL_H

#include "gram/gram.h"
#include "gram/values.h"

struct Columns {
    GramJob job;
};

struct Gram {
    Reporter reporter;
    Plan plan;
    Values values;
    Arena *scratch; /* one for each of the plan's threads */
};

/* As gram_plan, for any columns, and with one engine if `forced` is not NULL. */
MUST_CHECK bool gram_plan_with(const GramJob *job, Span columns, const Engine *forced,
                               const Reporter *reporter, Gram **gram, Error *error);

#endif
