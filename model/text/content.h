/*
 * What a part's Content- headers say about reading it. GMime's parser is not used here: it keeps
 * memory for ever for each charset label that a sender invents, and is quadratic in encoded words.
 */
#ifndef MODEL_TEXT_CONTENT_H
#define MODEL_TEXT_CONTENT_H

#include "model/text/charset.h"
#include "model/text/header.h"
#include "model/text/transfer.h"

enum content_kind {
    CONTENT_PLAIN,
    CONTENT_HTML,
    CONTENT_CALENDAR,
    CONTENT_MESSAGE,
    CONTENT_SIGNED, /* a message within S/MIME's opaque signed form */
    CONTENT_MIXED,
    CONTENT_ALTERNATIVE,
    CONTENT_DIGEST,
    CONTENT_ENCRYPTED,
    CONTENT_TNEF,
    CONTENT_RTF,
    CONTENT_FILE,  /* of no stated type, and with a name that is no message's; gives no text */
    CONTENT_OTHER, /* gives no text */
};

struct content {
    enum content_kind kind;
    enum transfer_encoding encoding;
    bool attachment;
    bool names_rtf_body; /* as readpst does, when it makes an attachment of a message's body */
    bool flowed;
    bool delete_space; /* RFC 3676's DelSp */
    unsigned seen;     /* a bit per header, since only the first of each name counts */
    char charset[CHARSET_LABEL_SIZE];
    char boundary[MIME_BOUNDARY_LIMIT + 1]; /* never empty for a multipart kind */
};

static inline bool content_is_multipart(const struct content *content)
{
    return content->kind >= CONTENT_MIXED && content->kind <= CONTENT_DIGEST;
}

/* `kind` stands unless a Content-Type follows. */
void content_start(struct content *content, enum content_kind kind);
bool content_wants(const struct header_field *field);

/* Takes an unfolded and terminated field, if it wants it. File names go to the reading's context.
 */
void content_take(struct content *content, struct reading *reading,
                  const struct header_field *field);

#endif
