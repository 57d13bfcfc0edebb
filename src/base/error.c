#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_set(Error *error, Status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    error->remedy = REMEDY_NONE;
}

__attribute__((format(printf, 4, 0))) static void tell(const Reporter *reporter, ReportLevel level,
                                                       Remedy remedy, const char *format,
                                                       va_list arguments) {
    char message[MESSAGE_SIZE];
    vsnprintf(message, sizeof message, format, arguments);
    if (reporter->say)
        reporter->say(reporter->context, level, message, remedy);
}

void report(const Reporter *reporter, ReportLevel level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tell(reporter, level, REMEDY_NONE, format, arguments);
    va_end(arguments);
}

void report_with(const Reporter *reporter, ReportLevel level, Remedy remedy, const char *format,
                 ...) {
    va_list arguments;
    va_start(arguments, format);
    tell(reporter, level, remedy, format, arguments);
    va_end(arguments);
}

SizeText size_text(double bytes) {
    static const char *const units[] = {"B", "K", "M", "G", "T", "P"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < sizeof units / sizeof *units; unit++)
        bytes /= 1024;
    SizeText size;
    int digits = bytes >= 1000 && bytes < 1024 ? 4 : 3;
    snprintf(size.text, sizeof size.text, "%.*g%s", digits, bytes, units[unit]);
    return size;
}
