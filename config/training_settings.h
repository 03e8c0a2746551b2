/* The `training` section: which mail is kept, and how models are published. */
#ifndef CONFIG_TRAINING_SETTINGS_H
#define CONFIG_TRAINING_SETTINGS_H

#include "config/key.h"

struct training_settings {
    uint32_t max_age_days;  /* 0 for no limit */
    uint32_t max_messages;  /* per category; 0 for no limit */
    uint32_t keep_versions; /* the live one included */
    const char *group;      /* may read the models; NULL for the milter's own, when root trains */
};

extern const struct training_settings training_defaults;
extern const struct config_key training_keys[];

#endif
