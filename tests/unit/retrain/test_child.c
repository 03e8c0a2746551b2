/* A job in another process cannot keep its parent waiting for ever. */
#include "trainer/retrain/child.h"

#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <sys/wait.h>

#include <cmocka.h>

static bool send_and_stop(void *context G_GNUC_UNUSED, FILE *parent,
                          struct failure *failure G_GNUC_UNUSED)
{
    child_send(parent, &(int){7}, sizeof(int));
    fflush(parent);
    raise(SIGSTOP);
    return true;
}

static void start_until_stopped(struct child *child_r)
{
    struct failure failure;

    assert_true(child_start(child_r, send_and_stop, NULL, 1, &failure));
    assert_int_equal(waitpid(child_r->pid, NULL, WUNTRACED), child_r->pid);
}

static void assert_gone(const struct child *child)
{
    assert_int_equal(kill(child->pid, 0), -1);
}

static void a_stopped_child_is_given_up(void **state G_GNUC_UNUSED)
{
    struct child child;
    struct failure failure;
    int item = 0;

    start_until_stopped(&child);
    assert_true(child_receive_struct(&child, &item, sizeof(item)));
    assert_int_equal(item, 7);
    assert_null(child_receive(&child));
    assert_false(child_finish(&child, &failure));
    assert_int_equal(failure.status, EX_TEMPFAIL);
    assert_gone(&child);
}

static void a_stopped_child_can_be_abandoned(void **state G_GNUC_UNUSED)
{
    struct child child;

    start_until_stopped(&child);
    child_abandon(&child);
    assert_gone(&child);
}

static bool die(void *context G_GNUC_UNUSED, FILE *parent G_GNUC_UNUSED,
                struct failure *failure G_GNUC_UNUSED)
{
    raise(SIGKILL);
    return true;
}

static void a_killed_child_is_a_failure(void **state G_GNUC_UNUSED)
{
    struct failure failure;
    struct child child;

    assert_true(child_start(&child, die, NULL, NO_TIME_LIMIT, &failure));
    assert_false(child_finish(&child, &failure));
    assert_string_equal(failure.text, "a training process ended early: Killed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stopped_child_is_given_up),
        cmocka_unit_test(a_stopped_child_can_be_abandoned),
        cmocka_unit_test(a_killed_child_is_a_failure),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
