#include "trainer/eval/replay.h"

#include <fcntl.h>
#include <string.h>
#include <xxhash.h>

#include "trainer/base/folder.h"
#include "trainer/corpus/builder.h"
#include "trainer/fit/fit.h"

enum {
    FEWEST_STEPS = 5,
    MOST_STEPS = 20,
    SMALL_STEP = 30,
    FITTING_BUDGET = 200000, /* messages, summed over the trainings */
    PROGRESS_STEP = 1000,
};

struct past_mail {
    int64_t date;
    uint64_t digest; /* shuffles mail of one date, which would otherwise come folder by folder */
    bool unchecked;
    struct mail mail;
    void *store[];
};

struct timeline {
    const struct replay_request *request;
    GPtrArray *mail; /* struct past_mail */
    const struct tally *tally;
};

static const struct past_mail *mail_at(const struct timeline *timeline, size_t index)
{
    return timeline->mail->pdata[index];
}

static bool keep(void *context, const struct mail *mail, struct failure *failure)
{
    struct timeline *timeline = context;
    struct past_mail *past = g_try_malloc0(sizeof(*past) + mail_copy_size(mail));

    if (past == NULL)
        return fail_no_memory(failure);
    mail_copy(mail, past->store, &past->mail);
    past->date = corpus_mail_date(mail);
    for (const struct text_span *field = mail->text.fields; field < mail->text.fields + FIELD_COUNT;
         field++)
        past->digest = XXH3_64bits_withSeed(field->data, field->length, past->digest);
    for (size_t i = 0; i < mail->category_count; i++)
        past->unchecked |= mail->unread && strcmp(mail->categories[i], mail->stored_category) == 0;
    /* A person's filing is the truth. Whether an earlier model agreed is no part of this replay. */
    if (mail->kind == MAIL_FILED && !past->unchecked)
        past->mail.stored_category = "";
    if (timeline->mail->len % PROGRESS_STEP == 0)
        timeline->request->progress(0, timeline->mail->len);
    g_ptr_array_add(timeline->mail, past);
    return true;
}

static int earliest_first(const void *left, const void *right)
{
    const struct past_mail *a = *(struct past_mail *const *)left;
    const struct past_mail *b = *(struct past_mail *const *)right;

    if (a->date != b->date)
        return a->date < b->date ? -1 : 1;
    return (a->digest > b->digest) - (a->digest < b->digest);
}

/* With n messages in k steps, the trainings read about k n / 2 in all, so k must be bounded. */
static size_t choose_step(size_t count)
{
    size_t affordable = (size_t)2 * FITTING_BUDGET / MAX(count, 1);
    size_t steps = MIN(count / SMALL_STEP, affordable);

    return count / CLAMP(steps, FEWEST_STEPS, MOST_STEPS) + 1;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(left, right);
}

static gboolean list_category(void *name, void *unused, void *evaluator)
{
    (void)unused;
    evaluator_category(evaluator, name);
    return false;
}

/* So that they are reported in byte order, as a model's are. */
static void list_categories(struct evaluator *evaluator, const struct timeline *timeline)
{
    g_autoptr(GTree) names = g_tree_new(by_name);

    for (size_t i = 0; i < timeline->mail->len; i++) {
        const struct mail *mail = &mail_at(timeline, i)->mail;

        for (size_t j = 0; j < mail->category_count; j++)
            g_tree_insert(names, (char *)mail->categories[j], NULL);
    }
    g_tree_foreach(names, list_category, evaluator);
}

/* The corpus that `train` would have made on the day that message number `end` came. */
static struct corpus *corpus_before(const struct timeline *timeline, size_t end,
                                    struct failure *failure)
{
    const struct config *config = timeline->request->config;
    struct tally *tally = tally_new();
    struct corpus_builder *builder = corpus_builder_new(&config->text, &config->training, tally);
    struct corpus *corpus = NULL;
    struct corpus_notes notes;
    bool ok = true;

    tally->has_inbox = timeline->tally->has_inbox;
    corpus_builder_set_time(builder, mail_at(timeline, end)->date);
    for (size_t i = 0; ok && i < end; i++)
        ok = corpus_builder_add(builder, &mail_at(timeline, i)->mail, failure);
    if (ok)
        corpus = corpus_builder_finish(builder, &notes, failure);
    corpus_builder_free(&builder);
    tally_free(&tally);
    return corpus;
}

static void drop_model(struct replay *replay)
{
    model_free(&replay->model);
    if (replay->folder != NULL)
        folder_remove(AT_FDCWD, replay->folder);
    g_clear_pointer(&replay->folder, g_free);
}

static void ignore_stage(void *context, const char *stage)
{
    (void)context;
    (void)stage;
}

static bool replace_model(struct replay *replay, const struct config *config, struct corpus *corpus,
                          struct failure *failure)
{
    g_autoptr(GError) error = NULL;
    struct fit_report report;

    drop_model(replay);
    replay->folder = g_dir_make_tmp("mailvane-replay-XXXXXX", &error);
    if (replay->folder == NULL)
        return fail(failure, EX_CANTCREAT, "cannot make a temporary folder: %s", error->message);

    const struct fit_request request = {
        .settings = &config->fit,
        .verdict = &config->verdict,
        .folder = replay->folder,
        .temporary = true,
        .progress = ignore_stage,
    };

    if (!fit_model(corpus, &request, &report, failure))
        return false;
    g_free(report.held_out);
    replay->model = model_open(replay->folder, config->verdict.method, MODEL_MAPPED, failure);
    if (replay->model == NULL)
        return false;
    evaluator_use(replay->evaluator, replay->model);
    replay->models++;
    return true;
}

/* As in service, the last model stays while there is too little mail for a new one. */
static bool train(struct replay *replay, const struct timeline *timeline, size_t end,
                  struct failure *failure)
{
    struct corpus *corpus = corpus_before(timeline, end, failure);
    bool ok = corpus != NULL ? replace_model(replay, timeline->request->config, corpus, failure)
                             : failure->status == EX_DATAERR;

    corpus_free(&corpus);
    return ok;
}

static bool judge(struct replay *replay, const struct timeline *timeline, size_t first, size_t end,
                  struct failure *failure)
{
    struct evaluator *evaluator = replay->evaluator;

    for (size_t i = first; i < end; i++) {
        const struct past_mail *past = mail_at(timeline, i);

        if (past->mail.kind == MAIL_UNSORTED)
            continue;
        replay->undated += past->date == 0;
        if (replay->model == NULL)
            replay->before_model++;
        else if (past->unchecked)
            replay->unchecked++;
        else if (!evaluator_add(evaluator, &past->mail, failure))
            return false;
    }
    if (!evaluator_flush(evaluator, failure))
        return false;
    for (size_t i = first; i < end; i++) {
        const struct mail *mail = &mail_at(timeline, i)->mail;

        for (size_t j = 0; j < mail->category_count; j++)
            evaluation_category(evaluator->evaluation,
                                evaluator_category(evaluator, mail->categories[j]))
                ->known = true;
    }
    return true;
}

static bool take_steps(struct replay *replay, const struct timeline *timeline,
                       struct failure *failure)
{
    size_t count = timeline->mail->len;

    if (replay->step >= count)
        return fail(failure, EX_DATAERR, "a step of %zu leaves none of the %zu messages to judge",
                    replay->step, count);
    for (size_t first = 0; first < count; first += replay->step) {
        timeline->request->progress(first, count);
        if ((first > 0 && !train(replay, timeline, first, failure)) ||
            !judge(replay, timeline, first, MIN(first + replay->step, count), failure))
            return false;
    }
    if (replay->model == NULL)
        return false; /* the last training has said why */
    evaluation_finish(replay->evaluator->evaluation);
    return replay->evaluator->evaluation->messages > 0 ||
           fail(failure, EX_DATAERR,
                "no message could be judged: %zu were in new folders, and %zu were filed by their "
                "tags and are unread",
                replay->evaluator->unknown, replay->unchecked);
}

struct replay *replay_run(const struct replay_request *request, struct failure *failure)
{
    g_autoptr(GPtrArray) mail = g_ptr_array_new_with_free_func(g_free);
    struct replay *replay = g_new0(struct replay, 1);

    replay->evaluator = evaluator_new(request->config);
    replay->evaluator->skips_unknown = true;

    struct timeline timeline = {request, mail, replay->evaluator->tally};
    bool ok = labelled_mail_read(request->config, NULL, request->archives, keep, &timeline,
                                 replay->evaluator->tally, failure);

    g_ptr_array_sort(mail, earliest_first);
    list_categories(replay->evaluator, &timeline);
    replay->step = request->step != 0 ? request->step : choose_step(mail->len);
    if (!ok || !take_steps(replay, &timeline, failure))
        replay_free(&replay);
    return replay;
}

void replay_free(struct replay **replay)
{
    if (*replay == NULL)
        return;
    evaluator_free(&(*replay)->evaluator);
    drop_model(*replay);
    g_clear_pointer(replay, g_free);
}
