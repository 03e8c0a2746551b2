#include "config/routing.h"
#include "tests/unit/config/parse.h"

static const struct string_pair pairs[] = {
    {"Billing", "billing@x.test"},
    {"sport", "help+sport@x.test"},
    {"unsure", "triage@x.test"},
};
static const struct named_map entry = {.name = "help@x.test", .map = {pairs, G_N_ELEMENTS(pairs)}};

static void the_first_basis_that_applies_decides(void **state)
{
    static const struct {
        struct route_facts facts;
        const char *basis, *target;
    } cases[] = {
        {{true, true, "sport", "billing"}, "automatic", "stays"},
        {{false, true, "sport", "billing"}, "returning", "stays"},
        {{false, false, "sport", "billing"}, "thread", "help+sport@x.test"},
        {{false, false, "travel", "billing"}, "thread", "stays"},
        {{false, false, "sport", NULL}, "thread", "help+sport@x.test"},
        {{false, false, NULL, "billing"}, "verdict", "billing@x.test"},
        {{false, false, NULL, UNSURE_NAME}, "verdict", "triage@x.test"},
        {{false, false, NULL, "travel"}, "verdict", "stays"},
        {{false, false, NULL, NULL}, "no-model", "stays"},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct route route = routing_decide(&entry, &cases[i].facts);

        assert_string_equal(route_basis_name(route.basis), cases[i].basis);
        assert_string_equal(route.target != NULL ? route.target : "stays", cases[i].target);
    }
}

static void headers_that_keep_mail_where_it_is(void **state)
{
    static const struct {
        const char *name, *value;
        bool automatic, returning;
    } cases[] = {
        {"Auto-Submitted", "auto-replied", true, false},
        {"auto-submitted", "\n\t(vacation) Auto-Replied; owner-email=a@x.test", true, false},
        {"Auto-Submitted", "auto-generated", false, false},
        {"Auto-Submitted", "no (auto-replied", false, false},
        {"Subject", "auto-replied", false, false},
        {"Delivered-To", "billing@x.test", false, true},
        {"x-original-to", " <Help+Sport@X.test>\n", false, true},
        {"Delivered-To", "help@x.test", false, false},
        {"Delivered-To", "billing@elsewhere.test", false, false},
        {"Delivered-To", "", false, false},
        {"To", "billing@x.test", false, false},
    };

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct route_facts facts = {0};

        routing_note_header(&entry, cases[i].name, cases[i].value, &facts);
        assert_int_equal(facts.automatic, cases[i].automatic);
        assert_int_equal(facts.returning, cases[i].returning);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_basis_that_applies_decides),
        cmocka_unit_test(headers_that_keep_mail_where_it_is),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
