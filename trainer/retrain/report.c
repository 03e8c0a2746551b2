#include "trainer/retrain/report.h"

#include <math.h>
#include <string.h>
#include <time.h>

void report_clear(struct training_report *report)
{
    tally_free(&report->tally);
    corpus_free(&report->corpus);
    g_clear_pointer(&report->summary, summary_free);
    g_clear_pointer(&report->fitted.held_out, g_free);
    evaluation_free(&report->evaluation);
}

static json_t *choices_json(const struct choice *choice)
{
    json_t *object = json_object();

    for (; choice->name[0] != '\0'; choice++)
        json_object_set_new(object, choice->name,
                            choice->type == CHOICE_FLAG ? json_boolean(choice->value != 0)
                            : choice->type == CHOICE_COUNT
                                ? json_integer((json_int_t)choice->value)
                                : json_real(round(choice->value * 100) / 100));
    return object;
}

static json_t *unsorted_json(const struct unsorted_report *unsorted)
{
    const char *use = unsorted->use == UNSORTED_FULLY     ? "full"
                      : unsorted->use == UNSORTED_LIGHTLY ? "light"
                                                          : "none";

    return json_pack(
        "{ss sI sI sI sI sI}", "use", use, "messages", (json_int_t)unsorted->messages, "foreign",
        (json_int_t)unsorted->foreign, "judged", (json_int_t)unsorted->judged, "right_without",
        (json_int_t)unsorted->right_without, "right_with", (json_int_t)unsorted->right_with);
}

static json_t *version_json(const struct training_report *report)
{
    unsigned replaced = report->summary->replaced;
    json_t *files = json_object();

    for (enum file_kind kind = 0; kind < FILE_KINDS; kind++) {
        if (report->file_sizes[kind] > 0)
            json_object_set_new(files, file_name(kind),
                                json_integer((json_int_t)report->file_sizes[kind]));
    }
    return json_pack("{si si so so}", "version", (int)report->version, "accepted",
                     (int)report->summary->accepted, "replaced",
                     replaced > 0 ? json_integer(replaced) : json_null(), "files", files);
}

json_t *report_json(const struct training_report *report, bool stored)
{
    const struct summary *summary = report->summary;
    const struct corpus_notes *notes = &report->notes;
    json_t *categories = json_object();
    json_t *too_small = json_array();

    for (size_t i = 0; i < summary->categories->len; i++) {
        const struct category_size *size =
            &g_array_index(summary->categories, struct category_size, i);

        json_object_set_new(categories, size->name,
                            json_pack("{sI sI}", "messages", (json_int_t)size->messages, "held_out",
                                      (json_int_t)size->held_out));
        if (size->messages < ENOUGH_MESSAGES)
            json_array_append_new(too_small, json_string(size->name));
    }

    json_t *object = json_pack(
        "{sI ss sI sI sI sI sI sI so so ss so so}", "trained", (json_int_t)summary->trained,
        "trainer", MAILVANE_VERSION, "messages", (json_int_t)summary->messages, "corrections",
        (json_int_t)notes->corrections, "unchecked", (json_int_t)notes->unchecked, "shared",
        (json_int_t)notes->shared, "parted", (json_int_t)notes->parted, "undecodable",
        (json_int_t)notes->undecodable, "too_small", too_small, "categories", categories, "id",
        summary->id, "held_out", evaluation_json(report->evaluation), "choices",
        choices_json(report->fitted.choices));

    json_object_update_new(
        object, json_pack("{sI sI sf sf}", "distinct", (json_int_t)summary->distinct,
                          "near_duplicates", (json_int_t)summary->near_duplicates, "min_confidence",
                          summary->min_confidence, "precision", summary->precision));
    if (report->fitted.unsorted.use != UNSORTED_ABSENT)
        json_object_set_new(object, "unsorted", unsorted_json(&report->fitted.unsorted));
    if (stored)
        json_object_update_new(object, version_json(report));
    return object;
}

static struct category_size *add_category(struct summary *summary, const char *name)
{
    struct category_size size = {.name = g_strdup(name)};

    g_array_append_val(summary->categories, size);
    return &g_array_index(summary->categories, struct category_size, summary->categories->len - 1);
}

struct summary *summary_empty(void)
{
    struct summary *summary = g_new0(struct summary, 1);

    summary->categories = g_array_new(false, false, sizeof(struct category_size));
    return summary;
}

struct summary *summary_new(const struct corpus *corpus, const struct corpus_notes *notes)
{
    struct summary *summary = summary_empty();

    summary->trained = time(NULL);
    summary->near_duplicates = notes->near_duplicates;
    summary->corrections = notes->corrections;
    summary->category_count = corpus->category_count;
    for (size_t i = 0; i < corpus->category_count; i++)
        add_category(summary, corpus->categories[i]);
    for (size_t i = 0; i < corpus->example_count; i++) {
        const struct example *example = &corpus->examples[i];

        if (example->category >= corpus->category_count || example->guessed)
            continue;

        struct category_size *size =
            &g_array_index(summary->categories, struct category_size, example->category);

        summary->messages++;
        summary->distinct += !example->redundant;
        size->messages++;
        size->held_out += example->held_out;
    }
    return summary;
}

static size_t count_in(const json_t *object, const char *key)
{
    return (size_t)MAX(json_integer_value(json_object_get(object, key)), 0);
}

struct summary *summary_parse(const char *text)
{
    json_auto_t *report = json_loads(text, 0, NULL);
    g_autoptr(summary_t) summary = summary_empty();
    json_t *categories = json_object_get(report, "categories");
    json_t *held_out = json_object_get(report, "held_out");
    json_t *inbox = json_object_get(held_out, "inbox");
    size_t total = 0;
    const char *name;
    json_t *category;
    const char *id;

    if (json_unpack(report, "{ss s{sF sF}}", "id", &id, "held_out", "accuracy", &summary->accuracy,
                    "coverage", &summary->coverage) != 0)
        return NULL;
    g_strlcpy(summary->id, id, sizeof(summary->id));
    summary->trained = (int64_t)count_in(report, "trained");
    summary->replaced = (unsigned)count_in(report, "replaced");
    summary->messages = count_in(report, "messages");
    summary->accepted = (unsigned)count_in(report, "accepted");
    summary->distinct = count_in(report, "distinct");
    summary->corrections = count_in(report, "corrections");
    summary->category_count = json_object_size(categories);
    summary->held_out = count_in(held_out, "messages");
    summary->inbox_held_out = count_in(inbox, "messages");
    summary->filed_away = json_number_value(json_object_get(inbox, "filed_away"));
    summary->rough = json_unpack(report, "{sF sF}", "min_confidence", &summary->min_confidence,
                                 "precision", &summary->precision) != 0;
    json_object_foreach(categories, name, category)
    {
        total += add_category(summary, name)->messages = count_in(category, "messages");
    }
    return total > 0 && total <= summary->messages ? g_steal_pointer(&summary) : NULL;
}

const struct category_size *summary_category(const struct summary *summary, const char *name)
{
    for (size_t i = 0; i < summary->categories->len; i++) {
        if (strcmp(g_array_index(summary->categories, struct category_size, i).name, name) == 0)
            return &g_array_index(summary->categories, struct category_size, i);
    }
    return NULL;
}

void summary_free(struct summary *summary)
{
    for (size_t i = 0; i < summary->categories->len; i++)
        g_free(g_array_index(summary->categories, struct category_size, i).name);
    g_array_unref(summary->categories);
    g_free(summary);
}

struct coverage coverage_at(const struct model *model, enum method method, double precision)
{
    struct coverage coverage = {.precision = precision};

    coverage.reached =
        precision > 0 && model_precision_point(model, method, precision, &coverage.point);
    return coverage;
}

json_t *coverage_json(const struct coverage *coverage)
{
    return json_pack("{sf sf so}", "precision", coverage->precision, "coverage",
                     coverage->point.coverage, "min_confidence",
                     coverage->reached ? json_real(coverage->point.min_confidence) : json_null());
}
