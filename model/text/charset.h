/* Bytes in a named charset to valid UTF-8. A bad byte becomes U+FFFD, and nothing is guessed. */
#ifndef MODEL_TEXT_CHARSET_H
#define MODEL_TEXT_CHARSET_H

#include "model/text/reading.h"

enum {
    CHARSET_LABEL_SIZE = 64,
};

struct UConverter;

struct charset {
    struct reading *reading;
    const char *name;             /* ICU's, or NULL for UTF-8 */
    bool extends_ascii;           /* so that the converter can wait for the first other byte */
    struct UConverter *converter; /* NULL until it is needed */
    char partial[4];              /* UTF-8: the start of a character that was cut */
    size_t partial_length;
    uint16_t lead; /* other charsets: the first half of a surrogate pair that was cut */
};

/* How many bytes come before the first that is not ASCII. */
size_t ascii_length(const char *bytes, size_t length);

/* Whether `label`, in any letter case, can serve as text_settings.charset. */
bool charset_is_known(const char *label);

/* Whether `label` is known and says how to read 8-bit bytes. */
bool charset_is_declared(const char *label);

/* An empty or unknown label means the configured charset. `charset` must not move until closed. */
void charset_open(struct charset *charset, const char *label, struct reading *reading);

/* Adds whole characters to `out`. After `last`, a character left unfinished is a bad one. */
void charset_convert(struct charset *charset, const char *bytes, size_t length, bool last,
                     struct buffer *out);

/* Safe to repeat, and on all zeros. */
void charset_close(struct charset *charset);

#endif
