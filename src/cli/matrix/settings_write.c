#include "base/memory.h"
#include "cli/matrix/checksum.h"
#include "cli/matrix/settings.h"
#include "cli/options/stored.h"
#include "cli/process/paths.h"
#include "output/escape.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A switch has an empty value. */
static bool add_entry(SettingsText *out, const char *key, const char *value) {
    out->crc = checksum_entry(out->crc, key, value);
    return buffer_printf(&out->text, "%s%s", key, *value ? " = " : "") &&
           escape_string(&out->text, value) && buffer_append(&out->text, "\n", 1);
}

static bool add_count(SettingsText *out, const char *key, size_t count) {
    char digits[24];
    snprintf(digits, sizeof digits, "%zu", count);
    return add_entry(out, key, digits);
}

/* As in "class 2 = x" and "file 1 header = no". */
static bool add_numbered(SettingsText *out, const char *list, size_t number, const char *name,
                         const char *value) {
    char key[64];
    snprintf(key, sizeof key, "%s %zu%s%s", list, number + 1, *name ? " " : "", name);
    return add_entry(out, key, value);
}

/* `folder` is NULL if the settings go to a pipe, and so have no place; paths are then absolute. */
static bool record_file(SettingsText *out, Pool *pool, OptionId id, const char *value,
                        const char *folder, Error *error) {
    const char *path = option_path(id, value);
    char relative[PATH_MAX];
    Checksum checksum;
    if (!checksum_path(path, &checksum, error))
        return false;
    if (!relative_path(folder ? folder : "/", path, relative))
        return FAIL(error, "%s: cannot record the path: %s; move the file nearer the settings",
                    path, strerror(errno));
    value = pool_printf(pool, "%.*s%s%s", (int)(path - value), value, folder ? "" : "/", relative);
    return (value && add_entry(out, option_table[id].name, value) &&
            add_entry(out, "checksum", checksum.text)) ||
           FAIL_MEMORY(error);
}

typedef struct {
    SettingsText *out;
    const char *folder;
} Recorder;

static bool record_option(void *context, OptionId id, const char *value, Error *error) {
    const Recorder *recorder = context;
    SettingsText *out = recorder->out;
    return option_is(id, READS_FILE)
               ? record_file(out, out->stored.pool, id, value, recorder->folder, error)
               : add_entry(out, option_table[id].name, value) || FAIL_MEMORY(error);
}

bool settings_record_options(SettingsText *out, const Request *request, const Settings *loaded,
                             const Sink *sink, Error *error) {
    char place[PATH_MAX];
    const char *folder = sink->kind == SINK_FILE ? place : NULL;
    if (folder && !real_folder(sink->target, place))
        return FAIL(error, "%s: cannot find its folder: %s; write elsewhere", sink->name,
                    strerror(errno));
    if (!buffer_printf(&out->text,
                       SETTINGS_TITLE "%zu\n# For seqgram --settings. Paths start from this file's "
                                      "folder.\n",
                       loaded->path ? larger(loaded->version, 2) : SETTINGS_VERSION))
        return FAIL_MEMORY(error);
    const Arguments *arguments = request->arguments;
    if (!stored_options(&out->stored, loaded->path ? &loaded->saved : arguments, &request->views,
                        error))
        return false;
    /* Without --train the columns are INPUT, and their labels are those of --labels. */
    if (!given(arguments, OPT_TRAIN)) {
        out->stored.values[OPT_TRAIN] = arguments->inputs;
        out->stored.values[OPT_TRAIN_LABELS] = arguments->values[OPT_LABELS];
    }
    return arguments_visit(&out->stored, record_option, &(Recorder){out, folder}, error);
}

/* What was decided for each of the columns' paths, beyond what was asked. */
static bool record_plans(SettingsText *out, const Request *request, const Documents *documents) {
    const InputOptions *input = &request->reading;
    const InputSide *side = input->train.paths.count ? &input->train : &input->inputs;
    for (size_t i = 0; i < side->paths.count; i++) {
        const Arguments *plan = &documents->plans[i];
        for (OptionId id = 0; id < OPTION_COUNT; id++)
            if (given(plan, id) && id != OPT_HEADINGS &&
                (id == OPT_INPUT_FORMAT || !giver_of(&out->stored, id)) &&
                !add_numbered(out, "file", i, option_table[id].name, value_of(plan, id)))
                return false;
        if (side->path_labels.count &&
            !add_numbered(out, "file", i, option_table[OPT_FILE_LABELS].name,
                          side->path_labels.items[i]))
            return false;
    }
    return true;
}

/* Seventeen digits give a double back exactly. */
static bool record_norms(SettingsText *out, Norms norms, const Views *views, Span columns) {
    if (!norms.parts)
        return true;
    for (const Wide *norm = norms.values; norm < norms.values + norms.documents * norms.parts;
         norm++) {
        char text[64];
        int length = snprintf(text, sizeof text, "%.17g", norm->part);
        if (norm->scale)
            snprintf(text + length, sizeof text - (size_t)length, " %" PRId64, norm->scale);
        if (!add_entry(out, "norm", text))
            return false;
    }
    return buffer_printf(&out->text, NORMS_CHECKSUM_KEY " = %s\n",
                         checksum_norms(out->crc, views, columns).text);
}

bool settings_record_columns(SettingsText *out, const Request *request, const Documents *documents,
                             const Classes *classes, Norms norms, Error *error) {
    Span columns = documents->sides.columns;
    bool ok = record_plans(out, request, documents) &&
              add_count(out, "documents", span_size(columns)) &&
              add_count(out, "tokens",
                        span_size(corpus_tokens(views_documents(&request->views), columns)));
    for (size_t i = 0; ok && classes->scheme == CLASSES_NAMES && i < classes->column_count; i++)
        ok = add_numbered(out, "class", i, "", classes->sorted[i].name);
    return (ok && record_norms(out, norms, &request->views, columns) &&
            buffer_printf(&out->text, "end\n")) ||
           FAIL_MEMORY(error);
}
