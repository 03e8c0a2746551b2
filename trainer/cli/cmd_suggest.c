#include <math.h>

#include "trainer/cli/topic_archive.h"
#include "trainer/cli/training_output.h"

enum {
    EXAMPLES = 10,
    EXAMPLES_WITH_MODEL = 3,
    EXAMPLE_LIMIT = 100,
};

/* A path may hold any bytes. */
static json_t *json_text(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);

    return json_string(valid);
}

static json_t *sources_json(const GPtrArray *messages)
{
    json_t *sources = json_array();

    for (size_t i = 0; i < messages->len; i++) {
        const struct pile_message *message = messages->pdata[i];

        json_array_append_new(sources, json_text(message->example->source));
    }
    return sources;
}

static void print_json(const struct topic *topic, const struct model *model)
{
    json_t *words = json_array();
    json_t *subjects = json_array();

    for (char **word = topic->words; *word != NULL; word++)
        json_array_append_new(words, json_text(*word));
    for (size_t i = 0; i < topic->examples->len; i++) {
        const struct pile_message *message = topic->examples->pdata[i];

        json_array_append_new(subjects, json_text(message->subject));
    }

    json_t *group =
        json_pack("{so sI so so}", "words", words, "messages", (json_int_t)topic->messages->len,
                  "examples", sources_json(topic->examples), "subjects", subjects);

    if (model != NULL) {
        json_object_set_new(group, "category",
                            topic->category == NO_CATEGORY
                                ? json_null()
                                : json_string(model_category_name(model, topic->category)));
        json_object_set_new(group, "unsure", json_real(round(1000 * topic->unsure) / 1000));
    }
    json_object_set_new(group, "sources", sources_json(topic->messages));
    command_print_json(group);
}

static void print_text(const struct topic *topic, size_t number, const struct model *model)
{
    g_autofree char *words = g_strjoinv(" ", topic->words);

    printf("%s%zu. ", number > 1 ? "\n" : "", number);
    command_print_text(words);
    printf("\n   %u message%s", topic->messages->len, topic->messages->len == 1 ? "" : "s");
    if (model != NULL && topic->category == NO_CATEGORY) {
        printf(", %.0f%% unsure: fits no category yet", 100 * topic->unsure);
    } else if (model != NULL) {
        printf(", %.0f%% unsure: most like ", 100 * topic->unsure);
        command_print_text(model_category_name(model, topic->category));
    }
    puts(model != NULL ? ". Label these:" : ", such as:");
    for (size_t i = 0; i < topic->examples->len; i++) {
        const struct pile_message *message = topic->examples->pdata[i];

        fputs("     ", stdout);
        command_print_text(message->example->source);
        fputs("  ", stdout);
        command_print_text(message->subject);
        putchar('\n');
    }
}

static bool present(const struct invocation *invocation, const struct model *model,
                    const struct pile *pile, const struct topics *topics, struct failure *failure)
{
    const char *folder = command_option(invocation, "write");

    if (topics->groups->len == 0)
        return fail(failure, EX_DATAERR,
                    "there is too little mail to group: its threads share no words");
    for (size_t i = 0; i < topics->groups->len; i++) {
        const struct topic *topic = &g_array_index(topics->groups, struct topic, i);

        if (invocation->json)
            print_json(topic, model);
        else
            print_text(topic, i + 1, model);
    }
    if (pile->read > PILE_LIMIT)
        command_warn("the groups are of a sample: %u of %zu messages", pile->messages->len,
                     pile->read);
    if (topics->notices > 0)
        command_warn("left out as one sender's notices: %zu, such as %s", topics->notices,
                     topics->notice_source);
    if (topics->wordless > 0)
        command_warn("left out for sharing no word with other mail: %zu", topics->wordless);
    return folder == NULL ||
           topic_archive_write(folder, invocation->operands, pile, topics, failure);
}

static bool suggest(const struct invocation *invocation, const struct model *model,
                    struct topics_request request, struct failure *failure)
{
    struct topics topics = {0};
    struct pile pile;
    bool ok = pile_read(&pile, invocation, model, failure);

    /* A new topic can stand out only if each known one has a group to itself. */
    if (model != NULL)
        request.least_groups = MIN(model_category_count(model) * 3 / 2, CLUSTER_LIMIT);
    if (ok) {
        topics_find(&topics, pile.corpus, pile.messages, &request);
        request.progress("");
        ok = present(invocation, model, &pile, &topics, failure);
    }
    topics_release(&topics);
    pile_release(&pile);
    return ok;
}

static bool read_count(const struct invocation *invocation, const char *name, unsigned most,
                       size_t *count, struct failure *failure)
{
    const char *text = command_option(invocation, name);
    guint64 value = *count;

    if (text != NULL && !g_ascii_string_to_unsigned(text, 10, 1, most, &value, NULL))
        return fail(failure, EX_USAGE, "--%s takes a number from 1 to %u", name, most);
    *count = value;
    return true;
}

static bool run(const struct invocation *invocation, struct failure *failure)
{
    const char *folder = command_option(invocation, "write");
    struct topics_request request = {
        .examples = invocation->model_given ? EXAMPLES_WITH_MODEL : EXAMPLES,
        .has_model = invocation->model_given,
        .progress = training_as_text.progress,
    };
    struct model *model = NULL;

    if (!read_count(invocation, "groups", CLUSTER_LIMIT, &request.groups, failure) ||
        !read_count(invocation, "examples", EXAMPLE_LIMIT, &request.examples, failure) ||
        (folder != NULL && !topic_archive_check(folder, invocation->operands, failure)) ||
        (request.has_model && (model = command_open_model(invocation, failure)) == NULL))
        return false;

    bool ok = suggest(invocation, model, request, failure);

    model_free(&model);
    return ok;
}

const struct command cmd_suggest = {
    .name = "suggest",
    .operands = "PATH...",
    .summary = "find the topics in unsorted mail, or what to label next",
    .description = "Divides unsorted mail into groups, and prints each group's telling words, its\n"
                   "size and its most typical messages. With -m, it prints the messages whose\n"
                   "labels would teach that model most, and first the groups that fit no category\n"
                   "yet. PATH is a message, a mailbox or a folder, and is never changed.\n",
    .shared = OPTION_MODEL | OPTION_JSON,
    .options = {{"groups", "N", "make this many groups, rather than choose"},
                {"examples", "N", "messages for each group: 10, or 3 with -m"},
                {"write", "FOLDER", "copy them into a new archive, a folder a group"}},
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .installed = INSTALLED_WITHOUT_MODEL,
    .run = run,
};
