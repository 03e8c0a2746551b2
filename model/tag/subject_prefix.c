#include "model/tag/subject_prefix.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "model/tag/phrase.h"
#include "model/text/encoded_words.h"
#include "model/text/header.h"
#include "model/text/subject.h"

enum {
    MARK_LIMIT = 16,         /* leading "Re:" and "[list]" marks that are looked at */
    ENCODED_WORD_LIMIT = 75, /* RFC 2047 */
    LINE_LIMIT = 998,        /* RFC 5322 */
    NAME_WIDTH = sizeof("Subject: ") - 1,
    BRACKETED_SIZE = CATEGORY_NAME_LIMIT + sizeof("[] "),
};

_Static_assert(CATEGORY_NAME_LIMIT + 2 <= SUBJECT_TAG_LIMIT, "our tag must not be read as text");

static bool begins(const char *text, const char *end, const char *prefix)
{
    size_t length = strlen(prefix);

    return (size_t)(end - text) >= length && memcmp(text, prefix, length) == 0;
}

static const char *skip_space(const char *text, const char *end)
{
    while (text < end && g_ascii_isspace(*text))
        text++;
    return text;
}

/* Returns the end of the encoded word at `text`, or NULL if it is not one such as we write. */
static const char *skip_encoded_word(const char *text, const char *end)
{
    const char *close;

    if (!begins(text, end, PHRASE_WORD_OPEN))
        return NULL;
    text += strlen(PHRASE_WORD_OPEN);
    close = memchr(text, '?', end - text);
    return close != NULL && begins(close, end, "?=") ? close + strlen("?=") : NULL;
}

/* Returns the length of the "[category]" that `text` begins with, or 0. */
static size_t plain_tag_length(const struct model *model, const char *text, const char *end)
{
    if (!begins(text, end, "["))
        return 0;
    /* Backwards, to meet the longer of two names that begin alike first. */
    for (int category = (int)model_category_count(model) - 1; category >= 0; category--) {
        const char *name = model_category_name(model, category);

        if (begins(text + 1, end, name) && begins(text + 1 + strlen(name), end, "]"))
            return strlen(name) + strlen("[]");
    }
    return 0;
}

/* The same for encoded words that hold a tag and nothing else. */
static size_t encoded_tag_length(const struct model *model, const char *text, const char *end)
{
    char name[BRACKETED_SIZE + ENCODED_WORD_LIMIT];
    size_t length = 0;
    size_t found = 0;
    const char *word = text;
    const char *after;

    while (length < BRACKETED_SIZE && (after = skip_encoded_word(word, end)) != NULL &&
           after - word <= ENCODED_WORD_LIMIT) {
        const char *digits = word + strlen(PHRASE_WORD_OPEN);
        size_t tag;
        int state = 0;
        unsigned saved = 0;

        length += g_base64_decode_step(digits, after - strlen("?=") - digits,
                                       (unsigned char *)name + length, &state, &saved);
        tag = plain_tag_length(model, name, name + length);
        if (tag > 0 && length == tag + 1 && name[tag] == ' ')
            return after - text;
        /* The space after the tag may yet come in a further word. */
        if (tag > 0 && length == tag && found == 0)
            found = after - text;
        word = skip_space(after, end);
    }
    return found;
}

/* Returns the length of the "[list]" or "Re:" that `text` begins with, or 0. */
static size_t mark_length(const char *text, const char *end)
{
    const char *after = subject_tag_end(text, end);

    if (after != NULL)
        return after - text;
    after = subject_prefix_end(text, end);
    /* The text is still encoded, and a colon may lie inside an encoded word. */
    return after != NULL && memchr(text, '=', after - text) == NULL ? after - text : 0;
}

/* Copies the leading marks but for our tags. Returns where the rest of the subject begins. */
static const char *drop_tags(const struct model *model, const char *text, const char *end,
                             char *kept_r)
{
    const char *rest = text;

    *kept_r = '\0';
    for (int marks = 0; marks < MARK_LIMIT; marks++) {
        size_t tag = plain_tag_length(model, text, end) + encoded_tag_length(model, text, end);
        size_t length = tag > 0 ? tag : mark_length(text, end);

        if (length == 0 || memchr(text, '\0', length) != NULL)
            break;
        if (tag > 0) {
            kept_r = mempcpy(kept_r, rest, text - rest);
            *kept_r = '\0';
        }
        text = skip_space(text + length, end);
        if (tag > 0)
            rest = text;
    }
    return rest;
}

/* A reply may have folded our tag into the sender's own encoded words, which must stay whole. */
static bool shows_tag_encoded(const char *text, const char *end, const char *category)
{
    char raw[SUBJECT_FRONT_LIMIT + 1];
    char bracketed[BRACKETED_SIZE];
    size_t length = MIN((size_t)(end - text), (size_t)SUBJECT_FRONT_LIMIT);
    char *decoded;
    bool shown;

    if (memmem(text, length, "=?", 2) == NULL)
        return false;
    header_unfold(text, length, raw);
    stpcpy(stpcpy(stpcpy(bracketed, "["), category), "]");
    decoded = encoded_words_decode(raw, "utf-8");
    shown = decoded != NULL && strstr(decoded, bracketed) != NULL && strstr(raw, bracketed) == NULL;
    free(decoded);
    return shown;
}

/* Writes the tag, and the white space between it and the text that follows. */
static size_t write_tag(const char *category, const char *next, const char *end,
                        const char *newline, char *tag_r)
{
    struct phrase phrase = phrase_start(tag_r, NAME_WIDTH, newline);
    bool before_encoded = begins(next, end, "=?");
    const char *line_end = memchr(next, '\n', end - next);
    size_t width = (line_end != NULL ? line_end : end) - next;
    char bracketed[BRACKETED_SIZE];
    char *after = stpcpy(stpcpy(stpcpy(bracketed, "["), category), "]");

    /* Readers drop the space between two encoded words, so it has to be inside one. */
    if (before_encoded && phrase_needs_encoding(bracketed))
        stpcpy(after, " ");
    phrase_add(&phrase, bracketed);
    if (next < end)
        phrase_separate(&phrase, phrase.column + width < LINE_LIMIT - 1 ? 0 : width);
    return phrase.length;
}

bool subject_tag(const struct model *model, const struct verdict *verdict, const char *subject,
                 size_t length, const char *newline, struct subject_edit *edit_r)
{
    const char *end = subject + length;
    const char *front_end = subject + MIN(length, (size_t)SUBJECT_FRONT_LIMIT - 1);
    const char *start = skip_space(subject, front_end);
    const char *category = tag_category(model, verdict);
    char kept[SUBJECT_FRONT_LIMIT];
    const char *rest = drop_tags(model, start, front_end, kept);
    size_t used = 0;

    if (verdict->doubt == DOUBT_NONE && !shows_tag_encoded(rest, end, category)) {
        bool marked = kept[0] != '\0';

        used = write_tag(category, marked ? kept : rest, marked ? strchr(kept, '\0') : end, newline,
                         edit_r->front);
    } else if (rest == start) {
        return false;
    }
    used = stpcpy(edit_r->front + used, kept) - edit_r->front;
    edit_r->replaced = rest - subject;
    return used != edit_r->replaced || memcmp(edit_r->front, subject, used) != 0;
}
