#include "cli/remedies.h"

static const char *const texts[] = {
    [REMEDY_NONE] = "",
    [REMEDY_USE_LESS_MEMORY] = "try a smaller --memory or fewer --threads",
    [REMEDY_FEWER_THREADS] = "try fewer --threads",
    [REMEDY_RAISE_BUDGET] = "raise --memory",
    [REMEDY_RAISE_BUDGET_OR_ANY_ENGINE] = "raise --memory, or leave out --engine",
    [REMEDY_RAISE_BUDGET_OR_LOWER_ORDER] = "raise --memory, or lower the order",
    [REMEDY_RAISE_BUDGET_OR_FEWER_FEATURES] = "raise --memory, or lower the order or --max-gaps",
    [REMEDY_RAISE_BUDGET_OR_SHORTER_LIST] = "lower --top, or raise --memory",
    [REMEDY_FEWER_FEATURES] = "lower the order or --max-gaps",
    [REMEDY_ANY_ENGINE] = "leave out --engine",
    [REMEDY_ANY_ISA] = "leave out --isa",
    [REMEDY_NORMALIZE] = "add --normalize, or lower the order or the weights",
    [REMEDY_NORMALIZED_MATRIX] =
        "lower the order or the weights, or write a matrix with --normalize",

    [REMEDY_GIVE_LABELS] = "give the classes with --labels or --label-from",
    [REMEDY_GIVE_LABELS_TO_TRAIN_OR_SCORE] =
        "that serves for predicting, but to train or to score give them with --labels",
    [REMEDY_GIVE_COLUMN_LABELS] = "give them with --train-labels",
    [REMEDY_LIST_CLASSES] = "--index lists them all",
    [REMEDY_RAISE_FILE_LIMIT] =
        "raise the file size limit (ulimit -f), or split the job with --shard",
};

const char *remedy_text(Remedy remedy) {
    return texts[remedy];
}
