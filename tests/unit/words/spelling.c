#include "tests/unit/words/spelling.h"

static struct segmenter *segmenter;

const struct words *cut_fields(const char *subject, const char *headers, const char *body)
{
    struct text text = {
        .fields = {{subject, strlen(subject)}, {headers, strlen(headers)}, {body, strlen(body)}},
    };

    if (!segmenter)
        segmenter = segmenter_new();
    const struct words *words = segmenter_run(segmenter, &text);
    assert_non_null(words);
    return words;
}

const struct words *cut_body(const char *body)
{
    return cut_fields("", "", body);
}

char *spell(const struct words *words)
{
    static const char *const zones[] = {"subject", "headers", "body", "quoted", "signature"};
    GString *out = g_string_new("");
    unsigned zone = ZONE_BODY;

    for (const struct word *word = words->list; word < words->list + words->count; word++) {
        if (out->len > 0)
            g_string_append_c(out, word->joined ? '+' : ' ');
        if (word->zone != zone)
            g_string_append_printf(out, "[%s] ", zones[word->zone]);
        zone = word->zone;
        g_string_append_len(out, words->text + word->offset, word->length);
        assert_true(word->hash == word_hash(words->text + word->offset, word->length));
    }
    return g_string_free(out, FALSE);
}

void assert_words(const char *body, const char *expected)
{
    g_autofree char *found = spell(cut_body(body));

    assert_string_equal(found, expected);
}

int free_segmenter(void **state)
{
    (void)state;
    segmenter_free(&segmenter);
    return 0;
}
