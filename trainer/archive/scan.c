#include "trainer/archive/scan.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "model/score/verdict.h"
#include "model/text/encoded_words.h"
#include "trainer/archive/gmail.h"

static void keep_header(void *context, const char *name, const char *value)
{
    struct scan *scan = context;

    for (int kept = 0; kept < KEPT_COUNT; kept++) {
        if (scan->kept[kept]->len == 0 && scan->kept_names[kept] != NULL &&
            g_ascii_strcasecmp(name, scan->kept_names[kept]) == 0)
            g_string_assign(scan->kept[kept], value);
    }
}

static void keep_own_header(struct scan *scan, enum kept_header kept, enum tag_kind kind)
{
    char *name = scan->own_names[kept - KEPT_VERDICT];

    tag_name(scan->request->headers, kind, name);
    scan->kept_names[kept] = name;
}

bool scan_init(struct scan *scan, const struct archive_request *request, enum scan_purpose purpose,
               struct failure *failure)
{
    *scan = (struct scan){
        .request = request,
        .purpose = purpose,
        .failure = failure,
        .path = g_string_new(NULL),
        .message = message_new(request->text),
        .kept_names = {"Date", "Newsgroups"},
        .rules = {request->categories, request->inbox == INBOX_SKIP, NULL},
        .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .categories = g_ptr_array_new(),
    };
    for (int kept = 0; kept < KEPT_COUNT; kept++)
        scan->kept[kept] = g_string_new(NULL);
    if (request->headers != NULL) {
        keep_own_header(scan, KEPT_VERDICT, TAG_CATEGORY);
        keep_own_header(scan, KEPT_STATUS, TAG_STATUS);
        keep_own_header(scan, KEPT_FILED, TAG_FILED);
    }
    if (scan->message == NULL)
        return fail_no_memory(failure);
    if (purpose != SCAN_UNLABELLED)
        message_observe(scan->message, keep_header, scan);
    return true;
}

void scan_clear(struct scan *scan)
{
    for (int kept = 0; kept < KEPT_COUNT; kept++)
        g_string_free(scan->kept[kept], TRUE);
    g_ptr_array_unref(scan->categories);
    g_hash_table_unref(scan->known);
    g_clear_pointer(&scan->rules.non_topics, g_hash_table_unref);
    footers_free(&scan->footers);
    message_free(&scan->message);
    g_string_free(scan->path, TRUE);
}

void scan_note_place(struct scan *scan, const struct place *place)
{
    scan->request->tally->has_inbox |= place->inbox;
}

void scan_begin_preview(struct scan *scan)
{
    scan->preview = preview_new();
    scan->footers = scan->request->for_training ? footers_new() : NULL;
    scan->kept_names[KEPT_FROM] = "From";
    scan->kept_names[KEPT_TO] = "To";
    scan->kept_names[KEPT_CC] = "Cc";
}

void scan_end_preview(struct scan *scan, struct scan *reading)
{
    reading->rules.non_topics = preview_finish(&scan->preview);
    if (scan->footers != NULL)
        footers_settle(scan->footers);
    reading->footers = g_steal_pointer(&scan->footers);
}

bool scan_wants_message(struct scan *scan, const struct place *place)
{
    return scan->preview == NULL ||
           preview_wants(scan->preview, place->name != NULL ? place->name : "",
                         place->header != NULL);
}

void scan_begin_message(struct scan *scan, const struct place *place)
{
    scan->blocks = (struct header_blocks){0};
    scan->counts_blocks = false;
    message_reset(scan->message);
    if (scan->request->copy != NULL)
        g_string_truncate(scan->request->copy, 0);
    if (scan->purpose == SCAN_UNLABELLED)
        return;
    scan->kept_names[KEPT_LABELS] = place->header;
    for (int kept = 0; kept < KEPT_COUNT; kept++)
        g_string_truncate(scan->kept[kept], 0);
    g_ptr_array_set_size(scan->categories, 0);
}

static void observe_bytes(struct scan *scan, const char *bytes, size_t length)
{
    if (scan->counts_blocks)
        header_blocks_feed(&scan->blocks, bytes, length);
    if (scan->request->copy != NULL)
        g_string_append_len(scan->request->copy, bytes, (gssize)length);
}

void scan_feed_front(struct scan *scan, const char *bytes, size_t length)
{
    saved_feed_front(scan->message, bytes, length);
    observe_bytes(scan, bytes, length);
}

void scan_feed(struct scan *scan, const char *bytes, size_t length)
{
    message_feed(scan->message, bytes, length);
    observe_bytes(scan, bytes, length);
}

static void add_category(struct scan *scan, const char *category)
{
    char *known = g_hash_table_lookup(scan->known, category);

    if (known == NULL)
        g_hash_table_add(scan->known, known = g_strdup(category));
    if (!g_ptr_array_find(scan->categories, known, NULL))
        g_ptr_array_add(scan->categories, known);
}

static bool reads_inbox(const struct scan *scan, const char *name)
{
    return scan->request->inbox != INBOX_SKIP &&
           !category_is_excluded(scan->request->categories, name);
}

/* Returns the role that it has, or ROLE_TOPIC if the settings make it a category. */
static enum folder_role add_label(struct scan *scan, const char *name)
{
    enum folder_role role = name_role(name);
    g_autofree char *reason = NULL;
    g_autofree char *category = place_rules_category(&scan->rules, name, &role, &reason);

    if (category != NULL) {
        add_category(scan, category);
        return ROLE_TOPIC;
    }
    scan->request->tally->has_inbox |= role == ROLE_INBOX;
    if (role != ROLE_INBOX || !reads_inbox(scan, name))
        tally_skip_folder(scan->request->tally, name, reason);
    return role;
}

static void take_as_inbox(struct scan *scan, const char *name, struct mail *mail)
{
    if (reads_inbox(scan, name))
        mail->kind = scan->request->inbox == INBOX_LEFT ? MAIL_LEFT : MAIL_UNSORTED;
}

/* Like file_message(), fills in scan->categories and returns why it might be empty. */
static const char *file_by_header(struct scan *scan, const struct place *place, struct mail *mail)
{
    bool gmail = g_ascii_strcasecmp(place->header, GMAIL_LABELS) == 0;
    g_autoptr(GPtrArray) names = labels_parse(scan->kept[KEPT_LABELS]->str, !gmail);
    struct gmail_state state = {0};
    const char *inbox = NULL;
    bool topical = false;

    if (gmail && scan->preview != NULL)
        preview_add_labels(scan->preview, names);
    if (gmail)
        state = gmail_take_state(names);
    mail->unread |= state.unread;
    if (state.discarded)
        return "trashed";
    if (names->len > LABEL_LIMIT)
        return "with too many labels";
    for (size_t i = 0; i < names->len; i++) {
        enum folder_role role = add_label(scan, names->pdata[i]);

        inbox = role == ROLE_INBOX ? names->pdata[i] : inbox;
        topical |= role == ROLE_TOPIC;
    }
    if (inbox != NULL && !topical)
        take_as_inbox(scan, inbox, mail);
    return "without a topic's label";
}

/* comp/os/1 belongs to comp.os if it says so itself; billing/2019/1 belongs to billing. */
static bool is_spooled_article(const struct scan *scan, const struct place *place)
{
    g_autoptr(GPtrArray) groups = NULL;

    if (place->header != NULL || place->group == NULL || place->depth < 2 ||
        scan->kept[KEPT_NEWSGROUPS]->len == 0)
        return false;
    groups = labels_parse(scan->kept[KEPT_NEWSGROUPS]->str, true);
    return g_ptr_array_find_with_equal_func(groups, place->group, g_str_equal, NULL);
}

static const char *file_message(struct scan *scan, const struct place *place,
                                struct store_state stored, struct mail *mail)
{
    if (place->header != NULL && scan->kept[KEPT_LABELS]->len > 0)
        return file_by_header(scan, place, mail);
    if (stored.numbered && is_spooled_article(scan, place)) {
        add_label(scan, place->group);
        return "in a skipped newsgroup";
    }
    if (place->category != NULL)
        add_category(scan, place->category);
    else if (place->inbox)
        take_as_inbox(scan, place->name, mail);
    return place->header != NULL ? "without the category header" : "outside any category";
}

static void describe(struct scan *scan, struct mail *mail)
{
    GString **kept = scan->kept;

    if (kept[KEPT_VERDICT]->len > 0) {
        char *decoded = encoded_words_decode(kept[KEPT_VERDICT]->str, "utf-8");

        g_string_assign(kept[KEPT_VERDICT], decoded != NULL ? decoded : "");
        free(decoded);
    }
    mail->categories = (const char *const *)scan->categories->pdata;
    mail->category_count = scan->categories->len;
    mail->stored_category = kept[KEPT_VERDICT]->str;
    mail->date = kept[KEPT_DATE]->str;
    mail->auto_filed = kept[KEPT_FILED]->len > 0;
    mail->by_thread = strstr(kept[KEPT_STATUS]->str, TAG_THREAD_ROUTE) != NULL;
}

static void add_to_preview(struct scan *scan, const struct place *place, bool draft,
                           const struct mail *mail)
{
    const struct previewed_mail previewed = {
        .folder = place->name,
        .in_inbox = place->inbox,
        .draft = draft,
        .from = scan->kept[KEPT_FROM]->str,
        .to = scan->kept[KEPT_TO]->str,
        .cc = scan->kept[KEPT_CC]->str,
    };

    if (place->name != NULL)
        preview_add(scan->preview, &previewed);
    for (size_t i = 0; scan->footers != NULL && i < scan->categories->len; i++)
        footers_note(scan->footers, scan->categories->pdata[i], &mail->text);
}

bool scan_end_message(struct scan *scan, const struct place *place, struct store_state stored)
{
    const struct archive_request *request = scan->request;
    struct mail mail = {
        .source = scan->path->str,
        .text = *message_finish(scan->message),
        .stored_category = "",
        .date = "",
        .unread = stored.unread,
    };

    mail.text.notes |= stored.notes;
    if (scan->purpose == SCAN_UNSORTED) {
        mail.kind = MAIL_UNSORTED;
    } else if (scan->purpose == SCAN_LABELLED) {
        const char *reason = file_message(scan, place, stored, &mail);

        if (mail.kind == MAIL_FILED && scan->categories->len == 0) {
            if (place->skipped != NULL)
                return scan_skip(scan, place, reason);
            tally_skip(request->tally, "", reason);
            return true;
        }
        if (g_hash_table_size(scan->known) > CATEGORY_LIMIT)
            return fail(scan->failure, EX_DATAERR,
                        "more than %d categories, which is the limit, at %s; choose some with "
                        "categories.include, or merge them with categories.rename",
                        CATEGORY_LIMIT, mail.source);
    }
    if (scan->preview != NULL) {
        add_to_preview(scan, place, stored.draft, &mail);
        return true;
    }
    if (scan->footers != NULL)
        footers_remove(scan->footers, &mail.text);
    if (scan->purpose != SCAN_UNLABELLED) {
        describe(scan, &mail);
        tally_read_mail(request->tally, &mail);
    }
    scan->messages++;
    return request->sink(request->sink_context, &mail, scan->failure);
}

/* A dotted folder, such as .git, shows itself to be a category only by its cur/ and new/. */
static const char *row_name(const struct scan *scan, const struct place *place)
{
    if (scan->purpose == SCAN_UNSORTED)
        return TALLY_UNSORTED;
    if (place->inbox && place->skipped == NULL)
        return scan->request->inbox == INBOX_UNSORTED ? TALLY_UNSORTED : TALLY_INBOX;
    if (place->category == NULL || place->header != NULL || place->kind == PLACE_DOTTED)
        return "";
    return place->category;
}

bool scan_skip(struct scan *scan, const struct place *place, const char *reason)
{
    if (place->skipped != NULL)
        tally_skip_folder(scan->request->tally, place->name, place->skipped);
    else
        tally_skip(scan->request->tally, row_name(scan, place), reason);
    return true;
}

bool scan_skip_unreadable(struct scan *scan, const struct place *place, const char *error)
{
    tally_unreadable(scan->request->tally, row_name(scan, place), scan->path->str, error);
    return true;
}

size_t scan_push_path(struct scan *scan, const char *name)
{
    size_t length = scan->path->len;

    if (length > 0 && scan->path->str[length - 1] != '/')
        g_string_append_c(scan->path, '/');
    g_string_append(scan->path, name);
    return length;
}

bool scan_fail(struct scan *scan, int status, const char *error)
{
    return fail(scan->failure, status, "cannot read %s: %s", scan->path->str, error);
}

bool scan_fail_errno(struct scan *scan, int error)
{
    int status = EX_IOERR;

    if (error == EACCES || error == EPERM)
        status = EX_NOPERM;
    else if (error == ENOENT || error == ENOTDIR || error == ELOOP)
        status = EX_NOINPUT;
    return scan_fail(scan, status, strerror(error));
}

bool scan_fail_too_deep(struct scan *scan)
{
    return fail(scan->failure, EX_DATAERR,
                "folders nest more than %d deep, which is the limit, at %s", FOLDER_DEPTH_LIMIT,
                scan->path->str);
}
