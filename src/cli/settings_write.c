#include "cli/checksum.h"
#include "cli/kernel_options.h"
#include "cli/paths.h"
#include "cli/settings.h"
#include "output/escape.h"

#include <errno.h>
#include <string.h>

static bool append_entry(Buffer *text, const char *key, const char *value) {
    return buffer_printf(text, "%s = ", key) && escape_string(text, value) &&
           buffer_append(text, "\n", 1);
}

/* `folder` is NULL if the settings go to a pipe, and so have no place; paths are then absolute. */
static bool record_file(Buffer *text, OptionId id, const char *value, const char *folder,
                        Error *error) {
    const char *path = option_path(id, value);
    char relative[PATH_MAX];
    Checksum checksum;
    if (!checksum_path(path, &checksum, error))
        return false;
    if (!relative_path(folder ? folder : "/", path, relative))
        return FAIL(error, "%s: cannot record the path: %s; move the file nearer the settings",
                    path, strerror(errno));
    return (buffer_printf(text, "%s = ", option_table[id].name) &&
            escape_field(text, value, (size_t)(path - value), "") &&
            buffer_append(text, "/", !folder) && escape_string(text, relative) &&
            buffer_append(text, "\n", 1) && append_entry(text, "checksum", checksum.text)) ||
           FAIL_MEMORY(error);
}

/* Without --train the columns are INPUT, and their labels are those of --labels. */
static TextList column_files(const Arguments *arguments, OptionId id) {
    if (given(arguments, OPT_TRAIN) || (id != OPT_TRAIN && id != OPT_TRAIN_LABELS))
        return arguments->values[id];
    return id == OPT_TRAIN ? arguments->inputs : arguments->values[OPT_LABELS];
}

/* Defaults are written out too, so that the file keeps its meaning if one ever changes. */
static bool record_value(Buffer *text, const Request *request, OptionId id) {
    const KernelOptions *kernel = &request->kernel;
    const char *value = value_of(request->arguments, id), *name = option_table[id].name;
    if (!value || !kernel_takes(kernel->kind, id))
        return true;
    if (id == OPT_ORDER && kernel->order_weights && kernel->order_count == 1)
        return buffer_printf(text, "%s = %zu\n", name, kernel->orders[0]);
    return option_table[id].value ? append_entry(text, name, value)
                                  : buffer_printf(text, "%s\n", name);
}

bool settings_record_options(Buffer *text, const Request *request, const Sink *sink, Error *error) {
    char place[PATH_MAX];
    const char *folder = sink->kind == SINK_FILE ? place : NULL;
    if (folder && !real_folder(sink->target, place))
        return FAIL(error, "%s: cannot find its folder: %s; write elsewhere", sink->name,
                    strerror(errno));
    if (!buffer_printf(text,
                       SETTINGS_TITLE "%d\n# For seqgram --settings. Paths start from this file's "
                                      "folder.\n",
                       SETTINGS_VERSION))
        return FAIL_MEMORY(error);
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        const Option *option = &option_table[id];
        TextList files = column_files(request->arguments, id);
        if (option->saved && !option->reads_file && !record_value(text, request, id))
            return FAIL_MEMORY(error);
        for (size_t i = 0; option->saved && option->reads_file && i < files.count; i++)
            if (!record_file(text, id, files.items[i], folder, error))
                return false;
    }
    return true;
}

bool settings_record_columns(Buffer *text, const Classes *classes, Error *error) {
    const Corpus *corpus = classes->corpus;
    bool ok =
        buffer_printf(text, "documents = %zu\ntokens = %zu\n", span_size(classes->sides.columns),
                      span_size(corpus_tokens(corpus, classes->sides.columns)));
    for (size_t i = 0; ok && classes->scheme == CLASSES_NAMES && i < classes->column_count; i++)
        ok = buffer_printf(text, "class %zu", i + 1) &&
             append_entry(text, "", classes->sorted[i].name);
    return (ok && buffer_printf(text, "end\n")) || FAIL_MEMORY(error);
}
