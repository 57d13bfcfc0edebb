/* The files of a folder, in byte order of their paths. */
#include "input/input.h"

#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct Folder {
    const char *path;
    struct stat status;
    const struct Folder *parent;
} Folder;

/* The path of a folder ends in a slash, so that it sorts as the paths within it do. */
typedef struct {
    char **paths;
    size_t count, capacity;
} FolderEntries;

static bool fail_at_path(const char *path, Error *error) {
    if (errno == ELOOP)
        return FAIL(error, "%s: a loop of links; remove the link", path);
    return FAIL(error, "%s: cannot open: %s", path, strerror(errno));
}

static bool ends_in_slash(const char *path) {
    return path[strlen(path) - 1] == '/';
}

static bool add_entry(FolderEntries *entries, const char *folder, const char *name, Error *error) {
    Buffer path = {0};
    if (!RESERVE(entries->paths, entries->capacity, entries->count + 1) ||
        !buffer_printf(&path, "%s%s%s/", folder, ends_in_slash(folder) ? "" : "/", name))
        return FAIL_MEMORY(error);
    entries->paths[entries->count++] = path.bytes;
    path.bytes[path.length - 1] = '\0';
    struct stat status;
    if (stat(path.bytes, &status) != 0)
        return fail_at_path(path.bytes, error);
    if (S_ISDIR(status.st_mode))
        path.bytes[path.length - 1] = '/';
    else if (!S_ISREG(status.st_mode))
        return FAIL(error, "%s: neither a file nor a folder; move it out of the corpus",
                    path.bytes);
    return true;
}

static bool list_folder(const char *path, FolderEntries *entries, Error *error) {
    DIR *folder = opendir(path);
    if (!folder)
        return fail_at_path(path, error);
    bool ok = true;
    while (ok) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry) {
            ok = !errno || fail_at_path(path, error);
            break;
        }
        ok = entry->d_name[0] == '.' || add_entry(entries, path, entry->d_name, error);
    }
    closedir(folder);
    return ok;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool visit_folder(const char *path, const Folder *parent, FileVisitor *visit, void *context,
                         Error *error) {
    Folder folder = {.path = path, .parent = parent};
    if (stat(path, &folder.status) != 0)
        return fail_at_path(path, error);
    for (; parent; parent = parent->parent)
        if (parent->status.st_dev == folder.status.st_dev &&
            parent->status.st_ino == folder.status.st_ino)
            return FAIL(error, "%s: a loop of links, back to %s; remove the link", path,
                        parent->path);
    FolderEntries entries = {0};
    bool ok = list_folder(path, &entries, error);
    if (entries.count)
        qsort(entries.paths, entries.count, sizeof *entries.paths, compare_paths);
    for (size_t i = 0; i < entries.count; i++) {
        char *entry = entries.paths[i];
        ok = ok && (ends_in_slash(entry) ? visit_folder(entry, &folder, visit, context, error)
                                         : visit(context, entry, error));
        free(entry);
    }
    free(entries.paths);
    return ok;
}

bool is_folder(const char *path) {
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool input_visit_files(const char *path, FileVisitor *visit, void *context, Error *error) {
    return is_folder(path) ? visit_folder(path, NULL, visit, context, error)
                           : visit(context, path, error);
}
