/* Unsorted mail as `suggest` needs it: as words, with a note on each message. */
#ifndef TRAINER_CLI_PILE_H
#define TRAINER_CLI_PILE_H

#include "trainer/cli/command.h"
#include "trainer/fit/topics.h"

enum {
    PILE_LIMIT = 100 * 1000 /* messages; a larger pile gives a sample of about this many */
};

struct pile {
    const struct text_settings *text;
    struct corpus *corpus;
    GPtrArray *messages; /* of struct pile_message, in the corpus's order */
    size_t read;         /* in the sample or not */
    GHashTable *notes;   /* from a source to its struct pile_message */
};

/*
 * Reads the operands, and lists on stderr what it skips. `model` may be NULL. Fails unless there is
 * a message with words. Release the pile in either case.
 */
bool pile_read(struct pile *pile_r, const struct invocation *invocation, const struct model *model,
               struct failure *failure);
void pile_release(struct pile *pile);

/* The start of the Subject, or else of the text, as one line. The caller frees it. */
char *pile_subject(const struct mail *mail);

#endif
