/* A file is a document. */
#include "input/format/readers.h"

bool read_file(Reading *reading) {
    if (!reading_plain_text(reading))
        return false;
    for (Slice line; source_next(reading->source, &line);)
        if (!split_text(&reading->splitter, line) || !split_text(&reading->splitter, SLICE("\n")))
            return false;
    Symbol id;
    return builder_id(reading->builder, reading->path_in_folder, &id) &&
           split_end_document(&reading->splitter, 1, NO_SYMBOL, id);
}
