/* The engines that fill cells of the gapped recurrence know one strand, and simply run again with
 * the columns' twins. The others take both strands together. */
#include "engine/statistics.h"

#include "base/memory.h"

static bool runs_twice(const Engine *engine, const Problem *problem) {
    return problem->term->twins && problem->term->kind == TERM_GAPPED &&
           engine->family == ENGINE_PAIRWISE;
}

static Span twins_of(const Problem *problem, Span documents) {
    return (Span){documents.begin + problem->term->twins, documents.end + problem->term->twins};
}

static Problem against(const Problem *problem, Span columns) {
    Problem other = *problem;
    other.columns = columns;
    other.triangle = false;
    return other;
}

bool engine_estimate(const Engine *engine, const Problem *problem, double rival_seconds, Cost *cost,
                     Error *error) {
    if (!engine->estimate(problem, rival_seconds, cost, error))
        return false;
    if (!runs_twice(engine, problem))
        return true;
    if (!problem_wants_selves(problem)) {
        cost->tile_seconds *= 2;
        return true;
    }
    /* Each row against its own twin is about as much work as all against one. */
    Statistics statistics = {0};
    Problem twin =
        against(problem, twins_of(problem, (Span){problem->rows.begin, problem->rows.begin + 1}));
    Cost more;
    twin.statistics = &statistics;
    bool ok = engine->estimate(&twin, rival_seconds, &more, error);
    statistics_free(&statistics);
    cost->tile_seconds += ok ? fmax(2 * more.tile_seconds, cost->tile_seconds) : 0;
    cost->scratch_bytes = larger(cost->scratch_bytes, ok ? more.scratch_bytes : 0);
    return ok;
}

static void add_twins(const Engine *engine, const Problem *problem, const void *shared, Tile tile,
                      Arena scratch) {
    tile.columns = twins_of(problem, tile.columns);
    Problem twins = against(problem, tile.columns);
    engine->add_tile(&twins, shared, tile, scratch);
}

void engine_add_tile(const Engine *engine, const Problem *problem, const void *shared, Tile tile,
                     Arena scratch) {
    engine->add_tile(problem, shared, tile, scratch);
    if (runs_twice(engine, problem))
        add_twins(engine, problem, shared, tile, scratch);
}

bool engine_add_selves(const Engine *engine, const Problem *problem, const void *shared,
                       Span documents, double *selves, Arena scratch) {
    if (!engine->add_selves(problem, shared, documents, selves, scratch))
        return false;
    for (size_t row = documents.begin; runs_twice(engine, problem) && row < documents.end; row++)
        add_twins(engine, problem, shared, self_tile(row, selves++), scratch);
    return true;
}
