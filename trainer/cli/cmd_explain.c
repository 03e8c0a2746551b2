#include <math.h>
#include <string.h>

#include "trainer/cli/command.h"
#include "trainer/cli/explanation.h"
#include "trainer/cli/table.h"

struct explaining {
    const struct invocation *invocation;
    struct explainer *explainer;
    bool started;
};

static const char *text_at(const json_t *object, const char *key, const char *otherwise)
{
    const char *text = json_string_value(json_object_get(object, key));

    return text != NULL ? text : otherwise;
}

static double number_at(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

/* A category's name, or else `none`. */
static const char *name_or(const char *name, const char *none)
{
    return strcmp(name, UNSURE_NAME) == 0 ? none : name;
}

static void print_and_free(struct table *table)
{
    table_print(table, stdout);
    table_free(&table);
}

static void print_verdict(const json_t *explanation)
{
    const char *reason = text_at(explanation, "reason", NULL);

    command_print_text(text_at(explanation, "source", ""));
    fputs(": ", stdout);
    command_print_text(text_at(explanation, "category", UNSURE_NAME));
    if (reason != NULL)
        printf(" (%s)", reason);
    printf(", confidence %.2f\n", number_at(explanation, "confidence"));
    if (json_is_true(json_object_get(explanation, "opening_only")))
        puts("Its opening was clear, so the rest of its text was not scored.");
}

static void print_stages(const json_t *explanation)
{
    json_t *stages = json_object_get(explanation, "stages");
    struct table *table = table_new("ll");
    const char *stage;
    json_t *leaders;

    puts("\nWhat each stage gave:");
    json_object_foreach(stages, stage, leaders)
    {
        g_autoptr(GString) line = g_string_new(NULL);
        const char *name;
        json_t *probability;

        json_object_foreach(leaders, name, probability)
            g_string_append_printf(line, "%s%s %.0f%%", line->len > 0 ? ", " : "",
                                   name_or(name, "(none)"), 100 * json_number_value(probability));
        table_add(table, "  %s\t%s", strcmp(stage, "text") == 0 ? "text alone" : "with context",
                  line->str);
    }
    print_and_free(table);

    const double noticeable = 0.02;
    double best = number_at(json_object_get(stages, "context"), text_at(explanation, "best", ""));

    if (best - number_at(explanation, "confidence") > noticeable)
        puts("The confidence is lower: the message is short, or unlike that category's mail.");
}

/* "this sender's last 12 messages went to billing (10), travel (2)" */
static void append_earlier_mail(GString *line, json_t *counts)
{
    const size_t most_shown = 3;
    size_t shown = 0;
    double total = 0;
    const char *name;
    json_t *count;

    json_object_foreach(counts, name, count) total += json_number_value(count);
    g_string_append_printf(
        line, total == 1 ? " last message went to" : " last %.0f messages went to", total);
    json_object_foreach(counts, name, count)
    {
        if (shown == most_shown) {
            g_string_append(line, " and others");
            break;
        }
        g_string_append_printf(line, "%s %s", shown++ > 0 ? "," : "", name_or(name, "the inbox"));
        if (json_object_size(counts) > 1)
            g_string_append_printf(line, " (%.0f)", json_number_value(count));
    }
}

static void print_pull(const json_t *pull, json_t *sides)
{
    static const struct {
        const char *key, *phrase;
    } parts[] = {
        {"text", "the text"},
        {"thread", "this thread's"},
        {"sender", "this sender's"},
        {"participants", "one participant's"},
        {"list", "this list's"},
        {"subject", "this Subject's"},
        {"addresses", "its addresses and file names, beside its words"},
        {"lately", "the folders that are in use lately"},
    };
    struct table *table = table_new("rl");
    void *winner = json_object_iter(sides);

    fputs("\nShares of the pull towards ", stdout);
    command_print_text(json_object_iter_key(winner));
    fputs(" (+) or ", stdout);
    command_print_text(
        name_or(json_object_iter_key(json_object_iter_next(sides, winner)), "no category"));
    puts(" (-):");
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const json_t *part = json_object_get(pull, parts[i].key);
        json_t *counts = json_object_get(part, "messages");
        long percent = lround(100 * number_at(part, "share"));
        g_autoptr(GString) line = g_string_new(parts[i].phrase);

        if (counts != NULL)
            append_earlier_mail(line, counts);
        if (counts != NULL || percent != 0)
            table_add(table, "  %+ld%%\t%s", percent, line->str);
    }
    print_and_free(table);
}

static void print_words(json_t *words)
{
    const char *category;
    json_t *list;

    json_object_foreach(words, category, list)
    {
        struct table *table = table_new("rl");

        fputs("\nWords for ", stdout);
        command_print_text(name_or(category, "no category"));
        puts(json_array_size(list) > 0 ? ", by their share of the text's pull:" : ": none");
        for (size_t i = 0; i < json_array_size(list); i++) {
            const json_t *word = json_array_get(list, i);

            table_add(table, "  %.1f%%\t%s", 100 * number_at(word, "share"),
                      text_at(word, "word", ""));
        }
        print_and_free(table);
    }
}

static void print_methods(json_t *methods)
{
    struct table *table = table_new("ll");
    const char *method;
    json_t *votes;

    puts("\nVotes:");
    json_object_foreach(methods, method, votes)
    {
        g_autoptr(GString) line = g_string_new(NULL);
        const char *category;
        json_t *count;

        json_object_foreach(votes, category, count) g_string_append_printf(
            line, "%s%s=%.0f", line->len > 0 ? ", " : "", category, json_number_value(count));
        table_add(table, "  %s\t%s", method, line->str);
    }
    print_and_free(table);
}

static void print_exemplars(const json_t *list)
{
    struct table *table = table_new("rll");

    puts("\nTraining messages that make it up, by their coefficient:");
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *exemplar = json_array_get(list, i);

        table_add(table, "  %.3f\t%s\t%s", number_at(exemplar, "coefficient"),
                  name_or(text_at(exemplar, "category", ""), "(none)"),
                  text_at(exemplar, "source", "(shown only to the model's owner)"));
    }
    print_and_free(table);
}

static bool explain(void *context, const struct mail *mail, struct failure *failure)
{
    struct explaining *explaining = context;
    const struct invocation *invocation = explaining->invocation;
    json_t *explanation = explainer_run(explaining->explainer, &invocation->config->verdict, mail,
                                        command_option(invocation, "all") != NULL);

    if (explanation == NULL)
        return fail_no_memory(failure);
    if (invocation->json) {
        command_print_json(explanation);
        return true;
    }
    if (explaining->started)
        putchar('\n');
    explaining->started = true;
    print_verdict(explanation);
    if (json_object_get(explanation, "stages") != NULL) {
        print_stages(explanation);
        print_pull(json_object_get(explanation, "pull"), json_object_get(explanation, "words"));
    }
    if (text_at(explanation, "best", NULL) != NULL) {
        print_words(json_object_get(explanation, "words"));
        print_methods(json_object_get(explanation, "methods"));
        print_exemplars(json_object_get(explanation, "exemplars"));
    }
    json_decref(explanation);
    return true;
}

static bool run(const struct invocation *invocation, struct failure *failure)
{
    struct model *model = command_open_recipients_model(invocation, failure);
    struct explaining explaining = {invocation, NULL, false};
    bool ok =
        model != NULL && (explaining.explainer = explainer_open(model, failure)) != NULL &&
        command_read_mail(invocation, model_text_settings(model), explain, &explaining, failure);

    explainer_free(&explaining.explainer);
    model_free(&model);
    return ok;
}

const struct command cmd_explain = {
    .name = "explain",
    .operands = "[MESSAGE]",
    .summary = "show the words, context and training mail behind a verdict",
    .description = "Shows what the text and the context each gave, the words that spoke for the\n"
                   "winner and for the runner-up, each method's votes, and the training messages\n"
                   "from which SR builds the message. The default is standard input.\n",
    .shared = OPTION_MODEL | OPTION_JSON | OPTION_VERDICT,
    .options = {{"recipient", "ADDRESS", "use the model configured for this address"},
                {"all", NULL, "list every word, vote and training message"}},
    .max_operands = 1,
    .installed = INSTALLED_WITHOUT_MODEL,
    .run = run,
};
