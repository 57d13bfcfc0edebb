/* Finite doubles as text, byte for byte as printf("%.*g") in the C locale, except that magnitudes
 * under 1e-300 are written as 0. A printer is constant, so threads may share it. */
#ifndef SEQGRAM_OUTPUT_NUMBER_H
#define SEQGRAM_OUTPUT_NUMBER_H

#include "base/error.h"
#include "engine/choice.h"

#include <stdint.h>

typedef struct NumberPrinter NumberPrinter;

/* Each function below needs room for NUMBER_BYTES a value and NUMBER_SLACK more. It returns the end
 * of its text, and may leave rubbish after it. */
enum { NUMBER_BYTES = 36, NUMBER_SLACK = 128 };

/* NULL if memory ran out; release it with free(). `numbered_columns` is the longest row that
 * print_numbered will get, and costs about 8 bytes each. */
MUST_CHECK NumberPrinter *number_printer_new(int precision, size_t numbered_columns, Isa isa);

/* "A,B,C" */
char *print_separated(const NumberPrinter *printer, char *out, const double *values, size_t count,
                      char separator);

/* " 1:A 2:B 3:C" */
char *print_numbered(const NumberPrinter *printer, char *out, const double *values, size_t count);

/* " 7:A 12:B 40:C" */
char *print_indexed(const NumberPrinter *printer, char *out, const uint32_t *indices,
                    const double *values, size_t count);

#endif
