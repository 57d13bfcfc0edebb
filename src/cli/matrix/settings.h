/* Settings files, which tie a test matrix to the training matrix that it belongs with. The manual
 * describes their format, and every release must open all earlier versions. */
#ifndef SEQGRAM_CLI_MATRIX_SETTINGS_H
#define SEQGRAM_CLI_MATRIX_SETTINGS_H

#include "cli/documents.h"

#define SETTINGS_TITLE "seqgram settings "
#define NORMS_CHECKSUM_KEY "norms-checksum"

/* Versions 2 to 4 differ in their LetterRule. */
enum { SETTINGS_VERSION = 4 };

/* What a settings file says of the columns. A zeroed Settings says nothing. */
typedef struct {
    const char *path;
    size_t version, documents, tokens;
    Arguments saved;
    Arguments *plans; /* for each of the columns' paths, what was decided, and any label */
    TextList classes; /* the labels numbered 1, 2, ... */
    Wide *norms;
    size_t norm_count, norm_capacity;
    const char *norms_checksum;
    uint32_t crc; /* of the entries as they are now */
} Settings;

/* Adds the options of the file that --settings names, once it has checked that only those of
 * INPUT's layout depart from them, and that no file has changed. Free it even after a failure. */
MUST_CHECK bool settings_load(Settings *settings, Arguments *arguments, Error *error);

/* Has the request read the columns as they were read then. */
MUST_CHECK bool settings_apply(const Settings *settings, Request *request, Error *error);
MUST_CHECK bool settings_check_columns(const Settings *settings, const Classes *classes,
                                       Error *error);

/* The saved norms, if they belong with these columns and this kernel; otherwise none. */
Norms settings_norms(const Settings *settings, const Views *views, Span columns,
                     const Reporter *reporter);
void settings_free(Settings *settings);

/* A zeroed SettingsText is empty. */
typedef struct {
    Buffer text;
    uint32_t crc;
    Arguments stored;
} SettingsText;

/* A file is written in two parts, so that a pipe is refused before it is read. */
MUST_CHECK bool settings_record_options(SettingsText *out, const Request *request,
                                        const Settings *loaded, const Sink *sink, Error *error);
MUST_CHECK bool settings_record_columns(SettingsText *out, const Request *request,
                                        const Documents *documents, const Classes *classes,
                                        Norms norms, Error *error);

#endif
