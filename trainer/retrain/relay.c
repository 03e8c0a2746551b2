#include "trainer/retrain/relay.h"

#include "trainer/base/safe_text.h"

/* Each item is a GVariant that holds one of these. GVariant copes with any bytes, and vets an `s`.
 */
#define SKIPPED_TYPE "(sst)" /* a category, a reason and a count */
#define PASSED_TYPE "(bss)"  /* whether it is a folder, a path and a reason */
#define INBOX_TYPE "(bb)"    /* whether an archive has an inbox, and whether one lacks it */
/* The members of struct text and of struct mail, in order. */
#define TEXT_TYPE "(aayuba(tu))"
#define MAIL_TYPE "(ay" TEXT_TYPE "uasayaybbb)"

static void send_value(FILE *parent, GVariant *value)
{
    g_autoptr(GVariant) item = g_variant_ref_sink(g_variant_new_variant(value));

    child_send(parent, g_variant_get_data(item), g_variant_get_size(item));
}

static GVariant *pack_text(const struct text *text)
{
    GVariant *fields[FIELD_COUNT];
    struct context_key keys[CONTEXT_LIMIT];

    for (size_t i = 0; i < FIELD_COUNT; i++) {
        fields[i] = g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, text->fields[i].data,
                                              text->fields[i].length, 1);
    }
    memset(keys, 0, sizeof(keys)); /* the padding is sent too */
    for (size_t i = 0; i < text->context_count; i++) {
        keys[i].key = text->context[i].key;
        keys[i].kind = text->context[i].kind;
    }
    return g_variant_new("(@aayub@a(tu))", g_variant_new_array(NULL, fields, FIELD_COUNT),
                         text->notes, text->is_reply,
                         g_variant_new_fixed_array(G_VARIANT_TYPE("(tu)"), keys,
                                                   text->context_count, sizeof(*keys)));
}

/* The text points into `packed`. */
static bool unpack_text(GVariant *packed, struct text *text_r)
{
    g_autoptr(GVariant) fields = NULL;
    g_autoptr(GVariant) context = NULL;
    gboolean is_reply;

    g_variant_get(packed, "(@aayub@a(tu))", &fields, &text_r->notes, &is_reply, &context);
    text_r->is_reply = is_reply;

    const struct context_key *keys =
        g_variant_get_fixed_array(context, &text_r->context_count, sizeof(*keys));
    if (g_variant_n_children(fields) != FIELD_COUNT || text_r->context_count > CONTEXT_LIMIT)
        return false;
    for (size_t i = 0; i < text_r->context_count; i++) {
        if (keys[i].kind >= CONTEXT_KINDS)
            return false;
        text_r->context[i] = keys[i];
    }
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        g_autoptr(GVariant) field = g_variant_get_child_value(fields, i);
        size_t length;
        const char *data = g_variant_get_fixed_array(field, &length, 1);

        text_r->fields[i] = (struct text_span){length > 0 ? data : "", length};
    }
    return true;
}

bool relay_send(void *parent, const struct mail *mail, struct failure *failure)
{
    (void)failure;
    send_value(parent,
               g_variant_new("(^ay@" TEXT_TYPE "u@as^ay^aybbb)", mail->source,
                             pack_text(&mail->text), mail->kind,
                             g_variant_new_strv(mail->categories, (gssize)mail->category_count),
                             mail->stored_category, mail->date, mail->unread, mail->auto_filed,
                             mail->by_thread));
    return true;
}

static bool deliver(GVariant *item, const struct archive_request *request, struct failure *failure)
{
    struct mail mail = {0};
    g_autoptr(GVariant) text = NULL;
    g_autofree const char **categories = NULL;
    guint32 kind;
    gboolean unread;
    gboolean auto_filed;
    gboolean by_thread;

    g_variant_get(item, "(^&ay@" TEXT_TYPE "u^a&s^&ay^&aybbb)", &mail.source, &text, &kind,
                  &categories, &mail.stored_category, &mail.date, &unread, &auto_filed, &by_thread);
    if (!unpack_text(text, &mail.text) || kind > MAIL_UNSORTED ||
        (kind == MAIL_FILED) != (categories[0] != NULL))
        return fail(failure, EX_SOFTWARE, "a reading process sent a damaged message");
    mail.kind = kind;
    mail.unread = unread;
    mail.auto_filed = auto_filed;
    mail.by_thread = by_thread;
    mail.categories = categories;
    mail.category_count = g_strv_length((char **)categories);
    tally_read_mail(request->tally, &mail);
    return request->sink(request->sink_context, &mail, failure);
}

static void send_passed(FILE *parent, GTree *paths, bool folders)
{
    for (GTreeNode *node = g_tree_node_first(paths); node; node = g_tree_node_next(node))
        send_value(parent, g_variant_new(PASSED_TYPE, folders, g_tree_node_key(node),
                                         g_tree_node_value(node)));
}

void relay_send_tally(FILE *parent, const struct tally *tally)
{
    for (GTreeNode *row = g_tree_node_first(tally->rows); row; row = g_tree_node_next(row)) {
        GTree *reasons = ((struct tally_row *)g_tree_node_value(row))->skipped;

        for (GTreeNode *node = g_tree_node_first(reasons); node; node = g_tree_node_next(node)) {
            guint64 count = *(size_t *)g_tree_node_value(node);

            send_value(parent, g_variant_new(SKIPPED_TYPE, g_tree_node_key(row),
                                             g_tree_node_key(node), count));
        }
    }
    send_passed(parent, tally->folders, true);
    send_passed(parent, tally->unreadable, false);
    send_value(parent, g_variant_new(INBOX_TYPE, tally->has_inbox, tally->lacks_inbox));
}

static void add_to_tally(GVariant *item, struct tally *tally)
{
    const char *name;
    const char *reason;
    guint64 count;
    gboolean folder;
    gboolean has_inbox;
    gboolean lacks_inbox;

    if (g_variant_is_of_type(item, G_VARIANT_TYPE(SKIPPED_TYPE))) {
        g_variant_get(item, "(&s&st)", &name, &reason, &count);
        tally_add_skipped(tally, name, reason, count);
    } else if (g_variant_is_of_type(item, G_VARIANT_TYPE(PASSED_TYPE))) {
        g_variant_get(item, "(b&s&s)", &folder, &name, &reason);
        g_tree_insert(folder ? tally->folders : tally->unreadable, safe_text(name),
                      safe_text(reason));
    } else if (g_variant_is_of_type(item, G_VARIANT_TYPE(INBOX_TYPE))) {
        g_variant_get(item, INBOX_TYPE, &has_inbox, &lacks_inbox);
        tally->has_inbox |= has_inbox;
        tally->lacks_inbox |= lacks_inbox;
    }
}

bool relay_receive(struct child *child, const struct archive_request *request,
                   struct failure *failure)
{
    for (GBytes *next; (next = child_receive(child)) != NULL;) {
        g_autoptr(GBytes) bytes = next;
        g_autoptr(GVariant) box = g_variant_new_from_bytes(G_VARIANT_TYPE_VARIANT, bytes, false);
        g_autoptr(GVariant) item = g_variant_get_variant(box);

        if (!g_variant_is_of_type(item, G_VARIANT_TYPE(MAIL_TYPE)))
            add_to_tally(item, request->tally);
        else if (!deliver(item, request, failure))
            return false;
    }
    return child_finish(child, failure);
}
