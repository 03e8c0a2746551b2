/*
 * File operations inside an open folder. Root may be working where another user can write, so none
 * of them follows a link. They set errno on failure.
 */
#ifndef TRAINER_BASE_FOLDER_H
#define TRAINER_BASE_FOLDER_H

#include <glib.h>
#include <stdbool.h>

/* Returns -1 on failure. */
int folder_open(int folder, const char *name);

struct folder_entry {
    unsigned char type; /* as in struct dirent, but never DT_UNKNOWN */
    char name[];
};

/* Its struct folder_entry pointers in byte order, or NULL. The caller unrefs the array. */
GPtrArray *folder_list(int folder);

static inline const char *folder_name(const GPtrArray *entries, size_t index)
{
    return ((const struct folder_entry *)entries->pdata[index])->name;
}

bool folder_has(int folder, const char *name);

/* A regular file of up to `limit` bytes, or NULL. */
GBytes *folder_read_bytes(int folder, const char *name, size_t limit);
/* A small regular file as a new string, or NULL. */
char *folder_read(int folder, const char *name);

/* Creates a file that does not exist yet, with mode 0640, and syncs it. Returns it open, or -1. */
int folder_write(int folder, const char *name, const void *bytes, size_t size);

/* Makes it the working folder. Whatever the outcome, give `*origin_r` to folder_leave(). */
bool folder_enter(int folder, int *origin_r);
void folder_leave(int origin);

/* Removes what has that name: a file, a link, or a folder and the files directly in it. */
void folder_remove(int folder, const char *name);

#endif
