/* Every setting of a fit. They start from the configuration, and tuning refines them. */
#ifndef TRAINER_FIT_HYPERPARAMS_H
#define TRAINER_FIT_HYPERPARAMS_H

#include "config/training_settings.h"
#include "model/score/model_data.h"
#include "trainer/fit/exemplars.h"
#include "trainer/fit/imcm.h"
#include "trainer/fit/sr_dual_solver.h"
#include "trainer/fit/weighting.h"

struct hyperparams {
    struct vocabulary_rules vocabulary;
    struct weighting_settings weighting;
    struct sr_table_settings table;
    bool context;
    struct sr_table_settings context_table;
    struct imcm_settings imcm;
    size_t imcm_votes; /* K */
    bool learn_vote_strength;
    size_t exemplar_count;
    struct exemplar_limits exemplars;
    struct sr_settings sr;
    struct blend blend;
};

struct hyperparams hyperparams_start(const struct fit_settings *settings,
                                     const struct corpus *corpus);

enum {
    CHOICE_LIMIT = 24
};

/* One thing that was chosen, for people. */
struct choice {
    char name[32];
    enum {
        CHOICE_SHARE,
        CHOICE_COUNT,
        CHOICE_FLAG
    } type;
    double value;
};

void hyperparams_describe(const struct hyperparams *hyperparams, size_t terms,
                          struct choice choices_r[CHOICE_LIMIT]);

#endif
