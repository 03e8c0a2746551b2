#include "config/path.h"

#include <glib.h>
#include <string.h>

static char *absolute(const char *folder, const char *path)
{
    g_autofree char *whole =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(folder, path, NULL);

    /* What ".." means after a link is for the kernel to say. */
    if (strstr(whole, "/..") != NULL)
        return g_steal_pointer(&whole);
    return g_canonicalize_filename(whole, NULL);
}

char *path_folder_of(const char *file)
{
    g_autofree char *current = g_get_current_dir();
    g_autofree char *folder = g_path_get_dirname(file);

    return absolute(current, folder);
}

char *path_resolve(const char *folder, const char *path, struct failure *failure)
{
    if (path[0] == '~' || path[0] == '$' || path[0] == '\0') {
        fail(failure, EX_CONFIG, "expected a path (~ and $NAME are not expanded), not \"%s\"",
             path);
        return NULL;
    }
    return absolute(folder, path);
}

const char *path_of_archive(const char *archive)
{
    const char *equals = strchr(archive, '=');

    /* A path may hold "=", but a name cannot begin as a path does. */
    if (equals == NULL || archive[0] == '/' || g_str_has_prefix(archive, "./") ||
        g_str_has_prefix(archive, "../"))
        return archive;
    return equals + 1;
}

char *path_resolve_archive(const char *folder, const char *archive, struct failure *failure)
{
    const char *written = path_of_archive(archive);

    if (written == archive)
        return path_resolve(folder, archive, failure);
    g_autofree char *name = g_strchomp(g_strndup(archive, (size_t)(written - 1 - archive)));
    g_autofree char *path = path_resolve(folder, written + strspn(written, " "), failure);

    return path == NULL ? NULL : g_strconcat(name, "=", path, NULL);
}
