/* The milter's life: start, pass signals on, and stop. */
#include <pthread.h>
#include <stdio.h>

#include "milter/audience.h"
#include "milter/callbacks.h"
#include "milter/in_flight.h"
#include "milter/log.h"
#include "milter/service.h"
#include "milter/upkeep.h"
#include "milter/workspace.h"

static sigset_t stop_signals;
static sigset_t all_signals;

/* Before any thread exists, so that they all inherit the mask. */
static void block_signals(void)
{
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGTERM);
    sigaddset(&stop_signals, SIGINT);
    all_signals = stop_signals;
    sigaddset(&all_signals, SIGUSR1);
    sigaddset(&all_signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &all_signals, NULL);
}

static bool open_socket(const struct milter_settings *settings, struct failure *failure)
{
    struct endpoint endpoint;

    return endpoint_parse(settings->socket, &endpoint, failure) &&
           callbacks_register(endpoint.tcp, failure) &&
           service_listen(settings, &endpoint, failure);
}

static bool start(const struct arguments *arguments, struct failure *failure)
{
    struct config *config = arguments_load_config(arguments, failure);

    if (config == NULL)
        return false;
    if (!open_socket(&config->milter, failure)) {
        config_free(&config);
        return false;
    }
    /* Only now that privileges are dropped are any model's files read. */
    if (!upkeep_start(arguments, config, failure) || !log_start(failure) ||
        !listener_serve(failure)) {
        listener_remove();
        return false;
    }
    log_info("version " MAILVANE_VERSION " is listening on %s", config->milter.socket);
    service_notify("READY=1");
    return true;
}

static bool serve(struct failure *failure)
{
    const struct timespec pause = {.tv_sec = 1};

    while (!listener_has_ended()) {
        int signal = sigtimedwait(&all_signals, NULL, &pause);

        if (signal == SIGTERM || signal == SIGINT)
            return true;
        if (signal == SIGUSR1 || signal == SIGHUP) {
            log_info("reloading on %s", signal == SIGHUP ? "SIGHUP" : "SIGUSR1");
            upkeep_reload();
        }
    }
    return fail(failure, EX_OSERR, "libmilter stopped; the log may say why");
}

static void stop(void)
{
    unsigned abandoned = 0;

    service_notify("STOPPING=1");
    log_info("stopping");
    if (!listener_has_ended())
        abandoned = in_flight_drain(&stop_signals);
    listener_remove();
    if (abandoned > 0)
        log_warning("unfinished messages left to the MTA's default action: %u", abandoned);
    upkeep_stop();
    log_flush();
}

static bool run(const struct arguments *arguments, struct failure *failure)
{
    bool served;

    service_prepare();
    workspace_prepare();
    audience_prepare();
    block_signals();
    if (!start(arguments, failure))
        return false;
    served = serve(failure);
    stop();
    return served;
}

int main(int argc, char **argv)
{
    static struct arguments arguments;
    struct failure failure;

    if (arguments_parse(argc, argv, &arguments, &failure) && run(&arguments, &failure))
        return EX_OK;
    fprintf(stderr, PROGRAM_NAME ": %s\n", failure.text);
    return failure.status;
}
