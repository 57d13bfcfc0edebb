/* Tells whether a file or folder has changed by accident. It is no defence against forgery. */
#ifndef SEQGRAM_CLI_CHECKSUM_H
#define SEQGRAM_CLI_CHECKSUM_H

#include "base/error.h"

/* Such as "crc32 cbf43926, 9 bytes". A folder's covers the names of its documents too. */
typedef struct {
    char text[64];
} Checksum;

/* Fails on what cannot be read twice, such as a pipe. */
MUST_CHECK bool checksum_path(const char *path, Checksum *checksum, Error *error);

#endif
