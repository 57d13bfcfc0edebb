/* The bytes of a file or of standard input, inflated if they are gzip. */
#ifndef SEQGRAM_INPUT_SOURCE_INTAKE_H
#define SEQGRAM_INPUT_SOURCE_INTAKE_H

#include "base/error.h"

typedef struct Intake Intake;

/* What messages call a path, which is "-" for standard input. */
const char *intake_name(const char *path);

/* NULL on failure. The path is borrowed. */
MUST_CHECK Intake *intake_open(const char *path, Error *error);

/* Gives fewer than `room` bytes only at the end, so that a pipe reads just as a file does. */
MUST_CHECK bool intake_read(Intake *intake, char *bytes, size_t room, size_t *length, Error *error);
void intake_close(Intake *intake);

#endif
