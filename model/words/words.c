/* The fields are folded into one buffer, which is then cut zone by zone. Words point into it. */
#include "model/words/words.h"

#include <stdlib.h>

#include "model/words/fold.h"
#include "model/words/scripts.h"

struct segmenter {
    struct buffer text;
    struct buffer list; /* room for a word per byte */
    struct breakers breakers;
    struct words words;
};

uint64_t word_hash(const char *bytes, size_t length)
{
    if (length > SHORT_WORD_MAX)
        return XXH3_64bits(bytes, length);

    char padded[SHORT_WORD_MAX] = {0};
    memcpy(padded, bytes, length);
    return short_word_hash(padded, length);
}

struct segmenter *segmenter_new(void)
{
    return calloc(1, sizeof(struct segmenter));
}

/* Field i, with a line break after it, comes to lie between bounds_r[i] and bounds_r[i + 1]. */
static bool fold_fields(struct segmenter *segmenter, const struct text *text, size_t *bounds_r)
{
    size_t size = MARGIN_BEFORE + MARGIN_AFTER;

    for (size_t i = 0; i < FIELD_COUNT; i++)
        size += fold_limit(text->fields[i].length) + 1;
    if (!buffer_reserve(&segmenter->text, size))
        return false;

    char *output = segmenter->text.data + MARGIN_BEFORE;
    memset(segmenter->text.data, 0, MARGIN_BEFORE);
    bounds_r[0] = MARGIN_BEFORE;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (!fold_text(text->fields[i], i == FIELD_BODY, &output, &segmenter->words.notes))
            return false;
        *output++ = '\n';
        bounds_r[i + 1] = (size_t)(output - segmenter->text.data);
    }
    memset(output, 0, MARGIN_AFTER);
    return true;
}

static bool cut_zone(struct segmenter *segmenter, struct word_list *list, enum word_zone zone,
                     size_t begin, size_t end)
{
    list->zone = zone;
    return scripts_cut(list, &segmenter->breakers, begin, end);
}

/* A place in a body, which is folded and ends in a line break. */
struct zones {
    char *line;
    char *end;
    bool in_signature;
};

static bool opens_signature(const char *line)
{
    return line[0] == '-' && line[1] == '-' && line[2 + strspn(line + 2, " ")] == '\n';
}

static enum word_zone line_zone(const struct zones *zones)
{
    if (*zones->line == '>')
        return ZONE_QUOTED;
    return zones->in_signature ? ZONE_SIGNATURE : ZONE_BODY;
}

/* Moves past the next lines that share a zone, and overwrites their quoting with spaces. */
static enum word_zone zones_next(struct zones *zones)
{
    enum word_zone zone = line_zone(zones);

    do {
        char *line = zones->line;

        zones->line = (char *)memchr(line, '\n', (size_t)(zones->end - line)) + 1;
        zones->in_signature |= opens_signature(line);
        while (zone == ZONE_QUOTED && (*line == '>' || *line == ' '))
            *line++ = ' ';
    } while (zones->line < zones->end && line_zone(zones) == zone);
    return zone;
}

static bool cut_body(struct segmenter *segmenter, struct word_list *list, size_t begin, size_t end)
{
    struct zones zones = {.line = segmenter->text.data + begin, .end = segmenter->text.data + end};

    while (begin < end) {
        enum word_zone zone = zones_next(&zones);
        size_t zone_end = (size_t)(zones.line - segmenter->text.data);

        if (!cut_zone(segmenter, list, zone, begin, zone_end))
            return false;
        begin = zone_end;
    }
    return true;
}

const struct words *segmenter_run(struct segmenter *segmenter, const struct text *text)
{
    size_t bounds[FIELD_COUNT + 1];

    segmenter->words.notes = text->notes;
    if (!fold_fields(segmenter, text, bounds))
        return NULL;
    if (!buffer_reserve(&segmenter->list, bounds[FIELD_COUNT] * sizeof(struct word)))
        return NULL;

    struct word_list list = {.text = segmenter->text.data, .next = (void *)segmenter->list.data};
    if (!cut_zone(segmenter, &list, ZONE_SUBJECT, bounds[FIELD_SUBJECT], bounds[FIELD_HEADERS]) ||
        !cut_zone(segmenter, &list, ZONE_HEADERS, bounds[FIELD_HEADERS], bounds[FIELD_BODY]) ||
        !cut_body(segmenter, &list, bounds[FIELD_BODY], bounds[FIELD_COUNT]))
        return NULL;

    segmenter->words.text = segmenter->text.data;
    segmenter->words.list = (void *)segmenter->list.data;
    segmenter->words.count = (size_t)(list.next - segmenter->words.list);
    return &segmenter->words;
}

void segmenter_free(struct segmenter **segmenter)
{
    if (!*segmenter)
        return;
    breaker_close(&(*segmenter)->breakers.spaced);
    breaker_close(&(*segmenter)->breakers.unspaced);
    buffer_free(&(*segmenter)->text);
    buffer_free(&(*segmenter)->list);
    free(*segmenter);
    *segmenter = NULL;
}
