#include "milter/readings.h"

#include <stdlib.h>
#include <string.h>

struct reading *readings_find(struct reading **list, const char *folder)
{
    while (*list != NULL && strcmp((*list)->folder, folder) != 0)
        list = &(*list)->next;
    if (*list == NULL && (*list = calloc(1, sizeof(**list) + strlen(folder) + 1)) != NULL)
        memcpy((*list)->folder, folder, strlen(folder) + 1);
    return *list;
}

void readings_start(struct reading *list)
{
    for (struct reading *reading = list; reading != NULL; reading = reading->next) {
        if (reading->wanted && reading->folder[0] != '\0')
            reading->held = model_cache_get(reading->folder);
        if (reading->held != NULL)
            reading->reader = workspace_borrow_reader(model_text_settings(reading->held->model));
    }
}

void readings_feed_header(struct reading *list, const char *name, const char *value)
{
    for (struct reading *reading = list; reading != NULL; reading = reading->next) {
        if (reading->reader != NULL)
            message_feed_header(reading->reader->message, name, value);
    }
}

void readings_feed_body(struct reading *list, const char *bytes, size_t length)
{
    for (struct reading *reading = list; reading != NULL; reading = reading->next) {
        if (reading->reader != NULL)
            message_feed_body(reading->reader->message, bytes, length);
    }
}

static void finish(struct reading *reading, const struct config *config)
{
    const struct text *text = message_finish(reading->reader->message);
    struct verdict_settings settings = config_for_model(config, reading->folder).verdict;

    /* Across a reload, the model may have been opened for another method. */
    settings.method = reading->held->method;
    if (workspace_classify(reading->held->model, &settings, text, &reading->verdict))
        reading->text = text;
}

void readings_finish(struct reading *list, const struct config *config)
{
    for (struct reading *reading = list; reading != NULL; reading = reading->next) {
        if (reading->reader != NULL)
            finish(reading, config);
    }
}

void readings_free(struct reading **list)
{
    while (*list != NULL) {
        struct reading *reading = *list;

        *list = reading->next;
        workspace_return_reader(&reading->reader);
        model_cache_release(&reading->held);
        free(reading);
    }
}
