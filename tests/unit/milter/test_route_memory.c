#include "milter/route_memory.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>
#include <glib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char path[] = "/tmp/mailvane-routes-XXXXXX";
static gint64 days_passed;

gint64 g_get_real_time(void)
{
    return (20000 + days_passed) * G_TIME_SPAN_DAY;
}

/* Each run of the milter is a process of its own. */
static void assert_in_a_run(bool (*run)(void))
{
    pid_t child = fork();
    int status;

    if (child == 0) {
        bool passed;

        route_memory_keep_in(path);
        passed = run();
        route_memory_flush();
        _exit(!passed);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static bool holds(uint64_t key, uint64_t expected)
{
    uint64_t value;

    return route_memory_get(key, &value) && value == expected;
}

static bool lacks(uint64_t key)
{
    uint64_t value;

    return !route_memory_get(key, &value);
}

static bool overfill(void)
{
    for (uint64_t key = 1; key <= ROUTE_MEMORY_KEYS + 10; key++)
        route_memory_put(key, key + 1);
    route_memory_put(11, 0);
    return lacks(10) && holds(11, 12);
}

static bool push_out_the_oldest(void)
{
    bool kept = lacks(10) && holds(11, 12);

    route_memory_put(0, 7);
    return kept && lacks(11) && holds(12, 13) &&
           holds(ROUTE_MEMORY_KEYS + 1, ROUTE_MEMORY_KEYS + 2);
}

static bool forget_with_age(void)
{
    bool kept;

    days_passed = ROUTE_MEMORY_DAYS;
    kept = holds(0, 7);
    days_passed++;
    kept &= lacks(0);
    route_memory_put(0, 8);
    return kept && holds(0, 8);
}

static bool recall_the_later_value(void)
{
    days_passed = ROUTE_MEMORY_DAYS + 1;
    return holds(0, 8) && lacks(100);
}

static void it_is_bounded_in_size_and_age_across_restarts(void **state)
{
    struct stat status;

    (void)state;
    close(mkstemp(path));
    assert_in_a_run(overfill);
    assert_in_a_run(push_out_the_oldest);
    assert_in_a_run(forget_with_age);
    assert_in_a_run(recall_the_later_value);
    assert_int_equal(stat(path, &status), 0);
    assert_true(status.st_size < 10 * 1000 * 1000);
    unlink(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_bounded_in_size_and_age_across_restarts),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
