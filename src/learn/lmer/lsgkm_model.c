/* One of LS-GKM's files as a Model: what training on FASTA with its kernel would have left. */
#include "base/memory.h"
#include "input/checks/letters.h"
#include "learn/lmer/dna.h"
#include "learn/lmer/lsgkm.h"
#include "learn/model.h"

#include <stdio.h>
#include <stdlib.h>

static bool set_options(Model *model, const LsgkmModel *file) {
    static const char layout[] = "input-format=fasta";
    model->filter = file->filter;
    model->one_strand = !file->both_strands;
    return buffer_printf(&model->options,
                         "normalize%ckernel=gkm%corder=%zu%cinformative=%zu%cmismatches=%zu%c"
                         "split=chars%c",
                         0, 0, file->length, 0, file->informative, 0, file->mismatches, 0, 0) &&
           buffer_append(&model->layout, layout, sizeof layout);
}

static bool set_classes(ClassSet *classes, const long *labels) {
    classes->numeric = true;
    bool ok = (classes->class_of = allocate(2, sizeof *classes->class_of));
    for (uint32_t class = 0; ok && class < 2; class ++) {
        char name[32];
        size_t length =
            (size_t)snprintf(name, sizeof name, "%ld", labels[class ^ (labels[0] > labels[1])]);
        ok = vocabulary_add(&classes->names, name, length, &classes->class_of[class]) &&
             vocabulary_add(&classes->labels, name, length, &(Symbol){0});
    }
    return ok && class_set_index(classes);
}

static bool set_solution(Solution *solution, const LsgkmModel *file) {
    uint32_t first = file->labels[0] > file->labels[1], classes[] = {first, !first};
    uint32_t sizes[] = {(uint32_t)file->first_count, (uint32_t)(file->count - file->first_count)};
    *solution =
        (Solution){file->regression ? RULE_VALUE : RULE_VOTE, file->regression ? 0 : 2, .unit = 1};
    if (!solution_allocate(solution, file->count))
        return false;
    for (size_t i = 0; i < file->count; i++)
        solution->support[i] = i;
    solution_from_libsvm(solution, classes, sizes, &file->coefficients, &file->rho);
    return true;
}

bool model_from_lsgkm(Model *model, Slice text, const char *name, Error *error) {
    LsgkmModel file = {0};
    Cutting cutting = {.alphabet = BASE_LETTERS, .both_strands = true};
    Corpus *corpus = model->corpus_of[0] = corpora_add(&model->corpora, &cutting);
    if (!corpus || !vocabulary_add(&corpus->sources, name, strlen(name), &(Symbol){0}))
        return FAIL_MEMORY(error);
    model->version = MODEL_VERSION;
    model->view_count = 1;
    model->learner = LEARNER_LIBSVM;
    bool ok = lsgkm_read(text, name, &file, corpus, error) &&
              ((letters_settle(corpus, (Span){0, file.count}, JUDGE_BY_CONTENT) &&
                set_options(model, &file) &&
                (file.regression || set_classes(&model->classes, file.labels)) &&
                set_solution(&model->solution, &file)) ||
               FAIL_MEMORY(error));
    free(file.coefficients);
    return ok;
}
