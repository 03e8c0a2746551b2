/* What the reader tells the trainer beyond words, and stores that change under it. */
#include <ftw.h>
#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <unistd.h>

#include <glib.h>

#include "trainer/archive/archive.h"

#include <cmocka.h>

struct reading {
    GString *seen;
    void (*meddle)(void); /* called once, after the first message */
};

static int enter_new_folder(void **state)
{
    *state = g_dir_make_tmp("mailvane-XXXXXX", NULL);
    return chdir(*state);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *where)
{
    (void)status;
    (void)type;
    (void)where;
    return remove(path);
}

static int remove_folder(void **state)
{
    g_autofree char *folder = *state;

    return chdir("/") || nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);

    assert_int_equal(g_mkdir_with_parents(folder, 0700), 0);
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static bool note(void *context, const struct mail *mail, struct failure *failure)
{
    struct reading *reading = context;

    (void)failure;
    g_string_append_printf(reading->seen, "%s [%s] [%s]%s%s%s%s\n", mail->source,
                           mail->stored_category, mail->date,
                           mail->kind == MAIL_LEFT ? " left" : "", mail->unread ? " unread" : "",
                           mail->auto_filed ? " filed" : "", mail->by_thread ? " thread" : "");
    if (reading->meddle != NULL)
        reading->meddle();
    reading->meddle = NULL;
    return true;
}

static void check(void (*meddle)(void), const char *expected, const char *expected_skips)
{
    g_autoptr(GString) seen = g_string_new(NULL);
    struct archive_request request = {
        .text = &(struct text_settings)TEXT_SETTINGS_DEFAULT,
        .sink = note,
        .sink_context = &(struct reading){seen, meddle},
        .tally = tally_new(),
        .categories = &(struct category_settings){0},
        .headers = &(struct tag_settings)TAG_SETTINGS_DEFAULT,
        .inbox = INBOX_LEFT,
    };
    struct failure failure;
    g_autofree char *skips = NULL;

    assert_true(archive_read_labelled((const char *const[]){"a", NULL}, &request, &failure));
    skips = tally_describe_skipped(request.tally);
    tally_free(&request.tally);
    assert_string_equal(seen->str, expected);
    assert_string_equal(skips != NULL ? skips : "", expected_skips);
}

static void headers_are_handed_on(void **state)
{
    (void)state;
    put("a/x/1", "X-Mailvane-Category: =?UTF-8?B?5peF6KGM?=\nX-Mailvane-Category: later\n"
                 "date: Thu, 1 Jan 1970\n 02:00:00 +0100\n\nX-Mailvane-Filed: body\n");
    put("a/x/2", "Date: soon\n\nword\n");
    check(NULL,
          "a/x/1 [旅行] [Thu, 1 Jan 1970 02:00:00 +0100]\n"
          "a/x/2 [] [soon]\n",
          "");
}

static void maildir_flags_say_what_is_unread(void **state)
{
    (void)state;
    put("a/x/cur/1.host,S=5:2,F", "word\n");
    put("a/x/cur/2.host:2,RS", "word\n");
    put("a/x/cur/3.host!2,", "word\n");
    put("a/x/new/4.host", "word\n");
    check(NULL,
          "a/x/cur/1.host,S=5:2,F [] [] unread\na/x/cur/2.host:2,RS [] []\n"
          "a/x/cur/3.host!2, [] [] unread\na/x/new/4.host [] [] unread\n",
          "");
}

static void the_inbox_shows_what_became_of_its_mail(void **state)
{
    (void)state;
    put("a/cur/1:2,S", "X-Mailvane-Category: x\nX-Mailvane-Filed: x\n\nword\n");
    put("a/new/2", "X-Mailvane-Status: confidence=0.50;\n route=thread\n\nword\n");
    check(NULL, "a/cur/1:2,S [x] [] left filed\na/new/2 [] [] left unread thread\n", "");
}

static void use_the_mailbox(void)
{
    assert_int_equal(rename("a/x/cur/2:2,", "a/x/cur/2:2,S"), 0);
    assert_int_equal(remove("a/x/cur/3:2,"), 0);
    assert_int_equal(rename("a/y", "renamed"), 0);
}

static void a_changing_maildir_does_no_harm(void **state)
{
    (void)state;
    put("a/x/cur/1:2,S", "word\n");
    put("a/x/cur/2:2,", "word\n");
    put("a/x/cur/3:2,", "word\n");
    put("a/y/cur/4:2,", "word\n");
    check(use_the_mailbox, "a/x/cur/1:2,S [] []\na/x/cur/2:2,S [] []\n",
          "1 gone; a/y, it moved while it was being read");
}

static void swap_in_links_and_a_fifo(void)
{
    assert_int_equal(remove("a/x/2") || symlink("../../private/1", "a/x/2"), 0);
    assert_int_equal(remove("a/x/3") || mkfifo("a/x/3", 0600), 0);
    assert_int_equal(rename("a/x/4", "old") || symlink("../../private", "a/x/4"), 0);
}

static void entries_swapped_after_listing_are_not_read(void **state)
{
    (void)state;
    put("private/1", "secret\n");
    put("a/x/1", "word\n");
    put("a/x/2", "word\n");
    put("a/x/3", "word\n");
    put("a/x/4/1", "word\n");
    check(swap_in_links_and_a_fifo, "a/x/1 [] []\n",
          "1 gone, 1 special file; a/x/4, it moved while it was being read");
}

#define IN_NEW_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_new_folder, remove_folder)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_NEW_FOLDER(headers_are_handed_on),
        IN_NEW_FOLDER(maildir_flags_say_what_is_unread),
        IN_NEW_FOLDER(the_inbox_shows_what_became_of_its_mail),
        IN_NEW_FOLDER(a_changing_maildir_does_no_harm),
        IN_NEW_FOLDER(entries_swapped_after_listing_are_not_read),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
