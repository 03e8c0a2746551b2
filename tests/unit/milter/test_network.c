#include "config/network.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <arpa/inet.h>
#include <cmocka.h>
#include <glib.h>

static void reads_each_form_of_socket(void **state)
{
    static const struct {
        const char *text, *path, *host, *port;
    } cases[] = {
        {"unix:/run/m.sock", "/run/m.sock", "", ""},
        {"LOCAL: /run/m.sock", "/run/m.sock", "", ""},
        {"/run/m.sock", "/run/m.sock", "", ""},
        {"inet:7357", "", "127.0.0.1", "7357"},
        {"inet6:7357", "", "::1", "7357"},
        {"inet:mx.example.test:7357", "", "mx.example.test", "7357"},
        {"inet:7357@[192.0.2.1]", "", "192.0.2.1", "7357"},
        {"inet:[2001:db8::1]:7357", "", "2001:db8::1", "7357"},
        {"inet6:7357@2001:db8::1", "", "2001:db8::1", "7357"},
    };
    struct endpoint endpoint;
    struct failure failure;

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_true(endpoint_parse(cases[i].text, &endpoint, &failure));
        assert_int_equal(endpoint.tcp, cases[i].path[0] == '\0');
        assert_string_equal(endpoint.path, cases[i].path);
        assert_string_equal(endpoint.host, cases[i].host);
        assert_string_equal(endpoint.port, cases[i].port);
    }
}

static void refuses_malformed_text(void **state)
{
    static const char *const sockets[] = {
        "",           "7357",      "unix:",      "inet:",      "inet:0",
        "inet:65536", "inet:host", "inet:7357@", "inet::7357", "tcp:7357"};
    static const char *const networks[] = {"",   "localhost",    "192.0.2",      "192.0.2.0/",
                                           "/8", "192.0.2.0/33", "192.0.2.0/-1", "::1/129"};
    struct endpoint endpoint;
    struct failure failure;

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(sockets); i++)
        assert_false(endpoint_parse(sockets[i], &endpoint, &failure));
    for (size_t i = 0; i < G_N_ELEMENTS(networks); i++)
        assert_false(network_check(networks[i], &failure));
}

static void matches_clients_by_prefix(void **state)
{
    static const struct {
        const char *network, *client;
        bool inside;
    } cases[] = {
        {"192.0.2.7", "::ffff:192.0.2.7", true},
        {"192.0.2.7", "::ffff:192.0.2.6", false},
        {"192.0.2.64/26", "::ffff:192.0.2.127", true},
        {"192.0.2.64/26", "::ffff:192.0.2.128", false},
        {"0.0.0.0/0", "::ffff:198.51.100.1", true},
        {"0.0.0.0/0", "2001:db8::1", false},
        {"[2001:db8::]/33", "2001:db8:7fff::1", true},
        {"[2001:db8::]/33", "2001:db8:8000::1", false},
        {"::1", "::1", true},
    };
    struct in6_addr client;

    (void)state;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_int_equal(inet_pton(AF_INET6, cases[i].client, &client), 1);
        assert_int_equal(network_contains(cases[i].network, &client), cases[i].inside);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_each_form_of_socket),
        cmocka_unit_test(refuses_malformed_text),
        cmocka_unit_test(matches_clients_by_prefix),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
