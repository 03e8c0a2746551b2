#include "model/text/signed_data.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum {
    BER_CONSTRUCTED = 0x20,
    BER_INTEGER = 0x02,
    BER_OCTETS = 0x04,
    BER_OID = 0x06,
    BER_SEQUENCE = 0x30,
    BER_FIRST_FIELD = 0xa0,
    BER_LONG_LENGTH = 0x80, /* and how many bytes it has; none for an indefinite one */
};

/*
 * Every constructed value is entered, so the encoding is a flat run of tags. These lead to the
 * content: the signed data, its version, then (past the digest algorithms) the content's own field.
 */
static const uint8_t way[] = {BER_SEQUENCE, BER_OID,     BER_FIRST_FIELD,
                              BER_SEQUENCE, BER_INTEGER, BER_FIRST_FIELD};

static bool is_in_content(const struct signed_data *data)
{
    return data->steps == sizeof(way);
}

static void take_tag(struct signed_data *data, uint8_t tag)
{
    data->tag = tag;
    data->state = SIGNED_LENGTH;
    if (!is_in_content(data))
        data->steps += tag == way[data->steps];
    else if ((tag & ~BER_CONSTRUCTED) != BER_OCTETS)
        data->state = SIGNED_ENDED;
}

static void take_length(struct signed_data *data, uint8_t byte)
{
    if (data->state == SIGNED_LONG_LENGTH) {
        data->length = data->length << 8 | byte;
        data->length_bytes--;
    } else {
        data->length = byte < BER_LONG_LENGTH ? byte : 0;
        data->length_bytes = byte < BER_LONG_LENGTH ? 0 : byte - BER_LONG_LENGTH;
    }
    if (data->length_bytes > 0)
        data->state = SIGNED_LONG_LENGTH;
    else
        data->state = data->tag & BER_CONSTRUCTED ? SIGNED_TAG : SIGNED_VALUE;
}

size_t signed_data_unwrap(struct signed_data *data, char *bytes, size_t length)
{
    size_t kept = 0;

    for (size_t at = 0; at < length && data->state != SIGNED_ENDED;) {
        if (data->state == SIGNED_TAG) {
            take_tag(data, (uint8_t)bytes[at++]);
        } else if (data->state != SIGNED_VALUE) {
            take_length(data, (uint8_t)bytes[at++]);
        } else {
            size_t size = (size_t)MIN(data->length, length - at);

            if (is_in_content(data)) {
                memmove(bytes + kept, bytes + at, size);
                kept += size;
            }
            at += size;
            data->length -= size;
            if (data->length == 0)
                data->state = SIGNED_TAG;
        }
    }
    return kept;
}
