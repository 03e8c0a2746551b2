#include <string.h>

#include "model/score/spellings.h"
#include "model/words/words.h"
#include "trainer/cli/command.h"
#include "trainer/cli/table.h"

enum {
    WORDS_SHOWN = 15
};

/* The word is folded and cut as mail is, so that "NASA" finds "nasa". */
static bool hash_word(const char *typed, uint64_t *hash_r, struct failure *failure)
{
    g_autofree char *valid = g_utf8_make_valid(typed, -1);
    struct text text = {.fields = {{"", 0}, {"", 0}, {valid, strlen(valid)}}};
    struct segmenter *segmenter = segmenter_new();
    const struct words *words = segmenter != NULL ? segmenter_run(segmenter, &text) : NULL;
    bool ok = words != NULL && words->count == 1;

    if (ok)
        *hash_r = words->list[0].hash;
    else if (words == NULL)
        fail_no_memory(failure);
    else
        fail(failure, EX_USAGE, "\"%s\" is %zu words to the classifier: give one, as `terms` shows",
             valid, words->count);
    segmenter_free(&segmenter);
    return ok;
}

static void print_related(const struct scored_word *related, bool json)
{
    struct table *table = table_new("rl");

    for (size_t i = 0; i < WORDS_SHOWN && related[i].spelling != NULL; i++) {
        if (json)
            command_print_json(
                json_pack("{ss sf}", "word", related[i].spelling, "similarity", related[i].score));
        else
            table_add(table, "%.3f\t%s", related[i].score, related[i].spelling);
    }
    table_print(table, stdout);
    table_free(&table);
}

static bool run(const struct invocation *invocation, struct failure *failure)
{
    const char *typed = invocation->operands[0];
    struct model *model = command_open_model(invocation, failure);
    struct spellings *lexicon = model != NULL ? spellings_open(model, failure) : NULL;
    struct scored_word related[WORDS_SHOWN];
    uint64_t hash = 0;
    bool ok = lexicon != NULL && hash_word(typed, &hash, failure) &&
              spellings_related(lexicon, hash, related, WORDS_SHOWN, failure);

    if (ok && related[0].spelling == NULL)
        ok = fail(failure, EX_DATAERR,
                  "\"%s\" is missing from the training mail, or too rare in it", typed);
    if (ok)
        print_related(related, invocation->json);
    spellings_free(&lexicon);
    model_free(&model);
    return ok;
}

const struct command cmd_related = {
    .name = "related",
    .operands = "WORD",
    .summary = "list the words nearest to one in meaning",
    .description =
        "Lists the words nearest to WORD in IMCM's semantic space, each with its cosine\n"
        "similarity.\n",
    .shared = OPTION_MODEL | OPTION_JSON,
    .min_operands = 1,
    .max_operands = 1,
    .installed = INSTALLED_WITHOUT_MODEL,
    .run = run,
};
