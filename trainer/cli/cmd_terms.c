#include "model/words/words.h"
#include "trainer/cli/command.h"

static const char *const zone_names[ZONE_COUNT] = {
    [ZONE_SUBJECT] = "subject", [ZONE_HEADERS] = "headers",     [ZONE_BODY] = "body",
    [ZONE_QUOTED] = "quoted",   [ZONE_SIGNATURE] = "signature",
};

struct listing {
    struct segmenter *segmenter;
    bool json;
    bool started;
};

/* No word holds a space or a control character, so none needs escaping. */
static void print_lines(const struct words *words)
{
    for (const struct word *word = words->list; word < words->list + words->count; word++)
        printf("%s\t%.*s\n", zone_names[word->zone], word->length, words->text + word->offset);
}

static void print_json(const char *source, const struct words *words)
{
    g_autofree char *valid_source = g_utf8_make_valid(source, -1);
    json_t *object = json_pack("{ss}", "source", valid_source);
    json_t *zones[ZONE_COUNT];
    json_t *limits = json_array();
    unsigned notes = words->notes;

    for (size_t zone = 0; zone < ZONE_COUNT; zone++) {
        zones[zone] = json_array();
        json_object_set_new(object, zone_names[zone], zones[zone]);
    }
    for (const struct word *word = words->list; word < words->list + words->count; word++)
        json_array_append_new(zones[word->zone],
                              json_stringn(words->text + word->offset, word->length));
    for (const char *name; (name = limit_name_next(&notes));)
        json_array_append_new(limits, json_string(name));
    json_object_set_new(object, "limits", limits);
    command_print_json(object);
}

static bool print_mail(void *context, const struct mail *mail, struct failure *failure)
{
    struct listing *listing = context;
    const struct words *words = segmenter_run(listing->segmenter, &mail->text);

    if (!words)
        return fail_no_memory(failure);
    if (listing->json) {
        print_json(mail->source, words);
        return true;
    }
    if (listing->started)
        putchar('\n');
    listing->started = true;
    print_lines(words);
    return true;
}

static bool choose_settings(const struct invocation *invocation, struct text_settings *settings_r,
                            struct failure *failure)
{
    *settings_r = invocation->config->text;
    if (!invocation->model_given)
        return true;

    struct model *model = command_open_model(invocation, failure);
    if (!model)
        return false;
    *settings_r = *model_text_settings(model);
    model_free(&model);
    return true;
}

static bool run(const struct invocation *invocation, struct failure *failure)
{
    struct text_settings settings;

    if (!choose_settings(invocation, &settings, failure))
        return false;

    struct listing listing = {.segmenter = segmenter_new(), .json = invocation->json};
    if (!listing.segmenter)
        return fail_no_memory(failure);

    bool ok = command_read_mail(invocation, &settings, print_mail, &listing, failure);
    segmenter_free(&listing.segmenter);
    return ok;
}

const struct command cmd_terms = {
    .name = "terms",
    .operands = "[PATH...]",
    .summary = "show the words as the classifier sees them",
    .description = "Prints a line for each word or punctuation mark: where it stands (subject,\n"
                   "headers, body, quoted or signature), a tab, and the word. An empty line\n"
                   "separates messages. PATH is a message, a mailbox or a folder; the default is\n"
                   "standard input. With -m, mail is read as it was when that model was trained.\n",
    .shared = OPTION_MODEL | OPTION_JSON,
    .max_operands = ANY_NUMBER,
    .installed = INSTALLED_WITHOUT_MODEL,
    .run = run,
};
