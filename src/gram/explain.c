/* Walks the features that two documents share, and keeps the greatest. The entry itself comes from
 * an engine, as in the matrix. */
#include "gram/explain.h"

#include "base/memory.h"
#include "base/sum.h"
#include "features/walk/growth.h"
#include "gram/internal.h"

#include <stdlib.h>

/* Some seconds of work. Long documents can share more phrases than could ever be listed. */
enum { MOST_STEPS = 1 << 28, PRUNING_SLACK = 1024, MALLOC_BYTES = 32 };

static const char too_many[] = "these documents share too many features to list; lower the order, "
                               "or limit the gaps or the window";

typedef struct {
    Explanation *explanation;
    size_t top, capacity;
    size_t bytes, most_bytes;
    double threshold; /* a contribution must pass this to have a chance */
    double lost;      /* what adding to the remainder has rounded away */
    LetterSet letter_set;
    const Walker *walker;
    size_t first_step;
    Wide scale;
    const char *obstacle;
} Collector;

static int compare_contributions(const void *left, const void *right) {
    const Contribution *a = left, *b = right;
    if (a->value != b->value)
        return a->value > b->value ? -1 : 1;
    if (a->feature.view != b->feature.view)
        return a->feature.view < b->feature.view ? -1 : 1;
    for (size_t i = 0; i < a->feature.length && i < b->feature.length; i++) {
        FeaturePart u = a->feature.parts[i], v = b->feature.parts[i];
        if (u.factor != v.factor)
            return u.factor < v.factor ? -1 : 1;
        if (u.symbol != v.symbol)
            return u.symbol < v.symbol ? -1 : 1;
    }
    if (a->feature.length != b->feature.length)
        return a->feature.length < b->feature.length ? -1 : 1;
    return (a->feature.repeats > b->feature.repeats) - (a->feature.repeats < b->feature.repeats);
}

static size_t bytes_for(size_t length) {
    return 3 * sizeof(Contribution) + length * sizeof(FeaturePart) + MALLOC_BYTES;
}

static void add_to_remainder(Collector *collector, double value) {
    Explanation *explanation = collector->explanation;
    explanation->remainder = sum_carefully(explanation->remainder, value, &collector->lost);
}

static void keep_greatest(Collector *collector) {
    Explanation *explanation = collector->explanation;
    if (explanation->count)
        qsort(explanation->contributions, explanation->count, sizeof(Contribution),
              compare_contributions);
    while (explanation->count > collector->top) {
        Contribution *least = &explanation->contributions[--explanation->count];
        add_to_remainder(collector, least->value);
        collector->threshold = least->value;
        collector->bytes -= bytes_for(least->feature.length);
        free((void *)least->feature.parts);
    }
}

static bool add_contribution(Collector *collector, const SiblingSet *siblings, Letter last,
                             double value) {
    Explanation *explanation = collector->explanation;
    explanation->shared_count++;
    if (value <= collector->threshold) {
        add_to_remainder(collector, value);
        return true;
    }
    collector->bytes += bytes_for(siblings->length);
    if (collector->bytes > collector->most_bytes) {
        collector->obstacle =
            "these documents share too many features to hold; lower --top, or raise --memory";
        return false;
    }
    if (!RESERVE(explanation->contributions, collector->capacity, explanation->count + 1))
        return false;
    FeaturePart *parts = allocate(siblings->length, sizeof *parts);
    if (!parts)
        return false;
    for (size_t i = 0; i < siblings->length; i++)
        parts[i] = letter_set_part(&collector->letter_set,
                                   i + 1 < siblings->length ? siblings->prefix[i] : last);
    explanation->contributions[explanation->count++] = (Contribution){
        {parts, siblings->length, collector->letter_set.term->view, siblings->repeats}, value};
    if (explanation->count / 2 > collector->top && explanation->count > PRUNING_SLACK)
        keep_greatest(collector);
    return true;
}

static bool collect_siblings(void *context, const SiblingSet *siblings) {
    Collector *collector = context;
    Wide level = term_wide_level(collector->letter_set.term, siblings->length);
    Wide scale = wide_multiply(collector->scale, level);
    for (size_t c = 0; c < siblings->count; c++) {
        Child *child = &siblings->children[c];
        const Posting *pair = siblings->postings + child->first;
        child->skip = child->end - child->first < 2;
        if (child->skip || level.part == 0 || child->weight == 0)
            continue;
        if (!isfinite(pair[0].value) || !isfinite(pair[1].value) || !isfinite(child->weight)) {
            collector->obstacle = "a shared feature is beyond a double; lower the order";
            return false;
        }
        Wide product = wide_multiply(wide_from(pair[0].value), wide_from(pair[1].value));
        product = wide_multiply(product, wide_multiply(wide_from(child->weight), scale));
        if (!add_contribution(collector, siblings, child->letter, wide_to_double(product)))
            return false;
    }
    if (walker_steps(collector->walker) - collector->first_step > MOST_STEPS)
        collector->obstacle = too_many;
    return !collector->obstacle;
}

static bool collect_term(Collector *collector, const Term *term, const size_t documents[2],
                         Error *error) {
    size_t roots = trie_roots(term, documents[0]) + trie_roots(term, documents[1]);
    Arena arena;
    SmallWalker small;
    collector->letter_set = letter_set_of(term);
    if (!arena_open(&arena, smaller(small_walker_bytes(&collector->letter_set, roots),
                                    collector->most_bytes)))
        return FAIL_MEMORY(error);
    WalkResult result = WALK_NO_ROOM;
    if (small_walker_new(&small, &collector->letter_set, roots, WALK_SORTED, arena)) {
        collector->walker = small.walker;
        if (walk_is_hopeless(&small, documents, MOST_STEPS))
            collector->obstacle = too_many;
        collector->first_step = walker_steps(small.walker);
        result = collector->obstacle
                     ? WALK_STOPPED
                     : walk_documents(&small, documents, 2, collect_siblings, collector);
    }
    arena_close(&arena);
    if (result == WALK_NO_ROOM) {
        collector->obstacle =
            "these documents are too long to explain in this budget; raise --memory";
    }
    if (collector->obstacle)
        return FAIL(error, "%s:%zu: %s", corpus_source(term->corpus, documents[0]),
                    term->corpus->documents[documents[0]].line, collector->obstacle);
    return result == WALK_DONE || FAIL_MEMORY(error);
}

static bool collect(const Gram *gram, const size_t documents[2], size_t top,
                    Explanation *explanation, Error *error) {
    const Kernel *kernel = &gram->columns->kernel;
    double spare = (double)gram->columns->job.memory - gram->estimate.bytes;
    Collector collector = {
        .explanation = explanation, .top = top, .most_bytes = (size_t)fmax(spare / 2, 0)};
    DocumentScales row, column;
    entries_row_scales(&gram->entries, documents[0], &row);
    entries_column_scales(&gram->entries, documents[1], &column);
    for (size_t p = 0; p < kernel->part_count; p++) {
        collector.scale = wide_multiply(row.row[p], column.column[p]);
        for (size_t t = kernel->parts[p].terms.begin; t < kernel->parts[p].terms.end; t++)
            if (!collect_term(&collector, &kernel->terms[t], documents, error))
                return false;
    }
    keep_greatest(&collector);
    return true;
}

bool explain_entry(Columns *columns, size_t row, size_t column, size_t top,
                   Explanation *explanation, Error *error) {
    /* TF-IDF is fitted on all the columns, though only one is computed. */
    if (!columns_count_ngrams(columns, error))
        return false;
    GramJob job = columns->job;
    /* Frequencies that were beyond the budget still count against it, so that the plan refuses. */
    job.consumer_bytes += job.frequencies ? 0 : columns->frequency_bytes;
    job.columns = (Span){column, column + 1};
    job.norms = (Norms){0};
    job.threads = job.batches = 1;
    Columns *one = NULL;
    Gram *gram = NULL;
    Tile entry = {{row, row + 1}, job.columns, &explanation->entry, 1};
    bool ok = columns_new(&job, &one, error) &&
              gram_plan(one, entry.rows, &(Reporter){0}, &gram, error) &&
              gram_prepare(gram, error) &&
              entries_fill(&gram->entries, entry, gram->scratch[0], error) &&
              collect(gram, (const size_t[]){row, column}, top, explanation, error);
    gram_free(gram);
    columns_free(one);
    return ok;
}

void explanation_free(Explanation *explanation) {
    for (size_t i = 0; i < explanation->count; i++)
        free((void *)explanation->contributions[i].feature.parts);
    free(explanation->contributions);
    *explanation = (Explanation){0};
}
