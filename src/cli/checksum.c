#include "cli/checksum.h"

#include "cli/paths.h"
#include "input/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK_BYTES = 1 << 16 };

typedef struct {
    const char *root;
    uLong crc;
    uint64_t bytes;
} Sum;

static bool fail_to_read(const char *path, Error *error) {
    return FAIL(error, "%s: cannot read: %s; check the path and its permissions", path,
                strerror(errno));
}

static bool add_content(Sum *sum, const char *path, Error *error) {
    Bytef chunk[CHUNK_BYTES];
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0)
        return fail_to_read(path, error);
    ssize_t length;
    while ((length = read(descriptor, chunk, sizeof chunk)) > 0) {
        sum->crc = crc32_z(sum->crc, chunk, (size_t)length);
        sum->bytes += (uint64_t)length;
    }
    bool ok = length == 0 || fail_to_read(path, error);
    close(descriptor);
    return ok;
}

static void add_string(Sum *sum, const char *text) {
    sum->crc = crc32_z(sum->crc, (const Bytef *)text, strlen(text) + 1);
}

/* The name within the folder and a NUL, the content, and then a NUL. */
static bool add_member(void *context, const char *path, Error *error) {
    Sum *sum = context;
    size_t root_length = strlen(sum->root);
    while (root_length > 0 && sum->root[root_length - 1] == '/')
        root_length--;
    add_string(sum, path + root_length + strspn(path + root_length, "/"));
    if (!add_content(sum, path, error))
        return false;
    add_string(sum, "");
    return true;
}

bool checksum_path(const char *path, Checksum *checksum, Error *error) {
    struct stat file;
    bool standard = is_standard_input(path);
    if (!standard && stat(path, &file) != 0)
        return fail_to_read(path, error);
    if (standard || !(S_ISREG(file.st_mode) || S_ISDIR(file.st_mode)))
        return FAIL_USAGE(error,
                          "%s: settings cannot refer to a pipe or device, as they must read it "
                          "again; save it as a file, and name that",
                          standard ? "standard input" : path);
    Sum sum = {.root = path};
    if (S_ISDIR(file.st_mode) ? !input_visit_files(path, add_member, &sum, error)
                              : !add_content(&sum, path, error))
        return false;
    snprintf(checksum->text, sizeof checksum->text, "crc32 %08lx, %" PRIu64 " bytes", sum.crc,
             sum.bytes);
    return true;
}
