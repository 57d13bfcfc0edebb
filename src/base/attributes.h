/* What gcc and clang are told beyond C11. */
#ifndef SEQGRAM_BASE_ATTRIBUTES_H
#define SEQGRAM_BASE_ATTRIBUTES_H

#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* Inlined with constant arguments, such a function is a template. A build that values its own
 * speed above the program's defines NO_TEMPLATES, and gets one copy with its loops rolled. */
#ifdef NO_TEMPLATES
#define TEMPLATE static inline
#else
#define TEMPLATE static inline __attribute__((always_inline))
#endif

#endif
