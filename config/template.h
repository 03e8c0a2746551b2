/* Paths with {user} and {domain} in them. */
#ifndef CONFIG_TEMPLATE_H
#define CONFIG_TEMPLATE_H

#include <glib.h>
#include <limits.h>

#include "config/address.h"

/* For key tables: at least one placeholder, and none that is unknown. */
key_check template_check;

bool template_same_placeholders(const char *one, const char *other);
bool template_has_domain(const char *template);

/* Whether some address would give that path. Allocates nothing. */
bool template_fits(const char *template, const char *path);

/*
 * Fails if the path would be too long, or if a part of the address that it needs is no plain file
 * name. So the sender of a message cannot lead the path out of its place. Allocates nothing.
 */
bool template_expand(const char *template, const struct address *address, char path_r[PATH_MAX]);

/* An existing path, and the address that it stands for. */
struct template_match {
    struct address address;
    char path[PATH_MAX];
};

/* Every match, in an array that frees its elements. */
GPtrArray *template_matches(const char *template);

#endif
