#undef _FORTIFY_SOURCE /* or realpath() would be an inline function */

#include "milter/model_cache.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

static atomic_uint stuck_loads;
static atomic_uint stuck_look_ups;

/* The first call that model_open() makes, as it behaves on a file server that has gone away. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
char *realpath(const char *path, char *resolved_r)
{
    (void)path;
    (void)resolved_r;
    stuck_loads++;
    for (;;)
        pause();
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int access(const char *path, int mode)
{
    (void)mode;
    while (g_str_has_prefix(path, "/hung/")) {
        stuck_look_ups++;
        pause();
    }
    return 0;
}

static void a_look_up_that_hangs_is_given_up_and_not_repeated(void **state)
{
    bool exists = false;

    (void)state;
    alarm(120);
    for (int message = 0; message < 1000; message++)
        assert_false(model_cache_look_up("/hung/ann", &exists));
    assert_int_equal(stuck_look_ups, 1);
    assert_true(model_cache_look_up("/sound/bob", &exists));
    assert_true(exists);
}

static void mail_goes_on_while_a_load_hangs(void **state)
{
    (void)state;
    /* Were each of these to wait its turn, the alarm would end the test. */
    alarm(120);
    for (int message = 0; message < 1000; message++)
        assert_null(model_cache_get("/nonexistent/model"));
    assert_int_equal(stuck_loads, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_look_up_that_hangs_is_given_up_and_not_repeated),
        cmocka_unit_test(mail_goes_on_while_a_load_hangs),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
