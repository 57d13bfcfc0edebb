/* Pictures as PNG files, in a colour scale that looks even. */
#ifndef SEQGRAM_OUTPUT_FORMAT_PNG_FILE_H
#define SEQGRAM_OUTPUT_FORMAT_PNG_FILE_H

#include "base/buffer.h"

enum { PNG_SHADES = 256 };

typedef struct {
    size_t width, height;
    const unsigned char *lines; /* each a zero byte, for no filter, and then a shade a pixel */
    const char *comment;
} Picture;

/* False means that memory ran out. */
MUST_CHECK bool png_file_append(Buffer *file, const Picture *picture);

#endif
