/* A file is a document, labelled by the subfolder that it is in. */
#include "input/factors.h"
#include "input/format/readers.h"
#include "input/text/split.h"

bool read_file(Reading *reading) {
    if (!factors_of_text(reading, SPLIT_WORDS))
        return false;
    for (Slice line; reading_next_line(reading, &line);)
        if (!split_text(reading, line) || !split_text(reading, SLICE("\n")))
            return false;
    Slice subfolder = SLICE(""), rest;
    slice_cut(reading->path_in_folder, '/', &subfolder, &rest);
    Symbol label, id;
    return !reading->source.failed && reading_label(reading, subfolder, &label) &&
           reading_id(reading, reading->path_in_folder, &id) &&
           reading_end_document(reading, 1, label, id);
}
