#include "config/training_settings.h"

const struct training_settings training_defaults = {.keep_versions = 5};

const struct config_key training_keys[] = {
    {CONFIG_KEY(training_settings, max_age_days, KEY_INTEGER), .max = 100 * 365},
    {CONFIG_KEY(training_settings, max_messages, KEY_INTEGER)},
    {CONFIG_KEY(training_settings, keep_versions, KEY_INTEGER), .min = 2, .max = 1000},
    {CONFIG_KEY(training_settings, group, KEY_STRING)},
    {0},
};
