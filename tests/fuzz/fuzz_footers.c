/* Taking footers or an archiver's notices out of any body leaves some of its lines, in order. */
#include <glib.h>
#include <string.h>

#include "model/text/scrub_notice.h"
#include "trainer/archive/footers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static size_t line_length(struct text_span text)
{
    const char *newline = memchr(text.data, '\n', text.length);

    return newline != NULL ? (size_t)(newline - text.data) + 1 : text.length;
}

static void assert_keeps_whole_lines(struct text_span before, struct text_span after)
{
    while (after.length > 0) {
        size_t length = line_length(before);

        g_assert_cmpuint(length, >, 0);
        if (length == line_length(after) && memcmp(before.data, after.data, length) == 0)
            after = (struct text_span){after.data + length, after.length - length};
        before = (struct text_span){before.data + length, before.length - length};
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct text_span body = {(const char *)data, size};
    struct text text = {.fields[FIELD_BODY] = body, .context_count = 2};
    struct footers *footers = footers_new();
    struct buffer buffer = {0};

    for (uint64_t number = 0; number < 5; number++) {
        text.context[0] = (struct context_key){number, CONTEXT_SENDER};
        text.context[1] = (struct context_key){number, CONTEXT_SUBJECT};
        footers_note(footers, "list", &text);
    }
    footers_settle(footers);
    footers_remove(footers, &text);
    assert_keeps_whole_lines(body, text.fields[FIELD_BODY]);
    footers_free(&footers);

    buffer_add(&buffer, body.data, body.length);
    scrub_notices_remove(&buffer, 0);
    assert_keeps_whole_lines(body, (struct text_span){buffer.data, buffer.length});
    buffer_free(&buffer);
    return 0;
}
