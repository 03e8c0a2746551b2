/* The milter's life: start, watch the models, reload on a signal, and stop. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "milter/arguments.h"
#include "milter/callbacks.h"
#include "milter/in_flight.h"
#include "milter/log.h"
#include "milter/metrics.h"
#include "milter/model_cache.h"
#include "milter/service.h"
#include "milter/workarounds.h"
#include "milter/workspace.h"

enum {
    WATCH_NANOSECONDS = 250 * 1000 * 1000,
    CHORE_SECONDS = 5,
};

struct server {
    const struct arguments *arguments;
    const struct config *config; /* the live one */
    struct endpoint endpoint;
    sigset_t stop_signals;
    sigset_t all_signals;
};

static atomic_bool libmilter_ended;

/* Before any thread exists, so that they all inherit the mask. */
static void block_signals(struct server *server)
{
    sigemptyset(&server->stop_signals);
    sigaddset(&server->stop_signals, SIGTERM);
    sigaddset(&server->stop_signals, SIGINT);
    server->all_signals = server->stop_signals;
    sigaddset(&server->all_signals, SIGUSR1);
    sigaddset(&server->all_signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &server->all_signals, NULL);
}

static void *run_libmilter(void *unused)
{
    smfi_main();
    libmilter_ended = true;
    return unused;
}

static void write_metrics(const struct server *server)
{
    metrics_write(server->config->milter.metrics_file, model_cache_print_metrics);
}

static void adopt(struct server *server, struct config *config)
{
    log_set_target(config->milter.log);
    model_cache_configure(config);
    in_flight_configure(config);
    server->config = config;
}

static bool is_working(const char *folder)
{
    struct held_model *held = model_cache_get(folder);
    bool working = held != NULL;

    model_cache_release(&held);
    return working;
}

static bool try_model(const struct config *config, struct failure *failure)
{
    struct model *model = model_open(config->model, config->verdict.method, MODEL_COPIED, failure);
    bool opened = model != NULL;

    model_free(&model);
    return opened;
}

/*
 * Whoever starts the milter wants to hear of a damaged model at once. But systemd also starts it
 * unattended, after a crash or a boot, and to exit then would leave the mail without a milter.
 */
static bool check_first_model(const struct config *config, struct failure *failure)
{
    return config->model == NULL || service_is_managed() || is_working(config->model) ||
           try_model(config, failure) || failure->status == EX_NOINPUT;
}

/* A mistyped path must not take away the model that is at work. */
static bool check_new_model(const struct config *old, const struct config *config,
                            struct failure *failure)
{
    return old->model == NULL || config->model == NULL || strcmp(old->model, config->model) == 0 ||
           !is_working(old->model) || try_model(config, failure);
}

static bool needs_restart(const struct milter_settings *old, const struct milter_settings *changed)
{
    return strcmp(old->socket, changed->socket) != 0 || old->socket_mode != changed->socket_mode ||
           g_strcmp0(old->socket_group, changed->socket_group) != 0 ||
           g_strcmp0(old->user, changed->user) != 0;
}

static void reload(struct server *server)
{
    struct failure failure;
    struct config *config = arguments_load_config(server->arguments, &failure);

    if (config == NULL || !check_new_model(server->config, config, &failure)) {
        config_free(&config);
        model_cache_configure(server->config);
        metrics_count(EVENT_CONFIG_ERROR, 1);
        write_metrics(server);
        log_warning("%s; keeping the old configuration", failure.text);
        return;
    }
    if (needs_restart(&server->config->milter, &config->milter))
        log_warning("a change to the socket or the user takes effect only after a restart");
    adopt(server, config);
    metrics_count(EVENT_CONFIG_RELOAD, 1);
    write_metrics(server);
    log_info("configuration reloaded");
}

static bool open_socket(struct server *server, const struct milter_settings *settings,
                        struct failure *failure)
{
    return endpoint_parse(settings->socket, &server->endpoint, failure) &&
           callbacks_register(server->endpoint.tcp, failure) &&
           service_listen(settings, &server->endpoint, failure);
}

static bool start(struct server *server, struct failure *failure)
{
    struct config *config = arguments_load_config(server->arguments, failure);

    if (config == NULL)
        return false;
    if (!open_socket(server, &config->milter, failure)) {
        config_free(&config);
        return false;
    }
    /* Only now that privileges are dropped are any model's files read. */
    adopt(server, config);
    if (!check_first_model(config, failure) || !log_start(failure) ||
        !service_thread(run_libmilter, NULL, failure)) {
        listener_remove(&server->endpoint);
        return false;
    }
    write_metrics(server);
    log_info("version " MAILVANE_VERSION " is listening on %s", config->milter.socket);
    service_notify("READY=1");
    return true;
}

static void serve(struct server *server)
{
    const struct timespec pause = {.tv_nsec = WATCH_NANOSECONDS};
    gint64 last_chores = g_get_monotonic_time();

    while (!libmilter_ended) {
        int signal = sigtimedwait(&server->all_signals, NULL, &pause);

        if (signal == SIGTERM || signal == SIGINT)
            return;
        if (signal == SIGUSR1 || signal == SIGHUP) {
            log_info("reloading on %s", signal == SIGHUP ? "SIGHUP" : "SIGUSR1");
            reload(server);
        }
        if (in_flight_count() > 0)
            listener_nudge();
        model_cache_refresh();
        if (g_get_monotonic_time() - last_chores >= CHORE_SECONDS * G_TIME_SPAN_SECOND) {
            write_metrics(server);
            service_trim_memory();
            last_chores = g_get_monotonic_time();
        }
    }
}

static void stop(struct server *server)
{
    unsigned abandoned = 0;

    service_notify("STOPPING=1");
    log_info("stopping");
    if (!libmilter_ended)
        abandoned = in_flight_drain(&server->stop_signals);
    listener_remove(&server->endpoint);
    if (abandoned > 0)
        log_warning("unfinished messages left to the MTA's default action: %u", abandoned);
    write_metrics(server);
    log_flush();
}

static bool server_run(const struct arguments *arguments, struct failure *failure)
{
    struct server server = {.arguments = arguments};

    service_prepare();
    workspace_prepare();
    block_signals(&server);
    if (!start(&server, failure))
        return false;
    serve(&server);
    stop(&server);
    return !libmilter_ended || fail(failure, EX_OSERR, "libmilter stopped; the log may say why");
}

int main(int argc, char **argv)
{
    struct arguments arguments;
    struct failure failure;

    if (arguments_parse(argc, argv, &arguments, &failure) && server_run(&arguments, &failure))
        return EX_OK;
    fprintf(stderr, PROGRAM_NAME ": %s\n", failure.text);
    return failure.status;
}
