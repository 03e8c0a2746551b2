/* The fields are folded into one buffer, which is then cut zone by zone. Words point into it. */
#include "model/words/words.h"

#include <stdlib.h>

#include "model/words/fold.h"
#include "model/words/scripts.h"

struct segmenter {
    struct buffer text;
    struct buffer room; /* for a word per byte */
    struct word_list list;
    struct breakers breakers;
    const struct text *source;

    /* Offsets into the folded body, which ends in a line break. */
    size_t at; /* all before it has been cut */
    size_t zone_end;
    size_t end;
    bool in_signature;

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

static bool cut_field(struct segmenter *segmenter, enum word_zone zone, const size_t *bounds)
{
    segmenter->list.zone = zone;
    return scripts_cut(&segmenter->list, &segmenter->breakers, bounds[0], bounds[1]);
}

static bool opens_signature(const char *line)
{
    return line[0] == '-' && line[1] == '-' && line[2 + strspn(line + 2, " ")] == '\n';
}

static enum word_zone line_zone(const struct segmenter *segmenter, const char *line)
{
    if (*line == '>')
        return ZONE_QUOTED;
    return segmenter->in_signature ? ZONE_SIGNATURE : ZONE_BODY;
}

/* Takes the next lines that share a zone, up to the one at `stop`, and blanks their quoting. */
static void next_zone(struct segmenter *segmenter, size_t stop)
{
    char *text = segmenter->text.data;
    char *next = text + segmenter->zone_end;
    enum word_zone zone = line_zone(segmenter, next);

    do {
        char *line = next;

        next = (char *)rawmemchr(line, '\n') + 1;
        segmenter->in_signature |= opens_signature(line);
        while (zone == ZONE_QUOTED && (*line == '>' || *line == ' '))
            *line++ = ' ';
    } while (next < text + stop && line_zone(segmenter, next) == zone);
    segmenter->zone_end = (size_t)(next - text);
    segmenter->list.zone = zone;
}

static bool cut_body(struct segmenter *segmenter, size_t stop)
{
    while (segmenter->at < stop) {
        size_t begin = segmenter->at;

        if (begin == segmenter->zone_end)
            next_zone(segmenter, stop);
        segmenter->at = segmenter->zone_end < stop ? segmenter->zone_end : stop;
        if (!scripts_cut(&segmenter->list, &segmenter->breakers, begin, segmenter->at))
            return false;
    }
    return true;
}

static uint32_t count_words(const struct segmenter *segmenter)
{
    return (uint32_t)(segmenter->list.next - segmenter->words.list);
}

static bool cut_headers(struct segmenter *segmenter, const struct text *text)
{
    size_t bounds[FIELD_COUNT + 1];

    segmenter->source = text;
    segmenter->words = (struct words){.notes = text->notes};
    if (!fold_fields(segmenter, text, bounds) ||
        !buffer_reserve(&segmenter->room, bounds[FIELD_COUNT] * sizeof(struct word)))
        return false;
    segmenter->list =
        (struct word_list){.text = segmenter->text.data, .next = (void *)segmenter->room.data};
    segmenter->words.text = segmenter->list.text;
    segmenter->words.list = segmenter->list.next;
    segmenter->at = segmenter->zone_end = bounds[FIELD_BODY];
    segmenter->end = bounds[FIELD_COUNT];
    segmenter->in_signature = false;
    return cut_field(segmenter, ZONE_SUBJECT, &bounds[FIELD_SUBJECT]) &&
           cut_field(segmenter, ZONE_HEADERS, &bounds[FIELD_HEADERS]);
}

/* Cuts nothing unless the body is half as long again as its opening. */
static bool cut_opening(struct segmenter *segmenter, bool may_skim)
{
    const char *text = segmenter->text.data;
    struct opening *opening = &segmenter->words.opening;
    size_t begin = segmenter->at;
    size_t end = segmenter->end;
    size_t full = begin + OPENING_SIZE < end ? begin + OPENING_SIZE : end;
    size_t reach = scripts_pass_unspaced(text, begin, full, OPENING_UNSPACED_SIZE);
    size_t stop = scripts_find_gap(text, reach, end);

    if (end - stop <= (stop - begin) / 2)
        return true;
    if (!cut_body(segmenter, stop))
        return false;
    opening->count = count_words(segmenter);
    if (reach >= full || opening->count == 0)
        return true;
    segmenter->list.skims = may_skim;
    if (!cut_body(segmenter, scripts_find_gap(text, stop + SKIM_SIZE, end)))
        return false;
    opening->skimmed = count_words(segmenter) - opening->count;
    return true;
}

static const struct words *cut_rest(struct segmenter *segmenter)
{
    struct words *words = &segmenter->words;

    if (!cut_body(segmenter, segmenter->end))
        return NULL;
    words->count = count_words(segmenter);
    words->skimmed = 0;
    words->complete = true;
    return words;
}

const struct words *segmenter_run(struct segmenter *segmenter, const struct text *text)
{
    return cut_headers(segmenter, text) && cut_opening(segmenter, false) ? cut_rest(segmenter)
                                                                         : NULL;
}

const struct words *segmenter_open(struct segmenter *segmenter, const struct text *text)
{
    if (!cut_headers(segmenter, text) || !cut_opening(segmenter, true))
        return NULL;
    if (segmenter->words.opening.count == 0)
        return cut_rest(segmenter);
    segmenter->words = words_opening(segmenter->words);
    return &segmenter->words;
}

const struct words *segmenter_finish(struct segmenter *segmenter)
{
    /* Skimming has blanked the quoting of the lines that it passed, so they are folded anew. */
    return segmenter->list.skims ? segmenter_run(segmenter, segmenter->source)
                                 : cut_rest(segmenter);
}

void segmenter_free(struct segmenter **segmenter)
{
    if (!*segmenter)
        return;
    breaker_close(&(*segmenter)->breakers.spaced);
    breaker_close(&(*segmenter)->breakers.unspaced);
    buffer_free(&(*segmenter)->text);
    buffer_free(&(*segmenter)->room);
    free(*segmenter);
    *segmenter = NULL;
}
