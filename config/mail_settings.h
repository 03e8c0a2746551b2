/* The `text` and `headers` sections: what is read from a message, and what is written into it. */
#ifndef CONFIG_MAIL_SETTINGS_H
#define CONFIG_MAIL_SETTINGS_H

#include "config/key.h"
#include "model/tag/tag.h"

extern const struct config_key text_keys[];
extern const struct config_key tag_keys[];

bool check_header_name(const char *name, struct failure *failure);

/* Refuses to read as text what we write: a header, whatever its prefix, or the Subject tag. */
bool mail_settings_agree(const struct text_settings *text, const struct tag_settings *tags,
                         struct failure *failure);

#endif
