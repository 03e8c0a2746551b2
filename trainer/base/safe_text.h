/* Users' text, such as a file's name or a Subject, made fit to show. */
#ifndef TRAINER_BASE_SAFE_TEXT_H
#define TRAINER_BASE_SAFE_TEXT_H

#include <glib.h>

/* Appends `text` with U+FFFD for each invalid byte, control character and direction override. */
void safe_text_append(GString *out, const char *text);

/* The same as a new string, for the caller to g_free(). */
char *safe_text(const char *text);

/* Appends a quoted JSON string. Control characters are escaped, and invalid bytes give U+FFFD. */
void safe_text_append_json(GString *out, const char *text);

#endif
