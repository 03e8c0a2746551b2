/* The labels of a Google Takeout export, among which Gmail keeps each message's state. */
#ifndef TRAINER_ARCHIVE_GMAIL_H
#define TRAINER_ARCHIVE_GMAIL_H

#include "trainer/archive/categories.h"

#define GMAIL_LABELS "X-Gmail-Labels"

/* Whether Takeout, and not a sender or a later mail program, wrote this message's first bytes. */
bool gmail_is_export(const char *bytes, size_t length);

struct gmail_state {
    bool unread;
    bool discarded;
};

/* Removes the labels that name no place, such as Opened and the tabs. */
struct gmail_state gmail_take_state(GPtrArray *labels);

/* Finds Gmail's own labels in a language or spelling that the table of names lacks. */
struct gmail_census;

struct gmail_census *gmail_census_new(void);
void gmail_census_add(struct gmail_census *census, const GPtrArray *labels);
/* Adds each to `non_topics` (see struct place_rules), and frees the census. */
void gmail_census_finish(struct gmail_census **census, GHashTable *non_topics);

#endif
