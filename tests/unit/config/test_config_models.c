#include <ftw.h>
#include <stdio.h>
#include <string.h>

#include "config/address.h"
#include "tests/unit/config/parse.h"

static int make_tree(void **state)
{
    static const char *const folders[] = {
        "m[1]/b.test/ann",
        "m[1]/b.test/\u00e9va",
        "m[1]/b.test/.hidden",
        "m[1]/secret",
        "a/b.test/ann",
        "a/b.test/Bob",
        "a/b.test/ann+x",
        "a/c.test/cy",
        "home/b.test/ann/Maildir/cur",
        "home/b.test/bob/mail/cur",
        "home/b.test/cy/Documents",
        "home/b.test/di/cur",
        "home/b.test/di/mail/cur",
    };
    char *root = g_dir_make_tmp("mailvane-XXXXXX", NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_build_filename(root, folders[i], NULL);

        g_mkdir_with_parents(path, 0700);
    }
    *state = root;
    return 0;
}

static int remove_one(const char *path, const struct stat *status G_GNUC_UNUSED,
                      int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

static int remove_tree(void **state)
{
    g_autofree char *root = *state;

    return nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static void assert_model(const struct config *config, const char *recipient, const char *ending)
{
    char buffer[PATH_MAX];
    const char *model = config_model_for(config, recipient, buffer);

    if (model == NULL || !g_str_has_suffix(model, ending))
        fail_msg("%s has %s, not %s", recipient, model != NULL ? model : "no model", ending);
}

static void an_address_outranks_its_domain(void **state G_GNUC_UNUSED)
{
    struct config *config = parse("model: /rest\n"
                                  "models:\n"
                                  "- {model: /domain, recipients: [B.test, '@c.test']}\n"
                                  "- {model: /ann, recipients: Ann@b.test}\n"
                                  "- {model: /later, recipients: [ann@b.test, b.test]}\n");
    g_autofree char *too_long = g_strnfill(ADDRESS_PART_LIMIT + 1, 'a');

    assert_model(config, "ann@b.test", "/ann");
    assert_model(config, "<ANN+lists@B.Test.>", "/ann");
    assert_model(config, "<@relay.test:\"ann\"@b.test>", "/ann");
    assert_model(config, "anne@b.test", "/domain");
    assert_model(config, "ann@c.test", "/domain");
    assert_model(config, "ann@sub.b.test", "/rest");
    assert_model(config, "\"ann@b.test\"@d.test", "/rest");
    assert_model(config, "ann", "/rest");
    assert_model(config, "<>", "/rest");
    assert_model(config, "", "/rest");
    assert_model(config, too_long, "/rest");
    config_free(&config);
}

static struct config *parse_templated(const char *root, const char *more)
{
    g_autofree char *text =
        g_strdup_printf("model: /rest\nmodel_template: %s/m[1]/{domain}/{user}\n%s", root, more);

    return parse(text);
}

static void a_template_serves_folders_that_exist(void **state)
{
    struct config *config = parse_templated(*state, "");

    assert_model(config, "<Ann+x@B.test>", "/m[1]/b.test/ann");
    assert_model(config, "\u00c9VA@b.test", "/m[1]/b.test/\u00e9va");
    assert_model(config, "bob@b.test", "/rest");
    config_free(&config);
}

static void an_address_cannot_steer_a_template(void **state)
{
    static const char *const addresses[] = {
        "../secret@b.test", "\"../secret\"@b.test",
        "..@b.test",        "\"\\.\\.\"@b.test",
        ".@b.test",         ".hidden@b.test",
        "secret@.",         "secret@",
        "secret",           "a@...",
        "@b.test",          "ann/@b.test",
        "..+x@b.test",
    };
    struct config *config = parse_templated(*state, "");

    for (size_t i = 0; i < G_N_ELEMENTS(addresses); i++)
        assert_model(config, addresses[i], "/rest");
    config_free(&config);
}

/* Each entry as "model<archive ", with ~ for the root. */
static void assert_all_models(const char *root, const char *more, const char *expected)
{
    struct config *config = parse_templated(root, more);
    GPtrArray *all = config_all_models(config);
    g_autoptr(GString) found = g_string_new(NULL);

    for (size_t i = 0; i < all->len; i++) {
        const struct model_entry *entry = all->pdata[i];

        g_string_append_printf(found, "%s<%s ", entry->model,
                               entry->archives.count > 0 ? entry->archives.items[0] : "");
    }
    g_string_replace(found, root, "~", 0);
    assert_string_equal(found->str, expected);
    g_ptr_array_unref(all);
    config_free(&config);
}

static void every_model_is_listed_once(void **state)
{
    const char *root = *state;
    g_autofree char *archives = g_strdup_printf("archives_template: %s/a/{domain}/{user}", root);

    assert_all_models(root, "models: [{model: /rest/, recipients: x, archives: /x}]",
                      "/rest</x ~/m[1]/b.test/ann< ~/m[1]/b.test/\u00e9va< ");
    assert_all_models(root, archives,
                      "/rest< ~/m[1]/b.test/bob<~/a/b.test/Bob ~/m[1]/b.test/ann<~/a/b.test/ann "
                      "~/m[1]/c.test/cy<~/a/c.test/cy ");
}

static void a_template_may_stop_above_the_maildirs(void **state)
{
    const char *root = *state;
    g_autofree char *homes = g_strdup_printf("archives_template: %s/home/{domain}/{user}", root);

    assert_all_models(
        root, homes,
        "/rest< ~/m[1]/b.test/ann<~/home/b.test/ann/Maildir "
        "~/m[1]/b.test/bob<~/home/b.test/bob/mail ~/m[1]/b.test/di<~/home/b.test/di ");
}

static void users_can_be_left_out(void **state)
{
    const char *root = *state;
    g_autofree char *text = g_strdup_printf("archives_template: %s/a/{domain}/{user}\n"
                                            "template: {exclude: ['B?b', '@c.test', ann@d.test]}",
                                            root);
    struct config *config = parse_templated(root, text);
    struct config *by_user = parse("model_template: /m/{user}\ntemplate: {exclude: ann@b.test}");
    char buffer[PATH_MAX];

    assert_all_models(root, text, "/rest< ~/m[1]/b.test/ann<~/a/b.test/ann ");
    assert_model(config, "ann@b.test", "/b.test/ann");
    assert_null(config_model_for(config, "bob+x@b.test", buffer));
    assert_null(config_model_for(config, "di@c.test", buffer));
    assert_null(config_model_candidate(by_user, "ann@c.test", buffer));
    assert_string_equal(config_model_candidate(by_user, "bob@b.test", buffer), "/m/bob");
    config_free(&by_user);
    config_free(&config);
}

static void a_model_has_its_own_settings(void **state G_GNUC_UNUSED)
{
    struct config *config = parse("precision: 90%\n"
                                  "categories: {include: a, exclude: b}\n"
                                  "model_template: /m/{user}.model\n"
                                  "template: {min_confidence: 0, inbox: skip}\n"
                                  "models:\n"
                                  "- {model: /m/ann.model, recipients: x, precision: 99%}\n"
                                  "- {model: /desk, recipients: y, categories: {exclude: []}}\n");
    struct config bob = config_for_model(config, "/m/bob.b.model");
    struct config ann = config_for_model(config, "/m/ann.model");
    struct config desk = config_for_model(&ann, "/desk");

    assert_true(bob.verdict.min_confidence == 0 && bob.verdict.precision == 0);
    assert_true(ann.verdict.precision == 0.99 && ann.training.inbox == INBOX_SKIP);
    assert_true(desk.verdict.precision == 0.9 && desk.training.inbox == INBOX_LEFT);
    assert_true(desk.categories.include.count == 1 && desk.categories.exclude.count == 0);
    assert_true(config_for_model(config, "/m/a/b.model").verdict.precision == 0.9);
    config->threshold_given = true;
    assert_true(config_for_model(config, "/m/ann.model").verdict.precision == 0.9);
    config_free(&config);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_outranks_its_domain),
        cmocka_unit_test(a_template_serves_folders_that_exist),
        cmocka_unit_test(an_address_cannot_steer_a_template),
        cmocka_unit_test(every_model_is_listed_once),
        cmocka_unit_test(a_template_may_stop_above_the_maildirs),
        cmocka_unit_test(users_can_be_left_out),
        cmocka_unit_test(a_model_has_its_own_settings),
    };

    return cmocka_run_group_tests(tests, make_tree, remove_tree);
}
