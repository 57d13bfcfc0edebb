#include "base/subnormals.h"

#if defined(__x86_64__)

#include <xmmintrin.h>

enum { FLUSH_BITS = 0x8040 }; /* flush to zero, and denormals are zero */

static unsigned long get_mode(void) {
    return _mm_getcsr();
}

void subnormals_restore(unsigned long mode) {
    _mm_setcsr((unsigned)mode);
}

#elif defined(__aarch64__)

enum { FLUSH_BITS = 1 << 24 };

static unsigned long get_mode(void) {
    unsigned long mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

void subnormals_restore(unsigned long mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

#else

enum { FLUSH_BITS = 0 };

static unsigned long get_mode(void) {
    return 0;
}

void subnormals_restore(unsigned long mode) {
    (void)mode;
}

#endif

unsigned long subnormals_flush(void) {
    unsigned long mode = get_mode();
    subnormals_restore(mode | FLUSH_BITS);
    return mode;
}
