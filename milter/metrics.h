/* Counters, which any thread may add to, and the Prometheus text that shows them. */
#ifndef MILTER_METRICS_H
#define MILTER_METRICS_H

#include <glib.h>
#include <stdint.h>

/* Why a message got no headers. */
enum untagged {
    UNTAGGED_NOT, /* it did get them */
    UNTAGGED_TRUSTED_CLIENT,
    UNTAGGED_AUTHENTICATED,
    UNTAGGED_LEAVING,
    UNTAGGED_UNLISTED_RECIPIENT,
    UNTAGGED_NO_MODEL,
    UNTAGGED_NO_MEMORY,
    UNTAGGED_REJECTED,
    UNTAGGED_COUNT,
};

enum event {
    EVENT_FORGED_HEADER,
    EVENT_ROUTED_RECIPIENT,
    EVENT_CONFIG_RELOAD,
    EVENT_MODEL_LOAD,
    EVENT_CONFIG_ERROR,
    EVENT_MODEL_ERROR,
    EVENT_PROTOCOL_ERROR,
    EVENT_METRICS_ERROR,
    EVENT_MEMORY_ERROR,
    EVENT_COUNT,
};

const char *untagged_name(enum untagged reason);

void metrics_count(enum event event, uint64_t times);
void metrics_count_tagged(const char *category, int64_t microseconds);
void metrics_count_untagged(enum untagged reason);

/*
 * Replaces the file that node_exporter's textfile collector reads, and logs the first of a run of
 * failures. `more` is further text for it.
 */
void metrics_write(const char *path, const char *more);

/* The lines that introduce a metric. `name` lacks the "mailvane_" that every name begins with. */
void metrics_print_heading(GString *out, const char *name, const char *type, const char *help);
/* One value. `label` may be NULL. */
void metrics_print_value(GString *out, const char *name, const char *label, const char *label_value,
                         double value);

#endif
