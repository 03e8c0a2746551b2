#include "trainer/fit/hyperparams.h"

#include <math.h>

enum {
    /* Training holds a float for each term and category. */
    WEIGHT_LIMIT = 100 * 1000 * 1000,
};

static struct recipe usual_recipe(size_t category_count)
{
    return (struct recipe){
        .census.shape
            .kind_lengths = {[TERM_WORD] = 1, [TERM_PAIR] = 1.2F, [TERM_PART] = 1, [TERM_MARK] = 1},
        .census.shape.opening_words = 80,
        /* subject, headers, body, quoted, signature */
        .census.shape.zone_counts = {{40, 8, 8, 8, 8}, {40, 8, 20, 20, 20}},
        .census.shape.damped = true,
        .census.limit = 600 * 1000,
        .weighting = {.idf_power = 1, .purity_power = 0.35F, .mark_length = 0.3F, .floor = 2},
        .support =
            {.lambda = 0.7F, .dropout = 0.3F, .small_size = 300, .one_sided = true, .passes = 3},
        .imcm = {.rank = MIN(20 + category_count, 160),
                 .topic_count = 1,
                 .label_value = 0.15F,
                 .rounds = 1,
                 .word_limit = MIN(10 * 1000 + 500 * category_count, 40 * 1000),
                 .document_limit = CLAMP(100 * category_count, 3000, 20 * 1000)},
        .imcm_votes = 12,
        .learn_vote_strength = true,
        .exemplar_count = 20 * 1000,
        .exemplars = {.words = 32, .postings = 32},
        .sr.shortlist = 24,
        .sr.abcs = {.lambda = 0.5F, .sigma_squared = 100, .iterations = 4, .tolerance = 0.02F},
        .blend = {.clear_lead = INFINITY,
                  .imcm_weight = 0.1F,
                  .solver_weight = 0.15F,
                  .close_lead = 0.04F,
                  .contested_top = 0.1F},
    };
}

/* The papers' terms: words alone, each by its plain count. */
static void use_counts(struct recipe *recipe)
{
    recipe->census.shape = (struct vocabulary_shape){.kind_lengths = {[TERM_WORD] = 1}};
    for (size_t zone = 0; zone < ZONE_COUNT; zone++)
        recipe->census.shape.zone_counts[0][zone] = recipe->census.shape.zone_counts[1][zone] =
            COUNT_UNIT;
    recipe->census.by_occurrence = true;
    recipe->weighting = (struct weighting_settings){0};
    recipe->imcm = (struct imcm_settings){.rank = 128,
                                          .topic_count = 2,
                                          .rounds = 3,
                                          .word_limit = 100 * 1000,
                                          .document_limit = 20 * 1000};
    recipe->imcm_votes = 20;
    recipe->learn_vote_strength = false;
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
    struct recipe recipe = usual_recipe(corpus->category_count);

    if (settings->weighting == WEIGHTING_COUNTS)
        use_counts(&recipe);
    if (settings->sr_whole_dictionary)
        use_whole_dictionary(&recipe, corpus);
    /* The table folds only signed support, so any other rule is the solver's alone. */
    if (settings->sr_whole_dictionary || settings->sr_rule != SR_RULE_SIGNED) {
        recipe.blend.close_lead = INFINITY;
        recipe.blend.contested_top = -INFINITY;
        recipe.blend.solver_weight = 1;
    }
    if (settings->vocabulary > 0)
        recipe.census.limit = MIN(settings->vocabulary, VOCABULARY_LIMIT);
    recipe.census.limit = MIN(recipe.census.limit, WEIGHT_LIMIT / corpus->category_count);
    recipe.census.stop_words = settings->stop_words;
    if (settings->imcm_rank > 0)
        recipe.imcm.rank = settings->imcm_rank;
    if (settings->imcm_votes > 0)
        recipe.imcm_votes = settings->imcm_votes;
    if (settings->imcm_topic_count > 0)
        recipe.imcm.topic_count = settings->imcm_topic_count;
    recipe.imcm.unit_rows = settings->imcm_unit_rows;
    recipe.sr.rule = settings->sr_rule;
    recipe.sr.abcs.sparse_steps = settings->sr_sparse_steps;
    return recipe;
}

json_t *recipe_json(const struct recipe *recipe)
{
    const struct {
        const char *name;
        float value;
    } shares[] = {
        {"idf_power", recipe->weighting.idf_power},
        {"purity_power", recipe->weighting.purity_power},
        {"punctuation_weight", recipe->weighting.mark_length},
        {"lambda", recipe->support.lambda},
        {"dropout", recipe->support.dropout},
        {"recency", recipe->support.recency},
        {"imcm_weight", recipe->blend.imcm_weight},
        {"solver_weight", recipe->blend.solver_weight},
    };
    json_t *object =
        json_pack("{sb sb si si}", "one_sided_loss", recipe->support.one_sided,
                  "small_categories_favoured", recipe->support.small_size > 0, "imcm_rank",
                  (int)recipe->imcm.rank, "imcm_votes", (int)recipe->imcm_votes);

    for (size_t i = 0; i < G_N_ELEMENTS(shares); i++)
        json_object_set_new(object, shares[i].name,
                            json_real(round(shares[i].value * 100.0) / 100));
    return object;
}
