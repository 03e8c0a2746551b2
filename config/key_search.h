/* Finding a key by its name, or by a near miss. */
#ifndef CONFIG_KEY_SEARCH_H
#define CONFIG_KEY_SEARCH_H

#include "config/key.h"

/* Letter case is ignored, and '-' or ' ' may stand for '_'. Returns NULL if there is none. */
const struct config_key *key_find(const struct config_key *keys, const char *name);

/*
 * What to tell someone who wrote `name` among `keys`: the key they may have meant, where in `top`
 * the name belongs, or else the keys there are. The caller frees it with g_free().
 */
char *key_advice(const struct config_key *top, const struct config_key *keys, const char *name);

#endif
