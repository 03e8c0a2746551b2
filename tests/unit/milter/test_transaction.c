#include "milter/transaction.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define FIXTURE SOURCE_DIR "/tests/fixtures/format-1/model"

static void configure(const char *yaml)
{
    g_autofree char *whole = g_strconcat("model: '" FIXTURE "'\nmin_confidence: 0\n", yaml, NULL);
    struct failure failure;
    struct config *config = config_parse("test.yaml", whole, strlen(whole), &failure);

    assert_non_null(config);
    g_autoptr(GPtrArray) models = config_all_models(config);

    model_cache_configure(config, models);
    in_flight_configure(config);
}

static void add_recipient(struct transaction *transaction, char *address)
{
    transaction_recipient(transaction, (char *const[]){address, NULL}, &(struct mta_macros){0});
}

static void begin(struct transaction *transaction, char *recipient)
{
    transaction_begin(transaction, &(struct origin){.client = &in6addr_loopback});
    add_recipient(transaction, recipient);
}

static void each_message_starts_afresh(void **state)
{
    struct transaction transaction = {0};
    struct verdict verdict;

    (void)state;
    configure("milter: {recipients: in.test}");
    begin(&transaction, "<eve@out.test>");
    transaction_header(&transaction, "x-mailvane-votes", "forged");
    assert_false(transaction_decide(&transaction, &verdict));
    assert_int_equal(transaction.untagged, UNTAGGED_UNLISTED_RECIPIENT);
    assert_int_equal(transaction.forged[TAG_VOTES], 1);

    begin(&transaction, "<ann@in.test>");
    assert_int_equal(in_flight_count(), 1);
    assert_true(transaction_decide(&transaction, &verdict));
    assert_int_equal(transaction.untagged, UNTAGGED_NOT);
    assert_int_equal(transaction.forged_total, 0);
    assert_int_equal(verdict.doubt, DOUBT_LITTLE_TEXT);

    transaction_end(&transaction);
    transaction_end(&transaction);
    assert_int_equal(in_flight_count(), 0);
}

static void a_message_keeps_the_configuration_that_it_began_with(void **state)
{
    struct transaction transaction = {0};

    (void)state;
    configure("headers: {prefix: X-Old}");
    begin(&transaction, "<ann@in.test>");
    configure("headers: {prefix: X-New}");
    transaction_header(&transaction, "X-Old-Status", "forged");
    transaction_header(&transaction, "X-New-Category", "someone else's");
    assert_int_equal(transaction.forged[TAG_STATUS], 1);
    assert_int_equal(transaction.forged_total, 1);
    transaction_end(&transaction);
}

static void only_a_flood_of_forged_headers_is_refused(void **state)
{
    struct transaction transaction = {0};
    struct verdict verdict;

    (void)state;
    configure("");
    for (int extra = 0; extra <= 1; extra++) {
        begin(&transaction, "<ann@in.test>");
        for (int copy = 0; copy < FORGED_HEADER_LIMIT + extra; copy++)
            transaction_header(&transaction, "X-Mailvane-Category", "forged");
        transaction_decide(&transaction, &verdict);
        assert_int_equal(transaction.untagged, extra > 0 ? UNTAGGED_REJECTED : UNTAGGED_NOT);
    }
    transaction_end(&transaction);
}

static void a_trusted_client_keeps_its_headers(void **state)
{
    struct transaction transaction = {0};
    struct verdict verdict;

    (void)state;
    configure("milter: {trusted_clients: '::1'}");
    begin(&transaction, "<ann@in.test>");
    transaction_header(&transaction, "X-Mailvane-Category", "billing");
    assert_false(transaction_decide(&transaction, &verdict));
    assert_int_equal(transaction.untagged, UNTAGGED_TRUSTED_CLIENT);
    assert_int_equal(transaction.forged_total, 0);
    transaction_end(&transaction);
}

static void recipients_must_agree_on_a_model_that_exists(void **state)
{
    struct transaction transaction = {0};
    struct verdict verdict;

    (void)state;
    configure("models: [{recipients: bob@in.test, model: /nonexistent}]");
    begin(&transaction, "<bob@in.test>");
    assert_false(transaction_decide(&transaction, &verdict));
    assert_int_equal(transaction.untagged, UNTAGGED_NO_MODEL);

    begin(&transaction, "<bob@in.test>");
    add_recipient(&transaction, "<ann@in.test>");
    assert_true(transaction_decide(&transaction, &verdict));
    assert_int_equal(verdict.doubt, DOUBT_MIXED_MODELS);
    assert_null(transaction_model(&transaction));
    transaction_end(&transaction);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_message_starts_afresh),
        cmocka_unit_test(a_message_keeps_the_configuration_that_it_began_with),
        cmocka_unit_test(only_a_flood_of_forged_headers_is_refused),
        cmocka_unit_test(a_trusted_client_keeps_its_headers),
        cmocka_unit_test(recipients_must_agree_on_a_model_that_exists),
    };

    workspace_prepare();
    audience_prepare();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
