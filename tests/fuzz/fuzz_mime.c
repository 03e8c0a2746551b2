/* Any bytes must give the same well-formed text, however they reach the reader. */
#include "tests/unit/message/feeding.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text_settings settings = TEXT_SETTINGS_DEFAULT;
    g_autoptr(GString) mail = g_string_new_len((const char *)data, (gssize)size);

    /* Far below any real setting, so that short inputs meet the limit. */
    if (size % 2 == 1)
        settings.limit = 100;

    /* An assertion aborts, and so libFuzzer keeps the input; after g_error() it would not. */
    g_assert_cmpstr(find_disagreement(&settings, mail, (guint32)size), ==, NULL);
    return 0;
}
