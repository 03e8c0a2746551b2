/* Paths as the configuration file writes them. The caller frees each `char *` with g_free(). */
#ifndef CONFIG_PATH_H
#define CONFIG_PATH_H

#include "model/base/failure.h"

/* The absolute path of the folder that holds a file. */
char *path_folder_of(const char *file);

/* An absolute, tidy path, so that two spellings compare equal. NULL if it begins with ~ or $. */
char *path_resolve(const char *folder, const char *path, struct failure *failure);

/* The same for PATH or NAME=PATH. */
char *path_resolve_archive(const char *folder, const char *archive, struct failure *failure);

/* The PATH in either form: `archive` itself, or a pointer to just after the "=". */
const char *path_of_archive(const char *archive);

#endif
