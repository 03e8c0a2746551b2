/* The settings that an entry of `models`, or the template, may have in place of the file's own. */
#ifndef CONFIG_OVERRIDES_H
#define CONFIG_OVERRIDES_H

#include "config/training_settings.h"

struct config;

struct share_override {
    bool set;
    double value;
};

struct inbox_override {
    bool set;
    enum inbox_use value;
};

/* All zero overrides nothing. */
struct overrides {
    struct share_override min_confidence;
    struct share_override precision;
    struct category_settings categories; /* each key by itself */
    struct inbox_override inbox;
};

bool override_parse_share(const char *text, void *field, struct failure *failure);
bool override_parse_inbox(const char *text, void *field, struct failure *failure);

#define OVERRIDE_KEY(structure, field, key_type)                                               \
    .name = #field, .type = (key_type), .offset = offsetof(struct structure, overrides.field), \
    .size = sizeof(((struct overrides *)NULL)->field)

/* Their rows in the key table of a struct that has a member `overrides`. */
#define OVERRIDE_KEYS(structure)                                                          \
    {OVERRIDE_KEY(structure, min_confidence, KEY_CUSTOM), .parse = override_parse_share}, \
        {OVERRIDE_KEY(structure, precision, KEY_CUSTOM), .parse = override_parse_share},  \
        {OVERRIDE_KEY(structure, categories, KEY_SECTION), .keys = category_keys},        \
    {                                                                                     \
        OVERRIDE_KEY(structure, inbox, KEY_CUSTOM), .parse = override_parse_inbox         \
    }

void overrides_apply(const struct overrides *overrides, struct config *config);

#endif
