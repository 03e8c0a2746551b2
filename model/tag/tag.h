/* A verdict as mail headers. Every value is ASCII, and decodes (RFC 2047) to the text shown. */
#ifndef MODEL_TAG_TAG_H
#define MODEL_TAG_TAG_H

#include "model/score/model.h"

enum {
    TAG_PREFIX_SIZE = 48,
    TAG_NAME_SIZE = TAG_PREFIX_SIZE + 16,
    TAG_ITEM_SIZE = 1536,       /* holds any one category name with its figures, encoded */
    TAG_VALUE_SIZE = 16 * 1024, /* votes that would not fit are left out */
};

struct tag_settings {
    char prefix[TAG_PREFIX_SIZE]; /* passes tag_prefix_is_valid(); a final '-' is optional */
    uint32_t votes;               /* categories shown in the Votes header; 0 leaves it out */
    bool subject_tag;             /* also put [category] in the Subject: see subject.h */
};

#define TAG_SETTINGS_DEFAULT               \
    {                                      \
        .prefix = "X-Mailvane", .votes = 3 \
    }

enum tag_kind {
    TAG_CATEGORY,
    TAG_VOTES,
    TAG_STATUS,
    TAG_FILED, /* written by the Sieve recipe, never by us */
    TAG_KIND_COUNT,
    TAG_NOT_OURS = -1,
};

struct tag_header {
    char name[TAG_NAME_SIZE];
    char value[TAG_VALUE_SIZE]; /* no leading space and no final line end */
};

/*
 * Writes one of our headers, folded with `newline` ("\n" or "\r\n"). Returns false if this message
 * does not get that header. `model` is NULL for a verdict that no model gave.
 */
bool tag_format(const struct tag_settings *settings, enum tag_kind kind, const struct model *model,
                const struct verdict *verdict, const char *newline, struct tag_header *header_r);

/* The field that says that the route followed the message's thread. */
#define TAG_THREAD_ROUTE "route=thread"

/* Ends a Status header with that field. */
void tag_add_thread_route(struct tag_header *status, const char *newline);

void tag_name(const struct tag_settings *settings, enum tag_kind kind, char name_r[TAG_NAME_SIZE]);

/* Which of our headers has this name, in any case. `name` need not be terminated. */
enum tag_kind tag_recognise(const struct tag_settings *settings, const char *name, size_t length);

/* The Category header's exact value for a category. It is never folded, so rules can match it. */
void tag_category_value(const char *category, char value_r[TAG_ITEM_SIZE]);

/* The category that the message is tagged with, or UNSURE_NAME. */
const char *tag_category(const struct model *model, const struct verdict *verdict);

/* Letters, digits and hyphens, beginning with a letter. */
bool tag_prefix_is_valid(const char *prefix);

#endif
