#include "milter/upkeep.h"

#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

#include "milter/errand.h"
#include "milter/in_flight.h"
#include "milter/log.h"
#include "milter/metrics.h"
#include "milter/model_cache.h"
#include "milter/route_memory.h"
#include "milter/service.h"

enum {
    WATCH_MILLISECONDS = 250,
    CHORE_SECONDS = 5,
    READ_MILLISECONDS = 5000,
    WRITE_MILLISECONDS = 1000,
    STOP_MILLISECONDS = 3000,
};

static const struct arguments *arguments;
static const struct config *config; /* the one in force */
static GPtrArray *all_models;       /* its config_all_models() */

static sem_t requests;
static sem_t stopped;
static atomic_bool reload_wanted;
static atomic_bool stop_wanted;

/* Copies, since an overdue errand may outlast the configuration. */
struct metrics_order {
    char path[PATH_MAX];
    char model_template[PATH_MAX]; /* may be empty */
};

static void write_metrics_to(void *data)
{
    const struct metrics_order *order = data;
    g_autoptr(GString) models = g_string_new(NULL);

    model_cache_print_metrics(order->model_template, models);
    metrics_write(order->path, models->str);
}

static void write_metrics(void)
{
    static const struct errand errand = {write_metrics_to, NULL, sizeof(struct metrics_order),
                                         WRITE_MILLISECONDS};
    struct metrics_order order = {0};

    if (config->milter.metrics_file == NULL)
        return;
    g_strlcpy(order.path, config->milter.metrics_file, sizeof(order.path));
    if (config->model_template != NULL)
        g_strlcpy(order.model_template, config->model_template, sizeof(order.model_template));
    if (!errand_run(&errand, order.path, &order))
        metrics_count(EVENT_METRICS_ERROR, 1);
}

/* A configuration on its way in. */
struct proposal {
    char working_model[PATH_MAX]; /* the default model until now; empty if none works */
    struct config *config;        /* NULL after a failure */
    GPtrArray *models;
    struct failure failure;
};

/* A mistyped path must not take away the model that is at work. */
static bool check_new_model(struct proposal *proposal)
{
    const char *folder = proposal->config->model;
    struct model *model;
    bool opened;

    if (proposal->working_model[0] == '\0' || folder == NULL ||
        strcmp(proposal->working_model, folder) == 0)
        return true;
    model = model_open(folder, proposal->config->verdict.method, MODEL_COPIED, &proposal->failure);
    opened = model != NULL;
    model_free(&model);
    return opened;
}

static void read_proposal(void *data)
{
    struct proposal *proposal = data;

    proposal->config = arguments_load_config(arguments, &proposal->failure);
    if (proposal->config != NULL && check_new_model(proposal))
        proposal->models = config_all_models(proposal->config);
    else
        config_free(&proposal->config);
}

static void discard_proposal(void *data)
{
    struct proposal *proposal = data;

    g_clear_pointer(&proposal->models, g_ptr_array_unref);
    config_free(&proposal->config);
}

static void adopt(struct config *new_config, GPtrArray *new_models)
{
    g_clear_pointer(&all_models, g_ptr_array_unref);
    config = new_config;
    all_models = new_models;
    log_set_target(config->milter.log);
    if (config->milter.routes.count > 0) {
        g_autofree char *path = route_file_path(config, getenv("STATE_DIRECTORY"));

        route_memory_keep_in(path);
    }
    in_flight_configure(new_config);
    model_cache_configure(config, all_models);
}

static bool needs_restart(const struct milter_settings *old, const struct milter_settings *changed)
{
    return strcmp(old->socket, changed->socket) != 0 || old->socket_mode != changed->socket_mode ||
           g_strcmp0(old->socket_group, changed->socket_group) != 0 ||
           g_strcmp0(old->user, changed->user) != 0 ||
           (old->routes.count > 0 && g_strcmp0(old->route_memory, changed->route_memory) != 0);
}

static void reload(void)
{
    static const struct errand errand = {read_proposal, discard_proposal, sizeof(struct proposal),
                                         READ_MILLISECONDS};
    struct held_model *held = config->model != NULL ? model_cache_get(config->model) : NULL;
    struct proposal proposal = {0};

    if (held != NULL)
        g_strlcpy(proposal.working_model, config->model, sizeof(proposal.working_model));
    model_cache_release(&held);
    if (!errand_run(&errand, NULL, &proposal))
        fail(&proposal.failure, EX_IOERR,
             "no answer from the disk of the configuration or a model");
    if (proposal.config == NULL) {
        model_cache_configure(config, all_models);
        metrics_count(EVENT_CONFIG_ERROR, 1);
        write_metrics();
        log_warning("%s; keeping the old configuration", proposal.failure.text);
        return;
    }
    if (needs_restart(&config->milter, &proposal.config->milter))
        log_warning(
            "a change to the socket, the user or route_memory takes effect only after a restart");
    adopt(proposal.config, proposal.models);
    metrics_count(EVENT_CONFIG_RELOAD, 1);
    write_metrics();
    log_info("configuration reloaded");
}

static void *run_upkeep(void *unused)
{
    gint64 last_chores = g_get_monotonic_time();

    while (!stop_wanted) {
        const struct timespec deadline = deadline_in(WATCH_MILLISECONDS);

        sem_clockwait(&requests, CLOCK_MONOTONIC, &deadline);
        if (atomic_exchange(&reload_wanted, false))
            reload();
        model_cache_refresh();
        if (g_get_monotonic_time() - last_chores >= CHORE_SECONDS * G_TIME_SPAN_SECOND) {
            write_metrics();
            service_trim_memory();
            last_chores = g_get_monotonic_time();
        }
    }
    write_metrics();
    sem_post(&stopped);
    return unused;
}

/*
 * Whoever starts the milter wants to hear of a damaged model at once. But systemd also starts it
 * unattended, after a crash or a boot, and to exit then would leave the mail without a milter.
 */
static bool check_first_model(struct failure *failure)
{
    return config->model == NULL || service_is_managed() ||
           !model_cache_failure(config->model, failure) || failure->status == EX_NOINPUT;
}

bool upkeep_start(const struct arguments *given, struct config *first, struct failure *failure)
{
    arguments = given;
    sem_init(&requests, 0, 0);
    sem_init(&stopped, 0, 0);
    adopt(first, config_all_models(first));
    if (!check_first_model(failure))
        return false;
    write_metrics();
    return thread_start(run_upkeep, NULL, failure);
}

void upkeep_reload(void)
{
    if (!atomic_exchange(&reload_wanted, true))
        sem_post(&requests);
}

void upkeep_stop(void)
{
    const struct timespec deadline = deadline_in(STOP_MILLISECONDS);

    stop_wanted = true;
    sem_post(&requests);
    route_memory_flush();
    sem_clockwait(&stopped, CLOCK_MONOTONIC, &deadline);
}
