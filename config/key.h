/*
 * Key tables: how a section of the configuration file maps onto a struct.
 *
 * A section is a struct, a constant holding its defaults, and a table that ends with {0}:
 *
 *     const struct config_key fit_keys[] = {
 *         {CONFIG_KEY(fit_settings, imcm_votes, KEY_INTEGER), .max = 127},
 *         {CONFIG_KEY(fit_settings, sr_rule, KEY_CHOICE), .choices = rule_names},
 *         {0},
 *     };
 *
 * Whatever the reader allocates belongs to the struct config, so defaults may be literals and a
 * section has nothing to free. A list or map in the file replaces the default one.
 */
#ifndef CONFIG_KEY_H
#define CONFIG_KEY_H

#include <stddef.h>
#include <stdint.h>

#include "model/base/failure.h"

/* Each type, with the type of its field. Strings are trimmed, valid UTF-8 and never empty. */
enum key_type {
    KEY_BOOL,     /* bool */
    KEY_INTEGER,  /* uint32_t or uint64_t, from min to max */
    KEY_SIZE,     /* the same, written as 65536, 64K or 1.5 GiB */
    KEY_SHARE,    /* double from 0 to 1, written as 0.98 or 98% */
    KEY_MODE,     /* uint32_t, written in octal, up to 0777 */
    KEY_CHOICE,   /* unsigned or an enum: an index into choices */
    KEY_BUFFER,   /* an array of char that receives a string */
    KEY_STRING,   /* const char * */
    KEY_PATH,     /* const char *; a relative path starts from the file's folder */
    KEY_CUSTOM,   /* any type, filled by parse() */
    KEY_LIST,     /* struct string_list; a lone string is a list of one */
    KEY_ARCHIVES, /* a KEY_LIST of PATH or NAME=PATH, with paths as for KEY_PATH */
    KEY_MAP,      /* struct string_map */
    KEY_MAPS,     /* struct string_maps: a map of maps */
    KEY_SECTION,  /* a struct that keys describes */
    KEY_ENTRIES,  /* struct entry_list: a list of structs of entry_size that keys describes */
};

struct string_list {
    const char *const *items; /* if there are any, NULL follows the last */
    size_t count;
};

struct string_pair {
    const char *name;
    const char *value;
};

/* In the file's order. No two names are the same. */
struct string_map {
    const struct string_pair *pairs;
    size_t count;
};

struct named_map {
    const char *name;
    struct string_map map;
};

struct string_maps {
    const struct named_map *maps;
    size_t count;
};

struct entry_list {
    const void *entries; /* each starts out zeroed */
    size_t count;
};

/*
 * Hooks say only what is wrong, as in fail(failure, EX_CONFIG, "expected an address, not \"%s\"",
 * text); the reader adds the file, the line and the key.
 */
typedef bool key_check(const char *text, struct failure *failure);

struct config_key {
    const char *name;
    size_t offset;
    size_t size;
    enum key_type type;

    bool fold_names; /* a map's outer names are the same in any letter case, as addresses are */
    bool joined;     /* KEY_CUSTOM: a list is allowed too, and reaches parse() joined by commas */
    uint64_t min;
    uint64_t max;               /* 0 for all that the field holds */
    const char *const *choices; /* ends with NULL */
    const struct config_key *keys;
    size_t entry_size;

    /* Vets a string or a path, each item of a list, or each innermost value of a map. */
    key_check *check;
    /* Vets each name of a KEY_MAP, or each outer name of a KEY_MAPS. */
    key_check *check_name;
    /* KEY_CUSTOM. `text` lasts as long as the configuration. */
    bool (*parse)(const char *text, void *field, struct failure *failure);
    /* KEY_SECTION and KEY_ENTRIES: vets the whole struct once it is read. */
    bool (*validate)(const void *settings, struct failure *failure);
};

/* Begins the table row for a key that is named as its field is. */
#define CONFIG_KEY(structure, field, key_type)                                       \
    .name = #field, .type = (key_type), .offset = offsetof(struct structure, field), \
    .size = sizeof(((struct structure *)NULL)->field)

/* Reads one value of a type up to KEY_BUFFER into `field`, as options need to. */
bool config_key_parse(const struct config_key *key, const char *text, void *field,
                      struct failure *failure);

#endif
