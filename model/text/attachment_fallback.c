#include "model/text/attachment_fallback.h"

enum {
    /* What the attachment's text says of itself, and so goes wherever that goes. */
    OWN_NOTES = NOTE_TEXT_LIMIT | NOTE_UNDECODABLE | NOTE_ENCRYPTED,
};

bool attachment_fallback_begin(struct attachment_fallback *fallback, struct reading *reading)
{
    if (fallback->state != FALLBACK_NONE || reading_has_words(reading))
        return false;
    *fallback = (struct attachment_fallback){.state = FALLBACK_READING,
                                             .start = reading->text.length,
                                             .work_before = reading->work_left,
                                             .notes = reading->notes};
    return true;
}

static bool has_spent_its_share(const struct attachment_fallback *fallback,
                                const struct reading *reading)
{
    return reading->work_left < fallback->work_before / 2;
}

bool attachment_fallback_is_full(const struct attachment_fallback *fallback,
                                 const struct reading *reading)
{
    return fallback->state == FALLBACK_READING &&
           (reading_is_full(reading) || has_spent_its_share(fallback, reading));
}

void attachment_fallback_put_aside(struct attachment_fallback *fallback, struct reading *reading)
{
    struct buffer *text = &reading->text;
    unsigned own = reading->notes & ~fallback->notes & OWN_NOTES;

    if (fallback->state != FALLBACK_READING)
        return;
    if (text->length > fallback->start) {
        buffer_add(&fallback->text, text->data + fallback->start, text->length - fallback->start);
        text->length = fallback->start;
    }
    reading->notes &= ~own;
    reading_check_memory(reading, &fallback->text);
    fallback->notes = own | (has_spent_its_share(fallback, reading) ? NOTE_INPUT_LIMIT : 0);
    fallback->state = FALLBACK_READY;
}

void attachment_fallback_finish(struct attachment_fallback *fallback, struct reading *reading)
{
    if (fallback->state == FALLBACK_READY && !reading_has_words(reading)) {
        buffer_add(&reading->text, fallback->text.data, fallback->text.length);
        reading->notes |= fallback->notes;
        reading_enforce_limit(reading);
    }
    attachment_fallback_clear(fallback);
}

void attachment_fallback_clear(struct attachment_fallback *fallback)
{
    buffer_free(&fallback->text);
    *fallback = (struct attachment_fallback){0};
}
