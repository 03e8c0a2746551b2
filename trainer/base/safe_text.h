/* Users' text, such as a file's name or a Subject, made fit to show. */
#ifndef TRAINER_BASE_SAFE_TEXT_H
#define TRAINER_BASE_SAFE_TEXT_H

#include <glib.h>
#include <stdint.h>

/* Appends `text` with U+FFFD for each invalid byte, control character and direction override. */
void safe_text_append(GString *out, const char *text);

/* The same as a new string, for the caller to g_free(). */
char *safe_text(const char *text);

/* Appends a quoted JSON string. Control characters are escaped, and invalid bytes give U+FFFD. */
void safe_text_append_json(GString *out, const char *text);

/*
 * Appends the number in decimal, with zeros in front up to `width`, which is from 1 to 20. It is
 * for the lines that are printed once a message, where printf() would be felt.
 */
static inline void digits_append(GString *out, uint64_t number, int width)
{
    char digits[20];
    int count = 0;

    for (; number > 0 || count < width; number /= 10)
        digits[count++] = (char)('0' + number % 10);
    while (count > 0)
        g_string_append_c(out, digits[--count]);
}

#endif
