/* The fields are folded into one buffer, which is then cut zone by zone. Words point into it. */
#include "model/words/words.h"

#include <stdlib.h>

#include "model/words/fold.h"
#include "model/words/scripts.h"
#include "model/words/zones.h"

struct segmenter {
    char *text;
    size_t text_capacity;
    struct word *list;
    size_t list_capacity;
    struct breakers breakers;
    struct words words;
};

struct segmenter *segmenter_new(void)
{
    return calloc(1, sizeof(struct segmenter));
}

/* Like realloc(), but it keeps no contents and never shrinks. */
static void *reserve(void *memory, size_t *capacity, size_t size)
{
    if (size <= *capacity)
        return memory;
    free(memory);
    memory = malloc(size);
    *capacity = memory ? size : 0;
    return memory;
}

/* Field i, with a line break after it, comes to lie between bounds_r[i] and bounds_r[i + 1]. */
static bool fold_fields(struct segmenter *segmenter, const struct text *text, size_t *bounds_r)
{
    size_t size = MARGIN_BEFORE + MARGIN_AFTER;

    for (size_t i = 0; i < FIELD_COUNT; i++)
        size += fold_limit(text->fields[i].length) + 1;
    segmenter->text = reserve(segmenter->text, &segmenter->text_capacity, size);
    if (!segmenter->text)
        return false;

    char *output = segmenter->text + MARGIN_BEFORE;
    memset(segmenter->text, 0, MARGIN_BEFORE);
    bounds_r[0] = MARGIN_BEFORE;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (!fold_text(text->fields[i], i == FIELD_BODY, &output, &segmenter->words.notes))
            return false;
        *output++ = '\n';
        bounds_r[i + 1] = (size_t)(output - segmenter->text);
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

static bool cut_body(struct segmenter *segmenter, struct word_list *list, size_t begin, size_t end)
{
    struct zones zones = {.line = segmenter->text + begin, .end = segmenter->text + end};

    while (begin < end) {
        enum word_zone zone = zones_next(&zones);
        size_t zone_end = (size_t)(zones.line - segmenter->text);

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
    segmenter->list = reserve(segmenter->list, &segmenter->list_capacity,
                              bounds[FIELD_COUNT] * sizeof(struct word));
    if (!segmenter->list)
        return NULL;

    struct word_list list = {.text = segmenter->text, .next = segmenter->list};
    if (!cut_zone(segmenter, &list, ZONE_SUBJECT, bounds[FIELD_SUBJECT], bounds[FIELD_HEADERS]) ||
        !cut_zone(segmenter, &list, ZONE_HEADERS, bounds[FIELD_HEADERS], bounds[FIELD_BODY]) ||
        !cut_body(segmenter, &list, bounds[FIELD_BODY], bounds[FIELD_COUNT]))
        return NULL;

    segmenter->words.text = segmenter->text;
    segmenter->words.list = segmenter->list;
    segmenter->words.count = (size_t)(list.next - segmenter->list);
    return &segmenter->words;
}

void segmenter_free(struct segmenter **segmenter)
{
    if (!*segmenter)
        return;
    breaker_close(&(*segmenter)->breakers.spaced);
    breaker_close(&(*segmenter)->breakers.unspaced);
    free((*segmenter)->text);
    free((*segmenter)->list);
    free(*segmenter);
    *segmenter = NULL;
}
