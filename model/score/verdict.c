#include "model/score/verdict.h"

#include <string.h>
#include <strings.h>

#include "model/text/text.h"

static const char *const method_names[METHOD_COUNT] = {
    [METHOD_COMBINED] = "combined",
    [METHOD_IMCM] = "imcm",
    [METHOD_SR] = "sr",
    [METHOD_NB] = "nb",
};

void verdict_init(struct verdict *verdict, enum method method, enum doubt doubt,
                  size_t category_count)
{
    memset(verdict, 0, offsetof(struct verdict, votes) + category_count * sizeof(uint32_t));
    verdict->method = method;
    verdict->doubt = doubt;
    verdict->best = verdict->imcm_best = verdict->sr_best = NO_CATEGORY;
    verdict->category_count = category_count;
}

enum doubt doubt_after_reading(enum doubt doubt, unsigned notes)
{
    if (notes & NOTE_ENCRYPTED)
        return DOUBT_ENCRYPTED;
    if (notes & NOTE_TNEF_OR_RTF)
        return DOUBT_TNEF_OR_RTF;
    if ((notes & NOTE_ILLEGIBLE) || ((notes & NOTE_GARBLED) && doubt != DOUBT_NONE))
        return DOUBT_UNDECODABLE;
    return doubt;
}

size_t verdict_leaders(const struct verdict *verdict, int *leaders_r, size_t count)
{
    size_t found = 0;

    if (verdict->best == NO_CATEGORY || count == 0)
        return 0;
    leaders_r[found++] = verdict->best;
    for (int category = 0; category < (int)verdict->category_count; category++) {
        size_t place = found;

        if (category == verdict->best)
            continue;
        while (place > 1 && verdict->votes[leaders_r[place - 1]] < verdict->votes[category])
            place--;
        if (place == count)
            continue;
        if (found < count)
            found++;
        memmove(leaders_r + place + 1, leaders_r + place, (found - place - 1) * sizeof(int));
        leaders_r[place] = category;
    }
    return found;
}

const char *method_name(enum method method)
{
    return method_names[method];
}

bool method_parse(const char *name, enum method *method_r)
{
    for (int method = 0; method < METHOD_COUNT; method++) {
        if (strcasecmp(name, method_names[method]) == 0) {
            *method_r = method;
            return true;
        }
    }
    return false;
}

const char *doubt_name(enum doubt doubt)
{
    static const char *const names[] = {
        [DOUBT_NONE] = "none",
        [DOUBT_LOW_CONFIDENCE] = "low-confidence",
        [DOUBT_UNFAMILIAR] = "unfamiliar",
        [DOUBT_INBOX] = "inbox",
        [DOUBT_LITTLE_TEXT] = "too-little-text",
        [DOUBT_ENCRYPTED] = "encrypted",
        [DOUBT_TNEF_OR_RTF] = "tnef-or-rtf",
        [DOUBT_UNDECODABLE] = "undecodable",
        [DOUBT_MIXED_MODELS] = "mixed-models",
    };

    return names[doubt];
}

const char *limit_name_next(unsigned *notes)
{
    static const struct {
        unsigned note;
        const char *name;
    } limits[] = {
        {NOTE_TEXT_LIMIT, "text"},     {NOTE_DEPTH_LIMIT, "depth"},   {NOTE_PART_LIMIT, "parts"},
        {NOTE_HEADER_LIMIT, "header"}, {NOTE_INPUT_LIMIT, "input"},   {NOTE_MARK_LIMIT, "marks"},
        {NOTE_NO_MEMORY, "memory"},    {NOTE_GARBLED, "undecodable"},
    };

    for (size_t i = 0; i < sizeof(limits) / sizeof(limits[0]); i++) {
        if ((*notes & limits[i].note) != 0) {
            *notes &= ~limits[i].note;
            return limits[i].name;
        }
    }
    return NULL;
}
