#include "kernel/reference.h"

size_t reference_bytes(const Term *term, size_t length) {
    return term->kind == TERM_PHRASE ? reference_phrase_bytes(term)
                                     : reference_gapped_bytes(term, length);
}

Wide reference_value(const Term *term, size_t x, size_t y, Arena scratch) {
    if (term->kind == TERM_PHRASE)
        return reference_phrase(term, x, y, scratch);
    Span a = term->corpus->documents[x].tokens, b = term->corpus->documents[y].tokens;
    Wide value = span_size(a) >= span_size(b) ? reference_gapped(term, a, b, false, scratch)
                                              : reference_gapped(term, b, a, false, scratch);
    if (x != y || !term->soft || value.part == 0)
        return value;
    Wide share = wide_divide(value, reference_gapped(term, a, b, true, scratch));
    return wide_to_double(share) < RESIDUE_SHARE ? (Wide){0} : value;
}
