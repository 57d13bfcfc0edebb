/* What a run does with the settings that it has loaded. */
#include "cli/matrix/checksum.h"
#include "cli/matrix/settings.h"
#include "cli/options/input_options.h"

#include <stdlib.h>
#include <string.h>

bool settings_apply(const Settings *settings, Request *request, Error *error) {
    if (!settings->path)
        return true;
    InputSide *train = &request->reading.train;
    Pool *pool = settings->saved.pool;
    request->reading.letter_rule = settings->version <= 2   ? JUDGE_LITERALLY
                                   : settings->version == 3 ? JUDGE_BY_FORMAT
                                                            : JUDGE_BY_CONTENT;
    FileLayout *decided = pool_allocate(pool, train->paths.count, sizeof *decided);
    if (!decided)
        return FAIL_MEMORY(error);
    train->decided = decided;
    for (size_t i = 0; i < train->paths.count; i++) {
        Arguments plan = settings->saved;
        for (OptionId id = 0; settings->plans && id < OPTION_COUNT; id++)
            if (!given(&plan, id) && !option_is(id, IN_VIEW))
                plan.values[id] = settings->plans[i].values[id];
        if (!read_file_layout(&plan, &decided[i], error))
            return false;
        if (given(&plan, OPT_FILE_LABELS) &&
            !pool_append(pool, &train->path_labels, value_of(&plan, OPT_FILE_LABELS)))
            return FAIL_MEMORY(error);
    }
    if (train->path_labels.count && train->path_labels.count != train->paths.count)
        return FAIL(error, "%s: only some of the files have a label; save the settings again",
                    settings->path);
    return read_file_layout(&settings->saved, &train->layout, error);
}

bool settings_check_columns(const Settings *settings, const Classes *classes, Error *error) {
    if (!settings->path)
        return true;
    const Corpus *corpus = classes->corpus;
    size_t documents = span_size(classes->sides.columns);
    size_t tokens = span_size(corpus_tokens(corpus, classes->sides.columns));
    const char *cure = "make the training matrix, the settings and the model again";
    if (documents != settings->documents || tokens != settings->tokens)
        return FAIL(
            error,
            "%s: the columns had %zu documents and %zu tokens, but now read as %zu and %zu; "
            "%s",
            settings->path, settings->documents, settings->tokens, documents, tokens, cure);
    size_t named = classes->scheme == CLASSES_NAMES ? classes->column_count : 0;
    bool same = named == settings->classes.count;
    for (size_t i = 0; same && i < named; i++)
        same = strcmp(classes->sorted[i].name, settings->classes.items[i]) == 0;
    /* Version 1 is from before subfolders labelled the documents of every format. */
    return same || (settings->version == 1 && !settings->classes.count) ||
           FAIL(error, "%s: the classes differ from the columns' labels; %s", settings->path, cure);
}

Norms settings_norms(const Settings *settings, const Views *views, Span columns,
                     const Reporter *reporter) {
    Norms norms = {span_size(columns), views_norm_count(views), settings->norms};
    if (!norms.parts || (!settings->norm_count && !settings->norms_checksum))
        return (Norms){0};
    if (settings->norm_count == norms.documents * norms.parts && settings->norms_checksum &&
        strcmp(settings->norms_checksum, checksum_norms(settings->crc, views, columns).text) == 0)
        return norms;
    report(reporter, REPORT_WARNING,
           "%s: it was edited or damaged, so its norms are computed again; to save that time, save "
           "the settings again",
           settings->path);
    return (Norms){0};
}

void settings_free(Settings *settings) {
    free(settings->norms);
}
