/* Settings files, which tie a test matrix to the training matrix that it belongs with. The manual
 * describes their format, and every release must open version 1. */
#ifndef SEQGRAM_CLI_SETTINGS_H
#define SEQGRAM_CLI_SETTINGS_H

#include "cli/request.h"

#define SETTINGS_TITLE "seqgram settings "

enum { SETTINGS_VERSION = 1 };

/* What a settings file says of the columns once they are read. A zeroed Settings says nothing. */
typedef struct {
    const char *path;
    size_t documents, tokens;
    TextList classes; /* the labels numbered 1, 2, ... */
} Settings;

/* Adds the options of the file that --settings names, once it has checked that no other option
 * departs from them and that no file has changed. */
MUST_CHECK bool settings_load(Settings *settings, Arguments *arguments, Error *error);
MUST_CHECK bool settings_check_columns(const Settings *settings, const Classes *classes,
                                       Error *error);

/* A file is written in two parts, so that a pipe is refused before it is read. */
MUST_CHECK bool settings_record_options(Buffer *text, const Request *request, const Sink *sink,
                                        Error *error);
MUST_CHECK bool settings_record_columns(Buffer *text, const Classes *classes, Error *error);

#endif
