#include "trainer/retrain/relay.h"

#include <string.h>

/* The members of struct mail, in order. GVariant copes with any bytes, and vets each `s`. */
#define MAIL_TYPE "(ayaayuasayayayxb)"

bool relay_send(void *parent, const struct mail *mail, struct failure *failure)
{
    GVariant *fields[FIELD_COUNT];

    (void)failure;
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        fields[i] = g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, mail->text.fields[i].data,
                                              mail->text.fields[i].length, 1);
    }
    child_send(parent,
               g_variant_new("(^ay@aayu@as^ay^ay^ay^ayb)", mail->source,
                             g_variant_new_array(NULL, fields, FIELD_COUNT), mail->text.notes,
                             g_variant_new_strv(mail->categories, (gssize)mail->category_count),
                             mail->message_id, mail->references, mail->stored_category, mail->date,
                             mail->unread));
    return true;
}

static bool deliver(GVariant *item, const struct archive_request *request, struct failure *failure)
{
    struct mail mail = {0};
    g_autoptr(GVariant) fields = NULL;
    g_autofree const char **categories = NULL;
    gboolean unread;

    g_variant_get(item, "(^&ay@aayu^a&s^&ay^&ay^&ay^&ayb)", &mail.source, &fields, &mail.text.notes,
                  &categories, &mail.message_id, &mail.references, &mail.stored_category,
                  &mail.date, &unread);
    if (g_variant_n_children(fields) != FIELD_COUNT)
        return fail(failure, EX_SOFTWARE, "a reading process sent a damaged message");
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        g_autoptr(GVariant) field = g_variant_get_child_value(fields, i);
        size_t length;
        const char *data = g_variant_get_fixed_array(field, &length, 1); /* points into `item` */

        mail.text.fields[i] = (struct text_span){length > 0 ? data : "", length};
    }
    mail.unread = unread;
    mail.categories = categories;
    while (categories[mail.category_count] != NULL)
        tally_read(request->tally, categories[mail.category_count++]);
    return request->sink(request->sink_context, &mail, failure);
}

/* The JSON does not say which category an unreadable file was in, but then nothing shows that. */
static void add_skipped(struct tally *tally, const char *category, json_t *reasons,
                        json_t *unreadable)
{
    const char *reason;
    json_t *count;

    json_object_foreach(reasons, reason, count)
    {
        for (json_int_t i = 0; i < json_integer_value(count); i++) {
            void *file = strcmp(reason, "unreadable") == 0 ? json_object_iter(unreadable) : NULL;
            const char *error = json_string_value(json_object_iter_value(file));

            if (error == NULL) {
                tally_skip(tally, category, reason);
            } else {
                tally_unreadable(tally, category, json_object_iter_key(file), error);
                json_object_del(unreadable, json_object_iter_key(file));
            }
        }
    }
}

bool relay_receive(struct child *child, const struct archive_request *request,
                   struct failure *failure)
{
    const char *name;
    json_t *value;

    for (GVariant *next; (next = child_receive(child, G_VARIANT_TYPE(MAIL_TYPE))) != NULL;) {
        g_autoptr(GVariant) item = next;

        if (!deliver(item, request, failure))
            return false;
    }

    json_auto_t *tally = child_finish(child, failure);

    json_object_foreach(json_object_get(tally, "categories"), name, value)
    {
        add_skipped(request->tally, name, json_object_get(value, "skipped"),
                    json_object_get(tally, "unreadable"));
    }
    json_object_foreach(json_object_get(tally, "skipped_folders"), name, value)
    {
        if (json_is_string(value))
            tally_skip_folder(request->tally, name, json_string_value(value));
    }
    return tally != NULL;
}
