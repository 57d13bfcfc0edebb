#include "output/number.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>

struct NumberPrinter {
    int precision;
};

NumberPrinter *number_printer_new(int precision, size_t numbered_columns, Isa isa) {
    (void)numbered_columns, (void)isa;
    NumberPrinter *printer = allocate(1, sizeof *printer);
    if (printer)
        printer->precision = precision;
    return printer;
}

static char *print_value(const NumberPrinter *printer, char *out, double value) {
    return out + snprintf(out, NUMBER_BYTES, "%.*g", printer->precision,
                          fabs(value) < 1e-300 ? 0 : value);
}

char *print_separated(const NumberPrinter *printer, char *out, const double *values, size_t count,
                      char separator) {
    for (size_t i = 0; i < count; i++) {
        if (i)
            *out++ = separator;
        out = print_value(printer, out, values[i]);
    }
    return out;
}

char *print_numbered(const NumberPrinter *printer, char *out, const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        out = print_value(printer, out + snprintf(out, NUMBER_BYTES, " %zu:", i + 1), values[i]);
    return out;
}

char *print_indexed(const NumberPrinter *printer, char *out, const uint32_t *indices,
                    const double *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        out =
            print_value(printer, out + snprintf(out, NUMBER_BYTES, " %u:", indices[i]), values[i]);
    return out;
}
