#include "base/memory.h"
#include "cli/matrix/checksum.h"
#include "cli/matrix/settings.h"
#include "cli/options/stored.h"
#include "cli/options/values.h"
#include "cli/process/paths.h"
#include "input/source/source.h"
#include "output/escape.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Settings *settings;
    Source source;
    char folder[PATH_MAX];     /* where relative paths start */
    TextList files, checksums; /* side by side */
    bool ended;
} Reader;

/* Settings that come through a pipe have no folder, and their paths are taken as they are. */
static bool find_folder(const char *path, char folder[PATH_MAX], Error *error) {
    if (!is_standard_input(path) && realpath(path, folder)) {
        strrchr(folder, '/')[1] = '\0';
        return true;
    }
    folder[0] = '\0';
    return is_standard_input(path) || errno != ENOMEM || FAIL_MEMORY(error);
}

static bool refuse_line(const Reader *reader, const char *cause, Error *error) {
    return FAIL(error, "%s:%zu: %s; save the settings again", reader->settings->path,
                reader->source.line, cause);
}

static bool read_version(const Reader *reader, const char *line, Error *error) {
    size_t version;
    if (!slice_starts(slice_of(line), SLICE(SETTINGS_TITLE)))
        return FAIL(error, "%s: not a settings file; give one that --save-settings wrote",
                    reader->settings->path);
    if (!parse_count(line + strlen(SETTINGS_TITLE), 1, SIZE_MAX, &version))
        return refuse_line(reader, "the format version is missing", error);
    reader->settings->version = version;
    return version <= SETTINGS_VERSION ||
           FAIL(error,
                "%s:1: the format is version %zu, and the newest known here is %d; use a "
                "newer seqgram",
                reader->settings->path, version, SETTINGS_VERSION);
}

static bool read_option(Reader *reader, OptionId id, const char *value, Error *error) {
    Pool *pool = reader->settings->saved.pool;
    if (id == OPTION_COUNT || !option_is(id, STORED) || !option_table[id].value != !*value)
        return refuse_line(reader, "this line is not a setting", error);
    const Arguments *saved = &reader->settings->saved;
    const Arguments *owner = option_is(id, IN_VIEW) ? &saved->views[saved->view_count - 1] : saved;
    if (id == OPT_PLUS && saved->view_count == MAX_VIEWS)
        return refuse_line(reader, "there are too many views", error);
    if ((given(owner, id) && !option_is(id, REPEATS)) ||
        (id == OPT_TRAIN && reader->settings->plans))
        return refuse_line(reader, "this setting is repeated", error);
    if (option_is(id, READS_FILE)) {
        const char *path = option_path(id, value);
        value = pool_printf(pool, "%.*s%s%s", (int)(path - value), value,
                            *path == '/' ? "" : reader->folder, path);
        if (!value || !pool_append(pool, &reader->files, option_path(id, value)))
            return FAIL_MEMORY(error);
    }
    return arguments_add(&reader->settings->saved, id, value, error);
}

/* `key` is what follows "file ": the number of one of the columns' paths, and an option. */
static bool read_decision(Reader *reader, char *key, const char *value, Error *error) {
    Settings *settings = reader->settings;
    size_t number, count = settings->saved.values[OPT_TRAIN].count;
    bool numbered = parse_count(strsep(&key, " "), 1, count, &number);
    OptionId id = key ? option_named(key) : OPTION_COUNT;
    if (!numbered || id == OPTION_COUNT || !option_table[id].value != !*value ||
        !(option_is(id, LAYOUT) || id == OPT_SPLIT || id == OPT_FILE_LABELS))
        return refuse_line(reader, "this line is not a setting", error);
    if (!settings->plans &&
        !(settings->plans = pool_allocate(settings->saved.pool, count, sizeof *settings->plans)))
        return FAIL_MEMORY(error);
    Arguments *plan = &settings->plans[number - 1];
    plan->pool = settings->saved.pool;
    return given(plan, id) ? refuse_line(reader, "this setting is repeated", error)
                           : arguments_add(plan, id, value, error);
}

/* A value that is no norm fails their checksum, so it need not be found here. */
static bool read_norm(Reader *reader, const char *value, Error *error) {
    Settings *settings = reader->settings;
    if (settings->norm_count / MAX_TERMS >= smaller(settings->documents, MAX_DOCUMENTS))
        return refuse_line(reader, "there are more norms than the documents can have", error);
    if (!RESERVE(settings->norms, settings->norm_capacity, settings->norm_count + 1))
        return FAIL_MEMORY(error);
    char *end;
    double part = strtod(value, &end);
    settings->norms[settings->norm_count++] = (Wide){part, strtoll(end, NULL, 10)};
    source_mark_progress(&reader->source);
    return true;
}

static bool read_entry(Reader *reader, char *key, const char *value, Error *error) {
    Settings *settings = reader->settings;
    Pool *pool = settings->saved.pool;
    size_t number, class = settings->classes.count + 1;
    bool checksum_due = reader->checksums.count < reader->files.count,
         of_norms = strcmp(key, NORMS_CHECKSUM_KEY) == 0;
    if (checksum_due != (strcmp(key, "checksum") == 0))
        return refuse_line(reader, "each file must be followed by one checksum", error);
    reader->ended = strcmp(key, "end") == 0;
    if (!reader->ended && !of_norms)
        settings->crc = checksum_entry(settings->crc, key, value);
    if (strcmp(key, "norm") == 0)
        return read_norm(reader, value, error);
    if (!(value = pool_printf(pool, "%s", value)))
        return FAIL_MEMORY(error);
    if (of_norms)
        settings->norms_checksum = value;
    if (checksum_due)
        return pool_append(pool, &reader->checksums, value) || FAIL_MEMORY(error);
    if (slice_starts(slice_of(key), SLICE("file ")))
        return read_decision(reader, key + strlen("file "), value, error);
    if (slice_starts(slice_of(key), SLICE("class ")) &&
        parse_count(key + strlen("class "), class, class, &number))
        return pool_append(pool, &settings->classes, value) || FAIL_MEMORY(error);
    return reader->ended || of_norms ||
           (strcmp(key, "documents") == 0 &&
            parse_count(value, 1, SIZE_MAX, &settings->documents)) ||
           (strcmp(key, "tokens") == 0 && parse_count(value, 0, SIZE_MAX, &settings->tokens)) ||
           read_option(reader, option_named(key), value, error);
}

static char *trim(char *text) {
    static const char blanks[] = " \t";
    text += strspn(text, blanks);
    for (char *end = strchr(text, '\0'); end > text && strchr(blanks, end[-1]);)
        *--end = '\0';
    return text;
}

static bool read_line(Reader *reader, char *line, Error *error) {
    if (reader->source.line == 1)
        return read_version(reader, line, error);
    if (!*line || *line == '#')
        return true;
    if (reader->ended)
        return refuse_line(reader, "there is text after the line 'end'", error);
    char *key = trim(strsep(&line, "="));
    char *value = line ? trim(line) : NULL;
    if (value && !unescape_field(value))
        return refuse_line(reader, "a backslash starts no known escape", error);
    return read_entry(reader, key, value ? value : "", error);
}

static bool read_lines(Reader *reader, Error *error) {
    const char *path = reader->settings->path;
    Source *source = &reader->source;
    Buffer copy = {0};
    bool ok =
        source_open(source, path, (SourceOptions){.keep_strays = true, .memory = SIZE_MAX}, error);
    for (Slice line; ok && source_next(source, &line); copy.length = 0)
        ok = (buffer_printf(&copy, "%.*s", (int)line.length, line.bytes) || FAIL_MEMORY(error)) &&
             read_line(reader, trim(copy.bytes), error);
    buffer_free(&copy);
    source_close(source);
    if (!ok || source->failed)
        return false;
    if (!reader->ended)
        return FAIL(error, "%s: the file is cut short; copy it again, or save the settings again",
                    path);
    return (given(&reader->settings->saved, OPT_TRAIN) && reader->settings->documents) ||
           FAIL(error, "%s: the columns are not described; save the settings again", path);
}

/* A bad value in the file is bad data, and not a bad command line. */
static bool check_values(Settings *settings, Error *error) {
    Request request;
    Error cause;
    if (!arguments_add(&settings->saved, OPT_SETTINGS, settings->path, error))
        return false;
    return (request_make(&request, &settings->saved, &cause) &&
            settings_apply(settings, &request, &cause)) ||
           FAIL(error, "%s: %s", settings->path, cause.message);
}

static unsigned formats_that_fit(const Arguments *arguments, OptionId id) {
    const char *name = id == OPT_INPUT_FORMAT ? value_of(arguments, id) : "auto";
    unsigned formats = 0;
    for (InputFormat format = 1; format < INPUT_FORMAT_COUNT; format++)
        if (!(option_table[id].needs & ~input_format_traits(format)) &&
            (strcmp(name, "auto") == 0 || strcmp(name, input_format_name(format)) == 0))
            formats |= 1U << format;
    return formats;
}

/* INPUT keeps as much of the columns' layout as can go with what was given for it. */
static void inherit_layout(const Arguments *saved, Arguments *arguments) {
    unsigned formats = ~0U;
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (option_is(id, LAYOUT) && given(arguments, id))
            formats &= formats_that_fit(arguments, id);
    for (OptionId id = 0; id < OPTION_COUNT; id++)
        if (option_is(id, STORED | LAYOUT) && !given(arguments, id) &&
            formats & formats_that_fit(saved, id)) {
            arguments->values[id] = saved->values[id];
            arguments->inherited[id] = true;
        }
}

/* A split that was decided may be named again. */
static void drop_decided_split(const Settings *settings, Arguments *arguments) {
    Arguments *view = arguments->views;
    const char *decided = settings->plans ? value_of(settings->plans, OPT_SPLIT) : NULL;
    if (decided && given(view, OPT_SPLIT) && !giver_of(&settings->saved, OPT_SPLIT) &&
        strcmp(value_of(view, OPT_SPLIT), decided) == 0)
        view->values[OPT_SPLIT] = (TextList){0};
}

static bool check_files(const Reader *reader, Error *error) {
    for (size_t i = 0; i < reader->checksums.count; i++) {
        const char *file = reader->files.items[i], *path = reader->settings->path;
        Checksum checksum;
        if (access(file, F_OK) != 0)
            return FAIL(error, "%s: %s, yet %s needs it; put it back, or correct the path there",
                        file, strerror(errno), path);
        if (!checksum_path(file, &checksum, error))
            return false;
        if (strcmp(checksum.text, reader->checksums.items[i]) != 0)
            return FAIL(error,
                        "%s: changed since %s was saved; restore it, or make the training matrix, "
                        "the settings and the model again",
                        file, path);
    }
    return true;
}

bool settings_load(Settings *settings, Arguments *arguments, Error *error) {
    settings->path = value_of(arguments, OPT_SETTINGS);
    if (!settings->path)
        return true;
    Reader reader = {.settings = settings};
    if (!arguments_start(&settings->saved, arguments->program, arguments->pool, error) ||
        !find_folder(settings->path, reader.folder, error) || !read_lines(&reader, error) ||
        !check_values(settings, error))
        return false;
    inherit_layout(&settings->saved, arguments);
    drop_decided_split(settings, arguments);
    return stored_impose(&settings->saved, settings->path, arguments, error) &&
           check_files(&reader, error);
}
