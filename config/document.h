/* YAML bytes to a libyaml document, within limits, with syntax errors put plainly. */
#ifndef CONFIG_DOCUMENT_H
#define CONFIG_DOCUMENT_H

#include <yaml.h>

#include "model/base/failure.h"

enum {
    DOCUMENT_SIZE_LIMIT = 1024 * 1024,
    DOCUMENT_DEPTH_LIMIT = 16,
    DOCUMENT_ALIAS_LIMIT = 1000, /* anchors and aliases together */
};

/* `path` is for messages. On success the caller calls yaml_document_delete(). */
bool document_parse(const char *path, const char *bytes, size_t length, yaml_document_t *document_r,
                    struct failure *failure);

#endif
