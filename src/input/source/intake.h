/* The bytes of a file or of standard input, inflated if they are gzip. */
#ifndef SEQGRAM_INPUT_SOURCE_INTAKE_H
#define SEQGRAM_INPUT_SOURCE_INTAKE_H

#include "input/source/spool.h"

typedef struct Intake Intake;

/* Each may be NULL. */
typedef struct {
    Spool *spool; /* in which to keep what cannot be read twice, or to find it */

    /* Makes a pipe or terminal live: it gives what it has, and calls this before it waits. */
    bool (*before_waiting)(void *context, Error *error);
    void *context;
} IntakeOptions;

/* What messages call a path, which is "-" for standard input. */
const char *intake_name(const char *path);

/* NULL on failure. The path is borrowed. */
MUST_CHECK Intake *intake_open(const char *path, IntakeOptions options, Error *error);
bool intake_is_live(const Intake *intake);

/* Gives fewer than `room` bytes only at the end, so that a pipe reads just as a file does. A live
 * one gives none only at the end. */
MUST_CHECK bool intake_read(Intake *intake, char *bytes, size_t room, size_t *length, Error *error);
void intake_close(Intake *intake);

#endif
