#include "trainer/retrain/corpus_summary.h"

#include "trainer/cli/command.h"

enum {
    ENOUGH_MESSAGES = 10 /* to learn a category from */
};

struct count {
    json_int_t messages;
    json_int_t held_out;
};

void census_take(const struct corpus *corpus, const struct corpus_notes *notes, json_t *report)
{
    struct count *counts = g_new0(struct count, corpus->category_count);
    json_t *categories = json_object();
    json_t *too_small = json_array();

    for (size_t i = 0; i < corpus->example_count; i++) {
        counts[corpus->examples[i].category].messages++;
        counts[corpus->examples[i].category].held_out += corpus->examples[i].held_out;
    }
    for (size_t i = 0; i < corpus->category_count; i++) {
        json_object_set_new(
            categories, corpus->categories[i],
            json_pack("{sI sI}", "messages", counts[i].messages, "held_out", counts[i].held_out));
        if (counts[i].messages < ENOUGH_MESSAGES)
            json_array_append_new(too_small, json_string(corpus->categories[i]));
    }
    g_free(counts);
    json_object_update_new(
        report,
        json_pack("{sI sI sI sI sI sI so so}", "messages", (json_int_t)corpus->example_count,
                  "corrections", (json_int_t)notes->corrections, "unchecked",
                  (json_int_t)notes->unchecked, "shared", (json_int_t)notes->shared, "parted",
                  (json_int_t)notes->parted, "undecodable", (json_int_t)notes->undecodable,
                  "too_small", too_small, "categories", categories));
}

static void print_example(const char *source)
{
    fputs("  For one: ", stdout);
    command_print_text(source);
    putchar('\n');
}

static void print_too_small(const json_t *names)
{
    size_t index;
    json_t *name;

    if (json_array_size(names) == 0)
        return;
    printf("Too small to learn well, with under %d messages:", ENOUGH_MESSAGES);
    json_array_foreach(names, index, name)
    {
        fputs(index == 0 ? " " : ", ", stdout);
        command_print_text(json_string_value(name));
    }
    putchar('\n');
}

void census_print(const struct corpus *corpus, const struct corpus_notes *notes,
                  const json_t *report)
{
    printf("\nLearning from %zu messages in %zu categories.\n", corpus->example_count,
           corpus->category_count);
    if (notes->corrections > 0)
        printf("Corrections, which count more: %zu\n", notes->corrections);
    if (notes->unchecked > 0)
        printf("Filed by Mailvane and unread, which count little: %zu\n", notes->unchecked);
    if (notes->shared > 0) {
        printf("Filed under several categories, which share their weight: %zu\n", notes->shared);
        print_example(notes->shared_source);
    }
    if (notes->undecodable > 0) {
        printf("With bytes that would not decode: %zu. If your mail declares no charset and is not "
               "%s, set text.charset.\n",
               notes->undecodable, corpus->text.charset);
        print_example(notes->undecodable_source);
    }
    print_too_small(json_object_get(report, "too_small"));
}
