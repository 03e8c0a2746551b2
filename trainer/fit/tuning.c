#include "trainer/fit/tuning.h"

#include <math.h>

#include "trainer/base/parallel.h"
#include "trainer/fit/early_exit.h"
#include "trainer/fit/predictions.h"
#include "trainer/fit/term_table_builder.h"

enum {
    ENTRANT_LIMIT = 4,
    /* Settings are compared on an excerpt, so that tuning does not grow with the archive. */
    LEARNING_LIMIT = 30 * 1000,
    LEARNING_EFFORT = 3 * 1000 * 1000, /* messages times categories */
    JUDGING_LIMIT = 5000,
    /* With more, one table keeps the cores busy, and several at once would take much memory. */
    FEW_CATEGORIES = 32,
    UNEVEN_RATIO = 3,    /* of the largest category to the smallest */
    STRONGER_LAMBDA = 4, /* the factor that is tried on such mail */
};

struct entrant {
    struct recipe recipe;
    struct parts parts; /* the draft's, with the part under trial being its own */
    const struct imcm_index *index;
    double merit;
};

struct contest {
    struct draft *draft;
    struct lesson learning;
    struct lesson judging;
    struct entrant entrants[ENTRANT_LIMIT]; /* the first is the one to beat */
    size_t count;
    size_t tried;
};

static struct entrant *enter(struct contest *contest, const struct recipe *recipe)
{
    struct entrant *entrant = &contest->entrants[contest->count++];

    g_assert(contest->count <= ENTRANT_LIMIT);
    *entrant = (struct entrant){.recipe = *recipe, .parts = contest->draft->parts};
    return entrant;
}

/* Tries the new entrants, and moves the winner to the front. It must win by over one message. */
static void decide(struct contest *contest, parallel_job *try_entrants, bool side_by_side)
{
    size_t untried = contest->count - contest->tried;
    double margin = 1 / (double)(lesson_size(&contest->judging) + 1);
    double to_beat;
    size_t winner = 0;

    parallel_for(untried, side_by_side ? 1 : ENTRANT_LIMIT, try_entrants, contest);
    to_beat = contest->entrants[0].merit + margin;
    for (size_t i = 1; i < contest->count; i++) {
        if (contest->entrants[i].merit > to_beat) {
            to_beat = contest->entrants[i].merit;
            winner = i;
        }
    }
    struct entrant first = contest->entrants[0];
    contest->entrants[0] = contest->entrants[winner];
    contest->entrants[winner] = first;
    contest->tried = contest->count;
}

static void try_tables(void *context, size_t begin, size_t end, size_t worker G_GNUC_UNUSED)
{
    struct contest *contest = context;

    for (size_t i = begin; i < end; i++) {
        struct entrant *entrant = &contest->entrants[contest->tried + i];

        draft_learn_table(&entrant->parts, &contest->learning, &contest->draft->statistics,
                          &entrant->recipe);
        /* The table alone, on every term. */
        entrant->parts.manifest.blend = (struct blend){.clear_lead = INFINITY};
        entrant->merit = trials_merit(&entrant->parts, METHOD_SR, &contest->judging);
    }
}

static void decide_table(struct contest *contest)
{
    decide(contest, try_tables, contest->learning.corpus->category_count <= FEW_CATEGORIES);
    while (contest->count > 1)
        draft_release_table(&contest->entrants[--contest->count].parts);
    contest->tried = 1;
}

static bool is_uneven(const struct lesson *lesson)
{
    size_t starts[CATEGORY_LIMIT + 1];
    size_t smallest = SIZE_MAX;
    size_t largest = 0;

    g_free(lesson_by_category(lesson, starts));
    for (size_t i = 0; i < lesson->corpus->category_count; i++) {
        smallest = MIN(smallest, starts[i + 1] - starts[i]);
        largest = MAX(largest, starts[i + 1] - starts[i]);
    }
    return largest > UNEVEN_RATIO * smallest;
}

static bool spans_a_year(const struct lesson *lesson)
{
    const int64_t year = INT64_C(365) * 24 * 60 * 60;
    int64_t oldest = INT64_MAX;
    int64_t newest = 0;
    size_t dated = 0;

    for (size_t i = 0; i < lesson_size(lesson); i++) {
        int64_t date = lesson_example(lesson, i)->date;

        if (date > 0) {
            oldest = MIN(oldest, date);
            newest = MAX(newest, date);
            dated++;
        }
    }
    return 2 * dated > lesson_size(lesson) && newest - oldest > year;
}

static void choose_table(struct contest *contest, struct recipe *recipe)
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
    struct draft *draft = contest->draft;
    const struct entrant *winner = &contest->entrants[0];

    /* The last pass changes little, and no ranking. */
    recipe->support.passes--;
    enter(contest, recipe);
    for (size_t i = 0; i < G_N_ELEMENTS(styles); i++) {
        struct recipe *styled = &enter(contest, recipe)->recipe;

        styled->weighting.idf_power = styles[i].idf_power;
        styled->weighting.purity_power = styles[i].purity_power;
        styled->weighting.mark_length = styles[i].mark_length;
        styled->support.lambda = styles[i].lambda;
        styled->support.dropout = styles[i].dropout;
        styled->support.one_sided = styles[i].one_sided;
    }
    decide_table(contest);
    if (is_uneven(draft->lesson)) {
        enter(contest, &winner->recipe)->recipe.support.lambda *= STRONGER_LAMBDA;
        struct support_settings *plain = &enter(contest, &winner->recipe)->recipe.support;
        plain->lambda *= STRONGER_LAMBDA;
        plain->small_size = 0;
        decide_table(contest);
    }
    if (spans_a_year(draft->lesson)) {
        enter(contest, &winner->recipe)->recipe.support.recency = 0.8F;
        decide_table(contest);
    }
    *recipe = winner->recipe;
    draft->parts = winner->parts;
    if (lesson_size(&contest->learning) < lesson_size(draft->lesson)) {
        draft_release_table(&draft->parts);
        draft_learn_table(&draft->parts, draft->lesson, &draft->statistics, recipe);
    }
    recipe->support.passes++;
}

static void try_votes(void *context, size_t begin, size_t end, size_t worker G_GNUC_UNUSED)
{
    struct contest *contest = context;

    for (size_t i = begin; i < end; i++) {
        struct entrant *entrant = &contest->entrants[i];

        entrant->parts.imcm = draft_votes(contest->draft, entrant->index, &entrant->recipe);
        entrant->merit = trials_merit(&entrant->parts, METHOD_IMCM, &contest->judging);
    }
}

/* k is tried as it is and half as large again, and K as it is and doubled. */
static void choose_imcm(struct contest *contest, struct recipe *recipe,
                        const struct fit_settings *settings)
{
    struct draft *draft = contest->draft;
    size_t rank_choices = settings->imcm_rank == 0 ? 2 : 1;
    size_t vote_choices = settings->imcm_votes == 0 ? 2 : 1;
    struct imcm_index indexes[2];

    contest->count = contest->tried = 0;
    for (size_t i = 0; i < rank_choices; i++) {
        struct recipe ranked = *recipe;

        ranked.imcm.rank += i * ranked.imcm.rank / 2;
        imcm_index_build(&indexes[i], draft->lesson, &draft->parts.vocabulary, &ranked.imcm,
                         recipe->imcm_votes * vote_choices);
        for (size_t j = 0; j < vote_choices; j++) {
            struct entrant *entrant = enter(contest, &ranked);

            entrant->recipe.imcm_votes *= j + 1;
            entrant->index = &indexes[i];
        }
    }
    decide(contest, try_votes, true);
    *recipe = contest->entrants[0].recipe;
    draft->parts.imcm = contest->entrants[0].parts.imcm;
    for (size_t i = 1; i < contest->count; i++)
        term_table_release(&contest->entrants[i].parts.imcm);
    for (size_t i = 0; i < rank_choices; i++)
        imcm_index_release(&indexes[i]);
}

static void try_blends(void *context, size_t begin, size_t end, size_t worker G_GNUC_UNUSED)
{
    struct contest *contest = context;

    for (size_t i = begin; i < end; i++) {
        struct entrant *entrant = &contest->entrants[contest->tried + i];

        entrant->parts.manifest.blend = entrant->recipe.blend;
        entrant->merit = trials_merit(&entrant->parts, METHOD_COMBINED, &contest->judging);
    }
}

static void choose_blend(struct contest *contest, struct recipe *recipe)
{
    const struct entrant *winner = &contest->entrants[0];

    contest->count = contest->tried = 0;
    enter(contest, recipe);
    enter(contest, recipe)->recipe.blend.imcm_weight = 0.02F;
    enter(contest, recipe)->recipe.blend.imcm_weight = 0.3F;
    decide(contest, try_blends, false);

    contest->count = contest->tried = 1;
    enter(contest, &winner->recipe)->recipe.blend.solver_weight = 0;
    enter(contest, &winner->recipe)->recipe.blend.solver_weight = 0.3F;
    decide(contest, try_blends, false);
    *recipe = winner->recipe;
    contest->draft->parts.manifest.blend = recipe->blend;
}

void tuning_run(struct draft *draft, struct recipe *recipe, const struct fit_settings *settings,
                const struct lesson *held_out)
{
    if (settings->weighting != WEIGHTING_AUTO) {
        draft_learn(draft, recipe);
        return;
    }
    struct contest contest = {
        .draft = draft,
        .learning = lesson_excerpt(
            draft->lesson,
            MIN(LEARNING_LIMIT, LEARNING_EFFORT / draft->lesson->corpus->category_count)),
        .judging = lesson_excerpt(held_out, JUDGING_LIMIT),
    };

    choose_table(&contest, recipe);
    choose_imcm(&contest, recipe, settings);
    draft_learn_rest(draft, recipe);
    if (recipe->blend.solver_weight < 1) {
        early_exit_choose(&recipe->blend, &draft->parts, &contest.judging);
        choose_blend(&contest, recipe);
    }
    lesson_release(&contest.learning);
    lesson_release(&contest.judging);
}
