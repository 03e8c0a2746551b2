#include "milter/model_cache.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/template.h"
#include "milter/errand.h"
#include "milter/log.h"
#include "milter/metrics.h"

enum {
    /* Some cures, such as chmod or the end of `rsync --inplace`, leave the stamp as it was. */
    RETRY_SECONDS = 5,
    /* Once a load has taken this long, its messages go on untagged. */
    LOAD_MILLISECONDS = 5000,
    LOOK_UP_MILLISECONDS = 500,
};

/* Of the version folder: it differs after the link moves, and after rsync renames a file in. */
struct stamp {
    dev_t device;
    ino_t inode;
    struct timespec changed;
    time_t modified;
    bool has_link; /* the model folder has one, even if it leads nowhere or cannot be read */
};

/* Slots are never freed or unlinked, so the list can be walked with the lock dropped between. */
struct cache_slot {
    struct cache_slot *next;
    guint hash;
    bool configured;
    bool pinned;
    bool held_by_link; /* the held model was found by the link */
    bool checking;     /* its stamp is being taken */
    bool loading;
    struct timespec deadline; /* for waiting on that load */
    struct held_model *held;
    uint64_t last_used;
    time_t trained;         /* of the held model */
    struct stamp stamp;     /* at the last attempt */
    gint64 retry_time;      /* 0 unless that attempt failed */
    struct failure failure; /* why, as it was logged */
    char folder[];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t load_ended = PTHREAD_COND_INITIALIZER;
static struct cache_slot *slots;
static uint64_t uses;
static uint64_t memory_cap;
static enum method method;

/* `folder` is a model folder or a version folder. Its times are zero if it is neither. */
static struct stamp stamp_take(const char *folder)
{
    char link[PATH_MAX];
    struct stat status;
    bool found;
    bool has_link;

    snprintf(link, sizeof(link), "%s/" MODEL_CURRENT, folder);
    found = stat(link, &status) == 0;
    has_link = found || lstat(link, &status) == 0 || errno != ENOENT;
    if (!found && stat(folder, &status) != 0)
        return (struct stamp){.has_link = has_link};
    return (struct stamp){
        .has_link = has_link,
        .device = status.st_dev,
        .inode = status.st_ino,
        .changed = status.st_ctim,
        .modified = status.st_mtime,
    };
}

static bool stamp_equal(const struct stamp *a, const struct stamp *b)
{
    return a->device == b->device && a->inode == b->inode &&
           a->changed.tv_sec == b->changed.tv_sec && a->changed.tv_nsec == b->changed.tv_nsec;
}

/* Every function from here that takes a slot is entered and left with the lock held. */

static struct cache_slot *known_slot(const char *folder)
{
    guint hash = g_str_hash(folder);
    struct cache_slot *slot = slots;

    while (slot != NULL && (slot->hash != hash || strcmp(slot->folder, folder) != 0))
        slot = slot->next;
    return slot;
}

static struct cache_slot *find_slot(const char *folder)
{
    struct cache_slot *slot = known_slot(folder);

    if (slot != NULL)
        return slot;
    slot = calloc(1, sizeof(*slot) + strlen(folder) + 1);
    if (slot == NULL)
        return NULL;
    memcpy(slot->folder, folder, strlen(folder) + 1);
    slot->hash = g_str_hash(folder);
    slot->configured = true;
    slot->next = slots;
    slots = slot;
    return slot;
}

static void replace_model(struct cache_slot *slot, struct held_model *held)
{
    struct held_model *old = slot->held;

    slot->held = held;
    pthread_mutex_unlock(&lock);
    model_cache_release(&old);
    pthread_mutex_lock(&lock);
}

static void unload(struct cache_slot *slot)
{
    slot->retry_time = 0;
    slot->failure = (struct failure){0};
    replace_model(slot, NULL);
}

/* The model to drop, if the cap is passed and any can go. */
static struct cache_slot *find_victim(const struct cache_slot *spared)
{
    struct cache_slot *victim = NULL;
    uint64_t total = 0;

    for (struct cache_slot *slot = slots; slot != NULL; slot = slot->next) {
        if (slot->held == NULL)
            continue;
        total += model_size(slot->held->model);
        if (slot != spared && !slot->pinned && !slot->loading &&
            (victim == NULL || slot->last_used < victim->last_used))
            victim = slot;
    }
    return total > memory_cap ? victim : NULL;
}

static void complain(struct cache_slot *slot, const struct failure *failure)
{
    slot->retry_time = g_get_monotonic_time() + RETRY_SECONDS * G_TIME_SPAN_SECOND;
    if (strcmp(failure->text, slot->failure.text) == 0)
        return;
    slot->failure = *failure;
    if (slot->held != NULL)
        log_warning("%s; keeping model %s", failure->text, model_id(slot->held->model));
    else
        log_warning("%s; its mail passes untagged for now", failure->text);
    if (slot->held != NULL || failure->status != EX_NOINPUT)
        metrics_count(EVENT_MODEL_ERROR, 1);
}

/* Drops the lock while it reads. */
static struct held_model *read_model(struct cache_slot *slot, struct failure *failure)
{
    struct held_model *held = calloc(1, sizeof(*held));
    struct stamp before;
    struct stamp opened = {0};

    if (held == NULL) {
        fail_no_memory(failure);
        return NULL;
    }
    held->method = method;
    held->references = 1;
    pthread_mutex_unlock(&lock);
    before = stamp_take(slot->folder);
    held->model = model_open(slot->folder, held->method, MODEL_COPIED, failure);
    if (held->model != NULL)
        opened = stamp_take(model_version_path(held->model));
    pthread_mutex_lock(&lock);

    slot->stamp = before;
    if (held->model == NULL) {
        free(held);
        return NULL;
    }
    slot->trained = opened.modified;
    slot->held_by_link = before.has_link;
    return held;
}

static void finish_load(struct cache_slot *slot)
{
    struct failure failure;
    struct held_model *held = read_model(slot, &failure);
    struct cache_slot *victim;

    if (held == NULL) {
        /* Harm to the files is an accident, but to remove the link is to withdraw the model. */
        if (slot->held_by_link && !slot->stamp.has_link)
            replace_model(slot, NULL);
        complain(slot, &failure);
    } else {
        slot->retry_time = 0;
        slot->failure = (struct failure){0};
        log_info("loaded model %s from %s", model_id(held->model), slot->folder);
        metrics_count(EVENT_MODEL_LOAD, 1);
        replace_model(slot, held);
        while ((victim = find_victim(slot)) != NULL)
            unload(victim);
    }
    slot->loading = false;
    pthread_cond_broadcast(&load_ended);
}

static void *run_loader(void *slot)
{
    pthread_mutex_lock(&lock);
    finish_load(slot);
    pthread_mutex_unlock(&lock);
    return NULL;
}

/* Waits for the load that is under way, or else for a new one. False if that is overdue. */
static bool load(struct cache_slot *slot)
{
    struct failure failure;

    if (!slot->loading) {
        slot->deadline = deadline_in(LOAD_MILLISECONDS);
        slot->loading = thread_start(run_loader, slot, &failure);
        if (!slot->loading)
            complain(slot, &failure);
    }
    while (slot->loading) {
        const struct timespec deadline = slot->deadline;

        if (pthread_cond_clockwait(&load_ended, &lock, CLOCK_MONOTONIC, &deadline) != 0)
            return false;
    }
    return true;
}

/* A load that is under way may be of the old files, or for the old method. */
static void reload(struct cache_slot *slot)
{
    if (!slot->loading || load(slot))
        load(slot);
}

static bool is_in_use(const struct cache_slot *slot)
{
    return slot->held != NULL || slot->retry_time != 0;
}

static bool is_due(struct cache_slot *slot)
{
    struct stamp stamp;

    if (!is_in_use(slot) || slot->checking || slot->loading)
        return false;
    if (slot->retry_time != 0 && g_get_monotonic_time() >= slot->retry_time)
        return true;
    slot->checking = true;
    pthread_mutex_unlock(&lock);
    stamp = stamp_take(slot->folder);
    pthread_mutex_lock(&lock);
    slot->checking = false;
    return is_in_use(slot) && !stamp_equal(&stamp, &slot->stamp);
}

struct held_model *model_cache_get(const char *folder)
{
    struct held_model *held = NULL;
    struct cache_slot *slot;

    pthread_mutex_lock(&lock);
    slot = find_slot(folder);
    if (slot != NULL) {
        slot->last_used = ++uses;
        /* A loop, since the cap may drop the model again before this thread has woken. */
        while (slot->held == NULL && slot->retry_time == 0 && load(slot))
            continue;
        held = slot->held;
    }
    if (held != NULL)
        held->references++;
    pthread_mutex_unlock(&lock);
    return held;
}

bool model_cache_failure(const char *folder, struct failure *failure_r)
{
    const struct cache_slot *slot;

    pthread_mutex_lock(&lock);
    slot = known_slot(folder);
    *failure_r = slot != NULL ? slot->failure : (struct failure){0};
    pthread_mutex_unlock(&lock);
    return failure_r->status != EX_OK;
}

struct look_up {
    char folder[PATH_MAX];
    bool exists;
};

static void look_up(void *data)
{
    struct look_up *wanted = data;

    wanted->exists = access(wanted->folder, F_OK) == 0;
}

bool model_cache_look_up(const char *folder, bool *exists_r)
{
    static const struct errand errand = {look_up, NULL, sizeof(struct look_up),
                                         LOOK_UP_MILLISECONDS};
    struct look_up wanted;
    const struct cache_slot *slot;

    /* model_cache_refresh() has its eye on a loaded model's folder. */
    pthread_mutex_lock(&lock);
    slot = known_slot(folder);
    *exists_r = slot != NULL && slot->held != NULL && slot->retry_time == 0;
    pthread_mutex_unlock(&lock);
    if (*exists_r)
        return true;
    wanted = (struct look_up){0};
    g_strlcpy(wanted.folder, folder, sizeof(wanted.folder));
    if (!errand_run(&errand, folder, &wanted))
        return false;
    *exists_r = wanted.exists;
    return true;
}

void model_cache_release(struct held_model **held)
{
    if (*held != NULL && --(*held)->references == 0) {
        model_free(&(*held)->model);
        free(*held);
    }
    *held = NULL;
}

void model_cache_configure(const struct config *config, const GPtrArray *entries)
{
    pthread_mutex_lock(&lock);
    memory_cap = config->milter.model_memory;
    method = config->verdict.method;
    for (struct cache_slot *slot = slots; slot != NULL; slot = slot->next)
        slot->configured = slot->pinned = false;
    for (guint i = 0; i < entries->len; i++) {
        const struct model_entry *entry = entries->pdata[i];
        struct cache_slot *slot = find_slot(entry->model);

        if (slot != NULL) {
            slot->configured = true;
            slot->pinned = g_strcmp0(entry->model, config->model) == 0;
        }
    }
    for (struct cache_slot *slot = slots; slot != NULL; slot = slot->next) {
        slot->failure = (struct failure){0};
        if (!slot->configured)
            unload(slot);
        else if (slot->pinned || is_in_use(slot))
            reload(slot);
    }
    pthread_mutex_unlock(&lock);
}

static void *refresh(void *unused)
{
    pthread_mutex_lock(&lock);
    for (struct cache_slot *slot = slots; slot != NULL; slot = slot->next) {
        if (is_due(slot))
            load(slot);
    }
    pthread_mutex_unlock(&lock);
    return unused;
}

/* A new thread each time, since the last may be stuck at one model's disk. This one passes it by.
 */
void model_cache_refresh(void)
{
    struct failure failure;

    thread_start(refresh, NULL, &failure);
}

struct model_state {
    const char *folder;
    time_t trained; /* the loaded version, or else the published one; 0 if there is neither */
    size_t size;    /* 0 if it is not loaded */
};

/* `matches` are those of the template: users may have got models since the slots were made. */
static GArray *list_models(const GPtrArray *matches)
{
    GArray *list = g_array_new(FALSE, FALSE, sizeof(struct model_state));
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);

    pthread_mutex_lock(&lock);
    for (struct cache_slot *slot = slots; slot != NULL; slot = slot->next) {
        struct model_state state = {.folder = slot->folder, .trained = slot->trained};

        if (slot->held != NULL)
            state.size = model_size(slot->held->model);
        if (slot->configured || slot->held != NULL) {
            g_array_append_val(list, state);
            g_hash_table_add(listed, slot->folder);
        }
    }
    pthread_mutex_unlock(&lock);

    for (guint i = 0; i < matches->len; i++) {
        struct template_match *match = matches->pdata[i];
        const struct model_state state = {.folder = match->path};

        if (g_hash_table_add(listed, match->path))
            g_array_append_val(list, state);
    }
    for (guint i = 0; i < list->len; i++) {
        struct model_state *state = &g_array_index(list, struct model_state, i);

        if (state->size == 0)
            state->trained = stamp_take(state->folder).modified;
    }
    return list;
}

void model_cache_print_metrics(const char *model_template, GString *out)
{
    g_autoptr(GPtrArray) matches =
        *model_template != '\0' ? template_matches(model_template) : g_ptr_array_new();
    g_autoptr(GArray) models = list_models(matches);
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
