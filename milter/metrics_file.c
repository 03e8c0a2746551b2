#include "milter/metrics_file.h"

#include <time.h>
#include <unistd.h>

#include "milter/log.h"
#include "milter/metrics.h"
#include "milter/model_cache.h"

static void print_models(GString *out)
{
    g_autoptr(GArray) models = model_cache_list();
    const struct model_state *first = (const struct model_state *)(void *)models->data;

    metrics_print_heading(out, "model_age_seconds", "gauge",
                          "Time since the version in use was trained.");
    for (guint i = 0; i < models->len; i++) {
        if (first[i].trained != 0)
            metrics_print_value(out, "model_age_seconds", "model", first[i].folder,
                                MAX(difftime(time(NULL), first[i].trained), 0));
    }
    metrics_print_heading(out, "model_memory_bytes", "gauge", "0 for a model that is not loaded.");
    for (guint i = 0; i < models->len; i++)
        metrics_print_value(out, "model_memory_bytes", "model", first[i].folder, first[i].size);
    metrics_print_heading(out, "model_refused", "gauge",
                          "1 if the last training refused to publish its model.");
    for (guint i = 0; i < models->len; i++) {
        g_autofree char *mark = g_build_filename(first[i].folder, MODEL_REFUSED, NULL);

        metrics_print_value(out, "model_refused", "model", first[i].folder,
                            access(mark, F_OK) == 0);
    }
}

void metrics_file_write(const char *path)
{
    static bool failing;
    g_autoptr(GString) text = NULL;
    g_autoptr(GError) error = NULL;

    if (path == NULL)
        return;
    text = g_string_new(NULL);
    metrics_print(text);
    print_models(text);
    if (!g_file_set_contents_full(path, text->str, text->len, G_FILE_SET_CONTENTS_CONSISTENT, 0644,
                                  &error)) {
        metrics_count(EVENT_METRICS_ERROR, 1);
        if (!failing)
            log_warning("cannot write the metrics: %s", error->message);
    }
    failing = error != NULL;
}
