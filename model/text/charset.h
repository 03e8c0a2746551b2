/* Bytes in a named charset to valid UTF-8. A bad byte becomes U+FFFD, and nothing is guessed. */
#ifndef MODEL_TEXT_CHARSET_H
#define MODEL_TEXT_CHARSET_H

#include <iconv.h>

#include "model/text/reading.h"

struct UConverter;

struct charset {
    struct reading *reading;
    const char *name;             /* ICU's, or NULL if ICU is not to convert it */
    bool extends_ascii;           /* so that the converter can wait for the first other byte */
    struct UConverter *converter; /* NULL until it is needed */
    iconv_t system;  /* in its place, where ICU knows the name but has no table; or NULL */
    char partial[4]; /* without a converter: the start of a character that was cut */
    size_t partial_length;
    uint16_t lead; /* with one: the first half of a surrogate pair that was cut */
};

/* How many bytes come before the first that is not ASCII. */
size_t ascii_length(const char *bytes, size_t length);

/* Whether `label`, in any letter case, can serve as text_settings.charset. */
bool charset_is_known(const char *label);

/* Whether `label` is known and says how to read 8-bit bytes. */
bool charset_is_declared(const char *label);

/*
 * The label for bytes that stand raw in a header: the one that the message declares for its text,
 * unless they are UTF-8, which RFC 6532 allows whatever the body is in.
 */
const char *charset_of_raw_header(const struct reading *reading, const char *bytes, size_t length);

/* Whether the bytes read the same in every charset that a header can be in. */
bool charset_is_plain(const char *bytes, size_t length);

/* An empty or unknown label means the configured charset. `charset` must not move until closed. */
void charset_open(struct charset *charset, const char *label, struct reading *reading);

/* Adds whole characters to `out`. After `last`, a character left unfinished is a bad one. */
void charset_convert(struct charset *charset, const char *bytes, size_t length, bool last,
                     struct buffer *out);

/* Safe to repeat, and on all zeros. */
void charset_close(struct charset *charset);

#endif
