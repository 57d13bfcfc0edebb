/* Users' text made safe to show. Tabs and line ends become \t, \n and \r. Each byte of any other
 * control character, of a direction mark and of invalid UTF-8 becomes \xHH. */
#ifndef SEQGRAM_OUTPUT_ESCAPE_H
#define SEQGRAM_OUTPUT_ESCAPE_H

#include "base/buffer.h"

enum { ESCAPE_GROWTH = 4 };

/* For people; it allocates nothing. `out` needs ESCAPE_GROWTH bytes for each of the text's.
 * Returns the end of what it wrote. */
char *escape_message(char *out, const char *text, size_t length);

/* Appends one field of a file, reversibly: a backslash is doubled too. Also escaped are the ASCII
 * characters in `special`, and what readers would strip: an opening quote and outer spaces. */
MUST_CHECK bool escape_field(Buffer *out, const char *text, size_t length, const char *special);
MUST_CHECK bool escape_string(Buffer *out, const char *text);

/* Escapes the first byte of the cell that `out` holds from `begin` on, if a spreadsheet would take
 * the cell for a formula. */
MUST_CHECK bool escape_formula(Buffer *out, size_t begin);

/* Undoes escape_field in place. False for an unknown escape, or one for NUL. */
MUST_CHECK bool unescape_field(char *text);

#endif
