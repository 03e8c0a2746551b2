#include "trainer/archive/footers.h"

#include <glib.h>
#include <string.h>
#include <xxhash.h>

enum {
    KEY_LENGTH_MIN = 10,
    KEY_LENGTH_MAX = 32,   /* what follows may differ from one message to the next */
    NOTED_LINE_LIMIT = 48, /* of one message, from its end */
    WITNESSES = 5,         /* different senders, and different subjects */
    PERCENT_MIN = 10,      /* of the category's messages */
};

struct line {
    uint64_t key;
    const char *start;
    const char *end; /* past its line end */
    bool opens;      /* its paragraph */
};

struct witnesses {
    uint32_t keys[WITNESSES];
    uint32_t count;
};

struct recurrence {
    uint64_t key;
    size_t messages;
    size_t last_message;
    struct witnesses senders;
    struct witnesses subjects;
};

struct sample {
    size_t messages;
    GHashTable *lines; /* a set of struct recurrence, by key */
};

struct footers {
    GHashTable *samples; /* category to struct sample */
    GHashTable *settled; /* a set of keys */
    GArray *candidates;  /* the current message's, as struct line */
    GString *body;
};

static GHashTable *key_set_new(void)
{
    return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

static void sample_free(void *sample)
{
    g_hash_table_unref(((struct sample *)sample)->lines);
    g_free(sample);
}

struct footers *footers_new(void)
{
    struct footers *footers = g_new(struct footers, 1);

    footers->samples = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, sample_free);
    footers->settled = key_set_new();
    footers->candidates = g_array_new(false, false, sizeof(struct line));
    footers->body = g_string_new(NULL);
    return footers;
}

void footers_free(struct footers **footers)
{
    if (*footers == NULL)
        return;
    g_hash_table_unref((*footers)->samples);
    g_hash_table_unref((*footers)->settled);
    g_array_unref((*footers)->candidates);
    g_string_free((*footers)->body, TRUE);
    g_clear_pointer(footers, g_free);
}

/* The start of a line, less quoting, blanks and digits. Returns its length. */
static size_t spell(const struct line *line, char spelling_r[KEY_LENGTH_MAX])
{
    size_t length = 0;

    for (const char *at = line->start; at < line->end && length < KEY_LENGTH_MAX; at++) {
        if (*at != '>' && !g_ascii_isspace(*at) && !g_ascii_isdigit(*at))
            spelling_r[length++] = *at;
    }
    return length;
}

static bool is_rule(const char *spelling, size_t length)
{
    return length >= 2 && g_ascii_ispunct(spelling[0]) &&
           memcmp(spelling, spelling + 1, length - 1) == 0;
}

static bool is_header(const struct line *line)
{
    const char *at = line->start;

    while (at < line->end && (*at == '>' || g_ascii_isspace(*at)))
        at++;
    while (at < line->end && *at != ':' && !g_ascii_isspace(*at))
        at++;
    return at < line->end && *at == ':';
}

/* An address counts too, but not in the headers of forwarded mail. */
static bool has_link(const struct line *line)
{
    size_t length = (size_t)(line->end - line->start);
    const char *sign = memchr(line->start, '@', length);

    return memmem(line->start, length, "://", 3) != NULL ||
           (sign != NULL && memchr(sign, '.', line->end - sign) != NULL && !is_header(line));
}

/*
 * A footer is a paragraph, not the first, that has a link or follows a rule. The rule counts as
 * part of the line below it.
 */
static void find_candidates(GArray *candidates, const struct text_span *body)
{
    const char *end = body->data + body->length;
    const char *rule = NULL; /* with nothing but blank lines since */
    size_t paragraphs = 0;
    size_t length = 0;
    guint certain = 0;
    bool marked = false;

    g_array_set_size(candidates, 0);
    for (struct line line = {.start = body->data}; line.start < end; line.start = line.end) {
        const char *newline = memchr(line.start, '\n', end - line.start);
        char spelling[KEY_LENGTH_MAX];
        bool after_blank = length == 0;

        line.end = newline != NULL ? newline + 1 : end;
        length = spell(&line, spelling);
        if (is_rule(spelling, length)) {
            rule = line.start;
            continue;
        }
        if (length == 0)
            continue;
        if (after_blank || rule != NULL) {
            g_array_set_size(candidates, certain);
            paragraphs++;
            marked = rule != NULL;
            line.opens = true;
        }
        marked |= has_link(&line);
        line.key = XXH3_64bits(spelling, length);
        line.start = rule != NULL ? rule : line.start;
        rule = NULL;
        if (length >= KEY_LENGTH_MIN && (!is_header(&line) || has_link(&line))) {
            g_array_append_val(candidates, line);
            line.opens = false;
        }
        if (marked && paragraphs > 1)
            certain = candidates->len;
    }
    g_array_set_size(candidates, certain);
}

static void add_witness(struct witnesses *witnesses, const struct text *text,
                        enum context_kind kind)
{
    for (size_t i = 0; i < text->context_count && witnesses->count < WITNESSES; i++) {
        uint32_t key = (uint32_t)text->context[i].key;
        bool is_new = text->context[i].kind == kind;

        for (uint32_t j = 0; is_new && j < witnesses->count; j++)
            is_new = witnesses->keys[j] != key;
        if (is_new)
            witnesses->keys[witnesses->count++] = key;
    }
}

void footers_note(struct footers *footers, const char *category, const struct text *text)
{
    struct sample *sample = g_hash_table_lookup(footers->samples, category);
    GArray *candidates = footers->candidates;

    if (sample == NULL) {
        sample = g_new(struct sample, 1);
        *sample = (struct sample){.lines = key_set_new()};
        g_hash_table_insert(footers->samples, g_strdup(category), sample);
    }
    sample->messages++;
    find_candidates(candidates, &text->fields[FIELD_BODY]);
    for (guint i = candidates->len - MIN(candidates->len, NOTED_LINE_LIMIT); i < candidates->len;
         i++) {
        uint64_t key = g_array_index(candidates, struct line, i).key;
        struct recurrence *line = g_hash_table_lookup(sample->lines, &key);

        if (line == NULL) {
            line = g_new(struct recurrence, 1);
            *line = (struct recurrence){.key = key};
            g_hash_table_add(sample->lines, line);
        }
        line->messages += line->last_message != sample->messages;
        line->last_message = sample->messages;
        add_witness(&line->senders, text, CONTEXT_SENDER);
        add_witness(&line->subjects, text, CONTEXT_SUBJECT);
    }
}

static gboolean settle_sample(void *category, void *value, void *settled)
{
    const struct sample *sample = value;
    GHashTableIter lines;
    void *next;

    (void)category;
    for (g_hash_table_iter_init(&lines, sample->lines);
         g_hash_table_iter_next(&lines, &next, NULL);) {
        const struct recurrence *line = next;

        if (line->senders.count == WITNESSES && line->subjects.count == WITNESSES &&
            100 * line->messages >= PERCENT_MIN * sample->messages)
            g_hash_table_add(settled, g_memdup2(&line->key, sizeof(line->key)));
    }
    return TRUE;
}

/* They go from every category alike, or those that kept one would be known by it. */
void footers_settle(struct footers *footers)
{
    g_hash_table_foreach_remove(footers->samples, settle_sample, footers->settled);
}

void footers_remove(struct footers *footers, struct text *text)
{
    struct text_span *body = &text->fields[FIELD_BODY];
    const char *kept = body->data;
    bool in_footer = false;

    if (g_hash_table_size(footers->settled) == 0)
        return;
    find_candidates(footers->candidates, body);
    g_string_truncate(footers->body, 0);
    for (guint i = 0; i < footers->candidates->len; i++) {
        const struct line *line = &g_array_index(footers->candidates, struct line, i);
        bool recurs = g_hash_table_contains(footers->settled, &line->key);

        /* Colleagues' signatures share lines too, but each opens with its own name. */
        in_footer = line->opens ? recurs : in_footer;
        if (in_footer && recurs) {
            g_string_append_len(footers->body, kept, line->start - kept);
            kept = line->end;
        }
    }
    g_string_append_len(footers->body, kept, body->data + body->length - kept);
    *body = (struct text_span){footers->body->str, footers->body->len};
}
