/* The command line, which overrides the configuration file at the start and at each reload. */
#ifndef MILTER_ARGUMENTS_H
#define MILTER_ARGUMENTS_H

#include "config/config.h"

/* NULL where an option was not given. */
struct arguments {
    const char *config;
    const char *model;
    const char *socket;
    const char *method;
};

/* Exits after --help and --version. */
bool arguments_parse(int argc, char **argv, struct arguments *arguments_r, struct failure *failure);

/* Reads the configuration and applies the options. Returns NULL on failure. */
struct config *arguments_load_config(const struct arguments *arguments, struct failure *failure);

#endif
