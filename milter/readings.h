/* One model's reading of a message. A message to several routed addresses may need several. */
#ifndef MILTER_READINGS_H
#define MILTER_READINGS_H

#include "milter/model_cache.h"
#include "milter/workspace.h"

struct reading {
    struct reading *next;
    bool wanted;
    struct held_model *held; /* NULL if there is no usable model */
    struct pooled_reader *reader;
    const struct text *text; /* NULL until there is a verdict */
    struct verdict verdict;
    char folder[]; /* empty for recipients who have no model */
};

/* The list's reading for a model folder, added if need be. Returns NULL when out of memory. */
struct reading *readings_find(struct reading **list, const char *folder);

/* Each of these acts on the readings that were wanted at the start. */
void readings_start(struct reading *list);
void readings_feed_header(struct reading *list, const char *name, const char *value);
void readings_feed_body(struct reading *list, const char *bytes, size_t length);
void readings_finish(struct reading *list, const struct config *config);

void readings_free(struct reading **list);

#endif
