/* The command line, which overrides the configuration file at the start and at each reload. */
#ifndef MILTER_OPTIONS_H
#define MILTER_OPTIONS_H

#include "config/config.h"

/* NULL where an option was not given. */
struct options {
    const char *config;
    const char *model;
    const char *socket;
    const char *method;
};

/* Exits after --help and --version. */
bool options_parse(int argc, char **argv, struct options *options_r, struct failure *failure);

/* Reads the configuration and applies the options. Returns NULL on failure. */
struct config *options_load_config(const struct options *options, struct failure *failure);

#endif
