/* What the milter remembers of the routes that it chose, and where. `check` reads it too. */
#ifndef CONFIG_ROUTE_RECORD_H
#define CONFIG_ROUTE_RECORD_H

#include "config/config.h"
#include "model/score/model.h"

/* The file holds this line and then a ring of records, in the host's byte order. */
#define ROUTE_FILE_SIGNATURE "Mailvane route memory 1\n"

enum {
    ROUTE_MEMORY_KEYS = 400 * 1000,
    ROUTE_MEMORY_DAYS = 90,
};

struct route_record {
    uint64_t key;
    uint64_t value; /* for a message, its category's hash, or 0 if it stayed */
    uint32_t lap;   /* how often the ring had been filled before, which shows where it ends */
    uint32_t day;   /* since 1970 */
};

/* `state_folder` is the one that systemd gives the milter, or NULL. The caller g_free()s it. */
char *route_file_path(const struct config *config, const char *state_folder);

uint32_t route_record_today(void);
bool route_record_is_fresh(const struct route_record *record);
uint64_t route_record_hash(const char *text);
uint64_t route_record_key(const struct named_map *entry, uint64_t message_id);

typedef bool route_recall(const void *memory, uint64_t key, uint64_t *value_r);

/*
 * The category that has the conversation which a message to this routed address continues; "" if
 * that has stayed with the address itself, and NULL if none is known.
 */
const char *route_thread_category(const struct named_map *entry, const struct model *model,
                                  const struct text *text, route_recall *recall,
                                  const void *memory);

#endif
