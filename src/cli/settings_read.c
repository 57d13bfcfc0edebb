#include "cli/checksum.h"
#include "cli/paths.h"
#include "cli/settings.h"
#include "cli/values.h"
#include "output/escape.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK_BYTES = 1 << 16, MAX_SETTINGS_BYTES = 256 << 20 };

static const char byte_order_mark[] = "\xef\xbb\xbf";

typedef struct {
    Settings *settings;
    Arguments saved;
    char folder[PATH_MAX];     /* where relative paths start */
    TextList files, checksums; /* side by side */
    size_t line;
    bool ended;
} Reader;

static bool has_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static char *skip_mark(char *text) {
    return text + (has_prefix(text, byte_order_mark) ? strlen(byte_order_mark) : 0);
}

static bool read_chunks(gzFile file, const char *path, Buffer *text, Error *error) {
    int length, code;
    do {
        if (!buffer_reserve(text, CHUNK_BYTES + 1))
            return FAIL_MEMORY(error);
        char *chunk = text->bytes + text->length;
        length = gzread(file, chunk, CHUNK_BYTES);
        gzerror(file, &code);
        if (code == Z_MEM_ERROR)
            return FAIL_MEMORY(error);
        if (length < 0 || code != Z_OK)
            return FAIL(error, "%s: cannot read: %s; give the file that --save-settings wrote",
                        path, code == Z_ERRNO ? strerror(errno) : "damaged gzip data");
        chunk[length] = '\0';
        text->length += (size_t)length;
        if (strlen(chunk) < (size_t)length || text->length > MAX_SETTINGS_BYTES ||
            !has_prefix(skip_mark(text->bytes), SETTINGS_TITLE))
            return FAIL(error, "%s: not a settings file; give one that --save-settings wrote",
                        path);
    } while (length > 0);
    return true;
}

static bool read_whole(const char *path, Buffer *text, Error *error) {
    gzFile file = is_standard_input(path) ? gzdopen(STDIN_FILENO, "rb") : gzopen(path, "rb");
    if (!file)
        return errno == ENOMEM
                   ? FAIL_MEMORY(error)
                   : FAIL(error, "%s: cannot read: %s; check the path", path, strerror(errno));
    bool ok = read_chunks(file, path, text, error);
    gzclose(file);
    return ok;
}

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
    return FAIL(error, "%s:%zu: %s; save the settings again", reader->settings->path, reader->line,
                cause);
}

static bool read_version(const Reader *reader, const char *line, Error *error) {
    size_t version;
    if (!parse_count(line + strlen(SETTINGS_TITLE), 1, SIZE_MAX, &version))
        return refuse_line(reader, "the format version is missing", error);
    return version <= SETTINGS_VERSION ||
           FAIL(error,
                "%s:1: the format is version %zu, and the newest known here is %d; use a "
                "newer seqgram",
                reader->settings->path, version, SETTINGS_VERSION);
}

static bool read_option(Reader *reader, OptionId id, const char *value, Error *error) {
    Pool *pool = reader->saved.pool;
    if (id == OPTION_COUNT || !option_table[id].saved || !option_table[id].value != !*value)
        return refuse_line(reader, "this line is not a setting", error);
    if (given(&reader->saved, id) && !option_table[id].repeats)
        return refuse_line(reader, "this setting is repeated", error);
    if (option_table[id].reads_file) {
        const char *path = option_path(id, value);
        value = pool_printf(pool, "%.*s%s%s", (int)(path - value), value,
                            *path == '/' ? "" : reader->folder, path);
        if (!value || !pool_append(pool, &reader->files, option_path(id, value)))
            return FAIL_MEMORY(error);
    }
    return arguments_add(&reader->saved, id, value, error);
}

static bool read_entry(Reader *reader, const char *key, const char *value, Error *error) {
    Settings *settings = reader->settings;
    Pool *pool = reader->saved.pool;
    size_t number, class = settings->classes.count + 1;
    bool checksum_due = reader->checksums.count < reader->files.count;
    if (checksum_due != (strcmp(key, "checksum") == 0))
        return refuse_line(reader, "each file must be followed by one checksum", error);
    if (checksum_due)
        return pool_append(pool, &reader->checksums, value) || FAIL_MEMORY(error);
    if (has_prefix(key, "class ") && parse_count(key + strlen("class "), class, class, &number))
        return pool_append(pool, &settings->classes, value) || FAIL_MEMORY(error);
    reader->ended = strcmp(key, "end") == 0;
    return reader->ended ||
           (strcmp(key, "documents") == 0 &&
            parse_count(value, 1, SIZE_MAX, &settings->documents)) ||
           (strcmp(key, "tokens") == 0 && parse_count(value, 0, SIZE_MAX, &settings->tokens)) ||
           read_option(reader, option_named(key), value, error);
}

static char *trim(char *text) {
    static const char blanks[] = " \t\r";
    text += strspn(text, blanks);
    for (char *end = strchr(text, '\0'); end > text && strchr(blanks, end[-1]);)
        *--end = '\0';
    return text;
}

static bool read_line(Reader *reader, char *line, Error *error) {
    if (++reader->line == 1)
        return read_version(reader, line, error);
    if (!*line || *line == '#')
        return true;
    if (reader->ended)
        return refuse_line(reader, "there is text after the line 'end'", error);
    const char *key = trim(strsep(&line, "="));
    char *value = line ? trim(line) : NULL;
    if (value && !unescape_field(value))
        return refuse_line(reader, "a backslash starts no known escape", error);
    return read_entry(reader, key, value ? value : "", error);
}

/* The values of the options point into `text`. */
static bool read_lines(Reader *reader, char *text, Error *error) {
    const char *path = reader->settings->path;
    for (char *rest = skip_mark(text); rest;)
        if (!read_line(reader, trim(strsep(&rest, "\n")), error))
            return false;
    if (!reader->ended)
        return FAIL(error, "%s: the file is cut short; copy it again, or save the settings again",
                    path);
    return (given(&reader->saved, OPT_TRAIN) && reader->settings->documents) ||
           FAIL(error, "%s: the columns are not described; save the settings again", path);
}

/* A bad value in the file is bad data, and not a bad command line. */
static bool check_values(Reader *reader, Error *error) {
    Request request;
    Error cause;
    const char *path = reader->settings->path;
    if (!arguments_add(&reader->saved, OPT_SETTINGS, path, error))
        return false;
    return request_make(&request, &reader->saved, &cause) ||
           FAIL(error, "%s: %s", path, cause.message);
}

static bool check_agreement(const Reader *reader, const Arguments *arguments, OptionId id,
                            Error *error) {
    TextList typed = arguments->values[id], saved = reader->saved.values[id];
    const char *path = reader->settings->path;
    if (!saved.count)
        return REFUSE(arguments, id, error, "%s was saved without this option; drop it", path);
    bool same = typed.count == saved.count;
    for (size_t i = 0; same && i < typed.count; i++)
        same = same_value(id, typed.items[i], saved.items[i]);
    return same || REFUSE(arguments, id, error, "it contradicts %s, which has %s%s; drop it", path,
                          saved.items[0], saved.count > 1 ? " and more" : "");
}

static bool merge(const Reader *reader, Arguments *arguments, Error *error) {
    for (OptionId id = 0; id < OPTION_COUNT; id++) {
        if (!option_table[id].saved)
            continue;
        if (given(arguments, id) && !check_agreement(reader, arguments, id, error))
            return false;
        arguments->values[id] = reader->saved.values[id];
    }
    return true;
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
    Reader reader = {.settings = settings, .saved.pool = arguments->pool};
    Buffer content = {0};
    bool ok = find_folder(settings->path, reader.folder, error) &&
              read_whole(settings->path, &content, error);
    char *text = ok ? pool_printf(arguments->pool, "%s", content.bytes) : NULL;
    buffer_free(&content);
    return ok && (text || FAIL_MEMORY(error)) && read_lines(&reader, text, error) &&
           check_values(&reader, error) && merge(&reader, arguments, error) &&
           check_files(&reader, error);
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
    return same ||
           FAIL(error, "%s: the classes differ from the columns' labels; %s", settings->path, cure);
}
