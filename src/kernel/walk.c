#include "kernel/walk.h"

#include "base/memory.h"
#include "base/sort.h"
#include "base/subnormals.h"
#include "base/sum.h"
#include "kernel/extend.h"

/* A family on the path from the root, with its children's occurrences in the same places as their
 * postings had. */
typedef struct {
    Child *children;
    const Occurrence *occurrences;
    size_t count, steps, next;
    double prefix_weight;
    size_t stack_top;
} Frame;

/* `count` is 0 between families. While steps are dealt out, it is the letter's child. */
struct Walker {
    const Alphabet *alphabet;
    bool sorted;
    uint32_t *counts;
    uint64_t *letters, *spare;
    double *lost; /* by child, from the sum in its latest posting */
    Steps steps;
    Posting *postings;
    Letter *prefix;
    Frame *frames;
    char *stack;
    size_t stack_size, steps_taken;
};

enum {
    STEP_BYTES = sizeof(Step) + sizeof(StepEnd) + sizeof(Posting),
    LAYOUT_SLACK = 8 * CACHE_LINE,
};

static Walker *lay_out(const Alphabet *alphabet, Arena *arena) {
    const Term *term = alphabet->term;
    bool limited = term->kind == TERM_GAPPED && term->max_gaps != NO_GAP_LIMIT;
    Walker *place = TAKE(arena, Walker, 1);
    Walker walker = {
        .alphabet = alphabet,
        .counts = TAKE_ZEROED(arena, uint32_t, alphabet->size),
        .letters = TAKE(arena, uint64_t, alphabet->size + 1),
        .spare = TAKE(arena, uint64_t, alphabet->size),
        .lost = TAKE(arena, double, alphabet->size),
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

size_t walker_bytes(const Alphabet *alphabet, size_t roots) {
    const Term *term = alphabet->term;
    Arena counter = {0};
    lay_out(alphabet, &counter);
    /* A family has at most one step for each position or word, factor, and count of gaps. */
    bool limited = term->kind == TERM_GAPPED && term->max_gaps != NO_GAP_LIMIT && term->order > 2;
    size_t gap_counts = limited ? term->max_gaps + 1 : 1;
    arena_take(&counter, (roots + term->widest + term->factor_count + 1),
               gap_counts *
                   larger(bytes_a_step(term), stack_bytes_a_step(term) / 3 * 4 + STEP_BYTES));
    return counter.used + LAYOUT_SLACK;
}

size_t walker_likely_bytes(const Alphabet *alphabet, size_t roots, double commonest) {
    const Term *term = alphabet->term;
    double share = commonest;
    if (term->kind == TERM_GAPPED && term->order > 1 && term->lambda > 0)
        share = term->max_gaps == NO_GAP_LIMIT ? 1 : commonest * ((double)term->max_gaps + 1);
    Arena counter = {0};
    lay_out(alphabet, &counter);
    arena_take(&counter, (size_t)((double)roots * share) + term->widest + term->factor_count + 1,
               bytes_a_step(term));
    return smaller(counter.used + LAYOUT_SLACK, walker_bytes(alphabet, roots));
}

Walker *walker_new(const Alphabet *alphabet, bool sorted, Arena arena) {
    Walker *walker = lay_out(alphabet, &arena);
    if (arena.used + LAYOUT_SLACK > arena.size || alphabet->size >= UINT32_MAX)
        return NULL;
    size_t room = arena.size - arena.used - LAYOUT_SLACK;
    size_t capacity = smaller(room / bytes_a_step(alphabet->term), UINT32_MAX);
    walker->sorted = sorted;
    walker->steps.capacity = capacity;
    walker->steps.steps = TAKE(&arena, Step, capacity);
    walker->steps.ends = TAKE(&arena, StepEnd, capacity);
    walker->postings = TAKE(&arena, Posting, capacity);
    walker->stack_size = room - capacity * STEP_BYTES;
    walker->stack = TAKE(&arena, char, walker->stack_size);
    return walker;
}

size_t walker_steps(const Walker *walker) {
    return walker->steps_taken;
}

/* Lists the steps' distinct letters and counts the steps of each. */
static size_t count_letters(Walker *walker) {
    size_t count = 0;
    uint64_t *letters = walker->letters;
    uint32_t *counts = walker->counts;
    for (const Step *step = walker->steps.steps, *end = step + walker->steps.count; step < end;
         step++) {
        letters[count] = step->letter;
        count += counts[step->letter]++ == 0;
    }
    if (walker->sorted)
        sort_keys(walker->letters, walker->spare, count);
    return count;
}

static void deal_occurrences(Walker *walker, Child *children, size_t count, Occurrence *out) {
    const Steps *steps = &walker->steps;
    for (size_t i = 0; i < steps->count; i++) {
        Step step = steps->steps[i];
        out[children[walker->counts[step.letter]].end++] =
            (Occurrence){step.document, step.value, steps->ends[i]};
    }
    for (size_t c = 0; c < count; c++)
        children[c].end = children[c].first;
}

/* Steps come in order of document, so those to be summed arrive one after another. */
static void deal_postings(Walker *walker, Child *children) {
    Posting *postings = walker->postings;
    const uint32_t *places = walker->counts;
    for (const Step *step = walker->steps.steps, *end = step + walker->steps.count; step < end;
         step++) {
        uint32_t place = places[step->letter], at = children[place].end;
        if (at > children[place].first && postings[at - 1].document == step->document) {
            postings[at - 1].value =
                sum_carefully(postings[at - 1].value, step->value, &walker->lost[place]);
            continue;
        }
        postings[children[place].end++] = (Posting){step->value, step->document};
        walker->lost[place] = 0;
    }
}

/* Groups the steps by letter into the family at `depth`. */
static bool push_family(Walker *walker, size_t depth, double prefix_weight) {
    size_t count = count_letters(walker), steps = walker->steps.count;
    bool last = depth + 1 == walker->alphabet->term->order;
    size_t base = depth ? walker->frames[depth - 1].stack_top : 0;
    size_t middle = base + count * sizeof(Child);
    size_t top = middle + (last ? 0 : steps * sizeof(Occurrence));
    if (top <= walker->stack_size) {
        Child *children = (Child *)(walker->stack + base);
        Occurrence *occurrences = (Occurrence *)(walker->stack + middle);
        for (uint32_t c = 0, first = 0; c < count; c++) {
            Letter letter = (Letter)walker->letters[c];
            children[c] = (Child){letter, first, first, false};
            first += walker->counts[letter];
            walker->counts[letter] = c;
        }
        if (!last)
            deal_occurrences(walker, children, count, occurrences);
        deal_postings(walker, children);
        walker->frames[depth] =
            (Frame){children, occurrences, count, steps, last ? count : 0, prefix_weight, top};
    }
    for (size_t c = 0; c < count; c++)
        walker->counts[walker->letters[c]] = 0;
    walker->steps_taken += steps;
    return top <= walker->stack_size;
}

/* Finds the steps of the next family in depth-first order, and sets its depth and weight. There are
 * no steps when the walk is over. */
static bool step_down(Walker *walker, const Forest *forest, size_t *depth, double *weight) {
    walker->steps.count = 0;
    for (size_t at = *depth; !walker->steps.count;) {
        Frame *frame = &walker->frames[at];
        if (frame->next == frame->count) {
            if (at-- == 0)
                break;
            continue;
        }
        const Child *child = &frame->children[frame->next++];
        if (child->skip)
            continue;
        size_t end = frame->next < frame->count ? child[1].first : frame->steps;
        if (!extend_prefix(forest, at + 1, frame->occurrences + child->first, end - child->first,
                           &walker->steps))
            return false;
        walker->prefix[at] = child->letter;
        *weight = frame->prefix_weight * alphabet_weight(walker->alphabet, child->letter);
        *depth = at + 1;
    }
    return true;
}

/* From the steps of the roots. */
static WalkResult walk_down(Walker *walker, const Forest *forest, FamilyVisitor *visit,
                            void *context) {
    size_t depth = 0;
    double weight = 1;
    while (walker->steps.count) {
        if (!push_family(walker, depth, weight))
            return WALK_NO_ROOM;
        const Frame *frame = &walker->frames[depth];
        Family family = {depth + 1,       walker->prefix, weight,
                         frame->children, frame->count,   walker->postings};
        if (!visit(context, &family))
            return WALK_STOPPED;
        if (!step_down(walker, forest, &depth, &weight))
            return WALK_NO_ROOM;
    }
    return WALK_DONE;
}

static WalkResult walk_letter(Walker *walker, const Forest *forest, const Grove *groves,
                              size_t grove_count, Span letter, FamilyVisitor *visit,
                              void *context) {
    for (size_t g = 0; g < grove_count; g++)
        if (!span_size(grove_roots(&groves[g], letter)))
            return WALK_DONE;
    walker->steps.count = 0;
    for (size_t g = 0; g < grove_count; g++) {
        Span roots = grove_roots(&groves[g], letter);
        if (!extend_roots(forest, groves[g].roots + roots.begin, span_size(roots), &walker->steps))
            return WALK_NO_ROOM;
    }
    return walk_down(walker, forest, visit, context);
}

WalkResult walk_letters(Walker *walker, const Forest *forest, const Grove *groves,
                        size_t grove_count, Span letters, FamilyVisitor *visit, void *context) {
    unsigned long mode = subnormals_flush();
    WalkResult result = WALK_DONE;
    for (size_t letter = letters.begin; letter < letters.end && result == WALK_DONE; letter++)
        result = walk_letter(walker, forest, groves, grove_count, (Span){letter, letter + 1}, visit,
                             context);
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

bool small_walker_new(SmallWalker *small, const Alphabet *alphabet, size_t roots, bool sorted,
                      Arena arena) {
    *small = lay_out_small(alphabet, roots, &arena);
    small->walker = walker_new(alphabet, sorted, arena);
    return small->walker && roots < UINT32_MAX;
}

WalkResult walk_documents(const SmallWalker *small, const size_t *documents, size_t count,
                          FamilyVisitor *visit, void *context) {
    Forest forest = small->forest;
    for (size_t i = 0; i < count; i++)
        forest_add(&forest, (Span){documents[i], documents[i] + 1}, small->scratch);
    Grove all = {.documents = {0, count}, .words = {0, forest.word_count}};
    size_t roots = forest_list_roots(&forest, all, small->roots);
    small->walker->steps.count = 0;
    if (!extend_roots(&forest, small->roots, roots, &small->walker->steps))
        return WALK_NO_ROOM;
    unsigned long mode = subnormals_flush();
    WalkResult result = walk_down(small->walker, &forest, visit, context);
    subnormals_restore(mode);
    return result;
}
