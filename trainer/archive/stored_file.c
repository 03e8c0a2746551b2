#include "trainer/archive/stored_file.h"

#include <string.h>

#include "trainer/archive/emlx.h"
#include "trainer/archive/mailbox.h"
#include "trainer/archive/pack.h"
#include "trainer/archive/saved.h"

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
        category = category_for_name(folder->rules->settings, folder->group, folder->role, &reason);
    return category != NULL;
}

/* Whether the file, if it holds many messages, is a category of its own. */
static bool may_be_category(const struct stored_file *file)
{
    return file->folder->branches && !name_is_message(file->name) && !name_is_number(file->name);
}

static bool holds_one_message(const struct stored_file *file)
{
    return is_maildir_message(file) || name_is_message(file->name);
}

static bool is_named_as_message(const struct stored_file *file)
{
    return holds_one_message(file) || name_is_number(file->name);
}

/* Takeout's labels count whatever its file and folder are called, and only its contents tell. */
static bool may_be_takeout(const struct stored_file *file, const struct place *place)
{
    return name_is_mailbox(file->name) && !place->given && place->role < ROLE_ASIDE &&
           !category_is_excluded(place->rules->settings, place->name);
}

/* Whether the file is skipped by its own name or its folder's, unless it turns out to be Takeout.
 */
static bool is_skipped_mailbox(struct scan *scan, const struct stored_file *file)
{
    struct place mailbox;
    bool skipped;

    if (file->is_argument || file->folder->rules == NULL || !name_is_mailbox(file->name))
        return false;
    place_enter_mailbox(file->folder, file->name, MAILBOX_FOUND, &mailbox);
    skipped = mailbox.skipped != NULL && scan_skip(scan, &mailbox, NULL);
    place_clear(&mailbox);
    return skipped;
}

bool stored_file_is_wanted(struct scan *scan, const struct stored_file *file)
{
    const struct place *folder = file->folder;
    const char *reason = reason_to_skip(file);
    struct place mailbox;
    bool wanted;

    if (reason != NULL)
        return !scan_skip(scan, folder, reason);
    if (!may_be_category(file)) {
        if (folder->skipped != NULL && !may_be_wanted_article(file) &&
            !may_be_takeout(file, folder))
            return !scan_skip(scan, folder, NULL);
        return !is_named_as_message(file) || scan_wants_message(scan, folder);
    }
    place_enter_mailbox(folder, file->name, MAILBOX_FOUND, &mailbox);
    scan_note_place(scan, &mailbox);
    wanted = mailbox.skipped == NULL || may_be_takeout(file, &mailbox) ||
             !scan_skip(scan, &mailbox, NULL);
    place_clear(&mailbox);
    return wanted;
}

bool stored_file_cannot_open(struct scan *scan, const struct stored_file *file, int error)
{
    if (is_skipped_mailbox(scan, file))
        return true;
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

/* A numbered file may be an MH message with an envelope line, or a year's mailbox. */
static bool read_mailbox(struct scan *scan, const struct stored_file *file, struct mbox *mbox)
{
    enum mailbox_origin origin = file->is_argument ? MAILBOX_GIVEN : MAILBOX_FOUND;
    struct place place;
    bool ok;

    if (file->folder->rules != NULL && !file->folder->given && mailbox_is_takeout(mbox))
        origin = MAILBOX_TAKEOUT;
    else if (is_skipped_mailbox(scan, file))
        return true;
    if (name_is_number(file->name) && origin == MAILBOX_FOUND) {
        ok = mailbox_read(scan, file->folder, mbox);
    } else {
        place_enter_mailbox(file->folder, file->name, origin, &place);
        scan_note_place(scan, &place);
        /* The settings may skip the file's name, and yet want the labels in it. */
        if (place.skipped != NULL && !(file->is_argument && place.header != NULL))
            ok = scan_skip(scan, &place, NULL);
        else
            ok = mailbox_read(scan, &place, mbox);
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

    place_enter_mailbox(file->folder, file->name, MAILBOX_FOUND, &place);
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
    if (name_has_other_type(file->name) && !holds_one_message(file) &&
        !saved_has_headers(input->data, input->length))
        return "not mail";
    return NULL;
}

static struct store_state state_by_name(const struct stored_file *file)
{
    const char *flags = name_maildir_flags(file->name);

    return (struct store_state){
        .unread = flags != NULL ? strchr(flags, 'S') == NULL : file->folder->kind == PLACE_NEW,
        .draft = flags != NULL && strchr(flags, 'D') != NULL,
        .numbered = name_is_number(file->name),
    };
}

static void feed_all(struct scan *scan, struct input *input)
{
    input_fill(input, SAVED_FRONT);
    scan_feed_front(scan, input->data, input->length);
    input_skip(input, input->length);
    while ((scan->request->copy != NULL || !message_is_full(scan->message)) &&
           input_fill(input, 1) > 0) {
        scan_feed(scan, input->data, input->length);
        input_skip(input, input->length);
    }
}

/* Returns a reason to skip the message after all, or NULL. */
static const char *feed_file(struct scan *scan, const struct stored_file *file, struct input *input,
                             struct store_state *stored)
{
    struct emlx emlx;

    if (!(file->is_argument || name_is_message(file->name)) || !emlx_open(&emlx, input)) {
        feed_all(scan, input);
        return NULL;
    }
    feed_all(scan, &emlx.message);

    struct emlx_flags flags = emlx_close(&emlx);

    stored->unread = flags.unread;
    stored->draft = flags.draft;
    return flags.deleted && !file->is_argument ? "trashed" : NULL;
}

static bool read_message(struct scan *scan, const struct stored_file *file, struct input *input)
{
    const char *reason = reason_to_skip_contents(file, input);
    struct store_state stored = state_by_name(file);
    /* A server compresses whatever it is sent, so no Maildir message may stop the training. */
    bool refuses_bomb = file->folder->rules != NULL && !is_maildir_message(file);
    bool is_vital = file->is_argument || may_be_category(file) || name_is_mailbox(file->name);

    if (is_skipped_mailbox(scan, file) ||
        (!is_named_as_message(file) && !scan_wants_message(scan, file->folder)))
        return true;
    scan_begin_message(scan, file->folder);
    scan->counts_blocks = scan->purpose != SCAN_UNLABELLED && !is_named_as_message(file);
    if (reason == NULL)
        reason = feed_file(scan, file, input, &stored);
    if (refuses_bomb && file->layers > 0)
        input_skip_all(input);

    if (file->expansion->exceeded && (refuses_bomb || file->packed))
        return refuse(scan, file, input);
    if (file->expansion->exceeded)
        stored.notes = NOTE_INPUT_LIMIT;
    else if (input->error != NULL)
        return is_vital ? refuse(scan, file, input)
                        : scan_skip_unreadable(scan, file->folder, input->error);
    if (reason != NULL)
        return scan_skip(scan, file->folder, reason);

    g_autofree char *pile = mailbox_describe_pile(scan, true);

    if (pile != NULL)
        return is_vital ? scan_fail(scan, EX_DATAERR, pile)
                        : scan_skip_unreadable(scan, file->folder, pile);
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

static bool read_lines(struct scan *scan, const struct stored_file *file, struct input *input)
{
    size_t length = input_fill(input, SAVED_FRONT);
    struct mbox mbox;

    if (holds_one_message(file))
        return read_message(scan, file, input);
    if (mbox_open(&mbox, input))
        return read_mailbox(scan, file, &mbox);
    if (!name_is_mailbox(file->name) || length == 0 || saved_is_binary(input->data, length))
        return read_message(scan, file, input);
    mbox_open_headless(&mbox, input);
    return read_mailbox(scan, file, &mbox);
}

static bool read_unwrapped(struct scan *scan, const struct stored_file *file, struct input *input)
{
    size_t length = input_fill(input, SAVED_FRONT);
    const struct foreign_format *foreign = saved_foreign_format(input->data, length);
    struct input lines;

    if (foreign != NULL && file->is_argument)
        return fail(scan->failure, EX_DATAERR, "cannot read %s: it is %s; %s", scan->path->str,
                    foreign->phrase, foreign->remedy);
    if (foreign != NULL) {
        g_autofree char *what = g_strconcat("mail ", foreign->phrase, NULL);

        scan->foreign = foreign;
        tally_skip_folder(scan->request->tally, what, foreign->remedy);
        return scan_skip(scan, file->folder, foreign->phrase);
    }
    if (!input_open_cr_lines(&lines, input))
        return read_lines(scan, file, input);

    bool ok = read_lines(scan, file, &lines);

    input_clear(&lines);
    return ok;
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
