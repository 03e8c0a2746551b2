/*
 * No-break and wide spaces, which come with text from a web page or an input method. They look like
 * spaces, and YAML takes them for letters.
 */
#ifndef CONFIG_SPACES_H
#define CONFIG_SPACES_H

#include <stdbool.h>
#include <stddef.h>

#define SPACES_ADVICE "holds a no-break or wide space: use plain spaces"

bool spaces_are_plain(const char *text, size_t length);

/*
 * The first line, from 1, on which such a space makes the YAML mean something other than it seems
 * to; or 0. Those in a comment, or inside a name, do not.
 */
size_t spaces_find_misleading(const char *yaml, size_t length);

#endif
