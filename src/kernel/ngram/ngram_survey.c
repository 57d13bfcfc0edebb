/* Distinct n-grams are estimated by linear counting: a share of their hashes each set a mark, and n
 * of those leave about exp(-n / MARKS) of the marks unset. */
#include "kernel/ngram/ngram_survey.h"

#include "base/memory.h"
#include "kernel/ngram/ngram_table.h"

enum { MARK_BITS = 20, MARKS = 1 << MARK_BITS, MARK_WORDS = MARKS / 64 };

typedef struct {
    uint64_t *marks;
    size_t marked;
    double share; /* of the hashes that set a mark */
    double values, steps;
} Sketch;

static uint64_t scramble(uint64_t key) {
    for (int round = 0; round < 2; round++)
        key = (key ^ key >> 31) * 0x9e3779b97f4a7c15U;
    return key ^ key >> 32;
}

static uint32_t sketch_add(Sketch *sketch, uint64_t key) {
    uint64_t hash = scramble(key), mark = hash % MARKS, bit = UINT64_C(1) << mark % 64;
    if ((double)(hash >> 32) < sketch->share * 0x1p32) {
        sketch->marked += !(sketch->marks[mark / 64] & bit);
        sketch->marks[mark / 64] |= bit;
    }
    return (uint32_t)(hash >> 16);
}

static double sketch_distinct(const Sketch *sketch) {
    return -MARKS * log(1 - (double)sketch->marked / (MARKS + 1)) / sketch->share;
}

static void sketch_document(Sketch *sketch, const NgramShape *shape, NgramBag *bag,
                            size_t document) {
    for (ngram_bag_take(bag, shape, document); ngram_bag_extend(bag, shape);) {
        bool counts = bag->length >= shape->shortest;
        for (size_t e = 1; e <= bag->level.count; e++) {
            uint64_t key =
                ngram_key(bag->shorter.nodes[bag->keys[e] >> 32], (uint32_t)bag->keys[e]);
            uint32_t node = bag->level.nodes[e] = sketch_add(sketch, key);
            uint32_t features = shape->counts == COUNTS_INTERSECTION ? bag->level.copies[e] : 1;
            for (uint32_t copy = 1; counts && copy < features; copy++)
                sketch_add(sketch, ~ngram_key(node, copy));
            sketch->values += counts ? features : 0;
        }
    }
    sketch->steps += ngram_bounds(shape, bag->text_length).steps;
}

static size_t longest_text(const NgramShape *shape, Span documents) {
    return ngram_text_length(shape, corpus_longest(shape->corpus, documents));
}

/* Room is made for a level's entries before it is known which of them are new. */
static void weigh_totals(const NgramShape *shape, Span documents, NgramTotals *totals) {
    double widest = (double)ngram_bounds(shape, longest_text(shape, documents)).widest;
    totals->bytes = totals->bag_bytes + (totals->nodes + widest) * NGRAM_NODE_BYTES +
                    (double)span_size(documents) * sizeof(double);
}

NgramTotals ngram_total_bounds(const NgramShape *shape, Span documents) {
    Arena counter = {0};
    ngram_bag_lay_out(shape, longest_text(shape, documents), &counter);
    NgramTotals totals = {.bag_bytes = (double)counter.used};
    size_t length = 0;
    for (size_t document = documents.begin; document < documents.end; document++) {
        size_t own = ngram_text_length(shape, corpus_length(shape->corpus, document));
        NgramBounds bounds = ngram_bounds(shape, own);
        totals.steps += bounds.steps;
        totals.values += bounds.features;
        length += own;
    }
    NgramShape with_prefixes = *shape;
    with_prefixes.shortest = 1;
    totals.nodes = fmin(ngram_bounds(&with_prefixes, length).features, totals.steps);
    weigh_totals(shape, documents, &totals);
    return totals;
}

bool ngram_survey(const NgramShape *shape, Span documents, size_t stride, size_t memory,
                  NgramTotals *totals) {
    *totals = ngram_total_bounds(shape, documents);
    size_t bytes = (size_t)totals->bag_bytes + MARK_WORDS * sizeof(uint64_t) + CACHE_LINE;
    Arena room;
    if (bytes > memory || totals->steps == 0)
        return true;
    if (!arena_open(&room, bytes))
        return false;
    NgramBag bag = ngram_bag_lay_out(shape, longest_text(shape, documents), &room);
    Sketch sketch = {.marks = TAKE_ZEROED(&room, uint64_t, MARK_WORDS),
                     .share = fmin(2.0 * MARKS / totals->nodes, 1)};
    Sketch half = sketch;
    for (size_t i = 0; i < span_size(documents); i += stride) {
        half = 2 * i <= span_size(documents) ? sketch : half;
        sketch_document(&sketch, shape, &bag, documents.begin + i);
    }
    arena_close(&room);
    if (!sketch.marked)
        return true;
    /* The rest is taken to add to the nodes as the second half did, at a pace that falls. */
    double growth = totals->steps / sketch.steps, nodes = sketch_distinct(&sketch), power = 1;
    if (half.marked && half.steps < sketch.steps)
        power = log(nodes / sketch_distinct(&half)) / log(sketch.steps / half.steps);
    totals->values = fmin(sketch.values * growth, totals->values);
    const double slowing = 1.2;
    totals->nodes = fmin(nodes * pow(growth, pow(fmin(power, 1), slowing)), totals->nodes);
    weigh_totals(shape, documents, totals);
    return true;
}
