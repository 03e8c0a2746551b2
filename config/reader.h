/* Fills a struct from a YAML document, as its key table directs. */
#ifndef CONFIG_READER_H
#define CONFIG_READER_H

#include <glib.h>
#include <yaml.h>

#include "config/key.h"

/*
 * `top` is a KEY_SECTION. `path` names the file in messages, and its folder anchors relative paths.
 * Blocks that `settings` comes to point at are added to `memory`, on failure too.
 */
bool reader_fill(const char *path, yaml_document_t *document, const struct config_key *top,
                 void *settings, GPtrArray *memory, struct failure *failure);

#endif
