/* What held-out mail settles: the confidence and the tuned settings. */
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "config/config.h"
#include "model/text/message.h"
#include "tests/unit/fit/toy.h"
#include "trainer/corpus/builder.h"
#include "trainer/fit/fit.h"

enum {
    CATEGORIES = 3,
    MESSAGES = 1200,
    MESSAGE_WORDS = 24,
    WORDS = 300,
};

struct mail_style {
    double topical;  /* the share of words that belong to the message's topic */
    double misfiled; /* the share of messages that lie in another folder */
    double marked;   /* the share of punctuation that belongs to the topic */
};

static void write_message(GString *text, GRand *chance, struct mail_style style, int topic)
{
    g_string_assign(text, "\n");
    for (int i = 0; i < MESSAGE_WORDS; i++) {
        int owner = g_rand_double(chance) < style.topical ? topic : CATEGORIES;
        int word = g_rand_int_range(chance, 0, owner == topic ? WORDS / 10 : WORDS);
        int mark =
            g_rand_double(chance) < style.marked ? topic : g_rand_int_range(chance, 0, CATEGORIES);

        g_string_append_printf(text, "%c%c%c%c ", 'a' + word % 26, 'a' + word / 26, 'a' + owner,
                               "!?;"[mark]);
    }
}

static struct corpus *generate(const struct config *config, struct mail_style style)
{
    static const char *const names[CATEGORIES] = {"a", "b", "c"};
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL);
    struct tally *tally = tally_new();
    struct corpus_builder *builder = corpus_builder_new(&config->text, &config->training, tally);
    struct message *reader = message_new(&config->text);
    struct corpus_notes notes;
    struct failure failure;

    for (int i = 0; i < MESSAGES; i++) {
        int shift = g_rand_double(chance) < style.misfiled ? g_rand_int_range(chance, 1, 3) : 0;
        struct mail mail = {.source = "",
                            .kind = MAIL_FILED,
                            .categories = &names[i % CATEGORIES],
                            .category_count = 1,
                            .stored_category = "",
                            .date = ""};

        write_message(text, chance, style, (i + shift) % CATEGORIES);
        message_reset(reader);
        message_feed(reader, text->str, text->len);
        mail.text = *message_finish(reader);
        tally_read(tally, *mail.categories);
        assert_true(corpus_builder_add(builder, &mail, &failure));
    }
    struct corpus *corpus = corpus_builder_finish(builder, &notes, &failure);

    assert_non_null(corpus);
    corpus_builder_free(&builder);
    message_free(&reader);
    tally_free(&tally);
    return corpus;
}

static void ignore_progress(void *context G_GNUC_UNUSED, const char *stage G_GNUC_UNUSED)
{
}

struct outcome {
    double accuracy;
    double confidence; /* the mean */
    double punctuation_weight;
};

static struct outcome fit(struct mail_style style, enum method method)
{
    struct config *config = config_new();
    struct corpus *corpus = generate(config, style);
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    struct fit_request request = {.settings = &config->fit,
                                  .verdict = &config->verdict,
                                  .folder = folder,
                                  .progress = ignore_progress,
                                  .temporary = true};
    struct outcome outcome = {0};
    struct fit_report report;
    struct failure failure;

    config->verdict.method = method;
    assert_true(fit_model(corpus, &request, &report, &failure));
    for (size_t i = 0; i < report.held_out_count; i++) {
        const struct prediction *one = &report.held_out[i];

        outcome.accuracy += (one->best == one->truth) / (double)report.held_out_count;
        outcome.confidence += one->confidence / (double)report.held_out_count;
    }
    for (const struct choice *choice = report.choices; choice->name[0] != '\0'; choice++) {
        if (strcmp(choice->name, "punctuation_weight") == 0)
            outcome.punctuation_weight = choice->value;
    }
    for (int kind = 0; kind < FILE_KINDS; kind++) {
        g_autofree char *path = g_build_filename(folder, file_name(kind), NULL);

        unlink(path);
    }
    assert_int_equal(rmdir(folder), 0);
    g_free(report.held_out);
    corpus_free(&corpus);
    config_free(&config);
    return outcome;
}

/* Both archives' texts are equally clear, so only held-out mail can show the difference. */
static void confidence_follows_how_well_the_mail_was_filed(void **state G_GNUC_UNUSED)
{
    for (enum method method = 0; method < METHOD_COUNT; method++) {
        struct outcome tidy = fit((struct mail_style){.topical = 0.4}, method);
        struct outcome careless =
            fit((struct mail_style){.topical = 0.4, .misfiled = 0.35}, method);

        assert_true(tidy.accuracy > 0.98 && tidy.confidence > 0.85);
        assert_true(careless.accuracy < 0.75);
        assert_true(fabs(careless.confidence - careless.accuracy) < 0.1);
    }
}

static void tuning_heeds_punctuation_only_where_it_tells(void **state G_GNUC_UNUSED)
{
    struct outcome topics = fit((struct mail_style){.topical = 0.4}, METHOD_COMBINED);
    struct outcome authors = fit((struct mail_style){.marked = 0.3}, METHOD_COMBINED);

    assert_true(authors.punctuation_weight > topics.punctuation_weight);
    assert_true(authors.accuracy > 0.6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(confidence_follows_how_well_the_mail_was_filed),
        cmocka_unit_test(tuning_heeds_punctuation_only_where_it_tells),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
