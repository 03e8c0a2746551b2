#include "trainer/eval/evaluate.h"

#include <string.h>
#include <xxhash.h>

#include "trainer/archive/archive.h"
#include "trainer/archive/mail_stream.h"
#include "trainer/eval/classifier_scratch.h"

enum {
    SUBJECT_CHARACTERS = 160
};

static bool judge(void *context, void *classifier, const struct mail *mail, GString *result)
{
    const struct exam *exam = context;
    struct verdict verdict;

    if (!classifier_run(classifier, exam->model, exam->settings, &mail->text, &verdict))
        return false;

    struct outcome outcome = {
        .best = verdict.best,
        .tagged = verdict.doubt == DOUBT_NONE,
        .confidence = verdict.confidence,
    };

    g_string_append_len(result, (const char *)&outcome, sizeof(outcome));
    return true;
}

static void remember_number(struct exam *exam, int category)
{
    g_hash_table_insert(exam->numbers, evaluation_category(exam->evaluation, category)->name,
                        GINT_TO_POINTER(category));
}

/* The message's category that does the model most credit: `best`, or else one that it has. */
static int truth_of(struct exam *exam, const struct mail *mail, int best)
{
    int truth = NO_CATEGORY;

    for (size_t i = 0; i < mail->category_count; i++) {
        void *found;

        if (!g_hash_table_lookup_extended(exam->numbers, mail->categories[i], NULL, &found))
            continue;
        if (GPOINTER_TO_INT(found) == best)
            return best;
        if (truth == NO_CATEGORY || !evaluation_category(exam->evaluation, truth)->known)
            truth = GPOINTER_TO_INT(found);
    }
    if (truth == NO_CATEGORY) {
        truth = evaluation_add_unknown(exam->evaluation, mail->categories[0]);
        remember_number(exam, truth);
    }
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

static void drop_last_suspect(struct exam *exam)
{
    struct suspect *last = &exam->suspects[--exam->suspect_count];

    g_free(last->source);
    g_free(last->subject);
}

static void consider_suspect(struct exam *exam, const struct mail *mail, struct outcome outcome)
{
    size_t rank = exam->suspect_count;

    while (rank > 0 && exam->suspects[rank - 1].outcome.confidence < outcome.confidence)
        rank--;
    if (rank == SUSPECT_LIMIT)
        return;
    if (exam->suspect_count == SUSPECT_LIMIT)
        drop_last_suspect(exam);
    memmove(exam->suspects + rank + 1, exam->suspects + rank,
            (exam->suspect_count++ - rank) * sizeof(struct suspect));
    exam->suspects[rank] = (struct suspect){outcome, g_strdup(mail->source), subject_of(mail)};
}

static bool record(void *context, const struct mail *mail, const void *result, size_t length,
                   struct failure *failure)
{
    struct exam *exam = context;
    struct outcome outcome = *(const struct outcome *)result;

    (void)length;
    (void)failure;
    outcome.truth = truth_of(exam, mail, outcome.best);
    evaluation_add(exam->evaluation, outcome);
    exam->sources = XXH3_64bits_withSeed(mail->source, strlen(mail->source), exam->sources);
    if (outcome.best != outcome.truth && outcome.best != NO_CATEGORY &&
        evaluation_category(exam->evaluation, outcome.truth)->known)
        consider_suspect(exam, mail, outcome);
    return true;
}

static struct exam *exam_new(const struct model *model, const struct verdict_settings *settings)
{
    struct exam *exam = g_new0(struct exam, 1);
    int count = (int)model_category_count(model);
    g_autofree const char **names = g_new(const char *, count);

    for (int category = 0; category < count; category++)
        names[category] = model_category_name(model, category);
    exam->model = model;
    exam->settings = settings;
    exam->evaluation = evaluation_new(names, (size_t)count);
    exam->tally = tally_new();
    exam->numbers = g_hash_table_new(g_str_hash, g_str_equal);
    for (int category = 0; category < count; category++)
        remember_number(exam, category);
    return exam;
}

struct exam *exam_run(const struct model *model, const struct config *config,
                      const char *const *archives, struct failure *failure)
{
    static const struct mail_job job = {classifier_scratch_new, classifier_scratch_free, judge,
                                        record};
    struct exam *exam = exam_new(model, &config->verdict);
    struct mail_stream *stream = mail_stream_new(&job, exam);
    struct archive_request request = {
        .text = model_text_settings(model),
        .sink = mail_stream_push,
        .sink_context = stream,
        .tally = exam->tally,
        .categories = &config->categories,
    };
    bool ok =
        archive_read_labelled(archives, &request, failure) && mail_stream_flush(stream, failure);

    mail_stream_free(&stream);
    if (ok)
        evaluation_finish(exam->evaluation);
    else
        exam_free(&exam);
    return exam;
}

void exam_free(struct exam **exam)
{
    if (*exam == NULL)
        return;
    while ((*exam)->suspect_count > 0)
        drop_last_suspect(*exam);
    g_hash_table_unref((*exam)->numbers);
    tally_free(&(*exam)->tally);
    evaluation_free(&(*exam)->evaluation);
    g_clear_pointer(exam, g_free);
}
