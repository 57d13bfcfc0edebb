#include "engine/census.h"

#include "base/memory.h"

#include <string.h>

enum { SAMPLE_SHARE = 48, FEWEST_SAMPLED = 8 };

/* Repeated prefixes make real text up to about this many times cheaper than the bound. */
static double bound_slack(const Alphabet *alphabet) {
    return alphabet->size < 1000 ? 30 : 4;
}

typedef struct {
    const Term *term;
    const Walker *walker;
    double step_budget;
    Census counts;
} Counter;

static bool count_family(void *context, const Family *family) {
    Counter *counter = context;
    counter->counts.families++;
    for (size_t c = 0; term_level(counter->term, family->length) != 0 && c < family->count; c++) {
        size_t documents = family->children[c].end - family->children[c].first;
        counter->counts.values += (double)documents;
        counter->counts.in_documents[documents]++;
    }
    return (double)walker_steps(counter->walker) <= counter->step_budget;
}

static bool walk_sample(const Alphabet *alphabet, const size_t *sample, size_t size, size_t roots,
                        Arena arena, Counter *counter) {
    SmallWalker small;
    if (!small_walker_new(&small, alphabet, roots, false, arena))
        return false;
    counter->walker = small.walker;
    WalkResult result = walk_documents(&small, sample, size, count_family, counter);
    counter->counts.steps = (double)walker_steps(small.walker);
    return result == WALK_DONE;
}

bool census_take(const Problem *problem, double step_budget, Census *census, Error *error) {
    const Term *term = problem->term;
    Alphabet alphabet = alphabet_of(term);
    size_t count = problem_document_count(problem), sample[MAX_SAMPLE], roots = 0;
    size_t size = smaller(count, smaller(larger(count / SAMPLE_SHARE, FEWEST_SAMPLED), MAX_SAMPLE));
    double sample_bound = 0, sample_values = 0;
    *census = (Census){0};
    for (size_t number = 0; number < count; number++) {
        census->roots += (double)forest_roots(term, problem_document(problem, number));
        WalkBounds bounds = forest_bounds(&alphabet, problem_document(problem, number));
        census->steps += bounds.steps;
        census->values += bounds.features;
    }
    census->families = fmin(census->steps / 8, census->values);
    for (size_t i = 0; i < size; i++) {
        /* Steps of the golden ratio keep clear of any period in the corpus. */
        double jitter = fmod(0.6180339887 * (double)i, 1);
        size_t first = i * count / size, end = (i + 1) * count / size;
        sample[i] = problem_document(problem, first + (size_t)(jitter * (double)(end - first)));
        roots += forest_roots(term, sample[i]);
        WalkBounds bounds = forest_bounds(&alphabet, sample[i]);
        sample_bound += bounds.steps;
        sample_values += bounds.features;
    }
    if (sample_values == 0 || sample_bound > bound_slack(&alphabet) * step_budget ||
        (double)roots > step_budget)
        return true;
    Arena arena;
    if (!arena_open(&arena, smaller(small_walker_bytes(&alphabet, roots), problem->memory)))
        return FAIL_MEMORY(error);
    Counter counter = {.term = term, .step_budget = step_budget};
    if (walk_sample(&alphabet, sample, size, roots, arena, &counter)) {
        double scale = census->steps / sample_bound;
        census->sample_size = size;
        census->steps = counter.counts.steps * scale;
        census->families = counter.counts.families * scale;
        census->values *= counter.counts.values / sample_values;
        memcpy(census->in_documents, counter.counts.in_documents, sizeof census->in_documents);
    }
    arena_close(&arena);
    return true;
}
