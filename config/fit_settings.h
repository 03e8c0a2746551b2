/* The `fit` section: how models are learnt. The defaults suit all mail. */
#ifndef CONFIG_FIT_SETTINGS_H
#define CONFIG_FIT_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

#include "config/key.h"

enum weighting {
    WEIGHTING_AUTO,   /* words, pairs, parts and marks, weighted as held-out mail favours */
    WEIGHTING_COUNTS, /* the papers': words alone, by their counts */
};

/* A zero marked "chosen" is settled by the trainer on held-out mail. */
struct fit_settings {
    unsigned weighting;        /* enum weighting: auto, counts */
    uint32_t vocabulary;       /* keep this many of the most frequent terms; 0 for the usual cap */
    uint32_t stop_words;       /* leave out this many of the most frequent words */
    uint32_t imcm_rank;        /* k, up to 1024; 0: chosen */
    uint32_t imcm_votes;       /* K, up to 127; 0: chosen */
    uint32_t imcm_topic_count; /* occurrences that make a topic term; 0: 2 for counts, else 1 */
    bool imcm_unit_rows;       /* default true; false as the paper has it */
    unsigned sr_rule;          /* enum sr_rule: signed, max, l2, residual */
    bool sr_whole_dictionary;  /* solve every message over all training mail, as the paper does */
    uint32_t sr_sparse_steps;  /* repeats of ABCS's sparseness step, up to 16; default 1 */
};

extern const struct fit_settings fit_defaults;
extern const struct config_key fit_keys[];

#endif
