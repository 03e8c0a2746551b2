#include "trainer/fit/recipe.h"

#include <math.h>

enum {
    /* Training holds a float for each term and category. */
    WEIGHT_LIMIT = 100 * 1000 * 1000,
};

static struct recipe usual_recipe(void)
{
    return (struct recipe){
        .census.shape =
            {
                .kind_lengths = {1, 1, 1, 0.3},
                .kind_floors = {0, 0, 0, 0},
                .zone_counts = {24, 4, 4, 4, 4},
                .damped = true,
            },
        .census.limit = 500000,
        .powers = {1.5, 0.2},
        .support = {.lambda = 1, .balance = 0.5, .recency = 0, .one_sided = 0, .passes = 5},
        .imcm = {.rank = 128,
                 .depth = 20,
                 .topic_count = 2,
                 .rounds = 1,
                 .word_limit = 40000,
                 .document_limit = 12000},
        .imcm_votes = 20,
        .exemplar_count = 20000,
        .exemplars = {48, 64},
        .sr = {.shortlist = 32,
               .abcs = {.lambda = 0.5, .sigma_squared = 100, .iterations = 6, .tolerance = 0.02F}},
        .blend = {0.1, 0.25, 0.1},
    };
}

/* The papers' terms: words alone, each by its plain count. */
static void use_counts(struct recipe *recipe)
{
    recipe->census.shape = (struct vocabulary_shape){.kind_lengths = {[TERM_WORD] = 1}};
    for (size_t zone = 0; zone < ZONE_COUNT; zone++)
        recipe->census.shape.zone_counts[zone] = COUNT_UNIT;
    recipe->census.by_occurrence = true;
    recipe->powers = (struct weighting_powers){0, 0};
    recipe->imcm.topic_count = 2;
    recipe->imcm.rounds = 3;
}

static void use_whole_dictionary(struct recipe *recipe, const struct corpus *corpus)
{
    recipe->exemplar_count = corpus->example_count;
    recipe->exemplars = (struct exemplar_limits){.words = SIZE_MAX};
    recipe->sr.shortlist = 0;
    recipe->sr.abcs.lambda = 1;
    recipe->sr.abcs.sigma_squared = 1000;
    recipe->sr.abcs.iterations = 100;
    recipe->sr.abcs.tolerance = 0.002F;
}

struct recipe recipe_start(const struct fit_settings *settings, const struct corpus *corpus)
{
    struct recipe recipe = usual_recipe();

    if (settings->weighting == WEIGHTING_COUNTS)
        use_counts(&recipe);
    if (settings->sr_whole_dictionary)
        use_whole_dictionary(&recipe, corpus);
    /* The table folds only signed support, so any other rule is the solver's alone. */
    if (settings->sr_whole_dictionary || settings->sr_rule != SR_RULE_SIGNED)
        recipe.blend.solver_weight = 1;
    if (settings->vocabulary > 0)
        recipe.census.limit = MIN(settings->vocabulary, VOCABULARY_LIMIT);
    recipe.census.limit = MIN(recipe.census.limit, WEIGHT_LIMIT / corpus->category_count);
    if (settings->imcm_rank > 0)
        recipe.imcm.rank = settings->imcm_rank;
    if (settings->imcm_votes > 0)
        recipe.imcm_votes = recipe.imcm.depth = settings->imcm_votes;
    if (settings->imcm_topic_count > 0)
        recipe.imcm.topic_count = settings->imcm_topic_count;
    recipe.imcm.unit_rows = settings->imcm_unit_rows;
    recipe.sr.rule = settings->sr_rule;
    recipe.sr.abcs.sparse_steps = settings->sr_sparse_steps;
    return recipe;
}

static double rounded(float value)
{
    return round(value * 100.0) / 100;
}

json_t *recipe_json(const struct recipe *recipe)
{
    return json_pack("{sf sf sf sf si si sf sf}", "idf_power", rounded(recipe->powers.idf),
                     "purity_power", rounded(recipe->powers.purity), "category_balance",
                     rounded(recipe->support.balance), "recency", rounded(recipe->support.recency),
                     "imcm_rank", (int)recipe->imcm.rank, "imcm_votes", (int)recipe->imcm_votes,
                     "imcm_weight", rounded(recipe->blend.imcm_weight), "solver_weight",
                     rounded(recipe->blend.solver_weight));
}
