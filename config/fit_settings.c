#include "config/fit_settings.h"

#include "model/score/abcs.h"

static const char *const weighting_names[] = {"auto", "counts", NULL};
static const char *const rule_names[] = {"signed", "max", "l2", "residual", NULL};

const struct fit_settings fit_defaults = {
    .imcm_unit_rows = true,
    .sr_sparse_steps = 1,
};

const struct config_key fit_keys[] = {
    {CONFIG_KEY(fit_settings, weighting, KEY_CHOICE), .choices = weighting_names},
    {CONFIG_KEY(fit_settings, vocabulary, KEY_INTEGER)},
    {CONFIG_KEY(fit_settings, stop_words, KEY_INTEGER)},
    {CONFIG_KEY(fit_settings, imcm_rank, KEY_INTEGER), .max = 1024},
    {CONFIG_KEY(fit_settings, imcm_votes, KEY_INTEGER), .max = INT8_MAX},
    {CONFIG_KEY(fit_settings, imcm_topic_count, KEY_INTEGER)},
    {CONFIG_KEY(fit_settings, imcm_unit_rows, KEY_BOOL)},
    {CONFIG_KEY(fit_settings, sr_rule, KEY_CHOICE), .choices = rule_names},
    {CONFIG_KEY(fit_settings, sr_whole_dictionary, KEY_BOOL)},
    {CONFIG_KEY(fit_settings, sr_sparse_steps, KEY_INTEGER), .max = ABCS_STEP_LIMIT},
    {0},
};
