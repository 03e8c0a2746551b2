#include "model/tag/tag.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "model/tag/phrase.h"

static const char *const suffixes[TAG_KIND_COUNT] = {
    [TAG_CATEGORY] = "Category",
    [TAG_VOTES] = "Votes",
    [TAG_STATUS] = "Status",
    [TAG_FILED] = "Filed",
};

/* One "key=value" of Votes or Status, before encoding. */
struct item {
    char text[2 * CATEGORY_NAME_LIMIT + 64];
    char *end;
};

static void item_start(struct item *item, const char *text)
{
    item->end = stpcpy(item->text, text);
}

static void item_text(struct item *item, const char *text)
{
    item->end = stpcpy(item->end, text);
}

static void item_number(struct item *item, const char *before, uint32_t number)
{
    item->end += sprintf(item->end, "%s%" PRIu32, before, number);
}

/* A name that holds our own punctuation is quoted, so that it cannot pass for another item. */
static void item_name(struct item *item, const char *name)
{
    if (strpbrk(name, ",;=\"\\") == NULL) {
        item_text(item, name);
        return;
    }
    *item->end++ = '"';
    for (; *name != '\0'; name++) {
        if (*name == '"' || *name == '\\')
            *item->end++ = '\\';
        *item->end++ = *name;
    }
    item_text(item, "\"");
}

/* Sends the item on, now that another is known to follow it, and starts that one. */
static void item_next(struct item *item, struct phrase *phrase, const char *mark, const char *text)
{
    item_text(item, mark);
    phrase_add(phrase, item->text);
    item_start(item, text);
}

static size_t choose_shown(const struct verdict *verdict, size_t wanted, int *shown_r)
{
    size_t count = MIN(wanted, verdict->category_count);

    if (verdict->best != NO_CATEGORY)
        return verdict_leaders(verdict, shown_r, count);
    /* No votes at all is a tie, and ties go by name. */
    for (size_t i = 0; i < count; i++)
        shown_r[i] = (int)i;
    return count;
}

static void write_votes(struct phrase *phrase, const struct model *model,
                        const struct verdict *verdict, size_t wanted)
{
    int shown[CATEGORY_LIMIT];
    size_t count = choose_shown(verdict, wanted, shown);
    struct item item;

    item_start(&item, "");
    for (size_t i = 0; i < count && phrase->length + 2UL * TAG_ITEM_SIZE < TAG_VALUE_SIZE; i++) {
        if (i > 0)
            item_next(&item, phrase, ",", "");
        item_name(&item, model_category_name(model, shown[i]));
        item_number(&item, "=", verdict->votes[shown[i]]);
    }
    phrase_add(phrase, item.text);
}

static void write_status(struct phrase *phrase, const struct model *model,
                         const struct verdict *verdict)
{
    uint32_t percent = (uint32_t)lround(verdict->confidence * 100);
    unsigned notes = verdict->notes;
    const char *limit = limit_name_next(&notes);
    struct item item;

    item_start(&item, "confidence");
    item_number(&item, "=", percent / 100);
    item_number(&item, percent % 100 < 10 ? ".0" : ".", percent % 100);
    item_next(&item, phrase, ";", "method=");
    item_text(&item, method_name(verdict->method));
    if (verdict->doubt != DOUBT_NONE) {
        item_next(&item, phrase, ";", "reason=");
        item_text(&item, doubt_name(verdict->doubt));
    }
    if (limit != NULL) {
        item_next(&item, phrase, ";", "limit=");
        item_text(&item, limit);
        while ((limit = limit_name_next(&notes)) != NULL) {
            item_text(&item, ",");
            item_text(&item, limit);
        }
    }
    if (verdict->imcm_best != NO_CATEGORY) {
        item_next(&item, phrase, ";", "imcm=");
        item_name(&item, model_category_name(model, verdict->imcm_best));
        item_number(&item, ":", verdict->imcm_votes);
        item_number(&item, "/", verdict->imcm_total);
    }
    if (verdict->sr_best != NO_CATEGORY) {
        item_next(&item, phrase, ";", "sr=");
        item_name(&item, model_category_name(model, verdict->sr_best));
    }
    if (model != NULL) {
        item_next(&item, phrase, ";", "model=");
        item_text(&item, model_id(model));
    }
    phrase_add(phrase, item.text);
}

const char *tag_category(const struct model *model, const struct verdict *verdict)
{
    return verdict->doubt == DOUBT_NONE ? model_category_name(model, verdict->best) : UNSURE_NAME;
}

void tag_category_value(const char *category, char value_r[TAG_ITEM_SIZE])
{
    struct phrase phrase = phrase_start(value_r, 0, NULL);

    phrase_add(&phrase, category);
}

bool tag_format(const struct tag_settings *settings, enum tag_kind kind, const struct model *model,
                const struct verdict *verdict, const char *newline, struct tag_header *header_r)
{
    struct phrase phrase;

    tag_name(settings, kind, header_r->name);
    phrase = phrase_start(header_r->value, strlen(header_r->name) + strlen(": "), newline);
    if (kind == TAG_CATEGORY)
        tag_category_value(tag_category(model, verdict), header_r->value);
    else if (kind == TAG_VOTES)
        write_votes(&phrase, model, verdict, settings->votes);
    else if (kind == TAG_STATUS)
        write_status(&phrase, model, verdict);
    return header_r->value[0] != '\0';
}

void tag_add_thread_route(struct tag_header *status, const char *newline)
{
    size_t length = strlen(status->value);

    snprintf(status->value + length, sizeof(status->value) - length, ";%s " TAG_THREAD_ROUTE,
             newline);
}

static size_t prefix_length(const struct tag_settings *settings)
{
    size_t length = strlen(settings->prefix);

    return length > 0 && settings->prefix[length - 1] == '-' ? length - 1 : length;
}

void tag_name(const struct tag_settings *settings, enum tag_kind kind, char name_r[TAG_NAME_SIZE])
{
    char *end = mempcpy(name_r, settings->prefix, prefix_length(settings));

    stpcpy(stpcpy(end, "-"), suffixes[kind]);
}

enum tag_kind tag_recognise(const struct tag_settings *settings, const char *name, size_t length)
{
    size_t skipped = prefix_length(settings) + 1;

    /* "Name : value" is an obsolete form that mail readers still accept. */
    while (length > 0 && (name[length - 1] == ' ' || name[length - 1] == '\t'))
        length--;
    if (length <= skipped || name[skipped - 1] != '-' ||
        g_ascii_strncasecmp(name, settings->prefix, skipped - 1) != 0)
        return TAG_NOT_OURS;
    for (int kind = 0; kind < TAG_KIND_COUNT; kind++) {
        if (length - skipped == strlen(suffixes[kind]) &&
            g_ascii_strncasecmp(name + skipped, suffixes[kind], length - skipped) == 0)
            return kind;
    }
    return TAG_NOT_OURS;
}

bool tag_prefix_is_valid(const char *prefix)
{
    return g_ascii_isalpha(prefix[0]) &&
           prefix[strspn(prefix, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-")] == '\0';
}
