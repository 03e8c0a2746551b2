/* Both header splitters must find the same fields, and any value must decode to clean UTF-8. */
#include <glib.h>

#include "model/text/encoded_words.h"
#include "model/text/header.h"
#include "model/text/message.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void list_field(void *list, const char *name, const char *value)
{
    g_string_append_printf(list, "%s:%s\n", name, value);
}

static void split_in_memory(const char *bytes, size_t size, GString *list)
{
    const char *cursor = header_block_start(bytes, bytes + size);
    struct header_field field;

    while (header_field_next(&cursor, bytes + size, &field)) {
        g_autofree char *name = g_strndup(field.start, field.name_length);
        g_autofree char *value = g_malloc(field.value_length + 1);

        g_assert_true(field.start + field.length == cursor);
        header_unfold(field.value, field.value_length, value);
        list_field(list, name, value);

        g_autofree char *decoded = encoded_words_decode(value, size % 2 ? "utf-8" : "gbk");
        g_assert_true(g_utf8_validate(decoded, -1, NULL) && strpbrk(decoded, "\r\n\033") == NULL);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text_settings settings = TEXT_SETTINGS_DEFAULT;
    struct message *reader = message_new(&settings);
    g_autoptr(GString) in_memory = g_string_new(NULL);
    g_autoptr(GString) streamed = g_string_new(NULL);

    split_in_memory((const char *)data, size, in_memory);
    message_observe(reader, list_field, streamed);
    message_feed(reader, (const char *)data, size);
    if (!(message_finish(reader)->notes & NOTE_HEADER_LIMIT))
        g_assert_cmpstr(streamed->str, ==, in_memory->str);
    message_free(&reader);
    return 0;
}
