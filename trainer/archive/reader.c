#include "trainer/archive/reader.h"

#include <errno.h>
#include <gmime/gmime.h>
#include <stdlib.h>
#include <string.h>

#include "model/score/verdict.h"
#include "model/text/encoded_words.h"

static void keep_header(void *context, const char *name, const char *value)
{
    struct reader *reader = context;

    for (int kept = 0; kept < KEPT_COUNT; kept++) {
        if (reader->kept[kept]->len == 0 && reader->kept_names[kept] != NULL &&
            g_ascii_strcasecmp(name, reader->kept_names[kept]) == 0)
            g_string_assign(reader->kept[kept], value);
    }
}

bool reader_init(struct reader *reader, const struct archive_request *request, bool labelled,
                 struct failure *failure)
{
    *reader = (struct reader){
        .request = request,
        .failure = failure,
        .path = g_string_new(NULL),
        .message = message_new(request->text),
        .kept_names = {"Message-ID", "References", "In-Reply-To", "Date", "Newsgroups",
                       request->category_header},
        .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .categories = g_ptr_array_new(),
    };
    for (int kept = 0; kept < KEPT_COUNT; kept++)
        reader->kept[kept] = g_string_new(NULL);
    if (reader->message == NULL)
        return fail_no_memory(failure);
    if (labelled)
        message_observe(reader->message, keep_header, reader);
    return true;
}

void reader_clear(struct reader *reader)
{
    for (int kept = 0; kept < KEPT_COUNT; kept++)
        g_string_free(reader->kept[kept], TRUE);
    g_ptr_array_unref(reader->categories);
    g_hash_table_unref(reader->known);
    message_free(&reader->message);
    g_string_free(reader->path, TRUE);
}

void reader_begin_message(struct reader *reader, const struct place *place)
{
    message_reset(reader->message);
    if (place->settings == NULL)
        return;
    reader->kept_names[KEPT_LABELS] = place->header;
    for (int kept = 0; kept < KEPT_COUNT; kept++)
        g_string_truncate(reader->kept[kept], 0);
    g_ptr_array_set_size(reader->categories, 0);
}

static void add_category(struct reader *reader, const char *category)
{
    char *known = g_hash_table_lookup(reader->known, category);

    if (known == NULL)
        g_hash_table_add(reader->known, known = g_strdup(category));
    if (!g_ptr_array_find(reader->categories, known, NULL))
        g_ptr_array_add(reader->categories, known);
}

static void add_label(struct reader *reader, const struct place *place, const char *name)
{
    g_autofree char *reason = NULL;
    g_autofree char *category = category_for_name(place->settings, name, name_role(name), &reason);

    if (category != NULL)
        add_category(reader, category);
    else
        tally_skip_folder(reader->request->tally, name, reason);
}

/* Like file_message(), fills in reader->categories and returns why it might be empty. */
static const char *file_by_header(struct reader *reader, const struct place *place,
                                  struct mail *mail)
{
    struct labels labels = labels_parse(place->header, reader->kept[KEPT_LABELS]->str);
    g_autoptr(GPtrArray) names = labels.names;

    mail->unread |= labels.unread;
    if (labels.discarded)
        return "trashed";
    if (names->len > LABEL_LIMIT)
        return "with too many labels";
    for (size_t i = 0; i < names->len; i++)
        add_label(reader, place, names->pdata[i]);
    return "without a topic's label";
}

/* comp/os/1 belongs to comp.os if it says so itself; billing/2019/1 belongs to billing. */
static bool is_spooled_article(const struct reader *reader, const struct place *place)
{
    g_autoptr(GPtrArray) groups = NULL;

    if (place->header != NULL || place->group == NULL || place->depth < 2 ||
        reader->kept[KEPT_NEWSGROUPS]->len == 0)
        return false;
    groups = labels_parse("Newsgroups", reader->kept[KEPT_NEWSGROUPS]->str).names;
    return g_ptr_array_find_with_equal_func(groups, place->group, g_str_equal, NULL);
}

static const char *file_message(struct reader *reader, const struct place *place,
                                struct stored stored, struct mail *mail)
{
    if (place->header != NULL && reader->kept[KEPT_LABELS]->len > 0)
        return file_by_header(reader, place, mail);
    if (stored.numbered && is_spooled_article(reader, place)) {
        add_label(reader, place, place->group);
        return "in a skipped newsgroup";
    }
    if (place->category != NULL)
        add_category(reader, place->category);
    return place->header != NULL ? "without the category header" : "outside any category";
}

static int64_t parse_date(const char *value)
{
    g_autoptr(GDateTime) date = value[0] != '\0' ? g_mime_utils_header_decode_date(value) : NULL;

    return date != NULL ? MAX(g_date_time_to_unix(date), 0) : 0;
}

static void describe(struct reader *reader, struct mail *mail)
{
    GString **kept = reader->kept;

    if (kept[KEPT_VERDICT]->len > 0) {
        char *decoded = encoded_words_decode(kept[KEPT_VERDICT]->str, "utf-8");

        g_string_assign(kept[KEPT_VERDICT], decoded != NULL ? decoded : "");
        free(decoded);
    }
    if (kept[KEPT_REFERENCES]->len > 0 && kept[KEPT_IN_REPLY_TO]->len > 0)
        g_string_append_c(kept[KEPT_REFERENCES], ' ');
    g_string_append(kept[KEPT_REFERENCES], kept[KEPT_IN_REPLY_TO]->str);

    mail->categories = (const char *const *)reader->categories->pdata;
    mail->category_count = reader->categories->len;
    mail->message_id = kept[KEPT_MESSAGE_ID]->str;
    mail->references = kept[KEPT_REFERENCES]->str;
    mail->stored_category = kept[KEPT_VERDICT]->str;
    mail->date = parse_date(kept[KEPT_DATE]->str);
}

bool reader_end_message(struct reader *reader, const struct place *place, struct stored stored)
{
    const struct archive_request *request = reader->request;
    struct mail mail = {
        .source = reader->path->str,
        .text = *message_finish(reader->message),
        .message_id = "",
        .references = "",
        .stored_category = "",
        .unread = stored.unread,
    };

    mail.text.notes |= stored.notes;
    if (place->settings != NULL) {
        const char *reason = file_message(reader, place, stored, &mail);

        if (reader->categories->len == 0 && place->skipped != NULL)
            return reader_skip(reader, place, reason);
        if (reader->categories->len == 0) {
            tally_skip(request->tally, "", reason);
            return true;
        }
        if (g_hash_table_size(reader->known) > CATEGORY_LIMIT)
            return fail(reader->failure, EX_DATAERR,
                        "more than %d categories, which is the limit, at %s; choose some with "
                        "categories.include, or merge them with categories.rename",
                        CATEGORY_LIMIT, mail.source);
        describe(reader, &mail);
        for (size_t i = 0; i < mail.category_count; i++)
            tally_read(request->tally, mail.categories[i]);
    }
    reader->messages++;
    return request->sink(request->sink_context, &mail, reader->failure);
}

/* A dotted folder, such as .git, shows itself to be a category only by its cur/ and new/. */
static const char *row_name(const struct place *place)
{
    if (place->category == NULL || place->header != NULL || place->kind == PLACE_DOTTED)
        return "";
    return place->category;
}

bool reader_skip(struct reader *reader, const struct place *place, const char *reason)
{
    if (place->skipped != NULL)
        tally_skip_folder(reader->request->tally, place->name, place->skipped);
    else
        tally_skip(reader->request->tally, row_name(place), reason);
    return true;
}

bool reader_skip_unreadable(struct reader *reader, const struct place *place, const char *error)
{
    tally_unreadable(reader->request->tally, row_name(place), reader->path->str, error);
    return true;
}

size_t reader_push_path(struct reader *reader, const char *name)
{
    size_t length = reader->path->len;

    if (length > 0 && reader->path->str[length - 1] != '/')
        g_string_append_c(reader->path, '/');
    g_string_append(reader->path, name);
    return length;
}

bool reader_fail(struct reader *reader, int status, const char *error)
{
    return fail(reader->failure, status, "cannot read %s: %s", reader->path->str, error);
}

bool reader_fail_errno(struct reader *reader, int error)
{
    int status = EX_IOERR;

    if (error == EACCES || error == EPERM)
        status = EX_NOPERM;
    else if (error == ENOENT || error == ENOTDIR || error == ELOOP)
        status = EX_NOINPUT;
    return reader_fail(reader, status, strerror(error));
}

bool reader_fail_too_deep(struct reader *reader)
{
    return fail(reader->failure, EX_DATAERR,
                "folders nest more than %d deep, which is the limit, at %s", FOLDER_DEPTH_LIMIT,
                reader->path->str);
}
