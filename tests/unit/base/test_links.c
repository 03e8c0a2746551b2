/* Safe paths: whose links are followed, and how far. */
#include "trainer/base/links.h"

#include <errno.h>
#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

#include <cmocka.h>

#include "trainer/base/folder.h"

enum {
    ANN = 61001,
    BOB = 61002
};

/* Each test runs in a new folder that holds inner/, inner/file and file. */
static int enter(void **state)
{
    *state = g_dir_make_tmp("mailvane-XXXXXX", NULL);
    return chdir(*state) || mkdir("inner", 0700) || !g_file_set_contents("file", "", 0, NULL) ||
           !g_file_set_contents("inner/file", "", 0, NULL);
}

static int leave(void **state)
{
    folder_remove(AT_FDCWD, "inner");
    folder_remove(AT_FDCWD, *state);
    g_free(*state);
    return chdir("/");
}

static int outcome(int fd)
{
    return fd < 0 ? errno : close(fd);
}

static int walk_status(const char *path, const char *missing)
{
    struct path_end end;
    struct failure failure;

    if (!path_walk(path, &end, &failure))
        return failure.status;
    assert_string_equal(end.missing, missing);
    path_end_clear(&end);
    return EX_OK;
}

static void a_walk_ends_where_the_path_does(void **state G_GNUC_UNUSED)
{
    assert_int_equal(symlink("inner", "link") || symlink("loop", "loop"), 0);
    assert_int_equal(walk_status("link//file", ""), EX_OK);
    assert_int_equal(walk_status("link/new/model", "new/model"), EX_OK);
    assert_int_equal(walk_status("link/new/../../file", ""), EX_NOINPUT);
    assert_int_equal(walk_status("loop", ""), EX_NOINPUT);
}

static void a_users_link_leads_only_to_their_own_files(void **state G_GNUC_UNUSED)
{
    if (geteuid() != 0)
        skip();
    assert_int_equal(symlink("file", "anns") || symlink("anns", "roots"), 0);
    assert_int_equal(lchown("anns", ANN, ANN) || chown("file", ANN, ANN), 0);
    assert_int_equal(walk_status("roots", ""), EX_OK);
    assert_int_equal(outcome(link_open_trusted(AT_FDCWD, "roots")), 0);
    assert_int_equal(chown("file", BOB, BOB), 0);
    assert_int_equal(walk_status("roots", ""), EX_NOPERM);
    assert_int_equal(outcome(link_open_trusted(AT_FDCWD, "roots")), EXDEV);
}

static void a_link_stays_inside_its_boundary(void **state G_GNUC_UNUSED)
{
    struct boundary boundary = {folder_open(AT_FDCWD, "inner"), "inner"};

    assert_int_equal(symlink("../inner/file", "inner/in") || symlink("../file", "inner/out"), 0);
    assert_int_equal(outcome(link_open_inside(&boundary, "inner/in")), 0);
    assert_int_equal(outcome(link_open_inside(&boundary, "inner/out")), EXDEV);
    close(boundary.fd);
}

static void a_file_that_was_swapped_is_not_opened(void **state G_GNUC_UNUSED)
{
    struct stat seen;

    assert_int_equal(stat("file", &seen), 0);
    assert_int_equal(outcome(link_open_same(AT_FDCWD, "file", &seen)), 0);
    assert_int_equal(rename("inner/file", "file"), 0);
    assert_int_equal(outcome(link_open_same(AT_FDCWD, "file", &seen)), EXDEV);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_walk_ends_where_the_path_does, enter, leave),
        cmocka_unit_test_setup_teardown(a_users_link_leads_only_to_their_own_files, enter, leave),
        cmocka_unit_test_setup_teardown(a_link_stays_inside_its_boundary, enter, leave),
        cmocka_unit_test_setup_teardown(a_file_that_was_swapped_is_not_opened, enter, leave),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
