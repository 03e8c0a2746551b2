#include "trainer/fit/tuning.h"

#include <math.h>

#include "trainer/base/parallel.h"
#include "trainer/fit/predictions.h"
#include "trainer/fit/term_table_builder.h"

enum {
    CANDIDATE_LIMIT = 4,
    /* Settings are compared on an excerpt, so that tuning does not grow with the archive. */
    LEARNING_LIMIT = 30 * 1000,
    LEARNING_EFFORT = 3 * 1000 * 1000, /* messages times categories */
    JUDGING_LIMIT = 5000,
    /* With more, one table keeps the cores busy, and several at once would take much memory. */
    FEW_CATEGORIES = 32,
    UNEVEN_RATIO = 3,    /* of the largest category to the smallest */
    STRONGER_LAMBDA = 4, /* the factor that is tried on such mail */
};

struct candidate {
    struct hyperparams hyperparams;
    struct model_data data; /* the builder's, with the part under trial being its own */
    double merit;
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

/* Tries the new candidates, and moves the winner to the front. It must win by over one message. */
static void decide(struct tuning *tuning, parallel_job *try_candidates, bool side_by_side)
{
    size_t untried = tuning->count - tuning->tried;
    double margin = 1 / (double)(dataset_size(&tuning->judging) + 1);
    double to_beat;
    size_t winner = 0;

    parallel_for(untried, side_by_side ? 1 : CANDIDATE_LIMIT, try_candidates, tuning);
    to_beat = tuning->candidates[0].merit + margin;
    for (size_t i = 1; i < tuning->count; i++) {
        if (tuning->candidates[i].merit > to_beat) {
            to_beat = tuning->candidates[i].merit;
            winner = i;
        }
    }
    struct candidate first = tuning->candidates[0];
    tuning->candidates[0] = tuning->candidates[winner];
    tuning->candidates[winner] = first;
    tuning->tried = tuning->count;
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
        candidate->merit = predictions_merit(&candidate->data, METHOD_SR, &tuning->judging);
    }
}

static void decide_table(struct tuning *tuning)
{
    decide(tuning, try_tables, tuning->learning.corpus->class_count <= FEW_CATEGORIES);
    while (tuning->count > 1)
        model_builder_release_table(&tuning->candidates[--tuning->count].data);
    tuning->tried = 1;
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

static bool spans_a_year(const struct dataset *dataset)
{
    const int64_t year = INT64_C(365) * 24 * 60 * 60;
    int64_t oldest = INT64_MAX;
    int64_t newest = 0;
    size_t dated = 0;

    for (size_t i = 0; i < dataset_size(dataset); i++) {
        int64_t date = dataset_example(dataset, i)->date;

        if (date > 0) {
            oldest = MIN(oldest, date);
            newest = MAX(newest, date);
            dated++;
        }
    }
    return 2 * dated > dataset_size(dataset) && newest - oldest > year;
}

static void choose_table(struct tuning *tuning, struct hyperparams *hyperparams)
{
    /* Rare words tell topics apart; common words and punctuation tell authors and sources apart. */
    static const struct {
        float idf_power, purity_power, mark_length, lambda, dropout;
        bool one_sided;
    } styles[] = {
        {1.5F, 0.3F, 0, 1.2F, 0.6F, true},
        {0.75F, 0.25F, 0, 1.2F, 0.4F, true},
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
        add_candidate(tuning, &winner->hyperparams)->hyperparams.table.lambda *= STRONGER_LAMBDA;
        struct sr_table_settings *plain =
            &add_candidate(tuning, &winner->hyperparams)->hyperparams.table;
        plain->lambda *= STRONGER_LAMBDA;
        plain->small_size = 0;
        decide_table(tuning);
    }
    if (spans_a_year(builder->dataset)) {
        add_candidate(tuning, &winner->hyperparams)->hyperparams.table.recency = 4;
        decide_table(tuning);
    }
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

    choose_table(&tuning, hyperparams);
    dataset_release(&tuning.learning);
    dataset_release(&tuning.judging);
}
