#include "kernel/walk.h"

#include "base/memory.h"
#include "base/sort.h"
#include "base/subnormals.h"
#include "base/sum.h"
#include "kernel/extend.h"

#include <string.h>

/* So many steps and their children stay in the cache. */
enum { MERGED_STEPS = 2048 };

/* A family on the path from the root. Each child's `first` and `end` now span its occurrences. */
typedef struct {
    Child *children;
    const Occurrence *occurrences;
    size_t count, next;
    size_t stack_top;
    size_t merged_occurrences; /* to be extended together, judging by the last ones at this depth */
} Frame;

/* A child's latest posting, while steps are dealt out. Then `document` becomes its new place. */
typedef struct {
    double sum, lost;
    uint32_t document, end;
} Cursor;

struct Walker {
    const Alphabet *alphabet;
    WalkOrder order;
    uint32_t *numbers,
        next_number; /* by letter: the last child that had it, counting on for ever */
    Cursor *cursors;
    uint32_t *step_counts; /* by child */
    uint64_t *keys, *spare;
    Steps steps;
    uint32_t *owners; /* each step's child */
    Posting *postings;
    Letter *prefix;
    Frame *frames;
    char *stack;
    size_t stack_size, steps_taken;
};

enum {
    STEP_BYTES = sizeof(Step) + sizeof(StepEnd) + 2 * sizeof(uint32_t) + sizeof(Posting),
    LAYOUT_SLACK = 12 * CACHE_LINE,
};

static Walker *lay_out(const Alphabet *alphabet, Arena *arena) {
    const Term *term = alphabet->term;
    bool limited = term->kind == TERM_GAPPED && term->max_gaps != NO_GAP_LIMIT;
    size_t children = larger(alphabet->size, MERGED_STEPS) + 1;
    Walker *place = TAKE(arena, Walker, 1);
    Walker walker = {
        .alphabet = alphabet,
        .numbers = TAKE_ZEROED(arena, uint32_t, alphabet->size),
        .next_number = 1,
        .cursors = TAKE(arena, Cursor, children),
        .step_counts = TAKE(arena, uint32_t, children),
        .keys = TAKE(arena, uint64_t, alphabet->size),
        .spare = TAKE(arena, uint64_t, alphabet->size),
        .steps.by_gaps = TAKE_ZEROED(arena, double, limited ? term->max_gaps + 1 : 0),
        .prefix = TAKE(arena, Letter, term->order),
        .frames = TAKE(arena, Frame, term->order),
    };
    if (place)
        *place = walker;
    return place;
}

/* The stack's need, for each step that one family may have, if no family is smaller than its
 * parent. */
static size_t stack_bytes_a_step(const Term *term) {
    return (term->order - 1) * (sizeof(Occurrence) + sizeof(Child)) + sizeof(Child);
}

/* That seldom happens, so a short arena is better spent if the steps get at least a quarter. */
static size_t bytes_a_step(const Term *term) {
    return STEP_BYTES + smaller(stack_bytes_a_step(term), 3 * (size_t)STEP_BYTES);
}

/* A family has at most one step for each position or word, factor, and count of gaps. Sets of
 * positions differ in which copies of the prefix's words they take. */
static double most_steps_a_root(const Term *term) {
    if (term->by_position)
        return 2 * (double)term->widest *
               pow(2 * (double)term->most_copies, (double)larger(term->order, 2) - 2);
    bool limited = term->kind == TERM_GAPPED && term->max_gaps != NO_GAP_LIMIT && term->order > 2;
    return limited ? (double)term->max_gaps + 1 : 1;
}

size_t walker_bytes(const Alphabet *alphabet, size_t roots) {
    const Term *term = alphabet->term;
    Arena counter = {0};
    lay_out(alphabet, &counter);
    double steps = ((double)roots + 2 * (double)term->widest + (double)term->factor_count + 2) *
                   most_steps_a_root(term);
    arena_take(&counter, (size_t)fmin(steps, 0x1p50),
               larger(bytes_a_step(term), stack_bytes_a_step(term) / 3 * 4 + STEP_BYTES));
    return counter.used + LAYOUT_SLACK;
}

size_t walker_likely_bytes(const Alphabet *alphabet, size_t roots, double commonest) {
    const Term *term = alphabet->term;
    double share = term->kind == TERM_KMER && term->mismatches ? 1 : commonest;
    if (term->kind == TERM_GAPPED && term->order > 1 && term->lambda > 0)
        share = term->max_gaps == NO_GAP_LIMIT ? 1 : commonest * ((double)term->max_gaps + 1);
    /* The commonest words come last in a phrase, so little follows them. */
    if (term->by_position)
        share = commonest * (1 + (double)term->widest / 4);
    Arena counter = {0};
    lay_out(alphabet, &counter);
    arena_take(&counter,
               (size_t)((double)roots * share) + 2 * term->widest + term->factor_count + 1,
               bytes_a_step(term));
    return smaller(counter.used + LAYOUT_SLACK, walker_bytes(alphabet, roots));
}

Walker *walker_new(const Alphabet *alphabet, WalkOrder order, Arena arena) {
    Walker *walker = lay_out(alphabet, &arena);
    if (arena.used + LAYOUT_SLACK > arena.size || alphabet->size >= UINT32_MAX)
        return NULL;
    size_t room = arena.size - arena.used - LAYOUT_SLACK;
    size_t capacity = smaller(room / bytes_a_step(alphabet->term), UINT32_MAX);
    walker->order = order;
    walker->steps.capacity = capacity;
    walker->steps.steps = TAKE(&arena, Step, capacity);
    walker->steps.ends = TAKE(&arena, StepEnd, capacity);
    walker->steps.prefixes = TAKE(&arena, uint32_t, capacity);
    walker->owners = TAKE(&arena, uint32_t, capacity);
    walker->postings = TAKE(&arena, Posting, capacity);
    walker->stack_size = room - capacity * STEP_BYTES;
    walker->stack = TAKE(&arena, char, walker->stack_size);
    return walker;
}

size_t walker_steps(const Walker *walker) {
    return walker->steps_taken;
}

static Base base_of(const Alphabet *alphabet, Letter letter) {
    return letter == alphabet_blank(alphabet) ? NO_BASE : alphabet->term->bases[letter];
}

/* With both strands of each document counted, a feature and its reverse complement have the same
 * values, and each is worth a half. So the lesser stands for both. A merged walk knows only the
 * ends of a feature, and keeps both if those are level. */
TEMPLATE double strand_share(const Walker *walker, size_t depth, const Child *parent,
                             Letter letter) {
    const Alphabet *alphabet = walker->alphabet;
    Base last = base_of(alphabet, letter);
    size_t sum = (depth ? parent->first_base : last) + last;
    for (size_t i = 1; walker->order == WALK_SORTED && sum == BASE_T && 2 * i <= depth; i++)
        sum = base_of(alphabet, walker->prefix[i]) + base_of(alphabet, walker->prefix[depth - i]);
    return 0.5 * ((sum < BASE_T) + (sum <= BASE_T));
}

static void drop_weightless_steps(Walker *walker, size_t depth, const Child *parents) {
    const Term *term = walker->alphabet->term;
    bool halved = term->twins && depth + 1 == term->order;
    Steps steps = walker->steps;
    if (!halved && !term->masked)
        return;
    /* Deciding comes first, so that no load waits to learn where the last store went. */
    uint32_t *wanted = walker->owners;
    for (size_t i = 0; i < steps.count; i++) {
        Letter letter = steps.steps[i].letter;
        wanted[i] =
            (!term->masked || alphabet_weight(walker->alphabet, letter) != 0) &&
            (!halved || strand_share(walker, depth, &parents[steps.prefixes[i]], letter) != 0);
    }
    size_t kept = 0;
    for (size_t i = 0; i < steps.count; kept += wanted[i++]) {
        steps.steps[kept] = steps.steps[i];
        steps.prefixes[kept] = steps.prefixes[i];
        if (depth + 1 < term->order)
            steps.ends[kept] = steps.ends[i];
    }
    walker->steps.count = kept;
}

/* Numbers each distinct prefix and letter, and returns how many there are. Whether a step is the
 * first of its child cannot be predicted, so none of these loops branches on it. */
static size_t find_children(Walker *walker) {
    Steps steps = walker->steps;
    if (walker->next_number > UINT32_MAX - larger(walker->alphabet->size, MERGED_STEPS) - 1) {
        memset(walker->numbers, 0, walker->alphabet->size * sizeof *walker->numbers);
        walker->next_number = 1;
    }
    uint32_t *numbers = walker->numbers, *owners = walker->owners, first = walker->next_number;
    uint32_t next = first, oldest = first, prefix = steps.prefixes[0];
    Letter coming = steps.steps[0].letter;
    for (size_t i = 0; i < steps.count; i++) {
        Letter letter = coming;
        coming = steps.steps[i + (i + 1 < steps.count)].letter;
        oldest = steps.prefixes[i] != prefix ? next : oldest;
        prefix = steps.prefixes[i];
        uint32_t number = numbers[letter], fresh = number < oldest;
        numbers[letter] = number += (next - number) & -fresh;
        owners[i] = number - first;
        next += fresh;
    }
    walker->next_number = next;
    return next - first;
}

/* Numbers the children of one prefix anew, in order of letter. */
static void sort_children(Walker *walker, size_t count) {
    uint32_t *places = walker->step_counts;
    for (size_t i = 0; i < walker->steps.count; i++)
        walker->keys[walker->owners[i]] =
            (uint64_t)walker->steps.steps[i].letter << 32 | walker->owners[i];
    sort_keys(walker->keys, walker->spare, count);
    for (uint32_t c = 0; c < count; c++)
        places[(uint32_t)walker->keys[c]] = c;
    for (size_t i = 0; i < walker->steps.count; i++)
        walker->owners[i] = places[walker->owners[i]];
}

static void make_children(Walker *walker, size_t depth, const Child *parents, Child *children,
                          size_t count) {
    const Steps steps = walker->steps;
    const Alphabet *alphabet = walker->alphabet;
    uint32_t *counts = memset(walker->step_counts, 0, count * sizeof *counts);
    for (size_t i = 0; i < steps.count; i++) {
        uint32_t owner = walker->owners[i];
        counts[owner]++;
        children[owner].letter = steps.steps[i].letter;
        children[owner].first = steps.prefixes[i];
    }
    bool weighed = !alphabet_is_even(alphabet);
    for (uint32_t c = 0, first = 0; c < count; first += counts[c++]) {
        Child *child = &children[c];
        child->weight =
            weighed ? parents[child->first].weight * alphabet_weight(alphabet, child->letter) : 1;
        if (alphabet->term->twins) {
            const Child *parent = &parents[child->first];
            child->weight = strand_share(walker, depth, parent, child->letter);
            child->first_base = depth ? parent->first_base : base_of(alphabet, child->letter);
        }
        child->first = walker->cursors[c].end = first;
        child->skip = false;
        walker->cursors[c].document = UINT32_MAX;
    }
}

static inline double kept_if(double value, uint64_t condition) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits &= -condition;
    memcpy(&value, &bits, sizeof bits);
    return value;
}

/* A child's steps come in order of document, so those to be summed arrive one after another. */
static void deal_postings(Walker *walker, Child *children) {
    Posting *postings = walker->postings;
    Cursor *cursors = walker->cursors;
    const uint32_t *owners = walker->owners;
    const Step *steps = walker->steps.steps;
    size_t strand_bits = term_strands(walker->alphabet->term) - 1;
    for (size_t i = 0, count = walker->steps.count; i < count; i++) {
        Step step = steps[i];
        step.document >>= strand_bits;
        Cursor cursor = cursors[owners[i]];
        uint32_t same = cursor.document == step.document, at = cursor.end - same;
        double lost = kept_if(cursor.lost, same);
        double sum = sum_carefully(kept_if(cursor.sum, same), step.value, &lost);
        children[owners[i]].end = at + 1;
        cursors[owners[i]] = (Cursor){sum, lost, step.document, at + 1};
        postings[at] = (Posting){sum, step.document};
    }
}

/* Leaves only the children that are to be extended, and their occurrences behind them. */
static bool deal_occurrences(Walker *walker, Frame *frame) {
    const Steps steps = walker->steps;
    Cursor *cursors = walker->cursors;
    uint32_t kept = 0, total = 0;
    for (size_t c = 0; c < frame->count; c++) {
        Child child = frame->children[c];
        uint32_t wanted = !child.skip;
        /* The first place takes all that is skipped. */
        cursors[c].end = (total + 1) & -wanted;
        cursors[c].document = kept;
        child.first = total + 1;
        child.end = (total += walker->step_counts[c] & -wanted) + 1;
        frame->children[kept] = child;
        kept += wanted;
    }
    Occurrence *out = (Occurrence *)(frame->children + kept);
    frame->count = kept;
    frame->occurrences = out;
    frame->stack_top = (size_t)((char *)out - walker->stack) + (total + (size_t)1) * sizeof *out;
    if (frame->stack_top > walker->stack_size)
        return false;
    for (size_t i = 0; total && i < steps.count; i++) {
        Step step = steps.steps[i];
        Cursor *cursor = &cursors[walker->owners[i]];
        out[cursor->end] = (Occurrence){step.document, cursor->document, step.value, steps.ends[i]};
        cursor->end += cursor->end > 0;
    }
    return true;
}

/* Groups the steps into the family at `depth`, and visits it. */
static WalkResult push_family(Walker *walker, size_t depth, FamilyVisitor *visit, void *context) {
    static const Child root = {.weight = 1};
    Frame *frame = &walker->frames[depth];
    const Child *parents = depth ? frame[-1].children : &root;
    walker->steps_taken += walker->steps.count;
    drop_weightless_steps(walker, depth, parents);
    frame->count = frame->next = 0;
    if (!walker->steps.count)
        return WALK_DONE;
    size_t count = find_children(walker), base = depth ? frame[-1].stack_top : 0;
    if (base + count * sizeof(Child) > walker->stack_size)
        return WALK_NO_ROOM;
    frame->children = (Child *)(walker->stack + base);
    if (walker->order == WALK_SORTED)
        sort_children(walker, count);
    make_children(walker, depth, parents, frame->children, count);
    deal_postings(walker, frame->children);
    if (!visit(context,
               &(Family){depth + 1, walker->prefix, frame->children, count, walker->postings}))
        return WALK_STOPPED;
    frame->count = depth + 1 < walker->alphabet->term->order ? count : 0;
    return !frame->count || deal_occurrences(walker, frame) ? WALK_DONE : WALK_NO_ROOM;
}

/* The most steps of several prefixes together. Those of every depth may wait on the stack. */
static size_t merged_steps(const Walker *walker) {
    size_t share = walker->stack_size / 4 / stack_bytes_a_step(walker->alphabet->term);
    return walker->order == WALK_MERGED
               ? smaller(smaller(share, MERGED_STEPS), walker->steps.capacity)
               : 0;
}

/* Takes the steps of the frame's next children, or if they prove too many, of none. */
static bool extend_next(Walker *walker, const Forest *forest, size_t depth, size_t most_merged) {
    Frame *frame = &walker->frames[depth];
    const Child *children = frame->children;
    size_t first = children[frame->next].first, end = frame->next + 1;
    while (most_merged && end < frame->count &&
           children[end].end - first <= frame->merged_occurrences)
        end++;
    size_t count = children[end - 1].end - first;
    bool merged = end > frame->next + 1;
    Steps steps = walker->steps;
    steps.capacity = merged ? most_merged : steps.capacity;
    bool fits = extend_prefixes(forest, depth + 1, frame->occurrences + first, count, &steps);
    walker->steps.count = fits ? steps.count : 0;
    frame->merged_occurrences = fits ? smaller(count * most_merged / (2 * steps.count + 1),
                                               4 * frame->merged_occurrences + 1)
                                     : count / 4;
    walker->prefix[depth] = children[frame->next].letter;
    frame->next = fits ? end : frame->next;
    return fits || merged;
}

/* From the steps of the roots, depth first. */
static WalkResult walk_down(Walker *walker, const Forest *forest, FamilyVisitor *visit,
                            void *context) {
    size_t most_merged = merged_steps(walker);
    for (size_t depth = 0; walker->steps.count; depth++) {
        WalkResult result = push_family(walker, depth, visit, context);
        if (result != WALK_DONE)
            return result;
        for (walker->steps.count = 0; !walker->steps.count;) {
            const Frame *frame = &walker->frames[depth];
            if (frame->next < frame->count) {
                if (!extend_next(walker, forest, depth, most_merged))
                    return WALK_NO_ROOM;
            } else if (depth-- == 0)
                return WALK_DONE;
        }
    }
    return WALK_DONE;
}

/* A walk must not depend on the walker's earlier ones, which depend on the threads. */
static void start_afresh(Walker *walker) {
    for (size_t depth = 0; depth < walker->alphabet->term->order; depth++)
        walker->frames[depth].merged_occurrences = 0;
    walker->steps.count = 0;
}

/* Adds the letter's roots, unless a grove lacks it. */
static bool add_roots(Walker *walker, const Forest *forest, const Grove *groves, size_t grove_count,
                      Span letter) {
    for (size_t g = 0; g < grove_count; g++)
        if (!span_size(grove_roots(&groves[g], letter)))
            return true;
    for (size_t g = 0; g < grove_count; g++) {
        Span roots = grove_roots(&groves[g], letter);
        if (!extend_roots(forest, groves[g].roots + roots.begin, span_size(roots), &walker->steps))
            return false;
    }
    return true;
}

WalkResult walk_letters(Walker *walker, const Forest *forest, const Grove *groves,
                        size_t grove_count, Span letters, FamilyVisitor *visit, void *context) {
    unsigned long mode = subnormals_flush();
    size_t most_merged = merged_steps(walker);
    WalkResult result = WALK_DONE;
    start_afresh(walker);
    for (size_t letter = letters.begin; letter < letters.end && result == WALK_DONE; letter++) {
        size_t coming = walker->steps.count;
        for (size_t g = 0; g < grove_count; g++)
            coming += span_size(grove_roots(&groves[g], (Span){letter, letter + 1}));
        if (coming > most_merged)
            result = walk_down(walker, forest, visit, context);
        if (result == WALK_DONE &&
            !add_roots(walker, forest, groves, grove_count, (Span){letter, letter + 1}))
            result = WALK_NO_ROOM;
    }
    if (result == WALK_DONE)
        result = walk_down(walker, forest, visit, context);
    subnormals_restore(mode);
    return result;
}

WalkResult walk_roots(Walker *walker, const Forest *forest, const Root *roots, size_t count,
                      FamilyVisitor *visit, void *context) {
    start_afresh(walker);
    if (!extend_roots(forest, roots, count, &walker->steps))
        return WALK_NO_ROOM;
    unsigned long mode = subnormals_flush();
    WalkResult result = walk_down(walker, forest, visit, context);
    subnormals_restore(mode);
    return result;
}

static SmallWalker lay_out_small(const Alphabet *alphabet, size_t roots, Arena *arena) {
    return (SmallWalker){
        .forest = forest_lay_out(alphabet, SMALL_WALK_DOCUMENTS, roots, arena),
        .roots = TAKE(arena, Root, roots),
        .scratch = forest_lay_out_scratch(alphabet, arena),
    };
}

size_t small_walker_bytes(const Alphabet *alphabet, size_t roots) {
    Arena counter = {0};
    lay_out_small(alphabet, roots, &counter);
    return counter.used + walker_bytes(alphabet, roots);
}

bool small_walker_new(SmallWalker *small, const Alphabet *alphabet, size_t roots, WalkOrder order,
                      Arena arena) {
    *small = lay_out_small(alphabet, roots, &arena);
    small->walker = walker_new(alphabet, order, arena);
    return small->walker && roots < UINT32_MAX;
}

WalkResult walk_documents(const SmallWalker *small, const size_t *documents, size_t count,
                          FamilyVisitor *visit, void *context) {
    Forest forest = small->forest;
    for (size_t i = 0; i < count; i++)
        forest_add(&forest, (Span){documents[i], documents[i] + 1}, small->scratch);
    Grove all = {.documents = {0, forest.document_count}, .words = {0, forest.word_count}};
    return walk_roots(small->walker, &forest, small->roots,
                      forest_list_roots(&forest, all, small->roots), visit, context);
}
