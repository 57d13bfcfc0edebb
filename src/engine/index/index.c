/* The matrix as the product of explicit feature vectors. A pair costs one multiplication for each
 * feature that it shares, whatever the documents' lengths.
 *
 * An index that fits is built once. Otherwise the product is a sum over runs of first letters, each
 * of which is indexed, multiplied into a stripe of sums, and dropped. If even the trie or one
 * letter's walk does not fit, the stripe is cut into rectangles of fewer documents. */
#include "engine/index/index.h"

#include "base/memory.h"
#include "engine/statistics.h"
#include "engine/sums.h"

/* Columns that are kept have room for a batch of so many roots, documents and new symbols. */
enum { BATCH_ROOTS = 1 << 16, BATCH_DOCUMENTS = 1 << 12, BATCH_SYMBOLS = 1 << 12 };

typedef struct {
    LetterSet letter_set;
    BagScratch scratch;
    Arena room; /* after those */

    RootedTrie rooted;
    Span kept_columns;   /* whose roots come first in the trie, with room behind it for a batch */
    Arena after_columns; /* the room that they leave */

    Index index;
    Sums sums; /* in place of the index, if it has values */
} Indexer;

static bool suits(const Term *term) {
    return !term->soft && !term->featureless;
}

/* NULL if the room is too small. */
static Indexer *start_indexer(const Problem *problem, Arena room) {
    Indexer *indexer = TAKE(&room, Indexer, 1);
    if (!indexer)
        return NULL;
    *indexer = (Indexer){.letter_set = letter_set_with_room(
                             problem->term, problem->batches > 1 ? BATCH_SYMBOLS : 0)};
    indexer->scratch = trie_lay_out_scratch(&indexer->letter_set, &room);
    indexer->room = room;
    return arena_overdrawn(&room) ? NULL : indexer;
}

static bool sort_root_set(const Trie *trie, RootSet *root_set, Arena *room) {
    root_set->ends = TAKE(room, uint32_t, trie->letter_set->size);
    root_set->roots = root_set->ends ? TAKE(room, Root, trie_count_roots(trie, *root_set)) : NULL;
    if (!root_set->roots)
        return false;
    prefer_huge_pages(root_set->roots,
                      (size_t)(room->bytes + room->used - (char *)root_set->roots));
    trie_sort_roots(trie, *root_set);
    return true;
}

/* Leaves room for more documents and roots. Like the next, it is false if the room is too small. */
static bool add_columns(Indexer *indexer, Span columns, size_t documents, size_t more_roots,
                        Arena *room) {
    const LetterSet *letter_set = &indexer->letter_set;
    RootedTrie *rooted = &indexer->rooted;
    size_t roots = trie_roots_in(letter_set->term, columns);
    documents += span_size(columns);
    if (roots + more_roots >= UINT32_MAX ||
        index_trie_bytes(letter_set, (double)documents, (double)(roots + more_roots)) >
            TRIE_SHARE * (double)arena_left(room))
        return false;
    rooted->trie = trie_lay_out(letter_set, documents, roots + more_roots, room);
    rooted->root_sets[0] = trie_add(&rooted->trie, columns, indexer->scratch);
    /* A word that repeats in a window takes one place, and the words were the last array. */
    room->used -= (roots - rooted->trie.word_count) * trie_word_bytes(letter_set->term) /
                  CACHE_LINE * CACHE_LINE;
    return sort_root_set(&rooted->trie, &rooted->root_sets[0], room);
}

static bool add_rows(Indexer *indexer, const Problem *problem, Arena *room) {
    RootedTrie *rooted = &indexer->rooted;
    rooted->trie.document_count = rooted->root_sets[0].documents.end;
    rooted->trie.word_count = rooted->root_sets[0].words.end;
    rooted->root_set_count = problem_rows_are_columns(problem) ? 1 : 2;
    if (rooted->root_set_count == 1)
        return true;
    rooted->root_sets[1] = trie_add(&rooted->trie, problem->rows, indexer->scratch);
    return sort_root_set(&rooted->trie, &rooted->root_sets[1], room);
}

static Span other_rows(const Problem *problem) {
    return problem_rows_are_columns(problem) ? (Span){0, 0} : problem->rows;
}

/* Builds the trie, and shares out the rest of the room. False if it is too small. */
static bool make_order(Indexer *indexer, const Problem *problem, bool keep, IndexOrder *order) {
    size_t documents = span_size(other_rows(problem));
    size_t row_roots = trie_roots_in(problem->term, other_rows(problem));
    size_t roots = row_roots + trie_roots_in(problem->term, problem->columns);
    keep &= documents <= BATCH_DOCUMENTS && row_roots <= BATCH_ROOTS;
    if (!keep || !span_equal(indexer->kept_columns, problem->columns)) {
        indexer->kept_columns = (Span){0, 0};
        indexer->after_columns = order->room;
        if (!add_columns(indexer, problem->columns, keep ? BATCH_DOCUMENTS : documents,
                         keep ? BATCH_ROOTS : row_roots, &indexer->after_columns))
            return false;
        indexer->kept_columns = keep ? problem->columns : (Span){0, 0};
    }
    order->room = indexer->after_columns;
    if (!add_rows(indexer, problem, &order->room))
        return false;
    order->problem = problem;
    order->rooted = &indexer->rooted;
    order->letters = (Span){0, indexer->letter_set.size};
    order->shares = index_share_out(problem, &indexer->letter_set, roots, arena_left(&order->room));
    return order->shares.store_bytes > 0;
}

typedef struct {
    Indexer *indexer;
    Opening *opening;
    Problem rectangle;
    Arena room, scratch;
    double pair_seconds; /* for progress */
} Parts;

static bool add_to_sums(void *context, const Index *index, Error *error) {
    const Parts *parts = context;
    SumsUpdate update = {&parts->rectangle,
                         index_add_tile,
                         index,
                         parts->scratch,
                         index_tile_bytes(&parts->rectangle),
                         parts->opening->threads};
    return !index->segments || sums_update(&parts->indexer->sums, update, error);
}

/* The next letters, of which at least one has roots if any is left. */
static Span next_letters(const RootSet *root_set, Span left, double most_roots, bool *single) {
    size_t end = left.begin, rooted = 0;
    for (; end < left.end; end++) {
        size_t own = span_size(root_set_roots(root_set, (Span){end, end + 1}));
        if (rooted && own &&
            (double)span_size(root_set_roots(root_set, (Span){left.begin, end + 1})) > most_roots)
            break;
        rooted += own > 0;
    }
    *single = rooted <= 1;
    return (Span){left.begin, end};
}

/* Each run of letters is sized by what the last one took, and is shortened if it does not fit. */
static bool add_rectangle(Parts *parts, bool *fits, Error *error) {
    const Problem *problem = &parts->rectangle;
    IndexOrder order = {.room = parts->room, .threads = parts->opening->threads, .context = parts};
    *fits = make_order(parts->indexer, problem, false, &order);
    if (!*fits)
        return true;
    if (!sums_clear(&parts->indexer->sums, problem, order.threads, error))
        return false;
    const RootSet *root_set = &order.rooted->root_sets[0];
    Span left = order.letters;
    double all_roots = (double)span_size(root_set_roots(root_set, left)),
           most_roots = all_roots / 16;
    while (*fits && span_size(left)) {
        Index index;
        size_t bytes;
        bool single;
        order.letters = next_letters(root_set, left, most_roots, &single);
        order.drain = single ? add_to_sums : NULL;
        double roots = (double)span_size(root_set_roots(root_set, order.letters));
        if (!index_build(&order, &index, &bytes, error))
            return false;
        if (bytes == SIZE_MAX) {
            *fits = !single;
            most_roots = roots / 3;
            continue;
        }
        if (!add_to_sums(parts, &index, error))
            return false;
        const double wanted_fill = 0.65, most_growth = 4;
        most_roots = roots * fmin(wanted_fill * (double)order.shares.store_bytes / (double)bytes,
                                  most_growth);
        left.begin = order.letters.end;
        progress_add(parts->opening->progress,
                     parts->pair_seconds * problem_pairs(problem) * roots / fmax(all_roots, 1));
    }
    return true;
}

/* Both halves have documents. */
static size_t middle_of(const Term *term, Span documents) {
    size_t half = trie_roots_in(term, documents) / 2, middle = documents.begin + 1;
    for (size_t roots = trie_roots(term, documents.begin);
         roots < half && middle + 1 < documents.end;)
        roots += trie_roots(term, middle++);
    return middle;
}

static void cut_rows(Sides whole, size_t row, Sides *halves) {
    halves[0] = halves[1] = whole;
    halves[0].rows.begin = halves[1].rows.end = row;
}

static void cut_larger_side(const Term *term, Sides whole, Sides *halves) {
    if (span_size(whole.columns) == 1 ||
        (span_size(whole.rows) > 1 &&
         trie_roots_in(term, whole.rows) > trie_roots_in(term, whole.columns))) {
        cut_rows(whole, middle_of(term, whole.rows), halves);
        return;
    }
    halves[0] = halves[1] = whole;
    halves[0].columns.begin = halves[1].columns.end = middle_of(term, whole.columns);
}

/* An end of the columns that falls inside the rows, or 0. */
static size_t crossing(Sides sides) {
    Span rows = sides.rows, columns = sides.columns;
    return rows.begin < columns.begin && columns.begin < rows.end ? columns.begin
           : rows.begin < columns.end && columns.end < rows.end   ? columns.end
                                                                  : 0;
}

static bool add_rectangles(Parts *parts, const Problem *problem, Error *error) {
    /* A cut halves the roots of a side, or sets one long document apart, so few halves wait. */
    enum { MOST_WAITING = 512 };
    Sides waiting[MOST_WAITING] = {{problem->rows, problem->columns}};
    for (size_t count = 1; count > 0;) {
        Sides sides = waiting[--count];
        if (problem->triangle)
            sides.columns.begin = larger(sides.columns.begin, sides.rows.begin);
        if (sides.columns.begin >= sides.columns.end)
            continue;
        bool fits = false;
        Problem *rectangle = &parts->rectangle;
        *rectangle = *problem;
        rectangle->rows = sides.rows;
        rectangle->columns = sides.columns;
        rectangle->triangle &= problem_rows_are_columns(rectangle);
        if (!crossing(sides) && !add_rectangle(parts, &fits, error))
            return false;
        if (fits)
            continue;
        parts->opening->cramped =
            span_size(sides.rows) + span_size(sides.columns) == 2 || count + 2 > MOST_WAITING;
        if (parts->opening->cramped)
            return false;
        if (crossing(sides))
            cut_rows(sides, crossing(sides), waiting + count);
        else
            cut_larger_side(problem->term, sides, waiting + count);
        count += 2;
    }
    return true;
}

static bool open_in_parts(Indexer *indexer, Problem *problem, Opening *opening, Error *error) {
    const Cost *cost = opening->cost;
    Parts parts = {.indexer = indexer, .opening = opening, .room = indexer->room};
    problem_shorten(problem, sums_pass_rows(problem, cost->sums_bytes), opening->row_step);
    indexer->sums = sums_lay_out(problem, &parts.room);
    size_t each = index_tile_bytes(problem);
    size_t crew = larger(smaller(arena_left(&parts.room) / 32 / each, MAX_BATCHES), 1);
    parts.scratch = arena_split(&parts.room, crew * each);
    parts.pair_seconds = cost->open_seconds / fmax(cost->passes, 1) / problem_pairs(problem);
    opening->cramped = arena_overdrawn(&parts.room);
    return !opening->cramped && add_rectangles(&parts, problem, error);
}

static bool open_index(Problem *problem, Opening *opening, Error *error) {
    Indexer *indexer = opening->shared;
    problem->term = &problem->statistics->walked;
    if (problem_wants_selves(problem))
        return true;
    if (!indexer || !letter_set_has_room(&indexer->letter_set))
        indexer = opening->shared = start_indexer(problem, opening->room);
    opening->cramped = !indexer;
    if (!indexer)
        return false;
    IndexOrder order = {
        .room = indexer->room, .threads = opening->threads, .selves = opening->selves};
    size_t bytes = SIZE_MAX;
    /* Once one pass has been in parts, so are the rest. */
    bool whole = opening->cost->passes == 0 && opening->first;
    indexer->sums = (Sums){0};
    if (whole && make_order(indexer, problem, problem->batches > 1, &order) &&
        !index_build(&order, &indexer->index, &bytes, error))
        return false;
    opening->selves = bytes != SIZE_MAX ? opening->selves : NULL;
    /* A part would miscount for a blank table. With no self-kernels, the caller plans anew. */
    return bytes != SIZE_MAX || ngram_table_is_blank(problem->term->ngram_table) ||
           open_in_parts(indexer, problem, opening, error);
}

static void add_tile(const Problem *problem, const void *shared, Tile tile, Arena scratch) {
    const Indexer *indexer = shared;
    if (indexer->sums.values)
        sums_add_to_tile(&indexer->sums, problem->vector, tile);
    else
        index_add_tile(problem, &indexer->index, tile, scratch);
}

const Engine index_engine = {
    "index", ENGINE_FEATURES, suits, index_estimate, open_index, add_tile, index_add_selves,
};
