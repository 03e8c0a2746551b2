/* The text of a message: what the streaming reader keeps and the segmenter cuts into words. */
#ifndef MODEL_TEXT_TEXT_H
#define MODEL_TEXT_TEXT_H

#include "model/text/context.h"

enum {
    TEXT_LIMIT_DEFAULT = 64 * 1024,
    TEXT_LIMIT_MIN = 1024,
    TEXT_LIMIT_MAX = 1024 * 1024,
};

/* Stored in the model, so that every program reads mail as the trainer did. */
struct text_settings {
    uint32_t limit;          /* bytes of UTF-8 kept per message, all fields together */
    bool keep_subject_tag;   /* read a list's [tag] in the Subject */
    char charset[64];        /* for text that declares no charset, or an unknown one */
    char headers[256];       /* read besides Subject: lower-case names joined by commas */
    uint8_t ignored_context; /* set by text_settings_ignore(); lies in format 1's zeroed padding */
    uint8_t drops_scrub_notices; /* likewise, so only format 1 reads them as words */
};

#define TEXT_SETTINGS_DEFAULT                                                            \
    {                                                                                    \
        .limit = TEXT_LIMIT_DEFAULT, .charset = "utf-8", .headers = "from,organization", \
        .drops_scrub_notices = 1                                                         \
    }

/* Makes the header of this name give neither words nor context. NULL names none. */
void text_settings_ignore(struct text_settings *settings, const char *header);

enum text_field {
    FIELD_SUBJECT,
    FIELD_HEADERS, /* the values of text_settings.headers, a line each */
    FIELD_BODY,
    FIELD_COUNT,
};

/* Bits of text.notes. */
enum text_note {
    NOTE_TEXT_LIMIT = 1 << 0,
    NOTE_DEPTH_LIMIT = 1 << 1,
    NOTE_PART_LIMIT = 1 << 2,
    NOTE_HEADER_LIMIT = 1 << 3, /* one header too long, or too many headers */
    NOTE_INPUT_LIMIT = 1 << 4,  /* too many bytes decoded for the text that they gave */
    NOTE_MARK_LIMIT = 1 << 5,   /* a run of combining marks was cut; set by the segmenter */
    NOTE_ENCRYPTED = 1 << 6,
    NOTE_UNDECODABLE = 1 << 7, /* some bytes were not valid in their charset */
    NOTE_NO_MEMORY = 1 << 8,
    NOTE_GARBLED = 1 << 9,      /* so many bytes were not valid that it may cost the verdict */
    NOTE_ILLEGIBLE = 1 << 10,   /* so many that the rest is not to be trusted */
    NOTE_TNEF_OR_RTF = 1 << 11, /* the only body is in one of these forms, which are not read */
};

struct text_span {
    const char *data; /* never NULL; not terminated */
    size_t length;
};

/* Valid UTF-8 with LF line ends, not yet case folded. */
struct text {
    struct text_span fields[FIELD_COUNT];
    unsigned notes;
    bool is_reply; /* by its references, or by the prefix of its Subject */
    size_t context_count;
    struct context_key context[CONTEXT_LIMIT]; /* in order of kind, without repeats */
};

#endif
