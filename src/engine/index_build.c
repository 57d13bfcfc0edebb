/* Builds an index by walking the trie of features. Each task takes the features that start with a
 * run of letters, and the runs depend on the corpus alone, so threads change nothing in the result.
 */
#include "engine/index.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "base/sum.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Each segment has an offset for every row, so it holds many postings for each. */
enum { BATCH_ROOTS = 8192, SEGMENT_POSTINGS = 1 << 16, POSTINGS_A_ROW = 16 };
enum { MOST_SELF_SUMS = 1 << 22, SMALLEST_SLAB = 256 << 10, LARGEST_SLAB = 64 << 20 };

struct Slab {
    Slab *next;
    Arena arena;
};

typedef struct {
    uint32_t row;
    Link link;
} RowLink;

typedef struct {
    double sum, lost;
} SelfSum;

typedef struct Build Build;

typedef struct {
    Build *build;
    Walker *walker;
    Posting *postings;
    RowLink *links;
    DenseFeature *dense;
    size_t posting_count, link_count, dense_count;
    size_t panel_bytes; /* that the dense features will take */
    SelfSum *selves;
    Segment **tail;
    bool out_of_memory;
} Builder;

struct Build {
    const Problem *problem;
    Alphabet alphabet;
    Forest forest;
    Span rows, selves; /* by problem_number */
    size_t column_count, segment_postings;
    double dense_columns,
        dense_products; /* what a feature needs to be worth a line of the panels */

    Root *roots; /* by letter */
    uint32_t *letter_ends;
    size_t batch_count;
    Span batches[MAX_BATCHES];
    Segment *batch_segments[MAX_BATCHES];
    SelfSum *batch_selves;
    Builder *builders;

    pthread_mutex_t lock; /* over the rest */
    Index *index;
    size_t bytes, most_bytes;
    bool exceeded;
};

/* NULL if over the allowance or out of memory. */
static char *take_room(Builder *builder, size_t bytes) {
    Build *build = builder->build;
    char *room = NULL;
    pthread_mutex_lock(&build->lock);
    build->bytes += bytes + builder->panel_bytes;
    build->exceeded |= build->bytes > build->most_bytes;
    Slab *slab = build->index->slabs;
    size_t padded = bytes + 2 * (size_t)CACHE_LINE;
    if (!build->exceeded && (!slab || slab->arena.size - slab->arena.used < padded)) {
        size_t size = larger(smaller(build->bytes, LARGEST_SLAB), larger(padded, SMALLEST_SLAB));
        slab = allocate_aligned(1, size + CACHE_LINE);
        builder->out_of_memory = !slab;
        if (slab) {
            *slab = (Slab){build->index->slabs, {(char *)slab + CACHE_LINE, 0, size}};
            build->index->slabs = slab;
        }
    }
    if (slab && !build->exceeded)
        room = TAKE(&slab->arena, char, bytes);
    pthread_mutex_unlock(&build->lock);
    return room;
}

static Segment *lay_out_segment(const Builder *builder, Arena *arena) {
    Segment *place = TAKE(arena, Segment, 1);
    Segment segment = {
        .postings = TAKE(arena, Posting, builder->posting_count),
        .row_starts = TAKE_ZEROED(arena, uint32_t, span_size(builder->build->rows) + 2),
        .links = TAKE(arena, Link, builder->link_count),
        .dense = TAKE(arena, DenseFeature, builder->dense_count),
        .dense_count = builder->dense_count,
    };
    if (place)
        *place = segment;
    return place;
}

static bool finish_segment(Builder *builder) {
    if (!builder->posting_count)
        return true;
    Arena arena = {0};
    lay_out_segment(builder, &arena);
    arena = (Arena){take_room(builder, arena.used), 0, arena.used};
    if (!arena.bytes)
        return false;
    Segment *segment = lay_out_segment(builder, &arena);
    memcpy(segment->postings, builder->postings, builder->posting_count * sizeof(Posting));
    memcpy(segment->dense, builder->dense, builder->dense_count * sizeof(DenseFeature));
    uint32_t *cursors = segment->row_starts + 1;
    for (size_t i = 0; i < builder->link_count; i++)
        cursors[builder->links[i].row + 1]++;
    for (size_t row = 0; row < span_size(builder->build->rows); row++)
        cursors[row + 1] += cursors[row];
    for (size_t i = 0; i < builder->link_count; i++)
        segment->links[cursors[builder->links[i].row]++] = builder->links[i].link;
    *builder->tail = segment;
    builder->tail = &segment->next;
    builder->posting_count = builder->link_count = builder->dense_count = builder->panel_bytes = 0;
    return true;
}

static bool add_shared(Builder *builder, const Posting *postings, size_t count, double weight) {
    const Build *build = builder->build;
    Span rows = postings_within(postings, (Span){0, count}, build->rows);
    size_t columns = postings_search(postings, 0, count, build->column_count);
    if (!span_size(rows) || !columns)
        return true;
    if (larger(builder->posting_count, builder->link_count) + count > build->segment_postings &&
        !finish_segment(builder))
        return false;
    uint32_t first = (uint32_t)builder->posting_count;
    memcpy(builder->postings + first, postings, count * sizeof *postings);
    if (((double)columns - build->dense_columns) * (double)span_size(rows) >
        build->dense_products) {
        builder->dense[builder->dense_count++] =
            (DenseFeature){weight, first, first + (uint32_t)count};
        builder->posting_count += count;
        builder->panel_bytes +=
            round_up(build->column_count, build->index->panel_width) * sizeof(double) +
            span_size(rows) * sizeof(PanelUse);
        return true;
    }
    builder->posting_count += columns;
    bool triangle = build->problem->triangle;
    for (size_t i = rows.begin; i + triangle < rows.end; i++) {
        uint32_t skipped = triangle ? (uint32_t)i + 1 : 0;
        builder->links[builder->link_count++] =
            (RowLink){(uint32_t)(postings[i].document - build->rows.begin),
                      {weight * postings[i].value, first + skipped, (uint32_t)columns - skipped}};
    }
    return true;
}

static bool add_family(void *context, const Family *family) {
    Builder *builder = context;
    const Build *build = builder->build;
    const Problem *problem = build->problem;
    double level = term_level(problem->term, family->length);
    for (size_t c = 0; c < family->count; c++) {
        Child *child = &family->children[c];
        const Posting *postings = family->postings + child->first;
        size_t count = child->end - child->first;
        Span own = problem->column_selves
                       ? (Span){0, count}
                       : postings_within(postings, (Span){0, count}, build->rows);
        child->skip = !span_size(own);
        if (child->skip || level == 0)
            continue;
        double weight =
            level * family->prefix_weight * alphabet_weight(&build->alphabet, child->letter);
        for (const Posting *at = postings + own.begin; at < postings + own.end; at++) {
            SelfSum *self = &builder->selves[at->document - build->selves.begin];
            self->sum = sum_carefully(self->sum, weight * at->value * at->value, &self->lost);
        }
        /* The diagonal is filled from the self-kernels, so one document's feature is done with. */
        if (count > 1 && !add_shared(builder, postings, count, weight))
            return false;
    }
    return true;
}

static bool build_batch(void *context, size_t worker, size_t batch, Error *error) {
    Build *build = context;
    Builder *builder = &build->builders[worker];
    builder->selves = build->batch_selves + batch * span_size(build->selves);
    builder->tail = &build->batch_segments[batch];

    WalkResult result =
        walk_letters(builder->walker, &build->forest, build->roots, build->letter_ends,
                     build->batches[batch], add_family, builder);
    if (result == WALK_DONE && finish_segment(builder))
        return true;
    pthread_mutex_lock(&build->lock);
    build->exceeded |= !builder->out_of_memory;
    pthread_mutex_unlock(&build->lock);
    return FAIL_MEMORY(error);
}

/* Returns the documents' list, for the caller to fill. */
static size_t *lay_out_build(Build *build, size_t roots, Arena *arena) {
    size_t documents = problem_document_count(build->problem);
    build->roots = TAKE(arena, Root, roots);
    build->letter_ends = TAKE_ZEROED(arena, uint32_t, build->alphabet.size);
    build->batch_selves =
        arena_take_filled(arena, span_size(build->selves), build->batch_count * sizeof(SelfSum), 0);
    return TAKE(arena, size_t, documents);
}

static void lay_out_builder(Build *build, Builder *builder, Arena *arena) {
    *builder = (Builder){
        .build = build,
        .postings = TAKE(arena, Posting, build->segment_postings),
        .links = TAKE(arena, RowLink, build->segment_postings),
        .dense = TAKE(arena, DenseFeature, build->segment_postings / 2),
    };
}

/* Sets the bytes that all builders share, and those of one builder apart from its walker. */
static void measure(Build *build, size_t roots, size_t *common, size_t *each) {
    Arena shared = {0}, own = {0};
    lay_out_build(build, roots, &shared);
    lay_out_builder(build, &(Builder){0}, &own);
    *common = shared.used + forest_bytes(build->problem->term, roots);
    *each = own.used;
}

static Build describe(const Problem *problem, size_t roots) {
    size_t documents = problem_document_count(problem), row_count = span_size(problem->rows);
    size_t first_row = problem_number(problem, problem->rows.begin);
    Span rows = {first_row, first_row + row_count};
    Span selves = problem->column_selves ? (Span){0, documents} : rows;
    size_t most_batches = smaller(divide_up(MOST_SELF_SUMS, span_size(selves)), MAX_BATCHES);
    double columns = (double)span_size(problem->columns), lanes = (double)problem->vector->lanes;
    return (Build){
        .problem = problem,
        .alphabet = alphabet_of(problem->term),
        .rows = rows,
        .selves = selves,
        .column_count = span_size(problem->columns),
        .segment_postings = larger(larger(SEGMENT_POSTINGS, documents), POSTINGS_A_ROW * row_count),
        .dense_columns = columns * DENSE_PRODUCT / lanes / SPARSE_PRODUCT,
        .dense_products = columns * PANEL_VALUE / SPARSE_PRODUCT / problem_share(problem),
        .batch_count = smaller(divide_up(roots + 1, BATCH_ROOTS), most_batches),
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
}

double index_opening_bytes(const Problem *problem, double roots) {
    Build build = describe(problem, (size_t)roots);
    size_t common, each;
    measure(&build, (size_t)roots, &common, &each);
    return (double)(common + each + walker_bytes(&build.alphabet, (size_t)roots / 16));
}

static bool plant_forest(Build *build, size_t roots, Arena *arena) {
    size_t count = problem_document_count(build->problem);
    size_t *documents = lay_out_build(build, roots, arena);
    for (size_t number = 0; number < count; number++)
        documents[number] = problem_document(build->problem, number);
    /* The letters' ends are still all zero, so they can serve as the places. */
    if (!forest_build(&build->forest, &build->alphabet, documents, count, build->letter_ends,
                      arena))
        return false;
    forest_sort_roots(&build->forest, build->roots, build->letter_ends);
    build->batch_count =
        forest_cut_letters(&build->forest, build->letter_ends, build->batch_count, build->batches);
    return true;
}

static void gather_batches(const Build *build, Index *index) {
    Segment **tail = &index->segments;
    size_t count = span_size(build->selves);
    for (size_t batch = 0; batch < build->batch_count; batch++) {
        for (*tail = build->batch_segments[batch]; *tail; tail = &(*tail)->next)
            index->dense_count += (*tail)->dense_count;
        for (size_t i = 0; i < count; i++)
            index->selves[build->selves.begin + i] += build->batch_selves[batch * count + i].sum;
    }
}

static bool run_builders(Build *build, size_t threads, size_t bytes, Error *error) {
    Arena *arenas = arenas_open(threads, bytes);
    build->builders = allocate_aligned(threads, sizeof *build->builders);
    bool ok = (arenas && build->builders) || FAIL_MEMORY(error);
    for (size_t i = 0; ok && i < threads; i++) {
        Arena arena = arenas[i];
        lay_out_builder(build, &build->builders[i], &arena);
        build->builders[i].walker = walker_new(&build->alphabet, false, arena);
        build->exceeded |= !build->builders[i].walker;
    }
    if (ok && !build->exceeded)
        ok =
            parallel_for(threads, build->batch_count, build_batch, build, error) || build->exceeded;
    arenas_close(arenas, threads);
    free(build->builders);
    return ok;
}

bool index_build(const Problem *problem, Allowance *allowance, Index *index, Error *error) {
    size_t documents = problem_document_count(problem), roots = 0, common, each;
    for (size_t number = 0; number < documents; number++)
        roots += forest_roots(problem->term, problem_document(problem, number));
    Build build = describe(problem, roots);
    build.index = index;
    measure(&build, roots, &common, &each);
    allowance->exceeded = common + each > allowance->peak_bytes;
    if (allowance->exceeded)
        return true;
    /* No share depends on the threads, so whether the index fits does not either. */
    size_t spare = allowance->peak_bytes - common - each;
    size_t builder_bytes = each + smaller(walker_bytes(&build.alphabet, roots), spare / 3);
    size_t crew_bytes = larger(builder_bytes, spare / 4);
    size_t threads =
        smaller(smaller(allowance->threads, build.batch_count), crew_bytes / builder_bytes);
    build.most_bytes = smaller(allowance->shared_bytes, spare + each - crew_bytes);
    build.bytes = (documents + span_size(problem->rows)) * sizeof(double);
    index->panel_width = PANEL_VECTORS * problem->vector->lanes;
    index->selves = allocate_zeroed(documents, sizeof *index->selves);
    Arena arena;
    if (!index->selves || !arena_open(&arena, common))
        return FAIL_MEMORY(error);
    build.exceeded = !plant_forest(&build, roots, &arena);
    bool ok = build.exceeded || run_builders(&build, threads, builder_bytes, error);
    if (ok && !build.exceeded)
        gather_batches(&build, index);
    arena_close(&arena);
    allowance->exceeded = build.exceeded || index->dense_count > UINT32_MAX / index->panel_width;
    allowance->shared_bytes = build.bytes;
    return ok;
}

void index_clear(Index *index) {
    while (index->slabs) {
        Slab *next = index->slabs->next;
        free(index->slabs);
        index->slabs = next;
    }
    free(index->selves);
    free(index->panels);
    free(index->use_starts);
    free(index->uses);
    *index = (Index){0};
}
