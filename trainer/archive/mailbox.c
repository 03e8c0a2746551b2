#include "trainer/archive/mailbox.h"

#include <string.h>

#include "trainer/archive/gmail.h"
#include "trainer/base/safe_text.h"

/* Blocks of headers that show one message to be several. */
enum {
    PILE_IDENTIFIED = 5, /* a chain of forwards may show four */
    PILE_ANY = 8,        /* only if there is no other message in the file */
};

enum {
    PART_FRONT = 256 * 1024 /* in which a part's first whole message is looked for */
};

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

char *mailbox_describe_pile(const struct scan *scan, bool alone)
{
    const struct header_blocks *blocks = &scan->blocks;

    if (blocks->identified < PILE_IDENTIFIED && !(alone && blocks->count >= PILE_ANY))
        return NULL;
    return g_strdup_printf(
        "it holds the headers of %zu messages with no mbox \"From \" line between them",
        blocks->count);
}

/* Anyone can send what looks like a pile, so one is refused only if it is all that the file holds.
 */
static bool end_mbox_message(struct scan *scan, const struct place *place, const struct mbox *mbox,
                             size_t number)
{
    bool alone = number == 1 && input_fill(mbox->input, 1) == 0;
    g_autofree char *pile = mailbox_describe_pile(scan, alone);

    if (pile != NULL && alone && scan->purpose != SCAN_UNLABELLED)
        return scan_fail(scan, EX_DATAERR, pile);
    g_string_append_c(scan->path, ':');
    digits_append(scan->path, number, 1);
    if (pile != NULL)
        scan_skip_unreadable(scan, place, pile);
    return (pile != NULL && scan->purpose != SCAN_UNLABELLED) ||
           scan_end_message(scan, place,
                            (struct store_state){.unread = mbox->unread, .draft = mbox->draft});
}

bool mailbox_read(struct scan *scan, const struct place *place, struct mbox *mbox)
{
    size_t path_length = scan->path->len;
    bool ok = true;

    for (size_t number = 1; ok && mbox_next(mbox); number++) {
        if (mbox->deleted || (mbox->internal && number == 1)) {
            mbox_read(mbox, feed_nothing, NULL);
            scan_skip(scan, place, mbox->deleted ? "trashed" : "index file");
            continue;
        }
        if (!scan_wants_message(scan, place)) {
            mbox_read(mbox, feed_nothing, NULL);
            continue;
        }
        scan_begin_message(scan, place);
        /* Counting would slow `classify`, and a file that is not split shows it at once. */
        scan->counts_blocks = scan->purpose != SCAN_UNLABELLED || number == 1;
        mbox_read(mbox, feed_message, scan);
        if (mbox->input->error != NULL && mbox->input->length == 0)
            break;
        ok = end_mbox_message(scan, place, mbox, number);
        g_string_truncate(scan->path, path_length);
    }
    return ok;
}

bool mailbox_is_takeout(struct mbox *mbox)
{
    struct input *input = mbox->input;
    size_t wanted = mbox->headless ? PART_FRONT : SAVED_FRONT;
    size_t length = input_fill(input, wanted);
    const char *start = input->data;
    const char *next;

    length = MIN(length, wanted);
    if (gmail_is_export(start, length))
        return true;
    next = mbox->headless ? memmem(start, length, "\nFrom ", strlen("\nFrom ")) : NULL;
    if (next == NULL || !gmail_is_export(next + 1, start + length - next - 1))
        return false;
    input_skip(input, (size_t)(next + 1 - start));
    mbox->headless = false;
    return true;
}
