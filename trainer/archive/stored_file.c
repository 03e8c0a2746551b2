#include "trainer/archive/stored_file.h"

#include <string.h>

#include "trainer/archive/mbox.h"
#include "trainer/archive/pack.h"
#include "trainer/archive/saved.h"
#include "trainer/base/safe_text.h"

/* Flags give it away even where cur/ itself was named as the archive. */
static bool is_maildir_message(const struct stored_file *file)
{
    return place_holds_maildir_messages(file->folder) || name_maildir_flags(file->name) != NULL;
}

static const char *reason_to_skip(const struct stored_file *file)
{
    const struct place *folder = file->folder;

    if (folder->kind == PLACE_TMP)
        return "in tmp/";
    if (file->name[0] == '.' || folder->kind == PLACE_DOTTED)
        return "index file";
    if (is_maildir_message(file)) {
        const char *flags = name_maildir_flags(file->name);

        return flags != NULL && strchr(flags, 'T') != NULL ? "trashed" : NULL;
    }
    if (name_is_removed(file->name))
        return "trashed";
    return name_is_index(file->name) ? "index file" : NULL;
}

/* Whether settings that skip a spool's folder, such as comp, ask for a newsgroup in it. */
static bool may_be_wanted_article(const struct stored_file *file)
{
    const struct place *folder = file->folder;
    g_autofree char *category = NULL;
    g_autofree char *reason = NULL;

    if (folder->group != NULL && folder->depth > 1 && name_is_number(file->name))
        category = category_for_name(folder->settings, folder->group, folder->role, &reason);
    return category != NULL;
}

/* Whether the file, if it holds many messages, is a category of its own. */
static bool may_be_category(const struct stored_file *file)
{
    return file->folder->branches && !name_is_message(file->name) && !name_is_number(file->name);
}

bool stored_file_is_wanted(struct scan *scan, const struct stored_file *file)
{
    const char *reason = reason_to_skip(file);
    struct place mailbox;
    bool wanted;

    if (reason != NULL)
        return !scan_skip(scan, file->folder, reason);
    if (!may_be_category(file))
        return file->folder->skipped == NULL || may_be_wanted_article(file) ||
               !scan_skip(scan, file->folder, NULL);
    place_enter_mailbox(file->folder, file->name, false, &mailbox);
    scan_note_place(scan, &mailbox);
    wanted = mailbox.skipped == NULL || !scan_skip(scan, &mailbox, NULL);
    place_clear(&mailbox);
    return wanted;
}

bool stored_file_cannot_open(struct scan *scan, const struct stored_file *file, int error)
{
    if (may_be_category(file) || name_is_mailbox(file->name))
        return scan_fail_errno(scan, error);
    return scan_skip_unreadable(scan, file->folder, strerror(error));
}

static bool refuse(struct scan *scan, const struct stored_file *file, const struct input *input)
{
    if (file->expansion->exceeded)
        return fail(scan->failure, EX_DATAERR,
                    "refusing %s: it expands more than %d times, which is the limit for "
                    "compressed files",
                    scan->path->str, EXPANSION_RATIO_LIMIT);
    return scan_fail(scan, file->layers > 0 ? EX_DATAERR : EX_IOERR, input->error);
}

static void feed_message(void *scan, const char *bytes, size_t length)
{
    scan_feed(scan, bytes, length);
}

static void feed_nothing(void *context, const char *bytes, size_t length)
{
    (void)context;
    (void)bytes;
    (void)length;
}

static bool read_mbox(struct scan *scan, const struct place *place, struct mbox *mbox)
{
    size_t path_length = scan->path->len;
    bool ok = true;

    for (size_t number = 1; ok && mbox_next(mbox); number++) {
        if (mbox->deleted || (mbox->internal && number == 1)) {
            mbox_read(mbox, feed_nothing, NULL);
            scan_skip(scan, place, mbox->deleted ? "trashed" : "index file");
            continue;
        }
        scan_begin_message(scan, place);
        mbox_read(mbox, feed_message, scan);
        if (mbox->input->error != NULL && mbox->input->length == 0)
            break;
        g_string_append_c(scan->path, ':');
        digits_append(scan->path, number, 1);
        ok = scan_end_message(scan, place, (struct store_state){.unread = mbox->unread});
        g_string_truncate(scan->path, path_length);
    }
    return ok;
}

/* A numbered file may be an MH message with an envelope line, or a year's mailbox. */
static bool read_mailbox(struct scan *scan, const struct stored_file *file, struct mbox *mbox)
{
    struct place place;
    bool ok;

    if (name_is_number(file->name) && !file->is_argument) {
        ok = read_mbox(scan, file->folder, mbox);
    } else {
        place_enter_mailbox(file->folder, file->name, file->is_argument, &place);
        scan_note_place(scan, &place);
        /* The name of a Takeout file, unlike its labels, may be one that the settings skip. */
        if (place.skipped != NULL && !(file->is_argument && place.header != NULL))
            ok = scan_skip(scan, &place, NULL);
        else
            ok = read_mbox(scan, &place, mbox);
        place_clear(&place);
    }
    return ok && (mbox->input->error == NULL || refuse(scan, file, mbox->input));
}

static bool read_pack(struct scan *scan, const struct stored_file *file, struct input *input)
{
    struct unpacker *unpacker = unpacker_new(input, file->expansion);
    struct stored_file inner = {
        .expansion = file->expansion, .layers = file->layers + 1, .packed = true};
    struct place place;
    bool ok;

    place_enter_mailbox(file->folder, file->name, false, &place);
    inner.folder = file->is_argument ? file->folder : &place;
    ok = pack_read(scan, &inner, unpacker, !file->packed);
    if (ok && unpacker_input(unpacker)->error != NULL)
        ok = refuse(scan, &inner, unpacker_input(unpacker));
    place_clear(&place);
    unpacker_free(&unpacker);
    return ok;
}

/* The reason why a file that is no mailbox is no message either, or NULL. */
static const char *reason_to_skip_contents(const struct stored_file *file,
                                           const struct input *input)
{
    if (input->length == 0 && (!file->is_argument || name_is_mailbox(file->name)))
        return "empty";
    if (file->is_argument)
        return NULL;
    /* Dovecot's list of folders has a name that a mailbox could have. */
    if (strcmp(file->name, "subscriptions") == 0)
        return "index file";
    if (saved_is_binary(input->data, input->length))
        return "not mail";
    /* Such as the web pages beside a list's archive. */
    if (name_has_other_type(file->name) && !is_maildir_message(file) &&
        !saved_has_headers(input->data, input->length))
        return "not mail";
    return NULL;
}

static bool is_unread(const struct stored_file *file)
{
    const char *flags = name_maildir_flags(file->name);

    return flags != NULL ? strchr(flags, 'S') == NULL : file->folder->kind == PLACE_NEW;
}

static void feed_file(struct scan *scan, struct input *input)
{
    GString *copy = scan->request->copy;

    saved_feed_front(scan->message, input->data, input->length);
    if (copy != NULL)
        g_string_append_len(copy, input->data, (gssize)input->length);
    input_skip(input, input->length);
    while ((copy != NULL || !message_is_full(scan->message)) && input_fill(input, 1) > 0) {
        scan_feed(scan, input->data, input->length);
        input_skip(input, input->length);
    }
}

static bool read_message(struct scan *scan, const struct stored_file *file, struct input *input)
{
    const char *reason = reason_to_skip_contents(file, input);
    struct store_state stored = {.unread = is_unread(file), .numbered = name_is_number(file->name)};
    /* A server compresses whatever it is sent, so no Maildir message may stop the training. */
    bool refuses_bomb = file->folder->settings != NULL && !is_maildir_message(file);

    scan_begin_message(scan, file->folder);
    if (reason == NULL)
        feed_file(scan, input);
    if (refuses_bomb && file->layers > 0)
        input_skip_all(input);

    if (file->expansion->exceeded && (refuses_bomb || file->packed))
        return refuse(scan, file, input);
    if (file->expansion->exceeded)
        stored.notes = NOTE_INPUT_LIMIT;
    else if (input->error != NULL &&
             (file->is_argument || may_be_category(file) || name_is_mailbox(file->name)))
        return refuse(scan, file, input);
    else if (input->error != NULL)
        return scan_skip_unreadable(scan, file->folder, input->error);
    if (reason != NULL)
        return scan_skip(scan, file->folder, reason);
    return scan_end_message(scan, file->folder, stored);
}

static bool read_compressed(struct scan *scan, const struct stored_file *file, struct input *input)
{
    struct unpacker *unpacker = unpacker_new(input, file->expansion);
    struct stored_file inner = *file;
    struct pack_member member;
    bool ok;

    inner.layers++;
    unpacker_next(unpacker, &member);
    ok = stored_file_read(scan, &inner, unpacker_input(unpacker));
    unpacker_free(&unpacker);
    return ok;
}

static bool holds_one_message(const struct stored_file *file)
{
    return is_maildir_message(file) || name_is_message(file->name);
}

static bool read_unwrapped(struct scan *scan, const struct stored_file *file, struct input *input)
{
    size_t length = input_fill(input, SAVED_FRONT);
    const char *foreign = saved_foreign_format(file->name, input->data, length);
    struct mbox mbox;

    if (foreign != NULL && file->is_argument)
        return fail(scan->failure, EX_DATAERR,
                    "cannot read %s: it is %s; export it as mbox, Maildir or .eml", scan->path->str,
                    foreign);
    if (foreign != NULL)
        return scan_skip(scan, file->folder, foreign);
    if (holds_one_message(file))
        return read_message(scan, file, input);
    if (mbox_open(&mbox, input))
        return read_mailbox(scan, file, &mbox);
    if (!name_is_mailbox(file->name) || length == 0 || saved_is_binary(input->data, length))
        return read_message(scan, file, input);
    mbox_open_headless(&mbox, input);
    return read_mailbox(scan, file, &mbox);
}

bool stored_file_read(struct scan *scan, const struct stored_file *file, struct input *input)
{
    enum wrapping wrapping = unpack_wrapping(input);
    struct expansion expansion = {.file = input};
    struct stored_file counted = *file;
    struct utf16_input utf16;

    if (counted.expansion == NULL)
        counted.expansion = &expansion;
    if (wrapping != WRAPPING_NONE && file->layers == WRAPPING_LIMIT)
        return fail(scan->failure, EX_DATAERR,
                    "refusing %s: it is compressed or packed more than %d times over, which is the "
                    "limit",
                    scan->path->str, WRAPPING_LIMIT);
    if (wrapping == WRAPPING_COMPRESSED)
        return read_compressed(scan, &counted, input);
    if (wrapping == WRAPPING_PACK && !holds_one_message(file))
        return read_pack(scan, &counted, input);
    if (!input_open_utf16(&utf16, input))
        return read_unwrapped(scan, &counted, input);

    bool ok = read_unwrapped(scan, &counted, &utf16.utf8);
    input_close_utf16(&utf16);
    return ok;
}
