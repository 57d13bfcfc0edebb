/* A DEFLATE coder (RFC 1951) for matrices. Digits seldom repeat, so a search for repeats, which is
 * most of the time of zlib and its faster kin, is made only where a sample says that it will pay.
 */
#ifndef SEQGRAM_OUTPUT_DEFLATE_H
#define SEQGRAM_OUTPUT_DEFLATE_H

#include "base/buffer.h"

/* One thread's scratch, of under 400K. What it coded before has no effect on its output. */
typedef struct Deflater Deflater;

/* NULL if memory ran out; release it with free(). */
MUST_CHECK Deflater *deflater_new(void);

/* Appends blocks that refer to nothing before them, are not final, and end on a whole byte, so that
 * those of many calls can be joined. False means that memory ran out. */
MUST_CHECK bool deflate_append(Deflater *deflater, const void *bytes, size_t length,
                               Buffer *packed);

#endif
