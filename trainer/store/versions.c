#include "trainer/store/versions.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/score/model_data.h"
#include "trainer/base/folder.h"
#include "trainer/base/safe_text.h"

enum {
    REPORTS_LIMIT = 256 << 20 /* bytes in all, since the folder may be a user's */
};

struct version version_numbered(unsigned number)
{
    struct version version = {.number = number};

    snprintf(version.name, sizeof(version.name), VERSION_PREFIX "%06u", number);
    return version;
}

static bool parse_name(const char *name, struct version *version_r)
{
    guint64 number;

    if (!g_str_has_prefix(name, VERSION_PREFIX) ||
        !g_ascii_string_to_unsigned(name + strlen(VERSION_PREFIX), 10, 1, G_MAXINT, &number, NULL))
        return false;
    *version_r = version_numbered((unsigned)number);
    return strcmp(version_r->name, name) == 0;
}

bool version_is_name(const char *name)
{
    struct version version;

    return parse_name(name, &version);
}

static void clear_version(void *version)
{
    g_free(((struct version *)version)->report);
}

static int by_number(const void *left, const void *right)
{
    const struct version *a = left;
    const struct version *b = right;

    return (a->number > b->number) - (a->number < b->number);
}

/* The link may lead through others; and in a copy, an absolute one leads into the original. */
static bool is_live(int model_folder, const char *name)
{
    char target[PATH_MAX] = "";
    struct stat live;
    struct stat status;

    if (readlinkat(model_folder, MODEL_CURRENT, target, sizeof(target) - 1) < 0)
        return false;

    g_autofree char *last = g_path_get_basename(target);

    if (version_is_name(last))
        return strcmp(last, name) == 0;
    return fstatat(model_folder, MODEL_CURRENT, &live, 0) == 0 &&
           fstatat(model_folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
           live.st_dev == status.st_dev && live.st_ino == status.st_ino;
}

static void read_reports(int model_folder, GArray *versions)
{
    size_t total = 0;

    for (size_t i = versions->len; i-- > 0;) {
        struct version *version = &g_array_index(versions, struct version, i);
        int folder =
            version->live || total < REPORTS_LIMIT ? folder_open(model_folder, version->name) : -1;

        if (folder < 0)
            continue;
        version->report = folder_read(folder, VERSION_REPORT);
        close(folder);
        if (version->report != NULL) {
            size_t size = strlen(version->report) + 1;

            version->report = g_realloc(version->report, size);
            total += size;
        }
    }
}

GArray *versions_list(int model_folder)
{
    g_autoptr(GPtrArray) names = folder_list(model_folder);
    GArray *versions = g_array_new(false, false, sizeof(struct version));
    struct version version;

    g_array_set_clear_func(versions, clear_version);
    for (size_t i = 0; names != NULL && i < names->len; i++) {
        if (!parse_name(folder_name(names, i), &version))
            continue;
        version.live = is_live(model_folder, version.name);
        g_array_append_val(versions, version);
    }
    g_array_sort(versions, by_number);
    read_reports(model_folder, versions);
    return versions;
}

const struct version *versions_live(const GArray *versions)
{
    for (size_t i = 0; i < versions->len; i++) {
        if (g_array_index(versions, struct version, i).live)
            return &g_array_index(versions, struct version, i);
    }
    return NULL;
}

void version_remove(int model_folder, const struct version *version)
{
    int folder = folder_open(model_folder, version->name);

    if (folder < 0)
        return;
    for (enum file_kind kind = 0; kind < FILE_KINDS; kind++)
        unlinkat(folder, file_name(kind), 0);
    unlinkat(folder, VERSION_REPORT, 0);
    close(folder);
    unlinkat(model_folder, version->name, AT_REMOVEDIR);
}

static bool verify_file(const struct model *model, enum file_kind kind, struct failure *failure)
{
    struct model_file file;

    if (!model_open_file(model, kind, &file, failure))
        return false;
    file_close(&file);
    return true;
}

/* That file is its owner's alone, so the group cannot read it, and a copy may lack it. */
static bool has_exemplars(const struct model *model)
{
    g_autofree char *path =
        g_build_filename(model_version_path(model), file_name(FILE_EXEMPLARS), NULL);

    return access(path, R_OK) == 0;
}

/* Copied, because the folder's owner could end this process by truncating a mapped file. */
bool verify_model(const char *path, struct failure *failure)
{
    struct model *model = model_open(path, METHOD_COMBINED, MODEL_COPIED, failure);

    if (model == NULL)
        return false;

    struct model *bayes = model_open(model_version_path(model), METHOD_NB, MODEL_COPIED, failure);
    bool whole = bayes != NULL && verify_file(model, FILE_SPELLINGS, failure) &&
                 verify_file(model, FILE_VECTORS, failure) &&
                 (!has_exemplars(model) || verify_file(model, FILE_EXEMPLARS, failure));

    model_free(&bayes);
    model_free(&model);
    return whole;
}

struct marks marks_read(const char *model_folder)
{
    int folder = open(model_folder, O_PATH | O_CLOEXEC);

    if (folder < 0)
        return (struct marks){0};

    g_autofree char *reason = folder_read(folder, MARK_REFUSED);
    struct marks marks = {folder_has(folder, MARK_PINNED),
                          reason != NULL ? safe_text(g_strchomp(reason)) : NULL};

    close(folder);
    return marks;
}
