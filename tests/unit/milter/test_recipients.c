#include "milter/recipients.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum {
    PEOPLE = 4,
    STAYS = PEOPLE, /* in place of a target */
};

static const char *const targets[PEOPLE] = {"a@x.test", "b@x.test", "c@x.test", "d@x.test"};
static char *const spelt[PEOPLE] = {"<A@x.test>", "b@X.TEST", "<c@x.test>", "<d@x.test>"};

/* Edits the envelope as Postfix would, where a removal takes every copy of that address. */
static void check_plan(const int goes_to[PEOPLE], unsigned addressed)
{
    struct route routes[PEOPLE];
    struct recipients list = {0};
    int person_at[PEOPLE];
    int copies[PEOPLE] = {0};
    int expected[PEOPLE] = {0};

    for (int person = 0; person < PEOPLE; person++) {
        bool routed = goes_to[person] != STAYS;
        char *const arguments[] = {spelt[person], NULL};

        if ((addressed >> person & 1) == 0)
            continue;
        routes[person] = (struct route){.target = routed ? targets[goes_to[person]] : NULL};
        person_at[list.count] = person;
        recipients_add(&list, arguments, routed ? &routes[person] : NULL);
        copies[person] = 1;
        expected[routed ? goes_to[person] : person] = 1;
    }
    recipients_plan(&list);
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i].remove)
            copies[person_at[i]] = 0;
    }
    for (size_t i = 0; i < list.count; i++) {
        if (list.items[i].target != NULL)
            copies[goes_to[person_at[i]]]++;
    }
    assert_memory_equal(copies, expected, sizeof(copies));
    recipients_clear(&list);
}

/* Every way to route four addresses among themselves, for every set of recipients. */
static void each_final_address_gets_one_copy(void **state)
{
    enum {
        CHOICES = PEOPLE + 1
    };

    (void)state;
    for (int table = 0; table < CHOICES * CHOICES * CHOICES * CHOICES; table++) {
        int goes_to[PEOPLE];

        for (int person = 0, rest = table; person < PEOPLE; person++, rest /= CHOICES)
            goes_to[person] = rest % CHOICES;
        for (unsigned addressed = 1; addressed < 1U << PEOPLE; addressed++)
            check_plan(goes_to, addressed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_final_address_gets_one_copy)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
