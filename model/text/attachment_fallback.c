#include "model/text/attachment_fallback.h"

enum {
    /* What the attachment's text says of itself, and so goes wherever that goes. */
    OWN_NOTES = NOTE_TEXT_LIMIT | NOTE_UNDECODABLE | NOTE_ENCRYPTED,
};

static bool body_has_words(struct reading *reading)
{
    return reading_count_letters(reading, reading->body_start, reading->text.length) > 0;
}

bool stand_in_begin(struct stand_in *stand_in, struct reading *reading)
{
    if (stand_in->state != STAND_IN_NONE || body_has_words(reading))
        return false;
    *stand_in = (struct stand_in){.state = STAND_IN_READING,
                                  .start = reading->text.length,
                                  .work_before = reading->work_left,
                                  .notes = reading->notes};
    return true;
}

static bool has_spent_its_share(const struct stand_in *stand_in, const struct reading *reading)
{
    return reading->work_left < stand_in->work_before / 2;
}

bool stand_in_is_full(const struct stand_in *stand_in, const struct reading *reading)
{
    return stand_in->state == STAND_IN_READING &&
           (reading_is_over(reading) || has_spent_its_share(stand_in, reading));
}

void stand_in_put_aside(struct stand_in *stand_in, struct reading *reading)
{
    struct buffer *text = &reading->text;
    unsigned own = reading->notes & ~stand_in->notes & OWN_NOTES;

    if (stand_in->state != STAND_IN_READING)
        return;
    if (text->length > stand_in->start) {
        buffer_add(&stand_in->text, text->data + stand_in->start, text->length - stand_in->start);
        text->length = stand_in->start;
    }
    reading->notes &= ~own;
    reading_check_memory(reading, &stand_in->text);
    stand_in->notes = own | (has_spent_its_share(stand_in, reading) ? NOTE_INPUT_LIMIT : 0);
    stand_in->state = STAND_IN_READY;
}

void stand_in_finish(struct stand_in *stand_in, struct reading *reading)
{
    if (stand_in->state == STAND_IN_READY && !body_has_words(reading)) {
        buffer_add(&reading->text, stand_in->text.data, stand_in->text.length);
        reading->notes |= stand_in->notes;
        reading_enforce_limit(reading);
    }
    stand_in_clear(stand_in);
}

void stand_in_clear(struct stand_in *stand_in)
{
    buffer_free(&stand_in->text);
    *stand_in = (struct stand_in){0};
}
