/*
 * With ten examples a category, the held-out mail is too little to judge by. So the trials
 * cross-validate: each fold of the labelled threads is judged by a table that has learnt from the
 * other folds, and by one that has also learnt from what those folds make of the pile.
 */
#include "trainer/fit/self_training.h"

#include "trainer/fit/guesses.h"
#include "trainer/fit/predictions.h"

enum {
    LEAST_UNSORTED = 50,
    SORTED_PER_UNSORTED = 4, /* with more, the pile could change little */
    UNSORTED_LIMIT = 40 * 1000,
    TRIAL_UNSORTED_LIMIT = 6000,
    FOLDS = 5,
    ENOUGH_JUDGED = 1000,
    ROUNDS = 3, /* of guessing; each table has learnt from the guesses before */
};

struct self_training {
    struct corpus corpus;
    struct guesser guesser;
    struct unsorted_report *report;
};

/* Some threads are kept apart, to be judged. */
struct split {
    struct dataset labelled;
    struct dataset judged;
    struct dataset pile;
};

/* Evenly, so that the first examples are still a fair sample. */
static void mix_in(struct corpus *mixed, const struct corpus *corpus, size_t count)
{
    size_t total = corpus->example_count + count;

    mixed->examples = g_new(struct example, total);
    mixed->example_count = total;
    for (size_t i = 0, taken = 0; i < total; i++) {
        struct example *example = &mixed->examples[i];

        if ((taken + 1) * total > (i + 1) * count) {
            *example = corpus->examples[i - taken];
            continue;
        }
        *example = corpus->unsorted[taken++];
        example->guessed = true;
        example->weight = 1;
        example->category = (uint32_t)corpus->category_count;
        /* Recent mail weighs more for showing how people file now, which this does not. */
        example->date = 0;
    }
}

struct self_training *self_training_new(const struct corpus *corpus,
                                        struct unsorted_report *report_r)
{
    size_t count = MIN(corpus->unsorted_count, UNSORTED_LIMIT);

    *report_r = (struct unsorted_report){count > 0 ? UNSORTED_TOO_LITTLE : UNSORTED_ABSENT,
                                         .messages = count};
    if (count < LEAST_UNSORTED || count * SORTED_PER_UNSORTED < corpus->example_count)
        return NULL;

    struct self_training *training = g_new(struct self_training, 1);
    struct corpus *mixed = &training->corpus;
    /* A few labels cannot fit many axes. */
    struct space_settings settings = {30 + 3 * corpus->class_count, .keeps_boilerplate = true};

    *training = (struct self_training){
        *corpus, {mixed, .label_count = corpus->class_count}, .report = report_r};
    mixed->class_count = corpus->category_count + 1;
    mixed->keeps_words = true;
    mix_in(mixed, corpus, count);
    semantic_space_build(&training->guesser.space, mixed, mixed->examples, mixed->example_count,
                         settings);
    return training;
}

void self_training_free(struct self_training **training)
{
    if (*training == NULL)
        return;
    semantic_space_release(&(*training)->guesser.space);
    g_free((*training)->corpus.examples);
    g_clear_pointer(training, g_free);
}

struct corpus *self_training_corpus(struct self_training *training)
{
    return &training->corpus;
}

static struct dataset empty_dataset(const struct guesser *guesser)
{
    return (struct dataset){guesser->corpus, guesser->bags,
                            g_array_new(false, false, sizeof(uint32_t))};
}

/* `apart` is by thread. Every guess loses its weight. */
static struct split split_make(const struct guesser *guesser, const bool *apart, size_t pile_limit)
{
    struct split split = {empty_dataset(guesser), empty_dataset(guesser), empty_dataset(guesser)};

    for (uint32_t i = 0; i < guesser->corpus->example_count; i++) {
        struct example *example = &guesser->corpus->examples[i];
        bool is_apart = apart[guesser->space.threads.rows[i]];

        if (!example->guessed) {
            g_array_append_val((is_apart ? split.judged : split.labelled).examples, i);
            continue;
        }
        example->weight = 0;
        if (!is_apart && dataset_size(&split.pile) < pile_limit)
            g_array_append_val(split.pile.examples, i);
    }
    return split;
}

static void split_release(struct split *split)
{
    dataset_release(&split->labelled);
    dataset_release(&split->judged);
    dataset_release(&split->pile);
}

static struct model_data learn_with_guesses(const struct guesser *guesser, const bool *apart)
{
    struct dataset both = empty_dataset(guesser);

    for (uint32_t i = 0; i < guesser->corpus->example_count; i++) {
        if (guesser->corpus->examples[i].weight > 0 && !apart[guesser->space.threads.rows[i]])
            g_array_append_val(both.examples, i);
    }
    struct model_data model = table_model_learn(guesser, &both);

    dataset_release(&both);
    return model;
}

/* By thread. Each class's threads are dealt out in turn; those without a label are in no fold. */
static uint8_t *deal_folds(const struct guesser *guesser)
{
    uint8_t *folds = g_new0(uint8_t, guesser->space.points.rows);
    size_t dealt[CLASS_LIMIT] = {0};

    for (size_t i = 0; i < guesser->corpus->example_count; i++) {
        const struct example *example = &guesser->corpus->examples[i];
        uint8_t *fold = &folds[guesser->space.threads.rows[i]];

        if (!example->guessed && *fold == 0)
            *fold = 1 + (example->category + dealt[example->category]++) % FOLDS;
    }
    return folds;
}

static size_t count_right(const struct model_data *model, const struct dataset *judged)
{
    g_autofree struct prediction *predictions = predict(model, METHOD_SR, judged);
    int none = (int)judged->corpus->category_count;
    size_t right = 0;

    for (struct prediction *one = predictions; one < predictions + dataset_size(judged); one++)
        right += one->truth == none ? one->margin > 0 : one->best == one->truth;
    return right;
}

/* Of the surest guess, where a label has 1. */
static float weight_for(enum unsorted_use use)
{
    return use == UNSORTED_FULLY ? 0.2F : 0.1F;
}

static void try_fold(const struct guesser *guesser, const bool *apart,
                     struct unsorted_report *report)
{
    struct split split = split_make(guesser, apart, TRIAL_UNSORTED_LIMIT);

    if (dataset_size(&split.labelled) > 0 && dataset_size(&split.judged) > 0) {
        struct model_data model = table_model_learn(guesser, &split.labelled);

        report->judged += dataset_size(&split.judged);
        report->right_without += count_right(&model, &split.judged);
        guesses_make(guesser, &model, &split.labelled, &split.pile, weight_for(UNSORTED_FULLY));
        table_model_release(&model);
        model = learn_with_guesses(guesser, apart);
        report->right_with += count_right(&model, &split.judged);
        table_model_release(&model);
    }
    split_release(&split);
}

/*
 * The table alone gains more than the whole model does, so a small gain is none. Yet a few dozen
 * trials swing by several messages, and it is with so few labels that a pile helps most.
 */
static enum unsorted_use choose_use(const struct unsorted_report *report)
{
    const double least_gain = 0.03;
    const double swing = 5;
    double surplus = (double)report->right_with - (double)report->right_without -
                     least_gain * (double)report->judged;

    return surplus > 0 ? UNSORTED_FULLY : surplus > -swing ? UNSORTED_LIGHTLY : UNSORTED_NO_HELP;
}

bool self_training_try(struct self_training *training, const struct vocabulary_builder *terms,
                       const struct bags *bags, const struct hyperparams *hyperparams)
{
    struct guesser *guesser = &training->guesser;
    struct unsorted_report *report = training->report;
    size_t thread_count = guesser->space.points.rows;
    g_autofree uint8_t *folds = deal_folds(guesser);
    g_autofree bool *apart = g_new(bool, thread_count);

    guesser->terms = terms;
    guesser->bags = bags;
    guesser->hyperparams = hyperparams;
    for (unsigned fold = 1; fold <= FOLDS && report->judged < ENOUGH_JUDGED; fold++) {
        for (size_t row = 0; row < thread_count; row++)
            apart[row] = folds[row] == fold;
        try_fold(guesser, apart, report);
    }
    report->use = choose_use(report);
    return report->use != UNSORTED_NO_HELP;
}

void self_training_guess(struct self_training *training, bool held_out_too)
{
    if (training == NULL)
        return;

    const struct guesser *guesser = &training->guesser;
    const struct corpus *corpus = guesser->corpus;
    g_autofree bool *apart = g_new0(bool, guesser->space.points.rows);

    for (size_t i = 0; i < corpus->example_count && !held_out_too; i++)
        apart[guesser->space.threads.rows[i]] |= corpus->examples[i].held_out;

    struct split split = split_make(guesser, apart, UNSORTED_LIMIT);

    for (unsigned round = 0; round < ROUNDS && dataset_size(&split.labelled) > 0; round++) {
        struct model_data model = learn_with_guesses(guesser, apart);

        guesses_make(guesser, &model, &split.labelled, &split.pile,
                     weight_for(training->report->use));
        table_model_release(&model);
    }
    training->report->foreign = 0;
    for (size_t i = 0; i < dataset_size(&split.pile); i++) {
        const struct example *example = dataset_example(&split.pile, i);

        training->report->foreign +=
            example->weight > 0 && example->category == corpus->category_count;
    }
    split_release(&split);
}
