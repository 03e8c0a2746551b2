#include "model/text/multipart.h"

#include <glib.h>

enum {
    DASH_WINDOW = 32,
};

void multiparts_open(struct multiparts *multiparts, struct reading *reading,
                     const struct content *content, unsigned depth)
{
    struct multipart multipart = {.kind = content->kind,
                                  .depth = depth,
                                  .boundary_start = multiparts->boundaries.length,
                                  .boundary_length = strlen(content->boundary),
                                  .text_start = reading->text.length,
                                  .part_start = reading->text.length,
                                  .in_preamble = true,
                                  .notes_before = reading->notes};

    buffer_add(&multiparts->boundaries, content->boundary, multipart.boundary_length);
    reading_check_memory(reading, &multiparts->boundaries);
    if (!multiparts->boundaries.failed)
        multiparts->open[multiparts->count++] = multipart;
}

const char *multiparts_find_dashes(const char *bytes, const char *end)
{
    const char *last = end - 1;
    const char *at = bytes + 1;

    /* Base64 has no dashes, so memchr() leaps over attachments; the window bounds its calls. */
    while (at < last && (at = memchr(at, '-', (size_t)(last - at))) != NULL) {
        for (const char *stop = at + MIN(last - at, DASH_WINDOW); at < stop; at++) {
            if (((at[-1] ^ '\n') | (at[0] ^ '-') | (at[1] ^ '-')) == 0)
                return at;
        }
    }
    return last > bytes && last[-1] == '\n' && *last == '-' ? last : end;
}

struct multipart *multiparts_match(struct multiparts *multiparts, const char *line, size_t length,
                                   bool *closing_r)
{
    struct multipart *best = NULL;

    /* One boundary may begin with another, so the longest wins, and then the innermost. */
    for (size_t i = multiparts->count; i-- > 0;) {
        struct multipart *open = &multiparts->open[i];
        size_t after = 2 + open->boundary_length;

        if (after > length || (best != NULL && best->boundary_length >= open->boundary_length) ||
            memcmp(line + 2, multiparts->boundaries.data + open->boundary_start, after - 2) != 0)
            continue;

        bool closing = length - after >= 2 && line[after] == '-' && line[after + 1] == '-';
        if (closing || after == length || header_is_blank(line[after])) {
            best = open;
            *closing_r = closing;
        }
    }
    return best;
}

static bool is_clearly_more(size_t count, size_t other)
{
    return count > other + other / 4;
}

/*
 * Keeps the newest alternative or the best one before it: whichever clearly has more prose. If
 * neither has, they say the same, and the first that is long enough will do.
 */
static void choose_alternative(struct multipart *multipart, struct reading *reading)
{
    size_t start = multipart->part_start;
    size_t end = reading->text.length;
    size_t most = multipart->prose == 0 ? ENOUGH_LETTERS : 2 * ENOUGH_LETTERS;
    size_t prose = reading_count_prose(reading, start, end, most);
    size_t letters = prose < ENOUGH_LETTERS
                         ? reading_count_letters(reading, start, end, ENOUGH_LETTERS)
                         : ENOUGH_LETTERS;

    if (is_clearly_more(prose, multipart->prose) ||
        (!is_clearly_more(multipart->prose, prose) && letters > multipart->letters)) {
        buffer_remove(&reading->text, multipart->text_start, multipart->part_start);
        multipart->letters = letters;
        multipart->prose = prose;
    } else {
        reading->text.length = multipart->part_start;
    }
}

void multipart_end_part(struct multipart *multipart, struct reading *reading)
{
    /* The preamble was read only in case the boundary never came. */
    if (multipart->in_preamble && !reading_is_full(reading)) {
        reading->text.length = multipart->text_start;
        reading->notes &= multipart->notes_before | ~(unsigned)(NOTE_UNDECODABLE | NOTE_ENCRYPTED);
    } else if (!multipart->in_preamble && multipart->kind == CONTENT_ALTERNATIVE) {
        choose_alternative(multipart, reading);
    }
    multipart->in_preamble = false;
    multipart->part_start = reading->text.length;
}

bool multiparts_want_text(const struct multiparts *multiparts)
{
    for (size_t i = 0; i < multiparts->count; i++) {
        if (multiparts->open[i].prose >= ENOUGH_LETTERS)
            return false;
    }
    return true;
}

void multiparts_close(struct multiparts *multiparts, struct reading *reading, size_t count)
{
    while (multiparts->count > count) {
        struct multipart *innermost = &multiparts->open[--multiparts->count];

        if (!innermost->in_preamble)
            multipart_end_part(innermost, reading);
        multiparts->boundaries.length = innermost->boundary_start;
    }
}
