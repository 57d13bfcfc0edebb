/* Preloaded by test_faults.py. Among the calls of the kind that FAIL_KIND names, "memory" or
 * "output", number FAIL_AT fails. The file FAIL_MARK is then created, to show that it was reached.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The C library's own version. Old releases allocate while they look it up, but can do without. */
#define REAL(name) ((__typeof__(&(name)))look_up(#name, &real))

static const char *failing_kind, *mark;
static atomic_long countdown;

__attribute__((constructor)) static void start(void) {
    const char *number = getenv("FAIL_AT");
    mark = getenv("FAIL_MARK");
    countdown = number && mark ? strtol(number, NULL, 10) : 0;
    failing_kind = getenv("FAIL_KIND");
}

static void *look_up(const char *name, void *_Atomic *real) {
    static _Thread_local bool looking;
    if (!*real && !looking) {
        looking = true;
        *real = dlsym(RTLD_NEXT, name);
        looking = false;
    }
    return *real;
}

static bool fails(const char *kind, int code) {
    if (!failing_kind || strcmp(kind, failing_kind) != 0 || atomic_fetch_sub(&countdown, 1) != 1)
        return false;
    mknod(mark, S_IFREG | 0600, 0);
    errno = code;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the library's are reserved. */
void *malloc(size_t size) {
    static void *_Atomic real;
    return fails("memory", ENOMEM) || !REAL(malloc) ? NULL : REAL(malloc)(size);
}

void *calloc(size_t count, size_t size) {
    static void *_Atomic real;
    return fails("memory", ENOMEM) || !REAL(calloc) ? NULL : REAL(calloc)(count, size);
}

void *realloc(void *memory, size_t size) {
    static void *_Atomic real;
    return fails("memory", ENOMEM) ? NULL : REAL(realloc)(memory, size);
}

int posix_memalign(void **memory, size_t alignment, size_t size) {
    static void *_Atomic real;
    return fails("memory", ENOMEM) ? ENOMEM : REAL(posix_memalign)(memory, alignment, size);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                   void *argument) {
    static void *_Atomic real;
    return fails("memory", EAGAIN) ? EAGAIN
                                   : REAL(pthread_create)(thread, attributes, run, argument);
}

static bool is_output_file(int descriptor) {
    struct stat file;
    return fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode) &&
           (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_WRONLY;
}

ssize_t write(int descriptor, const void *bytes, size_t length) {
    static void *_Atomic real;
    bool failed = is_output_file(descriptor) && fails("output", ENOSPC);
    return failed ? -1 : REAL(write)(descriptor, bytes, length);
}

int close(int descriptor) {
    static void *_Atomic real;
    bool failed = is_output_file(descriptor) && fails("output", ENOSPC);
    return failed ? -1 : REAL(close)(descriptor);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
