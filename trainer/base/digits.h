/* Numbers for the lines that are printed once a message, where printf() would be felt. */
#ifndef TRAINER_BASE_DIGITS_H
#define TRAINER_BASE_DIGITS_H

#include <glib.h>
#include <stdint.h>

/* Appends the number in decimal, with zeros in front up to `width`, which is from 1 to 20. */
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
