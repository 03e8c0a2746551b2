/* The mbox splitter gives the same messages however its input is cut; any name can be decoded. */
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/pieces.h"
#include "trainer/archive/mbox.h"
#include "trainer/archive/place.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void keep(void *transcript, const char *bytes, size_t length)
{
    g_string_append_len(transcript, bytes, (gssize)length);
}

static GString *split(const uint8_t *data, size_t size, size_t piece)
{
    GString *transcript = g_string_new(NULL);
    struct source source = {data, size, piece};
    struct input input;
    struct mbox mbox;

    input_init(&input, give, &source);
    if (!mbox_open(&mbox, &input)) {
        g_assert_cmpuint(input.offset, ==, 0);
        mbox_open_headless(&mbox, &input);
    }
    while (mbox_next(&mbox)) {
        g_string_append_printf(transcript, "[%d%d%d]", mbox.deleted, mbox.unread, mbox.internal);
        mbox_read(&mbox, keep, transcript);
    }
    g_assert_cmpuint(input.offset, ==, size);
    input_clear(&input);
    return transcript;
}

static void check_place(struct place *place)
{
    const char *problem;
    g_autofree char *again = NULL;

    if (place->category != NULL) {
        again = category_name_normalise(place->category, &problem);
        g_assert_cmpstr(again, ==, place->category);
    }
    place_clear(place);
}

static void decode_names(const char *name)
{
    static const struct category_settings defaults;
    static const struct place_rules rules = {.settings = &defaults};
    struct place top;
    struct place child;

    place_init(&top, &rules, NULL);
    place_enter_folder(&top, name, SIGN_MAILDIR, &child);
    check_place(&child);
    place_enter_mailbox(&top, name, MAILBOX_FOUND, &child);
    check_place(&child);
    place_clear(&top);

    g_assert_false(name_is_number(name) && (name_is_index(name) || name_maildir_flags(name)));
    g_ptr_array_unref(labels_parse(name, true));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GString) whole = split(data, size, SIZE_MAX);
    g_autoptr(GString) pieces = split(data, size, 1 + size % 7);
    g_autofree char *name = g_strndup((const char *)data, MIN(size, NAME_MAX));

    g_assert_true(g_string_equal(whole, pieces));
    decode_names(name);
    return 0;
}
