#include "input/validate.h"

#include "base/memory.h"
#include "input/format/format.h"
#include "input/vectors.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The files met so far that reading uses up. */
typedef struct {
    struct stat *statuses;
    size_t count, capacity;
    bool standard_input;
} Pipes;

static bool claim(Pipes *pipes, const char *path, Error *error) {
    if (!path)
        return true;
    struct stat status;
    bool standard = strcmp(path, "-") == 0, again = standard && pipes->standard_input;
    pipes->standard_input |= standard;
    if ((standard ? fstat(STDIN_FILENO, &status) : stat(path, &status)) == 0 &&
        (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode))) {
        for (size_t i = 0; i < pipes->count; i++)
            again |= pipes->statuses[i].st_dev == status.st_dev &&
                     pipes->statuses[i].st_ino == status.st_ino;
        if (!RESERVE(pipes->statuses, pipes->capacity, pipes->count + 1))
            return FAIL_MEMORY(error);
        pipes->statuses[pipes->count++] = status;
    }
    return !again || FAIL_USAGE(error,
                                "%s is named twice, but can be read only once; save it to a "
                                "file, or name another input",
                                stream_name(path));
}

static bool check_pipes(const InputOptions *options, Error *error) {
    Pipes pipes = {0};
    bool ok = claim(&pipes, options->stop_words, error) && claim(&pipes, options->labels, error) &&
              claim(&pipes, options->train_labels, error);
    for (size_t i = 0; i < options->train.count; i++)
        ok = ok && claim(&pipes, options->train.items[i], error);
    for (size_t i = 0; i < options->inputs.count; i++)
        ok = ok && claim(&pipes, options->inputs.items[i], error);
    for (size_t i = 0; i < options->vectors.count; i++)
        ok = ok && claim(&pipes, vectors_path(options->vectors.items[i]), error);
    free(pipes.statuses);
    return ok;
}

static const char *contradiction(const InputOptions *options) {
    char delimiter = options->delimiter;
    if (options->keep_punctuation && options->split && options->split != SPLIT_WORDS)
        return "--keep-punctuation needs --split=words; the other splits keep it anyway";
    if (options->train_labels && !options->train.count)
        return "--train-labels needs --train; the labels of INPUT go in --labels";
    if (options->label_from && options->labels && (options->train_labels || !options->train.count))
        return "--label-from and --labels both say where the labels are; give one";
    if (options->sentence_end && !*options->sentence_end)
        return "--sentence-end is empty; give a word or tag, such as SENT";
    if (delimiter == '"' || delimiter == '\n' || delimiter == '\r' || !is_ascii(delimiter))
        return "--delimiter must be an ASCII character, and not a quote or a line end";
    return NULL;
}

static bool check_format(const InputOptions *options, Error *error) {
    const Format *format = format_of(options->format);
    const char *option = options->format ? format_unusable_option(options, format->options) : NULL;
    return !option || FAIL_USAGE(error, "the input format %s cannot use %s; leave it out",
                                 format->name, option);
}

bool validate_input_options(const InputOptions *options, Error *error) {
    const char *fault = contradiction(options);
    if (fault)
        return FAIL_USAGE(error, "%s", fault);
    for (size_t i = 0; i < options->vectors.count; i++)
        if (!vectors_path(options->vectors.items[i]))
            return FAIL_USAGE(error, "--vectors=%s is not FACTOR=FILE, as in --vectors=1=glove.txt",
                              options->vectors.items[i]);
    Decoder decoder = {0};
    if (!decoder_open(&decoder, options->encoding, error))
        return false;
    decoder_close(&decoder);
    return check_format(options, error) && check_pipes(options, error);
}
