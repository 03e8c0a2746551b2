#include <inttypes.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stddef.h>

#include "trainer/archive/mail_stream.h"

#include <cmocka.h>

enum {
    NEVER = -1,
    LONGEST_BODY = 300000, /* more than a batch holds */
};

struct run {
    int64_t failing_work;
    int64_t failing_collect;
    int64_t collected;
    int64_t longest_wait; /* in messages pushed but not collected */
    int scratches;
};

static void *scratch_new(void *context)
{
    ((struct run *)context)->scratches++;
    return g_new0(int, 1);
}

static int64_t number_of(const struct mail *mail)
{
    return g_ascii_strtoll(mail->date, NULL, 10);
}

static size_t body_length(int64_t number)
{
    return number % 997 == 500 ? LONGEST_BODY : (size_t)(number % 50);
}

static bool work(void *context, void *scratch, const struct mail *mail, GString *result)
{
    ++*(int *)scratch;
    g_string_append_printf(result, "%s %s", mail->source, mail->categories[0]);
    return number_of(mail) != ((const struct run *)context)->failing_work;
}

static bool collect(void *context, const struct mail *mail, const void *result, size_t length,
                    struct failure *failure)
{
    struct run *run = context;
    g_autofree char *expected = g_strdup_printf("%s %s", mail->date, mail->date);
    struct text_span body = mail->text.fields[FIELD_BODY];

    assert_int_equal(number_of(mail), run->collected++);
    assert_int_equal((uintptr_t)result % alignof(max_align_t), 0);
    assert_int_equal(length, strlen(expected));
    assert_memory_equal(result, expected, length);
    assert_int_equal(body.length, body_length(number_of(mail)));
    assert_true(body.length == 0 || body.data[body.length - 1] == (char)number_of(mail));
    return number_of(mail) != run->failing_collect || (fail)(failure, EX_IOERR, "full");
}

/* Returns the failure's status, or 0. */
static int push(struct run *run, int64_t count)
{
    static const struct mail_job job = {scratch_new, g_free, work, collect};
    struct mail_stream *stream = mail_stream_new(&job, run);
    g_autofree char *body = g_malloc(LONGEST_BODY);
    struct failure failure = {0};
    bool ok = true;

    for (int64_t number = 0; ok && number < count; number++) {
        g_autofree char *name = g_strdup_printf("%" PRId64, number);
        struct mail mail = {
            .source = name,
            .text.fields = {{"", 0}, {"", 0}, {body, body_length(number)}},
            .categories = (const char *const[]){name},
            .category_count = 1,
            .stored_category = "",
            .date = name,
        };

        memset(body, (char)number, body_length(number));
        ok = mail_stream_push(stream, &mail, &failure);
        run->longest_wait = MAX(run->longest_wait, number - run->collected);
    }
    mail_stream_flush(stream, &failure);
    mail_stream_free(&stream);
    return failure.status;
}

static void results_come_in_order_and_soon(void **state)
{
    struct run run = {.failing_work = NEVER, .failing_collect = NEVER};

    (void)state;
    assert_int_equal(push(&run, 40000), 0);
    assert_int_equal(run.collected, 40000);
    assert_true(run.longest_wait < 20000);
}

static void one_message_needs_no_worker(void **state)
{
    struct run run = {.failing_work = NEVER, .failing_collect = NEVER};

    (void)state;
    assert_int_equal(push(&run, 1), 0);
    assert_int_equal(run.collected, 1);
    assert_int_equal(run.scratches, 1);
}

static void a_failure_ends_the_stream(void **state)
{
    struct run full = {.failing_work = NEVER, .failing_collect = 700};
    struct run no_memory = {.failing_work = 700, .failing_collect = NEVER};

    (void)state;
    assert_int_equal(push(&full, 5000), EX_IOERR);
    assert_int_equal(full.collected, 701);
    assert_int_not_equal(push(&no_memory, 5000), 0);
    assert_true(no_memory.collected <= 700);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_come_in_order_and_soon),
        cmocka_unit_test(one_message_needs_no_worker),
        cmocka_unit_test(a_failure_ends_the_stream),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
