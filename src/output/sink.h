/* Where bytes go. A regular file is replaced whole or not at all, by way of a temporary file beside
 * it; a pipe, device or inherited descriptor is written directly. */
#ifndef SEQGRAM_OUTPUT_SINK_H
#define SEQGRAM_OUTPUT_SINK_H

#include "base/error.h"

#include <limits.h>
#include <stdatomic.h>
#include <sys/stat.h>

typedef enum { SINK_NONE, SINK_INHERITED, SINK_SPECIAL, SINK_FILE } SinkKind;

/* A zeroed Sink is no output, and may be released. */
typedef struct {
    SinkKind kind;
    const char *name;      /* for messages */
    char target[PATH_MAX]; /* with links followed */
    bool exists;
    struct stat status; /* of the target if it exists, and else of its folder */
    int descriptor;
    bool owns_descriptor;
    bool durable; /* a file reaches the disk before it takes its name */
    char temporary[PATH_MAX];
    atomic_bool has_temporary;
} Sink;

/* Finds what `path` names, "-" being standard output, and whether it may be written. Changes
 * nothing. The path is borrowed. */
MUST_CHECK bool sink_locate(Sink *sink, const char *path, Error *error);

/* Whether writing would destroy this file, or what the other sink writes. */
bool sink_overwrites(const Sink *sink, const struct stat *file);
bool sink_collides(const Sink *a, const Sink *b);

bool sink_is_pipe(const Sink *sink);

/* Call it before any thread starts, or a signal could miss the temporary file. */
MUST_CHECK bool sink_open(Sink *sink, Error *error);
MUST_CHECK bool sink_write(Sink *sink, const void *bytes, size_t length, Error *error);
MUST_CHECK bool sink_close(Sink *sink, Error *error);

/* Gives a closed file its final name. */
MUST_CHECK bool sink_publish(Sink *sink, Error *error);

/* Safe in a signal handler. */
void sink_remove_temporary(const Sink *sink);

/* Discards whatever was not published. */
void sink_release(Sink *sink);

#endif
