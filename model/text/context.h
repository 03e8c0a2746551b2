/*
 * A message's context: who wrote, to whom, on which list and in which thread, and what its
 * attachments are called. Nothing that delivery adds is read, and only hashes are kept.
 */
#ifndef MODEL_TEXT_CONTEXT_H
#define MODEL_TEXT_CONTEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These numbers seed the keys, and so are part of the model format. */
enum context_kind {
    CONTEXT_SENDER,      /* the address in From */
    CONTEXT_DOMAIN,      /* and its domain */
    CONTEXT_PARTICIPANT, /* the sender, then each address in To and Cc */
    CONTEXT_LIST,
    CONTEXT_MESSAGE_ID,
    CONTEXT_REFERENCE, /* In-Reply-To, then References newest first; keyed as CONTEXT_MESSAGE_ID */
    CONTEXT_SUBJECT,   /* its letters and digits, without "Re:" or [tags] */
    CONTEXT_FILE_NAME, /* each word and extension */
    CONTEXT_KINDS,
};

enum {
    CONTEXT_PARTICIPANT_LIMIT = 32,
    CONTEXT_REFERENCE_LIMIT = 16, /* the thread's root is always among them */
    CONTEXT_FILE_NAME_LIMIT = 32, /* keys, and names that are looked at */
    CONTEXT_LIMIT = 5 + CONTEXT_PARTICIPANT_LIMIT + CONTEXT_REFERENCE_LIMIT +
                    CONTEXT_FILE_NAME_LIMIT, /* the other kinds have at most one key */
};

struct context_key {
    uint64_t key; /* XXH3 of the case-folded value; the same on every host */
    uint32_t kind;
};

/* The rest is for the reader, which gathers the keys in order of kind and without repeats. */

struct header_field;
struct text_settings;

/* Starts with context_start(). */
struct context {
    struct context_key keys[CONTEXT_LIMIT];
    size_t count;
    unsigned closed;     /* a bit per header that is ignored, or has been read */
    unsigned file_names; /* looked at so far */
    bool is_reply;
};

/* The bit that stands for a header in text_settings.ignored_context, or 0 if it gives none. */
unsigned context_header_bit(const char *name, size_t length);

void context_start(struct context *context, const struct text_settings *settings);
bool context_wants(const struct context *context, const struct header_field *field);

/* Takes a field of the outermost message, unfolded and terminated, if it is wanted. */
void context_take_header(struct context *context, const struct header_field *field);

/* Takes valid UTF-8. */
void context_take_subject(struct context *context, const char *subject, size_t length);

/* Takes a name that may hold encoded words, and raw bytes in `charset`. False if memory ran out. */
bool context_take_file_name(struct context *context, const char *name, const char *charset);

#endif
