#include "milter/arguments.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "milter/log.h"

#define TRY_HELP "; try " PROGRAM_NAME " --help"

static void print_help(void)
{
    printf("Usage: " PROGRAM_NAME " [-c CONFIG] [-m MODEL] [--socket SOCKET]\n"
           "\n"
           "Tags the mail that passes through Postfix or Sendmail with its category.\n"
           "It stays in the foreground and takes up each new model by itself. SIGUSR1 or\n"
           "SIGHUP reloads the configuration; SIGTERM finishes the mail in flight and exits.\n"
           "\n"
           "Options:\n"
           "  -c, --config FILE    the configuration; without -m, the default is\n"
           "                       %s\n"
           "  -m, --model MODEL    the model folder\n"
           "  -s, --socket SOCKET  unix:PATH, inet:PORT (on loopback) or inet:HOST:PORT;\n"
           "                       the default is %s\n"
           "      --method METHOD  combined, imcm, sr or nb\n"
           "  -h, --help           show this help\n"
           "      --version        show the version\n",
           config_installed_path(), milter_defaults.socket);
}

bool arguments_parse(int argc, char **argv, struct arguments *arguments_r, struct failure *failure)
{
    static const struct option known[] = {
        {"config", required_argument, NULL, 'c'},
        {"model", required_argument, NULL, 'm'},
        {"socket", required_argument, NULL, 's'},
        {"method", required_argument, NULL, 'M'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'V'},
        {0},
    };
    int option;

    *arguments_r = (struct arguments){0};
    while ((option = getopt_long(argc, argv, ":c:m:s:h", known, NULL)) != -1) {
        switch (option) {
        case 'c':
            arguments_r->config = optarg;
            break;
        case 'm':
            arguments_r->model = optarg;
            break;
        case 's':
            arguments_r->socket = optarg;
            break;
        case 'M':
            arguments_r->method = optarg;
            break;
        case 'h':
            print_help();
            exit(EX_OK);
        case 'V':
            puts(PROGRAM_NAME " " MAILVANE_VERSION);
            exit(EX_OK);
        case ':':
            return fail(failure, EX_USAGE, "%s needs a value" TRY_HELP, argv[optind - 1]);
        default:
            if (optopt != 0)
                return fail(failure, EX_USAGE, "unknown option -%c" TRY_HELP, optopt);
            return fail(failure, EX_USAGE, "unknown option %s" TRY_HELP, argv[optind - 1]);
        }
    }
    return optind == argc ||
           fail(failure, EX_USAGE, "unexpected argument \"%s\"" TRY_HELP, argv[optind]);
}

static bool apply(const struct arguments *arguments, struct config *config, struct failure *failure)
{
    if (arguments->model != NULL)
        config->model = arguments->model;
    if (arguments->socket != NULL)
        config->milter.socket = arguments->socket;
    if (arguments->method != NULL && !method_parse(arguments->method, &config->verdict.method))
        return fail(failure, EX_USAGE, "--method: expected combined, imcm, sr or nb, not \"%s\"",
                    arguments->method);
    if (config->model == NULL && config->models.count == 0 && config->model_template == NULL)
        return fail(failure, EX_USAGE, "no model: give -m MODEL, or set `model` in %s",
                    config->path != NULL ? config->path : "a configuration file");
    return true;
}

struct config *arguments_load_config(const struct arguments *arguments, struct failure *failure)
{
    bool without_file = arguments->config == NULL && arguments->model != NULL;
    struct config *config = without_file ? config_new() : config_load(arguments->config, failure);

    if (config != NULL && !apply(arguments, config, failure))
        config_free(&config);
    return config;
}
