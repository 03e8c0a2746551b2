/* The sections that only training reads: `categories`, `training` and `fit`. */
#ifndef CONFIG_TRAINING_SETTINGS_H
#define CONFIG_TRAINING_SETTINGS_H

#include "config/key.h"

/*
 * How an archive's folders or headers become categories. All zero is the default. Patterns ignore
 * letter case, and may hold * and ?.
 */
struct category_settings {
    const char *header;         /* names each message's categories, in place of its folder */
    struct string_list include; /* patterns; when there are any, no other category is read */
    struct string_list exclude; /* patterns */
    struct string_map rename;   /* from a pattern to a name; several may share one name */
};

extern const struct config_key category_keys[];

/*
 * The name trimmed and in NFC, for the caller to g_free(). Returns NULL if it cannot name a
 * category, and says why in words that follow "the name".
 */
char *category_name_normalise(const char *name, const char **problem_r);

/* What the mail in an inbox is taken for. */
enum inbox_use {
    INBOX_SKIP,
    INBOX_LEFT,
    INBOX_UNSORTED,
};

/* Which mail is kept, and how models are published. */
struct training_settings {
    enum inbox_use inbox;
    uint32_t max_age_days;  /* 0 for no limit */
    uint32_t max_messages;  /* per category; 0 for no limit */
    uint32_t keep_versions; /* the live one included */
    uint32_t jobs;          /* models trained at once; 0 to go by the number of CPUs */
    uint32_t time_limit;    /* seconds, for a model that is trained in other processes */
    const char *group;      /* may read the models; NULL for the milter's own, when root trains */
};

extern const struct training_settings training_defaults;
extern const struct config_key training_keys[];

enum weighting {
    WEIGHTING_AUTO,   /* words, pairs, parts and marks, weighted as held-out mail favours */
    WEIGHTING_COUNTS, /* the papers': words alone, by their counts */
};

/* How models are learnt. */
struct fit_settings {
    unsigned weighting;        /* enum weighting: auto, counts */
    uint32_t vocabulary;       /* keep this many of the most frequent terms; 0 for the usual cap */
    uint32_t stop_words;       /* leave out this many of the most frequent words */
    uint32_t imcm_rank;        /* k, up to 1024; 0: 128 for counts, else by the categories */
    uint32_t imcm_votes;       /* K, up to 127; 0: 20 for counts, else 12 */
    uint32_t imcm_topic_count; /* occurrences that make a topic term; 0: 2 for counts, else 1 */
    bool imcm_unit_rows;       /* default true; false as the paper has it */
    unsigned sr_rule;          /* enum sr_rule: signed, max, l2, residual */
    bool sr_whole_dictionary;  /* solve every message over all training mail, as the paper does */
    bool sr_solver;            /* default true: ABCS refines close calls */
    bool context;              /* default true: the combined method has its context stage */
    uint32_t sr_sparse_steps;  /* repeats of ABCS's sparseness step, up to 16; default 1 */
};

extern const struct fit_settings fit_defaults;
extern const struct config_key fit_keys[];

#endif
