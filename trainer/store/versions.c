#include "trainer/store/versions.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "model/score/model.h"
#include "trainer/base/folder.h"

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

unsigned version_live_number(int model_folder)
{
    struct version version;
    char name[sizeof(version.name)] = "";

    if (readlinkat(model_folder, MODEL_CURRENT, name, sizeof(name) - 1) < 0)
        return 0;
    name[strcspn(name, "/")] = '\0';
    return parse_name(name, &version) ? version.number : 0;
}

json_t *version_read_report(int version_folder)
{
    g_autofree char *text = folder_read(version_folder, VERSION_REPORT);

    return text == NULL ? NULL : json_loads(text, 0, NULL);
}

static void clear_version(void *version)
{
    json_decref(((struct version *)version)->report);
}

static int by_number(const void *left, const void *right)
{
    const struct version *a = left;
    const struct version *b = right;

    return (a->number > b->number) - (a->number < b->number);
}

GArray *versions_list(int model_folder)
{
    g_autoptr(GPtrArray) names = folder_list(model_folder);
    GArray *versions = g_array_new(false, false, sizeof(struct version));
    struct version version;
    unsigned live = version_live_number(model_folder);

    g_array_set_clear_func(versions, clear_version);
    for (size_t i = 0; names != NULL && i < names->len; i++) {
        if (!parse_name(folder_name(names, i), &version))
            continue;

        int folder = folder_open(model_folder, version.name);

        if (folder >= 0) {
            version.report = version_read_report(folder);
            close(folder);
        }
        version.live = version.number == live;
        g_array_append_val(versions, version);
    }
    g_array_sort(versions, by_number);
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
    json_t *files = json_object_get(version->report, "files");
    int folder = folder_open(model_folder, version->name);
    const char *name;
    json_t *size;

    if (folder < 0)
        return;
    json_object_foreach(files, name, size)
    {
        if (strchr(name, '/') == NULL)
            unlinkat(folder, name, 0);
    }
    /* Last, so that the next run can finish what a killed one began. */
    if (files != NULL)
        unlinkat(folder, VERSION_REPORT, 0);
    close(folder);
    unlinkat(model_folder, version->name, AT_REMOVEDIR);
}
