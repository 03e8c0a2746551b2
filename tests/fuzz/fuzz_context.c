/* Any value, in every header that gives context and as a file name, must give keys in order. */
#include <glib.h>

#include "model/text/header.h"
#include "model/text/text.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct text_settings settings = TEXT_SETTINGS_DEFAULT;
    static const char *const names[] = {"References", "To",      "In-Reply-To", "From",
                                        "Cc",         "List-Id", "Message-ID"};
    g_autofree char *value = g_strndup(size > 0 ? (const char *)data : "", size);
    g_autofree char *subject = g_utf8_make_valid(value, -1);
    struct context context;

    context_start(&context, &settings);
    g_assert_true(context_take_file_name(&context, value, "shift_jis"));
    context_take_subject(&context, subject, strlen(subject));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        struct header_field field = {.start = names[i],
                                     .name_length = strlen(names[i]),
                                     .value = value,
                                     .value_length = strlen(value)};

        context_take_header(&context, &field);
    }
    g_assert_cmpuint(context.count, <=, CONTEXT_LIMIT);
    for (size_t i = 1; i < context.count; i++)
        g_assert_cmpuint(context.keys[i - 1].kind, <=, context.keys[i].kind);
    return 0;
}
