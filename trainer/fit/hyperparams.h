/* Every setting of a fit. A recipe starts from the configuration, and tuning refines it. */
#ifndef TRAINER_FIT_HYPERPARAMS_H
#define TRAINER_FIT_HYPERPARAMS_H

#include <jansson.h>

#include "config/fit_settings.h"
#include "model/score/model_data.h"
#include "trainer/fit/exemplars.h"
#include "trainer/fit/imcm.h"
#include "trainer/fit/sr_dual_solver.h"
#include "trainer/fit/weighting.h"

struct recipe {
    struct term_census_rules census;
    struct weighting_settings weighting;
    struct support_settings support;
    struct imcm_settings imcm;
    size_t imcm_votes; /* K */
    bool learn_vote_strength;
    size_t exemplar_count;
    struct exemplar_limits exemplars;
    struct sr_settings sr;
    struct blend blend;
};

struct recipe recipe_start(const struct fit_settings *settings, const struct corpus *corpus);

/* What was chosen, for people. The caller owns the object. */
json_t *recipe_json(const struct recipe *recipe);

#endif
