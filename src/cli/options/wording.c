#include "cli/options/wording.h"

#include "base/memory.h"

#include <stdio.h>

void wording_add(Wording *wording, const char *before, Slice text) {
    size_t length = strlen(wording->text);
    snprintf(wording->text + length, sizeof wording->text - length, "%s%.*s", before,
             (int)smaller(text.length, sizeof wording->text), text.bytes);
}

void wording_add_option(Wording *wording, OptionId id, const char *value) {
    wording_add(wording, *wording->text ? " --" : "--", slice_of(option_table[id].name));
    if (!option_table[id].value)
        return;
    bool plain = true;
    for (const char *c = value; *c; c++)
        plain = plain && (is_letter(*c) || is_digit(*c) || strchr("_-,./:", *c));
    wording_add(wording, plain ? "=" : "='", SLICE(""));
    Slice rest = slice_of(value);
    for (Slice part; slice_cut(rest, '\'', &part, &rest); wording_add(wording, "'\\''", SLICE("")))
        wording_add(wording, "", part);
    wording_add(wording, "", rest);
    wording_add(wording, plain ? "" : "'", SLICE(""));
}

Alternatives either(const char *const *words, size_t count, const char *prefix) {
    Alternatives list = {""};
    for (size_t i = 0; i < count; i++) {
        size_t length = strlen(list.text);
        const char *joint = i == 0 ? "" : i + 1 < count ? ", " : " or ";
        snprintf(list.text + length, sizeof list.text - length, "%s%s%s", joint, prefix, words[i]);
    }
    return list;
}
