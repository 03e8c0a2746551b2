#include "trainer/fit/hyperparams.h"

#include <math.h>
#include <string.h>

enum {
    /* Training holds a float for each term and category. */
    WEIGHT_LIMIT = 100 * 1000 * 1000,
    MANY_CLASSES = 300,
    LONG_MAIL = 100, /* words */
    MEASURED_MESSAGES = 200,
};

static struct hyperparams usual_hyperparams(const struct corpus *corpus)
{
    size_t category_count = corpus->class_count;
    size_t imcm_documents = CLAMP(100 * category_count, 3000, 20 * 1000);

    return (struct hyperparams){
        .vocabulary.shape.kind_lengths = {[TERM_WORD] = 1,
                                          [TERM_PAIR] = 1.2F,
                                          [TERM_PART] = 1,
                                          [TERM_MARK] = 1,
                                          [TERM_GRAM] = 1,
                                          [TERM_SUBJECT] = 0.8F,
                                          [TERM_SENDER] = 0.45F,
                                          [TERM_PARTICIPANT] = 0.5F,
                                          [TERM_FILE_NAME] = 0.3F},
        .vocabulary.shape.paired_words = 160,
        .vocabulary.shape.opening_words = 80,
        /* subject, headers, body, quoted, signature */
        .vocabulary.shape.zone_counts = {{40, 8, 8, 8, 8}, {40, 8, 20, 20, 20}},
        .vocabulary.shape.damped = true,
        .vocabulary.limit = MIN(300 * 1000 + 5 * corpus->example_count, 600 * 1000),
        .weighting = {.idf_power = 1, .purity_power = 0.35F, .mark_length = 0.3F, .floor = 2},
        .table = {.lambda = 0.7F,
                  .dropout = 0.3F,
                  .balance = 0.5F,
                  .small_size = 30,
                  .one_sided = true,
                  .passes = 3},
        .context_table = {.lambda = 1.2F,
                          .dropout = 0.2F,
                          .recency = 8,
                          .passes = 3,
                          .context_word_rows = 30 * 1000},
        .imcm = {.rank = MIN(20 + category_count, 96),
                 .topic_count = 1,
                 .label_value = 0.15F,
                 .rounds = 1,
                 .word_limit =
                     MIN(10 * 1000 + 500 * category_count, 200 * 1000 * 1000 / imcm_documents),
                 .document_limit = imcm_documents},
        .imcm_votes = 12,
        .learn_vote_strength = true,
        .exemplar_count = 20 * 1000,
        .exemplars = {.words = 32, .postings = 32},
        .sr.shortlist = 24,
        .sr.abcs = {.lambda = 1.5F, .sigma_squared = 100, .iterations = 4, .tolerance = 0.02F},
        .blend = {.clear_lead = INFINITY,
                  .solver_weight = 0.3F,
                  .close_lead = 0.04F,
                  .contested_top = 0.15F},
    };
}

static size_t mean_words(const struct corpus *corpus)
{
    g_autoptr(GArray) buffer = g_array_new(false, false, sizeof(struct word));
    size_t count = MIN(corpus->example_count, MEASURED_MESSAGES);
    size_t total = 0;

    for (size_t i = 0; i < count; i++)
        total += corpus_words(corpus, i, buffer).count;
    return total / MAX(count, 1);
}

/*
 * Hundreds of categories leave room for few terms, and every term costs time for each of them. Long
 * mail is then better served by keeping its rare words than its common pairs and parts.
 */
static void use_words_alone(struct hyperparams *hyperparams)
{
    for (size_t kind = TERM_WORD + 1; kind < TERM_TEXT_KINDS; kind++)
        hyperparams->vocabulary.shape.kind_lengths[kind] = 0;
    hyperparams->table.lambda /= 3;
    hyperparams->table.passes = 2;
    hyperparams->context_table.passes = 1;
}

/* The papers' terms: words alone, each by its plain count. */
static void use_counts(struct hyperparams *hyperparams)
{
    hyperparams->vocabulary.shape = (struct vocabulary_shape){.kind_lengths = {[TERM_WORD] = 1}};
    for (size_t zone = 0; zone < ZONE_COUNT; zone++)
        hyperparams->vocabulary.shape.zone_counts[0][zone] =
            hyperparams->vocabulary.shape.zone_counts[1][zone] = COUNT_UNIT;
    hyperparams->vocabulary.by_occurrence = true;
    hyperparams->weighting = (struct weighting_settings){0};
    hyperparams->imcm = (struct imcm_settings){.rank = 128,
                                               .topic_count = 2,
                                               .rounds = 3,
                                               .word_limit = 100 * 1000,
                                               .document_limit = 20 * 1000};
    hyperparams->imcm_votes = 20;
    hyperparams->learn_vote_strength = false;
}

static void use_whole_dictionary(struct hyperparams *hyperparams, const struct corpus *corpus)
{
    hyperparams->exemplar_count = corpus->example_count;
    hyperparams->exemplars = (struct exemplar_limits){.words = SIZE_MAX};
    hyperparams->sr.shortlist = 0;
    hyperparams->sr.abcs.lambda = 1;
    hyperparams->sr.abcs.sigma_squared = 1000;
    hyperparams->sr.abcs.iterations = 100;
    hyperparams->sr.abcs.tolerance = 0.002F;
}

struct hyperparams hyperparams_start(const struct fit_settings *settings,
                                     const struct corpus *corpus)
{
    struct hyperparams hyperparams = usual_hyperparams(corpus);

    if (mean_words(corpus) <= LONG_MAIL)
        hyperparams.table.passes *= 2; /* short messages overlap more, and settle more slowly */
    else if (corpus->class_count > MANY_CLASSES)
        use_words_alone(&hyperparams);
    if (settings->weighting == WEIGHTING_COUNTS)
        use_counts(&hyperparams);
    if (settings->sr_whole_dictionary)
        use_whole_dictionary(&hyperparams, corpus);
    /* The table folds only signed support, so any other rule is the solver's alone. */
    if (settings->sr_whole_dictionary || settings->sr_rule != SR_RULE_SIGNED) {
        hyperparams.blend.close_lead = INFINITY;
        hyperparams.blend.contested_top = -INFINITY;
        hyperparams.blend.solver_weight = 1;
    }
    if (!settings->sr_solver && hyperparams.blend.solver_weight < 1)
        hyperparams.blend.solver_weight = 0;
    hyperparams.context = settings->context;
    for (size_t kind = TERM_TEXT_KINDS; kind < TERM_KINDS && !settings->context; kind++)
        hyperparams.vocabulary.shape.kind_lengths[kind] = 0;
    if (settings->vocabulary > 0)
        hyperparams.vocabulary.limit = MIN(settings->vocabulary, VOCABULARY_LIMIT);
    hyperparams.vocabulary.limit =
        MIN(hyperparams.vocabulary.limit, WEIGHT_LIMIT / corpus->class_count);
    hyperparams.vocabulary.stop_words = settings->stop_words;
    if (settings->imcm_rank > 0)
        hyperparams.imcm.rank = settings->imcm_rank;
    if (settings->imcm_votes > 0)
        hyperparams.imcm_votes = settings->imcm_votes;
    if (settings->imcm_topic_count > 0)
        hyperparams.imcm.topic_count = settings->imcm_topic_count;
    hyperparams.imcm.unit_rows = settings->imcm_unit_rows;
    hyperparams.sr.rule = settings->sr_rule;
    hyperparams.sr.abcs.sparse_steps = settings->sr_sparse_steps;
    return hyperparams;
}

void hyperparams_describe(const struct hyperparams *hyperparams, size_t terms,
                          struct choice choices_r[CHOICE_LIMIT])
{
    const struct choice choices[CHOICE_LIMIT] = {
        {"one_sided_loss", CHOICE_FLAG, hyperparams->table.one_sided},
        {"balance", CHOICE_SHARE, hyperparams->table.balance},
        {"imcm_rank", CHOICE_COUNT, (double)hyperparams->imcm.rank},
        {"imcm_votes", CHOICE_COUNT, (double)hyperparams->imcm_votes},
        {"idf_power", CHOICE_SHARE, hyperparams->weighting.idf_power},
        {"purity_power", CHOICE_SHARE, hyperparams->weighting.purity_power},
        {"punctuation_weight", CHOICE_SHARE, hyperparams->weighting.mark_length},
        {"lambda", CHOICE_SHARE, hyperparams->table.lambda},
        {"dropout", CHOICE_SHARE, hyperparams->table.dropout},
        {"solver_weight", CHOICE_SHARE, hyperparams->blend.solver_weight},
        {"terms", CHOICE_COUNT, (double)terms},
    };

    memcpy(choices_r, choices, sizeof(choices));
}
