#include "milter/metrics.h"

#include <limits.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "milter/log.h"

static const int64_t bucket_microseconds[] = {100,  250,   500,    1000,   2500,
                                              5000, 10000, 100000, 1000000};

enum {
    BUCKET_COUNT = G_N_ELEMENTS(bucket_microseconds),
};

/* Rows of one metric stand together, and the first has its help. */
static const struct {
    const char *name;
    const char *kind;
    const char *help;
} event_metrics[EVENT_COUNT] = {
    [EVENT_FORGED_HEADER] = {"forged_headers_total", NULL, "Incoming copies of our headers."},
    [EVENT_ROUTED_RECIPIENT] = {"routed_total", NULL, "Recipients that a route replaced."},
    [EVENT_CONFIG_RELOAD] = {"reloads_total", "config", "Configurations and models taken up."},
    [EVENT_MODEL_LOAD] = {"reloads_total", "model", NULL},
    [EVENT_CONFIG_ERROR] = {"errors_total", "config", "Errors. The log has the details."},
    [EVENT_MODEL_ERROR] = {"errors_total", "model", NULL},
    [EVENT_PROTOCOL_ERROR] = {"errors_total", "protocol", NULL},
    [EVENT_METRICS_ERROR] = {"errors_total", "metrics", NULL},
    [EVENT_MEMORY_ERROR] = {"errors_total", "route-memory", NULL},
};

/* By name, so that counts carry on from one model to the next. */
struct category_count {
    const char *name;
    uint64_t messages;
    char storage[];
};

struct verdict_counts {
    uint64_t messages;
    uint64_t unsure;
    uint64_t buckets[BUCKET_COUNT];
    int64_t microseconds;
};

static atomic_uint_fast64_t events[EVENT_COUNT];
static atomic_uint_fast64_t untagged[UNTAGGED_COUNT];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *categories; /* a tsearch() tree of struct category_count */
static struct verdict_counts verdicts;

const char *untagged_name(enum untagged reason)
{
    static const char *const names[UNTAGGED_COUNT] = {
        [UNTAGGED_TRUSTED_CLIENT] = "trusted-client",
        [UNTAGGED_AUTHENTICATED] = "authenticated-sender",
        [UNTAGGED_LEAVING] = "leaving",
        [UNTAGGED_UNLISTED_RECIPIENT] = "unlisted-recipient",
        [UNTAGGED_NO_MODEL] = "no-model",
        [UNTAGGED_NO_MEMORY] = "no-memory",
        [UNTAGGED_REJECTED] = "rejected",
    };

    return names[reason];
}

void metrics_count(enum event event, uint64_t times)
{
    events[event] += times;
}

void metrics_count_untagged(enum untagged reason)
{
    untagged[reason]++;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct category_count *)a)->name,
                  ((const struct category_count *)b)->name);
}

/* Returns NULL when out of memory. */
static struct category_count *find_category(const char *name)
{
    const struct category_count wanted = {.name = name};
    struct category_count **found = tfind(&wanted, &categories, compare_names);
    struct category_count *added;

    if (found != NULL)
        return *found;
    added = calloc(1, sizeof(*added) + strlen(name) + 1);
    if (added == NULL)
        return NULL;
    added->name = memcpy(added->storage, name, strlen(name) + 1);
    if (tsearch(added, &categories, compare_names) != NULL)
        return added;
    free(added);
    return NULL;
}

void metrics_count_tagged(const char *category, int64_t microseconds)
{
    struct category_count *count;

    pthread_mutex_lock(&lock);
    count = find_category(category);
    if (count != NULL)
        count->messages++;
    verdicts.messages++;
    verdicts.unsure += strcmp(category, UNSURE_NAME) == 0;
    verdicts.microseconds += microseconds;
    for (size_t i = 0; i < BUCKET_COUNT; i++)
        verdicts.buckets[i] += microseconds <= bucket_microseconds[i];
    pthread_mutex_unlock(&lock);
}

void metrics_print_heading(GString *out, const char *name, const char *type, const char *help)
{
    g_string_append_printf(out, "# HELP mailvane_%s %s\n# TYPE mailvane_%s %s\n", name, help, name,
                           type);
}

void metrics_print_value(GString *out, const char *name, const char *label, const char *label_value,
                         double value)
{
    g_string_append_printf(out, "mailvane_%s", name);
    if (label != NULL) {
        /* One stray byte, as a path may have, would make node_exporter refuse the whole file. */
        g_autofree char *valid = g_utf8_make_valid(label_value, -1);
        char quoted[PATH_MAX];

        g_string_append_printf(out, "{%s=%s}", label, log_quote(valid, quoted, sizeof(quoted)));
    }
    g_string_append_printf(out, " %.15g\n", value);
}

static void copy_category(const void *node, VISIT visit, void *copies)
{
    if (visit == postorder || visit == leaf)
        g_array_append_vals(copies, *(const struct category_count *const *)node, 1);
}

static void print_latency(GString *out, const struct verdict_counts *counts)
{
    metrics_print_heading(out, "latency_seconds", "histogram",
                          "Time from a tagged message's first header to its last edit.");
    for (size_t i = 0; i < BUCKET_COUNT; i++) {
        g_autofree char *bound = g_strdup_printf("%g", bucket_microseconds[i] / 1e6);

        metrics_print_value(out, "latency_seconds_bucket", "le", bound, counts->buckets[i]);
    }
    metrics_print_value(out, "latency_seconds_bucket", "le", "+Inf", counts->messages);
    metrics_print_value(out, "latency_seconds_sum", NULL, NULL, counts->microseconds / 1e6);
    metrics_print_value(out, "latency_seconds_count", NULL, NULL, counts->messages);
}

static void print_verdicts(GString *out)
{
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(struct category_count));
    struct verdict_counts counts;

    pthread_mutex_lock(&lock);
    twalk_r(categories, copy_category, copies);
    counts = verdicts;
    pthread_mutex_unlock(&lock);

    metrics_print_heading(out, "messages_total", "counter", "Tagged messages.");
    for (guint i = 0; i < copies->len; i++) {
        const struct category_count *count = &g_array_index(copies, struct category_count, i);

        metrics_print_value(out, "messages_total", "category", count->name, count->messages);
    }
    metrics_print_heading(out, "unsure_ratio", "gauge",
                          "The share of tagged messages that were unsure, since the start.");
    metrics_print_value(out, "unsure_ratio", NULL, NULL,
                        (double)counts.unsure / MAX(counts.messages, 1));
    print_latency(out, &counts);
}

static void print_counters(GString *out)
{
    print_verdicts(out);
    metrics_print_heading(out, "untagged_total", "counter", "Messages that got no headers.");
    for (int reason = UNTAGGED_NOT + 1; reason < UNTAGGED_COUNT; reason++)
        metrics_print_value(out, "untagged_total", "reason", untagged_name(reason),
                            untagged[reason]);
    for (int event = 0; event < EVENT_COUNT; event++) {
        const char *name = event_metrics[event].name;
        const char *kind = event_metrics[event].kind;

        if (event_metrics[event].help != NULL)
            metrics_print_heading(out, name, "counter", event_metrics[event].help);
        metrics_print_value(out, name, kind != NULL ? "kind" : NULL, kind, events[event]);
    }
    metrics_print_heading(out, "log_lines_lost_total", "counter",
                          "Lines that a full or blocked log could not take.");
    metrics_print_value(out, "log_lines_lost_total", NULL, NULL, log_lines_lost());
}

void metrics_write(const char *path, const char *more)
{
    static atomic_bool failing;
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;

    print_counters(text);
    g_string_append(text, more);
    if (!g_file_set_contents_full(path, text->str, text->len, G_FILE_SET_CONTENTS_CONSISTENT, 0644,
                                  &error)) {
        metrics_count(EVENT_METRICS_ERROR, 1);
        if (!failing)
            log_warning("cannot write the metrics: %s", error->message);
    }
    failing = error != NULL;
}
