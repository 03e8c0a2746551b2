#include <fcntl.h>
#include <unistd.h>

#include "model/score/model_data.h"
#include "model/tag/tag.h"
#include "trainer/base/folder.h"
#include "trainer/cli/command.h"
#include "trainer/cli/table.h"
#include "trainer/cli/training_output.h"

static const double precisions[] = {0.9, 0.95, 0.98, 0.99};

static json_t *describe_categories(const struct model *model, const json_t *report)
{
    json_t *categories = json_object();
    char value[TAG_ITEM_SIZE];

    for (size_t i = 0; i < model_category_count(model); i++) {
        const char *name = model_category_name(model, (int)i);
        json_t *counts = json_object_get(json_object_get(report, "categories"), name);

        tag_category_value(name, value);
        json_object_set_new(categories, name,
                            json_pack("{ss sO?}", "header_value", value, "messages",
                                      json_object_get(counts, "messages")));
    }
    return categories;
}

static json_t *describe_text(const struct text_settings *text)
{
    return json_pack("{si sb ss ss}", "limit", (int)text->limit, "keep_subject_tag",
                     text->keep_subject_tag, "charset", text->charset, "headers", text->headers);
}

/* Gives their number. */
static size_t list_coverage(const struct model *model, const struct verdict_settings *verdict,
                            struct coverage list_r[G_N_ELEMENTS(precisions) + 1])
{
    bool listed = verdict->precision == 0;
    size_t count = 0;

    for (; count < G_N_ELEMENTS(precisions); count++) {
        list_r[count] = coverage_at(model, verdict->method, precisions[count]);
        listed |= precisions[count] == verdict->precision;
    }
    if (!listed)
        list_r[count++] = coverage_at(model, verdict->method, verdict->precision);
    return count;
}

static bool uses_context(const struct model_data *data)
{
    return data->history.count > 0 &&
           data->manifest.stack_weights[FEATURE_CLUES + CLUE_SENDER] != 0;
}

static json_t *describe_model(const struct model *model, const struct coverage *coverage,
                              size_t count)
{
    int folder = open(model_version_path(model), O_PATH | O_CLOEXEC);
    g_autofree char *report = folder_read(folder, VERSION_REPORT);
    json_t *info = json_loads(report, 0, NULL);
    json_t *at_precision = json_array();
    const struct model_data *data = model_data(model);

    close(folder);
    if (!json_is_object(info)) {
        json_decref(info);
        info = json_object();
    }
    for (size_t i = 0; i < count; i++)
        json_array_append_new(at_precision, coverage_json(&coverage[i]));
    json_object_update_new(info, json_pack("{ss sI so so so}", "id", model_id(model), "size",
                                           (json_int_t)model_size(model), "categories",
                                           describe_categories(model, info), "text",
                                           describe_text(model_text_settings(model)),
                                           "at_precision", at_precision));
    json_object_update_new(info, json_pack("{sb sb}", "context", uses_context(data), "inbox",
                                           data->manifest.none == NONE_INBOX));
    return info;
}

static json_t *describe_versions(int folder)
{
    g_autoptr(GArray) versions = versions_list(folder);
    json_t *list = json_array();

    for (size_t i = 0; i < versions->len; i++) {
        const struct version *version = &g_array_index(versions, struct version, i);
        json_auto_t *report = json_loads(version->report, 0, NULL);
        const json_t *held_out = json_object_get(report, "held_out");
        bool estimated = json_integer_value(json_object_get(held_out, "messages")) > 0;

        if (report == NULL && !version->live)
            continue;
        json_array_append_new(list,
                              json_pack("{si sb sO? sO? sO? sO?}", "version", (int)version->number,
                                        "live", version->live, "id", json_object_get(report, "id"),
                                        "trained", json_object_get(report, "trained"), "messages",
                                        json_object_get(report, "messages"), "accuracy",
                                        estimated ? json_object_get(held_out, "accuracy") : NULL));
    }
    return list;
}

static json_t *describe_folder(const char *path)
{
    int folder = open(path, O_PATH | O_CLOEXEC);
    struct marks marks = marks_read(path);
    json_t *info = json_pack("{so sb ss?}", "versions", describe_versions(folder), "pinned",
                             marks.pinned, "refused", marks.refused);

    g_free(marks.refused);
    close(folder);
    return info;
}

/* Any plain value as a new string. */
static char *show(const json_t *value)
{
    if (value == NULL || json_is_null(value))
        return g_strdup("-");
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    return json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(4));
}

static void add_member(struct table *table, const json_t *object, const char *key)
{
    g_autofree char *text = show(json_object_get(object, key));

    table_add(table, "%s", text);
}

static void print_table(struct table *table)
{
    putchar('\n');
    table_print(table, stdout);
    table_free(&table);
}

static void print_categories(json_t *categories)
{
    struct table *table = table_new("lrl");
    const char *name;
    json_t *category;

    table_add(table, "Category\tMessages\tHeader value");
    json_object_foreach(categories, name, category)
    {
        table_add(table, "%s", name);
        add_member(table, category, "messages");
        add_member(table, category, "header_value");
    }
    print_table(table);
}

static void print_members(const char *heading, const char *alignment, json_t *object)
{
    struct table *table = table_new(alignment);
    const char *name;
    json_t *value;

    table_add(table, "%s", heading);
    json_object_foreach(object, name, value)
    {
        table_add(table, "%s", name);
        add_member(table, object, name);
    }
    print_table(table);
}

static void print_versions(const json_t *versions)
{
    struct table *table = table_new("rllrrl");
    size_t index;
    json_t *version;

    table_add(table, "Version\tModel\tTrained\tMessages\tHeld-out accuracy\t");
    json_array_foreach(versions, index, version)
    {
        const json_t *accuracy = json_object_get(version, "accuracy");
        time_t trained = (time_t)json_integer_value(json_object_get(version, "trained"));
        char when[64] = "-";
        struct tm local;

        if (trained != 0 && localtime_r(&trained, &local) != NULL)
            strftime(when, sizeof(when), "%F %R", &local);
        add_member(table, version, "version");
        add_member(table, version, "id");
        table_add(table, "%s", when);
        add_member(table, version, "messages");
        if (json_is_number(accuracy))
            table_add(table, "%.1f%%", 100 * json_number_value(accuracy));
        else
            table_add(table, "-");
        table_add(table, "%s", json_is_true(json_object_get(version, "live")) ? "live" : "");
    }
    print_table(table);
}

static void print_model(const struct model *model, const json_t *info,
                        const struct coverage *coverage, size_t count)
{
    g_autofree char *size = g_format_size(model_size(model));

    printf("Model %s: %zu %s, %s in memory\n", model_id(model), model_category_count(model),
           model_category_count(model) == 1 ? "category" : "categories", size);
    puts(json_is_true(json_object_get(info, "context"))
             ? "Its combined method goes by the text and the context."
             : "It goes by the text alone.");
    if (json_is_true(json_object_get(info, "inbox")))
        puts("It leaves alone mail that resembles the inbox.");
    print_categories(json_object_get(info, "categories"));
    putchar('\n');
    for (size_t i = 0; i < count; i++)
        coverage_print(&coverage[i]);
    print_members("Text setting\tValue", "ll", json_object_get(info, "text"));
    print_members("Trainer's choice\tValue", "ll", json_object_get(info, "choices"));
    print_members("File\tBytes", "lr", json_object_get(info, "files"));
}

static void print_folder(const json_t *info)
{
    const char *refused = json_string_value(json_object_get(info, "refused"));

    if (json_array_size(json_object_get(info, "versions")) > 0)
        print_versions(json_object_get(info, "versions"));
    if (json_is_true(json_object_get(info, "pinned")))
        puts("\nPinned by a rollback: training publishes nothing until `mailvane rollback "
             "--unpin`.");
    if (refused != NULL)
        printf("\nThe last training was refused: %s\n", refused);
}

static bool run(const struct invocation *invocation, struct failure *failure)
{
    const char *path = command_model_path(invocation, failure);

    if (path == NULL)
        return false;

    json_auto_t *folder = describe_folder(path);
    struct model *model = command_open_model(invocation, failure);

    if (model == NULL) {
        /* The versions are never more wanted than when the live one is damaged. */
        if (!invocation->json)
            print_folder(folder);
        return false;
    }

    struct coverage coverage[G_N_ELEMENTS(precisions) + 1];
    size_t count = list_coverage(model, &invocation->config->verdict, coverage);
    json_auto_t *info = describe_model(model, coverage, count);

    json_object_update(info, folder);
    if (invocation->json) {
        command_print_json(json_incref(info));
    } else {
        print_model(model, info, coverage, count);
        print_folder(info);
    }
    model_free(&model);
    return true;
}

const struct command cmd_info = {
    .name = "info",
    .summary = "show a model's categories, sizes, settings and versions",
    .description = "Shows each category with the exact value of its header, how much mail is\n"
                   "tagged at a few precisions, the settings, and the versions that are kept.\n",
    .shared = OPTION_MODEL | OPTION_JSON | OPTION_VERDICT,
    .run = run,
};
