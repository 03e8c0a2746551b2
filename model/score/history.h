/* Where earlier mail went, by its sender, participants, list and thread. It holds only keys. */
#ifndef MODEL_SCORE_HISTORY_H
#define MODEL_SCORE_HISTORY_H

#include "model/format/container.h"
#include "model/score/terms.h"

/* What one key's mail has to do with one class. */
struct history_entry {
    uint64_t key;
    uint16_t label;
    uint16_t messages;
    uint16_t share; /* of the key's mail, with recent mail weighing more, in HISTORY_WHOLEs */
    /* The key is a list or a team's address, which live mail may lack. */
    uint16_t names_class;
};

enum {
    HISTORY_WHOLE = UINT16_MAX
};

/* The entries are borrowed, and sorted by key. */
struct history {
    const struct history_entry *entries;
    size_t count;
};

/* What a message's keys can say. */
enum clue {
    CLUE_SENDER,
    CLUE_PARTICIPANTS,
    CLUE_LIST,    /* or a team's address */
    CLUE_THREAD,  /* the nearest known reference, or else a reply's Subject */
    CLUE_SUBJECT, /* of a message that is no reply */
    CLUES,
};

/* A key of the message that the history knows. */
struct recollection {
    enum clue clue;
    struct history found;
};

/* The entries with this key. */
struct history history_find(const struct history *history, uint64_t key);

/* The entry of the nearest message that this one refers to, or NULL if none is known. */
const struct history_entry *history_parent(const struct history *history,
                                           struct context_span context);

/* Returns how many it wrote. */
size_t history_recall(const struct history *history, struct context_span context,
                      struct recollection recollections_r[CONTEXT_LIMIT]);

/* What a message is remembered by: its Message-ID, or else its text. */
uint64_t history_message_key(const struct text *text);

bool history_attach(struct history *history, struct section section, size_t class_count);

#endif
