#include "trainer/fit/tuning.h"

#include <math.h>

#include "trainer/base/parallel.h"
#include "trainer/fit/predictions.h"
#include "trainer/fit/term_table_builder.h"

enum {
    CANDIDATE_LIMIT = 3,
    /* Settings are compared on an excerpt, so that tuning does not grow with the archive. */
    LEARNING_LIMIT = 30 * 1000,
    LEARNING_EFFORT = 3 * 1000 * 1000, /* messages times categories */
    LEAST_PER_CLASS = 10,
    JUDGING_LIMIT = 5000,
    /* With more, one table keeps the cores busy, and several at once would take much memory. */
    FEW_CATEGORIES = 32,
    UNEVEN_RATIO = 3,    /* of the largest category to the smallest */
    STRONGER_LAMBDA = 4, /* for full balance, which gives a few messages much weight */
};

struct candidate {
    struct hyperparams hyperparams;
    struct model_data data; /* the builder's, with the part under trial being its own */
    double *merits;         /* by message of the judging set */
};

struct tuning {
    struct model_builder *builder;
    struct dataset learning;
    struct dataset judging;
    struct candidate candidates[CANDIDATE_LIMIT]; /* the first is the one to beat */
    size_t count;
    size_t tried;
};

static struct candidate *add_candidate(struct tuning *tuning, const struct hyperparams *hyperparams)
{
    struct candidate *candidate = &tuning->candidates[tuning->count++];

    g_assert(tuning->count <= CANDIDATE_LIMIT);
    *candidate = (struct candidate){.hyperparams = *hyperparams, .data = tuning->builder->data};
    return candidate;
}

static void try_tables(void *context, size_t begin, size_t end, size_t worker G_GNUC_UNUSED)
{
    struct tuning *tuning = context;

    for (size_t i = begin; i < end; i++) {
        struct candidate *candidate = &tuning->candidates[tuning->tried + i];

        model_builder_learn_table(&candidate->data, &tuning->learning, &tuning->builder->statistics,
                                  &candidate->hyperparams);
        /* The table alone, on every term. */
        candidate->data.manifest.blend = (struct blend){.clear_lead = INFINITY};
        candidate->merits = predictions_merits(&candidate->data, METHOD_SR, &tuning->judging);
    }
}

/* By how much a challenger is better, less the standard error of that, or one message. */
static double advantage(const struct candidate *challenger, const struct candidate *holder,
                        size_t count)
{
    double sum = 0;
    double square = 0;

    for (size_t i = 0; i < count; i++) {
        double difference = challenger->merits[i] - holder->merits[i];

        sum += difference;
        square += difference * difference;
    }
    return sum - MAX(sqrt(square), 1 / (double)(count + 1));
}

static void release(struct candidate *candidate)
{
    model_builder_release_table(&candidate->data);
    g_free(candidate->merits);
}

/* Tries the new candidates, and keeps only the winner. */
static void decide_table(struct tuning *tuning)
{
    struct candidate *candidates = tuning->candidates;
    bool side_by_side = tuning->learning.corpus->class_count <= FEW_CATEGORIES;
    size_t winner = 0;
    double to_beat = 0;

    parallel_for(tuning->count - tuning->tried, side_by_side ? 1 : CANDIDATE_LIMIT, try_tables,
                 tuning);
    for (size_t i = 1; i < tuning->count; i++) {
        double gain = advantage(&candidates[i], &candidates[0], dataset_size(&tuning->judging));

        if (gain > to_beat) {
            to_beat = gain;
            winner = i;
        }
    }
    for (size_t i = 0; i < tuning->count; i++) {
        if (i != winner)
            release(&candidates[i]);
    }
    candidates[0] = candidates[winner];
    tuning->count = tuning->tried = 1;
}

static bool is_uneven(const struct dataset *dataset)
{
    size_t starts[CLASS_LIMIT + 1];
    size_t smallest = SIZE_MAX;
    size_t largest = 0;

    g_free(dataset_by_category(dataset, starts));
    for (size_t i = 0; i < dataset->corpus->class_count; i++) {
        smallest = MIN(smallest, starts[i + 1] - starts[i]);
        largest = MAX(largest, starts[i + 1] - starts[i]);
    }
    return largest > UNEVEN_RATIO * smallest;
}

static void choose_table(struct tuning *tuning, struct hyperparams *hyperparams)
{
    /*
     * The usual style suits prose on topics. Short requests need every word that they have, and
     * common words and punctuation tell authors and sources apart.
     */
    static const struct {
        float idf_power, purity_power, mark_length, lambda, dropout;
        bool one_sided;
    } styles[] = {
        {0.75F, 0.05F, 0.3F, 1.2F, 0, true},
        {0.3F, 0.1F, 0.6F, 0.3F, 0, false},
    };
    struct model_builder *builder = tuning->builder;
    const struct candidate *winner = &tuning->candidates[0];

    /* The last pass changes little, and no ranking. */
    hyperparams->table.passes--;
    add_candidate(tuning, hyperparams);
    for (size_t i = 0; i < G_N_ELEMENTS(styles); i++) {
        struct hyperparams *styled = &add_candidate(tuning, hyperparams)->hyperparams;

        styled->weighting.idf_power = styles[i].idf_power;
        styled->weighting.purity_power = styles[i].purity_power;
        styled->weighting.mark_length = styles[i].mark_length;
        styled->table.lambda = styles[i].lambda;
        styled->table.dropout = styles[i].dropout;
        styled->table.one_sided = styles[i].one_sided;
    }
    decide_table(tuning);
    if (is_uneven(builder->dataset)) {
        struct sr_table_settings *plain =
            &add_candidate(tuning, &winner->hyperparams)->hyperparams.table;
        plain->balance = 0;
        plain->small_size *= 3;
        struct sr_table_settings *even =
            &add_candidate(tuning, &winner->hyperparams)->hyperparams.table;
        even->balance = 1;
        even->lambda *= STRONGER_LAMBDA;
        decide_table(tuning);
    }
    g_free(winner->merits);
    *hyperparams = winner->hyperparams;
    builder->data = winner->data;
    if (dataset_size(&tuning->learning) < dataset_size(builder->dataset)) {
        model_builder_release_table(&builder->data);
        model_builder_learn_table(&builder->data, builder->dataset, &builder->statistics,
                                  hyperparams);
    }
    hyperparams->table.passes++;
}

void tuning_run(struct model_builder *builder, struct hyperparams *hyperparams,
                const struct dataset *held_out)
{
    struct tuning tuning = {
        .builder = builder,
        .learning = dataset_excerpt(
            builder->dataset,
            MIN(LEARNING_LIMIT, LEARNING_EFFORT / builder->dataset->corpus->class_count)),
        .judging = dataset_excerpt(held_out, JUDGING_LIMIT),
    };

    /* A few messages of each class would favour settings that do not suit the whole. */
    if (dataset_size(&tuning.learning) >=
        MIN(dataset_size(builder->dataset),
            LEAST_PER_CLASS * builder->dataset->corpus->class_count))
        choose_table(&tuning, hyperparams);
    dataset_release(&tuning.learning);
    dataset_release(&tuning.judging);
}
