#include "trainer/eval/evaluate.h"

#include <string.h>
#include <xxhash.h>

#include "trainer/archive/archive.h"

enum {
    SUBJECT_CHARACTERS = 160
};

void *classifier_scratch_new(void *context)
{
    (void)context;
    return classifier_new();
}

void classifier_scratch_free(void *scratch)
{
    struct classifier *classifier = scratch;

    classifier_free(&classifier);
}

struct judgement {
    struct prediction prediction;
    bool trained_on;
};

static bool judge(void *context, void *classifier, const struct mail *mail, GString *result)
{
    const struct evaluator *evaluator = context;
    struct verdict verdict;

    if (!classifier_run(classifier, evaluator->model, evaluator->settings, &mail->text, &verdict))
        return false;

    struct judgement judgement = {
        .prediction.best =
            verdict.best == NO_CATEGORY ? NO_CATEGORY : evaluator->from_model[verdict.best],
        .prediction.tagged = verdict.doubt == DOUBT_NONE,
        .prediction.confidence = verdict.confidence,
        .trained_on = model_knows_message(evaluator->model, &mail->text),
    };

    g_string_append_len(result, (const char *)&judgement, sizeof(judgement));
    return true;
}

int evaluator_category(struct evaluator *evaluator, const char *name)
{
    void *found;

    if (g_hash_table_lookup_extended(evaluator->numbers, name, NULL, &found))
        return GPOINTER_TO_INT(found);

    int category = evaluation_add_category(evaluator->evaluation, name, false);

    g_hash_table_insert(evaluator->numbers,
                        evaluation_category(evaluator->evaluation, category)->name,
                        GINT_TO_POINTER(category));
    return category;
}

static bool is_known(const struct evaluator *evaluator, int category)
{
    return category == NO_CATEGORY || evaluation_category(evaluator->evaluation, category)->known;
}

/* The message's category that does the model most credit: `best`, or else one that it has. */
static int truth_of(struct evaluator *evaluator, const struct mail *mail, int best)
{
    int truth = NO_CATEGORY;

    for (size_t i = 0; i < mail->category_count; i++) {
        void *found;

        if (!g_hash_table_lookup_extended(evaluator->numbers, mail->categories[i], NULL, &found))
            continue;
        if (GPOINTER_TO_INT(found) == best)
            return best;
        if (truth == NO_CATEGORY || !is_known(evaluator, truth))
            truth = GPOINTER_TO_INT(found);
    }
    if (truth == NO_CATEGORY && mail->category_count > 0)
        truth = evaluator_category(evaluator, mail->categories[0]);
    return truth;
}

static char *subject_of(const struct mail *mail)
{
    const struct text_span *span = &mail->text.fields[FIELD_SUBJECT];
    char *subject = g_strndup(span->data, span->length);

    if (g_utf8_strlen(subject, -1) > SUBJECT_CHARACTERS)
        *g_utf8_offset_to_pointer(subject, SUBJECT_CHARACTERS) = '\0';
    return g_strstrip(subject);
}

static void drop_last_suspect(struct evaluator *evaluator)
{
    struct suspect *last = &evaluator->suspects[--evaluator->suspect_count];

    g_free(last->source);
    g_free(last->subject);
}

static void consider_suspect(struct evaluator *evaluator, const struct mail *mail,
                             struct prediction prediction)
{
    size_t rank = evaluator->suspect_count;

    while (rank > 0 && evaluator->suspects[rank - 1].prediction.confidence < prediction.confidence)
        rank--;
    if (rank == SUSPECT_LIMIT)
        return;
    if (evaluator->suspect_count == SUSPECT_LIMIT)
        drop_last_suspect(evaluator);
    memmove(evaluator->suspects + rank + 1, evaluator->suspects + rank,
            (evaluator->suspect_count++ - rank) * sizeof(struct suspect));
    evaluator->suspects[rank] =
        (struct suspect){prediction, g_strdup(mail->source), subject_of(mail)};
}

static bool record(void *context, const struct mail *mail, const void *result, size_t length,
                   struct failure *failure)
{
    struct evaluator *evaluator = context;
    const struct judgement *judgement = result;
    struct prediction prediction = judgement->prediction;

    (void)length;
    (void)failure;
    prediction.truth = truth_of(evaluator, mail, prediction.best);
    if (evaluator->skips_unknown && !is_known(evaluator, prediction.truth)) {
        evaluator->unknown++;
        evaluator->unknown_tagged += prediction.tagged;
        return true;
    }
    evaluation_add(evaluator->evaluation, prediction);
    evaluator->trained_on += judgement->trained_on;
    evaluator->sources =
        XXH3_64bits_withSeed(mail->source, strlen(mail->source), evaluator->sources);
    if (prediction.best != prediction.truth && prediction.best != NO_CATEGORY &&
        is_known(evaluator, prediction.truth) &&
        (prediction.truth != NO_CATEGORY || prediction.tagged))
        consider_suspect(evaluator, mail, prediction);
    return true;
}

struct evaluator *evaluator_new(const struct config *config)
{
    static const struct mail_job job = {classifier_scratch_new, classifier_scratch_free, judge,
                                        record};
    struct evaluator *evaluator = g_new0(struct evaluator, 1);

    evaluator->settings = &config->verdict;
    evaluator->evaluation = evaluation_new(NULL, 0);
    evaluator->tally = tally_new();
    evaluator->numbers = g_hash_table_new(g_str_hash, g_str_equal);
    evaluator->stream = mail_stream_new(&job, evaluator);
    return evaluator;
}

void evaluator_use(struct evaluator *evaluator, const struct model *model)
{
    evaluator->model = model;
    for (int i = 0; i < (int)model_category_count(model); i++) {
        evaluator->from_model[i] = evaluator_category(evaluator, model_category_name(model, i));
        evaluation_category(evaluator->evaluation, evaluator->from_model[i])->known = true;
    }
}

bool evaluator_add(void *evaluator, const struct mail *mail, struct failure *failure)
{
    return mail->kind == MAIL_UNSORTED ||
           mail_stream_push(((struct evaluator *)evaluator)->stream, mail, failure);
}

bool evaluator_flush(struct evaluator *evaluator, struct failure *failure)
{
    return mail_stream_flush(evaluator->stream, failure);
}

bool labelled_mail_read(const struct config *config, const struct model *model,
                        const char *const *archives, mail_sink *sink, void *context,
                        struct tally *tally, struct failure *failure)
{
    const struct archive_request request = {
        .text = model != NULL ? model_text_settings(model) : &config->text,
        .sink = sink,
        .sink_context = context,
        .tally = tally,
        .categories = &config->categories,
        .headers = &config->headers,
        .inbox = config->training.inbox,
        .for_training = model == NULL,
    };

    return archive_read_labelled(archives, &request, failure);
}

struct evaluator *evaluate(const struct model *model, const struct config *config,
                           const char *const *archives, struct failure *failure)
{
    struct evaluator *evaluator = evaluator_new(config);

    evaluator_use(evaluator, model);

    bool ok = labelled_mail_read(config, model, archives, evaluator_add, evaluator,
                                 evaluator->tally, failure) &&
              evaluator_flush(evaluator, failure);

    evaluation_finish(evaluator->evaluation);
    if (ok && evaluator->evaluation->messages == 0)
        ok = fail(failure, EX_DATAERR,
                  "none of that mail is in a category: an archive has a folder or mailbox for each "
                  "category, and NAME=PATH gives one");
    if (!ok)
        evaluator_free(&evaluator);
    return evaluator;
}

void evaluator_free(struct evaluator **evaluator)
{
    if (*evaluator == NULL)
        return;
    mail_stream_free(&(*evaluator)->stream);
    while ((*evaluator)->suspect_count > 0)
        drop_last_suspect(*evaluator);
    g_hash_table_unref((*evaluator)->numbers);
    tally_free(&(*evaluator)->tally);
    evaluation_free(&(*evaluator)->evaluation);
    g_clear_pointer(evaluator, g_free);
}
