#include "trainer/archive/mail.h"

#include <string.h>

size_t mail_copy_size(const struct mail *mail)
{
    size_t size = strlen(mail->source) + 1 + strlen(mail->message_id) + 1 +
                  strlen(mail->references) + 1 + strlen(mail->stored_category) + 1;

    for (size_t i = 0; i < mail->category_count; i++)
        size += sizeof(char *) + strlen(mail->categories[i]) + 1;
    for (int field = 0; field < FIELD_COUNT; field++)
        size += mail->text.fields[field].length;
    return size + (-size & (sizeof(char *) - 1));
}

static const char *copy_bytes(char **cursor, const char *bytes, size_t length)
{
    const char *copy = memcpy(*cursor, bytes, length);

    *cursor += length;
    return copy;
}

static const char *copy_string(char **cursor, const char *string)
{
    return copy_bytes(cursor, string, strlen(string) + 1);
}

void mail_copy(const struct mail *mail, void *store, struct mail *copy_r)
{
    const char **categories = store;
    char *cursor = (char *)(categories + mail->category_count);

    *copy_r = *mail;
    copy_r->source = copy_string(&cursor, mail->source);
    copy_r->message_id = copy_string(&cursor, mail->message_id);
    copy_r->references = copy_string(&cursor, mail->references);
    copy_r->stored_category = copy_string(&cursor, mail->stored_category);
    copy_r->categories = categories;
    for (size_t i = 0; i < mail->category_count; i++)
        categories[i] = copy_string(&cursor, mail->categories[i]);
    for (int field = 0; field < FIELD_COUNT; field++) {
        struct text_span *span = &copy_r->text.fields[field];

        span->data = copy_bytes(&cursor, span->data, span->length);
    }
}
